//! A section as sentences, each with its formulas read and set apart from its words.

use regex_lite::Captures;

use crate::formula::{Chain, Expr, Formula, Symbol};
use crate::pattern::{Matching, group};

#[derive(Clone, Debug, Default)]
pub(super) struct Sentence {
    pub(super) quote: String,
    /// In lower case. `$2` stands for `terms[2]`, `#2` for `chains[2]`, and `@2` for `codes[2]`.
    /// Comparisons in brackets are left out.
    pub(super) words: String,
    pub(super) terms: Vec<Vec<Expr>>,
    pub(super) chains: Vec<Chain>,
    pub(super) codes: Vec<String>,
    /// Whether some comparison could not be read.
    pub(super) is_broken: bool,
    /// Whether it starts an item of a list.
    pub(super) is_item: bool,
}

const NUMBERS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// Formulas with only punctuation between them become one.
fn join_formulas(text: &str) -> String {
    let pieces = text.each(r"`[^`]*`|\$[^$]*\$|[^`$]+|.");
    let mut joined = String::new();
    let mut at = 0;
    while let Some(piece) = pieces.get(at).map(|piece| group(piece, 0)) {
        at += 1;
        let is_formula = |piece: &str| piece.len() > 1 && piece.starts_with('$');
        if !is_formula(piece) {
            joined += piece;
            continue;
        }
        joined += &piece[..piece.len() - 1];
        loop {
            let next = |step: usize| pieces.get(at + step).map_or("", |piece| group(piece, 0));
            let step = usize::from(!is_formula(next(0)));
            let is_link = step == 0 || next(0).has(r"^(?:[ ,;≤≥≠<>=…×]|\.\.\.)*$");
            if !is_link || !is_formula(next(step)) {
                break;
            }
            joined += &format!(
                "{} {}",
                if step == 1 { next(0) } else { "" },
                next(step).trim_matches('$')
            );
            at += step + 1;
        }
        joined.push('$');
    }
    joined
}

/// The sentences of a section. A line break ends one, unless the text plainly goes on.
pub(super) fn sentences(text: &str) -> Vec<Sentence> {
    let text = text
        .swap(r"([^\s.:]) *\n *([a-z(),]|[—–] )", "$1 $2")
        .swap(r"([a-z,]) *\n *(\$)", "$1 $2");
    let mut all = Vec::new();
    for line in text.lines().map(str::trim) {
        let item = line
            .strip_prefix("- ")
            .or(line.strip_prefix("* "))
            .or(line.strip_prefix('•'));
        let (line, mut is_item) = (join_formulas(item.unwrap_or(line)), item.is_some());
        let mut current = String::new();
        let pieces =
            line.each(r"`[^`]*`|\$[^$]*\$|\b(?:i\. ?e|e\. ?g)\.|\.\.+|[.!?](?: +|$)|[^`$.!?ie]+|.");
        for (at, piece) in pieces.iter().map(|piece| group(piece, 0)).enumerate() {
            current += piece;
            if piece.has(r"^[.!?] ") || at + 1 == pieces.len() {
                all.push(Sentence {
                    is_item: std::mem::take(&mut is_item),
                    ..Sentence::parse(current.trim())
                });
                current.clear();
            }
        }
    }
    all
}

impl Sentence {
    fn parse(text: &str) -> Sentence {
        let mut sentence = Sentence {
            quote: text.replace('$', ""),
            ..Sentence::default()
        };
        for piece in text.each(r"`([^`]*)`|\$([^$]*)\$|[^`$]+") {
            if let Some(code) = piece.get(1) {
                sentence.words += &format!("@{}", sentence.codes.len());
                let code = code.as_str().trim().swap(r#"^["'«](.+)["'»]$"#, "$1");
                sentence.codes.push(if code.len() > 1 {
                    code.replace('$', "")
                } else {
                    code
                });
            } else if let Some(math) = piece.get(2) {
                sentence.add_formula(Formula::parse(math.as_str()));
            } else {
                sentence.words += &piece[0]
                    .to_lowercase()
                    .replace(['#', '@'], "")
                    .replace("--", "—")
                    .replace('–', "—");
            }
        }
        // What is in brackets with a comparison is an aside, also where the brackets are outside the formula.
        let chains = &mut sentence.chains;
        let words = sentence
            .words
            .swap_by(r"\((?:[^()#]*#\d+)+[^()#]*\)", &mut |aside| {
                let is_plain = !aside[0].has(r"\b(if|i\. ?e|that is|unless)\b");
                let choices = r"#\d+ +or +#\d+";
                for number in aside[0]
                    .swap(choices, "")
                    .each(r"#(\d+)")
                    .iter()
                    .filter(|_| is_plain)
                {
                    number[1]
                        .parse()
                        .ok()
                        .and_then(|at: usize| chains.get_mut(at))
                        .into_iter()
                        .for_each(|chain| chain.is_aside = true);
                }
                let choice = aside[0]
                    .first(choices)
                    .map(|found| found[0].to_owned())
                    .unwrap_or_default();
                if is_plain {
                    aside[0]
                        .swap(choices, "")
                        .swap(r"#\d+|, where .*\)|[(),;]|\band\b", " ")
                        + &choice
                } else {
                    aside[0].into()
                }
            });
        sentence.words = words.swap(r"\s+", " ").swap(" ([,.])", "$1").trim().into();
        sentence
    }

    fn add_formula(&mut self, mut formula: Formula) {
        formula.terms.dedup();
        self.is_broken |= formula.is_broken;
        if !formula.terms.is_empty() {
            self.words += &format!("${}", self.terms.len());
            self.terms.push(formula.terms);
        }
        for chain in formula.chains {
            if !chain.is_aside {
                self.words += &format!(" #{} ", self.chains.len());
            }
            self.chains.push(chain);
        }
    }

    /// The terms that `$2` stands for.
    pub(super) fn terms_of(&self, mark: &str) -> &[Expr] {
        let at = mark
            .strip_prefix('$')
            .and_then(|at| at.parse::<usize>().ok());
        at.and_then(|at| self.terms.get(at))
            .map_or(&[], Vec::as_slice)
    }

    /// What a group that matched `{N}` stands for.
    pub(super) fn amount(&self, found: &Captures, index: usize) -> Option<Expr> {
        let text = group(found, index);
        let in_words = NUMBERS
            .iter()
            .position(|word| *word == text)
            .map(|number| number as i128);
        let number = text.parse().ok().or(in_words).map(Expr::Number);
        number.or_else(|| self.terms_of(text).last().cloned())
    }

    /// All terms in a part of the words.
    pub(super) fn terms_in(&self, words: &str) -> Vec<&Expr> {
        words
            .each(r"\$\d+")
            .iter()
            .flat_map(|mark| self.terms_of(&mark[0]))
            .collect()
    }

    /// The names in a part of the words. `a_1, …, a_n` gives `a_i`.
    pub(super) fn names_in(&self, words: &str) -> Vec<Symbol> {
        let mut names = Vec::new();
        for mark in words.each(r"\$\d+") {
            let terms = match self.terms_of(&mark[0]) {
                [Expr::Call("tuple" | "set", members)] => members,
                other => other,
            };
            for name in terms
                .iter()
                .filter_map(Expr::symbol)
                .filter(|name| !name.is_index())
            {
                let is_list = terms.contains(&Expr::Dots);
                let name = if is_list {
                    name.any_element().symbol().cloned()
                } else {
                    Some(name.clone())
                };
                names.extend(name.filter(|name| {
                    !(names.contains(name) || is_list && terms[0].symbol().is_none())
                }));
            }
        }
        names
    }

    pub(super) fn codes_in(&self, words: &str) -> Vec<&str> {
        let places = words
            .each(r"@(\d+)")
            .into_iter()
            .filter_map(|mark| mark[1].parse::<usize>().ok());
        places
            .filter_map(|at| self.codes.get(at))
            .map(String::as_str)
            .collect()
    }

    pub(super) fn chains_in(&self, words: &str) -> Vec<&Chain> {
        let places = words
            .each(r"#(\d+)")
            .into_iter()
            .filter_map(|mark| mark[1].parse::<usize>().ok());
        places.filter_map(|at| self.chains.get(at)).collect()
    }
}
