//! hackwood's spec language: sampling, validation, enumeration and shrinking of inputs.

mod cases;
mod emit;
mod enumerate;
#[cfg(test)]
mod examples;
mod forest;
mod input;
mod inspect;
mod model;
mod pieces;
#[cfg(test)]
mod properties;
mod recipe;
mod resolve;
mod sample;
mod shape;
mod shrink;
mod standalone;
mod stream;
mod syntax;

pub use enumerate::{EnumerationError, Listing};
pub use input::{InputError, Strictness};
pub use inspect::{Bound, TreeView};
pub use model::{Spec, Value};
pub use recipe::{Choice, Recipe, RecipeError, Size};
pub use sample::SampleError;
pub use shrink::{Trial, shrink_text};
pub use syntax::SpecError;
