//! End-to-end tests: the binary, run as a user runs it.

mod background;
mod builtin;
mod caching;
mod comparing;
mod completing;
mod desk;
mod drawing;
mod false_verdicts;
mod forks;
mod hacking;
mod languages;
mod listening;
mod manual;
mod own_tools;
mod packages;
mod polygon;
mod reporting;
mod running;
mod sandbox;
mod saved_files;
mod shrinking;
mod stressing;
mod trial;
mod verify;
mod watching;
mod writing_packages;
