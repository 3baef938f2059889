//! `hackwood completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use hackwood_harness::report::FORMAT;
use serde_json::json;

use crate::context::Context;
use crate::{Cli, Status};

/// Print a script that completes hackwood's commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  source <(hackwood completions bash)")]
pub(crate) struct Completions {
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "hackwood", &mut script);
        let script = String::from_utf8(script)?;
        context.show(&json!({ "format": FORMAT, "script": script }), || {
            script.clone()
        })?;
        Ok(Status::Yes)
    }
}
