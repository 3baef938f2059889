//! Finds each item's interval, and refuses a spec that overflows or that plainly has no legal input.
//!
//! Every item and requirement states conditions. A part of a name's range on which interval
//! arithmetic shows one of them false is cut off; if nothing is left, there is no legal input.

use super::Resolved;
use crate::model::{
    Expr, Graph, Interval, ItemId, Kind, MOST_ELEMENTS, Measure, Op, Range, Span, Spec, Step,
};
use crate::syntax::SpecError;

/// Narrowing can creep for ever (`a < b`, `b < a`). Stopping early only leaves intervals wider.
const MOST_PASSES: usize = 8;
/// Leaves of conditions to evaluate in all, which keeps the largest spec quick.
const MOST_WORK: usize = 2_000_000;

/// A condition that holds each time a block runs.
struct Need {
    condition: Expr,
    /// The repeat or either whose block that is.
    block: Option<ItemId>,
    span: Span,
    cause: String,
}

pub(super) fn narrow(spec: &mut Spec) -> Resolved<()> {
    inherit(spec);
    let needs = needs(spec);
    let mut work = MOST_WORK;
    for _ in 0..MOST_PASSES {
        let mut changed = false;
        for need in &needs {
            if is_false(spec, &need.condition) {
                let runs = need
                    .block
                    .is_none_or(|block| always_runs(spec, block, None));
                if runs || matches!(need.condition, Expr::Constant(_)) {
                    return Err(SpecError::new(&need.span, &need.cause).help(
                        "no input can meet the spec; check the bounds here, and those before",
                    ));
                }
                continue;
            }
            for id in names(spec, &need.condition) {
                let parent = spec.items[id].parent;
                if need.block == parent
                    || need
                        .block
                        .is_some_and(|block| always_runs(spec, block, parent))
                {
                    changed |= shave(spec, id, &need.condition, &mut work);
                }
            }
        }
        if !changed {
            break;
        }
        inherit(spec);
    }
    refuse_excess(spec)
}

/// Whether a block runs at least once in each run of the block of `within`.
fn always_runs(spec: &Spec, block: ItemId, within: Option<ItemId>) -> bool {
    spec.items[block].extent.least > 0 && spec.rounds(block, within).least > 0
}

/// Narrows each interval to what the item's own range allows.
pub(crate) fn inherit(spec: &mut Spec) {
    for id in 0..spec.items.len() {
        let item = &spec.items[id];
        let allowed = match &item.kind {
            Kind::Number { range, .. } | Kind::Array { range, .. } => spec.range_interval(range),
            Kind::Word { len, .. } => Interval::new(
                spec.interval(&len.least).least.max(0),
                spec.interval(&len.greatest).greatest,
            ),
            Kind::Permutation { len, base } => Interval::new(
                (*base).into(),
                spec.interval(&len.plus(i128::from(*base) - 1)).greatest,
            ),
            _ => Interval::new(0, 0),
        };
        // An item with no legal value keeps one, so that intervals stay well formed. Its need reports it.
        let least = allowed.least.max(item.interval.least);
        spec.items[id].interval = Interval::new(
            least,
            allowed.greatest.min(item.interval.greatest).max(least),
        );
        spec.items[id].extent = spec.extent(id);
    }
}

fn is_false(spec: &Spec, condition: &Expr) -> bool {
    if let Expr::Binary(op @ (Op::Less | Op::AtMost | Op::Equal | Op::NotEqual), left, right) =
        condition
        && let Some(offset) = left.offset_from(right)
    {
        return op.apply(offset, 0) == Some(0);
    }
    spec.interval(condition) == Interval::new(0, 0)
}

/// The integers, and words by their length, that have one value wherever `condition` is tested.
fn names(spec: &Spec, condition: &Expr) -> Vec<ItemId> {
    let mut names = Vec::new();
    condition.leaves(&mut |leaf| match *leaf {
        Expr::Name(id) => names.push(id),
        Expr::Measure(Measure::Len, id) if matches!(spec.items[id].kind, Kind::Word { .. }) => {
            names.push(id)
        }
        _ => {}
    });
    names.sort_unstable();
    names.dedup();
    names
}

/// Cuts off each end of an item's interval as far as `condition` is false. True if anything went.
fn shave(spec: &mut Spec, id: ItemId, condition: &Expr, work: &mut usize) -> bool {
    let (before, size) = (spec.items[id].interval, condition.size());
    let set = |spec: &mut Spec, interval: Interval| {
        spec.items[id].interval = interval;
        spec.items[id].extent = spec.extent(id);
    };
    let mut kept = before;
    for from_below in [true, false] {
        // The cut doubles while it succeeds, and halves when it fails.
        let mut cut = 1i128;
        while cut > 0 && *work >= size {
            *work -= size;
            let (gone, rest) = if from_below {
                let edge = kept.least.saturating_add(cut);
                (
                    Interval::new(kept.least, edge - 1),
                    Interval::new(edge, kept.greatest),
                )
            } else {
                let edge = kept.greatest.saturating_sub(cut);
                (
                    Interval::new(edge + 1, kept.greatest),
                    Interval::new(kept.least, edge),
                )
            };
            let refuted = rest.least <= rest.greatest && gone.least <= gone.greatest && {
                set(spec, gone);
                spec.interval(condition) == Interval::new(0, 0)
            };
            if refuted {
                kept = rest;
            }
            cut = if refuted {
                cut.saturating_mul(2)
            } else {
                cut / 2
            };
            // Each step of a slow creep is paid for dearly, so that other names get their turn.
            *work = work.saturating_sub(if cut == 1 { MOST_WORK / 1000 } else { 0 });
        }
    }
    set(spec, kept);
    kept != before
}

fn at_most(left: &Expr, right: &Expr) -> Expr {
    Expr::binary(Op::AtMost, left.clone(), right.clone())
}

fn needs(spec: &Spec) -> Vec<Need> {
    let mut needs = Vec::new();
    let mut blocks = vec![(None, &spec.root)];
    for (id, item) in spec.items.iter().enumerate() {
        match &item.kind {
            Kind::Repeat { body, .. } => blocks.push((Some(id), body)),
            Kind::Either { branches } => {
                blocks.extend(branches.iter().map(|branch| (Some(id), branch)))
            }
            _ => {}
        }
        let need = |(condition, cause): (Expr, &str)| Need {
            condition,
            block: item.parent,
            span: item.span.clone(),
            cause: cause.to_owned(),
        };
        needs.extend(item_needs(&item.kind).into_iter().map(need));
    }
    for (block, steps) in blocks {
        for step in steps {
            let Step::Require(index) = *step else {
                continue;
            };
            let requirement = &spec.requirements[index];
            let need = |condition, block| Need {
                condition,
                block,
                span: requirement.span.clone(),
                cause: "this condition can never hold".to_owned(),
            };
            needs.push(need(requirement.condition.clone(), block));
            // Where no term is negative, a budget bounds each term, and the number of them.
            let Some(budget) = spec
                .budgets
                .iter()
                .find(|budget| budget.requirement == index)
            else {
                continue;
            };
            let (start, least) = match budget.sum {
                Expr::Total(total) => (
                    spec.totals[total].over,
                    spec.interval(&spec.totals[total].term).least,
                ),
                Expr::Measure(_, array) => (array, spec.items[array].interval.least),
                _ => continue,
            };
            if least < 0
                || spec.items[start].parent != block
                || block.is_some_and(|block| matches!(spec.items[block].kind, Kind::Either { .. }))
            {
                continue;
            }
            let mut every_round = true;
            if let Expr::Total(total) = budget.sum {
                let total = &spec.totals[total];
                every_round = spec.rounds(total.after, Some(start)).least > 0;
                needs.push(need(
                    at_most(&total.term, &budget.most),
                    spec.items[total.after].parent,
                ));
            }
            if let Some(count) = spec.items[start]
                .kind
                .lengths()
                .next()
                .filter(|_| every_round)
            {
                needs.push(need(
                    at_most(
                        &Expr::binary(Op::Multiply, count.clone(), Expr::Constant(least)),
                        &budget.most,
                    ),
                    block,
                ));
            }
        }
    }
    needs
}

pub(crate) fn item_needs(kind: &Kind) -> Vec<(Expr, &'static str)> {
    const EMPTY: &str = "this range is always empty";
    let filled = |range: &Range| at_most(&range.least, &range.greatest);
    // A range may be empty if nothing is drawn from it.
    let unless_none = |count: &Expr, condition: Expr| {
        Expr::binary(Op::Or, at_most(count, &Expr::Constant(0)), condition)
    };
    let drawn = |count: &Expr, range: &Range| match filled(range) {
        constant @ Expr::Constant(_) => (constant, EMPTY),
        condition => (unless_none(count, condition), EMPTY),
    };
    let lengths = kind
        .lengths()
        .skip(usize::from(matches!(kind, Kind::Word { .. })));
    let mut needs: Vec<_> = lengths
        .map(|length| {
            (
                at_most(&Expr::Constant(0), length),
                "this length is always negative",
            )
        })
        .collect();
    match kind {
        Kind::Number { range, .. } | Kind::Word { len: range, .. } => {
            needs.push((filled(range), EMPTY))
        }
        Kind::Array {
            len,
            range,
            distinct,
            ..
        } => {
            needs.push(drawn(len, range));
            if *distinct {
                let values =
                    Expr::binary(Op::Subtract, range.greatest.clone(), range.least.clone()).plus(1);
                let values = if range.least == Expr::Constant(1) {
                    range.greatest.clone()
                } else {
                    values
                };
                let enough = at_most(len, &values);
                let cause = "the range has too few values for them all to be distinct";
                needs.push((unless_none(len, enough), cause));
            }
        }
        Kind::Tree { vertices, .. } | Kind::Parents { vertices, .. } => {
            needs.push((
                at_most(&Expr::Constant(1), vertices),
                "a tree needs at least one vertex",
            ));
            needs.extend(
                kind.weights()
                    .iter()
                    .map(|range| drawn(&vertices.plus(-1), range)),
            );
        }
        Kind::Graph(graph) => {
            needs.extend(graph.weights.iter().map(|range| drawn(&graph.edges, range)));
            needs.push((
                at_most(&graph.edges, &most_edges(graph)),
                "such a graph cannot have so many edges",
            ));
            if graph.connected {
                needs.push((
                    at_most(&graph.vertices.plus(-1), &graph.edges),
                    "too few edges to connect the vertices",
                ));
            }
        }
        _ => {}
    }
    needs
}

/// [`Graph::edge_limits`] as an expression.
fn most_edges(graph: &Graph) -> Expr {
    let n = &graph.vertices;
    let spanning = Expr::binary(Op::Max, n.plus(-1), Expr::Constant(0));
    let ordered_pairs = Expr::binary(Op::Multiply, n.clone(), spanning.clone());
    let links = match (graph.directed, graph.acyclic) {
        (false, true) => spanning,
        (true, false) => ordered_pairs,
        _ => Expr::binary(Op::Divide, ordered_pairs, Expr::Constant(2)),
    };
    let simple = if graph.loops {
        Expr::binary(Op::Add, links, n.clone())
    } else {
        links
    };
    if graph.multi {
        Expr::binary(Op::Multiply, simple, Expr::Constant(i64::MAX.into()))
    } else {
        simple
    }
}

/// Refuses numbers beyond 64 bits, inputs that are all too large, and lines that cannot be read back.
fn refuse_excess(spec: &Spec) -> Resolved<()> {
    let mut elements = 0i128;
    for (id, item) in spec.items.iter().enumerate() {
        let refuse = |cause: String, help: &str| Err(SpecError::new(&item.span, cause).help(help));
        let mut intervals: Vec<Interval> = item
            .kind
            .weights()
            .iter()
            .map(|range| spec.range_interval(range))
            .collect();
        intervals.extend(
            matches!(item.kind, Kind::Number { .. } | Kind::Array { .. }).then_some(item.interval),
        );
        if intervals
            .iter()
            .any(|interval| interval.least < i64::MIN.into() || interval.greatest > i64::MAX.into())
        {
            let help = match item.kind {
                Kind::Number { digits: 1.., .. } | Kind::Array { digits: 1.., .. } => {
                    "a real has 18 digits in all; lower `digits`"
                }
                _ => {
                    "cap it with `min(..., 1e18)`, or use `string(1..100, \"0-9\")` for a longer number"
                }
            };
            return refuse("this bound can overflow 64 bits".to_owned(), help);
        }
        if matches!(item.kind, Kind::Word { ref len, .. } if len.exact().is_none())
            && item.interval.least == 0
            && !item.ends_line
        {
            return refuse(
                "a word that may be empty must end its line".to_owned(),
                "put `;` after it, or give its length an item of its own",
            );
        }
        elements = elements.saturating_add(
            spec.rounds(id, None)
                .least
                .saturating_mul(item.extent.least),
        );
        if elements > MOST_ELEMENTS.into() {
            return refuse(
                format!("every input would pass the limit of {MOST_ELEMENTS} elements"),
                "lower the least length",
            );
        }
    }
    Ok(())
}
