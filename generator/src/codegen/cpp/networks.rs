//! Writes the code that prints a tree, a list of parents or a graph.

use super::encoding::Encoding;
use super::program::{Fidelity, Program};
use crate::model::ItemId;

impl Program<'_> {
    /// If it is `ascending`, no edge has its greater label first.
    pub(crate) fn network(&mut self, id: ItemId, ascending: bool) {
        let is_tree = self.spec.items[id].is_tree();
        let as_written = matches!(self.encodings[id], Encoding::AsWritten);
        if self.shuffles_labels(id) {
            self.line(format!("List {}_label;", self.name(id)));
        }
        if let Some(sets) = self.edge_sets(id) {
            self.line(format!("std::set<std::pair<ll, ll>> {sets}[2];"));
        }
        self.line("{");
        if is_tree || !as_written {
            let vertices = self.length(id, 0);
            self.line(format!("ll n = {vertices};"));
        }
        let edges = (!is_tree).then(|| self.length(id, 1));
        self.line(format!("ll m = {};", edges.as_deref().unwrap_or("n - 1")));
        match as_written {
            true => self.listed_edges(id),
            false => self.drawn_edges(id, ascending),
        }
        self.line("}");
    }

    fn listed_edges(&mut self, id: ItemId) {
        let (item, data) = (&self.spec.items[id], &self.data[id]);
        let labels = |ends: &[i64]| Vec::from_iter(ends.iter().map(|v| v + i64::from(item.base)));
        self.line("for (ll e = 0; e < m; e++) {");
        let from = self.next(id, "from", &labels(&data.ends[0]));
        if item.is_parents() {
            return self.line(format!("put({from});\n}}"));
        }
        let to = self.next(id, "to", &labels(&data.ends[1]));
        self.put_edge(id, &from, &to);
        self.finish_edge(id, |column| format!("pop({column})"));
    }

    /// Prints the weights of an edge, and ends its line and the loop. `read` gives the expression
    /// for the edge's entry in a column.
    fn finish_edge(&mut self, id: ItemId, read: impl Fn(&str) -> String) {
        let (item, data) = (&self.spec.items[id], &self.data[id]);
        for (index, (range, weights)) in item.weights.iter().zip(&data.weights).enumerate() {
            let column = self.column(id, &format!("weights{index}"), weights);
            self.line(format!("put({});", self.within(read(&column), range)));
        }
        self.line("end_line();\n}");
    }

    fn drawn_edges(&mut self, id: ItemId, ascending: bool) {
        let (item, data, name) = (&self.spec.items[id], &self.data[id], self.name(id));
        self.line("List from, to;");
        self.spanning_tree(id);
        if let Some(graph) = item.graph() {
            let ordered = graph.goes_both_ways();
            if ordered && !data.upward.is_empty() {
                let upward = self.next(id, "upward", &data.upward);
                self.line("for (size_t e = 0; e < from.size(); e++) {");
                self.line(format!("if ({upward}) std::swap(from[e], to[e]);\n}}"));
            }
            let us = self.column(id, "from", &data.ends[0]);
            let vs = self.column(id, "to", &data.ends[1]);
            let (known, multi) = (
                format!("from, to, n, m, {us}, {vs}, {ordered}"),
                graph.multi,
            );
            self.line(match graph.bipartite {
                true => format!("more_edges_across({known}, {multi});"),
                false => format!("more_edges({known}, {}, {multi});", graph.loops),
            });
        }
        let is_turned = item.graph().is_some_and(|graph| self.mend_paths(id, graph));
        let (base, shuffled) = (item.base, self.fidelity == Fidelity::Shuffled);
        if item.is_parents() {
            return self.line(format!("for (ll e = 0; e < m; e++) put(from[e] + {base});"));
        }
        self.line("List order = indices(m);");
        if shuffled {
            self.line("scramble(order);");
        }
        if self.shuffles_labels(id) {
            // The first label stays, because solutions use it as the root.
            self.line(format!("scramble({name}_label = indices(n), 1);"));
        }
        for index in 0..item.weights.len() {
            let column = format!("{name}_weights{index}");
            self.line(format!("List {column}_here = take({column}, m);"));
        }
        self.line("for (ll e : order) {\nll u = from[e], v = to[e];");
        match item.graph().filter(|graph| graph.directed) {
            Some(graph) if graph.acyclic && !is_turned => self.line("if (u > v) std::swap(u, v);"),
            None if shuffled => self.line("if (below(2)) std::swap(u, v);"),
            _ => {}
        }
        if self.shuffles_labels(id) {
            self.line(format!("u = {name}_label[u], v = {name}_label[v];"));
        }
        if ascending {
            self.line("if (u > v) std::swap(u, v);");
        }
        self.put_edge(id, &format!("u + {base}"), &format!("v + {base}"));
        self.finish_edge(id, |column| format!("{column}_here[e]"));
    }

    /// Puts the edges of the item's spanning tree in `from` and `to`, if it needs one.
    fn spanning_tree(&mut self, id: ItemId) {
        let data = &self.data[id];
        let parents = match (&self.encodings[id], self.spec.items[id].graph()) {
            (Encoding::Parents(_), _) => {
                let parents = self.column(id, "parents", &data.parents);
                format!("parents_as_listed(n, {parents})")
            }
            (Encoding::Levels(_), _) => {
                let widths = self.column(id, "widths", &data.widths);
                let crowds = self.column(id, "crowds", &data.crowds);
                format!("parents_by_level(n, {widths}, {crowds})")
            }
            // A tree on some of the vertices is a legal forest.
            (_, Some(graph)) if graph.acyclic && !graph.directed => {
                let ends = self.column(id, "parents", &data.ends[0]);
                format!("parents_as_listed(m + 1, {ends})")
            }
            _ => return,
        };
        self.line(format!(
            "List parent = {parents};
            for (ll v = 1; v < (ll)parent.size() && v <= m; v++) {{
                from.push_back(parent[v]), to.push_back(v);
            }}"
        ));
    }
}
