//! `--watch`: runs a command again whenever one of its files is saved.
//!
//! Files are polled. That sees a save by rename and a save through a link alike, and it works on
//! WSL's Windows drives and on network folders, where the kernel reports no changes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use hackwood_checker::{abandon_work, catch_interrupts, interrupted};
use hackwood_harness::{Error, FAILURES_DIR};
use walkdir::{DirEntry, WalkDir};

use crate::Status;
use crate::context::Context;
use crate::terminal::{self, FAINT, STRONG};

const TICK: Duration = Duration::from_millis(50);
/// Between two looks at many files, rest this many times as long as a look takes.
const REST: u32 = 20;
/// Of one folder, with those inside it.
const MOST_FILES: usize = 20_000;

/// The files that a command depends on.
#[derive(Default)]
pub(crate) struct Watched {
    /// Files and whole folders. They need not exist yet.
    pub(crate) paths: Vec<PathBuf>,
    /// Folders, each with the extensions of the files that matter directly in it.
    pub(crate) kinds: Vec<(PathBuf, &'static [&'static str])>,
    /// The files that the command writes. A change in them starts no new round.
    pub(crate) outputs: Vec<PathBuf>,
}

/// Each file's size and time of modification.
type Snapshot = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

impl Watched {
    /// A PROGRAM argument: the file with the headers beside it, or the files that a command names.
    pub(crate) fn program(&mut self, argument: &str) {
        let words = hackwood_checker::split_command(argument).unwrap_or_default();
        let named = words
            .into_iter()
            .map(PathBuf::from)
            .filter(|path| path.is_file());
        self.paths.extend(named.chain([argument.into()]));
        let folder = Path::new(argument).parent().unwrap_or(Path::new(""));
        self.kinds.push((folder.into(), &["h", "hpp"]));
    }

    fn snapshot(&self) -> Snapshot {
        let trees = self
            .paths
            .iter()
            .flat_map(|path| files_in(path, usize::MAX));
        let kinds = self.kinds.iter().flat_map(|(folder, extensions)| {
            files_in(&Path::new(".").join(folder), 1).filter(|file| {
                let extension = file.extension().unwrap_or_default();
                extensions.iter().any(|wanted| extension == *wanted)
            })
        });
        let stamp = |file: PathBuf| {
            let found = fs::metadata(&file).ok().filter(fs::Metadata::is_file)?;
            Some((file, (found.len(), found.modified().ok())))
        };
        let mut snapshot: Snapshot = trees.chain(kinds).filter_map(stamp).collect();
        let streams = hackwood_checker::OUTPUT_PATHS.map(PathBuf::from);
        for output in self.outputs.iter().chain(&streams) {
            dunce::canonicalize(output)
                .map(|file| snapshot.remove(&file))
                .ok();
        }
        snapshot
    }

    /// Waits until the files differ from `seen`, or until `stop` says so.
    fn changes(&self, seen: &Snapshot, stop: impl Fn() -> bool) -> bool {
        let mut next_look = Instant::now();
        while !stop() {
            let start = Instant::now();
            if start >= next_look {
                if self.snapshot() != *seen {
                    return true;
                }
                next_look = start + start.elapsed() * REST;
            }
            thread::sleep(TICK);
        }
        false
    }

    /// The files, once they have stopped changing. A save may take several steps.
    fn settled(&self) -> Snapshot {
        let mut last = self.snapshot();
        loop {
            thread::sleep(TICK);
            let now = self.snapshot();
            if now == last || interrupted() {
                return now;
            }
            last = now;
        }
    }
}

/// Under their real names, and without editors' swap and backup files or saved failures.
fn files_in(path: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let matters = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_noise = name.starts_with(['.', '#']) || name.ends_with('~') || name == FAILURES_DIR;
        entry.depth() == 0 || !is_noise
    };
    let walk = move |root| {
        WalkDir::new(root)
            .max_depth(depth)
            .into_iter()
            .filter_entry(matters)
    };
    let entries = dunce::canonicalize(path).into_iter().flat_map(walk);
    entries.flatten().take(MOST_FILES).map(DirEntry::into_path)
}

/// One run of the command.
#[derive(Default)]
pub(crate) struct Round {
    stale: AtomicBool,
}

impl Round {
    /// Fails with no message if a save has interrupted this round, since its result is out of date.
    pub(crate) fn require_current(&self) -> Result<(), Error> {
        if self.is_stale() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }

    fn is_stale(&self) -> bool {
        self.stale.load(Ordering::Relaxed)
    }
}

/// Runs the command once, or with files to watch, again after each change until Ctrl-C.
pub(crate) fn rounds(
    context: &Context,
    watched: Option<Watched>,
    mut command: impl FnMut(&Round) -> Result<Status>,
) -> Result<Status> {
    let Some(watched) = watched else {
        return command(&Round::default());
    };
    catch_interrupts();
    let mut seen = watched.snapshot();
    while !interrupted() {
        let (round, done) = (Round::default(), AtomicBool::new(false));
        let result = thread::scope(|scope| {
            scope.spawn(|| {
                if watched.changes(&seen, || done.load(Ordering::Relaxed) || interrupted()) {
                    round.stale.store(true, Ordering::Relaxed);
                    abandon_work(true);
                }
            });
            let result = command(&round);
            done.store(true, Ordering::Relaxed);
            result
        });
        abandon_work(false);
        if !round.is_stale() && !interrupted() {
            if let Err(error) = result {
                terminal::fail(context, &error);
            }
            terminal::remark(FAINT, "watching:", "save to run again, Ctrl-C to stop");
            watched.changes(&seen, interrupted);
        }
        let now = watched.settled();
        let differs = |file: &&PathBuf| now.get(*file) != seen.get(*file);
        if let Some(file) = now.keys().chain(seen.keys()).find(differs) {
            terminal::clear();
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            terminal::remark(STRONG, "\nchanged:", &name);
        }
        seen = now;
    }
    Ok(Status::Interrupted)
}
