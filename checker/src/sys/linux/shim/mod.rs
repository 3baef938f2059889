//! The code that makes a program its own server. It is built twice: as an object file that is linked
//! into C, C++ and Rust programs, and with `--cfg library` as a shared library that Python loads.
//!
//! A contest program may define `read`, `fork` or `time` itself, so this makes raw system calls,
//! and defines and refers to only reserved names. Nothing here may panic or call
//! `memcpy`, as `core` is not linked.
#![no_std]
#![no_builtins]
// Each of the two builds, and each architecture, uses only a part.
#![allow(dead_code)]

#[path = "../../crash_notes.rs"]
mod crash_notes;
#[cfg(not(library))]
mod faults;
mod forks;
mod kernel;
#[cfg(not(library))]
mod native;
#[path = "../protocol.rs"]
mod protocol;
#[cfg(target_arch = "x86_64")]
mod reset;

/// The harness asks for resets on x86-64 only.
#[cfg(not(target_arch = "x86_64"))]
mod reset {
    pub(crate) unsafe fn serve(_: *mut u8) -> usize {
        unsafe { crate::kernel::exit(0) }
    }
}

/// Returns once for each run, with the length of its request.
#[cfg(library)]
#[unsafe(no_mangle)]
unsafe extern "C" fn hackwood_serve(request: *mut u8) -> usize {
    unsafe { reset::serve(request) }
}

#[cfg(library)]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { kernel::exit(1) }
}
