//! What sampling works out about a spec once: which conditions bear on each item, which numbers
//! are sizes or pairs, and which choices matter.

use std::collections::BTreeSet;

use super::*;
use crate::model::{Expr, IndexedBy, Kind, Meaning, Measure, Op, Range, Step};
use crate::resolve::item_needs;

/// An integer that bounds repeated numbers, as `n` does in `repeat q { u: 1..n }`, is taken for a
/// size if it stays within this: a solution probably makes that many of something.
const LARGEST_IMPLIED_SIZE: i128 = 10_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) uses: ChoiceSet,
    pub(crate) has_tree: bool,
    pub(super) needs: Vec<Need>,
    pub(super) items: Vec<ItemPlan>,
}

/// A condition that is stated, or that an item implies, and that does not always hold.
#[derive(Clone, Debug)]
pub(super) struct Need {
    pub(super) condition: Expr,
    /// The blocks around it, outermost first: each repeat or either, and the branch.
    pub(super) path: Vec<(ItemId, u64)>,
    /// What to blame if it cannot be met.
    pub(super) source: DeadEnd,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ItemPlan {
    /// A number, or the length of a word, that says how large the input is.
    pub(super) is_size: bool,
    /// A size that rests on nothing in its block but other such sizes. These are decided together
    /// when the block starts.
    pub(super) is_early: bool,
    /// The needs that its value bears on.
    pub(super) needs: Vec<usize>,
    /// The budgets, by their totals, that it draws on.
    pub(super) spends: Vec<usize>,
    /// Counts of elements that grow with it, each with its static greatest.
    pub(super) costs: Vec<(Expr, i128)>,
    /// The other numbers and words that all those rest on, in order.
    pub(super) others: Vec<ItemId>,
    /// The figures of it that needs name.
    pub(super) measures: Vec<Measure>,
    /// The next item, if the two make a pair.
    pub(super) pair: Option<(ItemId, Pairing)>,
    /// The nearest repeat around it, unless that is the tests.
    pub(super) rounds: Option<ItemId>,
    /// One more than the last item within it.
    pub(super) end: ItemId,
    /// For a repeat: the totals that its rounds add to, and whether they hold sizes of their own.
    pub(super) totals_within: Vec<usize>,
    pub(super) holds_sizes: bool,
}

/// How the second number of a pair relates to the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pairing {
    Free,
    Ascending,
    Descending,
    /// A start, then a length.
    Span,
}

impl Plan {
    pub(super) fn new(spec: &Spec) -> Plan {
        let mut plan = Plan {
            uses: ChoiceSet::default(),
            has_tree: false,
            needs: Vec::new(),
            items: vec![ItemPlan::default(); spec.items.len()],
        };
        plan.find_sizes(spec);
        plan.find_needs(spec, &spec.root, &mut Vec::new());
        plan.link(spec);
        plan.find_pairs(spec);
        plan.find_uses(spec);
        plan
    }

    fn find_sizes(&mut self, spec: &Spec) {
        let is_repeat = |id: &ItemId| matches!(spec.items[*id].kind, Kind::Repeat { .. });
        let tests = spec.tests.map(|tests| tests.repeat);
        for (id, item) in spec.items.iter().enumerate() {
            self.items[id].rounds = spec
                .around(id)
                .find(is_repeat)
                .filter(|&repeat| Some(repeat) != tests);
            self.items[id].is_size = match &item.kind {
                Kind::Word { len, .. } => len.exact().is_none(),
                _ => item.meaning == Meaning::Length,
            };
            for outer in spec.around(id).chain([id]) {
                self.items[outer].end = id + 1;
            }
            if let Kind::Number { range, digits: 0 } = &item.kind {
                for bound in range.greatest.items() {
                    self.items[bound].is_size |= self.items[bound].rounds != self.items[id].rounds
                        && matches!(spec.items[bound].kind, Kind::Number { digits: 0, .. })
                        && spec.items[bound].interval.greatest <= LARGEST_IMPLIED_SIZE;
                }
            }
        }
        for (id, item) in spec.items.iter().enumerate() {
            if self.items[id].is_size {
                spec.around(id)
                    .for_each(|outer| self.items[outer].holds_sizes = true);
                let mut bases = rests_on(spec, inputs(&item.kind)).into_iter();
                self.items[id].is_early = bases.all(|base| {
                    let outside = item.parent.is_some_and(|parent| base < parent);
                    let beside =
                        spec.items[base].parent == item.parent && self.items[base].is_early;
                    outside || (beside && matches!(spec.items[base].kind, Kind::Number { .. }))
                });
            }
        }
        for (index, total) in spec.totals.iter().enumerate() {
            for outer in spec
                .around(total.after)
                .take_while(|&outer| outer >= total.over)
            {
                self.items[outer].totals_within.push(index);
            }
        }
    }

    fn find_needs(&mut self, spec: &Spec, block: &[Step], path: &mut Vec<(ItemId, u64)>) {
        for &step in block {
            let (conditions, source) = match step {
                Step::Require(index) => (
                    vec![spec.requirements[index].condition.clone()],
                    DeadEnd::Requirement(index),
                ),
                Step::Item(id) => (conditions_of(spec, id), DeadEnd::Item(id)),
            };
            for condition in conditions {
                // A total that is read inside its own repeat is left to checking and retrying.
                let mut running = false;
                condition.leaves(&mut |leaf| {
                    running |= matches!(*leaf, Expr::Total(total) if path.iter().any(|&(outer, _)| outer == spec.totals[total].over));
                });
                if !running && spec.interval(&condition) != Interval::new(1, 1) {
                    self.needs.push(Need {
                        condition,
                        path: path.clone(),
                        source,
                    });
                }
            }
            let Step::Item(id) = step else { continue };
            let blocks = match &spec.items[id].kind {
                Kind::Repeat { body, .. } => std::slice::from_ref(body),
                Kind::Either { branches } => branches,
                _ => &[],
            };
            for (block, branch) in blocks.iter().zip(0..) {
                path.push((id, branch));
                self.find_needs(spec, block, path);
                path.pop();
            }
        }
    }

    /// Tells each item of the needs, budgets and costs that rest on it.
    fn link(&mut self, spec: &Spec) {
        let mut others: Vec<BTreeSet<ItemId>> = spec
            .items
            .iter()
            .map(|item| rests_on(spec, inputs(&item.kind)))
            .collect();
        for (index, need) in self.needs.iter().enumerate() {
            let counts = need
                .path
                .iter()
                .flat_map(|&(outer, _)| spec.items[outer].kind.lengths());
            let bases = rests_on(spec, counts.chain([&need.condition]).collect());
            for &id in &bases {
                // A number that waits its turn is drawn within its own range anyway.
                if !matches!(need.source, DeadEnd::Item(own) if own == id)
                    || self.items[id].is_early
                {
                    self.items[id].needs.push(index);
                    others[id].extend(&bases);
                }
            }
            let mut note = |leaf: &Expr| {
                if let Expr::Measure(measure, id) = leaf
                    && *measure != Measure::Len
                    && !self.items[*id].measures.contains(measure)
                {
                    self.items[*id].measures.push(measure.clone());
                }
            };
            need.condition.leaves(&mut |leaf| match leaf {
                Expr::Total(total) => spec.totals[*total].term.leaves(&mut note),
                _ => note(leaf),
            });
        }
        for budget in &spec.budgets {
            let Expr::Total(total) = budget.sum else {
                continue;
            };
            let bases = rests_on(spec, vec![&budget.sum]);
            for &id in bases.range(spec.totals[total].over..) {
                self.items[id].spends.push(total);
                others[id].extend(&bases);
            }
        }
        for (id, item) in spec.items.iter().enumerate() {
            for mut cost in elements(spec, id) {
                let mut block = item.parent;
                loop {
                    let bases = rests_on(spec, vec![&cost]);
                    for &size in bases
                        .iter()
                        .filter(|&&base| spec.items[base].parent == block)
                    {
                        self.items[size]
                            .costs
                            .push((cost.clone(), spec.interval(&cost).greatest));
                        others[size].extend(&bases);
                    }
                    let Some(outer) = block else { break };
                    if let Kind::Repeat { count, .. } = &spec.items[outer].kind {
                        cost = Expr::binary(Op::Multiply, count.clone(), cost);
                    }
                    block = spec.items[outer].parent;
                }
            }
        }
        for (id, others) in others.into_iter().enumerate() {
            let variable =
                |&other: &ItemId| other != id && range_of(&spec.items[other].kind).is_some();
            self.items[id].others = others.into_iter().filter(variable).collect();
            // Cutting components is the most constrained repair, so counts come after it.
            self.items[id]
                .measures
                .sort_by_key(|measure| !matches!(measure, Measure::Component { .. }));
        }
    }

    fn find_pairs(&mut self, spec: &Spec) {
        let mut first = 0;
        while first + 1 < spec.items.len() {
            let sized = self.items[first].is_size || self.items[first + 1].is_size;
            let pairing = pairing(spec, first, first + 1).filter(|_| !sized);
            self.items[first].pair = pairing.map(|pairing| (first + 1, pairing));
            first += 1 + usize::from(pairing.is_some());
        }
    }

    /// Whether a number is aimed by [`Ranges`], unless a tree before it lets [`Queries`] do so.
    pub(super) fn is_position(&self, spec: &Spec, id: ItemId) -> bool {
        self.items[id].pair.is_some()
            || (self.items[id].rounds.is_some() && spec.items[id].meaning != Meaning::Plain)
    }

    fn find_uses(&mut self, spec: &Spec) {
        let mut uses = ChoiceSet::default();
        let (mut arrays, mut words) = (0, 0);
        let mut sizes_in_block = vec![0; spec.items.len() + 1];
        for (id, item) in spec.items.iter().enumerate() {
            let plan = &self.items[id];
            let times = if plan.rounds.is_some() { 2 } else { 1 };
            let counts_tests = spec.tests.is_some_and(|tests| tests.count == id);
            uses.add_if(Sizes::ID, plan.is_size && !counts_tests);
            uses.add_if(
                Split::ID,
                counts_tests || (plan.holds_sizes && !plan.totals_within.is_empty()),
            );
            sizes_in_block[item.parent.map_or(0, |parent| parent + 1)] +=
                usize::from(plan.is_early);
            let mut columns = item.kind.weights().len();
            match &item.kind {
                Kind::Number { .. } if plan.is_size => {}
                Kind::Number { .. } if matches!(item.meaning, Meaning::Vertex { of } if of < id) => {
                    uses.add_if(Queries::ID, true)
                }
                Kind::Number { .. } => {
                    uses.add_if(Ranges::ID, self.is_position(spec, id));
                    uses.add_if(Numbers::ID, plan.rounds.is_none());
                    columns = usize::from(plan.rounds.is_some() && item.meaning == Meaning::Plain);
                }
                Kind::Array { .. } => columns = times,
                Kind::Permutation { .. } => {
                    uses.add_if(Order::ID, true);
                    arrays += times;
                }
                Kind::Word { .. } => {
                    uses.add_if(Words::ID, true);
                    uses.add_if(Alphabet::ID, true);
                    uses.add_if(
                        Marks::ID,
                        matches!(item.indexed_by, Some(IndexedBy::Vertices(of)) if of < id),
                    );
                    words += times;
                }
                Kind::Grid { .. } => {
                    uses.add_if(GridFamily::ID, true);
                    uses.add_if(Alphabet::ID, true);
                }
                Kind::Tree { .. } | Kind::Parents { .. } => self.has_tree = true,
                Kind::Graph(graph) => {
                    uses.add_if(GraphFamily::ID, true);
                    uses.add_if(Density::ID, true);
                    uses.add_if(Weights::ID, !graph.weights.is_empty());
                }
                Kind::Either { .. } => uses.add_if(Operations::ID, true),
                Kind::Literal(_) | Kind::Repeat { .. } => {}
            }
            let shaped = item.kind.vertices().is_some();
            let listed = shaped && !matches!(item.kind, Kind::Parents { .. });
            if shaped {
                uses.add(&[Shape::ID, Arity::ID, Root::ID, Labels::ID]);
            }
            uses.add_if(EdgeOrder::ID, listed);
            uses.add_if(Direction::ID, listed);
            uses.add_if(Values::ID, columns > 0);
            uses.add_if(Order::ID, columns > 0);
            arrays += columns;
        }
        uses.add_if(Second::ID, arrays > 1 || words > 1);
        uses.add_if(Favour::ID, sizes_in_block.iter().any(|&sizes| sizes > 1));
        self.uses = uses;
    }
}

/// The range of a number, or of the length of a word.
pub(super) fn range_of(kind: &Kind) -> Option<&Range> {
    match kind {
        Kind::Number { range, .. } | Kind::Word { len: range, .. } => Some(range),
        _ => None,
    }
}

/// The expression for the value of a number, or the length of a word.
pub(super) fn variable(spec: &Spec, id: ItemId) -> Expr {
    match spec.items[id].kind {
        Kind::Word { .. } => Expr::Measure(Measure::Len, id),
        _ => Expr::Name(id),
    }
}

fn conditions_of(spec: &Spec, id: ItemId) -> Vec<Expr> {
    let kind = &spec.items[id].kind;
    let Some(range) = range_of(kind) else {
        return item_needs(kind)
            .into_iter()
            .map(|(condition, _)| condition)
            .collect();
    };
    vec![
        Expr::binary(Op::AtMost, range.least.clone(), variable(spec, id)),
        Expr::binary(Op::AtMost, variable(spec, id), range.greatest.clone()),
    ]
}

/// The counts that an occurrence takes time and memory in proportion to.
fn elements(spec: &Spec, id: ItemId) -> Vec<Expr> {
    match &spec.items[id].kind {
        Kind::Word { .. } => vec![variable(spec, id)],
        Kind::Grid { rows, columns, .. } => {
            vec![
                rows.clone(),
                Expr::binary(Op::Multiply, rows.clone(), columns.clone()),
            ]
        }
        kind => kind.lengths().cloned().collect(),
    }
}

/// The expressions that an item's size and values are drawn within.
fn inputs(kind: &Kind) -> Vec<&Expr> {
    let ends = match kind {
        Kind::Number { range, .. } | Kind::Array { range, .. } => {
            vec![&range.least, &range.greatest]
        }
        _ => Vec::new(),
    };
    kind.lengths().chain(ends).collect()
}

/// The items that these expressions name, those that their ranges and lengths name, and so on.
fn rests_on<'a>(spec: &'a Spec, mut pending: Vec<&'a Expr>) -> BTreeSet<ItemId> {
    let mut found = BTreeSet::new();
    let mut totals = BTreeSet::new();
    while let Some(expr) = pending.pop() {
        expr.leaves(&mut |leaf| match *leaf {
            Expr::Name(id) | Expr::Measure(_, id) if found.insert(id) => {
                pending.extend(inputs(&spec.items[id].kind))
            }
            Expr::Total(index) if totals.insert(index) => {
                let total = &spec.totals[index];
                let blocks = spec
                    .around(total.after)
                    .take_while(|&outer| outer >= total.over);
                pending.extend(blocks.flat_map(|outer| spec.items[outer].kind.lengths()));
                pending.push(&total.term);
            }
            _ => {}
        });
    }
    found
}

fn pairing(spec: &Spec, first: ItemId, second: ItemId) -> Option<Pairing> {
    let (one, other) = (&spec.items[first], &spec.items[second]);
    let (Kind::Number { range: before, .. }, Kind::Number { range, .. }) = (&one.kind, &other.kind)
    else {
        return None;
    };
    // Neighbours by id may be the last of one branch and the first of the next.
    let apart = one
        .parent
        .is_some_and(|parent| match &spec.items[parent].kind {
            Kind::Either { branches } => branches
                .iter()
                .any(|branch| branch.first() == Some(&Step::Item(second))),
            _ => false,
        });
    if one.parent != other.parent || apart {
        return None;
    }
    let ordered = |low: ItemId, high: ItemId| {
        spec.requirements.iter().any(|requirement| {
            matches!(&requirement.condition, Expr::Binary(Op::Less | Op::AtMost, left, right)
                if **left == Expr::Name(low) && **right == Expr::Name(high))
        })
    };
    if range.least.offset_from(&Expr::Name(first)).is_some() || ordered(first, second) {
        Some(Pairing::Ascending)
    } else if range.greatest.offset_from(&Expr::Name(first)).is_some() || ordered(second, first) {
        Some(Pairing::Descending)
    } else if Expr::binary(Op::Add, range.greatest.clone(), Expr::Name(first))
        .offset_from(&before.greatest)
        .is_some()
    {
        Some(Pairing::Span)
    } else {
        let alike = one.meaning == other.meaning && range.greatest == before.greatest;
        (alike && !range.greatest.items().is_empty()).then_some(Pairing::Free)
    }
}
