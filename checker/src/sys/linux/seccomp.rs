//! Refuses the system calls that Landlock does not cover.
//!
//! A refused call returns an error and never kills, so that a runtime which merely probes for a
//! feature carries on. One filter gives several different answers, which is why it is assembled here.

use std::io;

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter,
};

use super::checked;

#[cfg(target_arch = "x86_64")]
mod machine {
    use libc::*;
    pub(super) const AUDIT_ARCH: u32 = 0xC000_003E;
    pub(super) const OLD_MODE_CALLS: &[c_long] = &[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat];
    pub(super) const OLD_OWNER_CALLS: &[c_long] = &[SYS_chown, SYS_lchown];
}

#[cfg(target_arch = "aarch64")]
mod machine {
    pub(super) const AUDIT_ARCH: u32 = 0xC000_00B7;
    pub(super) const OLD_MODE_CALLS: &[libc::c_long] = &[];
    pub(super) const OLD_OWNER_CALLS: &[libc::c_long] = &[];
}

/// Calls from this number on are newer than this file (the first is `setxattrat`), or x32's.
const FIRST_UNKNOWN: u32 = 463;
const SYS_FCHMODAT2: c_long = 452;

const NETWORK: &[c_long] = &[libc::SYS_socket, libc::SYS_connect, libc::SYS_bind];
const MODES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    SYS_FCHMODAT2,
    libc::SYS_utimensat,
];
const FORBIDDEN: &[c_long] = &[
    // Other people's files.
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // Other processes.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_unshare,
    libc::SYS_setns,
    // The user's keys, and the kernel's internals.
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
];
/// Callers of these fall back on older calls, which the filter can see into.
const ABSENT: &[c_long] = &[
    libc::SYS_clone3,
    libc::SYS_io_uring_setup,
    libc::SYS_pidfd_send_signal,
    // Memory that no process is charged for, or that outlives the run.
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
];
/// Each takes a process id first, where 0 is the caller.
const ONLY_ON_ITSELF: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];
const SIGNALS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// What the program tried to do, if this filter caused the call's error. None for calls that
/// runtimes only probe.
pub(super) fn refused_action(call: c_long, errno: i32) -> Option<&'static str> {
    let is_in = |lists: &[&[c_long]]| lists.iter().any(|list| list.contains(&call));
    Some(match (call, errno) {
        (_, libc::EACCES) if is_in(&[NETWORK]) => "open a socket",
        (libc::SYS_socketpair, libc::EPERM) => "open a socket",
        (_, libc::EPERM) if is_in(&[MODES, machine::OLD_MODE_CALLS]) => {
            "change the mode or the times of a file (chmod, utime)"
        }
        (libc::SYS_fchown | libc::SYS_fchownat, libc::EPERM) => "change the owner of a file",
        (_, libc::EPERM) if is_in(&[machine::OLD_OWNER_CALLS]) => "change the owner of a file",
        (libc::SYS_setpriority, libc::EPERM) => "change its priority (nice)",
        (_, libc::EPERM) if is_in(&[FORBIDDEN]) => {
            "reach other processes, file attributes or the kernel's settings"
        }
        (_, libc::EPERM) if is_in(&[SIGNALS]) => "signal another process",
        (libc::SYS_clone3 | libc::SYS_io_uring_setup | libc::SYS_pidfd_send_signal, _) => {
            return None;
        }
        (libc::SYS_memfd_create, libc::ENOSYS) => "make a file in memory (memfd_create)",
        (_, libc::ENOSYS) if is_in(&[ABSENT]) => {
            "use shared memory, semaphores or message queues (shmget and its like)"
        }
        (libc::SYS_fallocate, libc::EOPNOTSUPP) => "reserve disk space (fallocate)",
        _ => return None,
    })
}

/// A condition on the low half of an argument.
#[derive(Clone, Copy)]
enum When {
    Is(u32),
    IsNot(u32),
    HasAnyOf(u32),
}

struct Filter(Vec<sock_filter>);

impl Filter {
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    const ARGUMENTS: u32 = 16;

    fn push(&mut self, code: u32, k: u32, skip_if_true: u8, skip_if_false: u8) {
        self.0.push(sock_filter {
            code: code as u16,
            jt: skip_if_true,
            jf: skip_if_false,
            k,
        });
    }

    fn load(&mut self, offset: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    }

    fn answer(&mut self, errno: i32) {
        self.push(BPF_RET, libc::SECCOMP_RET_ERRNO | errno as u32, 0, 0);
    }

    /// With an `errno` of 0 the call does nothing and reports success.
    fn refuse(&mut self, calls: &[c_long], errno: i32) {
        for &call in calls {
            self.push(BPF_JMP | BPF_JEQ, call as u32, 0, 1);
            self.answer(errno);
        }
    }

    fn refuse_if(&mut self, calls: &[c_long], argument: u32, when: When) {
        self.answer_if(calls, argument, when, libc::EPERM);
    }

    fn answer_if(&mut self, calls: &[c_long], argument: u32, when: When, errno: i32) {
        for &call in calls {
            self.push(BPF_JMP | BPF_JEQ, call as u32, 0, 4);
            self.load(Self::ARGUMENTS + 8 * argument);
            match when {
                When::Is(value) => self.push(BPF_JMP | BPF_JEQ, value, 0, 1),
                When::IsNot(value) => self.push(BPF_JMP | BPF_JEQ, value, 1, 0),
                When::HasAnyOf(bits) => self.push(BPF_JMP | BPF_JSET, bits, 0, 1),
            }
            self.answer(errno);
            self.load(Self::NUMBER);
        }
    }
}

fn assemble(builds: bool, signals_are_scoped: bool) -> Filter {
    let mut filter = Filter(Vec::new());
    filter.load(Filter::ARCHITECTURE);
    filter.push(BPF_JMP | BPF_JEQ, machine::AUDIT_ARCH, 1, 0);
    filter.push(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS, 0, 0);
    filter.load(Filter::NUMBER);
    filter.push(BPF_JMP | BPF_JGE, FIRST_UNKNOWN, 0, 1);
    filter.answer(libc::ENOSYS);

    filter.refuse(NETWORK, libc::EACCES);
    // Of the three types of socket pair, only SOCK_DGRAM can send to an address. SOCK_RAW means the
    // same here, and has the same bit.
    filter.refuse_if(
        &[libc::SYS_socketpair],
        1,
        When::HasAnyOf(libc::SOCK_DGRAM as u32),
    );
    filter.refuse_if(
        &[libc::SYS_socketpair],
        0,
        When::IsNot(libc::AF_UNIX as u32),
    );
    filter.refuse(FORBIDDEN, libc::EPERM);
    filter.refuse(machine::OLD_OWNER_CALLS, libc::EPERM);
    filter.refuse(ABSENT, libc::ENOSYS);
    // It can reserve disk space past the limit on a file's size.
    filter.refuse(&[libc::SYS_fallocate], libc::EOPNOTSUPP);
    if !builds {
        filter.refuse(MODES, libc::EPERM);
        filter.refuse(machine::OLD_MODE_CALLS, libc::EPERM);
    }
    filter.refuse_if(
        &[libc::SYS_ioctl],
        1,
        When::Is(libc::FS_IOC_SETFLAGS as u32),
    );
    filter.refuse_if(ONLY_ON_ITSELF, 0, When::IsNot(0));
    // Mono does this for each of its threads, and reports a failure on standard output.
    filter.answer_if(&[libc::SYS_sched_setscheduler], 0, When::IsNot(0), 0);
    filter.refuse_if(
        &[libc::SYS_clone],
        0,
        When::HasAnyOf(libc::CLONE_NEWUSER as u32),
    );
    // Nothing leaves the process group, so that one signal ends it all.
    filter.refuse(&[libc::SYS_setsid, libc::SYS_setpgid], 0);

    // The server is in the same sandbox as its runs, so Landlock does not stop them from signalling
    // it.
    filter.refuse_if(SIGNALS, 0, When::Is(std::process::id()));
    filter.refuse_if(&[libc::SYS_kill], 0, When::Is(0));
    filter.refuse_if(&[libc::SYS_kill], 0, When::HasAnyOf(1 << 31));
    if !signals_are_scoped {
        // `tgkill` has to stay, for `abort`.
        filter.refuse(&[libc::SYS_kill, libc::SYS_rt_sigqueueinfo], libc::EPERM);
    }
    filter.push(BPF_RET, libc::SECCOMP_RET_ALLOW, 0, 0);
    filter
}

pub(super) fn available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the call reads one word through the pointer.
    unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_GET_ACTION_AVAIL,
            0,
            &action,
        ) == 0
    }
}

/// To be called by the server, whose process id goes into the filter.
pub(super) fn install(builds: bool, signals_are_scoped: bool) -> io::Result<()> {
    let Filter(mut instructions) = assemble(builds, signals_are_scoped);
    let program = libc::sock_fprog {
        len: instructions.len() as u16,
        filter: instructions.as_mut_ptr(),
    };
    // Without this flag older kernels switch off store speculation, and programs run slower.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel copies the program, which outlives the call.
    checked(unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            &program,
        )
    })
    .map(drop)
}
