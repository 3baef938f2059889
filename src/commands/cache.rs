//! `hackwood cache`.

use anyhow::Result;
use clap::Args;
use hackwood_harness::report::FORMAT;
use serde_json::json;

use crate::Status;
use crate::context::Context;
use crate::terminal::plain;

/// Show, clear or warm the cache of builds and generated tests
#[derive(Args)]
#[command(after_help = "Examples:\n  hackwood cache\n  hackwood cache --clear")]
pub(crate) struct Cache {
    /// Remove everything that no running hackwood is using
    #[arg(long)]
    clear: bool,
    /// Precompile <bits/stdc++.h> now, as before a contest
    #[arg(long)]
    warm: bool,
}

impl Cache {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let machine = context.machine()?;
        if self.clear {
            machine.clear_cache()?;
        }
        if self.warm {
            machine.warm_cache()?;
        }
        let (folder, usage, bound) = (
            machine.cache_dir(),
            machine.cache_usage(),
            machine.cache_bound(),
        );
        let report = json!({
            "format": FORMAT,
            "path": folder.to_string_lossy(),
            "entries": usage.entries,
            "size_kib": usage.size.kib(),
            "bound_kib": bound.kib(),
        });
        context.show(&report, || {
            let noun = if usage.entries == 1 {
                "entry"
            } else {
                "entries"
            };
            format!(
                "{}: {} {noun}, {} of {bound}\n",
                plain(folder.display()),
                usage.entries,
                usage.size
            )
        })?;
        Ok(Status::Yes)
    }
}
