//! An input described in sentences, as Codeforces and Kattis describe it.

use regex_lite::Captures;

use super::queries::Form;
use super::sentence::Sentence;
use super::{picture, queries};
use crate::formula::{Expr, Symbol};
use crate::layout::{Branch, Count, Field, FieldId, Layout, Part, Repeat};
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

    fn close_rows(&mut self) {
        self.close_line();
        match self.rows.take() {
            // "The next two lines contain s and t."
            Some((rows, _))
                if rows.count == Count::Of(Expr::Number(rows.body.len() as i128)) && self.nests =>
            {
                self.parts.extend(rows.body)
            }
            rows => self.parts.extend(rows.map(|(rows, _)| Part::Repeat(rows))),
        }
    }

    fn close_line(&mut self) {
        if self.owes_line
            && self
                .rows
                .as_ref()
                .is_some_and(|(rows, _)| rows.body.is_empty())
            && self.forms.len() > 1
            && !self.nests
        {
            let either = queries::either(&mut self.layout, self.forms);
            self.owes_line = false;
            self.push(either);
        } else if self.owes_line {
            self.push(Part::Unknown);
        }
        self.line_start = self.layout.fields.len();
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

    fn is_in_branch(&self) -> bool {
        matches!(
            self.rows.as_ref().and_then(|(rows, _)| rows.body.last()),
            Some(Part::Either(_))
        )
    }

    /// Takes the kinds of query that a sentence shows. Returns whether that is all that it declares.
    fn queries(&mut self, sentence: &Sentence) -> bool {
        let forms = queries::forms(sentence, self.at);
        let is_shown = forms.iter().any(|form| !form.terms.is_empty())
            || self.is_in_branch() && !forms.is_empty();
        if is_shown
            && self.rows.is_none()
            && let Some(rows) = sentence.words.first(r"{N}(?: [a-z]+)? lines")
        {
            self.begin_rows(sentence, &rows, "", "");
        }
        let Some((rows, _)) = &mut self.rows else {
            return false;
        };
        let is_nameless = |part: &Part| matches!(part, Part::Field(field) if self.layout.fields[*field].symbol.base.is_empty());
        let is_open = rows.body.len() <= 1 || rows.body.iter().all(is_nameless);
        let is_tag = |name: &Symbol| {
            is_open
                && (name.base.is_empty()
                    || matches!(rows.body[..], [Part::Field(first)] if self.layout.fields[first].symbol.base == name.base))
        };
        let tagged = queries::condition(sentence)
            .filter(|(name, _)| is_tag(name) || matches!(rows.body[..], [Part::Either(_)]));
        let numbered = matches!(queries::scope(sentence), Some(crate::facts::Scope::Tag(_)))
            && tagged.is_some();
        if !is_shown && !numbered {
            return false;
        }
        if is_open && rows.body.iter().all(|part| matches!(part, Part::Field(_))) {
            rows.body = vec![Part::Either(Vec::new())];
        }
        let [Part::Either(branches)] = &mut rows.body[..] else {
            return false;
        };
        self.owes_line = false;
        queries::add_branches(&mut self.layout, branches, &forms);
        if let Some((_, tag)) =
            tagged.filter(|(_, tag)| !is_shown && branches.iter().all(|branch| branch.tag != *tag))
        {
            branches.push(Branch {
                tag,
                body: Vec::new(),
            });
            self.line_start = self.layout.fields.len();
            return false;
        }
        true
    }

    /// Returns whether new rows began.
    fn begin_rows(
        &mut self,
        sentence: &Sentence,
        event: &Captures,
        before: &str,
        after: &str,
    ) -> bool {
        let amount = (1..event.len()).find_map(|index| sentence.amount(event, index));
        if amount.is_none() && (self.rows.is_some() || before.has(r"\$\d+ (?:of )?(?:the )?$")) {
            return false;
        }
        let amount = amount.unwrap_or(Expr::name("?"));
        let count = self.layout.count(&amount);
        let is_total = before.has(r"\b(?:consists?|consisting|described|given|contains?|has|takes|occupies) (?:of |in |by |with |on )?(?:exactly )?$") && !after.has(r"^,? (?:each|with|of|containing)");
        let is_grid = event[0].ends_with("rows") && after.has("^ and");
        let is_repeated = self.rows.as_ref().is_some_and(|(rows, at)| {
            rows.count == count
                && (rows.body.is_empty() || *at == self.at || before.has(r"\b(?:these|those) $"))
        });
        if amount == Expr::Number(1) {
            self.begin_line("one line", before, after);
        }
        if amount == Expr::Number(1)
            || is_total && (amount.is_constant() || self.layout.fields.is_empty())
            || is_grid
            || is_repeated
        {
            return false;
        }
        // "The next n lines" ends a line that was only announced.
        self.owes_line &= self.rows.is_some();
        self.flush_things();
        self.close_rows();
        self.rows = Some((
            Repeat {
                count,
                first: 1,
                has_rows: true,
                body: Vec::new(),
            },
            self.at,
        ));
        self.owes_line = true;
        true
    }

    fn begin_line(&mut self, event: &str, before: &str, after: &str) {
        let is_of_test = after.has(r"^ (?:of|in) (?:each|every|the|a) (?:test|case)");
        let is_of_row = after
            .has(r"^ (?:of|in) (?:each|every|the \$\d+-?th|(?:the |a )?description) (?:[a-z]+)")
            && !is_of_test;
        // "The next lines describe the tests" announces nothing of its own.
        let is_of_tests = |rows: &Repeat| !matches!(&rows.count, Count::Of(count) if !count.parts().contains(&&Expr::Field(0)));
        if self.has_tests
            && self.layout.fields.len() == 1
            && self
                .rows
                .take_if(|(rows, _)| rows.body.is_empty() && is_of_tests(rows))
                .is_some()
        {
            self.owes_line = false;
        }
        // "The next 2m lines" are m pairs of lines.
        if let Some((rows, _)) = self
            .rows
            .as_mut()
            .filter(|(rows, _)| is_of_row && rows.body.is_empty())
        {
            if let Count::Of(Expr::Binary('*', factor, count)) = rows.count.clone()
                && factor.is_constant()
            {
                rows.count = Count::Of(*count);
            }
            return;
        }
        let is_empty = self
            .rows
            .as_ref()
            .is_some_and(|(rows, _)| rows.body.is_empty());
        let is_each = before.has(r"\b(?:each|every)\b") && event.has("^(?:a|one|single) ");
        if self.things.is_some() && before.has(r"\b(?:in|on) (?:the )?$") {
            self.owes_line = true;
            return;
        }
        self.flush_things();
        if self.rows.is_some()
            && (is_empty && (is_each || event.has("^(?:a|one|single|first) "))
                || is_each && self.line_start < self.layout.fields.len())
        {
            return;
        }
        // A line that is announced twice is one line.
        self.owes_line &= self.rows.is_some() || !event.has("^(?:a|one|single|first|only) ");
        if self.rows.is_some() && (is_of_row || self.nests && !event.has("last|final")) {
            self.close_line()
        } else {
            self.close_rows()
        }
        self.owes_line = true;
    }

    fn count_things(&mut self, sentence: &Sentence, event: &Captures) {
        let noun = event.name("noun").map_or("", |noun| noun.as_str());
        let kind = event.name("kind").map_or("", |kind| kind.as_str());
        let Some(amount) = (1..event.len()).find_map(|index| sentence.amount(event, index)) else {
            return;
        };
        if kind.has(r"\b(?:is|are|of|and|the|a|an|in|to|with|contains?|consist\w*|th|st|nd|lines?|denot\w*)\b") || group(event, 0).contains("-th") {
            // The name before these words may still be a declaration.
            let mark = group(event, 0).split(' ').next().unwrap_or_default();
            let is_announced = sentence.words[..span(event).start].has(BEFORE_NAME) && !kind.starts_with(" th") && self.owes_line;
            let is_word = sentence.words[..span(event).start].has(r"\b(?:string|word) $");
            self.declare(sentence.terms_of(mark), is_announced, is_word);
            return;
        }
        if noun.has("^(?:char|letter|digit|symbol)")
            && amount != Expr::Number(1)
            && (amount.constant().is_none_or(|count| count > 2)
                || sentence.words.contains("string"))
        {
            let own = (self.line_start..self.layout.fields.len())
                .rev()
                .find(|&field| self.layout.fields[field].is_word);
            match (own, self.layout.count(&amount)) {
                (Some(word), Count::Of(length)) => self.layout.fields[word].length = Some(length),
                (None, Count::Of(length)) if self.owes_line => self.length = Some(length),
                _ => {}
            }
        } else if self.owes_line
            || self
                .layout
                .fields
                .last()
                .is_none_or(|last| last.declared_at == self.at)
            || self.rows.is_none()
            || self.is_in_branch()
            || amount.symbol().and_then(|name| self.layout.find(name)) >= Some(self.line_start)
        {
            // "The next n lines contain n pairs", and a line that is described twice.
            let is_of_rows = self.rows.as_ref().is_some_and(|(rows, at)| {
                *at == self.at && rows.count == self.layout.count(&amount)
            });
            if is_of_rows
                && (noun == "pairs"
                    || sentence
                        .words
                        .has("one (?:per|in each|on each) line|one per"))
            {
                return;
            } else if sentence.words[..span(event).start]
                .has(r"\blines? (?:contains?|has|consists of|is described by) $")
                && self.owes_line
            {
                self.things = None;
            }
            self.flush_things();
            let amount = if noun == "pairs" {
                Expr::binary('*', Expr::Number(2), amount)
            } else {
                amount
            };
            self.things = Some((amount, noun.has("^(?:string|word|char|letter|symbol)")));
        }
    }

    fn is_new(&self, name: &Symbol) -> bool {
        let is_same = |own: &Symbol| {
            own == name
                || own.base == name.base
                    && (own.is_element() || name.is_element() && !own.subscripts.is_empty())
        };
        let (outer, own) = self
            .layout
            .fields
            .split_at(self.line_start.min(self.layout.fields.len()));
        // A later line may use a name again, but not that of a size.
        let is_taken = |field: &Field| {
            is_same(&field.symbol)
                && (field.symbol.subscripts.is_empty()
                    && !self.is_in_branch()
                    && self.things.is_none()
                    || !self.owes_line && self.things.is_none() && own.is_empty())
        };
        !own.iter().any(|field| is_same(&field.symbol)) && !outer.iter().any(is_taken)
    }

    /// Returns whether the terms declared something.
    fn declare(&mut self, terms: &[Expr], is_announced: bool, is_word: bool) -> bool {
        let terms = match terms {
            [Expr::Call("tuple" | "interval", members)]
                if self.things.is_some() || self.owes_line =>
            {
                members
            }
            other => other,
        };
        let Some(name) = terms.first().and_then(Expr::symbol) else {
            return false;
        };
        let is_list = terms.contains(&Expr::Dots);
        if self.measure.as_ref() == Some(name)
            || self
                .layout
                .fields
                .iter()
                .any(|field| field.length_name.as_ref() == Some(name))
            || is_list
                && self.layout.fields[self.line_start..]
                    .iter()
                    .any(|field| field.length.is_some())
        {
            return false;
        } else if is_list && (self.measure.is_some() || self.length.is_some()) {
            return self.declare(&[Expr::name(&name.base)], true, true);
        }
        let any = name.any_element();
        let meant = if is_list {
            any.symbol().unwrap_or(name)
        } else {
            name
        };
        let is_bounded = |own: &Symbol| {
            own == meant || own.base == meant.base && own.is_element() && meant.is_element()
        };
        let is_fresh = self.layout.fields.iter().all(|field| {
            field.symbol.base != name.base || !field.symbol.is_element() && field.symbol != *name
        });
        let is_wanted = is_announced && (!name.is_index() || self.things.is_some())
            || self.bounded.iter().any(is_bounded) && is_fresh && !name.is_index();
        if !is_wanted
            || !self.is_new(meant)
            || !terms
                .iter()
                .all(|term| term.symbol().is_some() || *term == Expr::Dots)
        {
            return false;
        }
        // "The i-th of them is w_i" names what was only counted.
        let mut nameless = self.layout.fields[self.line_start..]
            .iter_mut()
            .filter(|field| field.symbol.base.is_empty())
            .peekable();
        if self.things.is_none()
            && !self.owes_line
            && nameless
                .peek()
                .is_some_and(|field| field.declared_at < self.at)
        {
            let names = if is_list {
                vec![meant]
            } else {
                terms.iter().filter_map(Expr::symbol).collect()
            };
            nameless
                .zip(names)
                .for_each(|(field, name)| field.symbol = name.clone());
            return true;
        }
        let counted = self.things.take();
        let is_word = is_word
            || counted.as_ref().is_some_and(|(_, is_word)| *is_word)
            || self.length.is_some();
        let many = counted.clone().map(|(count, _)| count).filter(|count| {
            !count.is_constant()
                || is_list
                || terms.len() == 1
                    && name.is_element()
                    && self.rows.is_none()
                    && *count != Expr::Number(1)
        });
        // A list that goes by the rows' own index is a line of its own.
        if is_list
            && name.subscripts.len() == 1
            && !self.nests
            && !self.owes_line
            && !self.is_in_branch()
            && self
                .layout
                .fields
                .last()
                .is_some_and(|last| last.declared_at < self.at)
        {
            self.close_rows();
        }
        let (known, in_rows) = (self.layout.fields.len(), self.rows.is_some());
        let mut parts = picture::terms(
            &mut self.layout,
            terms,
            self.at,
            in_rows && name.is_element(),
        );
        self.layout.fields[known..]
            .iter_mut()
            .for_each(|field| field.is_word = is_word);
        let count = many.as_ref().map(|count| self.layout.count(count));
        match (&mut parts[..], count, self.length.take()) {
            ([Part::Field(field)], _, Some(length)) => {
                self.layout.fields[*field].length = Some(length)
            }
            // "The next n lines contain a_1, …, a_n."
            ([Part::Repeat(list)], None, _)
                if name.subscripts.len() == 1
                    && self.rows.as_ref().is_some_and(|(rows, _)| {
                        rows.count == list.count && rows.body.is_empty()
                    }) =>
            {
                parts = std::mem::take(&mut list.body);
            }
            ([Part::Repeat(list)], Some(count @ Count::Of(_)), _) => list.count = count,
            ([Part::Field(field)], Some(count), _) => {
                self.layout.fields[*field].symbol = any.symbol().cloned().unwrap_or_default();
                parts = vec![Part::list(count, 1, *field)];
            }
            _ => {}
        }
        if let (Some((Expr::Number(count), is_word)), None) = (counted, many)
            && count > parts.len() as i128
        {
            self.things = Some((Expr::Number(count - parts.len() as i128), is_word));
        }
        parts.into_iter().for_each(|part| self.push(part));
        true
    }

    /// Things that got no name still get fields.
    fn flush_things(&mut self) {
        if let Some(length) = self.length.take() {
            self.things.take_if(|(count, _)| *count == Expr::Number(1));
            let field = self.field(Symbol::default(), true);
            self.layout.fields[field].length = Some(length);
            self.push(Part::Field(field));
        }
        match self.things.take() {
            Some((Expr::Number(count @ ..=4), is_word)) => {
                for _ in 0..count {
                    let field = self.field(Symbol::default(), is_word);
                    self.push(Part::Field(field));
                }
            }
            Some((count, is_word)) => {
                let (count, field) = (
                    self.layout.count(&count),
                    self.field(Symbol::default(), is_word),
                );
                self.push(Part::list(count, 1, field));
            }
            None => {}
        }
    }

    /// At the end of a sentence: the names that only its comparisons give, and a word with no name.
    fn declare_unnamed(&mut self, sentence: &Sentence) {
        let subjects = sentence.chains.iter().flat_map(|chain| chain.expressions());
        for term in subjects.filter(|_| !sentence.words.has(r"^for\b")) {
            let Some(name) = term.subject().filter(|name| self.is_unknown(name)) else {
                continue;
            };
            if self.things.is_some()
                || self.owes_line
                || self.length.is_some()
                || name.is_element() && self.rows.as_ref().is_some_and(|(_, at)| *at == self.at)
            {
                let is_word = term.symbol().is_none() && sentence.words.has("string|word");
                self.declare(&[Expr::Name(name.clone())], true, is_word);
            }
        }
        // "Each line has two integers." may be followed by "The i-th has a and b."
        if matches!(self.things, Some((Expr::Number(_), _)))
            && self.owes_line
            && self.rows.is_some()
            && self.bounded.iter().any(|name| self.is_unknown(name))
        {
            self.things = None;
        }
        let is_nameless = self.owes_line && self.things.is_none() && self.length.is_none();
        if is_nameless
            && let Some(noun) = sentence.words.first(
                r"\b(?:an?|single|the) (?:[a-z-]+ ){0,3}?(string|word|integer|number|name)\b",
            )
        {
            self.things = Some((Expr::Number(1), noun[1].has("string|word|name"))).filter(|_| {
                !sentence.words.has(r"\b(?:describ|descript|information)")
                    || noun[1].has("string|word")
            });
        }
        self.flush_things();
    }
}
