//! The verdicts of the last run. They are kept by name, so they can be compared after a file is
//! edited.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use hackwood_checker::Verdict;
use serde::{Deserialize, Serialize};

use crate::report::{Change, ProblemReport};
use crate::{Error, files};

#[derive(Default, Serialize, Deserialize)]
struct Row {
    overall: Option<Verdict>,
    tests: BTreeMap<String, Verdict>,
}

pub(super) struct History {
    path: PathBuf,
    rows: BTreeMap<String, Row>,
}

impl History {
    pub(super) fn open(path: PathBuf) -> History {
        let bytes = fs::read(&path).unwrap_or_default();
        let rows = serde_json::from_slice(&bytes).unwrap_or_default();
        History { path, rows }
    }

    pub(super) fn failed(&self, submission: &str, test: &str) -> bool {
        let verdict = self
            .rows
            .get(submission)
            .and_then(|row| row.tests.get(test));
        verdict.is_some_and(|&verdict| verdict != Verdict::Accepted)
    }

    /// Records the report's verdicts, and returns those that differ from the recorded ones. A test
    /// that did not run keeps its verdict.
    pub(super) fn update(mut self, report: &ProblemReport) -> Result<Vec<Change>, Error> {
        let mut changes = Vec::new();
        for row in &report.submissions {
            let known = self.rows.entry(row.name.clone()).or_default();
            let mut note = |test: Option<&String>, before: Option<Verdict>, after| {
                changes.extend(
                    before
                        .filter(|&before| before != after)
                        .map(|before| Change {
                            submission: row.name.clone(),
                            test: test.cloned(),
                            before,
                            after,
                        }),
                );
            };
            if let Some(after) = row.verdict {
                note(None, known.overall.replace(after), after);
            }
            for (test, cell) in report.tests.iter().zip(&row.results) {
                if let Some(after) = cell.as_ref().map(|cell| cell.outcome.verdict) {
                    note(
                        Some(&test.name),
                        known.tests.insert(test.name.clone(), after),
                        after,
                    );
                }
            }
        }
        files::write_whole(
            &self.path,
            &serde_json::to_vec(&self.rows).unwrap_or_default(),
        )?;
        Ok(changes)
    }
}
