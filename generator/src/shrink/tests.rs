//! Exact minima, and the promises that every candidate keeps.
