//! The programs of a search, built and ready, and making inputs with them.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, OnceLock};

use hackwood_checker::{Program, Start};
use hackwood_generator::{Size, Spec};

use super::locked;
use crate::budget::Budget;
use crate::candidate::{Candidate, Origin};
use crate::failure::{History, Inquiry};
use crate::judge::{Built, Trusted, Worker, file_flags};
use crate::search::SearchKind;
use crate::search::constants::constants;
use crate::search::evaluator::{Draft, Evaluation};
use crate::search::strategies::Context;
use crate::space::{InputSpace, Rounds};
use crate::text::tokens;
use crate::{Error, Event, Input, Judge, Listener, Role, Search, Tool, files, parse_spec};

/// A generator that prints nothing for so many seeds in a row is broken.
const BLANK_SEEDS: u64 = 6;
/// How often a forked generator that repeats itself is compared with a fresh one.
const REPEAT_CHECKS: u32 = 8;

/// A solution to be broken.
pub(crate) struct Target {
    pub(crate) tool: Tool,
    pub(crate) built: Built,
    /// Its other builds, once they are there.
    pub(crate) checked: OnceLock<Program>,
    pub(crate) traced: OnceLock<Program>,
    pub(crate) history: History,
}

pub(crate) struct Setup<'a> {
    pub(crate) judge: &'a Judge,
    pub(crate) search: &'a Search,
    pub(crate) space: InputSpace,
    pub(crate) budget: Budget,
    pub(crate) targets: Vec<Target>,
    pub(crate) generators: Vec<Trusted>,
    pub(super) traced_reference: OnceLock<Program>,
    pub(crate) listener: Listener<'a>,
    /// The spec without its group, if one is in force.
    whole_spec: Option<Spec>,
    last_generated: Mutex<Vec<u8>>,
    repeat_checks: AtomicU32,
}

/// An input with its stored answer, or why there is none to try.
type Made = Result<(Candidate, Option<Vec<u8>>), Evaluation>;
/// A legal input, or why it lies outside the group that is in force.
type InGroup = Result<Candidate, String>;

impl<'a> Setup<'a> {
    /// Builds all programs. The budget starts after that.
    pub(crate) fn new(
        judge: &'a Judge,
        search: &'a Search,
        solutions: &[Tool],
        listener: Listener<'a>,
    ) -> Result<Self, Error> {
        judge.problem.check_skipped_answers()?;
        let mut space = search.space(&judge.problem)?;
        listener(Event::Stage("compiling"));
        let mut roles = vec![
            Role::Validator,
            Role::Reference,
            Role::Checker,
            Role::Interactor,
        ];
        let mut generators = Vec::new();
        if search.kind != SearchKind::Shrink {
            roles.push(Role::Generator);
            generators = generators_of(judge, search);
        }
        let targets = build_targets(judge, search, &roles, solutions)?;
        for target in &targets {
            if let Some(caveat) = target.built.as_ref().ok().and_then(Program::caveat) {
                listener(Event::Warning(&format!("{} {caveat}", target.tool.source)));
            }
        }
        for generator in &generators {
            generator.program(&judge.machine)?;
        }
        let budget = Budget::start(search.time(solutions.len()), judge.problem.limits.time);
        if space.spec.as_ref().is_some_and(|spec| spec.is_multi_test()) {
            judge
                .worker()?
                .within(budget.left_to_search() / 4, |worker| {
                    space.examine_rounds(worker)
                })?;
        }
        let in_group = space.spec.as_ref().filter(|spec| spec.group().is_some());
        let whole_spec = in_group
            .map(|spec| parse_spec("the spec", spec.source()))
            .transpose()?;
        let (last_generated, repeat_checks) = Default::default();
        Ok(Setup {
            judge,
            search,
            space,
            budget,
            targets,
            generators,
            traced_reference: OnceLock::new(),
            listener,
            whole_spec,
            last_generated,
            repeat_checks,
        })
    }

    pub(crate) fn context(&self) -> Context<'_> {
        let reference = self.judge.reference.iter().map(|reference| &reference.tool);
        let tools = self
            .targets
            .iter()
            .map(|target| &target.tool)
            .chain(reference);
        let mut known = HashSet::new();
        Context {
            constants: tools
                .flat_map(|tool| constants(&tool.source_text()))
                .filter(|&number| known.insert(number))
                .collect(),
            search: self.search,
            space: &self.space,
            earlier: self
                .targets
                .iter()
                .flat_map(|target| target.history.list())
                .collect(),
            generators: self.generators.len() as u64,
            // A validator that filters would reject every pack for the sake of one test in it.
            // Tests with a skipped answer can be taken out, if the lines show which they are.
            packs: self.space.rounds == Rounds::IndependentTests
                && self.judge.problem.validators.is_empty()
                && (self.space.has_one_line_answers || !self.judge.problem.skips_answers()),
            listener: self.listener,
        }
    }

    /// `sharing` is how many inquiries, with this one, share the time that is left.
    pub(crate) fn inquiry<'i, 'w>(
        &'i self,
        worker: &'i mut Worker<'w>,
        program: &'i Program,
        sharing: u32,
    ) -> Inquiry<'i, 'w> {
        Inquiry {
            worker,
            program,
            space: &self.space,
            budget: &self.budget,
            sharing,
            listener: self.listener,
        }
    }

    /// Some small legal input for each number, if there is a way to make inputs.
    pub(crate) fn any_input(
        &self,
        worker: &mut Worker,
        number: u64,
    ) -> Result<Option<Candidate>, Error> {
        let draft = match &self.space.spec {
            _ if !self.generators.is_empty() => Draft::Generate {
                generator: 0,
                seed: number,
            },
            Some(spec) => Draft::Recipe(
                self.space
                    .base
                    .clone()
                    .sized(Size::UpTo(1 + number % 10))
                    .swarm(spec, number),
            ),
            None => return Ok(None),
        };
        Ok(self
            .make(worker, &draft, Start::Forked)?
            .ok()
            .map(|(input, _)| input))
    }

    /// The draft's input, if the validators accept it.
    pub(super) fn make(
        &self,
        worker: &mut Worker,
        draft: &Draft,
        start: Start,
    ) -> Result<Made, Error> {
        let (spec, mut answer) = (self.space.spec.as_ref(), None);
        let input = match draft {
            Draft::Earlier(path) => files::read_bytes(path)
                .ok()
                .and_then(|text| Candidate::read(spec, text, Origin::Earlier).ok()),
            Draft::Test(place) => {
                let test = &self.search.tests[*place];
                let origin = Origin::Stored(format!("test {}", test.name));
                let misfit = |why| Error::IllegalTest {
                    test: format!("test {}", test.name),
                    cause: why,
                };
                let Ok(input) = self
                    .read(worker.load_input(test)?, origin)
                    .map_err(misfit)?
                else {
                    return Ok(Err(Evaluation::Dropped));
                };
                answer = test.answer.as_deref().map(files::read_text).transpose()?;
                Some(Candidate {
                    own_rules: Some(test.rules.clone()),
                    ..input
                })
            }
            Draft::Generate { generator, seed } => {
                match self.generate(worker, &self.generators[*generator], *seed, start)? {
                    Ok(input) => Some(input),
                    Err(outside) => return Ok(Err(Evaluation::Illegal(outside))),
                }
            }
            Draft::Listed(value) => {
                spec.map(|spec| Candidate::of(spec, value.clone(), Origin::Listed))
            }
            Draft::Derived { how, make } => {
                spec.and_then(|spec| Some(Candidate::of(spec, make(spec)?, Origin::Derived(how))))
            }
            Draft::Recipe(recipe) => match self.space.sample(recipe.clone()).transpose() {
                Ok(input) => input,
                Err(error) => return Ok(Err(Evaluation::NoInput(error.to_string()))),
            },
        };
        let Some(input) = input else {
            return Ok(Err(Evaluation::Dropped));
        };
        Ok(match input.rejection(worker, start)? {
            Some(why) => Err(Evaluation::Illegal(why)),
            None => Ok((input, answer)),
        })
    }

    /// Reads text from outside. The error says why the spec rejects it, whatever the group.
    fn read(&self, text: Vec<u8>, origin: Origin) -> Result<InGroup, String> {
        let spec = self.space.spec.as_ref();
        let Some((whole, group)) = self.whole_spec.as_ref().zip(self.judge.problem.group()) else {
            return Candidate::read(spec, text, origin).map(Ok);
        };
        let Candidate { bytes, origin, .. } = Candidate::read(Some(whole), text, origin)?;
        Ok(Candidate::read(spec, bytes, origin)
            .map_err(|why| format!("outside the group {group}: {why}")))
    }

    fn generate(
        &self,
        worker: &mut Worker,
        generator: &Trusted,
        seed: u64,
        start: Start,
    ) -> Result<InGroup, Error> {
        let arguments = |seed: u64| [&generator.tool.args[..], &[seed.to_string()]].concat();
        let mut text = worker.generate(generator, &arguments(seed), start)?;
        if self.is_worth_a_fresh_run(&text) {
            // A generator that takes its seed from an address prints one input in all forks.
            let fresh = worker.generate(generator, &arguments(seed), Start::Fresh)?;
            if fresh != text {
                generator.program(&self.judge.machine)?.distrust_forks();
                text = fresh;
            }
        }
        let (mut blanks, mut printed) = (0, tokens(&text).next().is_some());
        while !printed {
            blanks += 1;
            if blanks == BLANK_SEEDS {
                let advice = match file_flags(self.judge, [&generator.tool].into_iter()) {
                    Some(_) => "its source names a file, and it must print to standard output",
                    None => "it must print an input to standard output",
                };
                return Err(generator.blame(
                    format!("prints nothing, so every input is empty: {advice}"),
                    None,
                ));
            }
            printed =
                tokens(&worker.generate(generator, &arguments(seed + blanks), Start::Fresh)?)
                    .next()
                    .is_some();
        }
        let spec = self.space.spec.as_ref();
        let origin = Origin::Generated(format!(
            "{} {}",
            generator.tool.source,
            arguments(seed).join(" ")
        ));
        let copy = spec.map(|_| text.clone());
        let illegal = |why| {
            generator.blame(
                format!("printed an input that the spec rejects, for seed {seed}: {why}"),
                copy.as_deref(),
            )
        };
        self.read(text, origin).map_err(illegal)
    }

    /// Whether this is one of the first few times that a generator printed the same input twice in a row.
    fn is_worth_a_fresh_run(&self, text: &[u8]) -> bool {
        if self.repeat_checks.load(Ordering::Relaxed) >= REPEAT_CHECKS {
            return false;
        }
        let mut last = locked(&self.last_generated);
        let is_repeat = *last == text;
        text.clone_into(&mut last);
        self.repeat_checks
            .fetch_add(is_repeat.into(), Ordering::Relaxed);
        is_repeat
    }
}

fn build_targets(
    judge: &Judge,
    search: &Search,
    roles: &[Role],
    solutions: &[Tool],
) -> Result<Vec<Target>, Error> {
    let is_built_twice = |tool: &Tool| search.kind == SearchKind::Hack && tool.options.sanitize;
    let mut tools = solutions.to_vec();
    for tool in tools.iter_mut().filter(|tool| is_built_twice(tool)) {
        tool.options.sanitize = false;
    }
    tools.extend(
        solutions
            .iter()
            .filter(|tool| is_built_twice(tool))
            .cloned(),
    );
    let mut built = judge.prepare(roles, &tools)?;
    let mut second_builds = built.split_off(solutions.len()).into_iter();
    let targets = solutions.iter().zip(built).map(|(tool, built)| {
        let sanitized = is_built_twice(tool).then(|| second_builds.next()).flatten();
        if let (Ok(_), Some(Err(log))) = (&built, &sanitized) {
            let log = hackwood_checker::printable(log.trim_end().as_bytes());
            return Err(Error::Machine(format!(
                "{} compiles, but not with --sanitize:\n{log}",
                tool.source
            )));
        }
        Ok(Target {
            tool: tool.clone(),
            built,
            checked: sanitized
                .and_then(Result::ok)
                .map_or_else(OnceLock::new, OnceLock::from),
            traced: OnceLock::new(),
            history: History::of(judge, tool)?,
        })
    });
    targets.collect()
}

/// The problem's generator. With neither that nor a spec, the command lines of its generated tests:
/// testlib seeds from all arguments, so one more argument gives another input of the same kind.
fn generators_of(judge: &Judge, search: &Search) -> Vec<Trusted> {
    let of_tests = search.tests.iter().filter_map(|test| match &test.input {
        Input::Generated(tool) if judge.problem.spec.is_none() => Some(tool),
        _ => None,
    });
    match &judge.problem.generator {
        Some(tool) => vec![Trusted::new(Role::Generator, tool)],
        None => of_tests
            .map(|tool| Trusted::new(Role::Generator, tool))
            .collect(),
    }
}
