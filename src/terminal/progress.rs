//! A progress bar on standard error, drawn only on a terminal.

use std::time::Duration;

use hackwood_checker::ByteSize;
use hackwood_harness::Event;
use hackwood_harness::report::counted;
use indicatif::{ProgressBar, ProgressStyle};

const STEPS: u64 = 1_000;

/// Gone from the screen when dropped.
pub(crate) struct Progress(ProgressBar);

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
        Progress(bar)
    }

    /// Hides the bar while `print` runs.
    pub(crate) fn suspend(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }

    pub(crate) fn show(&self, event: Event) {
        let bar = &self.0;
        let advance = |used: f64, message: String| {
            bar.set_position((used * STEPS as f64) as u64);
            bar.set_message(message);
        };
        match event {
            Event::Warning(text) => bar.suspend(|| super::warn(text)),
            _ if bar.is_hidden() => {}
            Event::Stage(stage) => {
                bar.set_prefix(super::plain(stage));
                advance(0.0, String::new());
            }
            Event::Steps { done, total } => advance(
                done as f64 / total.max(1) as f64,
                format!("{done} of {total}"),
            ),
            Event::Searched { runs, used } => advance(used, counted(runs, "run")),
            Event::Shrunk { bytes } => bar.set_message(ByteSize(bytes as u64).to_string()),
            _ => {}
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
