//! Results as plain data. Their JSON form is a contract: keys are added, and never changed.

mod export;
mod html;
mod junit;
mod mutants;
mod run;
mod search;
mod tests;
mod verify;

pub use self::export::{Export, Unfinished};
pub use self::mutants::{Gap, GroupMutants, Mutants};
pub use self::run::{Evidence, Excerpt, Outcome, RunReport};
pub use self::search::{
    Costly, Disagreement, Failure, Growth, SearchReport, SolutionReport, Undefined,
};
pub use self::tests::{TestReport, TestResult};
pub use self::verify::{
    Addition, Cell, Change, Finding, GroupResult, Level, Overtime, ProblemReport, SubmissionReport,
    TestFacts, TreeFacts, VerifyReport, Window,
};
pub use crate::problem::{
    Aggregation, Award, Check, Group, GroupVerdict, Margins, Member, Pace, Rule, Scoring,
};
pub use crate::search::SearchKind;
pub use crate::text::{counted, grouped, points, seconds};

/// The version of every JSON object.
pub const FORMAT: u32 = 1;
