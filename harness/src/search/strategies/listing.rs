//! Every small input in order of size: each as an input of its own, and packed where tests may be.

use std::mem;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use hackwood_checker::Start;
use hackwood_generator::{Spec, Value};

use super::{Caveats, Context, Corpus, Evaluation, Made, Proposal, Reach, Strategy, Tried};
use crate::Shard;
use crate::search::evaluator::{Draft, IfSlow};
use crate::text::counted;

const LARGEST_SIZE: u64 = 16;

/// How much is listed, and how soon.
#[derive(Clone, Copy)]
struct Plan {
    most_values: usize,
    /// How many values go into one input.
    pack: usize,
    head_start: u64,
}

const ALONE: Plan = Plan {
    most_values: 2_500,
    pack: 1,
    head_start: 600,
};
/// A few inputs run alone first, so that a slow reference meets no pack before it has been timed.
const ALONE_BESIDE_PACKS: Plan = Plan {
    head_start: 12,
    ..ALONE
};
const PACKED: Plan = Plan {
    most_values: 100_000,
    pack: 2_000,
    head_start: 18,
};

/// What the listing thread sends.
enum Listed {
    Input(Value),
    /// All inputs up to a size have been sent. The text says which those are.
    Milestone(String),
}

struct Listing {
    /// `None` once the reference was too slow to go on.
    listed: Option<Receiver<Listed>>,
    plan: Plan,
    shard: Shard,
    /// Counts those of other shards too.
    inputs: u64,
    /// The first input that did not run, although it may be legal.
    first_gap: u64,
    /// Each with the number of inputs that it takes to get there.
    milestones: Vec<(u64, String)>,
}

pub(super) fn alone<'a>(context: &Context<'a>) -> Made<'a> {
    make(
        context,
        if context.packs {
            ALONE_BESIDE_PACKS
        } else {
            ALONE
        },
    )
}

pub(super) fn packed<'a>(context: &Context<'a>) -> Made<'a> {
    context.packs.then(|| make(context, PACKED))?
}

fn make<'a>(context: &Context<'a>, plan: Plan) -> Made<'a> {
    context
        .sampled_spec()
        .filter(|_| !context.search.is_narrowed())?;
    let spec = context.space.sized_spec.clone()?;
    let most_size = context
        .search
        .max_size
        .unwrap_or(u64::MAX)
        .min(LARGEST_SIZE);
    let (sender, receiver) = sync_channel(if plan.pack == 1 { 256 } else { 4 });
    // The thread ends when the receiver is dropped.
    thread::spawn(move || list(&spec, plan, most_size, &sender));
    let shard = context.search.part();
    Some(Box::new(Listing {
        listed: Some(receiver),
        plan,
        shard,
        inputs: 0,
        first_gap: u64::MAX,
        milestones: Vec::new(),
    }))
}

fn list(spec: &Spec, plan: Plan, most_size: u64, sender: &SyncSender<Listed>) {
    let send = |values: Vec<Value>| {
        let inputs = if plan.pack > 1 {
            spec.pack(&values, plan.pack)
        } else {
            values
        };
        inputs
            .into_iter()
            .all(|input| sender.send(Listed::Input(input)).is_ok())
    };
    let (mut room, mut every_value, mut tests) = (plan.most_values, true, 1);
    for size in 0..=most_size {
        let (room_before, mut waiting) = (room, Vec::new());
        let found = spec.enumerate(size, &mut |value| {
            if room == 0 {
                return ControlFlow::Break(());
            }
            room -= 1;
            tests = spec.cases(value) as u64;
            waiting.push(value.clone());
            match waiting.len() < plan.pack || send(mem::take(&mut waiting)) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        if !send(waiting) || !found.finished {
            return;
        }
        every_value &= found.every_value;
        let mut claim = match (found.has_tree, every_value) {
            (true, true) => format!("every tree shape up to {size} vertices"),
            (true, false) => format!("every tree shape up to {size} vertices with a few values"),
            (false, true) if plan.pack > 1 => format!("every test up to size {size}"),
            (false, true) => format!("every input up to size {size}"),
            (false, false) => continue,
        };
        if plan.pack == 1 && spec.is_multi_test() {
            claim = match found.has_tree {
                true => format!("{claim} in inputs of {}", counted(tests, "test")),
                false => format!(
                    "every input of {} up to size {size}",
                    counted(tests, "test")
                ),
            };
        }
        if size > u64::from(found.has_tree)
            && room < room_before
            && sender.send(Listed::Milestone(claim)).is_err()
        {
            return;
        }
    }
}

impl Strategy for Listing {
    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        loop {
            match self.listed.as_ref()?.recv().ok()? {
                Listed::Milestone(claim) => self.milestones.push((self.inputs, claim)),
                Listed::Input(value) => {
                    let tag = self.inputs;
                    self.inputs += 1;
                    if self.shard.owns(tag) {
                        return Some(Proposal {
                            tag,
                            ..Proposal::new(Draft::Listed(value), IfSlow::Skip, Start::Forked)
                        });
                    }
                    self.first_gap = self.first_gap.min(tag);
                }
            }
        }
    }

    fn observe(&mut self, proposal: &Proposal, evaluation: &Evaluation) {
        let (is_done, was_slow) = match evaluation {
            Evaluation::Ran(seen) => (seen.complete, seen.reference_was_slow),
            Evaluation::Illegal(_) => (true, false),
            // A pack that was skipped as a whole may hold legal tests.
            Evaluation::Skipped(_) => (self.plan.pack == 1, false),
            Evaluation::Unanswered => (false, true),
            Evaluation::NoInput(_) | Evaluation::Dropped => (false, false),
        };
        if !is_done {
            self.first_gap = self.first_gap.min(proposal.tag);
        }
        if was_slow {
            self.listed = None;
        }
    }

    fn head_start(&self) -> u64 {
        self.plan.head_start
    }

    fn review(&self, tried: &Tried, _: &mut Caveats) -> Option<String> {
        let (_, claim) = self
            .milestones
            .iter()
            .rfind(|(inputs, _)| *inputs <= self.first_gap)?;
        Some(match self.plan.pack {
            1 => claim.clone(),
            _ => format!("{claim} packed into {}", counted(tried.inputs, "input")),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::search::SearchKind::Stress;
    use crate::search::fake::{Fake, search};

    /// All arrays of zeros and ones of this length, as inputs.
    fn arrays(length: u32) -> impl Iterator<Item = String> {
        (0..1 << length).map(move |bits| {
            let words: Vec<_> = (0..length)
                .map(|place| (bits >> place & 1).to_string())
                .collect();
            format!("{length}\n{}\n", words.join(" "))
        })
    }

    fn claimed_size(coverage: &str, claim: &str) -> u32 {
        let (_, rest) = coverage.split_once(claim).unwrap_or(("", "0"));
        rest.split([',', ' ']).next().unwrap().parse().unwrap()
    }

    #[test]
    fn every_claimed_input_ran_as_an_input_of_its_own() {
        let multi_test = "t: 1..99; repeat t { n: 1..99; ints(n, 0..1) }";
        for (spec, start, claim) in [
            ("n: 1..99; ints(n, 0..1)", "", "every input up to size "),
            (multi_test, "1\n", "every input of 1 test up to size "),
        ] {
            for runs in [2, 7, 15, 30, 31, 33, 100, 150] {
                let search = search(Stress, runs);
                let fake = Fake::new(spec, &search).packing();
                let size = claimed_size(&fake.search().unwrap().coverage, claim);
                assert!(size >= 3 || runs < 100, "only {size} in {runs} runs");
                for input in (1..=size).flat_map(arrays) {
                    assert!(
                        fake.inputs().contains(&format!("{start}{input}")),
                        "{input}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_claim_ends_before_an_input_that_got_no_answer() {
        let search = search(Stress, 500);
        let fake = Fake::new("n: 1..99; ints(n, 0..1)", &search)
            .too_slow_for(|input| input == "4\n1 1 1 1\n");
        assert_eq!(
            claimed_size(&fake.search().unwrap().coverage, "every input up to size "),
            3
        );
    }

    #[test]
    fn a_shard_or_a_wide_range_claims_nothing() {
        let mut search = search(Stress, 500);
        let coverage = |spec, search: &_| Fake::new(spec, search).search().unwrap().coverage;
        assert!(!coverage("n: 1..99; ints(n, 0..1e9)", &search).contains("every"));
        search.shard = Some("1/2".parse().unwrap());
        assert!(!coverage("n: 1..99; ints(n, 0..1)", &search).contains("every"));
    }
}
