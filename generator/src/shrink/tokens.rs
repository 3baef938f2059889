//! Passes that replace a whole token: a word of a list, a big integer, or a picked word.

use super::Shrinker;
use super::chunks::{self, Outcome};
use crate::edit::Edit;
use crate::items::kind;
use crate::model::{ItemId, Storage};
use crate::numeral;

impl Shrinker<'_> {
    pub(super) fn simplify_tokens(&mut self) {
        for (id, item) in self.spec.items.iter().enumerate() {
            match item.storage {
                Storage::Words => self.shorten_words(id),
                Storage::Text if item.is_big() => {
                    self.each_occurrence(id, |this, at| this.lower_big(id, at.index))
                }
                Storage::Text if item.is_picked => {
                    self.each_occurrence(id, |this, at| this.pick_simpler(id, at.index))
                }
                _ => {}
            }
        }
    }

    /// `index` counts the tokens of the item in the whole input.
    fn try_token(&mut self, id: ItemId, index: usize, token: &[u8]) -> bool {
        self.try_changed(&Edit::default(), |draft| {
            draft.replace_tokens(id, |at| (at == index).then_some(token));
        })
    }

    /// Cuts many words down to their least length, and then drops letters from each.
    fn shorten_words(&mut self, id: ItemId) {
        let count = |this: &Self| this.best.elements_before(id, this.best.occurrences(id));
        chunks::overwrite(count(self), self.effort(), |run| {
            let words = run.start..run.end.min(count(self));
            words
                .into_iter()
                .all(|at| self.best.token(id, at).len() == 1)
                || self.try_changed(&Edit::default(), |draft| {
                    draft.replace_tokens(id, |at| run.contains(&at).then_some(&[][..]));
                })
        });
        // Each word takes dozens of trials.
        let effort = self.effort();
        let searches = (effort.places / 8).max(2);
        for index in (0..count(self)).step_by(count(self).div_ceil(searches).max(1)) {
            let word =
                |this: &Self| (index < count(this)).then(|| this.best.token(id, index).to_vec());
            let len = word(self).map_or(0, |word| word.len());
            let attempt = |run: std::ops::Range<usize>| match word(self) {
                Some(mut shorter) if !self.stopped && run.end <= shorter.len() => {
                    let len = shorter.len();
                    shorter.drain(run);
                    let left = self.try_token(id, index, &shorter).then(|| word(self));
                    match left.flatten().filter(|left| left.len() < len) {
                        Some(left) => Outcome::Removed(left.len()),
                        None => Outcome::Kept,
                    }
                }
                _ => Outcome::Stopped,
            };
            chunks::remove(len, |_| effort, attempt);
        }
    }

    fn pick_simpler(&mut self, id: ItemId, index: usize) {
        let found = self
            .spec
            .try_each(&self.best, |at| match (at.id, at.index) == (id, index) {
                true => Err(kind(at.item).simpler(at)),
                false => Ok(()),
            });
        let words = found.err().unwrap_or_default();
        words.iter().any(|word| self.try_token(id, index, word));
    }

    /// Finds the fewest digits, and then the least value of each digit in turn. If the failure has a
    /// threshold, that ends exactly there.
    fn lower_big(&mut self, id: ItemId, index: usize) {
        let mut plain = ["0", "1", "-1", "2", "3"].into_iter();
        if plain.any(|number| self.try_token(id, index, number.as_bytes())) {
            return;
        }
        let digits = |this: &Self| match index < this.best.occurrences(id) {
            true => numeral::magnitude(this.best.text(id, index)).to_vec(),
            false => Vec::new(),
        };
        let is_negative = !self.try_token(id, index, &digits(self))
            && numeral::is_negative(self.best.text(id, index));
        let attempt = |this: &mut Self, digits: &[u8]| {
            this.try_token(id, index, &numeral::signed(is_negative, digits))
        };

        let mut too_few = 0;
        while too_few + 1 < digits(self).len() && !self.stopped {
            let middle = too_few.midpoint(digits(self).len());
            if !attempt(self, &vec![b'9'; middle]) {
                too_few = middle;
            }
        }
        let places = match self.is_small() {
            true => digits(self).len(),
            false => digits(self).len().min(self.effort().places / 32 + 1),
        };
        // Gives a place a digit, and fills the later places if a filler is given.
        let with = |this: &mut Self, place: usize, digit: u8, filler: Option<u8>| {
            let mut lower = digits(this);
            let Some([own, rest @ ..]) = lower.get_mut(place..) else {
                return false;
            };
            *own = digit;
            filler.inspect(|&filler| rest.fill(filler));
            attempt(this, &lower)
        };
        let digit_at = |this: &Self, place: usize| *digits(this).get(place).unwrap_or(&b'0');
        for place in 0..places {
            let (mut least, mut greatest) = (b'0' + u8::from(place == 0), digit_at(self, place));
            while least < greatest {
                let middle = least.midpoint(greatest);
                match with(self, place, middle, Some(b'9')) {
                    true => greatest = middle,
                    false => least = middle + 1,
                }
            }
            with(self, place, greatest, Some(b'0'));
        }
        // A failure with no threshold may still allow a lower digit here and there.
        for place in 0..places {
            (b'0'..digit_at(self, place)).any(|digit| with(self, place, digit, None));
        }
    }
}
