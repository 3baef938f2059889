//! `ints` and `reals`: a list of numbers from one range.

use std::collections::HashSet;

use super::kind::*;
use crate::enumerate::candidates::Candidates;
use crate::families::{Order, Values};
use crate::model::Bounds;

/// The range of the elements.
#[derive(Debug)]
struct Array(Range);

pub(super) fn ints(arguments: &mut Arguments) -> Parsed<Item> {
    make(0, arguments)
}

pub(super) fn reals(arguments: &mut Arguments) -> Parsed<Item> {
    make(arguments.digits()?, arguments)
}

fn make(digits: u32, arguments: &mut Arguments) -> Parsed<Item> {
    let (len, range) = (arguments.length(0)?, arguments.range(1, digits)?);
    let distinct = arguments.flag("distinct");
    let mut constraints = vec![drawable(&len, &range)];
    if distinct {
        let values = match range.least {
            Expr::Constant(1) => range.greatest.clone(),
            _ => Expr::binary(Op::Subtract, range.greatest.clone(), range.least.clone()).plus(1),
        };
        let cause = "the range has too few values for them all to be distinct";
        constraints.push(unless_none(&len, (len.at_most(&values), cause)));
    }
    Ok(Item {
        storage: Storage::Numbers,
        lengths: vec![len],
        range: Some(range.clone()),
        digits,
        distinct,
        sorted: arguments.flag("sorted"),
        tokens_each: 1,
        constraints,
        ..item_of(Array(range))
    })
}

impl Kind for Array {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        reader.numbers(id)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        rules::numbers(at, at.range(&self.0))
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.numbers(at.numbers(), at.item.digits)
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Values::ID, Order::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let [len] = sampler.lengths(id)?;
        sampler.numbers(
            id,
            len,
            sampler.bounds(&self.0, sampler.spec.items[id].interval),
        )
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let (item, [len]) = (&lister.spec.items[id], lister.lengths(id)?);
        lister.spend(len, len)?;
        let wanted = if item.distinct { len.max(2) } else { 2 };
        let candidates = match len {
            0 => Candidates::Few(Vec::new()),
            _ => lister.candidates(id, &self.0, item.interval, wanted)?,
        };
        lister.numbers(id, len, &candidates)
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (item, len) = (&rebuilder.spec.items[id], rebuilder.len(id)?);
        let mut elements = rebuilder.select(id, 0, rebuilder.old_numbers(id), len, 0);
        if len > 0 {
            let bounds = rebuilder.new.range(&self.0)?;
            for element in &mut elements {
                *element = bounds.clamp(rebuilder.moved(id, *element));
            }
            if item.distinct {
                replace_repeats(&mut elements, bounds)?;
            }
        }
        if item.sorted {
            elements.sort_unstable();
        }
        rebuilder.new.value.add_numbers(id, elements);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let (item, name) = (&program.spec.items[id], program.list(id));
        if program.redraws() {
            let element = program.within(program.label(id, "x".into()), &self.0);
            if element != "x" {
                program.line(format!("for (ll& x : {name}) x = {element};"));
            }
            if let Some(ends) = program.ends(&self.0).filter(|_| item.distinct) {
                program.line(format!("make_distinct({name}, {ends});"));
            }
            if item.sorted {
                program.line(format!("std::sort({name}.begin(), {name}.end());"));
            }
        }
        let put = Program::put("x", item.digits);
        program.line(format!("for (ll x : {name}) {put}"));
    }

    fn python(&self, item: &Item) -> String {
        let (len, range, digits) = (python::lengths(item), python::range(&self.0), item.digits);
        let [distinct, sorted] = [item.distinct, item.sorted].map(u8::from);
        format!("array({len}, {range}, {digits}, distinct={distinct}, ordered={sorted})")
    }
}

/// Gives each repeated element the plainest value that is unused. `None` if too few are.
fn replace_repeats(elements: &mut [i64], bounds: Bounds) -> Option<()> {
    let mut used = HashSet::new();
    let repeated = Vec::from_iter((0..elements.len()).filter(|&at| !used.insert(elements[at])));
    let plainest = bounds.clamp(0);
    let all = (plainest..=bounds.greatest).chain((bounds.least..plainest).rev());
    let mut unused = all.filter(|number| !used.contains(number));
    for at in repeated {
        elements[at] = unused.next()?;
    }
    Some(())
}
