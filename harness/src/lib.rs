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
mod formats;
mod guess;
mod judge;
mod plan;
mod pool;
mod problem;
pub mod report;
mod search;
mod shard;
mod space;
mod strength;
mod text;
mod verify;

pub use commands::{Merged, merge};
pub use error::{Error, Role};
pub use event::{Event, Listener};
pub use failure::{FAILURES_DIR, save_input, saved_failures};
pub use formats::{find_tests, test_folders, tests_beside};
pub use judge::Judge;
pub use plan::{Order, parse_count, parse_setting};
pub use problem::{
    Input, Package, Problem, Protocol, Reference, Solver, Submission, Test, TestRules, Tool,
    Written, load_spec, parse_spec,
};
pub use search::Search;
pub use shard::Shard;
pub use verify::Verify;
