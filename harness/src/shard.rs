//! Splitting numbered work between machines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Part K of N: the items whose number leaves the remainder K - 1. Written `K/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    part: u32,
    parts: u32,
}

impl Shard {
    /// All of the work.
    pub const WHOLE: Shard = Shard { part: 1, parts: 1 };

    /// K, from 1.
    pub fn part(self) -> u32 {
        self.part
    }

    /// N.
    pub fn parts(self) -> u32 {
        self.parts
    }

    /// Whether the item with this number, from 0, belongs to this part.
    pub(crate) fn owns(self, item: u64) -> bool {
        item % u64::from(self.parts) == u64::from(self.part - 1)
    }

    /// The number of this part's item `k`, from 0.
    pub(crate) fn item(self, k: u64) -> u64 {
        k * u64::from(self.parts) + u64::from(self.part - 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
        match numbers {
            Some((part, parts)) if (1..=parts).contains(&part) && parts <= 100_000 => {
                Ok(Shard { part, parts })
            }
            _ => Err("expected K/N with 1 <= K <= N <= 100000, such as 2/4".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}
