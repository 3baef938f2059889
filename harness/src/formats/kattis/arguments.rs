//! The forms in which a group gives arguments to its validators.

use serde::Deserialize;
use serde_json::Value;

use super::settings::{Words, scalar};
use crate::problem::NamedArgs;

/// The legacy format may name the one output validator that judges a group.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct CheckerArgs {
    pub(super) name: Option<String>,
    pub(super) words: Words,
}

impl TryFrom<Value> for CheckerArgs {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<CheckerArgs, &'static str> {
        let Value::Object(mut keys) = value else {
            let words = Words::from_value(value)?;
            return Ok(CheckerArgs { name: None, words });
        };
        let name = keys.remove("name").as_ref().and_then(scalar);
        let flags = keys.remove("flags").filter(|flags| !flags.is_null());
        if !keys.is_empty() {
            return Err("expected a string, a list of strings, or the keys `name` and `flags`");
        }
        let words = flags.map(Words::from_value).transpose()?;
        Ok(CheckerArgs {
            name,
            words: words.unwrap_or_default(),
        })
    }
}

/// The arguments for all validators, and those for single ones.
pub(super) fn validator_args(value: Value) -> Result<(Vec<String>, NamedArgs), &'static str> {
    let Value::Object(mut named) = value else {
        return Ok((Words::from_value(value)?.0, NamedArgs::new()));
    };
    // The legacy format names its one validator as `{name: ..., flags: ...}`.
    if let (Some(Value::String(name)), Some(flags)) = (named.get("name"), named.get("flags")) {
        named = [(name.clone(), flags.clone())].into_iter().collect();
    }
    let each = named
        .into_iter()
        .map(|(name, args)| Ok((name, Words::from_value(args)?.0)));
    Ok((Vec::new(), each.collect::<Result<_, &str>>()?))
}
