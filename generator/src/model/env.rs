//! A position in an input: evaluating expressions there, and building a value in order.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use super::rounds::SeenKeys;
use super::{Across, Bounds, Domain, Expr, Interval, Item, ItemId, Letters, Local, Measure};
use super::{Occurrence, Range, Spec, Storage, Value, is_prime};
use crate::graph::{DisjointSets, Edge, Paths};

/// How many occurrences of each item come before a position, and the running totals there.
#[derive(Debug)]
pub(crate) struct Env {
    seen: Vec<usize>,
    totals: Vec<Option<i128>>,
    /// What evaluation needs to remember. It is not part of the position, so copies share it.
    scratch: Rc<Scratch>,
}

#[derive(Debug)]
struct Scratch {
    locals: Vec<Cell<i128>>,
    keys: Vec<RefCell<SeenKeys>>,
    /// Measures, each with its item and occurrence. One costs O(n), and a loop may ask many times.
    measured: RefCell<Vec<(Measure, ItemId, usize, i128)>>,
    /// The same for the paths of graphs.
    paths: RefCell<Vec<(ItemId, usize, Paths)>>,
    /// How many terms of quantifiers have been evaluated.
    steps: Cell<u64>,
}

impl Clone for Env {
    fn clone(&self) -> Env {
        Env {
            seen: self.seen.clone(),
            totals: self.totals.clone(),
            scratch: self.scratch.clone(),
        }
    }

    /// Reuses the vectors, so that saving a position in a loop does not allocate.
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
            scratch: Rc::new(Scratch {
                locals: vec![Cell::new(0); spec.locals],
                keys: (0..spec.round_rules).map(|_| RefCell::default()).collect(),
                measured: RefCell::default(),
                paths: RefCell::default(),
                steps: Cell::new(0),
            }),
        }
    }

    /// Gives a variable its value.
    pub(crate) fn bind(&self, local: &Local, value: i128) {
        self.scratch.locals[local.slot].set(value);
        self.count_step();
    }

    pub(crate) fn count_step(&self) {
        self.scratch.steps.update(|steps| steps + 1);
    }

    pub(crate) fn steps(&self) -> u64 {
        self.scratch.steps.get()
    }

    pub(crate) fn seen_keys(&self, across: &Across) -> RefMut<'_, SeenKeys> {
        self.scratch.keys[across.slot].borrow_mut()
    }

    /// The index of an item's next occurrence.
    pub(crate) fn next(&self, id: ItemId) -> usize {
        self.seen[id]
    }

    /// The index of the latest occurrence of an item that has occurred.
    pub(crate) fn latest(&self, id: ItemId) -> usize {
        self.seen[id] - 1
    }

    /// A view of an item's next occurrence.
    #[inline]
    pub(crate) fn upcoming<'a>(
        &'a self,
        spec: &'a Spec,
        value: &'a Value,
        id: ItemId,
    ) -> Occurrence<'a> {
        Occurrence {
            spec,
            value,
            env: self,
            id,
            item: &spec.items[id],
            index: self.seen[id],
        }
    }

    /// Moves past an item's next occurrence, which `value` must hold. A repeat or either is passed
    /// before the items in it.
    #[inline(always)]
    pub(crate) fn pass(&mut self, spec: &Spec, value: &Value, id: ItemId) {
        self.seen[id] += 1;
        if matches!(
            spec.items[id].storage,
            Storage::Numbers | Storage::Text | Storage::Words | Storage::Edges(_)
        ) {
            self.forget_measures(id);
        }
        if !spec.items[id].totals.is_empty() {
            self.update_totals(spec, value, id);
        }
    }

    /// Call it when a list changes.
    pub(crate) fn forget_measures(&self, id: ItemId) {
        let is_current = |(measure, of, ..): &(Measure, ItemId, usize, i128)| {
            *of != id && !matches!(measure, Measure::Component { tree, .. } if *tree == id)
        };
        self.scratch.measured.borrow_mut().retain(is_current);
        self.known_paths().retain(|known| known.0 != id);
    }

    pub(super) fn known_paths(&self) -> RefMut<'_, Vec<(ItemId, usize, Paths)>> {
        self.scratch.paths.borrow_mut()
    }

    fn update_totals(&mut self, spec: &Spec, value: &Value, id: ItemId) {
        for &index in &spec.items[id].totals {
            let total = &spec.totals[index];
            self.totals[index] = match total.fold {
                fold if total.over == id => Some(fold.identity()),
                fold => self.totals[index]
                    .zip(self.eval(value, &total.term))
                    .and_then(|(so_far, term)| fold.apply(so_far, term)),
            };
        }
    }

    /// `None` if undefined (see [`Op::apply`]), which makes the input illegal. Inside its
    /// repeat, a total is that of the rounds so far.
    #[inline(always)]
    pub(crate) fn eval(&self, value: &Value, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Constant(constant) => Some(*constant),
            Expr::Name(id) => Some(value.number(*id, self.latest(*id)).into()),
            Expr::Total(index) => self.totals[*index],
            _ => self.eval_compound(value, expr),
        }
    }

    /// The values of a range, with its gaps. `None` if there are none.
    pub(crate) fn domain(&self, value: &Value, range: &Range) -> Option<Domain> {
        Domain::of(range, self.range(value, range)?, |e| self.eval(value, e))
    }

    /// Makes the range of a list stand for that of its element at `place`.
    pub(crate) fn select_element(&self, value: &Value, item: &Item, place: usize) {
        if let Some(index) = &item.index {
            let first = self.eval(value, &index.range.least).unwrap_or(0);
            self.bind(index, first.saturating_add(place as i128));
        }
    }

    /// The ends of a range, clipped to `i64`. `None` if it is empty.
    #[inline]
    pub(crate) fn range(&self, value: &Value, range: &Range) -> Option<Bounds> {
        let least = self.eval(value, &range.least)?;
        Bounds::of(Interval::new(least, self.eval(value, &range.greatest)?))
    }

    #[inline]
    pub(crate) fn lengths<const N: usize>(&self, value: &Value, item: &Item) -> Option<[u64; N]> {
        item.eval_lengths(|expr| self.eval(value, expr))
    }

    pub(crate) fn holds(&self, value: &Value, condition: &Expr) -> bool {
        self.eval(value, condition).is_some_and(|truth| truth != 0)
    }

    /// Kept out of line, so that `eval` does not recurse and constants and names cost no call.
    #[inline(never)]
    fn eval_compound(&self, value: &Value, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Binary(op, left, right) => {
                op.apply_lazily(self.eval(value, left)?, || self.eval(value, right))
            }
            Expr::Measure(Measure::Len, id) => Some(self.measure(value, &Measure::Len, *id)),
            Expr::Measure(measure, id) => {
                let (measured, at) = (&self.scratch.measured, self.latest(*id));
                if let Some(known) = measured
                    .borrow()
                    .iter()
                    .find(|m| (&m.0, m.1, m.2) == (measure, *id, at))
                {
                    return Some(known.3);
                }
                let result = self.measure(value, measure, *id);
                measured
                    .borrow_mut()
                    .push((measure.clone(), *id, at, result));
                Some(result)
            }
            Expr::Local(local) => Some(self.scratch.locals[local.slot].get()),
            Expr::Element(element) => self.element(value, element),
            Expr::Over(quantifier) => self.quantify(value, quantifier),
            Expr::Prime(number) => Some(is_prime(self.eval(value, number)?).into()),
            Expr::Texts(comparison) => self.compare(value, comparison),
            Expr::Across(across) => Some(self.add_key(value, across)?.is_ok().into()),
            Expr::Reachable(question) => {
                let [from, to] = question.ends.each_ref().map(|end| self.eval(value, end));
                self.reaches(value, question, [from?, to?]).map(i128::from)
            }
            Expr::Round(total) => self.totals[*total],
            Expr::Constant(_) | Expr::Name(_) | Expr::Total(_) => unreachable!("`eval` has these"),
        }
    }

    #[inline(never)]
    fn measure(&self, value: &Value, measure: &Measure, id: ItemId) -> i128 {
        let occurrence = self.latest(id);
        let numbers = || value.numbers(id, occurrence).iter().map(|&x| i128::from(x));
        let text = || value.text(id, occurrence);
        match measure {
            Measure::Len => value.len(id, occurrence) as i128,
            Measure::Sum => numbers().sum(),
            Measure::Min => numbers().min().unwrap_or(Expr::INFINITY),
            Measure::Max => numbers().max().unwrap_or(-Expr::INFINITY),
            Measure::Different => {
                let mut all: Vec<i128> = match value.all_text(id) {
                    _ if value.len(id, occurrence) == 0 => Vec::new(),
                    [] => numbers().collect(),
                    _ => text().iter().map(|&letter| letter.into()).collect(),
                };
                all.sort_unstable();
                all.chunk_by(|a, b| a == b).count() as i128
            }
            Measure::Count(letters) => letters.count_in(text()) as i128,
            Measure::Piece { letters, columns } => {
                let columns = self.eval(value, columns).unwrap_or(0) as usize;
                super::pieces::largest_piece(text(), columns, letters) as i128
            }
            Measure::Component { letters, tree } => {
                largest_component(value.edges(*tree, self.latest(*tree)), text(), letters).into()
            }
        }
    }
}

/// The most vertices in a component whose letters in `word` are all in `letters`.
fn largest_component(edges: &[Edge], word: &[u8], letters: &Letters) -> u32 {
    let marked = |v: u32| word.get(v as usize).is_some_and(|&l| letters.contains(l));
    let mut largest = u32::from(word.iter().any(|&letter| letters.contains(letter)));
    let mut components = None;
    for &[u, v] in edges.iter().filter(|&&[u, v]| marked(u) && marked(v)) {
        let components = components.get_or_insert_with(|| DisjointSets::new(word.len()));
        largest = largest.max(components.join(u, v).unwrap_or(0));
    }
    largest
}

/// A value under construction, with the position at its end. Push each occurrence onto `value`,
/// and then [`Builder::pass`] it. To be able to try again, take a [`Builder::mark`] first.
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

    /// The current position, to rewind to. A `spare` one is reused, which saves allocating.
    #[inline]
    pub(crate) fn mark(&self, spare: Option<Env>) -> Env {
        let mut mark = spare.unwrap_or_else(|| self.env.clone());
        mark.clone_from(&self.env);
        mark
    }

    /// Drops all that was pushed since `mark`.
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
    pub(crate) fn range(&self, range: &Range) -> Option<Bounds> {
        self.env.range(&self.value, range)
    }

    #[inline]
    pub(crate) fn lengths<const N: usize>(&self, id: ItemId) -> Option<[u64; N]> {
        self.env.lengths(&self.value, &self.spec.items[id])
    }

    /// A view of the occurrence that is about to be pushed, or that was pushed but not yet passed.
    #[inline]
    pub(crate) fn upcoming(&self, id: ItemId) -> Occurrence<'_> {
        self.env.upcoming(self.spec, &self.value, id)
    }

    /// Whether the requirement with this index holds here.
    pub(crate) fn meets(&self, requirement: usize) -> bool {
        let condition = &self.spec.requirements[requirement].condition;
        self.env.holds(&self.value, condition)
    }
}
