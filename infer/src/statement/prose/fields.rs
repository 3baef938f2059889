//! The things that a description counts and names, which become fields.

use regex_lite::Captures;

use super::{BEFORE_NAME, Reader};
use crate::formula::{Expr, Symbol};
use crate::layout::{Count, Field, Part};
use crate::pattern::{Matching, group, span};
use crate::statement::picture;
use crate::statement::sentence::Sentence;

impl Reader<'_> {
    pub(super) fn count_things(&mut self, sentence: &Sentence, event: &Captures) {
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
    pub(super) fn declare(&mut self, terms: &[Expr], is_announced: bool, is_word: bool) -> bool {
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
    pub(super) fn flush_things(&mut self) {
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
    pub(super) fn declare_unnamed(&mut self, sentence: &Sentence) {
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
