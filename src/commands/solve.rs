//! `hackwood solve`.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Args;
use hackwood_harness::files;
use hackwood_harness::report::FORMAT;
use hackwood_solver::Game;
use serde_json::json;

use super::file_or_stdin;
use crate::context::Context;
use crate::{Status, catalogue, terminal};

/// Print the answer to an input of a built-in problem
#[derive(Args)]
#[command(
    after_help = "Example:\n  hackwood gen -p moon --set n=6 | hackwood solve -p moon --explain"
)]
pub(crate) struct Solve {
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// The built-in problem
    #[arg(short, long, value_name = "NAME", value_parser = parse_game)]
    problem: Game,
    /// Play the game out by its rules; for small inputs only
    #[arg(long, conflicts_with = "explain")]
    brute: bool,
    /// Give the reason for each answer
    #[arg(long)]
    explain: bool,
}

fn parse_game(name: &str) -> Result<Game, String> {
    Game::named(name).ok_or_else(|| format!("the built-in problems are {}", catalogue::names()))
}

impl Solve {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let input = files::read_text(file_or_stdin(self.file.as_deref().unwrap_or("-".as_ref())))?;
        let answer = match (self.brute, self.explain) {
            (true, _) => self.problem.brute(&input),
            (_, true) => self.problem.explain(&input).map(String::into_bytes),
            _ => self.problem.solve(&input),
        };
        let answer = answer.with_context(|| {
            self.file
                .map_or("standard input".into(), |file| file.display().to_string())
        })?;
        if context.json {
            context.show(
                &json!({ "format": FORMAT, "answer": String::from_utf8_lossy(&answer) }),
                String::new,
            )?;
        } else {
            terminal::stream(|out| out.write_all(&answer))?;
        }
        Ok(Status::Yes)
    }
}
