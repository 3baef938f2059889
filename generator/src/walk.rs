//! The one traversal of a spec's blocks. Every job that goes through an input is a [`Visitor`].

use std::convert::Infallible;

use crate::model::{Env, ItemId, Occurrence, Spec, Step, Storage, Value};

/// Something that goes through the steps of a spec in input order, until a method fails.
pub(crate) trait Visitor<'a>: Sized {
    type Stop;

    fn spec(&self) -> &'a Spec;

    /// An item that is not a repeat or an either.
    fn item(&mut self, id: ItemId) -> Result<(), Self::Stop>;

    /// The requirement with this index.
    fn require(&mut self, index: usize) -> Result<(), Self::Stop>;

    /// Decides the rounds of a repeat, and calls [`block`] for each.
    fn repeat(&mut self, id: ItemId, body: &'a [Step]) -> Result<(), Self::Stop>;

    /// Decides the branch of an either, and calls [`block`] for it.
    fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Result<(), Self::Stop>;

    /// Override this to do something before or after every step.
    #[inline]
    fn around_step(&mut self, next: Step) -> Result<(), Self::Stop> {
        step(self, next)
    }
}

/// Visits one run of a block. The parser limits how deep blocks nest, so this recursion is safe.
pub(crate) fn block<'a, V: Visitor<'a>>(visitor: &mut V, steps: &[Step]) -> Result<(), V::Stop> {
    steps.iter().try_for_each(|&step| visitor.around_step(step))
}

#[inline]
pub(crate) fn step<'a, V: Visitor<'a>>(visitor: &mut V, step: Step) -> Result<(), V::Stop> {
    let (id, item) = match step {
        Step::Require(index) => return visitor.require(index),
        Step::Item(id) => (id, &visitor.spec().items[id]),
    };
    match item.storage {
        Storage::Rounds => visitor.repeat(id, &item.blocks[0]),
        Storage::Branch => visitor.either(id, &item.blocks),
        _ => visitor.item(id),
    }
}

/// Follows the rounds and branches that a value records.
struct Replay<'a, F> {
    spec: &'a Spec,
    value: &'a Value,
    env: &'a mut Env,
    visit: F,
}

impl<'a, E, F: FnMut(Step, &Env) -> Result<(), E>> Visitor<'a> for Replay<'a, F> {
    type Stop = E;

    fn spec(&self) -> &'a Spec {
        self.spec
    }

    #[inline]
    fn item(&mut self, id: ItemId) -> Result<(), E> {
        (self.visit)(Step::Item(id), self.env)?;
        self.env.pass(self.spec, self.value, id);
        Ok(())
    }

    fn require(&mut self, index: usize) -> Result<(), E> {
        (self.visit)(Step::Require(index), self.env)
    }

    fn repeat(&mut self, id: ItemId, body: &'a [Step]) -> Result<(), E> {
        self.item(id)?;
        let rounds = self.value.number(id, self.env.latest(id)) as u64;
        (0..rounds).try_for_each(|_| block(self, body))
    }

    fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Result<(), E> {
        self.item(id)?;
        let branch = self.value.number(id, self.env.latest(id));
        block(self, &branches[branch as usize])
    }
}

impl Spec {
    /// Visits one run of a block in a value, starting at `env`. `visit` gets each step and the
    /// position just before it. A repeat or an either comes before the items in it.
    ///
    /// The value need not be legal, but it must hold every occurrence that its rounds imply.
    pub(crate) fn replay<E>(
        &self,
        steps: &[Step],
        value: &Value,
        env: &mut Env,
        visit: impl FnMut(Step, &Env) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut replay = Replay {
            spec: self,
            value,
            env,
            visit,
        };
        block(&mut replay, steps)
    }

    /// Visits every occurrence of every item in input order, until `visit` fails.
    pub(crate) fn try_each<E>(
        &self,
        value: &Value,
        mut visit: impl FnMut(&Occurrence) -> Result<(), E>,
    ) -> Result<(), E> {
        let visit = |step, env: &Env| match step {
            Step::Item(id) => visit(&env.upcoming(self, value, id)),
            Step::Require(_) => Ok(()),
        };
        self.replay(&self.root, value, &mut Env::new(self), visit)
    }

    pub(crate) fn each(&self, value: &Value, mut visit: impl FnMut(&Occurrence)) {
        let Ok(()) = self.try_each::<Infallible>(value, |at| {
            visit(at);
            Ok(())
        });
    }
}
