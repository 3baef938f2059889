//! What the manual says of `gen --count` and `size=largest`.

use crate::desk::Desk;

fn printed(spec: &str, arguments: &str) -> String {
    let desk = Desk::new();
    desk.write("input.spec", spec);
    desk.shell(&format!("hackwood gen --spec input.spec {arguments} > out"))
        .exits(0);
    desk.read("out")
}

#[test]
fn count_steps_through_the_indices_of_one_seed() {
    let wide = |arguments: &str| printed("1..1e18", arguments);
    let one = |seed: u64, index: u64| wide(&format!("--recipe seed={seed},index={index}"));
    assert_ne!(one(7, 1), one(0, 1));
    assert_eq!(wide("--count 2 --seed 7"), one(7, 0) + &one(7, 1));
    assert_eq!(wide("--count 2 --recipe seed=7"), one(7, 0) + &one(0, 1));
    assert_eq!(printed("5..5", "--count 3"), "5\n5\n5\n");
}

#[test]
fn the_largest_size_gives_the_first_length_all_that_it_can_take() {
    let first_line = |spec: &str, choices: &str| {
        let input = printed(spec, &format!("--recipe size=largest{choices}"));
        input.lines().next().unwrap().to_owned()
    };
    let grid = "n: 1..99, m: 1..99; require n * m <= 100; grid(n, m, \"a\")";
    assert_eq!(first_line(grid, ""), "99 1");
    assert_eq!(first_line(grid, ",favour=balanced"), "10 10");
    let tests = "t: 1..9; repeat t { n: 1..5; ints(n, 1..9) }";
    assert_eq!(first_line(tests, ""), "1");
    assert_eq!(first_line(tests, ",tests=most"), "9");
    assert_eq!(first_line("t: 1..9; repeat t { 1..9 }", ""), "9");
}
