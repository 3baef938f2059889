//! Writes a value in the strict layout.

use crate::decimal::{push_decimal, push_unsigned};
use crate::model::{Env, ItemId, Kind, Spec, Value, Visit};
use std::io::{self, Write};

/// Bytes gathered before they are handed on: a pipe's worth, and well within the cache.
const CHUNK: usize = 60 * 1024;

impl Spec {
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
        let mut printer = Printer {
            buffer: Vec::with_capacity(256),
            out,
            mid_line: false,
        };
        self.walk(value, &mut |visit, env| match visit {
            Visit::Item { id, occurrence } => printer.item(self, value, env, id, occurrence),
            _ => Ok(()),
        })?;
        Ok(printer.buffer)
    }
}

struct Printer<'a> {
    buffer: Vec<u8>,
    out: Option<&'a mut dyn Write>,
    /// The line has a token, so the next needs a space.
    mid_line: bool,
}

impl Printer<'_> {
    fn item(
        &mut self,
        spec: &Spec,
        value: &Value,
        env: &Env,
        id: ItemId,
        occurrence: usize,
    ) -> io::Result<()> {
        let item = &spec.items[id];
        match &item.kind {
            Kind::Number { digits, .. } => self.number(value.number(id, occurrence), *digits)?,
            Kind::Array { digits, .. } => value
                .numbers(id, occurrence)
                .iter()
                .try_for_each(|&number| self.number(number, *digits))?,
            Kind::Permutation { .. } => value
                .numbers(id, occurrence)
                .iter()
                .try_for_each(|&number| self.number(number, 0))?,
            Kind::Parents { base, .. } => value
                .edges(id, occurrence)
                .iter()
                .try_for_each(|&[parent, _]| self.number((parent + base).into(), 0))?,
            Kind::Word { .. } => self.word(value.text(id, occurrence))?,
            Kind::Literal(text) => self.word(text.as_bytes())?,
            Kind::Grid { rows, .. } => {
                let (text, rows) = (
                    value.text(id, occurrence),
                    env.length(value, rows).unwrap_or(0) as usize,
                );
                let width = text.len() / rows.max(1);
                for row in 0..rows {
                    self.word(&text[row * width..][..width])?;
                    self.end_line();
                }
                return Ok(());
            }
            kind @ (Kind::Tree { .. } | Kind::Graph(_)) => {
                let (base, columns) = (u64::from(kind.base()), kind.weights().len());
                let weights = value.weights(id, occurrence);
                for (index, &[u, v]) in value.edges(id, occurrence).iter().enumerate() {
                    push_unsigned(&mut self.buffer, u64::from(u) + base);
                    self.buffer.push(b' ');
                    push_unsigned(&mut self.buffer, u64::from(v) + base);
                    for &weight in &weights[index * columns..][..columns] {
                        self.buffer.push(b' ');
                        push_decimal(&mut self.buffer, weight, 0);
                    }
                    self.buffer.push(b'\n');
                    self.hand_on()?;
                }
                return Ok(());
            }
            Kind::Repeat { .. } | Kind::Either { .. } => return Ok(()),
        }
        if item.ends_line {
            self.end_line();
        }
        Ok(())
    }

    #[inline]
    fn number(&mut self, number: i64, digits: u32) -> io::Result<()> {
        self.separate();
        push_decimal(&mut self.buffer, number, digits);
        self.hand_on()
    }

    fn word(&mut self, word: &[u8]) -> io::Result<()> {
        if !word.is_empty() {
            self.separate();
        }
        for chunk in word.chunks(CHUNK) {
            self.buffer.extend_from_slice(chunk);
            self.hand_on()?;
        }
        Ok(())
    }

    #[inline]
    fn separate(&mut self) {
        if std::mem::replace(&mut self.mid_line, true) {
            self.buffer.push(b' ');
        }
    }

    fn end_line(&mut self) {
        self.buffer.push(b'\n');
        self.mid_line = false;
    }

    #[inline]
    fn hand_on(&mut self) -> io::Result<()> {
        if self.buffer.len() >= CHUNK
            && let Some(out) = &mut self.out
        {
            out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}
