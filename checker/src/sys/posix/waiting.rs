//! Pipes, and waiting for them and for sockets.

pub(crate) use std::io::pipe;
use std::io::{self, PipeReader};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// An open file or pipe, to give to a run.
pub(crate) type Descriptor<'a> = BorrowedFd<'a>;

pub(crate) fn descriptor(open: &impl AsFd) -> Descriptor<'_> {
    open.as_fd()
}

/// Something to wait for.
pub(crate) type Handle<'a> = BorrowedFd<'a>;

/// It is ready when the pipe has something to read, or has ended.
pub(crate) fn pipe_handle(pipe: &PipeReader) -> Handle<'_> {
    pipe.as_fd()
}

/// Waits until a handle is ready, and says which are. None is after the timeout or a signal.
pub(crate) fn wait_for_any<const N: usize>(
    handles: [Handle; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polled = handles.map(|one| PollFd::from_borrowed_fd(one, PollFlags::IN));
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(&mut polled, Some(&timeout)) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(handles.map(|handle| {
            // If a descriptor is in the list twice, macOS marks only its last place.
            let is_it = |one: &&PollFd| one.as_fd().as_raw_fd() == handle.as_raw_fd();
            polled
                .iter()
                .filter(is_it)
                .any(|one| !one.revents().is_empty())
        })),
        Err(error) => Err(error.into()),
    }
}
