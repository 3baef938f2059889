//! The system calls that are made for a run, because their effects can be undone.

use super::list::List;
use super::memory::{PAGE, copy};
use super::numbers::*;
use super::{KEPT, succeeds};
use crate::kernel::*;

/// What a run has changed in the kernel.
pub(super) struct Changes {
    /// The end of the heap in the snapshot, and whether the run has moved it.
    heap_end: usize,
    has_moved_heap: bool,
    /// The start and the end of each.
    mappings: List<(usize, usize), 256>,
    /// A bit for each descriptor that was opened or closed.
    descriptors: u64,
    /// The signal handlers that the run believes it has set, and a bit for each of those signals.
    actions: [[usize; 4]; 64],
    has_action: u64,
}

impl Changes {
    pub(super) unsafe fn begin(&mut self) {
        self.heap_end = unsafe { syscall!(BRK, 0) } as usize;
    }

    /// The call's result, or None if the run has to be abandoned. `earlier_cpu` is the time that the
    /// process used before this run, in microseconds.
    pub(super) unsafe fn call(
        &mut self,
        number: usize,
        arguments: [usize; 6],
        earlier_cpu: i64,
    ) -> Option<isize> {
        const TCGETS: usize = 0x5401;
        const F_GETFD: usize = 1;
        const F_GETFL: usize = 3;
        let [first, second, third, ..] = arguments;
        unsafe {
            let make = || enter_kernel(number, arguments);
            match number {
                // A heap that shrank would lose pages of the snapshot. A refusal returns the old end.
                BRK if first < self.heap_end => Some(syscall!(BRK, 0)),
                BRK => {
                    self.has_moved_heap = true;
                    Some(make())
                }
                MMAP | MREMAP | MUNMAP | MPROTECT => self.map(number, arguments),
                OPEN if only_reads(second) => self.note_descriptor(make()),
                OPENAT if only_reads(third) => self.note_descriptor(make()),
                CLOSE => self.note_descriptor(first as i32 as isize).map(|_| make()),
                IOCTL if second as u32 as usize == TCGETS => Some(make()),
                FCNTL if matches!(second, F_GETFD | F_GETFL) => Some(make()),
                PRLIMIT if third == 0 => Some(make()),
                CLOCK_GETTIME if first as i32 >= 0 => Some(read_clock(first, second, earlier_cpu)),
                SIGACTION => self.pretend_action(first, second, third),
                SIGALTSTACK => Some(pretend_no_stack(second)),
                _ => None,
            }
        }
    }

    fn note_descriptor(&mut self, descriptor: isize) -> Option<isize> {
        if descriptor >= 0 {
            self.descriptors |= 1u64.checked_shl(descriptor as u32)?;
        }
        Some(descriptor)
    }

    /// A run may map memory, and change only what it has mapped.
    unsafe fn map(&mut self, number: usize, arguments: [usize; 6]) -> Option<isize> {
        const MAP_FIXED: usize = 0x10;
        const MAP_GROWSDOWN: usize = 0x100;
        const MREMAP_MAYMOVE: usize = 1;
        let [start, length, new_length, flags, ..] = arguments;
        let end = start.checked_add(length.checked_next_multiple_of(PAGE)?)?;
        let mut owned = self.mappings.items().iter().enumerate();
        let owner = owned.find(|(_, own)| own.0 <= start && end <= own.1);
        let whole = owner
            .filter(|(_, own)| **own == (start, end))
            .map(|(index, _)| index);
        let made = match number {
            MMAP if flags & (MAP_FIXED | MAP_GROWSDOWN) == 0 => Some(length),
            MMAP if flags & MAP_GROWSDOWN != 0 => return None,
            MREMAP if flags > MREMAP_MAYMOVE => return None,
            MREMAP => owner.map(|_| Some(new_length))?,
            _ => owner.map(|_| None)?,
        };
        let result = unsafe { enter_kernel(number, arguments) };
        let Some(address) = succeeds(result) else {
            return Some(result);
        };
        if let (MUNMAP | MREMAP, Some(index)) = (number, whole) {
            self.mappings.remove(index);
        }
        if let Some(length) = made {
            self.mappings
                .push((address, address + length.next_multiple_of(PAGE)))?;
        }
        Some(result)
    }

    /// No handler is really set. A signal ends the worker, and the run is repeated in a fork.
    unsafe fn pretend_action(&mut self, signal: usize, new: usize, old: usize) -> Option<isize> {
        const SIGKILL: usize = 9;
        const SIGSTOP: usize = 19;
        const SIZE: usize = size_of::<[usize; 4]>();
        (!matches!(signal, SIGKILL | SIGSTOP) && (old != new || old == 0)).then_some(())?;
        let index = signal.checked_sub(1)?;
        let action = self.actions.get_mut(index)?.as_mut_ptr() as usize;
        unsafe {
            if self.has_action >> index & 1 == 0 {
                self.has_action |= 1 << index;
                syscall!(SIGACTION, signal, 0, action, 8);
            }
            if old != 0 {
                copy(action, old, SIZE);
            }
            if new != 0 {
                copy(new, action, SIZE);
            }
        }
        Some(0)
    }

    pub(super) unsafe fn undo(&mut self) -> Option<()> {
        self.has_action = 0;
        unsafe {
            while let Some((start, end)) = self.mappings.pop() {
                succeeds(syscall!(MUNMAP, start, end - start))?;
            }
            if core::mem::take(&mut self.has_moved_heap) {
                (syscall!(BRK, self.heap_end) as usize == self.heap_end).then_some(())?;
            }
            while self.descriptors != 0 {
                let descriptor = self.descriptors.trailing_zeros() as i32;
                self.descriptors &= self.descriptors - 1;
                match descriptor {
                    0..=2 => _ = succeeds(syscall!(DUP2, KEPT + descriptor, descriptor))?,
                    _ => _ = syscall!(CLOSE, descriptor),
                }
            }
        }
        Some(())
    }
}

fn only_reads(flags: usize) -> bool {
    /// O_WRONLY, O_RDWR, O_CREAT and O_TRUNC.
    const WRITING: usize = 0o1103;
    flags & WRITING == 0
}

/// The clocks of CPU time start anew in each run.
unsafe fn read_clock(clock: usize, time: usize, earlier_microseconds: i64) -> isize {
    const BILLION: i64 = 1_000_000_000;
    const OF_PROCESS: usize = 2;
    const OF_THREAD: usize = 3;
    unsafe {
        let result = syscall!(CLOCK_GETTIME, clock, time);
        if result == 0 && matches!(clock, OF_PROCESS | OF_THREAD) {
            let time = time as *mut [i64; 2];
            let [seconds, nanoseconds] = time.read_unaligned();
            let own = (seconds * BILLION + nanoseconds - earlier_microseconds * 1000).max(0);
            time.write_unaligned([own / BILLION, own % BILLION]);
        }
        result
    }
}

/// Rust's runtime asks for the signal stack, and sets one.
unsafe fn pretend_no_stack(old: usize) -> isize {
    const SS_DISABLE: usize = 2;
    if old != 0 {
        unsafe { (old as *mut [usize; 3]).write_unaligned([0, SS_DISABLE, 0]) };
    }
    0
}
