//! Writes the loops and branches of a program.

use std::convert::Infallible;

use super::columns::Data;
use super::encoding::Encoding;
use super::program::{Fidelity, Program};
use crate::items::kind;
use crate::model::{ItemId, Spec, Step};
use crate::walk::{self, Visitor};

impl<'a> Program<'a> {
    pub(super) fn write(
        spec: &'a Spec,
        data: &'a [Data],
        encodings: &'a [Encoding],
        fidelity: Fidelity,
    ) -> Self {
        let mut program = Program {
            spec,
            data,
            encodings,
            fidelity,
            columns: Vec::new(),
            body: String::new(),
            depth: 1,
        };
        let Ok(()) = walk::block(&mut program, &spec.root);
        program
    }
}

impl<'a> Visitor<'a> for Program<'a> {
    type Stop = Infallible;

    fn spec(&self) -> &'a Spec {
        self.spec
    }

    fn around_step(&mut self, step: Step) -> Result<(), Infallible> {
        self.with_pools(step, |program| walk::step(program, step))
    }

    fn item(&mut self, id: ItemId) -> Result<(), Infallible> {
        kind(&self.spec.items[id]).cpp(self, id);
        if self.spec.items[id].ends_line {
            self.line("end_line();");
        }
        Ok(())
    }

    /// A number meets its conditions where it is declared. This only remembers a round's key.
    fn require(&mut self, index: usize) -> Result<(), Infallible> {
        if let Some((_, set, key)) = self.keys_of(index) {
            self.line(format!("{set}.insert({key});"));
        }
        Ok(())
    }

    fn repeat(&mut self, id: ItemId, body: &'a [Step]) -> Result<(), Infallible> {
        self.declare_keys(id);
        let (done, count) = (self.name(id), self.length(id, 0));
        self.line(format!(
            "for (ll {done} = 0, {done}_end = {count}; {done} < {done}_end; {done}++) {{"
        ));
        walk::block(self, body).map(|()| self.line("}"))
    }

    fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Result<(), Infallible> {
        let (name, branch) = (
            self.name(id),
            self.next(id, "values", &self.data[id].values),
        );
        self.line(format!("ll {name} = {branch};"));
        self.declare_keys(id);
        self.guard_branches(id, branches);
        for (index, steps) in branches.iter().enumerate() {
            let before = if index == 0 { "" } else { "} else " };
            self.line(format!("{before}if ({name} == {index}) {{"));
            walk::block(self, steps)?;
        }
        self.line("}");
        Ok(())
    }
}
