//! Reads samples by a layout, and notes what each field held.

use super::{Branch, Count, Field, FieldId, Layout, MOST_FIELDS, Part, Repeat};
use crate::formula::Expr;

const MOST_BRANCHES: usize = 9;
/// More different words than this are not listed.
const FEW_WORDS: usize = 6;

/// Whether something was so every time, never, or both.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Habit {
    yes: bool,
    no: bool,
}

impl Habit {
    fn note(&mut self, is_so: bool) {
        *(if is_so { &mut self.yes } else { &mut self.no }) = true;
    }

    /// None if it was never seen, or if it varied.
    pub(crate) fn known(self) -> Option<bool> {
        (self.yes != self.no).then_some(self.yes)
    }

    fn varies(self) -> bool {
        self.yes && self.no
    }
}

/// What one field held in the samples.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    pub(crate) count: u64,
    /// How often it came in a round other than the first of the nearest repeat.
    pub(crate) later: u64,
    /// The most rounds of the nearest repeat.
    pub(crate) rounds: u64,
    pub(crate) integers: u64,
    pub(crate) reals: u64,
    /// Of the numbers, rounded outward.
    pub(crate) range: Option<(i128, i128)>,
    pub(crate) lengths: Option<(i128, i128)>,
    /// The most digits after a point.
    pub(crate) digits: usize,
    /// A bit for each ASCII character.
    pub(crate) letters: u128,
    /// The different tokens, up to one more than [`FEW_WORDS`].
    words: Vec<String>,
    /// In the first round of the nearest repeat, and in later ones.
    pub(super) starts_line: [Habit; 2],
    pub(super) follows_empty_line: Habit,
}

fn widen(range: &mut Option<(i128, i128)>, low: i128, high: i128) {
    *range = Some(range.map_or((low, high), |(least, most)| {
        (least.min(low), most.max(high))
    }));
}

impl Seen {
    pub(crate) fn is_number(&self) -> bool {
        self.integers + self.reals == self.count
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.integers == self.count
    }

    /// The different tokens, if there are few.
    pub(crate) fn few_words(&self) -> Option<&[String]> {
        (self.words.len() <= FEW_WORDS).then_some(&self.words)
    }

    /// Returns the token's value, if it is an integer.
    fn note(&mut self, token: &str) -> Option<i128> {
        let unsigned = token.strip_prefix('-').unwrap_or(token);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_plain =
            is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'));
        // The size of a very long number does not matter.
        let size = is_plain.then(|| whole.parse().unwrap_or(i128::MAX).min(i128::MAX / 100));
        let value = size.map(|size: i128| {
            if unsigned.len() < token.len() {
                -size
            } else {
                size
            }
        });
        let is_real = is_plain && whole.len() < unsigned.len();
        if let Some(value) = value {
            let slack = i128::from(fraction.bytes().any(|digit| digit != b'0'));
            let (below, above) = if token.starts_with('-') {
                (slack, 0)
            } else {
                (0, slack)
            };
            widen(&mut self.range, value - below, value + above);
            *(if is_real {
                &mut self.reals
            } else {
                &mut self.integers
            }) += 1;
        }
        self.digits = self.digits.max(if is_real { fraction.len() } else { 0 });
        self.count += 1;
        widen(&mut self.lengths, token.len() as i128, token.len() as i128);
        self.letters |= token.bytes().fold(0, |set, byte| set | 1 << (byte & 127));
        if self.words.len() <= FEW_WORDS && !self.words.iter().any(|word| word == token) {
            self.words.push(token.into());
        }
        value.filter(|_| !is_real)
    }
}

/// A place in a sample.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
    /// Line ends since the last token. The start of a sample counts as one.
    line_ends: usize,
}

impl<'a> Cursor<'a> {
    fn new(sample: &'a str) -> Cursor<'a> {
        Cursor {
            rest: sample.trim_ascii_start(),
            line_ends: 1,
        }
    }

    fn token(&mut self) -> Option<&'a str> {
        let end = self
            .rest
            .bytes()
            .position(|byte| byte.is_ascii_whitespace());
        let (token, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.trim_ascii_start();
        self.line_ends = rest[..rest.len() - self.rest.len()].matches('\n').count();
        Some(token).filter(|token| !token.is_empty())
    }

    /// The bytes that are not read yet.
    pub(super) fn left(&self) -> usize {
        self.rest.len()
    }

    pub(super) fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn ends_line(&self) -> bool {
        self.line_ends > 0 || self.is_done()
    }

    /// The lines from here on that are not empty.
    pub(super) fn lines(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rest
            .lines()
            .map(str::trim_ascii)
            .filter(|line| !line.is_empty())
    }
}

/// The state of reading all samples by one layout.
pub(super) struct Fit<'a> {
    pub(super) fields: Vec<Field>,
    pub(super) seen: Vec<Seen>,
    /// The latest value of each integer field.
    pub(super) values: Vec<Option<i128>>,
    pub(super) cursor: Cursor<'a>,
    /// Tokens and rounds so far.
    pub(super) steps: u64,
    /// Whether line breaks may differ from one round to the next.
    is_lenient: bool,
    /// Whether a list with no elements lies between the last token and the next.
    passed_nothing: bool,
}

impl<'a> Fit<'a> {
    pub(super) fn new(fields: Vec<Field>, is_lenient: bool) -> Fit<'a> {
        let (seen, values) = (
            vec![Seen::default(); fields.len()],
            vec![None; fields.len()],
        );
        Fit {
            fields,
            seen,
            values,
            cursor: Cursor::new(""),
            steps: 0,
            is_lenient,
            passed_nothing: false,
        }
    }

    /// Reads from the start of a sample, as far as the parts go. Open parts learn from it.
    pub(super) fn read(&mut self, parts: &mut Vec<Part>, sample: &'a str) -> Option<()> {
        self.cursor = Cursor::new(sample);
        self.block(parts, 1)?;
        self.cursor.ends_line().then_some(())
    }

    pub(super) fn read_whole(&mut self, parts: &mut Vec<Part>, samples: &[&'a str]) -> Option<()> {
        samples
            .iter()
            .try_for_each(|sample| self.read(parts, sample).filter(|()| self.cursor.is_done()))
    }

    pub(super) fn layout(&self, parts: Vec<Part>) -> Layout {
        Layout {
            fields: self.fields.clone(),
            parts,
        }
    }

    fn block(&mut self, parts: &mut Vec<Part>, round: u64) -> Option<()> {
        let mut at = 0;
        while let Some(part) = parts.get_mut(at) {
            match part {
                Part::Field(field) => self.field(*field, round)?,
                Part::Repeat(repeat) => self.repeat(repeat, round)?,
                Part::Either(branches) => self.either(branches, round)?,
                Part::Tokens => {
                    let learnt = self.fields_for_line().filter(|learnt| !learnt.is_empty())?;
                    parts.splice(at..=at, learnt);
                    continue;
                }
                Part::Unknown => return None,
            }
            at += 1;
        }
        Some(())
    }

    fn fields_for_line(&mut self) -> Option<Vec<Part>> {
        let line = self.cursor.lines().next().unwrap_or_default();
        let known = self.fields.len();
        let all = known + line.split_ascii_whitespace().take(MOST_FIELDS).count();
        (all <= MOST_FIELDS).then_some(())?;
        self.fields.resize(all, Field::default());
        self.seen.resize(all, Seen::default());
        self.values.resize(all, None);
        Some((known..all).map(Part::Field).collect())
    }

    fn value(&self, count: &Expr, round: u64) -> Option<i128> {
        count.value(&|leaf| match leaf {
            Expr::Field(field) => self.values[*field],
            Expr::Round => Some(round.into()),
            _ => None,
        })
    }

    fn field(&mut self, field: FieldId, round: u64) -> Option<()> {
        let line_ends = self.cursor.line_ends;
        let token = self.cursor.token()?;
        if let Some(length) = &self.fields[field].length {
            (self.value(length, round)? == token.len() as i128).then_some(())?;
        }
        let seen = &mut self.seen[field];
        self.values[field] = seen.note(token);
        self.steps += 1 + token.len() as u64 / 16;
        (seen.later, seen.rounds) = (seen.later + u64::from(round > 1), seen.rounds.max(round));
        if !std::mem::take(&mut self.passed_nothing) {
            seen.follows_empty_line.note(line_ends == 2);
        }
        let habit = &mut seen.starts_line[usize::from(round > 1)];
        habit.note(line_ends > 0);
        (self.is_lenient || !habit.varies()).then_some(())
    }

    fn repeat(&mut self, repeat: &mut Repeat, outer_round: u64) -> Option<()> {
        let rounds = match &repeat.count {
            Count::Of(count) => u64::try_from(self.value(count, outer_round)?).ok()?,
            Count::Unknown => return None,
            _ => self.cursor.rest.len() as u64,
        };
        (rounds <= self.cursor.rest.len() as u64).then_some(())?;
        self.passed_nothing |= rounds == 0;
        for round in 1..=rounds {
            let is_over = match &repeat.count {
                Count::RestOfLine => round > 1 && self.cursor.ends_line(),
                Count::Until(last) => self.cursor.lines().next() == last.as_deref(),
                _ => false,
            };
            if is_over {
                break;
            }
            let left = self.cursor.rest.len();
            self.block(&mut repeat.body, round)?;
            // Rounds that read nothing would let a small sample take long.
            (self.cursor.rest.len() < left || rounds < 100).then_some(())?;
        }
        if let Count::Until(Some(last)) = &repeat.count {
            last.split(' ')
                .try_for_each(|word| (self.cursor.token()? == word).then_some(()))?;
        }
        Some(())
    }

    fn either(&mut self, branches: &mut Vec<Branch>, round: u64) -> Option<()> {
        (self.cursor.line_ends > 0).then_some(())?;
        let tag = self.cursor.token()?;
        let with = |tag: &str| branches.iter().position(|branch| branch.tag == tag);
        let at = with(tag).or(with("")).unwrap_or(branches.len());
        if at == branches.len() {
            (at < MOST_BRANCHES).then_some(())?;
            let body = if self.cursor.ends_line() {
                Vec::new()
            } else {
                self.fields_for_line()?
            };
            branches.push(Branch {
                tag: String::new(),
                body,
            });
        }
        if branches[at].tag.is_empty() {
            branches[at].tag = tag.into();
        }
        self.block(&mut branches[at].body, round)?;
        self.cursor.ends_line().then_some(())
    }
}
