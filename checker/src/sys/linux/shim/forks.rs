//! The fork server: a child for each request.

use core::mem::MaybeUninit;

use crate::kernel::*;
use crate::protocol::*;

/// Returns only in a child, which goes on to be the program.
pub(crate) unsafe fn serve(request: *mut u8) {
    unsafe {
        let thread_id = thread_id_address();
        reply(CONTROL, READY, 0, 0, 0, 0);
        loop {
            if syscall!(READ, CONTROL, request, LONGEST_REQUEST) <= 0 {
                exit(0);
            }
            match fork(thread_id) {
                0 => {
                    syscall!(CLOSE, CONTROL);
                    return;
                }
                error @ ..0 => reply(CONTROL, NOT_STARTED, -error as i64, 0, 0, 0),
                child => report(child),
            }
        }
    }
}

/// The C library keeps the thread's id at this address, and its own `fork` renews it there.
pub(crate) unsafe fn thread_id_address() -> usize {
    const PR_GET_TID_ADDRESS: usize = 40;
    let mut address = 0usize;
    unsafe {
        if syscall!(PRCTL, PR_GET_TID_ADDRESS, &raw mut address) != 0 {
            exit(0);
        }
    }
    address
}

/// The child dies with its parent.
pub(crate) unsafe fn fork(thread_id: usize) -> isize {
    const CHILD_SETTID_AND_CLEARTID: usize = 0x0120_0000;
    const PR_SET_PDEATHSIG: usize = 1;
    const SIGKILL: usize = 9;
    const SIGCHLD: usize = 17;
    unsafe {
        // Architectures differ in whether the address is the fourth or the fifth argument.
        let flags = CHILD_SETTID_AND_CLEARTID | SIGCHLD;
        let child = syscall!(CLONE, flags, 0, 0, thread_id, thread_id);
        if child == 0 {
            syscall!(PRCTL, PR_SET_PDEATHSIG, SIGKILL);
        }
        child
    }
}

unsafe fn report(child: isize) {
    const ALL_WITHOUT_WAITING: usize = 0x4000_0001;
    let mut status = 0i32;
    let mut usage = MaybeUninit::<Rusage>::uninit();
    unsafe {
        if syscall!(WAIT4, child, &raw mut status, 0, usage.as_mut_ptr()) != child {
            exit(0);
        }
        let usage = usage.assume_init_ref();
        let left_processes = syscall!(WAIT4, usize::MAX, 0, ALL_WITHOUT_WAITING) >= 0;
        let (cpu, peak) = (usage.cpu_microseconds(), usage.peak_kib);
        reply(
            CONTROL,
            ENDED,
            status.into(),
            cpu,
            peak,
            left_processes.into(),
        );
    }
}

pub(crate) unsafe fn reply(
    socket: i32,
    kind: i64,
    status: i64,
    cpu_microseconds: i64,
    peak_kib: i64,
    left_processes: i64,
) {
    let reply = Reply {
        kind,
        status,
        cpu_microseconds,
        peak_kib,
        left_processes,
    };
    unsafe { syscall!(WRITE, socket, &raw const reply, size_of::<Reply>()) };
}
