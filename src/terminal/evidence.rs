//! A failed run as a person reads it: the input, both outputs, and where they differ.

use anstyle::AnsiColor;
use hackwood_checker::{ByteSize, DiffLine, Side, Verdict};
use hackwood_harness::draw::Picture;
use hackwood_harness::report::{Evidence, Excerpt, counted};

use super::{FAINT, STRONG, paint};

/// Outputs up to so many lines are shown whole; longer ones only around the difference.
const SHORT: u64 = 8;
/// Of an input that does not fit on the screen, the start is enough.
const GLIMPSE: usize = 5;
/// An input with longer lines leaves no room for a tree beside it.
const NARROW: usize = 50;

pub(super) fn evidence(evidence: &Evidence, verdict: Verdict) -> String {
    let mut text = block("input", &evidence.input, &trees(evidence));
    let is_short = |output: &Excerpt| output.whole && output.lines <= SHORT;
    let both_short = is_short(&evidence.actual) && evidence.expected.as_ref().is_none_or(is_short);
    let is_limit = matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    if evidence.shows_outputs() && !is_limit && (both_short || evidence.diff.is_empty()) {
        if let Some(expected) = &evidence.expected {
            text += &block("expected", expected, &[]);
        }
        text += &block("got", &evidence.actual, &[]);
    }
    let one_line_each = evidence.actual.lines <= 1
        && evidence
            .expected
            .as_ref()
            .is_none_or(|output| output.lines <= 1);
    let plain_to_see = both_short && one_line_each;
    if !evidence.diff.is_empty() && !plain_to_see {
        text += &format!(
            "{} {}\n{}",
            paint(STRONG, "diff"),
            paint(FAINT, "(- expected, + got)"),
            diff(&evidence.diff)
        );
    }
    if let Some(dialogue) = &evidence.dialogue {
        let legend = paint(FAINT, "(> solution, < interactor)");
        text += &format!(
            "{} {legend}\n{}",
            paint(STRONG, "dialogue"),
            indented(dialogue)
        );
    }
    if evidence.stderr.bytes > 0 {
        text += &format!(
            "{}\n{}",
            paint(STRONG, "stderr"),
            indented(&evidence.stderr)
        );
    }
    text
}

pub(super) fn indented(excerpt: &Excerpt) -> String {
    excerpt
        .text
        .lines()
        .map(|line| format!("  {line}\n"))
        .collect()
}

/// The input's trees, one below another, if they and the input are small.
fn trees(evidence: &Evidence) -> Vec<String> {
    let input = &evidence.input;
    let has_room = input.whole && input.text.lines().all(|line| line.len() <= NARROW);
    let drawn: Option<Vec<_>> = evidence.trees.iter().map(Picture::small_lines).collect();
    drawn
        .filter(|_| has_room)
        .unwrap_or_default()
        .join(&String::new())
}

/// A heading, and under it the excerpt with a picture to its right.
pub(super) fn block(heading: &str, excerpt: &Excerpt, picture: &[String]) -> String {
    let mut text = paint(STRONG, heading);
    if excerpt.bytes == 0 {
        text += &paint(FAINT, " (nothing)");
    } else if !excerpt.whole {
        text += &paint(
            FAINT,
            format!(
                " (the start of {}, {})",
                counted(excerpt.lines, "line"),
                ByteSize(excerpt.bytes)
            ),
        );
    }
    text.push('\n');
    let lines: Vec<&str> = excerpt
        .text
        .lines()
        .take(if excerpt.whole { usize::MAX } else { GLIMPSE })
        .collect();
    let width = lines
        .iter()
        .map(|line| line.chars().count())
        .max()
        .unwrap_or(0);
    for row in 0..lines.len().max(picture.len()) {
        let line = lines.get(row).unwrap_or(&"");
        text += &match picture.get(row).filter(|drawn| !drawn.is_empty()) {
            Some(drawn) => format!("  {line:width$}    {}\n", paint(FAINT, drawn)),
            None => format!("  {line}\n"),
        };
    }
    text
}

pub(crate) fn diff(lines: &[DiffLine]) -> String {
    let width = lines
        .iter()
        .map(|line| line.line.to_string().len())
        .max()
        .unwrap_or(0);
    let row = |line: &DiffLine| {
        let (sign, style) = match line.side {
            Side::Expected => ('-', AnsiColor::Green.on_default()),
            Side::Actual => ('+', AnsiColor::Red.on_default()),
            _ => (' ', anstyle::Style::new()),
        };
        format!(
            "  {} {}\n",
            paint(FAINT, format!("{:>width$}", line.line)),
            paint(style, format!("{sign} {}", line.text))
        )
    };
    lines.iter().map(row).collect()
}
