//! Results kept between runs, each under a hash of all that it depends on.

use std::collections::HashMap;
use std::path::PathBuf;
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
pub(super) struct ResultCache {
    path: PathBuf,
    earlier: Entries,
    /// What this run found or used.
    current: Mutex<Entries>,
}

impl ResultCache {
    /// A file that is missing or damaged only costs time.
    pub(super) fn open(path: PathBuf, fresh: bool) -> ResultCache {
        let stored = fs::read(&path)
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        let stored = stored.filter(|stored| !fresh && stored.written_by == this_program());
        ResultCache {
            path,
            earlier: stored.unwrap_or_default().entries,
            current: Mutex::default(),
        }
    }

    fn current(&self) -> MutexGuard<'_, Entries> {
        locked(&self.current)
    }

    /// The result, and whether it is from an earlier run.
    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<(T, bool)> {
        let mut current = self.current();
        let earlier = self.earlier.get(key);
        let value = current.get(key).or(earlier)?.clone();
        let found = (T::deserialize(&value).ok()?, earlier == Some(&value));
        current.insert(key.to_owned(), value);
        Some(found)
    }

    pub(super) fn put(&self, key: &str, result: &impl Serialize) {
        if let Ok(value) = serde_json::to_value(result) {
            self.current().insert(key.to_owned(), value);
        }
    }

    /// The result for these parts, which `work` finds if it is not known.
    pub(super) fn recall<T: Serialize + DeserializeOwned>(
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
        let mut entries = if complete && self.earlier.len() > MOST_KEPT {
            Entries::new()
        } else {
            self.earlier.clone()
        };
        entries.extend(self.current().drain());
        let stored = Stored {
            written_by: this_program(),
            entries,
        };
        files::write_whole(&self.path, &serde_json::to_vec(&stored).unwrap_or_default())
    }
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
