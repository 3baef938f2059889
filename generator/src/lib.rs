//! hackwood's spec language: sampling, validation, enumeration and shrinking of inputs.

mod model;
mod pieces;

pub use model::{Spec, Value};
