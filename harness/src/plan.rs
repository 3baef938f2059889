//! The arguments of `gen`, which are also the lines of a package's test plan.

use std::borrow::Cow;
use std::ops::ControlFlow;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use hackwood_generator::{Recipe, Size, Spec, Value};

use crate::Error;

/// An order for an input.
#[derive(Args, Clone, Debug, Default, PartialEq, serde::Serialize)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Order {
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Fix a named integer, such as n=1e6
    #[arg(long, value_name = "NAME=N", value_parser = parse_setting)]
    pub set: Vec<(String, i64)>,
    /// Keep every length at most N
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_size: Option<u64>,
    /// Keep all other numbers near zero, within N
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_value: Option<u64>,
    /// Start from a recipe that `hack` printed
    #[arg(long, value_name = "TEXT")]
    pub recipe: Option<String>,
    /// Every input of the size that --set gives, each tree shape once
    #[arg(long, conflicts_with_all = ["seed", "recipe", "max_size", "max_value"])]
    pub all: bool,
    #[command(flatten)]
    choices: Choices,
    /// The group of the spec within which a planned test is made.
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) group: Option<String>,
}

impl Order {
    /// Parses `gen` arguments.
    pub fn parse(arguments: &[String]) -> Result<Order, String> {
        let command = Order::augment_args(
            Command::new("gen")
                .no_binary_name(true)
                .disable_help_flag(true),
        );
        let order = command
            .try_get_matches_from(arguments)
            .and_then(|found| Order::from_arg_matches(&found));
        order.map_err(|error| {
            let text = error.to_string();
            text.lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: ")
                .to_owned()
        })
    }

    /// The recipe for the input numbered `index` of this order. With no seed, the seed is 0.
    pub fn to_recipe(&self, index: u64) -> Result<Recipe, Error> {
        let mut recipe = match &self.recipe {
            Some(text) => text
                .parse()
                .map_err(|error| Error::Setup(format!("--recipe: {error}")))?,
            None => Recipe::new(0),
        };
        if self.seed.is_some() || index > 0 {
            recipe = recipe.seeded(self.seed.unwrap_or(0), index);
        }
        for (choice, value) in &self.choices.0 {
            recipe = recipe.with(choice, value)?;
        }
        for (name, value) in &self.set {
            recipe = recipe.fix(name, *value);
        }
        if let Some(most) = self.max_value {
            recipe = recipe.values_up_to(most);
        }
        Ok(match self.max_size {
            Some(most) => recipe.sized(Size::UpTo(most)),
            None => recipe,
        })
    }

    /// Visits every input that `--all` stands for.
    pub fn each(
        &self,
        spec: &Spec,
        visit: &mut dyn FnMut(&Value) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        if let Some((choice, _)) = self.choices.0.first() {
            return Err(Error::Setup(format!(
                "--all lists every input, so it cannot go with --{choice}"
            )));
        }
        spec.enumerate_fixed(&self.set, visit)
            .map_err(|error| Error::Setup(error.to_string()))
    }

    /// Fails on a choice or a name that does not exist.
    pub(crate) fn check(&self, spec: &Spec) -> Result<(), Error> {
        spec.exceeded(&self.to_recipe(0)?)?;
        Ok(())
    }

    /// The order as one test. `--all` packs its inputs into one, and fails where they do not fit.
    pub(crate) fn to_test(&self, spec: &Spec) -> Result<Vec<u8>, Error> {
        /// More than any count of tests in a statement.
        const MOST_PACKED: usize = 1_000_000;
        let spec = &*narrowed(spec, self.group.as_deref())?;
        if !self.all {
            let value = spec.sample(&self.to_recipe(0)?)?;
            return Ok(spec.to_bytes(&value));
        }
        let most = if spec.is_multi_test() { MOST_PACKED } else { 1 };
        let mut values = Vec::new();
        self.each(spec, &mut |value| {
            values.push(value.clone());
            if values.len() > most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        match spec.pack(&values, most).as_slice() {
            [only] => Ok(spec.to_bytes(only)),
            _ => Err(Error::Setup(
                "the inputs of --all do not fit into one test".into(),
            )),
        }
    }
}

/// The spec with the conditions of this group in force.
pub(crate) fn narrowed<'a>(spec: &'a Spec, group: Option<&str>) -> Result<Cow<'a, Spec>, Error> {
    match group.filter(|&group| spec.group() != Some(group)) {
        None => Ok(Cow::Borrowed(spec)),
        Some(group) => {
            (spec.in_group(group).map(Cow::Owned)).map_err(|error| Error::Setup(error.to_string()))
        }
    }
}

/// A flag for each choice that a recipe can make, so that a new choice needs no line here.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
struct Choices(Vec<(String, String)>);

impl Args for Choices {
    fn augment_args(command: Command) -> Command {
        command.args(Recipe::choices().into_iter().map(|choice| {
            Arg::new(choice.name)
                .long(choice.name)
                .value_name("NAME")
                .help_heading("Choices")
                .help(choice.about)
                .long_help(format!(
                    "{}: {}",
                    choice.about.trim_end_matches('.'),
                    choice.values.join(", ")
                ))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Choices::augment_args(command)
    }
}

impl FromArgMatches for Choices {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Choices, clap::Error> {
        let given = |name: &str| Some((name.to_owned(), matches.get_one::<String>(name)?.clone()));
        Ok(Choices(
            Recipe::choices()
                .iter()
                .filter_map(|choice| given(choice.name))
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Choices::from_arg_matches(matches)?;
        Ok(())
    }
}

/// Parses `n=1000000` or `n=1e6`.
pub fn parse_setting(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text
        .split_once('=')
        .ok_or("expected NAME=N, such as n=1000")?;
    Ok((name.trim().to_owned(), parse_integer(value.trim())?))
}

/// Parses a positive integer such as `1000` or `2e5`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let count = u64::try_from(parse_integer(text)?)
        .ok()
        .filter(|&count| count > 0);
    count.ok_or_else(|| "expected 1 or more".to_owned())
}

/// Exact, also for `2.5e5` and past 2^53.
fn parse_integer(text: &str) -> Result<i64, String> {
    let exact = || {
        let plain = text.replace('_', "");
        let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let zeros = exponent
            .parse::<u32>()
            .ok()?
            .checked_sub(u32::try_from(fraction.len()).ok()?)?;
        format!("{whole}{fraction}")
            .parse::<i64>()
            .ok()?
            .checked_mul(10i64.checked_pow(zeros)?)
    };
    exact().ok_or_else(|| format!("`{text}` is not a 64-bit integer, such as 1000 or 2e5"))
}

#[cfg(test)]
mod tests {
    use super::parse_integer;

    #[test]
    fn integers_in_scientific_notation_are_exact() {
        assert_eq!(parse_integer("2.5e5"), Ok(250_000));
        assert_eq!(parse_integer("-1e18"), Ok(-1_000_000_000_000_000_000));
        assert_eq!(parse_integer("9007199254740993"), Ok(9_007_199_254_740_993));
        for bad in ["1.5", "1e19", "", "e5", "1e-1", "n"] {
            assert!(parse_integer(bad).is_err(), "{bad}");
        }
    }
}
