//! A mistake in a spec: its place, its cause and what to try.

use crate::model::Span;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Why a spec was refused. [`SpecError::render`] shows it under the source line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}{}", .help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())]
pub struct SpecError {
    span: Span,
    cause: String,
    help: Option<String>,
}

pub(crate) type Parsed<T> = Result<T, SpecError>;

pub(crate) fn fail<T>(span: &Span, cause: impl ToString) -> Parsed<T> {
    Err(SpecError::new(span, cause))
}

/// As [`fail`], with a suggestion.
pub(crate) fn fail_with<T>(span: &Span, cause: impl ToString, help: impl ToString) -> Parsed<T> {
    Err(SpecError::new(span, cause).help(help))
}

impl SpecError {
    pub(crate) fn new(span: &Span, cause: impl ToString) -> SpecError {
        let (span, cause, help) = (span.clone(), cause.to_string(), None);
        SpecError { span, cause, help }
    }

    pub(crate) fn help(mut self, help: impl ToString) -> SpecError {
        self.help = Some(help.to_string());
        self
    }

    /// Plain text of several lines: the cause, the line of `source` with a caret, and a suggestion.
    /// `origin` names where the source came from.
    pub fn render(&self, origin: &str, source: &str) -> String {
        let span =
            source.floor_char_boundary(self.span.start)..source.floor_char_boundary(self.span.end);
        let snippet = Snippet::source(source)
            .path(origin)
            .annotation(AnnotationKind::Primary.span(span));
        let mut group =
            Group::with_title(Level::ERROR.no_name().primary_title(&self.cause)).element(snippet);
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        let text = Renderer::plain().render(&[group]);
        text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
    }
}

/// The candidate that `typed` is probably a misspelling of, if any is close.
pub(crate) fn nearest<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        if typed.len() >= 3 && candidate.starts_with(&typed) {
            1
        } else {
            strsim::osa_distance(&typed, &candidate)
        }
    };
    let scored = candidates.into_iter().map(|word| (distance(word), word));
    let (distance, best) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= (typed.len() + 1) / 3).then_some(best)
}
