//! End-to-end tests: the binary, run as a user runs it.

mod background;
mod builtin;
mod comparing;
mod completing;
mod desk;
mod drawing;
mod hacking;
mod listening;
mod manual;
mod own_tools;
mod packages;
mod reporting;
mod saved_files;
mod shrinking;
mod stressing;
mod verify;
mod watching;
