//! A spec in the making. Each change is kept only if the spec still accepts every sample.

mod bounds;
mod claims;
mod comparisons;
mod guesses;
mod names;
mod narrow;
mod networks;
mod write;

use std::collections::BTreeSet;

use hackwood_generator::{Spec, Strictness};

use crate::facts::Network;
use crate::formula::Expr;
use crate::layout::{Count, FieldId, Lines};

/// All of these hold.
#[derive(Clone, Debug, Default)]
struct Bounds {
    low: Vec<Expr>,
    high: Vec<Expr>,
}

/// What is known of one field.
#[derive(Clone, Debug, Default)]
struct Rule {
    value: Bounds,
    length: Bounds,
    /// For a side that nothing else bounds.
    implied_value: Bounds,
    implied_length: Bounds,
    letters: u128,
    one_of: Vec<String>,
    also: Vec<String>,
    is_word: bool,
    is_real: bool,
    digits: Option<usize>,
    form: Option<Form>,
    /// As the spec language writes them, such as `distinct`.
    options: BTreeSet<String>,
    /// They follow its line.
    conditions: Vec<String>,
    /// What was guessed about it, in words.
    guesses: BTreeSet<&'static str>,
}

/// A kind of item that says more than a range.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    /// With its base.
    Permutation(i128),
    Brackets,
    Digits,
}

/// What is known of one loop.
#[derive(Clone, Debug, Default)]
struct Rounds {
    marks: BTreeSet<Network>,
    /// If its rows are edges: the number of vertices, and the first label.
    vertices: Option<(Expr, i128)>,
    /// Whether a condition in it names the round.
    is_indexed: bool,
    /// They follow its end.
    conditions: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Draft<'a> {
    lines: &'a Lines,
    samples: &'a [&'a str],
    names: Vec<String>,
    /// The names of the rounds, by depth.
    indices: Vec<String>,
    rules: Vec<Rule>,
    rounds: Vec<Rounds>,
    /// Whether rows stay a repeat where a grid or a matrix would say the same.
    keeps_rows: bool,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(lines: &'a Lines, samples: &'a [&'a str]) -> Draft<'a> {
        let (names, indices) = names::choose(lines);
        let rules = vec![Rule::default(); lines.fields.len()];
        let rounds = vec![Rounds::default(); lines.loops.len()];
        Draft {
            lines,
            samples,
            names,
            indices,
            rules,
            rounds,
            keeps_rows: false,
        }
    }

    /// The spec, if it accepts every sample.
    pub(crate) fn spec(&self) -> Option<Spec> {
        let spec = Spec::parse(&self.write()?).ok()?;
        self.samples
            .iter()
            .all(|sample| accepts(&spec, sample))
            .then_some(spec)
    }

    /// The draft after a change, if the change can be made and the samples agree with it.
    fn changed(&self, change: &dyn Fn(&mut Draft) -> Option<()>) -> Option<(Draft<'a>, Spec)> {
        let mut draft = self.clone();
        change(&mut draft)?;
        let spec = draft.spec().or_else(|| {
            let may_differ =
                !draft.keeps_rows && (0..draft.rounds.len()).any(|id| draft.table(id).is_some());
            draft.keeps_rows = true;
            may_differ.then(|| draft.spec())?
        })?;
        Some((draft, spec))
    }

    fn attempt(&mut self, change: &dyn Fn(&mut Draft) -> Option<()>) -> bool {
        self.changed(change)
            .map(|(draft, _)| *self = draft)
            .is_some()
    }

    fn is_word(&self, field: FieldId) -> bool {
        let (rule, own) = (&self.rules[field], &self.lines.fields[field]);
        let is_said_to_be = (rule.is_word || own.is_word) && rule.value.high.is_empty();
        is_said_to_be || own.length.is_some() || !self.lines.seen[field].is_number()
    }

    fn is_integer(&self, field: FieldId) -> bool {
        !self.is_word(field) && !self.rules[field].is_real && self.lines.seen[field].is_integer()
    }

    /// Whether the field counts rounds, elements, letters or vertices.
    fn is_size(&self, field: FieldId) -> bool {
        let lengths = self
            .rules
            .iter()
            .filter(|rule| rule.length.low == rule.length.high);
        let vertices = self
            .rounds
            .iter()
            .filter_map(|rounds| Some(&rounds.vertices.as_ref()?.0));
        let mut sizes = lengths.flat_map(|rule| &rule.length.high).chain(vertices);
        self.lines.is_size(field) || sizes.any(|size| size.parts().contains(&&Expr::Field(field)))
    }

    /// How many elements or rounds the field has, where an expression says so.
    fn count(&self, field: FieldId) -> Option<Expr> {
        match self.lines.nearest_repeat(field)? {
            (Count::Of(count), _) => Some(count),
            _ => None,
        }
    }
}

pub(crate) fn accepts(spec: &Spec, input: &str) -> bool {
    spec.read(input.as_bytes(), Strictness::AnyWhitespace)
        .is_ok()
}
