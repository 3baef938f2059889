//! Builds programs, runs them under limits in a sandbox, and compares their output.
