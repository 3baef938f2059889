//! `hackwood export`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use hackwood_checker::interrupted;
use hackwood_harness::Package;
use hackwood_harness::report::{FORMAT, counted};
use hackwood_solver::Game;
use serde::Serialize;
use serde_json::json;

use crate::context::Context;
use crate::options::Jobs;
use crate::terminal::{self, BAD, Progress};
use crate::{Status, catalogue};

/// Write a Kattis package with every test in place
#[derive(Args)]
#[command(
    override_usage = "hackwood export [OPTIONS] <PROBLEM> <DIR>",
    after_help = "\
Examples:
  hackwood export contest/a upload/a
  hackwood export contest upload
  hackwood export -p moon --out moon"
)]
pub(crate) struct Export {
    /// A built-in problem, a package or a folder of packages, and then a folder that is new or empty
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
        let here = Package::around_here().filter(|_| paths.len() == 1 && self.problem.is_none());
        let [name, out] = Vec::from_iter(here.iter().chain(paths))[..] else {
            bail!("name one problem and one new folder: hackwood export PROBLEM DIR");
        };
        let inside = match name.to_str().and_then(Game::named) {
            None => Package::find(name)?,
            Some(_) => Vec::new(),
        };
        if inside.is_empty() || inside == [name.clone()] {
            let written = self.export(context, name, out, "")?;
            let mut result = json!(written);
            result["format"] = FORMAT.into();
            context.show(&result, || written.line())?;
            return Ok(Status::Yes);
        }
        self.export_contest(context, name, &inside, out)
    }

    /// Each package goes to the place that it has in the contest. One that fails does not stop the others.
    fn export_contest(
        &self,
        context: &Context,
        contest: &Path,
        packages: &[PathBuf],
        out: &Path,
    ) -> Result<Status> {
        let (mut written, mut errors) = (Vec::new(), Vec::new());
        for package in packages {
            let mut name = package.strip_prefix(contest).unwrap_or(package).to_owned();
            if package.is_file() {
                name.set_extension("");
            }
            let label = format!("{}: ", name.display());
            match self.export(context, package, &out.join(name), &label) {
                Ok(one) => written.push(one),
                Err(error) if interrupted() => return Err(error),
                Err(error) => {
                    let error = format!("{label}{error:#}");
                    terminal::remark(BAD, "error:", &error);
                    errors.push(error);
                }
            }
        }
        let result = json!({ "format": FORMAT, "packages": written, "errors": errors });
        context.show(&result, || written.iter().map(Written::line).collect())?;
        Ok(if errors.is_empty() {
            Status::Yes
        } else {
            Status::Error
        })
    }

    /// Prints the warnings, each after `label`.
    fn export(&self, context: &Context, name: &Path, out: &Path, label: &str) -> Result<Written> {
        let machine = context.machine()?;
        let package = catalogue::package(context, name)?;
        let progress = Progress::new();
        let warnings = package.export(machine, out, self.jobs.count(), &|event| {
            progress.show(event)
        })?;
        drop(progress);
        for warning in &warnings {
            terminal::warn(&format!("{label}{warning}"));
        }
        Ok(Written {
            package: out.to_string_lossy().into_owned(),
            tests: package.tests.len() as u64,
            warnings,
        })
    }
}

#[derive(Serialize)]
struct Written {
    package: String,
    tests: u64,
    warnings: Vec<String>,
}

impl Written {
    fn line(&self) -> String {
        let (package, tests) = (terminal::plain(&self.package), counted(self.tests, "test"));
        format!("wrote {package} with {tests}\n")
    }
}
