//! Runs a solution and an interactor, each one's output piped to the other's input.
//!
//! The harness keeps its own ends of both pipes. So neither side sees the end of its input before
//! the other's exit is on record, which makes "who ended first" exact; and neither dies of SIGPIPE.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::thread;
use std::time::Instant;

use super::dialogue::Dialogue;
use super::execution::Stop;
use super::station::{Outcome, Station};
use super::watch::{TICK, Watch};
use crate::linux::wait_for_any;
use crate::{Execution, Exit, Run, RunError};

/// What the two sides of an interactive run did. Their `stdout` is empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Interaction {
    /// The solution's run.
    pub solution: Execution,
    /// The interactor's run.
    pub interactor: Execution,
    /// Whether the interactor ended while the solution was still running. Unless it exited with 0
    /// or 42, the solution was then stopped, and has no failure of its own.
    pub interactor_ended_first: bool,
    /// Whether each was waiting for the other. The solution then has a TLE that says to flush.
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

    /// Lets the other side see that this one has closed its output. As on Kattis, only an
    /// interactor's is passed on: a solution that closes it and then crashes or hangs is judged on that.
    fn pass_on_end(&mut self) {
        if self.watch.asleep && self.station.server.run_closed_stdout() {
            self.output = None;
        }
    }

    /// Also gives back the side's input, into which the other may still be writing.
    fn conclude(self, outcome: Outcome) -> Result<(Execution, PipeReader), RunError> {
        Ok((
            self.station.conclude(self.run, self.watch, outcome)?,
            self.input,
        ))
    }

    /// Waits for this side once the other has gone, and throws away what it still writes.
    fn finish_alone(mut self, mut unread: PipeReader) -> Result<Execution, RunError> {
        let mut buffer = vec![0; 64 << 10];
        let mut discarded = 0;
        let mut open = true;
        let outcome = loop {
            let server = self.station.server.as_fd();
            let [answered, wrote] = wait(
                [server, if open { unread.as_fd() } else { server }],
                self.station.deadline,
            )?;
            if answered && let Some(outcome) = self.station.receive()? {
                break outcome;
            }
            if wrote && open {
                let length = unread.read(&mut buffer).unwrap_or(0);
                discarded += length as u64;
                open = length > 0;
            }
            if discarded > self.run.limits.output.0 {
                break Outcome::Stopped(Stop::Output);
            }
            if self.watch.is_due()
                && let Some(stop) = self
                    .inspect()
                    .or_else(|| self.watch.pass_time(self.watch.asleep))
            {
                break Outcome::Stopped(stop);
            }
        };
        Ok(self.conclude(outcome)?.0)
    }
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

fn first_to_end(solution: &mut Side, interactor: &mut Side) -> Result<First, RunError> {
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
        if interactor.watch.asleep {
            let stop = match solution.watch.pass_time(solution.watch.asleep) {
                Some(Stop::Idle) => Stop::Deadlock,
                Some(stop) => stop,
                None => continue,
            };
            return Ok(First::Solution(Outcome::Stopped(stop)));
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
        converse(Side::begin(solution, replies, ask)?, interactor)
    })?;
    interaction.dialogue = dialogue.into_text().filter(|_| wiring == Wiring::Overheard);
    Ok(interaction)
}

fn converse(mut solution: Side, mut interactor: Side) -> Result<Interaction, RunError> {
    let (solution, interactor, interactor_ended_first) =
        match first_to_end(&mut solution, &mut interactor)? {
            First::Solution(outcome) => {
                let (solution, unread) = solution.conclude(outcome)?;
                (solution, interactor.finish_alone(unread)?, false)
            }
            First::Interactor(outcome) => {
                let (interactor, unread) = interactor.conclude(outcome)?;
                // Neither testlib nor Kattis accepts with another code, so the verdict is settled.
                let solution = match interactor.exit {
                    Exit::Code(0 | 42) => solution.finish_alone(unread)?,
                    _ => solution.conclude(Outcome::Stopped(Stop::Dismissed))?.0,
                };
                (solution, interactor, true)
            }
        };
    Ok(Interaction {
        deadlocked: solution.stop == Some(Stop::Deadlock),
        solution,
        interactor,
        interactor_ended_first,
        dialogue: None,
    })
}
