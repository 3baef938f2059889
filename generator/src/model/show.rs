//! Expressions as text again, for reports.

use super::{Expr, Measure, Op, Spec};
use crate::decimal::decimal;

impl Spec {
    /// A numeric expression that is scaled by 10^`digits`, as a spec could state it.
    pub(crate) fn show(&self, expr: &Expr, digits: u32) -> String {
        match expr {
            Expr::Constant(x) => i64::try_from(*x).map_or(x.to_string(), |x| decimal(x, digits)),
            Expr::Name(id) => self.items[*id].label().to_owned(),
            Expr::Measure(measure, id) => {
                let name = self.items[*id].label();
                let function = match measure {
                    Measure::Len => "len",
                    Measure::Different => "different",
                    Measure::Count(_) => "count",
                    Measure::Component { .. } | Measure::Piece { .. } => "component",
                    _ => function(measure.fold()),
                };
                match measure.letters().map(|set| set.as_slice().escape_ascii()) {
                    Some(letters) => format!("{function}({name}, \"{letters}\")"),
                    None => format!("{function}({name})"),
                }
            }
            Expr::Total(index) => {
                let total = &self.totals[*index];
                format!("{}({})", function(total.fold), self.show(&total.term, 0))
            }
            Expr::Local(local) => local.name.clone(),
            Expr::Element(element) => {
                let row = element.row.iter().map(|[row, _]| row);
                let indices = row
                    .chain([&element.index])
                    .map(|i| format!("[{}]", self.show(i, 0)));
                self.items[element.item].label().to_owned() + &String::from_iter(indices)
            }
            Expr::Over(over) => {
                let [least, greatest] = over.local.range.ends().map(|end| self.show(end, 0));
                let (name, body) = (&over.local.name, self.show(&over.body, 0));
                format!(
                    "{}({name} in {least}..{greatest}: {body})",
                    function(over.fold)
                )
            }
            // These are conditions, which reports quote as they were typed.
            Expr::Prime(_)
            | Expr::Texts(_)
            | Expr::Across(_)
            | Expr::Reachable(_)
            | Expr::Round(_) => "...".to_owned(),
            // The only product in a real's bound is the scaling itself.
            Expr::Binary(Op::Multiply, integer, _) if digits > 0 => {
                self.operand(integer, 0, spelling(Op::Multiply).1)
            }
            Expr::Binary(op @ (Op::Min | Op::Max | Op::Gcd), left, right) => {
                let [left, right] = [left, right].map(|side| self.show(side, 0));
                format!("{}({left}, {right})", function(*op))
            }
            Expr::Binary(Op::Subtract, left, right) if **left == Expr::Constant(0) => {
                format!("-{}", self.operand(right, digits, spelling(Op::Power).1))
            }
            Expr::Binary(op, left, right) => {
                let (sign, binding) = spelling(*op);
                let left = self.operand(left, digits, binding + u8::from(*op == Op::Power));
                let right = self.operand(right, digits, binding + 1);
                format!("{left}{sign}{right}")
            }
        }
    }

    /// In brackets unless it binds at least as tightly as `binding`.
    fn operand(&self, expr: &Expr, digits: u32, binding: u8) -> String {
        let text = self.show(expr, digits);
        let loose = text.starts_with('-')
            || matches!(expr, Expr::Binary(op, ..) if spelling(*op).1 < binding);
        if loose { format!("({text})") } else { text }
    }
}

impl Op {
    /// How a spec writes this operator.
    pub(crate) fn sign(self) -> &'static str {
        spelling(self).0
    }
}

/// The function that folds numbers with this operator.
fn function(op: Op) -> &'static str {
    match op {
        Op::Add => "sum",
        Op::And => "all",
        Op::Or => "any",
        _ => op.sign(),
    }
}

/// An operator's sign, and how tightly it binds.
fn spelling(op: Op) -> (&'static str, u8) {
    match op {
        Op::Or => ("or", 0),
        Op::And => ("and", 1),
        Op::Equal => ("==", 2),
        Op::NotEqual => ("!=", 2),
        Op::Less => ("<", 2),
        Op::AtMost => ("<=", 2),
        Op::Add => ("+", 3),
        Op::Subtract => ("-", 3),
        Op::Multiply => ("*", 4),
        Op::Divide => ("/", 4),
        Op::Remainder => ("%", 4),
        Op::Power => ("^", 5),
        Op::Min => ("min", 7),
        Op::Max => ("max", 7),
        Op::Gcd => ("gcd", 7),
    }
}
