//! Progress on standard error: a bar on a terminal, and elsewhere a line now and then.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use hackwood_checker::ByteSize;
use hackwood_harness::Event;
use hackwood_harness::report::counted;
use indicatif::{ProgressBar, ProgressStyle};

const STEPS: u64 = 1_000;
/// Off a terminal, the pause before a line doubles from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_secs(15);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

/// Gone from the screen when dropped.
pub(crate) struct Progress {
    bar: ProgressBar,
    /// The time since the start at which the next line is due.
    next_line: Mutex<Duration>,
}

impl Progress {
    pub(crate) fn new() -> Progress {
        let bar = ProgressBar::new(STEPS);
        if !bar.is_hidden() {
            let style =
                ProgressStyle::with_template("{spinner} {prefix} [{bar:30}] {elapsed} {msg}");
            bar.set_style(
                style
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
                    .progress_chars("=> "),
            );
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Progress {
            bar,
            next_line: Mutex::new(FIRST_PAUSE),
        }
    }

    /// Hides the bar while `print` runs.
    pub(crate) fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    pub(crate) fn show(&self, event: Event) {
        let bar = &self.bar;
        let (used, message) = match event {
            Event::Warning(text) => return bar.suspend(|| super::warn(text)),
            Event::Stage(stage) => {
                bar.set_prefix(super::plain(stage));
                (0.0, String::new())
            }
            Event::Searched { runs, used } => (used, counted(runs, "run")),
            Event::Steps { done, total } => (
                done as f64 / total.max(1) as f64,
                format!("{done} of {total}"),
            ),
            Event::Shrunk { bytes } => (0.0, ByteSize(bytes as u64).to_string()),
            _ => return,
        };
        if !bar.is_hidden() {
            bar.set_position((used * STEPS as f64) as u64);
            bar.set_message(message);
        } else if !message.is_empty() && self.is_line_due(bar.elapsed()) {
            let line = format!(
                "{}, {message}, after {} s",
                bar.prefix(),
                bar.elapsed().as_secs()
            );
            super::remark(super::FAINT, "progress:", &line);
        }
    }

    fn is_line_due(&self, elapsed: Duration) -> bool {
        let mut next = self
            .next_line
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let is_due = elapsed >= *next;
        if is_due {
            *next = elapsed + elapsed.min(LONGEST_PAUSE);
        }
        is_due
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_start_late_and_grow_rare() {
        let progress = Progress::new();
        let due = (0..400).filter(|&second| progress.is_line_due(Duration::from_secs(second)));
        assert_eq!(Vec::from_iter(due), [15, 30, 60, 120, 240, 360]);
    }
}
