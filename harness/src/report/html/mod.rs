//! Reports as one self-contained page. This file has the frame and the parts that pages share.
//!
//! maud escapes everything that is spliced in; only the two style sheets are not. The page's
//! content security policy forbids scripts and requests besides.

mod evidence;
pub(super) mod search;
pub(super) mod tests;
pub(super) mod verify;

use std::fmt::Display;

use hackwood_checker::{ByteSize, Verdict, printable};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Outcome, grouped};

/// How a result should strike the reader.
#[derive(Clone, Copy, PartialEq)]
enum Tone {
    Good,
    Doubtful,
    Bad,
}

impl Tone {
    fn class(self) -> &'static str {
        match self {
            Tone::Good => "good",
            Tone::Doubtful => "doubtful",
            Tone::Bad => "bad",
        }
    }
}

/// The top of a page.
struct Heading<'a> {
    command: &'a str,
    subject: String,
    /// The result in a sentence.
    result: String,
    tone: Tone,
}

fn frame(heading: &Heading, body: Markup) -> String {
    let subject = plain(&heading.subject);
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                meta name="viewport" content="width=device-width, initial-scale=1";
                // Without an icon of its own, a browser asks the server for one.
                link rel="icon" href="data:,";
                title { (heading.result) " · " (subject) }
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(crate::draw::STYLE)) }
            }
            body {
                header {
                    p.command { "hackwood " (heading.command) }
                    h1 { (subject) }
                    p.result.(heading.tone.class()) { (heading.result) }
                }
                main { (body) }
            }
        }
    }
    .into_string()
}

pub(super) fn unfinished() -> String {
    let heading = Heading {
        command: "",
        subject: "No result".to_owned(),
        result: "The command did not finish".to_owned(),
        tone: Tone::Doubtful,
    };
    let body = html! { p { "It is still running, or it stopped with an error that it printed." } };
    frame(&heading, body)
}

/// A user's text with its control characters and direction marks in view.
fn plain(text: impl Display) -> String {
    printable(text.to_string().as_bytes())
}

fn badge(verdict: Verdict) -> Markup {
    html! { span.badge.(verdict) { (verdict) } }
}

/// A row of labelled figures.
fn facts(facts: &[(&str, String)]) -> Markup {
    html! {
        dl.facts { @for (name, value) in facts { div { dt { (name) } dd { (value) } } } }
    }
}

fn notes<T: Display>(tone: Tone, notes: impl IntoIterator<Item = T>) -> Markup {
    html! { @for note in notes { p.note.(tone.class()) { (plain(note)) } } }
}

fn compile_log(log: &str) -> Markup {
    html! { figure { figcaption { "Compiler" } pre { (plain(log)) } } }
}

fn millis(millis: u64) -> String {
    format!("{} ms", grouped(millis))
}

fn memory(kib: u64) -> String {
    ByteSize(kib.saturating_mul(1024)).to_string()
}

/// The limits that costs are shown against.
#[derive(Clone, Copy)]
struct Allowance {
    time_ms: u64,
    memory_kib: u64,
}

impl Allowance {
    fn facts(self) -> [(&'static str, String); 2] {
        [
            ("Time limit", millis(self.time_ms)),
            ("Memory limit", memory(self.memory_kib)),
        ]
    }

    /// Two table cells: the time and the memory of a run.
    fn cells(self, outcome: &Outcome) -> Markup {
        html! {
            td { (gauge(millis(outcome.cpu_ms), outcome.cpu_ms, self.time_ms)) }
            td { (gauge(memory(outcome.memory_kib), outcome.memory_kib, self.memory_kib)) }
        }
    }
}

/// A figure beside a bar that is full at the limit.
fn gauge(figure: String, used: u64, limit: u64) -> Markup {
    let percent = used.saturating_mul(100) / limit.max(1);
    let tone = match percent {
        ..50 => Tone::Good,
        50..100 => Tone::Doubtful,
        _ => Tone::Bad,
    };
    html! {
        span.gauge title={ (percent) "% of the limit" } {
            span.figure { (figure) }
            span.track { span.(tone.class()) style={ "width:" (percent.min(100)) "%" } {} }
        }
    }
}
