//! Finds the descendants of a process in `/proc`, and measures them while they live.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use crate::ByteSize;
use crate::sys::Usage;

/// A search for descendants stops at this count, far above the limit, so a fork bomb cannot keep it
/// going.
const MOST_FOUND: usize = 512;

/// The fields of a `stat` file after the name, which may hold anything. The state is the first.
pub(crate) struct Stat(String);

impl Stat {
    pub(crate) const PARENT: usize = 1;
    pub(crate) const GROUP: usize = 2;
    pub(crate) const USER: usize = 11;
    const CHILDREN_USER: usize = 13;
    pub(crate) const CHILDREN_SYSTEM: usize = 14;
    pub(crate) const THREADS: usize = 17;
    pub(crate) const RESIDENT_PAGES: usize = 21;

    pub(crate) fn read(path: &str) -> Option<Stat> {
        let bytes = fs::read(path).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        Some(Stat(text.rsplit_once(") ")?.1.to_owned()))
    }

    pub(crate) fn number(&self, field: usize) -> u64 {
        let text = self.0.split(' ').nth(field);
        text.and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    pub(crate) fn is_zombie(&self) -> bool {
        self.0.starts_with('Z')
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.0.starts_with(['R', 'D'])
    }
}

pub(crate) fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub(crate) fn threads(process: i32) -> impl Iterator<Item = i32> {
    numbered_entries(&format!("/proc/{process}/task"))
}

pub(super) fn children(process: i32) -> Vec<i32> {
    static KERNEL_LISTS_THEM: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*KERNEL_LISTS_THEM {
        let is_child = |other: &i32| {
            let stat = Stat::read(&format!("/proc/{other}/stat"));
            stat.is_some_and(|stat| stat.number(Stat::PARENT) == process as u64)
        };
        return numbered_entries("/proc").filter(is_child).collect();
    }
    let mut found = Vec::new();
    for thread in threads(process) {
        let list = fs::read_to_string(format!("/proc/{process}/task/{thread}/children"));
        let list = list.unwrap_or_default();
        found.extend(list.split(' ').filter_map(|id| id.parse::<i32>().ok()));
    }
    found
}

/// Parents come before their children.
pub(super) fn descendants(ancestor: i32) -> Vec<i32> {
    let mut found = children(ancestor);
    let mut next = 0;
    while next < found.len() && found.len() < MOST_FOUND {
        found.extend(children(found[next]));
        next += 1;
    }
    found
}

/// The CPU time of a process. This clock counts nanoseconds, and `stat` only hundredths of a
/// second.
fn own_cpu(process: i32) -> Duration {
    let mut clock = 0;
    let mut time = libc::timespec::default();
    // SAFETY: both calls only write through the pointers; on failure the time stays zero.
    unsafe {
        if libc::clock_getcpuclockid(process, &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// A file of `Name: 123 kB` lines.
struct Sizes(String);

impl Sizes {
    /// Asks a thread, because the process's own file goes blank once its first thread has exited.
    fn read(process: i32, thread: i32, name: &str) -> Sizes {
        let bytes = fs::read(format!("/proc/{process}/task/{thread}/{name}"));
        Sizes(String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned())
    }

    fn bytes(&self, name: &str) -> u64 {
        let value = self.0.lines().find_map(|line| line.strip_prefix(name));
        let kib = value.and_then(|value| value.trim_end_matches("kB").trim().parse().ok());
        kib.unwrap_or(0u64) << 10
    }
}

/// Measures everything below `ancestor`. Several processes are summed only if they may pass
/// `memory_limit` together, since telling their shared pages apart is slow.
pub(super) fn measure(ancestor: i32, memory_limit: ByteSize) -> Usage {
    let mut usage = Usage::default();
    let mut living = Vec::new();
    let mut resident = 0;
    for process in descendants(ancestor) {
        let Some(stat) = Stat::read(&format!("/proc/{process}/stat")) else {
            continue;
        };
        let hundredths = stat.number(Stat::CHILDREN_USER) + stat.number(Stat::CHILDREN_SYSTEM);
        usage.cpu += own_cpu(process) + Duration::from_millis(10 * hundredths);
        usage.processes += 1;
        usage.busy |= stat.is_busy();
        let mut last_thread = process;
        for thread in threads(process) {
            usage.threads += 1;
            last_thread = thread;
            usage.busy = usage.busy
                || Stat::read(&format!("/proc/{process}/task/{thread}/stat"))
                    .is_some_and(|stat| stat.is_busy());
        }
        let status = Sizes::read(process, last_thread, "status");
        usage.memory = usage.memory.max(ByteSize(status.bytes("VmHWM:")));
        usage.stack = usage.stack.max(ByteSize(status.bytes("VmStk:")));
        resident += status.bytes("VmRSS:");
        living.push((process, last_thread));
    }
    if living.len() > 1 && resident > memory_limit.0 {
        usage.memory = usage.memory.max(shared_memory(&living));
    }
    usage
}

/// What the processes hold together, with each shared page counted once.
fn shared_memory(processes: &[(i32, i32)]) -> ByteSize {
    let total = || -> u64 {
        let share = |&(process, thread)| Sizes::read(process, thread, "smaps_rollup").bytes("Pss:");
        // Between `vfork` and `exec` two processes report one address space in full.
        let mut shares: Vec<u64> = processes.iter().map(share).collect();
        let borrows = |index: usize| {
            let earlier = &processes[..index];
            earlier
                .iter()
                .any(|other| same_address_space(other.0, processes[index].0))
        };
        (0..shares.len())
            .filter(|&index| borrows(index))
            .for_each(|index| shares[index] = 0);
        shares.iter().sum()
    };
    // A process's share grows when another exits, so one reading can count a page twice. The
    // smaller of two is used.
    ByteSize(total().min(total()))
}

fn same_address_space(first: i32, second: i32) -> bool {
    const KCMP_VM: libc::c_int = 1;
    // SAFETY: the call takes only numbers.
    unsafe { libc::syscall(libc::SYS_kcmp, first, second, KCMP_VM, 0, 0) == 0 }
}

/// How many threads the whole machine has.
pub(super) fn machine_threads() -> Option<u64> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    load.split([' ', '/']).nth(4)?.parse().ok()
}
