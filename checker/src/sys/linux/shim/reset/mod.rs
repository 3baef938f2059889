//! The reset server: many runs in one process, which is put back to its first state after each.
//!
//! The server forks a *worker*, which takes a snapshot of its memory and registers. A [`filter`] turns
//! each system call that could leave a trace into a signal. The handler makes the [`calls`] that it can
//! undo, and at `exit_group` it replies, restores the [`memory`] and returns to the snapshot.
//!
//! Any other call ends the worker, and so does a crash. The server then says that the run was
//! abandoned, and forks a new worker. Such a run has changed nothing but its standard streams.

mod calls;
mod filter;
mod list;
mod memory;
mod numbers;

use core::arch::{asm, naked_asm};
use core::mem::MaybeUninit;

use self::calls::Changes;
use self::memory::{Snapshot, copy, map_apart};
use self::numbers::*;
use crate::forks::{fork, reply, thread_id_address};
use crate::kernel::*;
use crate::protocol::*;

/// The worker's own descriptors start here, with copies of 0 to 3.
const KEPT: i32 = 200;
const SOCKET: i32 = KEPT + CONTROL;
const PAGE_MAP: i32 = SOCKET + 1;

/// No system call has this number. The handler takes the snapshot when it sees it.
const TAKE_SNAPSHOT: usize = 0x3FFF_0000;
const HANDLER_STACK: usize = 128 << 10;
/// A peak of memory stays for the life of a process. So a worker ends once it has grown by this much.
const MOST_GROWTH: usize = 32 << 20;

/// Where a worker was when it ended. The server reads that from a page that they share.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Running,
    Between,
}

/// It lies apart from the program's memory, and starts as all zeros.
#[repr(C, align(4096))]
struct Worker {
    handler_stack: [u8; HANDLER_STACK],
    /// The signal frame of the snapshot, which holds all registers.
    frame: [u8; HANDLER_STACK],
    frame_address: usize,
    phase: *mut Phase,
    request: *mut u8,
    snapshot: Snapshot,
    changes: Changes,
    /// Totals for the process, at the end of the last run.
    cpu_microseconds: i64,
    page_faults: i64,
    most_peak_kib: i64,
}

static mut WORKER: *mut Worker = core::ptr::null_mut();

/// Returns once for each run, with the length of the request that it has put into `request`.
pub(crate) unsafe fn serve(request: *mut u8) -> usize {
    const SHARED_ANONYMOUS: usize = 0x21;
    unsafe {
        let thread_id = thread_id_address();
        let shared = syscall!(MMAP, 0, 1, READ_WRITE, SHARED_ANONYMOUS, usize::MAX);
        if shared < 0 {
            exit(0);
        }
        let phase = shared as *mut Phase;
        reply(CONTROL, READY, 0, 0, 0, 0);
        loop {
            phase.write_volatile(Phase::Starting);
            match fork(thread_id) {
                0 => break,
                ..0 => exit(0),
                worker => _ = syscall!(WAIT4, worker),
            }
            match phase.read_volatile() {
                Phase::Starting => exit(0),
                Phase::Running => reply(CONTROL, ABANDONED, 0, 0, 0, 0),
                Phase::Between => {}
            }
        }
        if become_worker(phase, request).is_none() {
            exit(0);
        }
        let length;
        asm!("syscall", inlateout("rax") TAKE_SNAPSHOT => length, lateout("rcx") _, lateout("r11") _);
        length
    }
}

unsafe fn become_worker(phase: *mut Phase, request: *mut u8) -> Option<()> {
    const SIGSYS: usize = 31;
    /// SA_SIGINFO, SA_RESTORER and SA_ONSTACK.
    const FLAGS: usize = 0x0C00_0004;
    unsafe {
        WORKER = map_apart(0, size_of::<Worker>())? as *mut Worker;
        let worker = &mut *WORKER;
        (worker.phase, worker.request) = (phase, request);
        for descriptor in 0..=CONTROL {
            succeeds(syscall!(DUP2, descriptor, KEPT + descriptor))?;
        }
        syscall!(CLOSE, CONTROL);
        let stack = [&raw mut worker.handler_stack as usize, 0, HANDLER_STACK];
        succeeds(syscall!(SIGALTSTACK, &raw const stack))?;
        let (handler, restorer) = (handle as *const (), return_from_signal as *const ());
        let action = [handler as usize, FLAGS, restorer as usize, 0];
        succeeds(syscall!(SIGACTION, SIGSYS, &raw const action, 0, 8))?;
        filter::install()
    }
}

fn succeeds(result: isize) -> Option<usize> {
    usize::try_from(result).ok()
}

#[unsafe(naked)]
unsafe extern "C" fn return_from_signal() {
    naked_asm!("mov eax, {}", "syscall", const SIGRETURN)
}

/// Runs in place of each call that the filter does not let through.
unsafe extern "C" fn handle(_: i32, _: usize, context: *mut usize) {
    /// Which words of a `ucontext_t` are the call's number or result, and its arguments.
    const RAX: usize = 18;
    const RDI: usize = 13;
    const RSI: usize = 14;
    const RDX: usize = 17;
    const R10: usize = 7;
    const R8: usize = 5;
    const R9: usize = 6;
    unsafe {
        let (worker, at) = (&mut *WORKER, |word| *context.add(word));
        let arguments = [at(RDI), at(RSI), at(RDX), at(R10), at(R8), at(R9)];
        let result = match at(RAX) {
            TAKE_SNAPSHOT if worker.frame_address == 0 => worker.take_snapshot(context as usize),
            EXIT_GROUP => worker.end_run(arguments[0], context as usize),
            number => (worker.changes).call(number, arguments, worker.cpu_microseconds),
        };
        match result {
            Some(result) => *context.add(RAX) = result as usize,
            None => exit(0),
        }
    }
}

impl Worker {
    /// The kernel has put the registers between `context` and the top of the handler's stack.
    fn frame_length(&self, context: usize) -> usize {
        &raw const self.handler_stack as usize + HANDLER_STACK - context
    }

    unsafe fn take_snapshot(&mut self, context: usize) -> Option<isize> {
        unsafe {
            copy(
                context,
                &raw mut self.frame as usize,
                self.frame_length(context),
            );
            self.frame_address = context;
            self.changes.begin();
            self.snapshot.take()?;
            let (cpu, peak_kib, _) = usage();
            // The stack's limit is the memory limit.
            let growth = MOST_GROWTH.min(stack_limit() / 4);
            (self.cpu_microseconds, self.most_peak_kib) = (cpu, peak_kib + (growth >> 10) as i64);
            self.begin_run()
        }
    }

    unsafe fn begin_run(&mut self) -> Option<isize> {
        unsafe {
            let length = syscall!(READ, SOCKET, self.request, LONGEST_REQUEST);
            // With the harness gone, the server must not start another worker.
            let phase = if length > 0 {
                Phase::Running
            } else {
                Phase::Starting
            };
            self.phase.write_volatile(phase);
            (length > 0).then_some(length)
        }
    }

    /// None if the next run needs a new worker.
    unsafe fn end_run(&mut self, code: usize, context: usize) -> Option<isize> {
        unsafe {
            let (cpu, peak_kib, page_faults) = usage();
            self.phase.write_volatile(Phase::Between);
            let status = (code as i64 & 0xFF) << 8;
            reply(
                SOCKET,
                ENDED,
                status,
                cpu - self.cpu_microseconds,
                peak_kib,
                0,
            );
            (peak_kib <= self.most_peak_kib && context == self.frame_address).then_some(())?;
            self.changes.undo()?;
            // The first write to a page is always a fault.
            if page_faults != self.page_faults {
                self.snapshot.find_written_pages()?;
            }
            self.snapshot.restore()?;
            (self.cpu_microseconds, self.page_faults) = (cpu, page_faults);
            copy(
                &raw const self.frame as usize,
                context,
                self.frame_length(context),
            );
            self.begin_run()
        }
    }
}

/// This process's CPU time, peak memory and page faults so far.
unsafe fn usage() -> (i64, i64, i64) {
    let mut usage = MaybeUninit::<Rusage>::uninit();
    unsafe {
        syscall!(GETRUSAGE, 0, usage.as_mut_ptr());
        let usage = usage.assume_init_ref();
        (
            usage.cpu_microseconds(),
            usage.peak_kib,
            usage.page_faults(),
        )
    }
}
