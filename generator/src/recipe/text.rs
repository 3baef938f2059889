//! A recipe as text: `seed=7,size=largest,shape=chain,set.t=1`.

use std::fmt;
use std::str::FromStr;

use super::{Recipe, RecipeError, Size, TABLES, choice};

impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "seed={}", self.seed)?;
        if self.index != 0 {
            write!(out, ",index={}", self.index)?;
        }
        match self.size {
            Some(Size::UpTo(most)) => write!(out, ",size={most}")?,
            Some(Size::Largest) => write!(out, ",size=largest")?,
            None => {}
        }
        if let Some(cases) = self.packed {
            write!(out, ",packed={cases}")?;
        }
        if let Some(most) = self.values_up_to {
            write!(out, ",values-up-to={most}")?;
        }
        for (slot, code) in self.choices.made() {
            write!(out, ",{}={}", TABLES[slot].name, choice::word(slot, code))?;
        }
        (self.fixed.iter()).try_for_each(|(name, value)| write!(out, ",set.{name}={value}"))
    }
}

impl FromStr for Recipe {
    type Err = RecipeError;

    /// Parts may come in any order, and all are optional. The seed is 0 unless given.
    fn from_str(text: &str) -> Result<Recipe, RecipeError> {
        let mut parts = text
            .split(',')
            .map(str::trim)
            .filter(|part| !part.is_empty());
        parts.try_fold(Recipe::new(0), |mut recipe, part| {
            let Some((name, value)) = part.split_once('=') else {
                let part = part.escape_debug();
                return Err(RecipeError(format!(
                    "`{part}` in the recipe has no `=`; write NAME=VALUE, as in `shape=chain`"
                )));
            };
            let (name, value) = (name.trim(), value.trim());
            match name {
                "seed" => recipe.seed = number(part, value)?,
                "index" => recipe.index = number(part, value)?,
                "size" if value == "largest" => recipe.size = Some(Size::Largest),
                "size" => recipe.size = Some(Size::UpTo(number(part, value)?)),
                "packed" => recipe.packed = Some(number(part, value)?),
                "values-up-to" => recipe.values_up_to = Some(number(part, value)?),
                _ => {
                    return match name.strip_prefix("set.") {
                        Some(integer) => Ok(recipe.fix(integer, number(part, value)?)),
                        None => recipe.with(name, value),
                    };
                }
            }
            Ok(recipe)
        })
    }
}

fn number<T: FromStr<Err = std::num::ParseIntError>>(
    part: &str,
    value: &str,
) -> Result<T, RecipeError> {
    value.parse().map_err(|cause| {
        let part = part.escape_debug();
        RecipeError(format!(
            "`{part}` in the recipe needs a whole number in plain digits: {cause}"
        ))
    })
}
