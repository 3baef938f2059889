//! `points`, with `distinct` and `no_three_in_line`.

use super::*;

pub(super) fn cross(a: &[i64], b: &[i64], c: &[i64]) -> i128 {
    let from_a = |point: &[i64], axis: usize| i128::from(point[axis] - a[axis]);
    from_a(b, 0) * from_a(c, 1) - from_a(b, 1) * from_a(c, 0)
}

/// Boxes as a spec writes them, each with the least and the greatest x and y.
pub(super) const BOXES: [(&str, [i64; 4]); 5] = [
    ("-1e18..1e18", [-E18, E18, -E18, E18]),
    ("1..100", [1, 100, 1, 100]),
    ("-2..3", [-2, 3, -2, 3]),
    ("-9..-8, 0..1e18", [-9, -8, 0, E18]),
    ("0..40, 5..7", [0, 40, 5, 7]),
];

const E18: i64 = 10i64.pow(18);

pub(super) fn is_in_box(input: &Lines, [left, right, bottom, top]: [i64; 4]) -> bool {
    let fits = |p: &Vec<i64>| {
        p.len() == 2 && (left..=right).contains(&p[0]) && (bottom..=top).contains(&p[1])
    };
    input.len() as i64 == 1 + input[0][0] && input[1..].iter().all(fits)
}

fn are_distinct(input: &Lines) -> bool {
    BTreeSet::from_iter(&input[1..]).len() == input.len() - 1
}

fn has_three_in_line(input: &Lines) -> bool {
    let p = &input[1..];
    (0..p.len()).any(|a| (0..a).any(|b| (0..b).any(|c| cross(&p[a], &p[b], &p[c]) == 0)))
}

fn is_general(input: &Lines) -> bool {
    are_distinct(input) && !has_three_in_line(input)
}

type Promise = fn(&Lines) -> bool;

const OPTIONS: [(&str, Promise); 3] = [
    ("", |_| true),
    (", distinct", are_distinct),
    (", no_three_in_line", is_general),
];

#[test]
fn drawn_points_are_legal() {
    for (option, holds) in OPTIONS {
        for (ranges, ends) in BOXES.into_iter().chain([("7..7", [7; 4])]) {
            let source = format!("n: 0..1e5; points(n, {ranges}{option})");
            assert_draws_legal(&source, &|input| is_in_box(input, ends) && holds(input));
        }
        let source = format!("n: 1..99; points(n, 1..n{option})");
        assert_draws_legal(&source, &|input| {
            is_in_box(input, [1, input[0][0], 1, input[0][0]]) && holds(input)
        });
    }
}

#[test]
fn conditions_on_coordinates_are_met() {
    let source = "p: points(3000, 1..1e9, distinct); require all(i in 1..3000: p[i][1] < p[i][2])";
    assert!(
        drawn(source, "seed=1")
            .iter()
            .all(|point| point[0] < point[1])
    );
}

#[test]
fn counts_adapt_to_the_box() {
    let most = |arguments: &str| {
        drawn(
            &format!("n: 1..2e5; points(n, {arguments})"),
            "size=largest",
        )
        .len()
            - 1
    };
    assert_eq!(most("1..300, 1..200, distinct"), 60_000);
    assert_eq!(most("1..4, no_three_in_line"), 8);
    assert_eq!(most("1..202, no_three_in_line"), 300);
    for side in 1..70 {
        let input = drawn(
            &format!("n: 1..999; points(n, 1..{side}, no_three_in_line)"),
            "size=largest",
        );
        assert!(input[0][0] >= side && is_general(&input), "{side}");
    }
    let error = spec("points(200, 1..100, no_three_in_line)").sample(&Recipe::new(1));
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("nothing fits `points(200")
    );
}

#[test]
fn families_have_their_patterns() {
    let family = |name: &str, n: u32| {
        drawn(
            &format!("points({n}, -1e9..1e9, distinct)"),
            &format!("points={name}"),
        )
    };
    let in_line = |p: &Lines| p.iter().all(|point| cross(&p[0], &p[1], point) == 0);
    let [row, column, slanted, thin] =
        ["row", "column", "slanted", "thin"].map(|name| family(name, 999));
    assert!(in_line(&row) && row[0][1] == row[1][1]);
    assert!(in_line(&column) && column[0][0] == column[1][0]);
    assert!(in_line(&slanted) && (0..2).all(|axis| slanted[0][axis] != slanted[1][axis]));
    assert!(
        !in_line(&thin)
            && thin
                .iter()
                .all(|point| cross(&thin[0], &thin[1], point).abs() < 999)
    );
    assert!(
        thin.iter()
            .any(|point| (point[0] - thin[0][0]).abs() > 100_000_000)
    );

    // A circle's centre is found from three of its points.
    let circle = family("circle", 5000);
    let square =
        |p: &[i64]| i128::from(p[0] - circle[0][0]).pow(2) + i128::from(p[1] - circle[0][1]).pow(2);
    let (a, b, c) = (&circle[0], &circle[1], &circle[2]);
    for d in &circle {
        let terms = [
            square(b) * cross(a, c, d),
            square(c) * cross(a, d, b),
            square(d) * cross(a, b, c),
        ];
        assert_eq!(terms.into_iter().fold(0, i128::wrapping_add), 0);
    }

    let convex = family("convex", 60);
    let is_side = |a: &Vec<i64>, b: &Vec<i64>| {
        convex
            .iter()
            .all(|c| c == a || c == b || cross(a, b, c) > 0)
    };
    assert!(convex.iter().all(|a| convex.iter().any(|b| is_side(a, b))));
    assert!(
        family("corners", 4)
            .concat()
            .iter()
            .all(|x| x.abs() == 1_000_000_000)
    );
    let columns = |p: Vec<Vec<i64>>, width: i64| {
        BTreeSet::from_iter(p.iter().map(|point| point[0] / width)).len()
    };
    assert_eq!(columns(family("lattice", 900), 1), 30);
    assert!(columns(family("clusters", 900), 1000) < 70);
}

#[test]
fn validators_and_listings_agree_with_the_checker() {
    let mut random = random();
    for (option, holds) in OPTIONS {
        let source = format!("n: 0..9; points(n, -1..1, 0..2{option})");
        let is_legal = |input: &Lines| is_in_box(input, [-1, 1, 0, 2]) && holds(input);
        let all = (0..4).flat_map(|n| fillings(&[n as i64], &vec![2; n], &[-1, 0, 1, 2]));
        assert_lists(&source, &is_legal, 8, all);
        let inputs = (0..600).map(|index| {
            let points = (0..index % 6).map(|_| vec![random(-1, 1), random(0, 2 + index % 7 / 6)]);
            text(&Vec::from_iter([vec![index % 6]].into_iter().chain(points)))
        });
        assert_judges(&source, &is_legal, inputs);
    }
}

#[test]
fn points_shrink_to_their_minimum() {
    let source = "n: 1..1e5; points(n, -1e9..1e9, distinct)";
    assert_eq!(
        minima(source, &are_distinct, &|input| input.len() > 3),
        ["3 / 0 0 / 0 1 / 1 0"]
    );
    assert_eq!(
        minima(source, &are_distinct, &has_three_in_line),
        ["3 / 0 0 / 0 1 / 0 -1"]
    );
    let source = "n: 1..1e3; points(n, 1..1e9, no_three_in_line)";
    assert_eq!(
        minima(source, &is_general, &|input| input.len() > 4),
        ["4 / 1 1 / 1 2 / 2 1 / 2 2"]
    );
}

#[test]
fn generators_print_the_points_or_a_legal_look_alike() {
    exported::assert_generators(&[
        ("points(50, -1e18..1e18, no_three_in_line)", "", true),
        (
            "points(40000, -1e9..1e9)",
            "points=lattice,order=ascending",
            true,
        ),
        ("points(20000, 1..150, 0..199, distinct)", "", false),
        ("points(1800, -1e18..1e18, no_three_in_line)", "", false),
    ]);
}

#[test]
fn mistakes_are_located_and_explained() {
    assert_faults(
        "n: 1..9; points(n, 0..9, 0..5, no_three_in_line)",
        &[
            (
                "2\n0 0\n9 6\n",
                "line 3, column 3: y of point 2 is 6, outside 0..5",
            ),
            (
                "3\n0 0\n1 2\n0 0\n",
                "line 4, column 1: point 3 is the same as point 1",
            ),
            (
                "4\n2 2\n1 0\n0 0\n1 1\n",
                "line 5, column 1: points 1, 3 and 4 lie on one line",
            ),
        ],
    );
    assert_refused(&[
        ("points(10, 1..3, distinct)", "too few points"),
        (
            "points(7, 1..3, no_three_in_line)",
            "three always lie on a line",
        ),
        ("points(2e4, 1..1e9, no_three_in_line)", "limit of 10,000"),
        ("points(2, 0..2e18)", "limit of 1e18"),
        ("points(2, 0..9, convex)", "`no_three_in_line`"),
        ("points(2, 0..9, 0..9, 0..9)", "`points(n, -1e9..1e9)`"),
    ]);
}
