//! The reference: White wins exactly where the tree holds one of three patterns.
//!
//! A white vertex plays like an uncoloured one with a gadget attached: a new neighbour that has two
//! new leaves. White's move on the vertex forces Black onto that neighbour, at no cost of a turn.
//! Degrees and counts here are those of the tree with its gadgets, which are never built.

use super::Board;
use crate::edges::{Vertex, labels_in_words};

const GADGET_VERTICES: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    /// A vertex of degree 4 or more.
    Cross(Vertex),
    /// A vertex of degree 3 with two neighbours that are not leaves.
    Fork(Vertex),
    /// A path that branches in two at each end. White wins it if it has an odd number of vertices.
    Bone { vertices: usize },
    /// A path that branches at one end at most.
    Stick,
}

impl Pattern {
    pub(super) fn answer(self) -> &'static str {
        match self {
            Pattern::Cross(_) | Pattern::Fork(_) => "White",
            Pattern::Bone { vertices } if vertices % 2 == 1 => "White",
            Pattern::Bone { .. } | Pattern::Stick => "Draw",
        }
    }
}

/// Scratch space, kept between tests.
#[derive(Default)]
pub(super) struct Finder {
    /// Each vertex's degree. Complete unless a cross was found.
    degrees: Vec<u8>,
    /// For a vertex of degree 3, whether one neighbour that is no leaf has been seen.
    has_inner_neighbour: Vec<bool>,
}

impl Finder {
    /// O(n).
    pub(super) fn find(&mut self, board: &Board) -> Pattern {
        let whites = (0..board.tree.size()).map(|vertex| board.is_white(vertex));
        let degrees = &mut self.degrees;
        degrees.clear();
        degrees.extend(whites.clone().map(u8::from));
        for (u, v) in board.tree.iter() {
            for end in [u, v] {
                degrees[end] += 1;
                if degrees[end] == 4 {
                    return Pattern::Cross(end);
                }
            }
        }

        let seen = &mut self.has_inner_neighbour;
        seen.clear();
        seen.extend(whites.clone());
        for (u, v) in board.tree.iter() {
            for (end, other) in [(u, v), (v, u)] {
                if degrees[end] == 3
                    && degrees[other] > 1
                    && std::mem::replace(&mut seen[end], true)
                {
                    return Pattern::Fork(end);
                }
            }
        }

        let gadgets = whites.filter(|&white| white).count();
        let branchings = gadgets + degrees.iter().filter(|&&degree| degree == 3).count();
        match branchings {
            2 => Pattern::Bone {
                vertices: degrees.len() + GADGET_VERTICES * gadgets,
            },
            _ => Pattern::Stick,
        }
    }

    /// The `pattern` just found on `board`, in terms of the input's own vertices.
    pub(super) fn describe(&self, board: &Board, pattern: Pattern) -> String {
        let subject = |vertex: Vertex| match board.is_white(vertex) {
            true => format!("white vertex {}", vertex + 1),
            false => format!("vertex {}", vertex + 1),
        };
        match pattern {
            Pattern::Cross(centre) => {
                let count = 4 - usize::from(board.is_white(centre));
                let arms: Vec<Vertex> = board.tree.neighbours(centre).take(count).collect();
                let (centre, arms) = (subject(centre), labels_in_words(&arms));
                format!("a cross: {centre} is next to {arms}")
            }
            Pattern::Fork(centre) => {
                let arms: Vec<Vertex> = board.tree.neighbours(centre).collect();
                let mut inner = arms.clone();
                inner.retain(|&arm| self.degrees[arm] > 1);
                format!(
                    "a fork: {} is next to {}, of which {} {} white or no leaf",
                    subject(centre),
                    labels_in_words(&arms),
                    labels_in_words(&inner),
                    if inner.len() == 1 { "is" } else { "are each" },
                )
            }
            Pattern::Bone { vertices } => {
                let parity = if vertices % 2 == 1 { "odd" } else { "even" };
                let ends: Vec<String> = (0..board.tree.size())
                    .filter(|&vertex| board.is_white(vertex) || self.degrees[vertex] == 3)
                    .map(subject)
                    .collect();
                match ends.as_slice() {
                    [from, to] => format!("an {parity} bone from {from} to {to}"),
                    _ => format!("an {parity} bone around {}", ends.concat()),
                }
            }
            Pattern::Stick => "no cross, fork or bone".to_owned(),
        }
    }
}
