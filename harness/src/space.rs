//! The inputs that a search may try: the spec, what the user narrowed, and what its rounds are.

use std::time::Duration;

use hackwood_checker::Start;
use hackwood_generator::{Recipe, SampleError, Size, Spec, Value};

use crate::Error;
use crate::candidate::{Candidate, Origin};
use crate::judge::{Answer, Worker};
use crate::text::{lines, tokens};

/// What the rounds of a spec such as `t; repeat t { ... }` are.
///
/// The spec alone does not say: "n, and then n lists" has the same form as "t, and then t tests".
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rounds {
    /// Parts of one input. This is also the case of a spec with no such rounds.
    Parts,
    /// Tests, to go by the name of their count. The reference has not confirmed it.
    NamedTests,
    /// The reference answers each round as it does when the round stands alone.
    IndependentTests,
}

#[derive(Clone)]
pub(crate) struct InputSpace {
    pub(crate) spec: Option<Spec>,
    /// What every sampled input has in common.
    pub(crate) base: Recipe,
    pub(crate) largest: Size,
    pub(crate) rounds: Rounds,
    /// Whether the reference was seen to answer independent tests with one line each.
    pub(crate) has_one_line_answers: bool,
    /// The spec for listing and measuring. If the rounds are parts, their count is a length here.
    pub(crate) sized_spec: Option<Spec>,
}

impl InputSpace {
    pub(crate) fn new(spec: Option<&Spec>, base: Recipe, largest: Size) -> InputSpace {
        let named = spec.is_some_and(Spec::names_its_tests);
        InputSpace {
            spec: spec.cloned(),
            base,
            largest,
            rounds: if named {
                Rounds::NamedTests
            } else {
                Rounds::Parts
            },
            has_one_line_answers: false,
            sized_spec: spec.map(|spec| {
                if named {
                    spec.clone()
                } else {
                    spec.as_one_test()
                }
            }),
        }
    }

    /// Asks the reference whether the rounds are independent tests. A reference that fails or is
    /// slow here shows nothing; the search will meet that fault itself.
    pub(crate) fn examine_rounds(&mut self, worker: &mut Worker) -> Result<(), Error> {
        let problem = &worker.judge.problem;
        if problem.reference.is_none() || problem.has_dialogue() {
            return Ok(());
        }
        let Some(spec) = self.spec.as_ref().filter(|spec| spec.is_multi_test()) else {
            return Ok(());
        };
        let recipe = self
            .base
            .clone()
            .sized(Size::UpTo(4))
            .values_up_to(9)
            .packed(4);
        let Ok(value) = spec.sample(&recipe) else {
            return Ok(());
        };
        let patience = Duration::from_secs(1);
        match Split::of(worker, spec, &value, patience, Start::Forked) {
            Ok(Some(split)) if split.is_joined_in(&split.whole) => {
                self.rounds = Rounds::IndependentTests;
                self.has_one_line_answers = split.alone.iter().all(|one| lines(one).count() == 1);
                self.sized_spec.clone_from(&self.spec);
                Ok(())
            }
            Ok(_) | Err(Error::Blamed { .. }) => Ok(()),
            Err(other) => Err(other),
        }
    }

    pub(crate) fn sample(&self, recipe: Recipe) -> Option<Result<Candidate, SampleError>> {
        let spec = self.spec.as_ref()?;
        let value = spec.sample(&recipe);
        Some(value.map(|value| Candidate::of(spec, value, Origin::Sampled(recipe))))
    }

    /// The recipe's input, if it has one that the validators accept.
    pub(crate) fn legal(
        &self,
        worker: &mut Worker,
        recipe: Recipe,
    ) -> Result<Option<Candidate>, Error> {
        match self.sample(recipe) {
            Some(Ok(input)) if input.rejection(worker, Start::Forked)?.is_none() => Ok(Some(input)),
            _ => Ok(None),
        }
    }

    /// How many rounds the input has, be they tests or parts.
    pub(crate) fn count_rounds(&self, input: &Candidate) -> u64 {
        let read = self.spec.as_ref().zip(input.value.as_ref());
        read.map_or(1, |(spec, value)| spec.cases(value) as u64)
    }

    /// How many tests the input is known to hold.
    pub(crate) fn count_tests(&self, input: &Candidate) -> u64 {
        match self.rounds {
            Rounds::IndependentTests => self.count_rounds(input),
            _ => 1,
        }
    }

    /// The name and value of the input's largest length.
    pub(crate) fn length(&self, input: &Candidate) -> Option<(String, u64)> {
        self.sized_spec
            .as_ref()?
            .largest_length(input.value.as_ref()?)
    }

    /// The greatest length that a wanted input has.
    pub(crate) fn largest_length(&self) -> u64 {
        let families = self
            .spec
            .iter()
            .flat_map(|spec| self.base.clone().sized(self.largest).sweep(spec));
        let inputs = families
            .take(2)
            .filter_map(|recipe| self.sample(recipe)?.ok());
        inputs.map(|input| self.size(&input)).max().unwrap_or(0)
    }

    pub(crate) fn size(&self, input: &Candidate) -> u64 {
        self.length(input).map_or(0, |(_, size)| size)
    }
}

/// The reference's answers to an input of several rounds, and to each round as an input of its own.
pub(crate) struct Split {
    pub(crate) whole: Vec<u8>,
    alone: Vec<Vec<u8>>,
}

impl Split {
    /// `None` if there is only one round, or if one of the inputs is illegal or gets no answer.
    pub(crate) fn of(
        worker: &mut Worker,
        spec: &Spec,
        value: &Value,
        patience: Duration,
        start: Start,
    ) -> Result<Option<Split>, Error> {
        let mut values = spec.split_cases(value);
        if values.len() < 2 {
            return Ok(None);
        }
        values.push(value.clone());
        let mut alone = Vec::new();
        for value in values {
            let input = Candidate::of(spec, value, Origin::Listed);
            if input.rejection(worker, start)?.is_some() {
                return Ok(None);
            }
            match input.answer(worker, Some(patience), start)? {
                Answer::Given(answer, _) => alone.push(answer),
                Answer::Outgrown(_) | Answer::Unknown => return Ok(None),
            }
        }
        Ok(alone.pop().map(|whole| Split { whole, alone }))
    }

    /// Whether the output is the answers to the single rounds, one after another. Each may carry
    /// its number in one of its first three tokens.
    pub(crate) fn is_joined_in(&self, output: &[u8]) -> bool {
        let joined = |numbered: Option<usize>| {
            let mut rest = tokens(output);
            let matches = |(answer, number): (&Vec<u8>, u64)| {
                tokens(answer).enumerate().all(|(place, token)| {
                    let token = String::from_utf8_lossy(token);
                    let found = rest.next().map(String::from_utf8_lossy);
                    match Some(place) == numbered {
                        true => {
                            is_case_number(answer, place)
                                && found == Some(token.replace('1', &number.to_string()).into())
                        }
                        false => found == Some(token),
                    }
                })
            };
            self.alone.iter().zip(1..).all(matches) && rest.next().is_none()
        };
        tokens(output).next().is_some() && [None, Some(0), Some(1), Some(2)].into_iter().any(joined)
    }
}

/// Whether this token of an answer is a label such as `#1:`, or the number in `Case 1 ...`. Any
/// other 1 may as well be an answer that wrongly grows from round to round.
fn is_case_number(answer: &[u8], place: usize) -> bool {
    let words: Vec<_> = tokens(answer).take(place + 2).collect();
    let is_label = |word: &[u8]| {
        word.iter().all(u8::is_ascii_alphabetic) && !word.eq_ignore_ascii_case(b"yes")
    };
    match words[place] {
        b"1" => place > 0 && is_label(words[place - 1]) && words.len() > place + 1,
        token => token != b"-1" && token.iter().filter(|byte| byte.is_ascii_digit()).eq(b"1"),
    }
}

#[cfg(test)]
mod tests {
    use super::Split;

    fn joins(alone: &[&str], output: &str) -> bool {
        let alone = alone.iter().map(|&answer| answer.into()).collect();
        Split {
            whole: Vec::new(),
            alone,
        }
        .is_joined_in(output.as_bytes())
    }

    #[test]
    fn answers_to_tests_follow_each_other_and_may_be_numbered() {
        assert!(joins(&["YES\n1 2\n", "NO\n"], "YES\n1 2\n\nNO\n"));
        assert!(joins(
            &["Case #1: 1\n", "Case #1: 1\n"],
            "Case #1: 1\nCase #2: 1\n"
        ));
        assert!(joins(&["Case 1 7\n", "Case 1 7\n"], "Case 1 7\nCase 2 7\n"));
        assert!(joins(&["1. 7\n", "1. 7\n"], "1. 7\n2. 7\n"));
        for (alone, whole) in [
            ("1", "1 2"),
            ("10 5", "10 5 20 5"),
            ("YES 1", "YES 1 YES 2"),
        ] {
            assert!(!joins(&[alone, alone], whole));
        }
        assert!(!joins(&["1\n", "1\n"], "2\n"));
        assert!(!joins(&["3\n", "4\n"], "3\n7\n"));
        assert!(!joins(&["3\n", "4\n"], "3\n4\n7\n"));
        assert!(!joins(&["", ""], ""));
    }
}
