//! One tree or graph of an input, and the edits that merge, delete and relabel its vertices.

use super::repair;
use super::{Axis, Dimension, Edit, GONE, Location};
use crate::graph::{Forest, places};
use crate::model::{Edge, Kind, Spec, Value};

pub(crate) struct Network<'a> {
    spec: &'a Spec,
    pub(crate) kind: &'a Kind,
    pub(crate) location: Location,
    pub(crate) len: usize,
    pub(crate) edges: Vec<Edge>,
    /// Depth first from vertex 0.
    pub(crate) forest: Forest,
    vertex_axis: Axis,
    pub(crate) edge_axis: Axis,
}

impl<'a> Network<'a> {
    pub(crate) fn find(spec: &'a Spec, value: &Value, location: Location) -> Option<Network<'a>> {
        let vertex_axis = Axis::find(spec, value, location, Dimension::First)?;
        let (len, edges) = (
            vertex_axis.len,
            value.edges(location.id, location.occurrence),
        );
        if len == 0 {
            return None;
        }
        Some(Network {
            spec,
            kind: &spec.items[location.id].kind,
            location,
            len,
            edges: edges.to_vec(),
            forest: Forest::depth_first(len, edges, 0),
            vertex_axis,
            edge_axis: Axis::find(spec, value, location, Dimension::Second)?,
        })
    }

    /// Sends each vertex that goes to its nearest ancestor that stays. Where there is none, it
    /// goes to the first vertex of its piece that stays, so what is connected remains so.
    pub(crate) fn merging_upward(&self, stays: &[bool]) -> Vec<u32> {
        let Forest { order, parent, .. } = &self.forest;
        let mut into = vec![GONE; self.len];
        for piece in order.chunk_by(|_, &next| parent[next as usize] != GONE) {
            let top = piece.iter().find(|&&vertex| stays[vertex as usize]);
            for &vertex in piece {
                into[vertex as usize] = match parent[vertex as usize] {
                    _ if stays[vertex as usize] => vertex,
                    GONE => top.copied().unwrap_or(GONE),
                    parent => into[parent as usize],
                };
            }
        }
        into
    }

    /// Adds the weights of the edges that [`Network::merging_upward`] loses to the edges that stay
    /// below them, so that distances between the vertices that stay mostly hold.
    pub(crate) fn add_up_weights(&self, stays: &[bool], draft: &mut Value) {
        let (forest, columns) = (&self.forest, self.kind.weights().len());
        let weights = draft.weights_mut(self.location.id, self.location.occurrence);
        for &vertex in &forest.order {
            let parent = forest.parent[vertex as usize];
            if parent != GONE && !stays[parent as usize] && forest.parent[parent as usize] != GONE {
                let [own, above] = [vertex, parent].map(|v| forest.up[v as usize] as usize);
                for column in 0..columns {
                    let extra = weights[above * columns + column];
                    let weight = &mut weights[own * columns + column];
                    *weight = weight.saturating_add(extra);
                }
            }
        }
    }

    /// The edit that merges each vertex into another, or into itself to stay, or deletes it
    /// ([`GONE`]). Labels keep their order, except that whatever takes in vertex 0 comes first.
    pub(crate) fn merge(&self, value: &Value, into: &[u32]) -> Option<Edit> {
        let mut kept = Vec::new();
        let mut placed = vec![false; self.len];
        // Parents must stay below their children, so there a group takes its least label's place.
        let by_least = matches!(self.kind, Kind::Parents { .. });
        for (vertex, &heir) in into.iter().enumerate() {
            let takes_place = heir as usize == vertex || vertex == 0 || by_least;
            if heir != GONE && takes_place && !std::mem::replace(&mut placed[heir as usize], true) {
                kept.push(heir);
            }
        }
        let labels = places(&kept, self.len);
        let label = |&heir: &u32| *labels.get(heir as usize).unwrap_or(&GONE);
        self.edit(value, kept, into.iter().map(label).collect(), false)
    }

    /// The edit that numbers the vertices in this order, and may sort the edges.
    pub(crate) fn relabel(&self, value: &Value, order: Vec<u32>, sort: bool) -> Option<Edit> {
        let image = places(&order, self.len);
        self.edit(value, order, image, sort)
    }

    fn edit(&self, value: &Value, kept: Vec<u32>, image: Vec<u32>, sort: bool) -> Option<Edit> {
        let moved = |index: u32| self.edges[index as usize].map(|end| image[end as usize]);
        let mut allowed = match self.kind {
            Kind::Graph(graph) => Some(repair::simple_edges(graph)),
            _ => None,
        };
        let mut edges = Vec::from_iter((0..self.edges.len() as u32).filter(|&index| {
            let ([u, v], [old_u, old_v]) = (moved(index), self.edges[index as usize]);
            let survives = u != GONE && v != GONE && (u != v || old_u == old_v);
            survives && allowed.as_mut().is_none_or(|allowed| allowed([u, v]))
        }));
        match self.kind {
            Kind::Parents { .. } => edges.sort_by_key(|&index| moved(index).into_iter().max()),
            _ if sort => edges.sort_by_key(|&index| {
                let [u, v] = moved(index);
                [u.min(v), u.max(v)]
            }),
            _ => {}
        }
        let edges = self.edge_axis.keep(self.spec, value, edges)?;
        let vertices = self.vertex_axis.cut(self.spec, value, kept, image)?;
        Some(Edit::of([vertices, edges]))
    }
}
