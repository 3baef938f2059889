//! A handler that says why a segmentation fault happened.

use crate::crash_notes::*;
use crate::kernel::*;
use crate::native::errno;

const SIGSEGV: usize = 11;
const ENOMEM: i32 = 12;

static mut STACK_TOP: usize = 0;

pub(crate) unsafe fn catch_faults(stack_top: usize) {
    const HANDLER_STACK: usize = 64 << 10;
    /// SA_SIGINFO, SA_RESTORER, SA_ONSTACK, SA_NODEFER and SA_RESETHAND.
    const FLAGS: usize = 0xCC00_0004;
    unsafe {
        let Some(stack) = allocate(HANDLER_STACK) else {
            return;
        };
        STACK_TOP = stack_top;
        let stack = [stack as usize, 0, HANDLER_STACK];
        syscall!(SIGALTSTACK, &raw const stack);
        // The kernel requires a restorer, although the handler never returns.
        let handler = explain_fault as *const () as usize;
        let action = [handler, FLAGS, handler, 0];
        syscall!(SIGACTION, SIGSEGV, &raw const action, 0, 8);
    }
}

/// Names the cause if it can, and dies of the same signal, which is back at its default action.
unsafe extern "C" fn explain_fault(_: i32, information: *const usize, context: *const usize) {
    /// More than the arguments and environment take above `STACK_TOP`.
    const SLACK: usize = 256 << 10;
    unsafe {
        let (address, pointer) = (*information.add(2), *context.add(STACK_POINTER));
        let (process, thread) = (syscall!(GETPID), syscall!(GETTID));
        let floor = STACK_TOP.saturating_sub(stack_limit()) + SLACK;
        if process == thread && pointer < floor && address.wrapping_add(SLACK) >= pointer {
            syscall!(WRITE, 2, STACK_OVERFLOW.as_ptr(), STACK_OVERFLOW.len());
        } else if errno() == ENOMEM {
            syscall!(
                WRITE,
                2,
                FAILED_ALLOCATION.as_ptr(),
                FAILED_ALLOCATION.len()
            );
        } else if address.wrapping_add(SLACK) < pointer || address >= STACK_TOP {
            // A fault between these two may be a stack that had no address space to grow into.
            syscall!(WRITE, 2, UNRELATED_FAULT.as_ptr(), UNRELATED_FAULT.len());
        }
        syscall!(TGKILL, process, thread, SIGSEGV);
        syscall!(EXIT_GROUP, 128 + SIGSEGV);
    }
}
