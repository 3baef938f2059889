//! The page of `verify`: for each problem its findings, and the matrix of submissions by tests.

use hackwood_checker::{ByteSize, Verdict};
use maud::{Markup, html};

use super::{
    Allowance, Heading, Tone, badge, compile_log, evidence, facts, frame, gauge, millis, notes,
    plain,
};
use crate::report::{
    Cell, Level, Mutants, ProblemReport, SubmissionReport, TestFacts, VerifyReport, Window,
    counted, grouped, points,
};

pub(in crate::report) fn page(report: &VerifyReport) -> String {
    let body = html! {
        (notes(Tone::Doubtful, report.interrupted.then_some("Interrupted: some checks did not run.")))
        (notes(Tone::Doubtful, report.shard.map(|shard| format!("This is only part {shard} of the work."))))
        @if report.problems.len() > 1 {
            table.list {
                @for (index, problem) in report.problems.iter().enumerate() {
                    tr {
                        th { a href={ "#problem-" (index + 1) } { (plain(&problem.name)) } }
                        td.detail { (standing(problem)) }
                    }
                }
            }
        }
        @for (index, one) in report.problems.iter().enumerate() { (problem(index, one)) }
    };
    let (tone, result) = match tally(&report.problems) {
        _ if report.interrupted && report.count(Level::Error) + report.count(Level::Fault) == 0 => {
            (Tone::Doubtful, "Interrupted".to_owned())
        }
        tallied => tallied,
    };
    let heading = Heading {
        command: "verify",
        subject: match &report.problems[..] {
            [only] => only.name.clone(),
            all => counted(all.len() as u64, "problem"),
        },
        result,
        tone,
    };
    frame(&heading, body)
}

fn level(level: Level) -> (Tone, &'static str) {
    match level {
        Level::Error => (Tone::Bad, "error"),
        Level::Fault => (Tone::Bad, "fault"),
        Level::Warning => (Tone::Doubtful, "warning"),
        Level::Unchecked => (Tone::Doubtful, "unchecked part"),
    }
}

/// The findings by level in words, and the tone of the gravest.
fn tally(problems: &[ProblemReport]) -> (Tone, String) {
    let count = |level| problems.iter().map(|one| one.count(level)).sum::<usize>();
    let found: Vec<_> = [Level::Error, Level::Fault, Level::Warning, Level::Unchecked]
        .into_iter()
        .filter(|&one| count(one) > 0)
        .map(|one| (level(one).0, counted(count(one) as u64, level(one).1)))
        .collect();
    let words: Vec<&str> = found.iter().map(|(_, words)| words.as_str()).collect();
    match found.first() {
        None => (Tone::Good, "As expected".to_owned()),
        Some((Tone::Bad, _)) => (Tone::Bad, words.join(", ")),
        Some(_) if problems.iter().any(ProblemReport::is_incomplete) => {
            (Tone::Bad, format!("Incomplete, with {}", words.join(", ")))
        }
        Some((tone, _)) => (*tone, format!("As expected, with {}", words.join(", "))),
    }
}

fn standing(problem: &ProblemReport) -> Markup {
    let (tone, words) = tally(std::slice::from_ref(problem));
    html! { span.badge.(tone.class()) { (words) } }
}

fn problem(index: usize, problem: &ProblemReport) -> Markup {
    let allowance = Allowance {
        time_ms: problem.time_limit_ms,
        memory_kib: problem.memory_limit_kib,
    };
    let mut figures = vec![
        ("Tests", grouped(problem.tests.len() as u64)),
        ("Submissions", grouped(problem.submissions.len() as u64)),
    ];
    figures.extend(allowance.facts());
    if problem.time_limit_inferred {
        figures[2].1 += ", inferred";
    }
    figures.extend(
        problem
            .window
            .iter()
            .map(|found| ("The time limit may be", window(found))),
    );
    html! {
        section.card id={ "problem-" (index + 1) } {
            h2 { b.problem { (plain(&problem.name)) } (standing(problem)) }
            @if !problem.tests.is_empty() { (facts(&figures)) }
            @for finding in &problem.findings {
                @let (tone, name) = level(finding.level);
                p.note.(tone.class()) { b { (name) ": " } (plain(&finding.text)) }
            }
            (subtasks(problem))
            @if !problem.submissions.is_empty() { (matrix(problem)) }
            (history(problem))
            @if let Some(found) = &problem.mutants { (mutants(found)) }
            @for submission in &problem.submissions { (surprise(submission)) }
        }
    }
}

fn window(window: &Window) -> String {
    let least = millis(window.least_ms);
    match window.most_ms {
        None => format!("{least} or more"),
        Some(most) if window.reaches_further => format!("{least} to over {}", millis(most)),
        Some(most) if most < window.least_ms => {
            format!("nothing: at least {least}, yet at most {}", millis(most))
        }
        Some(most) => format!("{least} to {}", millis(most)),
    }
}

fn matrix(problem: &ProblemReport) -> Markup {
    html! {
        div.scroll { table.matrix {
            thead { tr {
                th.name { "Submission" } th { "Verdict" } th { "Slowest" }
                @for test in &problem.tests { th.test title=(about(test)) { span { (plain(&test.name)) } } }
            } }
            @for submission in &problem.submissions {
                @let slowest = submission.results.iter().flatten().map(time_taken).max();
                tr {
                    th.name { (plain(&submission.name)) }
                    td.overall {
                        @if let Some(verdict) = submission.verdict { (badge(verdict)) } @else { "not run" }
                        @if submission.as_expected == Some(false) { " " b.bad { "unexpected" } }
                    }
                    td.overall { @if let Some(ms) = slowest { (gauge(millis(ms), ms, problem.time_limit_ms)) } }
                    @for (test, result) in problem.tests.iter().zip(&submission.results) {
                        @match result {
                            Some(result) => (cell(test, result, problem.time_limit_ms)),
                            None => td title="not run" { "·" },
                        }
                    }
                }
            }
        } }
        p.detail { small { "A number is an accepted run's CPU time in milliseconds; a cell's bar is full at the limit. Point at a cell for more." } }
    }
}

fn subtasks(problem: &ProblemReport) -> Markup {
    let Some(first) = problem
        .submissions
        .first()
        .filter(|row| !row.groups.is_empty())
    else {
        return html! {};
    };
    let out_of =
        |most: Option<f64>| html! { @if let Some(most) = most { " (" (points(most)) ")" } };
    html! {
        div.scroll { table.matrix.subtasks {
            thead { tr {
                th.name { "Submission" }
                @if problem.scoring.is_some() { th { "Score" (out_of(problem.full_score)) } }
                @for group in &first.groups { th { (plain(&group.name)) (out_of(group.most_score)) } }
            } }
            @for submission in &problem.submissions {
                tr {
                    th.name { (plain(&submission.name)) }
                    @if problem.scoring.is_some() { td { b { (submission.score.map_or("·".into(), points)) } } }
                    @for group in &submission.groups {
                        @match group.verdict {
                            None => td title="not run" { "·" },
                            Some(verdict) => td.run.(verdict) style="--used:0%" title=[group.cpu_ms.map(millis)] {
                                b { (verdict) } @if let Some(score) = group.score { " " (points(score)) }
                            },
                        }
                    }
                }
            }
        } }
    }
}

fn time_taken(cell: &Cell) -> u64 {
    cell.overtime
        .map_or(cell.outcome.cpu_ms, |overtime| overtime.cpu_ms)
}

fn about(test: &TestFacts) -> String {
    let trees = test.trees.map(|trees| {
        let [vertices, depth, degree] = [trees.vertices, trees.depth, trees.degree].map(grouped);
        format!("; trees of up to {vertices} vertices, depth {depth}, degree {degree}")
    });
    format!(
        "{}: {}{}",
        plain(&test.name),
        ByteSize(test.bytes),
        trees.unwrap_or_default()
    )
}

fn cell(test: &TestFacts, cell: &Cell, limit_ms: u64) -> Markup {
    let outcome = &cell.outcome;
    let percent = (outcome.cpu_ms.saturating_mul(100) / limit_ms.max(1)).min(100);
    let more = format!(
        "{}: {}, {}, {}\n{}",
        test.name,
        outcome.verdict,
        millis(time_taken(cell)),
        super::memory(outcome.memory_kib),
        outcome.detail
    );
    html! {
        td.run.(outcome.verdict) title=(plain(more.trim_end())) style={ "--used:" (percent) "%" } {
            @if outcome.verdict == Verdict::Accepted { (outcome.cpu_ms) } @else { b { (outcome.verdict) } }
        }
    }
}

fn history(problem: &ProblemReport) -> Markup {
    html! {
        @if !problem.changes.is_empty() {
            h3 { "Changed since the last run" }
            ul.remarks { @for change in &problem.changes { li {
                (plain(&change.submission))
                @if let Some(test) = &change.test { " on " (plain(test)) }
                ": " (badge(change.before)) " → " (badge(change.after))
            } } }
        }
        @if !problem.added.is_empty() {
            h3 { "Added tests" }
            ul.remarks { @for added in &problem.added { li {
                (plain(&added.test))
                @if !added.submission.is_empty() { " gives " (plain(&added.submission)) " " (badge(added.verdict)) }
                " " span.detail { (plain(added.files.join(", "))) }
            } } }
        }
    }
}

fn mutants(mutants: &Mutants) -> Markup {
    html! {
        h3 { "Mutants" }
        p { (mutants.summary()) }
        ul.remarks { @for group in &mutants.groups { li { (plain(group.summary())) } } }
        @for gap in &mutants.gaps {
            p {
                (badge(gap.verdict)) " " (plain(&gap.file)) ":" (gap.line) ", " (plain(&gap.change))
                @if let Some(group) = &gap.group { ", in " (plain(group)) }
                " " span.detail { (plain(gap.input.to_string_lossy())) }
            }
            pre { (gap.text.text) }
        }
    }
}

/// The compiler's message, or a run that the submission's rules do not permit.
fn surprise(submission: &SubmissionReport) -> Markup {
    html! {
        @if let Some(log) = &submission.compile_log {
            h3 { (badge(Verdict::CompileError)) " " (plain(&submission.name)) }
            (compile_log(log))
        }
        @if let Some(test) = &submission.surprise {
            h3 {
                (badge(test.outcome.verdict)) " " (plain(&submission.name)) " on " (plain(&test.name))
                " " span.detail { (plain(&test.outcome.detail)) }
            }
            @if let Some(seen) = &test.evidence { (evidence::show(seen)) }
        }
    }
}
