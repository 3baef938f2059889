//! Whose turn it is to propose an input.
//!
//! A search opens with the strategies for small inputs. They take turns in a fixed order, so that a
//! seed repeats them. After the opening, the others join, each with a share of the time. A
//! strategy that is making progress gets more.

use std::collections::HashSet;
use std::time::Duration;

use super::SearchKind;
use super::corpus::{Class, Corpus};
use super::evaluator::{Draft, Evaluation, Instrument, Proposal};
use super::reach::Reach;
use super::strategies::{Context, STRATEGIES, Strategy, Turn};
use super::tally::Tally;
use crate::judge::Caveats;

/// The opening is this many jobs. It ends sooner if `FEW_JOBS` of them take a tenth of the budget,
/// or if fewer take a third of it.
const OPENING: u64 = 700;
/// The same where tests are packed, as those jobs take longer.
const OPENING_IF_PACKED: u64 = 100;
const FEW_JOBS: u64 = 20;
/// Past this time, the strategies that follow the opening get a third as much as the small inputs.
const FREE_TIME: Duration = Duration::from_millis(300);
/// The share of the time that all small inputs have together after the opening.
const SMALL_SHARE: u32 = 15;
/// A strategy is making progress if it has found something new within so much of its own time.
/// That time then counts for only one part in so many.
const RECENT: Duration = Duration::from_millis(300);
const DISCOUNT: u32 = 3;
/// When the next strategy is chosen, each counts as having spent this much more, and the same again for
/// each of its running jobs. Otherwise all would start at once, whatever their shares.
const HANDICAP: Duration = Duration::from_millis(200);
/// In `stress`, the small inputs have so much time to themselves.
const UNGUIDED_TIME: Duration = Duration::from_secs(1);

#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(super) enum Task {
    /// A proposal, with the place of its strategy.
    Try(usize, Proposal),
    MeasureReach,
}

struct Scheduled<'a> {
    strategy: Box<dyn Strategy + 'a>,
    noun: &'static str,
    turn: Turn,
    /// How many more of its proposals go before all others.
    head_start: u64,
    spent: Duration,
    /// Its time since it last found something new.
    fruitless: Duration,
    /// Its proposals that are being evaluated.
    running: u32,
    is_exhausted: bool,
}

pub(super) struct Schedule<'a> {
    all: Vec<Scheduled<'a>>,
    opening: u64,
    small_jobs: u64,
    is_hack: bool,
    must_measure_reach: bool,
    /// The strategy that last took its turn among the small ones.
    last_small: usize,
    spent_on_small: Duration,
    /// The recipes that were tried at the largest size. Several strategies arrive at the same ones.
    largest: HashSet<String>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(context: &Context<'a>) -> Self {
        let all = STRATEGIES.iter().filter_map(|&(noun, turn, make)| {
            let strategy = make(context)
                .filter(|_| context.is_guided() || !matches!(turn, Turn::Guided(_)))?;
            let head_start = strategy.head_start();
            Some(Scheduled {
                strategy,
                noun,
                turn,
                head_start,
                spent: Duration::ZERO,
                fruitless: RECENT,
                running: 0,
                is_exhausted: false,
            })
        });
        Schedule {
            all: all.collect(),
            opening: if context.packs {
                OPENING_IF_PACKED
            } else {
                OPENING
            },
            small_jobs: 0,
            is_hack: context.search.kind == SearchKind::Hack,
            must_measure_reach: context.search.kind == SearchKind::Hack
                && context.sampled_spec().is_some(),
            last_small: 0,
            spent_on_small: Duration::ZERO,
            largest: HashSet::new(),
        }
    }

    /// The next task, when this fraction of the budget is `used`. `None` if there are no more.
    pub(super) fn next(&mut self, used: f64, reach: &Reach, corpus: &mut Corpus) -> Option<Task> {
        loop {
            let is_open = self.small_jobs >= self.opening
                || used
                    >= if self.small_jobs >= FEW_JOBS {
                        0.1
                    } else {
                        0.33
                    };
            let place = match self.with_head_start(Turn::Stored) {
                Some(place) => place,
                None if is_open && self.must_measure_reach => {
                    self.must_measure_reach = false;
                    return Some(Task::MeasureReach);
                }
                None => is_open
                    .then(|| self.next_large(reach, corpus))
                    .flatten()
                    .or_else(|| self.next_small())?,
            };
            let one = &mut self.all[place];
            one.head_start = one.head_start.saturating_sub(1);
            match one.strategy.propose(reach, corpus) {
                Some(Proposal {
                    draft: Draft::Recipe(recipe),
                    instrument: Instrument::None,
                    ..
                }) if one.strategy.class() == Some(Class::Largest)
                    && !self.largest.insert(recipe.to_string()) =>
                {
                    // This costs a little, so that a strategy which only repeats itself loses its turn.
                    one.spent += Duration::from_millis(1);
                }
                Some(proposal) => {
                    one.running += 1;
                    self.small_jobs += u64::from(one.turn == Turn::Small);
                    // The shares count from the moment at which large inputs can be tried.
                    if self.is_hack && reach.largest.is_none() {
                        self.spent_on_small = Duration::ZERO;
                    }
                    return Some(Task::Try(place, proposal));
                }
                None => one.is_exhausted = true,
            }
        }
    }

    fn with_head_start(&self, turn: Turn) -> Option<usize> {
        self.all
            .iter()
            .position(|one| one.turn == turn && one.head_start > 0 && !one.is_exhausted)
    }

    fn next_small(&mut self) -> Option<usize> {
        let first = self.with_head_start(Turn::Small);
        // During a long head start the others get every fourth turn, as the search may be short.
        if first.is_some() && (self.small_jobs < FEW_JOBS || !self.small_jobs.is_multiple_of(4)) {
            return first;
        }
        let mut places = (1..=self.all.len()).map(|step| (self.last_small + step) % self.all.len());
        let waits = |&place: &usize| {
            self.all[place].turn == Turn::Small
                && !self.all[place].is_exhausted
                && Some(place) != first
        };
        self.last_small = places.find(waits).or(first)?;
        Some(self.last_small)
    }

    /// The strategy that is furthest behind its share, unless the small inputs are.
    fn next_large(&self, reach: &Reach, corpus: &Corpus) -> Option<usize> {
        // Where runs are slow, large inputs must not take every thread, or most of the budget.
        let may_go = |&place: &usize| {
            let one = &self.all[place];
            (one.running == 0 || self.small_jobs >= self.opening)
                && one.spent <= FREE_TIME + self.spent_on_small / 3
        };
        self.with_head_start(Turn::AfterOpening)
            .filter(may_go)
            .or_else(|| {
                match self.is_hack {
                    true => reach.largest.map(drop),
                    false => (self.spent_on_small >= UNGUIDED_TIME).then_some(()),
                }?;
                let shared =
                    self.all
                        .iter()
                        .enumerate()
                        .filter_map(|(place, one)| match one.turn {
                            _ if one.is_exhausted || !one.strategy.is_ready(reach, corpus) => None,
                            _ if one.running == 0 && one.strategy.is_urgent(corpus) => {
                                Some((Duration::ZERO, place, Duration::ZERO))
                            }
                            Turn::Share(share) | Turn::Guided(share) => {
                                let rank = (one.spent + HANDICAP * (1 + one.running)) / share;
                                Some((rank, place, one.spent / share))
                            }
                            _ => None,
                        });
                let (_, place, behind) = shared.min()?;
                (behind <= self.spent_on_small / SMALL_SHARE).then_some(place)
            })
    }

    pub(super) fn noun(&self, strategy: usize) -> &'static str {
        self.all[strategy].noun
    }

    pub(super) fn observe(
        &mut self,
        strategy: usize,
        proposal: &Proposal,
        evaluation: &Evaluation,
        took: Duration,
        corpus: &mut Corpus,
    ) {
        let one = &mut self.all[strategy];
        one.strategy.observe(proposal, evaluation);
        let is_news =
            matches!(evaluation, Evaluation::Ran(seen) if corpus.offer(seen, one.strategy.class()));
        one.fruitless = if is_news {
            Duration::ZERO
        } else {
            one.fruitless + took
        };
        let makes_progress = one.fruitless < RECENT || one.strategy.is_promising();
        one.running -= 1;
        match one.turn {
            Turn::Share(_) | Turn::Guided(_) if makes_progress => one.spent += took / DISCOUNT,
            Turn::Share(_) | Turn::Guided(_) | Turn::AfterOpening => one.spent += took,
            _ => self.spent_on_small += took,
        }
    }

    /// What was tried, such as "every tree up to 9 vertices, then 41,000 random inputs up to n = 60".
    pub(super) fn review(mut self, tally: &Tally, caveats: &mut Caveats) -> String {
        self.all.dedup_by_key(|one| one.noun);
        let is_large = |one: &&Scheduled| matches!(one.turn, Turn::AfterOpening | Turn::Share(_));
        // A shard may own none of the few maximal inputs.
        let is_missed = |one: &Scheduled| {
            tally.of(one.noun).is_none() && (!one.is_exhausted || !one.spent.is_zero())
        };
        if let Some(missed) = self.all.iter().filter(is_large).find(|one| is_missed(one)) {
            caveats.warn(match tally.has_skipped(missed.noun) {
                true => "no large input was tried: the reference showed none to be legal".into(),
                false => "no large input was tried: raise --budget or --runs".into(),
            });
        }
        let describe = |one: &Scheduled| {
            let tried = tally.of(one.noun)?;
            Some(
                one.strategy
                    .review(tried, caveats)
                    .unwrap_or_else(|| tried.describe(one.noun)),
            )
        };
        let mut parts: Vec<String> = self.all.iter().filter_map(describe).collect();
        match parts.pop() {
            None => "nothing".into(),
            Some(last) if parts.is_empty() => last,
            Some(last) => format!("{}, then {last}", parts.join(", ")),
        }
    }
}
