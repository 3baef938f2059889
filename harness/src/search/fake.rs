//! An evaluator that starts no process, for the tests of the engine and the strategies.

use std::sync::Mutex;
use std::time::Duration;

use hackwood_generator::Recipe;

use super::evaluator::{Draft, Evaluation, Evaluator, Job, Observation, SolutionRun};
use super::reach::Reach;
use super::strategies::{Context, Make};
use super::{Corpus, Engine, Search, SearchKind, Searched};
use crate::budget::Budget;
use crate::candidate::{Candidate, Origin};
use crate::judge::Cost;
use crate::space::InputSpace;
use crate::{Error, Problem, parse_spec};

type Rule = fn(&str) -> bool;

/// One solution, whose fate is a function of the input's text.
pub(super) struct Fake<'a> {
    search: &'a Search,
    space: InputSpace,
    packs: bool,
    constants: Vec<i64>,
    fails: Rule,
    is_illegal: Rule,
    is_too_slow: Rule,
    generate: Option<fn(u64) -> String>,
    reach: Mutex<Reach>,
    inputs: Mutex<Vec<String>>,
    broken_at: Mutex<Option<u64>>,
}

pub(super) fn search(kind: SearchKind, runs: u64) -> Search {
    Search {
        runs: Some(runs),
        ..Search::new(kind, 1)
    }
}

/// A passing run on the recipe's input that took so many milliseconds.
pub(super) fn observation(recipe: Recipe, ms: u64) -> Observation {
    observe(
        Candidate::read(None, Vec::new(), Origin::Sampled(recipe)).unwrap(),
        ms,
        false,
    )
}

fn observe(input: Candidate, ms: u64, failed: bool) -> Observation {
    let wall = Duration::from_millis(ms);
    let cost = Cost {
        cpu: wall,
        ..Cost::default()
    };
    Observation {
        hash: input.hash(),
        input,
        length: None,
        tests: 1,
        answer: Vec::new(),
        unanswered: false,
        reference_was_slow: false,
        complete: true,
        traces: Vec::new(),
        runs: vec![SolutionRun {
            solution: 0,
            cost,
            wall,
            failed,
            undefined: false,
        }],
    }
}

impl<'a> Fake<'a> {
    pub(super) fn new(spec: &str, search: &'a Search) -> Self {
        let problem = Problem {
            spec: Some(parse_spec("spec", spec).unwrap()),
            ..Problem::default()
        };
        Fake {
            search,
            space: search.space(&problem).unwrap(),
            packs: false,
            constants: Vec::new(),
            fails: |_| false,
            is_illegal: |_| false,
            is_too_slow: |_| false,
            generate: None,
            reach: Mutex::new(Reach::new(None)),
            inputs: Mutex::default(),
            broken_at: Mutex::default(),
        }
    }

    /// The first drafts of a strategy that observes nothing.
    pub(super) fn drafts(&self, make: Make, most: usize) -> Vec<Draft> {
        let (mut reach, mut corpus) = (Reach::new(None), Corpus::default());
        reach.largest = Some(self.space.largest_length());
        let mut strategy = make(&self.context());
        let next = || Some(strategy.as_mut()?.propose(&reach, &mut corpus)?.draft);
        std::iter::from_fn(next).take(most).collect()
    }

    /// The text of a draft's input, if it has one.
    pub(super) fn text(&self, draft: &Draft) -> Option<String> {
        let spec = self.space.spec.as_ref()?;
        let value = match draft {
            Draft::Recipe(recipe) => spec.sample(recipe).ok()?,
            Draft::Derived { make, .. } => make(spec)?,
            _ => return None,
        };
        String::from_utf8(spec.to_bytes(&value)).ok()
    }

    /// The inputs of those drafts, which must be recipes.
    pub(super) fn sampled(&self, make: Make, most: usize) -> Vec<Candidate> {
        let sample = |draft| match draft {
            Draft::Recipe(recipe) => self.space.sample(recipe).unwrap().unwrap(),
            _ => panic!("not a recipe"),
        };
        self.drafts(make, most).into_iter().map(sample).collect()
    }

    pub(super) fn small_input(&self) -> Candidate {
        self.space
            .sample(Recipe::new(1).sized(hackwood_generator::Size::UpTo(2)))
            .unwrap()
            .unwrap()
    }

    pub(super) fn size(&self, input: &Candidate) -> u64 {
        self.space.size(input)
    }

    pub(super) fn packing(self) -> Self {
        Fake {
            packs: self.space.spec.as_ref().unwrap().is_multi_test(),
            ..self
        }
    }

    pub(super) fn with_constants(self, constants: &[i64]) -> Self {
        Fake {
            constants: constants.into(),
            ..self
        }
    }

    pub(super) fn failing(self, fails: Rule) -> Self {
        Fake { fails, ..self }
    }

    pub(super) fn rejecting(self, is_illegal: Rule) -> Self {
        Fake { is_illegal, ..self }
    }

    pub(super) fn too_slow_for(self, is_too_slow: Rule) -> Self {
        Fake {
            is_too_slow,
            ..self
        }
    }

    pub(super) fn generating(self, generate: fn(u64) -> String) -> Self {
        Fake {
            generate: Some(generate),
            ..self
        }
    }

    pub(super) fn context(&self) -> Context<'_> {
        let generators = self.generate.is_some().into();
        Context {
            search: self.search,
            space: &self.space,
            earlier: vec!["old.in".into()],
            generators,
            packs: self.packs,
            constants: self.constants.clone(),
            listener: &|_| {},
        }
    }

    pub(super) fn search(&self) -> Result<Searched, Error> {
        Engine::new(self, &self.context(), &Budget::start(None, Duration::ZERO)).run()
    }

    /// The inputs on which the solution ran, in order.
    pub(super) fn inputs(&self) -> Vec<String> {
        self.inputs.lock().unwrap().clone()
    }
}

impl Evaluator for Fake<'_> {
    type Worker = ();

    fn start_worker(&self, _: usize) -> Result<(), Error> {
        Ok(())
    }

    fn standing(&self) -> Vec<usize> {
        Vec::from_iter(self.all_broken_at().is_none().then_some(0))
    }

    fn all_broken_at(&self) -> Option<u64> {
        *self.broken_at.lock().unwrap()
    }

    fn reach(&self) -> Reach {
        *self.reach.lock().unwrap()
    }

    fn measure_reach(&self, (): &mut ()) -> Result<(), Error> {
        self.reach.lock().unwrap().largest = Some(self.space.largest_length());
        Ok(())
    }

    fn evaluate(&self, (): &mut (), job: &Job) -> Result<Evaluation, Error> {
        let spec = self.space.spec.as_ref().unwrap();
        let input = match (&job.proposal.draft, self.generate) {
            (Draft::Listed(value), _) => Candidate::of(spec, value.clone(), Origin::Listed),
            (Draft::Recipe(recipe), _) => self.space.sample(recipe.clone()).unwrap().unwrap(),
            (Draft::Generate { seed, .. }, Some(generate)) => {
                Candidate::read(None, generate(*seed).into(), Origin::Listed).unwrap()
            }
            (Draft::Derived { how, make }, _) => match make(spec) {
                Some(value) => Candidate::of(spec, value, Origin::Derived(how)),
                None => return Ok(Evaluation::Dropped),
            },
            _ => return Ok(Evaluation::Dropped),
        };
        let text = String::from_utf8(input.bytes.clone()).unwrap();
        if (self.is_illegal)(&text) {
            return Ok(Evaluation::Illegal("illegal".into()));
        } else if (self.is_too_slow)(&text) {
            return Ok(Evaluation::Unanswered);
        }
        let failed = (self.fails)(&text);
        if failed {
            *self.broken_at.lock().unwrap() = Some(job.number);
        }
        self.inputs.lock().unwrap().push(text);
        Ok(Evaluation::Ran(observe(input, 0, failed)))
    }
}
