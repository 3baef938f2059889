//! Which input to try next: earlier failures and stored tests, then every small input, then growing
//! random ones, and in a hack the large ones beside them.

use std::collections::VecDeque;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use hackwood_generator::{Recipe, Size, Value};

use super::Search;
use super::large::{Lane, Large};
use super::listing::Listing;
use super::pace::{Pace, Scale};
use crate::report::SearchKind;
use crate::{Input, Judge, Shard};

/// Listed inputs that go before any random one. The rest take turns with random ones, so that a
/// slow program still meets both.
const LISTED_FIRST: u64 = 300;
/// The small inputs that a hack tries before any large one, unless they take a tenth of the budget.
const OPENING: u64 = 700;
/// `stress` leaves larger stored tests to `test`.
const SMALL_FILE: u64 = 64 << 10;
/// Generators read their seed with `atoi`.
const SEEDS: u64 = i32::MAX as u64;

/// A description of an input, cheap to hand out under a lock.
pub(super) enum Job {
    Earlier(PathBuf),
    /// By its place in [`Search::tests`].
    Test(usize),
    Listed(Value),
    Small {
        recipe: Recipe,
        scale: Scale,
        most_value: Option<u64>,
    },
    /// By its place among the hunt's generators.
    Generate {
        generator: usize,
        seed: u64,
    },
    /// Not an input: find out how large inputs get, and how far the reference follows.
    Scout,
    Large {
        recipe: Recipe,
        lane: Lane,
    },
}

pub(super) struct Schedule<'a> {
    judge: &'a Judge,
    search: &'a Search,
    base: Recipe,
    shard: Shard,
    packs: bool,
    generators: u64,
    first: VecDeque<Job>,
    pub(super) listing: Option<Listing>,
    /// Counts those of other shards too.
    pub(super) listed: u64,
    steps: u64,
    small_jobs: u64,
    scouted: bool,
    pub(super) pace: Pace,
    pub(super) large: Option<Large>,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        judge: &'a Judge,
        search: &'a Search,
        base: Recipe,
        earlier: Vec<PathBuf>,
        generators: usize,
    ) -> Self {
        let problem = &judge.problem;
        let spec = problem.spec.as_ref().filter(|_| generators == 0);
        let shard = search.shard.unwrap_or(Shard::WHOLE);
        // A validator that filters would reject every pack for the sake of one test in it.
        let packs = spec.is_some_and(|spec| spec.is_multi_test())
            && problem.validators.is_empty()
            && problem.interactor.is_none();
        let worth_trying = |&index: &usize| match &search.tests[index].input {
            _ if search.narrowed() || search.max_size.is_some() || !shard.owns(index as u64) => {
                false
            }
            Input::File(path) => {
                search.kind == SearchKind::Hack
                    || path.metadata().is_ok_and(|file| file.len() <= SMALL_FILE)
            }
            Input::Generated(_) => spec.is_none(),
            // The search draws from the same spec, and in a better order.
            Input::Planned(_) => false,
        };
        let tests = (0..search.tests.len()).filter(worth_trying).map(Job::Test);
        Schedule {
            judge,
            search,
            base,
            shard,
            packs,
            generators: generators as u64,
            first: earlier.into_iter().map(Job::Earlier).chain(tests).collect(),
            listing: spec
                .filter(|_| !search.narrowed())
                .map(|spec| Listing::new(spec, packs, search.max_size)),
            listed: 0,
            steps: 0,
            small_jobs: 0,
            scouted: spec.is_none() || search.kind != SearchKind::Hack,
            pace: Pace::new(search.max_value),
            large: None,
        }
    }

    /// The next job, when this fraction of the budget is `used`. `None` if there are no more.
    pub(super) fn next(&mut self, used: f64) -> Option<Job> {
        if let Some(job) = self.first.pop_front() {
            return Some(job);
        }
        if let Some(generators) = NonZero::new(self.generators) {
            let step = self.next_step();
            let seed = (self.search.seed % SEEDS + step / generators) % SEEDS;
            return Some(Job::Generate {
                generator: (step % generators) as usize,
                seed,
            });
        }
        let opening = if self.packs { OPENING / 10 } else { OPENING };
        if !self.scouted && (self.small_jobs >= opening || used >= 0.1) {
            self.scouted = true;
            return Some(Job::Scout);
        }
        if let Some((lane, recipe)) = self
            .large
            .as_mut()
            .and_then(|large| large.next(self.pace.most_value))
        {
            return Some(Job::Large { recipe, lane });
        }
        self.small_jobs += 1;
        let listed_first = if self.packs {
            LISTED_FIRST / 10
        } else {
            LISTED_FIRST
        };
        let lists = self.small_jobs <= listed_first || self.small_jobs.is_multiple_of(2);
        lists
            .then(|| self.next_listed())
            .flatten()
            .or_else(|| self.next_random())
    }

    /// Tells the lanes of a hack what a job cost; small jobs have no lane.
    pub(super) fn charge(&mut self, lane: Option<Lane>, time: Duration) {
        if let Some(large) = &mut self.large {
            large.charge(lane, time);
        }
    }

    fn next_step(&mut self) -> u64 {
        self.steps += 1;
        self.shard.item(self.steps - 1)
    }

    fn next_listed(&mut self) -> Option<Job> {
        loop {
            let value = self.listing.as_mut()?.next()?;
            self.listed += 1;
            if self.shard.owns(self.listed - 1) {
                return Some(Job::Listed(value));
            }
        }
    }

    fn next_random(&mut self) -> Option<Job> {
        let spec = self.judge.problem.spec.as_ref()?;
        loop {
            // Each shard climbs the whole ladder of sizes, with random streams of its own.
            let wanted = Scale::of_step(self.steps, self.packs);
            let index = self.next_step();
            let size = wanted.size.min(self.search.max_size.unwrap_or(u64::MAX));
            let Some(scale) = self.pace.admit(Scale { size, ..wanted }) else {
                continue;
            };
            let most_value = self.pace.most_value;
            let mut recipe = self.base.clone().sized(Size::UpTo(scale.size));
            if let Some(most) = most_value {
                recipe = recipe.values_up_to(most);
            }
            recipe = match scale.cases {
                1 => recipe.swarm(spec, index),
                cases => recipe.seeded(self.search.seed, index).packed(cases),
            };
            return Some(Job::Small {
                recipe,
                scale,
                most_value,
            });
        }
    }
}
