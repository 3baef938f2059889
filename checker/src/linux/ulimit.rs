//! The resource limits that hackwood inherits from its shell. A soft limit can be raised. A hard
//! one cannot, and binds every run.

use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, getuid, setrlimit};

use crate::ByteSize;

/// A limit that can break a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ulimit {
    Stack,
    AddressSpace,
    Data,
    CpuTime,
    FileSize,
    Processes,
    OpenFiles,
}

impl Ulimit {
    pub(crate) const ALL: [Ulimit; 7] = [
        Ulimit::Stack,
        Ulimit::AddressSpace,
        Ulimit::Data,
        Ulimit::CpuTime,
        Ulimit::FileSize,
        Ulimit::Processes,
        Ulimit::OpenFiles,
    ];

    /// The kernel's name for it, the flag of the shell's `ulimit`, and what it limits.
    fn names(self) -> (Resource, &'static str, &'static str) {
        match self {
            Ulimit::Stack => (Resource::Stack, "-s", "stack size"),
            Ulimit::AddressSpace => (Resource::As, "-v", "address space"),
            Ulimit::Data => (Resource::Data, "-d", "data size"),
            Ulimit::CpuTime => (Resource::Cpu, "-t", "CPU time"),
            Ulimit::FileSize => (Resource::Fsize, "-f", "file size"),
            Ulimit::Processes => (Resource::Nproc, "-u", "processes"),
            Ulimit::OpenFiles => (Resource::Nofile, "-n", "open files"),
        }
    }

    pub(crate) fn flag(self) -> &'static str {
        self.names().1
    }

    pub(crate) fn subject(self) -> &'static str {
        self.names().2
    }

    /// In bytes, seconds or things. None if nothing limits this process.
    pub(crate) fn hard(self) -> Option<u64> {
        let is_exempt = self == Ulimit::Processes && getuid().is_root();
        getrlimit(self.names().0).maximum.filter(|_| !is_exempt)
    }

    /// A value as bash's `ulimit` prints it, which counts sizes in KiB.
    pub(crate) fn in_shell_units(self, value: u64) -> u64 {
        match self {
            Ulimit::CpuTime | Ulimit::Processes | Ulimit::OpenFiles => value,
            _ => value >> 10,
        }
    }

    /// A value with its unit.
    pub(crate) fn amount(self, value: u64) -> String {
        match self {
            Ulimit::CpuTime => format!("{value} s"),
            Ulimit::Processes | Ulimit::OpenFiles => value.to_string(),
            _ => ByteSize(value).to_string(),
        }
    }

    /// Such as "the hard limit on stack size is 8 MiB (ulimit -s 8192)".
    pub(crate) fn describe(self, hard: u64) -> String {
        format!(
            "the hard limit on {} is {} (ulimit {} {})",
            self.subject(),
            self.amount(hard),
            self.flag(),
            self.in_shell_units(hard)
        )
    }
}

/// What to do about any of them.
pub(crate) const REMEDY: &str = "start hackwood from a shell without that limit, or raise it in \
    /etc/security/limits.conf or in the container's settings";

/// Raises this process's soft limits as far as the hard ones allow. Each run gets its own stack limit.
pub(crate) fn raise_soft_limits() {
    for ulimit in Ulimit::ALL {
        let resource = ulimit.names().0;
        let Rlimit { current, maximum } = getrlimit(resource);
        let current = match ulimit {
            Ulimit::Stack => continue,
            Ulimit::CpuTime if OUT_OF_CPU_TIME.get().is_some() => continue,
            // Every live server holds a few descriptors, and many jobs pass the usual 1024.
            Ulimit::OpenFiles => current.max(maximum.min(Some(1 << 16))),
            _ => maximum,
        };
        let _ = setrlimit(resource, Rlimit { current, maximum });
    }
}

/// The last words of a harness that reaches the limit on CPU time itself.
static OUT_OF_CPU_TIME: OnceLock<String> = OnceLock::new();

/// By default the limits on file size and CPU time kill this process without a word. Now a write
/// past the first fails, and a second before the other the process says why it ends.
pub(super) fn report_own_limits() {
    extern "C" fn give_up(_: libc::c_int) {
        let message = OUT_OF_CPU_TIME.get().map_or("", String::as_str);
        // SAFETY: both calls may be made in a signal handler.
        unsafe {
            libc::write(2, message.as_ptr().cast(), message.len());
            libc::_exit(2)
        }
    }
    // SAFETY: an ignored signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    let Some(hard @ 2..) = Ulimit::CpuTime.hard() else {
        return;
    };
    let cause = Ulimit::CpuTime.describe(hard);
    OUT_OF_CPU_TIME.get_or_init(|| format!("error: hackwood has to stop: {cause}; {REMEDY}\n"));
    // SAFETY: the handler only reads a string that no longer changes.
    unsafe { libc::signal(libc::SIGXCPU, give_up as *const () as libc::sighandler_t) };
    let (current, maximum) = (Some(hard - 1), Some(hard));
    let _ = setrlimit(Resource::Cpu, Rlimit { current, maximum });
}
