//! Meets conditions with `reachable`. The graph adapts to the ends that come before it, and the
//! ends that come after it adapt to the graph.

use super::lookahead::Limits;
use super::nearest::Unknown;
use super::sampler::{Sampler, Status};
use crate::families::routes::Route;
use crate::model::{Bounds, Expr, Interval, ItemId, Reachable};

/// How many vertices are tried for one number. The general search takes over after that.
const TRIES: usize = 64;

impl Sampler<'_> {
    /// What the spec demands of a graph with `n` vertices and `m` edges.
    pub(crate) fn routes(&mut self, graph: ItemId, n: u64, m: u64) -> Vec<Route> {
        let demands = self
            .spec
            .path_demands()
            .filter(|demand| demand.question.graph == graph);
        let vertex = |end: &Expr| self.eval(end).filter(|end| (0..n.into()).contains(end));
        let routes = Vec::from_iter(demands.map(|demand| Route {
            ends: [0, 1].map(|end| Some(vertex(demand.early_end(end)?)? as u32)),
            exists: demand.answer,
            for_all: demand.for_all,
        }));
        // Each route costs several searches, so a hopeless spec gets fewer attempts.
        self.tested += 16 * (n + m) * routes.len() as u64;
        routes
    }

    pub(super) fn predict_reachable(&self, question: &Reachable) -> Option<Interval> {
        let [from, to] = question.ends.each_ref().map(|end| self.predict(end));
        let ends = [from?, to?];
        let is_drawn = self.statuses[question.graph] == Status::Done;
        if !is_drawn || !ends.iter().all(|end| end.is_single()) {
            return Some(question.interval(ends));
        }
        let answer = self
            .built
            .env
            .reaches(&self.built.value, question, ends.map(|end| end.least));
        answer.map(Interval::exactly)
    }

    /// If a number is an end of a path that must or must not exist, a value that suits that: the
    /// `target` itself if it does. It needs no search, so many rounds take linear time.
    pub(super) fn aim_along_paths(
        &mut self,
        id: ItemId,
        target: i64,
        bounds: Bounds,
    ) -> Option<i64> {
        let (demand, end, offset) = self.spec.path_demands().find_map(|demand| {
            let own = |end: usize| {
                Some((
                    demand,
                    end,
                    demand.late_end(end).filter(|own| own.0 == id)?.1,
                ))
            };
            own(0).or(own(1))
        })?;
        let (question, answer) = (demand.question, demand.answer);
        let vertices = 0..self.eval(&question.vertices)?;
        let vertex = |number: i128| vertices.contains(&number).then_some(number as u32);
        let other = &question.ends[1 - end];
        let is_decided = other.items().iter().all(|&item| item < id);
        let other = self.known(other).filter(|_| is_decided).and_then(vertex);
        (0..TRIES).find_map(|attempt| {
            let paths = self.built.env.paths(&self.built.value, question)?;
            let stream = &mut self.stream;
            let own = match (attempt, other) {
                (0, _) => vertex(i128::from(target) + offset)?,
                (_, Some(other)) => paths
                    .partner(other, 1 - end, answer, stream)
                    .unwrap_or(other),
                (_, None) => paths.candidate(end, answer, stream)?,
            };
            let partner = other
                .or_else(|| paths.partner(own, end, answer, stream))
                .unwrap_or(own);
            let suits = paths.at_a_glance([[own, partner], [partner, own]][end]) == Some(answer);
            drop(paths);
            let number = i64::try_from(i128::from(own) - offset).ok()?;
            let is_allowed = suits
                && bounds.contains(number)
                && self.allows(Unknown::Variable(id), number.into(), Limits::Hard);
            let next = demand.late_end(1 - end).filter(|_| other.is_none());
            let has_next = |(next, offset)| self.propose(next, i128::from(partner) - offset);
            (is_allowed && next.is_none_or(has_next)).then_some(number)
        })
    }

    /// Whether a later number may have this value. If so, it gets it, unless the recipe aims it.
    fn propose(&mut self, id: ItemId, value: i128) -> bool {
        if self.statuses[id] != Status::Open {
            return true;
        }
        let (own, before) = (self.predict_variable(id), self.intervals[id]);
        let is_allowed = (own.least..=own.greatest).contains(&value)
            && self.allows(Unknown::Variable(id), value, Limits::Hard);
        (self.statuses[id], self.intervals[id]) = (Status::Open, before);
        if is_allowed {
            self.states[id].target.get_or_insert(value as i64);
        }
        is_allowed
    }
}
