//! Inputs as bytes: reading them, writing them, and the rules that make one legal.

mod check;
mod edge_rules;
mod either;
mod read;
mod rules;
mod scanner;
#[cfg(test)]
mod tests;
mod write;

/// How closely an input's layout must follow its spec. Bounds and conditions hold either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Single spaces, a line feed after every line, and numbers without `+` or leading zeros.
    Strict,
    /// Any whitespace between tokens, after an optional UTF-8 byte-order mark.
    AnyWhitespace,
}

/// Why an input is not legal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct InputError {
    /// Counted from 1.
    pub line: usize,
    /// In bytes, counted from 1.
    pub column: usize,
    /// What is wrong there, in printable text.
    pub cause: String,
}
