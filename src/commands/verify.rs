//! `hackwood verify`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use hackwood_checker::{ByteSize, interrupted};
use hackwood_harness::report::{Level, ProblemReport, VerifyReport};
use hackwood_harness::{Package, Shard};
use hackwood_solver::Game;

use crate::context::Context;
use crate::options::{ExportArgs, Jobs, parse_duration};
use crate::terminal::{self, Progress};
use crate::{Status, catalogue};

/// Check whole problems: every test, and every submission against its expected verdict
#[derive(Args)]
#[command(group = clap::ArgGroup::new("searches").multiple(true))]
#[command(after_help = "\
Examples:
  hackwood verify contest/
  hackwood verify contest/a --mutants --strengthen
  hackwood verify moon combat --json")]
pub(crate) struct Verify {
    /// Built-in names, packages, or folders of packages [default: those here, or else the built-in ones]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// The same as PROBLEM
    #[arg(short, long, value_name = "NAME|DIR")]
    problem: Vec<PathBuf>,
    /// Hack each submission that should fail and does not, and add the input to the package
    #[arg(long, conflicts_with = "shard", group = "searches")]
    strengthen: bool,
    /// Put one mistake at a time into the accepted solutions, and report those that the tests miss
    #[arg(long, group = "searches")]
    mutants: bool,
    /// The time for each submission [default: 10s to strengthen, and 60s for its mutants]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "searches")]
    budget: Option<Duration>,
    /// The seed of --strengthen and --mutants
    #[arg(long, value_name = "N", default_value = "1", requires = "searches")]
    seed: u64,
    /// CPU time for one run, in place of the package's
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Peak memory, in place of the package's
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
    /// Run every submission on every test, even once its result is decided (--json, --html, --junit and --shard do too)
    #[arg(long)]
    all: bool,
    /// Run everything again, even where nothing changed
    #[arg(long)]
    fresh: bool,
    /// Do part K of N; join the parts' JSON with `merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    presentation: Presentation,
}

/// How the result of `verify` is shown and exported. `merge` uses it too.
#[derive(Args)]
pub(super) struct Presentation {
    /// Exit with 1 on a warning, or on anything unchecked, too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pub(super) export: ExportArgs,
}

impl Presentation {
    pub(super) fn present(&self, context: &Context, report: &VerifyReport) -> Result<Status> {
        context.show(report, || terminal::verify_report(report))?;
        self.export.write(report)?;
        let doubts = report.count(Level::Warning) + report.count(Level::Unchecked);
        Ok(match report.count(Level::Error) {
            0 => Status::of(report.ok && !(self.strict && doubts > 0)),
            _ => Status::Error,
        })
    }
}

impl Verify {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        self.presentation.export.begin()?;
        let (machine, names) = (context.machine()?, self.names()?);
        let mut verify = hackwood_harness::Verify::default();
        (verify.jobs, verify.fresh) = (self.jobs.count(), self.fresh);
        verify.evidence = self.presentation.export.paths().next().is_some();
        verify.stops_early = !(self.all || verify.evidence || context.json || self.shard.is_some());
        verify.shard = self.shard.unwrap_or(Shard::WHOLE);
        let search = |seconds| {
            (
                self.seed,
                self.budget.unwrap_or(Duration::from_secs(seconds)),
            )
        };
        verify.strengthen = self.strengthen.then(|| search(10));
        verify.mutants = self.mutants.then(|| search(60));

        let progress = Progress::new();
        let mut problems = Vec::new();
        for (position, (name, contest)) in names.iter().enumerate() {
            let report = self.load(context, name, contest).and_then(|package| {
                Ok(verify.run(machine, &package, position, &|event| progress.show(event))?)
            });
            match report {
                Ok(report) if interrupted() => {
                    problems.push(report);
                    break;
                }
                Ok(report) => problems.push(report),
                Err(_) if interrupted() => break,
                Err(error) => problems.push(ProblemReport::failed(name, &format!("{error:#}"))),
            }
        }
        drop(progress);
        self.presentation.present(
            context,
            &VerifyReport::new(problems, self.shard, interrupted()),
        )
    }

    /// Each problem, with the argument that led to it.
    fn names(&self) -> Result<Vec<(PathBuf, &Path)>> {
        let mut names = Vec::new();
        for name in self.problems.iter().chain(&self.problem) {
            let inside = if game(name).is_some() {
                Vec::new()
            } else {
                Package::find(name)?
            };
            if inside.is_empty() {
                names.push((name.clone(), name.as_path()));
            }
            names.extend(inside.into_iter().map(|found| (found, name.as_path())));
        }
        let here = Path::new(".");
        if names.is_empty() {
            names.extend(Package::find(here)?.into_iter().map(|found| (found, here)));
        }
        if names.is_empty() {
            names.extend(Package::around_here().map(|found| (found, here)));
        }
        if names.is_empty() {
            terminal::warn("there is no package here, so the built-in problems are verified");
            names.extend(Game::ALL.iter().map(|game| (game.name().into(), here)));
        }
        Ok(names)
    }

    fn load(&self, context: &Context, name: &Path, contest: &Path) -> Result<Package> {
        let mut package = match game(name) {
            None if name.exists() => {
                let package = Package::inspect_in(context.machine()?, name, contest)?;
                context.allow_programs(&package, name)?;
                package
            }
            _ => catalogue::package(context, name)?,
        };
        let limits = &mut package.problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        package.time_limit_stated |= self.time_limit.is_some();
        Ok(package)
    }
}

fn game(name: &Path) -> Option<Game> {
    name.to_str().and_then(Game::named)
}
