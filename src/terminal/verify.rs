//! What `verify` prints: for each problem a matrix, the time limit's window, and the findings.

use hackwood_checker::{ByteSize, Verdict};
use hackwood_harness::report::{
    Cell, Level, ProblemReport, SubmissionReport, VerifyReport, counted, seconds,
};

use super::{BAD, DOUBTFUL, FAINT, GOOD, STRONG, paint, plain, subtasks, verdict};

/// Submissions side by side; more go into a further block.
const COLUMNS: usize = 10;
const CELL_WIDTH: usize = 8;
/// With more tests, a problem with points is shown by subtask only.
const MOST_TESTS_BESIDE_SUBTASKS: usize = 60;
const MOST_CHANGES: usize = 20;

pub(crate) fn verify_report(report: &VerifyReport) -> String {
    let mut text: String = report
        .problems
        .iter()
        .map(|problem| describe(problem) + "\n")
        .collect();
    let width = report
        .problems
        .iter()
        .map(|problem| problem.name.chars().count())
        .max()
        .unwrap_or(0);
    for problem in &report.problems {
        text += &format!("{:width$}  {}\n", plain(&problem.name), summary(problem));
    }
    if let Some(shard) = report.shard {
        text +=
            &format!("this is part {shard}; only `merge` can tell whether all is as expected\n");
    }
    if report.interrupted {
        text += "interrupted: the results so far are kept for the next run\n";
    }
    text
}

fn describe(problem: &ProblemReport) -> String {
    let mut text = paint(STRONG, &problem.name);
    if !problem.fingerprint.is_empty() {
        let (tests, submissions) = (problem.test_count as u64, problem.submissions.len() as u64);
        let inferred = if problem.time_limit_inferred {
            " (inferred)"
        } else {
            ""
        };
        let (time, memory) = (
            seconds(problem.time_limit_ms),
            ByteSize(problem.memory_limit_kib.saturating_mul(1024)),
        );
        text += &format!(
            ": {}, {}, {time}{inferred}, {memory}",
            counted(tests, "test"),
            counted(submissions, "submission")
        );
    }
    text += "\n";
    let judged: Vec<_> = problem
        .submissions
        .iter()
        .filter(|row| row.verdict.is_some())
        .zip(1..)
        .collect();
    let is_whole = judged.iter().all(|(row, _)| !row.stopped_early);
    if problem.scoring.is_none() || is_whole && problem.tests.len() <= MOST_TESTS_BESIDE_SUBTASKS {
        text.extend(judged.chunks(COLUMNS).map(|block| matrix(problem, block)));
    }
    let mut labels = Vec::new();
    for (row, number) in &judged {
        let mark = match row.as_expected {
            Some(true) => paint(GOOD, "ok "),
            Some(false) => paint(BAD, "BAD"),
            None => paint(DOUBTFUL, "?  "),
        };
        let role = if row.reference {
            paint(FAINT, " (the reference)")
        } else {
            String::new()
        };
        let (number, name) = (format!("#{number}"), plain(&row.name));
        let verdict = row.verdict.map(verdict).unwrap_or_default();
        labels.push((*row, format!("{number:>3} {mark} {verdict} {name}{role}")));
    }
    text += &subtasks::table(problem, &labels);
    text += &window(problem);
    for change in problem.changes.iter().take(MOST_CHANGES) {
        let test = change
            .test
            .as_ref()
            .map_or(String::new(), |test| format!(" on {test}"));
        text += &line(
            paint(STRONG, "changed:"),
            &format!(
                "{}{test}: {}, and now {}",
                change.submission, change.before, change.after
            ),
        );
    }
    if problem.changes.len() > MOST_CHANGES {
        text += &line(
            paint(STRONG, "changed:"),
            &format!(
                "{} more, which --json lists",
                problem.changes.len() - MOST_CHANGES
            ),
        );
    }
    let (extremes, hacks): (Vec<_>, Vec<_>) = problem
        .added
        .iter()
        .partition(|added| added.submission.is_empty());
    if let [first, ..] = extremes[..] {
        let count = counted(extremes.len() as u64, "test");
        text += &line(
            paint(GOOD, "added:"),
            &format!(
                "{count} with extreme sizes, values and shapes, such as {}",
                first.test
            ),
        );
    }
    for added in hacks {
        let files = added.files.join(", ");
        text += &line(
            paint(GOOD, "added:"),
            &format!(
                "{}, on which {} gets {} ({files})",
                added.test, added.submission, added.verdict
            ),
        );
    }
    if let Some(mutants) = &problem.mutants {
        let lines = [mutants.summary()]
            .into_iter()
            .chain(mutants.groups.iter().map(|group| group.summary()));
        text.extend(lines.map(|summary| line(paint(STRONG, "mutants:"), &summary)));
    }
    for finding in &problem.findings {
        let label = match finding.level {
            _ if finding.incomplete => paint(BAD, "unchecked:"),
            Level::Error => paint(BAD, "error:"),
            Level::Fault => paint(BAD, "fault:"),
            Level::Warning => paint(DOUBTFUL, "warning:"),
            _ => paint(DOUBTFUL, "unchecked:"),
        };
        text += &line(label, &finding.text);
    }
    text
}

fn line(label: String, text: &str) -> String {
    format!(
        "  {label} {}\n",
        plain(text.trim_end()).replace('\n', "\n    ")
    )
}

/// A row for each test, as tests are many, and a column for each of these submissions.
fn matrix(problem: &ProblemReport, block: &[(&SubmissionReport, usize)]) -> String {
    const CORNER: &str = "CPU ms";
    let width = problem
        .tests
        .iter()
        .map(|test| test.name.chars().count())
        .fold(CORNER.len(), usize::max);
    let heads: String = block
        .iter()
        .map(|(_, number)| format!(" {:>CELL_WIDTH$}", format!("#{number}")))
        .collect();
    let mut text = format!("  {}\n", paint(FAINT, format!("{CORNER:width$}{heads}")));
    for (column, test) in problem.tests.iter().enumerate() {
        let cells: String = block
            .iter()
            .map(|(row, _)| cell(row.results.get(column).and_then(Option::as_ref)))
            .collect();
        text += &format!("  {:width$}{cells}\n", plain(&test.name));
    }
    text
}

fn cell(cell: Option<&Cell>) -> String {
    let padded = |text: String| format!(" {text:>CELL_WIDTH$}");
    match cell.map(|cell| (cell.outcome.verdict, cell.outcome.cpu_ms)) {
        None => padded("-".into()),
        Some((Verdict::Accepted, time)) => padded(time.to_string()),
        Some((Verdict::TimeLimit, _)) => paint(DOUBTFUL, padded(Verdict::TimeLimit.to_string())),
        Some((other, time)) => paint(BAD, padded(format!("{other} {time}"))),
    }
}

fn window(problem: &ProblemReport) -> String {
    let Some(window) = &problem.window else {
        return String::new();
    };
    let least = seconds(window.least_ms);
    let text = match window.most_ms {
        None => format!("at least {least}; no slow submission gives an upper bound"),
        Some(most) if most >= window.least_ms => format!(
            "from {least} to {}{}",
            seconds(most),
            if window.reaches_further {
                " or more"
            } else {
                ""
            }
        ),
        Some(_) if window.reaches_further => format!("at least {least}"),
        Some(most) => format!(
            "none keeps both margins: it would be at least {least} and at most {}",
            seconds(most)
        ),
    };
    line(paint(STRONG, "time limit:"), &text)
}

fn summary(problem: &ProblemReport) -> String {
    let count = |level| problem.count(level) as u64;
    let state = match (
        count(Level::Error) + count(Level::Fault),
        problem.cells().next(),
    ) {
        (0, _) if problem.is_incomplete() => paint(BAD, "incomplete"),
        (0, Some(_)) if problem.tests.len() < problem.test_count => {
            paint(GOOD, "sound in this part")
        }
        (0, Some(_)) => paint(GOOD, "sound"),
        (0, None) => paint(DOUBTFUL, "not judged"),
        _ => paint(BAD, "NOT SOUND"),
    };
    let kinds = [
        (Level::Error, "error"),
        (Level::Fault, "fault"),
        (Level::Warning, "warning"),
    ];
    let mut parts = vec![state];
    parts.extend(
        kinds
            .into_iter()
            .filter(|&(level, _)| count(level) > 0)
            .map(|(level, noun)| counted(count(level), noun)),
    );
    parts.extend(
        (count(Level::Unchecked) > 0).then(|| format!("{} unchecked", count(Level::Unchecked))),
    );
    let cached = problem.cells().filter(|cell| cell.cached).count();
    let stopped = problem.submissions.iter().filter(|row| row.stopped_early);
    let rest = match stopped
        .flat_map(|row| &row.results)
        .filter(|cell| cell.is_none())
        .count()
    {
        0 => String::new(),
        left => format!("; --all makes {left} more"),
    };
    format!(
        "{} ({}, {cached} of them cached{rest})",
        parts.join(", "),
        counted(problem.cells().count() as u64, "run")
    )
}
