//! The table of submissions by subtask.

use hackwood_checker::Verdict;
use hackwood_harness::report::{GroupResult, ProblemReport, SubmissionReport, points};

use super::{BAD, DOUBTFUL, FAINT, GOOD, paint, plain};

/// Subtasks side by side; more go into a further block.
const COLUMNS: usize = 10;

/// A line for each of these submissions, with its label and then a column for each subtask.
pub(super) fn table(problem: &ProblemReport, rows: &[(&SubmissionReport, String)]) -> String {
    let Some((first, _)) = rows.first().filter(|(row, _)| !row.groups.is_empty()) else {
        return rows
            .iter()
            .map(|(_, label)| format!("  {label}\n"))
            .collect();
    };
    let places = Vec::from_iter(0..first.groups.len());
    let blocks = places.chunks(COLUMNS).map(|places| {
        let labels = rows.iter().map(|(_, label)| label.clone());
        let mut lines = padded([String::new()].into_iter().chain(labels).collect(), false);
        for &place in places {
            let results = Vec::from_iter(rows.iter().map(|(row, _)| row.groups.get(place)));
            let texts = results.iter().map(|result| describe(*result));
            let column = [heading(&first.groups[place])].into_iter().chain(texts);
            let verdicts = results.iter().map(|result| (*result)?.verdict);
            let verdicts = [None].into_iter().chain(verdicts);
            let cells = padded(column.collect(), true).into_iter().zip(verdicts);
            for (line, (text, verdict)) in lines.iter_mut().zip(cells) {
                let style = match verdict {
                    None => FAINT,
                    Some(Verdict::Accepted) => GOOD,
                    Some(Verdict::TimeLimit) => DOUBTFUL,
                    Some(_) => BAD,
                };
                *line += &format!("  {}", paint(style, text));
            }
        }
        if problem.scoring.is_some() && places.last() == Some(&(first.groups.len() - 1)) {
            let scores = rows
                .iter()
                .map(|(row, _)| row.score.map_or("-".into(), points));
            let column = [out_of("score", problem.full_score)]
                .into_iter()
                .chain(scores);
            for (line, text) in lines.iter_mut().zip(padded(column.collect(), true)) {
                *line += &format!("  {text}");
            }
        }
        String::from_iter(lines.iter().map(|line| format!("  {line}\n")))
    });
    blocks.collect()
}

fn padded(texts: Vec<String>, to_the_right: bool) -> Vec<String> {
    let shown = |text: &String| {
        anstream::adapter::strip_str(text)
            .to_string()
            .chars()
            .count()
    };
    let width = texts.iter().map(shown).max().unwrap_or(0);
    let pad = |text: &String| match (" ".repeat(width - shown(text)), to_the_right) {
        (blanks, true) => blanks + text,
        (blanks, false) => format!("{text}{blanks}"),
    };
    texts.iter().map(pad).collect()
}

fn out_of(name: &str, most: Option<f64>) -> String {
    match most.filter(|&most| most != 0.0) {
        Some(most) => format!("{name} ({})", points(most)),
        None => name.into(),
    }
}

fn heading(group: &GroupResult) -> String {
    let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
    out_of(&plain(name), group.most_score)
}

/// Such as `AC 30`, `WA` or `WA 12.5`.
fn describe(result: Option<&GroupResult>) -> String {
    match result.and_then(|result| Some((result.verdict?, result.score))) {
        None => "-".into(),
        Some((verdict, None | Some(0.0))) => verdict.to_string(),
        Some((verdict, Some(score))) => format!("{verdict} {}", points(score)),
    }
}
