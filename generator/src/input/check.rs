//! Whether a value that was built or edited in memory is a legal input.

use super::rules::Rules;
use crate::model::{Env, ItemId, Kind, Spec, Value, Visit};

impl Spec {
    pub(crate) fn is_legal(&self, value: &Value) -> bool {
        self.check(value).is_ok()
    }

    /// The first rule that a value breaks. Its columns may hold too few occurrences, or too many.
    pub(crate) fn check(&self, value: &Value) -> Result<(), String> {
        let is_stored = |id: ItemId| !matches!(self.items[id].kind, Kind::Literal(_));
        let end = self.walk(value, &mut |visit, env| match visit {
            Visit::Item { id, occurrence }
                if is_stored(id) && occurrence >= value.occurrences(id) =>
            {
                Err(format!("too few of {}", self.items[id].label()))
            }
            Visit::Item { id, .. } => self.check_next(value, env, id),
            Visit::Require(index) => Rules {
                spec: self,
                value,
                env,
            }
            .requirement(index),
        })?;
        match (0..self.items.len())
            .find(|&id| is_stored(id) && end.next(id) != value.occurrences(id))
        {
            Some(id) => Err(format!("too many of {}", self.items[id].label())),
            None => Ok(()),
        }
    }

    /// Checks only the occurrence of an item that comes next after `env`.
    pub(crate) fn check_next(&self, value: &Value, env: &Env, id: ItemId) -> Result<(), String> {
        let columns = self.items[id].kind.weights().len();
        if columns > 0 && value.all_numbers(id).len() != value.all_edges(id).len() * columns {
            return Err("the weights do not match the edges".to_owned());
        }
        Rules {
            spec: self,
            value,
            env,
        }
        .item(id)
        .map_err(|breach| breach.cause)
    }
}
