//! Automata against hand-written tests for the same sets of words.

use super::*;

type Truth = fn(&str) -> bool;

const PATTERNS: &[(&str, Truth)] = &[
    ("a*b*", |w| !w.contains('c') && !w.contains("ba")),
    ("(ab)+", |w| !w.is_empty() && w.replace("ab", "").is_empty()),
    ("a|ab|abc", |w| ["a", "ab", "abc"].contains(&w)),
    ("^[a-c]*b[a-c]$", |w| w.chars().rev().nth(1) == Some('b')),
    ("(aa)*|(bbb)*c", |w| match w.strip_suffix('c') {
        Some(rest) => rest.replace("bbb", "").is_empty(),
        None => w.replace("aa", "").is_empty(),
    }),
    ("[a-c]{2,4}?", |w| (2..=4).contains(&w.len())),
];

/// In dictionary order.
fn all_words(len: u32) -> impl Iterator<Item = String> {
    let letter = |code: u32, place| ['a', 'b', 'c'][(code / 3u32.pow(place) % 3) as usize];
    (0..3u32.pow(len)).map(move |code| (0..len).rev().map(|place| letter(code, place)).collect())
}

#[test]
fn every_short_word_is_matched_counted_listed_and_repaired() {
    for &(pattern, truth) in PATTERNS {
        let automaton = Automaton::of_pattern(pattern).unwrap();
        for len in 0..7 {
            let legal = Vec::from_iter(all_words(len).filter(|word| truth(word)));
            let count = automaton.count_below(u64::MAX, [len.into(); 2]);
            assert_eq!(count, Some(legal.len() as u64), "{pattern} {len}");
            assert_eq!(automaton.has_length(len.into()), !legal.is_empty());

            let mut unused = Unused::new(&automaton, [len.into(); 2]);
            let listed = std::iter::from_fn(|| String::from_utf8(unused.take_shortest()?).ok());
            assert_eq!(Vec::from_iter(listed), legal, "{pattern}");

            let nth = |rank| String::from_utf8(automaton.nth_word(len.into(), rank)?).ok();
            assert!(legal.is_empty() || Vec::from_iter((0..).map_while(nth)) == legal);

            for word in all_words(len) {
                let mut bytes = word.clone().into_bytes();
                assert_eq!(automaton.first_misfit(&bytes).is_none(), truth(&word));
                if !legal.is_empty() {
                    automaton.repair(&mut bytes);
                    let repaired = String::from_utf8(bytes).unwrap();
                    assert!(truth(&repaired) && (repaired == word || !truth(&word)));
                }
            }
        }
    }
}

#[test]
fn the_cycle_of_lengths_agrees_with_the_automaton() {
    for &(pattern, _) in PATTERNS {
        let automaton = Automaton::of_pattern(pattern).unwrap();
        let lengths::LengthCycle { first, cycle } = automaton.length_cycle();
        for len in (0..50).chain(1_000_000..1_000_020) {
            let is_legal = first.get(len).unwrap_or(&cycle[len % cycle.len()]);
            assert_eq!(*is_legal, automaton.has_length(len as u64), "{pattern}");
        }
    }
    let automaton = Automaton::of_pattern("(aa)*|(bbb)*c").unwrap();
    let nearest = |len| automaton.length_up_to(len).unwrap();
    assert_eq!([999_999, 1_000_003].map(nearest), [999_998, 1_000_003]);
}

#[test]
fn a_random_word_spends_time_in_each_loop() {
    let (automaton, mut stream) = (Automaton::of_pattern("a*b*").unwrap(), Stream::new(1, 0));
    let mut quarters = [0; 4];
    for _ in 0..200 {
        let mut word = [0; 999];
        automaton.fill(&mut word, b"ab", &mut stream);
        quarters[word.iter().filter(|&&letter| letter == b'a').count() / 250] += 1;
    }
    assert!(quarters.iter().all(|&words| words >= 10), "{quarters:?}");
}

#[test]
fn huge_patterns_are_refused() {
    for pattern in [
        "[ab]*a[ab]{30}",
        "((a{1000}){1000}){1000}",
        "(a{97})*|(b{89})*|(c{83})*",
    ] {
        let refusal = Automaton::of_pattern(pattern).unwrap_err();
        assert_eq!(refusal, Refusal::TooLarge, "{pattern}");
    }
}
