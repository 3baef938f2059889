//! The state of reading an input, and the limits on how much it may hold.

use super::rules::{self, Checked};
use super::scanner::{Scanned, Scanner, fault};
use crate::model::{Builder, Env, ItemId, MOST_ELEMENTS};

/// The most rounds and rows that may take no bytes. A short file could declare any number of them.
const MOST_EMPTY: u64 = 1 << 22;

pub(crate) struct Reader<'a> {
    pub(crate) built: Builder<'a>,
    pub(crate) scanner: Scanner<'a>,
    /// Where the latest item of the current block starts. A broken requirement is reported there.
    pub(super) latest_item: usize,
    /// Where the latest occurrence of each item starts.
    pub(super) starts: Vec<usize>,
    /// Positions to reuse, so that an either does not allocate.
    pub(super) spare_marks: Vec<Env>,
    pub(super) elements: u64,
    pub(super) empty: u64,
}

impl Reader<'_> {
    /// Finds the byte of a violation in the occurrence that starts at byte `start`.
    #[inline]
    pub(crate) fn locate<T>(&self, start: usize, checked: Checked<T>) -> Scanned<T> {
        checked.or_else(|violation| {
            let start = violation.item.map_or(start, |id| self.starts[id]);
            let token = self.scanner.find_token(start, violation.token);
            fault(token + violation.byte, violation.cause)
        })
    }

    pub(crate) fn lengths<const N: usize>(&self, id: ItemId) -> Scanned<[u64; N]> {
        self.locate(self.scanner.at, rules::lengths(&self.built.upcoming(id)))
    }

    /// Counts elements that are about to be read. Returns how many are safe to allocate, which is
    /// no more than the rest of the file can hold.
    pub(crate) fn reserve(&mut self, elements: u64) -> Scanned<usize> {
        let room = self.scanner.room(elements);
        self.elements += room as u64;
        if self.elements > MOST_ELEMENTS {
            let cause = format!("the input passes the limit of {MOST_ELEMENTS} elements");
            return fault(self.scanner.at, cause);
        }
        Ok(room)
    }

    /// Counts a round or row that began at byte `start`, if it took no bytes.
    #[inline]
    pub(crate) fn count_if_empty(&mut self, start: usize) -> Scanned {
        self.empty += u64::from(self.scanner.at == start);
        if self.empty > MOST_EMPTY {
            let cause = format!("more than {MOST_EMPTY} rounds or rows hold nothing");
            return fault(start, cause);
        }
        Ok(())
    }

    /// Reads a list of numbers.
    pub(crate) fn numbers(&mut self, id: ItemId) -> Scanned {
        let (item, [len]) = (&self.built.spec.items[id], self.lengths(id)?);
        let (room, scanner, digits) = (self.reserve(len)?, &mut self.scanner, item.digits);
        self.built.value.push_numbers(id, |numbers| {
            numbers.reserve(room);
            for index in 0..len {
                let wanted = || {
                    let (what, title) = (a_number(digits), rules::title(item));
                    format!("{what} (element {} of {len} in {title})", index + 1)
                };
                numbers.push(scanner.number(digits, &wanted)?);
            }
            Ok(())
        })
    }
}

pub(crate) fn a_number(digits: u32) -> &'static str {
    if digits == 0 { "an integer" } else { "a real" }
}
