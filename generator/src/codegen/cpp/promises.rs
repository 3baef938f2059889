//! Writes the code that makes a redrawn graph meet `reachable`, and a redrawn grid `component`.

use super::code;
use super::program::Program;
use crate::graph::GraphRules;
use crate::model::{Expr, Interval, ItemId, Letters, Measure, Op, PathDemand};

impl Program<'_> {
    /// Whether the spec demands a path in this graph, or the lack of one.
    pub(super) fn has_path_demands(&self, id: ItemId) -> bool {
        self.spec
            .path_demands()
            .any(|demand| demand.question.graph == id)
    }

    /// Moves edges of the lists `from` and `to`, for the ends that are known before the graph.
    /// True if each edge then has its final direction.
    pub(super) fn mend_paths(&mut self, id: ItemId, rules: GraphRules) -> bool {
        let (spec, directed, mut is_turned) = (self.spec, rules.directed, false);
        let in_order = directed && !rules.goes_both_ways();
        for demand in spec
            .path_demands()
            .filter(|demand| demand.question.graph == id)
        {
            let ends = [0, 1].map(|end| code::expression(spec, demand.early_end(end)?));
            let [Some(start), Some(goal)] = ends else {
                continue;
            };
            // A DAG can be turned as a whole, and then leads only one way between two labels.
            if in_order && !std::mem::replace(&mut is_turned, true) {
                let rising = format!(
                    "{} || ({start} < {goal}) == {}",
                    rules.ascending, demand.answer
                );
                self.line(format!("turn_edges(from, to, {rising});"));
            }
            let arguments = format!("from, to, {directed}, {in_order}, {start}, {goal}");
            self.line(match demand.answer {
                true => format!("open_path({arguments});"),
                false => format!("close_path({arguments}, n);"),
            });
        }
        is_turned
    }

    /// The sets that keep a graph's edges for the numbers after it: forward, and backward.
    pub(super) fn edge_sets(&self, id: ItemId) -> Option<String> {
        let is_asked = |demand: PathDemand| {
            let is_open = self
                .spec
                .interval(&Expr::Reachable(demand.question.clone().into()))
                == Interval::MAYBE;
            let is_late = (0..2).any(|end| demand.late_end(end).is_some());
            demand.question.graph == id && demand.answer && is_open && is_late
        };
        (self.redraws() && self.spec.path_demands().any(is_asked))
            .then(|| format!("{}_edges", self.name(id)))
    }

    /// Prints the labels of an edge, and keeps it if numbers after the graph need that.
    pub(super) fn put_edge(&mut self, id: ItemId, from: &str, to: &str) {
        let (Some(sets), Some(graph)) = (self.edge_sets(id), self.spec.items[id].graph()) else {
            return self.line(format!("put({from}), put({to});"));
        };
        self.line(format!(
            "ll tail = {from};\nput_and_keep({sets}, {}, tail, {to});",
            graph.directed
        ));
    }

    /// Moves a number that is an end of a path that must exist: the first end onto an edge, and the
    /// second to where a walk from the first leads.
    pub(super) fn mend_path_end(&mut self, id: ItemId) {
        let (spec, name) = (self.spec, self.name(id));
        for (demand, end) in spec
            .path_demands()
            .flat_map(|demand| [(demand, 0), (demand, 1)])
        {
            let (question, other) = (demand.question, &demand.question.ends[1 - end]);
            let base = i128::from(spec.items[question.graph].base);
            let is_own =
                demand.answer && !demand.for_all && demand.late_end(end) == Some((id, -base));
            let Some(sets) = self.edge_sets(question.graph).filter(|_| is_own) else {
                continue;
            };
            if other.items().iter().any(|&item| item >= id) {
                self.line(format!(
                    "{name} = next_edge({sets}[{end}], {name}, 0).first;"
                ));
            } else if let Some(other) = code::expression(spec, &other.plus(base)) {
                self.line(format!(
                    "{name} = walk_from({sets}[{}], {other}, {name});",
                    1 - end
                ));
            }
        }
    }

    /// Joins or cuts the pieces of a grid, whose cells are in the list with its name.
    pub(crate) fn mend_pieces(&mut self, id: ItemId, width: &str, alphabet: &Letters) {
        let (spec, name) = (self.spec, self.name(id));
        for rule in &spec.requirements {
            let Expr::Binary(op @ (Op::Less | Op::AtMost | Op::Equal), left, right) =
                &rule.condition
            else {
                continue;
            };
            for (own, other, may_cut) in [(left, right, true), (right, left, *op == Op::Equal)] {
                let Expr::Measure(Measure::Piece { letters, .. }, grid) = &**own else {
                    continue;
                };
                let letter = |inside| {
                    alphabet
                        .as_slice()
                        .iter()
                        .find(|&&l| letters.contains(l) == inside)
                };
                let (Some(inside), Some(outside), true) =
                    (letter(true), letter(false), *grid == id)
                else {
                    continue;
                };
                let arguments = format!("{name}, {width}, {}", code::string(letters.as_slice()));
                let is_early = other.items().iter().all(|&item| item < id);
                let most = code::expression(spec, &other.plus(-i128::from(*op == Op::Less)));
                if spec.is_one_piece(id, letters) {
                    self.line(format!("join_pieces({arguments}, {inside});"));
                } else if let Some(most) = most.filter(|_| may_cut && is_early) {
                    self.line(format!("cut_pieces({arguments}, {most}, {outside});"));
                }
            }
        }
    }
}
