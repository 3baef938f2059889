//! An integer that follows from the input: a round's index, or a `let` at one place.

use super::kind::*;
use crate::model::{Builder, COMPUTED, Interval};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Role {
    /// The index of this repeat.
    Index(ItemId),
    Declare,
    /// A new value for the `let` that this item declared.
    Assign(ItemId),
    /// The current value of the `let` that this item declared.
    Load(ItemId),
}

#[derive(Debug)]
struct Computed {
    role: Role,
    value: Expr,
}

/// `range` holds every value that it can have.
pub(crate) fn computed(role: Role, value: Expr, range: Range) -> Item {
    Item {
        keyword: if matches!(role, Role::Index(_)) {
            "index"
        } else {
            "let"
        },
        storage: Storage::Computed,
        range: Some(range),
        ..item_of(Computed { role, value })
    }
}

impl Computed {
    fn eval(&self, at: &Occurrence) -> Option<i64> {
        let value = Interval::exactly(at.env.eval(at.value, &self.value)?);
        (value.intersect(COMPUTED) == value).then_some(value.least as i64)
    }

    fn push(&self, built: &mut Builder, id: ItemId) -> Option<i64> {
        let value = self.eval(&built.upcoming(id))?;
        built.value.push_number(id, value);
        Some(value)
    }
}

impl Kind for Computed {
    /// If it has no value, `check` says so.
    fn read(&self, Reader { built, .. }: &mut Reader, id: ItemId) -> Scanned {
        if self.push(built, id).is_none() {
            built.value.push_number(id, 0);
        }
        Ok(())
    }

    fn check(&self, at: &Occurrence) -> Checked {
        if self.eval(at) != Some(at.number()) {
            let name = at.item.label();
            return violation(
                0,
                format!("{name} is undefined here, or passes the limit of 4e18"),
            );
        }
        Ok(())
    }

    fn write(&self, _: &Occurrence, _: &mut Printer) -> io::Result<()> {
        Ok(())
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        Vec::new()
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let value = self.push(&mut sampler.built, id).ok_or(DeadEnd::Item(id))?;
        sampler.assign(id, value.into());
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        lister::demand(self.push(&mut lister.built, id).is_some())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        self.push(&mut rebuilder.new, id).map(drop)
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let name = program.name(id);
        let value = match self.role {
            Role::Index(repeat) => {
                let first = program.spec.items[id]
                    .range
                    .as_ref()
                    .map(|range| &range.least);
                let first = first.and_then(|first| program.expression(first));
                first.map(|first| format!("{first} + {}", program.name(repeat)))
            }
            Role::Load(declared) => Some(format!("{}_now", program.name(declared))),
            Role::Declare | Role::Assign(_) => program.expression(&self.value),
        };
        let value = value.unwrap_or_else(|| program.next_value(id));
        program.line(format!("ll {name} = {value};"));
        program.line(match self.role {
            Role::Declare => format!("ll {name}_now = {name};\n(void){name}_now;"),
            Role::Assign(declared) => format!("{}_now = {name};", program.name(declared)),
            Role::Index(_) | Role::Load(_) => format!("(void){name};"),
        });
    }

    fn python(&self, _: &Item) -> String {
        format!("computed({})", python::expression(&self.value))
    }
}
