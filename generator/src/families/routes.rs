//! Makes a graph of any family have a path between two vertices, or lack one.
//!
//! Where it can, it only exchanges labels, which keeps the family's pattern. Otherwise the graph is
//! built again: around a path, or in two parts.

use super::graphs::GraphFamily;
use super::trees::Style;
use super::values::fill_uniform_distinct;
use crate::graph::{Edge, GraphRules, Paths, places};
use crate::model::Bounds;
use crate::stream::Stream;

/// How often a random choice is made before giving up on it.
const TRIES: usize = 16;

/// What a spec demands of the paths of a graph.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    /// The labels of the start and the goal, where they are known before the graph.
    pub(crate) ends: [Option<u32>; 2],
    pub(crate) exists: bool,
    /// The end that is not known stands for every vertex.
    pub(crate) for_all: bool,
}

impl Route {
    /// If every vertex must be joined to one, which end that one is.
    fn hub_end(self) -> Option<usize> {
        (0..2).find(|&end| {
            self.exists && self.for_all && self.ends[end].is_some() && self.ends[1 - end].is_none()
        })
    }
}

/// All that decides a graph, apart from chance.
#[derive(Clone, Copy)]
pub(crate) struct Blueprint {
    pub(crate) family: GraphFamily,
    pub(crate) rules: GraphRules,
    pub(crate) style: Style,
    pub(crate) n: u32,
    pub(crate) m: usize,
}

/// The edges, and a tree through all vertices. See [`GraphFamily::build`].
type Built = (Vec<Edge>, Vec<Edge>);

impl Blueprint {
    /// The vertices of such a graph keep the labels that they are built with.
    fn has_fixed_labels(self) -> bool {
        self.rules.directed && self.rules.ascending
    }

    fn around(self, planted: &[Edge], stream: &mut Stream) -> Built {
        (self.family).build(self.rules, (self.n, self.m), self.style, planted, stream)
    }

    /// A graph on which [`Blueprint::relabel`] can meet the routes.
    pub(crate) fn build(self, routes: &[Route], stream: &mut Stream) -> Built {
        let (mut built, mut planted) = (self.around(&[], stream), Vec::new());
        // Labels alone can always give a path to a graph with an edge.
        let may_need_more =
            |route: &&Route| !route.exists || route.for_all || self.has_fixed_labels();
        for route in routes.iter().filter(may_need_more) {
            let mut paths = Paths::new(self.n, &built.0, self.rules.directed);
            let fixed = route.ends[0]
                .zip(route.ends[1])
                .filter(|_| self.has_fixed_labels());
            match (route.hub_end(), fixed.map(Edge::from), route.exists) {
                (Some(end), ..) => {
                    let ends = |vertex: u32| [[0, vertex], [vertex, self.n - 1]][end];
                    if (0..self.n).all(|vertex| paths.leads(ends(vertex))) {
                        continue;
                    }
                    let (tree, _) = self.style.shape.build(self.n, self.style.arity, stream);
                    let inward = |[u, v]: Edge| [self.n - 1 - v, self.n - 1 - u];
                    planted.extend(tree.edges().map(|edge| [edge, inward(edge)][end]));
                    built = self.around(&planted, stream);
                }
                (_, Some(ends), true) if ends[0] < ends[1] && !paths.leads(ends) => {
                    planted.extend(self.rising_path(ends, stream));
                    built = self.around(&planted, stream);
                }
                (_, Some(ends), false) if ends[0] < ends[1] && paths.leads(ends) => {
                    built = self.apart(ends, stream).unwrap_or(built);
                }
                (_, None, false) if self.n > 1 && paths.is_one_component() => {
                    built = self.apart([0, self.n - 1], stream).unwrap_or(built);
                }
                _ => {}
            }
        }
        built
    }

    /// A path of random length whose labels ascend.
    fn rising_path(self, [from, to]: Edge, stream: &mut Stream) -> Vec<Edge> {
        let most = u64::from(to - from - 1).min(self.m as u64 / 2);
        let mut stops = vec![0; stream.any_magnitude(most) as usize];
        if !stops.is_empty() {
            fill_uniform_distinct(
                &mut stops,
                Bounds::new((from + 1).into(), (to - 1).into()),
                stream,
            );
        }
        stops.extend([from, to].map(i64::from));
        stops.sort_unstable();
        stops
            .windows(2)
            .map(|two| [two[0] as u32, two[1] as u32])
            .collect()
    }

    /// Two graphs of the family, one with each of these vertices. Edges between the two lead only
    /// from the second to the first. The denser the graph, the smaller the second part must be.
    fn apart(self, ends: Edge, stream: &mut Stream) -> Option<Built> {
        let mut others = Vec::from_iter((0..self.n).filter(|vertex| !ends.contains(vertex)));
        (0..=TRIES).find_map(|attempt| {
            let most = if attempt < TRIES {
                others.len() >> attempt
            } else {
                0
            };
            let taken = stream.index(most + 1);
            stream.shuffle(&mut others);
            let mut parts = [others[taken..].to_vec(), others[..taken].to_vec()];
            for (part, end) in parts.iter_mut().zip(ends) {
                part.push(end);
                part.sort_unstable();
            }
            self.in_parts(&parts, stream)
        })
    }

    fn in_parts(self, parts: &[Vec<u32>; 2], stream: &mut Stream) -> Option<Built> {
        let (rules, m, start) = (self.rules, self.m as u64, parts[1][0]);
        let [first, second] = parts
            .each_ref()
            .map(|part| rules.edge_counts(part.len() as u64));
        let spare = m.saturating_sub(first.end().saturating_add(*second.end()));
        let links = spare.max(rules.connected.into());
        let goals = parts[0]
            .iter()
            .filter(|&&goal| rules.directed && (!rules.ascending || start < goal));
        let most_links = if rules.bipartite { 1 } else { links as usize };
        let mut edges = Vec::from_iter(
            goals
                .take(most_links.min(links as usize))
                .map(|&goal| [start, goal]),
        );
        let inside = m
            .checked_sub(links)
            .filter(|_| edges.len() as u64 == links)?;
        let least = inside.saturating_sub(*second.end()).max(*first.start());
        let most = inside.checked_sub(*second.start())?.min(*first.end());
        let share = (inside * parts[0].len() as u64 / u64::from(self.n))
            .max(least)
            .min(most);
        let mut tree = vec![*edges.first().unwrap_or(&[parts[0][0], start])];
        for (part, m) in parts.iter().zip([share, inside - share]) {
            let (n, m) = (part.len() as u32, m as usize);
            let (own_edges, own_tree) = Blueprint { n, m, ..self }.around(&[], stream);
            let placed = |edge: Edge| edge.map(|end| part[end as usize]);
            edges.extend(own_edges.into_iter().map(placed));
            tree.extend(own_tree.into_iter().map(placed));
        }
        Some((edges, tree))
    }

    /// Exchanges some of the labels that the vertices are to get, so that the routes hold.
    pub(crate) fn relabel(
        self,
        routes: &[Route],
        edges: &[Edge],
        labels: &mut [u32],
        stream: &mut Stream,
    ) {
        if routes.is_empty() || self.has_fixed_labels() {
            return;
        }
        let mut paths = Paths::new(self.n, edges, self.rules.directed);
        let mut owners = places(labels, labels.len());
        // One exchange can undo another, so they are repeated.
        for route in routes
            .iter()
            .cycle()
            .take(routes.len() * routes.len().min(4))
        {
            let Some(end) = route.ends.iter().position(Option::is_some) else {
                continue;
            };
            let now = route.ends.map(|label| Some(owners[label? as usize]));
            let better = match now {
                _ if route.hub_end().is_some() => Some([0, self.n - 1]),
                [Some(from), Some(to)] if paths.leads([from, to]) == route.exists => None,
                _ => (0..TRIES).find_map(|attempt| {
                    let own = if attempt == 0 {
                        now[end]?
                    } else {
                        paths.candidate(end, route.exists, stream)?
                    };
                    let other = paths.partner(own, end, route.exists, stream)?;
                    Some([[own, other], [other, own]][end])
                }),
            };
            for (label, vertex) in route.ends.into_iter().zip(better.into_iter().flatten()) {
                if let Some(label) = label {
                    let (old_owner, old_label) = (owners[label as usize], labels[vertex as usize]);
                    labels.swap(old_owner as usize, vertex as usize);
                    owners.swap(old_label as usize, label as usize);
                }
            }
        }
    }
}
