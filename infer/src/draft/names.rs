//! The names that a spec gives to fields.

use crate::formula::Expr;
use crate::layout::{FieldId, Lines};
use crate::pattern::Matching;

const KEYWORDS: [&str; 9] = [
    "repeat", "either", "or", "and", "not", "in", "let", "group", "require",
];

/// `x1` for `x_1`, and `a` for `a_i`.
fn stated(lines: &Lines, field: FieldId) -> String {
    let symbol = &lines.fields[field].symbol;
    let mut name = symbol.base.replace('\'', "2");
    for subscript in symbol.subscripts.iter() {
        match subscript {
            Expr::Number(number) => name += &number.to_string(),
            Expr::Name(letter) if !symbol.is_element() => name += &letter.base,
            _ => {}
        }
    }
    name.swap(r"^[^a-zA-Z]+|\W", "")
}

/// A name for each field, and one for the round at each depth.
pub(super) fn choose(lines: &Lines) -> (Vec<String>, Vec<String>) {
    let mut names = vec![String::new(); lines.fields.len()];
    let (named, unnamed): (Vec<FieldId>, Vec<_>) = lines
        .order
        .iter()
        .partition(|&&field| !stated(lines, field).is_empty());
    for field in named.into_iter().chain(unnamed) {
        let own = stated(lines, field);
        let usual = match () {
            _ if !own.is_empty() => &own,
            _ if lines.is_test_count(field) => "t",
            _ if lines.is_size(field) => "n m q k",
            // As in the first line of a graph.
            _ if matches!(lines.order[..], [first, next, ..] if first == field && lines.is_size(next)) => {
                "n m"
            }
            _ if !lines.seen[field].is_number() => "s w",
            _ if lines.places[field].list.is_some() => "a b c d",
            // It may be the length of that word.
            _ if lines.order.windows(2).any(|pair| {
                pair[0] == field
                    && !lines.seen[pair[1]].is_number()
                    && lines.places[field].branch.is_none()
            }) =>
            {
                "n m x"
            }
            _ => "x y z u v w p r",
        };
        let branch = |field: FieldId| lines.places[field].branch.as_ref().map(|branch| branch.0);
        let is_apart = |other: FieldId| {
            branch(field)
                .zip(branch(other))
                .is_some_and(|(own, other)| own != other)
        };
        let is_free = |name: &String| {
            !KEYWORDS.contains(&&**name)
                && (0..names.len()).all(|other| names[other] != *name || is_apart(other))
        };
        let first = usual.split(' ').next().unwrap_or_default();
        let numbered = (2..).map(|number| format!("{first}{number}"));
        names[field] = usual
            .split(' ')
            .map(String::from)
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default();
    }
    let letters = ["i", "j", "k"]
        .map(String::from)
        .into_iter()
        .chain((2..).map(|number| format!("i{number}")));
    let deepest = lines
        .places
        .iter()
        .map(|place| place.loops.len())
        .max()
        .unwrap_or(0);
    let indices = letters
        .filter(|letter| !names.contains(letter))
        .take(deepest + 1)
        .collect();
    (names, indices)
}
