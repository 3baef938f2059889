//! Lengths, budgets, fixed integers and packing.

use super::*;

const TESTS: &str = "t: 1..100; repeat t { n: 1..1000; string(n, \"a\") }; require sum(n) <= 1000";

/// The length of each test.
fn lengths(source: &str, recipe: &str) -> Vec<i64> {
    rows(source, recipe)[1..].concat()
}

#[test]
fn a_budget_is_split_as_chosen() {
    assert_eq!(lengths(TESTS, "size=largest"), [1000]);
    assert_eq!(lengths(TESTS, "size=largest,tests=most"), [10; 100]);
    assert_eq!(lengths(TESTS, "size=largest,tests=many"), [100; 10]);
    assert_eq!(
        lengths(TESTS, "size=largest,tests=tiny-then-huge"),
        [&[1; 99][..], &[901]].concat()
    );
    assert_eq!(
        lengths(TESTS, "size=largest,tests=huge-then-tiny"),
        [&[901], &[1; 99][..]].concat()
    );
    let as_many_as_the_budget = TESTS.replace("1..100;", "1..1000;");
    assert_eq!(
        lengths(&as_many_as_the_budget, "size=largest,tests=tiny-then-huge").last(),
        Some(&501)
    );
}

#[test]
fn lengths_take_their_family() {
    for (family, length) in [
        ("least", 1),
        ("nearly", 999),
        ("power", 512),
        ("above-power", 513),
        ("below-power", 511),
    ] {
        assert_eq!(
            lengths(TESTS, &format!("size=largest,sizes={family}")),
            [length]
        );
    }
}

#[test]
fn competing_lengths_are_favoured_as_chosen() {
    let grid = "r: 1..1000, c: 2..1000; require r * c <= 900; grid(r, c, \".\")";
    let graph = "n: 1..1000, m: 0..4950; graph(n, m)";
    for (source, choice, expected) in [
        (grid, "favour=first", [450, 2]),
        (grid, "favour=last", [1, 900]),
        (grid, "favour=balanced", [30, 30]),
        (graph, "density=free", [1000, 4950]),
        (graph, "density=sparse", [1000, 999]),
        (graph, "density=dense", [100, 4950]),
    ] {
        assert_eq!(
            rows(source, &format!("size=largest,{choice}"))[0],
            expected,
            "{choice}"
        );
    }
}

#[test]
fn no_length_passes_the_size() {
    for spec in USUAL.iter().map(|source| spec(source)) {
        for index in 0..200 {
            let size = 2 + index % 9;
            let recipe = Recipe::new(5).sized(Size::UpTo(size)).swarm(&spec, index);
            let value = sample(&spec, &recipe);
            let (name, length) = spec.largest_length(&value).unwrap();
            assert!(
                length <= size && spec.cases(&value) <= 3,
                "{}\n{recipe}: {name}",
                spec.source()
            );
        }
    }
}

#[test]
fn a_fixed_length_gets_a_count_of_tests_that_fits() {
    for seed in 0..30 {
        let lengths = lengths(TESTS, &format!("seed={seed},set.n=300"));
        assert!(lengths.len() <= 3 && lengths.iter().all(|&n| n == 300));
    }
    assert_eq!(
        spec(TESTS).exceeded(&Recipe::new(0).fix("n", 300)).unwrap(),
        [""; 0]
    );
}

#[test]
fn earlier_integers_adapt_to_a_fixed_one() {
    for seed in 0..30 {
        assert!(rows("n: 1..1000, k: 1..n", &format!("seed={seed},set.k=998"))[0][0] >= 998);
    }
}

#[test]
fn a_length_past_its_bound_lifts_the_budget_and_says_so() {
    let exceeded = spec(TESTS)
        .exceeded(&Recipe::new(0).fix("n", 5000))
        .unwrap();
    assert_eq!(exceeded, ["n <= 1000", "sum(n) <= 1000"]);
    assert_eq!(lengths(TESTS, "set.n=5000"), [5000]);
    assert_eq!(lengths(TESTS, "set.n=5000,set.t=2"), [5000, 5000]);
}

#[test]
fn any_fixed_value_gives_an_input_or_an_error() {
    for spec in USUAL.iter().chain(TIGHT).map(|source| spec(source)) {
        let names: Vec<&str> = spec
            .items
            .iter()
            .filter_map(|item| item.name.as_deref())
            .collect();
        for (name, value) in names
            .iter()
            .flat_map(|name| [i64::MIN, -1, 0, 3, i64::MAX].map(|value| (name, value)))
        {
            let recipe = Recipe::new(1).sized(Size::UpTo(6)).fix(name, value);
            if spec
                .exceeded(&recipe)
                .is_ok_and(|exceeded| spec.sample(&recipe).is_ok() && exceeded.is_empty())
            {
                assert_legal(&spec, &recipe);
            }
        }
    }
    let error = spec(TESTS)
        .sample(&Recipe::new(0).fix("n", 1 << 40))
        .unwrap_err();
    assert!(
        error.to_string().contains("limit of 200000000 elements"),
        "{error}"
    );
}

#[test]
fn fewer_packed_tests_are_a_prefix_of_more() {
    let (few, many) = (
        lengths(TESTS, "size=9,packed=20"),
        lengths(TESTS, "size=9,packed=5000"),
    );
    assert_eq!((few.len(), many.len()), (20, 100));
    assert!(many.starts_with(&few) && (1..=9).all(|n| many.contains(&n)));
    let tests = |cases: u32| {
        text(MARKED_TREES, &format!("size=9,packed={cases}"))
            .split_once('\n')
            .unwrap()
            .1
            .to_owned()
    };
    assert!(tests(300).starts_with(&tests(70)));
    assert_eq!(
        lengths(TESTS, "size=200,packed=100").iter().sum::<i64>(),
        1000
    );
}
