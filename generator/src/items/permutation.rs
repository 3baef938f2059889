//! `permutation`: the numbers `base..base + len` in some order.

use super::kind::*;
use crate::enumerate::candidates::Candidates;
use crate::families::Order;
use crate::graph::NONE;
use crate::model::{Bounds, Interval};

#[derive(Debug)]
struct Permutation {
    base: i64,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (len, base) = (arguments.length(0)?, arguments.base()?);
    Ok(Item {
        storage: Storage::Numbers,
        lengths: vec![len],
        base,
        distinct: true,
        tokens_each: 1,
        ..item_of(Permutation { base: base.into() })
    })
}

impl Permutation {
    fn bounds(&self, len: u64) -> Option<Bounds> {
        let base = self.base.into();
        Bounds::of(Interval::new(base, base + i128::from(len) - 1))
    }

    /// Replaces each element by the next one in its cycle of `old` whose index is kept.
    fn splice_cycles(&self, elements: &mut [i64], old: &[i64], image: &[u32]) {
        let index = |number: i64| usize::try_from(number.checked_sub(self.base)?).ok();
        // The stretches between kept indices are disjoint, so this is enough for a permutation.
        let mut steps = 2 * old.len();
        for element in elements {
            while let Some(at) = index(*element).filter(|&at| at < old.len().min(image.len()))
                && steps > 0
            {
                steps -= 1;
                if image[at] != NONE {
                    *element = image[at].into();
                    break;
                }
                *element = old[at];
            }
        }
    }
}

impl Kind for Permutation {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        reader.numbers(id)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        rules::numbers(at, self.bounds(at.len()))
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.numbers(at.numbers(), 0)
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Order::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let [len] = sampler.lengths(id)?;
        sampler.numbers(id, len, self.bounds(len))
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let [len] = lister.lengths(id)?;
        lister.spend(len, len)?;
        let none = Candidates::Few(Vec::new());
        lister.numbers(id, len, &self.bounds(len).map_or(none, Candidates::All))
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (old, len) = (rebuilder.old_numbers(id), rebuilder.len(id)?);
        let mut elements = rebuilder.select(id, 0, old, len, i64::MAX);
        if let (Some((selection, 0)), true) =
            (rebuilder.selection(id, 0), rebuilder.edit.as_indices)
        {
            self.splice_cycles(&mut elements, old, &selection.image);
        }
        // Any numbers become their ranks. Equal ones rank from left to right.
        let mut order = Vec::from_iter(0..len);
        order.sort_by_key(|&at| elements[at]);
        order
            .into_iter()
            .zip(self.base..)
            .for_each(|(at, rank)| elements[at] = rank);
        rebuilder.new.value.add_numbers(id, elements);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let name = program.list(id);
        if program.redraws() {
            program.line(format!("{name} = ranks({name}, {});", self.base));
        }
        program.line(format!("for (ll x : {name}) put(x);"));
    }

    fn python(&self, item: &Item) -> String {
        format!("permutation({}, {})", python::lengths(item), self.base)
    }
}
