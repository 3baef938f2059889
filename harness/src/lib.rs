//! hackwood's problems and packages, judging, and the stress and hack searches.
//!
//! A [`Problem`] on a machine is a [`Judge`], which tests, searches and shrinks. Nothing here
//! prints: results are the plain data of [`report`], and progress arrives as [`Event`]s.

mod budget;
mod candidate;
mod commands;
pub mod draw;
mod error;
mod event;
mod failure;
pub mod files;
mod fingerprint;
mod judge;
mod merge;
mod package;
mod plan;
mod pool;
mod problem;
pub mod report;
mod search;
mod shard;
mod space;
mod test;
mod text;
mod verify;

pub use error::{Error, Role};
pub use event::{Event, Listener};
pub use failure::{FAILURES_DIR, save_input};
pub use judge::Judge;
pub use merge::{Merged, merge};
pub use package::{Package, Submission, find_tests};
pub use plan::{Order, parse_count, parse_setting};
pub use problem::{Problem, Protocol, Reference, Solver, Tool, load_spec, parse_spec};
pub use search::Search;
pub use shard::Shard;
pub use test::{Input, Test, TestRules};
pub use verify::Verify;
