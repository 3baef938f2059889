//! Reads an either, by trying its branches in turn.

use super::read::Reader;
use super::scanner::{Fault, Scanned, Spacing, quoted};
use crate::decimal::leading_digits;
use crate::model::{Expr, ItemId, Kind, Step};

impl<'a> Reader<'a> {
    /// Takes the first branch that fits. In a free layout, one that also fits the lines is preferred.
    pub(super) fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Scanned {
        let mut mark = self.marks.pop().unwrap_or_else(|| self.built.env.clone());
        mark.clone_from(&self.built.env);
        let (start, elements) = (self.scanner, self.elements);
        let layouts = if start.layout == Spacing::Free {
            &[Spacing::Lines, Spacing::Free][..]
        } else {
            &[start.layout]
        };
        let (token_start, token) = start.upcoming();
        let mut furthest: Option<Box<Fault>> = None;
        for &layout in layouts {
            furthest = None;
            for (index, branch) in branches.iter().enumerate() {
                if self
                    .keyword(branch)
                    .is_some_and(|keyword| keyword.excludes(token))
                {
                    continue;
                }
                self.scanner.layout = layout;
                self.built.number(id, index as i64);
                let Err(fault) = self.block(branch) else {
                    self.scanner.layout = start.layout;
                    self.marks.push(mark);
                    return Ok(());
                };
                if furthest
                    .as_ref()
                    .is_none_or(|furthest| fault.at > furthest.at)
                {
                    furthest = Some(fault);
                }
                self.built.rewind(&mark);
                (self.scanner, self.elements) = (start, elements);
            }
        }
        Err(furthest.unwrap_or_else(|| {
            let mut keywords: Vec<String> = branches
                .iter()
                .filter_map(|branch| self.keyword(branch))
                .map(Keyword::quoted)
                .collect();
            keywords.dedup();
            let found = if token.is_empty() {
                "the end of the file".to_owned()
            } else {
                quoted(token)
            };
            Box::new(Fault {
                at: token_start,
                cause: format!("expected {}, found {found}", keywords.join(" or ")),
            })
        }))
    }

    /// The fixed token that a branch starts with, if any.
    fn keyword(&self, branch: &[Step]) -> Option<Keyword<'a>> {
        let Step::Item(id) = *branch.first()? else {
            return None;
        };
        match &self.built.spec.items[id].kind {
            Kind::Literal(text) => text.split_ascii_whitespace().next().map(Keyword::Text),
            Kind::Number { range, digits: 0 }
                if let Some(Expr::Constant(number)) = range.exact() =>
            {
                Some(Keyword::Integer(*number))
            }
            _ => None,
        }
    }
}

/// Rules a branch out without the cost of reading it and wording an error.
enum Keyword<'a> {
    Text(&'a str),
    Integer(i128),
}

impl Keyword<'_> {
    fn excludes(&self, token: &[u8]) -> bool {
        match *self {
            Keyword::Text(text) => text.as_bytes() != token,
            Keyword::Integer(number) => {
                let (value, len) = leading_digits(token);
                len == token.len() && number != value.into()
            }
        }
    }

    fn quoted(self) -> String {
        match self {
            Keyword::Text(text) => quoted(text.as_bytes()),
            Keyword::Integer(number) => format!("`{number}`"),
        }
    }
}
