//! Writes tokens in the strict layout, through a small buffer.

use std::io::{self, Write};

use crate::decimal::{push_decimal, push_unsigned};
use crate::model::Occurrence;

/// How many bytes are gathered before a write. This nearly fills a pipe, and fits in the cache.
const CHUNK: usize = 60 * 1024;

#[derive(Default)]
pub(crate) struct Printer<'a> {
    pub(super) buffer: Vec<u8>,
    /// With no output, everything stays in the buffer.
    pub(super) out: Option<&'a mut dyn Write>,
    /// The line has a token, so the next one needs a space before it.
    mid_line: bool,
}

impl Printer<'_> {
    #[inline]
    pub(crate) fn number(&mut self, number: i64, digits: u32) -> io::Result<()> {
        self.separate();
        push_decimal(&mut self.buffer, number, digits);
        self.flush_if_full()
    }

    pub(crate) fn numbers(&mut self, numbers: &[i64], digits: u32) -> io::Result<()> {
        numbers.iter().try_for_each(|&x| self.number(x, digits))
    }

    pub(crate) fn word(&mut self, word: &[u8]) -> io::Result<()> {
        if !word.is_empty() {
            self.separate();
        }
        for chunk in word.chunks(CHUNK) {
            self.buffer.extend_from_slice(chunk);
            self.flush_if_full()?;
        }
        Ok(())
    }

    /// A line for each edge, with its weights.
    pub(crate) fn edge_lines(&mut self, at: &Occurrence) -> io::Result<()> {
        let (base, weights, columns) =
            (u64::from(at.item.base), at.numbers(), at.item.weights.len());
        for (index, &[u, v]) in at.edges().iter().enumerate() {
            push_unsigned(&mut self.buffer, u64::from(u) + base);
            self.buffer.push(b' ');
            push_unsigned(&mut self.buffer, u64::from(v) + base);
            for &weight in &weights[index * columns..][..columns] {
                self.buffer.push(b' ');
                push_decimal(&mut self.buffer, weight, 0);
            }
            self.buffer.push(b'\n');
            self.flush_if_full()?;
        }
        Ok(())
    }

    pub(crate) fn end_line(&mut self) {
        self.buffer.push(b'\n');
        self.mid_line = false;
    }

    #[inline]
    fn separate(&mut self) {
        if std::mem::replace(&mut self.mid_line, true) {
            self.buffer.push(b' ');
        }
    }

    #[inline]
    fn flush_if_full(&mut self) -> io::Result<()> {
        if self.buffer.len() >= CHUNK
            && let Some(out) = &mut self.out
        {
            out.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}
