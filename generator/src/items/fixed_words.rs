//! One of a few fixed words, such as `{"L", "R"}`.

use super::kind::*;
use super::quoted::characters;
use crate::codegen::cpp::code;
use crate::families::Picks;
use crate::input::scanner::quoted;
use crate::model::Letters;
use crate::syntax::{Form, Node, fail_with};

/// A message names at most this many of the words.
const MOST_SHOWN: usize = 8;

/// All different, and none empty.
#[derive(Debug)]
struct FixedWords(Vec<Vec<u8>>);

/// An item that is one of these words in quotes. There must be at least one.
pub(crate) fn fixed_words(nodes: &[&Node]) -> Parsed<Item> {
    let mut words = Vec::new();
    for node in nodes {
        let Form::Text(text) = node.form else {
            let help = "put every word in quotes, as in `\"L\", \"R\"`";
            return fail_with(&node.span, "expected a word in quotes", help);
        };
        let word = String::from_iter(characters(text, node)?.into_iter().map(|(c, _)| c));
        if word.is_empty() || !word.chars().all(|c| c.is_ascii_graphic()) {
            let cause = "this is not one word of the characters from `!` to `~`";
            let help = "for other text, write `either { \"A B\" } or { \"C\" }`";
            return fail_with(&node.span, cause, help);
        }
        if !words.iter().any(|other| *other == word.as_bytes()) {
            words.push(word.into_bytes());
        }
    }
    Ok(of_words(words))
}

pub(super) fn of_words(words: Vec<Vec<u8>>) -> Item {
    let mut letters = Letters::default();
    words.iter().flatten().for_each(|&l| letters.insert(l));
    let lengths = || words.iter().map(|word| word.len() as i128);
    let ends = [lengths().min(), lengths().max()];
    let [least, greatest] = ends.map(|end| Expr::Constant(end.unwrap_or(1)));
    Item {
        keyword: "string",
        storage: Storage::Text,
        range: Some(Range::new(least, greatest)),
        letters: Some(letters),
        is_picked: true,
        ..item_of(FixedWords(words))
    }
}

impl FixedWords {
    fn place(&self, word: &[u8]) -> Option<usize> {
        self.0.iter().position(|own| own == word)
    }

    fn expected(&self) -> String {
        let mut shown = Vec::from_iter(self.0.iter().take(MOST_SHOWN).map(|word| quoted(word)));
        shown.extend((self.0.len() > MOST_SHOWN).then(|| "...".to_owned()));
        shown.join(" or ")
    }
}

impl Kind for FixedWords {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        let word = reader.scanner.word(&|| self.expected())?;
        reader.built.value.push_text(id, |text| text.extend(word));
        Ok(())
    }

    fn check(&self, at: &Occurrence) -> Checked {
        match self.place(at.text()) {
            Some(_) => Ok(()),
            None => violation(
                0,
                format!("expected {}, found {}", self.expected(), quoted(at.text())),
            ),
        }
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.word(at.text())
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Picks::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let family = sampler.choices.get().unwrap_or(Picks::Uniform);
        let earlier = sampler.built.env.next(id) as u64;
        let first = family.index(self.0.len() as u64, earlier, &mut sampler.stream) as usize;
        let ranked = sampler.of_rank(id, |_, rank| self.0.get(rank as usize..=rank as usize))?;
        let [words, others] = ranked.map_or([&self.0[first..], &self.0[..first]], |one| [one, &[]]);
        let mut words = words.iter().chain(others);
        let word = words.find(|word| sampler.settle(id, word.len() as i64));
        let word = word.ok_or(DeadEnd::Item(id))?;
        sampler.reserve(word.len() as u64)?;
        sampler.built.value.push_text(id, |text| text.extend(word));
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        lister.spend(1, 1)?;
        let word = &self.0[lister.choose(self.0.len() as u64)? as usize];
        lister.built.value.push_text(id, |text| text.extend(word));
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let word = &self.0[self.place(rebuilder.old_text(id)).unwrap_or(0)];
        rebuilder.new.value.push_text(id, |text| text.extend(word));
        Some(())
    }

    fn simpler(&self, _: &Occurrence) -> Vec<Vec<u8>> {
        let mut words = self.0.clone();
        words.sort_by_key(Vec::len);
        words
    }

    fn picked_place(&self, at: &Occurrence) -> Option<usize> {
        self.place(at.text())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let (name, place) = (program.name(id), program.picked_place(id));
        let words = Vec::from_iter(self.0.iter().map(|word| code::string(word))).join(",\n");
        program.line(format!(
            "static const std::string {name}_words[] = {{\n{words}\n}};
            const std::string& {name}_word = {name}_words[{place}];
            List {name}({name}_word.begin(), {name}_word.end());
            put_word({name});"
        ));
    }

    fn python(&self, _: &Item) -> String {
        let words = self
            .0
            .iter()
            .map(|word| python::string(&String::from_utf8_lossy(word)));
        format!("fixed_word(({},))", Vec::from_iter(words).join(", "))
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/picks.py")]
    }
}
