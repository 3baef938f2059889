//! Comparisons, and bounds that are given in words.

use super::Reader;
use crate::facts::{Fact, Property};
use crate::formula::{Chain, Expr, Relation, Symbol};
use crate::pattern::{Matching, span};
use crate::statement::queries;

const AT_MOST: &str = r"(?:(?:not|n't|never|without) (?:be |have |contain )?(?:exceed(?:s|ing)?|(?:greater|more|larger|longer|bigger) than)|at most|no (?:more|greater|longer|larger) than|(?:less|smaller) (?:than )?or equal(?: to| than)?|up to|bounded by|(?:is|are|be) (less|smaller) than) {N}";
const SUM: &str =
    r"\bsums? of|\btotal (?:length|number|sum|size|amount|count)|\bsummary length|\bsum \$";

impl Reader<'_> {
    /// Returns whether every comparison was taken.
    pub(super) fn comparisons(&mut self, has_scope: bool) -> bool {
        let (sentence, words) = (self.sentence, self.words);
        self.facts.extend(
            sentence
                .chains
                .iter()
                .filter(|chain| chain.is_aside)
                .cloned()
                .map(Fact::Chain),
        );
        let mut open = sentence.chains_in(words);
        let is_about_indices = |chain: &&Chain| {
            chain
                .expressions()
                .flat_map(Expr::symbols)
                .any(Symbol::is_index)
                && chain
                    .expressions()
                    .flat_map(Expr::symbols)
                    .all(|name| name.subscripts.is_empty())
        };
        let premise = words
            .first(r"\b(?:if|when) ((?:#\d+|[, ]|and)+)")
            .map(|found| sentence.chains_in(&found[1]))
            .unwrap_or_default();
        let premise = &premise[..if words.contains("then") {
            premise.len()
        } else {
            premise.len().min(1)
        }];
        let is_conditional = words.has(
            r"\b(?:if|when|unless|otherwise|some|exists?|at least one|at most one|exactly one)\b",
        ) && !(has_scope && premise.len() <= 1)
            && (premise.is_empty() || !premise.iter().all(is_about_indices));
        open.retain(|chain| !premise.contains(chain));
        let names = |chain: &Chain| {
            Vec::from_iter(chain.operands[0].iter().flat_map(Expr::symbols).cloned())
        };
        let is_pair = |chain: &Chain, relation| {
            chain.relations == [relation]
                && chain.operands[1][0]
                    .symbols()
                    .iter()
                    .map(|name| &name.base)
                    .eq(names(chain).iter().map(|name| &name.base))
        };
        let denies = words.has(r"\bno\b|\bnot\b");
        open.retain(|chain| !is_about_indices(chain) || has_scope);
        match open[..] {
            [] => true,
            // "No two have a_i = a_j", and "a_i != a_j or b_i != b_j".
            _ if denies && open.iter().all(|chain| is_pair(chain, Relation::Equal))
                || words.has(r"\bor #")
                    && open.iter().all(|chain| is_pair(chain, Relation::Unequal)) =>
            {
                let names = Vec::from_iter(open.iter().flat_map(|chain| names(chain)));
                let property = if names.len() == 1 {
                    Property::Distinct
                } else {
                    Property::DistinctRows
                };
                self.add(names, property);
                true
            }
            [one, other] if words.has(r"#\d+,? or #") && !is_conditional => self
                .alternatives(one, other)
                .or_else(|| self.alternatives(other, one))
                .is_some(),
            _ if is_conditional || words.has(r"#\d+,? or |\bor #|\bno .*#") => !self.is_promise,
            _ => {
                let is_meant = |chain: &&Chain| {
                    self.is_promise
                        || !chain
                            .relations
                            .iter()
                            .all(|relation| *relation == Relation::Equal)
                };
                self.facts.extend(Vec::from_iter(
                    open.into_iter().filter(is_meant).cloned().map(Fact::Chain),
                ));
                true
            }
        }
    }

    /// `a = -1` or `1 <= a <= n`; `a = 0` or `a = 1`.
    fn alternatives(&mut self, single: &Chain, other: &Chain) -> Option<()> {
        let value = |chain: &Chain| {
            queries::tag(&chain.operands[1][0]).filter(|_| chain.relations == [Relation::Equal])
        };
        let (name, first) = (single.operands[0][0].symbol()?.clone(), value(single)?);
        other
            .expressions()
            .any(|term| term.symbol() == Some(&name))
            .then_some(())?;
        match value(other) {
            Some(second) => self.add(vec![name], Property::OneOf(vec![first, second])),
            None => {
                self.add(vec![name], Property::Also(vec![first]));
                self.facts.push(Fact::Chain(other.clone()));
            }
        }
        Some(())
    }

    pub(super) fn sums(&mut self) {
        let is_over_tests = self
            .words
            .has(r"\b(?:tests?|test ?-?cases?|cases|queries|sets|input|file)\b")
            && !self.words.has(r"\b(?:each|every) test ?case\b")
            || self.words.has(r"\b(?:over|across|among|for) all\b");
        let function = if is_over_tests { "total" } else { "sum" };
        for fact in &mut self.facts {
            if let Fact::Chain(chain) = fact
                && is_over_tests
            {
                chain.operands.iter_mut().flatten().for_each(|term| {
                    if let Expr::Call(own @ "sum", _) = term {
                        *own = function
                    }
                });
            }
        }
        let mut start = 0;
        for found in self.words.each(AT_MOST) {
            let clause =
                &self.words[std::mem::replace(&mut start, span(&found).end)..span(&found).start];
            let (Some(sum), Some(most)) = (clause.first(SUM), self.sentence.amount(&found, 2))
            else {
                continue;
            };
            let clause = clause[span(&sum).start..].swap(
                r"\b(?:all|over|across|in) (?:the )?\$\d+ (?:test|case|quer)",
                "",
            );
            let mut terms = Vec::from_iter(self.sentence.terms_in(&clause).into_iter().cloned());
            if terms.contains(&Expr::Dots) {
                terms = Vec::from_iter(terms[0].symbol().map(Symbol::any_element));
            }
            let is_length = clause.has("length|characters|letters");
            if terms.is_empty() && is_length {
                terms.push(Expr::name(crate::facts::ANY_WORD));
            }
            for term in terms {
                let term = if is_length && term.symbol().is_some() {
                    Expr::call("len", term)
                } else {
                    term
                };
                let relation = if found.get(1).is_some() {
                    Relation::Less
                } else {
                    Relation::AtMost
                };
                self.facts.push(Fact::Chain(Chain::pair(
                    Expr::call(function, term),
                    relation,
                    most.clone(),
                )));
            }
        }
    }

    /// Bounds in words.
    pub(super) fn ranges(&mut self) {
        let (sentence, words) = (self.sentence, self.words);
        let mut found = Vec::new();
        for between in words.each(
            r"\b(?:between|from|range|interval|segment) (?:of )?{N}(?: (?:and|to|through) {N})?",
        ) {
            let ends = match sentence
                .amount(&between, 1)
                .map(|first| (first, sentence.amount(&between, 2)))
            {
                Some((Expr::Call("interval" | "set", ends), None)) => {
                    (ends.first().cloned(), ends.last().cloned())
                }
                Some((low, high @ Some(_))) if low.is_constant() => (Some(low), high),
                _ => continue,
            };
            if let Some(other) =
                words[..span(&between).start].first(r"either (-?\d+|\$\d+) or (?:[a-z]+ ){0,3}$")
            {
                let value = other[1]
                    .parse()
                    .ok()
                    .map(Expr::Number)
                    .or_else(|| sentence.amount(&other, 1));
                self.add(
                    self.subjects(span(&other).start),
                    Property::Also(Vec::from_iter(value.as_ref().and_then(queries::tag))),
                );
            }
            let is_numbering = words[..span(&between).start].has(r"(?:numbered|indexed|enumerated|labell?ed|all|every|each|digits|for \S+) (?:[a-z]+ ){0,3}$");
            found.extend(
                (!is_numbering
                    || words.has(r"^(?:all|each|every) ") && !words.has("numbered|indexed"))
                .then(|| (span(&between), ends)),
            );
        }
        for most in words.each(AT_MOST).iter().filter(|_| !words.has(SUM)) {
            let high = sentence
                .amount(most, 2)
                .map(|high| high.plus(-i128::from(most.get(1).is_some())));
            found.push((span(most), (None, high)));
        }
        for least in words.each(r"(?:at least|no less than|not less than) {N}(?: (?:characters?|letters?) long| and|[,.]|$)") {
            found.push((span(&least), (sentence.amount(&least, 1), None)));
        }
        for exact in words.each(r"\b(?:length|size)(?: of \$\d+ is| is| of| equal to| is equal to| equals)?(?: exactly)? (?:of )?{N}|\b(?:of|has|contains?|with) (?:exactly )?{N}(?: [a-z]+){0,3}? (?:characters|letters|digits|symbols)|{N}-(?:character|letter|digit) ") {
            let length = (1..=3).find_map(|index| sentence.amount(&exact, index));
            let is_other = exact[0].has(r"^(?:length|size) of \S+$") && !words[..span(&exact).start].has(r"\ba $") || words[span(&exact).end..].has("^ after") || exact[0].starts_with("size");
            let names = if exact[0].has(r"of \$\d+ is") { sentence.names_in(exact[0].split(" is").next().unwrap_or_default()) } else { self.subjects(span(&exact).start) };
            if !is_other && words.has("string|character|letter|word|digit|01-|length of|has length") {
                self.facts.push(Fact::About(names, Property::Length(length.clone(), length)));
            }
        }
        for (place, (low, high)) in found {
            let (before, after) = (&words[..place.start], &words[place.end..]);
            let is_length = before.has(r"\blengths?\b[^—,;]*$|\blength,? $") || after.has(r"^(?: [a-z]+){0,3}? (?:characters?|letters?|symbols?|digits?|long|in length)\b");
            let counts_things =
                after.has(r"^ (?:[a-z]+s|edge|road|of|such)\b") && !after.has("^ (?:is|as)");
            if let Some(digits) = high.as_ref().and_then(Expr::constant).filter(|_| after.has(r"^ (?:digits?|decimal)[^.,]*(?:after|places)")) {
                self.add(Vec::new(), Property::Real(usize::try_from(digits).ok()));
            } else if before.has(r"\b(?:number|amount) of (?:[a-z]+ ){0,3}(?:of )?\$|\b(?:answer|product|difference|distance|ascii)") && !is_length {
                continue;
            } else if is_length {
                self.add(self.subjects(place.start), Property::Length(low, high));
            } else if after.has(r"^ (?:by|in) (?:their |its )?absolute") || before.has("absolute value") {
                self.add(self.subjects(place.start), Property::Range(high.clone().map(Expr::negated), high));
            } else if !counts_things && high != Some(Expr::Number(1)) || low.is_some() {
                self.add(self.subjects(place.start), Property::Range(low, high));
            }
        }
    }
}
