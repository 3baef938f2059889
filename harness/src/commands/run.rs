//! One run of a solution that a person watches.

use hackwood_checker::{Console, Run, Verdict, printable};

use crate::report::{Outcome, RunReport};
use crate::{Error, Judge, Tool};

impl Judge {
    /// Builds the solution and runs it once. Nothing judges its output, so the verdict AC only
    /// says that it ended normally within the limits.
    pub fn run(
        &self,
        solution: &Tool,
        input: &[u8],
        console: &mut dyn Console,
    ) -> Result<RunReport, Error> {
        let (problem, built) = (
            &self.problem,
            self.prepare(&[], std::slice::from_ref(solution))?.remove(0),
        );
        let program = match built {
            Ok(program) => program,
            Err(log) => return Ok(RunReport::not_compiled(solution, printable(log.as_bytes()))),
        };
        let named = problem.input_file.as_deref().map(|name| (name, input));
        let run = Run {
            stdin: if named.is_none() { input } else { b"" },
            limits: problem.limits,
            files: &problem.rules.files.and(named),
            collect: &Vec::from_iter(problem.output_file.as_deref()),
            ..Run::default()
        };
        let execution = self
            .machine
            .runner()?
            .run_attached(&program, &run, console)?;
        execution
            .collected
            .iter()
            .flatten()
            .for_each(|written| console.output(written));
        let (verdict, detail) = execution
            .failure(&run.limits)
            .unwrap_or((Verdict::Accepted, String::new()));
        let hint = self.file_hint(solution, false);
        Ok(RunReport::of(
            solution,
            Outcome::new(verdict, detail, &execution),
            Vec::from_iter(hint),
        ))
    }
}
