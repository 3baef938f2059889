//! A program that is ready to run, and how to start it under given limits.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};

use crate::cache::Lease;
use crate::limits::Allowance;
use crate::run::Resets;
use crate::sys::{Access, Fork, Setup, Way, backend, os};
use crate::{ByteSize, Limits};

/// Files for the working directory: each one's name there, and where it is kept.
pub(crate) type OwnFiles = Arc<[(PathBuf, PathBuf)]>;

/// How to start a built program.
#[derive(Clone, Debug)]
pub(crate) struct Invocation {
    pub(crate) fingerprint: String,
    pub(crate) language: Option<String>,
    /// The command and the values of the environment may name sizes, such as `{memory_mib}`.
    pub(crate) command: Vec<String>,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) access: Access,
    pub(crate) fork: Fork,
    pub(crate) variant: Option<crate::Variant>,
    pub(crate) allowance: Allowance,
    pub(crate) own_files: OwnFiles,
    pub(crate) counts_all_output: bool,
    pub(crate) is_local: bool,
    pub(crate) caveat: Option<String>,
    pub(crate) _lease: Option<Arc<Lease>>,
}

#[derive(Debug)]
struct Shared {
    id: u64,
    invocation: Invocation,
    starts_fresh: AtomicBool,
    resets: Resets,
    clean_traces: AtomicU32,
}

/// A built program. Clones are cheap, and its files stay in the cache for as long as one lives.
#[derive(Clone, Debug)]
pub struct Program(Arc<Shared>);

impl Program {
    pub(crate) fn new(invocation: Invocation) -> Program {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Program(Arc::new(Shared {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            starts_fresh: AtomicBool::new(false),
            resets: Resets::default(),
            clean_traces: AtomicU32::new(0),
            invocation,
        }))
    }

    /// A hash of all that affects it: sources, the files that they name, flags and toolchain.
    pub fn fingerprint(&self) -> &str {
        &self.0.invocation.fingerprint
    }

    /// The same program with another order of its sets, if its runtime has a seed for that.
    pub fn with_hash_seed(&self, seed: u32) -> Option<Program> {
        let mut invocation = self.0.invocation.clone();
        let mut variables = invocation.environment.iter_mut();
        variables.rfind(|(name, _)| name == "PYTHONHASHSEED")?.1 = seed.to_string();
        Some(Program::new(invocation))
    }

    /// Its name in the language table, if it was built from source.
    pub fn language(&self) -> Option<&str> {
        self.0.invocation.language.as_deref()
    }

    /// How it differs from what its [`JudgeRules`](crate::JudgeRules) ask for, if it does. The words
    /// follow the program's name.
    pub fn caveat(&self) -> Option<&str> {
        self.0.invocation.caveat.as_deref()
    }

    /// From now on [`Start::Forked`](crate::Start::Forked) starts it fresh, for every clone.
    pub fn distrust_forks(&self) {
        self.0.starts_fresh.store(true, Ordering::Relaxed);
    }

    fn starts_fresh(&self) -> bool {
        self.0.starts_fresh.load(Ordering::Relaxed)
    }

    pub(crate) fn forks(&self) -> bool {
        let can = matches!(self.0.invocation.fork, Fork::Shim { .. } | Fork::Python);
        can && backend().shim().is_some() && !self.starts_fresh()
    }

    pub(crate) fn may_reset(&self) -> bool {
        backend().resets(self.0.invocation.fork) && !self.starts_fresh()
    }

    pub(crate) fn resets(&self) -> &Resets {
        &self.0.resets
    }

    /// How many of its traced runs were refused nothing.
    pub(crate) fn clean_traces(&self) -> &AtomicU32 {
        &self.0.clean_traces
    }

    pub(crate) fn is_traced(&self) -> bool {
        self.0.invocation.variant == Some(crate::Variant::Traced)
    }

    pub(crate) fn command(&self) -> &[String] {
        &self.0.invocation.command
    }

    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn allowance(&self) -> Allowance {
        self.0.invocation.allowance
    }

    pub(crate) fn own_files(&self) -> OwnFiles {
        Arc::clone(&self.0.invocation.own_files)
    }

    pub(crate) fn is_read_only(&self) -> bool {
        self.0.invocation.access.read_only
    }

    pub(crate) fn counts_all_output(&self) -> bool {
        self.0.invocation.counts_all_output
    }

    pub(crate) fn static_size(&self) -> ByteSize {
        backend()
            .static_size(Path::new(&self.0.invocation.command[0]))
            .unwrap_or_default()
    }

    /// For fresh runs.
    pub(crate) fn setup(&self, limits: &Limits, scratch: &Path, sandbox: bool) -> Setup {
        let invocation = &self.0.invocation;
        // No program starts with less than 1 MiB of stack. Under such a limit the verdict should be
        // MLE, not a crash.
        let stack = limits.memory.max(ByteSize::mib(1)).0;
        let sized = |text: &String| fill_sizes(text, limits.memory, stack);

        let mut environment = base_environment(scratch);
        for (name, _) in environment
            .iter_mut()
            .filter(|(name, _)| name == "ONLINE_JUDGE" && invocation.is_local)
        {
            *name = "LOCAL".into();
        }
        environment.extend(
            invocation
                .environment
                .iter()
                .map(|(name, value)| (name.clone(), sized(value))),
        );
        Setup {
            command: invocation.command.iter().map(sized).collect(),
            fork: invocation.fork,
            way: Way::Fresh,
            argument_count: 0,
            environment,
            scratch: scratch.to_owned(),
            directory: scratch.to_owned(),
            stack,
            file_size: limits.file_size().0.saturating_add(1),
            access: sandbox.then(|| invocation.access.clone()),
        }
    }
}

/// The user's own variables may hold secrets, and would make runs differ, so only those that the
/// system's own tools need are passed on.
pub(crate) fn base_environment(scratch: &Path) -> Vec<(String, String)> {
    let folders = os::FOLDER_VARIABLES.map(|name| (name, scratch.to_string_lossy()));
    let fixed =
        [os::UTF8_VARIABLE, ("ONLINE_JUDGE", "1")].map(|(name, value)| (name, value.into()));
    let all = folders.into_iter().chain(fixed);
    let inherited = os::INHERITED_VARIABLES
        .into_iter()
        .filter_map(|name| Some((name, std::env::var(name).ok()?.into())));
    all.chain(inherited)
        .map(|(name, value)| (name.to_owned(), value.into_owned()))
        .collect()
}

fn fill_sizes(text: &str, memory: ByteSize, stack: u64) -> String {
    // The JVM refuses a stack above 1 GiB. Node gets a little less than the real stack, so that it
    // reports an overflow before the kernel kills it.
    let stack_kib = (stack.min(1 << 30) >> 10) / 32 * 31;
    let memory_mib = (memory.0 >> 20).max(8);
    [
        ("{memory_mib}", memory_mib),
        ("{heap_mib}", memory_mib + 32),
        ("{stack_kib}", stack_kib),
        ("{stack_bytes}", stack_kib << 10),
    ]
    .iter()
    .fold(text.to_owned(), |text, (name, value)| {
        text.replace(name, &value.to_string())
    })
}
