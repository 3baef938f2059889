//! `polygon`, with each of its options.

use super::points::{BOXES, cross, is_in_box};
use super::*;

const OPTIONS: [&str; 5] = [
    "",
    ", strict",
    ", convex",
    ", collinear, clockwise",
    ", convex, collinear, either_direction",
];

fn is_on(a: &[i64], b: &[i64], p: &[i64]) -> bool {
    cross(a, b, p) == 0 && (0..2).all(|i| a[i].min(b[i]) <= p[i] && p[i] <= a[i].max(b[i]))
}

fn doubled_area(ring: &Lines) -> i128 {
    ring.windows(2)
        .map(|two| cross(&ring[0], &two[0], &two[1]))
        .sum()
}

fn turns(ring: &Lines) -> Vec<i128> {
    let at = |index: usize| &ring[index % ring.len()];
    Vec::from_iter((0..ring.len()).map(|i| cross(at(i), at(i + 1), at(i + 2)).signum()))
}

/// Tests each side against every vertex and every other side.
fn is_polygon(input: &Lines, options: &str) -> bool {
    let (ring, n) = (&input[1..], input.len() - 1);
    let sides = || (0..n).map(|i| (i, &ring[i], &ring[(i + 1) % n]));
    let splits = |a, b, c, d| cross(a, b, c).signum() * cross(a, b, d).signum() < 0;
    let is_simple = sides().all(|(i, a, b)| {
        sides().all(|(j, c, d)| {
            let is_end = j == i || j == (i + 1) % n;
            (is_end || !is_on(a, b, c)) && !(splits(a, b, c, d) && splits(c, d, a, b))
        })
    });
    let has = |option| options.contains(option);
    n >= 3 && is_simple && {
        let way = doubled_area(ring).signum();
        (has("either") || way == if has("clockwise") { -1 } else { 1 })
            && (has("collinear") || !has("convex") && !has("strict") || !turns(ring).contains(&0))
            && (!has("convex")
                || sides().all(|(_, a, b)| ring.iter().all(|c| cross(a, b, c) * way >= 0)))
    }
}

#[test]
fn drawn_polygons_are_legal() {
    for options in OPTIONS {
        for (ranges, ends) in BOXES {
            let source = format!("n: 0..1e5; polygon(n, {ranges}{options})");
            assert_draws_legal(&source, &|input| {
                is_in_box(input, ends) && is_polygon(input, options)
            });
        }
        let source = format!("n: 3..99; polygon(n, 1..n, 0..n/3{options})");
        assert_draws_legal(&source, &|input| is_polygon(input, options));
    }
}

#[test]
fn every_count_up_to_the_most_fits_every_small_box() {
    for options in OPTIONS {
        for (width, height) in (1..7).flat_map(|width| (1..7).map(move |height| (width, height))) {
            let spec = spec(&format!(
                "n: 3..99; polygon(n, 0..{width}, 0..{height}{options})"
            ));
            for n in 3..=draw(&spec, &Recipe::new(1).sized(Size::Largest))[0][0] {
                let input = draw(&spec, &Recipe::new(1).sized(Size::UpTo(n as u64)));
                assert!(
                    input[0][0] == n && is_polygon(&input, options),
                    "{}",
                    spec.source()
                );
            }
        }
    }
}

#[test]
fn counts_adapt_to_the_box() {
    let most = |arguments: &str| {
        drawn(
            &format!("n: 3..2e5; polygon(n, {arguments})"),
            "size=largest",
        )[0][0]
    };
    assert_eq!(most("0..3, convex"), 8);
    assert_eq!(most("0..100, convex"), 76);
    assert_eq!(most("0..100, convex, collinear"), 400);
    assert_eq!(most("0..100, strict"), 10_002);
    assert_eq!(most("1..100"), 10_000);
    assert_eq!(most("-1e9..1e9, convex"), 200_000);
    let error = spec("polygon(150, 0..100, convex)").sample(&Recipe::new(1));
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("nothing fits `polygon(150")
    );
}

#[test]
fn families_have_their_shapes() {
    let family = |name: &str| {
        drawn(
            "polygon(1000, -1e9..1e9, collinear)",
            &format!("polygon={name}"),
        )
    };
    let count = |name: &str, turn: i128| {
        turns(&family(name))
            .iter()
            .filter(|&&own| own == turn)
            .count()
    };
    assert!(
        ["convex", "circle", "parallel"]
            .iter()
            .all(|name| count(name, 1) == 1000)
    );
    assert!(
        ["random", "star", "comb", "spiral", "zigzag"]
            .iter()
            .all(|name| count(name, -1) > 300)
    );
    assert!(count("collinear", 0) > 0);
    assert!(
        family("axis-parallel")
            .windows(2)
            .all(|two| two[0][0] == two[1][0] || two[0][1] == two[1][1])
    );
    assert!(doubled_area(&family("thin")) < 2000);
    // How many sides an axis crosses at least.
    let crossings = |name: &str, pick: fn(usize, usize) -> usize| {
        let [x, y] = [0, 1].map(|axis| {
            family(name)
                .windows(2)
                .filter(|two| (two[0][axis] < 0) != (two[1][axis] < 0))
                .count()
        });
        pick(x, y)
    };
    assert!(crossings("comb", usize::max) > 990 && crossings("spiral", usize::min) > 450);
    assert!(crossings("star", usize::max) < 100);
}

#[test]
fn validators_and_listings_agree_with_the_checker() {
    let mut random = random();
    for options in OPTIONS {
        let is_legal = |input: &Lines| is_polygon(input, options);
        let all = (0..5).flat_map(|n| fillings(&[n as i64], &vec![2; n], &[0, 1, 2]));
        assert_lists(
            &format!("n: 0..9; polygon(n, 0..2{options})"),
            &is_legal,
            10,
            all,
        );

        // A legal polygon with one vertex moved is often only just legal, or only just not.
        let source = format!("n: 3..30; polygon(n, 0..6{options})");
        let spec = spec(&source);
        let damaged = (0..1200).map(|index| {
            let mut input = draw(&spec, &Recipe::new(1).swarm(&spec, index));
            let vertex = random(1, input[0][0]) as usize;
            input[vertex] = Vec::from_iter(
                input[vertex]
                    .iter()
                    .map(|x| (x + random(-2, 2)).clamp(0, 6)),
            );
            text(&input)
        });
        assert_judges(&source, &is_legal, damaged);
    }
}

#[test]
fn polygons_shrink_to_their_minimum() {
    let shrunk = |options: &str, fails: Checker| {
        let source = format!("n: 3..1e5; polygon(n, 0..1e9{options})");
        minima(&source, &|input| is_polygon(input, options), fails)
    };
    assert_eq!(shrunk("", &|_| true), ["3 / 0 0 / 1 0 / 0 1"]);
    assert_eq!(shrunk(", clockwise", &|_| true), ["3 / 0 0 / 0 1 / 1 0"]);
    assert_eq!(
        shrunk(", convex", &|input| input.len() > 4),
        ["4 / 0 0 / 1 0 / 1 1 / 0 1"]
    );
    let concave = shrunk("", &|input| turns(&input[1..]).contains(&-1));
    assert!(
        concave
            .iter()
            .all(|text| text.starts_with("4 /") && text.len() == 25),
        "{concave:?}"
    );
}

#[test]
fn generators_print_the_polygon_or_a_legal_look_alike() {
    exported::assert_generators(&[
        ("polygon(500, -1e9..1e9)", "", true),
        ("polygon(30001, -1e9..1e9, convex)", "", false),
        ("polygon(9001, -1e18..1e18, clockwise)", "", false),
        (
            "n: 3..1e5; polygon(n, 0..1e6, convex, clockwise)",
            "size=largest",
            false,
        ),
        (
            "repeat 500 { n: 3..99; polygon(n, 0..2, 0..99) }",
            "",
            false,
        ),
        (
            "repeat 1500 { n: 3..99; polygon(n, 0..4, 0..5, collinear) }",
            "",
            false,
        ),
        ("polygon(50, -1e9..1e9); points(9000, -1e9..1e9)", "", false),
    ]);
}

#[test]
fn mistakes_are_located_and_explained() {
    assert_faults(
        "n: 0..9; polygon(n, 0..9, convex)",
        &[
            (
                "2\n0 0\n1 1\n",
                "line 2, column 1: a polygon needs at least three",
            ),
            (
                "3\n0 0\n0 1\n1 0\n",
                "line 2, column 1: the polygon goes clockwise",
            ),
            (
                "4\n0 0\n1 0\n2 0\n0 1\n",
                "line 3, column 1: vertex 2 lies in line",
            ),
            (
                "4\n0 0\n3 0\n1 1\n0 3\n",
                "line 4, column 1: vertex 3 points inward",
            ),
            (
                "4\n0 0\n1 1\n1 0\n0 1\n",
                "line 4, column 1: the polygon is not simple: the side from vertex 3 to 4 meets",
            ),
        ],
    );
    assert_refused(&[
        ("polygon(2, 0..9)", "at least three"),
        ("polygon(21, 0..9, convex)", "too small"),
        ("polygon(3, 0..9, clockwise, either_direction)", "drop one"),
        ("polygon(3, 0..9, simple)", "drop it"),
    ]);
}
