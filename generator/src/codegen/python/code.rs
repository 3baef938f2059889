//! Python for strings, ranges and the spec's expressions.

use crate::model::{Expr, Item, Letters, Measure, Op, Range};

/// The lengths of an item, as arguments.
pub(crate) fn lengths(item: &Item) -> String {
    Vec::from_iter(item.lengths.iter().map(expression)).join(", ")
}

pub(crate) fn range(range: &Range) -> String {
    format!("({})", range.ends().map(expression).join(", "))
}

/// Python's `//` and `%` round as the spec's do.
pub(crate) fn expression(expr: &Expr) -> String {
    let (op, left, right) = match expr {
        Expr::Constant(constant) => return constant.to_string(),
        Expr::Name(id) => return format!("seen[{id}]"),
        Expr::Total(index) => return format!("total({index})"),
        Expr::Measure(measure, id) => {
            return match measure {
                Measure::Len => format!("len(seen[{id}])"),
                Measure::Sum => format!("sum(seen[{id}])"),
                Measure::Min => format!("min(seen[{id}], default=INFINITY)"),
                Measure::Max => format!("max(seen[{id}], default=-INFINITY)"),
                Measure::Count(letters) => format!("count(seen[{id}], {})", alphabet(letters)),
                Measure::Component { letters, tree } => {
                    format!("component(seen[{id}], {}, seen[{tree}])", alphabet(letters))
                }
            };
        }
        Expr::Binary(op, left, right) => (op, expression(left), expression(right)),
    };
    match op {
        Op::Divide => format!("({left} // divisor({right}))"),
        Op::Remainder => format!("({left} % divisor({right}))"),
        Op::Power => format!("power({left}, {right})"),
        Op::Min | Op::Max => format!("{}({left}, {right})", op.sign()),
        Op::And | Op::Or => format!("bool({left} {} {right})", op.sign()),
        _ => format!("({left} {} {right})", op.sign()),
    }
}

pub(crate) fn alphabet(letters: &Letters) -> String {
    string(&String::from_utf8_lossy(letters.as_slice()))
}

/// A Python string, in which no text of the spec can become code.
pub(crate) fn string(text: &str) -> String {
    let letters = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.to_string(),
        _ => format!("\\U{:08x}", u32::from(letter)),
    });
    format!("\"{}\"", letters.collect::<String>())
}
