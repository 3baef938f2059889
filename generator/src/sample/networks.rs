//! Trees and graphs as items: their edges, labels and weights.

use super::arrays::append;
use super::*;
use crate::families::values::fill_uniform_distinct;
use crate::model::{Expr, Graph, Kind};

impl Sampler<'_> {
    pub(super) fn tree(&mut self, id: ItemId, vertices: &Expr) -> Drawn {
        let edges = self
            .length(id, vertices)?
            .checked_sub(1)
            .ok_or(DeadEnd::Item(id))?;
        let vertices = self.reserve(edges)? as u32 + 1;
        let style = self.choices.tree_style();
        let (edges, marks) = match self.spec.items[id].kind {
            Kind::Tree { rooted, .. } => style.tree(vertices, rooted, &mut self.stream),
            _ => style.parents(vertices, &mut self.stream),
        };
        self.finish_edges(id, edges, None, None)?;
        self.states[id].marks = marks;
        Ok(())
    }

    pub(super) fn graph(&mut self, id: ItemId, rules: &Graph) -> Drawn {
        let (vertices, count) = (
            self.length(id, &rules.vertices)?,
            self.length(id, &rules.edges)?,
        );
        let (fewest, most) = rules.edge_limits(vertices);
        if !(fewest..=most).contains(&count) {
            return Err(DeadEnd::Item(id));
        }
        if vertices > i32::MAX as u64 {
            return Err(DeadEnd::TooManyVertices);
        }
        let count = self.reserve(count)?;
        // With more vertices than memory holds, the graph is built on a few, which are then spread
        // over all the labels. Their order stays, and so do the first and the last label.
        let spread = (vertices > MOST_ELEMENTS).then(|| {
            let last = vertices as i64 - 1;
            let mut labels = vec![0; (2 * count).min(MOST_ELEMENTS as usize / 2)];
            fill_uniform_distinct(&mut labels, Bounds::new(1, last - 1), &mut self.stream);
            labels.extend([0, last]);
            labels.sort_unstable();
            Vec::from_iter(labels.into_iter().map(|label| label as u32))
        });
        let vertices = spread.as_ref().map_or(vertices.max(1) as usize, Vec::len) as u32;
        if rules.connected && spread.is_some()
            || rules.edge_limits(vertices.into()).1 < count as u64
        {
            return Err(DeadEnd::TooLarge);
        }
        let shaped = self.choices.get::<Shape>().map(|_| GraphFamily::Skeleton);
        let family = self
            .choices
            .get()
            .or(shaped)
            .unwrap_or(GraphFamily::Uniform);
        let style = self.choices.tree_style();
        let (mut edges, mut spanning) =
            family.build(rules.rules(), (vertices, count), style, &mut self.stream);
        let tied = self.tied_weights(id, rules, &edges)?;

        let (labels, root) = style.graph_labels(&spanning, &mut self.stream);
        for end in edges.iter_mut().chain(&mut spanning).flatten() {
            *end = labels[*end as usize];
        }
        if let Some(spread) = &spread {
            edges
                .iter_mut()
                .flatten()
                .for_each(|end| *end = spread[*end as usize]);
        }
        // A directed graph can only be turned as a whole, or edges would coincide or close cycles.
        let direction = self.choices.get().unwrap_or(Direction::Shuffled);
        if !rules.directed || direction == Direction::Up {
            trees::direct(&mut edges, direction, &mut self.stream);
        }
        let order = self.choices.get().unwrap_or(EdgeOrder::Shuffled);
        // Every family builds from the top down, so leaves come first in reverse.
        let order = match order {
            EdgeOrder::LeavesFirst => EdgeOrder::Reversed,
            EdgeOrder::HeavyFirst => EdgeOrder::Ordered,
            order => order,
        };
        if let Some(tied) = tied {
            let mut lines: Vec<(Edge, i64)> = edges.into_iter().zip(tied).collect();
            order.arrange(&mut lines, |&(edge, _)| edge, &mut self.stream);
            let (edges, tied) = lines.into_iter().unzip();
            self.finish_edges(id, edges, Some(tied), Some((spanning, root)))?;
        } else {
            order.arrange(&mut edges, |&edge| edge, &mut self.stream);
            self.finish_edges(id, edges, None, Some((spanning, root)))?;
        }
        self.states[id].spread = spread;
        Ok(())
    }

    /// The first weight of each edge, if the recipe ties it to the order in which they were built.
    fn tied_weights(
        &mut self,
        id: ItemId,
        rules: &Graph,
        edges: &[Edge],
    ) -> Drawn<Option<Vec<i64>>> {
        let family = self.choices.get().unwrap_or(Weights::Values);
        let Some(range) = rules
            .weights
            .first()
            .filter(|_| family != Weights::Values && !edges.is_empty())
        else {
            return Ok(None);
        };
        let bounds = self.limited(id, self.bounds(id, range, Interval::ANY)?);
        let weight = |(&edge, place)| family.of(edge, place, bounds, &mut self.stream);
        Ok(Some(edges.iter().zip(0..).map(weight).collect()))
    }

    fn finish_edges(
        &mut self,
        id: ItemId,
        edges: Vec<Edge>,
        mut tied: Option<Vec<i64>>,
        spanning: Option<(Vec<Edge>, u32)>,
    ) -> Drawn {
        let ranges = self.spec.items[id].kind.weights();
        let mut weights = vec![0; self.reserve((edges.len() * ranges.len()) as u64)?];
        for (index, range) in ranges.iter().enumerate().filter(|_| !edges.is_empty()) {
            let bounds = self.limited(id, self.bounds(id, range, Interval::ANY)?);
            let column = tied.take().unwrap_or_else(|| {
                let mut column = vec![0; edges.len()];
                self.fill_numbers(&mut column, bounds, false);
                column
            });
            let places = weights[index..].iter_mut().step_by(ranges.len());
            places
                .zip(column)
                .for_each(|(place, weight)| *place = weight);
        }
        self.built.value.push_edges(id, |all_edges, all_weights| {
            append(all_edges, edges);
            append(all_weights, weights);
        });
        self.states[id] = ItemState {
            spanning,
            ..ItemState::default()
        };
        Ok(())
    }

    /// The latest occurrence of a tree, or a graph's spanning tree, hung from its root.
    pub(super) fn rooted(&mut self, id: ItemId) -> &RootedTree {
        let ItemState {
            rooted, spanning, ..
        } = &mut self.states[id];
        rooted.get_or_insert_with(|| {
            let own = || (self.built.value.edges(id, self.built.env.latest(id)), 0);
            let (edges, root) = spanning
                .as_ref()
                .map_or_else(own, |(edges, root)| (edges, *root));
            RootedTree::of_edges(edges.iter().copied(), root)
        })
    }
}
