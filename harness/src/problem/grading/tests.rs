use hackwood_checker::Verdict::{self, Accepted, RuntimeError, TimeLimit, WrongAnswer};

use super::*;

const VERDICTS: [Verdict; 3] = [Accepted, WrongAnswer, TimeLimit];

fn group(aggregation: Aggregation, tests: std::ops::Range<usize>) -> Group {
    Group::subtask(
        "g".into(),
        aggregation,
        10.0,
        tests.map(|test| (test, 10.0)),
    )
}

fn total(scoring: &Scoring, results: &[Option<Verdict>]) -> Option<(Verdict, f64)> {
    let grades = scoring.grade(&|test| Some((results[test]?, None)), &mut |_, _| None);
    grades.last()?.map(|grade| (grade.verdict, grade.score))
}

#[test]
fn each_aggregation_gives_its_score() {
    let results = [Accepted, TimeLimit, Accepted, RuntimeError].map(Some);
    for (aggregation, stops_at_failure, score) in [
        (Aggregation::Sum, false, 20.0),
        (Aggregation::Sum, true, 10.0),
        (Aggregation::Average, false, 5.0),
        (Aggregation::Average, true, 5.0),
        (Aggregation::Min, false, 0.0),
        (Aggregation::Max, true, 10.0),
        (Aggregation::AllOrNothing(7.0), false, 0.0),
    ] {
        let scoring = Scoring::sum_of(vec![Group {
            stops_at_failure,
            ..group(aggregation, 0..4)
        }]);
        assert_eq!(total(&scoring, &results), Some((TimeLimit, score)));
    }
}

#[test]
fn each_way_of_combining_verdicts_gives_its_own() {
    let results = [WrongAnswer, Accepted, RuntimeError, TimeLimit].map(Some);
    for (verdict, accepts_any, expected) in [
        (GroupVerdict::FirstFailure, false, WrongAnswer),
        (GroupVerdict::WorstFailure, false, RuntimeError),
        (GroupVerdict::AlwaysAccepted, false, Accepted),
        (GroupVerdict::WorstFailure, true, Accepted),
    ] {
        let scoring = Scoring::sum_of(vec![Group {
            verdict,
            accepts_any,
            ..group(Aggregation::Sum, 0..4)
        }]);
        assert_eq!(total(&scoring, &results), Some((expected, 10.0)));
    }
}

#[test]
fn an_award_replaces_the_points_even_of_a_failed_test() {
    let scoring = Scoring::sum_of(vec![group(Aggregation::Sum, 0..3)]);
    let results = [
        (Accepted, Some(Award::Points(3.0))),
        (WrongAnswer, Some(Award::Fraction(0.25))),
        (Accepted, None),
    ];
    let grades = scoring.grade(&|test| Some(results[test]), &mut |_, _| None);
    assert_eq!(grades[1].unwrap().score, 15.5);
}

#[test]
fn a_group_scores_nothing_if_one_that_it_requires_fails_even_through_another() {
    let requiring = |test, place| Group {
        requires: vec![place],
        ..group(Aggregation::Min, test..test + 1)
    };
    let first = group(Aggregation::Min, 0..1);
    let scoring = Scoring::sum_of(vec![first, requiring(1, 0), requiring(2, 1)]);
    let results = [Some(WrongAnswer), Some(Accepted), None];
    assert_eq!(total(&scoring, &results), Some((WrongAnswer, 0.0)));
    assert_eq!(
        total(&scoring, &[None, Some(Accepted), Some(Accepted)]),
        None
    );
}

/// Every pair of rules for two groups that share a test, on every row of results. The open tests
/// run with the last of each batch first.
#[test]
fn the_open_tests_are_enough_to_give_the_score_of_all_tests() {
    let aggregations = [
        Aggregation::Sum,
        Aggregation::Min,
        Aggregation::Max,
        Aggregation::AllOrNothing(7.0),
    ];
    let rules = |choice: usize, tests| Group {
        stops_at_failure: choice & 4 > 0,
        accepts_any: choice & 8 > 0,
        ..group(aggregations[choice % 4].clone(), tests)
    };
    let mut left_out = 0;
    for choice in 0..512 {
        let second = Group {
            requires: Vec::from_iter((choice >= 256).then_some(0)),
            ..rules(choice / 16, 1..4)
        };
        let scoring = Scoring::sum_of(vec![rules(choice, 0..2), second]);
        for (row, exact) in (0..81).flat_map(|row| [(row, false), (row, true)]) {
            let all = [1, 3, 9, 27].map(|power| Some(VERDICTS[row / power % 3]));
            let mut known = [None; 4];
            loop {
                let open = scoring.open_tests(&|test| Some((known[test]?, None)), exact);
                let Some(&test) = open.first().and_then(|batch| batch.last()) else {
                    break;
                };
                known[test] = all[test];
            }
            let (early, full) = (total(&scoring, &known), total(&scoring, &all));
            assert_eq!(early.unwrap().1, full.unwrap().1, "{scoring:?} {all:?}");
            assert!(!exact || early == full, "{scoring:?} {all:?}");
            left_out += known.iter().filter(|known| known.is_none()).count();
        }
    }
    assert!(left_out > 50_000, "{left_out}");
}
