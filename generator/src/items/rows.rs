//! What matrices, points and polygons share: lines that each hold the same count of integers.

use super::kind::*;

/// Reads the rows. `place` names a number by its row and its column, which count from 1.
pub(super) fn read(reader: &mut Reader, id: ItemId, place: impl Fn(u64, u64) -> String) -> Scanned {
    let [rows, columns] = reader.lengths(id)?;
    let mut cells = Vec::with_capacity(reader.reserve(rows.saturating_mul(columns))?);
    for row in 1..=rows {
        let start = reader.scanner.at;
        for column in 1..=columns {
            let wanted = || format!("an integer ({})", place(row, column));
            cells.push(reader.scanner.number(0, &wanted)?);
        }
        reader.scanner.end_line()?;
        reader.count_if_empty(start)?;
    }
    reader.built.value.add_numbers(id, cells);
    Ok(())
}

/// Checks the count of numbers. Returns how many are in a row.
pub(super) fn check(at: &Occurrence) -> Checked<usize> {
    let [rows, columns] = rules::lengths(at)?;
    rules::length_is(at, at.len(), rows.saturating_mul(columns))?;
    Ok(columns as usize)
}

pub(super) fn write(at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
    let (cells, rows) = (at.numbers(), at.lengths().map_or(0, |[rows]| rows as usize));
    let width = cells.len() / rows.max(1);
    for row in 0..rows {
        printer.numbers(&cells[row * width..][..width], 0)?;
        printer.end_line();
    }
    Ok(())
}

/// The numbers that an edit leaves, not yet within their range, and how many are in a row.
pub(super) fn rebuild(rebuilder: &mut Rebuilder, id: ItemId) -> Option<(Vec<i64>, usize)> {
    let old_width = rebuilder
        .old_lengths(id)
        .map_or(1, |[_, width]| width.max(1));
    let old_rows = Vec::from_iter(rebuilder.old_numbers(id).chunks(old_width as usize));
    let [rows, columns] = rebuilder.new.lengths(id)?;
    rebuilder.reserve(rows.saturating_mul(columns.max(1)))?;
    let mut cells = Vec::new();
    for row in rebuilder.select(id, 0, &old_rows, rows as usize, &[]) {
        let kept = rebuilder.select(id, 1, row, columns as usize, 0);
        cells.extend(kept.into_iter().map(|cell| rebuilder.moved(id, cell)));
    }
    Some((cells, columns as usize))
}

/// The narrowest range that contains both.
pub(super) fn hull(one: &Range, other: &Range) -> Range {
    let outer = |op: Op, one: &Expr, other: &Expr| match one == other {
        true => one.clone(),
        false => Expr::binary(op, one.clone(), other.clone()),
    };
    Range::new(
        outer(Op::Min, &one.least, &other.least),
        outer(Op::Max, &one.greatest, &other.greatest),
    )
}
