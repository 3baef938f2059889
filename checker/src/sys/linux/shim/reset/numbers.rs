//! More numbers of x86-64's system calls.

pub(super) const OPEN: usize = 2;
pub(super) const MPROTECT: usize = 10;
pub(super) const MUNMAP: usize = 11;
pub(super) const BRK: usize = 12;
pub(super) const SIGRETURN: usize = 15;
pub(super) const IOCTL: usize = 16;
pub(super) const PREAD: usize = 17;
pub(super) const MREMAP: usize = 25;
pub(super) const MINCORE: usize = 27;
pub(super) const MADVISE: usize = 28;
pub(super) const DUP2: usize = 33;
pub(super) const FCNTL: usize = 72;
pub(super) const GETRUSAGE: usize = 98;
pub(super) const CLOCK_GETTIME: usize = 228;
pub(super) const OPENAT: usize = 257;
pub(super) const PRLIMIT: usize = 302;
pub(super) const SECCOMP: usize = 317;

/// The calls that change nothing but memory, the standard streams, and the offsets of open files.
/// `getpid` is not among them, as a generator may take its seed from it.
pub(super) const HARMLESS: &[u32] = &[
    0,   // read
    1,   // write
    4,   // stat
    5,   // fstat
    6,   // lstat
    7,   // poll
    8,   // lseek
    15,  // rt_sigreturn
    17,  // pread64
    19,  // readv
    20,  // writev
    21,  // access
    24,  // sched_yield
    35,  // nanosleep
    63,  // uname
    79,  // getcwd
    89,  // readlink
    96,  // gettimeofday
    97,  // getrlimit
    99,  // sysinfo
    186, // gettid
    201, // time
    202, // futex
    204, // sched_getaffinity
    217, // getdents64
    229, // clock_getres
    230, // clock_nanosleep
    262, // newfstatat
    318, // getrandom
    332, // statx
];
