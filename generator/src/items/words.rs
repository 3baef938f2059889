//! `words`: several words on one line.

use super::kind::*;
use super::pattern::{Pattern, constant, ends};
use super::quoted::alphabet;
use crate::automaton::Unused;
use crate::families::{Alphabet, Sizes, WordLists, Words};
use crate::input::scanner::quoted;
use crate::model::{Bounds, Interval, MOST_ELEMENTS};
use crate::syntax::fail_with;

/// A constraint counts the different words only up to this length.
const LONGEST_COUNTED: usize = 40;

#[derive(Debug)]
struct WordList {
    /// Of each word.
    len: Range,
    pattern: Pattern,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (count, mut len) = (arguments.length(0)?, arguments.range(1, 0)?);
    match len.least {
        Expr::Constant(1..) => {}
        Expr::Constant(_) => {
            let help = "start the range of its length at 1: `words(k, 1..12, \"a-z\")`";
            let cause = "a word of a list cannot be empty";
            return fail_with(&arguments.needed[1].span, cause, help);
        }
        _ => len.least = Expr::binary(Op::Max, len.least, constant(1)),
    }
    let pattern = match arguments.pattern(2)? {
        Some(node) => Pattern::parse(arguments, node)?,
        None => Pattern::of_letters(alphabet(arguments.needed[2])?),
    };
    let (list, distinct) = (WordList { len, pattern }, arguments.flag("distinct"));
    let mut constraints = vec![drawable(&count, &list.len)];
    constraints.push(match list.pattern.has_length_in(&list.len) {
        constant @ (Expr::Constant(_), _) => constant,
        constraint => unless_none(&count, constraint),
    });
    if distinct {
        let cause = "there are too few such words for them all to be distinct";
        constraints.push((list.has_at_least(&count), cause));
    }
    Ok(Item {
        storage: Storage::Words,
        lengths: vec![count],
        word_lengths: Some(list.len.clone()),
        other_inputs: list.len.ends().map(Expr::clone).into(),
        letters: Some(list.pattern.letters.clone()),
        distinct,
        tokens_each: 1,
        constraints,
        ..item_of(list)
    })
}

impl Kind for WordList {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        let (item, [count]) = (&reader.built.spec.items[id], reader.lengths(id)?);
        let mut words = Vec::with_capacity(reader.reserve(count)?);
        for index in 1..=count {
            let wanted = || format!("a word ({index} of {count} in {})", rules::title(item));
            words.push(reader.scanner.word(&wanted)?);
        }
        reader.built.value.add_words(id, words);
        Ok(())
    }

    fn check(&self, at: &Occurrence) -> Checked {
        rules::length_is(at, at.len(), rules::lengths::<1>(at)?[0])?;
        let (bounds, title) = (at.range(&self.len), || rules::title(at.item));
        let mut seen = foldhash::HashSet::default();
        for (index, word) in at.words().enumerate() {
            self.pattern.check(word, index)?;
            let what = || format!("the length of word {} of {}", index + 1, title());
            rules::in_range(word.len() as i64, bounds, 0, index, what)?;
            if at.item.distinct && !seen.insert(word) {
                return violation(
                    index,
                    format!("{} occurs twice in {}", quoted(word), title()),
                );
            }
        }
        Ok(())
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        at.words().try_for_each(|word| printer.word(word))
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        let sizes = self.len.exact().is_none().then_some(Sizes::ID);
        [WordLists::ID, Words::ID, Alphabet::ID]
            .into_iter()
            .chain(sizes)
            .collect()
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let [count] = sampler.lengths(id)?;
        let mut words = Vec::with_capacity(sampler.reserve(count)?);
        if count > 0 {
            let legal = sampler.bounds(&self.len, Interval::ANY);
            self.draw_words(
                sampler,
                id,
                count,
                legal.ok_or(DeadEnd::Item(id))?,
                &mut words,
            )?;
        }
        sampler.built.value.add_words(id, words);
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let ([count], mut words) = (lister.lengths(id)?, Vec::new());
        lister.spend(count, count)?;
        let mut seen = foldhash::HashSet::default();
        for _ in 0..count {
            let len = lister.word_length(&self.len, &self.pattern.automaton)?;
            lister.spend(0, len)?;
            let word = lister.word(len, &self.pattern.automaton)?;
            lister::demand(!lister.spec.items[id].distinct || seen.insert(word.clone()))?;
            words.push(word);
        }
        lister.built.value.add_words(id, words);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (old, count) = (rebuilder.old_words(id), rebuilder.len(id)?);
        let (bounds, mut words) = (rebuilder.new.range(&self.len), Vec::new());
        for old in rebuilder.select(id, 0, &old, count, &[]) {
            let len = self.pattern.length_near(old.len() as u64, bounds?)?;
            let mut word = old.to_vec();
            word.resize(rebuilder.reserve(len)?, 0);
            self.pattern.automaton.repair(&mut word);
            words.push(word);
        }
        if rebuilder.spec.items[id].distinct && count > 0 {
            let mut unused = Unused::new(&self.pattern.automaton, ends(bounds?)?);
            for at in Vec::from_iter((0..count).filter(|&at| !unused.take(&words[at]))) {
                words[at] = unused.take_shortest()?;
            }
        }
        rebuilder.new.value.add_words(id, words);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let name = program.words(id);
        if program.redraws() {
            let pattern = self.pattern.cpp(program, id);
            let (ends, distinct) = (
                program.length_ends(&self.len),
                program.spec.items[id].distinct,
            );
            program.line(format!("{pattern}.repair_all({name}, {ends}, {distinct});"));
        }
        program.line(format!("for (const List& word : {name}) put_word(word);"));
    }

    fn python(&self, item: &Item) -> String {
        let (count, len) = (python::lengths(item), python::range(&self.len));
        let (automaton, distinct) = (self.pattern.python(), u8::from(item.distinct));
        format!("word_list({count}, {len}, {automaton}, distinct={distinct})")
    }

    fn cpp_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/cpp/pattern.cpp")]
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/pattern.py")]
    }
}

impl WordList {
    /// A condition that holds if there are `count` different words. It may also hold if not.
    fn has_at_least(&self, count: &Expr) -> Expr {
        let automaton = &self.pattern.automaton;
        let end = |end: &Expr, unknown: u64| match *end {
            Expr::Constant(end) => end.clamp(0, i64::MAX.into()) as u64,
            _ => unknown,
        };
        let widest = [
            end(&self.len.least, 1),
            end(&self.len.greatest, i64::MAX as u64),
        ];
        let total = automaton.count_below(MOST_ELEMENTS, widest);
        let in_all = total.map_or(constant(1), |total| count.at_most(&constant(total)));
        if matches!(self.len.ends(), [Expr::Constant(_), Expr::Constant(_)]) {
            return in_all;
        }
        let (mut sum, mut longest) = (constant(0), 0);
        let counts = automaton
            .counts()
            .take_while(|&words| words < MOST_ELEMENTS);
        for (len, words) in (0..).zip(counts).take(LONGEST_COUNTED).skip(1) {
            let [above, below] = [
                self.len.least.at_most(&constant(len)),
                constant(len).at_most(&self.len.greatest),
            ];
            let term = Expr::binary(
                Op::Multiply,
                Expr::binary(Op::And, above, below),
                constant(words),
            );
            (sum, longest) = (Expr::binary(Op::Add, sum, term), len);
        }
        let is_beyond = constant(longest + 1).at_most(&self.len.greatest);
        Expr::binary(
            Op::And,
            in_all,
            Expr::binary(Op::Or, is_beyond, count.at_most(&sum)),
        )
    }

    fn draw_words(
        &self,
        sampler: &mut Sampler,
        id: ItemId,
        count: u64,
        legal: Bounds,
        words: &mut Vec<Vec<u8>>,
    ) -> Drawn {
        let (automaton, stuck) = (&self.pattern.automaton, DeadEnd::Item(id));
        let relation = sampler.choices.get().unwrap_or(WordLists::Unrelated);
        let letters = sampler.choices.get().unwrap_or(Words::Uniform);
        let used = sampler.choices.get().unwrap_or(Alphabet::All);
        let used = &*used.of(self.pattern.letters.as_slice());
        let wanted = sampler.lengths_for_each(legal, count);
        let mut unused = Unused::new(automaton, ends(legal).ok_or(stuck)?);
        let mut longest = Vec::new();
        for _ in 0..count {
            let len = match relation.varies_lengths() {
                true => wanted.any(&mut sampler.stream) as u64,
                false => sampler.length_among(wanted),
            };
            let len = self.pattern.length_near(len, legal).ok_or(stuck)?;
            let mut word = vec![0; sampler.reserve(len)?];
            let stream = &mut sampler.stream;
            match letters {
                Words::Uniform => automaton.fill(&mut word, used, stream),
                _ => letters.fill(&mut word, used, stream),
            }
            relation.relate(&mut word, (words, &longest), count, stream);
            automaton.repair(&mut word);
            if sampler.spec.items[id].distinct && !unused.take(&word) {
                // A word of a pattern is replaced by the next plain one, and a random word by chance.
                let is_random = letters == Words::Uniform && relation != WordLists::Same;
                let is_new = (0..if is_random { 3 } else { 0 }).any(|_| {
                    automaton.fill(&mut word, used, stream);
                    unused.take(&word)
                });
                if !is_new {
                    let other = unused.take_of_length(word.len() as u64);
                    word = other.or_else(|| unused.take_shortest()).ok_or(stuck)?;
                }
            }
            sampler.reserve((word.len() as u64).saturating_sub(len))?;
            if word.len() > longest.len() {
                longest.clone_from(&word);
            }
            words.push(word);
        }
        match relation {
            WordLists::Sorted => words.sort_unstable(),
            _ => sampler.stream.shuffle(words),
        }
        Ok(())
    }
}
