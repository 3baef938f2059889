//! What a run may use: time, memory and output.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

const UNITS: [(&str, u64); 4] = [
    ("GiB", 1 << 30),
    ("MiB", 1 << 20),
    ("KiB", 1 << 10),
    ("B", 1),
];

/// A number of bytes. Parses from `256M`, `1.5G`, `256MiB` or `256` (MiB); every unit is binary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct ByteSize(pub u64);

impl ByteSize {
    /// That many mebibytes.
    pub const fn mib(count: u64) -> ByteSize {
        ByteSize(count.saturating_mul(1 << 20))
    }

    /// This size in whole kibibytes.
    pub const fn kib(self) -> u64 {
        self.0 >> 10
    }
}

impl FromStr for ByteSize {
    type Err = String;

    fn from_str(text: &str) -> Result<ByteSize, String> {
        let refusal = || format!("{text:?} is not a size from 1B to 1024G, such as 256M or 1G");
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        let unit: u64 = match text.trim()[number.len()..].to_lowercase().as_str() {
            "b" => 1,
            "k" | "kb" | "kib" => 1 << 10,
            "" | "m" | "mb" | "mib" => 1 << 20,
            "g" | "gb" | "gib" => 1 << 30,
            _ => return Err(refusal()),
        };
        let bytes = number.trim().parse::<f64>().map_err(|_| refusal())? * unit as f64;
        if (1.0..=(1u64 << 40) as f64).contains(&bytes) {
            Ok(ByteSize(bytes as u64))
        } else {
            Err(refusal())
        }
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fitting = UNITS.into_iter().find(|&(_, unit)| self.0 >= unit);
        let (name, unit) = fitting.unwrap_or(("B", 1));
        let decimals = usize::from(!self.0.is_multiple_of(unit));
        f.pad(&format!(
            "{:.decimals$} {name}",
            self.0 as f64 / unit as f64
        ))
    }
}

/// The limits of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Limits {
    /// User plus system CPU time, of all threads and children. The wall-clock backstop derives from it.
    pub time: Duration,
    /// Peak resident memory. The stack may take all of it.
    pub memory: ByteSize,
    /// The size of standard output, and of each collected file.
    pub output: ByteSize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            time: Duration::from_secs(2),
            memory: ByteSize::mib(256),
            output: ByteSize::mib(64),
        }
    }
}

impl Limits {
    /// The cap on standard error and on any one file. A small output limit does not lower it,
    /// because debugging output is no fault.
    pub(crate) fn file_size(&self) -> ByteSize {
        self.output.max(ByteSize::mib(64))
    }
}

/// What a runtime may use beyond the limits, for costs that are not the program's own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// Multiplies both the time and the memory limit.
    pub(crate) factor: u32,
    pub(crate) memory: ByteSize,
}

impl Allowance {
    pub(crate) const NONE: Allowance = Allowance {
        factor: 1,
        memory: ByteSize(0),
    };

    pub(crate) fn widen(self, limits: &Limits) -> Limits {
        let memory = limits.memory.0.saturating_mul(self.factor.into());
        Limits {
            time: limits.time.saturating_mul(self.factor),
            memory: ByteSize(memory.saturating_add(self.memory.0)),
            output: limits.output,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ByteSize;

    #[test]
    fn sizes_parse_as_people_type_them() {
        for text in [
            "256", "256M", "256m", "256 MB", "256MiB", "0.25G", "262144k",
        ] {
            assert_eq!(text.parse(), Ok(ByteSize::mib(256)), "{text}");
        }
        for text in ["", "M", "0", "-1M", "nan", "1e30G", "5 parsecs", "1é"] {
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_show_a_decimal_only_when_inexact() {
        let shown = [0, 1023, 256 << 20, 3_565_158].map(|bytes| ByteSize(bytes).to_string());
        assert_eq!(shown, ["0 B", "1023 B", "256 MiB", "3.4 MiB"]);
    }
}
