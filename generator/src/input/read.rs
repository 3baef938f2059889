//! Reads bytes into a value. Each occurrence is parsed, and then held to the rules.

use super::rules::{Breach, Rules, bad_parent, bad_vertex, title};
use super::scanner::{Fault, Scanned, Scanner, Spacing, fault, quoted};
use super::{InputError, Strictness};
use crate::model::{
    Builder, Env, Expr, Graph, Item, ItemId, Kind, MOST_ELEMENTS, Spec, Step, Value,
};

/// The most rounds and rows that may take no bytes, which a short file could declare without end.
const MOST_EMPTY: u64 = 1 << 22;

impl Spec {
    /// Reads an input and checks that it is legal. Memory follows the bytes that are there, never
    /// a length that they declare.
    pub fn read(&self, input: &[u8], strictness: Strictness) -> Result<Value, InputError> {
        let layout = match strictness {
            Strictness::Strict => Spacing::Strict,
            Strictness::AnyWhitespace => Spacing::Free,
        };
        let read = || {
            let mut reader = Reader {
                built: Builder::new(self),
                scanner: Scanner::new(input, layout)?,
                marks: Vec::new(),
                elements: 0,
                empty: 0,
            };
            reader.block(&self.root)?;
            reader.scanner.end_file()?;
            Ok(reader.built.value)
        };
        read().map_err(|fault: Box<Fault>| fault.locate(input))
    }
}

pub(super) struct Reader<'a> {
    pub(super) built: Builder<'a>,
    pub(super) scanner: Scanner<'a>,
    /// Spare places to rewind to, so that an either does not allocate.
    pub(super) marks: Vec<Env>,
    pub(super) elements: u64,
    empty: u64,
}

impl<'a> Reader<'a> {
    fn rules(&self) -> Rules<'_> {
        Rules {
            spec: self.built.spec,
            value: &self.built.value,
            env: &self.built.env,
        }
    }

    /// Places a breach in the occurrence that starts at byte `start`.
    fn placed<T>(&self, start: usize, ruling: Result<T, Breach>) -> Scanned<T> {
        ruling.or_else(|breach| {
            fault(
                self.scanner.find_token(start, breach.token) + breach.byte,
                breach.cause,
            )
        })
    }

    fn length(&self, item: &Item, expr: &Expr) -> Scanned<u64> {
        self.placed(self.scanner.at, self.rules().length(item, expr))
    }

    /// Counts elements that are about to be read, or as many as the file can still hold.
    fn admit(&mut self, elements: u64) -> Scanned<usize> {
        let room = self.scanner.room(elements);
        self.elements += room as u64;
        if self.elements > MOST_ELEMENTS {
            return fault(
                self.scanner.at,
                format!("the input passes the limit of {MOST_ELEMENTS} elements"),
            );
        }
        Ok(room)
    }

    /// Counts a round or row that began at byte `start`, if it took no bytes.
    fn progress(&mut self, start: usize) -> Scanned {
        self.empty += u64::from(self.scanner.at == start);
        if self.empty > MOST_EMPTY {
            return fault(
                start,
                format!("more than {MOST_EMPTY} rounds or rows hold nothing"),
            );
        }
        Ok(())
    }

    pub(super) fn block(&mut self, steps: &'a [Step]) -> Scanned {
        let mut start = self.scanner.at;
        for &step in steps {
            match step {
                Step::Item(id) => {
                    start = self.scanner.at;
                    self.item(id)?;
                }
                Step::Require(index) => self
                    .rules()
                    .requirement(index)
                    .or_else(|cause| fault(self.scanner.find_token(start, 0), cause))?,
            }
        }
        Ok(())
    }

    fn item(&mut self, id: ItemId) -> Scanned {
        let item = &self.built.spec.items[id];
        let start = self.scanner.at;
        match &item.kind {
            Kind::Number { digits, .. } => {
                let wanted = || match (&item.name, digits) {
                    (Some(name), _) => format!("{} ({name})", a_number(*digits)),
                    (None, _) => a_number(*digits).to_owned(),
                };
                let number = self.scanner.number(*digits, &wanted)?;
                self.built.value.push_number(id, number);
            }
            Kind::Array { len, digits, .. } => self.numbers(id, len, *digits)?,
            Kind::Permutation { len, .. } => self.numbers(id, len, 0)?,
            Kind::Word { len, .. } => {
                let limits = self.built.range(len);
                let absent = limits.is_some_and(|(least, greatest)| {
                    greatest == 0 || least <= 0 && self.scanner.line_is_over()
                });
                let word = if absent {
                    &[]
                } else {
                    self.scanner.word(&|| format!("a word ({})", title(item)))?
                };
                self.built
                    .value
                    .push_text(id, |text| text.extend_from_slice(word));
            }
            Kind::Literal(text) => {
                for expected in text.split_ascii_whitespace() {
                    let word = self.scanner.word(&|| quoted(expected.as_bytes()))?;
                    if word != expected.as_bytes() {
                        return fault(
                            self.scanner.at - word.len(),
                            format!(
                                "expected {}, found {}",
                                quoted(expected.as_bytes()),
                                quoted(word)
                            ),
                        );
                    }
                }
            }
            Kind::Grid { rows, columns, .. } => {
                self.grid(id, self.length(item, rows)?, self.length(item, columns)?)?
            }
            Kind::Parents { vertices, base } => self.parents(id, vertices, *base)?,
            Kind::Tree { vertices, .. } | Kind::Graph(Graph { vertices, .. }) => {
                self.edges(id, vertices)?
            }
            Kind::Repeat { count, body } => {
                return self.repeat(id, self.length(item, count)?, body);
            }
            Kind::Either { branches } => return self.either(id, branches),
        }
        self.placed(start, self.rules().item(id))?;
        self.built.pass(id);
        let has_own_lines = matches!(
            item.kind,
            Kind::Grid { .. } | Kind::Tree { .. } | Kind::Graph(_)
        );
        if item.ends_line && !has_own_lines {
            self.scanner.end_line()
        } else {
            Ok(())
        }
    }

    fn numbers(&mut self, id: ItemId, len: &Expr, digits: u32) -> Scanned {
        let item = &self.built.spec.items[id];
        let len = self.length(item, len)?;
        let room = self.admit(len)?;
        let scanner = &mut self.scanner;
        self.built.value.push_numbers(id, |numbers| {
            numbers.reserve(room);
            for index in 0..len {
                let wanted = || {
                    format!(
                        "{} (element {} of {len} in {})",
                        a_number(digits),
                        index + 1,
                        title(item)
                    )
                };
                numbers.push(scanner.number(digits, &wanted)?);
            }
            Ok(())
        })
    }

    fn grid(&mut self, id: ItemId, rows: u64, columns: u64) -> Scanned {
        self.admit(rows.saturating_mul(columns))?;
        if columns == 0 {
            self.built.value.push_text(id, |_| ());
            return (0..rows).try_for_each(|_| {
                let start = self.scanner.at;
                self.scanner.end_line()?;
                self.progress(start)
            });
        }
        let scanner = &mut self.scanner;
        self.built.value.push_text(id, |text| {
            for row in 1..=rows {
                let word = scanner.word(&|| format!("row {row} of {rows}"))?;
                if word.len() as u64 != columns {
                    return fault(
                        scanner.at - word.len(),
                        format!("row {row} has the length {}, not {columns}", word.len()),
                    );
                }
                text.extend_from_slice(word);
                scanner.end_line()?;
            }
            Ok(())
        })
    }

    fn parents(&mut self, id: ItemId, vertices: &Expr, base: u32) -> Scanned {
        let start = self.scanner.at;
        let (_, m) = self.placed(
            start,
            self.rules().order(&self.built.spec.items[id], vertices),
        )?;
        let room = self.admit(m)?;
        let scanner = &mut self.scanner;
        self.built.value.push_edges(id, |edges, _| {
            edges.reserve(room);
            for child in 1..=m as u32 {
                let before = scanner.at;
                let label =
                    scanner.number(0, &|| format!("the parent of vertex {}", child + base))?;
                if !(i64::from(base)..i64::from(child + base)).contains(&label) {
                    return fault(
                        scanner.find_token(before, 0),
                        bad_parent(label, child as usize - 1, base),
                    );
                }
                edges.push([label as u32 - base, child]);
            }
            Ok(())
        })
    }

    fn edges(&mut self, id: ItemId, vertices: &Expr) -> Scanned {
        let item = &self.built.spec.items[id];
        let (n, m) = self.placed(self.scanner.at, self.rules().order(item, vertices))?;
        let (base, columns) = (item.kind.base(), item.kind.weights().len());
        let room = self.admit(m)?;
        let scanner = &mut self.scanner;
        self.built.value.push_edges(id, |edges, weights| {
            edges.reserve(room);
            weights.reserve(scanner.room(m.saturating_mul(columns as u64)));
            for index in 0..m {
                let mut edge = [0; 2];
                for end in &mut edge {
                    let before = scanner.at;
                    let label =
                        scanner.number(0, &|| format!("a vertex (edge {} of {m})", index + 1))?;
                    let vertex = label.wrapping_sub(base.into()) as u64;
                    if vertex >= n {
                        return fault(scanner.find_token(before, 0), bad_vertex(label, n, base));
                    }
                    *end = vertex as u32;
                }
                edges.push(edge);
                for _ in 0..columns {
                    weights.push(
                        scanner.number(0, &|| format!("a weight (edge {} of {m})", index + 1))?,
                    );
                }
                scanner.end_line()?;
            }
            Ok(())
        })
    }

    fn repeat(&mut self, id: ItemId, rounds: u64, body: &'a [Step]) -> Scanned {
        self.admit(rounds)?;
        self.built.number(id, rounds as i64);
        for _ in 0..rounds {
            let start = self.scanner.at;
            self.block(body)?;
            self.progress(start)?;
        }
        Ok(())
    }
}

fn a_number(digits: u32) -> &'static str {
    if digits == 0 { "an integer" } else { "a real" }
}
