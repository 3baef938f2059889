//! Results kept between runs, each under a hash of all that it depends on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::UNIX_EPOCH;
use std::{env, fs};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::pool::locked;
use crate::problem::fingerprint;
use crate::{Error, files};

const MOST_KEPT: usize = 20_000;

type Entries = HashMap<String, Value>;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    /// Every result also depends on this program: its runner, comparisons and built-in references.
    written_by: String,
    entries: Entries,
}

/// One package's results.
pub(crate) struct ResultCache {
    path: PathBuf,
    earlier: Entries,
    /// What this run found or used.
    current: Mutex<Entries>,
}

impl ResultCache {
    pub(super) fn open(path: PathBuf, fresh: bool) -> ResultCache {
        ResultCache {
            earlier: if fresh { Entries::new() } else { read(&path) },
            path,
            current: Mutex::default(),
        }
    }

    fn current(&self) -> MutexGuard<'_, Entries> {
        locked(&self.current)
    }

    /// The result, and whether it is from an earlier run.
    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<(T, bool)> {
        let mut current = self.current();
        let earlier = self.earlier.get(key);
        let value = current.get(key).or(earlier)?.clone();
        let found = (T::deserialize(&value).ok()?, earlier == Some(&value));
        current.insert(key.to_owned(), value);
        Some(found)
    }

    pub(crate) fn put(&self, key: &str, result: &impl Serialize) {
        if let Ok(value) = serde_json::to_value(result) {
            self.current().insert(key.to_owned(), value);
        }
    }

    /// The result for these parts, which `work` finds if it is not known.
    pub(crate) fn recall<T: Serialize + DeserializeOwned>(
        &self,
        parts: impl Serialize,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let key = fingerprint::of(&parts);
        if let Some((known, _)) = self.get(&key) {
            return Ok(known);
        }
        let result = work()?;
        self.put(&key, &result);
        Ok(result)
    }

    /// Results that this run did not use are kept, since an edit may be undone. A complete run
    /// drops them if there are too many.
    pub(super) fn save(&self, complete: bool) -> Result<(), Error> {
        // Other shards may have saved since this one began, or be saving now. Without the lock,
        // as on a file system that has none, only some results are lost.
        let _ = self.path.parent().map(fs::create_dir_all);
        let lock = fs::File::create(self.path.with_extension("lock"));
        let _ = lock.as_ref().map(fs::File::lock);
        let mut entries = read(&self.path);
        if complete && entries.len() > MOST_KEPT {
            entries.retain(|key, _| !self.earlier.contains_key(key));
        }
        entries.extend(self.current().drain());
        let stored = Stored {
            written_by: this_program(),
            entries,
        };
        files::write_whole(&self.path, &serde_json::to_vec(&stored).unwrap_or_default())
    }
}

/// A file that is missing or damaged only costs time.
fn read(path: &Path) -> Entries {
    let stored = serde_json::from_slice::<Stored>(&fs::read(path).unwrap_or_default()).ok();
    let stored = stored.filter(|stored| stored.written_by == this_program());
    stored.unwrap_or_default().entries
}

fn this_program() -> String {
    let file = env::current_exe().and_then(fs::metadata).ok();
    fingerprint::of(&(
        env!("CARGO_PKG_VERSION"),
        file.and_then(|file| {
            Some((
                file.len(),
                file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?,
            ))
        }),
    ))
}
