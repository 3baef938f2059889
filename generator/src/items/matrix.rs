//! `matrix`: rows of integers, each on a line.

use super::kind::*;
use super::rows;
use crate::families::{Cells, Order, Values};
use crate::model::{Bounds, Interval};
use crate::sample::matrices::Square;
use crate::syntax::fail_with;

#[derive(Debug)]
struct Matrix {
    /// Of the elements, except those of a fixed diagonal. The item's own range covers both.
    range: Range,
    symmetric: bool,
    /// Holds one value.
    diagonal: Option<Range>,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (n, m) = (arguments.length(0)?, arguments.length(1)?);
    let (range, symmetric) = (arguments.values(2, 0)?, arguments.flag("symmetric"));
    let diagonal = match arguments.option("diagonal") {
        Some(node) => Some(Range::exactly(arguments.scope.scaled(node, 0)?)),
        None => None,
    };
    if (symmetric || diagonal.is_some()) && n.offset_from(&m) != Some(0) {
        let option = if symmetric { "symmetric" } else { "diagonal" };
        let cause = format!("`{option}` needs a square matrix");
        let help = "give one length twice, as in `matrix(n, n, 1..9, symmetric, diagonal: 0)`";
        return fail_with(&arguments.needed[1].span, cause, help);
    }
    let (drawn, whole) = match &diagonal {
        Some(diagonal) => (n.plus(-1), rows::hull(&range, diagonal)),
        None => (Expr::binary(Op::Min, n.clone(), m.clone()), range.clone()),
    };
    Ok(Item {
        storage: Storage::Numbers,
        lengths: vec![n, m],
        range: Some(Range {
            subset: range.subset.clone(),
            ..whole
        }),
        tokens_each: 1,
        own_lines: true,
        constraints: vec![drawable(&drawn, &range)],
        ..item_of(Matrix {
            range,
            symmetric,
            diagonal,
        })
    })
}

/// The row and the column of each element, in input order.
fn places(len: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..len).map(move |index| (index / columns, index % columns))
}

impl Matrix {
    fn is_fixed(&self, row: usize, column: usize) -> bool {
        self.diagonal.is_some() && row == column
    }

    /// Whether an element is a copy of an earlier one.
    fn is_copy(&self, row: usize, column: usize) -> bool {
        self.symmetric && column < row
    }

    /// The bounds of the element at each place, given a way to evaluate a range.
    fn bounds(
        &self,
        eval: impl Fn(&Range) -> Option<Bounds>,
    ) -> impl Fn(usize, usize) -> Option<Bounds> {
        let usual = eval(&self.range);
        let diagonal = self.diagonal.as_ref().map_or(usual, eval);
        move |row, column| if row == column { diagonal } else { usual }
    }
}

impl Kind for Matrix {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        let item = &reader.built.spec.items[id];
        let place = |row, column| format!("row {row}, column {column} of {}", rules::title(item));
        rows::read(reader, id, place)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let (columns, cells) = (rows::check(at)?, at.numbers());
        let bounds = self.bounds(|range| at.range(range));
        for (index, (row, column)) in places(cells.len(), columns).enumerate() {
            let (cell, r, c) = (cells[index], row + 1, column + 1);
            let what = || format!("row {r}, column {c} of {}", rules::title(at.item));
            if !self.is_fixed(row, column) {
                rules::is_member(at, cell, &self.range, index, what)?;
            }
            rules::in_range(cell, bounds(row, column), 0, index, what)?;
            if self.is_copy(row, column) && cell != cells[column * columns + row] {
                let (title, other) = (rules::title(at.item), cells[column * columns + row]);
                let cause = format!(
                    "{title} is not symmetric: row {r}, column {c} is {cell}, \
                     but row {c}, column {r} is {other}"
                );
                return violation(index, cause);
            }
        }
        Ok(())
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        rows::write(at, printer)
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Values::ID, Order::ID, Cells::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let bounds = self.bounds(|range| sampler.bounds(range, Interval::ANY));
        let (usual, diagonal) = (bounds(0, 1), bounds(0, 0));
        drop(bounds);
        let diagonal = match self.diagonal {
            Some(_) => Some(diagonal.ok_or(DeadEnd::Item(id))?.least),
            None => None,
        };
        let symmetric = self.symmetric;
        let square = Square {
            symmetric,
            diagonal,
        };
        sampler.matrix(id, usual, square)
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let [rows, columns] = lister.lengths(id)?;
        let len = rows.saturating_mul(columns);
        lister.spend(len, rows.max(len))?;
        let (mut cells, columns) = (Vec::new(), columns as usize);
        for (row, column) in places(len as usize, columns) {
            let fixed = self.diagonal.as_ref().filter(|_| row == column);
            cells.push(match self.is_copy(row, column) {
                true => cells[column * columns + row],
                false => lister.element(id, fixed.unwrap_or(&self.range))?,
            });
        }
        lister.built.value.add_numbers(id, cells);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (mut cells, columns) = rows::rebuild(rebuilder, id)?;
        let bounds = self.bounds(|range| rebuilder.new.range(range));
        let members = rebuilder.new.env.domain(&rebuilder.new.value, &self.range);
        for (index, (row, column)) in places(cells.len(), columns).enumerate() {
            cells[index] = match self.is_copy(row, column) {
                true => cells[column * columns + row],
                false if !self.is_fixed(row, column) => members.as_ref()?.clamp(cells[index]),
                false => bounds(row, column)?.clamp(cells[index]),
            };
        }
        drop(bounds);
        rebuilder.new.value.add_numbers(id, cells);
        Some(())
    }

    /// A fixed diagonal has a column of its own, and copies have none. So a look-alike keeps both.
    fn cpp(&self, program: &mut Program, id: ItemId) {
        let (data, mut free, mut fixed) = (&program.data[id], Vec::new(), Vec::new());
        let mut cells = data.values.iter().copied();
        for (&rows, &columns) in data.lengths[0].iter().zip(&data.lengths[1]) {
            let places = places((rows * columns) as usize, columns as usize);
            for ((row, column), cell) in places.zip(&mut cells) {
                if self.is_fixed(row, column) {
                    fixed.push(cell);
                } else if !self.is_copy(row, column) {
                    free.push(cell);
                }
            }
        }
        let name = program.name(id);
        let (rows, columns) = (program.length(id, 0), program.length(id, 1));
        let values = program.column(id, "values", &free);
        let mut cell = program.within(format!("pop({values})"), &self.range);
        if let Some(diagonal) = &self.diagonal {
            let values = program.column(id, "diagonal", &fixed);
            let fixed = program.within(format!("pop({values})"), diagonal);
            cell = format!("row == column ? {fixed} : {cell}");
        }
        if self.symmetric {
            cell = format!("column < row ? {name}[column * width + row] : {cell}");
        }
        program.line(format!(
            "List {name};
            for (ll row = 0, rows = {rows}, width = {columns}; row < rows; row++) {{
                for (ll column = 0; column < width; column++) {{
                    ll cell = {cell};
                    {name}.push_back(cell), put(cell);
                }}
                end_line();
            }}"
        ));
    }

    fn python(&self, item: &Item) -> String {
        let (lengths, usual) = (python::lengths(item), python::range(&self.range));
        let diagonal = self.diagonal.as_ref().map_or(usual.clone(), python::range);
        let symmetric = u8::from(self.symmetric);
        format!("matrix({lengths}, {usual}, {diagonal}, symmetric={symmetric})")
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/matrix.py")]
    }
}
