//! Asking the validators where a guessed spec is too narrow, or too wide at its ends.

use std::ops::Range;

use hackwood_checker::Start;
use hackwood_generator::{Recipe, Size, Spec, Strictness};

use crate::judge::Worker;
use crate::{Error, TestRules};

/// A validator that accepts a longer input is taken to have no bound on that length.
const LONGEST_PROBE: usize = 24 << 20;
const GREATEST: i64 = 1_000_000_000_000_000_000;
/// How many changed inputs are tried, and how long each may be.
const MOST_VARIANTS: usize = 60;
const LONGEST_VARIED: usize = 400;

/// The validators, with the arguments of one group.
pub(super) struct Oracle<'a, 'w> {
    pub(super) worker: &'a mut Worker<'w>,
    pub(super) rules: &'a TestRules,
}

/// A range of constants on a line that is marked as a guess. An end that is a formula is absent.
struct Guess {
    whole: Range<usize>,
    ends: [Option<(Range<usize>, i64)>; 2],
}

fn accepts(spec: &Spec, input: &str) -> bool {
    spec.read(input.as_bytes(), Strictness::AnyWhitespace)
        .is_ok()
}

/// `25`, `-1e9` or `2.5e5`.
fn constant(text: &str) -> Option<i64> {
    let is_short = || {
        text.parse::<f64>()
            .ok()
            .filter(|number| text.contains('e') && number.fract() == 0.0)
    };
    text.parse()
        .ok()
        .or_else(|| is_short().map(|number| number as i64))
        .filter(|number: &i64| number.unsigned_abs() <= GREATEST as u64)
}

fn written(number: i64) -> String {
    let digits = number.to_string();
    let start = digits.trim_end_matches('0');
    match digits.len() - start.len() {
        zeros @ 4.. => format!("{start}e{zeros}"),
        _ => digits,
    }
}

fn guesses(text: &str) -> Vec<Guess> {
    let (mut all, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let code = line.split_once("# guess").map_or("", |(code, _)| code);
        for (dots, _) in code
            .match_indices("..")
            .filter(|(dots, _)| code[..*dots].matches('"').count() % 2 == 0)
        {
            let from = code[..dots]
                .rfind([' ', '('])
                .map_or(0, |before| before + 1);
            let to = code[dots..]
                .find([' ', ',', ')'])
                .map_or(code.len(), |after| dots + after);
            let end = |part: Range<usize>| {
                Some((start + part.start..start + part.end, constant(&code[part])?))
            };
            all.push(Guess {
                whole: start + from..start + to,
                ends: [end(from..dots), end(dots + 2..to)],
            });
        }
        start += line.len();
    }
    all
}

/// The text with parts replaced, which must not overlap.
fn replaced(text: &str, mut parts: Vec<(Range<usize>, String)>) -> String {
    parts.sort_by_key(|(part, _)| std::cmp::Reverse(part.start));
    let mut text = text.to_owned();
    parts
        .into_iter()
        .for_each(|(part, new)| text.replace_range(part, &new));
    text
}

/// 0, and 1, 2 and 5 times each power of ten, with both signs, from `start` in the direction of `step`.
fn round_numbers(start: i64, step: i64) -> Vec<i64> {
    let positive = (0..=18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let all = positive
        .filter(|&number| number <= GREATEST)
        .flat_map(|number| [number, -number])
        .chain([0]);
    let mut beyond = Vec::from_iter(all.filter(|number| (number - start).signum() == step));
    beyond.sort_by_key(|number| number * step);
    beyond
}

/// Copies of a small input with one token changed: into another of its tokens, or into a greater number.
fn variants(input: &str) -> Vec<String> {
    let parts = Vec::from_iter(input.split_inclusive([' ', '\n']));
    let mut all = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let (token, space) = part.split_at(part.trim_end().len());
        let others = [1, 2, 3, parts.len() - 1]
            .map(|shift| parts[(at + shift) % parts.len()].trim_end().to_owned());
        let greater = token
            .parse::<i32>()
            .into_iter()
            .flat_map(|own| [i64::from(own) + 1, i64::from(own) * 3].map(|it| it.to_string()));
        for new in greater.chain(others).filter(|new| new != token) {
            all.push(
                [
                    &parts[..at].concat(),
                    &new,
                    space,
                    &parts[at + 1..].concat(),
                ]
                .concat(),
            );
        }
    }
    all
}

impl Oracle<'_, '_> {
    pub(super) fn rejection(&mut self, input: &[u8]) -> Result<Option<String>, Error> {
        let judge = self.worker.judge;
        judge
            .validators
            .rejection(self.worker, input, self.rules, Start::Forked)
    }

    /// A validator that takes a token too many does not know the layout, and what it accepts shows nothing.
    pub(super) fn is_strict(&mut self, sample: &str) -> Result<bool, Error> {
        Ok(self
            .rejection(format!("{} 1\n", sample.trim_end()).as_bytes())?
            .is_some())
    }

    /// Legal inputs that the spec rejects. They disprove guesses such as "distinct" or "at most n".
    pub(super) fn counterexamples(
        &mut self,
        spec: &Spec,
        legal: &[String],
    ) -> Result<Vec<String>, Error> {
        let mut small = Vec::from_iter(
            legal
                .iter()
                .filter(|input| input.len() <= LONGEST_VARIED && !input.is_empty()),
        );
        small.sort_by_key(|input| input.split_whitespace().count().abs_diff(12));
        let all = Vec::from_iter(
            small
                .into_iter()
                .take(6)
                .flat_map(|input| variants(input))
                .filter(|input| !accepts(spec, input)),
        );
        let mut found = Vec::new();
        for input in all.iter().step_by(all.len().div_ceil(MOST_VARIANTS).max(1)) {
            if self.rejection(input.as_bytes())?.is_none() {
                found.push(input.clone());
            }
        }
        Ok(found)
    }

    /// Whether some input with this number in the guessed range is legal. None if no such input can be
    /// drawn, or only a huge one.
    fn allows(
        &mut self,
        text: &str,
        place: usize,
        number: i64,
        step: i64,
    ) -> Result<Option<bool>, Error> {
        let all = guesses(text);
        let pin = |low: i64, high: i64| vec![(all[place].whole.clone(), format!("{low}..{high}"))];
        // A graph needs more edges for more vertices, and distinct values need room.
        let others = all
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != place)
            .filter_map(|(_, guess)| guess.ends[1].clone());
        let raised = others.map(|(part, own)| {
            (
                part,
                own.max(number.saturating_mul(2).min(1 << 22)).to_string(),
            )
        });
        let near = number - 100 * step;
        let ways = [
            (pin(number, number), "random"),
            (
                pin(near.min(number), near.max(number)),
                if step > 0 { "greatest" } else { "least" },
            ),
            (
                pin(number, number).into_iter().chain(raised).collect(),
                "least",
            ),
        ];
        let mut answer = None;
        for (way, (parts, values)) in ways.into_iter().enumerate() {
            let Ok(spec) = Spec::parse(&replaced(text, parts)) else {
                continue;
            };
            let reaches = |input: &[u8]| {
                way != 1
                    || input
                        .split(u8::is_ascii_whitespace)
                        .any(|token| token == number.to_string().as_bytes())
            };
            for (seed, size) in [(1, 1), (2, 3), (3, 6)] {
                let recipe = Recipe::new(seed).sized(Size::UpTo(size));
                let recipe = recipe.clone().with("values", values).unwrap_or(recipe);
                let Some(input) = spec
                    .sample(&recipe)
                    .ok()
                    .map(|value| spec.to_bytes(&value))
                    .filter(|input| reaches(input))
                else {
                    continue;
                };
                // Many validators forget to refuse an empty word or list.
                let has_empty_line =
                    input.starts_with(b"\n") || input.windows(2).any(|pair| pair == b"\n\n");
                if input.len() > LONGEST_PROBE || number == 0 && has_empty_line {
                    return Ok(answer);
                }
                if self.rejection(&input)?.is_none() {
                    return Ok(Some(true));
                }
                answer = Some(false);
                if input.len() > 100_000 {
                    break;
                }
            }
            if answer.is_some() {
                break;
            }
        }
        Ok(answer)
    }

    /// The last number that is legal at one end of a guessed range. None if the validators show no end.
    fn end(&mut self, text: &str, place: usize, side: usize) -> Result<Option<i64>, Error> {
        let (ends, step) = (
            guesses(text).swap_remove(place).ends,
            if side == 0 { -1 } else { 1 },
        );
        let Some((_, guessed)) = ends[side] else {
            return Ok(None);
        };
        let mut allows = |number| self.allows(text, place, number, step);
        let Some(is_legal) = allows(guessed)? else {
            return Ok(None);
        };
        let mut last = guessed;
        let mut turn = None;
        let ladder = round_numbers(guessed, if is_legal { step } else { -step });
        let is_inside = |number: &i64| {
            is_legal
                || ends[1 - side]
                    .as_ref()
                    .is_none_or(|(_, other)| (number - other) * step >= 0)
        };
        // A length is rarely above a few million, and a probe of that size is costly. A number is not.
        let is_rung = |number: &i64| {
            !is_legal
                || (100_000..10_000_000).contains(number)
                || number.to_string().starts_with(['0', '1'])
                || number.to_string().starts_with("-1")
        };
        for number in [guessed + step]
            .into_iter()
            .filter(|_| is_legal)
            .chain(ladder.into_iter().take_while(is_inside).filter(is_rung))
        {
            match allows(number)? {
                Some(answer) if answer == is_legal => last = number,
                Some(_) => {
                    turn = Some(number);
                    break;
                }
                // No list is shorter than empty, and no tree smaller than a vertex.
                None if side == 0 && is_legal && last >= 0 => return Ok(Some(last)),
                None => return Ok(None),
            }
        }
        let Some(turn) = turn else {
            let has_end = is_legal && last.abs() == GREATEST && allows(last + step)? == Some(false);
            return Ok(has_end.then_some(last));
        };
        let (mut legal, mut illegal) = if is_legal { (last, turn) } else { (turn, last) };
        // A bound is most often round, or just below what is round.
        let mut neighbours = 0;
        while legal + step != illegal {
            let round = round_numbers(legal, step)
                .into_iter()
                .next()
                .filter(|number| (illegal - number) * step > 0);
            neighbours += usize::from(round.is_none());
            let number = round.unwrap_or(match neighbours {
                1 => legal + step,
                2 => illegal - step,
                _ => legal.midpoint(illegal),
            });
            match allows(number)? {
                Some(true) => legal = number,
                _ => illegal = number,
            }
        }
        Ok(Some(legal))
    }

    /// The spec with each guessed end where the validators have it. It still accepts the `legal` inputs.
    pub(super) fn fit_bounds(&mut self, mut spec: Spec, legal: &[String]) -> Result<Spec, Error> {
        let holds = |text: String| {
            Spec::parse(&text)
                .ok()
                .filter(|spec| legal.iter().all(|input| accepts(spec, input)))
        };
        for (place, side) in
            (0..guesses(spec.source()).len()).flat_map(|place| [(place, 1), (place, 0)])
        {
            let text = spec.source();
            let Some((part, guessed)) = guesses(text).swap_remove(place).ends[side].clone() else {
                continue;
            };
            if let Some(end) = self.end(text, place, side)?.filter(|&end| end != guessed) {
                spec = holds(replaced(text, vec![(part, written(end))])).unwrap_or(spec);
            }
        }
        if spec.is_multi_test() && !spec.source().contains("sum(") && !self.allows_largest(&spec)? {
            let sums = guesses(spec.source()).into_iter().filter_map(|guess| {
                let before = spec.source()[..guess.whole.start].strip_suffix(": ")?;
                let (name, (_, most)) =
                    (before.rsplit([' ', '\n']).next()?, guess.ends[1].clone()?);
                holds(format!(
                    "{}require sum({name}) <= {}  # guess: the sum of {name}\n",
                    spec.source(),
                    written(most)
                ))
            });
            for narrower in Vec::from_iter(sums) {
                if self.allows_largest(&narrower)? {
                    return Ok(narrower);
                }
            }
        }
        Ok(spec)
    }

    fn allows_largest(&mut self, spec: &Spec) -> Result<bool, Error> {
        let recipe = Recipe::new(1).sized(Size::Largest);
        let recipe = recipe.clone().with("tests", "most").unwrap_or(recipe);
        let Ok(value) = spec.sample(&recipe) else {
            return Ok(false);
        };
        Ok(self.rejection(&spec.to_bytes(&value))?.is_none())
    }
}
