//! Builds the input that the odometer stands at, for each of its states in turn.

use std::ops::ControlFlow;

use super::lister::{Goal, Halt, Lister, Result, Tally, demand};
use crate::items::kind;
use crate::model::{ItemId, Spec, Step, Value};
use crate::walk::{self, Visitor};

impl Lister<'_> {
    /// Visits each legal input, with the work that it took to find.
    pub(super) fn run(&mut self, visit: &mut dyn FnMut(&Value, u64) -> ControlFlow<()>) -> Result {
        let start = self.built.mark(None);
        loop {
            self.built.rewind(&start);
            self.tally = Tally::default();
            let built = walk::block(self, &self.spec.root);
            let size = self.tally.largest_size.unwrap_or(1);
            match built {
                Ok(()) if matches!(self.goal, Goal::Size(wanted) if size != wanted) => {}
                Ok(()) if visit(&self.built.value, std::mem::take(&mut self.work)).is_break() => {
                    return Err(Halt::Stopped);
                }
                Ok(()) | Err(Halt::DeadEnd) => {}
                Err(halt) => return Err(halt),
            }
            if !self.odometer.advance() {
                return Ok(());
            }
        }
    }
}

impl<'a> Visitor<'a> for Lister<'a> {
    type Stop = Halt;

    fn spec(&self) -> &'a Spec {
        self.spec
    }

    /// While an item is built, the tokens that must follow it count as spent.
    fn around_step(&mut self, step: Step) -> Result {
        self.work += 1;
        let Step::Item(id) = step else {
            return walk::step(self, step);
        };
        self.spend(self.facts[id].tokens_after, 0)?;
        walk::step(self, step)?;
        self.tally.tokens = self
            .tally
            .tokens
            .saturating_sub(self.facts[id].tokens_after);
        Ok(())
    }

    fn item(&mut self, id: ItemId) -> Result {
        kind(&self.spec.items[id]).list(self, id)?;
        self.built.pass(id);
        Ok(())
    }

    fn require(&mut self, index: usize) -> Result {
        demand(self.built.meets(index))
    }

    fn repeat(&mut self, id: ItemId, body: &'a [Step]) -> Result {
        let ([rounds], each) = (self.lengths(id)?, self.facts[id].tokens_per_round);
        self.spend(rounds.saturating_mul(each), rounds)?;
        self.built.number(id, rounds as i64);
        (0..rounds).try_for_each(|_| {
            self.tally.tokens = self.tally.tokens.saturating_sub(each);
            walk::block(self, body)
        })
    }

    fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Result {
        let branch = self
            .odometer
            .choose(branches.len() as u64)
            .ok_or(Halt::DeadEnd)?;
        self.built.number(id, branch as i64);
        walk::block(self, &branches[branch as usize])
    }
}
