//! Rows that are the edges of a tree or a graph, or points in the plane.

use super::Draft;
use super::write::{Page, call};
use crate::facts::Network::{self, *};
use crate::formula::Expr;
use crate::layout::{Count, FieldId};

impl Draft<'_> {
    /// The first two columns of a loop whose columns are all integers.
    pub(super) fn ends(&self, id: usize) -> Option<[FieldId; 2]> {
        let columns = &self.lines.loops[id].columns;
        let ends = *columns.first_chunk()?;
        columns
            .iter()
            .all(|&column| self.is_integer(column))
            .then_some(ends)
    }

    /// The number of vertices and the first label, as the stated bounds of the two ends give them.
    fn stated_vertices(&self, [u, v]: [FieldId; 2]) -> Option<(Expr, i128)> {
        let ([(low, low_is_guess), (own, _)], [_, (high, is_guess)]) =
            (self.value_range(u), self.value_range(v));
        let first = low
            .constant()
            .filter(|first| (0..=1).contains(first) && !low_is_guess && !is_guess)?;
        let is_outer = |part: &&Expr| {
            !matches!(part, Expr::Field(field) if *field == u) && **part != Expr::Round
        };
        let agree = own.offset().0 == high.offset().0
            && !high.is_constant()
            && high.parts().iter().all(is_outer);
        agree.then(|| (high.plus(1 - first), first))
    }

    /// Notes one more thing about the rows of a loop. None if they cannot be that.
    pub(super) fn mark(&mut self, id: usize, mark: Network) -> Option<()> {
        let ends = self.ends(id)?;
        let Count::Of(count) = &self.lines.loops[id].count else {
            return None;
        };
        let is_one_short = count.offset().1 == -1;
        let stated = self.rounds[id]
            .vertices
            .clone()
            .or_else(|| self.stated_vertices(ends));
        let vertices = match mark {
            UnequalEnds | DistinctPairs => self.rounds[id].vertices.clone(),
            NoThreeInLine | Polygon | Convex => None,
            Tree | Connected | Acyclic
                if is_one_short && !self.rounds[id].marks.contains(&Directed) || mark == Tree =>
            {
                let least = ends
                    .iter()
                    .filter_map(|&end| self.lines.seen[end].range)
                    .min()
                    .map_or(1, |(least, _)| least);
                let own = (
                    count.plus(1),
                    stated.as_ref().map_or(least.min(1), |(_, first)| *first),
                );
                self.rounds[id].marks.insert(Tree);
                Some(
                    Some(own)
                        .filter(|own| is_one_short && stated.is_none_or(|stated| stated == *own))?,
                )
            }
            _ => Some(stated.or_else(|| self.likely_vertices(id, ends))?),
        };
        self.rounds[id].vertices = vertices;
        self.rounds[id].marks.insert(mark);
        Some(())
    }

    /// For ends with no stated bounds: the first size before them that is large enough.
    fn likely_vertices(&mut self, id: usize, [u, v]: [FieldId; 2]) -> Option<(Expr, i128)> {
        let (seen, count) = (&self.lines.seen, &self.lines.loops[id].count);
        let (own, other) = seen[u]
            .range
            .zip(seen[v].range)
            .filter(|_| self.rules[v].value.high.is_empty())?;
        let (first, last) = (own.0.min(other.0).min(1), own.1.max(other.1));
        let is_enough = |size: &FieldId| {
            seen[*size]
                .range
                .is_some_and(|(_, most)| most + first > last && most <= 4 * last + 4)
        };
        let mut sizes = self
            .scalars_before(u)
            .into_iter()
            .filter(|&size| *count != Count::Of(Expr::Field(size)));
        let size = sizes.find(is_enough).filter(|_| first >= 0)?;
        self.rules[u].guesses.insert("the vertices");
        Some((Expr::Field(size), first))
    }

    /// The item for a loop of edges or points. The inner option is None for any other loop.
    pub(super) fn figure(&self, id: usize, count: &str, page: &mut Page) -> Option<Option<String>> {
        let (rounds, columns) = (&self.rounds[id], &self.lines.loops[id].columns);
        let has = |mark| rounds.marks.contains(&mark);
        if rounds.vertices.is_none() && ![NoThreeInLine, Polygon, Convex].into_iter().any(has) {
            return Some(None);
        }
        let [u, v] = self.ends(id)?;
        let is_free = |&column: &FieldId| self.rules[column].conditions.is_empty();
        (columns.iter().all(is_free) && rounds.conditions.is_empty()).then_some(())?;
        let mut options = Vec::new();
        let mut option = |is_on: bool, text: &str| options.extend(is_on.then(|| text.to_owned()));
        let Some((vertices, first)) = &rounds.vertices else {
            let (x, y) = (
                self.values(u, page).filter(|_| columns.len() == 2)?,
                self.values(v, page)?,
            );
            option(x != y, &y);
            let is_polygon = has(Polygon) || has(Convex);
            option(has(Convex), "convex");
            option(has(NoThreeInLine) && !is_polygon, "no_three_in_line");
            option(has(NoThreeInLine) && is_polygon && !has(Convex), "strict");
            return Some(Some(call(
                if is_polygon { "polygon" } else { "points" },
                &[count, &x],
                &options,
            )));
        };
        let names_u = |bound: &Expr| bound.parts().contains(&&Expr::Field(u));
        (!self.rules[v].value.high.iter().any(names_u)).then_some(())?;
        let gap = self.rules[v]
            .value
            .low
            .iter()
            .filter(|low| names_u(low))
            .map(|low| low.offset().1)
            .max();
        option(gap.is_some(), "ascending");
        if !has(Tree) {
            let is_forest = has(Acyclic) && !has(Directed);
            option(has(Connected), "connected");
            option(
                has(Directed) || has(DistinctPairs) && !has(NoMulti) && gap.is_none(),
                "directed",
            );
            option(has(Acyclic), "acyclic");
            option(has(Bipartite), "bipartite");
            option(
                ![NoLoops, UnequalEnds, Acyclic, Bipartite]
                    .into_iter()
                    .any(has)
                    && gap != Some(1),
                "loops",
            );
            option(!has(NoMulti) && !has(DistinctPairs) && !is_forest, "multi");
        }
        option(*first == 0, "base: 0");
        self.rules[u]
            .guesses
            .iter()
            .for_each(|what| page.guess(what.replace("{}", &self.names[u])));
        for &weight in &columns[2..] {
            option(true, &format!("weights: {}", self.values(weight, page)?));
        }
        let vertices = self.text(vertices, 0)?;
        Some(Some(if has(Tree) {
            call("tree", &[&vertices], &options)
        } else {
            call("graph", &[&vertices, count], &options)
        }))
    }
}
