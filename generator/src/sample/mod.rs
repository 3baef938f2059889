//! Sampling: from a spec and a recipe to a legal input.
//!
//! Items are drawn in input order. A family proposes each one. `lookahead` tells whether the rest
//! of the input could still be legal; if not, the `nearest` value that could be is taken instead.
//! Lookahead can miss a conflict, so each requirement is checked too, and its block is drawn again
//! if it fails.
//!
//! **All of this is frozen** for released specs and recipes, because it decides their bytes.

mod blocks;
mod edges;
mod elements;
mod figures;
mod fixing;
mod intricate;
mod lengths;
mod letters;
mod lookahead;
pub(crate) mod matrices;
mod nearest;
mod numbers;
mod pairs;
mod paths;
mod pieces;
pub(crate) mod plan;
mod predict;
mod retry;
mod rounds;
pub(crate) mod sampler;
mod scalars;
#[cfg(test)]
mod tests;
mod tokens;

use crate::families::{Favour, Listed, Operations, Second, Sizes, Split, Values};
use crate::graph::MOST_VERTICES;
use crate::items::kind;
use crate::model::{MOST_ELEMENTS, Spec, Storage, Value};
use crate::recipe::Recipe;
use plan::Plan;
use sampler::{DeadEnd, Sampler};

/// Why no input was made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SampleError(String);

impl Spec {
    /// The input that a recipe describes. It is legal, unless [`Recipe::fix`] passes a bound.
    ///
    /// Choices give way to the spec: "all values greatest" under a bound on their sum gives values
    /// that reach that bound.
    pub fn sample(&self, recipe: &Recipe) -> Result<Value, SampleError> {
        let (known, mut other) = (&self.plan().fixed, None);
        let spec = match known.get() {
            _ if recipe.fixed.is_empty() => self,
            Some((fixed, spec)) if *fixed == recipe.fixed => spec,
            _ => {
                let spec = self
                    .fixed(recipe)
                    .map_err(|error| SampleError(error.0))?
                    .spec;
                known.get_or_init(|| (recipe.fixed.clone(), spec.clone()));
                &*other.insert(spec)
            }
        };
        let mut sampler = Sampler::new(spec, spec.plan(), recipe);
        if spec.budgets.len() < self.budgets.len() && recipe.choices.get::<Split>().is_none() {
            // The fixed integers broke a budget, so nothing else would limit the number of tests.
            sampler.choices.set(Split::One);
        }
        match sampler.input() {
            Ok(()) => Ok(sampler.built.value),
            Err(dead_end) => Err(SampleError(explain(spec, recipe, dead_end))),
        }
    }

    pub(crate) fn plan(&self) -> &Plan {
        self.cached(|| with_uses(Plan::new(self), self))
    }
}

/// Fills in which choices make a difference to the spec.
fn with_uses(mut plan: Plan, spec: &Spec) -> Plan {
    let (uses, mut arrays, mut words) = (&mut plan.uses, 0, 0);
    for (id, (item, own)) in spec.items.iter().zip(&plan.items).enumerate() {
        let choices = match item.storage {
            Storage::Rounds => Vec::new(),
            Storage::Branch => vec![Operations::ID],
            _ => kind(item).choices(item, own),
        };
        uses.add(&choices);
        let shares_total = own.holds_sizes && !own.totals_within.is_empty();
        uses.add_if(Sizes::ID, own.is_size && !spec.is_test_count(id));
        uses.add_if(Split::ID, shares_total || spec.is_test_count(id));
        // `second` matters if there can be two arrays, or two words, in one test.
        let times = if own.repeat.is_some() { 2 } else { 1 };
        words += times * usize::from(item.word_range().is_some() && !item.is_picked);
        arrays += match item.storage {
            Storage::Numbers => times,
            Storage::Number => choices.contains(&Values::ID).into(),
            _ => item.weights.len(),
        };
    }
    uses.add_if(Second::ID, arrays > 1 || words > 1);
    // The branches of one either count as one block here.
    let early = spec.ids().filter(|&id| plan.items[id].is_early);
    let parents = Vec::from_iter(early.map(|id| spec.items[id].parent));
    let compete = (1..parents.len()).any(|at| parents[..at].contains(&parents[at]));
    uses.add_if(Favour::ID, compete);
    plan
}

fn explain(spec: &Spec, recipe: &Recipe, dead_end: DeadEnd) -> String {
    let (cause, span) = match dead_end {
        DeadEnd::TooLarge => {
            return format!("the input would pass the limit of {MOST_ELEMENTS} elements");
        }
        DeadEnd::TooManyVertices => {
            return format!("the graph would pass the limit of {MOST_VERTICES} vertices");
        }
        DeadEnd::Requirement(index) => {
            let rule = &spec.requirements[index];
            (format!("`{}` never held", rule.text), &rule.span)
        }
        DeadEnd::Item(id) => {
            let span = &spec.items[id].span;
            let typed = spec.source[span.clone()].lines().next().unwrap_or_default();
            (format!("nothing fits `{typed}`"), span)
        }
    };
    let line = 1 + spec.source[..span.start].matches('\n').count();
    let fixed = recipe
        .fixed
        .iter()
        .map(|(name, x)| format!(" {name} = {x}"));
    let fixed = Vec::from_iter(fixed).join(",");
    let with = if fixed.is_empty() { "" } else { " with" };
    let help = "check that the bounds and conditions can all hold";
    format!("found no legal input{with}{fixed}: {cause} (line {line} of the spec); {help}")
}
