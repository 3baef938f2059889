//! Passes that turn letters into earlier ones of their alphabet.

use super::{Shrinker, chunks};
use crate::edit::Edit;
use crate::model::ItemId;

impl Shrinker<'_> {
    /// Overwrites runs with the first letter, renames letters, and lowers each alone.
    pub(super) fn lower_letters(&mut self) {
        let items = self.spec.items.iter().enumerate();
        let texts =
            Vec::from_iter(items.filter_map(|(id, item)| Some((id, item.letters.as_ref()?))));
        for &(id, letters) in &texts {
            // A pattern and the text that it is sought in must be renamed together.
            let alike = texts.iter().filter(|other| other.1 == letters);
            let alike = Vec::from_iter(alike.map(|other| other.0));
            self.flatten_letters(id, letters.as_slice()[0]);
            self.rename_letters(&alike, letters.as_slice());
            if self.is_small() {
                self.lower_each_letter(id, letters.as_slice());
            }
        }
    }

    fn flatten_letters(&mut self, id: ItemId, plainest: u8) {
        chunks::overwrite(self.best.all_text(id).len(), self.effort(), |run| {
            let Some(text) = self.best.all_text(id).get(run.clone()) else {
                return true;
            };
            text.iter().all(|&letter| letter == plainest)
                || self.try_changed(&Edit::default(), |draft| {
                    draft.all_text_mut(id)[run].fill(plainest);
                })
        });
    }

    /// Merges a letter with one of the first few, or swaps the two.
    fn rename_letters(&mut self, ids: &[ItemId], letters: &[u8]) {
        let mut renamings = self.effort().places;
        for (rank, &letter) in letters.iter().enumerate() {
            let is_used = |this: &Self, letter: u8| {
                ids.iter()
                    .any(|&id| this.best.all_text(id).contains(&letter))
            };
            if renamings == 0 || !is_used(self, letter) {
                continue;
            }
            renamings -= 1;
            let unused = letters[..rank].iter().find(|&&l| !is_used(self, l));
            let mut earlier = letters[..rank.min(2)].iter().chain(unused);
            earlier.any(|&plainer| {
                [plainer, letter].into_iter().any(|in_return| {
                    self.try_changed(&Edit::default(), |draft| {
                        for &id in ids {
                            for cell in draft.all_text_mut(id) {
                                if *cell == letter {
                                    *cell = plainer;
                                } else if *cell == plainer {
                                    *cell = in_return;
                                }
                            }
                        }
                    })
                })
            });
        }
    }

    fn lower_each_letter(&mut self, id: ItemId, letters: &[u8]) {
        for at in 0..self.best.all_text(id).len() {
            let Some(&letter) = self.best.all_text(id).get(at) else {
                return;
            };
            let mut earlier = letters.iter().take_while(|&&l| l != letter).take(4);
            earlier.any(|&plainer| {
                self.try_changed(&Edit::default(), |draft| {
                    draft.all_text_mut(id)[at] = plainer;
                })
            });
        }
    }
}
