//! An input on its way to being tried, and where it came from.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use hackwood_checker::{Start, tidy};
use hackwood_generator::{Recipe, Spec, Strictness, Value};

use crate::judge::{Answer, Case, Worker};
use crate::{Error, Judge, TestRules};

/// Where an input came from.
#[derive(Clone)]
pub(crate) enum Origin {
    Earlier,
    /// A test, a file or another source, in words.
    Stored(String),
    Listed,
    Sampled(Recipe),
    /// Made from other inputs, in the way that the words say.
    Derived(&'static str),
    /// A generator's command line.
    Generated(String),
    /// The legal tests of another input, whose other tests have a skipped answer.
    Thinned(Box<Origin>),
}

impl Origin {
    pub(crate) fn describe(&self, spec: Option<&Spec>) -> String {
        match (self, spec) {
            (Origin::Earlier, _) => "an earlier failure".into(),
            (Origin::Stored(name) | Origin::Generated(name), _) => name.clone(),
            (Origin::Derived(how), _) => how.to_string(),
            (Origin::Listed, _) => "listing small inputs".into(),
            (Origin::Sampled(recipe), Some(spec)) => recipe.describe(spec),
            (Origin::Sampled(recipe), None) => recipe.to_string(),
            (Origin::Thinned(whole), _) => {
                format!("{}, with only its legal tests", whole.describe(spec))
            }
        }
    }

    /// Whether a recipe gave the input, or the tests in it.
    pub(crate) fn is_sampled(&self) -> bool {
        match self {
            Origin::Thinned(whole) => whole.recipe().is_some(),
            other => other.recipe().is_some(),
        }
    }

    pub(crate) fn recipe(&self) -> Option<&Recipe> {
        match self {
            Origin::Sampled(recipe) => Some(recipe),
            _ => None,
        }
    }
}

/// An input that the spec accepts, if there is a spec. Validators have yet to see it.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) bytes: Vec<u8>,
    pub(crate) value: Option<Value>,
    pub(crate) origin: Origin,
    /// A stored test's, in place of the problem's.
    pub(crate) own_rules: Option<TestRules>,
}

impl Candidate {
    pub(crate) fn of(spec: &Spec, value: Value, origin: Origin) -> Candidate {
        Candidate {
            bytes: spec.to_bytes(&value),
            value: Some(value),
            origin,
            own_rules: None,
        }
    }

    /// Text from outside, written anew in the spec's strict form. The error says why it is illegal.
    pub(crate) fn read(
        spec: Option<&Spec>,
        text: Vec<u8>,
        origin: Origin,
    ) -> Result<Candidate, String> {
        let Some(spec) = spec else {
            // Blanks may be meant, but every judge ends the last line.
            let bytes = if text.ends_with(b"\n") {
                text
            } else {
                tidy(text)
            };
            return Ok(Candidate {
                bytes,
                value: None,
                origin,
                own_rules: None,
            });
        };
        let value = spec
            .read(&text, Strictness::AnyWhitespace)
            .map_err(|error| error.to_string())?;
        Ok(Candidate::of(spec, value, origin))
    }

    /// Another input with the same origin and rules.
    pub(crate) fn with(&self, bytes: Vec<u8>, value: Option<Value>) -> Candidate {
        Candidate {
            bytes,
            value,
            origin: self.origin.clone(),
            own_rules: self.own_rules.clone(),
        }
    }

    pub(crate) fn rules<'a>(&'a self, judge: &'a Judge) -> &'a TestRules {
        self.own_rules.as_ref().unwrap_or(&judge.problem.rules)
    }

    pub(crate) fn case<'a>(
        &'a self,
        judge: &'a Judge,
        answer: Option<&'a [u8]>,
        start: Start,
    ) -> Case<'a> {
        Case {
            input: &self.bytes,
            answer,
            rules: self.rules(judge),
            limits: judge.problem.limits,
            start,
        }
    }

    /// Why a validator finds it illegal, if one does.
    pub(crate) fn rejection(
        &self,
        worker: &mut Worker,
        start: Start,
    ) -> Result<Option<String>, Error> {
        let judge = worker.judge;
        judge
            .validators
            .rejection(worker, &self.bytes, self.rules(judge), start)
    }

    pub(crate) fn answer(
        &self,
        worker: &mut Worker,
        time: Option<Duration>,
        start: Start,
    ) -> Result<Answer, Error> {
        worker.answer(&self.bytes, self.rules(worker.judge), time, start)
    }

    /// The reference's answer, if it comes in time and is not a skipped one.
    pub(crate) fn legal_answer(
        &self,
        worker: &mut Worker,
        start: Start,
    ) -> Result<Option<Vec<u8>>, Error> {
        let judge = worker.judge;
        Ok(match self.answer(worker, Some(judge.patience()), start)? {
            Answer::Given(answer, _) if !judge.problem.skips(&answer) => Some(answer),
            _ => None,
        })
    }

    /// Whether the validators accept it and, if answers are skipped, the reference shows it legal.
    pub(crate) fn is_shown_legal(&self, worker: &mut Worker, start: Start) -> Result<bool, Error> {
        if self.rejection(worker, start)?.is_some() {
            return Ok(false);
        }
        if !worker.judge.problem.skips_answers() {
            return Ok(true);
        }
        match self.legal_answer(worker, start) {
            Err(Error::Blamed { .. }) => Ok(false),
            answer => Ok(answer?.is_some()),
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.bytes)
    }

    pub(crate) fn tokens(&self) -> u64 {
        crate::text::tokens(&self.bytes).count() as u64
    }
}
