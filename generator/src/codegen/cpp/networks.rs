//! Writes the code that prints a tree, a list of parents or a graph.

use super::code;
use super::encoding::Encoding;
use super::program::{Fidelity, Program};
use crate::model::{ItemId, Kind};

impl Program<'_> {
    pub(super) fn network(&mut self, id: ItemId) {
        let (kind, name) = (&self.spec.items[id].kind, code::name(self.spec, id));
        if self.shuffles_labels(id) {
            self.line(format!("List {name}_label;"));
        }
        self.line("{");
        let mut lengths = kind.lengths();
        let (vertices, edges) = (lengths.next(), lengths.next());
        if edges.is_none() || !matches!(self.encodings[id], Encoding::AsWritten) {
            let vertices = self.length(id, 0, vertices);
            self.line(format!("ll n = {vertices};"));
        }
        let edges = edges.map_or("n - 1".into(), |_| self.length(id, 1, edges));
        self.line(format!("ll m = {edges};"));
        match self.encodings[id] {
            Encoding::AsWritten => self.listed_edges(id),
            _ => self.drawn_edges(id),
        }
        self.line("}");
    }

    fn listed_edges(&mut self, id: ItemId) {
        let (kind, data) = (&self.spec.items[id].kind, &self.data[id]);
        let labels = |side: usize| {
            Vec::from_iter(
                data.ends[side]
                    .iter()
                    .map(|end| end + i64::from(kind.base())),
            )
        };
        self.line("for (ll e = 0; e < m; e++) {");
        let from = self.next(id, "from", &labels(0));
        if let Kind::Parents { .. } = kind {
            self.line(format!("put({from});"));
        } else {
            let to = self.next(id, "to", &labels(1));
            self.line(format!("put({from}), put({to});"));
            for weight in self.weights(id, |column| format!("pop({column})")) {
                self.line(format!("put({weight});"));
            }
            self.line("end_line();");
        }
        self.line("}");
    }

    /// An expression for each weight of an edge, given one for its place in a column.
    fn weights(&mut self, id: ItemId, read: impl Fn(&str) -> String) -> Vec<String> {
        let (kind, data) = (&self.spec.items[id].kind, &self.data[id]);
        let columns = kind.weights().iter().zip(&data.weights).enumerate();
        Vec::from_iter(columns.map(|(index, (range, weights))| {
            let column = self.column(id, &format!("weights{index}"), weights);
            self.within(read(&column), range)
        }))
    }

    fn drawn_edges(&mut self, id: ItemId) {
        let (kind, name) = (&self.spec.items[id].kind, code::name(self.spec, id));
        let graph = match kind {
            Kind::Graph(graph) => Some(graph),
            _ => None,
        };
        self.line("List from, to;");
        self.spanning_tree(id);
        if let Some(graph) = graph {
            let data = &self.data[id];
            let ordered = graph.directed && !graph.acyclic;
            if ordered && !data.upward.is_empty() {
                let upward = self.next(id, "upward", &data.upward);
                self.line("for (size_t e = 0; e < from.size(); e++) {");
                self.line(format!("if ({upward}) std::swap(from[e], to[e]);"));
                self.line("}");
            }
            let us = self.column(id, "from", &data.ends[0]);
            let vs = self.column(id, "to", &data.ends[1]);
            let rules = format!("{ordered}, {}, {}", graph.loops, graph.multi);
            self.line(format!("more_edges(from, to, n, m, {us}, {vs}, {rules});"));
        }

        let base = kind.base();
        if let Kind::Parents { .. } = kind {
            return self.line(format!("for (ll e = 0; e < m; e++) put(from[e] + {base});"));
        }
        let shuffled = self.fidelity == Fidelity::Shuffled;
        self.line("List order = indices(m);");
        if shuffled {
            self.line("scramble(order);");
        }
        if self.shuffles_labels(id) {
            // The first label stays, as solutions take it for the root.
            self.line(format!("scramble({name}_label = indices(n), 1);"));
        }
        for index in 0..kind.weights().len() {
            let column = format!("{name}_weights{index}");
            self.line(format!("List {column}_here = take({column}, m);"));
        }
        self.line("for (ll e : order) {");
        self.line("ll u = from[e], v = to[e];");
        match graph.filter(|graph| graph.directed) {
            Some(graph) if graph.acyclic => self.line("if (u > v) std::swap(u, v);"),
            None if shuffled => self.line("if (below(2)) std::swap(u, v);"),
            _ => {}
        }
        if self.shuffles_labels(id) {
            self.line(format!("u = {name}_label[u], v = {name}_label[v];"));
        }
        self.line(format!("put(u + {base}), put(v + {base});"));
        for weight in self.weights(id, |column| format!("{column}_here[e]")) {
            self.line(format!("put({weight});"));
        }
        self.line("end_line();");
        self.line("}");
    }

    /// Puts the edges of the item's spanning tree in `from` and `to`, if it needs one.
    fn spanning_tree(&mut self, id: ItemId) {
        let data = &self.data[id];
        let parents = match (&self.encodings[id], &self.spec.items[id].kind) {
            (Encoding::Parents(_), _) => {
                let parents = self.column(id, "parents", &data.parents);
                format!("parents_as_listed(n, {parents})")
            }
            (Encoding::Levels(_), _) => {
                let widths = self.column(id, "widths", &data.widths);
                let crowds = self.column(id, "crowds", &data.crowds);
                format!("parents_by_level(n, {widths}, {crowds})")
            }
            // Any part of a tree is a forest.
            (_, Kind::Graph(graph)) if graph.acyclic && !graph.directed => {
                let ends = self.column(id, "parents", &data.ends[0]);
                format!("parents_as_listed(m + 1, {ends})")
            }
            _ => return,
        };
        self.line(format!("List parent = {parents};"));
        self.line("for (ll v = 1; v < (ll)parent.size() && v <= m; v++) {");
        self.line("from.push_back(parent[v]), to.push_back(v);");
        self.line("}");
    }
}
