//! Bad input gets its line and cause, and untidy input its answer.

use crate::solved;
use crate::trees::random;
use hackwood_solver::Game::{self, Combat, Moon, TreeTacToe};

/// The game, the input with `/` for each line end, and the error.
#[rustfmt::skip]
const REFUSED: &[(Game, &str, &str)] = &[
    (Moon, "", "line 1: expected a number of vertices from 1 to 100000000, but the input ends"),
    (Moon, "0/", "line 1: expected a number of vertices from 1 to 100000000, found \"0\""),
    (Moon, "100000000/1/", "line 1: the input ends too soon to describe 100000000 vertices"),
    (Moon, "3/1///", "line 2: expected a parent from 1 to 3, but the input ends"),
    (Moon, "3/1 4/", "line 2: expected a parent from 1 to 3, found \"4\""),
    (Moon, "3/1 -1/", "line 2: expected a parent from 1 to 3, found \"-1\""),
    (Moon, "2/4294967297/", "line 2: expected a parent from 1 to 2, found \"4294967297\""),
    (Moon, "2/\x1b[2J/", "line 2: expected a parent from 1 to 2, found \"\\x1b[2J\""),
    (Moon, "3/3 2/", "line 2: parent 2 makes vertex 3 its own ancestor"),
    (Moon, "2/2/", "line 2: parent 2 makes vertex 2 its own ancestor"),
    (Moon, "2/1//1/", "line 4: expected the end of the input, found \"1\""),
    (Combat, "2/0 2/1 2/", "line 2: expected a colour from 0 to 1, found \"2\""),
    (Combat, "2/0 0/0 1/", "line 3: expected a vertex from 1 to 2, found \"0\""),
    (Combat, "5/0 0 0 0 0/1 2/2 3/3 1/4 5/", "line 5: the edge 3 1 closes a cycle"),
    (Combat, "3/0 0 0/1 2/2 1/", "line 4: the edge 2 1 closes a cycle"),
    (TreeTacToe, "2/1/N/", "line 3: expected a number of vertices from 1 to 100000000, but the input ends"),
    (TreeTacToe, "1/2/1 2/N/", "line 4: expected a word of length 2, found \"N\""),
    (TreeTacToe, "1/2/1 2/NB/", "line 4: expected W or N for vertex 2, found \"B\""),
    (TreeTacToe, "1/2/1 2/WW/", "line 4: every vertex is white, but one must be uncoloured"),
    (TreeTacToe, "1/4/1 4/4 2/2 3/WWNW/", "line 6: the white vertices 1, 4 and 2 already form a path"),
];

#[test]
fn each_fault_is_named_with_its_line() {
    for &(game, input, message) in REFUSED {
        let input = input.replace('/', "\n").into_bytes();
        assert_eq!(game.solve(&input).unwrap_err().to_string(), message);
        assert_eq!(game.explain(&input).unwrap_err().to_string(), message);
        assert!(game.brute(&input).is_err());
    }
}

#[test]
fn brute_force_refuses_a_size_that_it_cannot_finish() {
    for (game, input, most) in [
        (Moon, "25", 24),
        (Combat, "25", 24),
        (TreeTacToe, "1 25", 15),
    ] {
        assert_eq!(
            game.brute(input.as_bytes()).unwrap_err().to_string(),
            format!("line 1: the brute force takes at most {most} vertices, and this tree has 25")
        );
    }
}

#[test]
fn any_whitespace_separates_tokens() {
    let input = "\r\n 2\r\n3\t\t1 2  \r\n2 3\r\nWNW\r\n\r\n1\r\nN";
    assert_eq!(solved(TreeTacToe, input), "White\nDraw\n");
}

#[test]
fn exactly_the_spanning_trees_among_all_edge_lists_are_accepted() {
    let is_accepted = |code: &usize| {
        let ends: String = (0..6)
            .map(|i| format!(" {}", 1 + (code >> (2 * i)) % 4))
            .collect();
        let rooted = Combat.solve(format!("4 0 0 0 0{ends}").as_bytes()).is_ok();
        let free = TreeTacToe.solve(format!("1 4{ends} NNNN").as_bytes());
        assert_eq!(rooted, free.is_ok(), "on {ends}");
        rooted
    };
    // Cayley's 4^2 trees, in 3! orders and 2^3 directions.
    assert_eq!((0..1 << 12).filter(is_accepted).count(), 16 * 6 * 8);
}

#[test]
fn damaged_input_is_refused_or_answered_alike_by_both_methods() {
    let mut below = random(3);
    for (game, sample) in [
        (Moon, "7\n1 1 2 2 3 6\n"),
        (Combat, "6\n1 0 0 1 0 0\n1 2\n1 3\n2 6\n3 4\n3 5\n"),
        (TreeTacToe, "2\n4\n1 2\n1 3\n1 4\nNNNW\n3\n1 2\n2 3\nWNN\n"),
    ] {
        for _ in 0..5000 {
            let mut input = sample.as_bytes().to_vec();
            for _ in 0..=below(3) {
                let (place, bytes) = (below(input.len()), b"0123456 \nWN-\xff");
                input.splice(
                    place..place + below(2),
                    vec![bytes[below(bytes.len())]; below(2)],
                );
            }
            assert_eq!(
                game.solve(&input).ok(),
                game.brute(&input).ok(),
                "on {input:?}"
            );
        }
    }
}

#[test]
fn a_cycle_is_found_on_its_line_however_late_it_closes() {
    for last in [3, 255, 256, 257, 258, 513, 999] {
        let edge = |u| format!("{u} {}\n", if u == last { 1 } else { u + 1 });
        let edges: String = (1..1000).map(edge).collect();
        let message = format!("line {}: the edge {last} 1 closes a cycle", last + 2);
        let combat = format!("1000\n{}\n{edges}", "0 ".repeat(1000));
        let tree_tac_toe = format!("1\n1000\n{edges}{}\n", "N".repeat(1000));
        for (game, input) in [(Combat, combat), (TreeTacToe, tree_tac_toe)] {
            let error = game.solve(input.as_bytes()).unwrap_err();
            assert_eq!(error.to_string(), message);
        }
    }
}
