//! The verdicts of a judge.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What became of a solution. Displayed and serialized as `AC`, `WA`, `TLE`, `MLE`, `RE`, `OLE` or `CE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    /// The output is right.
    #[serde(rename = "AC")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// It used too much CPU time, or waited for too long.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// It used, or asked for, too much memory.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// It crashed, or exited with a code other than 0.
    #[serde(rename = "RE")]
    RuntimeError,
    /// It wrote too much.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// It does not compile.
    #[serde(rename = "CE")]
    CompileError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::RuntimeError => "RE",
            Verdict::OutputLimit => "OLE",
            Verdict::CompileError => "CE",
        })
    }
}
