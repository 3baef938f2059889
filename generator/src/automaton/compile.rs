//! From a regular expression to an automaton.

use std::collections::HashMap;
use std::ops::Range;

use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::Hir;

use super::{Automaton, DEAD, State};

const MOST_STATES: usize = 2100;
/// The memory for each step of compiling, which also limits its time.
const MOST_BYTES: usize = 2 << 20;

/// Why a pattern cannot be used.
#[derive(Debug, PartialEq)]
pub(crate) enum Refusal {
    /// The bytes of the pattern that are wrong, and the cause.
    Syntax(Range<usize>, String),
    TooLarge,
}

impl Automaton {
    /// The words of printable ASCII characters, with no space, that match a pattern as a whole.
    pub(crate) fn of_pattern(pattern: &str) -> Result<Automaton, Refusal> {
        let mut parser = regex_syntax::ParserBuilder::new();
        parser.unicode(false).utf8(false).nest_limit(64);
        let parsed = parser.build().parse(pattern).map_err(|error| {
            let (span, cause) = match &error {
                regex_syntax::Error::Parse(error) => (error.span(), error.kind().to_string()),
                regex_syntax::Error::Translate(error) => (error.span(), error.kind().to_string()),
                _ => return Refusal::Syntax(0..pattern.len(), "it cannot be read".to_owned()),
            };
            Refusal::Syntax(span.start.offset..span.end.offset, cause)
        })?;
        determinize(&parsed).ok_or(Refusal::TooLarge)
    }
}

/// Digits, then small letters, then capitals, and then signs.
fn simplest_first() -> Vec<u8> {
    let mut letters = Vec::from_iter(b'!'..=b'~');
    letters.sort_by_key(|l| {
        let classes = [
            l.is_ascii_digit(),
            l.is_ascii_lowercase(),
            l.is_ascii_uppercase(),
        ];
        classes.map(|is_in| !is_in)
    });
    letters
}

/// Nothing that is generated depends on how the library numbers or merges its states, except for
/// where `Automaton::fill` sees a loop. The pinned hashes guard that.
fn determinize(parsed: &Hir) -> Option<Automaton> {
    let limits = thompson::Config::new()
        .utf8(false)
        .which_captures(thompson::WhichCaptures::None)
        .nfa_size_limit(Some(MOST_BYTES / 8));
    let nfa = thompson::Compiler::new()
        .configure(limits)
        .build_from_hir(parsed);
    // By default the first alternative that matches would hide the longer ones.
    let whole_words = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .accelerate(false)
        .dfa_size_limit(Some(MOST_BYTES))
        .determinize_size_limit(Some(MOST_BYTES));
    let dfa = dense::Builder::new()
        .configure(whole_words)
        .build_from_nfa(&nfa.ok()?)
        .ok()?;

    let anchored = start::Config::new().anchored(Anchored::Yes);
    let (letters, first) = (simplest_first(), dfa.start_state(&anchored).ok()?);
    let (mut found, mut numbers) = (vec![first], HashMap::from([(first, 0)]));
    let (mut rows, mut accepts) = (Vec::new(), Vec::new());
    while let Some(&state) = found.get(rows.len()) {
        let mut row = [DEAD; 128];
        for &letter in &letters {
            let next = dfa.next_state(state, letter);
            if !dfa.is_dead_state(next) {
                row[usize::from(letter)] = *numbers.entry(next).or_insert_with(|| {
                    found.push(next);
                    (found.len() - 1) as State
                });
            }
        }
        if found.len() > MOST_STATES {
            return None;
        }
        rows.push(row);
        accepts.push(dfa.is_match_state(dfa.next_eoi_state(state)));
    }
    Automaton::new(&letters, rows, accepts)
}
