//! `hackwood shrink`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use hackwood_harness::Search;
use hackwood_harness::report::SearchKind;

use super::{file_or_stdin, present_search};
use crate::Status;
use crate::context::Context;
use crate::guess::Guesser;
use crate::options::{ExportArgs, JudgingArgs, parse_duration, with_what_lies_beside};
use crate::terminal::Progress;

/// Make a failing input minimal
#[derive(Args)]
#[command(
    after_help = "Example:\n  hackwood shrink a.cpp big.in --ref brute.cpp --spec 'n: 1..2e5; tree(n)'"
)]
pub(crate) struct Shrink {
    /// A source file, an executable or a quoted command
    solution: String,
    /// An input on which it fails; this file is left as it is
    file: PathBuf,
    /// Save the small input here [default: in hackwood-failures/]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Shrink at most this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "60s")]
    budget: Duration,
    /// Decides the small inputs that are tried besides
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Accepted for symmetry with `stress`: each step of shrinking depends on the last
    #[arg(short, long, value_name = "N", hide = true)]
    jobs: Option<u16>,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    export: ExportArgs,
}

impl Shrink {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        self.export.begin()?;
        let judging = with_what_lies_beside(&self.judging, context, &self.solution)?;
        let solution = judging.solution(&self.solution)?;
        let mut search = Search::new(SearchKind::Shrink, self.seed);
        (search.budget, search.out) = (Some(self.budget), self.out);
        let mut guesser = Guesser::new(context, &judging, &self.solution, search)?;
        guesser.given = Some(self.file.clone());
        let report = guesser.run(&|judge, search| {
            let progress = Progress::new();
            judge.shrink(search, &solution, file_or_stdin(&self.file), &|event| {
                progress.show(event)
            })
        })?;
        present_search(context, &report, &self.judging.replay_words(), &self.export)
    }
}
