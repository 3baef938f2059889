//! Where the vertices in queries point.

use super::table::families;
use crate::graph::{RootedTree, sorted_by};
use crate::stream::Stream;

families! {
    Queries "queries" "where vertices, and pairs of them, point" unmade 16 {
        Farthest "farthest" 2 "queries between the farthest vertices",
        Uniform "uniform" 0 "uniform queries",
        Deepest "deepest" 2 "queries at the deepest vertices",
        Across "across" 2 "queries across two legs",
        Ancestors "ancestors" 2 "queries on ancestors",
        Top "top" 1 "queries from the root",
        Hub "hub" 1 "queries at a hub",
        Leaves "leaves" 2 "queries on leaves",
        Neighbours "neighbours" 1 "queries on neighbours",
        Same "same" 1 "queries from a vertex to itself",
        Repeated "repeated" 1 "one query repeated",
        Mixed "mixed" 4 "queries of mixed kinds",
    }
}

/// The two sets of vertices that a family draws its pairs from, in one tree.
pub(crate) struct Targets {
    pub(crate) family: Queries,
    pools: [Vec<u32>; 2],
}

impl Targets {
    pub(crate) fn new(family: Queries, tree: &RootedTree, stream: &mut Stream) -> Targets {
        let all = || tree.downward.clone();
        // Pools hold many vertices, so that a solution gains nothing by caching answers.
        let deepest = |mut by_depth: Vec<u32>| {
            by_depth.split_off(by_depth.len() - by_depth.len().div_ceil(32))
        };
        let far_from_root = |tree: &RootedTree| deepest(sorted_by(&tree.downward, &tree.depths()));
        let pools = match family {
            Queries::Deepest => [far_from_root(tree), far_from_root(tree)],
            Queries::Farthest => tree.ends().map(|end| far_from_root(&tree.rerooted(end))),
            Queries::Across => legs(tree).map(deepest),
            Queries::Top => [vec![tree.root()], far_from_root(tree)],
            Queries::Hub => [vec![tree.hub()], all()],
            Queries::Ancestors => {
                let up =
                    |&vertex: &u32| Some(tree.parents[vertex as usize]).filter(|&up| up != vertex);
                let path: Vec<u32> = std::iter::successors(Some(tree.deepest()), up).collect();
                [path.clone(), path]
            }
            Queries::Leaves => {
                let sizes = tree.subtree_sizes();
                let mut leaves = all();
                leaves.retain(|&vertex| sizes[vertex as usize] == 1);
                [leaves.clone(), leaves]
            }
            Queries::Repeated => [(); 2].map(|()| vec![stream.pick(&tree.downward)]),
            Queries::Uniform | Queries::Neighbours | Queries::Same | Queries::Mixed => {
                [all(), Vec::new()]
            }
        };
        Targets { family, pools }
    }

    /// A pair of vertices. A query that has only one vertex should take the first.
    pub(crate) fn aim(&self, tree: &RootedTree, stream: &mut Stream) -> [u32; 2] {
        let first = stream.pick(&self.pools[0]);
        let parent = tree.parents[first as usize];
        let second = match self.family {
            Queries::Same => first,
            Queries::Neighbours => parent,
            Queries::Uniform => stream.pick(&self.pools[0]),
            Queries::Mixed => {
                let any = stream.pick(&self.pools[0]);
                let grandparent = tree.parents[parent as usize];
                stream.pick(&[first, parent, grandparent, tree.root(), any, any])
            }
            _ => stream.pick(&self.pools[1]),
        };
        [first, second]
    }
}

/// By ascending depth: the vertices under the highest fork's deepest child, and all the others.
fn legs(tree: &RootedTree) -> [Vec<u32>; 2] {
    let (depths, sizes) = (tree.depths(), tree.subtree_sizes());
    let mut long_leg = tree.deepest();
    // Above the highest fork, each level holds one vertex.
    let below_fork =
        |vertex: u32| (sizes[vertex as usize] + depths[vertex as usize]) as usize != sizes.len();
    while below_fork(tree.parents[long_leg as usize]) {
        long_leg = tree.parents[long_leg as usize];
    }
    if !below_fork(long_leg) {
        return [vec![long_leg], vec![tree.root()]];
    }
    let mut inside = vec![false; sizes.len()];
    for [parent, child] in tree.edges() {
        inside[child as usize] = child == long_leg || inside[parent as usize];
    }
    let by_depth = sorted_by(&tree.downward, &depths).into_iter();
    let (long, others) = by_depth.partition(|&vertex| inside[vertex as usize]);
    [long, others]
}
