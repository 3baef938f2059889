//! The server for fresh runs: executes the program anew for each request.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::{io, mem, ptr, slice};

use super::checked;
use super::protocol::{CONTROL, ENDED, LONGEST_REQUEST, NOT_STARTED, READY, Reply};
use crate::sys::{Setup, os};

/// What the child needs between `clone` and `exec`, in memory that it shares with the server.
struct Launch<'a> {
    arguments: &'a [*const c_char],
    environment: &'a [*const c_char],
    /// Replace standard input and output, in an interactive run.
    pipes: &'a [OwnedFd],
    errno: c_int,
}

pub(super) fn serve(setup: &Setup) -> io::Result<Infallible> {
    // SAFETY: the launcher put the socket there, and nothing closes it.
    let control = unsafe { BorrowedFd::borrow_raw(CONTROL) };
    rustix::io::fcntl_setfd(control, rustix::io::FdFlags::CLOEXEC)?;
    let command = terminated(setup.command.iter().cloned())?;
    let variables = setup.environment.iter();
    let variables = terminated(variables.map(|(name, value)| format!("{name}={value}")))?;
    let mut environment: Vec<_> = variables.iter().map(|text| text.as_ptr()).collect();
    environment.push(ptr::null());
    let mut request = vec![0; LONGEST_REQUEST];
    let mut stack = Box::<[u128]>::new_uninit_slice(4096);
    let mut reply = Reply {
        kind: READY,
        ..Reply::default()
    };
    loop {
        // SAFETY: a reply is five integers, with no padding.
        let bytes = unsafe { slice::from_raw_parts((&raw const reply).cast(), size_of::<Reply>()) };
        os::descriptors::send(control, bytes, &[])?;
        let (length @ 1.., pipes) = os::descriptors::receive(control, &mut request)? else {
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        let added = request[1..length].split_inclusive(|&byte| byte == 0);
        let mut arguments: Vec<_> = command.iter().map(|text| text.as_ptr()).collect();
        arguments.extend(added.map(|text| text.as_ptr().cast()));
        arguments.push(ptr::null());
        let launch = Launch {
            arguments: &arguments,
            environment: &environment,
            pipes: &pipes,
            errno: 0,
        };
        let child = spawn(launch, stack.as_mut_ptr_range().end.cast());
        drop(pipes);
        reply = child.and_then(wait).unwrap_or_else(|error| Reply {
            kind: NOT_STARTED,
            status: error.raw_os_error().unwrap_or(0).into(),
            ..Reply::default()
        });
    }
}

fn terminated(texts: impl Iterator<Item = String>) -> io::Result<Vec<CString>> {
    Ok(texts.map(CString::new).collect::<Result<_, _>>()?)
}

/// `vfork` and `exec`, with none of the resetting of signals that `posix_spawn` repeats each time.
fn spawn(mut launch: Launch, stack_top: *mut c_void) -> io::Result<c_int> {
    extern "C" fn child(launch: *mut c_void) -> c_int {
        // SAFETY: the server is suspended until this executes or exits, and has no other thread.
        unsafe {
            let launch = &mut *launch.cast::<Launch>();
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            for (target, pipe) in (0..).zip(launch.pipes) {
                libc::dup2(pipe.as_raw_fd(), target);
            }
            let arguments = launch.arguments.as_ptr();
            libc::execve(*arguments, arguments, launch.environment.as_ptr());
            launch.errno = *libc::__errno_location();
            libc::_exit(127)
        }
    }
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has a stack of its own, and is done with `launch` when this returns.
    let id = checked(unsafe { libc::clone(child, stack_top, flags, (&raw mut launch).cast()) })?
        as c_int;
    if launch.errno != 0 {
        wait(id)?;
        return Err(io::Error::from_raw_os_error(launch.errno));
    }
    Ok(id)
}

fn wait(child: c_int) -> io::Result<Reply> {
    let microseconds = |time: libc::timeval| time.tv_sec * 1_000_000 + time.tv_usec;
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and the calls only write through their pointers.
    unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        checked(libc::wait4(child, &mut status, 0, &mut usage))?;
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT | libc::__WALL;
        Ok(Reply {
            kind: ENDED,
            status: status.into(),
            cpu_microseconds: microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
            peak_kib: usage.ru_maxrss,
            left_processes: (libc::waitid(libc::P_ALL, 0, &mut mem::zeroed(), options) == 0).into(),
        })
    }
}
