//! hackwood's spec language: sampling, validation, enumeration and shrinking of inputs.
//!
//! `syntax` and `resolve` turn text into the `model`, and `walk` traverses its blocks. Each job
//! (`input`, `sample`, `enumerate`, `edit`, `codegen`) handles repeats, eithers and conditions
//! itself, and leaves every other item to its kind in `items`.

mod automaton;
mod cases;
mod codegen;
mod decimal;
mod edit;
mod enumerate;
#[cfg(test)]
mod examples;
mod explore;
mod families;
mod geometry;
mod graph;
mod input;
mod inspect;
mod items;
#[cfg(test)]
mod layers;
mod model;
mod mutate;
mod numeral;
#[cfg(test)]
mod properties;
mod recipe;
mod resolve;
mod sample;
mod shrink;
mod stream;
mod syntax;
mod walk;

pub use enumerate::{EnumerationError, Listing};
pub use input::{InputError, Strictness};
pub use inspect::{Bound, TreeView};
pub use model::{Spec, Value};
pub use mutate::{Hints, PolynomialHash};
pub use recipe::{Choice, Recipe, RecipeError, Size};
pub use sample::SampleError;
pub use shrink::{Trial, shrink_text};
pub use syntax::SpecError;
