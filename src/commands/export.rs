//! `hackwood export`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use hackwood_harness::report::{FORMAT, counted};
use serde_json::json;

use crate::context::Context;
use crate::options::Jobs;
use crate::terminal::{self, Progress};
use crate::{Status, catalogue};

/// Write a Kattis package with every test in place
#[derive(Args)]
#[command(
    override_usage = "hackwood export [OPTIONS] <PROBLEM> <DIR>",
    after_help = "\
Examples:
  hackwood export contest/a upload/a
  hackwood export -p moon --out moon"
)]
pub(crate) struct Export {
    /// A built-in problem or a package, and then a folder that is new or empty
    #[arg(value_name = "PROBLEM DIR")]
    paths: Vec<PathBuf>,
    /// The same as PROBLEM
    #[arg(short, long, value_name = "NAME|DIR")]
    problem: Option<PathBuf>,
    /// The same as DIR
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
}

impl Export {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let paths: Vec<_> = self
            .problem
            .iter()
            .chain(&self.paths)
            .chain(&self.out)
            .collect();
        let [name, out] = paths[..] else {
            bail!("name one problem and one new folder: hackwood export PROBLEM DIR");
        };
        let machine = context.machine()?;
        let package = catalogue::package(machine, name)?;
        let progress = Progress::new();
        let warnings = package.export(machine, out, self.jobs.count(), &|event| {
            progress.show(event)
        })?;
        drop(progress);
        warnings.iter().for_each(|warning| terminal::warn(warning));
        let tests = package.tests.len() as u64;
        let result = json!({ "format": FORMAT, "package": out.to_string_lossy(), "tests": tests, "warnings": warnings });
        context.show(&result, || {
            format!(
                "wrote {} with {}\n",
                terminal::plain(out.display()),
                counted(tests, "test")
            )
        })?;
        Ok(Status::Yes)
    }
}
