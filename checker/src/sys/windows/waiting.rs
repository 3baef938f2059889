//! Pipes, and waiting for them and for processes.

use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, FromRawHandle};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::Threading::{WaitForMultipleObjects, WaitForSingleObject};

use super::checked;

/// An open file or pipe, to give to a run.
pub(crate) type Descriptor<'a> = BorrowedHandle<'a>;

pub(crate) fn descriptor(open: &impl AsHandle) -> Descriptor<'_> {
    open.as_handle()
}

/// A pipe that holds 64 KiB, as on Linux. With the usual 4 KiB, two sides that both write would block sooner
/// than on a judge.
pub(crate) fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: the call writes two handles, which have no other owner.
    unsafe {
        checked(CreatePipe(&mut reader, &mut writer, null(), 64 << 10))?;
        Ok((
            PipeReader::from_raw_handle(reader),
            PipeWriter::from_raw_handle(writer),
        ))
    }
}

/// Something to wait for.
#[derive(Clone, Copy)]
pub(crate) enum Handle<'a> {
    Ready,
    /// It is ready when the process has ended.
    Process(BorrowedHandle<'a>),
    Pipe(BorrowedHandle<'a>),
}

/// It is ready when the pipe has something to read, or has ended. No run may be reading it: the
/// question would wait for that read.
pub(crate) fn pipe_handle(pipe: &PipeReader) -> Handle<'_> {
    Handle::Pipe(pipe.as_handle())
}

impl Handle<'_> {
    fn is_ready(self) -> bool {
        let mut waiting = 0;
        // SAFETY: the handles are open, and only the count of waiting bytes is asked for.
        unsafe {
            match self {
                Handle::Ready => true,
                Handle::Process(process) => {
                    WaitForSingleObject(process.as_raw_handle(), 0) == WAIT_OBJECT_0
                }
                Handle::Pipe(pipe) => {
                    PeekNamedPipe(
                        pipe.as_raw_handle(),
                        null_mut(),
                        0,
                        null_mut(),
                        &mut waiting,
                        null_mut(),
                    ) == 0
                        || waiting > 0
                }
            }
        }
    }
}

/// Waits until a handle is ready, and says which are. None is after the timeout.
pub(crate) fn wait_for_any<const N: usize>(
    handles: [Handle; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let processes = handles.iter().filter_map(|handle| match handle {
        Handle::Process(process) => Some(process.as_raw_handle()),
        _ => None,
    });
    let mut processes = Vec::from_iter(processes);
    // The system cannot wait for a pipe, so that is asked again and again.
    let pause = if processes.len() == N {
        timeout
    } else {
        Duration::from_millis(1)
    };
    // It also refuses a list that has a handle twice.
    processes.sort();
    processes.dedup();
    let started = Instant::now();
    loop {
        let ready = handles.map(Handle::is_ready);
        if ready.contains(&true) || started.elapsed() >= timeout {
            return Ok(ready);
        }
        let pause = pause
            .min(timeout.saturating_sub(started.elapsed()))
            .as_millis()
            .max(1) as u32;
        // SAFETY: the list has this many open handles.
        if unsafe { WaitForMultipleObjects(processes.len() as u32, processes.as_ptr(), 0, pause) }
            == WAIT_FAILED
        {
            return Err(io::Error::last_os_error());
        }
    }
}
