//! Running a mutant on the tests, the likeliest killer first.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hackwood_checker::Program;

use crate::judge::{Loaded, Worker};
use crate::problem::fingerprint;
use crate::verify::ResultCache;
use crate::{Error, Judge, Test, files, pool};

/// The tests stay in memory up to this many bytes. The others are read for each run.
const MOST_HELD: u64 = 512 << 20;
/// A run costs about as much to start as to read this many bytes.
const BYTES_OF_A_START: u64 = 30_000;

struct Entry {
    test: Test,
    /// Of all that decides a verdict on it.
    key: String,
    bytes: u64,
    held: Option<Arc<Loaded>>,
    kills: AtomicU64,
}

/// The tests of a package, for many programs.
pub(super) struct TestSet<'a> {
    entries: Vec<Entry>,
    cache: &'a ResultCache,
}

impl<'a> TestSet<'a> {
    pub(super) fn load(
        judge: &Judge,
        tests: &[Test],
        cache: &'a ResultCache,
        jobs: usize,
    ) -> Result<TestSet<'a>, Error> {
        let (problem, total) = (judge.problem.fingerprint([].iter())?, AtomicU64::new(0));
        let entries = pool::map(
            jobs,
            tests,
            || judge.worker(),
            |worker, test| {
                let loaded = worker.load(test)?;
                let answer = loaded.answer.as_deref().unwrap_or_default();
                let (setting, bytes) = (
                    fingerprint::of(&(&problem, test.rules.for_runs())),
                    (loaded.input.len() + answer.len()) as u64,
                );
                let key = files::digest(&[setting.as_bytes(), &loaded.input, answer]);
                let has_room = total.fetch_add(bytes, Ordering::Relaxed) + bytes <= MOST_HELD;
                Ok(Entry {
                    test: test.clone(),
                    key,
                    bytes,
                    held: has_room.then(|| loaded.into()),
                    kills: 0.into(),
                })
            },
        )?;
        Ok(TestSet { entries, cache })
    }

    /// Whether the program fails one of the tests whose names are `wanted`.
    pub(super) fn stops(
        &self,
        worker: &mut Worker,
        program: &Program,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<bool, Error> {
        let key = |entry: &Entry| fingerprint::of(&("stops", program.fingerprint(), &entry.key));
        let mut open = Vec::new();
        for entry in self.entries.iter().filter(|entry| wanted(&entry.test.name)) {
            match self.cache.get(&key(entry)) {
                Some((true, _)) => return Ok(true),
                Some((false, _)) => {}
                None => open.push(entry),
            }
        }
        open.sort_by_cached_key(|entry| {
            (BYTES_OF_A_START + entry.bytes) / (1 + entry.kills.load(Ordering::Relaxed))
        });
        for entry in open {
            let loaded = match &entry.held {
                Some(held) => Arc::clone(held),
                None => worker.load(&entry.test)?.into(),
            };
            let case = loaded.case(&entry.test, worker.judge.problem.limits);
            let fails = worker.judge_until(program, &case, 1.0)?.failed();
            self.cache.put(&key(entry), &fails);
            if fails {
                entry.kills.fetch_add(1, Ordering::Relaxed);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
