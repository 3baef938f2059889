//! Repeats and lists whose count is not in the input. The count is an item with no token.

use super::Resolver;
use crate::items::kind;
use crate::model::{Element, EndToken, Expr, ItemId, List, Measure, Op, Span, Step, Storage};
use crate::model::{Text, TextComparison};
use crate::syntax::{Parsed, fail_with};

impl Resolver {
    /// Finds what ends each such repeat of a finished block.
    pub(super) fn find_end_lines(&mut self, steps: &[Step]) -> Parsed<()> {
        let items = Vec::from_iter(steps.iter().filter_map(Step::item));
        for (at, &id) in items.iter().enumerate() {
            if self.spec.items[id].until.is_none() {
                continue;
            }
            let (span, line) = (
                self.spec.items[id].span.clone(),
                self.end_line(id, &items[at + 1..])?,
            );
            if !line.is_empty() {
                self.forbid_line(&self.spec.items[id].blocks[0].clone(), &line, &span)?;
            } else if !self.path.is_empty() {
                let cause = "nothing after this repeat shows where its rounds end";
                let help = "add the line that ends them, such as `\"0\"`";
                return fail_with(&span, cause, help);
            }
            self.spec.items[id].until = Some(line);
        }
        Ok(())
    }

    /// The first line of the items that follow a repeat.
    fn end_line(&self, repeat: ItemId, following: &[ItemId]) -> Parsed<Vec<EndToken>> {
        let mut tokens = Vec::new();
        for item in following.iter().map(|&id| &self.spec.items[id]) {
            let is_known = |end: &&Expr| {
                let is_total = |leaf: &Expr| matches!(leaf, Expr::Total(_));
                end.items().iter().all(|&id| id < repeat) && !end.any_leaf(is_total)
            };
            match (item.storage, &item.range) {
                (Storage::Computed, _) => {}
                (Storage::Nothing, _) if item.tokens_each > 0 => {
                    let words = kind(item).fixed_text().unwrap_or_default().split(' ');
                    tokens.extend(words.map(|word| EndToken::Text(word.to_owned())));
                }
                (_, Some(range))
                    if item.is_integer()
                        && !item.is_hidden()
                        && range.ends().iter().all(is_known) =>
                {
                    tokens.push(EndToken::Number(range.clone()))
                }
                _ => {
                    let cause = "this cannot show where the rounds of the repeat before it end";
                    let help = "the line after a repeat with no count holds fixed text or integers, such as `\"0 0\"`";
                    return fail_with(&item.span, cause, help);
                }
            }
            if item.ends_line {
                break;
            }
        }
        Ok(tokens)
    }

    /// Requires that the first line of a block differs from the line that ends the rounds.
    fn forbid_line(&mut self, block: &[Step], line: &[EndToken], span: &Span) -> Parsed<()> {
        let (mut rest, mut matches) = (line, Vec::new());
        for id in block.iter().filter_map(Step::item) {
            let item = self.spec.items[id].clone();
            if item.storage == Storage::Branch {
                return item
                    .blocks
                    .iter()
                    .try_for_each(|branch| self.forbid_line(branch, line, span));
            } else if item.is_hidden() {
                continue;
            }
            let taken = match item.storage {
                Storage::Nothing => item.tokens_each as usize,
                Storage::Numbers => rest.len(),
                _ => 1,
            };
            let Some((tokens, later)) = rest.split_at_checked(taken) else {
                return Ok(());
            };
            let Some(condition) = self.matches(id, tokens) else {
                let cause = "hackwood cannot tell a round that starts with this from the line after the rounds";
                return fail_with(
                    &item.span,
                    cause,
                    "start a round with a number, a word or fixed text",
                );
            };
            matches.push(condition);
            rest = later;
            if !item.ends_line {
                continue;
            }
            if rest.is_empty() && !matches.contains(&Expr::Constant(0)) {
                let index = self.require_after(id, Expr::balanced(Op::And, matches).not(), span);
                self.spec.requirements[index].text =
                    "a round differs from the line that ends the rounds".into();
            }
            break;
        }
        Ok(())
    }

    /// The condition that an item's tokens are these. `None` if that cannot be said.
    fn matches(&self, id: ItemId, tokens: &[EndToken]) -> Option<Expr> {
        let item = &self.spec.items[id];
        let all = |conditions: Vec<Expr>| Some(Expr::balanced(Op::And, conditions));
        match (item.storage, tokens) {
            _ if item.own_lines => None,
            (Storage::Nothing, _) => {
                let words = kind(item).fixed_text()?.split(' ').zip(tokens);
                all(Vec::from_iter(words.map(|(word, token)| {
                    match (token, word.parse()) {
                        (EndToken::Number(range), Ok(number)) => {
                            range.contains(&Expr::Constant(number))
                        }
                        _ => Expr::Constant(
                            matches!(token, EndToken::Text(text) if text == word).into(),
                        ),
                    }
                })))
            }
            (Storage::Number, [token]) => number_matches(Expr::Name(id), item.digits, token),
            (Storage::Numbers, _) if item.ends_line => {
                let len = Expr::Constant(tokens.len() as i128);
                let mut conditions = vec![Expr::binary(
                    Op::Equal,
                    Expr::Measure(Measure::Len, id),
                    len,
                )];
                for (token, place) in tokens.iter().zip(1..) {
                    let (list, row, index) = (List::Numbers, None, Expr::Constant(place));
                    let element = Expr::Element(Box::new(Element {
                        item: id,
                        list,
                        row,
                        index,
                    }));
                    conditions.push(number_matches(element, item.digits, token)?);
                }
                all(conditions)
            }
            (Storage::Text, [token]) => {
                let text = match token {
                    EndToken::Text(text) => text.clone(),
                    EndToken::Number(range) if let Some(Expr::Constant(x)) = range.exact() => {
                        x.to_string()
                    }
                    _ => {
                        return (item.letters.as_ref()?.count_in(b"0123456789") == 0)
                            .then_some(Expr::Constant(0));
                    }
                };
                let (op, sides, are_numbers) =
                    (Op::Equal, [Text::Whole(id), Text::Fixed(text)], false);
                Some(Expr::Texts(Box::new(TextComparison {
                    op,
                    sides,
                    are_numbers,
                })))
            }
            _ => None,
        }
    }
}

/// A real counts by its value: a solution cannot tell `0.000` from `0`.
fn number_matches(number: Expr, digits: u32, token: &EndToken) -> Option<Expr> {
    let scale = |x: Expr| Expr::binary(Op::Multiply, x, Expr::Constant(10i128.pow(digits)));
    Some(match token {
        EndToken::Number(range) if digits == 0 => range.contains(&number),
        EndToken::Number(range) => Expr::binary(Op::Equal, number, scale(range.exact()?.clone())),
        EndToken::Text(text) => {
            let whole = match text.split_once('.') {
                Some((whole, zeros)) if zeros.bytes().all(|digit| digit == b'0') => whole,
                Some(_) if digits > 0 => return None,
                _ => text,
            };
            let equal = |x: i64| Expr::binary(Op::Equal, number, scale(Expr::Constant(x.into())));
            whole.parse().map_or(Expr::Constant(0), equal)
        }
    })
}
