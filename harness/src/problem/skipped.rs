//! Answers that show an input to be illegal, where the statement says "an answer is guaranteed".

use hackwood_checker::{decode, printable};

use super::Problem;
use crate::Error;
use crate::text::{lines, tokens};

impl Problem {
    /// Whether only the reference can show that an input is legal.
    pub(crate) fn skips_answers(&self) -> bool {
        !self.skipped_answers.is_empty()
    }

    /// Whether the answer, or one of its lines, is one of the skipped answers.
    pub(crate) fn skips(&self, answer: &[u8]) -> bool {
        if !self.skips_answers() {
            return false;
        }
        let answer = decode(answer.to_vec());
        let same = |one: &[u8], other: &[u8]| match self.comparison.ignore_case {
            true => one.eq_ignore_ascii_case(other),
            false => one == other,
        };
        let is_skipped = |part: &[u8]| {
            self.skipped_answers.iter().any(|text| {
                let mut found = tokens(part);
                tokens(text.as_bytes()).all(|token| found.next().is_some_and(|it| same(it, token)))
                    && found.next().is_none()
            })
        };
        is_skipped(&answer)
            || lines(&answer)
                .any(|line| is_skipped(line) || after_label(line).is_some_and(is_skipped))
    }

    /// Such as "`-1` or `NO`".
    pub(crate) fn describe_skipped(&self) -> String {
        let quoted = |text: &String| format!("`{}`", printable(text.as_bytes()));
        Vec::from_iter(self.skipped_answers.iter().map(quoted)).join(" or ")
    }

    /// An error if there are answers to skip, and nothing can print them.
    pub(crate) fn check_skipped_answers(&self) -> Result<(), Error> {
        let is_blank = |text: &String| tokens(text.as_bytes()).next().is_none();
        let cause = if !self.skips_answers() {
            return Ok(());
        } else if self.skipped_answers.iter().any(is_blank) {
            "needs a text that is not blank, such as -1"
        } else if self.has_dialogue() {
            "does not work with an interactor or several passes, as a dialogue has no answer: use --validator"
        } else if self.reference.is_none() {
            "needs a reference to print that answer: name one with --ref"
        } else {
            return Ok(());
        };
        Err(Error::Setup(format!("--skip-answer {cause}")))
    }
}

/// The rest of a line that starts with a label such as `Case #3:`.
fn after_label(line: &[u8]) -> Option<&[u8]> {
    let rest = line.strip_prefix(b"Case ")?;
    let rest = rest.strip_prefix(b"#").unwrap_or(rest);
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    rest[digits..].strip_prefix(b":").filter(|_| digits > 0)
}

#[cfg(test)]
mod tests {
    use super::Problem;

    fn skipping(texts: &[&str]) -> Problem {
        Problem {
            skipped_answers: texts.iter().map(|&text| text.into()).collect(),
            ..Problem::default()
        }
    }

    #[test]
    fn a_whole_answer_or_a_whole_line_matches_however_it_is_spaced() {
        let problem = skipping(&["-1", "no  way"]);
        for answer in [
            "-1",
            "\u{feff} -1 \r\n",
            "4\n-1\n5\n",
            "no\nway\n",
            "7\nno way\n",
            "Case #1: 5\nCase #2: -1\n",
            "Case 12: no way\n",
        ] {
            assert!(problem.skips(answer.as_bytes()), "{answer:?}");
        }
        for answer in [
            "",
            "\n",
            "-10\n",
            "3 -1\n",
            "-1 -1\n",
            "no\n",
            "Case #1: 2 -1\n",
        ] {
            assert!(!problem.skips(answer.as_bytes()), "{answer:?}");
        }
    }

    #[test]
    fn case_matters_unless_the_comparison_ignores_it() {
        let mut problem = skipping(&["NO"]);
        assert!(!problem.skips(b"No\n"));
        problem.comparison.ignore_case = true;
        assert!(problem.skips(b"No\n"));
    }
}
