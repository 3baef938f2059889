//! Running the programs that make a test: generator, validators and reference.

use std::time::Duration;

use hackwood_checker::{
    ByteSize, Execution, Exit, Limits, Run, Start, Verdict, Wiring, decode, printable,
};

use super::{Case, Judge, Trusted, Worker};
use crate::{Error, Reference, TestRules};

/// The limits of every trusted program. They are far above normal needs, and still stop an endless
/// loop.
pub(super) const TRUSTED_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: ByteSize(2 << 30),
    output: ByteSize(512 << 20),
};

/// A package's test is made only once, and the generators of some olympiads take a minute for one.
pub(super) const TEST_MAKER_LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    ..TRUSTED_LIMITS
};

impl Judge {
    /// The limits of a checker or an interactor: the usual ones, or the problem's where those are higher.
    pub(super) fn checker_limits(&self) -> Limits {
        let promised = self.problem.checker_limits.unwrap_or(TRUSTED_LIMITS);
        Limits {
            time: TRUSTED_LIMITS.time.max(promised.time),
            memory: TRUSTED_LIMITS.memory.max(promised.memory),
            output: TRUSTED_LIMITS.output.max(promised.output),
        }
    }
}

/// What runtimes print when a thread or a child process dies. The program may still exit with 0.
const THREAD_DEATHS: [&str; 4] = [
    "Exception in thread ",
    "Exception ignored in thread started by",
    ":\nTraceback (most recent call last)",
    " panicked at ",
];

/// What a run used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub(crate) cpu: Duration,
    pub(crate) memory: ByteSize,
}

impl Cost {
    pub(crate) fn of(execution: &Execution) -> Cost {
        Cost {
            cpu: execution.cpu,
            memory: execution.memory,
        }
    }
}

/// What came of asking the reference.
pub(crate) enum Answer {
    Given(Vec<u8>, Cost),
    /// The input is too large for the reference's time or memory.
    Outgrown(Error),
    /// The problem has no reference.
    Unknown,
}

impl Worker<'_> {
    /// Runs a trusted program. If `suspect` doubts the result of a forked run, the run is repeated
    /// in a fresh process. If that one is fine, the program is never forked again.
    pub(super) fn run_trusted(
        &mut self,
        trusted: &Trusted,
        run: &Run,
        suspect: impl Fn(&Execution) -> bool,
    ) -> Result<Execution, Error> {
        let program = trusted.program(&self.judge.machine)?;
        let suspect = |execution: &Execution| suspect(execution) || lost_a_thread(execution);
        let mut execution = self.with_runner(|runner| runner.run(program, run))?;
        if execution.forked && suspect(&execution) {
            let fresh = Run {
                start: Start::Fresh,
                ..run.clone()
            };
            execution = self.with_runner(|runner| runner.run(program, &fresh))?;
            if !suspect(&execution) {
                program.distrust_forks();
            }
        }
        if let Some(cause) = missing_module(&execution) {
            return Err(Error::MissingModule {
                role: trusted.role,
                program: trusted.tool.source.to_string(),
                cause,
            });
        }
        if lost_a_thread(&execution) {
            let input = run.files.first().map_or(run.stdin, |(_, input)| input);
            let cause = with_stderr(
                "failed in a thread or a child process, although it exited with 0",
                &execution,
            );
            return Err(trusted.blame(cause, Some(input).filter(|input| !input.is_empty())));
        }
        Ok(execution)
    }

    /// What the generator prints for these arguments.
    pub(crate) fn generate(
        &mut self,
        generator: &Trusted,
        args: &[String],
        start: Start,
    ) -> Result<Vec<u8>, Error> {
        self.generate_within(TRUSTED_LIMITS, generator, args, start)
    }

    /// The input of a package's test, from a generator with its own arguments.
    pub(crate) fn generate_test(&mut self, generator: &Trusted) -> Result<Vec<u8>, Error> {
        self.generate_within(
            TEST_MAKER_LIMITS,
            generator,
            &generator.tool.args,
            Start::Fresh,
        )
    }

    fn generate_within(
        &mut self,
        limits: Limits,
        generator: &Trusted,
        args: &[String],
        start: Start,
    ) -> Result<Vec<u8>, Error> {
        let run = Run {
            args,
            limits,
            start,
            ..Run::default()
        };
        let execution =
            self.run_trusted(generator, &run, |done| done.failure(&limits).is_some())?;
        match execution.failure(&limits) {
            None => Ok(decode(execution.stdout)),
            Some((_, detail)) => {
                let cause = format!(
                    "failed with the arguments `{}`: {}",
                    args.join(" "),
                    with_stderr(&detail, &execution)
                );
                Err(generator.blame(
                    cause,
                    Some(&execution.stdout[..]).filter(|printed| !printed.is_empty()),
                ))
            }
        }
    }

    /// What a program prints for these arguments and this input.
    pub(crate) fn filter(
        &mut self,
        program: &Trusted,
        args: &[String],
        stdin: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let run = Run {
            args,
            stdin,
            limits: TRUSTED_LIMITS,
            ..Run::default()
        };
        let execution = self.run_trusted(program, &run, |_| false)?;
        match execution.failure(&run.limits) {
            None => Ok(execution.stdout),
            Some((_, detail)) => Err(program.blame(
                format!("failed: {}", with_stderr(&detail, &execution)),
                None,
            )),
        }
    }

    /// The reference's answer, if it comes within `time` (by default, a trusted program's limit).
    pub(crate) fn answer(
        &mut self,
        input: &[u8],
        rules: &TestRules,
        time: Option<Duration>,
        start: Start,
    ) -> Result<Answer, Error> {
        let problem = &self.judge.problem;
        let Some(reference) = &self.judge.reference else {
            let Some(Reference::Function(solve)) = &problem.reference else {
                return Ok(Answer::Unknown);
            };
            return solve(input)
                .map(|answer| Answer::Given(answer, Cost::default()))
                .map_err(|cause| Error::Blamed {
                    role: crate::Role::Reference,
                    program: format!("of {}", problem.name),
                    cause: format!("refuses the input: {cause}"),
                    input: Some(input.to_vec()),
                });
        };
        self.answer_by(reference, input, rules, time, start)
    }

    /// [`Worker::answer`] by this build of the reference.
    pub(crate) fn answer_by(
        &mut self,
        reference: &Trusted,
        input: &[u8],
        rules: &TestRules,
        time: Option<Duration>,
        start: Start,
    ) -> Result<Answer, Error> {
        let problem = &self.judge.problem;
        let limits = Limits {
            time: time.unwrap_or(TRUSTED_LIMITS.time.max(problem.limits.time * 3)),
            memory: TRUSTED_LIMITS.memory.max(problem.limits.memory),
            output: TRUSTED_LIMITS.output,
        };
        let case = Case {
            input,
            answer: None,
            rules,
            limits,
            start,
        };
        let (execution, failure, output) = if problem.passes.is_some() {
            let judged = self.judge(reference.program(&self.judge.machine)?, &case)?;
            let failure = judged.failed().then_some((judged.verdict, judged.detail));
            (judged.execution, failure, Vec::new())
        } else if self.judge.interactor.is_some() {
            let program = reference.program(&self.judge.machine)?;
            let (ran, _) = self.interact(program, &case, Wiring::Direct)?;
            (ran.execution, ran.failure, ran.output)
        } else {
            // The reference gets the input both ways, since a brute force often uses the standard
            // streams even if solutions must use files.
            let files = rules
                .files
                .and(problem.input_file.as_deref().map(|name| (name, input)));
            let collect = Vec::from_iter(problem.output_file.as_deref());
            let run = Run {
                args: &rules.solution_args,
                stdin: input,
                limits,
                start,
                files: &files,
                collect: &collect,
            };
            let crashed = |done: &Execution| {
                matches!(done.failure(&limits), Some((Verdict::RuntimeError, _)))
            };
            let mut execution = self.run_trusted(reference, &run, crashed)?;
            let failure = execution.failure(&limits);
            let output = execution
                .collected
                .pop()
                .flatten()
                .unwrap_or_else(|| std::mem::take(&mut execution.stdout));
            (execution, failure, output)
        };
        let Some((verdict, detail)) = failure else {
            return Ok(Answer::Given(output, Cost::of(&execution)));
        };
        let mut cause = format!(
            "failed with {verdict}: {}",
            with_stderr(&detail, &execution)
        );
        if let (Verdict::WrongAnswer, Some(interactor)) = (verdict, &problem.interactor) {
            cause += &format!(
                "\nso the interactor {} or the reference is wrong",
                interactor.source
            );
        }
        let error = reference.blame(cause, Some(input));
        match verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => Ok(Answer::Outgrown(error)),
            _ => Err(error),
        }
    }
}

/// Python exits with 1 when an import fails, just as a validator does when it rejects an input.
fn missing_module(execution: &Execution) -> Option<String> {
    let line = last_line(&execution.stderr);
    let is_missing = ["ModuleNotFoundError", "ImportError"]
        .iter()
        .any(|kind| line.starts_with(&format!("{kind}: No module named ")));
    (is_missing && execution.exit == Exit::Code(1)).then_some(line)
}

fn lost_a_thread(execution: &Execution) -> bool {
    let stderr = String::from_utf8_lossy(&execution.stderr);
    execution.exit == Exit::Code(0) && THREAD_DEATHS.iter().any(|sign| stderr.contains(sign))
}

/// The detail, followed by the end of what the program wrote to standard error.
pub(super) fn with_stderr(detail: &str, execution: &Execution) -> String {
    let stderr = printable(execution.stderr.trim_ascii());
    let mut lines: Vec<&str> = stderr.lines().rev().take(8).collect();
    lines.push(detail);
    lines.reverse();
    lines.join("\n  ")
}

/// The last line with any text, printable and of a length that fits in a report.
pub(super) fn last_line(text: &[u8]) -> String {
    let line = text
        .trim_ascii()
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    printable(&line[..line.len().min(300)])
}
