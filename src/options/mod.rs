//! Groups of flags that mean the same in every command that takes them.

mod comparison;
mod export;
mod foreign;
mod format;
mod group;
mod judging;
mod running;
mod search;
mod surroundings;

use std::time::Duration;

use clap::Args;

pub(crate) use self::comparison::ComparisonArgs;
pub(crate) use self::comparison::parse_tolerance;
pub(crate) use self::export::ExportArgs;
pub(crate) use self::foreign::{advice, quoting_advice};
pub(crate) use self::format::{FormatArgs, warn_about};
pub(crate) use self::group::GroupArgs;
pub(crate) use self::judging::{JudgingArgs, ValidatorArgs, place_of};
pub(crate) use self::running::{RunningArgs, parse_file_name, parse_standard};
pub(crate) use self::search::{SearchArgs, fresh_seed};
pub(crate) use self::surroundings::{follow_statement, with_what_lies_beside};

#[derive(Args)]
pub(crate) struct Jobs {
    /// Programs to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub(crate) fn count(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }
}

/// Parses `2s`, `1.5`, `500ms`, `10m` or `8h`; a bare number is seconds.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    const LONGEST: f64 = 30.0 * 86_400.0;
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = match unit {
        "ms" => 1e-3,
        "" | "s" | "sec" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3_600.0,
        _ => f64::NAN,
    };
    match number.trim().parse::<f64>().map(|number| number * scale) {
        Ok(seconds) if (1e-3..=LONGEST).contains(&seconds) => {
            Ok(Duration::from_micros((seconds * 1e6).round() as u64))
        }
        _ => Err("expected a time from 1ms to 720h, such as 2s, 500ms or 10m".into()),
    }
}
