//! Flags that say how a solution is judged.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use clap::{Args, ValueEnum};
use hackwood_checker::Source;
use hackwood_harness::{Package, Problem, Protocol, Reference, Test, Tool};

use super::{ComparisonArgs, FormatArgs, GroupArgs, RunningArgs};
use crate::context::Context;
use crate::settings::Settings;
use crate::terminal;
use crate::watch::Watched;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Problem")]
pub(crate) struct ValidatorArgs {
    /// Accepts legal inputs, which it reads on standard input
    #[arg(long, value_name = "PROGRAM")]
    pub(crate) validator: Option<String>,
    /// testlib (the default), kattis or simple, for --validator, --checker and --interactor
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    pub(crate) protocol: Option<Protocol>,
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
        // A checktestdata script can only speak Kattis's.
        tool.protocol = if program.ends_with(".ctd") {
            Protocol::Kattis
        } else {
            self.protocol.unwrap_or_default()
        };
        Ok(tool)
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Problem")]
pub(crate) struct JudgingArgs {
    #[command(flatten)]
    pub(crate) format: FormatArgs,
    #[command(flatten)]
    group: GroupArgs,
    /// The statement, for its samples and to guess a spec from
    #[arg(long, value_name = "FILE")]
    pub(crate) statement: Option<PathBuf>,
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
    pub(crate) comparison: ComparisonArgs,
    #[command(flatten)]
    pub(crate) running: RunningArgs,
    /// From `--gen` or the settings.
    #[arg(skip)]
    pub(crate) generator: Option<String>,
    /// The settings that say that the problem is interactive.
    #[arg(skip)]
    pub(crate) interactive_by: Option<PathBuf>,
}

impl JudgingArgs {
    pub(crate) fn for_running(format: FormatArgs, running: RunningArgs) -> JudgingArgs {
        JudgingArgs {
            format,
            running,
            ..JudgingArgs::default()
        }
    }

    /// These flags, and for those that are not given, the settings beside the first of these tests
    /// or solutions that has some. With no settings, the package that the current folder is in is
    /// the problem, unless the flags describe a whole one.
    pub(crate) fn completed(&self, context: &Context, near: &[&Path]) -> Result<JudgingArgs> {
        let mut flags = self.clone();
        let is_whole =
            self.reference.is_some() && (self.format.spec.is_some() || self.generator.is_some());
        match Settings::places(near).find(|path| path.exists()) {
            _ if self.format.problem.is_some() => {}
            Some(path) => Settings::load(&path)?
                .fill(&path, &mut flags)
                .with_context(|| path.display().to_string())?,
            None if is_whole => {}
            None => flags.format.problem = FormatArgs::package_here(context),
        }
        Ok(flags)
    }

    /// The problem with every flag applied, and its own tests.
    pub(crate) fn load(&self, context: &Context) -> Result<Package> {
        let mut package = self.format.load(context)?;
        self.group.apply(&mut package)?;
        let problem = &mut package.problem;
        if self.format.problem.is_some()
            && !package.time_limit_stated
            && self.running.time_limit.is_none()
        {
            terminal::warn(&format!(
                "{} states no time limit, so it is taken as {} s; --time-limit sets one, and `verify` infers one",
                problem.name,
                problem.limits.time.as_secs_f64()
            ));
        }
        if let (Some(settings), None) = (&self.interactive_by, &self.interactor) {
            bail!(
                "{} says that the problem is interactive: name its --interactor",
                settings.display()
            );
        }
        self.apply(problem, &mut package.tests)?;
        Ok(package)
    }

    /// The problem's limits and files. Nothing is judged, so none of its programs is needed.
    pub(crate) fn load_for_running(&self, context: &Context) -> Result<Problem> {
        let mut problem = FormatArgs {
            spec: None,
            ..self.format.clone()
        }
        .load(context)?
        .problem;
        self.running.apply(&mut problem);
        Ok(problem)
    }

    fn apply(&self, problem: &mut Problem, tests: &mut [Test]) -> Result<()> {
        self.validation.apply(problem)?;
        if let Some(program) = &self.reference {
            problem.reference = Some(Reference::Program(self.running.reference(program)?));
        }
        if let Some(program) = &self.generator {
            problem.generator = Some(Tool::new(Source::parse(program)?));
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
        self.running.apply(problem);
        Ok(())
    }

    /// The files that judging this solution reads, apart from its tests.
    pub(crate) fn watched(&self, context: &Context, solution: &str) -> Watched {
        let (mut watched, near) = (Watched::default(), [place_of(solution)]);
        // A mistake in the settings is reported by the first round.
        let all = self
            .completed(context, &near)
            .unwrap_or_else(|_| self.clone());
        let tools = [
            &all.reference,
            &all.generator,
            &all.checker,
            &all.interactor,
            &all.validation.validator,
        ];
        for program in tools
            .into_iter()
            .flatten()
            .map(String::as_str)
            .chain([solution])
        {
            watched.program(program);
        }
        watched
            .paths
            .extend(all.format.problem.into_iter().chain(all.statement));
        watched.paths.extend(all.format.spec.iter().map(Into::into));
        watched.paths.extend(Settings::places(&near));
        watched
    }

    pub(crate) fn solution(&self, program: &str) -> Result<Tool> {
        self.running.solution(program)
    }

    /// The flags with which `test` judges a saved input as these flags did.
    pub(crate) fn replay_words(&self) -> Vec<String> {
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
        ];
        let mut words: Vec<String> = flags
            .into_iter()
            .chain(self.running.values())
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten()
            .collect();
        for text in &self.skip_answer {
            words.extend(["--skip-answer".into(), text.clone()]);
        }
        words.extend(
            self.comparison
                .words()
                .into_iter()
                .chain(self.running.switches()),
        );
        words
    }
}

/// Where a PROGRAM argument is: its file, or for a command the current folder.
pub(crate) fn place_of(program: &str) -> &Path {
    Some(Path::new(program))
        .filter(|path| path.exists())
        .unwrap_or(Path::new("."))
}
