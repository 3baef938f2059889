//! Regular expressions, each compiled once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use regex_lite::{Captures, Regex};

/// What `{N}` stands for in a pattern: a formula of a sentence, or a number in digits or in words.
const AMOUNT: &str =
    r"(\$\d+|\b\d+\b|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)";

pub(crate) fn regex(pattern: &'static str) -> Rc<Regex> {
    thread_local! {
        static COMPILED: RefCell<HashMap<&'static str, Rc<Regex>>> = RefCell::default();
    }
    let compile = || Regex::new(&pattern.replace("{N}", AMOUNT)).expect("patterns are constant");
    COMPILED
        .with_borrow_mut(|all| Rc::clone(all.entry(pattern).or_insert_with(|| Rc::new(compile()))))
}

/// Searching and replacing in text, by a pattern.
pub(crate) trait Matching {
    fn has(&self, pattern: &'static str) -> bool;
    fn first(&self, pattern: &'static str) -> Option<Captures<'_>>;
    fn each(&self, pattern: &'static str) -> Vec<Captures<'_>>;
    fn swap(&self, pattern: &'static str, with: &str) -> String;
    fn swap_by(&self, pattern: &'static str, with: &mut dyn FnMut(&Captures) -> String) -> String;
}

impl Matching for str {
    fn has(&self, pattern: &'static str) -> bool {
        regex(pattern).is_match(self)
    }

    fn first(&self, pattern: &'static str) -> Option<Captures<'_>> {
        regex(pattern).captures(self)
    }

    fn each(&self, pattern: &'static str) -> Vec<Captures<'_>> {
        regex(pattern).captures_iter(self).collect()
    }

    fn swap(&self, pattern: &'static str, with: &str) -> String {
        regex(pattern).replace_all(self, with).into_owned()
    }

    fn swap_by(&self, pattern: &'static str, with: &mut dyn FnMut(&Captures) -> String) -> String {
        regex(pattern).replace_all(self, with).into_owned()
    }
}

/// The text of a group, or nothing if it took no part in the match.
pub(crate) fn group<'a>(found: &Captures<'a>, index: usize) -> &'a str {
    found.get(index).map_or("", |part| part.as_str())
}

/// Where the whole match lies.
pub(crate) fn span(found: &Captures) -> std::ops::Range<usize> {
    found.get(0).map_or(0..0, |whole| whole.range())
}
