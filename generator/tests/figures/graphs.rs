//! `ascending` and `bipartite`.

use super::*;

/// Each mix of options that has one of the two.
fn mixes() -> impl Iterator<Item = String> {
    let names = [
        "connected",
        "directed",
        "acyclic",
        "loops",
        "multi",
        "ascending",
        "bipartite",
    ];
    let mix = move |bits: u32| {
        (0..7)
            .filter(|at| bits >> at & 1 == 1)
            .map(|at| format!(", {}", names[at]))
            .collect()
    };
    (32..128)
        .map(mix)
        .filter(|options| Spec::parse(&format!("graph(2, 1{options})")).is_ok())
}

/// Whether a walk of one edge or more leads from each vertex to each other, with labels as indices.
pub(super) fn walks(n: usize, edges: &Lines, directed: bool) -> Vec<Vec<bool>> {
    let mut leads = vec![vec![false; n + 1]; n + 1];
    for edge in edges {
        leads[edge[0] as usize][edge[1] as usize] = true;
        leads[edge[1] as usize][edge[0] as usize] |= !directed;
    }
    for via in 1..=n {
        let onward = leads[via].clone();
        for row in leads.iter_mut().filter(|row| row[via]) {
            row.iter_mut()
                .zip(&onward)
                .for_each(|(cell, more)| *cell |= more);
        }
    }
    leads
}

/// `edges` may be followed by other lines.
pub(super) fn is_graph(input: &Lines, options: &str) -> bool {
    let (n, m) = (input[0][0] as usize, input[0][1] as usize);
    let (edges, has) = (&input[1..=m], |option| options.contains(option));
    if edges.concat().iter().any(|&end| end as usize > n) {
        return false;
    }
    let key = |e: &Vec<i64>| {
        if has("directed") {
            (e[0], e[1])
        } else {
            (e[0].min(e[1]), e[0].max(e[1]))
        }
    };
    let joined = walks(n, edges, false);
    let pieces = (1..=n).filter(|&v| !joined[v][..v].contains(&true)).count();
    let is_acyclic = || match has("directed") {
        true => walks(n, edges, true)
            .iter()
            .enumerate()
            .all(|(v, row)| !row[v]),
        false => m + pieces == n,
    };
    // Each vertex takes the side opposite to a neighbour that has one.
    let mut sides = vec![0; n + 1];
    while let Some(free) = (1..=n).find(|&v| sides[v] == 0) {
        let ends = edges.iter().flat_map(|e| [(e[0], e[1]), (e[1], e[0])]);
        let next = ends
            .map(|(u, v)| (v as usize, -sides[u as usize]))
            .find(|&(v, side)| sides[v] == 0 && side != 0);
        let (vertex, side) = next.unwrap_or((free, 1));
        sides[vertex] = side;
    }
    (has("loops") || edges.iter().all(|e| e[0] != e[1]))
        && (has("multi") || BTreeSet::from_iter(edges.iter().map(key)).len() == m)
        && (!has("connected") || pieces <= 1)
        && (!has("acyclic") || is_acyclic())
        && (!has("ascending") || edges.iter().all(|e| e[0] <= e[1]))
        && (!has("bipartite")
            || edges
                .iter()
                .all(|e| sides[e[0] as usize] != sides[e[1] as usize]))
}

const TREE: &str = "n: 1..1e5, n - 1; tree(n, ascending)";

fn is_tree(input: &Lines) -> bool {
    input[0][1] == input[0][0] - 1 && is_graph(input, "connected ascending")
}

pub(super) fn small_graphs(vertices: i64, edges: usize) -> impl Iterator<Item = Vec<Vec<i64>>> {
    let counts = (1..=vertices).flat_map(move |n| (0..=edges).map(move |m| (n, m)));
    counts.flat_map(|(n, m)| fillings(&[n, m as i64], &vec![2; m], &Vec::from_iter(1..=n)))
}

#[test]
fn drawn_graphs_are_legal() {
    assert_draws_legal(TREE, &is_tree);
    for options in mixes() {
        let source = format!("n: 1..9, m: 0..99; graph(n, m{options})");
        assert_draws_legal(&source, &|input| is_graph(input, &options));
    }
}

#[test]
fn every_family_reaches_the_complete_bipartite_graph() {
    let choice = Recipe::choices()
        .into_iter()
        .find(|choice| choice.name == "graph");
    for family in choice.unwrap().values {
        let recipe = format!("size=largest,graph={family}");
        let most = |options: &str| {
            drawn(
                &format!("n: 1..61, m: 0..1e5; graph(n, m, {options})"),
                &recipe,
            )[0][1]
        };
        assert_eq!(most("bipartite, connected"), 30 * 31);
        assert_eq!(most("bipartite, directed"), 2 * 30 * 31);
        assert_eq!(most("ascending, directed"), 61 * 30);
    }
    let chain = drawn(
        "graph(4, 3, directed, ascending)",
        "shape=chain,edges=sorted",
    );
    assert_eq!(text(&chain), "1 2\n2 3\n3 4\n");
}

#[test]
fn validators_and_listings_agree_with_the_checker() {
    assert_lists(TREE, &is_tree, 9, small_graphs(4, 3));
    assert_judges(
        TREE,
        &is_tree,
        small_graphs(4, 3).step_by(3).map(|input| text(&input)),
    );
    for (index, options) in mixes().enumerate() {
        let source = format!("n: 1..3, m: 0..9; graph(n, m{options})");
        let is_legal = |input: &Lines| is_graph(input, &options);
        assert_lists(&source, &is_legal, 9, small_graphs(3, 3));
        if index % 4 == 0 && !options.contains("connected") {
            assert_judges(
                &source,
                &is_legal,
                small_graphs(3, 3).map(|input| text(&input)),
            );
        }
    }
}

#[test]
fn graphs_shrink_to_their_minimum() {
    let has_hub = |input: &Lines| {
        (1..=input[0][0]).any(|v| input[1..].iter().filter(|e| e.contains(&v)).count() > 2)
    };
    assert_eq!(minima(TREE, &is_tree, &has_hub), ["4 3 / 1 2 / 1 3 / 1 4"]);
    let shrunk = |options: &str, fails: Checker| {
        let source = format!("n: 1..1e5, m: 0..2e5; graph(n, m, {options})");
        minima(&source, &|input| is_graph(input, options), fails)
    };
    let has_cycle = |input: &Lines| !is_graph(input, "acyclic");
    assert_eq!(
        shrunk("ascending, directed", &has_cycle),
        ["3 3 / 1 2 / 1 3 / 2 3"]
    );
    assert_eq!(
        shrunk("ascending, bipartite", &has_cycle),
        ["4 4 / 1 2 / 1 3 / 2 4 / 3 4"]
    );
}

#[test]
fn look_alikes_keep_the_promises() {
    exported::assert_generators(&[
        ("tree(20000, ascending)", "", false),
        (
            "graph(9000, 20000, ascending, directed, loops, connected)",
            "",
            false,
        ),
        (
            "graph(9000, 20000, bipartite, directed, connected)",
            "",
            false,
        ),
        ("graph(1e9, 20000, bipartite, ascending)", "", false),
        ("graph(300, 22500, bipartite)", "", false),
    ]);
}

#[test]
fn mistakes_are_located_and_explained() {
    assert_faults(
        TREE,
        &[(
            "3 2\n1 2\n3 2\n",
            "line 3, column 1: the edge 3 2 has its greater vertex first",
        )],
    );
    assert_faults(
        "graph(4, 3, bipartite)",
        &[(
            "1 2\n2 3\n3 1\n",
            "line 3, column 1: the edge 3 1 closes an odd cycle",
        )],
    );
    assert_refused(&[
        ("graph(5, 7, bipartite)", "cannot have so many edges"),
        ("graph(5, 1, bipartite, loops)", "drop one"),
        ("tree(5, bipartite)", "`ascending`"),
    ]);
}
