//! `graph`: a line for each edge, with promises such as `connected` or `acyclic`.

use super::edges::{self, blame};
use super::kind::*;
use crate::enumerate::odometer::Odometer;
use crate::families::routes::{Blueprint, Route};
use crate::families::values::fill_uniform_distinct;
use crate::families::{Density, Direction, EdgeOrder, GraphFamily, Shape, Weights, trees};
use crate::families::{Labels, Root};
use crate::graph::{DisjointSets, Edge, GraphRules, MOST_VERTICES};
use crate::graph::{compact, edge_on_cycle, edge_on_odd_cycle};
use crate::model::{Bounds, MOST_ELEMENTS, Topology};
use crate::syntax::fail_with;

pub(super) const FLAGS: [&str; 7] = [
    "connected",
    "directed",
    "acyclic",
    "loops",
    "multi",
    "ascending",
    "bipartite",
];

#[derive(Debug)]
struct Graph {
    rules: GraphRules,
    flags: Vec<&'static str>,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (n, m) = (arguments.length(0)?, arguments.length(1)?);
    let [
        connected,
        directed,
        acyclic,
        loops,
        multi,
        ascending,
        bipartite,
    ] = FLAGS.map(|flag| arguments.flag(flag));
    let rules = GraphRules {
        connected,
        directed,
        acyclic,
        loops,
        multi,
        ascending,
        bipartite,
    };
    let flags = Vec::from_iter(FLAGS.into_iter().filter(|flag| arguments.flag(flag)));
    let (topology, lengths) = (Topology::Graph(rules), vec![n.clone(), m.clone()]);
    let mut item = edges::item(Graph { rules, flags }, topology, lengths, arguments)?;
    if acyclic && (loops || multi && !directed) {
        let option = if loops { "loops" } else { "multi" };
        let cause = format!("`{option}` allows a cycle, which `acyclic` forbids");
        return fail_with(arguments.span, cause, "drop one of the two");
    }
    if bipartite && loops {
        let cause = "`loops` allows a cycle of one edge, which `bipartite` forbids";
        return fail_with(arguments.span, cause, "drop one of the two");
    }
    let (fit, connect) = (m.at_most(&most_edges(rules, &n)), n.plus(-1).at_most(&m));
    item.constraints
        .push((fit, "such a graph cannot have so many edges"));
    item.constraints
        .extend(connected.then_some((connect, "too few edges to connect the vertices")));
    Ok(item)
}

/// The upper end of [`GraphRules::edge_counts`], as an expression.
pub(crate) fn most_edges(rules: GraphRules, n: &Expr) -> Expr {
    let spanning = Expr::binary(Op::Max, n.plus(-1), Expr::Constant(0));
    let ordered_pairs = Expr::binary(Op::Multiply, n.clone(), spanning.clone());
    let mut most = match (rules.directed, rules.acyclic) {
        (false, true) => spanning,
        _ if rules.bipartite => {
            let square = Expr::binary(Op::Multiply, n.clone(), n.clone());
            let pairs = Expr::binary(Op::Divide, square, Expr::Constant(4));
            let ways = 1 + i128::from(rules.goes_both_ways());
            Expr::binary(Op::Multiply, pairs, Expr::Constant(ways))
        }
        _ if rules.goes_both_ways() => ordered_pairs,
        _ => Expr::binary(Op::Divide, ordered_pairs, Expr::Constant(2)),
    };
    if rules.loops {
        most = Expr::binary(Op::Add, most, n.clone());
    }
    if rules.multi {
        most = Expr::binary(Op::Multiply, most, Expr::Constant(i64::MAX.into()));
    }
    most
}

impl Kind for Graph {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        edges::read(reader, id)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let (n, edges, graph) = (edges::check(at)?, at.edges(), self.rules);
        if !graph.loops
            && let Some(index) = edges.iter().position(|[u, v]| u == v)
        {
            return blame(at, index, "is a loop");
        }
        if graph.ascending {
            edges::check_ascending(at)?;
        }
        let keys = edges.iter().map(|&edge| graph.key(edge).map(i64::from));
        if !graph.multi
            && let Some(index) = rules::first_repeat(keys.map(|[u, v]| u * n as i64 + v))
        {
            return blame(at, index, "occurs twice");
        }
        if graph.acyclic || graph.bipartite {
            // Memory must depend on the edges that are there, not on a declared number of vertices.
            let (edges, n) = match n > 4 * edges.len() {
                true => (&compact(edges)[..], 2 * edges.len()),
                false => (edges, n),
            };
            if graph.acyclic && !graph.directed {
                edges::check_forest(at, edges, n)?;
            } else if graph.acyclic
                && let Some(index) = edge_on_cycle(edges, n)
            {
                return blame(at, index, "lies on a cycle");
            } else if graph.bipartite
                && let Some(index) = edge_on_odd_cycle(edges, n)
            {
                return blame(
                    at,
                    index,
                    "closes an odd cycle, so the graph is not bipartite",
                );
            }
        }
        if graph.connected {
            let mut components = DisjointSets::new(n);
            edges.iter().for_each(|&[u, v]| _ = components.join(u, v));
            if let Some(apart) = (1..n as u32).find(|&v| components.root(v) != components.root(0)) {
                let (first, apart) = (at.item.base, at.item.base + apart);
                let cause =
                    format!("the graph is not connected: no path joins {first} and {apart}");
                return violation(0, cause);
            }
        }
        Ok(())
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.edge_lines(at)
    }

    fn choices(&self, item: &Item, _: &ItemPlan) -> Vec<usize> {
        let mut choices = edges::choices(item);
        if self.rules.ascending {
            let fixed = [Direction::ID, Labels::ID, Root::ID];
            choices.retain(|id| !fixed[..if self.rules.directed { 3 } else { 1 }].contains(id));
        }
        choices.extend([GraphFamily::ID, Density::ID]);
        choices.extend(item.weights.first().map(|_| Weights::ID));
        choices
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let (rules, [n, m]) = (self.rules, sampler.lengths(id)?);
        if !rules.edge_counts(n).contains(&m) {
            return Err(DeadEnd::Item(id));
        } else if n > MOST_VERTICES {
            return Err(DeadEnd::TooManyVertices);
        }
        let m = sampler.reserve(m)?;
        let mut routes = sampler.routes(id, n, m as u64);
        let spread = (n > MOST_ELEMENTS).then(|| some_labels(sampler, n, m, &mut routes));
        let n = spread.as_ref().map_or(n.max(1) as usize, Vec::len) as u32;
        if rules.connected && spread.is_some() || *rules.edge_counts(n.into()).end() < m as u64 {
            return Err(DeadEnd::TooLarge);
        }
        let (choices, mut style) = (sampler.choices, sampler.choices.tree_style());
        if rules.ascending {
            style.direction = Direction::Ascending;
        }
        // Other labels would turn edges around, and break up the family's paths.
        if rules.ascending && rules.directed {
            (style.labels, style.root) = (Labels::Ordered, None);
        }
        let shaped = choices.get::<Shape>().map(|_| GraphFamily::Skeleton);
        let family = choices.get().or(shaped).unwrap_or(GraphFamily::Uniform);
        if rules.directed && style.direction == Direction::Up {
            routes.iter_mut().for_each(|route| route.ends.reverse());
        }
        let blueprint = Blueprint {
            family,
            rules,
            style,
            n,
            m,
        };
        let (mut edges, mut spanning) = blueprint.build(&routes, &mut sampler.stream);
        let mut weights = structural_weights(sampler, id, &edges)?;

        let stream = &mut sampler.stream;
        let (mut labels, root) = style.graph_labels(&spanning, stream);
        blueprint.relabel(&routes, &edges, &mut labels, stream);
        let relabel = |edges: &mut [Edge], labels: &[u32]| {
            edges
                .iter_mut()
                .flatten()
                .for_each(|end| *end = labels[*end as usize])
        };
        relabel(&mut spanning, &labels);
        relabel(&mut edges, &labels);
        spread.iter().for_each(|all| relabel(&mut edges, all));
        // A directed graph can only be reversed as a whole, or edges would coincide or close cycles.
        if !rules.directed || style.direction == Direction::Up {
            trees::direct(&mut edges, style.direction, stream);
        }
        // Every family builds from the top down, so the reverse order has the leaves first.
        let order = match style.order {
            EdgeOrder::LeavesFirst => EdgeOrder::Reversed,
            EdgeOrder::HeavyFirst => EdgeOrder::Ordered,
            order => order,
        };
        if let Some(weights) = &mut weights {
            let mut lines = Vec::from_iter(edges.into_iter().zip(std::mem::take(weights)));
            order.arrange(&mut lines, |&(edge, _)| edge, stream);
            (edges, *weights) = lines.into_iter().unzip();
        } else {
            order.arrange(&mut edges, |&edge| edge, stream);
        }
        let tree = sampler.finish_edges(id, edges, weights)?;
        (tree.spanning, tree.spread) = (Some((spanning, root)), spread);
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let ([n, m], labelled) = (lister.lengths(id)?, lister.wants_every_labelling());
        lister::demand(n <= MOST_VERTICES && self.rules.edge_counts(n).contains(&m))?;
        lister.edges(id, m, |odometer, edges| match labelled {
            true => self.list_in_any_order(odometer, (n, m), edges),
            false => self.list_in_one_order(odometer, (n, m), edges),
        })?;
        let at = lister.built.upcoming(id);
        lister::demand(self.check(&at).is_ok())?;
        // Nothing was left out only if no other order or direction gives another input.
        let has_one_way = self.rules.directed || self.rules.ascending;
        let is_fixed = |&[u, v]: &Edge| [u, v] == at.edges()[0] && (has_one_way || u == v);
        lister.every_value &= at.edges().iter().all(is_fixed);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let ((n, m), mut is_allowed) = (rebuilder.edge_counts(id)?, self.rules.edge_filter());
        let allowed = rebuilder
            .old_edges(id, n)
            .map(|(edge, old)| (edges::turned(edge, self.rules.ascending), old))
            .filter(|&(edge, _)| is_allowed(edge));
        let edges = Some(Vec::from_iter(allowed.take(m))).filter(|edges| edges.len() == m)?;
        rebuilder.add_edges(id, edges)
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        program.network(id, self.rules.ascending)
    }

    fn cpp_runtime(&self) -> &'static [&'static str] {
        &[
            include_str!("../codegen/cpp/bipartite.cpp"),
            include_str!("../codegen/cpp/paths.cpp"),
        ]
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/paths.py")]
    }

    fn python(&self, item: &Item) -> String {
        let arguments = edges::python_arguments(item);
        format!("graph({arguments}, set({:?}))", self.flags)
    }
}

/// Enough labels for `m` edges, ascending, with the first and the last of `n` among them. A graph
/// with more vertices than memory holds is built on only these. The ends of the routes are among
/// them too, and are replaced by their places there.
fn some_labels(sampler: &mut Sampler, n: u64, m: usize, routes: &mut [Route]) -> Vec<u32> {
    let last = n as i64 - 1;
    let mut labels = vec![0; (2 * m).min(MOST_ELEMENTS as usize / 2)];
    fill_uniform_distinct(&mut labels, Bounds::new(1, last - 1), &mut sampler.stream);
    labels.extend([0, last]);
    labels.extend(
        routes
            .iter()
            .flat_map(|route| route.ends)
            .flatten()
            .map(i64::from),
    );
    labels.sort_unstable();
    labels.dedup();
    for end in routes
        .iter_mut()
        .flat_map(|route| &mut route.ends)
        .flatten()
    {
        *end = labels.partition_point(|&label| label < i64::from(*end)) as u32;
    }
    labels.into_iter().map(|label| label as u32).collect()
}

/// The first weight of each edge, if the recipe makes it depend on how the graph was built.
fn structural_weights(
    sampler: &mut Sampler,
    id: ItemId,
    edges: &[Edge],
) -> Drawn<Option<Vec<i64>>> {
    let family = sampler.choices.get().unwrap_or(Weights::Values);
    if family == Weights::Values || edges.is_empty() || sampler.spec.items[id].weights.is_empty() {
        return Ok(None);
    }
    let bounds = sampler.weight_bounds(id, 0)?;
    let weight = |(&edge, place)| family.of(edge, place, bounds, &mut sampler.stream);
    Ok(Some(edges.iter().zip(0..).map(weight).collect()))
}

impl Graph {
    /// Any `m` edges in any order and direction. `None` as soon as one is not allowed.
    fn list_in_any_order(
        &self,
        odometer: &mut Odometer,
        (n, m): (u64, u64),
        edges: &mut Vec<Edge>,
    ) -> Option<()> {
        let (rules, first) = (self.rules, edges.len());
        for _ in 0..m {
            let [u, v] = [odometer.choose(n)? as u32, odometer.choose(n)? as u32];
            let is_new = || {
                edges[first..]
                    .iter()
                    .all(|&old| rules.key(old) != rules.key([u, v]))
            };
            let is_allowed = (rules.loops || u != v) && (!rules.ascending || u <= v);
            (is_allowed && (rules.multi || is_new())).then(|| edges.push([u, v]))?;
        }
        Some(())
    }

    /// Any set of `m` edges: those that point up, then those that point down, then loops.
    fn list_in_one_order(
        &self,
        odometer: &mut Odometer,
        (n, m): (u64, u64),
        edges: &mut Vec<Edge>,
    ) -> Option<()> {
        let (rules, pairs) = (self.rules, n * n.saturating_sub(1) / 2);
        let links = if rules.directed && !rules.ascending {
            2 * pairs
        } else {
            pairs
        };
        let loops = if rules.loops { n } else { 0 };
        odometer.ascend(m, links + loops, !rules.multi, |index| {
            if index >= links {
                return edges.push([(index - links) as u32; 2]);
            }
            // Counted from the last pair, the rows of the triangle hold 1, 2, 3, ... pairs.
            let from_end = pairs - 1 - index % pairs;
            let row = ((8 * from_end + 1).isqrt() - 1) / 2;
            let [u, v] = [n - 2 - row, n - 1 - (from_end - row * (row + 1) / 2)].map(|v| v as u32);
            edges.push(if index < pairs { [u, v] } else { [v, u] });
        })
    }
}
