//! The verdicts of the last run. They are kept by name, so they can be compared after a file is
//! edited.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use hackwood_checker::Verdict;
use serde::{Deserialize, Serialize};

use crate::report::{Change, ProblemReport};
use crate::{Error, files};

#[derive(Serialize, Deserialize)]
struct Row {
    overall: Option<Verdict>,
    tests: BTreeMap<String, Verdict>,
}

/// Records the report's verdicts, and returns those that differ from the recorded ones.
pub(super) fn update(path: &Path, report: &ProblemReport) -> Result<Vec<Change>, Error> {
    let recorded = fs::read(path)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut rows: BTreeMap<String, Row> = recorded.unwrap_or_default();
    let mut changes = Vec::new();
    for row in report
        .submissions
        .iter()
        .filter(|row| row.verdict.is_some())
    {
        let cells = report.tests.iter().zip(&row.results);
        let verdicts: Vec<_> = cells
            .filter_map(|(test, cell)| Some((test.name.clone(), cell.as_ref()?.outcome.verdict)))
            .collect();
        let now = Row {
            overall: row.verdict,
            tests: verdicts.iter().cloned().collect(),
        };
        let Some(then) = rows.insert(row.name.clone(), now) else {
            continue;
        };
        let each = verdicts
            .into_iter()
            .map(|(test, after)| (then.tests.get(&test).copied(), Some(after), Some(test)));
        for (before, after, test) in [(then.overall, row.verdict, None)].into_iter().chain(each) {
            if let Some((before, after)) =
                before.zip(after).filter(|(before, after)| before != after)
            {
                changes.push(Change {
                    submission: row.name.clone(),
                    test,
                    before,
                    after,
                });
            }
        }
    }
    files::write_whole(path, &serde_json::to_vec(&rows).unwrap_or_default())?;
    Ok(changes)
}
