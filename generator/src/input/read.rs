//! Reads the blocks of an input. Each occurrence is parsed, and then checked.

use super::reader::Reader;
use super::scanner::{Fault, Scanned, Scanner, Spacing, fault, quoted};
use super::{conditions, rules};
use crate::decimal::leading_digits;
use crate::items::{FirstToken, kind};
use crate::model::{Builder, EndToken, Expr, ItemId, Occurrence, Spec, Step, Storage, Value};
use crate::walk::{self, Visitor};

pub(super) fn read(spec: &Spec, input: &[u8], spacing: Spacing) -> Scanned<Value> {
    let mut reader = Reader {
        built: Builder::new(spec),
        scanner: Scanner::new(input, spacing)?,
        latest_item: 0,
        starts: vec![0; spec.items.len()],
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
        let checked = kind.check(&self.built.upcoming(id));
        if item.storage == Storage::Computed {
            self.locate(self.latest_item, checked)?;
        } else {
            self.locate(start, checked)?;
            (self.latest_item, self.starts[id]) = (start, start);
        }
        self.built.pass(id);
        if item.ends_line {
            self.scanner.end_line()?;
        }
        Ok(())
    }

    fn require(&mut self, index: usize) -> Scanned {
        let Builder { spec, value, env } = &self.built;
        let checked = conditions::check(spec, value, env, index);
        self.locate(self.latest_item, checked)
    }

    fn repeat(&mut self, id: ItemId, body: &'a [Step]) -> Scanned {
        if let Some(line) = &self.spec().items[id].until {
            return self.repeat_until(id, body, line);
        }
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

impl Reader<'_> {
    /// Reads rounds until the line that ends them, and then corrects their count.
    fn repeat_until(&mut self, id: ItemId, body: &[Step], line: &[EndToken]) -> Scanned {
        let (first, count) = (self.scanner.at, id - 1);
        let index = self.built.env.latest(count);
        let own = Occurrence {
            index,
            ..self.built.upcoming(count)
        };
        let bounds = own
            .item
            .range
            .as_ref()
            .and_then(|range| rules::variable_bounds(&own, range));
        let (least, most) = bounds.map_or((0, 0), |bounds| (bounds.least, bounds.greatest));
        self.built.number(id, 0);
        let mut rounds = 0;
        while !self.is_next(line) {
            let (start, (token_start, token)) = (self.scanner.at, self.scanner.upcoming());
            if token.is_empty() && (rounds >= most || !line.is_empty()) {
                // What follows the repeat says what is missing.
                break;
            } else if rounds >= most {
                return fault(token_start, format!("there are more than {most} rounds"));
            }
            self.reserve(1)?;
            block(self, body)?;
            self.count_if_empty(start)?;
            rounds += 1;
        }
        if rounds < least {
            return fault(
                self.scanner.at,
                format!("the rounds end after {rounds}, but there must be at least {least}"),
            );
        }
        for item in [count, id] {
            self.built.value.all_numbers_mut(item)[index] = rounds;
        }
        self.latest_item = first;
        Ok(())
    }

    /// Whether the next line has just these tokens. With none, whether the input has ended.
    fn is_next(&self, line: &[EndToken]) -> bool {
        let (mut ahead, is_strict) = (self.scanner, self.scanner.spacing == Spacing::Strict);
        if line.is_empty() {
            return ahead.at == ahead.input.len() || !is_strict && ahead.upcoming().1.is_empty();
        }
        let fits = line.iter().enumerate().all(|(place, wanted)| {
            let (is_over, (start, token)) = (ahead.line_is_over(), ahead.upcoming());
            ahead.at = start + token.len();
            let number = || str::from_utf8(token).ok()?.parse().ok().map(Expr::Constant);
            (!is_over || place == 0 && !is_strict)
                && match wanted {
                    EndToken::Text(text) => text.as_bytes() == token,
                    EndToken::Number(range) => {
                        number().is_some_and(|x| self.built.eval(&range.contains(&x)) == Some(1))
                    }
                }
        });
        fits && ahead.line_is_over()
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
