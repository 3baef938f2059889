//! Flags that steer `stress` and `hack`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use hackwood_harness::report::SearchKind;
use hackwood_harness::{Search, Shard, parse_count, parse_setting};

use super::{ExportArgs, Jobs, JudgingArgs, parse_duration};
use crate::beside::Beside;
use crate::context::Context;
use crate::watch::Watched;

#[derive(Args)]
pub(crate) struct SearchArgs {
    #[command(flatten)]
    pub(crate) judging: JudgingArgs,
    /// Your own generator; it gets a seed as its first argument
    #[arg(long = "gen", value_name = "PROGRAM", help_heading = "Problem")]
    pub(crate) generator: Option<String>,
    #[command(flatten)]
    steering: Steering,
    #[command(flatten)]
    pub(crate) export: ExportArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
struct Steering {
    /// Search this long after compiling [default: stress 10s, hack 20s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,
    /// Run the solution at most N times
    #[arg(long, value_name = "N", value_parser = parse_count)]
    runs: Option<u64>,
    /// Repeat an earlier search [default: a fresh seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    jobs: Jobs,
    /// Give every tree this shape; `gen --help` lists them
    #[arg(long, value_name = "NAME")]
    shape: Option<String>,
    /// Fix a named integer, such as n=8
    #[arg(long, value_name = "NAME=N", value_parser = parse_setting)]
    set: Vec<(String, i64)>,
    /// Keep every length at most N
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_size: Option<u64>,
    /// Keep all other numbers near zero, within N
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_value: Option<u64>,
    /// Do part K of N; join the parts' JSON with `merge` [default seed: 1]
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Save the failing input here [default: in hackwood-failures/]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write a small C++ program that prints a failing input
    #[arg(long, value_name = "FILE.cpp")]
    emit_generator: Option<PathBuf>,
}

impl SearchArgs {
    /// The files that a search for this solution's failures reads and writes.
    pub(crate) fn watched(&self, context: &Context, solution: &str) -> Watched {
        let (beside, mut judging) = (Beside::of(solution), self.judging.clone());
        judging.generator.clone_from(&self.generator);
        let mut watched = judging.watched(context, solution);
        let reference = context
            .machine()
            .ok()
            .and_then(|machine| beside.reference(machine).ok()?);
        watched.paths.extend(
            reference.into_iter().chain(
                [beside.spec(), beside.statement()]
                    .into_iter()
                    .flatten()
                    .map(Into::into),
            ),
        );
        watched.paths.push(beside.new_spec());
        let saved = [&self.steering.out, &self.steering.emit_generator];
        watched.outputs.extend(
            saved
                .into_iter()
                .flatten()
                .cloned()
                .chain(self.export.paths()),
        );
        watched
    }

    /// The flags that judge, with all that the settings and the solution's folder add.
    pub(crate) fn completed(&self, context: &Context, solution: &str) -> Result<JudgingArgs> {
        let mut judging = self.judging.clone();
        judging.generator.clone_from(&self.generator);
        super::with_what_lies_beside(&judging, context, solution)
    }

    pub(crate) fn search(&self, kind: SearchKind) -> Search {
        let Steering {
            budget,
            runs,
            seed,
            jobs,
            shape,
            set,
            max_size,
            max_value,
            shard,
            out,
            emit_generator,
        } = &self.steering;
        // Shards are disjoint only under one seed.
        let mut search = Search::new(kind, seed.or(shard.map(|_| 1)).unwrap_or_else(fresh_seed));
        (search.budget, search.runs, search.jobs, search.shard) =
            (*budget, *runs, jobs.count(), *shard);
        (search.shape, search.set, search.max_size, search.max_value) =
            (shape.clone(), set.clone(), *max_size, *max_value);
        (search.out, search.emit_generator) = (out.clone(), emit_generator.clone());
        search
    }
}

/// Short enough to read out.
pub(crate) fn fresh_seed() -> u64 {
    rand::random_range(1..1_000_000_000)
}
