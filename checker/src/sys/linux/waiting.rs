//! Reads from `/proc` what the threads of a sleeping run are waiting for.

use std::ffi::c_long;
use std::fs::{self, File};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::FileExt;

use super::processes;
use crate::sys::Waiting;

/// How the names of the JVM's own threads start. They wake on timers, and never wake the program.
const JVM_SERVICES: [&str; 9] = [
    "VM Thread",
    "VM Periodic",
    "C1 Compiler",
    "C2 Compiler",
    "Common-Cleaner",
    "Monitor Deflati",
    "Service Thread",
    "Sweeper thread",
    "G1 ",
];

/// For all below `ancestor`, whose standard streams are these pipes. None if a thread is running,
/// or if the kernel does not say.
pub(super) fn examine(ancestor: i32, input: BorrowedFd, output: BorrowedFd) -> Option<Waiting> {
    let inode = |pipe| rustix::fs::fstat(pipe).ok().map(|stat| stat.st_ino);
    let (input, output) = (inode(input)?, inode(output)?);
    let mut waiting = Waiting::default();
    let family = processes::descendants(ancestor);
    for &process in &family {
        for id in processes::threads(process) {
            Thread(format!("/proc/{process}/task/{id}")).add_to(&mut waiting, input, output)?;
        }
    }
    (!family.is_empty()).then_some(waiting)
}

/// A thread's folder in `/proc`.
struct Thread(String);

impl Thread {
    fn read(&self, name: &str) -> Option<String> {
        let bytes = fs::read(format!("{}/{name}", self.0)).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn add_to(&self, waiting: &mut Waiting, input: u64, output: u64) -> Option<()> {
        let status = self.read("status")?;
        let field = |name| status.lines().find_map(|line| line.strip_prefix(name));
        let field = |name| field(name).map(str::trim);
        match field("State:")?.chars().next()? {
            'Z' => return Some(()),
            'S' => {}
            _ => return None,
        }
        let name = field("Name:")?;
        if JVM_SERVICES.iter().any(|start| name.starts_with(start)) {
            return Some(());
        }
        waiting.sleeps += field("voluntary_ctxt_switches:")?.parse::<u64>().ok()?;
        // A pending alarm does not show, but its handler does. Go has one for every signal.
        let caught = u64::from_str_radix(field("SigCgt:")?, 16).ok()?;
        let catches = |signal: i32| caught >> (signal - 1) & 1 == 1;
        waiting.for_timer |= catches(libc::SIGALRM) && !catches(libc::SIGURG);

        let (number, [first, second, third, fourth, fifth]) = self.call()?;
        let is_pipe = |inode| self.file(first) == format!("pipe:[{inode}]");
        let is_forever = |milliseconds: u64| (milliseconds as i32) < 0;
        // For the calls that wait on many descriptors: whether input is among them, and the timeout.
        let (for_input, for_ever) = match number {
            libc::SYS_read | libc::SYS_readv => {
                (is_pipe(input), !self.file(first).contains("timerfd"))
            }
            libc::SYS_write | libc::SYS_writev => {
                waiting.for_room |= is_pipe(output);
                (false, true)
            }
            libc::SYS_futex => (false, fourth == 0 || self.is_long_wait(second, fourth)),
            libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => (false, true),
            libc::SYS_epoll_pwait => (self.watches(first, input), is_forever(fourth)),
            libc::SYS_ppoll => (second > 0, third == 0),
            libc::SYS_pselect6 => (first > 0, fifth == 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (self.watches(first, input), is_forever(fourth)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (second > 0, is_forever(third)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (first > 0, fifth == 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_pause => (false, true),
            _ => (false, false),
        };
        waiting.for_input |= for_input;
        waiting.for_timer |= !for_ever || self.has_timers();
        Some(())
    }

    /// The number and the first arguments of the call that it sleeps in.
    fn call(&self) -> Option<(c_long, [u64; 5])> {
        let text = self.read("syscall")?;
        let mut words = text.split_whitespace();
        let number = words.next()?.parse().ok()?;
        let mut arguments = [0; 5];
        for argument in &mut arguments {
            *argument = u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
        }
        Some((number, arguments))
    }

    /// What the descriptor is, such as `pipe:[123]`.
    fn file(&self, descriptor: u64) -> String {
        let target = fs::read_link(format!("{}/fd/{}", self.0, descriptor as i32));
        target.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether the pipe is among the files of this epoll descriptor.
    fn watches(&self, epoll: u64, pipe: u64) -> bool {
        let files = self.read(&format!("fdinfo/{}", epoll as i32));
        files.is_some_and(|files| files.contains(&format!(" ino:{pipe:x} ")))
    }

    /// Whether its process has a timer that no call's arguments show.
    fn has_timers(&self) -> bool {
        let mut descriptors = processes::numbered_entries(&format!("{}/fd", self.0));
        self.read("../../timers").is_some_and(|all| !all.is_empty())
            || descriptors.any(|one| self.file(one as u64).contains("timerfd"))
    }

    /// Whether a futex waits for a minute or more, as Go's monitor does when no timer is set.
    fn is_long_wait(&self, operation: u64, timeout: u64) -> bool {
        let is_relative = operation as i32 & libc::FUTEX_CMD_MASK == libc::FUTEX_WAIT;
        let mut seconds = [0; 8];
        let memory = File::open(format!("{}/mem", self.0));
        let read = memory.and_then(|memory| memory.read_exact_at(&mut seconds, timeout));
        is_relative && read.is_ok() && i64::from_ne_bytes(seconds) >= 59
    }
}
