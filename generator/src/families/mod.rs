//! The families that a recipe chooses from: shapes of trees, patterns of values, and so on.
//!
//! Each is a function of a size, a range and a random stream. None of them knows the spec.
//!
//! **All of this is frozen**, because it decides the bytes that `gen` prints. A better family gets
//! a new name, and the old one stays as it is. What the search prefers is in `explore`.

pub(crate) mod attacks;
mod bigs;
mod brackets;
mod cells;
mod choices;
mod divisors;
pub(crate) mod graphs;
mod grids;
mod marks;
mod operations;
mod orders;
mod picks;
pub(crate) mod plane;
mod proportions;
mod queries;
mod ranges;
pub(crate) mod routes;
mod second;
mod shapes;
mod sizes;
mod table;
pub(crate) mod trees;
pub(crate) mod values;
mod word_lists;
mod words;

pub(crate) use bigs::Bigs;
pub(crate) use brackets::Nesting;
pub(crate) use cells::Cells;
pub(crate) use choices::{CHOICES, ChoiceSet, Choices, Listed, TABLES};
pub(crate) use graphs::{GraphFamily, Weights};
pub(crate) use grids::GridFamily;
pub(crate) use marks::Marks;
pub(crate) use operations::{Operations, Progress};
pub(crate) use orders::Order;
pub(crate) use picks::Picks;
pub(crate) use plane::{Spread, points::Points, polygons::Polygons};
pub(crate) use proportions::apportion;
pub(crate) use queries::{Queries, Targets};
pub(crate) use ranges::Ranges;
pub(crate) use second::Second;
pub(crate) use shapes::{Arity, Shape};
pub(crate) use sizes::{Density, Favour, Sizes, Split};
pub(crate) use table::{Family, Table};
pub(crate) use trees::{Direction, EdgeOrder, Labels, Root};
pub(crate) use values::{Numbers, Values};
pub(crate) use word_lists::WordLists;
pub(crate) use words::{Alphabet, Words};
