//! `reachable(a, b)`: the condition that a path leads from one vertex of a graph to another.

use std::cell::RefMut;

use super::{Env, Expr, Interval, ItemId, Op, Spec, Value};
use crate::graph::{GraphRules, Paths};

/// It is undefined if an end is not a label of the graph. A vertex always reaches itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reachable {
    pub(crate) graph: ItemId,
    pub(crate) rules: GraphRules,
    pub(crate) vertices: Expr,
    /// Vertices counted from 0.
    pub(crate) ends: [Expr; 2],
}

/// A requirement that is just `reachable(..)` or `not reachable(..)`, perhaps inside `all`.
#[derive(Clone, Copy)]
pub(crate) struct PathDemand<'a> {
    pub(crate) question: &'a Reachable,
    pub(crate) answer: bool,
    /// It stands inside `all`.
    pub(crate) for_all: bool,
}

impl Reachable {
    /// Bounds on the answer wherever it is defined, given bounds on the ends.
    pub(crate) fn interval(&self, [from, to]: [Interval; 2]) -> Interval {
        let rules = self.rules;
        if rules.connected && !rules.directed || from.is_single() && from == to {
            Interval::exactly(1)
        } else if rules.directed && rules.ascending && from.least > to.greatest {
            Interval::FALSE
        } else {
            Interval::MAYBE
        }
    }
}

impl Spec {
    pub(crate) fn path_demands(&self) -> impl Iterator<Item = PathDemand<'_>> {
        self.requirements.iter().filter_map(|requirement| {
            let (condition, for_all) = match &requirement.condition {
                Expr::Over(all) if all.fold == Op::And => (&all.body, true),
                condition => (condition, false),
            };
            let (condition, answer) = match condition {
                Expr::Binary(Op::Equal, inner, zero) if **zero == Expr::Constant(0) => {
                    (&**inner, false)
                }
                condition => (condition, true),
            };
            let Expr::Reachable(question) = condition else {
                return None;
            };
            Some(PathDemand {
                question,
                answer,
                for_all,
            })
        })
    }
}

impl PathDemand<'_> {
    /// If one of its ends is a number after the graph plus a constant: that item, and the constant.
    pub(crate) fn late_end(&self, end: usize) -> Option<(ItemId, i128)> {
        let end = &self.question.ends[end];
        let id = end.items().pop().filter(|&id| id > self.question.graph)?;
        let offset = i32::try_from(end.offset_from(&Expr::Name(id))?).ok()?;
        Some((id, offset.into()))
    }

    /// One of its ends, if the items before the graph decide it.
    pub(crate) fn early_end(&self, end: usize) -> Option<&Expr> {
        let end = &self.question.ends[end];
        let varies = |leaf: &Expr| matches!(leaf, Expr::Local(_) | Expr::Total(_) | Expr::Round(_));
        let is_early = end.items().iter().all(|&id| id < self.question.graph);
        (is_early && !end.any_leaf(varies)).then_some(end)
    }
}

impl Env {
    /// The answer for these ends.
    pub(crate) fn reaches(
        &self,
        value: &Value,
        question: &Reachable,
        ends: [i128; 2],
    ) -> Option<bool> {
        let vertices = 0..self.eval(value, &question.vertices)?;
        let [from, to] = ends.map(|end| vertices.contains(&end).then_some(end as u32));
        Some(self.paths(value, question)?.leads([from?, to?]))
    }

    /// The index of the graph's latest occurrence. It is built once for all questions about it.
    pub(crate) fn paths(&self, value: &Value, question: &Reachable) -> Option<RefMut<'_, Paths>> {
        let (graph, directed) = (question.graph, question.rules.directed);
        let at = self.next(graph).checked_sub(1)?;
        let vertices = self.eval(value, &question.vertices)?.try_into().ok()?;
        Some(RefMut::map(self.known_paths(), |known| {
            let place = known.iter().position(|own| (own.0, own.1) == (graph, at));
            let place = place.unwrap_or_else(|| {
                known.push((
                    graph,
                    at,
                    Paths::new(vertices, value.edges(graph, at), directed),
                ));
                known.len() - 1
            });
            &mut known[place].2
        }))
    }
}
