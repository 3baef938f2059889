//! The formulas of a statement or a validator: expressions, and chains of comparisons.

mod chains;
mod lexer;
mod parser;

pub(crate) use self::chains::{Chain, Formula};
pub(crate) use self::lexer::{Relation, Token, code_tokens};
pub(crate) use self::parser::expression;
use crate::layout::FieldId;

/// A name with its subscripts, such as `a_{i,j}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Symbol {
    pub(crate) base: String,
    pub(crate) subscripts: Vec<Expr>,
}

impl Symbol {
    pub(crate) fn plain(base: &str) -> Symbol {
        Symbol {
            base: base.into(),
            subscripts: Vec::new(),
        }
    }

    /// Whether it is a letter that usually counts elements.
    pub(crate) fn is_index(&self) -> bool {
        self.subscripts.is_empty() && ["i", "j"].contains(&&*self.base)
    }

    /// Whether it stands for any element of a list, as `a_i` does.
    pub(crate) fn is_element(&self) -> bool {
        let mut names = self.subscripts.iter().flat_map(Expr::symbols);
        names.any(|name| name.is_index() || name.base == "k")
    }

    /// The same name for any element.
    pub(crate) fn any_element(&self) -> Expr {
        let subscripts = vec![Expr::name("i")];
        Expr::Name(Symbol {
            base: self.base.clone(),
            subscripts,
        })
    }

    /// The subscripts, with `a_{ij}` and `a_{1W}` taken as two.
    pub(crate) fn split_subscripts(&self) -> Vec<Expr> {
        match &self.subscripts[..] {
            [Expr::Number(both @ 11..=99)] => {
                vec![Expr::Number(both / 10), Expr::Number(both % 10)]
            }
            [Expr::Binary('*', left, right)] => vec![(**left).clone(), (**right).clone()],
            [Expr::Name(name)] if name.base.len() == 2 && name.base.is_ascii() => {
                vec![Expr::name(&name.base[..1]), Expr::name(&name.base[1..])]
            }
            [Expr::Name(name)] if name.subscripts.len() == 1 => {
                vec![Expr::name(&name.base), name.subscripts[0].clone()]
            }
            other => other.to_vec(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(i128),
    /// A number with a point, as written.
    Decimal(String),
    /// Text in quotes or in a typewriter font.
    Text(String),
    Name(Symbol),
    /// A name that has been looked up.
    Field(FieldId),
    /// The number of the current round of a repeat, from 1.
    Round,
    Dots,
    /// One of `+ - * / % ^`.
    Binary(char, Box<Expr>, Box<Expr>),
    /// A function of the spec language, or `tuple`, `set` or `interval`. `abs` is also a length.
    Call(&'static str, Vec<Expr>),
}

impl Expr {
    pub(crate) fn name(base: &str) -> Expr {
        Expr::Name(Symbol::plain(base))
    }

    pub(crate) fn binary(operator: char, left: Expr, right: Expr) -> Expr {
        Expr::Binary(operator, left.into(), right.into())
    }

    pub(crate) fn call(function: &'static str, argument: Expr) -> Expr {
        Expr::Call(function, vec![argument])
    }

    pub(crate) fn negated(self) -> Expr {
        match self {
            Expr::Number(number) => Expr::Number(-number),
            Expr::Decimal(text) => Expr::Decimal(format!("-{text}")),
            other => Expr::binary('-', Expr::Number(0), other),
        }
    }

    /// The expression without a number that is added at its end, and that number.
    pub(crate) fn offset(&self) -> (&Expr, i128) {
        match self {
            Expr::Binary(operator @ ('+' | '-'), left, right) => match **right {
                Expr::Number(number) if *operator == '+' => (left, number),
                Expr::Number(number) => (left, -number),
                _ => (self, 0),
            },
            _ => (self, 0),
        }
    }

    pub(crate) fn plus(&self, change: i128) -> Expr {
        let (rest, offset) = self.offset();
        match (rest, offset.saturating_add(change)) {
            (Expr::Number(number), sum) => Expr::Number(number.saturating_add(sum)),
            (_, 0) => rest.clone(),
            (_, sum) if sum > 0 => Expr::binary('+', rest.clone(), Expr::Number(sum)),
            (_, sum) => Expr::binary('-', rest.clone(), Expr::Number(-sum)),
        }
    }

    pub(crate) fn symbol(&self) -> Option<&Symbol> {
        match self {
            Expr::Name(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The only argument, if this is a call of that function.
    pub(crate) fn argument_of(&self, function: &str) -> Option<&Expr> {
        match self {
            Expr::Call(name, arguments) if *name == function && arguments.len() == 1 => {
                arguments.first()
            }
            _ => None,
        }
    }

    /// The name in `x` or `|x|`.
    pub(crate) fn subject(&self) -> Option<&Symbol> {
        self.argument_of("abs").unwrap_or(self).symbol()
    }

    /// Itself and all its parts, apart from subscripts.
    pub(crate) fn parts(&self) -> Vec<&Expr> {
        let (mut parts, mut next) = (vec![self], 0);
        while let Some(&part) = parts.get(next) {
            match part {
                Expr::Binary(_, left, right) => parts.extend([&**left, &**right]),
                Expr::Call(_, arguments) => parts.extend(arguments),
                _ => {}
            }
            next += 1;
        }
        parts
    }

    pub(crate) fn symbols(&self) -> Vec<&Symbol> {
        self.parts().into_iter().filter_map(Expr::symbol).collect()
    }

    /// The expression with each name replaced. None if one has no replacement.
    pub(crate) fn replace_names(
        &self,
        with: &mut dyn FnMut(&Symbol) -> Option<Expr>,
    ) -> Option<Expr> {
        Some(match self {
            Expr::Name(symbol) => with(symbol)?,
            Expr::Binary(operator, left, right) => {
                let (left, right) = (left.replace_names(with)?, right.replace_names(with)?);
                match (operator, &right) {
                    ('+', Expr::Number(number)) => left.plus(*number),
                    ('-', Expr::Number(number)) => left.plus(-number),
                    _ => Expr::binary(*operator, left, right),
                }
            }
            Expr::Call(function, arguments) => {
                let each = arguments
                    .iter()
                    .map(|argument| argument.replace_names(with));
                Expr::Call(function, each.collect::<Option<_>>()?)
            }
            other => other.clone(),
        })
    }

    /// Its value, if `known` has one for each field and round, and nothing overflows.
    pub(crate) fn value(&self, known: &dyn Fn(&Expr) -> Option<i128>) -> Option<i128> {
        match self {
            Expr::Number(number) => Some(*number),
            Expr::Binary(operator, left, right) => {
                let (left, right) = (left.value(known)?, right.value(known)?);
                match operator {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    '/' => left.checked_div_euclid(right),
                    '%' => left.checked_rem_euclid(right),
                    _ => left.checked_pow(right.try_into().ok()?),
                }
            }
            Expr::Call(function @ ("min" | "max"), arguments) => {
                let values = arguments.iter().map(|argument| argument.value(known));
                let values = values.collect::<Option<Vec<_>>>()?.into_iter();
                if *function == "min" {
                    values.min()
                } else {
                    values.max()
                }
            }
            other => known(other),
        }
    }

    pub(crate) fn constant(&self) -> Option<i128> {
        self.value(&|_| None)
    }

    /// Whether it is made of numbers alone, however large.
    pub(crate) fn is_constant(&self) -> bool {
        let is_fixed =
            |part: &&Expr| matches!(part, Expr::Number(_) | Expr::Decimal(_) | Expr::Binary(..));
        self.parts().iter().all(is_fixed)
    }

    /// In the spec language. `special` may write any part; it must write the names.
    pub(crate) fn write(&self, special: &dyn Fn(&Expr) -> Option<String>) -> Option<String> {
        self.write_above(0, special)
    }

    fn write_above(&self, least: u8, special: &dyn Fn(&Expr) -> Option<String>) -> Option<String> {
        if let Some(text) = special(self) {
            return Some(text);
        }
        let is_short = |value: &i128| value.unsigned_abs() < 10_000 || value % 1000 == 0;
        let value = match self {
            Expr::Number(number) => Some(*number),
            _ => self.constant().filter(is_short),
        };
        let (text, level) = match (value, self) {
            (Some(value), _) => (number(value), if value < 0 { 1 } else { 4 }),
            (_, Expr::Decimal(text)) => (text.clone(), 1),
            (_, Expr::Text(text)) => (quoted(text), 4),
            (_, Expr::Binary('-', zero, right)) if **zero == Expr::Number(0) => {
                (format!("-{}", right.write_above(2, special)?), 1)
            }
            (_, Expr::Binary(operator, left, right)) => {
                let level = match operator {
                    '+' | '-' => 1,
                    '^' => 3,
                    _ => 2,
                };
                let left = left.write_above(if level == 3 { 4 } else { level }, special)?;
                (
                    format!("{left}{operator}{}", right.write_above(level + 1, special)?),
                    level,
                )
            }
            (_, Expr::Call(function @ ("min" | "max" | "gcd" | "abs"), arguments)) => {
                let each = arguments.iter().map(|argument| argument.write(special));
                (
                    format!(
                        "{function}({})",
                        each.collect::<Option<Vec<_>>>()?.join(", ")
                    ),
                    4,
                )
            }
            _ => return None,
        };
        Some(if level < least {
            format!("({text})")
        } else {
            text
        })
    }
}

/// `2e5` and `2.5e5` for round numbers, and otherwise the digits.
fn number(value: i128) -> String {
    let (sign, digits) = (
        if value < 0 { "-" } else { "" },
        value.unsigned_abs().to_string(),
    );
    let (start, exponent) = (digits.trim_end_matches('0'), digits.len() - 1);
    match start.len() {
        1 if exponent >= 4 => format!("{sign}{start}e{exponent}"),
        2 if exponent >= 5 => format!("{sign}{}.{}e{exponent}", &start[..1], &start[1..]),
        _ => value.to_string(),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
