//! Remembering a solution's failures, so that the next search tries them first.

use std::fs;
use std::path::{self, PathBuf};

use hackwood_checker::Source;

use crate::{Error, Judge, Tool, files};

/// The newest are tried, and the rest forgotten.
const KEPT: usize = 20;
const LARGEST: usize = 16 << 20;

/// The failures of one solution on one problem.
pub(crate) struct History(PathBuf);

impl History {
    /// People reuse `a.cpp` from one problem to the next, and an old problem's input would be a
    /// false failure. So the key holds whatever defines the inputs.
    pub(crate) fn of(judge: &Judge, solution: &Tool) -> Result<History, Error> {
        let place = match &solution.source {
            Source::File(file) | Source::Folder(file) => path::absolute(file),
            _ => path::absolute(solution.source.to_string()),
        };
        let problem = &judge.problem;
        let inputs = match (&problem.spec, &judge.generator) {
            (Some(spec), _) => spec.source(),
            (None, Some(generator)) => generator.program(&judge.machine)?.fingerprint(),
            (None, None) => &problem.name,
        };
        let key = files::digest(&[
            place.unwrap_or_default().as_os_str().as_encoded_bytes(),
            inputs.as_bytes(),
        ]);
        Ok(History(
            judge.machine.cache_dir().join("failures").join(key),
        ))
    }

    /// Newest first.
    pub(crate) fn list(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut dated: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        dated.retain(|(_, path)| path.extension().is_some_and(|extension| extension == "in"));
        dated.sort();
        dated.into_iter().rev().map(|(_, path)| path).collect()
    }

    pub(crate) fn keep(&self, input: &[u8]) -> Result<(), Error> {
        if input.len() > LARGEST {
            return Ok(());
        }
        files::write_whole(&self.0.join(files::digest(&[input]) + ".in"), input)?;
        for old in self.list().iter().skip(KEPT) {
            // Another search may have removed it first.
            let _ = fs::remove_file(old);
        }
        Ok(())
    }
}
