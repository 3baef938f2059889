//! The start of a C, C++ or Rust program, before its static constructors.

use core::arch::global_asm;

use crate::faults::catch_faults;
use crate::kernel::{allocate, exit};
use crate::protocol::*;
use crate::{forks, reset};

/// Symbols of the C and C++ libraries. The program has the optional ones only if it needs them itself.
#[repr(C)]
struct LibrarySymbols {
    errno_location: unsafe extern "C" fn() -> *const i32,
    construct_iostreams: Option<unsafe extern "C" fn(*mut u8)>,
    destroy_iostreams: Option<unsafe extern "C" fn(*mut u8)>,
    /// Present in a dynamically linked program.
    dynamic_section: usize,
}

global_asm!(
    ".weak _ZNSt8ios_base4InitC1Ev, _ZNSt8ios_base4InitD1Ev, _DYNAMIC",
    ".pushsection .data.rel.ro.hackwood, \"aw\"",
    ".balign 8",
    ".globl __hackwood_symbols",
    ".hidden __hackwood_symbols",
    "__hackwood_symbols:",
    ".quad __errno_location, _ZNSt8ios_base4InitC1Ev, _ZNSt8ios_base4InitD1Ev, _DYNAMIC",
    ".popsection",
);

unsafe extern "C" {
    safe static __hackwood_symbols: LibrarySymbols;
}

pub(crate) unsafe fn errno() -> i32 {
    unsafe { *(__hackwood_symbols.errno_location)() }
}

#[used]
#[unsafe(link_section = ".preinit_array")]
static BEFORE_CONSTRUCTORS: unsafe extern "C" fn(i32, *mut *mut u8, *mut *mut u8) = start;

unsafe extern "C" fn start(count: i32, arguments: *mut *mut u8, environment: *mut *mut u8) {
    unsafe {
        let Some(switches) = find_switches(environment) else {
            return;
        };
        // A run sees the environment of a fresh process, and may execute itself again.
        let way = switches.replace(FRESH);
        // A crash of a reset run is explained when the run is repeated in a fork.
        if *switches.add(1) == b'1' && way != RESET {
            catch_faults(arguments as usize);
        }
        if way == FRESH {
            return;
        }
        let Some(request) = allocate(LONGEST_REQUEST) else {
            exit(0);
        };
        prepare_iostreams();
        match way {
            RESET => _ = reset::serve(request),
            _ => forks::serve(request),
        }
        // The number of arguments cannot change, so the harness keeps a server for each number.
        let mut next = request.add(1);
        for index in 1..count as usize {
            *arguments.add(index) = next;
            while next.read_volatile() != 0 {
                next = next.add(1);
            }
            next = next.add(1);
        }
    }
}

unsafe fn find_switches(mut environment: *mut *mut u8) -> Option<*mut u8> {
    unsafe {
        while !(*environment).is_null() {
            let (entry, length) = (*environment, SHIM_VARIABLE.len());
            let mut same = 0;
            while same < length && *entry.add(same) == *SHIM_VARIABLE.as_ptr().add(same) {
                same += 1;
            }
            if same == length && *entry.add(length) == b'=' && *entry.add(length + 1) != 0 {
                return Some(entry.add(length + 1));
            }
            environment = environment.add(1);
        }
        None
    }
}

/// Constructs `cin`, `cout` and the classic locale once for all runs. That does no input or output.
/// The `ios_base::Init` object is destroyed again, so that the program's own one flushes at exit.
/// Shared libraries are not initialised yet, so only static programs do this.
unsafe fn prepare_iostreams() {
    let symbols = &__hackwood_symbols;
    if let (Some(construct), Some(destroy), 0) = (
        symbols.construct_iostreams,
        symbols.destroy_iostreams,
        symbols.dynamic_section,
    ) {
        let mut token = 0;
        unsafe {
            construct(&raw mut token);
            destroy(&raw mut token);
        }
    }
}
