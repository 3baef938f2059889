//! The resources that a shell can limit, and how messages name them.

use crate::ByteSize;

/// A resource whose hard limit can break a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    Stack,
    AddressSpace,
    Data,
    CpuTime,
    FileSize,
    Processes,
    OpenFiles,
}

impl Resource {
    pub(crate) const ALL: [Resource; 7] = [
        Resource::Stack,
        Resource::AddressSpace,
        Resource::Data,
        Resource::CpuTime,
        Resource::FileSize,
        Resource::Processes,
        Resource::OpenFiles,
    ];

    /// The flag of the shell's `ulimit`, and what it limits.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Resource::Stack => ("-s", "stack size"),
            Resource::AddressSpace => ("-v", "address space"),
            Resource::Data => ("-d", "data size"),
            Resource::CpuTime => ("-t", "CPU time"),
            Resource::FileSize => ("-f", "file size"),
            Resource::Processes => ("-u", "processes"),
            Resource::OpenFiles => ("-n", "open files"),
        }
    }

    pub(crate) fn flag(self) -> &'static str {
        self.names().0
    }

    pub(crate) fn subject(self) -> &'static str {
        self.names().1
    }

    /// A value as bash's `ulimit` prints it, which counts sizes in KiB.
    pub(crate) fn in_shell_units(self, value: u64) -> u64 {
        match self {
            Resource::CpuTime | Resource::Processes | Resource::OpenFiles => value,
            _ => value >> 10,
        }
    }

    /// A value with its unit.
    pub(crate) fn amount(self, value: u64) -> String {
        match self {
            Resource::CpuTime => format!("{value} s"),
            Resource::Processes | Resource::OpenFiles => value.to_string(),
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

/// What to do about any hard limit.
pub(crate) const REMEDY: &str = "start hackwood from a shell without that limit, or raise it in \
    /etc/security/limits.conf or in the container's settings";
