//! The facts in one sentence.

mod bounds;
mod letters;
mod networks;
mod properties;

pub(super) use self::networks::networks;
use super::queries;
use super::sentence::Sentence;
use crate::facts::{Claim, Fact, Network, Property};
use crate::formula::Symbol;
use crate::pattern::{Matching, span};

/// The words of the constraints that are understood. A constraint with any other word is quoted.
const KNOWN_WORDS: &str = include_str!("known_words.txt");

/// `at` is the sentence's number in the description of the input. A listed constraint has none.
pub(super) fn claim(sentence: &Sentence, at: Option<usize>) -> Claim {
    let words = &*sentence.words;
    let is_promise = at.is_none()
        || words
            .has(r"guarantee|constraint|\bmust\b|\balways\b|may assume|can assume|^(?:all|no) ");
    let mut reader = Reader {
        sentence,
        words,
        facts: Vec::new(),
        is_promise,
    };
    let scope = queries::scope(sentence);
    let is_whole = reader.comparisons(scope.is_some());
    // What may be so restricts nothing.
    let freedom = words.first(r"not (?:guaranteed|necessarily|bounded)|\b(?:may|can|might)(?: not)? (?:be(?: [^r]|$)|contain|coincide|have)|it is possible that");
    reader.words = &words[..freedom.map_or(words.len(), |found| span(&found).start)];
    reader.sums();
    reader.ranges();
    reader.order();
    let marks = networks(reader.words)
        .into_iter()
        .filter(|&mark| is_promise || mark != Network::Tree);
    reader.facts.extend(marks.map(Fact::Network));
    reader.words = words;
    reader.kinds();
    reader.letters();
    let is_known = |word: &str| {
        KNOWN_WORDS
            .split_whitespace()
            .any(|known| known == word || Some(known) == word.strip_suffix('s'))
    };
    let has_other_words = words
        .each(r"[a-z]{2,}")
        .iter()
        .any(|word| !is_known(&word[0]));
    let is_harmless = words.has(r"\b(?:is|are) (?:all |both |an? )?integers?\b|^(?:all|every) .*integers?\b|not (?:guaranteed|bounded)|following (?:constraints|conditions)|formats? (?:listed|given|shown)");
    let is_lost = is_promise
        && !is_harmless
        && (has_other_words
            || reader.facts.is_empty() && !words.is_empty() && !words.ends_with(':'));
    let says_more = !is_whole || sentence.is_broken || is_lost || words.contains("[image]");
    Claim {
        quote: sentence.quote.clone(),
        facts: reader.facts,
        at,
        scope,
        says_more,
        is_hint: false,
    }
}

struct Reader<'a> {
    sentence: &'a Sentence,
    words: &'a str,
    facts: Vec<Fact>,
    /// Whether the sentence restricts the input, and does not only describe it.
    is_promise: bool,
}

impl Reader<'_> {
    fn add(&mut self, names: Vec<Symbol>, property: Property) {
        self.facts.push(Fact::About(names, property));
    }

    /// The names that the clause which ends here is about.
    fn subjects(&self, end: usize) -> Vec<Symbol> {
        let amounts = r"(?:from|between) \$\d+ (?:and|to) \$\d+|(?:length|size|a length of) \$\d+|\$\d+(?:-?th| (?:[a-z-]+ ){0,3}(?:lines|integers|numbers|characters|letters|digits))";
        let before = self.words[..end].swap_by(amounts, &mut |found| match found[0]
            .has(r"\b(?:is|are|has|have|contains?|consists?)\b")
        {
            true => found[0].into(),
            false => String::new(),
        });
        let group = before
            .each(r"\$\d+(?:(?:,| and|, and) \$\d+)*")
            .pop()
            .map(|found| found[0].to_owned());
        self.sentence.names_in(&group.unwrap_or_default())
    }

    /// The names that an adjective which ends here stands before, or else those before it.
    fn described(&self, range: std::ops::Range<usize>) -> Vec<Symbol> {
        match self.words[range.end..].first(r"^(?: [a-z-]+){0,3}? (?:integers?|numbers?|strings?|values|words?)[:,]? (\$\d+(?:(?:,| and|, and) \$\d+)*)") {
            Some(found) => self.sentence.names_in(&found[1]),
            None if self.words[..range.start].has(r"\$\d+(?: [a-z-]+)? $") && !self.words[..range.start].has(r"(?:is|are|all|pairwise|be) $") => Vec::new(),
            None => self.subjects(range.start),
        }
    }
}
