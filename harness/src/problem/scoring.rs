//! Groups of tests, and how their results add up to a score. Every format's rules are stated in
//! these terms.

use serde::{Deserialize, Serialize};

/// How a problem gives points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scoring {
    /// Each comes after the groups that it holds or requires. The last is the whole problem.
    pub groups: Vec<Group>,
    /// Whether a lower score is the better one.
    pub minimizes: bool,
}

/// Tests or other groups that get a verdict and a score together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// Such as `secret/small`. It is empty for the whole problem.
    pub name: String,
    /// Whether reports show it as a subtask.
    pub listed: bool,
    /// In the order in which the judge runs them. A test may be in several groups.
    pub members: Vec<Member>,
    /// How the members' scores give the group's.
    pub aggregation: Aggregation,
    /// How the members' verdicts give the group's.
    pub verdict: GroupVerdict,
    /// Whether one accepted member makes the group accepted.
    pub accepts_any: bool,
    /// Whether the members after the first failed one do not count.
    pub stops_at_failure: bool,
    /// The group scores 0 unless these groups are accepted. Each is a place in [`Scoring::groups`].
    pub requires: Vec<usize>,
    /// Whether the checker must give a score to each test that it accepts.
    pub scored_by_checker: bool,
    /// No submission may score less.
    pub least_score: Option<f64>,
    /// No submission may score more.
    pub most_score: Option<f64>,
}

/// A part of a group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Member {
    /// A test. An [`Award`] from the checker replaces its points.
    Test {
        /// Its place among the package's tests.
        index: usize,
        /// The points if it is accepted.
        accepted: f64,
        /// The points if it is not.
        rejected: f64,
    },
    /// A group, by its place in [`Scoring::groups`].
    Group(usize),
}

/// How scores are combined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aggregation {
    /// Their sum.
    #[default]
    Sum,
    /// Their mean.
    Average,
    /// The least.
    Min,
    /// The greatest.
    Max,
    /// These points if every member is accepted, and otherwise none.
    AllOrNothing(f64),
    /// The score and the verdict of the last member.
    Last,
    /// The package's grader gives the score and the verdict. It gets these arguments.
    Grader(Vec<String>),
}

/// How verdicts are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GroupVerdict {
    /// That of the first failed member.
    #[default]
    FirstFailure,
    /// The first of RE, MLE, TLE, OLE and WA that a member has.
    WorstFailure,
    /// AC, whatever the members have.
    AlwaysAccepted,
}

/// The score that a checker or an interactor gave to one run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Award {
    /// This many points.
    Points(f64),
    /// This part of the test's points, from 0 to 1.
    Fraction(f64),
}

impl Scoring {
    /// The sum of these subtasks. Each must come after those that it requires.
    pub(crate) fn sum_of(mut subtasks: Vec<Group>) -> Scoring {
        let whole = Group {
            members: (0..subtasks.len()).map(Member::Group).collect(),
            most_score: subtasks.iter().map(|group| group.most_score).sum(),
            ..Group::default()
        };
        subtasks.push(whole);
        Scoring {
            groups: subtasks,
            minimizes: false,
        }
    }
}

impl Group {
    /// A subtask that is worth `most_score`. Each test comes with the points that it earns.
    pub(crate) fn subtask(
        name: String,
        aggregation: Aggregation,
        most_score: f64,
        tests: impl IntoIterator<Item = (usize, f64)>,
    ) -> Group {
        let member = |(index, accepted)| Member::Test {
            index,
            accepted,
            rejected: 0.0,
        };
        Group {
            name,
            listed: true,
            members: tests.into_iter().map(member).collect(),
            aggregation,
            most_score: Some(most_score),
            ..Group::default()
        }
    }
}
