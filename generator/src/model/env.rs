//! A place in an input: evaluating expressions there, and walking or building a value in order.

use super::{Expr, ItemId, Kind, Letters, Measure, Op, Range, Spec, Step, Value};
use crate::graph::DisjointSets;

/// How many occurrences of each item lie behind a place, and the running totals there.
#[derive(Debug)]
pub(crate) struct Env {
    seen: Vec<usize>,
    totals: Vec<Option<i128>>,
}

impl Clone for Env {
    fn clone(&self) -> Env {
        Env {
            seen: self.seen.clone(),
            totals: self.totals.clone(),
        }
    }

    /// Reuses the vectors, so that marking a place in a loop does not allocate.
    fn clone_from(&mut self, source: &Env) {
        self.seen.clone_from(&source.seen);
        self.totals.clone_from(&source.totals);
    }
}

impl Env {
    /// The start of an input.
    pub(crate) fn new(spec: &Spec) -> Env {
        Env {
            seen: vec![0; spec.items.len()],
            totals: vec![Some(0); spec.totals.len()],
        }
    }

    /// The index of an item's next occurrence.
    pub(crate) fn next(&self, id: ItemId) -> usize {
        self.seen[id]
    }

    /// The index of the latest occurrence of an item that has occurred.
    pub(crate) fn latest(&self, id: ItemId) -> usize {
        self.seen[id] - 1
    }

    /// Moves past an item's next occurrence, which `value` must hold. A repeat or either is passed
    /// before the items in it.
    #[inline]
    pub(crate) fn pass(&mut self, spec: &Spec, value: &Value, id: ItemId) {
        self.seen[id] += 1;
        for &index in &spec.items[id].totals {
            let total = &spec.totals[index];
            self.totals[index] = match total.fold {
                Op::Min if total.over == id => Some(Expr::INFINITY),
                Op::Max if total.over == id => Some(-Expr::INFINITY),
                _ if total.over == id => Some(0),
                fold => self.totals[index]
                    .zip(self.eval(value, &total.term))
                    .and_then(|(so_far, term)| fold.apply(so_far, term)),
            };
        }
    }

    /// `None` if undefined (see [`Op::apply`]), which makes the input illegal. A total gives its
    /// figure so far, even inside its repeat.
    #[inline]
    pub(crate) fn eval(&self, value: &Value, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Constant(constant) => Some(*constant),
            Expr::Name(id) => Some(value.number(*id, self.latest(*id)).into()),
            Expr::Total(index) => self.totals[*index],
            Expr::Measure(measure, id) => Some(self.measure(value, measure, *id)),
            Expr::Binary(op, left, right) => self.combine(value, *op, left, right),
        }
    }

    /// The ends of a range, clipped to `i64`. `None` if it is empty.
    #[inline]
    pub(crate) fn range(&self, value: &Value, range: &Range) -> Option<(i64, i64)> {
        let least = self.eval(value, &range.least)?.max(i64::MIN.into());
        let greatest = self.eval(value, &range.greatest)?.min(i64::MAX.into());
        (least <= greatest).then_some((least as i64, greatest as i64))
    }

    /// A length or count. `None` if it is negative; it may be far too large to allocate.
    #[inline]
    pub(crate) fn length(&self, value: &Value, expr: &Expr) -> Option<u64> {
        u64::try_from(self.eval(value, expr)?.min(i64::MAX.into())).ok()
    }

    pub(crate) fn holds(&self, value: &Value, condition: &Expr) -> bool {
        self.eval(value, condition).is_some_and(|truth| truth != 0)
    }

    fn combine(&self, value: &Value, op: Op, left: &Expr, right: &Expr) -> Option<i128> {
        match (op, self.eval(value, left)?) {
            // The right side may be undefined: `k == 0 or n % k == 0`.
            (Op::And, 0) => Some(0),
            (Op::Or, 1) => Some(1),
            (_, left) => op.apply(left, self.eval(value, right)?),
        }
    }

    fn measure(&self, value: &Value, measure: &Measure, id: ItemId) -> i128 {
        let occurrence = self.latest(id);
        let numbers = || {
            value
                .numbers(id, occurrence)
                .iter()
                .map(|&number| i128::from(number))
        };
        match measure {
            Measure::Len => value.len(id, occurrence) as i128,
            Measure::Sum => numbers().sum(),
            Measure::Min => numbers().min().unwrap_or(Expr::INFINITY),
            Measure::Max => numbers().max().unwrap_or(-Expr::INFINITY),
            Measure::Count(letters) => value
                .text(id, occurrence)
                .iter()
                .filter(|&&letter| letters.contains(letter))
                .count() as i128,
            Measure::Component { letters, tree } => largest_piece(
                value.edges(*tree, self.latest(*tree)),
                value.text(id, occurrence),
                letters,
            )
            .into(),
        }
    }
}

/// The most vertices in a connected piece whose letters in `word` are all in `letters`.
fn largest_piece(edges: &[super::Edge], word: &[u8], letters: &Letters) -> u32 {
    let marked = |vertex: u32| {
        word.get(vertex as usize)
            .is_some_and(|&letter| letters.contains(letter))
    };
    let mut largest = u32::from(word.iter().any(|&letter| letters.contains(letter)));
    let mut pieces = None;
    for &[u, v] in edges.iter().filter(|&&[u, v]| marked(u) && marked(v)) {
        let pieces = pieces.get_or_insert_with(|| DisjointSets::new(word.len()));
        largest = largest.max(pieces.join(u, v).unwrap_or(0));
    }
    largest
}

/// What [`Spec::walk`] comes to next.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Visit {
    /// An occurrence, not yet passed. A repeat or either comes before the items in it.
    Item { id: ItemId, occurrence: usize },
    /// An index into `Spec::requirements`.
    Require(usize),
}

impl Spec {
    /// Visits a value in input order, until `visit` fails. Rounds and branches are those that the
    /// value records, so it need not be legal, but it must hold every occurrence that they imply.
    /// Returns the place at the end.
    pub(crate) fn walk<E>(
        &self,
        value: &Value,
        visit: &mut impl FnMut(Visit, &Env) -> Result<(), E>,
    ) -> Result<Env, E> {
        let mut env = Env::new(self);
        self.walk_block(&self.root, value, &mut env, visit)?;
        Ok(env)
    }

    /// As [`Spec::walk`], over one block from a given place.
    pub(crate) fn walk_block<E>(
        &self,
        block: &[Step],
        value: &Value,
        env: &mut Env,
        visit: &mut impl FnMut(Visit, &Env) -> Result<(), E>,
    ) -> Result<(), E> {
        for &step in block {
            let id = match step {
                Step::Item(id) => id,
                Step::Require(index) => {
                    visit(Visit::Require(index), env)?;
                    continue;
                }
            };
            let occurrence = env.next(id);
            visit(Visit::Item { id, occurrence }, env)?;
            env.pass(self, value, id);
            match &self.items[id].kind {
                Kind::Repeat { body, .. } => {
                    for _ in 0..value.number(id, occurrence) as u64 {
                        self.walk_block(body, value, env, visit)?;
                    }
                }
                Kind::Either { branches } => {
                    let branch = &branches[value.number(id, occurrence) as usize];
                    self.walk_block(branch, value, env, visit)?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A value under construction, with the place at its end. Follow the spec's steps: push each
/// occurrence onto `value`, then [`Builder::pass`] it. To try again, clone `env` and rewind to it.
#[derive(Clone)]
pub(crate) struct Builder<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) value: Value,
    pub(crate) env: Env,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Builder<'a> {
        Builder {
            spec,
            value: Value::empty(spec),
            env: Env::new(spec),
        }
    }

    /// Moves past the occurrence just pushed.
    #[inline]
    pub(crate) fn pass(&mut self, id: ItemId) {
        self.env.pass(self.spec, &self.value, id);
    }

    /// Pushes and passes a number, a repeat's count of rounds, or an either's branch.
    #[inline]
    pub(crate) fn number(&mut self, id: ItemId, number: i64) {
        self.value.push_number(id, number);
        self.pass(id);
    }

    /// Drops all that was pushed since `mark` was cloned from `env`.
    pub(crate) fn rewind(&mut self, mark: &Env) {
        for (id, &occurrences) in mark.seen.iter().enumerate() {
            self.value.truncate(id, occurrences);
        }
        self.env.clone_from(mark);
    }

    #[inline]
    pub(crate) fn eval(&self, expr: &Expr) -> Option<i128> {
        self.env.eval(&self.value, expr)
    }

    #[inline]
    pub(crate) fn range(&self, range: &Range) -> Option<(i64, i64)> {
        self.env.range(&self.value, range)
    }

    #[inline]
    pub(crate) fn length(&self, expr: &Expr) -> Option<u64> {
        self.env.length(&self.value, expr)
    }

    /// Whether the requirement with this index holds here.
    pub(crate) fn meets(&self, requirement: usize) -> bool {
        self.env
            .holds(&self.value, &self.spec.requirements[requirement].condition)
    }
}
