//! The commands, a file each.

mod cache;
mod completions;
mod diff;
mod doctor;
mod draw;
mod export;
mod generate;
mod hack;
mod infer;
mod listen;
mod merge;
mod new;
mod problems;
mod run;
mod shrink;
mod solve;
mod stress;
mod test;
mod validate;
mod verify;

use std::path::Path;

use anyhow::Result;
use clap::Subcommand;
use hackwood_checker::Verdict;
use hackwood_harness::report::{SearchKind, SearchReport};
use hackwood_harness::{Problem, Test, TestRules};

use crate::Status;
use crate::context::Context;
use crate::options::ExportArgs;
use crate::terminal::{self, BAD};

#[derive(Subcommand)]
pub(crate) enum Command {
    Run(run::Run),
    Test(test::Test),
    Stress(stress::Stress),
    Hack(hack::Hack),
    Verify(verify::Verify),
    Shrink(shrink::Shrink),
    Infer(infer::Infer),
    Gen(generate::Gen),
    Validate(validate::Validate),
    Diff(diff::Diff),
    Draw(draw::Draw),
    Listen(listen::Listen),
    Solve(solve::Solve),
    Problems(problems::Problems),
    Completions(completions::Completions),
    Doctor(doctor::Doctor),
    Cache(cache::Cache),
    New(new::New),
    Export(export::Export),
    Merge(merge::Merge),
}

impl Command {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        match self {
            Command::Run(command) => command.run(context),
            Command::Infer(command) => command.run(context),
            Command::Test(command) => command.run(context),
            Command::Stress(command) => command.run(context),
            Command::Hack(command) => command.run(context),
            Command::Shrink(command) => command.run(context),
            Command::Gen(command) => command.run(context),
            Command::Validate(command) => command.run(context),
            Command::Diff(command) => command.run(context),
            Command::Draw(command) => command.run(context),
            Command::Listen(command) => command.run(context),
            Command::Completions(command) => command.run(context),
            Command::Solve(command) => command.run(context),
            Command::Problems(command) => command.run(context),
            Command::Doctor(command) => command.run(context),
            Command::Cache(command) => command.run(context),
            Command::Verify(command) => command.run(context),
            Command::New(command) => command.run(context),
            Command::Export(command) => command.run(context),
            Command::Merge(command) => command.run(context),
        }
    }
}

/// Shows and exports the result of a search. `flags` are those with which `test` replays a failure.
fn present_search(
    context: &Context,
    report: &SearchReport,
    flags: &[String],
    export: &ExportArgs,
) -> Result<Status> {
    context.show(report, || terminal::search_report(context, report, flags))?;
    export.write(report)?;
    if let Some(error) = &report.error {
        terminal::remark(BAD, "error:", error);
        return Ok(Status::Error);
    }
    Ok(Status::of(match report.command {
        SearchKind::Stress => report.verdict == Verdict::Accepted,
        _ => report.input.is_some(),
    }))
}

/// A file that is one of the problem's tests keeps that test's rules. Any other gets the problem's.
fn rules_for<'a>(file: &Path, problem: &'a Problem, tests: &'a [Test]) -> &'a TestRules {
    TestRules::of_file(file, tests).unwrap_or(&problem.rules)
}

/// `-` stands for standard input.
fn file_or_stdin(path: &Path) -> &Path {
    if path == Path::new("-") {
        Path::new(hackwood_checker::STDIN_PATH)
    } else {
        path
    }
}
