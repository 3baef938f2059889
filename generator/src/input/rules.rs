//! What makes one occurrence of an item legal. The reader and the check of a value share these.

use super::edge_rules::EdgeLines;
use crate::decimal::decimal;
use crate::graph::MOST_VERTICES;
use crate::model::{
    Edge, Env, Expr, Graph, Item, ItemId, Kind, Letters, Meaning, Op, Range, Spec, Value,
};

/// A broken rule, at a byte of one of the occurrence's tokens.
pub(super) struct Breach {
    pub(super) token: usize,
    pub(super) byte: usize,
    pub(super) cause: String,
}

pub(super) type Ruling<T = ()> = Result<T, Breach>;

#[cold]
pub(super) fn breach<T>(token: usize, cause: String) -> Ruling<T> {
    Err(Breach {
        token,
        byte: 0,
        cause,
    })
}

/// The rules at a place in a value.
pub(super) struct Rules<'a> {
    pub(super) spec: &'a Spec,
    pub(super) value: &'a Value,
    pub(super) env: &'a Env,
}

impl Rules<'_> {
    /// One of an item's lengths.
    pub(super) fn length(&self, item: &Item, expr: &Expr) -> Ruling<u64> {
        self.env.length(self.value, expr).map_or_else(
            || {
                breach(
                    0,
                    format!(
                        "the length of {} is negative or undefined here",
                        title(item)
                    ),
                )
            },
            Ok,
        )
    }

    /// The vertex and edge counts of a tree, parents or graph.
    pub(super) fn order(&self, item: &Item, vertices: &Expr) -> Ruling<(u64, u64)> {
        let n = self.length(item, vertices)?;
        if n > MOST_VERTICES {
            return breach(
                0,
                format!("{n} vertices are more than the limit of {MOST_VERTICES}"),
            );
        }
        let Kind::Graph(graph) = &item.kind else {
            return n.checked_sub(1).map_or_else(
                || breach(0, "a tree needs at least one vertex".to_owned()),
                |m| Ok((n, m)),
            );
        };
        let (m, (fewest, most)) = (self.length(item, &graph.edges)?, graph.edge_limits(n));
        match m {
            _ if m < fewest => breach(0, format!("{m} edges cannot connect {n} vertices")),
            _ if m > most => breach(
                0,
                format!("{m} edges are too many: with {n} vertices, this graph has at most {most}"),
            ),
            _ => Ok((n, m)),
        }
    }

    /// Checks the next occurrence of an item, which the value must hold.
    #[inline]
    pub(super) fn item(&self, id: ItemId) -> Ruling {
        let item = &self.spec.items[id];
        let Kind::Number { range, digits } = &item.kind else {
            return self.compound(id);
        };
        let number = self.value.number(id, self.env.next(id));
        let limits = self.limits(range, item.meaning == Meaning::Length);
        if within(limits, number) {
            Ok(())
        } else {
            breach(0, outside(&title(item), number, limits, *digits))
        }
    }

    fn compound(&self, id: ItemId) -> Ruling {
        let (item, value, occurrence) = (&self.spec.items[id], self.value, self.env.next(id));
        let sized = |expected: u64, actual: u64| match expected == actual {
            true => Ok(()),
            false => breach(
                0,
                format!("{} has the length {actual}, not {expected}", title(item)),
            ),
        };
        let held = || value.len(id, occurrence) as u64;
        match &item.kind {
            Kind::Number { .. } | Kind::Literal(_) => Ok(()),
            Kind::Array {
                len,
                range,
                digits,
                distinct,
                sorted,
            } => {
                sized(self.length(item, len)?, held())?;
                array(
                    item,
                    value.numbers(id, occurrence),
                    self.limits(range, false),
                    *digits,
                    *distinct,
                    *sorted,
                )
            }
            Kind::Permutation { len, base } => {
                sized(self.length(item, len)?, held())?;
                let base = i64::from(*base);
                array(
                    item,
                    value.numbers(id, occurrence),
                    Some((base, base + held() as i64 - 1)),
                    0,
                    true,
                    false,
                )
            }
            Kind::Word { len, letters } => {
                spelling(value.text(id, occurrence), letters, usize::MAX)?;
                let limits = self.limits(len, len.exact().is_none());
                match within(limits, held() as i64) {
                    true => Ok(()),
                    false => breach(
                        0,
                        outside(
                            &format!("the length of {}", title(item)),
                            held() as i64,
                            limits,
                            0,
                        ),
                    ),
                }
            }
            Kind::Grid {
                rows,
                columns,
                letters,
            } => {
                let columns = self.length(item, columns)?;
                sized(self.length(item, rows)?.saturating_mul(columns), held())?;
                spelling(value.text(id, occurrence), letters, columns as usize)
            }
            Kind::Parents { vertices, base } => {
                sized(self.order(item, vertices)?.1, held())?;
                let misplaced = |(index, &[parent, child]): (usize, &Edge)| {
                    parent as usize > index || child as usize != index + 1
                };
                let edges = value.edges(id, occurrence);
                edges
                    .iter()
                    .enumerate()
                    .position(misplaced)
                    .map_or(Ok(()), |index| {
                        breach(
                            index,
                            bad_parent(i64::from(edges[index][0]) + i64::from(*base), index, *base),
                        )
                    })
            }
            Kind::Tree { vertices, .. } | Kind::Graph(Graph { vertices, .. }) => {
                let (n, m) = self.order(item, vertices)?;
                sized(m, held())?;
                let lines = EdgeLines {
                    edges: value.edges(id, occurrence),
                    base: item.kind.base(),
                    tokens: 2 + item.kind.weights().len(),
                };
                lines.labels(n)?;
                self.weights(item.kind.weights(), value.weights(id, occurrence))?;
                match &item.kind {
                    Kind::Graph(graph) => lines.graph(graph, n as usize),
                    _ => lines.forest(lines.edges, n as usize),
                }
            }
            Kind::Repeat { count, .. } => sized(
                self.length(item, count)?,
                value.number(id, occurrence) as u64,
            ),
            Kind::Either { branches } => match value.number(id, occurrence) as usize {
                branch if branch < branches.len() => Ok(()),
                branch => breach(0, format!("there is no branch {branch}")),
            },
        }
    }

    /// Checks a requirement. The cause shows the figures that broke it.
    #[inline]
    pub(super) fn requirement(&self, index: usize) -> Result<(), String> {
        let requirement = &self.spec.requirements[index];
        let lifted = || {
            !self.spec.bounded
                && self.spec.budgets.iter().any(|budget| {
                    budget.requirement == index
                        && !budget.exact
                        && matches!(budget.sum, Expr::Total(_))
                })
        };
        if self.env.holds(self.value, &requirement.condition) || lifted() {
            return Ok(());
        }
        let mut cause = format!(
            "`{}` does not hold",
            requirement
                .text
                .escape_debug()
                .to_string()
                .replace("\\\"", "\"")
        );
        if let Expr::Binary(Op::Equal | Op::NotEqual | Op::Less | Op::AtMost, left, right) =
            &requirement.condition
        {
            let varying = [left, right]
                .into_iter()
                .filter(|side| !matches!(***side, Expr::Constant(_)));
            let figures: Vec<i128> = varying
                .filter_map(|side| self.env.eval(self.value, side))
                .collect();
            match figures[..] {
                _ if requirement.text.starts_with(['!', '('])
                    || requirement.text.starts_with("not") => {}
                [figure] => cause += &format!(": found {figure}"),
                [left, right] => cause += &format!(": found {left} and {right}"),
                _ => {}
            }
        }
        Err(cause)
    }

    #[inline]
    fn limits(&self, range: &Range, is_length: bool) -> Option<(i64, i64)> {
        if is_length && !self.spec.bounded {
            return Some((
                i64::try_from(self.env.eval(self.value, &range.least)?).ok()?,
                i64::MAX,
            ));
        }
        self.env.range(self.value, range)
    }

    fn weights(&self, ranges: &[Range], weights: &[i64]) -> Ruling {
        let columns = ranges.len();
        for (column, range) in ranges.iter().enumerate() {
            let limits = self.limits(range, false);
            if let Some(edge) = weights
                .iter()
                .skip(column)
                .step_by(columns)
                .position(|&weight| !within(limits, weight))
            {
                return breach(
                    edge * (columns + 2) + 2 + column,
                    outside("the weight", weights[edge * columns + column], limits, 0),
                );
            }
        }
        Ok(())
    }
}

/// What a message calls an item.
pub(super) fn title(item: &Item) -> String {
    match (&item.name, &item.kind) {
        (Some(name), _) => name.clone(),
        (None, Kind::Array { .. }) => "the array".to_owned(),
        (None, kind) => format!("the {}", kind.keyword()),
    }
}

#[inline]
fn within(limits: Option<(i64, i64)>, number: i64) -> bool {
    limits.is_some_and(|(least, greatest)| least <= number && number <= greatest)
}

fn outside(what: &str, number: i64, limits: Option<(i64, i64)>, digits: u32) -> String {
    let number = decimal(number, digits);
    match limits {
        None => format!("{what} is {number}, but the values before it leave its range empty"),
        Some((least, greatest)) if least == greatest => {
            format!("{what} is {number}, not {}", decimal(least, digits))
        }
        Some((least, greatest)) => format!(
            "{what} is {number}, outside {}..{}",
            decimal(least, digits),
            decimal(greatest, digits)
        ),
    }
}

pub(super) fn bad_vertex(label: i64, vertices: u64, base: u32) -> String {
    format!(
        "vertex {label} is outside {base}..{}",
        vertices as i64 + i64::from(base) - 1
    )
}

/// For the parent at `index` of its line.
pub(super) fn bad_parent(label: i64, index: usize, base: u32) -> String {
    let last = index + base as usize;
    format!(
        "the parent of vertex {} is {label}, outside {base}..{last}",
        last + 1
    )
}

fn array(
    item: &Item,
    numbers: &[i64],
    limits: Option<(i64, i64)>,
    digits: u32,
    distinct: bool,
    sorted: bool,
) -> Ruling {
    if let Some(index) = numbers.iter().position(|&number| !within(limits, number)) {
        return breach(
            index,
            outside(
                &format!("element {} of {}", index + 1, title(item)),
                numbers[index],
                limits,
                digits,
            ),
        );
    }
    if sorted && let Some(index) = numbers.windows(2).position(|pair| pair[0] > pair[1]) {
        let [before, after] = [index, index + 1].map(|index| decimal(numbers[index], digits));
        return breach(
            index + 1,
            format!("{} is not sorted: {after} follows {before}", title(item)),
        );
    }
    if distinct && let Some(index) = first_repeat(numbers.iter().copied()) {
        return breach(
            index,
            format!(
                "{} occurs twice in {}",
                decimal(numbers[index], digits),
                title(item)
            ),
        );
    }
    Ok(())
}

/// The index of the first key that equals an earlier one.
pub(super) fn first_repeat(keys: impl ExactSizeIterator<Item = i64> + Clone) -> Option<usize> {
    let (least, greatest) = (keys.clone().min()?, keys.clone().max()?);
    let words = greatest.abs_diff(least) / 64 + 1;
    if words <= keys.len() as u64 {
        let mut seen = vec![0u64; words as usize];
        return keys.map(|key| key.abs_diff(least)).position(|key| {
            let (word, bit) = (&mut seen[(key / 64) as usize], 1 << (key % 64));
            std::mem::replace(word, *word | bit) & bit != 0
        });
    }
    let mut ordered: Vec<i64> = keys.clone().collect();
    ordered.sort_unstable();
    if ordered.windows(2).all(|pair| pair[0] != pair[1]) {
        return None;
    }
    let mut seen = vec![false; ordered.len()];
    keys.map(|key| ordered.partition_point(|&other| other < key))
        .position(|rank| std::mem::replace(&mut seen[rank], true))
}

/// Checks the letters of tokens that are each `width` long.
fn spelling(text: &[u8], letters: &Letters, width: usize) -> Ruling {
    let Some(index) = text.iter().position(|&letter| !letters.contains(letter)) else {
        return Ok(());
    };
    let cause = format!(
        "`{}` is not one of the letters \"{}\"",
        text[index].escape_ascii(),
        letters.as_slice().escape_ascii()
    );
    Err(Breach {
        token: index / width,
        byte: index % width,
        cause,
    })
}
