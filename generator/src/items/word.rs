//! `string`: one token of letters, whose length may be a range.

use super::kind::*;
use super::quoted::alphabet;
use crate::families::{Alphabet, Family, Marks, Second, Shape, Words};
use crate::model::{Letters, Measure};

#[derive(Debug)]
struct Word {
    len: Range,
    letters: Letters,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    if let Some(pattern) = arguments.pattern(1)? {
        return super::matching::make(arguments, pattern);
    }
    let (len, letters) = (arguments.values(0, 0)?, alphabet(arguments.needed[1])?);
    Ok(Item {
        storage: Storage::Text,
        range: Some(len.clone()),
        letters: Some(letters.clone()),
        constraints: vec![len.greatest.valid_length(), not_empty(&len)],
        ..item_of(Word { len, letters })
    })
}

impl Kind for Word {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        read(reader, id, &self.len)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        rules::letters(at.text(), &self.letters, usize::MAX)?;
        check_length(at, &self.len)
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
            _ => fill(sampler, &self.letters, &mut word),
        }
        sampler.rank_by_cursor(id, &mut word, self.letters.as_slice())?;
        sampler.finish_text(id, word, &self.letters)
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let len = lister.variable(id, &self.len)? as u64;
        lister.spend(len.min(1), len)?;
        lister.text(id, len, &self.letters)
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (old, bounds) = (rebuilder.old_text(id), rebuilder.new.range(&self.len)?);
        let wanted = kept_length(rebuilder, id);
        let len = rebuilder.reserve(bounds.clamp(wanted as i64).try_into().ok()?)?;
        let word = rebuilder.select(id, 0, old, len, self.letters.as_slice()[0]);
        rebuilder.new.value.add_text(id, word);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let name = program.list(id);
        program.repair_elements(id);
        program.line(format!("put_word({name});"));
    }

    fn python(&self, _: &Item) -> String {
        let letters = python::alphabet(&self.letters);
        format!("word({}, {letters})", python::range(&self.len))
    }
}

pub(super) fn read(Reader { built, scanner, .. }: &mut Reader, id: ItemId, len: &Range) -> Scanned {
    let is_absent = built
        .range(len)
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

pub(super) fn check_length(at: &Occurrence, len: &Range) -> Checked {
    let bounds = rules::variable_bounds(at, len);
    let what = || format!("the length of {}", rules::title(at.item));
    rules::in_range(at.len() as i64, bounds, 0, 0, what)
}

/// An expression for the length of the word that is being made.
pub(super) fn length_of(arguments: &Arguments, len: &Range) -> Expr {
    let own = Expr::Measure(Measure::Len, arguments.scope.next_id());
    len.exact().cloned().unwrap_or(own)
}

/// How many letters an edit leaves.
pub(super) fn kept_length(rebuilder: &Rebuilder, id: ItemId) -> usize {
    let selection = rebuilder.selection(id, 0);
    selection.map_or(rebuilder.old_text(id).len(), |(kept, _)| kept.kept.len())
}

/// Fills by the recipe's family, or from the word before.
pub(super) fn fill(sampler: &mut Sampler, letters: &Letters, word: &mut [u8]) {
    let (choices, stream) = (&sampler.choices, &mut sampler.stream);
    let used = &*choices
        .get()
        .unwrap_or(Alphabet::All)
        .of(letters.as_slice());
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
            let foreign = word.iter_mut().filter(|l| !letters.contains(**l));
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

/// A word that is made from the word before, if the recipe says so.
pub(super) fn copied(sampler: &mut Sampler, letters: &Letters, len: usize) -> Option<Vec<u8>> {
    let copies = sampler.choices.get().is_some_and(Second::copies);
    let has_before = sampler
        .last_word
        .as_ref()
        .is_some_and(|word| !word.is_empty());
    (copies && has_before && len > 0).then(|| {
        let mut word = vec![0; len];
        fill(sampler, letters, &mut word);
        word
    })
}

/// Keeps a word for the sake of the next one.
pub(super) fn remember(sampler: &mut Sampler, word: &[u8]) {
    let second = sampler.choices.get().unwrap_or(Second::Alike);
    sampler.last_word = Some(second.remember(word));
}
