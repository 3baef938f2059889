//! Draws trees, and the weights of trees and graphs.

use super::sampler::{DeadEnd, Drawn, Sampler, TreeState};
use crate::families::trees::{MarkedTree, Style};
use crate::graph::Edge;
use crate::model::{Bounds, Domain, Interval, ItemId};
use crate::stream::Stream;

fn spread_over(domain: &Domain, drawn_in: Bounds, mut values: Vec<i64>) -> Vec<i64> {
    values
        .iter_mut()
        .for_each(|x| *x = domain.in_proportion(*x, drawn_in));
    values
}

impl Sampler<'_> {
    /// Pushes the tree that `build` makes from the recipe's style and the number of vertices.
    pub(crate) fn tree(
        &mut self,
        id: ItemId,
        build: impl Fn(Style, u32, &mut Stream) -> MarkedTree,
    ) -> Drawn {
        let [vertices] = self.lengths(id)?;
        self.reserve(vertices.checked_sub(1).ok_or(DeadEnd::Item(id))?)?;
        let (edges, marks) = build(self.choices.tree_style(), vertices as u32, &mut self.stream);
        self.finish_edges(id, edges, None)?.marks = marks;
        Ok(())
    }

    pub(crate) fn weight_bounds(&self, id: ItemId, column: usize) -> Drawn<Bounds> {
        let bounds = self.bounds(&self.spec.items[id].weights[column], Interval::ANY);
        Ok(self.limited(id, bounds.ok_or(DeadEnd::Item(id))?))
    }

    /// The members of a column of weights that is a set. They lie within `wanted` if any do.
    fn weight_domain(&self, id: ItemId, column: usize, wanted: Bounds) -> Drawn<Option<Domain>> {
        let range = &self.spec.items[id].weights[column];
        let domain = || {
            self.built
                .env
                .domain(&self.built.value, range)
                .ok_or(DeadEnd::Item(id))
        };
        let domain = range.subset.as_ref().map(|_| domain()).transpose()?;
        Ok(domain.map(|all| all.within(wanted).unwrap_or(all)))
    }

    /// Draws the weights, except the `first` column if that is given, and pushes the occurrence.
    pub(crate) fn finish_edges(
        &mut self,
        id: ItemId,
        edges: Vec<Edge>,
        mut first: Option<Vec<i64>>,
    ) -> Drawn<&mut TreeState> {
        let columns = self.spec.items[id].weights.len();
        let mut weights = vec![0; self.reserve((edges.len() * columns) as u64)?];
        for index in (0..columns).filter(|_| !edges.is_empty()) {
            let bounds = self.weight_bounds(id, index)?;
            let column = first.take().unwrap_or_else(|| {
                let mut column = vec![0; edges.len()];
                self.fill_numbers(&mut column, bounds, false);
                column
            });
            let column = match self.weight_domain(id, index, bounds)? {
                Some(domain) => spread_over(&domain, bounds, column),
                None => column,
            };
            let cells = weights[index..].iter_mut().step_by(columns);
            cells.zip(column).for_each(|(cell, weight)| *cell = weight);
        }
        self.built.value.add_edges(id, edges, weights);
        self.states[id].tree = TreeState::default();
        Ok(&mut self.states[id].tree)
    }
}
