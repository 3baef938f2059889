use std::collections::HashSet;

use super::*;
use crate::examples::from_manual;
use crate::{Recipe, Size, Strictness};

fn read(source: &str, text: &str) -> (Spec, Value) {
    let spec = Spec::parse(source).unwrap();
    let value = spec
        .read(text.as_bytes(), Strictness::AnyWhitespace)
        .unwrap();
    (spec, value)
}

fn text(spec: &Spec, value: &Value) -> String {
    let text = String::from_utf8(spec.to_bytes(value)).unwrap();
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn hints() -> Hints {
    Hints {
        constants: vec![7, 1000, i64::MAX],
        compared: vec![(3, 41), (i64::MIN, 1)],
        most_value: None,
        most_length: 30,
    }
}

#[test]
fn every_mutant_of_the_manuals_inputs_reads_back() {
    let (mut made, mut asked) = (0, 0);
    for (spec, input) in from_manual() {
        let donor = spec.sample(&Recipe::new(1).sized(Size::UpTo(6))).unwrap();
        let mut value = spec.read(input.as_bytes(), Strictness::Strict).unwrap();
        for index in 0..150 {
            asked += 1;
            let mutant = match index % 50 {
                46 => spec.with_multiples(&donor, 7),
                47 => spec.with_points(&donor, index as usize / 50),
                48 | 49 => spec.stretched(&donor, 3, index % 2 == 0),
                _ => spec.mutated((&value, &donor), &hints(), 1, index),
            };
            let Some(mutant) = mutant else { continue };
            let again = spec.read(&spec.to_bytes(&mutant), Strictness::Strict);
            assert_eq!(again.as_ref(), Ok(&mutant), "{}", spec.source());
            (value, made) = (mutant, made + 1);
        }
    }
    assert!(made * 10 > asked * 7, "{made} of {asked}");
}

#[test]
fn mutants_are_related_to_their_parent() {
    let (spec, value) = read("n: 1..9; ints(n, 1..1e9)", "3 120 3 4500");
    let mutants =
        (0..20_000).filter_map(|index| spec.mutated((&value, &value), &hints(), 1, index));
    let mutants: HashSet<_> = mutants.map(|mutant| text(&spec, &mutant)).collect();
    for wanted in [
        "3 125 8 4505",
        "3 120 41 4500",
        "3 120 34 500",
        "3 120 999 4500",
        "3 120 127 134",
        "3 150 50 4550",
        "5 120 3 120 3 4500",
    ] {
        assert!(mutants.contains(wanted), "{wanted}");
    }
}

#[test]
fn a_number_with_room_takes_the_change() {
    let (spec, value) = read("k: 1..99; ints(3, 1..50)", "5 10 20 45");
    let moved = |change| {
        spec.with_number_moved(&value, change)
            .map(|moved| text(&spec, &moved))
    };
    assert_eq!(moved(8).unwrap(), "5 10 28 45");
    assert_eq!(moved(60).unwrap(), "65 10 20 45");
    assert_eq!(moved(-60), None);
}

#[test]
fn two_columns_become_a_convex_figure() {
    let spec = Spec::parse("n: 40; repeat n { -1e6..1e6, -1e6..1e6 }").unwrap();
    let value = spec
        .with_points(&spec.sample(&Recipe::new(1)).unwrap(), 0)
        .unwrap();
    let numbers = Vec::from_iter(
        text(&spec, &value)
            .split(' ')
            .skip(1)
            .map(|word| word.parse::<i64>().unwrap()),
    );
    let points: &[[i64; 2]] = numbers.as_chunks().0;
    let is_left =
        |[a, b, c]: [&[i64; 2]; 3]| (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
    let is_side = |a, b| points.iter().filter(|&c| is_left([a, b, c])).count() == 38;
    assert!(points.iter().all(|a| points.iter().any(|b| is_side(a, b))));
}

#[test]
fn stretching_keeps_phases_or_periods_within_the_bounds() {
    let (spec, value) = read("q: 1..5; repeat q { 1..9, 1..9 }", "2 1 2 3 4");
    let stretched =
        |factor, in_place| text(&spec, &spec.stretched(&value, factor, in_place).unwrap());
    assert_eq!(stretched(2, true), "4 1 2 1 2 3 4 3 4");
    assert_eq!(stretched(100, false), "5 1 2 3 4 1 2 3 4 1 2");
}

#[test]
fn colliding_words_differ_and_collide_under_each_hash() {
    let spec = Spec::parse(r#"n: 1..1e5; string(n, "a-z"); string(n, "a-z")"#).unwrap();
    let plain = |length| spec.sample(&Recipe::new(1).sized(Size::UpTo(length))).ok();
    let hash = |word: &str, (base, modulus): (u64, u64)| {
        word.bytes().fold(0, |sum, letter| {
            (sum * u128::from(base) + u128::from(letter - b'a')) % u128::from(modulus)
        })
    };
    for pairs in [
        &[(31, 1_000_003)][..],
        &[(131, (1 << 61) - 1)],
        &[(131, 10_000_019), (13_331, 9_999_991)],
        &[(31, 999_983), (37, 999_983)],
    ] {
        let all = pairs
            .iter()
            .map(|&(base, modulus)| PolynomialHash::new(base, modulus).unwrap());
        let inputs = spec.with_collisions(&Vec::from_iter(all), plain);
        let collides = |input: &Value| {
            let text = text(&spec, input);
            let words = Vec::from_iter(text.split(' '));
            words[1] != words[2]
                && pairs
                    .iter()
                    .all(|&pair| hash(words[1], pair) == hash(words[2], pair))
        };
        assert!(inputs.iter().any(collides), "{pairs:?}");
    }
}
