//! `reachable`, with ends before the graph and after it.

use super::graphs::{is_graph, small_graphs, walks};
use super::*;

const OPTIONS: [&str; 10] = [
    "",
    ", directed",
    ", acyclic",
    ", directed, acyclic, connected",
    ", directed, connected, loops",
    ", directed, ascending",
    ", directed, ascending, connected",
    ", ascending, loops, multi",
    ", bipartite",
    ", bipartite, directed",
];

/// Whether the graph is legal, and each of these pairs of labels has this answer.
fn answers(input: &Lines, options: &str, pairs: &[[i64; 2]], answer: bool) -> bool {
    let (n, m) = (input[0][0] as usize, input[0][1] as usize);
    let leads = walks(n, &input[1..=m], options.contains("directed"));
    let is_right = |&[a, b]: &[i64; 2]| (a == b || leads[a as usize][b as usize]) == answer;
    is_graph(input, options) && pairs.iter().all(is_right)
}

fn first_to_last(input: &Lines, options: &str, answer: bool) -> bool {
    answers(input, options, &[[1, input[0][0]]], answer)
}

fn cases() -> impl Iterator<Item = (&'static str, &'static str, bool)> {
    OPTIONS
        .into_iter()
        .flat_map(|options| [(options, "", true), (options, "not ", false)])
}

#[test]
fn drawn_graphs_have_the_path_or_lack_it() {
    for (options, not, answer) in cases() {
        let source =
            format!("n: 1..12, m: 0..99; graph(n, m{options}); require {not}reachable(1, n)");
        assert_draws_legal(&source, &|input| first_to_last(input, options, answer));
        let source = format!(
            "n: 1..12, m: 0..20, s: 1..n, t: 1..n; graph(n, m{options}); require {not}reachable(s, t)"
        );
        assert_draws_legal(&source, &|input| {
            answers(input, options, &[[input[0][2], input[0][3]]], answer)
        });
    }
}

#[test]
fn drawn_queries_have_their_answer() {
    for (options, not, answer) in cases() {
        let source = format!(
            "n: 2..12, m: 0..20, q: 1..9; graph(n, m{options})
             repeat q {{ u: 1..n, v: 1..n; require u != v and {not}reachable(u, v) }}"
        );
        assert_draws_legal(&source, &|input| {
            let pairs = Vec::from_iter(
                input[1 + input[0][1] as usize..]
                    .iter()
                    .map(|line| [line[0], line[1]]),
            );
            pairs.iter().all(|[u, v]| u != v) && answers(input, options, &pairs, answer)
        });
    }
}

#[test]
fn one_vertex_can_be_joined_to_all() {
    for options in [
        "",
        ", directed",
        ", directed, acyclic",
        ", directed, ascending",
    ] {
        for (ends, backward) in [("1, i", false), ("i, n", true)] {
            let source = format!(
                "n: 1..12, m: 0..30; graph(n, m{options}); require all(i in 1..n: reachable({ends}))"
            );
            assert_draws_legal(&source, &|input| {
                let n = input[0][0];
                let pairs = Vec::from_iter((1..=n).map(|i| if backward { [i, n] } else { [1, i] }));
                answers(input, options, &pairs, true)
            });
        }
    }
}

/// A failed attempt would lead to other sizes.
#[test]
fn every_family_keeps_its_sizes() {
    let choice = Recipe::choices()
        .into_iter()
        .find(|choice| choice.name == "graph");
    for family in choice.unwrap().values {
        for ((options, not, _), m) in cases().flat_map(|case| [(case, 199), (case, 2000)]) {
            let source =
                format!("n: 2..200, m: 1..{m}; graph(n, m{options}); require {not}reachable(1, n)");
            let first = drawn(&source, &format!("size=largest,graph={family}")).remove(0);
            assert!(
                first == [200, m] || options == ", acyclic" && first[1] >= 198,
                "{source} {family}"
            );
        }
    }
}

#[test]
fn many_queries_on_a_sparse_graph_are_drawn_and_read() {
    for (options, not) in [
        ("", ""),
        ("", "not "),
        (", directed, acyclic", ""),
        (", directed", "not "),
    ] {
        let source = format!(
            "graph(40000, 30000{options}); repeat 40000 {{ u: 1..4e4, v: 1..4e4; require u != v and {not}reachable(u, v) }}"
        );
        let input = drawn(&source, "seed=1");
        assert!(
            BTreeSet::from_iter(&input[30_000..]).len() > 20_000,
            "{source}"
        );
    }
    let ordered =
        "graph(40000, 9000); repeat 9000 { u: 1..4e4, v: u+1..4e4; require reachable(u, v) }";
    assert_eq!(drawn(ordered, "queries=same").len(), 18_000);
    let huge = drawn(
        "graph(1e9, 3, base: 0); require reachable(5, 7e8)",
        "seed=1",
    )
    .concat();
    assert!(huge.contains(&5) && huge.contains(&700_000_000));
}

#[test]
fn validators_and_listings_agree_with_the_checker() {
    for (options, not, answer) in cases().take(4) {
        let source =
            format!("n: 1..3, m: 0..9; graph(n, m{options}); require {not}reachable(1, n)");
        assert_lists(
            &source,
            &|input| first_to_last(input, options, answer),
            9,
            small_graphs(3, 3),
        );

        let free = spec(&format!(
            "n: 1..9, m: 0..12; graph(n, m{options}); repeat 2 {{ u: 1..n, v: 1..n }}"
        ));
        let inputs = (0..1500).map(|seed| text(&draw(&free, &Recipe::new(seed))));
        let source = free
            .source()
            .replace(" }", &format!("; require {not}reachable(u, v) }}"));
        let is_legal = |input: &Lines| {
            let pairs = Vec::from_iter(input.iter().rev().take(2).map(|line| [line[0], line[1]]));
            answers(input, options, &pairs, answer)
        };
        assert_judges(&source, &is_legal, inputs);
    }
}

#[test]
fn graphs_shrink_to_their_minimum() {
    let shrunk = |not: &str, fails: Checker| {
        let source =
            format!("n: 2..1e5, m: 0..2e5; graph(n, m, directed); require {not}reachable(1, n)");
        minima(
            &source,
            &|input| first_to_last(input, "directed", not.is_empty()),
            fails,
        )
    };
    assert_eq!(shrunk("", &|_| true), ["2 1 / 1 2"]);
    assert_eq!(
        shrunk("", &|input| !input[1..].contains(&vec![1, input[0][0]])),
        ["3 2 / 1 2 / 2 3"]
    );
    assert_eq!(shrunk("not ", &|input| input.len() > 1), ["2 1 / 2 1"]);
}

#[test]
fn look_alikes_have_the_path_or_lack_it() {
    let queries = "repeat 9000 { u: 1..9000, v: 1..9000; require u != v and reachable(u, v) }";
    exported::assert_generators(&[
        (
            &format!("graph(9000, 8000, directed); {queries}"),
            "",
            false,
        ),
        (&format!("graph(9000, 500); {queries}"), "", false),
        (
            "graph(20000, 15000); require reachable(1, 20000)",
            "",
            false,
        ),
        (
            "graph(9000, 15000); require not reachable(1, 9000)",
            "",
            false,
        ),
        (
            "graph(20000, 15000, directed, acyclic); require reachable(9000, 7)",
            "",
            false,
        ),
        (
            "graph(2000, 25000, directed, connected); require not reachable(1, 2)",
            "",
            false,
        ),
        (
            "graph(2000, 25000, directed, ascending); require not reachable(1, 2000)",
            "",
            false,
        ),
    ]);
}

#[test]
fn mistakes_are_located_and_explained() {
    assert_faults(
        "graph(3, 1, directed); u: 0..3; require reachable(u, 2)",
        &[
            (
                "2 1\n1\n",
                "line 2, column 1: `reachable(u, 2)` does not hold",
            ),
            ("2 1\n0\n", "line 2, column 1: `reachable(u, 2)`"),
        ],
    );
    assert_refused(&[
        (
            "n: 2..9; require reachable(1, n); graph(n, 1)",
            "put it after the graph",
        ),
        (
            "n: 2..9; graph(n, 1, base: 0); require reachable(1, n)",
            "never a vertex",
        ),
        ("graph(3, 1); require reachable(1)", "`reachable(1, n)`"),
        (
            "graph(3, 2, connected); require not reachable(1, 3)",
            "can never hold",
        ),
    ]);
}
