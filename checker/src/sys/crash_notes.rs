//! The lines that the shim adds to standard error, to say why a program had a segmentation fault.
//! The shim is compiled with this file too.

pub(crate) const STACK_OVERFLOW: &str = "\nhackwood: stack overflow\n";
pub(crate) const FAILED_ALLOCATION: &str = "\nhackwood: crash after a failed allocation\n";
/// The fault had neither cause. The user never sees this line.
pub(crate) const UNRELATED_FAULT: &str = "\nhackwood: unrelated fault\n";
