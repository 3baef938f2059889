//! What passes between the strategies, the engine and whatever runs the programs.

use std::path::PathBuf;
use std::time::Duration;

use hackwood_checker::{Start, Trace};
use hackwood_generator::{Recipe, Spec, Value};

use super::corpus::Traced;

use super::reach::Reach;
use crate::Error;
use crate::candidate::Candidate;
use crate::judge::Cost;

/// Judges inputs, and keeps the failures that it finds. The threads of a search share it.
pub(crate) trait Evaluator: Sync {
    /// What one thread needs to run programs.
    type Worker;

    fn start_worker(&self, index: usize) -> Result<Self::Worker, Error>;

    /// The solutions that are still to be broken, by their place in the search.
    fn standing(&self) -> Vec<usize>;

    /// The number of the job that broke the last solution, if all are broken.
    fn all_broken_at(&self) -> Option<u64>;

    fn reach(&self) -> Reach;

    /// Finds out how large inputs get, and up to which size the reference answers them.
    fn measure_reach(&self, worker: &mut Self::Worker) -> Result<(), Error>;

    fn evaluate(&self, worker: &mut Self::Worker, job: &Job) -> Result<Evaluation, Error>;
}

/// A description of an input. It is cheap to make; the evaluator turns it into bytes.
pub(crate) enum Draft {
    /// An earlier failure.
    Earlier(PathBuf),
    /// A stored test, by its place in [`Search::tests`](super::Search::tests).
    Test(usize),
    Listed(Value),
    Recipe(Recipe),
    /// A run of a generator program, by its place among the generators.
    Generate {
        generator: usize,
        seed: u64,
    },
    /// An input that is made from others. `how` says that in words.
    Derived {
        how: &'static str,
        make: Derivation,
    },
}

type Derivation = Box<dyn Fn(&Spec) -> Option<Value> + Send>;

impl Draft {
    pub(crate) fn derived(
        how: &'static str,
        make: impl Fn(&Spec) -> Option<Value> + Send + 'static,
    ) -> Draft {
        Draft::Derived {
            how,
            make: Box::new(make),
        }
    }
}

/// Which other build is to run on an input too, if it is there yet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Instrument {
    None,
    Checked,
    Traced,
}

/// What to do if the reference is slow on an input.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfSlow {
    /// Wait longer, since nothing can make this input smaller.
    Wait,
    /// Skip the input.
    Skip,
    /// Skip the input, and lower the [`Reach`]. The input was drawn with these bounds.
    Shrink { tests: u64, most_value: Option<u64> },
    /// Run the solutions with no answer: a crash or a broken limit needs none. `values_in_reach`
    /// says that the numbers were kept as small as the reference needs them.
    RunUnanswered { values_in_reach: bool },
}

/// An input that a strategy wants to be tried.
pub(crate) struct Proposal {
    pub(crate) draft: Draft,
    pub(crate) if_slow: IfSlow,
    /// Fresh, where the cost of the run is to be compared with the limits.
    pub(crate) start: Start,
    pub(crate) instrument: Instrument,
    /// For the strategy's own use, when it observes the result.
    pub(crate) tag: u64,
}

impl Proposal {
    pub(crate) fn new(draft: Draft, if_slow: IfSlow, start: Start) -> Proposal {
        Proposal {
            draft,
            if_slow,
            start,
            instrument: Instrument::None,
            tag: 0,
        }
    }

    pub(crate) fn with(self, instrument: Instrument) -> Proposal {
        Proposal { instrument, ..self }
    }

    pub(crate) fn is_large(&self) -> bool {
        matches!(self.if_slow, IfSlow::RunUnanswered { .. })
    }
}

/// A proposal, its place in the order of the search, and the solutions to run on it.
pub(crate) struct Job {
    pub(crate) number: u64,
    pub(crate) proposal: Proposal,
    pub(crate) solutions: Vec<usize>,
}

/// What came of a job.
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(crate) enum Evaluation {
    Ran(Observation),
    /// The recipe gives no input, for this reason.
    NoInput(String),
    /// A validator rejects the input, for this reason.
    Illegal(String),
    /// Its answer shows that it is illegal. The text lists the answers that do so.
    Skipped(String),
    /// The reference was too slow for it.
    Unanswered,
    /// The time ran out, or the input is no longer there.
    Dropped,
}

/// An input on which at least one solution ran.
pub(crate) struct Observation {
    pub(crate) input: Candidate,
    pub(crate) hash: u64,
    /// The name and value of its largest length.
    pub(crate) length: Option<(String, u64)>,
    /// How many independent tests it is known to hold.
    pub(crate) tests: u64,
    /// The answer or, where there is none, a solution's output.
    pub(crate) answer: Vec<u8>,
    /// The problem has a reference, and it gave no answer.
    pub(crate) unanswered: bool,
    pub(crate) reference_was_slow: bool,
    /// Whether every solution that still stands ran, on every legal test of the proposal.
    pub(crate) complete: bool,
    pub(crate) runs: Vec<SolutionRun>,
    pub(crate) traces: Vec<(Traced, Trace)>,
}

pub(crate) struct SolutionRun {
    pub(crate) solution: usize,
    pub(crate) cost: Cost,
    pub(crate) wall: Duration,
    pub(crate) failed: bool,
    /// The ordinary build passed, and the checked one did not.
    pub(crate) undefined: bool,
}
