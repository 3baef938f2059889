//! hackwood's spec language: sampling, validation, enumeration and shrinking of inputs.

mod model;
mod pieces;

pub use model::{Spec, Value};
mod cases;
mod emit;
mod enumerate;
#[cfg(test)]
mod examples;
mod forest;
mod input;
mod inspect;
mod resolve;
mod shrink;
mod standalone;
mod syntax;

pub use enumerate::{EnumerationError, Listing};
pub use input::{InputError, Strictness};
pub use inspect::{Bound, TreeView};
pub use shrink::{Trial, shrink_text};
pub use syntax::SpecError;
#[cfg(test)]
mod properties;
mod recipe;
mod sample;
mod shape;
mod stream;

pub use recipe::{Choice, Recipe, RecipeError, Size};
pub use sample::SampleError;
