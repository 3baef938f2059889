//! The rule that pairs an input with its answer: their paths differ only in a word such as `in` and
//! `out`, in the file's name, in its folder's name, or in both. A word is a run of letters.

use std::path::{Path, PathBuf};

pub(super) const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "i"];
/// In order of preference: beside `expected.txt`, `output.txt` is what the solution wrote.
const ANSWER_WORDS: [&str; 13] = [
    "expected",
    "expected_output",
    "exp",
    "ans",
    "output",
    "answer",
    "out",
    "outputs",
    "answers",
    "res",
    "sol",
    "ok",
    "o",
];

/// The name with each word of `from` replaced, in the same case.
fn swapped(name: &str, from: &[&str], to: &str) -> String {
    let runs = name
        .as_bytes()
        .chunk_by(|one, next| one.is_ascii_alphabetic() == next.is_ascii_alphabetic());
    let swap = |run: &[u8]| match String::from_utf8_lossy(run) {
        word if !from.iter().any(|known| known.eq_ignore_ascii_case(&word)) => word.into_owned(),
        word if word == word.to_lowercase() => to.into(),
        word if word == word.to_uppercase() => to.to_uppercase(),
        _ => to[..1].to_uppercase() + &to[1..],
    };
    runs.map(swap).collect()
}

/// Whether the ending is one that tests have, and not that of a source or a picture.
fn has_plain_ending(file: &Path, words: &[&str]) -> bool {
    let ending = file.extension().unwrap_or_default().to_string_lossy();
    let letters = ending.trim_matches(|c: char| !c.is_ascii_alphabetic());
    ["", "txt", "dat"]
        .iter()
        .chain(words)
        .any(|known| known.eq_ignore_ascii_case(letters))
}

fn partner(file: &Path, from: &[&str], to: &[&str], exists: fn(&Path) -> bool) -> Option<PathBuf> {
    let name = file
        .file_name()?
        .to_str()
        .filter(|name| !name.ends_with('~') && has_plain_ending(file, from))?;
    let folder = file.parent()?;
    let own = folder
        .file_name()
        .and_then(|own| own.to_str())
        .unwrap_or_default();
    let changed = |name: &str| {
        Vec::from_iter(
            to.iter()
                .map(|word| swapped(name, from, word))
                .filter(|other| other != name),
        )
    };
    let names = changed(name);
    let beside = names.iter().map(|other| folder.join(other));
    let folders = changed(own)
        .into_iter()
        .map(|other| folder.with_file_name(other))
        .filter(|other| other.is_dir());
    let across = folders.flat_map(|other| {
        Vec::from_iter(
            names
                .iter()
                .map(String::as_str)
                .chain([name])
                .map(|name| other.join(name)),
        )
    });
    beside.chain(across).find(|other| exists(other))
}

pub(super) fn answer_of(input: &Path, exists: fn(&Path) -> bool) -> Option<PathBuf> {
    partner(input, &INPUT_WORDS, &ANSWER_WORDS, exists)
}

pub(super) fn input_of(answer: &Path, exists: fn(&Path) -> bool) -> Option<PathBuf> {
    partner(answer, &ANSWER_WORDS, &INPUT_WORDS, exists)
}

pub(super) fn holds_inputs(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| {
        INPUT_WORDS
            .iter()
            .any(|word| name.eq_ignore_ascii_case(word))
    }) && folder.is_dir()
}

/// Whether this is the `input.txt` of an `output.txt` that a solution writes with `freopen`.
pub(super) fn is_scratch(input: &Path, exists: fn(&Path) -> bool) -> bool {
    let is_bare = |file: &Path| {
        ["output.txt", "out.txt"]
            .iter()
            .any(|name| file.ends_with(name))
    };
    answer_of(input, exists).is_some_and(|answer| is_bare(&answer))
}
