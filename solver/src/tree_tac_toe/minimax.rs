//! The brute force: two-player minimax on the rules alone, in which Black is free to win.

use super::Board;
use crate::edges::{Method, Vertex};

pub(super) const METHOD: Method = Method::Brute { most_vertices: 15 };

/// The bound on [`positions`] over all the tests of an input.
pub(super) const MOST_POSITIONS: u64 = 2_000_000_000;

/// A set of vertices, a bit for each.
type Set = u16;

/// For the player to move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Loss,
    Draw,
    Win,
}

/// The ways to colour what is uncoloured, or leave it so.
pub(super) fn positions(board: &Board) -> usize {
    3_usize.pow(uncoloured(board).count() as u32)
}

fn uncoloured(board: &Board) -> impl Iterator<Item = Vertex> {
    (0..board.tree.size()).filter(|&vertex| !board.is_white(vertex))
}

pub(super) struct Minimax {
    neighbours: Vec<Set>,
    /// The vertices that start uncoloured.
    moves: Vec<Vertex>,
    /// By position in base 3: a digit per move, 1 for White's and 2 for Black's.
    known: Vec<Option<Outcome>>,
}

impl Minimax {
    pub(super) fn answer(board: &Board) -> &'static str {
        let size = board.tree.size();
        let mut neighbours = vec![0; size];
        for (u, v) in board.tree.iter() {
            neighbours[u] |= 1 << v;
            neighbours[v] |= 1 << u;
        }
        let mut search = Minimax {
            neighbours,
            moves: uncoloured(board).collect(),
            known: vec![None; positions(board)],
        };
        let white = (0..size).map(|v| Set::from(board.is_white(v)) << v).sum();
        match search.play(white, 0, 0, 1) {
            Outcome::Win => "White",
            Outcome::Draw => "Draw",
            Outcome::Loss => "Black",
        }
    }

    /// Whether the `owned` vertices hold a path of three through `vertex`, which is one of them.
    fn has_path_through(&self, owned: Set, vertex: Vertex) -> bool {
        let beside = self.neighbours[vertex] & owned;
        match beside.count_ones() {
            0 => false,
            1 => (self.neighbours[beside.trailing_zeros() as usize] & owned).count_ones() > 1,
            _ => true,
        }
    }

    /// The outcome for the owner of `mine`, whose digit in `position` is `digit`.
    /// The recursion is as deep as the game is long.
    fn play(&mut self, mine: Set, theirs: Set, position: usize, digit: usize) -> Outcome {
        if let Some(outcome) = self.known[position] {
            return outcome;
        }
        let is_free = |vertex: Vertex| (mine | theirs) & 1 << vertex == 0;
        let completes = |&v: &Vertex| is_free(v) && self.has_path_through(mine | 1 << v, v);
        let mut best = self.moves.iter().any(completes).then_some(Outcome::Win);
        let mut weight = 1;
        for index in 0..self.moves.len() {
            let vertex = self.moves[index];
            if is_free(vertex) && best != Some(Outcome::Win) {
                let next = position + weight * digit;
                let outcome = match self.play(theirs, mine | 1 << vertex, next, 3 - digit) {
                    Outcome::Loss => Outcome::Win,
                    Outcome::Draw => Outcome::Draw,
                    Outcome::Win => Outcome::Loss,
                };
                best = best.max(Some(outcome));
            }
            weight *= 3;
        }
        *self.known[position].insert(best.unwrap_or(Outcome::Draw))
    }
}
