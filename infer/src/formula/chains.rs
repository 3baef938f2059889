//! Splits a formula such as `n, m (1 ≤ n, m ≤ 9, n ≠ m)` into its terms and its comparisons.

use super::lexer::math_tokens;
use super::parser::{self, MOST_TOKENS};
use super::{Expr, Relation, Token};
use crate::pattern::Matching;

/// `1 ≤ u, v ≤ n`: each relation stands between two lists, and holds for each pair from them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chain {
    pub(crate) operands: Vec<Vec<Expr>>,
    pub(crate) relations: Vec<Relation>,
    /// Whether it stood in brackets.
    pub(crate) is_aside: bool,
}

impl Chain {
    pub(crate) fn pair(left: Expr, relation: Relation, right: Expr) -> Chain {
        Chain {
            operands: vec![vec![left], vec![right]],
            relations: vec![relation],
            is_aside: false,
        }
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.operands.iter().flatten()
    }

    /// Whether `a, b` between this chain's end and `rest` more relations is one list, as opposed to
    /// the end of one chain and the start of the next.
    fn goes_on_through(&self, list: &[Expr], relations: &[Relation]) -> bool {
        let (before, after) = (self.relations[self.relations.len() - 1], relations[0]);
        let is_new =
            |name: &Expr| name.subject().is_some() && !self.expressions().any(|seen| seen == name);
        let is_alike = list
            .windows(2)
            .all(|pair| pair[0].symbol().is_some() == pair[1].symbol().is_some());
        let same_way = before.is_ascending() && after.is_ascending()
            || before.is_descending() && after.is_descending();
        list.contains(&Expr::Dots)
            || same_way && list.iter().all(is_new) && (self.relations.len() == 1 || is_alike)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Formula {
    /// What is not part of a comparison.
    pub(crate) terms: Vec<Expr>,
    pub(crate) chains: Vec<Chain>,
    /// Whether some comparison could not be read.
    pub(crate) is_broken: bool,
}

fn has_relation(tokens: &[Token]) -> bool {
    tokens
        .iter()
        .any(|token| matches!(token, Token::Relation(_)))
}

/// The parts between the tokens that `is_end` picks outside all brackets, each with its end.
fn split<'a>(
    tokens: &'a [Token],
    is_end: &dyn Fn(&Token) -> bool,
) -> Vec<(&'a [Token], Option<&'a Token>)> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Sign('(' | '{' | '⟨') => depth += 1,
            Token::Sign(')' | '}' | '⟩') => depth -= 1,
            _ if depth == 0 && is_end(token) => {
                parts.push((&tokens[start..at], Some(token)));
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push((&tokens[start..], None));
    parts
}

impl Formula {
    pub(crate) fn parse(text: &str) -> Formula {
        Formula::of(&math_tokens(text.swap(r"([^.])\.\s*$", "$1").trim()))
    }

    pub(crate) fn of(tokens: &[Token]) -> Formula {
        let mut formula = Formula::default();
        if tokens.len() > MOST_TOKENS {
            formula.is_broken = true;
            return formula;
        }
        // Brackets with a comparison inside are taken out. One may open or close in another formula.
        let (mut main, mut opened, mut asides) = (Vec::new(), Vec::new(), Vec::new());
        for token in tokens {
            match token {
                Token::Sign('(') => opened.push(main.len()),
                Token::Sign(')') => match opened.pop() {
                    Some(start) if has_relation(&main[start..]) => {
                        asides.push(main.split_off(start)[1..].to_vec());
                        main.push(Token::Sign(','));
                        continue;
                    }
                    Some(_) => {}
                    None => continue,
                },
                _ => {}
            }
            main.push(token.clone());
        }
        if let Some(&start) = opened.first() {
            asides.push(main.split_off(start)[1..].to_vec());
        }
        formula.add(&main, false);
        asides.iter().for_each(|aside| formula.add(aside, true));
        formula
    }

    fn add(&mut self, tokens: &[Token], is_aside: bool) {
        for (part, end) in split(tokens, &|token| matches!(token, Token::Sign(';' | '⇒'))) {
            let is_about_indices =
                |token: &Token| !matches!(token, Token::Word(word) if !word.has("^[ij]$"));
            if end == Some(&Token::Sign('⇒')) && !part.iter().all(is_about_indices) {
                self.is_broken = true;
                return;
            } else if has_relation(part) {
                self.is_broken |= self.add_chains(part, is_aside).is_none();
            } else if !is_aside {
                self.terms
                    .extend(parser::list(part, true).unwrap_or_default());
            }
        }
    }

    fn add_chains(&mut self, tokens: &[Token], is_aside: bool) -> Option<()> {
        let (mut lists, mut relations) = (Vec::new(), Vec::new());
        for (part, end) in split(tokens, &|token| matches!(token, Token::Relation(_))) {
            lists.push(parser::list(part, false));
            if let Some(Token::Relation(relation)) = end {
                relations.push(*relation);
            }
        }
        let mut chain = Chain {
            is_aside,
            ..Chain::default()
        };
        for (at, list) in lists.into_iter().enumerate() {
            let Some(mut list) = list.filter(|list| !list.is_empty()) else {
                // What came before still holds. `(= 10^9)` only repeats a number.
                self.chains.extend(
                    chain
                        .relations
                        .pop()
                        .filter(|_| chain.operands.len() > 1)
                        .map(|_| chain),
                );
                return (at == 0 && relations == [Relation::Equal]).then_some(());
            };
            if at == relations.len()
                && relations == [Relation::Equal]
                && list.len() > 1
                && list.iter().all(Expr::is_constant)
            {
                (list, chain.relations) = (vec![Expr::Call("set", list)], vec![Relation::In]);
            } else if matches!(list[..], [Expr::Call("set", _)])
                && chain.relations == [Relation::Equal]
            {
                chain.relations = vec![Relation::In];
            }
            let is_inner = at > 0 && at < relations.len();
            if is_inner && list.len() > 1 && !chain.goes_on_through(&list, &relations[at..]) {
                let rest = list.split_off(1);
                chain.operands.push(list);
                self.chains.push(std::mem::replace(
                    &mut chain,
                    Chain {
                        is_aside,
                        ..Chain::default()
                    },
                ));
                list = rest;
            }
            if at == relations.len() && at > 1 && list[0].is_constant() {
                list.truncate(1);
            }
            if let (true, Some(Some(name))) =
                (list.contains(&Expr::Dots), list.last().map(Expr::subject))
                && !name.subscripts.is_empty()
            {
                let any = name.any_element();
                list = vec![list[list.len() - 1].replace_names(&mut |_| Some(any.clone()))?];
            }
            chain.operands.push(list);
            chain.relations.extend(relations.get(at));
        }
        self.chains.push(chain);
        Some(())
    }
}
