//! Runs a solution and an interactor, each one's output piped to the other's input.
//!
//! The harness keeps its own ends of both pipes. So neither side sees the end of its input before
//! the other's exit is on record, and neither dies of SIGPIPE.
//!
//! Which side exits first depends on the scheduler, so that never decides. After a solution has
//! failed, the interactor gets to read all that was sent before it sees the end. If it rejects that,
//! the rejection came first.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::thread;
use std::time::{Duration, Instant};

use super::dialogue::Dialogue;
use super::execution::Stop;
use super::standstill::{Calm, Culprit, Deadlock, Standstill};
use super::station::{Outcome, Station};
use super::watch::{TICK, Watch};
use crate::linux::{Waiting, wait_for_any};
use crate::{Execution, Exit, Run, RunError};

/// An interactor that has slept for this long is taken to want more input, whatever it waits for.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
/// The same, where the kernel does not say what a process waits for.
const LONGEST_BLIND_SILENCE: Duration = Duration::from_millis(200);

/// What the two sides of an interactive run did. Their `stdout` is empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Interaction {
    /// The solution's run.
    pub solution: Execution,
    /// The interactor's run.
    pub interactor: Execution,
    /// Whether the interactor ended without having seen the end of the solution's output. Unless it
    /// exited with 0 or 42, the solution then has no failure of its own.
    pub interactor_ended_first: bool,
    /// Whether each was waiting for the other. The solution then has a TLE that says how.
    pub deadlocked: bool,
    /// If [overheard](Wiring::Overheard) and at most 1 MiB, the lines of both: the solution's after
    /// `> `, and the interactor's after `< `.
    pub dialogue: Option<Vec<u8>>,
}

/// How the two sides are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wiring {
    /// By a pipe each way.
    Direct,
    /// Through the harness, which records the dialogue. That distorts times, so it is not for verdicts.
    Overheard,
}

/// A side that is still running.
struct Side<'a> {
    station: &'a mut Station,
    run: &'a Run<'a>,
    watch: Watch,
    input: PipeReader,
    output: Option<PipeWriter>,
}

impl<'a> Side<'a> {
    fn begin(
        (station, run): (&'a mut Station, &'a Run<'a>),
        input: PipeReader,
        output: PipeWriter,
    ) -> Result<Side<'a>, RunError> {
        let watch = station.begin(run, &[input.as_fd(), output.as_fd()])?;
        Ok(Side {
            station,
            run,
            watch,
            input,
            output: Some(output),
        })
    }

    fn inspect(&mut self) -> Option<Stop> {
        self.station.inspect(&mut self.watch)
    }

    fn waiting(&mut self) -> Option<Waiting> {
        let input = self.input.as_fd();
        let output = self.output.as_ref().map_or(input, AsFd::as_fd);
        self.station.server.waiting(input, output)
    }

    /// Lets the other side see that this one has closed its output. As on Kattis, only an
    /// interactor's is passed on: a solution that closes it and then crashes or hangs is judged on that.
    fn pass_on_end(&mut self) {
        if self.watch.asleep && self.station.server.run_closed_stdout() {
            self.output = None;
        }
    }

    fn conclude(self, outcome: Outcome) -> Result<(Execution, Remains), RunError> {
        let remains = Remains {
            unread: self.input,
            held_open: self.output,
        };
        let execution = self.station.conclude(self.run, self.watch, outcome)?;
        Ok((execution, remains))
    }

    /// Waits for this side once the other has gone, and throws away what it still writes. Its input
    /// is held open until it asks for more than is there; the flag says that it never did.
    fn finish_alone(
        mut self,
        mut other: Remains,
        wiring: Wiring,
    ) -> Result<(Execution, bool), RunError> {
        let mut buffer = vec![0; 64 << 10];
        let mut discarded = 0;
        let mut open = true;
        let (mut calm, mut silence) = (Calm::new(wiring), Duration::ZERO);
        let outcome = loop {
            let server = self.station.server.as_fd();
            let [answered, wrote] = wait(
                [server, if open { other.unread.as_fd() } else { server }],
                self.station.deadline,
            )?;
            if answered && let Some(outcome) = self.station.receive()? {
                break outcome;
            }
            if wrote && open {
                let length = other.unread.read(&mut buffer).unwrap_or(0);
                discarded += length as u64;
                open = length > 0;
            }
            if discarded > self.run.limits.output.0 {
                break Outcome::Stopped(Stop::Output);
            }
            if !self.watch.is_due() {
                continue;
            }
            if let Some(stop) = self
                .inspect()
                .or_else(|| self.watch.pass_time(self.watch.asleep))
            {
                break Outcome::Stopped(stop);
            }
            if other.held_open.is_some() && self.watch.asleep {
                let waiting = self.waiting();
                silence += self.watch.last_tick;
                let longest = waiting.map_or(LONGEST_BLIND_SILENCE, |_| LONGEST_SILENCE);
                if calm.holds(waiting.filter(|waiting| waiting.for_input)) || silence > longest {
                    other.held_open = None;
                }
            }
        };
        Ok((self.conclude(outcome)?.0, other.held_open.is_some()))
    }
}

/// The pipes of a side that has ended.
struct Remains {
    /// Its input, into which the other side may still be writing.
    unread: PipeReader,
    /// Its output. The other side sees the end of its input once this is dropped.
    held_open: Option<PipeWriter>,
}

fn wait(descriptors: [BorrowedFd; 2], deadline: Option<Instant>) -> Result<[bool; 2], RunError> {
    let readable = wait_for_any(descriptors, TICK);
    super::may_go_on(deadline)?;
    readable.map_err(RunError::during("wait for an interactive run"))
}

enum First {
    Solution(Outcome),
    Interactor(Outcome),
}

fn first_to_end(
    solution: &mut Side,
    interactor: &mut Side,
    wiring: Wiring,
) -> Result<First, RunError> {
    let mut standstill = Standstill::new(wiring);
    loop {
        let answered = wait(
            [
                solution.station.server.as_fd(),
                interactor.station.server.as_fd(),
            ],
            solution.station.deadline,
        )?;
        if answered[1]
            && let Some(outcome) = interactor.station.receive()?
        {
            return Ok(First::Interactor(outcome));
        }
        if answered[0]
            && let Some(outcome) = solution.station.receive()?
        {
            return Ok(First::Solution(outcome));
        }
        if let Some(stop) = solution.inspect() {
            return Ok(First::Solution(Outcome::Stopped(stop)));
        }
        if let Some(stop) = interactor.inspect() {
            return Ok(First::Interactor(Outcome::Stopped(stop)));
        }
        interactor.pass_on_end();
        // While the interactor works, its own CPU limit is what bounds the wait.
        if !interactor.watch.asleep {
            standstill.interrupt();
            continue;
        }
        let reading = (solution.watch.asleep)
            .then(|| solution.waiting().zip(interactor.waiting()))
            .flatten();
        match standstill.tick(reading, &mut solution.watch) {
            None => {}
            Some(Culprit::Interactor(stop)) => {
                return Ok(First::Interactor(Outcome::Stopped(stop)));
            }
            Some(Culprit::Solution(mut stop)) => {
                if let Stop::Deadlock { cause, .. } = &mut stop
                    && solution.station.server.run_closed_stdout()
                {
                    *cause = Deadlock::OutputClosed;
                }
                return Ok(First::Solution(Outcome::Stopped(stop)));
            }
        }
    }
}

pub(super) fn interact<'a>(
    solution: (&'a mut Station, &'a Run<'a>),
    interactor: (&'a mut Station, &'a Run<'a>),
    wiring: Wiring,
) -> Result<Interaction, RunError> {
    let dialogue = Dialogue::default();
    let mut interaction = thread::scope(|scope| {
        let pipe = |mark| {
            let made = io::pipe().and_then(|(reader, writer)| match wiring {
                Wiring::Direct => Ok((reader, writer)),
                Wiring::Overheard => Ok((dialogue.relay(scope, mark, reader)?, writer)),
            });
            made.map_err(RunError::during("make a pipe"))
        };
        let ((queries, ask), (replies, answer)) = (pipe("> ")?, pipe("< ")?);
        let interactor = Side::begin(interactor, queries, answer)?;
        converse(Side::begin(solution, replies, ask)?, interactor, wiring)
    })?;
    interaction.dialogue = dialogue.into_text().filter(|_| wiring == Wiring::Overheard);
    Ok(interaction)
}

/// Neither testlib nor Kattis accepts with another code.
fn may_accept(interactor: &Execution) -> bool {
    matches!(interactor.exit, Exit::Code(0 | 42))
}

fn converse(
    mut solution: Side,
    mut interactor: Side,
    wiring: Wiring,
) -> Result<Interaction, RunError> {
    let (solution, interactor, interactor_ended_first) =
        match first_to_end(&mut solution, &mut interactor, wiring)? {
            First::Solution(outcome) => {
                let limits = solution.run.limits;
                let (mut solution, mut remains) = solution.conclude(outcome)?;
                // With no failure to weigh against a rejection, the order does not matter.
                if solution.failure(&limits).is_none() || solution.deadlock().is_some() {
                    remains.held_open = None;
                }
                let (interactor, was_first) = interactor.finish_alone(remains, wiring)?;
                // An interactor that spins until its input ends has not decided anything.
                let was_first = was_first && interactor.stop != Some(Stop::Time);
                if was_first && !may_accept(&interactor) {
                    solution.stop = Some(Stop::Dismissed);
                }
                (solution, interactor, was_first)
            }
            First::Interactor(outcome) => {
                let (interactor, mut remains) = interactor.conclude(outcome)?;
                let solution = if may_accept(&interactor) {
                    remains.held_open = None;
                    solution.finish_alone(remains, wiring)?.0
                } else {
                    solution.conclude(Outcome::Stopped(Stop::Dismissed))?.0
                };
                (solution, interactor, true)
            }
        };
    Ok(Interaction {
        deadlocked: solution.deadlock().is_some(),
        solution,
        interactor,
        interactor_ended_first,
        dialogue: None,
    })
}
