//! A run that a person watches: its outputs are passed on as they come.

use std::io::{self, Read};
use std::time::Duration;

use super::execution::Stop;
use super::monitor::TICK;
use super::supervisor::Outcome;
use super::{Execution, Run, Runner, check_stop};
use crate::sys::{Way, os};
use crate::{Program, RunError};

/// Where an attached run reads and writes.
pub trait Console {
    /// Input that arrives while the program runs, in place of [`Run::stdin`]. Waiting for it costs
    /// the run nothing.
    fn take_input(&mut self) -> Option<Box<dyn Read + Send>>;

    /// The next bytes of standard output.
    fn output(&mut self, bytes: &[u8]);

    /// The next bytes of standard error.
    fn error(&mut self, bytes: &[u8]);
}

impl Runner {
    /// [`Runner::run`] in a fresh process, with the console as its streams.
    pub fn run_attached(
        &mut self,
        program: &Program,
        run: &Run,
        console: &mut dyn Console,
    ) -> Result<Execution, RunError> {
        let (_, mut supervisor) = self.take(program, run, Way::Fresh)?;
        let failed = || RunError::during::<io::Error>("pass on a program's streams");
        let (mut monitor, mut piped);
        if let Some(mut typed) = console.take_input() {
            let ((input, mut feed), (drain, output)) =
                (os::pipe().map_err(failed())?, os::pipe().map_err(failed())?);
            // It may wait for a line that never comes, so nothing waits for it.
            std::thread::spawn(move || io::copy(&mut typed, &mut feed));
            (monitor, piped) = (
                supervisor.begin(run, Some((&input, &output)))?,
                Some((drain, output)),
            );
        } else {
            (monitor, piped) = (supervisor.begin(run, None)?, None);
        }
        let (mut shown, mut buffer, mut outcome) = ([0, 0], vec![0; 64 << 10], None);
        loop {
            let server = supervisor.server.handle();
            let handles = [
                server,
                piped
                    .as_ref()
                    .map_or(server, |(drain, _)| os::pipe_handle(drain)),
            ];
            let patience = if outcome.is_some() {
                Duration::ZERO
            } else {
                TICK
            };
            let [answered, wrote] = os::wait_for_any(handles, patience).map_err(failed())?;
            check_stop(None)?;
            let before = shown;
            let output = match &mut piped {
                Some((drain, _)) if wrote => drain
                    .read(&mut buffer)
                    .map(|length| buffer[..length].to_vec()),
                Some(_) => Ok(Vec::new()),
                None => supervisor.server.peek(true, shown[0]),
            };
            let (output, error) = (
                output.map_err(failed())?,
                supervisor.server.peek(false, shown[1]).map_err(failed())?,
            );
            console.error(without_notes(&error));
            console.output(&output);
            shown = [
                shown[0] + output.len() as u64,
                shown[1] + error.len() as u64,
            ];
            if shown.iter().any(|&bytes| bytes > run.limits.output.0) {
                outcome.get_or_insert(Outcome::Stopped(Stop::Output));
            } else if shown != before && outcome.is_some() {
                continue;
            }
            if let Some(outcome) = outcome {
                return supervisor.finish(run, monitor, outcome);
            } else if answered {
                outcome = supervisor.receive()?;
            } else if monitor.is_due() {
                let stop = supervisor.inspect(&mut monitor);
                let is_idle = monitor.asleep;
                outcome = stop
                    .or_else(|| piped.is_none().then(|| monitor.count_wall_time(is_idle))?)
                    .map(Outcome::Stopped);
            }
        }
    }
}

/// The verdict says what the shim's note does.
fn without_notes(error: &[u8]) -> &[u8] {
    use crate::sys::crash_notes::{FAILED_ALLOCATION, STACK_OVERFLOW, UNRELATED_FAULT};
    let mut notes = [UNRELATED_FAULT, STACK_OVERFLOW, FAILED_ALLOCATION].into_iter();
    notes
        .find_map(|note| error.strip_suffix(note.as_bytes()))
        .unwrap_or(error)
}
