//! Flags that say how a solution is judged.

use std::path::{Component, Path};
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use clap::{Args, ValueEnum};
use hackwood_checker::{ByteSize, Source};
use hackwood_harness::{Problem, Protocol, Reference, Test, Tool};

use super::{ComparisonArgs, FormatArgs, GroupArgs, parse_duration};
use crate::context::Context;
use crate::settings::Settings;
use crate::terminal;
use crate::watch::Watched;

#[derive(Args)]
#[command(next_help_heading = "Problem")]
pub(crate) struct ValidatorArgs {
    /// Accepts legal inputs, which it reads on standard input
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) validator: Option<String>,
    /// How --validator, --checker and --interactor are called [default: testlib]
    #[arg(
        long,
        value_name = "NAME",
        hide_possible_values = true,
        help = "testlib (the default) or kattis, for --validator, --checker and --interactor"
    )]
    protocol: Option<Protocol>,
}

impl ValidatorArgs {
    pub(crate) fn apply(&self, problem: &mut Problem) -> Result<()> {
        if let Some(program) = &self.validator {
            problem.validators = vec![self.tool(program)?];
        }
        Ok(())
    }

    fn tool(&self, program: &str) -> Result<Tool> {
        let mut tool = Tool::new(Source::parse(program)?);
        tool.protocol = self.protocol.unwrap_or_default();
        Ok(tool)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Problem")]
pub(crate) struct JudgingArgs {
    #[command(flatten)]
    pub(crate) format: FormatArgs,
    #[command(flatten)]
    group: GroupArgs,
    /// The trusted solution, however slow
    #[arg(long = "ref", value_name = "PROGRAM")]
    pub(crate) reference: Option<String>,
    /// An input on which the reference prints this is not legal; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    skip_answer: Vec<String>,
    /// Judges outputs, where several are right
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["compare", "ignore_case", "tolerance"])]
    pub(crate) checker: Option<String>,
    /// Talks to the solution
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) interactor: Option<String>,
    #[command(flatten)]
    pub(crate) validation: ValidatorArgs,
    #[command(flatten)]
    comparison: ComparisonArgs,
    /// CPU time for one run [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit, help_heading = "Running")]
    time_limit: Option<Duration>,
    /// Peak memory, and the size of the stack [default: 256M]
    #[arg(long, value_name = "SIZE", help_heading = "Running")]
    memory_limit: Option<ByteSize>,
    /// The most output [default: 64M]
    #[arg(long, value_name = "SIZE", help_heading = "Running")]
    output_limit: Option<ByteSize>,
    /// The solution reads this file, not standard input
    #[arg(long, value_name = "NAME", value_parser = parse_file_name, help_heading = "Running")]
    input_file: Option<String>,
    /// The solution writes this file, not standard output
    #[arg(long, value_name = "NAME", value_parser = parse_file_name, help_heading = "Running")]
    output_file: Option<String>,
    /// Build the solution with address and undefined-behaviour checks
    #[arg(long, help_heading = "Running")]
    sanitize: bool,
}

impl JudgingArgs {
    /// The problem with every flag applied, and its own tests. Without `-p`, it starts from the
    /// settings beside the first of these tests or solutions that has some.
    pub(crate) fn load(&self, context: &Context, near: &[&Path]) -> Result<(Problem, Vec<Test>)> {
        let mut package = self.format.load(context)?;
        self.group.apply(&mut package)?;
        let (mut problem, mut tests) = (package.problem, package.tests);
        if self.format.problem.is_some() && !package.time_limit_stated && self.time_limit.is_none()
        {
            terminal::warn(&format!(
                "{} states no time limit, so it is taken as {} s; --time-limit sets one, and `verify` infers one",
                problem.name,
                problem.limits.time.as_secs_f64()
            ));
        }
        if self.format.problem.is_none()
            && let Some(path) = Settings::places(near).find(|path| path.exists())
        {
            let (settings, name) = (Settings::load(&path)?, path.display());
            settings
                .apply(&mut problem)
                .with_context(|| name.to_string())?;
            if settings.interactive && self.interactor.is_none() {
                bail!("{name} says that the problem is interactive: name its --interactor");
            }
        }
        self.apply(&mut problem, &mut tests)?;
        Ok((problem, tests))
    }

    pub(crate) fn apply(&self, problem: &mut Problem, tests: &mut [Test]) -> Result<()> {
        self.validation.apply(problem)?;
        if let Some(program) = &self.reference {
            problem.reference = Some(Reference::Program(Tool::new(Source::parse(program)?)));
        }
        problem.skipped_answers.clone_from(&self.skip_answer);
        if let Some(program) = &self.interactor {
            problem.interactor = Some(self.validation.tool(program)?);
        }
        if self.comparison.is_given() || self.checker.is_some() {
            problem.checkers = Vec::from_iter(
                self.checker
                    .as_ref()
                    .map(|program| self.validation.tool(program))
                    .transpose()?,
            );
        }
        let own_comparisons = tests
            .iter_mut()
            .map(|test| &mut test.rules)
            .chain([&mut problem.rules])
            .filter_map(|rules| rules.comparison.as_mut());
        for comparison in own_comparisons.chain([&mut problem.comparison]) {
            self.comparison.apply(comparison);
        }
        let limits = &mut problem.limits;
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
        limits.output = self.output_limit.unwrap_or(limits.output);
        problem.input_file = self.input_file.clone().or(problem.input_file.take());
        problem.output_file = self.output_file.clone().or(problem.output_file.take());
        Ok(())
    }

    /// The files that judging this solution reads, apart from its tests.
    pub(crate) fn watched(&self, solution: &str) -> Watched {
        let mut watched = Watched::default();
        let tools = [
            &self.reference,
            &self.checker,
            &self.interactor,
            &self.validation.validator,
        ];
        for program in tools
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain([solution])
        {
            watched.program(program);
        }
        watched.paths.extend(self.format.problem.clone());
        watched
            .paths
            .extend(self.format.spec.iter().map(Into::into));
        watched
            .paths
            .extend(Settings::places(&[place_of(solution)]));
        watched
    }

    pub(crate) fn solution(&self, program: &str) -> Result<Tool> {
        let mut tool = Tool::new(Source::parse(program)?);
        tool.options.sanitize = self.sanitize;
        Ok(tool)
    }

    /// The flags with which `test` judges a saved input as these flags did.
    pub(crate) fn replay_words(&self) -> Vec<String> {
        let size = |size: ByteSize| {
            if size.0.is_multiple_of(1 << 20) {
                format!("{}M", size.0 >> 20)
            } else {
                format!("{}K", size.0 >> 10)
            }
        };
        let protocol = self
            .validation
            .protocol
            .and_then(|protocol| protocol.to_possible_value());
        // A group has its own arguments only in a package.
        let is_the_packages = self.format.problem.is_some() && self.format.spec.is_none();
        let flags = [
            (
                "-p",
                self.format
                    .problem
                    .as_ref()
                    .map(|path| path.display().to_string()),
            ),
            (
                "--group",
                self.group.group.clone().filter(|_| is_the_packages),
            ),
            ("--ref", self.reference.clone()),
            ("--checker", self.checker.clone()),
            ("--interactor", self.interactor.clone()),
            ("--protocol", protocol.map(|name| name.get_name().into())),
            (
                "--time-limit",
                self.time_limit
                    .map(|time| format!("{}s", time.as_secs_f64())),
            ),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
            ("--input-file", self.input_file.clone()),
            ("--output-file", self.output_file.clone()),
        ];
        let mut words: Vec<String> = flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten()
            .collect();
        for text in &self.skip_answer {
            words.extend(["--skip-answer".into(), text.clone()]);
        }
        words.extend(self.comparison.words());
        words.extend(self.sanitize.then(|| "--sanitize".into()));
        words
    }
}

/// Where a PROGRAM argument is: its file, or for a command the current folder.
pub(crate) fn place_of(program: &str) -> &Path {
    Some(Path::new(program))
        .filter(|path| path.exists())
        .unwrap_or(Path::new("."))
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
