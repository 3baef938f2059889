//! Exact minima.

use super::*;

/// Shrinks several inputs that fail. `fails` gets their tokens, and `/` stands for a line break.
fn assert_minimum(source: &str, wanted: &str, fails: impl Fn(&[&str]) -> bool) {
    let spec = spec(source);
    let fails = |value: &Value| fails(&Vec::from_iter(text(&spec, value).split_ascii_whitespace()));
    let base = Recipe::new(1).sized(Size::UpTo(30));
    let samples = (0..5000).map(|index| sample(&spec, &base.swarm(&spec, index)));
    let starts = Vec::from_iter(samples.filter(fails).take(12));
    assert_eq!(starts.len(), 12, "{source}");
    for start in starts {
        let before = text(&spec, &start);
        let mut trial = |value: &Value| {
            if fails(value) {
                Trial::Fails
            } else {
                Trial::Passes
            }
        };
        let best = text(&spec, &spec.shrink(start, &mut trial));
        assert_eq!(
            best.trim_end().replace('\n', " / "),
            wanted,
            "from {before}"
        );
    }
}

#[test]
fn words_shrink_in_number_length_and_letters() {
    let source = r#"k: 1..2e5; words(k, 1..12, "a-z", distinct)"#;
    assert_minimum(source, "3 / a b c", |tokens| tokens.len() > 3);
    assert_minimum(source, "1 / aaaa", |tokens| {
        tokens.iter().any(|word| word.len() >= 4)
    });
    assert_minimum(source, "2 / a aa", |tokens| {
        let words = &tokens[1..];
        words
            .iter()
            .any(|a| words.iter().any(|b| a != b && a.starts_with(b)))
    });
}

#[test]
fn a_word_shrinks_within_its_pattern() {
    let number = r#"string(1..100, pattern: "[1-9][0-9]*")"#;
    assert_minimum(number, "100", |tokens| tokens[0].len() >= 3);
    assert_minimum(number, "7", |tokens| tokens[0].contains('7'));
    let address = r#"n: 1..99; string(n, pattern: "[a-z]+@([a-z][a-z])+")"#;
    assert_minimum(address, "4 / a@aa", |_| true);
    let commands = r#"q: 1..99; repeat q { string(pattern: "REMOVE|ADD|ASK") }"#;
    assert_minimum(commands, "2 / ADD / ADD", |tokens| tokens.len() > 2);
    assert_minimum(commands, "1 / REMOVE", |tokens| tokens.contains(&"REMOVE"));
}

#[test]
fn brackets_shrink_to_the_least_depth_or_width() {
    let depth = |word: &str| {
        let steps = word.chars().map(|c| if "([".contains(c) { 1 } else { -1 });
        steps
            .fold((0, 0), |(depth, most), step| {
                (depth + step, most.max(depth + step))
            })
            .1
    };
    assert_minimum("n: 2..1e6; brackets(n)", "6 / ((()))", |tokens| {
        depth(tokens[1]) >= 3
    });
    assert_minimum("brackets(2..1e6)", "()()", |tokens| {
        tokens[0].contains(")(")
    });
    assert_minimum(r#"brackets(2..99, "()[]")"#, "[()]", |tokens| {
        tokens[0].contains("[(")
    });
}

#[test]
fn a_big_integer_shrinks_to_its_threshold() {
    let number = |token: &str| token.parse::<i128>().unwrap();
    assert_minimum("big(-10^35..10^35)", "0", |_| true);
    assert_minimum("big(1..10^35)", "18446744073709551616", |t| {
        number(t[0]) >= 1 << 64
    });
    assert_minimum("big(-10^35..10^35)", "-2147483649", |t| {
        number(t[0]) < -(1 << 31)
    });
    assert_minimum("big(-10^35..-57)", "-57", |_| true);
    assert_minimum("l: big(1..10^30), big(l..10^30)", "1 1001", |t| {
        number(t[1]) - number(t[0]) >= 1000
    });
    assert_minimum("n: 1..30; big(10^(n-1)..10^n-1)", "3 / 257", |t| {
        number(t[1]) > 256
    });
}

#[test]
fn a_threshold_costs_a_few_trials_for_each_digit() {
    let spec = spec("big(1..10^38)");
    let (start, mut trials, mut last_gain) = (sample(&spec, &"size=38".parse().unwrap()), 0, 0);
    spec.shrink(start, &mut |value| {
        trials += 1;
        if text(&spec, value).trim().parse::<u128>().unwrap() < 1 << 64 {
            return Trial::Passes;
        }
        last_gain = trials;
        Trial::Fails
    });
    assert!(last_gain < 250, "{last_gain}");
}

#[test]
fn a_pick_follows_its_source() {
    let words = r#"k: 1..99; w: words(k, 1..9, "a-z"); one_of(w)"#;
    assert_minimum(words, "1 / aaa / aaa", |t| t[t.len() - 1].len() >= 3);
    let numbers = "n: 1..99; a: ints(n, 1..1e9); q: 1..99; repeat q { one_of(a) }";
    assert_minimum(numbers, "1 / 1000 / 1 / 1000", |t| {
        t[t.len() - 1].len() >= 4
    });
    let rounds = r#"n: 1..99; repeat n { name: string(1..9, "a-z") }; one_of(name)"#;
    assert_minimum(rounds, "1 / aaa / aaa", |t| t[t.len() - 1].len() >= 3);
    assert_minimum(rounds, "2 / b / a / a", |t| t[t.len() - 1] != t[1]);
}
