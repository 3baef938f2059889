//! The table of macOS, from `libproc`.

use std::ffi::{c_int, c_void};
use std::sync::LazyLock;
use std::time::Duration;
use std::{mem, ptr};

use super::{MOST_FOUND, Process};
use crate::ByteSize;

/// The kernel counts CPU time in ticks of the hardware's clock: 24 MHz on Apple's processors, and
/// 1 GHz on Intel's. `mach_timebase_info` gives the wrong one of the two under Rosetta.
static TICKS_PER_SECOND: LazyLock<u64> = LazyLock::new(|| {
    let (mut frequency, mut size) = (0u64, size_of::<u64>());
    // SAFETY: the call writes at most `size` bytes. On failure the number stays zero.
    unsafe {
        libc::sysctlbyname(
            c"hw.tbfrequency".as_ptr(),
            (&raw mut frequency).cast(),
            &mut size,
            ptr::null_mut(),
            0,
        )
    };
    frequency
});

/// The members of the group and their descendants, each marked as a member.
pub(super) fn candidates(group: i32) -> Vec<Process> {
    let mut ids = list(libc::proc_listpgrppids, group);
    let mut next = 0;
    while next < ids.len() && ids.len() < MOST_FOUND {
        let mut children = list(libc::proc_listchildpids, ids[next]);
        children.retain(|child| !ids.contains(child));
        ids.extend(children);
        next += 1;
    }
    ids.into_iter().filter_map(|id| read(id, group)).collect()
}

fn list(call: unsafe extern "C" fn(i32, *mut c_void, c_int) -> c_int, of: i32) -> Vec<i32> {
    let mut ids = [0; MOST_FOUND];
    // SAFETY: the call takes the buffer's size in bytes, and returns a count of ids.
    let count = unsafe { call(of, ids.as_mut_ptr().cast(), size_of_val(&ids) as c_int) };
    ids.into_iter()
        .take(count.max(0) as usize)
        .filter(|&id| id > 0)
        .collect()
}

/// None for a zombie, which has no task.
fn read(id: i32, group: i32) -> Option<Process> {
    // SAFETY: both structures are plain numbers, and each call is told which one it fills. If the second
    // call fails, its times stay zero.
    let (task, usage) = unsafe {
        let (mut task, mut usage): (libc::proc_taskinfo, libc::rusage_info_v2) = mem::zeroed();
        let size = size_of_val(&task) as c_int;
        (libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size)
            .then_some(())?;
        libc::proc_pid_rusage(id, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        (task, usage)
    };
    let ticks = task.pti_total_user
        + task.pti_total_system
        + usage.ri_child_user_time
        + usage.ri_child_system_time;
    Some(Process {
        id,
        parent: 0,
        group,
        cpu: Duration::try_from_secs_f64(ticks as f64 / *TICKS_PER_SECOND as f64).ok()?,
        resident: ByteSize(task.pti_resident_size),
        threads: task.pti_threadnum as usize,
        is_running: task.pti_numrunning > 0,
    })
}
