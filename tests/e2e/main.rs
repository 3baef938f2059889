//! End-to-end tests: the binary, run as a user runs it. Those for every system are in `tests/systems.rs`.
#![cfg(target_os = "linux")]

mod background;
mod blame;
mod builtin;
mod caching;
mod cms;
mod comparing;
mod completing;
mod contest_loop;
mod contests;
mod desk;
mod drawing;
mod evidence;
mod false_verdicts;
mod forks;
mod generating;
mod groups;
mod guessing;
mod hacking;
#[cfg(target_arch = "x86_64")]
mod inside;
mod interacting;
mod judge_rules;
mod kattis_data;
mod kattis_programs;
mod languages;
mod layers;
mod library_checker;
mod listening;
mod local_code;
mod manual;
mod mutants;
mod old_toolchains;
mod own_tools;
mod packages;
mod passes;
mod polygon;
mod reporting;
#[cfg(target_arch = "x86_64")]
mod resets;
mod running;
mod sandbox;
mod saved_files;
mod scoring;
mod shrinking;
mod skipped_answers;
mod stressing;
mod subtasks;
mod trial;
mod ulimits;
mod verify;
mod watching;
mod writing_packages;
