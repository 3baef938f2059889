//! The table that `test` prints.

use hackwood_checker::{ByteSize, Verdict};
use hackwood_harness::report::{Outcome, RunReport, TestReport, counted};

use super::compile::compile_error;
use super::evidence::{block, evidence, indented};
use super::{FAINT, STRONG, doubt, paint, plain, verdict, warnings};
use crate::context::Context;

pub(crate) fn test_report(context: &Context, report: &TestReport) -> String {
    if let Some(log) = &report.compile_log {
        return compile_error(context, &report.solution, log);
    }
    let width = report
        .tests
        .iter()
        .map(|test| plain(&test.name).chars().count())
        .max()
        .unwrap_or(0);
    let mut text = String::new();
    for test in &report.tests {
        let Outcome {
            cpu_ms,
            memory_kib,
            detail,
            ..
        } = &test.outcome;
        let memory = ByteSize(memory_kib * 1024).to_string();
        let row = format!(
            "{:width$}  {} {cpu_ms:>5} ms {memory:>10}  {}",
            plain(&test.name),
            if test.unjudged_output.is_some() {
                doubt("--")
            } else {
                verdict(test.outcome.verdict)
            },
            plain(detail)
        );
        text += &format!("{}\n", row.trim_end());
    }
    for test in &report.tests {
        let name = &test.name;
        text.extend(
            test.unjudged_output
                .iter()
                .map(|output| format!("\n{}", block(&format!("output on {name}"), output, &[]))),
        );
        text.extend(test.stderr.iter().map(|stderr| {
            format!(
                "\n{}\n{}",
                paint(STRONG, format!("stderr on {name}")),
                indented(stderr)
            )
        }));
    }
    if let Some((test, seen)) = report
        .tests
        .iter()
        .find_map(|test| Some((test, test.evidence.as_ref()?)))
    {
        text += &format!(
            "\n{} on {}\n{}",
            verdict(test.outcome.verdict),
            paint(STRONG, &test.name),
            evidence(seen, test.outcome.verdict)
        );
    }
    let outcomes = || report.tests.iter().map(|test| &test.outcome);
    let passed = report
        .tests
        .iter()
        .filter(|test| test.outcome.verdict == Verdict::Accepted && test.unjudged_output.is_none())
        .count();
    text + &format!(
        "\n{} {passed} of {} passed; at most {} ms of {} ms and {} of {}\n",
        if report.interrupted {
            "interrupted:".into()
        } else if report.inconclusive && report.verdict == Verdict::Accepted {
            doubt("--")
        } else {
            verdict(report.verdict)
        },
        counted(report.tests.len() as u64, "test"),
        outcomes().map(|outcome| outcome.cpu_ms).max().unwrap_or(0),
        report.time_limit_ms,
        ByteSize(
            outcomes()
                .map(|outcome| outcome.memory_kib)
                .max()
                .unwrap_or(0)
                * 1024
        ),
        ByteSize(report.memory_limit_kib * 1024),
    ) + &warnings(&report.warnings)
}

/// What `run` prints after the program's own output.
pub(crate) fn run_report(context: &Context, report: &RunReport) -> String {
    let Outcome {
        cpu_ms,
        memory_kib,
        detail,
        ..
    } = &report.outcome;
    let cost = paint(
        FAINT,
        format!("{cpu_ms} ms, {}", ByteSize(memory_kib * 1024)),
    );
    let line = match (&report.compile_log, report.outcome.verdict) {
        (Some(log), _) => compile_error(context, &report.solution, log),
        (None, Verdict::Accepted) => format!("{cost}\n"),
        (None, failed) => format!("{} {}; {cost}\n", verdict(failed), plain(detail)),
    };
    line + &warnings(&report.warnings)
}
