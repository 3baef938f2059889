//! The checks that several kinds of item share, and the wording of their violations.

use crate::decimal::decimal;
use crate::model::{Bounds, Expr, Interval, Item, ItemId, Letters, Occurrence, Range, Subset};

/// A broken rule, at a byte of one of the occurrence's tokens.
pub(crate) struct Violation {
    /// The item that has the token, if a requirement blames one.
    pub(super) item: Option<ItemId>,
    pub(super) token: usize,
    pub(super) byte: usize,
    pub(super) cause: String,
}

pub(crate) type Checked<T = ()> = Result<T, Box<Violation>>;

#[cold]
pub(crate) fn violation<T>(token: usize, cause: String) -> Checked<T> {
    violation_at(token, 0, cause)
}

#[cold]
pub(crate) fn violation_at<T>(token: usize, byte: usize, cause: String) -> Checked<T> {
    let item = None;
    Err(Box::new(Violation {
        item,
        token,
        byte,
        cause,
    }))
}

/// What a message calls an item.
pub(crate) fn title(item: &Item) -> String {
    match &item.name {
        Some(name) => name.clone(),
        None if item.is_array() => "the array".to_owned(),
        None => format!("the {}", item.keyword),
    }
}

#[inline]
pub(crate) fn lengths<const N: usize>(at: &Occurrence) -> Checked<[u64; N]> {
    let cause = |title| format!("the length of {title} is negative or undefined here");
    at.lengths()
        .map_or_else(|| violation(0, cause(title(at.item))), Ok)
}

#[inline]
pub(crate) fn length_is(at: &Occurrence, actual: u64, expected: u64) -> Checked {
    if actual != expected {
        let cause = format!("{} has the length {actual}, not {expected}", title(at.item));
        return violation(0, cause);
    }
    Ok(())
}

/// The range of a number or of a word's length. [`Spec::without_bounds`] may lift its upper end.
#[inline]
pub(crate) fn variable_bounds(at: &Occurrence, range: &Range) -> Option<Bounds> {
    if at.spec.bounded || !at.item.sets_length() {
        return at.range(range);
    }
    let least = i64::try_from(at.env.eval(at.value, &range.least)?).ok()?;
    Bounds::of(Interval::new(least.into(), Expr::INFINITY))
}

/// Checks the number in one token. `what` names it for the message.
#[inline]
pub(crate) fn in_range(
    number: i64,
    bounds: Option<Bounds>,
    digits: u32,
    token: usize,
    what: impl FnOnce() -> String,
) -> Checked {
    match bounds {
        Some(bounds) if bounds.contains(number) => Ok(()),
        _ => violation(token, outside(what(), number, bounds, digits)),
    }
}

#[cold]
fn outside(what: String, number: i64, bounds: Option<Bounds>, digits: u32) -> String {
    let number = decimal(number, digits);
    match bounds.map(|bounds| [bounds.least, bounds.greatest].map(|end| decimal(end, digits))) {
        None => format!("{what} is {number}, but the values before it leave its range empty"),
        Some([least, greatest]) if least == greatest => format!("{what} is {number}, not {least}"),
        Some([least, greatest]) => format!("{what} is {number}, outside {least}..{greatest}"),
    }
}

/// Checks a list of numbers: its length, its range, and that it is sorted or distinct if it must be.
pub(crate) fn numbers(at: &Occurrence, bounds: Option<Bounds>) -> Checked {
    let (item, numbers, [len]) = (at.item, at.numbers(), lengths(at)?);
    length_is(at, at.len(), len)?;
    let gapped = item
        .range
        .as_ref()
        .filter(|range| range.subset.is_some() || item.index.is_some());
    for (index, &number) in numbers.iter().enumerate() {
        let what = || format!("element {} of {}", index + 1, title(item));
        if let Some(range) = gapped {
            at.env.select_element(at.value, item, index);
            is_member(at, number, range, index, what)?;
            in_range(number, at.range(range), item.digits, index, what)?;
        } else {
            in_range(number, bounds, item.digits, index, what)?;
        }
    }
    let shown = |index: usize| decimal(numbers[index], item.digits);
    if item.sorted
        && let Some(index) = numbers.windows(2).position(|pair| pair[0] > pair[1])
    {
        let (title, before, after) = (title(item), shown(index), shown(index + 1));
        let cause = format!("{title} is not sorted: {after} follows {before}");
        return violation(index + 1, cause);
    }
    if item.distinct
        && let Some(index) = first_repeat(numbers.iter().copied())
    {
        let cause = format!("{} occurs twice in {}", shown(index), title(item));
        return violation(index, cause);
    }
    Ok(())
}

/// Checks the letters of tokens that are each `width` long.
pub(crate) fn letters(text: &[u8], letters: &Letters, width: usize) -> Checked {
    let Some(index) = text.iter().position(|&letter| !letters.contains(letter)) else {
        return Ok(());
    };
    let (found, all) = (
        text[index].escape_ascii(),
        letters.as_slice().escape_ascii(),
    );
    let cause = format!("`{found}` is not one of the letters \"{all}\"");
    let (item, token, byte) = (None, index / width, index % width);
    Err(Box::new(Violation {
        item,
        token,
        byte,
        cause,
    }))
}

/// Checks that a number is in a range that has gaps.
pub(crate) fn is_member(
    at: &Occurrence,
    number: i64,
    range: &Range,
    token: usize,
    what: impl FnOnce() -> String,
) -> Checked {
    let Some(subset) = range.subset.as_deref() else {
        return Ok(());
    };
    if at
        .env
        .holds(at.value, &subset.contains(&Expr::Constant(number.into())))
    {
        return Ok(());
    }
    let digits = at.item.digits;
    let wanted = match subset {
        Subset::Primes => "a prime".to_owned(),
        Subset::Parts(parts) => {
            let shown = |part: &Range| match part.ends().map(|end| at.spec.show(end, digits)) {
                [least, greatest] if least == greatest => least,
                ends => ends.join(".."),
            };
            format!(
                "in {{{}}}",
                Vec::from_iter(parts.iter().map(shown)).join(", ")
            )
        }
    };
    violation(
        token,
        format!("{} is {}, not {wanted}", what(), decimal(number, digits)),
    )
}

/// The index of the first key that equals an earlier one.
pub(crate) fn first_repeat(keys: impl ExactSizeIterator<Item = i64> + Clone) -> Option<usize> {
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
