//! Runs a solution and an interactor, each one's output piped to the other's input.
//!
//! The harness keeps its own copies of both pipes. So neither side sees the end of its input before
//! the other's exit is recorded, and neither dies of SIGPIPE.
//!
//! The order in which the sides exit depends on the scheduler, so it never decides the verdict.
//! After a solution has failed, the interactor reads all that was sent before it sees the end of
//! its input. If it rejects that, the rejection counts as the first event.

use std::io::{PipeReader, PipeWriter, Read};
use std::thread;
use std::time::{Duration, Instant};

use super::deadlock::{AtFault, Deadlock, DeadlockDetector, StableReading};
use super::dialogue::Dialogue;
use super::execution::Stop;
use super::monitor::{Monitor, TICK};
use super::supervisor::{Outcome, Supervisor};
use crate::sys::{Waiting, backend, os};
use crate::{Execution, Exit, Run, RunError};

/// An interactor that has slept for this long is taken to want more input, whatever it waits for.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
/// The same after this many ticks in a row on which the kernel did not say what it waits for. One
/// such tick means little, as the interactor may just have woken up.
const MOST_BLIND_TICKS: u32 = 20;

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
    supervisor: &'a mut Supervisor,
    run: &'a Run<'a>,
    monitor: Monitor,
    input: PipeReader,
    output: Option<PipeWriter>,
}

impl<'a> Side<'a> {
    fn begin(
        (supervisor, run): (&'a mut Supervisor, &'a Run<'a>),
        input: PipeReader,
        output: PipeWriter,
    ) -> Result<Side<'a>, RunError> {
        let monitor = supervisor.begin(run, Some((&input, &output)))?;
        Ok(Side {
            supervisor,
            run,
            monitor,
            input,
            output: Some(output),
        })
    }

    fn inspect(&mut self) -> Option<Stop> {
        self.supervisor.inspect(&mut self.monitor)
    }

    fn waiting(&mut self) -> Option<Waiting> {
        self.supervisor
            .server
            .waiting(&self.input, self.output.as_ref())
    }

    /// Lets the other side see that this one has closed its output. As on Kattis, this is done only
    /// for the interactor. A solution that closes its output and then crashes or hangs is judged on
    /// that.
    fn forward_closed_output(&mut self) {
        if self.monitor.asleep && self.supervisor.server.has_closed_stdout() {
            self.output = None;
        }
    }

    fn finish(self, outcome: Outcome) -> Result<(Execution, OpenPipes), RunError> {
        let pipes = OpenPipes {
            unread: self.input,
            held_open: self.output,
        };
        let execution = self.supervisor.finish(self.run, self.monitor, outcome)?;
        Ok((execution, pipes))
    }

    /// Waits for this side after the other has ended, and discards what it still writes. Its input
    /// stays open until it waits for more than was sent. The flag is true if it ended without doing
    /// so.
    fn wait_alone(
        mut self,
        mut other: OpenPipes,
        wiring: Wiring,
    ) -> Result<(Execution, bool), RunError> {
        let mut buffer = vec![0; 64 << 10];
        let mut discarded = 0;
        let mut open = true;
        let (mut stable, mut silence) = (StableReading::new(wiring), Duration::ZERO);
        let mut blind_ticks = 0;
        let outcome = loop {
            let server = self.supervisor.server.handle();
            let [answered, wrote] = wait(
                [
                    server,
                    if open {
                        os::pipe_handle(&other.unread)
                    } else {
                        server
                    },
                ],
                self.supervisor.deadline,
            )?;
            if answered && let Some(outcome) = self.supervisor.receive()? {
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
            if !self.monitor.is_due() {
                continue;
            }
            if let Some(stop) = self
                .inspect()
                .or_else(|| self.monitor.count_wall_time(self.monitor.asleep))
            {
                break Outcome::Stopped(stop);
            }
            if other.held_open.is_some() && self.monitor.asleep {
                let waiting = self.waiting();
                silence += self.monitor.last_tick;
                blind_ticks = waiting.map_or(blind_ticks + 1, |_| 0);
                if stable.holds(waiting.filter(|waiting| waiting.for_input))
                    || silence > LONGEST_SILENCE
                    || blind_ticks > MOST_BLIND_TICKS
                {
                    other.held_open = None;
                }
            }
        };
        Ok((self.finish(outcome)?.0, other.held_open.is_some()))
    }
}

/// The pipes of a side that has ended.
struct OpenPipes {
    /// Its input, into which the other side may still be writing.
    unread: PipeReader,
    /// Its output. The other side sees the end of its input once this is dropped.
    held_open: Option<PipeWriter>,
}

fn wait(handles: [os::Handle; 2], deadline: Option<Instant>) -> Result<[bool; 2], RunError> {
    let readable = os::wait_for_any(handles, TICK);
    super::check_stop(deadline)?;
    readable.map_err(RunError::during("wait for an interactive run"))
}

enum First {
    Solution(Outcome),
    Interactor(Outcome),
}

fn wait_for_first_end(
    solution: &mut Side,
    interactor: &mut Side,
    wiring: Wiring,
) -> Result<First, RunError> {
    let mut detector = DeadlockDetector::new(wiring);
    loop {
        let answered = wait(
            [
                solution.supervisor.server.handle(),
                interactor.supervisor.server.handle(),
            ],
            solution.supervisor.deadline,
        )?;
        if answered[1]
            && let Some(outcome) = interactor.supervisor.receive()?
        {
            return Ok(First::Interactor(outcome));
        }
        if answered[0]
            && let Some(outcome) = solution.supervisor.receive()?
        {
            return Ok(First::Solution(outcome));
        }
        if let Some(stop) = solution.inspect() {
            return Ok(First::Solution(Outcome::Stopped(stop)));
        }
        if let Some(stop) = interactor.inspect() {
            return Ok(First::Interactor(Outcome::Stopped(stop)));
        }
        interactor.forward_closed_output();
        // While the interactor works, its own CPU limit is what bounds the wait.
        if !interactor.monitor.asleep {
            detector.interrupt();
            continue;
        }
        let reading = (solution.monitor.asleep)
            .then(|| solution.waiting().zip(interactor.waiting()))
            .flatten();
        match detector.tick(reading, &mut solution.monitor) {
            None => {}
            Some(AtFault::Interactor(stop)) => {
                return Ok(First::Interactor(Outcome::Stopped(stop)));
            }
            Some(AtFault::Solution(mut stop)) => {
                if let Stop::Deadlock { cause, .. } = &mut stop
                    && solution.supervisor.server.has_closed_stdout()
                {
                    *cause = Deadlock::OutputClosed;
                }
                return Ok(First::Solution(Outcome::Stopped(stop)));
            }
        }
    }
}

pub(super) fn interact<'a>(
    solution: (&'a mut Supervisor, &'a Run<'a>),
    interactor: (&'a mut Supervisor, &'a Run<'a>),
    wiring: Wiring,
) -> Result<Interaction, RunError> {
    let dialogue = Dialogue::default();
    let mut interaction = thread::scope(|scope| {
        let pipe = |mark| {
            let made = os::pipe().and_then(|(reader, writer)| match wiring {
                Wiring::Direct => Ok((reader, writer)),
                Wiring::Overheard => Ok((dialogue.relay(scope, mark, reader)?, writer)),
            });
            made.map_err(RunError::during("make a pipe"))
        };
        let ((queries, ask), (replies, answer)) = (pipe("> ")?, pipe("< ")?);
        let mut interactor = Side::begin(interactor, queries, answer)?;
        // If a closed output cannot be seen and passed on, the solution has to see it by itself. It may
        // then fail before the interactor's exit is recorded, and a rejection still counts as the first event.
        if !backend().sees_waits() {
            interactor.output = None;
        }
        run_both(Side::begin(solution, replies, ask)?, interactor, wiring)
    })?;
    interaction.dialogue = dialogue.into_text().filter(|_| wiring == Wiring::Overheard);
    Ok(interaction)
}

/// Neither testlib nor Kattis accepts with another code.
fn may_accept(interactor: &Execution) -> bool {
    matches!(interactor.exit, Exit::Code(0 | 42))
}

fn run_both(
    mut solution: Side,
    mut interactor: Side,
    wiring: Wiring,
) -> Result<Interaction, RunError> {
    let (solution, interactor, interactor_ended_first) =
        match wait_for_first_end(&mut solution, &mut interactor, wiring)? {
            First::Solution(outcome) => {
                let limits = solution.run.limits;
                let (mut solution, mut pipes) = solution.finish(outcome)?;
                // If the solution did not fail by itself, the order does not matter, so the
                // interactor sees the end at once.
                if solution.failure(&limits).is_none() || solution.deadlock().is_some() {
                    pipes.held_open = None;
                }
                let (interactor, was_first) = interactor.wait_alone(pipes, wiring)?;
                // An interactor that loops until its input ends has not decided anything.
                let was_first = was_first && interactor.stop != Some(Stop::Time);
                if was_first && !may_accept(&interactor) {
                    solution.stop = Some(Stop::Rejected);
                }
                (solution, interactor, was_first)
            }
            First::Interactor(outcome) => {
                let (interactor, mut pipes) = interactor.finish(outcome)?;
                let solution = if may_accept(&interactor) {
                    pipes.held_open = None;
                    solution.wait_alone(pipes, wiring)?.0
                } else {
                    solution.finish(Outcome::Stopped(Stop::Rejected))?.0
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
