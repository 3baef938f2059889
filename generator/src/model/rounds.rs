//! Conditions between the rounds of a repeat: `distinct(x, y)` and `sorted(x)`.
//!
//! Such a condition stands inside its repeat. It compares this round's key with those before it.

use std::rc::Rc;

use super::{Env, Expr, ItemId, Storage, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Across {
    pub(crate) rule: RoundRule,
    pub(crate) terms: Vec<Term>,
    /// The total that counts the keys so far, this one included.
    pub(crate) count: usize,
    /// Below `Spec::round_rules`. No two in a spec share it.
    pub(crate) slot: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RoundRule {
    Distinct,
    Sorted,
}

/// One part of a key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Number(Expr),
    /// All letters or elements of an item.
    List(ItemId, Storage),
}

/// The terms of one round. Keys compare term by term, and lists in dictionary order.
pub(crate) type Key = Rc<[i128]>;

/// The keys of the rounds so far. All copies of an [`Env`] share it. A check of round r first drops
/// the keys from round r on, so going back to an earlier position needs no care.
#[derive(Debug, Default)]
pub(crate) struct SeenKeys {
    keys: Vec<Key>,
    /// The round of each key, from 1. It is never iterated over.
    rounds: foldhash::HashMap<Key, usize>,
}

impl SeenKeys {
    /// The earlier round that forbids this key in `round`, if any.
    pub(crate) fn conflict(
        &mut self,
        rule: RoundRule,
        round: usize,
        key: &[i128],
    ) -> Option<usize> {
        for dropped in self.keys.drain(self.keys.len().min(round - 1)..) {
            self.rounds.remove(&dropped);
        }
        match rule {
            RoundRule::Distinct => self.rounds.get(key).copied(),
            RoundRule::Sorted => (**self.keys.last()? > *key).then_some(self.keys.len()),
        }
    }
}

impl Env {
    pub(crate) fn key(&self, value: &Value, across: &Across) -> Option<Key> {
        let mut key = Vec::new();
        for term in &across.terms {
            match *term {
                Term::Number(ref expr) => key.push(self.eval(value, expr)?),
                Term::List(id, storage) => {
                    let at = self.latest(id);
                    match storage {
                        Storage::Numbers => {
                            key.extend(value.numbers(id, at).iter().map(|&x| i128::from(x)))
                        }
                        _ => key.extend(value.text(id, at).iter().map(|&x| i128::from(x))),
                    }
                    key.push(i128::MIN);
                }
            }
        }
        Some(key.into())
    }

    /// Checks this round's key, and remembers it. The error is the earlier round that forbids it.
    pub(crate) fn add_key(&self, value: &Value, across: &Across) -> Option<Result<(), usize>> {
        let key = self.key(value, across)?;
        let round = self.eval(value, &Expr::Total(across.count))? as usize;
        let mut seen = self.seen_keys(across);
        if let Some(earlier) = seen.conflict(across.rule, round, &key) {
            return Some(Err(earlier));
        }
        if across.rule == RoundRule::Distinct {
            seen.rounds.insert(key.clone(), round);
        }
        seen.keys.push(key);
        Some(Ok(()))
    }
}
