//! Flags that say how a solution is built and run.

use std::path::{Component, Path};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use hackwood_checker::{ByteSize, Source};
use hackwood_harness::{Problem, Tool};

use super::parse_duration;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub(crate) struct RunningArgs {
    /// CPU time for one run [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    pub(crate) time_limit: Option<Duration>,
    /// Peak memory, and the size of the stack [default: 256M]
    #[arg(long, value_name = "SIZE")]
    pub(crate) memory_limit: Option<ByteSize>,
    /// The most output [default: 64M]
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<ByteSize>,
    /// The solution reads this file, not standard input
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub(crate) input_file: Option<String>,
    /// The solution writes this file, not standard output
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub(crate) output_file: Option<String>,
    /// Build the solution with address and undefined-behaviour checks
    #[arg(long)]
    sanitize: bool,
    /// As --sanitize, and with LOCAL in place of ONLINE_JUDGE; show standard error of passing tests too
    #[arg(long)]
    debug: bool,
    /// The standard of C or C++, for the solution and the reference, such as c++14
    #[arg(long = "std", value_name = "NAME", value_parser = parse_standard)]
    pub(crate) standard: Option<String>,
}

impl RunningArgs {
    pub(super) fn apply(&self, problem: &mut Problem) {
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.output = self.output_limit.unwrap_or(limits.output);
        problem.input_file = self.input_file.clone().or(problem.input_file.take());
        problem.output_file = self.output_file.clone().or(problem.output_file.take());
    }

    pub(super) fn reference(&self, program: &str) -> Result<Tool> {
        let mut tool = Tool::new(Source::parse(program)?);
        self.standard
            .iter()
            .for_each(|standard| tool.set_standard(standard));
        Ok(tool)
    }

    pub(super) fn solution(&self, program: &str) -> Result<Tool> {
        let mut tool = self.reference(program)?;
        tool.options.sanitize = self.sanitize;
        if self.debug {
            tool.debug();
        }
        Ok(tool)
    }

    /// The flags that have a value, each with it.
    pub(super) fn values(&self) -> [(&'static str, Option<String>); 6] {
        let size = |size: ByteSize| match size.0.is_multiple_of(1 << 20) {
            true => format!("{}M", size.0 >> 20),
            false => format!("{}K", size.0 >> 10),
        };
        [
            (
                "--time-limit",
                self.time_limit
                    .map(|time| format!("{}s", time.as_secs_f64())),
            ),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
            ("--input-file", self.input_file.clone()),
            ("--output-file", self.output_file.clone()),
            ("--std", self.standard.clone()),
        ]
    }

    pub(super) fn switches(&self) -> impl Iterator<Item = String> {
        [("--sanitize", self.sanitize), ("--debug", self.debug)]
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(flag, _)| flag.into())
    }
}

/// Judges state limits in milliseconds as often as in seconds.
fn parse_time_limit(text: &str) -> Result<Duration, String> {
    match text.parse::<u32>() {
        Ok(100..) => Err(format!("give it a unit: {text}ms or {text}s")),
        _ => parse_duration(text),
    }
}

pub(crate) fn parse_file_name(text: &str) -> Result<String, String> {
    match Path::new(text).components().collect::<Vec<_>>()[..] {
        [Component::Normal(name)] if name == text => Ok(text.into()),
        _ => Err("expected a file name with no folder, such as input.txt".into()),
    }
}

/// A bare year is one of C++.
pub(crate) fn parse_standard(text: &str) -> Result<String, String> {
    let text = text.to_lowercase();
    let year = ["c++", "gnu++", "c", "gnu", ""]
        .iter()
        .find_map(|start| text.strip_prefix(start).filter(|year| year.len() == 2));
    match year.filter(|year| {
        year.starts_with(|first: char| first.is_ascii_digit())
            && year.chars().all(char::is_alphanumeric)
    }) {
        Some(year) if year == text => Ok(format!("gnu++{year}")),
        Some(_) => Ok(text),
        None => Err("expected a standard of C or C++, such as c++14, gnu++17 or c11".into()),
    }
}
