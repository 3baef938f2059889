//! Scores from testlib and CMS. Only full points are accepted; an output with fewer is wrong, and
//! keeps the points that it earned.

use hackwood_checker::printable;

use super::ruling::Ruling;
use crate::Error;
use crate::judge::trusted::last_line;
use crate::judge::{Case, Trusted, Worker};
use crate::problem::{Award, PointScale};

/// Polygon reads `_pc(n)` as n parts in this many.
const FULL_GRADE: f64 = 200.0;

fn number(text: &str) -> Option<f64> {
    let number = text.parse().ok();
    number.filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

fn of_fraction(part: f64, why: String) -> Ruling {
    if part >= 1.0 {
        Ruling::Right(None)
    } else {
        Ruling::Wrong(why, Some(Award::Fraction(part)))
    }
}

/// From the line `points 2.5 …`.
pub(super) fn of_quitp(line: &str, scale: Option<PointScale>) -> Ruling {
    let Some(scale) = scale else {
        return Ruling::Broken(format!(
            "it gives a score, and only the tests of a package with points can take one: {line}"
        ));
    };
    let said = line.strip_prefix("points ").unwrap_or_default();
    let Some(points) = said.split_whitespace().next().and_then(number) else {
        return Ruling::Broken(format!(
            "it gives a score, so it must print `points` and a number that is not negative: {line}"
        ));
    };
    let award = Some(Award::Points(points));
    match scale {
        PointScale::Percent => of_fraction(points / 100.0, line.into()),
        PointScale::OutOf(full) if points >= full => Ruling::Right(award),
        PointScale::OutOf(full) => Ruling::Wrong(format!("{line} (the test has {full})"), award),
    }
}

/// From the line `partially correct (50) …`.
pub(super) fn of_grade(line: &str, scale: Option<PointScale>) -> Ruling {
    let rest = line.strip_prefix("partially correct (");
    match scale.and_then(|_| number(rest?.split_once(')')?.0)) {
        Some(grade) => of_fraction(grade / FULL_GRADE, line.into()),
        None => Ruling::Wrong(line.into(), None),
    }
}

/// A CMS checker prints the score on standard output, and its reason on standard error.
pub(super) fn of_cms(stdout: &[u8], stderr: &[u8]) -> Ruling {
    let printed = printable(stdout[..stdout.len().min(300)].trim_ascii());
    let first = printed.lines().next().unwrap_or_default().trim();
    let Some(part) = number(first).filter(|&part| part <= 1.0) else {
        return Ruling::Broken(format!(
            "it must print a score from 0 to 1, and printed `{first:.40}`"
        ));
    };
    let reason = last_line(stderr);
    // CMS puts a stock sentence in the place of such a message.
    let why = if reason.is_empty() || reason.starts_with("translate:") {
        format!("score {part}")
    } else {
        format!("score {part}: {reason}")
    };
    of_fraction(part, why)
}

impl Ruling {
    /// An interactor has no jury's answer to score. So nothing shows what its 0 of 0 points means.
    pub(super) fn of_interactor(self, scale: Option<PointScale>) -> Ruling {
        if scale.is_some() && self == Ruling::Right(Some(Award::Points(0.0))) {
            return Ruling::Broken(
                "it gives 0 points on a test that has none, which may mean right or wrong; \
                 end with _ok or _wa there"
                    .into(),
            );
        }
        self
    }

    /// What is left of a pass with `points`, given the ruling on the jury's own answer.
    fn beside_jury(points: f64, full: f64, jury: &Ruling) -> Ruling {
        let award = Some(Award::Points(points));
        match jury {
            Ruling::Right(Some(Award::Points(best))) if points < *best => Ruling::Wrong(
                format!("points {points}, where the jury's answer gets {best}"),
                award,
            ),
            Ruling::Right(None) if full == 0.0 => Ruling::Wrong(
                format!("points {points}, where the jury's answer is plainly accepted"),
                award,
            ),
            _ => Ruling::Right(award),
        }
    }
}

impl Worker<'_> {
    /// Samples have 0 points, and so have most tests of a group that counts as a whole. Any score
    /// reaches that. So a pass by points must also be as good as the jury's answer.
    pub(super) fn compare_with_jury(
        &mut self,
        ruling: Ruling,
        checker: &Trusted,
        case: &Case,
        output: &[u8],
    ) -> Result<Ruling, Error> {
        match (&ruling, case.rules.point_scale, case.answer) {
            (
                &Ruling::Right(Some(Award::Points(points))),
                Some(PointScale::OutOf(full)),
                Some(answer),
            ) if answer != output => {
                let jury = self.ask_checker(checker, case, answer, answer)?;
                Ok(Ruling::beside_jury(points, full, &jury))
            }
            _ => Ok(ruling),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Award::{Fraction, Points};
    use super::PointScale::{OutOf, Percent};
    use super::*;

    /// Whether it passes, and its award. `None` if the checker is at fault.
    fn meaning(ruling: Ruling) -> Option<(bool, Option<Award>)> {
        match ruling {
            Ruling::Right(award) => Some((true, award)),
            Ruling::Wrong(_, award) => Some((false, award)),
            _ => None,
        }
    }

    #[test]
    fn only_full_points_pass() {
        let ten = Some(OutOf(10.0));
        for (line, scale, expected) in [
            ("points 10 good", ten, Some((true, Some(Points(10.0))))),
            ("points 9.5", ten, Some((false, Some(Points(9.5))))),
            ("points 100", Some(Percent), Some((true, None))),
            (
                "points 25",
                Some(Percent),
                Some((false, Some(Fraction(0.25)))),
            ),
            ("points 100", None, None),
            ("points nan", ten, None),
            ("points -1", ten, None),
            ("points points_info=a", ten, None),
            ("12 apples", ten, None),
        ] {
            assert_eq!(meaning(of_quitp(line, scale)), expected, "{line}");
        }
    }

    #[test]
    fn a_grade_earns_points_only_where_tests_have_them() {
        let grade = |n, scale| meaning(of_grade(&format!("partially correct ({n}) x"), scale));
        assert_eq!(
            grade(50, Some(Percent)),
            Some((false, Some(Fraction(0.25))))
        );
        assert_eq!(grade(200, Some(OutOf(3.0))), Some((true, None)));
        assert_eq!(grade(200, None), Some((false, None)));
    }

    #[test]
    fn on_a_test_with_no_points_the_jury_sets_the_mark() {
        let passes = |points, jury| meaning(Ruling::beside_jury(points, 0.0, &jury)).unwrap().0;
        let scored = || Ruling::Right(Some(Points(10.0)));
        assert!(passes(10.0, scored()));
        assert!(!passes(0.0, scored()));
        assert!(!passes(7.0, Ruling::Right(None)));
        let scale = Some(OutOf(0.0));
        assert_eq!(
            meaning(of_quitp("points 0", scale).of_interactor(scale)),
            None
        );
    }

    #[test]
    fn a_cms_checker_prints_a_score_from_0_to_1() {
        for (printed, expected) in [
            ("1.000\n", Some((true, None))),
            ("0.5\nmore\n", Some((false, Some(Fraction(0.5))))),
            ("0", Some((false, Some(Fraction(0.0))))),
            ("100\n", None),
            ("correct\n", None),
            ("", None),
        ] {
            assert_eq!(
                meaning(of_cms(printed.as_bytes(), b"")),
                expected,
                "{printed}"
            );
        }
    }
}
