//! Expressions as text again, for reports.

use super::{Expr, Measure, Op, Spec};
use crate::decimal::decimal;

impl Spec {
    /// An expression that is scaled by 10^`digits`, as a spec could state it.
    pub(crate) fn show(&self, expr: &Expr, digits: u32) -> String {
        match expr {
            Expr::Constant(constant) => i64::try_from(*constant).map_or_else(
                |_| constant.to_string(),
                |constant| decimal(constant, digits),
            ),
            Expr::Name(id) => self.items[*id].label().to_owned(),
            Expr::Measure(measure, id) => {
                let name = self.items[*id].label();
                match measure {
                    Measure::Len => format!("len({name})"),
                    Measure::Sum => format!("sum({name})"),
                    Measure::Min => format!("min({name})"),
                    Measure::Max => format!("max({name})"),
                    Measure::Count(letters) => {
                        format!("count({name}, \"{}\")", letters.as_slice().escape_ascii())
                    }
                    Measure::Component { letters, .. } => format!(
                        "component({name}, \"{}\")",
                        letters.as_slice().escape_ascii()
                    ),
                }
            }
            Expr::Total(index) => {
                let total = &self.totals[*index];
                let function = if total.fold == Op::Add {
                    "sum"
                } else {
                    spelling(total.fold).0
                };
                format!("{function}({})", self.show(&total.term, 0))
            }
            // The only product in a real's bound is the scaling itself.
            Expr::Binary(Op::Multiply, integer, _) if digits > 0 => {
                self.operand(integer, 0, spelling(Op::Multiply).1)
            }
            Expr::Binary(op @ (Op::Min | Op::Max), left, right) => format!(
                "{}({}, {})",
                spelling(*op).0,
                self.show(left, 0),
                self.show(right, 0)
            ),
            Expr::Binary(Op::Subtract, left, right) if **left == Expr::Constant(0) => {
                format!("-{}", self.operand(right, digits, spelling(Op::Power).1))
            }
            Expr::Binary(op, left, right) => {
                let (sign, binding) = spelling(*op);
                let left = self.operand(left, digits, binding + u8::from(*op == Op::Power));
                format!("{left}{sign}{}", self.operand(right, digits, binding + 1))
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

/// An operator's sign, and how tightly it binds.
fn spelling(op: Op) -> (&'static str, u8) {
    match op {
        Op::Or => (" or ", 0),
        Op::And => (" and ", 1),
        Op::Equal => (" == ", 2),
        Op::NotEqual => (" != ", 2),
        Op::Less => (" < ", 2),
        Op::AtMost => (" <= ", 2),
        Op::Add => ("+", 3),
        Op::Subtract => ("-", 3),
        Op::Multiply => ("*", 4),
        Op::Divide => ("/", 4),
        Op::Remainder => ("%", 4),
        Op::Power => ("^", 5),
        Op::Min => ("min", 7),
        Op::Max => ("max", 7),
    }
}
