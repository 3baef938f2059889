//! The last resort for a tiny input: drops a part of it, and redraws what is left.
//!
//! The smallest failing input may share little with the best so far, so that no edit of one thing
//! at a time leads there. Among tiny inputs a few hundred draws find it more often than not.

use super::Shrinker;
use super::sequences::without;
use crate::edit::{self, EDGES, Edit, Location, VERTICES, numbers};
use crate::model::{Spec, Value};
use crate::stream::Stream;

/// Past this many tokens and letters, a draw has next to no chance.
const TINY: u64 = 48;
const DRAWS: u64 = 600;

impl Shrinker<'_> {
    pub(super) fn scramble(&mut self) {
        if self.complexity.size() > TINY {
            return;
        }
        let (spec, mut random) = (self.spec, Stream::new(self.gains, 0));
        let mut kinds = edit::sequences(spec);
        for (id, item) in spec.items.iter().enumerate() {
            kinds.extend(item.vertices().map(|_| (id, VERTICES)));
            kinds.extend(item.graph().map(|_| (id, EDGES)));
        }
        let axes = Vec::from_iter(kinds.into_iter().flat_map(|(id, dimension)| {
            (0..self.best.occurrences(id)).map(move |index| (Location { id, index }, dimension))
        }));
        for _ in (0..DRAWS).filter(|_| !axes.is_empty()) {
            let (at, dimension) = random.pick(&axes);
            let Some(mut edit) = self.drop_at_random(at, dimension, &mut random) else {
                continue;
            };
            // Two lists may have to shrink at once.
            let (other, dimension) = random.pick(&axes);
            if other != at && random.one_in(3) {
                let more = self.drop_at_random(other, dimension, &mut random);
                edit.selections.extend(more.unwrap_or_default().selections);
            }
            if self.try_changed(&edit, |draft| redraw(spec, draft, &mut random)) {
                return;
            }
        }
    }

    fn drop_at_random(&self, at: Location, dimension: usize, random: &mut Stream) -> Option<Edit> {
        let axis = self.axis(at, dimension).filter(|axis| axis.len > 0)?;
        let mut gone = [axis.len; 3];
        for index in &mut gone[..[1, 1, 1, 2, 2, 3][random.index(6)]] {
            *index = random.index(axis.len);
        }
        if dimension == EDGES || self.spec.items[at.id].vertices().is_none() {
            return self.keeping(&axis, without(axis.len, gone), false);
        }
        let network = self.network(at)?;
        let stays = Vec::from_iter((0..axis.len).map(|vertex| !gone.contains(&vertex)));
        network.merge(&self.best, &network.merging_upward(&stays))
    }
}

/// Overwrites every number, letter and edge, or about one in two or in four.
fn redraw(spec: &Spec, draft: &mut Value, random: &mut Stream) {
    let one_in = 1 << random.index(3);
    for column in numbers::contents(spec) {
        let present = Vec::from_iter(column.numbers_mut(draft).map(|cell| *cell));
        for cell in column.numbers_mut(draft) {
            if random.index(one_in) == 0 {
                *cell = match random.index(8) {
                    0 => i64::MAX,
                    1 => -1 - random.index(2) as i64,
                    2 => present[random.index(present.len())],
                    _ => random.index(present.len() + 3) as i64,
                };
            }
        }
    }
    for (id, item) in spec.items.iter().enumerate() {
        if let Some(letters) = item.letters.as_ref().map(|letters| letters.as_slice()) {
            for cell in draft.all_text_mut(id) {
                if random.index(one_in) == 0 {
                    *cell = letters[random.index(letters.len().min(4))];
                }
            }
        } else if item.vertices().is_some() {
            for occurrence in 0..draft.occurrences(id) {
                for edge in draft.edges_mut(id, occurrence) {
                    if random.index(2 * one_in) == 0 {
                        let kept = edge[0].max(edge[1]);
                        *edge = [random.index(kept.max(1) as usize) as u32, kept];
                        edge.rotate_left(random.index(2));
                    }
                }
            }
        }
    }
}
