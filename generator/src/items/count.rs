//! A count that the input does not give: that of `repeat 1..100`, or of `ints(1..100, 1..9)`.

use super::kind::*;

#[derive(Debug)]
struct Count {
    range: Range,
    /// It counts the rounds of a repeat, and not the tokens on the rest of its line.
    of_rounds: bool,
}

pub(crate) fn count(range: Range, of_rounds: bool) -> Item {
    Item {
        keyword: if of_rounds {
            "number of rounds"
        } else {
            "number of elements"
        },
        storage: Storage::Number,
        range: Some(range.clone()),
        constraints: vec![not_empty(&range)],
        ..item_of(Count { range, of_rounds })
    }
}

impl Kind for Count {
    /// A repeat corrects its count once it has read its rounds.
    fn read(&self, Reader { built, scanner, .. }: &mut Reader, id: ItemId) -> Scanned {
        let least = built.range(&self.range).map_or(0, |bounds| bounds.least);
        let count = match self.of_rounds {
            true => least,
            false => scanner.tokens_on_line(least > 0) as i64,
        };
        built.value.push_number(id, count);
        Ok(())
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let bounds = rules::variable_bounds(at, &self.range);
        rules::in_range(at.number(), bounds, 0, 0, || rules::title(at.item))
    }

    fn write(&self, _: &Occurrence, _: &mut Printer) -> io::Result<()> {
        Ok(())
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        Vec::new()
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let count = sampler.variable(id, &self.range)?;
        sampler.built.value.push_number(id, count);
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let count = lister.variable(id, &self.range)?;
        lister.built.value.push_number(id, count);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        rebuilder.add_number(id, &self.range)
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        program.number(id, &self.range);
    }

    fn python(&self, _: &Item) -> String {
        match self.of_rounds {
            true => python::range(&self.range),
            false => format!("words_left({})", python::range(&self.range)),
        }
    }
}
