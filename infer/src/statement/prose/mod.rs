//! An input described in sentences, as Codeforces and Kattis describe it.

mod branches;
mod fields;
mod lines;

use super::queries::{self, Form};
use super::sentence::Sentence;
use crate::formula::{Expr, Symbol};
use crate::layout::{Count, Field, FieldId, Layout, Part, Repeat};
use crate::pattern::{Matching, group, span};

/// What moves the description on: rows, a line, a number of things, a name, or the start of an explanation.
const EVENT: &str = concat!(
    r"(?P<rows>{N}(?: (?:more|next|following|subsequent|further|remaining|additional|non-empty|input|other))* (?:lines|rows|line (?:each|contains?|follows?))\b|\b(?:following|next) lines\b)",
    r"|(?P<line>\b(?:first|second|third|fourth|fifth|sixth|seventh|next|last|final|following|only|single|one|1st|2nd|3rd)(?: input| single)? line\b|\ba line\b|\b(?:first|second|third) (?:of them|one) contains)",
    r"|(?P<things>{N}(?P<kind>(?: [a-z-]+){0,4}?) (?P<noun>integers?|numbers?|characters?|letters?|digits?|symbols?|chars|strings?|words?|values|elements|pairs))\b",
    r"|(?P<name>\$\d+)",
    r"|(?P<gloss>—| - |[,:] the\b|\b(?:where|denot|mean|represent|indicat|describing|which|that is|i\. ?e|such that|equal to|showing|specifying))",
);
/// What stands before a name that is being declared.
const BEFORE_NAME: &str = r"\b(?:integers?|numbers?|strings?|characters?|letters?|words?|reals?|values?|digits?|sequence|array|permutation|contains?|containing|given)[:,]? $";
const TESTS: &str = r"test ?-?cases|tests\b|testcases|\bcases\b|sets of (?:input|test)|data ?sets|scenarios|input sets";

/// The layouts that the sentences may mean, likeliest first.
pub(super) fn layouts(sentences: &[Sentence], bounded: &[Symbol], forms: &[Form]) -> Vec<Layout> {
    let mut all = Vec::new();
    for nests in [false, true] {
        let mut reader = Reader {
            bounded,
            forms,
            nests,
            ..Reader::default()
        };
        sentences
            .iter()
            .enumerate()
            .for_each(|(at, sentence)| reader.sentence(sentence, at));
        reader.close_rows();
        let Reader {
            layout,
            parts,
            has_tests,
            ..
        } = reader;
        if let [Part::Field(count), test @ ..] = &parts[..]
            && !test.is_empty()
        {
            let is_counted = matches!(test, [Part::Repeat(rows)] if rows.count == Count::Of(Expr::Field(*count)));
            let tests = vec![
                Part::Field(*count),
                Part::rows(Count::Of(Expr::Field(*count)), test.to_vec()),
            ];
            all.extend((!is_counted).then(|| {
                (
                    2 * usize::from(!has_tests),
                    Layout {
                        parts: tests,
                        ..layout.clone()
                    },
                )
            }));
        }
        all.extend((!parts.is_empty()).then_some((1, Layout { parts, ..layout })));
    }
    all.sort_by_key(|(rank, _)| *rank);
    all.into_iter().map(|(_, layout)| layout).collect()
}

#[derive(Default)]
struct Reader<'a> {
    layout: Layout,
    parts: Vec<Part>,
    /// The rows that are being described, and the sentence that began them.
    rows: Option<(Repeat, usize)>,
    /// Whether "the first line" may be that of a row, and a row may have several.
    nests: bool,
    /// The names that some comparison is about.
    bounded: &'a [Symbol],
    /// The kinds of query that the story shows.
    forms: &'a [Form],
    has_tests: bool,
    /// Whether a line was announced, and nothing of it has been named.
    owes_line: bool,
    /// Things that were counted and not named yet: how many, and whether they are words.
    things: Option<(Expr, bool)>,
    /// The length of the next word.
    length: Option<Expr>,
    /// The name that this sentence gives to the length of its word.
    measure: Option<Symbol>,
    /// The number of the sentence.
    at: usize,
    /// The first field of the line that is being described.
    line_start: FieldId,
}

impl Reader<'_> {
    fn push(&mut self, part: Part) {
        if std::mem::take(&mut self.owes_line) {
            self.layout.start_line(&part);
        }
        let block = self
            .rows
            .as_mut()
            .map_or(&mut self.parts, |(rows, _)| &mut rows.body);
        match block.last_mut() {
            Some(Part::Either(branches)) if !branches.is_empty() => branches
                .last_mut()
                .into_iter()
                .for_each(|branch| branch.body.push(part.clone())),
            _ => block.push(part),
        }
    }

    fn field(&mut self, symbol: Symbol, is_word: bool) -> FieldId {
        self.layout.add(Field {
            symbol,
            declared_at: self.at,
            is_word,
            ..Field::default()
        })
    }

    fn sentence(&mut self, sentence: &Sentence, at: usize) {
        self.at = at;
        let words = &*sentence.words;
        self.has_tests |= self.layout.fields.len() <= 1 && words.has(TESTS)
            || words.has(r"line of (?:each|every|the) (?:test|query|case)") && self.rows.is_none();
        if self.queries(sentence) {
            return;
        }
        let describes = words.has(r"\b(?:lines?|contains?|containing|follows?|followed|given|consists?|input|starts?|begins?|describe[ds]|comes?|goes|go|there (?:is|are))\b");
        let bounds = sentence
            .chains
            .iter()
            .filter(|chain| chain.is_aside)
            .flat_map(|chain| chain.expressions());
        let describes = describes
            || bounds
                .filter_map(Expr::subject)
                .any(|name| self.is_unknown(name));
        let is_remark = words.has(r"guarantee|^note\b|^please|\bsum of\b[^—]*\b(?:exceed|at most)|^additional|^it is|^assume|^in other words") || words.starts_with("if ") && !words.contains(" lines");
        let is_form = self.is_in_branch() && queries::condition(sentence).is_some();
        if !is_form && (!describes || is_remark) {
            return;
        }
        let (mut is_gloss, mut last_name) = (false, None);
        let known = self.layout.fields.len();
        let measure = words.first(r"(?:string|sequence|word)[^—.]*? of (?:length (\$\d+)|(\$\d+)(?: [a-z]+){0,3} (?:letters|characters|digits))");
        let measure = measure.and_then(|found| {
            sentence
                .names_in(group(&found, 1))
                .pop()
                .or(sentence.names_in(group(&found, 2)).pop())
        });
        let is_of_letters = words.has(r"\b(?:string|characters|letters|symbols)\b")
            && !words.has(r"\b(?:integers?|numbers?|strings|words)\b[^—]*\$");
        let last_places = sentence
            .terms
            .iter()
            .filter(|terms| terms.contains(&Expr::Dots) && is_of_letters);
        let last_place = last_places
            .filter_map(|terms| terms.last()?.symbol()?.subscripts.last()?.symbol())
            .next();
        self.measure = measure
            .or(last_place.cloned())
            .filter(|name| self.is_unknown(name) && !words.has(r"\b(?:integer|number)s? \$"));
        for event in words.each(EVENT) {
            let (before, after) = (&words[..span(&event).start], &words[span(&event).end..]);
            if event.name("rows").is_some() {
                is_gloss &= !self.begin_rows(sentence, &event, before, after);
            } else if event.name("line").is_some() {
                let is_reference = before
                    .has(r"\b(?:from|as in|as|of|after|than|to|like|same as in) (?:the )?$")
                    || is_gloss && !before.has(r"[,;] (?:and )?(?:the |in the |on the )?$");
                if !is_reference {
                    self.begin_line(&event[0], before, after);
                    is_gloss = false;
                }
            } else if event.name("gloss").is_some() {
                let is_complete = self.layout.fields.len() > known && self.things.is_none();
                is_gloss |= is_complete
                    || !event[0].ends_with("the")
                        && (self.layout.fields.len() > known
                            || self.things.is_some()
                            || !self.owes_line);
            } else if event.name("things").is_some() {
                let is_reference = before.has(r"\b(?:these|those|the|at most|at least|than|first|last|to|exceed|exactly one of) $");
                if !is_reference
                    && (!is_gloss || before.has(r"(?:,|\band|\bthen|followed by|contains?) $"))
                {
                    self.count_things(sentence, &event);
                }
            } else if !after.has(r"^-? ?(?:th|st|nd|rd)\b|^-(?:bit|based|indexed)") {
                let is_linked = last_name
                    .is_some_and(|end| words[end..span(&event).start].has(r"^(?:[, ]|and)*$"));
                let is_announced = is_linked || !is_gloss && (before.has(BEFORE_NAME) || (self.owes_line || self.things.is_some()) && before.has(r"(?:\b(?:of|as|is|are|with|follows?|format|form)[:,]?|:) $")) && !before.has(r"\b(?:length|size|number|elements|each|one|value|consists?|consisting|index|indices) of (?:the )?(?:[a-z]+ )?$");
                let is_word = before
                    .has(r"\b(?:strings?|words?|characters?|letters?|name|text|line)[:,]? $")
                    || is_linked && self.layout.fields.last().is_some_and(|last| last.is_word);
                if self.declare(sentence.terms_of(&event[0]), is_announced, is_word) {
                    last_name = Some(span(&event).end);
                }
            }
        }
        self.declare_unnamed(sentence);
        if let Some(name) = self.measure.take() {
            if self.layout.fields.len() == known {
                let word = self.field(Symbol::default(), true);
                self.push(Part::Field(word));
            }
            if let Some(word) = self.layout.fields.last_mut() {
                (word.is_word, word.length_name) = (true, Some(name));
                if word.symbol.base.is_empty() {
                    word.symbol = Symbol::plain(&format!(
                        "s{}",
                        if known > 0 {
                            known.to_string()
                        } else {
                            String::new()
                        }
                    ));
                }
            }
        }
    }

    /// Whether no field has this name, or is as long as it says.
    fn is_unknown(&self, name: &Symbol) -> bool {
        let has_it = |field: &Field| {
            let own = &field.symbol;
            own.base.eq_ignore_ascii_case(&name.base)
                && (own == name
                    || own.is_element()
                    || name.is_element()
                    || own.subscripts.is_empty()
                    || name.subscripts.is_empty())
                || field.length_name.as_ref() == Some(name)
        };
        !name.is_index() && !self.layout.fields.iter().any(has_it)
    }
}
