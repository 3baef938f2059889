//! Mutants of a right solution: copies with one of the mistakes that contestants make.
//!
//! ```
//! use hackwood_mutants::Source;
//!
//! let source = Source::parse("a.py".as_ref(), "print(int(input()) < 5)\n".into()).unwrap();
//! let first = &source.mutants()[0];
//! assert_eq!(first.change, "a bound off by one: `<` becomes `<=`");
//! assert_eq!(source.with(first), "print(int(input()) <= 5)\n");
//! ```
//!
//! Each language's mistakes are data, in `rules/`. Only `parse` knows the parser.

mod parse;
mod rules;
mod schema;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use crate::rules::{Language, Site};
pub use crate::schema::{SWITCH, Schema};

/// Judges allow a tenth of this.
const LONGEST_SOURCE: usize = 1 << 20;

/// A solution, and the mistakes that can be made in it.
pub struct Source {
    text: String,
    language: &'static Language,
    mutants: Vec<Mutant>,
}

/// One mistake.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// Counted from 1.
    pub line: u32,
    /// The kind of mistake and the edit, in a line.
    pub change: String,
    kind: &'static str,
    replaced: Range<usize>,
    replacement: String,
    /// The expression or statement around it, if a running program can switch between that and its mutant.
    site: Option<(Site, Range<usize>)>,
}

impl Source {
    /// None unless the name is that of C, C++, Python, Java or Rust, and the text has at most 1 MiB.
    pub fn parse(name: &Path, text: String) -> Option<Source> {
        let language =
            Language::of(name.extension()?.to_str()?).filter(|_| text.len() <= LONGEST_SOURCE)?;
        let mut kinds: Vec<Vec<Mutant>> = Vec::new();
        for mutant in parse::mutants(language, &text)? {
            match kinds.iter_mut().find(|kind| kind[0].kind == mutant.kind) {
                Some(kind) => kind.push(mutant),
                None => kinds.push(vec![mutant]),
            }
        }
        // Library code comes first in a file, and the solution itself last.
        let most = kinds.iter().map(Vec::len).max().unwrap_or(0);
        let in_turns = (0..most).flat_map(|round| {
            kinds
                .iter()
                .filter_map(move |kind| kind.iter().nth_back(round))
        });
        Some(Source {
            mutants: in_turns.cloned().collect(),
            text,
            language,
        })
    }

    /// The text with no mistake.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The kinds of mistake take turns, so any first part of the list is a fair choice.
    pub fn mutants(&self) -> &[Mutant] {
        &self.mutants
    }

    /// The text with this one mistake.
    pub fn with(&self, mutant: &Mutant) -> String {
        self.part_with(0..self.text.len(), mutant)
    }

    fn part_with(&self, part: Range<usize>, mutant: &Mutant) -> String {
        [
            &self.text[part.start..mutant.replaced.start],
            &mutant.replacement,
            &self.text[mutant.replaced.end..part.end],
        ]
        .concat()
    }
}
