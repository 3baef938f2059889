//! One job of a search: make the input, get its answer, and run the solutions on it.

use std::sync::PoisonError;
use std::time::{Duration, Instant};

use hackwood_checker::{Start, Verdict};
use hackwood_generator::Recipe;

use super::ask::Question;
use super::{Catch, Hunt, Ticket};
use crate::judge::{Judgement, Worker};
use crate::report::SearchKind;
use crate::search::candidate::{Candidate, Origin};
use crate::search::confirm::{Suspicion, confirm};
use crate::search::coverage::stuck_generator;
use crate::search::large::{Lane, Large};
use crate::search::schedule::Job;
use crate::{Error, Event, files};

/// One small job in so many runs in fresh processes, in case forking hides a failure.
const AUDIT: u64 = 1_000;

impl Hunt<'_> {
    /// Judges one given input in place of a search.
    pub(in crate::search) fn try_once(
        &self,
        worker: &mut Worker,
        candidate: Candidate,
        answer: Option<Vec<u8>>,
    ) -> Result<(), Error> {
        let question = Question {
            candidate,
            answer,
            from_reference: false,
            lane: None,
            start: Start::Fresh,
        };
        self.run_solutions(worker, &question, 0, &[0]).map(drop)
    }

    /// Returns how many solutions ran.
    pub(super) fn attempt(&self, worker: &mut Worker, ticket: Ticket) -> Result<u64, Error> {
        let Ticket {
            number,
            job,
            targets,
        } = ticket;
        let (lane, small) = match &job {
            Job::Large { lane, .. } => (Some(*lane), None),
            Job::Small {
                scale, most_value, ..
            } => (None, Some((*scale, *most_value))),
            _ => (None, None),
        };
        let fresh = matches!(lane, Some(Lane::Sweep | Lane::Climb))
            || matches!(job, Job::Earlier(_) | Job::Test(_))
            || number % AUDIT == 1;
        let start = if fresh { Start::Fresh } else { Start::Forked };
        let Some((candidate, stored)) = self.make_input(worker, job, start)? else {
            return Ok(0);
        };
        if let Some(why) = candidate.rejection(worker, start)? {
            let rejected = &mut self.state().coverage.rejected;
            rejected.0 += 1;
            rejected.1.get_or_insert(why);
            return Ok(0);
        }
        let mut question = Question {
            candidate,
            from_reference: stored.is_none(),
            answer: stored,
            lane,
            start,
        };
        let answered = match lane {
            _ if !question.from_reference => true,
            Some(_) => self.ask_on_large(worker, &mut question)?,
            None => self.ask_on_small(worker, &mut question, small)?,
        };
        if answered {
            self.run_solutions(worker, &question, number, &targets)
        } else {
            Ok(0)
        }
    }

    /// The job's input with its stored answer, or `None` if the job gives no input.
    #[expect(clippy::type_complexity)]
    fn make_input(
        &self,
        worker: &mut Worker,
        job: Job,
        start: Start,
    ) -> Result<Option<(Candidate, Option<Vec<u8>>)>, Error> {
        let candidate = match (job, self.spec()) {
            (Job::Earlier(path), spec) => files::read_bytes(&path)
                .ok()
                .and_then(|text| Candidate::read(spec, text, Origin::Earlier).ok()),
            (Job::Test(index), spec) => {
                let test = &self.search.tests[index];
                let mut candidate = Candidate::read(
                    spec,
                    worker.load_input(test)?,
                    Origin::Stored(format!("test {}", test.name)),
                )
                .map_err(|why| {
                    Error::Setup(format!("test {} does not fit the spec: {why}", test.name))
                })?;
                candidate.own_rules = Some(test.rules.clone());
                return Ok(Some((
                    candidate,
                    test.answer.as_deref().map(files::read_text).transpose()?,
                )));
            }
            (Job::Generate { generator, seed }, spec) => {
                let generator = &self.generators[generator];
                let args = [&generator.tool.args[..], &[seed.to_string()]].concat();
                let text = worker.generate(generator, &args, start)?;
                let origin =
                    Origin::Generated(format!("{} {}", generator.tool.source, args.join(" ")));
                let copy = spec.map(|_| text.clone());
                let illegal = |why| {
                    generator.blame(
                        format!("printed an input that the spec rejects, for seed {seed}: {why}"),
                        copy.as_deref(),
                    )
                };
                Some(Candidate::read(spec, text, origin).map_err(illegal)?)
            }
            (Job::Listed(value), Some(spec)) => Some(Candidate::of(spec, value, Origin::Listed)),
            (Job::Small { recipe, .. } | Job::Large { recipe, .. }, Some(_)) => self.sample(recipe),
            (Job::Scout, Some(spec)) => {
                let most_value = self.state().schedule.pace.most_value;
                let large = Large::scout(
                    worker,
                    spec,
                    self.search,
                    &self.base,
                    most_value,
                    self.patience(),
                )?;
                self.state().schedule.large = Some(large);
                None
            }
            (_, None) => None,
        };
        Ok(candidate.map(|candidate| (candidate, None)))
    }

    /// The recipe's input. A recipe that has none is counted.
    pub(in crate::search) fn sample(&self, recipe: Recipe) -> Option<Candidate> {
        let spec = self.spec()?;
        match spec.sample(&recipe) {
            Ok(value) => Some(Candidate::of(spec, value, Origin::Sampled(recipe))),
            Err(error) => {
                let unsampled = &mut self.state().coverage.unsampled;
                unsampled.0 += 1;
                unsampled.1.get_or_insert_with(|| error.to_string());
                None
            }
        }
    }

    fn run_solutions(
        &self,
        worker: &mut Worker,
        question: &Question,
        ticket: u64,
        targets: &[usize],
    ) -> Result<u64, Error> {
        let candidate = &question.candidate;
        let case = candidate.case(self.judge, question.answer.as_deref(), question.start);
        let mut passed = Vec::new();
        for &index in targets {
            let Ok(program) = &self.targets[index].built else {
                continue;
            };
            let judgement = worker.judge(program, &case)?;
            self.learn(question, index, &judgement);
            if judgement.failed() {
                self.pursue(worker, question, ticket, index, judgement)?;
                continue;
            }
            if let (Some(twin), Some(Lane::Roam), Some(recipe)) = (
                &self.targets[index].sanitized,
                question.lane,
                candidate.origin.recipe(),
            ) {
                let checked = worker.judge(twin, &case)?;
                if checked.verdict == Verdict::RuntimeError {
                    let mut state = self.state();
                    state
                        .lead
                        .get_or_insert(format!("{} (gen --recipe {recipe})", checked.detail));
                    state
                        .schedule
                        .large
                        .iter_mut()
                        .for_each(|large| large.feedback.record_lead(recipe));
                }
            }
            passed.push((index, judgement.output));
        }
        if question.answer.is_none() && passed.len() > 1 {
            self.note_split(worker, candidate, &passed)?;
        }
        let (cases, length) = (candidate.cases(self.spec()), candidate.length(self.spec()));
        let mut state = self.state();
        state.coverage.record(
            &candidate.origin,
            question.lane,
            targets.len() as u64,
            cases,
            length,
        );
        if matches!(candidate.origin, Origin::Generated(_))
            && state.coverage.is_stuck(&candidate.bytes)
        {
            (self.listener)(Event::Warning(&stuck_generator()));
        }
        Ok(targets.len() as u64)
    }

    fn learn(&self, question: &Question, index: usize, judgement: &Judgement) {
        let (Some(lane), Some(recipe)) = (question.lane, question.candidate.origin.recipe()) else {
            return;
        };
        let mut state = self.state();
        let Some(large) = &mut state.schedule.large else {
            return;
        };
        large.feedback.record_cost(
            lane,
            index,
            recipe,
            judgement.execution.cpu,
            judgement.execution.memory,
        );
        large.feedback.record_answer(
            question.answer.as_ref().unwrap_or(&judgement.output),
            recipe,
        );
    }

    /// Confirms a failure, and keeps it if it is the best of its solution.
    fn pursue(
        &self,
        worker: &mut Worker,
        question: &Question,
        ticket: u64,
        index: usize,
        judgement: Judgement,
    ) -> Result<(), Error> {
        let target = &self.targets[index];
        let Ok(program) = &target.built else {
            return Ok(());
        };
        let _turn = target
            .confirming
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        // Among small inputs the earliest wins, so that the jobs do not matter. Large ones are
        // steered by timing anyway, and cost seconds to confirm.
        let is_beaten = |catch: &Catch| {
            catch.open_until.is_none() && (catch.ticket < ticket || question.lane.is_some())
        };
        if self.state().catches[index].as_ref().is_some_and(is_beaten) {
            return Ok(());
        }
        let (candidate, answer) = (&question.candidate, question.answer.as_deref());
        let is_flaky = |catch: &Catch| catch.finding.flaky;
        let unsteady = self.state().catches[index].as_ref().is_some_and(is_flaky);
        let suspicion = Suspicion {
            candidate,
            answer,
            from_reference: question.from_reference && answer.is_some(),
            unsteady,
            judgement,
        };
        let Some(finding) = confirm(worker, program, suspicion)? else {
            return Ok(());
        };

        let mut state = self.state();
        let settled = finding.is_solid() || self.search.kind != SearchKind::Hack;
        if settled {
            state
                .schedule
                .large
                .iter_mut()
                .for_each(|large| large.feedback.forget(index));
        }
        let held = &mut state.catches[index];
        if settled
            || held
                .as_ref()
                .is_none_or(|catch| catch.finding.strength() < finding.strength())
        {
            let grace = self.budget.unwrap_or(Duration::from_secs(20)) / 4;
            let until = held
                .as_ref()
                .and_then(|catch| catch.open_until)
                .unwrap_or_else(|| Instant::now() + grace);
            *held = Some(Catch {
                finding,
                ticket,
                open_until: (!settled).then_some(until),
            });
        }
        Ok(())
    }
}
