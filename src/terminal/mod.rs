//! Everything that is printed. Colour reaches only a terminal, and not under `NO_COLOR`.
//!
//! Text from a program or a file name goes through [`paint`] or [`plain`], which make it printable.

mod compile;
mod evidence;
mod progress;
mod search;
mod subtasks;
mod tests;
mod verify;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::{Context as _, Result};
use hackwood_checker::{Verdict, printable};
use hackwood_harness::report::{Excerpt, FORMAT};
use hackwood_harness::{Error, save_input};
use serde_json::json;

pub(crate) use self::evidence::diff;
pub(crate) use self::progress::Progress;
pub(crate) use self::search::search_report;
pub(crate) use self::tests::{run_report, test_report};
pub(crate) use self::verify::verify_report;
use crate::Status;
use crate::context::Context;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

pub(crate) fn plain(text: impl Display) -> String {
    printable(text.to_string().as_bytes())
}

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", plain(text))
}

/// The verdict in its colour, three columns wide.
pub(crate) fn verdict(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        Verdict::WrongAnswer | Verdict::RuntimeError => BAD,
        _ => DOUBTFUL,
    };
    paint(style, format!("{:3}", verdict.to_string()))
}

/// A label in place of AC, for a result that is no pass.
fn doubt(label: &str) -> String {
    paint(DOUBTFUL, format!("{label:3}"))
}

fn warnings(all: &[String]) -> String {
    all.iter()
        .map(|text| format!("{} {}\n", paint(DOUBTFUL, "warning:"), plain(text)))
        .collect()
}

/// A command line that a shell reads back as these words.
pub(crate) fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted = words.into_iter().map(hackwood_checker::shell_word);
    plain(quoted.collect::<Vec<_>>().join(" "))
}

/// Writes text, which may hold styles, to standard output.
pub(crate) fn print(text: &str) -> Result<()> {
    stream(|_| anstream::stdout().write_all(text.as_bytes()))
}

/// Writes bytes as they are. A reader that leaves early, as `head` does, is no error.
pub(crate) fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("standard output"),
    }
}

/// Writes text, which may hold styles, to standard error.
pub(crate) fn print_aside(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Empties the screen, if there is one.
pub(crate) fn clear() {
    if io::IsTerminal::is_terminal(&io::stdout()) {
        let _ = console::Term::stdout().clear_screen();
    }
}

/// A remark on standard error.
pub(crate) fn remark(style: Style, label: &str, text: &str) {
    // With standard error gone, there is nowhere left to say so.
    let _ = writeln!(
        anstream::stderr(),
        "{} {}",
        paint(style, label),
        plain(text.trim_end())
    );
}

pub(crate) fn warn(text: &str) {
    remark(DOUBTFUL, "warning:", text);
}

/// An input of so many lines is shown with the error.
const SHORT_INPUT: u64 = 10;

/// Reports an error, and saves the input on which a trusted program failed.
pub(crate) fn fail(context: &Context, error: &anyhow::Error) -> Status {
    let mut message = format!("{error:#}");
    let mut input = None;
    if let Some(Error::Blamed {
        role,
        input: Some(bytes),
        ..
    }) = error.downcast_ref()
    {
        let excerpt = Excerpt::start(bytes);
        if excerpt.whole && (1..=SHORT_INPUT).contains(&excerpt.lines) {
            message += &format!(
                "\non the input\n{}",
                evidence::indented(&excerpt).trim_end()
            );
        }
        match save_input(
            Path::new(hackwood_harness::FAILURES_DIR),
            &role.to_string(),
            bytes,
            None,
        ) {
            Ok(path) => message += &format!("\nthe input is in {}", input.insert(path).display()),
            Err(unsaved) => message += &format!("\nthe input could not be saved: {unsaved}"),
        }
    }
    let shown = match message.split_once("does not compile:\n") {
        Some((start, log)) => format!(
            "{start}does not compile:\n{}",
            compile::first_error(context, log)
        ),
        None => message.clone(),
    };
    remark(
        BAD,
        "error:",
        shown.strip_prefix("error: ").unwrap_or(&shown),
    );
    if context.json {
        let _ = context.show(
            &json!({ "format": FORMAT, "error": message, "input": input }),
            String::new,
        );
    }
    Status::Error
}
