//! The rules that package formats build their expected verdicts from.

use hackwood_checker::Verdict;

use super::glob::Glob;
use crate::report::{Pace, Rule};

pub(super) const AC: &[Verdict] = &[Verdict::Accepted];
pub(super) const WA: &[Verdict] = &[Verdict::WrongAnswer];
pub(super) const TLE: &[Verdict] = &[Verdict::TimeLimit];
pub(super) const MLE: &[Verdict] = &[Verdict::MemoryLimit];
/// Kattis has no verdict of its own for too much memory or output.
pub(super) const RTE: &[Verdict] = &[
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
];

impl Rule {
    /// A rule for all tests, with the pace that its verdicts imply.
    pub(super) fn new(permitted: &[&[Verdict]], required: &[&[Verdict]]) -> Rule {
        let mut rule = Rule {
            permitted: permitted.concat(),
            required: required.concat(),
            ..Rule::default()
        };
        rule.pace = rule.implied_pace();
        rule
    }

    pub(super) fn implied_pace(&self) -> Option<Pace> {
        if self.required == TLE {
            Some(Pace::Slow)
        } else {
            (!self.permits(Verdict::TimeLimit)).then_some(Pace::Fast)
        }
    }

    /// The same verdicts, with no bearing on the time limit.
    pub(super) fn untimed(self) -> Rule {
        Rule { pace: None, ..self }
    }

    pub(crate) fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }

    pub(crate) fn is_all_accepted(&self) -> bool {
        self.tests.is_none() && self.permitted == AC
    }

    /// Tells by a test's name whether the rule applies to it.
    pub(crate) fn scope(&self) -> impl Fn(&str) -> bool + use<> {
        let glob = self.tests.as_deref().map(Glob::new);
        move |name| match &glob {
            None => true,
            Some(glob) => glob.as_ref().is_ok_and(|glob| glob.matches(name)),
        }
    }
}
