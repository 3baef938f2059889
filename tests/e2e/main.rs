//! End-to-end tests: the binary, run as a user runs it.

mod builtin;
mod comparing;
mod desk;
mod hacking;
mod manual;
mod own_tools;
mod packages;
mod saved_files;
mod shrinking;
mod stressing;
mod verify;
