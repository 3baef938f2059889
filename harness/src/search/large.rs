//! The lanes of a hack, which share its budget between cheap small runs and costly large ones.

use std::collections::VecDeque;
use std::time::Duration;

use hackwood_checker::Start;
use hackwood_generator::{Recipe, Size, Spec};

use super::Search;
use super::candidate::{Candidate, Origin};
use super::feedback::Feedback;
use crate::judge::{Answer, Worker};
use crate::{Error, Shard};

/// A kind of work beyond the small inputs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    /// Every family at the largest size, and after that random mixes of them.
    Sweep,
    /// Many recipes at one medium size, where their costs can be compared cheaply.
    Probe,
    /// The costliest recipes at the largest size, and variations of them.
    Climb,
    /// Every size that the reference can answer, with a bias to recipes whose answer is rare.
    Roam,
}

/// Each lane's share of the time; small inputs are `None`.
const SHARES: [(Option<Lane>, u32); 5] = [
    (Some(Lane::Sweep), 40),
    (Some(Lane::Probe), 17),
    (Some(Lane::Climb), 15),
    (Some(Lane::Roam), 13),
    (None, 15),
];
/// Keeps the random streams of the lanes apart from those of the small inputs.
const FIRST_INDEX: u64 = 1 << 32;
/// Inputs up to this size are the small lane's.
pub(super) const SMALL: u64 = 64;

pub(super) struct Large {
    spec: Spec,
    base: Recipe,
    shard: Shard,
    largest: Size,
    /// The greatest length at that size.
    pub(super) top: u64,
    /// The greatest length on which the reference is asked.
    pub(super) reach: u64,
    outgrown: u32,
    sweep: VecDeque<Recipe>,
    probes: VecDeque<Recipe>,
    draws: u64,
    spent: [Duration; SHARES.len()],
    pub(super) feedback: Feedback,
}

impl Large {
    /// Finds the largest size, and how much of it the reference manages within `patience`.
    pub(super) fn scout(
        worker: &mut Worker,
        spec: &Spec,
        search: &Search,
        base: &Recipe,
        most_value: Option<u64>,
        patience: Duration,
    ) -> Result<Large, Error> {
        let base = search
            .max_value
            .map_or(base.clone(), |most| base.clone().values_up_to(most));
        let largest = search.max_size.map_or(Size::Largest, Size::UpTo);
        let sweep = base.clone().sized(largest).sweep(spec);
        let length = |recipe: &Recipe| Some(spec.largest_length(&spec.sample(recipe).ok()?)?.1);
        let top = sweep.iter().take(2).filter_map(length).max().unwrap_or(0);

        let (mut reach, mut size) = (u64::MAX, SMALL / 2);
        while worker.judge.reference.is_some() && size < top {
            let answered = size;
            size = (size * 4).min(top);
            let recipe = most_value
                .map_or(base.clone(), |most| base.clone().values_up_to(most))
                .sized(Size::UpTo(size));
            let Ok(value) = spec.sample(&recipe) else {
                continue;
            };
            let input = Candidate::of(spec, value, Origin::Sampled(recipe));
            if input.rejection(worker, Start::Forked)?.is_some() {
                continue;
            }
            reach = match input.answer(worker, Some(patience), Start::Forked) {
                // Even in linear time, the next size would be too much.
                Ok(Answer::Given(_, cost)) if cost * 4 > patience && size * 4 <= top => size,
                Ok(Answer::Given(..) | Answer::Unknown) => continue,
                Ok(Answer::Outgrown(_)) | Err(Error::Blamed { .. }) => answered,
                Err(other) => return Err(other),
            };
            break;
        }
        let shard = search.shard.unwrap_or(Shard::WHOLE);
        let sweep: VecDeque<Recipe> = (0..)
            .zip(sweep)
            .filter(|(k, _)| shard.owns(*k))
            .map(|(_, recipe)| recipe)
            .collect();
        let (spent, feedback) = Default::default();
        Ok(Large {
            spec: spec.clone(),
            base,
            shard,
            largest,
            top,
            reach,
            outgrown: 0,
            probes: sweep.clone(),
            sweep,
            draws: 0,
            spent,
            feedback,
        })
    }

    /// A recipe from the lane that is furthest behind its share; `None` if that is the small lane.
    pub(super) fn next(&mut self, most_value: Option<u64>) -> Option<(Lane, Recipe)> {
        let behind = (0..SHARES.len()).min_by_key(|&lane| self.spent[lane] / SHARES[lane].1)?;
        let lane = SHARES[behind].0?;
        self.draws += 1;
        let index = FIRST_INDEX + self.shard.item(self.draws);
        let pick = index.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 24;
        let size = match lane {
            Lane::Sweep | Lane::Climb => self.largest,
            Lane::Probe => Size::UpTo(self.medium()),
            Lane::Roam => self.any_answerable_size(pick),
        };
        let mut base = self.base.clone().sized(size);
        if let (Lane::Roam, Some(most)) = (lane, most_value) {
            base = base.values_up_to(most);
        }
        let vary = |recipe: &Recipe| recipe.mutate(&self.spec, &base, index);
        let steered = !pick.is_multiple_of(3);
        let recipe = match lane {
            Lane::Sweep => self.sweep.pop_front(),
            Lane::Probe => self.probes.pop_front().or_else(|| {
                self.feedback
                    .costly(lane, pick / 3)
                    .filter(|_| steered)
                    .map(vary)
            }),
            Lane::Climb => match self.feedback.take_unscaled() {
                Some(recipe) => Some(recipe),
                None => self
                    .feedback
                    .costly(lane, pick)
                    .map(vary)
                    .or_else(|| self.sweep.pop_front()),
            },
            Lane::Roam => self
                .feedback
                .rare(pick / 3)
                .filter(|_| steered && most_value.is_none())
                .map(vary),
        };
        Some((
            lane,
            recipe.map_or_else(
                || base.swarm(&self.spec, index),
                |recipe| recipe.sized(size),
            ),
        ))
    }

    pub(super) fn charge(&mut self, lane: Option<Lane>, time: Duration) {
        if let Some(place) = SHARES.iter().position(|(other, _)| *other == lane) {
            self.spent[place] += time;
        }
    }

    /// The reference gave no answer at this size. A few inputs may just be its worst case.
    pub(super) fn outgrown(&mut self, size: u64) {
        self.outgrown += 1;
        if self.outgrown >= 2 {
            self.reach = self.reach.min(size / 3);
        }
    }

    /// Large enough for quadratic work to stand out from reading the input.
    fn medium(&self) -> u64 {
        (self.top / 32)
            .max(self.top.isqrt() * 4)
            .min(self.top)
            .max(1)
    }

    /// Log-uniform, since a bug's threshold is as likely near 100 as near 100,000.
    fn any_answerable_size(&self, pick: u64) -> Size {
        let most = self.top.min(self.reach).max(1);
        let octaves = u64::from((most / (SMALL / 4)).max(1).ilog2()) + 1;
        let high = most >> ((pick >> 4) % octaves);
        Size::UpTo(high - (pick >> 12) % (high / 2).max(1))
    }
}
