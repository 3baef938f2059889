//! `hackwood stress`.

use anyhow::Result;
use clap::Args;
use hackwood_harness::report::SearchKind;

use super::present_search;
use crate::Status;
use crate::context::Context;
use crate::options::SearchArgs;
use crate::terminal::Progress;
use crate::watch::{self, Round};

/// Try many small inputs against a slow reference, and shrink the first failure
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood stress a.cpp --ref brute.py --spec 'n: 1..2e5; tree(n, weights: 1..1e9)'
  hackwood stress a.cpp --ref brute.cpp --gen gen.py --runs 1000")]
pub(crate) struct Stress {
    /// A source file, an executable or a quoted command
    solution: String,
    /// Search again whenever a file is saved, earlier failures first
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    search: SearchArgs,
}

impl Stress {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let watched = self.watch.then(|| self.search.watched(&self.solution));
        watch::rounds(context, watched, |round| self.round(context, round))
    }

    fn round(&self, context: &Context, round: &Round) -> Result<Status> {
        self.search.export.begin()?;
        let solution = self.search.judging.solution(&self.solution)?;
        let (judge, search) = self
            .search
            .load(context, SearchKind::Stress, &self.solution)?;
        let progress = Progress::new();
        let report = judge.search(&search, &[solution], &|event| progress.show(event))?;
        drop(progress);
        round.require_current()?;
        present_search(
            context,
            &report,
            &self.search.judging.replay_words(),
            &self.search.export,
        )
    }
}
