//! Watches the system calls of one run, to learn which of them the sandbox or a hard limit refused.
//!
//! Neither Landlock nor seccomp tells an ordinary user what it refused, and a C program seldom says.
//! Tracing is slow, so it is only for a second run of a program that has failed.

use std::collections::HashMap;
use std::ffi::{OsStr, c_long, c_void};
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use super::{checked, seccomp};
use crate::printable;
use crate::sys::{Refusal, Refusals, Resource};

/// Traces `server` and all that it starts, until it ends. None if tracing is not allowed.
pub(super) fn trace(server: i32) -> Option<JoinHandle<Refusals>> {
    const OPTIONS: i32 = libc::PTRACE_O_TRACESYSGOOD
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACECLONE;
    let (attached, is_attached) = mpsc::channel();
    // The tracer needs its own thread. That waits for no other child, and its end detaches all tracees.
    let tracer = thread::Builder::new().spawn(move || {
        // SAFETY: the request takes only numbers.
        let seized = unsafe { ptrace(libc::PTRACE_SEIZE as _, server, 0, OPTIONS as usize) };
        let _ = attached.send(seized.is_ok());
        seized.map(|_| follow(server)).unwrap_or_default()
    });
    tracer.ok().filter(|_| is_attached.recv() == Ok(true))
}

/// # Safety
/// `address` and `data` must be what the request expects.
unsafe fn ptrace(request: c_long, thread: i32, address: usize, data: usize) -> io::Result<i64> {
    // SAFETY: as the caller promises.
    checked(unsafe { libc::syscall(libc::SYS_ptrace, request, thread as c_long, address, data) })
}

/// The kernel's `ptrace_syscall_info`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct CallInfo {
    kind: u8,
    _place: [u64; 2],
    /// The call's number on entry, and its result on exit.
    value: i64,
    arguments: [u64; 6],
}

fn follow(server: i32) -> Refusals {
    const GET_SYSCALL_INFO: c_long = 0x420e;
    const ENTRY: u8 = 1;
    const EXIT: u8 = 2;
    let mut refusals = Refusals::default();
    let mut entered = HashMap::new();
    loop {
        let mut status = 0;
        // SAFETY: the call only writes the status.
        let waited = unsafe { libc::waitpid(-1, &mut status, libc::__WALL | libc::__WNOTHREAD) };
        let thread = match checked(waited) {
            Ok(_) if libc::WIFSTOPPED(status) => waited,
            Ok(_) if waited != server => continue,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            _ => return refusals,
        };
        let mut signal = libc::WSTOPSIG(status);
        if signal == libc::SIGTRAP | 0x80 {
            let mut info = CallInfo::default();
            let place = (&raw mut info).cast::<c_void>() as usize;
            // SAFETY: the kernel writes no more than the size that it is given.
            let _ = unsafe { ptrace(GET_SYSCALL_INFO, thread, size_of::<CallInfo>(), place) };
            match (info.kind, entered.remove(&thread)) {
                (ENTRY, _) => _ = entered.insert(thread, info),
                (EXIT, Some(entry)) if (-4095..0).contains(&info.value) => {
                    let call = FailedCall {
                        thread,
                        number: entry.value,
                        arguments: entry.arguments,
                        errno: -info.value as i32,
                    };
                    refusals.note(&call);
                }
                _ => {}
            }
            signal = 0;
        } else if status >> 16 != 0 {
            // An event, such as a new thread, and not a signal to pass on.
            signal = 0;
        }
        // SAFETY: the request takes only numbers. It fails if the thread was killed meanwhile.
        let _ = unsafe { ptrace(libc::PTRACE_SYSCALL as _, thread, 0, signal as usize) };
    }
}

impl Refusals {
    fn note(&mut self, call: &FailedCall) {
        for limit in call.limits() {
            if !self.by_limits.contains(limit) {
                self.by_limits.push(*limit);
            }
        }
        if self.by_sandbox.is_none() {
            self.by_sandbox = call.refused_file().or_else(|| call.refused_call());
        }
    }
}

/// A call that has just failed. Its thread is stopped.
struct FailedCall {
    thread: i32,
    number: c_long,
    arguments: [u64; 6],
    errno: i32,
}

/// Runtimes probe these paths by themselves, and work without them.
const PROBED_FOLDERS: [&str; 5] = ["/etc", "/proc", "/sys", "/run", "/dev/tty"];
const PROBED_NAMES: [&str; 3] = ["__pycache__", "package.json", "pyvenv.cfg"];

impl FailedCall {
    fn limits(&self) -> &'static [Resource] {
        // Allocators first try to reserve a large range, and accept less if that fails.
        let is_a_try = self.arguments[3] as i32 & libc::MAP_NORESERVE != 0;
        match (self.number, self.errno) {
            (libc::SYS_mmap, libc::ENOMEM) if is_a_try => &[],
            (libc::SYS_mmap | libc::SYS_mremap | libc::SYS_mprotect, libc::ENOMEM) => {
                &[Resource::AddressSpace, Resource::Data]
            }
            (libc::SYS_clone | libc::SYS_clone3, libc::EAGAIN) => &[Resource::Processes],
            (_, libc::EMFILE) => &[Resource::OpenFiles],
            (_, libc::EFBIG) => &[Resource::FileSize],
            _ => &[],
        }
    }

    fn refused_file(&self) -> Option<Refusal> {
        use rustix::fs::{Access, access};
        const WRITES: i32 = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT;
        if self.errno != libc::EACCES {
            return None;
        }
        let [first, second, third, ..] = self.arguments;
        let here = libc::AT_FDCWD as u64;
        let (folder, name, flags) = match self.number {
            libc::SYS_openat => (first, second, third as i32),
            libc::SYS_mkdirat | libc::SYS_unlinkat => (first, second, WRITES),
            libc::SYS_execve => (here, first, 0),
            libc::SYS_truncate => (here, first, WRITES),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => (here, first, second as i32),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_creat | libc::SYS_mkdir | libc::SYS_unlink | libc::SYS_rmdir => {
                (here, first, WRITES)
            }
            _ => return None,
        };
        let path = self.path(folder as i32, name)?;
        let is_probe = PROBED_FOLDERS.iter().any(|start| path.starts_with(start))
            || PROBED_NAMES
                .iter()
                .any(|name| path.iter().any(|part| part == *name));
        let shown = printable(path.as_os_str().as_bytes());
        // If hackwood itself has no access either, the sandbox is not the cause.
        if is_probe {
            None
        } else if flags & WRITES == 0 {
            // An interpreter lists every folder on its search path.
            let is_refused = !path.is_dir() && access(&path, Access::READ_OK).is_ok();
            is_refused.then_some(Refusal::Read(shown))
        } else {
            let nearest = path.ancestors().find(|one| one.exists())?;
            access(nearest, Access::WRITE_OK).ok()?;
            Some(if path.starts_with("/dev/shm") {
                Refusal::Other("make a semaphore or shared memory in /dev/shm".into())
            } else {
                Refusal::Write(shown)
            })
        }
    }

    /// The path at this address in the thread, which is relative to the descriptor `folder`.
    fn path(&self, folder: i32, address: u64) -> Option<PathBuf> {
        let thread = PathBuf::from(format!("/proc/{}", self.thread));
        let mut bytes = [0; libc::PATH_MAX as usize];
        let memory = File::open(thread.join("mem")).ok()?;
        memory.read_at(&mut bytes, address).ok()?;
        let name = Path::new(OsStr::from_bytes(bytes.split(|&byte| byte == 0).next()?));
        let base = match folder {
            _ if name.is_absolute() => return Some(name.to_owned()),
            libc::AT_FDCWD => thread.join("cwd"),
            _ => thread.join(format!("fd/{folder}")),
        };
        Some(base.read_link().ok()?.join(name))
    }

    fn refused_call(&self) -> Option<Refusal> {
        let action = seccomp::refused_action(self.number, self.errno)?;
        // The C library tries a local daemon for user names, and the JVM asks which protocols exist.
        const OF_LIBC: i32 = libc::SOCK_STREAM | libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;
        let [family, kind, ..] = self.arguments.map(|argument| argument as i32);
        let is_jvm = || {
            let executable = fs::read_link(format!("/proc/{}/exe", self.thread));
            executable.is_ok_and(|path| path.ends_with("java"))
        };
        let is_probe = self.number == libc::SYS_socket
            && ((family, kind) == (libc::AF_UNIX, OF_LIBC) || is_jvm());
        (!is_probe).then(|| Refusal::Other(action.into()))
    }
}
