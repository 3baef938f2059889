//! Raw system calls.

use core::arch::asm;
use core::mem::MaybeUninit;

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

pub(crate) use machine::*;

/// `syscall!(NUMBER, arguments…)`: the result, or minus the `errno`.
macro_rules! syscall {
    (@six $number:expr, $a:expr, $b:expr, $c:expr, $d:expr, $e:expr, $f:expr, $($rest:expr,)*) => {
        $crate::kernel::enter_kernel($number, [$a, $b, $c, $d, $e, $f])
    };
    ($number:expr $(, $argument:expr)*) => {
        syscall!(@six $number, $($argument as usize,)* 0, 0, 0, 0, 0, 0,)
    };
}

pub(crate) use syscall;

// All calls pass through this one instruction, so that a filter can tell them from the program's.
#[cfg(target_arch = "x86_64")]
core::arch::global_asm!(
    ".pushsection .text.hackwood, \"ax\"",
    ".globl __hackwood_gate, __hackwood_after_gate",
    ".hidden __hackwood_gate, __hackwood_after_gate",
    "__hackwood_gate: syscall",
    "__hackwood_after_gate: ret",
    ".popsection",
);

#[inline(always)]
pub(crate) unsafe fn enter_kernel(number: usize, [a, b, c, d, e, f]: [usize; 6]) -> isize {
    let result;
    #[cfg(target_arch = "x86_64")]
    unsafe {
        asm!("call __hackwood_gate", inlateout("rax") number => result, in("rdi") a, in("rsi") b,
            in("rdx") c, in("r10") d, in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _);
    }
    #[cfg(target_arch = "aarch64")]
    unsafe {
        asm!("svc 0", in("x8") number, inlateout("x0") a => result, in("x1") b, in("x2") c,
            in("x3") d, in("x4") e, in("x5") f, options(nostack));
    }
    result
}

pub(crate) const READ_WRITE: usize = 3;
pub(crate) const PRIVATE_ANONYMOUS: usize = 0x22;

pub(crate) unsafe fn allocate(size: usize) -> Option<*mut u8> {
    let address = unsafe { syscall!(MMAP, 0, size, READ_WRITE, PRIVATE_ANONYMOUS, usize::MAX) };
    (address > 0).then_some(address as *mut u8)
}

pub(crate) unsafe fn exit(code: usize) -> ! {
    loop {
        unsafe { syscall!(EXIT_GROUP, code) };
    }
}

pub(crate) unsafe fn stack_limit() -> usize {
    const RLIMIT_STACK: usize = 3;
    let mut limit = [0usize; 2];
    unsafe { syscall!(GETRLIMIT, RLIMIT_STACK, &raw mut limit) };
    limit[0]
}

/// The part of `struct rusage` that is used here. The rest is room for the kernel to write in.
#[repr(C)]
pub(crate) struct Rusage {
    user: [i64; 2],
    system: [i64; 2],
    pub(crate) peak_kib: i64,
    sizes: [i64; 3],
    minor_faults: i64,
    major_faults: i64,
    others: MaybeUninit<[i64; 8]>,
}

impl Rusage {
    pub(crate) fn cpu_microseconds(&self) -> i64 {
        (self.user[0] + self.system[0]) * 1_000_000 + self.user[1] + self.system[1]
    }

    pub(crate) fn page_faults(&self) -> i64 {
        self.minor_faults + self.major_faults
    }
}
