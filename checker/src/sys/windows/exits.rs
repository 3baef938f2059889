//! Ctrl-C in the harness, and the exceptions of which programs die.
//!
//! A process that crashes exits with the exception's code. Here such a code stands in the place of a signal.

use std::sync::atomic::Ordering;

use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_DLL_NOT_FOUND, STATUS_ENTRYPOINT_NOT_FOUND,
    STATUS_HEAP_CORRUPTION, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_INTEGER_OVERFLOW, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::core::BOOL;

use crate::sys::Exit;
use crate::sys::interrupt::INTERRUPTED;

/// How a run ends when it is stopped at a limit. The numbers of these two are those of Unix, and no
/// exception has them.
pub(crate) const KILLED: Exit = Exit::Signal(9);
pub(crate) const FILE_TOO_LARGE: Exit = Exit::Signal(25);
pub(crate) const BAD_ACCESS: Exit = Exit::Signal(STATUS_ACCESS_VIOLATION);

/// The code of an exception has its top bits set to "error" or "warning", and little else. A program
/// that returns a small negative number has all of them set.
pub(super) fn exit_of(code: u32) -> Exit {
    match code >> 24 {
        0xC0 | 0x80 => Exit::Signal(code as i32),
        _ => Exit::Code(code as i32),
    }
}

/// `abort` exits with 3 in the older C runtime, and fails fast in the newer one.
pub(crate) fn is_abort(exit: Exit) -> bool {
    matches!(
        exit,
        Exit::Code(3) | Exit::Signal(STATUS_STACK_BUFFER_OVERRUN)
    )
}

/// Why the system could not load a program, if that is what this exit says.
pub(super) fn loader_fault(exit: Exit) -> Option<&'static str> {
    matches!(
        exit,
        Exit::Signal(STATUS_DLL_NOT_FOUND | STATUS_ENTRYPOINT_NOT_FOUND)
    )
    .then_some("a DLL that it needs is not on PATH, or has another version; link it with -static")
}

/// What to call this end of a process, and its usual cause.
pub(crate) fn describe_exit(exit: Exit) -> (String, Option<&'static str>) {
    let code = match exit {
        Exit::Code(code) => return (format!("exit code {code}"), None),
        KILLED => return ("killed".into(), None),
        Exit::Signal(code) => code,
    };
    let cause = match code {
        STATUS_ACCESS_VIOLATION => {
            Some("a bad memory access, such as an index out of range or a null pointer")
        }
        STATUS_STACK_OVERFLOW => {
            Some("stack overflow, from recursion too deep or a huge local array")
        }
        STATUS_INTEGER_DIVIDE_BY_ZERO | STATUS_INTEGER_OVERFLOW => {
            Some("an integer division by zero, or one that overflows")
        }
        STATUS_STACK_BUFFER_OVERRUN => {
            Some("abort was called, as by a failed assertion, or a local array was overrun")
        }
        STATUS_HEAP_CORRUPTION => {
            Some("a corrupted heap, as from a write past the end of a vector")
        }
        STATUS_ILLEGAL_INSTRUCTION | STATUS_BREAKPOINT => {
            Some("a trap, as in a failed check or a function that ends without its return")
        }
        _ => None,
    };
    (format!("exception 0x{code:08X}"), cause)
}

/// From now on Ctrl-C and Ctrl-Break end the runs in flight with
/// [`RunError::Interrupted`](crate::RunError::Interrupted). A second one exits with code 130.
pub fn catch_interrupts() {
    // The system calls it on a new thread, so it may do anything.
    extern "system" fn note(_: u32) -> BOOL {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
        1
    }
    // SAFETY: the handler lives as long as the process.
    unsafe { SetConsoleCtrlHandler(Some(note), 1) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_return_value_is_no_crash() {
        assert_eq!(exit_of(-1i32 as u32), Exit::Code(-1));
        assert_eq!(exit_of(0xC000_0005), BAD_ACCESS);
    }
}
