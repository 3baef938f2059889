//! The game played out move by move, with no theory.

use super::Position;
use crate::edges::{Method, Vertex};

pub(crate) const METHOD: Method = Method::Brute { most_vertices: 24 };

/// The first moves after which the opponent loses, ascending. O(n 2^n).
pub(crate) fn winning_moves(position: &Position) -> Vec<Vertex> {
    let tree = &position.tree;
    let vertices = 0..tree.size();
    let path_to_root = |vertex| std::iter::successors(Some(vertex), |&v| tree.parent(v));
    let mut search = Search {
        paths: vertices.clone().map(|v| set_of(path_to_root(v))).collect(),
        mover_wins: vec![None; 1 << tree.size()],
    };
    let white = set_of(vertices.clone().filter(|&v| position.is_white[v]));
    vertices.filter(|&v| search.wins_with(white, v)).collect()
}

fn set_of(vertices: impl Iterator<Item = Vertex>) -> usize {
    vertices.map(|vertex| 1 << vertex).sum()
}

struct Search {
    /// What picking each vertex blackens.
    paths: Vec<usize>,
    /// By the set of white vertices.
    mover_wins: Vec<Option<bool>>,
}

impl Search {
    /// Whether picking `vertex` is legal and wins. The recursion is as deep as the game is long.
    fn wins_with(&mut self, white: usize, vertex: Vertex) -> bool {
        if white & 1 << vertex == 0 {
            return false;
        }
        let left = white & !self.paths[vertex];
        let opponent_wins = self.mover_wins[left]
            .unwrap_or_else(|| (0..self.paths.len()).any(|reply| self.wins_with(left, reply)));
        self.mover_wins[left] = Some(opponent_wins);
        !opponent_wins
    }
}
