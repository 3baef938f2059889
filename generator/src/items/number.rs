//! One integer, such as `n: 1..2e5`, or one real.

use super::kind::*;
use crate::families::{Numbers, Order, Queries, Ranges, Values};
use crate::input::reader::a_number;
use crate::model::Meaning;

#[derive(Debug)]
struct Number {
    range: Range,
    digits: u32,
}

pub(crate) fn number(range: Range, digits: u32) -> Item {
    Item {
        keyword: "integer",
        storage: Storage::Number,
        range: Some(range.clone()),
        digits,
        tokens_each: 1,
        constraints: vec![not_empty(&range)],
        ..item_of(Number { range, digits })
    }
}

pub(super) fn real(arguments: &mut Arguments) -> Parsed<Item> {
    let digits = arguments.digits()?;
    Ok(number(arguments.values(0, digits)?, digits))
}

impl Kind for Number {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        let wanted = || match &reader.built.spec.items[id].name {
            Some(name) => format!("{} ({name})", a_number(self.digits)),
            None => a_number(self.digits).to_owned(),
        };
        let number = reader.scanner.number(self.digits, &wanted)?;
        reader.built.value.push_number(id, number);
        Ok(())
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let bounds = rules::variable_bounds(at, &self.range);
        rules::is_member(at, at.number(), &self.range, 0, || rules::title(at.item))?;
        rules::in_range(at.number(), bounds, self.digits, 0, || {
            rules::title(at.item)
        })
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.number(at.number(), self.digits)
    }

    fn choices(&self, item: &Item, plan: &ItemPlan) -> Vec<usize> {
        let mut choices = match plan.repeat {
            _ if plan.is_size => return Vec::new(),
            _ if plan.earlier_tree.is_some() => return vec![Queries::ID],
            None => vec![Numbers::ID],
            Some(_) if item.meaning == Meaning::Plain => vec![Values::ID, Order::ID],
            Some(_) => Vec::new(),
        };
        choices.extend(plan.is_position.then_some(Ranges::ID));
        choices
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        sampler.reserve(1)?;
        let number = sampler.variable(id, &self.range)?;
        sampler.built.value.push_number(id, number);
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        lister.spend(1, 0)?;
        let number = lister.variable(id, &self.range)?;
        lister.built.value.push_number(id, number);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        rebuilder.add_number(id, &self.range)
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        program.number(id, &self.range);
        program.line(Program::put(&program.name(id), self.digits));
    }

    fn python(&self, _: &Item) -> String {
        format!("number({}, {})", python::range(&self.range), self.digits)
    }

    fn first_token(&self) -> Option<FirstToken<'_>> {
        match self.range.exact()? {
            Expr::Constant(number) if self.digits == 0 => Some(FirstToken::Integer(*number)),
            _ => None,
        }
    }
}
