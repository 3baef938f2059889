//! Rows that hold one of several kinds of query.

use super::Reader;
use crate::facts::Scope;
use crate::formula::Symbol;
use crate::layout::{Branch, Part};
use crate::pattern::Matching;
use crate::statement::queries;
use crate::statement::sentence::Sentence;

impl Reader<'_> {
    pub(super) fn is_in_branch(&self) -> bool {
        matches!(
            self.rows.as_ref().and_then(|(rows, _)| rows.body.last()),
            Some(Part::Either(_))
        )
    }

    /// Takes the kinds of query that a sentence shows. Returns whether that is all that it declares.
    pub(super) fn queries(&mut self, sentence: &Sentence) -> bool {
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
        let numbered = matches!(queries::scope(sentence), Some(Scope::Tag(_))) && tagged.is_some();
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
}
