//! `hackwood new`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hackwood_harness::Package;
use hackwood_harness::report::FORMAT;
use serde_json::json;

use crate::Status;
use crate::context::Context;
use crate::terminal::{command_line, plain};

/// Start a problem package, from a small one that works
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood new contest/a
  hackwood new contest/b --subtasks")]
pub(crate) struct New {
    /// A folder that is new or empty
    dir: PathBuf,
    /// Give it groups with points, and a partial solution
    #[arg(long)]
    subtasks: bool,
}

impl New {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let files = match self.subtasks {
            true => Package::start_with_subtasks(&self.dir)?,
            false => Package::start(&self.dir)?,
        };
        let dir = self.dir.to_string_lossy();
        context.show(
            &json!({ "format": FORMAT, "package": dir, "files": files }),
            || {
                let list: String = files
                    .iter()
                    .map(|file| plain(self.dir.join(file).display()) + "\n")
                    .collect();
                // A built-in problem's name would mean that problem.
                let path = if hackwood_solver::Game::named(&dir).is_some() {
                    format!("./{dir}")
                } else {
                    dir.to_string()
                };
                format!(
                    "{list}next: {}\n",
                    command_line(["hackwood", "verify", &path])
                )
            },
        )?;
        Ok(Status::Yes)
    }
}
