//! Python for strings, ranges and the spec's expressions.

use crate::model::{Across, Element, EndToken, Expr, Item, Letters, List, Local, Measure, Op};
use crate::model::{Quantifier, Range, RoundRule, Subset, Term, Text};

/// The lengths of an item, as arguments.
pub(crate) fn lengths(item: &Item) -> String {
    Vec::from_iter(item.lengths.iter().map(expression)).join(", ")
}

/// The two ends and then, for a set, the ends of each of its parts.
pub(crate) fn range(range: &Range) -> String {
    let parts = match range.subset.as_deref() {
        Some(Subset::Parts(parts)) => &parts[..],
        _ => &[],
    };
    let ends = [range].into_iter().chain(parts).flat_map(Range::ends);
    format!("({})", Vec::from_iter(ends.map(expression)).join(", "))
}

pub(crate) fn local(local: &Local) -> String {
    format!("index_{}", local.slot)
}

pub(super) fn end_line(tokens: &[EndToken]) -> String {
    let token = |token: &EndToken| match token {
        EndToken::Text(text) => string(text),
        EndToken::Number(values) => range(values),
    };
    format!("[{}]", Vec::from_iter(tokens.iter().map(token)).join(", "))
}

fn element(
    Element {
        item,
        list,
        row,
        index,
    }: &Element,
) -> String {
    let place = match row {
        Some([row, width]) => format!("cell({})", [row, index, width].map(expression).join(", ")),
        None => expression(index),
    };
    match list {
        List::Numbers => format!("at(seen[{item}], {place})"),
        List::Letters => format!("ord(at(seen[{item}], {place}))"),
        List::Rounds(total) => format!("at(rounds[{total}], {place}, total({total}))"),
    }
}

fn quantifier(over: &Quantifier) -> String {
    let ends = over.local.range.ends().map(expression).join(", ");
    let terms = format!(
        "{} for {} in span({ends})",
        expression(&over.body),
        local(&over.local)
    );
    match over.fold {
        Op::And => format!("all({terms})"),
        Op::Or => format!("any({terms})"),
        Op::Min => format!("min(({terms}), default=INFINITY)"),
        Op::Max => format!("max(({terms}), default=-INFINITY)"),
        Op::Gcd => format!("functools.reduce(math.gcd, ({terms}), 0)"),
        _ => format!("sum({terms})"),
    }
}

fn text(text: &Text) -> String {
    match text {
        Text::Fixed(text) => string(text),
        Text::Whole(id) => format!("seen[{id}]"),
        Text::Row(id, operands) => format!(
            "grid_row(seen[{id}], {})",
            operands.each_ref().map(expression).join(", ")
        ),
        Text::Word(id, index) => format!("at(seen[{id}], {})", expression(index)),
        Text::Letter(letter) => format!("chr({})", expression(letter)),
    }
}

fn across(across: &Across) -> String {
    let term = |term: &Term| match term {
        Term::Number(number) => expression(number) + ",",
        Term::List(id, _) => format!("tuple(seen[{id}]),"),
    };
    let function = if across.rule == RoundRule::Distinct {
        "is_new"
    } else {
        "is_in_order"
    };
    let (Across { slot, count, .. }, key) =
        (across, String::from_iter(across.terms.iter().map(term)));
    format!("{function}({slot}, total({count}), ({key}))")
}

/// Python's `//` and `%` round as the spec's do.
pub(crate) fn expression(expr: &Expr) -> String {
    let (op, left, right) = match expr {
        Expr::Constant(constant) => return constant.to_string(),
        Expr::Name(id) => return format!("seen[{id}]"),
        Expr::Total(index) | Expr::Round(index) => return format!("total({index})"),
        Expr::Local(variable) => return local(variable),
        Expr::Element(of) => return element(of),
        Expr::Over(over) => return quantifier(over),
        Expr::Prime(number) => return format!("is_prime({})", expression(number)),
        Expr::Across(rule) => return across(rule),
        Expr::Reachable(question) => {
            let (graph, directed) = (question.graph, u8::from(question.rules.directed));
            let numbers = [&question.vertices, &question.ends[0], &question.ends[1]];
            let numbers = numbers.map(expression).join(", ");
            return format!("reachable({graph}, seen[{graph}], {directed}, {numbers})");
        }
        Expr::Texts(texts) => {
            let [left, right] = texts.sides.each_ref().map(text);
            return match (texts.are_numbers, texts.op.sign()) {
                (true, sign) => format!("(by_value({left}) {sign} by_value({right}))"),
                (false, sign) => format!("({left} {sign} {right})"),
            };
        }
        Expr::Measure(measure, id) => {
            let measured = match measure {
                Measure::Len => return format!("len(seen[{id}])"),
                Measure::Different => format!("len(set(seen[{id}]))"),
                Measure::Sum => format!("sum(seen[{id}])"),
                Measure::Min => format!("min(seen[{id}], default=INFINITY)"),
                Measure::Max => format!("max(seen[{id}], default=-INFINITY)"),
                Measure::Count(letters) => format!("count(seen[{id}], {})", alphabet(letters)),
                Measure::Piece { letters, columns } => {
                    let (columns, letters) = (expression(columns), alphabet(letters));
                    format!("largest_piece(seen[{id}], {columns}, {letters})")
                }
                Measure::Component { letters, tree } => {
                    return format!("component(seen[{id}], {}, seen[{tree}])", alphabet(letters));
                }
            };
            return format!(
                "once({}, seen[{id}], lambda: {measured})",
                string(&measured)
            );
        }
        Expr::Binary(op, left, right) => (op, expression(left), expression(right)),
    };
    match op {
        Op::Divide => format!("({left} // divisor({right}))"),
        Op::Remainder => format!("({left} % divisor({right}))"),
        Op::Power => format!("power({left}, {right})"),
        Op::Gcd => format!("math.gcd({left}, {right})"),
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
