//! A program that is ready to run, and how a launcher is to start it under given limits.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};

use crate::cache::Lease;
use crate::limits::Allowance;
use crate::linux::{self, Access, Role, Setup};
use crate::{ByteSize, Limits};

/// How a program can become a fork server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fork {
    Never,
    /// It is linked with the shim. Rust explains its own crashes, if nothing else handles them.
    Shim {
        explains_crashes: bool,
    },
    /// The command is an interpreter, a script and the script's arguments.
    Python,
}

#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub(crate) fingerprint: String,
    pub(crate) language: Option<String>,
    /// The command and the values of the environment may name sizes, such as `{memory_mib}`.
    pub(crate) command: Vec<String>,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) access: Access,
    pub(crate) fork: Fork,
    pub(crate) allowance: Allowance,
    pub(crate) _lease: Option<Arc<Lease>>,
}

#[derive(Debug)]
struct Shared {
    id: u64,
    recipe: Recipe,
    distrusted: AtomicBool,
    clean_traces: AtomicU32,
}

/// A built program. Clones are cheap, and its files stay in the cache for as long as one lives.
#[derive(Clone, Debug)]
pub struct Program(Arc<Shared>);

impl Program {
    pub(crate) fn new(recipe: Recipe) -> Program {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Program(Arc::new(Shared {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            distrusted: AtomicBool::new(recipe.fork == Fork::Never),
            clean_traces: AtomicU32::new(0),
            recipe,
        }))
    }

    /// A hash of all that affects it: sources, the files that they name, flags and toolchain.
    pub fn fingerprint(&self) -> &str {
        &self.0.recipe.fingerprint
    }

    /// The same program with another order of its sets, if its runtime has a seed for that.
    pub fn with_hash_seed(&self, seed: u32) -> Option<Program> {
        let mut invocation = self.0.recipe.clone();
        let mut variables = invocation.environment.iter_mut();
        variables.rfind(|(name, _)| name == "PYTHONHASHSEED")?.1 = seed.to_string();
        Some(Program::new(invocation))
    }

    /// Its name in the language table, if it was built from source.
    pub fn language(&self) -> Option<&str> {
        self.0.recipe.language.as_deref()
    }

    /// From now on [`Start::Forked`](crate::Start::Forked) starts it fresh, for every clone.
    pub fn distrust_forks(&self) {
        self.0.distrusted.store(true, Ordering::Relaxed);
    }

    pub(crate) fn forks(&self) -> bool {
        !self.0.distrusted.load(Ordering::Relaxed)
    }

    /// How many of its traced runs were refused nothing.
    pub(crate) fn clean_traces(&self) -> &AtomicU32 {
        &self.0.clean_traces
    }

    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn allowance(&self) -> Allowance {
        self.0.recipe.allowance
    }

    pub(crate) fn static_size(&self) -> ByteSize {
        linux::static_size(Path::new(&self.0.recipe.command[0])).unwrap_or_default()
    }

    /// For a fork server that takes `forked_with` arguments, or else for the spawner.
    pub(crate) fn setup(
        &self,
        limits: &Limits,
        forked_with: Option<usize>,
        scratch: &Path,
        sandbox: bool,
    ) -> Setup {
        let recipe = &self.0.recipe;
        // Below a megabyte nothing starts, and the verdict should be MLE, not a fault of the runtime.
        let stack = limits.memory.max(ByteSize::mib(1)).0;
        let sized = |text: &String| fill_sizes(text, limits.memory, stack);
        let mut command: Vec<String> = recipe.command.iter().map(sized).collect();
        let mut environment = base_environment(scratch);
        environment.extend(
            recipe
                .environment
                .iter()
                .map(|(name, value)| (name.clone(), sized(value))),
        );
        match (recipe.fork, forked_with) {
            (Fork::Shim { explains_crashes }, _) => {
                environment.push(linux::shim_variable(
                    forked_with.is_some(),
                    explains_crashes,
                ));
                command.resize(command.len() + forked_with.unwrap_or(0), String::new());
            }
            (Fork::Python, Some(_)) => {
                command.splice(1..1, ["-c", linux::WARM_PYTHON].map(str::to_owned));
                // Or every child would look up the same library functions again.
                environment.push(("LD_BIND_NOW".into(), "1".into()));
            }
            _ => {}
        }
        Setup {
            role: if forked_with.is_some() {
                Role::ForkServer
            } else {
                Role::Spawner
            },
            command,
            environment: environment.into_iter().collect(),
            scratch: scratch.to_owned(),
            directory: scratch.to_owned(),
            stack,
            file_size: limits.file_size().0.saturating_add(1),
            access: sandbox.then(|| recipe.access.clone()),
        }
    }
}

/// The user's own variables may hold secrets, and would make runs differ, so none is passed on.
pub(crate) fn base_environment(scratch: &Path) -> Vec<(String, String)> {
    let scratch = scratch.to_string_lossy();
    [
        ("HOME", &*scratch),
        ("TMPDIR", &scratch),
        ("LANG", "C.UTF-8"),
        ("ONLINE_JUDGE", "1"),
    ]
    .map(|(name, value)| (name.to_owned(), value.to_owned()))
    .into()
}

fn fill_sizes(text: &str, memory: ByteSize, stack: u64) -> String {
    // The JVM takes no more than 1 GiB, and Node must find the end before the kernel does.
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
