//! Runs the package's own grader, which turns the results in a group into the group's.

use hackwood_checker::Verdict;

use super::scores;
use super::verification::Verification;
use crate::judge::{Trusted, Worker, fingerprints};
use crate::problem::grading::Grade;
use crate::report::ProblemReport;
use crate::{Error, Role};

/// The verdicts by the names that graders use.
const CODES: [(&str, Verdict); 6] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::TimeLimit),
    ("RTE", Verdict::RuntimeError),
    ("MLE", Verdict::MemoryLimit),
    ("OLE", Verdict::OutputLimit),
];

/// Gives each row its grades, if the package has a grader.
pub(super) fn run(work: &Verification, report: &mut ProblemReport) -> Result<(), Error> {
    let (Some(scoring), Some(tool)) = (&work.package.scoring, &work.package.grader) else {
        return Ok(());
    };
    let grader = Trusted::new(Role::Grader, tool);
    let Some(key) = work.survive("", fingerprints(work.machine, [&grader]))? else {
        return Ok(());
    };
    let grades = work.each("grading", &report.submissions, |runner, row| {
        let mut error = None;
        let grades = scores::grade(scoring, row, &report.tests, &mut |arguments, members| {
            let ask = || ask(&mut runner.worker, &grader, arguments, members);
            let grade = work.cache.recall(("grade", &key, arguments, members), ask);
            grade.map_err(|cause| error = Some(cause)).ok()
        });
        work.survive("", error.map_or(Ok(()), Err))?;
        Ok(grades)
    })?;
    for (row, grades) in report.submissions.iter_mut().zip(grades) {
        row.grades = grades;
    }
    Ok(())
}

fn ask(
    worker: &mut Worker,
    grader: &Trusted,
    arguments: &[String],
    members: &[Grade],
) -> Result<Grade, Error> {
    let line = |grade: &Grade| {
        // The format names only four verdicts, and the others are kinds of RTE.
        let code = CODES[..4]
            .iter()
            .find(|(_, verdict)| *verdict == grade.verdict);
        format!(
            "{} {:?}\n",
            code.map_or("RTE", |(code, _)| code),
            grade.score
        )
    };
    let input: String = members.iter().map(line).collect();
    let output = worker.filter(grader, arguments, input.as_bytes())?;
    let output = String::from_utf8_lossy(&output);
    parse(&output).ok_or_else(|| {
        let output = output.trim();
        let cause =
            format!("must print a verdict and a score, such as `AC 30`, and prints `{output:.60}`");
        grader.blame(cause, None)
    })
}

fn parse(output: &str) -> Option<Grade> {
    let [code, score] = Vec::from_iter(output.split_whitespace())[..] else {
        return None;
    };
    Some(Grade {
        verdict: CODES.iter().find(|(known, _)| *known == code)?.1,
        score: score.parse().ok().filter(|score: &f64| score.is_finite())?,
    })
}
