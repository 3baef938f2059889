//! Makes words and grids meet conditions on their letters: `count` and `component`.

use super::lookahead::Limits;
use super::nearest::Unknown;
use super::sampler::{Drawn, Sampler};
use crate::graph::RootedTree;
use crate::model::{Interval, ItemId, Letters, Measure};

impl Sampler<'_> {
    /// Changes as few letters as it can to meet the conditions, and pushes the occurrence.
    pub(crate) fn finish_text(
        &mut self,
        id: ItemId,
        mut text: Vec<u8>,
        letters: &Letters,
    ) -> Drawn {
        self.meet_measures(id, &mut text, letters)?;
        self.meet_letter_rules(id, &mut text, letters)?;
        self.built.value.add_text(id, text);
        Ok(())
    }

    pub(crate) fn meet_measures(
        &mut self,
        id: ItemId,
        text: &mut [u8],
        letters: &Letters,
    ) -> Drawn {
        let all = &self.plan.items[id].measures;
        let measures = all.len();
        // One repair can undo another, so they are repeated.
        for _ in 0..measures {
            let mut changed = false;
            for index in 0..measures {
                changed |= self.meet(id, index, text, letters)?;
            }
            // Pieces come last, because their repair keeps most counts.
            for (index, measure) in all.iter().enumerate() {
                if let Measure::Piece { letters: set, .. } = measure {
                    changed |= self.meet_piece((id, index), text, set, letters)?;
                }
            }
            if !changed {
                break;
            }
        }
        Ok(())
    }

    /// Brings one measure to the nearest value that is allowed. True if that changed the text.
    fn meet(
        &mut self,
        id: ItemId,
        index: usize,
        text: &mut [u8],
        letters: &Letters,
    ) -> Drawn<bool> {
        let (all, unknown) = (&self.plan.items[id].measures, Unknown::Measure(id, index));
        let (set, tree) = match &all[index] {
            Measure::Count(set) => (set, None),
            Measure::Component { letters, tree } => (letters, Some(*tree)),
            _ => return Ok(false),
        };
        let now = match (tree, set.count_in(text)) {
            (Some(tree), 2..) => cut_components(self.rooted(tree), text, set, u32::MAX, 0) as usize,
            (_, count) => count,
        };
        if self.allows(unknown, now as i128, Limits::Soft) {
            return Ok(false);
        }
        let among = Interval::new(0, text.len() as i128);
        let wanted = self.nearest(unknown, among, now as i128)? as usize;
        // The new letter is one that the fewest conditions count, so that it disturbs them least.
        let sets = || all.iter().filter_map(Measure::letters);
        let counted = |letter: u8| sets().filter(|set| set.contains(letter)).count();
        let helps = |letter: u8| set.contains(letter) == (wanted > now);
        let helpful = letters.as_slice().iter().filter(|&&letter| helps(letter));
        let Some(&new) = helpful.min_by_key(|&&letter| counted(letter)) else {
            return Ok(false);
        };
        match tree.map(|tree| self.rooted(tree)) {
            Some(tree) if wanted < now => _ = cut_components(tree, text, set, wanted as u32, new),
            Some(tree) => {
                for &vertex in tree.downward.iter().take(wanted) {
                    text.get_mut(vertex as usize)
                        .into_iter()
                        .for_each(|letter| *letter = new);
                }
            }
            None => {
                let mut places = Vec::from_iter(0..text.len() as u32);
                places.retain(|&place| !helps(text[place as usize]));
                // Letters that no other condition counts are changed first, if there are enough.
                let is_free =
                    |&place: &u32| counted(text[place as usize]) == usize::from(wanted < now);
                if places.iter().filter(|place| is_free(place)).count() >= wanted.abs_diff(now) {
                    places.retain(is_free);
                }
                for _ in 0..wanted.abs_diff(now) {
                    text[places.swap_remove(self.stream.index(places.len())) as usize] = new;
                }
            }
        }
        Ok(true)
    }

    fn rooted(&self, tree: ItemId) -> &RootedTree {
        self.states[tree].tree.rooted(&self.built, tree)
    }
}

/// Gives the letter `outside` to the fewest vertices that leave no component of `set` with more than
/// `most` vertices. Each is cut as near the root as possible. Returns the size of the largest left.
fn cut_components(
    tree: &RootedTree,
    word: &mut [u8],
    set: &Letters,
    most: u32,
    outside: u8,
) -> u32 {
    let (mut below, mut largest) = (vec![0; tree.parents.len()], 0);
    for vertex in tree.downward.iter().rev().map(|&vertex| vertex as usize) {
        match (word.get_mut(vertex), below[vertex] + 1) {
            (Some(letter), size) if set.contains(*letter) && size > most => *letter = outside,
            (Some(letter), size) if set.contains(*letter) => {
                largest = largest.max(size);
                below[tree.parents[vertex] as usize] += size;
            }
            _ => {}
        }
    }
    largest
}
