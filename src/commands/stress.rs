//! `hackwood stress`.

use anyhow::Result;
use clap::Args;
use hackwood_harness::report::SearchKind;

use super::present_search;
use crate::Status;
use crate::context::Context;
use crate::guess::Guesser;
use crate::options::SearchArgs;
use crate::terminal::Progress;
use crate::watch::{self, Round};

/// Try many small inputs against a slow reference, and shrink the first failure
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood stress a.cpp                finds brute.*, and a spec, a statement or samples beside it
  hackwood stress a.cpp brute.py
  hackwood stress a.cpp --ref brute.py --spec 'n: 1..2e5; tree(n, weights: 1..1e9)'
  hackwood stress a.cpp --ref brute.cpp --gen gen.py --runs 1000")]
pub(crate) struct Stress {
    /// A source file, an executable or a quoted command
    solution: String,
    /// The same as --ref
    #[arg(value_name = "REFERENCE", conflicts_with = "reference")]
    trusted: Option<String>,
    /// Search again whenever a file is saved, earlier failures first
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    search: SearchArgs,
}

impl Stress {
    pub(crate) fn run(mut self, context: &Context) -> Result<Status> {
        let reference = &mut self.search.judging.reference;
        *reference = reference.take().or(self.trusted.take());
        let watched = self
            .watch
            .then(|| self.search.watched(context, &self.solution));
        watch::rounds(context, watched, |round| self.round(context, round))
    }

    fn round(&self, context: &Context, round: &Round) -> Result<Status> {
        self.search.export.begin()?;
        let judging = self.search.completed(context, &self.solution)?;
        let solutions = [judging.solution(&self.solution)?];
        let guesser = Guesser::new(
            context,
            &judging,
            &self.solution,
            self.search.search(SearchKind::Stress),
        )?;
        let report = guesser.run(&|judge, search| {
            let progress = Progress::new();
            judge.search(search, &solutions, &|event| progress.show(event))
        })?;
        round.require_current()?;
        present_search(
            context,
            &report,
            &self.search.judging.replay_words(),
            &self.search.export,
        )
    }
}
