//! `reachable(a, b)`, and the sizes of graph that suit what a spec demands of it.

use super::Resolver;
use crate::items::most_edges;
use crate::model::{Expr, ItemId, Op, Reachable, Span, Spec};
use crate::syntax::{Node, Parsed, fail_with};

impl Resolver {
    pub(super) fn reachable(
        &mut self,
        ends: [&Node; 2],
        span: &Span,
        inside: Option<ItemId>,
    ) -> Parsed<Expr> {
        let is_visible = |id: &ItemId| self.visible.contains(id) || self.was_visible(*id, inside);
        let mut nearest_first = self.spec.ids().rev().filter(is_visible);
        let Some((graph, rules)) =
            nearest_first.find_map(|id| Some((id, self.spec.items[id].graph()?)))
        else {
            let help = "put it after the graph: `graph(n, m); require reachable(1, n)`";
            return fail_with(span, "no graph comes before this", help);
        };
        let item = &self.spec.items[graph];
        let (vertices, base) = (item.lengths[0].clone(), i128::from(item.base));
        let mut vertex = |node: &Node| match self.number(node, inside)?.plus(-base) {
            end if matches!(end, Expr::Constant(..0)) || end.offset_from(&vertices) >= Some(0) => {
                let help =
                    format!("the graph's labels count from {base}; the option `base` changes that");
                fail_with(&node.span, "this is never a vertex", help)
            }
            end => Ok(end),
        };
        let ends = [vertex(ends[0])?, vertex(ends[1])?];
        Ok(Expr::Reachable(Box::new(Reachable {
            graph,
            rules,
            vertices,
            ends,
        })))
    }
}

/// A path needs an edge, and the lack of one needs room.
pub(super) fn suit_sizes(spec: &mut Spec) {
    let conditions = Vec::from_iter(spec.path_demands().filter_map(|demand| {
        let Reachable {
            graph,
            rules,
            vertices: n,
            ..
        } = demand.question;
        let (m, others) = (&spec.items[*graph].lengths[1], n.plus(-1));
        let condition = match demand.answer {
            true if demand.for_all => others.at_most(m),
            true => Expr::binary(Op::Min, others, Expr::Constant(1)).at_most(m),
            false if rules.directed && rules.acyclic && !rules.ascending => return None,
            // One vertex stands apart. If the edges go both ways, it may still lead to the others.
            false if rules.goes_both_ways() && !rules.bipartite => {
                m.at_most(&Expr::binary(Op::Add, most_edges(*rules, &others), others))
            }
            false => m.at_most(&most_edges(*rules, &others)),
        };
        Some((*graph, condition))
    }));
    for (graph, condition) in conditions {
        let all = &mut spec.items[graph].can_be_drawn;
        let and = |all, earlier| Expr::binary(Op::And, earlier, all);
        *all = Some(all.take().into_iter().fold(condition, and));
    }
}
