//! `export`: a package is verified, and then written with what that showed.

use std::path::Path;
use std::time::Duration;

use hackwood_checker::{Machine, Verdict, interrupted};

use crate::formats::kattis::Measured;
use crate::report::{Level, ProblemReport, counted};
use crate::{Error, Listener, Package, Verify};

impl Package {
    /// Writes a Kattis package into the new folder `out`, whole or not at all. Returns a sentence if
    /// it does not verify, and one for each thing that is left out or that Kattis's tools would
    /// object to.
    pub fn export(
        &self,
        machine: &Machine,
        out: &Path,
        jobs: usize,
        listener: Listener,
    ) -> Result<Vec<String>, Error> {
        self.check_export(out)?;
        let verify = Verify {
            jobs,
            stops_early: true,
            ..Verify::default()
        };
        let report = verify.run(machine, self, 0, listener)?;
        if interrupted() {
            return Err(Error::Interrupted);
        }
        let rows = self.submissions.iter().zip(&report.submissions);
        let earners = rows.filter(|(_, row)| row.score.is_some_and(|score| score > 0.0));
        let has_passed = report
            .submissions
            .iter()
            .any(|row| row.verdict == Some(Verdict::Accepted));
        let measured = Measured {
            time_limit: (report.time_limit_inferred && has_passed)
                .then(|| Duration::from_millis(report.time_limit_ms)),
            earners: earners
                .map(|(submission, _)| submission.name.clone())
                .collect(),
        };
        let mut warnings = Vec::from_iter(doubt(&report));
        if !self.time_limit_stated && measured.time_limit.is_none() {
            warnings.push("there is no time limit, and no accepted run to infer one from".into());
        }
        warnings.extend(self.write_kattis(machine, out, &measured, jobs, listener)?);
        Ok(warnings)
    }
}

/// Why the package is not sound, if it is not.
fn doubt(report: &ProblemReport) -> Option<String> {
    let mut grave = report
        .findings
        .iter()
        .filter(|finding| finding.level <= Level::Fault || finding.incomplete);
    let first = grave.next()?.text.lines().next().unwrap_or_default();
    let more = match grave.count() {
        0 => String::new(),
        count => format!(
            "; `hackwood verify` shows {}",
            counted(count as u64, "more finding")
        ),
    };
    Some(format!("{} does not verify: {first}{more}", report.name))
}
