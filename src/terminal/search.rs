//! What `stress`, `hack` and `shrink` print.

use std::path::Path;

use hackwood_checker::{ByteSize, Verdict};
use hackwood_harness::report::{
    Costly, Disagreement, Failure, Growth, SearchKind, SearchReport, SolutionReport, counted,
    grouped,
};

use super::compile::compile_error;
use super::evidence::{block, evidence};
use super::{DOUBTFUL, FAINT, STRONG, command_line, doubt, paint, plain, verdict, warnings};
use crate::context::Context;

/// `flags` are those with which `test` judges as the search did.
pub(crate) fn search_report(context: &Context, report: &SearchReport, flags: &[String]) -> String {
    let mut parts = match &report.solutions[..] {
        [only] => vec![solution(context, report, only, flags)],
        all => {
            let broken = all.iter().filter(|solution| {
                solution.verdict != Verdict::Accepted || solution.undefined.is_some()
            });
            broken
                .map(|one| solution(context, report, one, flags))
                .chain([table(report)])
                .collect()
        }
    };
    parts.extend(report.disagreements.iter().map(disagreement));
    let mut text = parts.join("\n");
    if report.command != SearchKind::Shrink && report.runs > 0 {
        if report
            .solutions
            .iter()
            .any(|solution| solution.verdict == Verdict::Accepted)
        {
            text += &fact("covered", &plain(&report.coverage));
        }
        let cases = if report.cases > report.runs {
            format!(" ({})", counted(report.cases, "case"))
        } else {
            String::new()
        };
        let shard = report
            .shard
            .map(|shard| format!(", part {shard}"))
            .unwrap_or_default();
        let end = if report.interrupted {
            ", interrupted"
        } else {
            ""
        };
        text += &fact(
            "search",
            &format!(
                "{}{cases} in {:.1} s, seed {}{shard}{end}",
                counted(report.runs, "run"),
                report.seconds,
                report.seed
            ),
        );
    }
    text + &warnings(&report.warnings)
}

/// The solution's verdict, or the label that replaces AC if the result is no pass.
fn standing(report: &SearchReport, solution: &SolutionReport) -> String {
    report
        .doubt(solution)
        .map_or_else(|| verdict(solution.verdict), doubt)
}

fn fact(label: &str, text: &str) -> String {
    format!("{} {text}\n", paint(FAINT, format!("{label:9}")))
}

fn solution(
    context: &Context,
    report: &SearchReport,
    solution: &SolutionReport,
    flags: &[String],
) -> String {
    let name = paint(STRONG, &solution.solution);
    if let Some(log) = &solution.compile_log {
        return compile_error(context, &solution.solution, log);
    }
    let Some(failure) = &solution.failure else {
        let outcome = match &solution.undefined {
            Some(found) => format!(
                "was not broken, but has undefined behaviour: {}",
                plain(&found.detail)
            ),
            None if report.inconclusive => "was not broken, but this is no pass".into(),
            None if report.command == SearchKind::Shrink => {
                "passes this input, so there is nothing to shrink".into()
            }
            None => "was not broken".into(),
        };
        let mut text = format!("{} {name} {outcome}\n", standing(report, solution));
        text.extend(solution.undefined.iter().map(|found| saved(&found.input)));
        if solution.checked_runs > 0 && solution.undefined.is_none() {
            let runs = counted(solution.checked_runs, "run");
            text += &fact("checked", &format!("no undefined behaviour in {runs}"));
        }
        text.extend(solution.unreached().map(|lines| fact("unreached", &lines)));
        text.extend(solution.slowest.iter().map(|costly| {
            cost(
                report,
                "slowest",
                format!(
                    "{} ms of {} ms",
                    costly.outcome.cpu_ms, report.time_limit_ms
                ),
                costly,
            )
        }));
        let memory = |costly: &Costly| {
            format!(
                "{} of {}",
                ByteSize(costly.outcome.memory_kib << 10),
                ByteSize(report.memory_limit_kib << 10)
            )
        };
        text.extend(
            solution
                .hungriest
                .iter()
                .map(|costly| cost(report, "memory", memory(costly), costly)),
        );
        text.extend(
            solution
                .growth
                .iter()
                .map(|growth| fact("growth", &grows(growth))),
        );
        return text;
    };
    let mut text = format!(
        "{} {name}: {}\n{}",
        verdict(solution.verdict),
        headline(failure),
        evidence(&failure.evidence, solution.verdict)
    );
    if failure.flaky {
        text += &fact(
            "flaky",
            "some fresh runs pass: look for uninitialised memory, randomness or a race",
        );
    }
    if failure.state_leaks {
        text += &fact(
            "cause",
            "each test passes alone, so state leaks between tests",
        );
    }
    let mut found = plain(&failure.found_by);
    if failure.tokens < failure.found_tokens {
        found += &format!(
            "; shrunk from {} to {}",
            grouped(failure.found_tokens),
            counted(failure.tokens, "token")
        );
    }
    if failure.smallest {
        found += match report.group {
            Some(_) => "; smallest: no input of the group with fewer tokens fails",
            None => "; smallest: no input with fewer tokens fails",
        };
    }
    text += &fact("found by", &found);
    let input = failure.input.to_string_lossy();
    text += &saved(&failure.input);
    text.extend(
        failure
            .generator
            .iter()
            .map(|path| fact("generator", &plain(path.display()))),
    );
    if input.is_empty() {
        return text;
    }
    let words = ["hackwood", "test", &solution.solution, &input]
        .into_iter()
        .chain(flags.iter().map(String::as_str));
    text + &fact("replay", &command_line(words))
}

fn saved(path: &Path) -> String {
    match path == Path::new("") {
        true => String::new(),
        false => fact("saved", &plain(path.display())),
    }
}

fn headline(failure: &Failure) -> String {
    let detail = plain(&failure.outcome.detail);
    match failure.margin {
        Some(margin) if margin >= 1.5 => format!("{detail}; at least {margin}× the limit"),
        Some(margin) => format!("{detail}; {margin:.2}× the limit"),
        None => detail,
    }
}

fn cost(report: &SearchReport, label: &str, amount: String, costly: &Costly) -> String {
    let text = fact(label, &format!("{amount} on {}", plain(&costly.found_by)));
    let recipe = costly.recipe.iter().map(|recipe| {
        let group = report.group.iter().flat_map(|name| ["--group", name]);
        let words = ["gen", "--recipe", recipe].into_iter().chain(group);
        fact("", &paint(FAINT, command_line(words)))
    });
    text + &recipe.collect::<String>()
}

fn grows(growth: &Growth) -> String {
    let name = plain(&growth.length);
    let points: Vec<String> = growth
        .points
        .iter()
        .map(|(size, ms)| format!("{ms:.0} ms at {}", grouped(*size)))
        .collect();
    match growth.exponent {
        Some(exponent) => format!("about {name}^{exponent:.1}: {}", points.join(", ")),
        None => format!("too quick to tell: {}", points.join(", ")),
    }
}

fn table(report: &SearchReport) -> String {
    let width = report
        .solutions
        .iter()
        .map(|one| plain(&one.solution).chars().count())
        .max()
        .unwrap_or(0);
    let row = |one: &SolutionReport| {
        let about = match (&one.failure, &one.slowest) {
            (Some(failure), _) => {
                format!(
                    "{}{}",
                    plain(failure.input.display()),
                    if failure.flaky { " (flaky)" } else { "" },
                )
            }
            (None, Some(slowest)) => format!(
                "not broken; at worst {} ms, on {}",
                slowest.outcome.cpu_ms,
                plain(&slowest.found_by)
            ),
            (None, None) if one.compile_log.is_some() => "does not compile".into(),
            (None, None) => "not broken".into(),
        };
        format!(
            "{} {:width$}  {about}\n",
            standing(report, one),
            plain(&one.solution)
        )
    };
    report.solutions.iter().map(row).collect()
}

fn disagreement(found: &Disagreement) -> String {
    let mut text = format!(
        "{}\n{}",
        paint(DOUBTFUL, "the solutions disagree"),
        block("input", &found.text, &[])
    );
    text.extend(
        found
            .camps
            .iter()
            .map(|(names, output)| block(&names.join(", "), output, &[])),
    );
    text + &saved(&found.input)
}
