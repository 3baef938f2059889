//! `brackets`: one word of balanced brackets, whose length may be a range.

use super::kind::*;
use super::quoted::characters;
use super::word;
use crate::families::{Nesting, Words};
use crate::input::scanner::quoted;
use crate::model::{Bounds, Interval, Letters};
use crate::syntax::{Form, Node, fail_with};

#[derive(Debug)]
struct Brackets {
    len: Range,
    /// Each opening bracket, and then its closing one.
    letters: Letters,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let len = arguments.range(0, 0)?;
    let mut letters = Letters::default();
    match arguments.needed.get(1) {
        Some(node) => letters = pairs(node)?,
        None => b"()".iter().for_each(|&letter| letters.insert(letter)),
    }
    let rest = Expr::binary(
        Op::Remainder,
        word::length_of(arguments, &len),
        Expr::Constant(2),
    );
    let is_even = Expr::binary(Op::Equal, rest, Expr::Constant(0));
    Ok(Item {
        storage: Storage::Text,
        range: Some(len.clone()),
        letters: Some(letters.clone()),
        length_rule: Some((is_even, "balanced brackets cannot have an odd length")),
        constraints: vec![len.greatest.valid_length(), not_empty(&len)],
        ..item_of(Brackets { len, letters })
    })
}

fn pairs(node: &Node) -> Parsed<Letters> {
    let typed = match node.form {
        Form::Text(text) => characters(text, node)?,
        _ => Vec::new(),
    };
    let mut letters = Letters::default();
    let printable = typed.iter().filter(|(c, _)| c.is_ascii_graphic());
    printable.for_each(|&(c, _)| letters.insert(c as u8));
    let all = letters.as_slice();
    let is_paired = |pair: &[u8]| match *pair {
        [open, close] => !b")]}".contains(&open) && !b"([{".contains(&close),
        _ => false,
    };
    if all.is_empty() || all.len() != typed.len() || !all.chunks(2).all(is_paired) {
        let help = "write each opening bracket and then its closing one: `brackets(n, \"()[]\")`";
        return fail_with(
            &node.span,
            "expected pairs of different brackets in quotes",
            help,
        );
    }
    Ok(letters)
}

/// The even length within `bounds` that is nearest below `wanted`, or else above it.
fn even_length(wanted: i64, bounds: Bounds) -> Option<u64> {
    let near = bounds.clamp(wanted.max(0));
    let mut even = [near & !1, near.saturating_add(1) & !1].into_iter();
    even.find(|&len| bounds.contains(len))?.try_into().ok()
}

impl Brackets {
    /// The index of a letter's pair, and whether it opens.
    fn role(&self, letter: u8) -> Option<(usize, bool)> {
        let rank = self.letters.as_slice().iter().position(|&l| l == letter)?;
        Some((rank / 2, rank % 2 == 0))
    }

    fn letter(&self, pair: usize, opens: bool) -> u8 {
        self.letters.as_slice()[2 * pair + usize::from(!opens)]
    }

    /// Changes the kinds of some pairs, given by their opening brackets, to meet each `count`.
    fn meet_counts(&self, sampler: &mut Sampler, id: ItemId, openers: &mut [u8]) -> Drawn {
        let pairs = || self.letters.as_slice().chunks(2);
        let pair_of = |opener: u8| pairs().find(|pair| pair[0] == opener).unwrap_or_default();
        let mut flat = Vec::from_iter(openers.iter().flat_map(|&opener| pair_of(opener)).copied());
        for quota in sampler.quotas(id, &mut flat, &self.letters)? {
            let counted =
                |pair: &[u8]| pair.iter().filter(|l| quota.letters.contains(l)).count() as i64;
            let now: i64 = openers.iter().map(|&opener| counted(pair_of(opener))).sum();
            let mut missing = quota.count as i64 - now;
            let mut places = Vec::from_iter(0..openers.len());
            sampler.stream.shuffle(&mut places);
            for place in places {
                let own = pair_of(openers[place]);
                let left = |pair: &[u8]| missing + counted(own) - counted(pair);
                let best = [own]
                    .into_iter()
                    .chain(pairs())
                    .min_by_key(|pair| left(pair).abs());
                (openers[place], missing) = (best.unwrap_or(own)[0], left(best.unwrap_or(own)));
            }
        }
        Ok(())
    }

    /// Turns round each bracket that could not be matched, and closes each with its own kind.
    /// The length must be even.
    fn repair(&self, word: &mut [u8]) {
        let mut open = Vec::new();
        for (left, letter) in (1..=word.len()).rev().zip(word) {
            let (pair, opens) = self.role(*letter).unwrap_or((0, false));
            let closes = !opens || open.len() == left;
            *letter = match open.pop_if(|_| closes) {
                Some(pair) => self.letter(pair, false),
                None => {
                    open.push(pair);
                    self.letter(pair, true)
                }
            };
        }
    }
}

impl Kind for Brackets {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        word::read(reader, id, &self.len)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let (word, mut open) = (at.text(), Vec::new());
        rules::letters(word, &self.letters, usize::MAX)?;
        let shown = |byte: usize| quoted(&word[byte..=byte]);
        for (byte, role) in word.iter().filter_map(|&l| self.role(l)).enumerate() {
            if let (pair, true) = role {
                open.push((byte, pair));
                continue;
            }
            let cause = match open.pop() {
                Some((_, pair)) if pair == role.0 => continue,
                Some((other, _)) => format!("{} does not close {}", shown(byte), shown(other)),
                None => format!("{} has no bracket to close", shown(byte)),
            };
            return rules::violation_at(0, byte, cause);
        }
        match open.pop() {
            Some((byte, _)) => {
                rules::violation_at(0, byte, format!("{} is never closed", shown(byte)))
            }
            None => word::check_length(at, &self.len),
        }
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.word(at.text())
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        let kinds = (self.letters.as_slice().len() > 2).then_some(Words::ID);
        [Nesting::ID].into_iter().chain(kinds).collect()
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let wanted = sampler.variable(id, &self.len)?;
        let bounds = sampler.bounds(&self.len, Interval::ANY);
        let len = bounds.and_then(|bounds| even_length(wanted, bounds));
        let pairs = sampler.reserve(len.ok_or(DeadEnd::Item(id))?)? / 2;

        // The choice `letters` gives the kinds of the opening brackets.
        let (mut openers, letters) = (vec![0; pairs], self.letters.as_slice());
        let all = Vec::from_iter(letters.iter().copied().step_by(2));
        let kinds = sampler.choices.get().unwrap_or(Words::Uniform);
        kinds.fill(&mut openers, &all, &mut sampler.stream);
        self.meet_counts(sampler, id, &mut openers)?;

        let nesting = sampler.choices.get().unwrap_or(Nesting::Uniform);
        let mut openers = openers.into_iter();
        let letter = |opens: bool| {
            opens
                .then(|| openers.next())
                .flatten()
                .unwrap_or(letters[1])
        };
        let shape = nesting.word(pairs as u64, &mut sampler.stream);
        let mut word = Vec::from_iter(shape.into_iter().map(letter));
        if let Some(before) = word::copied(sampler, &self.letters, word.len()) {
            word = before;
        }
        self.repair(&mut word);
        word::remember(sampler, &word);
        sampler.built.value.add_text(id, word);
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let len = lister.variable(id, &self.len)? as u64;
        lister::demand(len.is_multiple_of(2))?;
        lister.spend(len.min(1), len)?;
        let (mut word, mut open) = (Vec::new(), Vec::new());
        for left in (1..=len).rev() {
            let has_room = (open.len() as u64) < left;
            let openers = if has_room {
                self.letters.as_slice().len() / 2
            } else {
                0
            };
            let pair = lister.choose((openers + open.len().min(1)) as u64)? as usize;
            word.push(match open.pop_if(|_| pair == openers) {
                Some(pair) => self.letter(pair, false),
                None => {
                    open.push(pair);
                    self.letter(pair, true)
                }
            });
        }
        lister.built.value.add_text(id, word);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (wanted, bounds) = (
            word::kept_length(rebuilder, id),
            rebuilder.new.range(&self.len)?,
        );
        let len = rebuilder.reserve(even_length(wanted as i64, bounds)?)?;
        let mut word = rebuilder.select(id, 0, rebuilder.old_text(id), len, 0);
        self.repair(&mut word);
        rebuilder.new.value.add_text(id, word);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let name = program.list(id);
        if program.redraws() {
            let pairs = crate::codegen::cpp::code::string(self.letters.as_slice());
            program.line(format!("balance({name}, {pairs});"));
        }
        program.line(format!("put_word({name});"));
    }

    fn python(&self, _: &Item) -> String {
        let pairs = python::alphabet(&self.letters);
        format!("brackets({}, {pairs})", python::range(&self.len))
    }

    fn cpp_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/cpp/brackets.cpp")]
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/brackets.py")]
    }
}
