//! The ways to choose inputs. A strategy owns its state, knows no other, and starts no process.

mod climb;
mod collisions;
mod counting;
mod draws;
mod earlier;
mod extremes;
mod gates;
mod generator;
mod largest;
mod listing;
mod mutation;
mod patterns;
mod probe;
mod random;
mod roam;
mod stored;
mod sweep;

use std::path::PathBuf;

use hackwood_generator::Spec;

use super::SearchKind;
use super::corpus::{Class, Corpus};
use super::evaluator::{Evaluation, Proposal};
use super::reach::Reach;
use super::tally::Tried;
use crate::judge::Caveats;
use crate::space::InputSpace;
use crate::{Listener, Search};

pub(super) const RANDOM_INPUT: &str = "random input";
pub(super) const LARGE_INPUT: &str = "large input";
const MUTANT: &str = "guided input";

/// Makes a strategy, if it suits the search.
pub(super) type Make = for<'a> fn(&Context<'a>) -> Made<'a>;
type Made<'a> = Option<Box<dyn Strategy + 'a>>;

/// Every strategy, with what a report calls its inputs and when it takes its turn.
pub(super) const STRATEGIES: &[(&str, Turn, Make)] = &[
    ("earlier failure", Turn::Stored, earlier::make),
    ("stored test", Turn::Stored, stored::make),
    ("listed input", Turn::Small, listing::alone),
    ("listed pack", Turn::Small, listing::packed),
    (RANDOM_INPUT, Turn::Small, random::make),
    ("generated input", Turn::Small, generator::make),
    ("maximal input", Turn::AfterOpening, largest::make),
    (LARGE_INPUT, Turn::Share(28), sweep::make),
    (LARGE_INPUT, Turn::Share(15), probe::make),
    (LARGE_INPUT, Turn::Share(15), climb::make),
    (LARGE_INPUT, Turn::Share(12), roam::make),
    (LARGE_INPUT, Turn::Guided(12), counting::make),
    (LARGE_INPUT, Turn::Guided(10), gates::make),
    (LARGE_INPUT, Turn::Guided(10), extremes::make),
    (LARGE_INPUT, Turn::Guided(10), patterns::make),
    ("hash collision", Turn::Guided(15), collisions::make),
    (MUTANT, Turn::Guided(60), mutation::in_hack),
    (MUTANT, Turn::Guided(5), mutation::in_stress),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    /// For its head start, before anything else.
    Stored,
    /// For its head start, and then in turns with the others of this kind.
    Small,
    /// For its head start, as soon as the opening is over.
    AfterOpening,
    /// With this share of the time, once the reach is measured.
    Share(u32),
    /// The same for work that a pass can do without. In `stress`, it starts after a while.
    Guided(u32),
}

pub(super) trait Strategy: Send {
    /// False while it waits for a build or for a result.
    fn is_ready(&self, _reach: &Reach, _corpus: &Corpus) -> bool {
        true
    }

    /// Whether its next inputs are good ones, whatever came of the last.
    fn is_promising(&self) -> bool {
        false
    }

    /// Whether its next input should go before all others.
    fn is_urgent(&self, _corpus: &Corpus) -> bool {
        false
    }

    /// The next input, or `None` if there will be no more.
    fn propose(&mut self, reach: &Reach, corpus: &mut Corpus) -> Option<Proposal>;

    /// Learns what came of a proposal. With several threads, results may come out of order.
    fn observe(&mut self, _proposal: &Proposal, _evaluation: &Evaluation) {}

    /// The class under which the corpus is offered its inputs, if it is.
    fn class(&self) -> Option<Class> {
        None
    }

    /// How many of its proposals go before those of the strategies after it in the table.
    fn head_start(&self) -> u64 {
        0
    }

    /// Adds its doubts about a pass, and gives words for what it tried, if a count would say too little.
    fn review(&self, _tried: &Tried, _caveats: &mut Caveats) -> Option<String> {
        None
    }
}

/// What a strategy may know when it is made.
pub(crate) struct Context<'a> {
    pub(crate) search: &'a Search,
    pub(crate) space: &'a InputSpace,
    /// The files of earlier failures.
    pub(crate) earlier: Vec<PathBuf>,
    /// The numbers in the sources of the solutions and of the reference.
    pub(crate) constants: Vec<i64>,
    /// How many generator programs there are.
    pub(crate) generators: u64,
    /// Whether many tests may be packed into one input.
    pub(crate) packs: bool,
    pub(crate) listener: Listener<'a>,
}

impl<'a> Context<'a> {
    /// Whether the strategies that learn as they go take part. Timing steers them, so with a limit
    /// on runs `stress` leaves them out, and is the same each time.
    pub(super) fn is_guided(&self) -> bool {
        self.search.kind == SearchKind::Hack || self.search.runs.is_none()
    }

    pub(crate) fn wants_traces(&self) -> bool {
        let is_of_use = self.search.kind == SearchKind::Hack || self.search.takes_any_input();
        self.is_guided() && self.sampled_spec().is_some() && is_of_use
    }

    /// The spec, if inputs are drawn from it. A generator program takes its place.
    pub(super) fn sampled_spec(&self) -> Option<&'a Spec> {
        self.space.spec.as_ref().filter(|_| self.generators == 0)
    }
}

/// Spreads consecutive numbers evenly, as a cheap source of random bits.
fn scatter(number: u64) -> u64 {
    number.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
