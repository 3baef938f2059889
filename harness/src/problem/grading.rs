//! From the results on single tests to the verdict and the score of each group.

use std::collections::HashSet;

use hackwood_checker::Verdict;

use super::{Aggregation, Award, Group, GroupVerdict, Member, Scoring};

/// Scores that are this close are equal. Graders print six decimals.
const PRECISION: f64 = 1e-5;

/// A verdict with a score.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Grade {
    pub(crate) verdict: Verdict,
    pub(crate) score: f64,
}

/// The result on the test with this index, if it is known.
pub(crate) type Results<'a> = &'a dyn Fn(usize) -> Option<(Verdict, Option<Award>)>;

/// The package's grader: from its arguments and the members' grades to the group's, if it works.
pub(crate) type Grader<'a> = &'a mut dyn FnMut(&[String], &[Grade]) -> Option<Grade>;

/// Whether the first score is less than the second by more than a rounding error.
pub(crate) fn is_less(score: f64, other: f64) -> bool {
    score < other - PRECISION
}

impl Grade {
    fn failed(&self) -> bool {
        self.verdict != Verdict::Accepted
    }
}

impl Member {
    fn grade(&self, results: Results, groups: &[Option<Grade>]) -> Option<Grade> {
        let (index, accepted, rejected) = match *self {
            Member::Group(place) => return *groups.get(place)?,
            Member::Test {
                index,
                accepted,
                rejected,
            } => (index, accepted, rejected),
        };
        let (verdict, award) = results(index)?;
        let score = match award {
            Some(Award::Points(points)) => points,
            Some(Award::Fraction(part)) => part * accepted,
            None if verdict == Verdict::Accepted => accepted,
            None => rejected,
        };
        Some(Grade { verdict, score })
    }
}

impl Group {
    /// The members that count as far as is known, each with its grade if it has one.
    fn counted(&self, results: Results, groups: &[Option<Grade>]) -> Vec<(Member, Option<Grade>)> {
        let mut members = Vec::new();
        for member in &self.members {
            let grade = member.grade(results, groups);
            members.push((*member, grade));
            if self.stops_at_failure && grade.is_some_and(|grade| grade.failed()) {
                break;
            }
        }
        members
    }

    /// Whether any test that fails with no points leaves the group with none, wherever it stands.
    fn falls_with_any_test(&self) -> bool {
        let is_plain = |member: &Member| matches!(member, Member::Test { rejected: 0.0, .. });
        matches!(
            self.aggregation,
            Aggregation::Min | Aggregation::AllOrNothing(_)
        ) && !self.accepts_any
            && self.least_score.is_none_or(|least| least >= 0.0)
            && self.members.iter().all(is_plain)
    }

    fn has_fallen(&self, known: &[Grade]) -> bool {
        let is_fatal = |grade: &Grade| grade.failed() && grade.score == 0.0;
        self.falls_with_any_test() && known.iter().any(is_fatal)
    }

    /// The grade of the first required group that is known to have failed.
    fn obstacle(&self, groups: &[Option<Grade>]) -> Option<Grade> {
        let required = self.requires.iter();
        required
            .filter_map(|&place| *groups.get(place)?)
            .find(Grade::failed)
    }

    fn grade(&self, results: Results, groups: &[Option<Grade>], grader: Grader) -> Option<Grade> {
        if let Some(Grade { verdict, .. }) = self.obstacle(groups) {
            return Some(Grade {
                verdict,
                score: 0.0,
            });
        }
        let members = self.counted(results, groups);
        let known: Vec<Grade> = members.iter().filter_map(|(_, grade)| *grade).collect();
        let is_known = |&place: &usize| groups.get(place).is_some_and(Option::is_some);
        let is_whole = known.len() == members.len() && self.requires.iter().all(is_known);
        if !is_whole && !self.has_fallen(&known) {
            return None;
        }
        let Some(&last) = known.last() else {
            return Some(Grade {
                verdict: Verdict::Accepted,
                score: 0.0,
            });
        };
        let scores = known.iter().map(|grade| grade.score);
        let score = match &self.aggregation {
            Aggregation::Sum => scores.sum(),
            Aggregation::Average => scores.sum::<f64>() / known.len() as f64,
            Aggregation::Min => scores.fold(last.score, f64::min),
            Aggregation::Max => scores.fold(last.score, f64::max),
            Aggregation::AllOrNothing(_) if known.iter().any(Grade::failed) => 0.0,
            Aggregation::AllOrNothing(points) => *points,
            Aggregation::Last => {
                let verdict = self.verdict_of(&[last]);
                return Some(Grade { verdict, ..last });
            }
            Aggregation::Grader(arguments) => return grader(arguments, &known),
        };
        let verdict = self.verdict_of(&known);
        Some(Grade { verdict, score })
    }

    fn verdict_of(&self, members: &[Grade]) -> Verdict {
        use Verdict::*;
        let has = |verdict: &Verdict| members.iter().any(|grade| grade.verdict == *verdict);
        let worst_first = [
            RuntimeError,
            MemoryLimit,
            TimeLimit,
            OutputLimit,
            WrongAnswer,
        ];
        let failure = match self.verdict {
            _ if self.accepts_any && has(&Accepted) => None,
            GroupVerdict::AlwaysAccepted => None,
            GroupVerdict::WorstFailure => worst_first.into_iter().find(has),
            GroupVerdict::FirstFailure => {
                let first = members.iter().find(|grade| grade.failed());
                first.map(|grade| grade.verdict)
            }
        };
        failure.unwrap_or(Accepted)
    }
}

impl Scoring {
    /// For each group its grade, if the known results decide its score.
    pub(crate) fn grade(&self, results: Results, grader: Grader) -> Vec<Option<Grade>> {
        let mut grades = Vec::with_capacity(self.groups.len());
        for group in &self.groups {
            grades.push(group.grade(results, &grades, grader));
        }
        grades
    }

    /// The tests that may still change a score, in batches. The batches are best run in order,
    /// and the tests of one in any order.
    ///
    /// A group's verdict can depend on tests that its score does not depend on. `exact` asks for
    /// those too.
    pub(crate) fn open_tests(&self, results: Results, exact: bool) -> Vec<Vec<usize>> {
        let mut grades = Vec::with_capacity(self.groups.len());
        let mut batches = Vec::new();
        for group in &self.groups {
            let members = group.counted(results, &grades);
            let unknown = members.iter().filter_map(|member| match member {
                (Member::Test { index, .. }, None) => Some(*index),
                _ => None,
            });
            let unknown: Vec<usize> = unknown.collect();
            let grade = group.grade(results, &grades, &mut |_, _| None);
            let is_open = grade.is_none() || exact && group.obstacle(&grades).is_none();
            if is_open && group.stops_at_failure && (exact || !group.falls_with_any_test()) {
                batches.extend(unknown.into_iter().map(|index| vec![index]));
            } else if is_open && !unknown.is_empty() {
                batches.push(unknown);
            }
            grades.push(grade);
        }
        batches
    }

    /// Whether some group is graded by the package's own program.
    pub(crate) fn needs_grader(&self) -> bool {
        let mut groups = self.groups.iter();
        groups.any(|group| matches!(group.aggregation, Aggregation::Grader(_)))
    }

    /// The best score that the package states.
    pub(crate) fn stated_best(&self) -> Option<f64> {
        let whole = self.groups.last()?;
        match self.minimizes {
            true => whole.least_score,
            false => whole.most_score,
        }
    }

    /// The tests of the group at this place, and of the groups inside it.
    pub(crate) fn tests_in(&self, place: usize) -> HashSet<usize> {
        let (mut tests, mut seen, mut waiting) = (HashSet::new(), HashSet::new(), vec![place]);
        while let Some(group) = waiting.pop().and_then(|place| self.groups.get(place)) {
            for member in &group.members {
                match *member {
                    Member::Test { index, .. } => tests.extend([index]),
                    Member::Group(inner) => waiting.extend(seen.insert(inner).then_some(inner)),
                }
            }
        }
        tests
    }
}

#[cfg(test)]
mod tests;
