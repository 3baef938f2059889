//! The table that `test` prints.

use hackwood_checker::{ByteSize, Verdict};
use hackwood_harness::report::{Outcome, TestReport, counted};

use super::evidence::evidence;
use super::{STRONG, doubt, paint, plain, verdict, warnings};

pub(crate) fn test_report(report: &TestReport) -> String {
    if let Some(log) = &report.compile_log {
        return compile_error(&report.solution, log);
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
            verdict(test.outcome.verdict),
            plain(detail)
        );
        text += &format!("{}\n", row.trim_end());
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
    let passed = outcomes()
        .filter(|outcome| outcome.verdict == Verdict::Accepted)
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

pub(super) fn compile_error(solution: &str, log: &str) -> String {
    format!(
        "{} {} does not compile\n{}\n",
        verdict(Verdict::CompileError),
        paint(STRONG, solution),
        plain(log.trim_end())
    )
}
