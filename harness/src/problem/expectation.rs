//! What a package expects of its submissions: their verdicts, and their distance from the time limit.

use std::collections::BTreeSet;

use hackwood_checker::Verdict;
use serde::{Deserialize, Serialize};

use super::Scoring;
use super::glob::Glob;

pub(crate) const AC: &[Verdict] = &[Verdict::Accepted];
pub(crate) const WA: &[Verdict] = &[Verdict::WrongAnswer];
pub(crate) const TLE: &[Verdict] = &[Verdict::TimeLimit];
pub(crate) const MLE: &[Verdict] = &[Verdict::MemoryLimit];
/// Kattis has no verdict of its own for too much memory or output.
pub(crate) const RTE: &[Verdict] = &[
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
];

/// The factors between the time limit and the submissions' times.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Margins {
    /// The limit is at least this times the slowest run that must be in time.
    pub fast: f64,
    /// A submission that must be too slow takes at least this times the limit.
    pub slow: f64,
}

impl Default for Margins {
    fn default() -> Margins {
        Margins {
            fast: 2.0,
            slow: 1.5,
        }
    }
}

/// What a package expects of a submission on some tests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rule {
    /// A pattern for the names of the tests or of their groups; absent for all.
    pub tests: Option<String>,
    /// Every test gets one of these; empty if any verdict will do.
    pub permitted: Vec<Verdict>,
    /// Some test gets one of these; empty if none need.
    pub required: Vec<Verdict>,
    /// The checker says this on some test.
    pub message: Option<String>,
    /// Which end of the window these runs set.
    pub pace: Option<Pace>,
    /// The score lies in this range. It is that of each group that `tests` names, or else the total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<[f64; 2]>,
    /// The verdict of each such group, or of the whole problem, is one of these; empty for any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grade: Vec<Verdict>,
    /// The submission earns some points, and not all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The tests by name, where no pattern selects them. `tests` then only says what they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) named_tests: Option<BTreeSet<String>>,
}

/// How a submission's time must compare with the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Pace {
    /// It must be well within the limit.
    Fast,
    /// It must be well over the limit.
    Slow,
}

impl Rule {
    /// A rule for all tests, with the pace that its verdicts imply.
    pub(crate) fn new(permitted: &[&[Verdict]], required: &[&[Verdict]]) -> Rule {
        let mut rule = Rule {
            permitted: permitted.concat(),
            required: required.concat(),
            ..Rule::default()
        };
        rule.pace = rule.implied_pace();
        rule
    }

    pub(crate) fn implied_pace(&self) -> Option<Pace> {
        if self.required == TLE {
            Some(Pace::Slow)
        } else {
            (!self.permits(Verdict::TimeLimit)).then_some(Pace::Fast)
        }
    }

    /// The same verdicts, but the runs do not affect the time limit.
    pub(crate) fn untimed(self) -> Rule {
        Rule { pace: None, ..self }
    }

    /// The same rule for only these tests, which reports call `label`.
    pub(crate) fn only_for(self, label: String, tests: impl IntoIterator<Item = String>) -> Rule {
        Rule {
            tests: Some(label),
            named_tests: Some(tests.into_iter().collect()),
            ..self
        }
    }

    pub(crate) fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }

    pub(crate) fn is_all_accepted(&self) -> bool {
        self.tests.is_none() && self.permitted == AC
    }

    /// Whether it says anything about the verdicts on single tests.
    pub(crate) fn concerns_tests(&self) -> bool {
        !self.permitted.is_empty() || !self.required.is_empty() || self.message.is_some()
    }

    /// Whether it says anything about the result of a group or of the whole problem.
    pub(crate) fn concerns_groups(&self) -> bool {
        self.score.is_some() || !self.grade.is_empty() || self.partial
    }

    /// Tells by a test's name whether the rule applies to it.
    pub(crate) fn scope(&self) -> impl Fn(&str) -> bool + use<> {
        let glob = self.tests.as_deref().map(Glob::new);
        let named = self.named_tests.clone();
        move |name| match (&named, &glob) {
            (Some(named), _) => named.contains(name),
            (None, None) => true,
            (None, Some(glob)) => glob.as_ref().is_ok_and(|glob| glob.matches(name)),
        }
    }

    /// The places of the groups whose results it is about.
    pub(crate) fn groups(&self, scoring: &Scoring) -> Vec<usize> {
        let places = 0..scoring.groups.len();
        let Some(pattern) = &self.tests else {
            return Vec::from_iter(places.last());
        };
        let glob = Glob::new(pattern).ok();
        let is_named = |&place: &usize| {
            let name = &scoring.groups[place].name;
            !name.is_empty() && glob.as_ref().is_some_and(|glob| glob.names(name))
        };
        places.filter(is_named).collect()
    }
}
