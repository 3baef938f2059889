//! The page of `test`.

use hackwood_checker::Verdict;
use maud::html;

use super::{
    Allowance, Heading, Tone, badge, compile_log, evidence, facts, frame, memory, millis, notes,
    plain,
};
use crate::report::{TestReport, counted, grouped};

/// So many failures start unfolded.
const OPEN: usize = 3;

pub(in crate::report) fn page(report: &TestReport) -> String {
    let allowance = Allowance {
        time_ms: report.time_limit_ms,
        memory_kib: report.memory_limit_kib,
    };
    let outcomes = || report.tests.iter().map(|test| &test.outcome);
    let mut figures = allowance.facts().to_vec();
    figures.extend((outcomes().map(|run| run.cpu_ms).max()).map(|ms| ("Slowest", millis(ms))));
    figures.extend(
        (outcomes().map(|run| run.memory_kib).max()).map(|kib| ("Most memory", memory(kib))),
    );
    let failures = (report.tests.iter().enumerate())
        .filter_map(|(index, test)| Some((index, test, test.evidence.as_ref()?)));

    let body = html! {
        (facts(&figures))
        (notes(Tone::Doubtful, report.interrupted.then_some("Interrupted: some tests did not run.")))
        (notes(Tone::Doubtful, &report.warnings))
        @if let Some(log) = &report.compile_log { (compile_log(log)) }
        @if !report.tests.is_empty() {
            div.scroll { table.list {
                thead { tr { th { "Test" } th { "Verdict" } th { "Time" } th { "Memory" } th { "Detail" } } }
                @for (index, test) in report.tests.iter().enumerate() {
                    tr {
                        th {
                            @if test.evidence.is_some() {
                                a href={ "#test-" (index + 1) } { (plain(&test.name)) }
                            } @else {
                                (plain(&test.name))
                            }
                        }
                        td { (badge(test.outcome.verdict)) }
                        (allowance.cells(&test.outcome))
                        td.detail { (plain(&test.outcome.detail)) }
                    }
                }
            } }
        }
        @for (place, (index, test, seen)) in failures.enumerate() {
            details.card open[place < OPEN] {
                summary {
                    (badge(test.outcome.verdict)) b { (plain(&test.name)) }
                    span.detail { (plain(&test.outcome.detail)) }
                }
                // A link to something inside a closed <details> opens it.
                div id={ "test-" (index + 1) } { (evidence::show(seen)) }
            }
        }
    };
    frame(&heading(report), body)
}

fn heading(report: &TestReport) -> Heading<'static> {
    let tests = counted(report.tests.len() as u64, "test");
    let failed = (report.tests.iter()).filter(|test| test.outcome.verdict != Verdict::Accepted);
    let (tone, result) = match (report.verdict, failed.count() as u64) {
        (Verdict::CompileError, _) => (Tone::Bad, "CE: does not compile".to_owned()),
        (_, 0) if report.interrupted => (Tone::Doubtful, format!("Interrupted after {tests}")),
        (_, 0) if report.inconclusive => (Tone::Doubtful, format!("Inconclusive after {tests}")),
        (_, 0) => (Tone::Good, format!("AC: passed {tests}")),
        (verdict, failed) => (
            Tone::Bad,
            format!("{verdict}: failed {} of {tests}", grouped(failed)),
        ),
    };
    Heading {
        command: "test",
        subject: report.solution.clone(),
        result,
        tone,
    }
}
