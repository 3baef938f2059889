//! Exact minima, and the promises that every candidate keeps. Bugs read the input as text, as a
//! solution would, so they share nothing with the shrinker.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::{Recipe, Size, Strictness};

const WEIGHTED_TREE: &str = "n: 1..2e5; tree(n, weights: 1..1e9)";
const TREE_GAME: &str = r#"t: 1..50000; repeat t { n: 1..5e5; tree(n); colours: string(n, "WN");
    require count(colours, "N") >= 1; require component(colours, "W") <= 2 }; require sum(n) <= 5e5"#;

fn text(spec: &Spec, value: &Value) -> String {
    String::from_utf8(spec.to_bytes(value)).unwrap()
}

fn numbers(text: &str) -> Vec<i64> {
    let tokens = text.split_ascii_whitespace();
    tokens.filter_map(|token| token.parse().ok()).collect()
}

fn verdict(fails: bool) -> Trial {
    if fails { Trial::Fails } else { Trial::Passes }
}

/// What shrinking came to, with `/` for line breaks, and what it cost.
struct Shrunk {
    text: String,
    trials: u64,
    bytes: usize,
}

fn shrunk(spec: &Spec, start: Value, fails: &dyn Fn(&str) -> bool) -> Shrunk {
    assert!(fails(&text(spec, &start)));
    let (mut trials, mut bytes) = (0, 0);
    let best = spec.shrink(start, &mut |candidate| {
        let text = text(spec, candidate);
        trials += 1;
        bytes += text.len();
        verdict(fails(&text))
    });
    Shrunk {
        text: text(spec, &best).trim_end().replace('\n', " / "),
        trials,
        bytes,
    }
}

fn samples(spec: &Spec, size: u64) -> impl Iterator<Item = Value> {
    let base = Recipe::new(1).sized(Size::UpTo(size));
    (0..50_000).map(move |index| spec.sample(&base.swarm(spec, index)).unwrap())
}

/// The different results of shrinking many random inputs that fail.
fn minima(source: &str, size: u64, fails: &dyn Fn(&str) -> bool) -> Vec<String> {
    const STARTS: usize = 20;
    let spec = Spec::parse(source).unwrap();
    let failing = samples(&spec, size).filter(|value| fails(&text(&spec, value)));
    let results = failing.map(|start| shrunk(&spec, start, fails).text);
    let mut results = Vec::from_iter(results.take(STARTS));
    assert_eq!(results.len(), STARTS);
    results.sort();
    results.dedup();
    results
}

fn assert_minimum(source: &str, wanted: &str, fails: impl Fn(&str) -> bool) {
    assert_eq!(minima(source, 25, &fails), [wanted]);
}

/// The distance from a vertex of a weighted tree to each other, along edges in either direction
/// or only as written.
fn distances(input: &[i64], from: i64, both_ways: bool) -> HashMap<i64, i64> {
    let mut found = HashMap::from([(from, 0)]);
    for _ in 0..input[0] {
        for edge in input[1..3 * input[0] as usize - 2].chunks(3) {
            for (u, v) in [(edge[0], edge[1]), (edge[1], edge[0])] {
                if let Some(&far) = found.get(&u).filter(|_| both_ways || u == edge[0]) {
                    found.entry(v).or_insert(far + edge[2]);
                }
            }
        }
    }
    found
}

fn diameter(input: &[i64]) -> i64 {
    let farthest = |from| {
        let found = distances(input, from, true).into_iter();
        found.map(|(vertex, far)| (far, vertex)).max().unwrap()
    };
    farthest(farthest(1).1).0
}

#[test]
fn an_overflowing_sum_needs_three_edges_at_the_bound() {
    let wanted = "4 / 1 2 147483648 / 1 3 1000000000 / 2 4 1000000000";
    assert_minimum(WEIGHTED_TREE, wanted, |text| {
        diameter(&numbers(text)) > i32::MAX.into()
    });
}

#[test]
fn a_path_that_avoids_the_root_needs_four_vertices() {
    assert_minimum(WEIGHTED_TREE, "4 / 1 2 1 / 2 3 2 / 2 4 2", |text| {
        let input = numbers(text);
        let depths = distances(&input, 1, true);
        let crosses_root = |(&u, depth): (&i64, &i64)| {
            let from_u = distances(&input, u, true).into_iter();
            from_u
                .filter(|(v, far)| *far == depth + depths[v])
                .map(|(_, far)| far)
                .max()
        };
        depths.iter().filter_map(crosses_root).max() != Some(diameter(&input))
    });
}

#[test]
fn an_edge_that_points_upward_keeps_its_direction() {
    assert_minimum(WEIGHTED_TREE, "2 / 2 1 1", |text| {
        let input = numbers(text);
        distances(&input, 1, false).len() < input[0] as usize
    });
}

#[test]
fn keys_that_collide_keep_their_difference() {
    for modulus in [1 << 32, 1_000_000_007] {
        let spec = Spec::parse("t: 1..1e4; repeat t { n: 1..2e5; ints(n, 1..1e12) }").unwrap();
        for seed in 1..20 {
            let key = 7_654_321_987 * seed;
            let input = format!("2\n1\n5\n4\n9 {} 77 {key}\n", key + seed * modulus);
            let start = spec.read(input.as_bytes(), Strictness::Strict).unwrap();
            let result = shrunk(&spec, start, &|text| {
                text.lines().skip(2).step_by(2).map(numbers).any(|keys| {
                    let collides = |a: &i64| keys.iter().any(|b| a != b && (a - b) % modulus == 0);
                    keys.iter().any(collides)
                })
            });
            assert_eq!(result.text, format!("1 / 2 / 1 {}", 1 + modulus));
        }
    }
}

/// A verdict for each test that depends on local patterns and a parity, with either of two mistakes.
fn verdicts(text: &str, minds_parity: bool, clears_counts: bool) -> Vec<bool> {
    let mut lines = text.lines().skip(1);
    let (mut answers, mut inner) = (Vec::new(), Vec::new());
    while let Some(n) = lines.next().map(|line| line.parse::<usize>().unwrap()) {
        let ends = |line| Vec::from_iter(numbers(line).iter().map(|&end| end as usize - 1));
        let edges = Vec::from_iter(lines.by_ref().take(n - 1).map(ends));
        let colours = lines.next().unwrap().bytes();
        let mut degree = Vec::from_iter(colours.map(|colour| usize::from(colour == b'W')));
        let marks: usize = degree.iter().sum();
        inner.retain(|_| !clears_counts);
        inner.resize(inner.len().max(n), 0);
        (0..n).for_each(|v| inner[v] += degree[v]);
        edges.iter().flatten().for_each(|&end| degree[end] += 1);
        for edge in &edges {
            inner[edge[0]] += usize::from(degree[edge[1]] >= 2);
            inner[edge[1]] += usize::from(degree[edge[0]] >= 2);
        }
        let forks = marks + degree.iter().filter(|&&degree| degree == 3).count();
        let at_once = (0..n).any(|v| degree[v] >= 4 || (degree[v] == 3 && inner[v] >= 2));
        answers.push(at_once || (forks == 2 && (!minds_parity || (n + marks) % 2 == 1)));
    }
    answers
}

#[test]
fn a_parity_bug_leaves_its_local_minima() {
    assert_minimum(TREE_GAME, "1 / 3 / 1 2 / 1 3 / WNN", |text| {
        verdicts(text, false, true) != verdicts(text, true, true)
    });
}

#[test]
fn stale_state_bug_keeps_both_tests() {
    let fails = |text: &str| verdicts(text, true, false) != verdicts(text, true, true);
    assert_eq!(
        minima(TREE_GAME, 25, &fails),
        ["2 / 2 / 1 2 / WN / 3 / 1 2 / 1 3 / WNN"]
    );
}

#[test]
fn vertex_queries_follow_their_vertices() {
    let source = "n: 2..2e5, q: 1..2e5; parents(n); repeat q { u: 1..n, v: 1..n; require u != v }";
    assert_minimum(source, "4 1 / 1 2 3 / 1 4", |text| {
        let input = numbers(text);
        let (parents, queries) = input[2..].split_at(input[0] as usize - 1);
        let up = |&v: &i64| (v > 1).then(|| parents[v as usize - 2]);
        let mut climbs = queries.iter().map(|&v| std::iter::successors(Some(v), up));
        climbs.any(|climb| climb.count() > 3)
    });
}

#[test]
fn an_edge_query_follows_its_edge() {
    let source = "n: 2..1e5; tree(n, weights: 0..9); q: 0..1e5
                  repeat q { either { \"1\", u: 1..n } or { \"2\", e: 1..n-1, w: 0..9 } }";
    assert_minimum(source, "2 / 1 2 3 / 1 / 2 1 0", |text| {
        let lines = Vec::from_iter(text.lines().map(numbers));
        let mut queries = lines[lines[0][0] as usize + 1..].iter();
        queries.any(|query| query[0] == 2 && lines[query[1] as usize][2] >= query[2] + 3)
    });
}

#[test]
fn an_interval_keeps_its_contents() {
    let source = "n: 1..1e5, q: 1..1e5; ints(n, -50..50); repeat q { l: 0..n-1, r: l+1..n }";
    assert_minimum(source, "3 1 / -20 -50 -50 / 0 3", |text| {
        let lines = Vec::from_iter(text.lines().map(numbers));
        let sum = |ends: &Vec<i64>| lines[1][ends[0] as usize..ends[1] as usize].iter().sum();
        lines[2..].iter().map(sum).any(|sum: i64| sum <= -120)
    });
}

#[test]
fn parallel_arrays_lose_the_same_elements() {
    let source = "n: 1..1e5; ints(n, 0..99); ints(n, 0..99); ints(n - 1, 0..99); ints(2 * n, 5..6)";
    assert_minimum(source, "1 / 60 / 70 /  / 5 5", |text| {
        let lines = Vec::from_iter(text.lines().map(numbers));
        (lines[1].iter().zip(&lines[2])).any(|(&a, &b)| a >= 60 && b >= 70)
    });
}

#[test]
fn a_permutation_keeps_a_pattern_or_a_cycle() {
    let source = "n: 1..1e5; permutation(n, base: 0)";
    assert_minimum(source, "3 / 2 1 0", |text| {
        let p = &numbers(text)[1..];
        (0..p.len())
            .any(|at| p[..at].iter().any(|&x| x > p[at]) && p[at..].iter().any(|&x| x < p[at]))
    });
    assert_minimum(source, "3 / 1 2 0", |text| {
        let p = &numbers(text)[1..];
        (0..p.len()).any(|at| p[p[at] as usize] != at as i64)
    });
}

#[test]
fn a_grid_loses_rows_and_columns() {
    let source = r#"r: 1..1000, c: 1..1000; grid(r, c, ".#")"#;
    assert_minimum(source, "2 2 / #. / .#", |text| {
        let rows = Vec::from_iter(text.lines().skip(1).map(str::as_bytes));
        rows.windows(2)
            .any(|two| (two[0].iter().zip(&two[1][1..])).any(|cells| cells == (&b'#', &b'#')))
    });
}

#[test]
fn words_with_no_stated_length_are_renamed_together() {
    let source = r#"string(1..1e5, "a-z"); string(2..1e5, "a-z")"#;
    assert_minimum(source, "ab / ab", |text| {
        let (haystack, needle) = text.split_once('\n').unwrap();
        needle[..1] != needle[1..2] && haystack.contains(&needle[..2])
    });
}

#[test]
fn a_graph_shrinks_to_the_cycle_that_matters() {
    for options in ["", ", connected"] {
        let source = format!("n: 1..1e5, m: 0..2e5; graph(n, m{options})");
        assert_minimum(&source, "3 3 / 1 2 / 1 3 / 2 3", |text| {
            let input = numbers(text);
            let mut pieces = crate::graph::DisjointSets::new(input[0] as usize + 1);
            (input[2..].chunks(2)).any(|edge| pieces.join(edge[0] as u32, edge[1] as u32).is_none())
        });
    }
}

fn large(spec: &Spec, shape: &str) -> Value {
    let recipe = Recipe::new(5).with("shape", shape).unwrap();
    spec.sample(&recipe.fix("n", 100_000)).unwrap()
}

#[test]
fn three_vertices_among_a_hundred_thousand_cost_a_few_large_trials() {
    let spec = Spec::parse(WEIGHTED_TREE).unwrap();
    for shape in ["random", "chain", "star"] {
        // Two edges that meet, known by their weights.
        let start = large(&spec, shape);
        let whole = text(&spec, &start);
        let input = numbers(&whole);
        let edges = Vec::from_iter(input[1..].chunks(3));
        let meet = |a: &[i64], b: &[i64]| a != b && a[..2].iter().any(|end| b[..2].contains(end));
        let first = edges[77_777];
        let second = edges.iter().find(|edge| meet(first, edge)).unwrap();
        let result = shrunk(&spec, start, &|text| {
            let input = numbers(text);
            let find = |weight| input[1..].chunks(3).find(|edge| edge[2] == weight);
            find(first[2])
                .zip(find(second[2]))
                .is_some_and(|(a, b)| meet(a, b))
        });
        assert!(result.text.starts_with("3 / 1 2 "), "{}", result.text);
        assert!(result.bytes < 12 * whole.len(), "{shape}: {}", result.bytes);
    }
}

#[test]
fn a_threshold_with_a_parity_is_reached_in_a_few_hundred_trials() {
    let spec = Spec::parse(WEIGHTED_TREE).unwrap();
    let start = spec.sample(&Recipe::new(5).fix("n", 99_999)).unwrap();
    let result = shrunk(&spec, start, &|text| {
        let n = text.lines().count();
        n > 5000 && n % 2 == 1
    });
    assert!(result.text.starts_with("5001 / 1 2 1 / "));
    assert!(result.trials < 400, "{}", result.trials);
}

#[test]
fn two_tests_among_thousands_are_found() {
    let spec = Spec::parse(TREE_GAME).unwrap();
    let recipe = Recipe::new(9).sized(Size::UpTo(30)).packed(3000);
    let result = shrunk(&spec, spec.sample(&recipe).unwrap(), &|text| {
        verdicts(text, true, false) != verdicts(text, true, true)
    });
    assert_eq!(result.text, "2 / 2 / 1 2 / WN / 3 / 1 2 / 1 3 / WNN");
}

#[test]
fn a_deep_query_among_many_keeps_only_its_path() {
    let spec = Spec::parse("n: 2..2e5, q: 1..2e5; parents(n); repeat q { 1..n }").unwrap();
    let recipe = Recipe::new(4)
        .with("shape", "deep")
        .unwrap()
        .fix("n", 50_000);
    let start = spec.sample(&recipe.fix("q", 50_000)).unwrap();
    let result = shrunk(&spec, start, &|text| {
        let input = numbers(text);
        let (parents, queries) = input[2..].split_at(input[0] as usize - 1);
        let mut depths = vec![0, 0];
        for &parent in parents {
            depths.push(depths[parent as usize] + 1);
        }
        queries
            .iter()
            .any(|&vertex| depths[vertex as usize] >= 4096)
    });
    assert!(result.text.starts_with("4097 1 / 1 2 3 ") && result.text.ends_with(" 4096 / 4097"));
    assert!(result.trials < 500, "{}", result.trials);
}

const FORMATS: [&str; 17] = [
    TREE_GAME,
    "n: 1..1e5; colours: ints(n, 0..1); tree(n, rooted)",
    "n: 2..1e5, q: 0..1e5; parents(n, base: 0); repeat q { u: 0..n-2, v: u+1..n-1 }",
    "n: 2..1e5; tree(n, weights: 1..9, weights: -5..n); tree(n); parents(n); ints(n - 1, 1..n)",
    "n: 2..99, m: 1..200, s: 1..n, t: 1..n; require s != t; graph(n, m, directed, weights: 0..9)",
    "n: 1..99, m: 0..200; graph(n, m, directed, acyclic, connected); string(m, \"ab\")",
    "n: 1..99, m: 0..200; graph(n, m, loops, multi); permutation(n)",
    "n: 3..99; graph(n, n, connected); k: 1..n; ints(k, 1..n, distinct, sorted)",
    "n: 1..50; repeat n { ints(n, -9e18..9e18) }",
    "n: 1..50, m: 1..50; ints(n * m, 0..1); grid(n, m, \"a-c\"); x: 1..n, y: 1..m",
    "n: 0..6; ints(2 ^ n, 0..n); string(0..n, \"()\"); real(0..1, digits: 6)",
    "n: 1..99, s: n..1000; a: ints(n, 1..1000); require sum(a) == s",
    "n: 2..99; require n % 2 == 0; ints(n, 1..n, distinct); ints(n / 2, -9..-3, sorted)",
    "s: string(1..99, \"a-z\"); q: 1..99; repeat q { l: 1..len(s), r: l..len(s) }",
    "t: 1..9; repeat t { q: 0..9; repeat q { either { k: 0..9; ints(k, 1..9) } or { tree(3) } } }",
    "n: 1..1e9, m: 0..99; repeat m { u: 1..n, v: 1..n }; ints(3, 0..m)",
    "t: 2..99; repeat t { r: 1..9, c: 0..9; repeat r { string(c, \"01\") } }; require sum(r * c) <= 99",
];

#[test]
fn every_candidate_is_legal_new_and_no_longer() {
    for source in FORMATS {
        let spec = Spec::parse(source).unwrap();
        for (seed, start) in samples(&spec, 12).take(12).enumerate() {
            let (mut tokens, mut seen) =
                (spec.tokens(&start), HashSet::from([text(&spec, &start)]));
            let mut last_failure = start.clone();
            let best = spec.shrink(start, &mut |candidate| {
                let text = text(&spec, candidate);
                let read = spec.read(text.as_bytes(), Strictness::Strict);
                assert!(read.is_ok(), "{source}\n{text}");
                assert!(spec.tokens(candidate) <= tokens, "{source}\n{text}");
                // A failure with no rhyme or reason leads through every pass.
                let fails = fingerprint(&text).is_multiple_of([9, 60, 400][seed % 3]);
                assert!(seen.insert(text), "{source}");
                if seen.len() > 1500 {
                    return Trial::Stop;
                }
                if fails {
                    (tokens, last_failure) = (spec.tokens(candidate), candidate.clone());
                }
                verdict(fails)
            });
            assert_eq!(best, last_failure);
            assert!(seen.len() <= 1501);
        }
    }
}

#[test]
fn when_everything_fails_nothing_shorter_is_legal() {
    for source in FORMATS {
        let spec = Spec::parse(source).unwrap();
        for start in samples(&spec, 30).take(10) {
            let best = spec.shrink(start, &mut |_| Trial::Fails);
            let shorter = spec.all_shorter(spec.tokens(&best), 10);
            assert_eq!(
                shorter,
                Some(Vec::new()),
                "{source}\n{}",
                text(&spec, &best)
            );
        }
    }
}

fn shrunk_text(start: &str, fails: impl Fn(&str) -> bool) -> String {
    assert!(fails(start));
    let trial = &mut |candidate: &[u8]| verdict(fails(str::from_utf8(candidate).unwrap()));
    String::from_utf8(shrink_text(start.into(), trial)).unwrap()
}

#[test]
fn plain_text_loses_tokens_and_lines_with_their_counts() {
    let start = "6 4\n10 20 30 777 50 60\n1 2\n3 4\n5 600\n7 8\n";
    let result = shrunk_text(start, |text| {
        let lines = Vec::from_iter(text.lines().map(numbers));
        let [head, array, rest @ ..] = &lines[..] else {
            return false;
        };
        *head == [array.len() as i64, rest.len() as i64]
            && array.iter().any(|&x| x > 100)
            && rest.iter().any(|pair| pair.len() == 2 && pair[1] > 99)
    });
    assert_eq!(result, "1 1\n101\n0 100\n");
}

#[test]
fn plain_text_loses_letters_and_stops_when_told() {
    let result = shrunk_text("first line\nabracadabra\n", |text| text.contains("cad"));
    assert_eq!(result, "cad\n");
    let mut trials = 0;
    let untouched = shrink_text(b"1 2\n\xff\n3".to_vec(), &mut |_| {
        trials += 1;
        Trial::Stop
    });
    assert_eq!((untouched, trials), (b"1 2\n\xff\n3".to_vec(), 1));
}

#[test]
fn a_long_list_of_operations_keeps_only_the_updates_that_count_and_one_query() {
    let specs = [
        r#"q: 3000..3000; repeat q { 1..2, 1..1e6 }"#,
        r#"q: 3000..3000; repeat q { either { "1", 1..1e6 } or { "2", 1..1e6 } }"#,
    ];
    for source in specs {
        let start = Spec::parse(source).unwrap();
        let start = text(&start, &start.sample(&Recipe::new(1)).unwrap());
        let spec = Spec::parse(&source.replace("3000..", "1..")).unwrap();
        // A query is wrong once there have been 700 updates.
        let fails = |text: &str| {
            let mut kinds = numbers(text).into_iter().skip(1).step_by(2);
            kinds.by_ref().filter(|&kind| kind == 1).nth(699).is_some()
                && kinds.any(|kind| kind == 2)
        };
        let start = spec.read(start.as_bytes(), Strictness::Strict).unwrap();
        assert_eq!(
            numbers(&shrunk(&spec, start, &fails).text)[0],
            701,
            "{source}"
        );
    }
}
