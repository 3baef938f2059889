//! Shapes by their defining properties, and where queries point in them.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// A tree as an input gives it, hung from label 1 by a plain search.
struct Hung {
    neighbours: Vec<Vec<usize>>,
    parents: Vec<usize>,
    depths: Vec<usize>,
}

impl Hung {
    fn new(edges: &[Vec<i64>]) -> Hung {
        let mut neighbours = vec![Vec::new(); edges.len() + 2];
        for edge in edges {
            neighbours[edge[0] as usize].push(edge[1] as usize);
            neighbours[edge[1] as usize].push(edge[0] as usize);
        }
        let (mut parents, mut depths) = (vec![0; neighbours.len()], vec![0; neighbours.len()]);
        let mut pending = vec![1];
        while let Some(vertex) = pending.pop() {
            for &next in &neighbours[vertex] {
                if next != parents[vertex] {
                    (parents[next], depths[next]) = (vertex, depths[vertex] + 1);
                    pending.push(next);
                }
            }
        }
        Hung {
            neighbours,
            parents,
            depths,
        }
    }

    fn of(vertices: u32, choices: &str) -> Hung {
        Hung::new(
            &rows(
                "n: 1..1e6; tree(n, rooted)",
                &format!("set.n={vertices},{choices}"),
            )[1..],
        )
    }

    fn height(&self) -> usize {
        *self.depths.iter().max().unwrap()
    }

    /// Each degree that occurs, and how often.
    fn degrees(&self) -> Vec<(usize, usize)> {
        let mut counts = BTreeMap::new();
        self.neighbours[1..]
            .iter()
            .for_each(|next| *counts.entry(next.len()).or_default() += 1);
        counts.into_iter().collect()
    }

    /// The steps from each of two vertices up to their lowest common ancestor.
    fn climbs(&self, mut pair: [usize; 2]) -> [usize; 2] {
        let mut steps = [0, 0];
        while pair[0] != pair[1] {
            let deeper = usize::from(self.depths[pair[1]] > self.depths[pair[0]]);
            pair[deeper] = self.parents[pair[deeper]];
            steps[deeper] += 1;
        }
        steps
    }
}

#[test]
fn every_shape_is_a_tree_at_every_small_size() {
    let shapes = Recipe::choices().swap_remove(0);
    for spec in ["n: 1..99; tree(n)", "n: 1..99; parents(n)"].map(spec) {
        for (shape, n) in shapes
            .values
            .iter()
            .flat_map(|shape| (1..40).map(move |n| (shape, n)))
        {
            let base = Recipe::new(n as u64)
                .with("shape", shape)
                .unwrap()
                .fix("n", n);
            (0..4).for_each(|index| assert_legal(&spec, &base.swarm(&spec, index)));
            assert_legal(&spec, &base.with("arity", "4294967295").unwrap());
        }
    }
}

#[test]
fn fixed_shapes_have_their_degrees_and_heights() {
    let check = |vertices, choices, height, degrees: &[(usize, usize)]| {
        let tree = Hung::of(vertices, choices);
        assert_eq!(
            (tree.height(), &tree.degrees()[..]),
            (height, degrees),
            "{choices}"
        );
    };
    check(100, "shape=chain", 99, &[(1, 2), (2, 98)]);
    check(101, "shape=chain,root=centre", 50, &[(1, 2), (2, 99)]);
    check(100, "shape=star", 1, &[(1, 99), (99, 1)]);
    check(100, "shape=star,root=end", 2, &[(1, 99), (99, 1)]);
    check(100, "shape=double-star", 2, &[(1, 98), (50, 2)]);
    check(100, "shape=caterpillar", 50, &[(1, 50), (2, 2), (3, 48)]);
    check(100, "shape=broom", 50, &[(1, 51), (2, 48), (51, 1)]);
    check(
        100,
        "shape=broom,root=hub",
        49,
        &[(1, 51), (2, 48), (51, 1)],
    );
    check(101, "shape=spider,arity=5", 20, &[(1, 5), (2, 95), (5, 1)]);
    check(127, "shape=binary", 6, &[(1, 64), (2, 1), (3, 62)]);
    check(40, "shape=binary,arity=3", 3, &[(1, 27), (3, 1), (4, 12)]);
    check(
        151,
        "shape=stretched-binary",
        24,
        &[(1, 13), (2, 127), (3, 11)],
    );
    check(55, "shape=staircase", 9, &[(1, 10), (2, 37), (3, 8)]);
    check(16, "shape=binomial", 4, &[(1, 8), (2, 4), (3, 2), (4, 2)]);
}

#[test]
fn random_shapes_have_their_heights() {
    let height = |shape| Hung::of(40_000, &format!("shape={shape}")).height();
    assert!((15..40).contains(&height("shallow")));
    assert!((200..1200).contains(&height("random")));
    assert!((10_000..30_000).contains(&height("deep")));
    assert!(height("hook") >= 39_996);
}

#[test]
fn random_trees_are_uniform_over_cayleys_count() {
    let spec = spec("n: 5..5; tree(n)");
    for recipe in [
        Recipe::new(1),
        Recipe::new(2).with("edges", "ordered").unwrap(),
    ] {
        let mut counts = BTreeMap::new();
        for index in 0..12_500 {
            let edges = spec
                .trees(&sample(&spec, &recipe.clone().seeded(9, index)))
                .remove(0)
                .edges;
            let edges: BTreeSet<_> = edges
                .into_iter()
                .map(|[u, v]| (u.min(v), u.max(v)))
                .collect();
            *counts.entry(edges).or_insert(0i64) += 1;
        }
        assert_eq!(counts.len(), 125);
        // 124 degrees of freedom: the mean is 124, and 180 is passed once in 1,300 seeds.
        let chi_squared = counts
            .values()
            .map(|count| (count - 100).pow(2))
            .sum::<i64>()
            / 100;
        assert!(chi_squared < 180, "{chi_squared}");
    }
}

#[test]
fn labels_edge_order_and_direction_are_as_chosen() {
    let lines = |choices: &str| {
        text("n: 5..5; tree(n)", &format!("shape=caterpillar,{choices}")).replace('\n', "/")
    };
    assert_eq!(
        lines("labels=ordered,edges=ordered,direction=down"),
        "5/1 2/1 3/3 4/3 5/"
    );
    assert_eq!(
        lines("labels=ordered,edges=reversed,direction=up"),
        "5/5 3/4 3/3 1/2 1/"
    );
    assert_eq!(
        lines("labels=reversed,edges=sorted,direction=ascending"),
        "5/1 3/2 3/3 5/4 5/"
    );
    assert_eq!(
        lines("labels=ordered,edges=leaves-first,direction=down"),
        "5/1 2/3 4/3 5/1 3/"
    );
    assert_eq!(
        text("n: 7..7; parents(n)", "shape=binary,labels=dfs"),
        "7\n1 2 2 1 5 5\n"
    );
    assert_eq!(
        text("n: 7..7; parents(n)", "shape=binary,labels=bfs"),
        "7\n1 1 2 2 3 3\n"
    );
}

#[test]
fn queries_point_where_they_are_aimed() {
    let all = |choices: &str, holds: fn([usize; 2]) -> bool| {
        let rows = rows(
            "n: 1001..1001; tree(n); repeat 50 { u: 1..n, v: 1..n }",
            &format!("root=top,{choices}"),
        );
        let tree = Hung::new(&rows[1..1001]);
        for pair in &rows[1001..] {
            let mut climbs = tree.climbs([pair[0] as usize, pair[1] as usize]);
            climbs.sort_unstable();
            assert!(holds(climbs), "{choices}: {climbs:?}");
        }
    };
    all("shape=spider,arity=2,queries=across", |[short, _]| {
        short > 480
    });
    all("shape=hook,queries=across", |[short, long]| {
        short > 0 && long > 960
    });
    all("shape=chain,queries=farthest", |[_, long]| long > 930);
    all("shape=chain,queries=top", |[_, long]| long > 960);
    all("shape=random,queries=ancestors", |[short, _]| short == 0);
    all("shape=random,queries=same", |[_, long]| long == 0);
    all("shape=star,queries=hub", |[short, _]| short == 0);
    all("shape=binary,queries=leaves", |[short, long]| {
        long - short <= 1
    });
}

#[test]
fn the_most_marks_on_a_star_are_its_leaves() {
    let input = text(MARKED_TREES, "size=50,shape=star,labels=ordered,marks=most");
    assert_eq!(
        input.lines().last().unwrap(),
        format!("N{}", "W".repeat(49))
    );
}
