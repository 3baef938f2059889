//! Shrinks an input that has no spec, by lines and tokens. A candidate may well be illegal, but
//! a number that looks like a count of the lines or tokens that go is lowered with them.

use std::collections::HashSet;
use std::ops::Range;

use super::chunks::{self, Effort, Outcome};
use super::{Trial, fingerprint};

/// The shortest text found that still fails. Each candidate is shorter than the best so far, or as
/// long and earlier in byte order, and is offered once.
pub fn shrink_text(failing: Vec<u8>, trial: &mut dyn FnMut(&[u8]) -> Trial) -> Vec<u8> {
    let mut shrinker = TextShrinker {
        best: failing,
        trial,
        tried: HashSet::new(),
        stopped: false,
    };
    loop {
        let before = shrinker.best.clone();
        shrinker.drop_lines();
        shrinker.drop_tokens();
        shrinker.lower_tokens();
        let worthwhile = shrinker.best.len() < before.len() - before.len() / 50;
        if shrinker.stopped || shrinker.best == before || (before.len() > 4000 && !worthwhile) {
            return shrinker.best;
        }
    }
}

type Span = Range<usize>;

struct TextShrinker<'a> {
    best: Vec<u8>,
    trial: &'a mut dyn FnMut(&[u8]) -> Trial,
    tried: HashSet<u64>,
    stopped: bool,
}

impl TextShrinker<'_> {
    fn drop_lines(&mut self) {
        self.drop_runs(|text| {
            let mut start = 0;
            let lines = text.split_inclusive(|&byte| byte == b'\n');
            Vec::from_iter(lines.map(|line| {
                start += line.len();
                start - line.len()..start
            }))
        });
    }

    /// Drops tokens from each line, with the blanks before them, and then letters from each token.
    fn drop_tokens(&mut self) {
        let line = |text: &[u8], number: usize| {
            let mut breaks = memchr::memchr_iter(b'\n', text);
            let start = number
                .checked_sub(1)
                .map_or(Some(0), |n| Some(breaks.nth(n)? + 1));
            start.map_or(0..0, |start| start..breaks.next().unwrap_or(text.len()))
        };
        let lines = self.best.split(|&byte| byte == b'\n').map(<[u8]>::len);
        let mut longest = Vec::from_iter(lines.enumerate());
        longest.sort_by_key(|&(_, len)| std::cmp::Reverse(len));
        for &(number, _) in longest.iter().take(self.effort().places) {
            self.drop_runs(|text| tokens(text, line(text, number)));
            self.drop_runs(|text| match &tokens(text, line(text, number))[..] {
                [word] if word.len() > 18 || integer(&text[word.clone()]).is_none() => {
                    word.clone().map(|at| at..at + 1).collect()
                }
                _ => Vec::new(),
            });
        }
    }

    /// Drops runs of the parts that `split` finds.
    fn drop_runs(&mut self, split: impl Fn(&[u8]) -> Vec<Span>) {
        let (mut parts, effort) = (split(&self.best), self.effort());
        let len = parts.len();
        let attempt = |run: Range<usize>| {
            let mut gone = parts[run.start].start..parts[run.end - 1].end;
            // Tokens take the blanks on one side with them.
            match (run.start.checked_sub(1), parts.get(run.end)) {
                (_, Some(next)) => gone.end = next.start,
                (Some(previous), None) => gone.start = parts[previous].end,
                (None, None) => {}
            }
            if self.try_dropping(gone, run.len(), parts.len()) {
                parts = split(&self.best);
                Outcome::Removed(parts.len())
            } else if self.stopped {
                Outcome::Stopped
            } else {
                Outcome::Kept
            }
        };
        chunks::remove(len, |_| effort, attempt);
    }

    /// Drops `count` of `all` parts, first along with each number before them that might count them.
    fn try_dropping(&mut self, gone: Span, count: usize, all: usize) -> bool {
        let without = [&self.best[..gone.start], &self.best[gone.end..]].concat();
        let before = tokens(&self.best, 0..gone.start).into_iter();
        let mut counters = Vec::from_iter(before.filter_map(|token| {
            let number = usize::try_from(integer(&self.best[token.clone()])?).ok()?;
            (count <= number && number <= all + 1).then_some((token, number))
        }));
        // The likeliest are those that equal the number of parts, and those at the top.
        counters.sort_by_key(|&(_, number)| number != all);
        counters.truncate(3);
        counters
            .into_iter()
            .any(|(token, number)| self.try_text(replaced(&without, token, number - count)))
            || self.try_text(without)
    }

    /// Bisects each integer toward zero.
    fn lower_tokens(&mut self) {
        let all = tokens(&self.best, 0..self.best.len()).len();
        for index in (0..all).take(self.effort().places / 2) {
            let find = |text: &[u8]| {
                let token = tokens(text, 0..text.len()).into_iter().nth(index)?;
                Some((integer(&text[token.clone()])?, token))
            };
            let mut lower = |map: &dyn Fn(i128) -> i128| {
                find(&self.best).is_some_and(|(number, token)| {
                    self.try_text(replaced(&self.best, token, map(number)))
                })
            };
            if !(0..3).any(|small| lower(&|_| small)) {
                for power in (0..64).rev() {
                    lower(&|x| x - x.signum() * if x.abs() >> power > 0 { 1 << power } else { 0 });
                }
            }
        }
    }

    fn effort(&self) -> Effort {
        Effort::new(self.best.len() as u64 / 4, false)
    }

    fn try_text(&mut self, candidate: Vec<u8>) -> bool {
        let smaller = (candidate.len(), &candidate) < (self.best.len(), &self.best);
        if self.stopped || !smaller || !self.tried.insert(fingerprint(&candidate)) {
            return false;
        }
        let outcome = (self.trial)(&candidate);
        self.stopped = outcome == Trial::Stop;
        if outcome == Trial::Fails {
            self.best = candidate;
        }
        outcome == Trial::Fails
    }
}

fn tokens(text: &[u8], within: Span) -> Vec<Span> {
    let mut start = within.start;
    let pieces = text[within].split(u8::is_ascii_whitespace).map(|token| {
        start += token.len() + 1;
        start - token.len() - 1..start - 1
    });
    pieces.filter(|token| !token.is_empty()).collect()
}

/// Only an integer in its usual form: `007` is a word.
fn integer(token: &[u8]) -> Option<i128> {
    let number: i64 = str::from_utf8(token).ok()?.parse().ok()?;
    (itoa::Buffer::new().format(number).as_bytes() == token).then_some(number.into())
}

fn replaced(text: &[u8], token: Span, number: impl ToString) -> Vec<u8> {
    let number = number.to_string();
    [&text[..token.start], number.as_bytes(), &text[token.end..]].concat()
}
