//! The pieces of a grid: marked cells that are joined by their sides.

use std::collections::VecDeque;

use super::{DisjointSets, NONE};
use crate::stream::Stream;

/// Which cells of a grid are marked, row after row. Each method takes linear time.
pub(crate) struct Pieces {
    pub(crate) marked: Vec<bool>,
    pub(crate) columns: usize,
}

impl Pieces {
    fn beside(&self, cell: u32) -> impl Iterator<Item = u32> + use<> {
        let (columns, len) = (self.columns as u32, self.marked.len() as u32);
        let across = [
            (!cell.is_multiple_of(columns)).then(|| cell - 1),
            (cell % columns + 1 < columns).then_some(cell + 1),
        ];
        let along = [
            cell.checked_sub(columns),
            Some(cell + columns).filter(|&below| below < len),
        ];
        across.into_iter().chain(along).flatten()
    }

    /// The piece of a marked cell, nearest cells first, each with the place there of the cell that
    /// led to it. Once it has `most` cells, those around it lose their marks.
    fn flood(&mut self, start: u32, most: usize, seen: &mut [bool]) -> Vec<(u32, u32)> {
        let (mut piece, mut waiting) = (Vec::new(), VecDeque::from([(start, 0)]));
        while let Some((cell, from)) = waiting.pop_front() {
            if self.marked[cell as usize] && !std::mem::replace(&mut seen[cell as usize], true) {
                self.marked[cell as usize] = piece.len() < most;
                if piece.len() < most {
                    waiting.extend(self.beside(cell).map(|next| (next, piece.len() as u32)));
                    piece.push((cell, from));
                }
            }
        }
        piece
    }

    /// Cuts each piece into pieces of at most `most` cells. Returns the largest that is left.
    fn cut_all(&mut self, most: usize) -> Vec<(u32, u32)> {
        let (mut seen, mut largest) = (vec![false; self.marked.len()], Vec::new());
        for cell in 0..seen.len() {
            if self.marked[cell] && !seen[cell] {
                let piece = self.flood(cell as u32, most, &mut seen);
                largest = std::cmp::max_by_key(piece, largest, Vec::len);
            }
        }
        largest
    }

    /// The most cells in one piece.
    pub(crate) fn largest(&mut self) -> usize {
        self.cut_all(usize::MAX).len()
    }

    /// Takes marks away until no piece has more than `most` cells.
    pub(crate) fn cut(&mut self, most: usize) {
        self.cut_all(most);
    }

    /// The roots of the different pieces that share a side with a cell.
    fn pieces_beside(&self, cell: u32, pieces: &mut DisjointSets) -> [Option<u32>; 4] {
        let mut roots = [None; 4];
        for (place, next) in self.beside(cell).enumerate() {
            let root = self.marked[next as usize].then(|| pieces.root(next));
            roots[place] = root.filter(|_| !roots.contains(&root));
        }
        roots
    }

    /// Marks the cells that join several pieces, first those that join the most.
    fn bridge(&mut self) {
        let mut pieces = DisjointSets::new(self.marked.len());
        // The first pass only finds the pieces.
        for least in [5, 4, 3, 2] {
            for cell in 0..self.marked.len() {
                if self.marked[cell] == (least == 5) {
                    let roots = self
                        .pieces_beside(cell as u32, &mut pieces)
                        .into_iter()
                        .flatten();
                    self.marked[cell] |= roots.clone().count() >= least;
                    for root in roots.filter(|_| self.marked[cell]) {
                        pieces.join(cell as u32, root);
                    }
                }
            }
        }
    }

    /// Marks short paths that join all pieces into one.
    pub(crate) fn join(&mut self) {
        self.bridge();
        let Some(start) = self.marked.iter().position(|&marked| marked) else {
            return;
        };
        // Marked cells go first, so each piece is entered only once.
        let (mut from, mut waiting) = (
            vec![NONE; self.marked.len()],
            VecDeque::from([start as u32]),
        );
        from[start] = start as u32;
        while let Some(cell) = waiting.pop_front() {
            for next in self.beside(cell) {
                if from[next as usize] != NONE {
                    continue;
                }
                from[next as usize] = cell;
                if !self.marked[next as usize] {
                    waiting.push_back(next);
                    continue;
                }
                waiting.push_front(next);
                let mut back = cell as usize;
                while !std::mem::replace(&mut self.marked[back], true) {
                    back = from[back] as usize;
                }
            }
        }
    }

    /// Marks random cells beside the largest piece, until it has `least` cells or more. It marks a
    /// cell that is `precious` only if there is no other.
    pub(crate) fn grow(
        &mut self,
        least: usize,
        precious: impl Fn(usize) -> bool,
        stream: &mut Stream,
    ) {
        let largest = self.cut_all(usize::MAX).first().map(|&(cell, _)| cell);
        let (mut seen, mut size) = (vec![false; self.marked.len()], 0);
        let start = largest.unwrap_or_else(|| stream.below(seen.len() as u32));
        let mut borders = [vec![start], Vec::new()];
        while size < least
            && let Some(border) = borders.iter_mut().find(|border| !border.is_empty())
        {
            let cell = border.swap_remove(stream.index(border.len()));
            self.marked[cell as usize] = true;
            for (cell, _) in self.flood(cell, usize::MAX, &mut seen) {
                size += 1;
                for next in self.beside(cell).filter(|&next| !seen[next as usize]) {
                    borders[usize::from(precious(next as usize))].push(next);
                }
            }
        }
    }

    /// Marks up to `count` of these cells, in their order, but none that would make a piece larger
    /// than `most`.
    pub(crate) fn sprinkle(&mut self, mut count: usize, cells: Vec<u32>, most: usize) {
        let len = self.marked.len();
        let (mut pieces, mut sizes) = (DisjointSets::new(len), vec![1; len]);
        let marked = Vec::from_iter((0..len as u32).filter(|&cell| self.marked[cell as usize]));
        for cell in marked.into_iter().chain(cells) {
            let roots = self.pieces_beside(cell, &mut pieces);
            let size: usize = roots
                .iter()
                .flatten()
                .map(|&root| sizes[root as usize] as usize)
                .sum();
            if !self.marked[cell as usize] && size < most && count > 0 {
                (self.marked[cell as usize], count) = (true, count - 1);
            }
            for root in roots
                .into_iter()
                .flatten()
                .filter(|_| self.marked[cell as usize])
            {
                if let Some(size) = pieces.join(cell, root) {
                    sizes[pieces.root(cell) as usize] = size;
                }
            }
        }
    }

    /// Takes cells from the rim of the largest piece until it has `most`, and leaves it one piece.
    /// `precious` cells stay, and so do the paths to them.
    pub(crate) fn trim(&mut self, most: usize, precious: impl Fn(usize) -> bool) {
        let mut piece = self.cut_all(usize::MAX);
        if let Some(&(start, _)) = piece.iter().find(|&&(cell, _)| precious(cell as usize)) {
            piece = self.flood(start, usize::MAX, &mut vec![false; self.marked.len()]);
        }
        let (mut size, mut needed) = (piece.len(), vec![false; piece.len()]);
        for (place, &(cell, from)) in piece.iter().enumerate().rev() {
            if size <= most || needed[place] || precious(cell as usize) {
                needed[from as usize] = true;
            } else {
                (self.marked[cell as usize], size) = (false, size - 1);
            }
        }
    }
}
