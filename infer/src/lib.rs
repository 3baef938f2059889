//! Guesses a spec from a problem's samples, statement, validator or solution. It works offline, by rules.
//!
//! ```
//! let mut clues = hackwood_infer::Clues::default();
//! clues.statement = Some("Input\n\nThe only line has an integer $n$ ($1 \\le n \\le 10^9$).".into());
//! assert_eq!(clues.infer().unwrap().source(), "n: 1..1e9\n");
//! ```
//!
//! A `statement` or some `code` is read into `facts`, with the layouts that it may mean. A `layout` is
//! then fitted to the samples, or found from them alone. A `draft` takes the facts one by one, and
//! keeps each only if the spec still accepts every sample.

mod code;
mod draft;
mod facts;
mod formula;
mod layout;
mod pattern;
mod statement;
#[cfg(test)]
mod tests;

use hackwood_generator::Spec;

use crate::draft::{Draft, accepts};
use crate::facts::Reading;
use crate::layout::{Layout, Lines};
use crate::pattern::Matching;
pub use crate::statement::Terms;

/// Of a statement or a program. A whole saved web page has about a tenth of this.
const LONGEST_TEXT: usize = 2 << 20;
/// The layout is searched for in the smallest inputs, up to this many bytes.
const SEARCHED_BYTES: usize = 4 << 10;
/// Each fact is tried on this many bytes. The other inputs are read only to check the result.
const TRIED_BYTES: usize = 64 << 10;

/// All that is known of a problem's input. Every part is optional.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Clues {
    /// Legal inputs: samples, or a package's tests. The statement's own samples need not be here.
    pub samples: Vec<String>,
    /// Inputs that the spec should reject.
    pub illegal: Vec<String>,
    /// As plain text, Markdown, HTML or TeX.
    pub statement: Option<String>,
    /// The source of a validator, after that of its own headers.
    pub validator: Option<String>,
    /// The source of a solution. How it reads the input decides what the samples leave open.
    pub solution: Option<String>,
}

/// Why there is no spec to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoSpec {
    /// Nothing says what an input looks like.
    #[error("there is no sample, and no description of the input that can be read")]
    NothingToGoOn,
    /// The samples are irregular, or have a form that the spec language lacks.
    #[error("no simple layout fits all the samples")]
    NoLayout,
    /// The statement's samples are dialogues, and show no input file.
    #[error("the problem is interactive, so its statement does not show what the interactor reads")]
    Interactive,
    /// A statement or a program is past the limit.
    #[error("the {0} is longer than the limit of 2 MiB")]
    TooLong(&'static str),
}

/// The samples that a statement holds, each an input and perhaps its answer.
pub fn samples_in(statement: &str) -> Vec<(String, Option<String>)> {
    let document = (statement.len() <= LONGEST_TEXT).then(|| statement::Document::parse(statement));
    document
        .filter(|document| !document.is_interactive)
        .map(|document| document.samples)
        .unwrap_or_default()
}

/// The limits that a statement gives, and what it says of the output.
pub fn terms_in(statement: &str) -> Terms {
    match statement.len() <= LONGEST_TEXT {
        true => Terms::of(statement),
        false => Terms::default(),
    }
}

/// The inputs by size, with the number of them to search in and to try facts on.
struct Samples<'a> {
    all: Vec<&'a str>,
    searched: usize,
    tried: usize,
}

impl<'a> Samples<'a> {
    fn new(mut all: Vec<&'a str>) -> Samples<'a> {
        all.retain(|sample| !sample.trim().is_empty());
        all.sort_by_key(|sample| (sample.len(), *sample));
        all.dedup();
        let within = |most: usize| {
            let sums = all.iter().scan(0, |sum, sample| {
                Some(*sum + sample.len()).inspect(|next| *sum = *next)
            });
            sums.take_while(|&sum| sum <= most)
                .count()
                .max(1)
                .min(all.len())
        };
        Samples {
            searched: within(SEARCHED_BYTES),
            tried: within(TRIED_BYTES),
            all,
        }
    }
}

impl Clues {
    /// A spec that accepts every sample. Its comments mark each guess, and quote what was not understood.
    pub fn infer(&self) -> Result<Spec, NoSpec> {
        for (text, name) in [
            (&self.statement, "statement"),
            (&self.validator, "validator"),
            (&self.solution, "solution"),
        ] {
            if text.as_ref().is_some_and(|text| text.len() > LONGEST_TEXT) {
                return Err(NoSpec::TooLong(name));
            }
        }
        let mut document = self.statement.as_deref().map(statement::Document::parse);
        if document
            .take_if(|document| document.is_interactive)
            .is_some()
            && self.samples.is_empty()
            && self.validator.is_none()
        {
            return Err(NoSpec::Interactive);
        }
        let shown = document
            .iter()
            .flat_map(|document| &document.samples)
            .map(|(input, _)| input);
        let samples = Samples::new(
            self.samples
                .iter()
                .chain(shown)
                .map(String::as_str)
                .collect(),
        );
        let readings = [
            self.validator.as_deref().map(code::read),
            document.as_ref().map(statement::read),
        ];
        let readings = Vec::from_iter(readings.into_iter().flatten());

        for reading in &readings {
            let fitting = reading
                .layouts
                .iter()
                .filter_map(|layout| layout.complete(&samples.all));
            if let Some((lines, is_guess)) = fitting.min_by_key(|(_, is_guess)| *is_guess) {
                let remark = is_guess.then_some("part of the layout, from the samples");
                if let Some(spec) = self.finish(&lines, Some(reading), remark, &samples) {
                    return Ok(spec);
                }
            }
        }
        if samples.all.is_empty() {
            return Err(NoSpec::NothingToGoOn);
        }
        let described = readings
            .iter()
            .find(|reading| !reading.layouts.is_empty())
            .or(readings.last());
        let stated = described.and_then(|reading| reading.layouts.first()?.as_stated(&samples.all));
        if let Some(spec) = stated
            .and_then(|lines| self.finish(&lines, described, Some("where the lines end"), &samples))
        {
            return Ok(spec);
        }
        let solution = self.solution.as_deref().map(code::read).unwrap_or_default();
        let as_read = solution
            .layouts
            .iter()
            .find_map(|layout| layout.complete(&samples.all));
        let as_read = as_read.map(|(lines, _)| (lines, "the layout, from how the solution reads"));
        let smallest = || {
            Layout::smallest(&samples.all[..samples.searched], &samples.all)
                .map(|lines| (lines, "the layout, from the samples"))
        };
        let finish = |(mut lines, remark): (Lines, &str)| {
            described
                .and_then(|reading| reading.layouts.first())
                .inspect(|layout| layout.lend_names(&mut lines));
            self.finish(&lines, described, Some(remark), &samples)
        };
        as_read
            .and_then(finish)
            .or_else(|| smallest().and_then(finish))
            .ok_or(NoSpec::NoLayout)
    }

    /// `guessed` names what is a guess about the layout as a whole.
    fn finish(
        &self,
        lines: &Lines,
        reading: Option<&Reading>,
        guessed: Option<&str>,
        samples: &Samples,
    ) -> Option<Spec> {
        let (tried, rest) = samples.all.split_at(samples.tried);
        let (mut tried, illegal) = (
            tried.to_vec(),
            Vec::from_iter(self.illegal.iter().map(String::as_str)),
        );
        loop {
            let mut draft = Draft::new(lines, &tried);
            let left = reading
                .map(|reading| draft.apply(&reading.claims))
                .unwrap_or_default();
            draft.guess();
            draft.narrow(&illegal);
            let spec = draft.spec()?;
            if let Some(rejected) = rest.iter().find(|sample| !accepts(&spec, sample)) {
                tried.push(rejected);
                continue;
            }
            let mut text = guessed
                .map(|what| format!("# guess: {what}\n"))
                .unwrap_or_default()
                + spec.source();
            for claim in left.into_iter().take(20) {
                let quote = String::from_iter(
                    claim
                        .quote
                        .swap(r"[\s\x00-\x1f\x7f-\x{9f}]+", " ")
                        .trim()
                        .chars()
                        .take(400),
                );
                let label = if claim.quote == statement::LOST_EXPONENTS {
                    "guess"
                } else if claim.facts.is_empty() {
                    "not understood"
                } else {
                    "not fully understood"
                };
                text += &format!("# {label}: {quote}\n");
            }
            return Spec::parse(&text).ok();
        }
    }
}
