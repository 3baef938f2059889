//! Flags that save a report as a file.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hackwood_harness::files::write_whole;
use hackwood_harness::report::{Export, Unfinished};

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub(crate) struct ExportArgs {
    /// Also write the result as one self-contained web page
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    html: Option<PathBuf>,
    /// Also write the result as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = parse_report_path)]
    junit: Option<PathBuf>,
}

impl ExportArgs {
    /// Call this before the work. A path that cannot be written then fails at once, and an earlier
    /// run's report is gone even if this run fails.
    pub(crate) fn begin(&self) -> Result<()> {
        // A pipe or a device holds no earlier report, so it gets only the final one.
        self.write_where(&Unfinished, |path| path.is_file() || !path.exists())
    }

    pub(crate) fn write(&self, report: &impl Export) -> Result<()> {
        self.write_where(report, |_| true)
    }

    fn write_where(&self, report: &impl Export, wanted: fn(&&PathBuf) -> bool) -> Result<()> {
        if let Some(path) = self.html.as_ref().filter(wanted) {
            write_whole(path, report.to_html().as_bytes())?;
        }
        if let Some(path) = self.junit.as_ref().filter(wanted) {
            write_whole(path, report.to_junit().as_bytes())?;
        }
        Ok(())
    }

    pub(crate) fn has_page(&self) -> bool {
        self.html.is_some()
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.html.iter().chain(&self.junit).cloned()
    }
}

/// In `hack --html a.cpp b.cpp` the name was forgotten, and the page would replace a solution.
fn parse_report_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let is_report = |ending: &std::ffi::OsStr| {
        ["html", "htm", "xml"]
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known))
    };
    if path.is_dir() {
        Err("this is a folder; name a file, such as report.html or report.xml".into())
    } else if path.is_file() && path.extension().is_some_and(|ending| !is_report(ending)) {
        Err("this file exists and is not named .html or .xml, so it is not replaced".into())
    } else {
        Ok(path)
    }
}
