//! `string` with a `pattern`: one word that matches a regular expression.

use super::fixed_words::of_words;
use super::kind::*;
use super::pattern::{Pattern, constant};
use super::word;
use crate::automaton::{Automaton, Unused};
use crate::families::{Alphabet, Second, Words};
use crate::model::Interval;
use crate::syntax::{Node, fail_with};

/// A pattern with fewer words than this is a choice among them, such as `YES|NO`.
/// The length of the word is then not a size.
const FEW_WORDS: u64 = 200;

/// Words are counted through only if their length times the pattern's states is at most this.
const MOST_RANKED: usize = 2000;

#[derive(Debug)]
struct Matching {
    len: Range,
    pattern: Pattern,
}

pub(super) fn make(arguments: &mut Arguments, node: &Node) -> Parsed<Item> {
    let pattern = Pattern::parse(arguments, node)?;
    let automaton = &pattern.automaton;
    let len = match (arguments.needed.is_empty(), automaton.longest()) {
        (false, _) => arguments.range(0, 0)?,
        (true, Some(longest)) => {
            let [least, greatest] = [automaton.length_from(0).unwrap_or(0), longest].map(constant);
            Range::new(least, greatest)
        }
        (true, None) => {
            let typed = arguments.scope.typed(&node.span);
            let help = format!("give a length: `string(1..100, pattern: {typed})`");
            return fail_with(&node.span, "this pattern has no longest word", help);
        }
    };
    if let Some(words) = few_words(automaton, &len) {
        return Ok(of_words(words));
    }
    let own = word::length_of(arguments, &len);
    let has_length = pattern.has_length_in(&len);
    Ok(Item {
        storage: Storage::Text,
        range: Some(len.clone()),
        letters: Some(pattern.letters.clone()),
        length_rule: Some((pattern.has_length(&own), has_length.1)),
        constraints: vec![len.greatest.valid_length(), not_empty(&len), has_length],
        ..item_of(Matching { len, pattern })
    })
}

/// All legal words, if the pattern has a longest one, and they are few and known beforehand.
fn few_words(automaton: &Automaton, len: &Range) -> Option<Vec<Vec<u8>>> {
    let [&Expr::Constant(least), &Expr::Constant(greatest)] = len.ends() else {
        return None;
    };
    let shortest = automaton.length_from(least.max(0).try_into().ok()?)?;
    let lengths = [
        shortest,
        automaton.longest()?.min(greatest.try_into().ok()?),
    ];
    let count = automaton.count_below(FEW_WORDS, lengths)?;
    let mut unused = Unused::new(automaton, lengths);
    (shortest > 0 && count > 0).then(|| std::iter::from_fn(|| unused.take_shortest()).collect())
}

impl Kind for Matching {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        word::read(reader, id, &self.len)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        self.pattern.check(at.text(), 0)?;
        word::check_length(at, &self.len)
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.word(at.text())
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Words::ID, Alphabet::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let (automaton, letters) = (&self.pattern.automaton, &self.pattern.letters);
        let wanted = sampler.variable(id, &self.len)?.max(0) as u64;
        let bounds = sampler.bounds(&self.len, Interval::ANY);
        let len = bounds.and_then(|bounds| self.pattern.length_near(wanted, bounds));
        let mut word = vec![0; sampler.reserve(len.ok_or(DeadEnd::Item(id))?)?];

        let second = sampler.choices.get().unwrap_or(Second::Alike);
        let is_uniform = sampler.choices.get().unwrap_or(Words::Uniform) == Words::Uniform;
        if is_uniform && (second == Second::Alike || sampler.last_word.is_none()) {
            let used = sampler.choices.get().unwrap_or(Alphabet::All);
            automaton.fill(&mut word, &used.of(letters.as_slice()), &mut sampler.stream);
        } else if !word.is_empty() {
            word::fill(sampler, letters, &mut word);
            automaton.repair(&mut word);
        }
        // Long words are too many to run out, so those stay as they were drawn.
        let is_short = word.len() * automaton.states().len() <= MOST_RANKED;
        let nth = |_: &Sampler, rank| match is_short {
            true => automaton.nth_word(word.len() as u64, rank),
            false => Some(word.clone()),
        };
        word = sampler.of_rank(id, nth)?.unwrap_or(word);
        sampler.meet_letter_rules(id, &mut word, letters)?;
        let quotas = sampler.quotas(id, &mut word, letters)?;
        match quotas.is_empty() {
            true => automaton.repair(&mut word),
            false => automaton.repair_toward(&mut word, &quotas),
        }
        word::remember(sampler, &word);
        sampler.built.value.add_text(id, word);
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let len = lister.variable(id, &self.len)? as u64;
        lister::demand(self.pattern.automaton.has_length(len))?;
        lister.spend(len.min(1), len)?;
        let word = lister.word(len, &self.pattern.automaton)?;
        lister.built.value.add_text(id, word);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (wanted, bounds) = (
            word::kept_length(rebuilder, id),
            rebuilder.new.range(&self.len)?,
        );
        let len = rebuilder.reserve(self.pattern.length_near(wanted as u64, bounds)?)?;
        let mut word = rebuilder.select(id, 0, rebuilder.old_text(id), len, 0);
        self.pattern.automaton.repair(&mut word);
        rebuilder.new.value.add_text(id, word);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let name = program.list(id);
        if program.redraws() {
            let (pattern, ends) = (
                self.pattern.cpp(program, id),
                program.length_ends(&self.len),
            );
            program.line(format!("{pattern}.repair({name}, {ends});"));
        }
        program.line(format!("put_word({name});"));
    }

    fn python(&self, _: &Item) -> String {
        let (len, automaton) = (python::range(&self.len), self.pattern.python());
        format!("matching_word({len}, {automaton})")
    }

    fn cpp_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/cpp/pattern.cpp")]
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/pattern.py")]
    }
}
