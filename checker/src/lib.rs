//! Builds programs, runs them under limits in a sandbox, and compares their output.

mod compare;
mod text;

pub use compare::{Comparison, DiffLine, Mismatch, Mode, Side};
pub use text::{decode, printable, tidy};
