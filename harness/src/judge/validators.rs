//! The programs that say whether an input is legal.

use hackwood_checker::{Execution, Exit, Run, Start, Verdict};

use super::trusted::{TRUSTED_LIMITS, last_line, with_stderr};
use super::{Trusted, Worker};
use crate::{Error, Protocol, TestRules, Tool};

/// An input is legal if all of them accept it.
#[derive(Default)]
pub(crate) struct Validators(pub(crate) Vec<Trusted>);

impl Validators {
    /// Why the input is illegal, if it is.
    pub(crate) fn rejection(
        &self,
        worker: &mut Worker,
        input: &[u8],
        rules: &TestRules,
        start: Start,
    ) -> Result<Option<String>, Error> {
        for validator in self.0.iter().filter(|it| rules.uses_validator(&it.tool)) {
            let is_cms = validator.tool.protocol == Protocol::Cms;
            let file = is_cms.then_some((Protocol::CMS_INPUT, input));
            let args = &rules.arguments_of_validator(&validator.tool);
            let run = Run {
                args,
                stdin: input,
                limits: TRUSTED_LIMITS,
                start,
                files: &rules.files.and(file),
                ..Run::default()
            };
            let execution = worker.run_trusted(validator, &run, |done| crash(done).is_some())?;
            if let Some(detail) = crash(&execution) {
                return Err(validator.blame(
                    format!("failed: {}", with_stderr(&detail, &execution)),
                    Some(input),
                ));
            }
            let accepts = if validator.tool.protocol == Protocol::Kattis {
                42
            } else {
                0
            };
            if execution.exit != Exit::Code(accepts) {
                return Ok(Some(format!(
                    "rejected by {}: {}",
                    validator.tool.source,
                    complaint(&validator.tool, &execution)
                )));
            }
        }
        Ok(None)
    }
}

/// Validators reject with any exit code or with a failed assertion. Any other failure is a crash.
fn crash(execution: &Execution) -> Option<String> {
    let (verdict, detail) = execution.failure(&TRUSTED_LIMITS)?;
    let is_rejection = matches!(execution.exit, Exit::Code(_)) || execution.exit.is_abort();
    (verdict != Verdict::RuntimeError || !is_rejection).then_some(detail)
}

fn complaint(validator: &Tool, execution: &Execution) -> String {
    let said = [&execution.stderr, &execution.stdout].map(|text| {
        // checktestdata gives its reason first, and then quotes the input.
        let end = memchr::memchr(b'\n', text).filter(|_| validator.is_checktestdata());
        last_line(&text[..end.unwrap_or(text.len())])
    });
    match (
        said.into_iter().find(|line| !line.is_empty()),
        execution.exit,
    ) {
        (None, Exit::Code(42)) => "exit code 42; add --protocol kattis if that means valid".into(),
        (None, Exit::Code(code)) => format!("exit code {code}"),
        (line, _) => line.unwrap_or_default(),
    }
}
