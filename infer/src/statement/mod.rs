//! Reads a statement into layouts and claims.

mod constraints;
mod document;
mod markup;
mod picture;
mod prose;
mod queries;
mod sentence;
mod terms;

pub use self::terms::Terms;

pub(crate) const LOST_EXPONENTS: &str =
    "the exponents were lost in copying, so numbers such as 105 are taken as 10^5";

pub(crate) use self::document::Document;
use self::sentence::sentences;
use crate::facts::{Claim, Fact, Reading};
use crate::formula::{Chain, Expr};
use crate::pattern::Matching;

/// Several times as many as a problem has.
const MOST_SENTENCES: usize = 150;

pub(crate) fn read(document: &Document) -> Reading {
    let (pictures, around) = picture::split(&document.input);
    let is_drawn = !pictures.is_empty()
        && (document.input.has(r"(?i)following form|as follows|format:")
            || !around.has("(?i)contains"));
    let [story, listed, described] = [
        &document.story,
        &document.constraints,
        if is_drawn { &around } else { &document.input },
    ]
    .map(|text| Vec::from_iter(sentences(text).into_iter().take(MOST_SENTENCES)));

    let mut claims = Vec::from_iter(
        listed
            .iter()
            .map(|sentence| constraints::claim(sentence, None)),
    );
    claims.extend(
        described
            .iter()
            .enumerate()
            .map(|(at, sentence)| constraints::claim(sentence, Some(at))),
    );
    // What follows the form of a query in one item of a list is about that query.
    for (at, sentence) in listed.iter().chain(&described).enumerate().skip(1) {
        if claims[at].scope.is_none() && !sentence.is_item && claims[at - 1].quote.ends_with(':') {
            claims[at].scope = claims[at - 1].scope.clone();
        }
    }
    let chains = listed
        .iter()
        .chain(&described)
        .flat_map(|sentence| &sentence.chains);
    let bounded = Vec::from_iter(
        chains
            .flat_map(Chain::expressions)
            .filter_map(Expr::symbol)
            .cloned(),
    );

    // The story may show the kinds of query, with their bounds.
    let told = Vec::from_iter(
        story
            .iter()
            .filter(|sentence| !queries::forms(sentence, 0).is_empty()),
    );
    let shown = described
        .iter()
        .filter(|_| is_drawn)
        .chain(told.iter().copied())
        .chain(&listed);
    let forms = Vec::from_iter(shown.flat_map(|sentence| queries::forms(sentence, 0)));
    for sentence in told {
        let facts = sentence
            .chains
            .iter()
            .filter(|chain| chain.is_aside)
            .cloned()
            .map(Fact::Chain)
            .collect();
        claims.push(Claim {
            facts,
            scope: queries::scope(sentence),
            is_hint: true,
            ..Claim::default()
        });
    }
    let mut layouts = match is_drawn {
        true => picture::layouts(&pictures, &forms),
        false => prose::layouts(&described, &bounded, &forms),
    };
    if let Some((name, _)) = listed.iter().chain(&described).find_map(queries::condition) {
        let split = Vec::from_iter(
            layouts
                .iter()
                .filter_map(|layout| queries::split_rows(layout, &name, &claims)),
        );
        layouts.splice(0..0, split);
    }

    let is_told = |sentence: &&sentence::Sentence| {
        !sentence.words.has(r"\b(?:if|whether|find|determine|print|output|called|define[ds]?|recall|remove|add|such that)\b")
    };
    let mut hints = Vec::from_iter(
        story
            .iter()
            .chain(&described)
            .filter(is_told)
            .flat_map(|sentence| constraints::networks(&sentence.words)),
    );
    hints.sort();
    hints.dedup();
    claims.push(Claim {
        facts: hints.into_iter().map(Fact::Network).collect(),
        is_hint: true,
        ..Claim::default()
    });
    if document.lost_exponents {
        claims.push(Claim {
            quote: LOST_EXPONENTS.into(),
            says_more: true,
            ..Claim::default()
        });
    }
    Reading { layouts, claims }
}
