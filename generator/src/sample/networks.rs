//! Trees and graphs as items: their edges, labels and weights.

use super::arrays::append;
use super::family::graphs::Built;
use super::family::values::fill_uniform_distinct;
use super::*;
use crate::model::{Expr, Graph, Kind};
use crate::recipe::families;
use crate::shape::{self, Direction, EdgeOrder, Labels, Root, Shape, Tree};

families! {
    Weights "weights" "the first weight of a graph's edges, where it follows their structure" unmade 20 {
        Least "least" 1 "all weights least",
        Greatest "greatest" 1 "all weights greatest",
        Values "values" 0 "weights like the other values",
        Ascending "ascending" 1 "weights rising in the order built",
        Detours "detours" 2 "direct edges dearer than detours",
        Lanes "lanes" 1 "cheap edges one way and dear ones across",
    }
}

impl Sampler<'_> {
    pub(super) fn tree(&mut self, id: ItemId, vertices: &Expr) -> Drawn {
        let edges = self
            .length(id, vertices)?
            .checked_sub(1)
            .ok_or(DeadEnd::Item(id))?;
        let vertices = self.reserve(edges)? as u32 + 1;
        let Tree { edges, marks } = match self.spec.items[id].kind {
            Kind::Tree { rooted, .. } => {
                shape::tree(vertices, rooted, &self.choices, &mut self.stream)
            }
            _ => shape::parents(vertices, &self.choices, &mut self.stream),
        };
        self.finish_edges(id, edges, None, None)?;
        self.notes[id].marks = marks;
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
        let Built {
            mut edges,
            mut spanning,
        } = family.build(rules, vertices, count, &self.choices, &mut self.stream);
        let tied = self.tied_weights(id, rules, &edges)?;

        let (labels, root) = self.graph_labels(vertices, &spanning);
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
            shape::direct(&mut edges, direction, &mut self.stream);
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
        self.notes[id].spread = spread;
        Ok(())
    }

    /// Each vertex's label, and the label of the root.
    fn graph_labels(&mut self, vertices: u32, spanning: &[Edge]) -> (Vec<u32>, u32) {
        let numbering = self.choices.get().unwrap_or(Labels::Shuffled);
        let root = self.choices.get::<Root>();
        let as_built = matches!(
            numbering,
            Labels::Ordered | Labels::Reversed | Labels::Shuffled
        );
        let layout = match root.unwrap_or(Root::Top) {
            // These orders need only the vertices, not the edges.
            Root::Top if as_built => Layout::of_parents(vec![0; vertices as usize]),
            root => {
                let layout = Layout::of_edges(spanning.iter().copied(), 0);
                layout.hung_from(root.find(&layout, &mut self.stream))
            }
        };
        let labels = shape::labels(&layout, numbering, root.is_some(), &mut self.stream);
        let root = labels[layout.root() as usize];
        (labels, root)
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
        let bounds = self.limited(id, self.bounds(id, range, Hull::ANY)?);
        let cheap = bounds.clamp(1);
        let weight = |(&[u, v], place): (&Edge, u64)| {
            let gap = u.abs_diff(v);
            match family {
                Weights::Least => bounds.least,
                Weights::Ascending => bounds.above_least(place),
                // Every step along the path then improves on the edge that skipped it, which makes
                // SPFA, and Dijkstra without its check for stale entries, quadratic.
                Weights::Detours => bounds.clamp(i128::from(cheap) * (3 * i128::from(gap) - 2)),
                Weights::Lanes if gap > 1 => cheap,
                Weights::Lanes => self.stream.between(cheap, bounds.greatest),
                Weights::Greatest | Weights::Values => bounds.greatest,
            }
        };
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
            let bounds = self.limited(id, self.bounds(id, range, Hull::ANY)?);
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
        self.notes[id] = Notes {
            spanning,
            ..Notes::default()
        };
        Ok(())
    }

    /// The latest occurrence of a tree, or a graph's spanning tree, hung from its root.
    pub(super) fn lay_out(&mut self, id: ItemId) -> &Layout {
        let Notes {
            layout, spanning, ..
        } = &mut self.notes[id];
        layout.get_or_insert_with(|| {
            let own = || (self.built.value.edges(id, self.built.env.latest(id)), 0);
            let (edges, root) = spanning
                .as_ref()
                .map_or_else(own, |(edges, root)| (edges, *root));
            Layout::of_edges(edges.iter().copied(), root)
        })
    }
}
