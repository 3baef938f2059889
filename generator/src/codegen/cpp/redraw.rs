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
}

pub(super) fn like(column: &Column, noise: Noise, room: usize) -> String {
    let (name, data) = (&column.name, &column.data);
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
    values + &arrangement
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
