//! One tree or graph of an input, and the edits that merge, delete and relabel its vertices.

use super::axis::{Axis, EDGES, Edit, Location, VERTICES};
use crate::graph::{Edge, Forest, NONE, places};
use crate::model::{Item, Spec, Value};

/// One occurrence of a tree or graph.
pub(crate) struct Network<'a> {
    spec: &'a Spec,
    pub(crate) item: &'a Item,
    pub(crate) at: Location,
    /// The number of vertices.
    pub(crate) len: usize,
    pub(crate) edges: Vec<Edge>,
    /// Depth first from vertex 0.
    pub(crate) forest: Forest,
    vertex_axis: Axis,
    pub(crate) edge_axis: Axis,
}

impl<'a> Network<'a> {
    pub(crate) fn find(spec: &'a Spec, value: &Value, at: Location) -> Option<Network<'a>> {
        let vertex_axis = Axis::find(spec, value, at, VERTICES).filter(|axis| axis.len > 0)?;
        let (len, edges) = (vertex_axis.len, value.edges(at.id, at.index));
        Some(Network {
            spec,
            item: &spec.items[at.id],
            at,
            len,
            edges: edges.to_vec(),
            forest: Forest::depth_first(len, edges, 0),
            vertex_axis,
            edge_axis: Axis::find(spec, value, at, EDGES)?,
        })
    }

    /// Maps each vertex to its nearest ancestor that stays, which may be itself. One with no such
    /// ancestor maps to the first vertex of its component that stays, so components stay connected.
    pub(crate) fn merging_upward(&self, stays: &[bool]) -> Vec<u32> {
        let Forest { order, parent, .. } = &self.forest;
        let mut into = vec![NONE; self.len];
        for component in order.chunk_by(|_, &next| parent[next as usize] != NONE) {
            let top = component.iter().find(|&&vertex| stays[vertex as usize]);
            for &vertex in component {
                into[vertex as usize] = match parent[vertex as usize] {
                    _ if stays[vertex as usize] => vertex,
                    NONE => top.copied().unwrap_or(NONE),
                    parent => into[parent as usize],
                };
            }
        }
        into
    }

    /// Adds the weights of the edges that [`Network::merging_upward`] loses to the edges that stay
    /// below them, so that distances between the vertices that stay mostly hold.
    pub(crate) fn add_up_weights(&self, stays: &[bool], draft: &mut Value) {
        let (forest, columns) = (&self.forest, self.item.weights.len());
        let weights = draft.weights_mut(self.at.id, self.at.index);
        for &vertex in &forest.order {
            let parent = forest.parent[vertex as usize];
            if parent != NONE && !stays[parent as usize] && forest.parent[parent as usize] != NONE {
                let [own, above] = [vertex, parent].map(|v| forest.up[v as usize] as usize);
                for column in 0..columns {
                    let extra = weights[above * columns + column];
                    let weight = &mut weights[own * columns + column];
                    *weight = weight.saturating_add(extra);
                }
            }
        }
    }

    /// The edit that merges each vertex `into` another. A vertex that maps to itself stays, and one
    /// that maps to [`NONE`] is deleted. Labels keep their order, but what absorbs vertex 0 is first.
    pub(crate) fn merge(&self, value: &Value, into: &[u32]) -> Option<Edit> {
        let mut kept = Vec::new();
        let mut placed = vec![false; self.len];
        // A parent must stay less than its child, so there a merged vertex takes its least label.
        let by_least = self.item.is_parents();
        for (vertex, &target) in into.iter().enumerate() {
            let takes_place = target as usize == vertex || vertex == 0 || by_least;
            if target != NONE
                && takes_place
                && !std::mem::replace(&mut placed[target as usize], true)
            {
                kept.push(target);
            }
        }
        let labels = places(&kept, self.len);
        let label = |&target: &u32| *labels.get(target as usize).unwrap_or(&NONE);
        self.edit(value, kept, into.iter().map(label).collect(), false)
    }

    /// The edit that numbers the vertices in this order, and may sort the edges.
    pub(crate) fn relabel(&self, value: &Value, order: Vec<u32>, sort: bool) -> Option<Edit> {
        let image = places(&order, self.len);
        self.edit(value, order, image, sort)
    }

    fn edit(&self, value: &Value, kept: Vec<u32>, image: Vec<u32>, sort: bool) -> Option<Edit> {
        let moved = |index: u32| self.edges[index as usize].map(|end| image[end as usize]);
        let mut allowed = self.item.graph().map(|rules| rules.edge_filter());
        let mut edges = Vec::from_iter((0..self.edges.len() as u32).filter(|&index| {
            let ([u, v], [old_u, old_v]) = (moved(index), self.edges[index as usize]);
            let survives = u != NONE && v != NONE && (u != v || old_u == old_v);
            survives && allowed.as_mut().is_none_or(|allowed| allowed([u, v]))
        }));
        if self.item.is_parents() {
            edges.sort_by_key(|&index| moved(index).into_iter().max());
        } else if sort {
            let ascending = |[u, v]: Edge| [u.min(v), u.max(v)];
            edges.sort_by_key(|&index| ascending(moved(index)));
        }
        let mut edit = self.edge_axis.keep(self.spec, value, edges)?;
        let vertices = self.vertex_axis.select(self.spec, value, kept, image)?;
        edit.selections.insert(0, vertices);
        Some(edit)
    }
}
