//! The resource limits that hackwood inherits from its shell. A soft limit can be raised. A hard
//! one cannot, and binds every run.

use std::io;
use std::sync::OnceLock;

use rustix::process::{Resource as Raw, Rlimit, getrlimit, getuid, setrlimit};

use crate::sys::{REMEDY, Resource};

/// macOS refuses a higher soft limit on open files.
const MOST_OPEN: u64 = if cfg!(target_vendor = "apple") {
    10_240
} else {
    1 << 16
};

fn raw(resource: Resource) -> Raw {
    match resource {
        Resource::Stack => Raw::Stack,
        #[cfg(not(target_os = "openbsd"))]
        Resource::AddressSpace => Raw::As,
        #[cfg(target_os = "openbsd")]
        Resource::AddressSpace => Raw::Data,
        Resource::Data => Raw::Data,
        Resource::CpuTime => Raw::Cpu,
        Resource::FileSize => Raw::Fsize,
        Resource::Processes => Raw::Nproc,
        Resource::OpenFiles => Raw::Nofile,
    }
}

/// In bytes, in seconds or as a count. None if nothing limits this process.
pub(crate) fn hard_limit(resource: Resource) -> Option<u64> {
    let hard = getrlimit(raw(resource)).maximum;
    let is_exempt = match resource {
        // The BSDs always limit this, to some gigabytes.
        Resource::Data | Resource::AddressSpace => {
            !cfg!(target_os = "linux") && hard >= Some(1 << 30)
        }
        Resource::Processes => getuid().is_root(),
        // On macOS the linker sets the size of a stack, whatever the limit.
        Resource::Stack => cfg!(target_vendor = "apple"),
        _ => false,
    };
    hard.filter(|_| !is_exempt)
}

/// Raises this process's soft limits as far as the hard ones allow. Each run gets its own stack limit.
pub(crate) fn raise_soft_limits() {
    for resource in Resource::ALL {
        let Rlimit { current, maximum } = getrlimit(raw(resource));
        let current = match resource {
            Resource::Stack => continue,
            Resource::CpuTime if OUT_OF_CPU_TIME.get().is_some() => continue,
            // Every live server holds a few descriptors, and many jobs pass the usual 1024.
            Resource::OpenFiles => {
                current.map(|now| now.max(maximum.unwrap_or(u64::MAX).min(MOST_OPEN)))
            }
            _ => maximum,
        };
        let _ = setrlimit(raw(resource), Rlimit { current, maximum });
    }
}

/// The message for when hackwood itself reaches the limit on CPU time.
static OUT_OF_CPU_TIME: OnceLock<String> = OnceLock::new();

/// By default, the limits on file size and CPU time kill this process with no message. After this
/// call, a write past the file size limit fails with an error, and one second before the CPU limit
/// the process says why it ends.
pub(super) fn report_own_limits() {
    extern "C" fn report_and_exit(_: libc::c_int) {
        let message = OUT_OF_CPU_TIME.get().map_or("", String::as_str);
        // SAFETY: both calls may be made in a signal handler.
        unsafe {
            libc::write(2, message.as_ptr().cast(), message.len());
            libc::_exit(2)
        }
    }
    // SAFETY: an ignored signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    let Some(hard @ 2..) = hard_limit(Resource::CpuTime) else {
        return;
    };
    let cause = Resource::CpuTime.describe(hard);
    OUT_OF_CPU_TIME.get_or_init(|| format!("error: hackwood has to stop: {cause}; {REMEDY}\n"));
    // SAFETY: the handler only reads a string that no longer changes.
    unsafe {
        libc::signal(
            libc::SIGXCPU,
            report_and_exit as *const () as libc::sighandler_t,
        )
    };
    let (current, maximum) = (Some(hard - 1), Some(hard));
    let _ = setrlimit(Raw::Cpu, Rlimit { current, maximum });
}

/// Sets a soft and a hard limit, to at most the present hard limit. The hard limit on the stack is
/// not lowered: programs often raise their own stack limit, and some fail if they cannot. The
/// memory limit still applies to them.
pub(crate) fn lower_limit(resource: Raw, value: u64) -> io::Result<()> {
    let hard = getrlimit(resource).maximum;
    let current = Some(hard.map_or(value, |hard| hard.min(value)));
    let maximum = if resource == Raw::Stack {
        hard
    } else {
        current
    };
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}
