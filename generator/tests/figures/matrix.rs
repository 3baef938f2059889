//! `matrix`, with `symmetric` and `diagonal`.

use super::*;

const PLAIN: &str = "n: 0..500, m: 0..500; matrix(n, m, -1..2)";
const DISTANCES: &str = "n: 0..500; matrix(n, n, 1..2, symmetric, diagonal: 0)";

fn is_plain(input: &Lines) -> bool {
    let is_row = |row: &Vec<i64>| {
        row.len() as i64 == input[0][1] && row.iter().all(|x| (-1..=2).contains(x))
    };
    input.len() as i64 == 1 + input[0][0] && input[1..].iter().all(is_row)
}

fn is_symmetric(input: &Lines) -> bool {
    let (n, a) = (input[0][0] as usize, &input[1..]);
    let is_square = a.len() == n && a.iter().all(|row| row.len() == n);
    is_square && (0..n).all(|r| (0..n).all(|c| a[r][c] == a[c][r]))
}

fn is_distances(input: &Lines) -> bool {
    let fits = |r: usize, c: usize| if r == c { 0..=0 } else { 1..=2 }.contains(&input[1 + r][c]);
    is_symmetric(input) && (0..input.len() - 1).all(|r| (0..=r).all(|c| fits(r, c)))
}

fn sum(input: &Lines) -> i64 {
    input[1..].iter().flatten().sum()
}

#[test]
fn drawn_matrices_are_legal() {
    assert_draws_legal(PLAIN, &is_plain);
    assert_draws_legal(DISTANCES, &is_distances);
    assert_draws_legal(
        "n: 1..99; a: matrix(n, n, {-3, 1, 5..9}, symmetric, diagonal: 0); require sum(a) <= 9",
        &|input| is_symmetric(input) && sum(input) <= 9 && !input[1..].concat().contains(&2),
    );
    assert_draws_legal(
        "n: 1..99; a: matrix(n, n, -1e9..1e9, symmetric); require sum(a) == 7",
        &|input| is_symmetric(input) && sum(input) == 7,
    );
    assert_draws_legal(
        "n: 1..99; a: matrix(n, n, 0..1e9, symmetric, diagonal: 0); require sum(a) <= 999 and max(a) < 50",
        &|input| {
            is_symmetric(input) && sum(input) <= 999 && input[1..].concat().iter().all(|&x| x < 50)
        },
    );
}

#[test]
fn a_budget_does_not_limit_rows_that_hold_nothing() {
    let source = "n: 1..9, m: 0..9; a: matrix(n, m, 1..9); require sum(a) <= 3";
    assert_eq!(drawn(source, "size=largest")[0], [9, 0]);
}

#[test]
fn values_follow_the_chosen_path() {
    let laid = |path: &str| {
        let recipe = format!("values=consecutive,cells={path}");
        text(&drawn("matrix(3, 4, 0..99)", &recipe))
    };
    assert_eq!(laid("columns"), "0 3 6 9\n1 4 7 10\n2 5 8 11\n");
    assert_eq!(laid("snake"), "0 1 2 3\n7 6 5 4\n8 9 10 11\n");
    assert_eq!(laid("spiral"), "0 1 2 3\n9 10 11 4\n8 7 6 5\n");
    assert_eq!(laid("diagonals"), "0 1 3 6\n2 4 7 9\n5 8 10 11\n");
}

#[test]
fn validators_and_listings_agree_with_the_checker() {
    let squares = |n: usize| fillings(&[n as i64], &vec![n; n], &[0, 1, 2, 3]);
    assert_lists(DISTANCES, &is_distances, 10, (0..3).flat_map(squares));
    let rectangles = (0..9).flat_map(|i| {
        fillings(
            &[i / 3, i % 3],
            &vec![i as usize % 3; i as usize / 3],
            &[-2, -1, 2],
        )
    });
    assert_judges(PLAIN, &is_plain, rectangles.map(|input| text(&input)));
    let mut random = random();
    let damaged = (0..200).map(|seed| {
        let mut input = drawn(DISTANCES, &format!("seed={seed},size=3"));
        input[random(1, 3) as usize][random(0, 2) as usize] = random(0, 3);
        text(&input)
    });
    assert_judges(DISTANCES, &is_distances, damaged);
}

#[test]
fn matrices_shrink_to_their_minimum() {
    let has_negative = |input: &Lines| {
        input[1..]
            .iter()
            .any(|row| row.iter().skip(1).any(|&x| x < 0))
    };
    assert_eq!(minima(PLAIN, &is_plain, &has_negative), ["1 2 / 0 -1"]);
    let has_both = |input: &Lines| [1, 2].iter().all(|x| input[1..].concat().contains(x));
    assert_eq!(
        minima(DISTANCES, &is_distances, &has_both),
        ["3 / 0 1 1 / 1 0 2 / 1 2 0"]
    );
}

#[test]
fn generators_print_the_matrix_or_a_legal_look_alike() {
    let wide = "n: 1..300; k: 5..1e9; matrix(n, n, 1..k, symmetric, diagonal: -k)";
    exported::assert_generators(&[
        (PLAIN, "size=9", true),
        (wide, "size=9", true),
        (wide, "size=largest", false),
    ]);
}

#[test]
fn mistakes_are_located_and_explained() {
    assert_faults(
        DISTANCES,
        &[
            (
                "2\n0 1\n2 0\n",
                "line 3, column 1: the matrix is not symmetric: row 2, column 1 is 2, but",
            ),
            (
                "2\n0 1\n1 1\n",
                "line 3, column 3: row 2, column 2 of the matrix is 1, not 0",
            ),
            (
                "2\n0\n",
                "line 2, column 2: expected an integer (row 1, column 2 of the matrix)",
            ),
        ],
    );
    assert_refused(&[
        (
            "n: 1..9, m: 1..9; matrix(n, m, 0..9, symmetric)",
            "needs a square matrix",
        ),
        ("matrix(2, 3, 0..9, diagonal: 0)", "needs a square matrix"),
        ("matrix(2, 2, 0..9, diagonal)", "`diagonal: ...`"),
        ("matrix(2, 0..9)", "`matrix(n, m, 0..9)`"),
        ("ints(2, 3, 0..9)", "`matrix(2, 3, 0..9)`"),
    ]);
}
