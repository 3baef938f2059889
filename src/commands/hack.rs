//! `hackwood hack`.

use std::path::Path;

use anyhow::{Result, bail};
use clap::Args;
use hackwood_checker::Machine;
use hackwood_harness::Tool;
use hackwood_harness::report::SearchKind;
use walkdir::WalkDir;

use super::present_search;
use crate::Status;
use crate::context::Context;
use crate::guess::Guesser;
use crate::options::{JudgingArgs, SearchArgs};
use crate::terminal::Progress;

/// Find a legal input of any size that breaks a solution
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood hack a.cpp --ref right.cpp --spec 'n: 1..2e5; ints(n, 1..1e9)' --time-limit 1s
  hackwood hack room/ -p tree-tac-toe --budget 1m")]
pub(crate) struct Hack {
    /// Source files, folders of them, executables or quoted commands
    #[arg(required = true, value_name = "SOLUTION")]
    solutions: Vec<String>,
    #[command(flatten)]
    search: SearchArgs,
}

impl Hack {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        self.search.export.begin()?;
        let judging = self.search.completed(context, &self.solutions[0])?;
        let solutions = self.solutions(context.machine()?, &judging)?;
        let guesser = Guesser::new(
            context,
            &judging,
            &self.solutions[0],
            self.search.search(SearchKind::Hack),
        )?;
        let report = guesser.run(&|judge, search| {
            let progress = Progress::new();
            judge.search(search, &solutions, &|event| progress.show(event))
        })?;
        // A hack is a failure of the ordinary build.
        let mut flags = self.search.judging.replay_words();
        flags.retain(|flag| flag != "--sanitize" && flag != "--debug");
        present_search(context, &report, &flags, &self.search.export)
    }

    /// The arguments, with each folder replaced by the sources in it.
    fn solutions(&self, machine: &Machine, judging: &JudgingArgs) -> Result<Vec<Tool>> {
        let mut solutions = Vec::new();
        for argument in &self.solutions {
            if !Path::new(argument).is_dir() {
                solutions.push(judging.solution(argument)?);
                continue;
            }
            let before = solutions.len();
            let walk = WalkDir::new(argument)
                .sort_by(|a, b| alphanumeric_sort::compare_path(a.path(), b.path()));
            let is_shown = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            for entry in walk.into_iter().filter_entry(is_shown) {
                let path = entry?.into_path();
                if path.is_file() && machine.is_source(&path) {
                    solutions.push(judging.solution(&path.to_string_lossy())?);
                }
            }
            if solutions.len() == before {
                bail!("{argument} holds no source file in a known language");
            }
        }
        Ok(solutions)
    }
}
