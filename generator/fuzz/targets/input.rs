//! Any bytes are read or refused, and what is read is written back. The first byte picks the spec.
//!
//! From `generator/`: `RUSTC_BOOTSTRAP=1 cargo fuzz run --sanitizer none input`
#![no_main]

use hackwood_generator::{Spec, Strictness};
use std::sync::LazyLock;

const SOURCES: &[&str] = &[
    r#"t: 1..9; repeat t { n: 1..5e5; tree(n); s: string(n, "WN"); require component(s, "W") <= 2 }; require sum(n) <= 5e5"#,
    r#"n: 1..1e18, q: 0..1e18; ints(n, -2^63..2^63-1); repeat q { either { "0", 0..n-1 } or { 1, l: 0..n-1, l+1..n } or { 1..9 } }"#,
    r#"n: 0..1e18; parents(n, base: 0); permutation(n); string(0..9, "()"); a: ints(n-1, 0..1e18, sorted, distinct); require max(a) < sum(a)"#,
    r#"r: 0..1e18, c: 0..1e18; g: grid(r, c, ".#"); require count(g, ".") != 1; reals(r, -9..9, digits: 3)"#,
    r#"n: 0..1e18, m: 0..1e18; graph(n, m, directed, acyclic, multi, weights: -9..n, weights: 0..1)"#,
    r#"n: 0..1e18, m: 0..1e18; graph(n, m, connected, loops, base: 0); graph(n, m/2, acyclic)"#,
];

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    SOURCES
        .iter()
        .map(|source| Spec::parse(source).unwrap())
        .collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&pick, input)) = data.split_first() else {
        return;
    };
    let spec = &SPECS[usize::from(pick) % SPECS.len()];
    let loose = spec.read(input, Strictness::AnyWhitespace);
    if let Ok(strict) = spec.read(input, Strictness::Strict) {
        assert_eq!(loose.as_ref(), Ok(&strict));
    }
    match loose {
        Ok(value) => {
            let bytes = spec.to_bytes(&value);
            assert_eq!(
                spec.to_bytes(&spec.read(&bytes, Strictness::Strict).unwrap()),
                bytes
            );
            let tokens = bytes
                .split(u8::is_ascii_whitespace)
                .filter(|token| !token.is_empty());
            assert_eq!(spec.tokens(&value), tokens.count() as u64);
            assert!(
                spec.trees(&value)
                    .iter()
                    .all(|tree| tree.edges.len() + 1 == tree.vertices)
            );
            assert_eq!(spec.pack(&spec.split_cases(&value), usize::MAX), [value]);
        }
        Err(error) => assert!(!error.cause.contains(char::is_control)),
    }
});
