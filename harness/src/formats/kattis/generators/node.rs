//! A YAML value whose keys may be null or numbers, as the names of tests are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::formats::kattis::settings::scalar;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Node {
    Map(Map),
    List(Vec<Node>),
    Scalar(Value),
}

pub(super) type Map = BTreeMap<Key, Node>;

/// A null key is empty.
#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(from = "Value")]
pub(super) struct Key(pub(super) String);

impl From<Value> for Key {
    fn from(value: Value) -> Key {
        Key(scalar(&value).unwrap_or_default())
    }
}

impl Default for Node {
    fn default() -> Node {
        Node::Scalar(Value::Null)
    }
}

impl Node {
    /// The value under this key, even if that is null.
    pub(super) fn entry(&self, key: &str) -> Option<&Node> {
        match self {
            Node::Map(map) => map.get(&Key(key.into())),
            _ => None,
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).filter(|node| !node.is_null())
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self, Node::Scalar(Value::Null))
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Node::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    /// The text of a string, number or truth value.
    pub(super) fn word(&self) -> Option<String> {
        match self {
            Node::Scalar(value) => scalar(value),
            _ => None,
        }
    }

    pub(super) fn integer(&self) -> Option<i64> {
        match self {
            Node::Scalar(value) => value.as_i64(),
            _ => None,
        }
    }

    /// The elements of a list. Any other value stands for a list of itself.
    pub(super) fn items(&self) -> &[Node] {
        match self {
            Node::List(items) => items,
            other => std::slice::from_ref(other),
        }
    }

    /// The keys and values of a map, by key.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&str, &Node)> {
        let map = match self {
            Node::Map(map) => Some(map),
            _ => None,
        };
        let pairs = map.into_iter().flatten();
        pairs.map(|(key, node)| (key.0.as_str(), node))
    }

    pub(super) fn to_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}
