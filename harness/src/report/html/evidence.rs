//! What a page shows of one failed run: the input beside its trees, the outputs and their diff.

use hackwood_checker::{ByteSize, DiffLine, Side};
use maud::{Markup, html};

use super::plain;
use crate::draw::Picture;
use crate::report::{Evidence, Excerpt, counted};

/// A picture is scaled down to fit the page, but not below this percentage; then it scrolls.
const LEAST_SCALE: i32 = 65;

pub(super) fn show(evidence: &Evidence) -> Markup {
    html! {
        div.panes {
            (excerpt("Input", &evidence.input))
            @for picture in &evidence.trees { (tree(picture)) }
        }
        div.panes {
            @if !evidence.diff.is_empty() { (diff(&evidence.diff)) }
            @if let Some(expected) = &evidence.expected { (excerpt("Expected", expected)) }
            @if evidence.shows_outputs() { (excerpt("Output", &evidence.actual)) }
            @if let Some(dialogue) = &evidence.dialogue { (excerpt("Dialogue (> solution, < interactor)", dialogue)) }
        }
        @if evidence.stderr.bytes > 0 {
            div.panes { (excerpt("Standard error", &evidence.stderr)) }
        }
    }
}

pub(super) fn excerpt(title: &str, excerpt: &Excerpt) -> Markup {
    html! {
        figure {
            figcaption {
                (plain(title))
                @if !excerpt.whole {
                    small { "part of " (counted(excerpt.lines, "line")) ", " (ByteSize(excerpt.bytes)) }
                }
            }
            @if excerpt.bytes == 0 {
                p.empty { "nothing" }
            } @else {
                // A parser drops the newline that opens a <pre>, but not one that opens a <samp>.
                pre { samp { (excerpt.text) } }
            }
        }
    }
}

fn tree(picture: &Picture) -> Markup {
    let (svg, width) = picture.inline_svg();
    html! {
        figure.picture style={ "flex-basis:" (width + 40) "px" } {
            figcaption { "Tree" small { (picture.caption()) } }
            div.scroll { div style={ "min-width:" (width * LEAST_SCALE / 100) "px" } { (svg) } }
        }
    }
}

fn diff(lines: &[DiffLine]) -> Markup {
    html! {
        figure {
            figcaption { "Difference" small { "− expected, + output" } }
            div.scroll {
                table.diff {
                    @for line in lines {
                        @let (class, sign) = match line.side {
                            Side::Expected => ("good", "−"),
                            Side::Actual => ("bad", "+"),
                            _ => ("", ""),
                        };
                        tr.(class) { th { (line.line) } th { (sign) } td { (line.text) } }
                    }
                }
            }
        }
    }
}
