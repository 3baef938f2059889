//! What sampling works out about a spec once: which numbers are sizes, and which conditions,
//! budgets and costs depend on each item.

use std::sync::OnceLock;

use std::collections::BTreeSet;
use std::convert::Infallible;

use super::pairs::Pairing;
use crate::families::ChoiceSet;
use crate::model::{
    COMPUTED, Expr, IndexedBy, Interval, ItemId, Meaning, Measure, Op, Requirement, Spec, Step,
    Storage,
};
use crate::walk::{self, Visitor};

/// An integer that bounds repeated numbers, as `n` does in `repeat q { u: 1..n }`, counts as a size
/// if it is at most this. A solution probably allocates that many of something.
const LARGEST_IMPLIED_SIZE: i128 = 10_000_000;

/// What stopped an attempt at a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DeadEnd {
    /// The item has no legal value after what came before.
    Item(ItemId),
    /// An index into `Spec::requirements`.
    Requirement(usize),
    TooLarge,
    TooManyVertices,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// The choices that make a difference to the spec.
    pub(crate) uses: ChoiceSet,
    pub(super) conditions: Vec<Condition>,
    pub(crate) items: Vec<ItemPlan>,
    /// The spec has sets, state, or conditions on elements or between rounds.
    pub(super) is_intricate: bool,
    /// The variables of the spec's quantifiers, and of those in `ItemPlan::element_rules`.
    pub(super) locals: usize,
    /// What the first recipe with fixed integers made of the spec. A search repeats those.
    pub(super) fixed: OnceLock<(Vec<(String, i64)>, Spec)>,
}

/// A requirement, or a constraint of an item, that does not always hold.
#[derive(Debug)]
pub(super) struct Condition {
    pub(super) expr: Expr,
    /// The blocks around it, outermost first: each repeat or either, and the branch.
    pub(super) path: Vec<(ItemId, u64)>,
    /// What to blame if it cannot be met.
    pub(super) source: DeadEnd,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ItemPlan {
    /// A variable that says how large the input is.
    pub(crate) is_size: bool,
    /// A size that depends on nothing in its block except other early sizes. These are decided
    /// together when the block starts.
    pub(super) is_early: bool,
    /// A number that the choice `ranges` applies to, unless it has an `earlier_tree`.
    pub(crate) is_position: bool,
    /// An earlier tree or graph, if this item names its vertices or has an element for each.
    pub(crate) earlier_tree: Option<ItemId>,
    /// The nearest repeat around it, unless that is the tests.
    pub(crate) repeat: Option<ItemId>,
    /// The conditions that depend on it, as indices into [`Plan::conditions`].
    pub(super) conditions: Vec<usize>,
    /// The totals with a budget that it adds to.
    pub(super) budgets: Vec<usize>,
    /// Counts of elements that grow with it, each with its upper bound.
    pub(super) costs: Vec<(Expr, i128)>,
    /// The other variables that those three depend on, in order.
    pub(super) related: Vec<ItemId>,
    /// The measures of it that conditions name.
    pub(super) measures: Vec<Measure>,
    /// The next item, if the two make a pair.
    pub(super) pair: Option<(ItemId, Pairing)>,
    /// One more than the last item within it.
    pub(super) end: ItemId,
    /// For a repeat: the totals that its rounds add to, ascending.
    pub(super) totals_within: Vec<usize>,
    /// For a repeat: its rounds have sizes of their own.
    pub(super) holds_sizes: bool,
    /// For a repeat or an either: the computed items within it on which a later condition depends.
    pub(super) assignments: Vec<ItemId>,
    /// For a list: the conditions on its elements, each with what to blame if it cannot be met.
    pub(super) element_rules: Vec<(Expr, DeadEnd)>,
    /// For a repeat whose rounds are distinct: the items that a cursor counts through.
    pub(super) key_items: Vec<ItemId>,
    /// For a repeat: the requirement that sorting its finished rounds meets.
    pub(super) sorted_afterwards: Option<usize>,
    /// For a repeat: its rounds must be sorted, and must be drawn so.
    pub(super) ascends: bool,
}

impl Plan {
    pub(super) fn new(spec: &Spec) -> Plan {
        let mut plan = Plan::default();
        plan.items.resize(spec.items.len(), ItemPlan::default());
        plan.find_sizes(spec);
        plan.find_pointers(spec);
        plan.find_intricate(spec);
        let (path, found) = (Vec::new(), &mut plan.conditions);
        let Ok(()) = walk::block(&mut Conditions { spec, path, found }, &spec.root);

        let mut related = Vec::from_iter(spec.items.iter().map(|i| dependencies(spec, i.inputs())));
        plan.link_conditions(spec, &mut related);
        plan.link_budgets_and_costs(spec, &mut related);
        plan.find_assignments(spec);
        for (id, (own, related)) in plan.items.iter_mut().zip(related).enumerate() {
            let is_variable = |&other: &ItemId| spec.items[other].variable_range().is_some();
            own.related =
                Vec::from_iter(related.into_iter().filter(|o| *o != id && is_variable(o)));
            // Components are harder to repair than counts, so they come first.
            own.measures
                .sort_by_key(|measure| !matches!(measure, Measure::Component { .. }));
        }
        plan
    }

    fn find_sizes(&mut self, spec: &Spec) {
        let plans = &mut self.items;
        for (id, item) in spec.items.iter().enumerate() {
            let repeat = spec.around(id).find(|&outer| spec.items[outer].is_repeat());
            plans[id].repeat = repeat.filter(|&repeat| !spec.is_test_repeat(repeat));
            plans[id].is_size = item.sets_length();
            spec.around(id)
                .chain([id])
                .for_each(|outer| plans[outer].end = id + 1);
            let range = item.range.iter().filter(|_| item.is_integer());
            for bound in range.flat_map(|range| range.greatest.items()) {
                plans[bound].is_size |= plans[bound].repeat != plans[id].repeat
                    && spec.items[bound].is_integer()
                    && spec.items[bound].interval.greatest <= LARGEST_IMPLIED_SIZE;
            }
        }
        for (id, item) in spec.items.iter().enumerate() {
            if plans[id].is_size {
                spec.around(id)
                    .for_each(|outer| plans[outer].holds_sizes = true);
                plans[id].is_early = !item.is_picked
                    && dependencies(spec, item.inputs()).into_iter().all(|other| {
                        let is_outside = item.parent.is_some_and(|parent| other < parent);
                        let is_beside = spec.items[other].parent == item.parent;
                        is_outside
                            || is_beside && plans[other].is_early && spec.items[other].is_number()
                    });
            }
        }
        for (index, total) in spec.totals.iter().enumerate() {
            spec.spanned(total)
                .for_each(|outer| plans[outer].totals_within.push(index));
        }
    }

    /// Finds the pairs, the positions, and the items that refer to an earlier tree.
    fn find_pointers(&mut self, spec: &Spec) {
        let plans = &mut self.items;
        for (id, item) in spec.items.iter().enumerate() {
            let is_second = id > 0 && plans[id - 1].pair.is_some();
            let has_size = plans[id..].iter().take(2).any(|plan| plan.is_size);
            let pairing = Pairing::of(spec, id).filter(|_| !is_second && !has_size);
            let plan = &mut plans[id];
            plan.pair = pairing.map(|pairing| (id + 1, pairing));
            plan.is_position =
                pairing.is_some() || plan.repeat.is_some() && item.meaning != Meaning::Plain;
            if let (Meaning::Vertex { of }, _) | (_, Some(IndexedBy::Vertices(of))) =
                (item.meaning, item.indexed_by)
            {
                plan.earlier_tree = Some(of).filter(|&of| of < id);
            }
        }
    }

    fn link_conditions(&mut self, spec: &Spec, related: &mut [BTreeSet<ItemId>]) {
        for (index, Condition { expr, path, source }) in self.conditions.iter().enumerate() {
            let counts = path
                .iter()
                .flat_map(|&(outer, _)| &spec.items[outer].lengths);
            let ids = dependencies(spec, counts.chain([expr]));
            for &id in &ids {
                // An item that is drawn in its turn is drawn within its own range anyway.
                if *source != DeadEnd::Item(id) || self.items[id].is_early {
                    self.items[id].conditions.push(index);
                    related[id].extend(&ids);
                }
            }
            let mut note = |leaf: &Expr| match leaf {
                Expr::Measure(Measure::Len, _) => {}
                Expr::Measure(measure, id) if !self.items[*id].measures.contains(measure) => {
                    self.items[*id].measures.push(measure.clone())
                }
                _ => {}
            };
            expr.leaves(&mut |leaf| match leaf {
                Expr::Total(total) => spec.totals[*total].term.leaves(&mut note),
                _ => note(leaf),
            });
        }
    }

    fn link_budgets_and_costs(&mut self, spec: &Spec, related: &mut [BTreeSet<ItemId>]) {
        for budget in &spec.budgets {
            if let Expr::Total(total) = budget.sum {
                let ids = dependencies(spec, [&budget.sum]);
                for &id in ids.range(spec.totals[total].over..) {
                    self.items[id].budgets.push(total);
                    related[id].extend(&ids);
                }
            }
        }
        for id in spec.ids() {
            for mut cost in costs(spec, id) {
                // The sizes of each block around the item answer for its cost in one run of that block.
                for block in spec.around(id).map(Some).chain([None]) {
                    let (ids, greatest) =
                        (dependencies(spec, [&cost]), spec.interval(&cost).greatest);
                    for &size in ids.iter().filter(|&&size| spec.items[size].parent == block) {
                        self.items[size].costs.push((cost.clone(), greatest));
                        related[size].extend(&ids);
                    }
                    if let Some(count) = block.and_then(|outer| spec.items[outer].lengths.first()) {
                        cost = Expr::binary(Op::Multiply, count.clone(), cost);
                    }
                }
            }
        }
    }
}

/// Collects the conditions of a spec in input order.
struct Conditions<'a> {
    spec: &'a Spec,
    path: Vec<(ItemId, u64)>,
    found: &'a mut Vec<Condition>,
}

impl Conditions<'_> {
    fn add(&mut self, expr: Expr, source: DeadEnd) -> Result<(), Infallible> {
        // A total that is read inside its own repeat is not predicted, only checked.
        let (spec, path) = (self.spec, self.path.clone());
        let is_running = |total: usize| path.iter().any(|step| step.0 == spec.totals[total].over);
        let is_unpredictable =
            expr.any_leaf(|leaf| matches!(*leaf, Expr::Total(t) if is_running(t)));
        if !is_unpredictable && spec.interval(&expr) != Interval::exactly(1) {
            self.found.push(Condition { expr, path, source });
        }
        Ok(())
    }
}

impl<'a> Visitor<'a> for Conditions<'a> {
    type Stop = Infallible;

    fn spec(&self) -> &'a Spec {
        self.spec
    }

    fn item(&mut self, id: ItemId) -> Result<(), Infallible> {
        let (item, source) = (&self.spec.items[id], DeadEnd::Item(id));
        let Some(range) = item.variable_range() else {
            return item
                .all_constraints()
                .try_for_each(|(expr, _)| self.add(expr, source));
        };
        let picks_from_some = item.constraints.iter().filter(|_| item.is_picked);
        for (rule, _) in picks_from_some.chain(&item.length_rule) {
            self.add(rule.clone(), source)?;
        }
        // A computed item is in its range anyway. But a requirement may have cut its interval,
        // and then these conditions stand for that requirement.
        if item.storage == Storage::Computed {
            let [least, greatest] =
                [item.interval.least, item.interval.greatest].map(Expr::Constant);
            if item.interval != self.spec.range_interval(range).intersect(COMPUTED) {
                let names_it = |rule: &Requirement| rule.condition.items().contains(&id);
                let source = self
                    .spec
                    .requirements
                    .iter()
                    .position(names_it)
                    .map_or(source, DeadEnd::Requirement);
                self.add(least.at_most(&range.greatest), source)?;
                self.add(range.least.at_most(&greatest), source)?;
            }
            return Ok(());
        }
        self.add(range.least.at_most(&item.variable(id)), source)?;
        self.add(item.variable(id).at_most(&range.greatest), source)
    }

    fn require(&mut self, index: usize) -> Result<(), Infallible> {
        let expr = self.spec.requirements[index].condition.clone();
        self.add(expr, DeadEnd::Requirement(index))
    }

    fn repeat(&mut self, id: ItemId, _: &'a [Step]) -> Result<(), Infallible> {
        self.item(id)?;
        self.either(id, &self.spec.items[id].blocks)
    }

    fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Result<(), Infallible> {
        for (steps, branch) in branches.iter().zip(0..) {
            self.path.push((id, branch));
            walk::block(self, steps)?;
            self.path.pop();
        }
        Ok(())
    }
}

/// The counts that the time and memory of one occurrence are proportional to.
fn costs(spec: &Spec, id: ItemId) -> Vec<Expr> {
    let item = &spec.items[id];
    let mut costs = match &item.lengths[..] {
        _ if item.word_range().is_some() => vec![item.variable(id)],
        [count] if let Some(len) = &item.word_lengths => {
            vec![Expr::binary(Op::Multiply, count.clone(), len.least.clone())]
        }
        [rows, columns] if item.vertices().is_none() => {
            let cells = Expr::binary(Op::Multiply, rows.clone(), columns.clone());
            vec![rows.clone(), cells]
        }
        lengths => lengths.to_vec(),
    };
    // Sizes that cannot be drawn cost more than there is room for.
    costs.extend(item.can_be_drawn.clone().map(|condition| {
        let fails = Expr::binary(Op::Equal, condition, Expr::Constant(0));
        Expr::binary(Op::Multiply, fails, Expr::Constant(i64::MAX.into()))
    }));
    costs
}

/// The items that these expressions name, those that their ranges and lengths name, and so on.
fn dependencies<'a>(spec: &'a Spec, of: impl IntoIterator<Item = &'a Expr>) -> BTreeSet<ItemId> {
    let (mut found, mut totals, mut pending) =
        (BTreeSet::new(), BTreeSet::new(), Vec::from_iter(of));
    while let Some(expr) = pending.pop() {
        expr.leaves(&mut |leaf| match *leaf {
            Expr::Name(_) | Expr::Measure(..) | Expr::Element(_) => {
                let new = leaf.items().into_iter().filter(|&id| found.insert(id));
                pending.extend(new.flat_map(|id| spec.items[id].inputs()))
            }
            Expr::Total(index) if totals.insert(index) => {
                let total = &spec.totals[index];
                pending.extend(spec.spanned(total).flat_map(|id| &spec.items[id].lengths));
                pending.push(&total.term);
                // Whether an assignment happens matters, even if what it adds is a constant.
                if spec.items[total.after].storage == Storage::Computed && found.insert(total.after)
                {
                    pending.extend(spec.items[total.after].inputs());
                }
            }
            _ => {}
        });
    }
    found
}
