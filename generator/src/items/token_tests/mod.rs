//! Lists of words, patterns, brackets, big integers and picks, against checkers that read plain text.

mod cases;
mod large;
mod messages;
mod minima;
mod programs;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::stream::Stream;
use crate::{Recipe, Size, Spec, Strictness, Trial, Value};
use cases::{CASES, Case};

fn spec(source: &str) -> Spec {
    Spec::parse(source).unwrap_or_else(|error| panic!("{}", error.render("spec", source)))
}

fn text(spec: &Spec, value: &Value) -> String {
    String::from_utf8(spec.to_bytes(value)).unwrap()
}

fn sample(spec: &Spec, recipe: &Recipe) -> Value {
    (spec.sample(recipe)).unwrap_or_else(|error| panic!("{}\n{recipe}\n{error}", spec.source()))
}

fn generated(source: &str, recipe: &str) -> String {
    let spec = spec(source);
    text(&spec, &sample(&spec, &recipe.parse().unwrap()))
}

fn small_samples(spec: &Spec, count: u64) -> impl Iterator<Item = Value> {
    let base =
        |index: u64| Recipe::new(1).sized(Size::UpTo([0, 1, 2, 3, 5, 8, 30][index as usize % 7]));
    (0..count).map(move |index| sample(spec, &base(index).swarm(spec, index)))
}

/// Legal inputs with a character or two inserted, dropped, or replaced.
fn mutants(spec: &Spec, count: u64) -> Vec<String> {
    let mut stream = Stream::new(5, 0);
    let mutate = |value: Value| {
        let mut bytes = spec.to_bytes(&value);
        for _ in 0..stream.below(3) {
            let (at, own) = (stream.index(bytes.len() + 1), stream.pick(b"019-ab( \n"));
            let new = *bytes.get(stream.index(bytes.len() + 2)).unwrap_or(&own);
            let end = (at + stream.index(2)).min(bytes.len());
            bytes.splice(at..end, (!stream.one_in(4)).then_some(new));
        }
        String::from_utf8(bytes).unwrap()
    };
    small_samples(spec, count).map(mutate).collect()
}

#[test]
fn every_generated_input_is_legal() {
    for case in CASES {
        let spec = spec(case.source);
        let sweep = Recipe::new(2).sized(Size::UpTo(60)).sweep(&spec);
        let others =
            ["seed=3", "size=9,packed=20", "size=9,values-up-to=2"].map(|r| r.parse().unwrap());
        let larger = sweep
            .iter()
            .chain(&others)
            .map(|recipe| sample(&spec, recipe));
        for value in small_samples(&spec, 300).chain(larger) {
            let text = text(&spec, &value);
            assert!(case.accepts(&text), "{}\n{text}", case.source);
            assert_eq!(spec.read(text.as_bytes(), Strictness::Strict), Ok(value));
        }
    }
}

#[test]
fn the_reader_accepts_exactly_the_legal_inputs() {
    for case in CASES {
        let (spec, mut refused) = (spec(case.source), 0);
        for text in mutants(&spec, 1000) {
            let read = spec.read(text.as_bytes(), Strictness::Strict);
            assert_eq!(read.is_ok(), case.accepts(&text), "{}\n{text}", case.source);
            refused += u32::from(read.is_err());
        }
        assert!((200..800).contains(&refused), "{}", case.source);
    }
}

#[test]
fn every_listed_input_and_every_shrunk_one_is_legal() {
    for case in CASES {
        let (spec, mut listed, mut stream) = (spec(case.source), 0, Stream::new(6, 0));
        let assert_legal = |value: &Value| {
            assert!(
                case.accepts(&text(&spec, value)),
                "{}\n{}",
                case.source,
                text(&spec, value)
            )
        };
        for size in 0..=4 {
            spec.enumerate(size, &mut |value| {
                assert_legal(value);
                listed += 1;
                match listed % 500 {
                    0 => ControlFlow::Break(()),
                    _ => ControlFlow::Continue(()),
                }
            });
        }
        assert!(listed > 0, "{}", case.source);
        for start in small_samples(&spec, 7) {
            spec.shrink(start, &mut |candidate| {
                assert_legal(candidate);
                if stream.one_in(6) {
                    Trial::Fails
                } else {
                    Trial::Passes
                }
            });
        }
    }
}

#[test]
fn short_inputs_are_all_listed_once() {
    // With each spec: the characters of its inputs, and the most of them before the last line feed.
    for (source, characters, longest) in [
        (r#"words(2, 1..2, "ab", distinct)"#, "ab ", 5),
        (r#"words(2, 1..3, pattern: "a(bb)*|b")"#, "ab ", 7),
        (r#"string(0..6, pattern: "(ab|c)*")"#, "abc", 6),
        (r#"string(pattern: "ab?|c")"#, "abc", 3),
        (r#"brackets(0..6, "()[]")"#, "()[]", 6),
        ("big(-12..105)", "-0123456789", 3),
        ("a: big(8..10), big(a..a+1)", "0189 ", 5),
        (r#"w: words(2, 1..2, "ab"), one_of(w)"#, "ab ", 8),
        ("repeat 2 { x: 1..3 }; one_of(x)", "123\n", 5),
    ] {
        let (spec, mut texts, mut legal) = (spec(source), vec![String::new()], BTreeSet::new());
        while let Some(start) = texts.pop() {
            let whole = format!("{start}\n");
            legal.extend(
                spec.read(whole.as_bytes(), Strictness::Strict)
                    .map(|_| whole),
            );
            let longer = characters.chars().filter(|_| start.len() < longest);
            texts.extend(longer.map(|next| format!("{start}{next}")));
        }
        let all = spec.all_shorter(4, 10_000).unwrap();
        let mut listed = Vec::from_iter(all.iter().map(|value| text(&spec, value)));
        listed.sort();
        assert_eq!(listed, Vec::from_iter(legal), "{source}");
    }
}

#[test]
fn a_listing_by_size_says_whether_it_left_anything_out() {
    for (source, size, count, is_whole) in [
        ("n: 2..100; brackets(n)", 10, 42, true),
        ("n: 2..100; brackets(n)", 9, 0, true),
        (r#"string(1..100, pattern: "[1-9][0-9]*")"#, 2, 9, false),
        (r#"string(pattern: "YES|NO")"#, 1, 2, true),
        (r#"k: 1..9; words(k, 1..2, "ab", distinct)"#, 2, 30, true),
        (r#"k: 1..9; words(k, 1..3, "ab")"#, 2, 36, false),
        ("big(0..10^100)", 1, 10, true),
        ("big(0..10^100)", 2, 3, false),
    ] {
        let mut listed = 0;
        let listing = spec(source).enumerate(size, &mut |_| {
            listed += 1;
            ControlFlow::Continue(())
        });
        assert_eq!((listed, listing.every_value), (count, is_whole), "{source}");
    }
}

#[test]
fn tests_with_these_items_are_split_and_joined() {
    let spec = spec(
        r#"t: 1..9; repeat t { n: 1..5; w: words(n, 1..3, "ab"); repeat n { x: 1..99 }; one_of(w), one_of(x) }"#,
    );
    let whole = sample(&spec, &"size=5,tests=most".parse().unwrap());
    let parts = spec.split_cases(&whole);
    assert_eq!(parts.len(), 5);
    assert_eq!(spec.pack(&parts, 9), [whole]);
}
