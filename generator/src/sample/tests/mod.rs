//! Sampling, judged by the strict reader and by what each choice promises.

mod families;
mod recipes;
mod sizes;
mod trees;

use crate::{Recipe, Size, Spec, Strictness, Value};

const MARKED_TREES: &str = r#"t: 1..50000; repeat t { n: 1..5e5; tree(n); s: string(n, "WN")
    require count(s, "N") >= 1; require component(s, "W") <= 2 }; require sum(n) <= 5e5"#;

const USUAL: &[&str] = &[
    MARKED_TREES,
    "n: 1..1e5; parents(n)",
    "n: 1..1e5; ints(n, 0..1); tree(n, rooted)",
    "n: 2..2e5, q: 0..2e5; parents(n, base: 0); repeat q { u: 0..n-1, v: 0..n-1; require u < v }",
    r#"n: 2..2e5; tree(n, weights: 1..1e9, weights: -5..5); q: 1..2e5
       repeat q { either { "1", e: 1..n-1, w: 1..1e9 } or { "2", u: 1..n, v: 1..n; require u != v } }"#,
    r#"n: 1..2e5, q: 1..2e5; ints(n, -1e18..1e18)
       repeat q { either { "0", p: 0..n-1, x: 0..1e9 } or { "1", l: 0..n-1, r: l+1..n } or { "2", l: 1..n, k: 1..n-l+1 } }"#,
    r#"string(1..5e5, "a-z"); string(0..5e5, "ab")"#,
    r#"n: 1..1e5; repeat n { s: string(1..1e6, "a-z") }; require sum(len(s)) <= 1e6"#,
    r#"r: 1..1000, c: 1..1000; require r * c <= 2e5; g: grid(r, c, ".#ST")
       require count(g, "S") == 1; require count(g, "T") == 1"#,
    "n: 2..1e5, m: 1..2e5, s: 1..n, t: 1..n; require s != t; graph(n, m, directed, weights: 0..1e9)",
    "n: 1..1e5, m: 0..2e5; graph(n, m, connected, weights: 1..1e9); q: 1..1e5; repeat q { u: 1..n, v: 1..n }",
    "n: 1..1e5, m: 0..2e5; graph(n, m, directed, acyclic, connected)",
    "n: 1..1e5, m: 0..2e5; graph(n, m, acyclic)",
    "n: 0..1e5, m: 0..2e5; graph(n, m, loops, multi, base: 0)",
    "n: 1..300, m: 0..2e5; graph(n, m, directed, loops, connected)",
    "n: 1..2e5; permutation(n, base: 0); permutation(n); ints(n, 1..1e9, distinct, sorted)",
    "t: 1..1e4; repeat t { n: 1..2e5; ints(n, 1..1e12) }; require sum(n) <= 2e5",
    "t: 1..1e4; repeat t { a: -9e18..9e18, b: a..9e18, real(0..1, digits: 6) }",
    "n: 1..2e5; repeat n { l: -1e9..1e9, r: -1e9..1e9; require l <= r }",
    "t: 1..100; repeat t { n: 1..500, m: 1..500; repeat n { ints(m, 0..n) } }",
];

const TIGHT: &[&str] = &[
    "n: 1..300; graph(n, n * (n - 1) / 2)",
    "n: 1..1e5; ints(n, 1..n, distinct)",
    "n: 1..1e5, m: 10..min(2e5, n * (n - 1) / 2); graph(n, m, connected)",
    "n: 1..1e5; require n % 2 == 0; ints(n, 1..2)",
    "n: 1..1e5, k: 0..1e5; require n % k == 0; ints(n, 1..k)",
    "n: 1..2e5, m: 2..2e5; require n * m <= 2e5; grid(n, m, \"01\")",
    "n: 1..1e5; a: ints(n, 1..1e9); b: ints(n, 1..1e9); require sum(a) <= 1e5; require sum(b) == sum(a)",
    "n: 1..1e5; a: ints(n, -9e18..9e18); require sum(a) == 0",
    "n: 1..1e5, s: 1..1e9; a: ints(n, 1..1e9, distinct); require sum(a) == s",
    "n: 1..1e5; a: ints(n, 1..1e9); require max(a) <= n; require min(a) == 1; k: 1..sum(a)",
    "t: 1..1e4; repeat t { n: 1..2e5, q: 1..2e5; ints(n, 1..9); repeat q { x: 1..n } }
     require sum(n) <= 2e5; require sum(q) <= 1e5",
    "t: 1..1e4; repeat t { n: 1..1e3, m: 1..1e3; grid(n, m, \"ab\") }; require sum(n * m) <= 1e5",
    "t: 1..1e4; repeat t { n: 1..1e5; a: ints(n, 1..1e5) }; require sum(sum(a)) <= 1e5",
    "t: 5..50; repeat t { n: 2..1e3; ints(n, 1..9) }; require sum(n) == 200",
    "t: 1..100; repeat t { q: 1..1e3; repeat q { k: 1..1e3; ints(k, 1..9) } }; require sum(k) <= 1e4",
    "n: 1..1e5; repeat n { x: 1..1e9 }; require sum(x) == 1e9",
    "n: 1..1e5, q: 1..1e5; repeat q { l: 1..n, r: l+1..n }",
    "n: 1..20; ints(2 ^ n, 0..1)",
    "a: 1..1e9, b: 1..1e9, c: 1..1e9; require a + b + c == 1e9; require a < b",
    r#"n: 1..1e5; s: string(n, "()"); require count(s, "(") == count(s, ")"); require n % 2 == 0"#,
    r#"n: 9..1e5; tree(n); s: string(n, "WN"); require count(s, "W") >= n / 2; require component(s, "W") <= 1"#,
];

fn spec(source: &str) -> Spec {
    Spec::parse(source).unwrap_or_else(|error| panic!("{}", error.render("spec", source)))
}

fn sample(spec: &Spec, recipe: &Recipe) -> Value {
    (spec.sample(recipe)).unwrap_or_else(|error| panic!("{}\n{recipe}\n{error}", spec.source()))
}

fn text(source: &str, recipe: &str) -> String {
    let spec = spec(source);
    String::from_utf8(spec.to_bytes(&sample(&spec, &recipe.parse().unwrap()))).unwrap()
}

/// The numbers on each line.
fn rows(source: &str, recipe: &str) -> Vec<Vec<i64>> {
    let numbers = |line: &str| {
        line.split(' ')
            .filter_map(|token| token.parse().ok())
            .collect()
    };
    text(source, recipe).lines().map(numbers).collect()
}

fn assert_legal(spec: &Spec, recipe: &Recipe) {
    let value = sample(spec, recipe);
    match spec.read(&spec.to_bytes(&value), Strictness::Strict) {
        Ok(read) => assert!(read == value, "{}\n{recipe}", spec.source()),
        Err(error) => panic!("{}\n{recipe}\n{error}", spec.source()),
    }
}

#[test]
fn every_small_swarm_is_legal() {
    for spec in USUAL.iter().chain(TIGHT).map(|source| spec(source)) {
        for index in 0..400 {
            let mut base = Recipe::new(1).sized(Size::UpTo([0, 1, 2, 3, 5, 8, 13, 40][index % 8]));
            if index % 7 == 0 {
                base = base.values_up_to(index as u64 % 5);
            }
            assert_legal(&spec, &base.swarm(&spec, index as u64));
        }
        assert_legal(&spec, &Recipe::new(2).sized(Size::UpTo(6)).packed(100));
    }
}

#[test]
fn every_recipe_of_a_sweep_is_legal() {
    for spec in USUAL.iter().chain(TIGHT).map(|source| spec(source)) {
        for recipe in Recipe::new(3).sized(Size::UpTo(70)).sweep(&spec) {
            assert_legal(&spec, &recipe);
        }
    }
}

#[test]
fn large_inputs_are_legal() {
    for spec in USUAL.iter().chain(TIGHT).map(|source| spec(source)) {
        assert_legal(&spec, &Recipe::new(4).sized(Size::UpTo(20_000)));
    }
}

#[test]
fn a_few_edges_among_a_billion_vertices_are_legal() {
    for options in [
        "",
        ", acyclic",
        ", directed, acyclic, weights: 1..9",
        ", loops, multi",
    ] {
        let spec = spec(&format!(
            "n: 1..1e9, m: 0..9; graph(n, m{options}); u: 1..n, v: 1..n"
        ));
        for index in 0..100 {
            let recipe = Recipe::new(1).fix("n", 1_000_000_000).swarm(&spec, index);
            assert_legal(&spec, &recipe);
        }
    }
    let error = spec("graph(3e9, 1)").sample(&Recipe::new(1)).unwrap_err();
    assert!(error.to_string().contains("2147483647 vertices"), "{error}");
}

#[test]
fn a_spec_with_no_legal_input_is_refused_by_its_condition() {
    for (source, cause) in [
        (
            "n: 1..1e9; require n * n % 4 == 2",
            "`n * n % 4 == 2` never held",
        ),
        (
            "n: 1..1e5\na: ints(n, 2..2)\nrequire sum(a) % 2 == 1",
            "(line 3 of the spec)",
        ),
        (
            "t: 1..1e4; repeat t { q: 1..1e5; repeat q { a: 1..1e9, b: 1..1e9; require 2 * a == 2 * b + 1 } }",
            "never held",
        ),
    ] {
        let error = spec(source)
            .sample(&Recipe::new(1).sized(Size::Largest))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn bytes_for_a_recipe_never_change() {
    let fnv = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    let digest = |sources: &[&str], recipes: &[String]| {
        let texts = sources
            .iter()
            .flat_map(|source| recipes.iter().map(|recipe| text(source, recipe)));
        texts.fold(0xcbf2_9ce4_8422_2325, |hash, text| {
            text.as_bytes().iter().fold(hash, fnv)
        })
    };
    // One line for each run of values that were added together. It may name a spec, after ` of `.
    let pinned = include_str!("pinned.txt");
    let digests = pinned.lines().map(|line| {
        let (recipes, _) = line.rsplit_once(' ').unwrap();
        let (choices, sources) = match recipes.split_once(" of ") {
            Some((choices, source)) => (choices, vec![source]),
            None => (recipes, [USUAL, TIGHT].concat()),
        };
        let (choice, values) = choices.split_once('=').unwrap();
        let each = values
            .split('|')
            .map(|value| format!("seed=7,size=24,{choice}={value}"));
        format!(
            "{recipes} {:016x}\n",
            digest(&sources, &each.collect::<Vec<_>>())
        )
    });
    let digests: String = digests.collect();
    assert!(digests == pinned, "the bytes have changed:\n{digests}");
}
