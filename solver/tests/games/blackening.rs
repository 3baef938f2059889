//! moon and combat.

use crate::trees::{Tree, random, rooted_by_size};
use crate::{agreed, explained, solved};
use hackwood_solver::Game::{Combat, Moon};
use std::collections::BTreeSet;

fn xor_of_depths(tree: &Tree) -> usize {
    let mut depths = vec![1; tree.size()];
    for vertex in 1..tree.size() {
        depths[vertex] = depths[tree.0[vertex]] + 1;
    }
    depths.into_iter().fold(0, |xor, depth| xor ^ depth)
}

#[test]
fn david_wins_every_small_tree_and_xor_of_depths_often_denies_it() {
    let (mut counts, mut wrong) = (Vec::new(), Vec::new());
    for trees in rooted_by_size().take(11) {
        for tree in &trees {
            assert_eq!(agreed(Moon, &tree.moon()), "David\n");
        }
        counts.push(trees.len());
        wrong.push(trees.iter().filter(|tree| xor_of_depths(tree) == 0).count());
    }
    assert_eq!(counts, [1, 1, 2, 4, 9, 20, 48, 115, 286, 719, 1842]);
    assert_eq!(wrong, [0, 0, 1, 0, 3, 0, 14, 3, 65, 33, 343]);
}

#[test]
fn combat_agrees_with_the_rules_on_every_colouring_of_every_small_tree() {
    for tree in rooted_by_size().take(9).flatten() {
        for white in 0..1 << tree.size() {
            agreed(Combat, &tree.combat(|vertex| white >> vertex & 1 == 1));
        }
    }
}

#[test]
fn combat_agrees_with_the_rules_at_the_largest_size_of_the_brute_force() {
    let mut below = random(1);
    for _ in 0..5 {
        agreed(
            Combat,
            &Tree::new(24, &mut below).combat(|vertex| vertex % 5 != 2),
        );
    }
}

/// The Grundy value and the output, from lists of (move, value left) that are copied upward.
fn quadratic_combat(tree: &Tree, is_white: &[bool]) -> (usize, String) {
    let mut moves = vec![Vec::new(); tree.size()];
    let mut xors = vec![0; tree.size()];
    for vertex in (0..tree.size()).rev() {
        let mut here = std::mem::take(&mut moves[vertex]);
        here.extend(is_white[vertex].then_some((vertex, 0)));
        here.iter_mut().for_each(|(_, left)| *left ^= xors[vertex]);
        let reachable: BTreeSet<usize> = here.iter().map(|&(_, left)| left).collect();
        let value = (0..).find(|value| !reachable.contains(value)).unwrap();
        if vertex == 0 {
            here.sort();
            here.retain(|&(_, left)| left == 0);
            let lines: String = here.iter().map(|(v, _)| format!("{}\n", v + 1)).collect();
            return (
                value,
                if here.is_empty() {
                    "-1\n".into()
                } else {
                    lines
                },
            );
        }
        xors[tree.0[vertex]] ^= value;
        moves[tree.0[vertex]].extend(here.iter().map(|&(v, left)| (v, left ^ value)));
    }
    unreachable!("the root ends the loop")
}

#[test]
fn combat_agrees_with_a_quadratic_twin_where_values_span_many_words() {
    let mut below = random(2);
    let mut greatest = 0;
    for round in 0..90 {
        // Long chains, which have large values, hung anywhere or just above their predecessor's end.
        let (length, reach) = ([3, 60, 300][round % 3], [4, 100, 2000][round / 3 % 3]);
        let tree = Tree::new(600 + below(900), |vertex| match below(length) {
            0 => vertex - 1 - below(vertex.min(reach)),
            _ => vertex - 1,
        });
        let is_white: Vec<bool> = (0..tree.size()).map(|_| below(2 + round) > 0).collect();
        let input = tree.combat(|vertex| is_white[vertex]);
        let (value, output) = quadratic_combat(&tree, &is_white);
        assert_eq!(solved(Combat, &input), output);
        assert!(explained(Combat, &input).contains(&format!("value is {value},")));
        greatest = greatest.max(value);
    }
    assert!(greatest > 1024);
}

#[test]
fn a_chain_is_worth_its_length_and_a_star_two() {
    for size in [2, 63, 64, 65, 128, 4096, 1_000_000] {
        assert_eq!(
            explained(Moon, &Tree::new(size, |vertex| vertex - 1).moon()),
            format!("David: the Grundy value is {size}, and picking vertex {size} leaves 0\n")
        );
        let pick = if size % 2 == 1 { 1 } else { 2 };
        assert_eq!(
            explained(Moon, &Tree::new(size, |_| 0).moon()),
            format!("David: the Grundy value is 2, and picking vertex {pick} leaves 0\n")
        );
    }
}

#[test]
fn two_long_chains_under_a_black_root_play_as_nim() {
    let tree = Tree::new(
        1_000_000,
        |vertex| if vertex == 300_001 { 0 } else { vertex - 1 },
    );
    // Heaps of 300,000 and 699,999: only taking 399,999 from the second levels them.
    assert_eq!(
        solved(Combat, &tree.combat(|vertex| vertex > 0)),
        "700000\n"
    );
}

#[test]
fn moon_takes_parents_in_any_order() {
    assert_eq!(
        explained(Moon, "4\n3 4 1\n"),
        "David: the Grundy value is 4, and picking vertex 2 leaves 0\n"
    );
}

#[test]
fn combat_explains_no_move_one_move_and_several() {
    let sample = "8\n1 1 0 1 0 0 1 0\n1 2\n1 3\n2 6\n3 4\n3 5\n5 7\n7 8\n";
    assert_eq!(agreed(Combat, sample), "5\n");
    for (input, text) in [
        (
            sample,
            "5: the Grundy value is 2, and only this move leaves 0\n",
        ),
        ("1 1", "-1: the Grundy value is 0, so no first move wins\n"),
        (
            "4 1 0 0 0 1 2 1 3 1 4",
            "2, 3 and 4: the Grundy value is 1, and only these moves leave 0\n",
        ),
    ] {
        assert_eq!(explained(Combat, input), text);
    }
}
