//! Programs that work where hackwood is not installed: generators in C++, and validators in Python.

pub(crate) mod cpp;
pub(crate) mod python;
