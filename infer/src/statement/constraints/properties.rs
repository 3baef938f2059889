//! Words such as "distinct", "sorted" and "prime".

use super::Reader;
use crate::facts::{Fact, Property};
use crate::formula::{Chain, Expr, Relation};
use crate::pattern::{Matching, span};

impl Reader<'_> {
    /// Distinct and sorted lists, and permutations.
    pub(super) fn order(&mut self) {
        let words = self.words;
        let distinct = r"\b(?:distinct|different|unique|pairwise)\b|no two [^.,]*\b(?:same|equal|coincide|identical|share)";
        for found in words.each(distinct).iter().take(1) {
            let (before, after) = (&words[..span(found).start], &words[span(found).end..]);
            let is_said = before.has(r"\b(?:are|is|be|all|pairwise|mutually) $")
                && !after.has("^ from")
                || found[0].starts_with("no two")
                || before.has(r"\$\d+ (?:[a-z-]+ )?$|\b(?:two|three) (?:[a-z-]+ )?$")
                    && after.has("^ (?:[a-z-]+ ){0,2}(?:integers|numbers|strings)");
            let names = if found[0].starts_with("no two") {
                self.sentence.names_in(&found[0])
            } else {
                self.described(span(found))
            };
            let is_tuple = self
                .sentence
                .terms_in(before)
                .last()
                .is_some_and(|term| matches!(term, Expr::Call("tuple", _)));
            let is_of_rows = is_tuple || names.is_empty() && words.has(r"\b(?:points?|pairs?|cells?|positions?|locations?|coordinates|segments?|intervals?|squares?)\b");
            match &names[..] {
                _ if !is_said || words.has(r"\b(?:edges|roads)\b") => {}
                // The brackets of a pair may stand outside the formulas.
                [_, _] if before.has(r"\bpairs \(") => self.add(names, Property::DistinctRows),
                _ if is_of_rows => self.add(names, Property::DistinctRows),
                [_, _, ..]
                    if names.iter().all(|name| !name.is_element())
                        || before.has(r"\b(?:two|three) (?:[a-z-]+ )?$") =>
                {
                    for (at, one) in names.iter().enumerate() {
                        let pairs = names[..at].iter().map(|other| {
                            Chain::pair(
                                Expr::Name(one.clone()),
                                Relation::Unequal,
                                Expr::Name(other.clone()),
                            )
                        });
                        self.facts.extend(pairs.map(Fact::Chain));
                    }
                }
                _ => self.add(names, Property::Distinct),
            }
        }
        let sorted = r"\b(strictly )?(non-?|not )?(increasing|ascending|decreasing|descending)\b";
        let is_promise = self.is_promise;
        for found in words.each(sorted).iter().filter(|_| is_promise || words.has(r"\b(?:given|listed|sorted|in) (?:in )?(?:the )?(?:strictly |non-?)?[a-z]+ing order")) {
            let names = self.subjects(span(found).start);
            let rises = found[3].has("^(?:in|as)") != found.get(2).is_some();
            self.add(names.clone(), if rises { Property::Sorted } else { Property::Descending });
            if found.get(1).is_some() {
                self.add(names, Property::Distinct);
            }
        }
        if let Some(found) = words.first(r"permutations?\b(?: \$\d+)?").filter(|_| !words.has(r"(?:length|size|number) of (?:the |each |a )?(?:[a-z]+ )?permutation|permutation (?:size|length)") && (is_promise || words.has(r"\b(?:integers|numbers)\b|contains (?:a |the )?permutation"))) {
            let own = self.sentence.names_in(&found[0]);
            self.add(if own.is_empty() { self.subjects(span(&found).start) } else { own }, Property::Permutation);
        }
    }

    /// Words that say what kind of number or text a name is.
    pub(super) fn kinds(&mut self) {
        let (sentence, words) = (self.sentence, self.words);
        let adjectives = r"\b(?:positive|natural|non-?negative|prime|even|odd|real|floating[- ]point|non-?empty)\b|\bdecimal(?: number| fraction|\.)";
        for found in words.each(adjectives) {
            let (before, after) = (&words[..span(&found).start], &words[span(&found).end..]);
            let is_said = before.has(r"\$\d+ (?:is|are) (?:an? |always |both |all )?$")
                || after.has(r"^(?: [a-z-]+){0,2} (?:integers?|numbers?|strings?|values?)\b")
                    && !before.has("—|number of");
            let property = match &found[0] {
                _ if !is_said => continue,
                "positive" | "natural" => Property::Sign(1),
                "prime" => Property::Prime,
                "even" => Property::Remainder(0),
                "odd" => Property::Remainder(1),
                other if other.ends_with("negative") => Property::Sign(0),
                other if other.ends_with("empty") => Property::Length(None, None),
                _ => Property::Real(None),
            };
            let names = self.described(span(&found));
            if !names.is_empty() || matches!(property, Property::Sign(_)) {
                self.add(names, property);
            }
        }
        if let Some(found) = words
            .first(r"\b(?:exactly|with|has|have|to) {N} (?:digits?|decimal)[^.,]*(?:after|places)")
        {
            let digits = sentence
                .amount(&found, 1)
                .and_then(|digits| usize::try_from(digits.constant()?).ok());
            self.add(Vec::new(), Property::Real(digits));
        }
        if let Some(found) =
            words.first(r"\b(?:is|are) (?:an? |both |each )?(?:[a-z-]+ )?strings?\b")
        {
            self.add(
                self.subjects(span(&found).start),
                Property::Length(None, None),
            );
        }
        if let Some(found) =
            words.first(r"(\$\d+) (?:is|are) (?:divisible by|a multiple of|multiples of) {N}")
            && let Some(divisor) = sentence.amount(&found, 2)
        {
            let rest = |name| {
                Chain::pair(
                    Expr::binary('%', Expr::Name(name), divisor.clone()),
                    Relation::Equal,
                    Expr::Number(0),
                )
            };
            self.facts.extend(
                sentence
                    .names_in(&found[1])
                    .into_iter()
                    .map(|name| Fact::Chain(rest(name))),
            );
        }
        if let Some(found) = words.first(r"(\$\d+) (?:is a divisor of|divides) (\$\d+)")
            && let [divisor, multiple] = sentence.terms_in(&found[0])[..]
        {
            let rest = Expr::binary('%', multiple.clone(), divisor.clone());
            self.facts.push(Fact::Chain(Chain::pair(
                rest,
                Relation::Equal,
                Expr::Number(0),
            )));
        }
        if let Some(found) = words.first(r"(\$\d+) and (\$\d+) are (?:coprime|relatively prime)") {
            let both = sentence.terms_in(&found[0]).into_iter().cloned().collect();
            self.facts.push(Fact::Chain(Chain::pair(
                Expr::Call("gcd", both),
                Relation::Equal,
                Expr::Number(1),
            )));
        }
        if words
            .has(r"(?:without|no|not have|not contain|n't have|n't contain) (?:any )?leading zero")
        {
            self.add(Vec::new(), Property::NoLeadingZero);
        }
        if words
            .has(r"\b(?:is|a) (?:an? )?(?:regular|correct|balanced|valid) (?:bracket|parenthes)")
        {
            self.add(Vec::new(), Property::Brackets);
        }
    }
}
