//! Finds each item's interval, and refuses a spec that overflows or plainly has no legal input.
//!
//! Every item and every requirement states conditions. If interval arithmetic shows that one of
//! them is false at an end of a variable's range, that end is cut off.

use crate::enumerate::tokens::may_start_empty;
use crate::model::{Budget, Expr, Interval, ItemId, MOST_ELEMENTS, Measure, Op, Span, Spec};
use crate::model::{Step, Storage};
use crate::syntax::{Parsed, fail_with};

/// `a < b` with `b < a` cuts off one value per pass, almost for ever. Stopping early is safe: it
/// only leaves intervals wider.
const MOST_PASSES: usize = 8;
/// How many leaves of conditions may be evaluated in all. This keeps the largest spec quick.
const MOST_WORK: usize = 2_000_000;

/// The most terms that nested quantifiers may have in all.
const MOST_TERMS: i128 = 1_000_000_000;

/// A condition that holds each time a block runs.
struct Condition {
    expr: Expr,
    /// The repeat or either that the block belongs to.
    block: Option<ItemId>,
    span: Span,
    cause: &'static str,
}

pub(super) fn narrow(spec: &mut Spec) -> Parsed<()> {
    spec.apply_ranges();
    let conditions = conditions(spec);
    let mut work = MOST_WORK;
    for _ in 0..MOST_PASSES {
        let mut changed = false;
        for condition in &conditions {
            let Condition { expr, block, .. } = condition;
            if is_false(spec, expr) {
                if always_runs(spec, *block, None) || matches!(expr, Expr::Constant(_)) {
                    let help =
                        "no input can meet the spec; check the bounds here, and those before";
                    return fail_with(&condition.span, condition.cause, help);
                }
                continue;
            }
            for id in variables(spec, expr) {
                let parent = spec.items[id].parent;
                if *block == parent || block.is_some() && always_runs(spec, *block, parent) {
                    changed |= cut_ends(spec, id, expr, &mut work);
                }
            }
        }
        if !changed {
            break;
        }
        spec.apply_ranges();
    }
    check_limits(spec)?;
    check_work(spec)
}

/// Whether a block runs at least once in each run of the block of `within`.
fn always_runs(spec: &Spec, block: Option<ItemId>, within: Option<ItemId>) -> bool {
    block.is_none_or(|id| spec.items[id].extent.least > 0 && spec.rounds(id, within).least > 0)
}

fn is_false(spec: &Spec, condition: &Expr) -> bool {
    if let Expr::Binary(op @ (Op::Less | Op::AtMost | Op::Equal | Op::NotEqual), left, right) =
        condition
        && let Some(offset) = left.offset_from(right)
    {
        return op.apply(offset, 0) == Some(0);
    }
    spec.interval(condition) == Interval::FALSE
}

/// The numbers, and the words by their length, that a condition names outside any total.
fn variables(spec: &Spec, condition: &Expr) -> std::collections::BTreeSet<ItemId> {
    let mut ids = std::collections::BTreeSet::new();
    condition.leaves(&mut |leaf| {
        if let Expr::Name(id) | Expr::Measure(Measure::Len, id) = *leaf {
            ids.extend(spec.items[id].variable_range().map(|_| id));
        }
    });
    ids
}

/// Cuts off each end of an item's interval as far as `condition` is false. True if it changed.
fn cut_ends(spec: &mut Spec, id: ItemId, condition: &Expr, work: &mut usize) -> bool {
    let (before, size) = (spec.items[id].interval, condition.size());
    let mut kept = before;
    for from_below in [true, false] {
        // The cut doubles while it succeeds, and halves when it fails.
        let mut cut = 1i128;
        while cut > 0 && *work >= size {
            *work -= size;
            let (mut gone, mut rest) = (kept, kept);
            if from_below {
                rest.least = kept.least.saturating_add(cut);
                gone.greatest = rest.least - 1;
            } else {
                rest.greatest = kept.greatest.saturating_sub(cut);
                gone.least = rest.greatest + 1;
            }
            cut = if rest.least <= rest.greatest && gone.least <= gone.greatest && {
                spec.set_interval(id, gone);
                spec.interval(condition) == Interval::FALSE
            } {
                kept = rest;
                cut.saturating_mul(2)
            } else {
                cut / 2
            };
            // Cutting one value at a time costs extra, so that work is left for other variables.
            *work = work.saturating_sub(if cut == 1 { MOST_WORK / 1000 } else { 0 });
        }
    }
    spec.set_interval(id, kept);
    kept != before
}

fn conditions(spec: &Spec) -> Vec<Condition> {
    let mut all = Vec::new();
    let mut add = |expr, block, span: &Span, cause| {
        all.push(Condition {
            expr,
            block,
            span: span.clone(),
            cause,
        })
    };
    for item in &spec.items {
        for (expr, cause) in item.all_constraints() {
            add(expr, item.parent, &item.span, cause);
        }
    }
    for (block, steps) in spec.blocks() {
        for index in steps.iter().filter_map(Step::requirement) {
            let rule = &spec.requirements[index];
            let implied = spec.budget_of(index).map(|b| implied_by(spec, b, block));
            let stated = [(rule.condition.clone(), block)];
            for (expr, block) in stated.into_iter().chain(implied.unwrap_or_default()) {
                add(expr, block, &rule.span, "this condition can never hold");
            }
        }
    }
    all
}

/// If no term is negative, a budget limits each term, and also the number of terms. Returns these
/// conditions, each with the block in which it holds.
fn implied_by(spec: &Spec, budget: &Budget, block: Option<ItemId>) -> Vec<(Expr, Option<ItemId>)> {
    let (start, terms, total) = match budget.sum {
        Expr::Total(index) => {
            let total = &spec.totals[index];
            (total.over, spec.interval(&total.term), Some(total))
        }
        Expr::Measure(_, array) => (array, spec.items[array].interval, None),
        _ => return Vec::new(),
    };
    let in_branch = block.is_some_and(|block| !spec.items[block].is_repeat());
    if terms.least < 0 || spec.items[start].parent != block || in_branch {
        return Vec::new();
    }
    let each = total.map(|total| (total.term.clone(), spec.items[total.after].parent));
    let in_every_round = total.is_none_or(|total| spec.rounds(total.after, Some(start)).least > 0);
    let product = |left, right| Expr::binary(Op::Multiply, left, right);
    let lengths = spec.items[start].lengths.iter().cloned();
    let count = lengths.reduce(product).filter(|_| in_every_round);
    let least_sum = |count: Expr| product(count, Expr::Constant(terms.least));
    let limited = each.into_iter().chain(count.map(|n| (least_sum(n), block)));
    Vec::from_iter(limited.map(|(expr, block)| (expr.at_most(&budget.most), block)))
}

/// Refuses quantifiers that would take minutes to evaluate once.
fn check_work(spec: &Spec) -> Parsed<()> {
    let rules = spec
        .requirements
        .iter()
        .map(|rule| (&rule.condition, &rule.span));
    let inputs = spec
        .items
        .iter()
        .flat_map(|item| item.inputs().map(|expr| (expr, &item.span)));
    for (expr, span) in rules.chain(inputs) {
        if terms(spec, expr) > MOST_TERMS {
            let cause = format!("this can take more steps than the limit of {MOST_TERMS}");
            let help =
                "to compare all pairs, use `distinct` or `sorted`; for sums of prefixes, use `let`";
            return fail_with(span, cause, help);
        }
    }
    Ok(())
}

/// The most terms of any one quantifier in an expression, with those of the quantifiers within it.
fn terms(spec: &Spec, expr: &Expr) -> i128 {
    match expr {
        Expr::Over(over) => {
            let count = over.local.range.count();
            let is_computed = |id: &ItemId| spec.items[*id].is_let();
            let most = match spec.interval(&count).greatest.max(0) {
                // Nothing is known of a `let`, and a round that checks one element has a short range.
                _ if count.items().iter().any(is_computed) => 1,
                _ if count.any_leaf(|leaf| matches!(leaf, Expr::Round(_))) => 1,
                most if most > MOST_ELEMENTS.into() => Expr::INFINITY,
                most => most,
            };
            most.saturating_mul(terms(spec, &over.body).max(1))
        }
        _ => {
            let mut most = 0;
            expr.operands(&mut |operand| most = most.max(terms(spec, operand)));
            most
        }
    }
}

/// Refuses numbers beyond 64 bits, lines that cannot be read back, and inputs that are all too large.
fn check_limits(spec: &Spec) -> Parsed<()> {
    let overflows = |of: Interval| of.least < i64::MIN.into() || of.greatest > i64::MAX.into();
    let mut elements = 0i128;
    for (id, item) in spec.items.iter().enumerate() {
        let weights = item.weights.iter().map(|range| spec.range_interval(range));
        if weights
            .chain(item.number_range().map(|_| item.interval))
            .any(overflows)
        {
            let help = match item.digits {
                0 if item.is_array() => {
                    "cap it with `min(..., 1e18)`; for longer numbers, write `words(n, 1..100, pattern: \"[1-9][0-9]*\")`"
                }
                0 if item.is_number() => {
                    "write `big(1..10^100)`, or if the statement has a smaller limit, add that with `min(..., 1e18)`"
                }
                0 => "cap it with `min(..., 1e18)`",
                _ => "a real has 18 digits in all; lower `digits`",
            };
            return fail_with(&item.span, "this bound can overflow 64 bits", help);
        }
        let varies = item.storage == Storage::Text && item.sets_length();
        if varies && item.interval.least == 0 && !item.ends_line {
            let cause = "a word that may be empty must end its line";
            let help = "put `;` after it, or give its length an item of its own";
            return fail_with(&item.span, cause, help);
        }
        if item.until.is_some() && may_start_empty(spec, &item.blocks[0]) {
            let cause = "with no count, a round must not start with an empty line";
            return fail_with(&item.span, cause, "make its first length at least 1");
        }
        let least = spec
            .rounds(id, None)
            .least
            .saturating_mul(item.extent.least);
        elements = elements.saturating_add(least);
        if elements > MOST_ELEMENTS.into() {
            let cause = format!("every input would pass the limit of {MOST_ELEMENTS} elements");
            return fail_with(&item.span, cause, "lower the least length");
        }
    }
    Ok(())
}
