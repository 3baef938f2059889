//! Writes a look-alike of a column that is too irregular to write exactly. It has the same values if
//! they fit, or else a similar distribution; and the same order if that fits, or else a random one.

use super::columns::Column;
use super::{code, pattern};

/// Bytes in which any column can be redrawn.
pub(super) const ENOUGH: usize = 1600;
/// The spread of values is matched in this many parts.
const QUANTILES: usize = 12;

/// What takes the place of noise.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Noise {
    Alike,
    /// The commonest value throughout, which meets conditions that random values would break.
    Commonest,
    /// Alike, and with exactly the same sum, for an input in which one number was tuned.
    SameSum,
}

pub(super) fn like(column: &Column, noise: Noise, room: usize) -> String {
    let (name, data) = (&column.name, &column.data);
    if let Some(offsets) = offsets_from_index(column) {
        let add_index = format!("    for (size_t i = 0; i < {name}.size(); i++) {name}[i] += i;\n");
        return like(&offsets, noise, room.saturating_sub(add_index.len())) + &add_index;
    }
    let mut order = Vec::from_iter(0..data.len());
    order.sort_by_key(|&at| data[at]);
    let sorted = Column::of_numbers(name, order.iter().map(|&at| data[at]).collect());
    let runs = Vec::from_iter(sorted.data.chunk_by(|a, b| a == b));
    if noise == Noise::Commonest
        && !column.structural
        && let Some(run) = runs.iter().max_by_key(|run| run.len())
    {
        let (count, commonest) = (data.len(), code::number(run[0]));
        return format!("    add_copies({name}, {count}, {commonest});\n");
    }

    let values = pattern::fit(&sorted, room * 3 / 4).unwrap_or_else(|| spread(name, &runs));
    if data.is_sorted() {
        return values;
    }
    if data.iter().rev().is_sorted() {
        return values + &format!("    std::reverse({name}.begin(), {name}.end());\n");
    }
    let mut ranks = vec![0; data.len()];
    for (rank, &at) in order.iter().enumerate() {
        ranks[at] = rank as i64;
    }
    let places = format!("{name}_order");
    let left = room.saturating_sub(values.len() + 200);
    let arrangement = match pattern::fit(&Column::of_numbers(&places, ranks), left) {
        Some(fill) => {
            format!("    List {places};\n{fill}    pick({name}, {places}).swap({name});\n")
        }
        None => format!("    scramble({name});\n"),
    };
    let tuning = sum_statement(&sorted)
        .filter(|_| noise == Noise::SameSum && !column.structural && !column.letters);
    values + &arrangement + &tuning.unwrap_or_default()
}

/// Each number less its index, if that varies far less than the numbers do. So "a little before this
/// round" is kept, where a shuffle would lose it.
fn offsets_from_index(column: &Column) -> Option<Column> {
    let width = |numbers: &[i64]| Some(numbers.iter().max()?.abs_diff(*numbers.iter().min()?));
    let offsets = (0..)
        .zip(&column.data)
        .map(|(index, number)| number.checked_sub(index));
    let offsets: Vec<i64> = offsets.collect::<Option<_>>()?;
    let is_narrow = width(&offsets)? < width(&column.data)? / 16
        && !column.structural
        && !column.data.is_sorted();
    is_narrow.then(|| Column::of_numbers(&column.name, offsets))
}

/// The statement that gives a redrawn column the sum of this sorted one. None if that could overflow.
fn sum_statement(sorted: &Column) -> Option<String> {
    let (least, most) = (*sorted.data.first()?, *sorted.data.last()?);
    least
        .checked_abs()?
        .max(most.checked_abs()?)
        .checked_mul(4 * sorted.data.len() as i64)?;
    let [sum, least, most] = [sorted.data.iter().sum(), least, most].map(code::number);
    Some(format!(
        "    reach_sum({}, {sum}, {least}, {most});\n",
        sorted.name
    ))
}

/// Ascending values with the quantiles, the ends and the number of different values of `runs`.
fn spread(name: &str, runs: &[&[i64]]) -> String {
    let total: usize = runs.iter().map(|run| run.len()).sum();
    let (mut statements, mut start) = (String::new(), 0);
    while start < runs.len() {
        let least = runs[start][0];
        let (mut count, mut end) = (runs[start].len(), start + 1);
        // A very common value, and the greatest value, each get a part of their own.
        while end + 1 < runs.len()
            && count.max(runs[end].len()) <= total / QUANTILES
            && runs[end][0].abs_diff(least) < 1 << 62
        {
            count += runs[end].len();
            end += 1;
        }
        let (kinds, from) = (end - start, code::number(least));
        statements += &match kinds {
            1 => format!("    add_copies({name}, {count}, {from});\n"),
            _ => {
                let past = runs[end - 1][0] + 1;
                format!("    add_spread({name}, {count}, {kinds}, {from}, {past});\n")
            }
        };
        start = end;
    }
    statements
}
