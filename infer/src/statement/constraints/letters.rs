//! The letters or words that a text may have.

use super::Reader;
use crate::facts::{DIGITS, LOWERCASE, Property, UPPERCASE, letters};
use crate::formula::Expr;
use crate::pattern::{Matching, group, span};
use crate::statement::queries;

impl Reader<'_> {
    /// Alphabets, and lists of words or numbers.
    pub(super) fn letters(&mut self) {
        let (sentence, words) = (self.sentence, self.words);
        let counted = r"\b(exactly|at least) (one|once|{N}) (?:[a-z]+ ){0,3}?(@\d+)|(@\d+) (?:[a-z]+ ){1,4}?(exactly|at least) once";
        for found in words.each(counted) {
            let relation = if found[0].contains("exactly") {
                "=="
            } else {
                ">="
            };
            let count = sentence
                .amount(&found, 3)
                .and_then(|count| count.constant())
                .unwrap_or(1);
            if let [code] = sentence.codes_in(&found[0])[..]
                && let [letter] = code.as_bytes()
            {
                self.add(
                    self.subjects(span(&found).start),
                    Property::Holds(char::from(*letter), relation, count),
                );
            }
        }
        let choice = words.first(r"\b(?:is|are|be|=|equals?|equal to|either|one of)(?: either| one of| equal to| the| following| strings?| characters?| words?|:)* ([$@]?\d+(?:(?:,| or|, or| and|, and) [$@]?\d+)*)(?:[.,;]|$| \(| —)");
        if let Some(found) = choice.filter(|found| {
            found[0].has(r"\bor\b|one of")
                && !words[..span(found).start]
                    .has(r"\b(?:character|letter|symbol|cell|digit)s?\b|\bif\b")
        }) {
            let marks = found[1].each(r"[$@]?\d+");
            let each = marks.iter().flat_map(|mark| match &mark[0] {
                code if code.starts_with('@') => Vec::from_iter(
                    sentence
                        .codes_in(code)
                        .into_iter()
                        .map(|code| Some(code.to_owned())),
                ),
                term if term.starts_with('$') => {
                    sentence.terms_of(term).iter().map(queries::tag).collect()
                }
                digits => vec![Some(digits.to_owned())],
            });
            if let Some(all) = each.collect::<Option<Vec<_>>>().filter(|all| all.len() > 1) {
                return self.add(self.subjects(span(&found).start), Property::OneOf(all));
            }
        }
        let is_about_letters = words.has(r"string|sequence|character|letter|symbol|consist|digit|\bword|\bcell|\bsquare|composed|alphabet") || sentence.is_item && words.starts_with('@');
        if !is_about_letters
            || !queries::forms(sentence, 0)
                .iter()
                .all(|form| form.terms.is_empty())
            || words.has("^please")
        {
            return;
        }
        let (mut listed, mut classes) = (0, 0);
        for range in
            words.each(r"@\d+(?:, @\d+)?,? ?(?:-|—|to|through|\.\.+|…|\$\d+),?(?: or| and)? ?@\d+")
        {
            if let [from, .., to] = sentence.codes_in(&range[0])[..]
                && let ([from], [to]) = (from.as_bytes(), to.as_bytes())
            {
                classes |= (*from..=*to)
                    .filter(u8::is_ascii_graphic)
                    .fold(0, |set, letter| set | 1 << letter);
            }
        }
        for code in sentence.codes_in(&words.swap(counted, "")) {
            match code.as_bytes() {
                [_] => listed |= letters(code),
                [from, b'-', to] | [from, b'.', b'.', to] => {
                    classes |= (*from..=*to)
                        .filter(u8::is_ascii_graphic)
                        .fold(0, |set, letter| set | 1 << letter)
                }
                _ if words.has(r"(?:characters|letters|set) @") => listed |= letters(code),
                _ => {}
            }
        }
        for digits in words.each(r"(?:of|only|characters|digits|either|is|are|symbols) ((?:\$?\d+(?:'?s)?(?:,| or| and|, and|, or) )+\$?\d+)") {
            let each = digits[1].each(r"(\$?\d+)").into_iter().flat_map(|mark| match sentence.terms_of(&mark[0]) {
                [] => Vec::from_iter(sentence.amount(&mark, 1)),
                terms => terms.to_vec(),
            });
            listed |= each.filter_map(|term| queries::tag(&term)).filter(|digit| digit.len() == 1).fold(0, |set, digit| set | letters(&digit));
        }
        if listed != 0 {
            listed |= letters(
                &sentence
                    .codes
                    .iter()
                    .filter(|code| code.len() == 1)
                    .map(String::as_str)
                    .collect::<String>(),
            );
        }
        for terms in sentence
            .terms
            .iter()
            .filter(|terms| terms.contains(&Expr::Dots))
        {
            if let [Expr::Number(low @ 0..=9), .., Expr::Number(high @ 0..=9)] = terms[..] {
                classes |= (low..=high).fold(0, |set, digit| set | 1 << (48 + digit));
            }
        }
        let (is_lower, is_upper) = (
            words.has(r"lower[- ]?case|\bsmall\b.*letter|\blower and"),
            words.has(r"upper[- ]?case|\bcapital|\bupper and|\b(?:large|big)\b.*letter"),
        );
        let mut named = if is_lower { LOWERCASE } else { 0 } | if is_upper { UPPERCASE } else { 0 };
        if words.has(r"binary (?:string|sequence|matrix|number)|zeroe?s and ones|ones and zeroe?s|01-(?:seq|str)") {
            listed |= letters("01");
        } else if words.has(r"(?:of|and|or|only|decimal|,) (?:\S+ )?digits") && !words.has("digits after|number of digits") {
            let range = words.first(r"digits (?:from|between) {N} (?:to|and|through) {N}");
            let end = |index| sentence.amount(range.as_ref()?, index)?.constant().filter(|digit| (0..=9).contains(digit));
            named |= DIGITS & (end(1).unwrap_or(0)..=end(2).unwrap_or(9)).fold(0, |set, digit| set | 1 << (48 + digit));
        }
        if words.has(r"(?:opening|round|open) (?:and clos\w+ )?(?:brackets|parenthes)")
            && listed == 0
        {
            listed |= letters("()");
        }
        // "The lowercase letters `a` and `b`" names two letters, and not a whole class.
        for class in [LOWERCASE, UPPERCASE, DIGITS] {
            if (listed | classes) & class != 0
                && (classes & class != 0 || (listed & class).count_ones() > 1)
            {
                named &= !class;
            }
        }
        if listed | classes | named != 0 {
            let start = words.first(r"consist|contain(?:s|ing)? only|only contain|compos|compris|made (?:up )?of|@|lower|upper").map_or(words.len(), |found| span(&found).start);
            let mut names = self.subjects(start);
            names.extend(sentence.names_in(words.first(r"\b(?:strings?|in|of) (\$\d+(?:(?:,| and) \$\d+)*)(?:[.,]|$| [^lcd])").as_ref().map_or("", |found| group(found, 1))).into_iter().filter(|_| names.is_empty()).collect::<Vec<_>>());
            self.add(names, Property::Letters(listed | classes | named));
        }
    }
}
