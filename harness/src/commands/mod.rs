//! What a [`Judge`](crate::Judge) does for each command, from its arguments to its report.

mod conclude;
mod export;
mod finish;
mod inside;
mod merge;
mod profile;
mod run;
mod search;
mod test;

pub use self::merge::{Merged, merge};
