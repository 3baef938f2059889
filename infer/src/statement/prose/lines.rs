//! Where the lines and rows of a described input begin and end.

use regex_lite::Captures;

use super::Reader;
use crate::formula::Expr;
use crate::layout::{Count, Part, Repeat};
use crate::pattern::Matching;
use crate::statement::queries;
use crate::statement::sentence::Sentence;

impl Reader<'_> {
    /// Returns whether new rows began.
    pub(super) fn begin_rows(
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

    pub(super) fn begin_line(&mut self, event: &str, before: &str, after: &str) {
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

    pub(super) fn close_rows(&mut self) {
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
}
