//! Flags that steer `stress` and `hack`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use hackwood_checker::Source;
use hackwood_harness::report::SearchKind;
use hackwood_harness::{Judge, Search, Shard, Tool, parse_count, parse_setting};

use super::{ExportArgs, Jobs, JudgingArgs, parse_duration, place_of};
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
    pub(crate) fn watched(&self, solution: &str) -> Watched {
        let mut watched = self.judging.watched(solution);
        if let Some(program) = &self.generator {
            watched.program(program);
        }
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

    pub(crate) fn load(
        &self,
        context: &Context,
        kind: SearchKind,
        solution: &str,
    ) -> Result<(Judge, Search)> {
        let (mut problem, tests) = self.judging.load(context, &[place_of(solution)])?;
        if let Some(program) = &self.generator {
            problem.generator = Some(Tool::new(Source::parse(program)?));
        }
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
        (search.out, search.emit_generator, search.tests) =
            (out.clone(), emit_generator.clone(), tests);
        Ok((Judge::new(context.machine()?, problem), search))
    }
}

/// Short enough to read out.
pub(crate) fn fresh_seed() -> u64 {
    rand::random_range(1..1_000_000_000)
}
