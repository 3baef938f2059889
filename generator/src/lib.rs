//! hackwood's spec language: sampling, validation, enumeration and shrinking of inputs.

mod model;
mod pieces;

pub use model::{Spec, Value};
mod cases;
mod input;
mod inspect;
mod resolve;
mod standalone;
mod syntax;

pub use input::{InputError, Strictness};
pub use inspect::{Bound, TreeView};
pub use syntax::SpecError;
