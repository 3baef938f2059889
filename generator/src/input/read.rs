//! Reads the blocks of an input. Each occurrence is parsed, and then checked.

use super::reader::Reader;
use super::rules;
use super::scanner::{Fault, Scanned, Scanner, Spacing, fault, quoted};
use crate::decimal::leading_digits;
use crate::items::{FirstToken, kind};
use crate::model::{Builder, ItemId, Spec, Step, Value};
use crate::walk::{self, Visitor};

pub(super) fn read(spec: &Spec, input: &[u8], spacing: Spacing) -> Scanned<Value> {
    let mut reader = Reader {
        built: Builder::new(spec),
        scanner: Scanner::new(input, spacing)?,
        latest_item: 0,
        spare_marks: Vec::new(),
        elements: 0,
        empty: 0,
    };
    block(&mut reader, &spec.root)?;
    reader.scanner.end_file()?;
    Ok(reader.built.value)
}

fn block(reader: &mut Reader, steps: &[Step]) -> Scanned {
    reader.latest_item = reader.scanner.at;
    walk::block(reader, steps)
}

impl<'a> Visitor<'a> for Reader<'a> {
    type Stop = Box<Fault>;

    fn spec(&self) -> &'a Spec {
        self.built.spec
    }

    #[inline]
    fn item(&mut self, id: ItemId) -> Scanned {
        let (item, start) = (&self.spec().items[id], self.scanner.at);
        let kind = kind(item);
        kind.read(self, id)?;
        self.locate(start, kind.check(&self.built.upcoming(id)))?;
        self.built.pass(id);
        self.latest_item = start;
        if item.ends_line {
            self.scanner.end_line()?;
        }
        Ok(())
    }

    fn require(&mut self, index: usize) -> Scanned {
        let Builder { spec, value, env } = &self.built;
        let checked = rules::requirement(spec, value, env, index);
        self.locate(self.latest_item, checked)
    }

    fn repeat(&mut self, id: ItemId, body: &'a [Step]) -> Scanned {
        let (first, [rounds]) = (self.scanner.at, self.lengths(id)?);
        self.reserve(rounds)?;
        self.built.number(id, rounds as i64);
        for _ in 0..rounds {
            let start = self.scanner.at;
            block(self, body)?;
            self.count_if_empty(start)?;
        }
        self.latest_item = first;
        Ok(())
    }

    /// Takes the first branch that fits. If spacing is free, one that also fits the lines is preferred.
    fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Scanned {
        let mark = self.built.mark(self.spare_marks.pop());
        let (spec, start, elements) = (self.spec(), self.scanner, self.elements);
        let spacings = match start.spacing {
            Spacing::Free => &[Spacing::Lines, Spacing::Free][..],
            _ => &[start.spacing],
        };
        let (token_start, token) = start.upcoming();
        let mut furthest: Option<Box<Fault>> = None;
        for &spacing in spacings {
            furthest = None;
            for (index, branch) in branches.iter().enumerate() {
                if first_token(spec, branch).is_some_and(|first| excludes(first, token)) {
                    continue;
                }
                self.scanner.spacing = spacing;
                self.built.number(id, index as i64);
                let Err(fault) = block(self, branch) else {
                    (self.scanner.spacing, self.latest_item) = (start.spacing, start.at);
                    self.spare_marks.push(mark);
                    return Ok(());
                };
                furthest = furthest
                    .filter(|other| other.at >= fault.at)
                    .or(Some(fault));
                self.built.rewind(&mark);
                (self.scanner, self.elements) = (start, elements);
            }
        }
        furthest.map_or_else(|| fault(token_start, no_branch(spec, branches, token)), Err)
    }
}

fn first_token<'a>(spec: &'a Spec, branch: &[Step]) -> Option<FirstToken<'a>> {
    let item = Some(&spec.items[branch.first()?.item()?]).filter(|item| item.blocks.is_empty())?;
    kind(item).first_token()
}

/// Rules a branch out without the cost of reading it and wording an error.
fn excludes(first: FirstToken, token: &[u8]) -> bool {
    match first {
        FirstToken::Text(text) => text.as_bytes() != token,
        FirstToken::Integer(number) => {
            let (value, len) = leading_digits(token);
            len == token.len() && number != value.into()
        }
    }
}

/// The cause to give when every branch starts with another token.
fn no_branch(spec: &Spec, branches: &[Vec<Step>], token: &[u8]) -> String {
    let firsts = branches.iter().filter_map(|steps| first_token(spec, steps));
    let mut expected = Vec::from_iter(firsts.map(|first| match first {
        FirstToken::Text(text) => quoted(text.as_bytes()),
        FirstToken::Integer(number) => format!("`{number}`"),
    }));
    expected.dedup();
    let found = match token {
        [] => "the end of the file".to_owned(),
        _ => quoted(token),
    };
    format!("expected {}, found {found}", expected.join(" or "))
}
