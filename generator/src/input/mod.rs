//! Inputs as bytes: reading them, writing them, and the rules that make one legal.

mod conditions;
pub(crate) mod printer;
mod read;
pub(crate) mod reader;
pub(crate) mod rules;
pub(crate) mod scanner;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use crate::items::kind;
use crate::model::{Env, ItemId, Occurrence, Spec, Step, Storage, Value};
use printer::Printer;
use rules::{Checked, violation};
use scanner::Spacing;

/// How closely an input's layout must follow its spec. Bounds and conditions hold either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Single spaces, a line feed after every line, and numbers without `+` or leading zeros.
    Strict,
    /// Any whitespace between tokens, after an optional UTF-8 byte-order mark.
    AnyWhitespace,
}

/// Why an input is not legal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct InputError {
    /// Counted from 1.
    pub line: usize,
    /// In bytes, counted from 1.
    pub column: usize,
    /// What is wrong there, in printable text.
    pub cause: String,
}

impl Spec {
    /// Reads an input and checks that it is legal. Memory follows the bytes that are there, never
    /// a length that they declare.
    pub fn read(&self, input: &[u8], strictness: Strictness) -> Result<Value, InputError> {
        let spacing = match strictness {
            Strictness::Strict => Spacing::Strict,
            Strictness::AnyWhitespace => Spacing::Free,
        };
        read::read(self, input, spacing).map_err(|fault| {
            let before = &input[..fault.at];
            let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
            InputError {
                line: memchr::memchr_iter(b'\n', before).count() + 1,
                column: fault.at - line_start + 1,
                cause: fault.cause,
            }
        })
    }

    /// Writes an input. It buffers by itself, in small chunks.
    pub fn write(&self, value: &Value, out: &mut dyn Write) -> io::Result<()> {
        let rest = self.print(value, Some(out))?;
        out.write_all(&rest)
    }

    /// An input as bytes.
    pub fn to_bytes(&self, value: &Value) -> Vec<u8> {
        self.print(value, None).expect("only an output can fail")
    }

    /// Returns what was not yet written to `out`.
    fn print(&self, value: &Value, out: Option<&mut dyn Write>) -> io::Result<Vec<u8>> {
        let mut printer = Printer::default();
        (printer.buffer, printer.out) = (Vec::with_capacity(256), out);
        self.try_each::<io::Error>(value, |at| {
            if at.item.blocks.is_empty() {
                kind(at.item).write(at, &mut printer)?;
            }
            if at.item.ends_line {
                printer.end_line();
            }
            Ok(())
        })?;
        Ok(printer.buffer)
    }

    /// Whether a value that was built or edited in memory is a legal input.
    pub(crate) fn is_legal(&self, value: &Value) -> bool {
        self.check(value).is_ok()
    }

    /// The first rule that a value breaks. Its columns may hold too few occurrences, or too many.
    pub(crate) fn check(&self, value: &Value) -> Result<(), String> {
        let mut env = Env::new(self);
        let checked = self.replay(&self.root, value, &mut env, |step, env| match step {
            Step::Item(id) => check_occurrence(&env.upcoming(self, value, id)),
            Step::Require(index) => conditions::check(self, value, env, index),
        });
        checked.map_err(|violation| violation.cause)?;
        let is_stored = |id: &ItemId| self.items[*id].storage != Storage::Nothing;
        match self
            .ids()
            .filter(is_stored)
            .find(|&id| env.next(id) != value.occurrences(id))
        {
            Some(id) => Err(format!("too many of {}", self.items[id].label())),
            None => Ok(()),
        }
    }
}

#[inline]
fn check_occurrence(at: &Occurrence) -> Checked {
    let (item, value, columns) = (at.item, at.value, at.item.weights.len());
    let cause = match item.storage {
        Storage::Nothing => return Ok(()),
        _ if at.index >= value.occurrences(at.id) => format!("too few of {}", item.label()),
        Storage::Rounds => {
            return rules::length_is(at, at.number() as u64, rules::lengths::<1>(at)?[0]);
        }
        Storage::Branch if (at.number() as usize) < item.blocks.len() => return Ok(()),
        Storage::Branch => format!("there is no branch {}", at.number()),
        Storage::Edges(_)
            if value.all_numbers(at.id).len() != value.all_edges(at.id).len() * columns =>
        {
            "the weights do not match the edges".to_owned()
        }
        _ => return kind(item).check(at),
    };
    violation(0, cause)
}
