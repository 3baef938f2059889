//! `draw`, and the tree beside a failing input.

use crate::desk::Desk;

const FORK: &str = " 1\n┌┴─┐\n2  3\n";

#[test]
fn a_plain_edge_list_or_parent_list_needs_no_spec_however_it_was_saved() {
    let desk = Desk::new();
    for text in [
        "3\n1 2\n3 1\n",
        "3\n1 1\n",
        "\u{feff}3 \r\n1 2\r\n1 3",
        "3\n1\n1\n\n",
    ] {
        desk.write("a.in", text)
            .run("draw a.in")
            .exits(0)
            .says(FORK);
    }
    for text in ["3\n0 1\n2 0\n", "3\n0 0\n"] {
        desk.write("a.in", text)
            .run("draw a.in")
            .exits(0)
            .says(" 0\n┌┴─┐\n1  2\n");
    }
    desk.shell("echo 3 1 1 | hackwood draw").exits(0).says(FORK);
}

#[test]
fn any_other_file_is_told_what_to_pass() {
    let desk = Desk::new();
    for text in ["3\n1 2 5\n1 3 7\n", "4\n1 2\n2 3\n3 1\n", "", "9999999\n"] {
        desk.write("a.in", text)
            .run("draw a.in")
            .exits(2)
            .says("a.in")
            .says("--spec");
    }
    desk.write("a.in", "3\n")
        .run("draw a.in --spec 'n: 1..9'")
        .exits(2)
        .says("holds no tree");
    desk.run("draw a.in --spec 'n: 1..9; tree(n)'")
        .exits(2)
        .says("a.in: line");
    desk.write("a.in", "3 1 1")
        .run("draw a.in --out a.in")
        .exits(2)
        .says(".svg");
    assert_eq!(desk.read("a.in"), "3 1 1");
}

#[test]
fn a_spec_gives_weights_and_marks_and_tree_picks_a_test() {
    let desk = Desk::new();
    desk.write("a.in", "2\n1 2 70\n");
    let weighted = desk.run("draw a.in --spec 'n: 1..9; tree(n, weights: 1..99)'");
    weighted.exits(0).says("  1\n  │\n(70)\n  2\n");
    desk.write("a.in", "2\n1\nN\n2\n1 2\nWN\n");
    let second = desk.run("draw a.in -p tree-tac-toe --tree 2");
    second.exits(0).says("1:W\n │\n2:N\ntree 2 of 2");
    desk.run("draw a.in -p tree-tac-toe --tree 3")
        .exits(2)
        .says("holds 2 trees");
}

#[test]
fn a_million_vertices_past_the_bounds_make_a_small_svg() {
    let desk = Desk::new();
    let line =
        "hackwood gen -p moon --shape chain --set n=1000000 | hackwood draw -p moon -o a.svg";
    desk.shell(line).exits(0).says("1,000,000 vertices");
    let svg = desk.read("a.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        document
            .descendants()
            .any(|node| node.text() == Some("path of 999,997"))
    );
    assert!(svg.len() < 10_000);
}

#[test]
fn a_failing_tree_is_drawn_beside_its_input() {
    let desk = Desk::new();
    desk.c("a.c", "")
        .write("1.in", "3\n1 2\n1 3\n")
        .write("1.ans", "2\n");
    let ran = desk.run("test a.c 1.in --spec 'n: 1..9; tree(n)'");
    ran.exits(1)
        .says("  3       1\n  1 2    ┌┴─┐\n  1 3    2  3\n");
}
