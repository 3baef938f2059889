//! Recipes: short descriptions of inputs, such as `seed=7,size=largest,shape=chain,set.t=1`.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use crate::families::{Arity, Choices, Listed, TABLES, Table};

/// A whole description of one input: choices, size, fixed integers and seed.
///
/// Its text (`Display`, `FromStr`) is safe in a shell, and gives the same bytes in every release.
///
/// ```
/// use hackwood_generator::{Recipe, Spec};
///
/// let spec = Spec::parse("n: 1..1e5; parents(n)").unwrap();
/// let recipe = Recipe::new(7).with("shape", "chain").unwrap().fix("n", 4);
/// assert_eq!(recipe.to_string(), "seed=7,shape=chain,set.n=4");
/// assert_eq!(spec.to_bytes(&spec.sample(&recipe).unwrap()), b"4\n1 2 3\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub(crate) seed: u64,
    pub(crate) index: u64,
    pub(crate) choices: Choices,
    pub(crate) size: Option<Size>,
    /// In order of name, each name once.
    pub(crate) fixed: Vec<(String, i64)>,
    pub(crate) packed: Option<u64>,
    pub(crate) values_up_to: Option<u64>,
}

/// How large an input may be. Which lengths get that far is among a recipe's choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    /// Every length is at most this, or else its least legal value.
    UpTo(u64),
    /// As large as the spec allows.
    Largest,
}

/// Something that a recipe can choose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// What [`Recipe::with`] calls it.
    pub name: &'static str,
    /// What it decides, in a line.
    pub about: &'static str,
    /// Its values. `arity` also takes any other number from 2 up.
    pub values: Vec<&'static str>,
}

/// A recipe that cannot be read, or that does not suit its spec.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct RecipeError(pub(crate) String);

impl Recipe {
    /// Uniform numbers and trees, with shuffled labels, edge order and direction.
    pub fn new(seed: u64) -> Recipe {
        Recipe {
            seed,
            index: 0,
            choices: Choices::default(),
            size: None,
            fixed: Vec::new(),
            packed: None,
            values_up_to: None,
        }
    }

    /// All that [`Recipe::with`] accepts.
    pub fn choices() -> Vec<Choice> {
        let choice = |table: &Table| Choice {
            name: table.name,
            about: table.about,
            values: table.entries.iter().map(|line| line.word).collect(),
        };
        TABLES.iter().map(choice).collect()
    }

    /// Makes a choice, such as `("shape", "chain")`.
    pub fn with(self, choice: &str, value: &str) -> Result<Recipe, RecipeError> {
        let names = TABLES.iter().map(|table| table.name);
        let Some(id) = names.clone().position(|name| name == choice) else {
            return Err(RecipeError::unknown(choice, "a choice", names));
        };
        let words = TABLES[id].entries.iter().map(|entry| entry.word);
        let code = if id == Arity::ID {
            let error = RecipeError(format!("`{value}` is not an arity; use a number from 2 up"));
            value
                .parse()
                .ok()
                .filter(|&arity| arity >= 2)
                .ok_or(error)?
        } else if let Some(entry) = words.clone().position(|word| word == value) {
            Choices::code(id, entry)
        } else {
            let what = format!("a value of `{choice}`");
            return Err(RecipeError::unknown(value, &what, words));
        };
        Ok(self.with_code(id, code))
    }

    /// This recipe with one choice unmade. A name that is not a choice changes nothing.
    pub fn without(&self, choice: &str) -> Recipe {
        let id = TABLES.iter().position(|table| table.name == choice);
        id.map_or_else(|| self.clone(), |id| self.with_code(id, 0))
    }

    pub(crate) fn with_code(&self, id: usize, code: u32) -> Recipe {
        let mut recipe = self.clone();
        recipe.choices.0[id] = code;
        recipe
    }

    /// Gives every integer of this name one value, which may pass the spec's bounds: see
    /// [`Spec::exceeded`](crate::Spec::exceeded).
    pub fn fix(mut self, name: &str, value: i64) -> Recipe {
        match self
            .fixed
            .binary_search_by(|(fixed, _)| fixed.as_str().cmp(name))
        {
            Ok(at) => self.fixed[at].1 = value,
            Err(at) => self.fixed.insert(at, (name.to_owned(), value)),
        }
        self
    }

    /// Sets the size. Lengths then reach it, unless a choice says otherwise.
    pub fn sized(mut self, size: Size) -> Recipe {
        self.size = Some(size);
        self
    }

    /// The size, if one is set.
    pub fn size(&self) -> Option<Size> {
        self.size
    }

    /// Selects the random stream: there is one for each pair.
    pub fn seeded(mut self, seed: u64, index: u64) -> Recipe {
        (self.seed, self.index) = (seed, index);
        self
    }

    /// For a multi-test spec: as many tests as fit, up to `cases`. Each has its own size, and its
    /// own swarm of the choices left unmade here. Fewer cases give a prefix of the same tests.
    pub fn packed(mut self, cases: u64) -> Recipe {
        self.packed = Some(cases);
        self
    }

    /// Keeps each number that is not a length, vertex or index within `most` of the value of its
    /// range nearest to zero, as far as the spec allows.
    pub fn values_up_to(mut self, most: u64) -> Recipe {
        self.values_up_to = Some(most);
        self
    }
}

impl RecipeError {
    /// The error for a `word` that is not one of the `known` ones, which are each `what`.
    pub(crate) fn unknown<'a>(
        word: &str,
        what: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<&str> = known.collect();
        let close = |other: &&&str| strsim::damerau_levenshtein(word, other) <= other.len() / 3;
        let help = match known.iter().find(close) {
            Some(other) => format!("did you mean `{other}`?"),
            None if known.is_empty() => "there are none".to_owned(),
            None => format!("use one of: {}", known.join(", ")),
        };
        RecipeError(format!("`{}` is not {what}; {help}", word.escape_debug()))
    }
}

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
        for (id, code) in self.choices.made() {
            let Table { name, entries, .. } = TABLES[id];
            match id {
                Arity::ID => write!(out, ",{name}={code}")?,
                _ => write!(out, ",{name}={}", entries[code as usize - 1].word)?,
            }
        }
        self.fixed
            .iter()
            .try_for_each(|(name, value)| write!(out, ",set.{name}={value}"))
    }
}

impl FromStr for Recipe {
    type Err = RecipeError;

    /// Parts may come in any order, and all are optional. The seed is 0 unless given.
    fn from_str(text: &str) -> Result<Recipe, RecipeError> {
        let mut recipe = Recipe::new(0);
        let parts = text.split(',').map(str::trim);
        for part in parts.filter(|part| !part.is_empty()) {
            let Some((name, value)) = part.split_once('=') else {
                let (part, help) = (part.escape_debug(), "write NAME=VALUE, as in `shape=chain`");
                let cause = format!("`{part}` in the recipe has no `=`; {help}");
                return Err(RecipeError(cause));
            };
            let (name, value) = (name.trim(), value.trim());
            match name {
                "seed" => recipe.seed = number(part, value)?,
                "index" => recipe.index = number(part, value)?,
                "size" if value == "largest" => recipe.size = Some(Size::Largest),
                "size" => recipe.size = Some(Size::UpTo(number(part, value)?)),
                "packed" => recipe.packed = Some(number(part, value)?),
                "values-up-to" => recipe.values_up_to = Some(number(part, value)?),
                _ if let Some(integer) = name.strip_prefix("set.") => {
                    recipe = recipe.fix(integer, number(part, value)?)
                }
                _ => recipe = recipe.with(name, value)?,
            }
        }
        Ok(recipe)
    }
}

fn number<T: FromStr<Err = ParseIntError>>(part: &str, value: &str) -> Result<T, RecipeError> {
    value.parse().map_err(|cause| {
        let part = part.escape_debug();
        RecipeError(format!(
            "`{part}` in the recipe needs a whole number in plain digits: {cause}"
        ))
    })
}
