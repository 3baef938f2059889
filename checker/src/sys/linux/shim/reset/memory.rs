//! The snapshot of a worker's memory. Restoring it costs only the pages that runs have written.
//!
//! A worker is a fork, so it shares each page with the server or with a file until it writes there.
//! `/proc/self/pagemap` shows which pages have become its own. Those are *hot*: they are copied back
//! after every run, so later writes to them need no tracking.

use core::arch::asm;

use super::list::List;
use super::numbers::*;
use super::{PAGE_MAP, succeeds};
use crate::kernel::*;

pub(super) const PAGE: usize = 4096;
/// The worker's own memory starts here, far from where a wild index could reach.
const APART: usize = 1 << 44;
/// How many pages are asked about at a time.
const BATCH: usize = 16 << 10;
/// So many untouched anonymous pages in a row make a blank area.
const LEAST_BLANK: usize = 64;
/// A run that uses more stack than this is the last of its worker.
const MOST_STACK: usize = 32 << 20;

/// Bits of an entry in the page map.
const PRESENT: u64 = 1 << 63;
const SWAPPED: u64 = 1 << 62;
const OF_FILE: u64 = 1 << 61;
const EXCLUSIVE: u64 = 1 << 56;

/// What is known of a page.
const UNSAVED: u8 = 0;
const SAVED: u8 = 1;
const HOT: u8 = 2;

/// Private, writable pages in a row.
#[derive(Clone, Copy)]
struct Area {
    start: usize,
    pages: usize,
    /// The address of a byte for each page.
    states: usize,
    /// Where the copies of its pages are. 0 for a blank area, which held only zeros.
    copies: usize,
}

#[repr(C, align(4096))]
pub(super) struct Snapshot {
    zeros: [u8; PAGE],
    /// For what the kernel answers.
    buffer: [u64; BATCH],
    areas: List<Area, 2048>,
    /// The address of each, and of its first content.
    hot: List<(usize, usize), 16384>,
    stack_floor: usize,
    /// How much is mapped from `APART` on.
    mapped: usize,
    /// How many more pages are worth copying back. A new worker starts with no hot pages, so one large
    /// run slows down only a few others.
    patience: usize,
}

pub(super) unsafe fn copy(from: usize, to: usize, length: usize) {
    unsafe {
        asm!("rep movsb", inout("rsi") from => _, inout("rdi") to => _, inout("rcx") length => _,
            options(nostack, preserves_flags));
    }
}

/// Zeros, which cost memory only once they are written.
pub(super) unsafe fn map_apart(offset: usize, length: usize) -> Option<usize> {
    const NO_RESERVE: usize = 0x4000;
    let (address, flags) = (APART + offset, PRIVATE_ANONYMOUS | NO_RESERVE);
    let mapped = unsafe { syscall!(MMAP, address, length, READ_WRITE, flags, usize::MAX) };
    (mapped as usize == address).then_some(address)
}

impl Snapshot {
    pub(super) unsafe fn take(&mut self) -> Option<()> {
        const PR_SET_THP_DISABLE: usize = 41;
        const LONGEST_LIST: usize = 256 << 10;
        unsafe {
            // One write would make a whole huge page hot.
            syscall!(PRCTL, PR_SET_THP_DISABLE, 1);
            let page_map = succeeds(syscall!(OPEN, c"/proc/self/pagemap".as_ptr()))?;
            succeeds(syscall!(DUP2, page_map, PAGE_MAP))?;
            syscall!(CLOSE, page_map);
            self.mapped = size_of::<super::Worker>();
            self.patience = 64 * 512;
            let (text, mut length) = (self.allocate(LONGEST_LIST)?, 0);
            let maps = succeeds(syscall!(OPEN, c"/proc/self/maps".as_ptr()))?;
            while let count @ 1.. =
                succeeds(syscall!(READ, maps, text + length, LONGEST_LIST - length))?
            {
                length += count;
            }
            syscall!(CLOSE, maps);
            (length < LONGEST_LIST).then_some(())?;
            let text = core::slice::from_raw_parts(text as *const u8, length);
            for line in text
                .split(|&byte| byte == b'\n')
                .filter(|line| !line.is_empty())
            {
                self.add_mapping(line)?;
            }
            (self.stack_floor != 0).then_some(())
        }
    }

    unsafe fn allocate(&mut self, length: usize) -> Option<usize> {
        let offset = self.mapped;
        self.mapped += length.next_multiple_of(PAGE);
        unsafe { map_apart(offset, length) }
    }

    /// A line of `/proc/self/maps` is `START-END rw-p OFFSET DEVICE INODE NAME`.
    unsafe fn add_mapping(&mut self, line: &[u8]) -> Option<()> {
        let mut words = line.split(|&byte| byte == b' ' || byte == b'-');
        let (mut start, end) = (hexadecimal(words.next()?), hexadecimal(words.next()?));
        let mut words = line.split(|&byte| byte == b' ').skip(1);
        if !matches!(words.next()?, [b'r', b'w', _, b'p']) || (APART..2 * APART).contains(&start) {
            return Some(());
        }
        let is_anonymous = matches!(words.nth(2)?, [b'0']);
        unsafe {
            if matches!(
                words.last(),
                Some([b'[', b's', b't', b'a', b'c', b'k', b']'])
            ) {
                // A touch makes the stack grow to there.
                start = start.min(end - MOST_STACK.min(stack_limit() / 2) / PAGE * PAGE);
                (start as *const u8).read_volatile();
                self.stack_floor = start;
            }
            // The pages from `rest` on are in no area yet, and those from `blank` on were never touched.
            let (mut rest, mut blank) = (start, start);
            for first in (start..end).step_by(BATCH * PAGE).filter(|_| is_anonymous) {
                for index in 0..self.read_page_map(first, (end - first) / PAGE)? {
                    if *self.buffer.get(index)? & (PRESENT | SWAPPED) != 0 {
                        let page = first + index * PAGE;
                        if page - blank >= LEAST_BLANK * PAGE {
                            self.add_area(rest, blank, false)?;
                            self.add_area(blank, page, true)?;
                            rest = page;
                        }
                        blank = page + PAGE;
                    }
                }
            }
            if !is_anonymous || end - blank < LEAST_BLANK * PAGE {
                blank = end;
            }
            self.add_area(rest, blank, false)?;
            self.add_area(blank, end, true)
        }
    }

    unsafe fn add_area(&mut self, start: usize, end: usize, is_blank: bool) -> Option<()> {
        let pages = (end - start) / PAGE;
        if pages == 0 {
            return Some(());
        }
        unsafe {
            let room = if is_blank { 0 } else { end - start };
            let copies = self.allocate(room + pages)?;
            let (states, copies) = (copies + room, if is_blank { 0 } else { copies });
            for index in (0..pages).take_while(|_| !is_blank) {
                let mut entry = 0u64;
                succeeds(syscall!(
                    PREAD,
                    PAGE_MAP,
                    &raw mut entry,
                    8,
                    (start / PAGE + index) * 8
                ))?;
                if entry & (PRESENT | SWAPPED) != 0 && entry & OF_FILE == 0 {
                    copy(start + index * PAGE, copies + index * PAGE, PAGE);
                    *((states + index) as *mut u8) = SAVED;
                    self.patience += 64;
                }
            }
            self.areas.push(Area {
                start,
                pages,
                states,
                copies,
            })
        }
    }

    /// Fills the buffer with the entries of up to so many pages, and returns how many it has.
    unsafe fn read_page_map(&mut self, start: usize, pages: usize) -> Option<usize> {
        let (length, offset) = (pages.min(BATCH) * 8, start / PAGE * 8);
        let read = unsafe { syscall!(PREAD, PAGE_MAP, self.buffer.as_mut_ptr(), length, offset) };
        (read as usize == length).then_some(length / 8)
    }

    /// None if the worker cannot be restored.
    pub(super) unsafe fn find_written_pages(&mut self) -> Option<()> {
        unsafe {
            let below_stack = syscall!(
                MINCORE,
                self.stack_floor - PAGE,
                PAGE,
                self.buffer.as_mut_ptr()
            );
            (below_stack < 0).then_some(())?;
            for place in 0..self.areas.items().len() {
                let area = *self.areas.items().get(place)?;
                let mut done = 0;
                while done < area.pages {
                    done += match area.copies {
                        0 => self.find_in_blank(area, done)?,
                        _ => self.find_in_copied(area, done)?,
                    };
                }
            }
        }
        Some(())
    }

    /// Here every page that is in memory was touched, and `mincore` tells that much faster than the
    /// page map. Returns how many pages it has looked at.
    unsafe fn find_in_blank(&mut self, area: Area, first: usize) -> Option<usize> {
        let pages = (area.pages - first).min(BATCH * 8);
        unsafe {
            *self.buffer.get_mut((pages - 1) / 8)? = 0;
            let start = area.start + first * PAGE;
            succeeds(syscall!(
                MINCORE,
                start,
                pages * PAGE,
                self.buffer.as_mut_ptr()
            ))?;
            for word in 0..pages.div_ceil(8) {
                let mut resident = *self.buffer.get(word)? & 0x0101_0101_0101_0101;
                while resident != 0 {
                    let index = first + word * 8 + resident.trailing_zeros() as usize / 8;
                    resident &= resident - 1;
                    if ((area.states + index) as *mut u8).replace(HOT) != HOT {
                        self.hot
                            .push((area.start + index * PAGE, &raw const self.zeros as usize))?;
                    }
                }
            }
        }
        Some(pages)
    }

    unsafe fn find_in_copied(&mut self, area: Area, first: usize) -> Option<usize> {
        const MADV_DONTNEED: usize = 4;
        unsafe {
            let pages = self.read_page_map(area.start + first * PAGE, area.pages - first)?;
            for index in first..first + pages {
                let entry = *self.buffer.get(index - first)?;
                if entry & (EXCLUSIVE | SWAPPED) == 0 || entry & OF_FILE != 0 {
                    continue;
                }
                let (page, saved) = (area.start + index * PAGE, area.copies + index * PAGE);
                match ((area.states + index) as *mut u8).replace(HOT) {
                    HOT => continue,
                    // This gives the page its first content again, from its file or as zeros.
                    UNSAVED => {
                        succeeds(syscall!(MADVISE, page, PAGE, MADV_DONTNEED))?;
                        copy(page, saved, PAGE);
                    }
                    _ => {}
                }
                self.hot.push((page, saved))?;
            }
            Some(pages)
        }
    }

    /// None if a new worker would be quicker.
    pub(super) unsafe fn restore(&mut self) -> Option<()> {
        self.patience = self.patience.checked_sub(self.hot.items().len())?;
        for &(page, saved) in self.hot.items() {
            unsafe { copy(saved, page, PAGE) };
        }
        Some(())
    }
}

fn hexadecimal(digits: &[u8]) -> usize {
    let value = |digit: u8| {
        if digit <= b'9' {
            digit - b'0'
        } else {
            digit - b'a' + 10
        }
    };
    digits
        .iter()
        .fold(0, |number, &digit| number << 4 | value(digit) as usize)
}
