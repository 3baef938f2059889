//! The table of the BSDs, from `ps`. Their own calls for it differ from each other, and between versions.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::Process;
use crate::ByteSize;

/// Every process. Their threads, and the children that they have waited for, are not counted.
pub(super) fn candidates(_group: i32) -> Vec<Process> {
    let columns = ["pid=", "ppid=", "pgid=", "rss=", "time=", "state="];
    let mut ps = Command::new("/bin/ps");
    ps.arg("-A")
        .args(columns.iter().flat_map(|column| ["-o", column]));
    let printed = ps
        .env_clear()
        .stdin(Stdio::null())
        .output()
        .map(|output| output.stdout);
    String::from_utf8_lossy(&printed.unwrap_or_default())
        .lines()
        .filter_map(parse)
        .collect()
}

fn parse(line: &str) -> Option<Process> {
    let [id, parent, group, kib, time, state] = *Vec::from_iter(line.split_whitespace()) else {
        return None;
    };
    // Such as `61:02.25` or `01:01:02`.
    let seconds = time.split(':').try_fold(0.0, |sum, part| {
        Some(sum * 60.0 + part.parse::<f64>().ok()?)
    })?;
    (!state.starts_with('Z')).then_some(Process {
        id: id.parse().ok()?,
        parent: parent.parse().ok()?,
        group: group.parse().ok()?,
        cpu: Duration::try_from_secs_f64(seconds).ok()?,
        resident: ByteSize(kib.parse::<u64>().ok()? << 10),
        threads: 1,
        is_running: state.starts_with(['R', 'O', 'D']),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_its_time_and_memory_and_a_zombie_gives_nothing() {
        let process = parse("  712   1  700  2048 61:02.25 R+").unwrap();
        assert_eq!((process.id, process.parent, process.group), (712, 1, 700));
        assert_eq!(
            (process.cpu.as_millis(), process.resident),
            (3_662_250, ByteSize::mib(2))
        );
        assert!(process.is_running);
        assert_eq!(parse("712 1 700 0 0:00.00 Z"), None);
    }

    #[test]
    fn the_real_ps_lists_this_process_with_its_parent() {
        if std::path::Path::new("/bin/ps").exists() {
            let all = candidates(0);
            let own = all
                .iter()
                .find(|process| process.id as u32 == std::process::id());
            assert_eq!(
                own.unwrap().parent as u32,
                std::os::unix::process::parent_id()
            );
        }
    }
}
