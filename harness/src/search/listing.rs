//! Every small input in order of size, listed one size at a time as the search gets there.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use hackwood_generator::{Spec, Value};

/// The most inputs listed in all, where each takes a run of its own.
const MOST_ALONE: usize = 2_500;
/// The same where they are packed.
const MOST_PACKED: usize = 100_000;
const PACK: usize = 2_000;
/// Inputs that run alone even where they could be packed, so that the tiniest failures need no
/// isolating, and a slow reference meets no pack before it has been timed.
const FIRST_ALONE: usize = 12;
const LARGEST_SIZE: u64 = 16;

/// A size of which every input has been listed.
#[derive(Clone, Copy)]
pub(super) struct Milestone {
    pub(super) size: u64,
    /// How many listed runs it takes to get here.
    pub(super) runs: u64,
    pub(super) every_value: bool,
    pub(super) has_tree: bool,
}

pub(super) struct Listing {
    spec: Spec,
    packs: bool,
    most_size: u64,
    next_size: u64,
    listed: usize,
    queue: VecDeque<Value>,
    queued: u64,
    pub(super) milestones: Vec<Milestone>,
}

impl Listing {
    pub(super) fn new(spec: &Spec, packs: bool, most_size: Option<u64>) -> Listing {
        let most_size = most_size.unwrap_or(u64::MAX).min(LARGEST_SIZE);
        let (queue, milestones) = Default::default();
        Listing {
            spec: spec.clone(),
            packs,
            most_size,
            next_size: 0,
            listed: 0,
            queue,
            queued: 0,
            milestones,
        }
    }

    /// Drops what has not been handed out.
    pub(super) fn stop(&mut self) {
        self.queue.clear();
        self.next_size = u64::MAX;
    }

    fn list_next_size(&mut self) {
        let room = if self.packs { MOST_PACKED } else { MOST_ALONE } - self.listed;
        let mut values = Vec::new();
        let found = self.spec.enumerate(self.next_size, &mut |value| {
            if values.len() == room {
                return ControlFlow::Break(());
            }
            values.push(value.clone());
            ControlFlow::Continue(())
        });
        self.listed += values.len();
        if self.packs && self.listed > FIRST_ALONE {
            values = self.spec.pack(&values, PACK);
        }
        self.queued += values.len() as u64;
        if found.finished && !values.is_empty() {
            let every_value =
                found.every_value && self.milestones.iter().all(|earlier| earlier.every_value);
            self.milestones.push(Milestone {
                size: self.next_size,
                runs: self.queued,
                every_value,
                has_tree: found.has_tree,
            });
        }
        self.queue.extend(values);
        self.next_size = if found.finished {
            self.next_size + 1
        } else {
            u64::MAX
        };
    }
}

impl Iterator for Listing {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        while self.queue.is_empty() && self.next_size <= self.most_size {
            self.list_next_size();
        }
        self.queue.pop_front()
    }
}
