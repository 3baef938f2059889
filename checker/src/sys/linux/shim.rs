//! The object file linked into C, C++ and Rust programs: a fork server that runs before their
//! static constructors, and a handler that says why a segmentation fault happened.
//!
//! A contest program may define `read`, `fork` or `time` itself, so this makes raw system calls,
//! and defines and refers to only reserved names. Nothing here may panic or call
//! `memcpy`, as `core` is not linked.
#![no_std]
#![no_builtins]

#[path = "../crash_notes.rs"]
mod crash_notes;
#[path = "protocol.rs"]
mod protocol;

use core::arch::{asm, global_asm};
use core::mem::MaybeUninit;

use crash_notes::*;
use protocol::*;

#[cfg(target_arch = "x86_64")]
mod machine {
    pub const READ: usize = 0;
    pub const WRITE: usize = 1;
    pub const CLOSE: usize = 3;
    pub const MMAP: usize = 9;
    pub const SIGACTION: usize = 13;
    pub const GETPID: usize = 39;
    pub const CLONE: usize = 56;
    pub const WAIT4: usize = 61;
    pub const GETRLIMIT: usize = 97;
    pub const SIGALTSTACK: usize = 131;
    pub const PRCTL: usize = 157;
    pub const GETTID: usize = 186;
    pub const EXIT_GROUP: usize = 231;
    pub const TGKILL: usize = 234;
    /// Which word of a `ucontext_t` is the stack pointer.
    pub const STACK_POINTER: usize = 20;
}

#[cfg(target_arch = "aarch64")]
mod machine {
    pub const READ: usize = 63;
    pub const WRITE: usize = 64;
    pub const CLOSE: usize = 57;
    pub const MMAP: usize = 222;
    pub const SIGACTION: usize = 134;
    pub const GETPID: usize = 172;
    pub const CLONE: usize = 220;
    pub const WAIT4: usize = 260;
    pub const GETRLIMIT: usize = 163;
    pub const SIGALTSTACK: usize = 132;
    pub const PRCTL: usize = 167;
    pub const GETTID: usize = 178;
    pub const EXIT_GROUP: usize = 94;
    pub const TGKILL: usize = 131;
    /// Which word of a `ucontext_t` is the stack pointer.
    pub const STACK_POINTER: usize = 54;
}

use machine::*;

const SIGKILL: usize = 9;
const SIGSEGV: usize = 11;
const SIGCHLD: usize = 17;
const ENOMEM: i32 = 12;

/// `syscall!(NUMBER, arguments…)`: the result, or minus the `errno`.
macro_rules! syscall {
    (@six $number:expr, $a:expr, $b:expr, $c:expr, $d:expr, $e:expr, $f:expr, $($rest:expr,)*) => {
        enter_kernel($number, [$a, $b, $c, $d, $e, $f])
    };
    ($number:expr $(, $argument:expr)*) => {
        syscall!(@six $number, $($argument as usize,)* 0, 0, 0, 0, 0, 0,)
    };
}

#[inline(always)]
unsafe fn enter_kernel(number: usize, [a, b, c, d, e, f]: [usize; 6]) -> isize {
    let result;
    #[cfg(target_arch = "x86_64")]
    unsafe {
        asm!("syscall", inlateout("rax") number => result, in("rdi") a, in("rsi") b, in("rdx") c,
            in("r10") d, in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _, options(nostack));
    }
    #[cfg(target_arch = "aarch64")]
    unsafe {
        asm!("svc 0", in("x8") number, inlateout("x0") a => result, in("x1") b, in("x2") c,
            in("x3") d, in("x4") e, in("x5") f, options(nostack));
    }
    result
}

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

#[used]
#[unsafe(link_section = ".preinit_array")]
static BEFORE_CONSTRUCTORS: unsafe extern "C" fn(i32, *mut *mut u8, *mut *mut u8) = start;

unsafe extern "C" fn start(count: i32, arguments: *mut *mut u8, environment: *mut *mut u8) {
    unsafe {
        let Some(switches) = find_switches(environment) else {
            return;
        };
        if *switches.add(1) == b'1' {
            catch_faults(arguments as usize);
        }
        if *switches == b'1' {
            // A run sees the environment of a fresh process, and may execute itself again.
            *switches = b'0';
            serve(count as usize, arguments);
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

unsafe fn allocate(size: usize) -> Option<*mut u8> {
    const READ_WRITE: usize = 3;
    const PRIVATE_ANONYMOUS: usize = 0x22;
    let address = unsafe { syscall!(MMAP, 0, size, READ_WRITE, PRIVATE_ANONYMOUS, usize::MAX) };
    (address > 0).then_some(address as *mut u8)
}

/// Returns only in a child, which goes on to be the program.
unsafe fn serve(count: usize, arguments: *mut *mut u8) {
    const PR_SET_PDEATHSIG: usize = 1;
    const PR_GET_TID_ADDRESS: usize = 40;
    const CHILD_SETTID_AND_CLEARTID: usize = 0x0120_0000;
    unsafe {
        // The C library keeps the thread's id at this address; its own `fork` renews it the same way.
        let mut thread_id = 0usize;
        let known = syscall!(PRCTL, PR_GET_TID_ADDRESS, &raw mut thread_id) == 0;
        let (true, Some(request)) = (known, allocate(LONGEST_REQUEST)) else {
            exit();
        };
        prepare_iostreams();
        reply(READY, 0, 0, 0, 0);
        loop {
            if syscall!(READ, CONTROL, request, LONGEST_REQUEST) <= 0 {
                exit();
            }
            // The number of arguments cannot change, so the harness keeps a server for each number.
            let mut next = request.add(1);
            let mut index = 1;
            while index < count {
                *arguments.add(index) = next;
                while next.read_volatile() != 0 {
                    next = next.add(1);
                }
                next = next.add(1);
                index += 1;
            }
            // Architectures differ in whether the address is the fourth or the fifth argument.
            let flags = CHILD_SETTID_AND_CLEARTID | SIGCHLD;
            match syscall!(CLONE, flags, 0, 0, thread_id, thread_id) {
                0 => {
                    syscall!(CLOSE, CONTROL);
                    syscall!(PRCTL, PR_SET_PDEATHSIG, SIGKILL);
                    return;
                }
                error @ ..0 => reply(NOT_STARTED, -error as i64, 0, 0, 0),
                child => report(child),
            }
        }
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

#[repr(C)]
struct Rusage {
    user: [i64; 2],
    system: [i64; 2],
    peak_kib: i64,
    others: [i64; 13],
}

unsafe fn report(child: isize) {
    const ALL_WITHOUT_WAITING: usize = 0x4000_0001;
    let mut status = 0i32;
    let mut usage = MaybeUninit::<Rusage>::uninit();
    unsafe {
        if syscall!(WAIT4, child, &raw mut status, 0, usage.as_mut_ptr()) != child {
            exit();
        }
        let Rusage {
            user,
            system,
            peak_kib,
            ..
        } = usage.assume_init_ref();
        let cpu = (user[0] + system[0]) * 1_000_000 + user[1] + system[1];
        let left_processes = syscall!(WAIT4, usize::MAX, 0, ALL_WITHOUT_WAITING) >= 0;
        reply(ENDED, status as i64, cpu, *peak_kib, left_processes as i64);
    }
}

unsafe fn reply(kind: i64, status: i64, cpu_microseconds: i64, peak_kib: i64, left_processes: i64) {
    let reply = Reply {
        kind,
        status,
        cpu_microseconds,
        peak_kib,
        left_processes,
    };
    unsafe { syscall!(WRITE, CONTROL, &raw const reply, size_of::<Reply>()) };
}

unsafe fn exit() -> ! {
    loop {
        unsafe { syscall!(EXIT_GROUP, 0) };
    }
}

static mut STACK_TOP: usize = 0;

unsafe fn catch_faults(stack_top: usize) {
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
    const RLIMIT_STACK: usize = 3;
    /// More than the arguments and environment take above `STACK_TOP`.
    const SLACK: usize = 256 << 10;
    unsafe {
        let (address, pointer) = (*information.add(2), *context.add(STACK_POINTER));
        let (process, thread) = (syscall!(GETPID), syscall!(GETTID));
        let mut limit = [0usize; 2];
        syscall!(GETRLIMIT, RLIMIT_STACK, &raw mut limit);
        let floor = STACK_TOP.saturating_sub(limit[0]) + SLACK;
        if process == thread && pointer < floor && address.wrapping_add(SLACK) >= pointer {
            syscall!(WRITE, 2, STACK_OVERFLOW.as_ptr(), STACK_OVERFLOW.len());
        } else if *(__hackwood_symbols.errno_location)() == ENOMEM {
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
