//! Listings against known counts, and against trying every short text on the reader.

use super::EnumerationError;
use crate::{Listing, Spec, Strictness, Value};
use std::collections::BTreeSet;
use std::ops::ControlFlow;

const TOKENS: u32 = 7;

/// The inputs of one size, each checked to be legal and new.
fn listed(source: &str, size: u64) -> (Vec<String>, Listing) {
    let spec = Spec::parse(source).unwrap();
    let mut inputs = Vec::new();
    let listing = spec.enumerate(size, &mut |value| {
        assert_eq!(spec.check(value), Ok(()), "{source}");
        inputs.push(String::from_utf8(spec.to_bytes(value)).unwrap());
        ControlFlow::Continue(())
    });
    assert_eq!(
        inputs.iter().collect::<BTreeSet<_>>().len(),
        inputs.len(),
        "{source}"
    );
    (inputs, listing)
}

fn counts(source: &str, sizes: u64) -> Vec<usize> {
    (1..=sizes)
        .map(|size| listed(source, size).0.len())
        .collect()
}

#[test]
fn of_one_size_the_inputs_with_fewer_tokens_come_first() {
    let (inputs, _) = listed("k: 0..0; n: 1..3; repeat n { l: 1..9, ints(l, 0..0) }", 3);
    let tokens = |input: &String| input.split_whitespace().count();
    assert_eq!(inputs.len(), 1 + 5 + 27);
    assert!(inputs.iter().map(tokens).is_sorted(), "{inputs:?}");
}

#[test]
fn each_tree_shape_comes_once() {
    let free = [
        1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551, 1301, 3159, 7741,
    ];
    assert_eq!(counts("n: 1..99; tree(n)", 15), free);
    let rooted = [1, 1, 2, 4, 9, 20, 48, 115, 286, 719, 1842];
    assert_eq!(counts("n: 1..99; tree(n, rooted)", 11), rooted);
    assert_eq!(counts("n: 1..99; parents(n)", 11), rooted);
}

#[test]
fn no_two_free_trees_are_isomorphic() {
    fn form(edges: &[[u32; 2]], vertex: u32, from: u32) -> String {
        let neighbours = edges
            .iter()
            .filter(|edge| edge.contains(&vertex))
            .map(|&[u, v]| u ^ v ^ vertex);
        let mut children: Vec<String> = neighbours
            .filter(|&next| next != from)
            .map(|next| form(edges, next, vertex))
            .collect();
        children.sort();
        format!("({})", children.concat())
    }
    let spec = Spec::parse("n: 1..99; tree(n)").unwrap();
    let mut forms = BTreeSet::new();
    spec.enumerate(10, &mut |value| {
        forms.insert(
            (0..10)
                .map(|root| form(&spec.trees(value)[0].edges, root, root))
                .min(),
        );
        ControlFlow::Continue(())
    });
    assert_eq!(forms.len(), 106);
}

#[test]
fn tree_tac_toe_has_its_known_numbers_of_positions() {
    let source = r#"t: 1..50000; repeat t { n: 1..5e5; tree(n); c: string(n, "WN"); require count(c, "N") >= 1
                    require component(c, "W") <= 2 }; require sum(n) <= 5e5"#;
    assert_eq!(
        counts(source, 10),
        [1, 3, 7, 25, 68, 250, 846, 3251, 12236, 50677]
    );
    assert_eq!(
        listed(source, 3).1,
        Listing {
            finished: true,
            every_value: true,
            has_tree: true
        }
    );
}

#[test]
fn other_items_come_in_their_known_numbers() {
    for (source, size, expected) in [
        ("n: 1..9; permutation(n)", 5, 120),
        ("n: 1..9; ints(n, 1..n)", 4, 256),
        ("n: 1..9; ints(n, 1..5, sorted)", 3, 35),
        ("n: 1..9; ints(n, 1..5, sorted, distinct)", 3, 10),
        ("n: 1..9; ints(n, -2..2, distinct)", 3, 60),
        (
            "string(0..9, \"ab\"); string(0..9, \"ab\")",
            2,
            7 * 7 - 3 * 3,
        ),
        ("string(0..9, \"ab\")", 0, 1),
        ("r: 1..9, c: 1..9; grid(r, c, \".#\")", 2, 4 + 4 + 16),
        (
            "n: 1..9, q: 1..1; repeat q { l: 1..n, r: l..n }; ints(n, 0)",
            6,
            21,
        ),
        ("m: 0..6; graph(4, m, connected)", 3, 16),
        ("m: 0..6; graph(4, m, directed, acyclic)", 6, 24),
        ("m: 0..6; graph(2, m, loops, multi)", 2, 6),
        ("a: 1..3, b: 1..2", 1, 6),
        ("a: 1..3, b: 1..2", 2, 0),
    ] {
        let (inputs, listing) = listed(source, size);
        assert_eq!(inputs.len(), expected, "{source}");
        assert!(listing.finished, "{source}");
        assert_eq!(listing.every_value, !source.contains("graph"), "{source}");
    }
}

#[test]
fn a_wide_range_gives_telling_values_simplest_first() {
    let (inputs, listing) = listed("n: 1..9; ints(n, -1e9..1e9)", 1);
    assert_eq!(
        inputs.concat().replace('\n', " "),
        "1 0 1 1 1 1000000000 1 -1 1 -1000000000 "
    );
    assert!(listing.finished && !listing.every_value);
}

#[test]
fn a_fruitless_listing_gives_up() {
    let (inputs, listing) = listed("n: 1..99; a: ints(n, 0..1); require sum(a) * 2 == 3", 60);
    assert!(inputs.is_empty() && !listing.finished);
}

#[test]
fn fixed_listings_count_or_say_why_not() {
    let count = |source: &str, fixed: &[(&str, i64)]| {
        let fixed: Vec<_> = fixed
            .iter()
            .map(|&(name, value)| (name.to_owned(), value))
            .collect();
        let mut count = 0;
        let end = Spec::parse(source)
            .unwrap()
            .enumerate_fixed(&fixed, &mut |_| {
                count += 1;
                ControlFlow::Continue(())
            });
        end.map(|()| count)
    };
    assert_eq!(
        count("t: 1..9; repeat t { n: 1..99; tree(n) }", &[("n", 10)]),
        Ok(106)
    );
    assert_eq!(
        count(
            "t: 1..9; repeat t { n: 1..99; tree(n) }",
            &[("n", 5), ("t", 2)]
        ),
        Ok(9)
    );
    assert_eq!(count("n: 1..9; string(n, \"a-z\")", &[("n", 2)]), Ok(676));
    assert_eq!(count("n: 1..1e6; repeat n { 7 }", &[("n", 300_000)]), Ok(1));
    assert_eq!(
        count("n: 1..9; tree(n)", &[]),
        Err(EnumerationError::NotFixed("n".into()))
    );
    assert_eq!(
        count("n: 1..9; tree(n)", &[("m", 1)]),
        Err(EnumerationError::UnknownName("m".into()))
    );
    assert_eq!(
        count("n: 1..9; tree(n)", &[("n", 10)]),
        Err(EnumerationError::Empty)
    );
    assert_eq!(
        count("a: ints(2, 1..1e9)", &[]),
        Err(EnumerationError::TooWide("a".into()))
    );
}

/// What the reader accepts of all texts with fewer than `TOKENS` tokens from 0 to 3.
fn accepted(spec: &Spec) -> Vec<Value> {
    let texts = (0..TOKENS).flat_map(|tokens| {
        (0..4u32.pow(tokens)).map(move |digits| {
            (0..tokens)
                .map(|place| ["0 ", "1 ", "2 ", "3 "][(digits >> (2 * place) & 3) as usize])
                .collect::<String>()
        })
    });
    texts
        .filter_map(|text| spec.read(text.as_bytes(), Strictness::AnyWhitespace).ok())
        .collect()
}

#[test]
fn a_listing_claims_every_value_exactly_when_it_has_every_legal_input() {
    for source in [
        "n: 1..3, m: 0..2; graph(n, m)",
        "n: 1..3, m: 0..2; graph(n, m, directed)",
        "n: 1..3; graph(n, 1, directed, loops, weights: 0..3)",
        "n: 1..3, m: 0..2; graph(n, m, loops, multi, connected)",
        "m: 0..2; graph(1, m, loops, multi)",
        "n: 0..3; permutation(n); k: 0..n",
        "n: 0..3, k: 0..3; a: ints(n, 0..3, sorted); require max(a) <= k",
        "n: 0..3; a: ints(n, 1..3, distinct); require sum(a) <= 4",
        "n: 0..2, m: 0..2; ints(n, 0..m); ints(m, n..3)",
        "n: 1..3; ints(n - 1, 0..1); string(1, \"0123\")",
        "r: 0..3; grid(r, 1, \"012\")",
        "q: 0..2; repeat q { either { \"0\" } or { \"1\", 0..q } }; 0..1",
        "either { \"0\" } or { \"1\", n: 0..3, ints(n, 0..1) } or { \"2\", m: 1..2, permutation(m) }",
        "t: 0..3; repeat t { 0..3 }",
        "n: 0..3; repeat n { 0..3 }",
    ] {
        let spec = Spec::parse(source).unwrap();
        let accepted = accepted(&spec);
        for size in 0..=3 {
            let legal: BTreeSet<String> = (accepted.iter())
                .filter(|value| spec.largest_length(value).map_or(1, |(_, size)| size) == size)
                .map(|value| String::from_utf8(spec.to_bytes(value)).unwrap())
                .collect();
            let (inputs, listing) = listed(source, size);
            let inputs = BTreeSet::from_iter(inputs);
            assert!(listing.finished && inputs.is_subset(&legal), "{source}");
            assert_eq!(
                listing.every_value,
                inputs == legal,
                "{source}, size {size}"
            );
        }
    }
    assert!(!listed("n: 1..9; tree(n); tree(n)", 3).1.every_value);
}

#[test]
fn all_shorter_is_exactly_what_the_reader_accepts() {
    for source in [
        "n: 1..3; tree(n)",
        "n: 0..3; parents(n, base: 0); permutation(n)",
        "n: 1..3, m: 0..3; graph(n, m)",
        "n: 1..3, m: 0..3; graph(n, m, directed, acyclic, multi, connected)",
        "n: 1..3, m: 0..3; graph(n, m, loops, base: 0, weights: 0..n-2)",
        "t: 1..3; repeat t { n: 0..3; ints(n, 1..3, distinct) }; require sum(n) <= 3",
        "n: 0..3, q: 0..3; repeat q { either { \"0\", 1..n } or { \"1\", l: 1..n, r: l+1..n } }",
        "n: 0..3; a: ints(2*n-1, 0..3, sorted); require min(a) < max(a) or n % 2 == 1",
        "n: 0..3, k: 0..3, 0..min(3, n/k); require k == 1 or (n-2)^k < 1",
    ] {
        let spec = Spec::parse(source).unwrap();
        let accepted: BTreeSet<_> = accepted(&spec)
            .iter()
            .map(|value| spec.to_bytes(value))
            .collect();
        let mut all: Vec<_> = spec
            .all_shorter(TOKENS.into(), accepted.len())
            .expect(source)
            .iter()
            .map(|value| spec.to_bytes(value))
            .collect();
        all.sort();
        assert_eq!(all, Vec::from_iter(accepted), "{source}");
        assert!(spec.all_shorter(TOKENS.into(), all.len() - 1).is_none());
    }
}

#[test]
fn all_shorter_is_not_put_off_by_wide_bounds() {
    let count = |source, tokens| {
        Spec::parse(source)
            .unwrap()
            .all_shorter(tokens, 1000)
            .map(|all| all.len())
    };
    assert_eq!(count("n: 1..1e5; parents(n)", 3), Some(2));
    assert_eq!(count("n: 1..1e9, k: 1..1e9; ints(n, 1..1e9)", 3), Some(0));
    assert_eq!(count("n: 1..1e9, k: 1..1e9; ints(n, 1..1e9)", 4), None);
    assert_eq!(
        count(
            "n: 2..1e9, q: 1..1e9; parents(n); repeat q { 1..n, 1..n }",
            6
        ),
        Some(4)
    );
}
