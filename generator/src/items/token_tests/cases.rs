//! Specs, each with a checker that shares no code with the reader.

use std::collections::HashSet;
use std::ops::RangeInclusive;

type Lines<'a> = [Vec<&'a str>];

pub(super) struct Case {
    pub(super) source: &'static str,
    /// Gets the tokens of each line. `None` refuses.
    check: fn(&Lines) -> Option<()>,
}

impl Case {
    pub(super) fn accepts(&self, text: &str) -> bool {
        let tokens = |line| Vec::from_iter(str::split(line, ' ').filter(|_| !line.is_empty()));
        let lines = Vec::from_iter(text.lines().map(tokens));
        let is_tidy = text.ends_with('\n') && !lines.iter().flatten().any(|token| token.is_empty());
        is_tidy && (self.check)(&lines).is_some()
    }
}

fn ensure(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn integer(token: &str, range: RangeInclusive<i128>) -> Option<i128> {
    let number = token.parse().ok();
    number.filter(|number: &i128| number.to_string() == token && range.contains(number))
}

fn only<'a>(line: &[&'a str]) -> Option<&'a str> {
    ensure(line.len() == 1).map(|()| line[0])
}

fn count(line: &[&str], range: RangeInclusive<i128>) -> Option<usize> {
    Some(integer(only(line)?, range)? as usize)
}

fn is_word(word: &str, len: RangeInclusive<usize>, letters: &str) -> bool {
    len.contains(&word.len()) && word.chars().all(|letter| letters.contains(letter))
}

fn are_distinct(words: &[&str]) -> bool {
    HashSet::<&&str>::from_iter(words).len() == words.len()
}

fn is_balanced(word: &str) -> bool {
    let shorter = word.replace("()", "").replace("[]", "");
    word.is_empty() || shorter.len() < word.len() && is_balanced(&shorter)
}

/// The lines after a first one that says how many they are.
fn counted<'a, 'b>(lines: &'a Lines<'b>, range: RangeInclusive<i128>) -> Option<&'a Lines<'b>> {
    let (first, rest) = lines.split_first()?;
    ensure(count(first, range)? == rest.len()).map(|()| rest)
}

/// The one token of the second and last line, whose length the first gives.
fn measured<'a>(lines: &Lines<'a>, range: RangeInclusive<i128>) -> Option<&'a str> {
    let [len, word] = lines else { return None };
    only(word).filter(|word| Some(word.len()) == count(len, range))
}

pub(super) const CASES: &[Case] = &[
    Case {
        source: r#"k: 0..100; words(k, 1..3, "ab", distinct)"#,
        check: |lines| {
            let [k, words] = lines else { return None };
            ensure(count(k, 0..=100)? == words.len() && are_distinct(words))?;
            ensure(words.iter().all(|word| is_word(word, 1..=3, "ab")))
        },
    },
    Case {
        source: r#"k: 1..50, m: 1..4; w: words(k, m, "abc", distinct); require len(w) % 3 != 0"#,
        check: |lines| {
            let [first, words] = lines else { return None };
            let [k, m] = first[..] else { return None };
            let (k, m) = (integer(k, 1..=50)? as usize, integer(m, 1..=4)? as usize);
            ensure(words.len() == k && k % 3 != 0 && are_distinct(words))?;
            ensure(words.iter().all(|word| is_word(word, m..=m, "abc")))
        },
    },
    Case {
        source: r#"k: 1..40, words(k, 1..9, pattern: "A([ab]{2})*")"#,
        check: |lines| {
            let [line] = lines else { return None };
            let (k, words) = line.split_first()?;
            ensure(integer(k, 1..=40)? == words.len() as i128)?;
            words.iter().try_for_each(|word| {
                let rest = word.strip_prefix('A')?;
                ensure(is_word(rest, 0..=8, "ab") && rest.len() % 2 == 0)
            })
        },
    },
    Case {
        source: r#"s: string(1..100, pattern: "[1-9]\d*"); require count(s, "0") == len(s) / 2"#,
        check: |lines| {
            let [line] = lines else { return None };
            let word = only(line).filter(|word| is_word(word, 1..=100, "0123456789"))?;
            ensure(!word.starts_with('0') && word.matches('0').count() == word.len() / 2)
        },
    },
    Case {
        source: r#"n: 1..99; s: string(n, pattern: "(ab|ba|cc)+x"); require count(s, "c") <= 2"#,
        check: |lines| {
            let word = measured(lines, 3..=99)?.strip_suffix('x')?;
            let is_pair = |pair: &[u8]| matches!(pair, b"ab" | b"ba" | b"cc");
            ensure(word.as_bytes().chunks(2).all(is_pair) && word.matches('c').count() <= 2)
        },
    },
    Case {
        source: r#"q: 1..50; repeat q { string(pattern: "YES|NO"), one_of("L", "\"R?") }"#,
        check: |lines| {
            let is_legal = |line: &Vec<&str>| matches!(line[..], ["YES" | "NO", "L" | "\"R?"]);
            ensure(counted(lines, 1..=50)?.iter().all(is_legal))
        },
    },
    Case {
        source: "n: 1..99; brackets(n)",
        check: |lines| {
            ensure(
                measured(lines, 1..=99).is_some_and(|w| is_word(w, 1..=99, "()") && is_balanced(w)),
            )
        },
    },
    Case {
        source: r#"t: 1..9; repeat t { s: brackets(0..41, "()[]") }; require sum(len(s)) <= 51"#,
        check: |lines| {
            let words = counted(lines, 1..=9)?;
            ensure(
                words.iter().all(|line| line.len() <= 1) && words.concat().concat().len() <= 51,
            )?;
            ensure(
                words
                    .iter()
                    .flatten()
                    .all(|word| word.len() <= 41 && is_balanced(word)),
            )
        },
    },
    Case {
        source: "l: big(-2^100..1e30 - 1), r: big(l + 1..10^30)",
        check: |lines| {
            let [line] = lines else { return None };
            let [l, r] = line[..] else { return None };
            let l = integer(l, -(1 << 100)..=10i128.pow(30) - 1)?;
            integer(r, l + 1..=10i128.pow(30)).map(drop)
        },
    },
    Case {
        source: "n: 1..30; big(10^(n-1)..10^n - 1)",
        check: |lines| integer(measured(lines, 1..=30)?, 1..=i128::MAX).map(drop),
    },
    Case {
        source: "n: 0..40, k: -5..5; big(k - 3^n * 7..k * k)",
        check: |lines| {
            let [first, second] = lines else { return None };
            let [n, k] = first[..] else { return None };
            let (n, k) = (integer(n, 0..=40)?, integer(k, -5..=5)?);
            integer(only(second)?, k - 3i128.pow(n as u32) * 7..=k * k).map(drop)
        },
    },
    Case {
        source: r#"k: 1..30; w: words(k, 1..4, "ab"); q: 1..30; repeat q { one_of(w) }"#,
        check: |lines| {
            let [k, words, rest @ ..] = lines else {
                return None;
            };
            ensure(count(k, 1..=30)? == words.len())?;
            ensure(words.iter().all(|word| is_word(word, 1..=4, "ab")))?;
            let is_there = |line: &Vec<&str>| only(line).is_some_and(|word| words.contains(&word));
            ensure(counted(rest, 1..=30)?.iter().all(is_there))
        },
    },
    Case {
        source: "n: 0..30; a: ints(n, -9..99); x: one_of(a), y: one_of(a), 0..y-x; require x < y",
        check: |lines| {
            let [n, all, last] = lines else { return None };
            let [x, y, z] = last[..] else { return None };
            ensure(count(n, 0..=30)? == all.len() && all.contains(&x) && all.contains(&y))?;
            all.iter()
                .try_for_each(|token| integer(token, -9..=99).map(drop))?;
            let gap = integer(y, -9..=99)? - integer(x, -9..=99)?;
            ensure(gap > 0 && integer(z, 0..=gap).is_some())
        },
    },
    Case {
        source: r#"t: 1..4; repeat t {
            n: 1..9; repeat n { either { "-" } or { name: string(1..3, "ab"), 1..1 } }; one_of(name) }"#,
        check: |lines| {
            let (first, mut rest) = lines.split_first()?;
            for _ in 0..count(first, 1..=4)? {
                let n = count(rest.first()?, 1..=9)?;
                let (test, later) = rest.split_at_checked(n + 2)?;
                let name = only(&test[n + 1])?;
                let is_legal = |line: &Vec<&str>| match line[..] {
                    [name, "1"] => is_word(name, 1..=3, "ab"),
                    _ => line == &["-"],
                };
                ensure(test[1..=n].iter().all(is_legal) && test[1..=n].contains(&vec![name, "1"]))?;
                rest = later;
            }
            ensure(rest.is_empty())
        },
    },
    Case {
        source: "repeat 2 { a: ints(2, 0..5) }; k: one_of(a); ints(k, 0..0)",
        check: |lines| {
            let [a, b, k, zeros] = lines else { return None };
            ensure(a.len() == 2 && b.len() == 2 && zeros.iter().all(|&zero| zero == "0"))?;
            a.iter()
                .chain(b)
                .try_for_each(|token| integer(token, 0..=5).map(drop))?;
            ensure(count(k, 0..=5)? == zeros.len() && (a.contains(&k[0]) || b.contains(&k[0])))
        },
    },
];
