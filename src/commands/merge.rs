//! `hackwood merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hackwood_harness::{Merged, merge};

use super::present_search;
use super::verify::Presentation;
use crate::Status;
use crate::context::Context;

/// Join the JSON results of verify, stress or hack run with --shard
#[derive(Args)]
#[command(after_help = "\
The exit code is the one that the whole run would have had.

Example:
  parallel 'hackwood verify contest/ --shard {}/4 --json > part{}.json' ::: 1 2 3 4
  hackwood merge part*.json")]
pub(crate) struct Merge {
    /// A file for each part
    #[arg(required = true, value_name = "FILE")]
    parts: Vec<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
}

impl Merge {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        self.presentation.export.begin()?;
        match merge(&self.parts)? {
            Merged::Verify(report) => self.presentation.present(context, &report),
            Merged::Search(report) => {
                let (time, memory) = (report.time_limit_ms, report.memory_limit_kib);
                let limits = [
                    format!("--time-limit={time}ms"),
                    format!("--memory-limit={memory}K"),
                ];
                present_search(context, &report, &limits, &self.presentation.export)
            }
        }
    }
}
