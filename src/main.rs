//! hackwood: an online-judge style test harness and stress tester.

mod beside;
mod catalogue;
mod commands;
mod companion;
mod context;
mod guess;
mod help;
mod options;
mod settings;
mod terminal;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::context::Context;

#[global_allocator]
static ALLOCATOR: hackwood_checker::HugePages = hackwood_checker::HugePages;

/// Judge solutions, and find the smallest input that breaks them
#[derive(Parser)]
#[command(name = "hackwood", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

const EXAMPLES: &str = "\
Examples:
  hackwood stress a.cpp --ref brute.py --spec 'n: 1..2e5; ints(n, 1..1e9)'
  hackwood test a.cpp test/
  hackwood hack -p moon a.cpp";

/// How a command ended.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// The answer to the command's question is yes: all accepted, all legal, or a hack found.
    Yes = 0,
    No = 1,
    /// A mistake in usage or set-up, or a failure of a trusted program.
    Error = 2,
    Interrupted = 130,
}

impl Status {
    fn of(yes: bool) -> Status {
        if yes { Status::Yes } else { Status::No }
    }
}

fn parse() -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&help::with_main_commands_first(Cli::command()).try_get_matches()?)
}

fn main() -> ExitCode {
    hackwood_checker::serve_if_launcher();
    let arguments =
        Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let quoting = options::quoting_advice(&arguments);
    let Cli { command, context } = parse().unwrap_or_else(|error| {
        let Some(advice) = quoting.or_else(|| options::advice(&error, &arguments)) else {
            error.exit()
        };
        let cause = error.to_string();
        terminal::remark(
            terminal::BAD,
            "error:",
            cause
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: "),
        );
        terminal::remark(terminal::STRONG, "hint:", advice);
        std::process::exit(Status::Error as i32)
    });
    let status = command
        .run(&context)
        .unwrap_or_else(|error| terminal::fail(&context, &error));
    if let Some(advice) = quoting.filter(|_| status == Status::Error) {
        terminal::remark(terminal::STRONG, "hint:", advice);
    }
    ExitCode::from(if hackwood_checker::interrupted() {
        Status::Interrupted
    } else {
        status
    } as u8)
}
