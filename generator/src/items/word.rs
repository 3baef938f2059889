//! `string`: one token of letters, whose length may be a range.

use super::kind::*;
use super::quoted::alphabet;
use crate::families::{Alphabet, Family, Marks, Second, Shape, Words};
use crate::model::Letters;

#[derive(Debug)]
struct Word {
    len: Range,
    letters: Letters,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (len, letters) = (arguments.range(0, 0)?, alphabet(arguments.needed[1])?);
    Ok(Item {
        storage: Storage::Text,
        range: Some(len.clone()),
        letters: Some(letters.clone()),
        constraints: vec![len.greatest.valid_length(), not_empty(&len)],
        ..item_of(Word { len, letters })
    })
}

impl Kind for Word {
    fn read(&self, Reader { built, scanner, .. }: &mut Reader, id: ItemId) -> Scanned {
        let is_absent = built
            .range(&self.len)
            .is_some_and(|len| len.greatest == 0 || len.least <= 0 && scanner.line_is_over());
        let wanted = || format!("a word ({})", rules::title(&built.spec.items[id]));
        let word = if is_absent {
            &[]
        } else {
            scanner.word(&wanted)?
        };
        built.value.push_text(id, |text| text.extend(word));
        Ok(())
    }

    fn check(&self, at: &Occurrence) -> Checked {
        rules::letters(at.text(), &self.letters, usize::MAX)?;
        let bounds = rules::variable_bounds(at, &self.len);
        let what = || format!("the length of {}", rules::title(at.item));
        rules::in_range(at.len() as i64, bounds, 0, 0, what)
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.word(at.text())
    }

    fn choices(&self, _: &Item, plan: &ItemPlan) -> Vec<usize> {
        let marks = plan.earlier_tree.map(|_| Marks::ID);
        [Words::ID, Alphabet::ID].into_iter().chain(marks).collect()
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let len = u64::try_from(sampler.variable(id, &self.len)?).or(Err(DeadEnd::Item(id)))?;
        let mut word = vec![0; sampler.reserve(len)?];
        let marks = match (sampler.choices.get(), sampler.choices.get::<Words>()) {
            (Some(Shape::Gadget), None) => Marks::Motifs,
            _ => Marks::Unaimed,
        };
        let marks = sampler.choices.get().unwrap_or(marks);
        match sampler.plan.items[id].earlier_tree {
            _ if word.is_empty() => {}
            Some(of) if marks != Marks::Unaimed => {
                let tree = &sampler.states[of].tree;
                let rooted = || tree.rooted(&sampler.built, of);
                let letters = self.letters.as_slice();
                marks.fill(&mut word, letters, rooted, &tree.marks, &mut sampler.stream);
            }
            _ => self.fill(sampler, &mut word),
        }
        sampler.finish_text(id, word, &self.letters)
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let len = lister.variable(id, &self.len)? as u64;
        lister.spend(len.min(1), len)?;
        lister.text(id, len, &self.letters)
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (old, bounds) = (rebuilder.old_text(id), rebuilder.new.range(&self.len)?);
        let wanted = rebuilder
            .selection(id, 0)
            .map_or(old.len(), |(kept, _)| kept.kept.len());
        let len = rebuilder.reserve(bounds.clamp(wanted as i64).try_into().ok()?)?;
        let word = rebuilder.select(id, 0, old, len, self.letters.as_slice()[0]);
        rebuilder.new.value.add_text(id, word);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let name = program.list(id);
        program.line(format!("put_word({name});"));
    }

    fn python(&self, _: &Item) -> String {
        let letters = python::alphabet(&self.letters);
        format!("word({}, {letters})", python::range(&self.len))
    }
}

impl Word {
    /// Fills by the recipe's family, or from the word before.
    fn fill(&self, sampler: &mut Sampler, word: &mut [u8]) {
        let (choices, stream) = (&sampler.choices, &mut sampler.stream);
        let used = &*choices
            .get()
            .unwrap_or(Alphabet::All)
            .of(self.letters.as_slice());
        let family = choices.get().unwrap_or(Words::Uniform);
        let second = choices.get().unwrap_or(match family {
            // A prefix of such a word occurs in it many times, overlapping itself.
            Words::Bordered => Second::Copy,
            _ => Second::Alike,
        });
        match &sampler.last_word {
            Some(before) if second.copies() && !before.is_empty() => {
                let rank = |letter: u8| used.iter().position(|&used| used == letter);
                let next = |letter: u8| used[rank(letter).map_or(0, |rank| rank + 1) % used.len()];
                second.copy(word, before, next, stream);
                let foreign = word.iter_mut().filter(|l| !self.letters.contains(**l));
                foreign.for_each(|letter| *letter = used[usize::from(*letter) % used.len()]);
            }
            Some(_) if second == Second::Mixed && stream.one_in(3) => {
                Words::Uniform.fill(word, used, stream)
            }
            Some(_) if second == Second::Mixed => Words::any(stream).fill(word, used, stream),
            _ => family.fill(word, used, stream),
        }
        sampler.last_word = Some(second.remember(word));
    }
}
