//! Large inputs, and what each family promises.

use std::collections::{HashMap, HashSet};

use super::*;

fn read_back(source: &str, recipe: &str) -> String {
    let text = generated(source, recipe);
    if let Err(error) = spec(source).read(text.as_bytes(), Strictness::Strict) {
        panic!("{source}\n{recipe}\n{error}");
    }
    text
}

#[test]
fn distinct_words_can_use_up_every_word() {
    // There are 2^17 - 2 words of up to 16 letters.
    for recipe in ["size=largest", "size=largest,words=same,letters=first"] {
        let text = read_back(r#"k: 1..2e5; words(k, 1..16, "ab", distinct)"#, recipe);
        let words = HashSet::<&str>::from_iter(text.split_ascii_whitespace().skip(1));
        assert_eq!(words.len(), (1 << 17) - 2);
    }
}

#[test]
fn distinct_rounds_can_use_up_every_token() {
    for (before, item, count) in [
        ("", r#"string(pattern: "[a-h][1-8]")"#, 64),
        ("", r#"string(1..4, pattern: "0|[1-9]\d*")"#, 10_000),
        ("", "big(-999..9000)", 10_000),
        ("a: ints(5000, 1..1e9, distinct);", "one_of(a)", 5000),
        (
            r#"w: words(5000, 1..9, "a-z", distinct);"#,
            "one_of(w)",
            5000,
        ),
    ] {
        let source = format!("{before} repeat {count} {{ x: {item} }}; require distinct(x)");
        let text = read_back(&source, "size=largest");
        assert_eq!(
            HashSet::<&str>::from_iter(text.lines().rev().take(count)).len(),
            count
        );
    }
}

#[test]
fn a_long_word_of_a_pattern_meets_a_condition_on_its_letters() {
    let source =
        r#"n: 2..9999; s: string(n, pattern: "[1-9]\d*"); require all(i in 2..n: s[i] != s[i-1])"#;
    assert!(read_back(source, "size=largest").starts_with("9999\n"));
}

#[test]
fn many_picks_are_checked_against_many_names() {
    let source = r#"n: 1..1e5; repeat n { name: string(1..9, "a-z") }; repeat n { one_of(name) }"#;
    let text = read_back(source, "size=largest,picks=in-reverse");
    let words = Vec::from_iter(text.lines().skip(1));
    assert!(words.len() == 200_000 && words.iter().eq(words.iter().rev()));
}

#[test]
fn a_long_word_has_a_length_and_counts_that_its_pattern_allows() {
    let source = r#"s: string(1..1e6, pattern: "x(ab|cd)*"); require count(s, "a") == 1000"#;
    let text = read_back(source, "size=largest");
    assert_eq!((text.len(), text.matches("ab").count()), (1_000_000, 1000));
}

#[test]
fn long_brackets_meet_a_count() {
    let source = r#"s: brackets(1..9999, "()[]"); require count(s, "[]") == 6"#;
    let text = read_back(source, "size=largest");
    assert_eq!((text.len(), text.matches(']').count()), (9999, 3));
}

#[test]
fn big_integers_that_bound_each_other_share_a_budget() {
    let source = "t: 1..500; repeat t { l: big(1..10^9999), r: big(l + 1..10^9999) }
        require sum(len(r)) <= 10000";
    assert!(read_back(source, "size=largest,tests=most").starts_with("500\n"));
}

#[test]
fn a_big_integer_can_have_a_million_digits() {
    let source = "big(-10^1000000..10^1000000)";
    let text = read_back(source, "size=largest");
    assert!((999_995..=1_000_002).contains(&text.len()));
    let nines = read_back("n: 1..1e6; big(0..10^n)", "size=largest,big=nines");
    assert!(nines == format!("1000000\n{}\n", "9".repeat(1_000_000)));
}

#[test]
fn a_size_limits_the_digits_but_a_choice_of_words_has_no_size() {
    for seed in 0..50 {
        let text = generated(
            "big(-10^99..10^99)",
            &format!("seed={seed},size=3,big=mixed"),
        );
        assert!(text.trim().len() <= 3, "{text}");
    }
    let answer = |seed| {
        generated(
            r#"string(1..9, pattern: "YES|NO")"#,
            &format!("seed={seed},size=1"),
        )
    };
    assert_eq!(HashSet::<String>::from_iter((0..20).map(answer)).len(), 2);
}

#[test]
fn big_integers_lie_where_their_family_says() {
    let values = |family: &str| {
        let text = generated(
            "repeat 200 { big(0..10^30) }",
            &format!("size=largest,big={family}"),
        );
        Vec::from_iter(text.lines().map(|line| line.parse::<i128>().unwrap()))
    };
    let is_near = |x: i128, base: i128| (0..=100).any(|k| base.saturating_pow(k).abs_diff(x) <= 2);
    let (tens, twos) = (values("powers-of-ten"), values("powers-of-two"));
    assert!(tens.iter().all(|&x| is_near(x, 10)) && tens.contains(&(10i128.pow(29) - 1)));
    assert!(twos.iter().all(|&x| is_near(x, 2)) && twos.iter().any(|&x| x >= 1 << 98));
    let boundaries = values("boundaries");
    assert!(
        [(1 << 63) - 1, 1 << 63, 1 << 64]
            .iter()
            .all(|x| boundaries.contains(x))
    );
    assert!(values("nines").iter().all(|&x| x == 10i128.pow(30) - 1));
    assert!(values("small").iter().all(|&x| x < 1000));
    assert!(
        values("ends")
            .iter()
            .all(|&x| x.min(10i128.pow(30) - x) <= 2)
    );
    let upper_half = values("uniform")
        .iter()
        .filter(|&&x| x > 10i128.pow(30) / 2)
        .count();
    assert!((70..130).contains(&upper_half));
}

#[test]
fn brackets_nest_as_their_family_says() {
    for (family, word) in [
        ("flat", "()()()()()()()"),
        ("deep", "((((((()))))))"),
        ("broom", "(((()()()())))"),
        ("caterpillar", "(()(()(()())))"),
        ("binary", "((()())(()()))"),
        ("staircase", "()(())((()))()"),
    ] {
        assert_eq!(
            generated("brackets(14)", &format!("brackets={family}")).trim(),
            word
        );
    }
    let (text, mut counts) = (
        generated("repeat 14000 { brackets(8) }", ""),
        HashMap::new(),
    );
    text.lines()
        .for_each(|word| *counts.entry(word).or_insert(0) += 1);
    assert!(counts.len() == 14 && counts.values().all(|count| (880..1120).contains(count)));
}

#[test]
fn words_relate_as_their_family_says() {
    let all_pairs = |family: &str, holds: fn(&str, &str) -> bool| {
        let text = generated(
            r#"words(30, 1..20, "a-z")"#,
            &format!("size=99,words={family}"),
        );
        let words = Vec::from_iter(text.split_ascii_whitespace());
        words.windows(2).all(|pair| holds(pair[0], pair[1]))
    };
    assert!(all_pairs("same", |a, b| a == b));
    assert!(all_pairs("sorted", |a, b| a <= b));
    assert!(all_pairs("unrelated", |a, b| a[..5] != b[..5]));
    assert!(all_pairs("shared-prefix", |a, b| a[..15] == b[..15] && a != b));
    assert!(all_pairs("shared-suffix", |a, b| a[5..] == b[5..] && a != b));
    assert!(all_pairs("prefixes", |a, b| a.starts_with(b) || b.starts_with(a)));
}

#[test]
fn a_fixed_pick_is_still_an_element() {
    let spec = spec("a: permutation(500); x: one_of(a)");
    assert!(text(&spec, &sample(&spec, &Recipe::new(1).fix("x", 77))).ends_with("\n77\n"));
    assert!(spec.sample(&Recipe::new(1).fix("x", 501)).is_err());
}
