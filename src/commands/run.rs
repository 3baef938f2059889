//! `hackwood run`.

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use hackwood_checker::{Console, STDIN_PATH, Verdict, printable};
use hackwood_harness::{Judge, files};

use super::file_or_stdin;
use crate::Status;
use crate::context::Context;
use crate::options::{FormatArgs, JudgingArgs, RunningArgs, place_of};
use crate::terminal;
use crate::watch::{self, Round};

/// Build a solution and run it once, with its time and memory
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood run a.cpp
  hackwood run a.cpp my.in --debug")]
pub(crate) struct Run {
    /// A source file, an executable or a quoted command
    solution: String,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Run again whenever a file is saved
    #[arg(long, requires = "file")]
    watch: bool,
    /// A built-in problem or a package, for its limits
    #[arg(short, long, value_name = "NAME|DIR")]
    problem: Option<PathBuf>,
    #[command(flatten)]
    running: RunningArgs,
}

/// This process's own streams. For JSON, the outputs are kept.
struct Streams {
    is_typed: bool,
    kept: Option<[Vec<u8>; 2]>,
    ends_line: bool,
}

impl Streams {
    fn pass(&mut self, index: usize, bytes: &[u8], mut stream: impl Write + IsTerminal) {
        if let Some(kept) = &mut self.kept {
            return kept[index].extend_from_slice(bytes);
        }
        self.ends_line = bytes.last().map_or(self.ends_line, |&last| last == b'\n');
        // A reader that has left takes nothing more, and the run still ends by itself.
        let _ = match stream.is_terminal() {
            true => stream.write_all(printable(bytes).as_bytes()),
            false => stream.write_all(bytes),
        }
        .and_then(|()| stream.flush());
    }
}

impl Console for Streams {
    fn take_input(&mut self) -> Option<Box<dyn Read + Send>> {
        self.is_typed.then(|| Box::new(io::stdin()) as _)
    }

    fn output(&mut self, bytes: &[u8]) {
        self.pass(0, bytes, io::stdout());
    }

    fn error(&mut self, bytes: &[u8]) {
        self.pass(1, bytes, io::stderr());
    }
}

impl Run {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let judging = JudgingArgs::for_running(
            FormatArgs {
                problem: self.problem.clone(),
                spec: None,
            },
            self.running.clone(),
        );
        let watched = self.watch.then(|| {
            let mut watched = judging.watched(context, &self.solution);
            watched.paths.extend(self.file.clone());
            watched
        });
        watch::rounds(context, watched, |round| {
            self.round(context, &judging, round)
        })
    }

    fn round(&self, context: &Context, judging: &JudgingArgs, round: &Round) -> Result<Status> {
        let judging = judging.completed(context, &[place_of(&self.solution)])?;
        let (solution, problem) = (
            judging.solution(&self.solution)?,
            judging.load_for_running(context)?,
        );
        // A file on standard input stays a file, which a program may seek in or map.
        let is_whole = hackwood_checker::stdin_is_file() || problem.input_file.is_some();
        let file = self
            .file
            .as_deref()
            .map(file_or_stdin)
            .or(is_whole.then_some(Path::new(STDIN_PATH)));
        let input = file.map(files::read_text).transpose()?.unwrap_or_default();
        let mut streams = Streams {
            is_typed: file.is_none(),
            kept: context.json.then(Default::default),
            ends_line: true,
        };
        let report =
            Judge::new(context.machine()?, problem).run(&solution, &input, &mut streams)?;
        round.require_current()?;
        match streams.kept {
            Some(kept) => {
                let mut result = serde_json::to_value(&report)?;
                for (key, bytes) in ["stdout", "stderr"].into_iter().zip(kept) {
                    result[key] = String::from_utf8_lossy(&bytes).into();
                }
                context.show(&result, String::new)?;
            }
            None => terminal::print_aside(&format!(
                "{}{}",
                if streams.ends_line { "" } else { "\n" },
                terminal::run_report(context, &report)
            )),
        }
        Ok(Status::of(report.outcome.verdict == Verdict::Accepted))
    }
}
