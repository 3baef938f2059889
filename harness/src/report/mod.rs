//! Results as plain data. Their JSON form is a contract: keys are added, and never changed.

mod export;
mod html;
mod junit;
mod run;
mod search;
mod tests;
mod verify;

pub use self::export::{Export, Unfinished};
pub use self::run::{Evidence, Excerpt, Outcome};
pub use self::search::{
    Costly, Disagreement, Failure, Growth, SearchKind, SearchReport, SolutionReport,
};
pub use self::tests::{TestReport, TestResult};
pub use self::verify::{
    Addition, Cell, Change, Check, Finding, Level, Margins, Overtime, Pace, ProblemReport, Rule,
    SubmissionReport, TestFacts, TreeFacts, VerifyReport, Window,
};

/// The version of every JSON object.
pub const FORMAT: u32 = 1;

/// `41000` as `41,000`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// `1 run`, `2,000 runs`.
pub fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

/// `1500` milliseconds as `1.5 s`.
pub fn seconds(milliseconds: u64) -> String {
    format!("{} s", milliseconds as f64 / 1000.0)
}
