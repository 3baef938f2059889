//! A compiler's message, cut down to its first error.

use std::hash::{DefaultHasher, Hash, Hasher};

use hackwood_checker::Verdict;
use hackwood_harness::files;

use super::{STRONG, paint, plain, verdict};
use crate::context::Context;

const MOST_LINES: usize = 16;
const WIDEST: usize = 300;

pub(super) fn compile_error(context: &Context, solution: &str, log: &str) -> String {
    format!(
        "{} {} does not compile\n{}\n",
        verdict(Verdict::CompileError),
        paint(STRONG, solution),
        plain(first_error(context, log))
    )
}

/// A long message is saved in the cache, and only its first error and the hints are given.
pub(super) fn first_error(context: &Context, log: &str) -> String {
    let (hints, lines): (Vec<&str>, Vec<&str>) = log
        .trim_end()
        .lines()
        .partition(|line| line.starts_with("hint: "));
    if lines.len() <= MOST_LINES && lines.iter().all(|line| line.len() <= WIDEST) {
        return log.trim_end().into();
    }
    let mut hasher = DefaultHasher::new();
    log.hash(&mut hasher);
    let path = context.machine().map(|machine| {
        machine
            .cache_dir()
            .join("results")
            .join(format!("compile-{:08x}.txt", hasher.finish() as u32))
    });
    let Some(path) = path
        .ok()
        .filter(|path| files::write_whole(path, log.as_bytes()).is_ok())
    else {
        return log.trim_end().into();
    };
    let is_error = |line: &&str| {
        !line.contains(" | ") && (line.contains("error:") || line.starts_with("error["))
    };
    let first = lines.iter().position(is_error).unwrap_or(0);
    // Inside a template, this line says which of the user's lines led there.
    let cause = lines[..first]
        .iter()
        .rfind(|line| line.contains("required from here"));
    let goes_on = |line: &&&str| {
        !is_error(line)
            && !line.contains("note: candidate")
            && !line.starts_with("In file included")
    };
    let own = lines[first..]
        .iter()
        .take(1)
        .chain(lines[first + 1..].iter().take_while(goes_on))
        .take(MOST_LINES);
    let clip = |line: &&str| match line.floor_char_boundary(WIDEST) {
        end if end < line.len() => format!("{}…", &line[..end]),
        _ => line.to_string(),
    };
    let mut shown = Vec::from_iter(cause.into_iter().chain(own).map(clip));
    shown.push(format!(
        "all {} lines are in {}",
        lines.len(),
        path.display()
    ));
    shown.extend(hints.into_iter().map(String::from));
    shown.join("\n")
}
