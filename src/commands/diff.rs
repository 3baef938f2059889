//! `hackwood diff`.

use std::fs::Metadata;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hackwood_checker::{Comparison, Verdict};
use hackwood_harness::report::FORMAT;
use serde_json::json;

use super::file_or_stdin;
use crate::context::Context;
use crate::options::ComparisonArgs;
use crate::{Status, terminal};

/// Compare two outputs as a judge would
#[derive(Args)]
#[command(after_help = "Example:\n  ./a < 1.in | hackwood diff 1.ans - --tolerance 1e-6")]
pub(crate) struct Diff {
    /// The right answer
    expected: PathBuf,
    /// The output to check, or - for standard input
    actual: PathBuf,
    #[command(flatten)]
    comparison: ComparisonArgs,
}

impl Diff {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let mut comparison = Comparison::default();
        self.comparison.apply(&mut comparison);
        let (verdict, detail, lines) = match comparison
            .compare_files(file_or_stdin(&self.expected), file_or_stdin(&self.actual))?
        {
            Some((mismatch, lines)) => (Verdict::WrongAnswer, mismatch.to_string(), lines),
            None => (Verdict::Accepted, "the outputs match".into(), Vec::new()),
        };
        let is_empty = |file: Metadata| file.is_file() && file.len() == 0;
        if verdict == Verdict::Accepted && self.expected.metadata().is_ok_and(is_empty) {
            terminal::warn("both outputs are empty, so this says little");
        }
        context.show(
            &json!({ "format": FORMAT, "verdict": verdict, "detail": detail, "diff": lines }),
            || {
                format!(
                    "{} {}\n{}",
                    terminal::verdict(verdict),
                    terminal::plain(&detail),
                    terminal::diff(&lines)
                )
            },
        )?;
        Ok(Status::of(verdict == Verdict::Accepted))
    }
}
