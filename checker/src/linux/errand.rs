//! A build step done in the background at idle priority, which nobody waits for.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::launcher::Launcher;
use super::{Setup, interrupted, streams};

/// How long an errand may take, and so the longest that one outlives the harness.
const LONGEST: Duration = Duration::from_secs(120);

/// The lifelines of the errands that may finish after a normal exit.
static TO_RELEASE: Mutex<Vec<UnixStream>> = Mutex::new(Vec::new());

pub(crate) struct Errand(Launcher);

impl Errand {
    /// The command keeps `lock` open, and so locked, for as long as it runs.
    pub(crate) fn start(setup: &Setup, lock: &File) -> io::Result<Errand> {
        let null = File::options().read(true).write(true).open("/dev/null")?;
        Launcher::start(
            setup,
            [null.as_fd(), null.as_fd(), null.as_fd(), lock.as_fd()],
        )
        .map(Errand)
    }

    /// Waits for it, or for Ctrl-C.
    fn finish(mut self) {
        while !interrupted() && matches!(self.0.process.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Lets it run for as long as this process does. With `past_exit`, it may also finish after a
    /// normal exit; after an interrupt or a kill it never does.
    pub(crate) fn leave_running(self, past_exit: bool) -> io::Result<()> {
        if past_exit {
            static AT_EXIT: Once = Once::new();
            // SAFETY: the function is an ordinary one, and does not unwind.
            AT_EXIT.call_once(|| _ = unsafe { libc::atexit(release) });
            let mut lifelines = TO_RELEASE.lock().unwrap_or_else(PoisonError::into_inner);
            lifelines.push(self.0.lifeline.try_clone()?);
        }
        thread::Builder::new().spawn(|| self.finish()).map(drop)
    }
}

extern "C" fn release() {
    if let (false, Ok(lifelines)) = (interrupted(), TO_RELEASE.try_lock()) {
        for lifeline in lifelines.iter() {
            let _ = streams::send(lifeline, &[0], &[]);
        }
    }
}

pub(super) fn yield_to_everything() {
    // SAFETY: the call reads the parameters, for which all zeros are valid.
    unsafe { libc::sched_setscheduler(0, libc::SCHED_IDLE, &mem::zeroed()) };
}

/// The launcher's side: waits for `command` without reaping it. A byte on the lifeline releases
/// the errand; a lifeline that closes without one cancels it.
pub(super) fn succeeds(command: i32, mut lifeline: &UnixStream) -> bool {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    let pause = Duration::from_millis(20);
    let (Some(command), Ok(())) = (
        Pid::from_raw(command),
        lifeline.set_read_timeout(Some(pause)),
    ) else {
        return false;
    };
    let (started, mut released) = (Instant::now(), false);
    while started.elapsed() < LONGEST {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if let Ok(Some(status)) = waitid(WaitId::Pid(command), options) {
            return status.exit_status() == Some(0);
        }
        match lifeline.read(&mut [0]) {
            Ok(0) if released => thread::sleep(pause),
            Ok(0) => return false,
            Ok(_) => released = true,
            Err(_) => {}
        }
    }
    false
}
