//! Flags for the built-in comparison of outputs.

use clap::{Args, ValueEnum};
use hackwood_checker::{Comparison, Mode};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Comparing")]
pub(crate) struct ComparisonArgs {
    /// What must be equal [default: tokens]
    #[arg(long, value_name = "HOW")]
    compare: Option<Compare>,
    /// Accept YES for Yes
    #[arg(long)]
    ignore_case: bool,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "1e-6", value_parser = parse_tolerance)]
    pub(crate) tolerance: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Compare {
    Tokens,
    Lines,
    Exact,
}

impl ComparisonArgs {
    pub(crate) fn is_given(&self) -> bool {
        !self.words().is_empty()
    }

    pub(crate) fn apply(&self, comparison: &mut Comparison) {
        match self.compare {
            Some(Compare::Tokens) => comparison.mode = Mode::Tokens,
            Some(Compare::Lines) => comparison.mode = Mode::Lines,
            Some(Compare::Exact) => comparison.mode = Mode::Exact,
            None => {}
        }
        comparison.ignore_case |= self.ignore_case;
        if self.tolerance.is_some() {
            (comparison.absolute, comparison.relative) = (self.tolerance, self.tolerance);
        }
    }

    /// The flags as they would be typed.
    pub(crate) fn words(&self) -> Vec<String> {
        let compare = self.compare.and_then(|how| how.to_possible_value());
        let compare = compare.map(|how| ["--compare".into(), how.get_name().into()]);
        let tolerance = self
            .tolerance
            .map(|error| ["--tolerance".into(), format!("{error:e}")]);
        compare
            .into_iter()
            .chain(tolerance)
            .flatten()
            .chain(self.ignore_case.then(|| "--ignore-case".into()))
            .collect()
    }
}

pub(crate) fn parse_tolerance(text: &str) -> Result<f64, String> {
    let tolerance = text
        .parse()
        .ok()
        .filter(|error: &f64| error.is_finite() && *error >= 0.0);
    tolerance.ok_or_else(|| "expected a number that is not negative, such as 1e-6".into())
}
