//! The facts in one sentence.

use super::queries;
use super::sentence::Sentence;
use crate::facts::{Claim, DIGITS, Fact, LOWERCASE, Network, Property, UPPERCASE, letters};
use crate::formula::{Chain, Expr, Relation, Symbol};
use crate::pattern::{Matching, group, span};

/// The words of the constraints that are understood. A constraint with any other word is quoted.
const KNOWN_WORDS: &str = include_str!("known_words.txt");
const AT_MOST: &str = r"(?:(?:not|n't|never|without) (?:be |have |contain )?(?:exceed(?:s|ing)?|(?:greater|more|larger|longer|bigger) than)|at most|no (?:more|greater|longer|larger) than|(?:less|smaller) (?:than )?or equal(?: to| than)?|up to|bounded by|(?:is|are|be) (less|smaller) than) {N}";
const SUM: &str =
    r"\bsums? of|\btotal (?:length|number|sum|size|amount|count)|\bsummary length|\bsum \$";

/// What the words say of edges or points. The story is searched for these too.
pub(super) fn networks(words: &str) -> Vec<Network> {
    let denies = |thing: &'static str| {
        let clauses = words.each(r"\b(?:no|neither|not|n't|without|never)\b[^.;]*|n't [^.;]*");
        clauses
            .iter()
            .any(|clause| clause[0].has(thing) && !clause[0].has("^not (?:necessarily|guaranteed)"))
    };
    let is_simple = words.has(r"graph (?:[a-z$0-9]+ ){0,3}is (?:an? )?(?:[a-z]+,? (?:and )?){0,2}simple|simple,? (?:and |[a-z]+,? ){0,3}graph");
    let is_connected = words.has(concat!(
        r"connected,? (?:and |[a-z]+,? ){0,2}graph|(?:graph|network|it) (?:[a-z$0-9]+ ){0,4}is (?:an? )?(?:[a-z]+,? (?:and )?){0,2}connected(?: and|[,.]|$)",
        r"|(?:reach|get|travel|path|route|way|move|go)\w* .{0,40}(?:from (?:any|every|each) .{0,30}\b(?:any|every|all|each)|between (?:any|every|each) (?:two|pair))",
        r"|reach\w* (?:any|every|each|all) .{0,30}from|(?:any|every|each|all) .{0,30}(?:be reached|reachable) from|from (?:any|every) .{0,40}(?:reach|get to) (?:any|every)",
    ));
    let all = [
        (Network::Tree, words.has(r"\btrees?\b")),
        (Network::Graph, words.has(r"\b(?:graph|edges?|roads?)\b")),
        (Network::Directed, words.has(r"\bdirected|one-way|unidirectional|\boriented|\bdag\b") && !words.has("undirected|bi-?directed|non-directed|non-oriented")),
        (Network::Connected, is_connected && !words.has(r"\b(?:not|if|whether|may)\b|n't|disconnected")),
        (Network::Acyclic, words.has(r"acyclic|\bdag\b|\bforest\b") || denies(r"^\S+ (?:[a-z]+ ){0,3}cycles?(?:[,.]|$)")),
        (Network::Bipartite, words.has("is bipartite")),
        (Network::NoLoops, is_simple || denies(r"loops?\b|\bitself\b")),
        (Network::NoMulti, is_simple || denies(r"(?:multi(?:ple)?|double|parallel|duplicate|repeated)[- ]?(?:edges?|roads?)|(?:multiple|parallel) (?:or|and) |more than one (?:[a-z]+ )?(?:edge|road)|two (?:edges|roads)")
            || words.has(r"(?:at most|no more than) one (?:[a-z]+ )?(?:edge|road)|(?:edges|roads) (?:[a-z]+ ){0,3}are (?:pairwise )?(?:distinct|different)|pair of .{0,60}(?:at most|no more than) once|(?:at most|no more than) one [a-z ]{1,30} between")),
        (Network::NoThreeInLine, words.has(r"no three .{0,50}(?:coll?inear|line)")),
        (Network::Convex, words.has(r"polygon (?:[a-z]+ ){0,2}convex|convex polygon") && !words.has(r"\bnot\b|n't")),
        (Network::Polygon, words.has(r"simple polygon|polygon .{0,30}(?:simple|self-intersect)")),
    ];
    all.into_iter()
        .filter(|(_, is_said)| *is_said)
        .map(|(mark, _)| mark)
        .collect()
}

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

    /// Returns whether every comparison was taken.
    fn comparisons(&mut self, has_scope: bool) -> bool {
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

    fn sums(&mut self) {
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
    fn ranges(&mut self) {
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

    /// Distinct and sorted lists, and permutations.
    fn order(&mut self) {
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
    fn kinds(&mut self) {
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

    /// Alphabets, and lists of words or numbers.
    fn letters(&mut self) {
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
