//! tree-tac-toe.

use crate::trees::{Tree, free_by_size};
use crate::{agreed, explained, solved};
use hackwood_solver::Game::TreeTacToe;

fn is_legal(tree: &Tree, is_white: impl Fn(usize) -> bool) -> bool {
    let whites: Vec<usize> = (0..tree.size()).filter(|&v| is_white(v)).collect();
    let white_neighbours = |vertex| tree.neighbours(vertex).filter(|&v| is_white(v)).count();
    whites.len() < tree.size() && whites.iter().all(|&v| white_neighbours(v) < 2)
}

fn packed(tests: &[String]) -> String {
    format!("{}\n{}", tests.len(), tests.concat())
}

#[test]
fn patterns_agree_with_minimax_on_every_legal_colouring_and_the_rest_are_refused() {
    let (mut counts, mut colourings, mut draws) = (Vec::new(), Vec::new(), Vec::new());
    for trees in free_by_size().take(10) {
        let mut tests = Vec::new();
        for tree in &trees {
            for white in 0..1 << tree.size() {
                let is_white = |vertex: usize| white >> vertex & 1 == 1;
                let test = tree.tree_tac_toe(is_white);
                if is_legal(tree, is_white) {
                    tests.push(test);
                } else {
                    assert!(TreeTacToe.solve(packed(&[test]).as_bytes()).is_err());
                }
            }
        }
        let output = agreed(TreeTacToe, &packed(&tests));
        counts.push(trees.len());
        colourings.push(output.lines().count());
        draws.push(output.lines().filter(|&line| line == "Draw").count());
    }
    assert_eq!(counts, [1, 1, 1, 2, 3, 6, 11, 23, 47, 106]);
    assert_eq!(colourings, [1, 3, 7, 25, 68, 250, 846, 3251, 12236, 50677]);
    assert_eq!(draws, [1, 3, 4, 5, 5, 6, 5, 6, 5, 6]);
}

fn chain_with_white_ends(size: usize) -> String {
    Tree::new(size, |vertex| vertex - 1).tree_tac_toe(|vertex| vertex == 0 || vertex == size - 1)
}

#[test]
fn a_bone_is_won_by_its_parity_at_any_length() {
    let input = packed(&[14, 15].map(chain_with_white_ends));
    assert_eq!(agreed(TreeTacToe, &input), "Draw\nWhite\n");
    let input = packed(&[1_000_001, 4, 100_000, 3].map(chain_with_white_ends));
    assert_eq!(solved(TreeTacToe, &input), "White\nDraw\nDraw\nWhite\n");
}

#[test]
fn a_degree_past_a_byte_is_still_a_cross() {
    let stars = [257, 258, 259, 260].map(|size| Tree::new(size, |_| 0).tree_tac_toe(|_| false));
    assert_eq!(solved(TreeTacToe, &packed(&stars)), "White\n".repeat(4));
}

#[test]
fn each_pattern_is_named_with_its_vertices() {
    for (test, text) in [
        (
            "5 1 2 1 3 1 4 1 5 NNNNN",
            "White: a cross: vertex 1 is next to 2, 3, 4 and 5",
        ),
        (
            "4 1 2 2 3 2 4 NWNN",
            "White: a cross: white vertex 2 is next to 1, 3 and 4",
        ),
        (
            "5 1 2 1 3 1 4 4 5 NWNNN",
            "White: a fork: vertex 1 is next to 2, 3 and 4, of which 2 and 4 are each white or no leaf",
        ),
        (
            "4 1 2 2 3 3 4 NWNN",
            "White: a fork: white vertex 2 is next to 1 and 3, of which 3 is white or no leaf",
        ),
        (
            "4 1 2 1 3 1 4 NNNW",
            "White: an odd bone from vertex 1 to white vertex 4",
        ),
        (
            "6 1 2 1 3 1 4 4 5 4 6 NNNNNN",
            "Draw: an even bone from vertex 1 to vertex 4",
        ),
        ("3 1 2 2 3 NWN", "Draw: an even bone around white vertex 2"),
        ("3 1 2 2 3 WNN", "Draw: no cross, fork or bone"),
    ] {
        assert_eq!(
            explained(TreeTacToe, &format!("1 {test}")),
            format!("{text}\n")
        );
    }
}

#[test]
fn brute_force_refuses_too_many_positions_before_it_starts() {
    let test = Tree::new(15, |vertex| vertex - 1).tree_tac_toe(|_| false);
    let error = TreeTacToe.brute(packed(&vec![test; 1000]).as_bytes());
    // 3^15 positions and 16 lines a test: the 140th passes the bound.
    assert_eq!(
        error.unwrap_err().to_string(),
        "line 2241: the brute force takes at most 2000000000 positions in all, and the tests up to here have more"
    );
}
