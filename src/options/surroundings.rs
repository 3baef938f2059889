//! The flags that follow from the files beside a solution.

use anyhow::Result;
use hackwood_checker::ByteSize;

use super::JudgingArgs;
use super::judging::place_of;
use crate::beside::{self, Beside};
use crate::context::Context;
use crate::guess::is_untouched;
use crate::terminal::{self, FAINT};

/// The flags with the settings, and with the spec and the brute force that lie beside the solution.
/// A command that says where its inputs come from gets no reference that it did not ask for.
pub(crate) fn with_what_lies_beside(
    given: &JudgingArgs,
    context: &Context,
    solution: &str,
) -> Result<JudgingArgs> {
    let mut judging = given.completed(context, &[place_of(solution)])?;
    if judging.format.problem.is_some() {
        return Ok(judging);
    }
    let (beside, is_bare) = (
        Beside::of(solution),
        given.format.spec.is_none() && given.generator.is_none(),
    );
    let mut found = Vec::new();
    if judging.format.spec.is_none() && judging.generator.is_none() {
        judging.format.spec = beside
            .spec()
            .filter(|file| !is_untouched(file))
            .map(|file| file.display().to_string());
        found.extend(
            judging
                .format
                .spec
                .iter()
                .map(|file| format!("--spec {file}")),
        );
    }
    if judging.reference.is_none() && judging.interactor.is_none() {
        match (beside.reference(context.machine()?), is_bare) {
            (reference, true) => {
                judging.reference = reference?.map(|file| file.display().to_string())
            }
            (Ok(Some(file)), false) => terminal::warn(&format!(
                "{0} is not used; add --ref {0} to compare with it",
                file.display()
            )),
            _ => {}
        }
        found.extend(judging.reference.iter().map(|file| format!("--ref {file}")));
    }
    if !found.is_empty() {
        terminal::remark(FAINT, "using", &found.join(" "));
    }
    follow_statement(&mut judging, context, solution)?;
    Ok(judging)
}

/// Takes the limits that no flag or setting gives from the statement, and warns of a checker or an interactor
/// that seems to be forgotten.
pub(crate) fn follow_statement(
    judging: &mut JudgingArgs,
    context: &Context,
    solution: &str,
) -> Result<()> {
    if judging.format.problem.is_some() {
        return Ok(());
    }
    let beside = Beside::of(solution);
    let statement = judging.statement.as_deref().or(beside.statement());
    let terms = statement
        .and_then(|file| beside::read(file).ok())
        .map(|text| hackwood_infer::terms_in(&text))
        .unwrap_or_default();
    let (running, mut taken) = (&mut judging.running, Vec::new());
    if let (None, Some(time)) = (running.time_limit, terms.time) {
        running.time_limit = Some(time);
        taken.push(format!("--time-limit {}s", time.as_secs_f64()));
    }
    if let (None, Some(mib)) = (running.memory_limit, terms.memory_mib) {
        running.memory_limit = Some(ByteSize::mib(mib));
        taken.push(format!("--memory-limit {mib}M"));
    }
    if !taken.is_empty() {
        terminal::remark(
            FAINT,
            "using",
            &format!("{}, as the statement says", taken.join(" ")),
        );
    }
    if judging.checker.is_some() || judging.interactor.is_some() || judging.comparison.is_given() {
        return Ok(());
    }
    for (flag, names, is_needed, why) in [
        (
            "--interactor",
            ["interact", "interactor"],
            terms.is_interactive,
            "the problem is interactive",
        ),
        (
            "--checker",
            ["check", "checker"],
            terms.has_many_answers,
            "several answers may be right",
        ),
    ] {
        match beside.program(context.machine()?, &names) {
            Some(file) => terminal::warn(&format!(
                "{0} is not used; add {flag} {0}, and --protocol simple if it is made of `assert`",
                file.display()
            )),
            None if is_needed => terminal::warn(&format!(
                "the statement says that {why}, so the result may be wrong without {flag}"
            )),
            None => {}
        }
    }
    Ok(())
}
