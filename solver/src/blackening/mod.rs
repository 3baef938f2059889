//! The game behind moon and combat: a move picks a white vertex and blackens its path to the root,
//! and whoever cannot move loses.

pub(crate) mod brute;
mod value_set;

use crate::edges::Vertex;
use crate::tree::{ROOT, Tree};
use value_set::ValueSet;

/// The start of a game.
pub(crate) struct Position {
    pub(crate) tree: Tree,
    pub(crate) is_white: Vec<bool>,
}

pub(crate) struct Analysis {
    /// The Grundy value of the whole tree.
    pub(crate) value: u32,
    /// The first moves that leave the value 0, ascending.
    pub(crate) winning_moves: Vec<Vertex>,
}

impl Position {
    /// Sprague-Grundy analysis in O(n log n) time and O(n) memory.
    ///
    /// Write g(v) for the value of v's subtree and X(v) for the XOR of g over v's children. A move
    /// at v leaves X(v). A move below a child c, which leaves s there, leaves s ^ g(c) ^ X(v).
    /// Then g(v) is the least value that no move leaves.
    pub(crate) fn analyse(&self) -> Analysis {
        let tree = &self.tree;
        // For v, until it is reached: every s ^ g(c) so far, and X(v) so far.
        let mut gathered = vec![ValueSet::default(); tree.size()];
        let mut xors = vec![0; tree.size()];
        let mut value = 0;
        for vertex in tree.bottom_up() {
            let mut reachable = std::mem::take(&mut gathered[vertex]);
            if self.is_white[vertex] {
                reachable.insert(0);
            }
            reachable.xor_all(xors[vertex]);
            value = reachable.least_missing();
            if let Some(parent) = tree.parent(vertex) {
                reachable.xor_all(value);
                gathered[parent].absorb(reachable);
                xors[parent] ^= value;
                xors[vertex] ^= value;
            }
        }
        drop(gathered);

        // A move leaves the XOR of g(v) ^ X(v) along its path, with X alone at the root.
        for vertex in tree.bottom_up().rev() {
            xors[vertex] ^= tree.parent(vertex).map_or(0, |parent| xors[parent]);
        }
        let wins = |&vertex: &Vertex| self.is_white[vertex] && xors[vertex] == 0;
        Analysis {
            value,
            winning_moves: (ROOT..tree.size()).filter(wins).collect(),
        }
    }
}
