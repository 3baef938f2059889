//! The page of `stress`, `hack` and `shrink`.

use hackwood_checker::Verdict;
use maud::{Markup, html};

use super::{
    Allowance, Heading, Tone, badge, compile_log, evidence, facts, frame, gauge, millis, notes,
    plain,
};
use crate::report::{
    Disagreement, Failure, Growth, SearchReport, SolutionReport, Undefined, counted, grouped,
};

pub(in crate::report) fn page(report: &SearchReport) -> String {
    let allowance = Allowance {
        time_ms: report.time_limit_ms,
        memory_kib: report.memory_limit_kib,
    };
    let mut figures = vec![
        ("Runs", grouped(report.runs)),
        ("Cases", grouped(report.cases)),
        ("Search", format!("{:.2} s", report.seconds)),
        ("Seed", report.seed.to_string()),
    ];
    figures.extend(report.shard.map(|shard| ("Shard", shard.to_string())));
    figures.extend(allowance.facts());
    let body = html! {
        (facts(&figures))
        @if !report.coverage.is_empty() { p.detail { "Tried: " (plain(&report.coverage)) } }
        (notes(Tone::Doubtful, report.interrupted.then_some("Interrupted: the search ended early.")))
        (notes(Tone::Bad, &report.error))
        (notes(Tone::Doubtful, &report.warnings))
        @if report.solutions.len() > 1 { (overview(report, allowance)) }
        @for (index, solution) in report.solutions.iter().enumerate() {
            (card(report, index, solution, allowance))
        }
        @for disagreement in &report.disagreements { (camps(disagreement)) }
    };
    frame(&heading(report), body)
}

fn heading(report: &SearchReport) -> Heading<'static> {
    let total = counted(report.solutions.len() as u64, "solution");
    let failed = (report.solutions.iter()).filter(|solution| solution.verdict != Verdict::Accepted);
    let runs = counted(report.runs, "run");
    let (tone, result) = match (&report.solutions[..], failed.count()) {
        (_, 0) if !report.disagreements.is_empty() => (Tone::Bad, "The solutions disagree".into()),
        (_, 0) if report.interrupted => (Tone::Doubtful, format!("Interrupted after {runs}")),
        (all, 0) if all.iter().any(|solution| solution.undefined.is_some()) => {
            (Tone::Bad, "Undefined behaviour".into())
        }
        (_, 0) if report.inconclusive => (Tone::Doubtful, format!("Inconclusive after {runs}")),
        (_, 0) => (Tone::Good, format!("No failure in {runs}")),
        ([only], _) => match &only.failure {
            Some(failure) => {
                let size = counted(failure.tokens, "token");
                (Tone::Bad, format!("{} on an input of {size}", only.verdict))
            }
            None => (Tone::Bad, format!("{}: does not compile", only.verdict)),
        },
        (_, failed) => (Tone::Bad, format!("{failed} of {total} failed")),
    };
    Heading {
        command: report.command.name(),
        subject: match &report.solutions[..] {
            [only] => only.solution.clone(),
            _ => total,
        },
        result,
        tone,
    }
}

fn overview(report: &SearchReport, allowance: Allowance) -> Markup {
    html! {
        div.scroll { table.list {
            thead { tr { th { "Solution" } th { "Verdict" } th { "Time" } th { "Memory" } th { "Detail" } } }
            @for (index, solution) in report.solutions.iter().enumerate() {
                @let failed = solution.failure.as_ref().map(|failure| &failure.outcome);
                tr {
                    th { a href={ "#solution-" (index + 1) } { (plain(&solution.solution)) } }
                    td { (standing(report, solution)) }
                    @if let Some(outcome) = failed.or(solution.slowest.as_ref().map(|run| &run.outcome)) {
                        (allowance.cells(outcome))
                        td.detail { (plain(&outcome.detail)) }
                    } @else {
                        td colspan="3" {}
                    }
                }
            }
        } }
    }
}

fn standing(report: &SearchReport, solution: &SolutionReport) -> Markup {
    match report.doubt(solution) {
        Some(label) => html! { span.badge.doubtful { (label) } },
        None => badge(solution.verdict),
    }
}

fn card(
    report: &SearchReport,
    index: usize,
    solution: &SolutionReport,
    allowance: Allowance,
) -> Markup {
    let costly = [
        ("Slowest", &solution.slowest),
        ("Most memory", &solution.hungriest),
    ];
    let failed = solution.failure.iter();
    let runs: Vec<_> = (failed.map(|run| ("Failing", &run.outcome, &run.found_by, &run.recipe)))
        .chain(costly.into_iter().filter_map(|(name, run)| {
            run.as_ref()
                .map(|run| (name, &run.outcome, &run.found_by, &run.recipe))
        }))
        .collect();
    html! {
        section.card id={ "solution-" (index + 1) } {
            h2 {
                (standing(report, solution)) b { (plain(&solution.solution)) }
                @if let Some(failure) = &solution.failure {
                    span.detail { (plain(&failure.outcome.detail)) }
                }
            }
            @if let Some(log) = &solution.compile_log { (compile_log(log)) }
            @if let Some(failure) = &solution.failure { (broken(failure)) }
            (notes(Tone::Bad, solution.undefined.as_ref().map(Undefined::remark)))
            @if solution.checked_runs > 0 && solution.undefined.is_none() {
                p.detail { "Checked: no undefined behaviour in " (counted(solution.checked_runs, "run")) }
            }
            @if let Some(lines) = solution.unreached() { p.detail { "Unreached: " (plain(lines)) } }
            @if !runs.is_empty() {
                div.scroll { table.list {
                    thead { tr { th { "Input" } th { "Time" } th { "Memory" } th { "Found by" } } }
                    @for (name, outcome, found_by, recipe) in runs {
                        tr {
                            th { (name) }
                            (allowance.cells(outcome))
                            td.detail {
                                (plain(found_by))
                                @if let Some(recipe) = recipe {
                                    br;
                                    code {
                                        "--recipe " (plain(recipe))
                                        @if let Some(group) = &report.group { " --group " (plain(group)) }
                                    }
                                }
                            }
                        }
                    }
                } }
            }
            @if let Some(growth) = &solution.growth { (curve(growth, allowance)) }
        }
    }
}

fn broken(failure: &Failure) -> Markup {
    html! {
        ul.remarks { @for remark in failure.remarks() { li { (plain(remark)) } } }
        (evidence::show(&failure.evidence))
    }
}

fn curve(growth: &Growth, allowance: Allowance) -> Markup {
    html! {
        table.list.narrow {
            thead { tr {
                th { (plain(&growth.length)) }
                th {
                    "Time"
                    @if let Some(exponent) = growth.exponent {
                        " grows as " (plain(&growth.length)) sup { (format!("{exponent:.1}")) }
                    }
                }
            } }
            @for &(size, ms) in &growth.points {
                @let ms = ms.round() as u64;
                tr { th { (grouped(size)) } td { (gauge(millis(ms), ms, allowance.time_ms)) } }
            }
        }
    }
}

fn camps(disagreement: &Disagreement) -> Markup {
    html! {
        section.card {
            h2 { b { "Outputs differ" } span.detail { "saved as " (plain(disagreement.input.display())) } }
            div.panes {
                (evidence::excerpt("Input", &disagreement.text))
                @for (solutions, output) in &disagreement.camps {
                    (evidence::excerpt(&solutions.join(", "), output))
                }
            }
        }
    }
}
