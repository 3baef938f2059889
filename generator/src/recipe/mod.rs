//! Recipes: short descriptions of inputs, which mean something at every size.

mod choice;
mod sweep;
mod text;
mod vary;

pub(crate) use choice::{Choices, Family, Line, Slot, TABLES, Table, Uses, families};

use crate::Spec;
use crate::shape::Arity;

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
            values: table.lines.iter().map(|line| line.word).collect(),
        };
        TABLES.iter().map(choice).collect()
    }

    /// Makes a choice, such as `("shape", "chain")`.
    pub fn with(mut self, choice: &str, value: &str) -> Result<Recipe, RecipeError> {
        let names = TABLES.iter().map(|table| table.name);
        let Some(slot) = names.clone().position(|name| name == choice) else {
            return Err(RecipeError::unknown(choice, "a choice", names));
        };
        self.choices.0[slot] = choice::parse(slot, value, None).ok_or_else(|| match slot {
            Arity::SLOT => {
                RecipeError(format!("`{value}` is not an arity; use a number from 2 up"))
            }
            _ => RecipeError::unknown(
                value,
                &format!("a value of `{choice}`"),
                TABLES[slot].lines.iter().map(|line| line.word),
            ),
        })?;
        Ok(self)
    }

    /// Gives every integer of this name one value, which may pass the spec's bounds: see
    /// [`Spec::exceeded`].
    pub fn fix(mut self, name: &str, value: i64) -> Recipe {
        match (self.fixed).binary_search_by(|(fixed, _)| fixed.as_str().cmp(name)) {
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

    /// The choices that matter to `spec`, in words: "caterpillar, leaves first, all values equal".
    pub fn describe(&self, spec: &Spec) -> String {
        let uses = spec.plan().uses;
        let made = self.choices.made().filter(|&(slot, _)| uses.has(slot));
        let mut phrases: Vec<String> = made
            .map(|(slot, code)| choice::phrase(slot, code))
            .collect();
        if self.packed.is_some() && spec.is_multi_test() {
            phrases.push("many tests of mixed kinds".to_owned());
        }
        if phrases.is_empty() {
            phrases.push("uniformly random".to_owned());
        }
        phrases.extend((self.fixed.iter()).map(|(name, value)| format!("{name} = {value}")));
        phrases.join(", ")
    }
}

impl RecipeError {
    /// `word` is not `what`, and one of `known` would be.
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
