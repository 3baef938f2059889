//! C++ for numbers, strings, names and the spec's expressions.

use crate::model::{
    Across, Expr, ItemId, List, Local, Measure, Op, Requirement, RoundRule, Spec, Term,
};

pub(super) fn number(number: i64) -> String {
    match number {
        // C++ has no negative literals, and the positive one would not fit.
        i64::MIN => format!("({} - 1)", i64::MIN + 1),
        _ => number.to_string(),
    }
}

/// A string literal. `?` is escaped because C++11 has trigraphs.
pub(crate) fn string(text: &[u8]) -> String {
    let escaped = text.iter().map(|&byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// The item's name with its number, which sets it apart from keywords and from other items.
pub(super) fn name(spec: &Spec, id: ItemId) -> String {
    let label = spec.items[id].label().chars();
    let plain = label.filter(char::is_ascii_alphabetic).take(16);
    format!("{}_{id}", String::from_iter(plain).to_lowercase())
}

pub(super) fn local(local: &Local) -> String {
    format!("index{}", local.slot)
}

/// The set of the keys so far, and this round's key, if a condition makes them distinct.
pub(super) fn keys(spec: &Spec, across: &Across) -> Option<(String, String)> {
    let term = |term: &Term| match term {
        Term::Number(number) => expression(spec, number),
        Term::List(..) => None,
    };
    let terms = across
        .terms
        .iter()
        .map(term)
        .collect::<Option<Vec<_>>>()?
        .join(", ");
    (across.rule == RoundRule::Distinct)
        .then(|| (format!("keys{}", across.slot), format!("List{{{terms}}}")))
}

/// An expression of type `ll` or `bool`, if C++ is sure to give it the same value.
pub(crate) fn expression(spec: &Spec, expr: &Expr) -> Option<String> {
    let interval = spec.interval(expr);
    i64::try_from(interval.least).ok()?;
    i64::try_from(interval.greatest).ok()?;
    let (op, left, right) = match expr {
        Expr::Constant(constant) => return Some(number(*constant as i64)),
        Expr::Name(id) => return Some(name(spec, *id)),
        Expr::Measure(Measure::Len, id) => return Some(format!("(ll){}.size()", name(spec, *id))),
        Expr::Local(variable) => return Some(local(variable)),
        Expr::Element(element) => {
            let (item, index) = (&spec.items[element.item], expression(spec, &element.index)?);
            let is_looked_up = |rule: &Requirement| rule.condition.any_leaf(|leaf| leaf == expr);
            let list = match element.list {
                List::Rounds(_) if spec.requirements.iter().any(is_looked_up) => {
                    name(spec, element.item) + "_all"
                }
                List::Rounds(_) => return None,
                _ if item.own_lines || item.is_picked || item.is_big() => return None,
                _ => name(spec, element.item),
            };
            return Some(format!("element({list}, {index})"));
        }
        Expr::Round(total) => {
            return Some(format!(
                "(ll){}_all.size()",
                name(spec, spec.totals[*total].after)
            ));
        }
        Expr::Over(all) if all.fold == Op::And => {
            let [least, greatest] = all.local.range.ends().map(|end| expression(spec, end));
            let (i, least, greatest, body) = (
                local(&all.local),
                least?,
                greatest?,
                expression(spec, &all.body)?,
            );
            let each = format!(
                "for (ll {i} = {least}; {i} <= {greatest}; {i}++) if (!{body}) return false;"
            );
            return Some(format!("[&]() -> bool {{ {each} return true; }}()"));
        }
        Expr::Prime(number) => return Some(format!("is_prime({})", expression(spec, number)?)),
        Expr::Across(across) => {
            return keys(spec, across).map(|(set, key)| format!("!{set}.count({key})"));
        }
        Expr::Binary(op, left, right) => (op, left, right),
        _ => return None,
    };
    let (a, b) = (expression(spec, left)?, expression(spec, right)?);
    let rounds_alike = spec.interval(left).least >= 0 && spec.interval(right).least > 0;
    let symbol = match op {
        Op::Min | Op::Max => return Some(format!("std::{}<ll>({a}, {b})", op.sign())),
        Op::Gcd => return Some(format!("gcd_of({a}, {b})")),
        Op::Power if **left == Expr::Constant(2) => return Some(format!("(1LL << {b})")),
        Op::Divide | Op::Remainder if rounds_alike => op.sign(),
        Op::Divide | Op::Remainder | Op::Power => return None,
        Op::And => "&&",
        Op::Or => "||",
        _ => op.sign(),
    };
    Some(format!("({a} {symbol} {b})"))
}
