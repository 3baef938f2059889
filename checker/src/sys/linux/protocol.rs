//! What the harness and a server say to each other. The shim shares this file; `warm.py` follows it.
//!
//! The socket keeps message boundaries. A server first sends [`READY`]. A request is one byte of
//! padding and then the arguments, each ended by a zero byte. Each request gets one [`Reply`].

/// The server's end of the socket.
pub(crate) const CONTROL: i32 = 3;
pub(crate) const LONGEST_REQUEST: usize = 64 << 10;

/// Two digits: how runs start, and 0 or 1 for whether to explain a segmentation fault.
pub(crate) const SHIM_VARIABLE: &str = "HACKWOOD_SHIM";
pub(crate) const FRESH: u8 = b'0';
pub(crate) const FORK: u8 = b'1';
pub(crate) const RESET: u8 = b'2';

pub(crate) const READY: i64 = 1;
pub(crate) const ENDED: i64 = 2;
/// The run could not be started; `status` is the `errno`.
pub(crate) const NOT_STARTED: i64 = 3;
/// A reset run did what cannot be undone, or crashed. It has to be repeated in another way.
pub(crate) const ABANDONED: i64 = 4;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(crate) struct Reply {
    pub(crate) kind: i64,
    /// As `wait` gives it.
    pub(crate) status: i64,
    pub(crate) cpu_microseconds: i64,
    pub(crate) peak_kib: i64,
    /// Not zero if the run left processes behind, living or dead.
    pub(crate) left_processes: i64,
}
