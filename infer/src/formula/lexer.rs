//! From TeX, plain mathematics or program text to the tokens of a formula.

use super::Expr;
use crate::pattern::{Matching, group};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relation {
    AtMost,
    Less,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    In,
}

impl Relation {
    pub(crate) fn sign(self) -> &'static str {
        ["<=", "<", "==", "!=", ">=", ">", "in"][self as usize]
    }

    pub(crate) fn is_ascending(self) -> bool {
        matches!(self, Relation::AtMost | Relation::Less)
    }

    pub(crate) fn is_descending(self) -> bool {
        matches!(self, Relation::AtLeast | Relation::Greater)
    }

    /// The relation with its sides exchanged.
    pub(crate) fn mirrored(self) -> Relation {
        match self {
            Relation::AtMost => Relation::AtLeast,
            Relation::Less => Relation::Greater,
            Relation::AtLeast => Relation::AtMost,
            Relation::Greater => Relation::Less,
            other => other,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token {
    /// A number, a quoted text or dots.
    Atom(Expr),
    Word(String),
    Function(&'static str),
    Relation(Relation),
    /// An operator or a bracket. `⟨⟩` are the braces of a set, `;` parts two formulas, and `?` is
    /// anything unknown.
    Sign(char),
    Space,
}

const FUNCTIONS: [&str; 6] = ["min", "max", "gcd", "abs", "sum", "frac"];

fn function(name: &str) -> Option<Token> {
    let found = FUNCTIONS
        .iter()
        .find(|known| known.eq_ignore_ascii_case(name));
    found.map(|known| Token::Function(known))
}

fn number(text: &str) -> Token {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exact = || {
        let shift = exponent
            .parse::<u32>()
            .ok()?
            .checked_sub(fraction.len() as u32)?;
        let start: i128 = format!("{whole}{fraction}").parse().ok()?;
        start.checked_mul(10i128.checked_pow(shift)?)
    };
    Token::Atom(exact().map_or_else(|| Expr::Decimal(text.into()), Expr::Number))
}

/// The token for a sign or a TeX command. None for one that only changes the look.
fn sign(text: &str) -> Option<Token> {
    Some(
        match text
            .strip_prefix('\\')
            .filter(|name| name.has("^[a-zA-Z]"))
            .unwrap_or(text)
        {
            "le" | "leq" | "leqq" | "leqslant" | "≤" | "≦" | "⩽" | "<=" => {
                Token::Relation(Relation::AtMost)
            }
            "ge" | "geq" | "geqq" | "geqslant" | "≥" | "≧" | "⩾" | ">=" => {
                Token::Relation(Relation::AtLeast)
            }
            "lt" | "<" | "＜" => Token::Relation(Relation::Less),
            "gt" | ">" => Token::Relation(Relation::Greater),
            "ne" | "neq" | "≠" | "!=" | "\\not=" => Token::Relation(Relation::Unequal),
            "=" | "==" => Token::Relation(Relation::Equal),
            "in" | "∈" => Token::Relation(Relation::In),
            "ldots" | "cdots" | "dots" | "vdots" | "ddots" | "dotsc" | "dotsb" | "…" | "⋯"
            | "⋮" | "︙" => Token::Atom(Expr::Dots),
            dots if dots.starts_with("..") => Token::Atom(Expr::Dots),
            "times" | "cdot" | "×" | "·" | "⋅" | "∗" => Token::Sign('*'),
            "bmod" | "mod" => Token::Sign('%'),
            "**" => Token::Sign('^'),
            "//" => Token::Sign('/'),
            "–" => Token::Sign('-'),
            "lvert" | "rvert" | "vert" | "mid" | "∣" => Token::Sign('|'),
            "lfloor" | "⌊" => Token::Sign('('),
            "rfloor" | "⌋" => Token::Sign(')'),
            "\\{" | "lbrace" => Token::Sign('⟨'),
            "\\}" | "rbrace" => Token::Sign('⟩'),
            "land" | "wedge" | "and" | "&&" | ":" | "\\\\" => Token::Sign(';'),
            "Rightarrow" | "implies" | "⇒" | "⟹" | "rightarrow" => Token::Sign('⇒'),
            "∑" | "Σ" | "Sigma" => Token::Function("sum"),
            "dfrac" | "tfrac" => Token::Function("frac"),
            "ell" => Token::Word("l".into()),
            "quad" | "qquad" | "enspace" | "space" | "~" | "\\ " | "\\," | "\\;" | "\\:" => {
                Token::Space
            }
            "left" | "right" | "displaystyle" | "limits" | "big" | "Big" | "rm" | "it"
            | "forall" | "∀" | "\\!" => return None,
            one if one.len() == 1 && "+-*/%^_(){}[],;|".contains(one) => {
                Token::Sign(one.chars().next()?)
            }
            greek if greek.has("^(alpha|beta|gamma|delta|lambda|theta|mu)$") => {
                Token::Word(greek.into())
            }
            other => function(other).unwrap_or(Token::Sign('?')),
        },
    )
}

/// The tokens of a formula in a statement.
pub(super) fn math_tokens(text: &str) -> Vec<Token> {
    let text = text
        .swap(
            r"\\(?:[hv]space\*?|color|textcolor)\{[^}]*\}|\\boldsymbol|\\bf\b",
            " ",
        )
        .swap(
            r"\\(?:text[a-z]*|math[a-z]+|operatorname|mbox)\s*\{([^{}]*)\}",
            "$1",
        )
        .swap(r"\{\\(?:rm|it) ([^{}]*)\}", "$1")
        .swap(r"\\(?:text[a-z]*|math[a-z]+)\b", "")
        .swap(r"\.\s\.\s\.", "...")
        .swap(r"(\d)(?:\s|\\,)+(000)\b", "$1$2")
        .swap(r"(\d)(?:\s|\\,)+(000)\b", "$1$2");
    let mut tokens = Vec::new();
    for found in text.each(r"(\d+(?:\.\d+)?(?:e\d+\b)?)|([a-zA-Z]+'*)|`([^`]*)`|(\s+)|\\not\s*=|\\[a-zA-Z]+|\\.|[<>!]=|\.\.+|.") {
        let whole = &found[0];
        let follows_script = matches!(tokens.last(), Some(Token::Sign('_' | '^')));
        let token = if found.get(1).is_some() {
            Some(number(whole))
        } else if found.get(3).is_some() {
            Some(Token::Atom(Expr::Text(group(&found, 3).into())))
        } else if found.get(4).is_some() {
            Some(Token::Space)
        } else if found.get(2).is_none() || whole == "and" {
            sign(&whole.replace("not ", "not"))
        } else if follows_script && whole.len() > 1 && text[found.get(0).map_or(0, |it| it.end())..].starts_with('_') {
            // In `a_ib_i`, only one letter is the subscript.
            tokens.push(Token::Word(whole[..1].into()));
            Some(Token::Word(whole[1..].into()))
        } else {
            Some(Token::Word(whole.into()))
        };
        tokens.extend(token);
    }
    // A word is a function only before a bracket: `x_max` is a name.
    for at in 0..tokens.len() {
        let next = tokens[at + 1..]
            .iter()
            .find(|token| **token != Token::Space);
        if let (Token::Word(word), Some(Token::Sign('(' | '⟨' | '{'))) = (&tokens[at], next) {
            tokens[at] = function(word).unwrap_or_else(|| tokens[at].clone());
        }
    }
    tokens
}

/// The tokens of an expression in a program, which is already split into words and signs.
pub(crate) fn code_tokens(words: &[&str]) -> Vec<Token> {
    let text = words.join(" ").swap(
        r"\( (?:(?:int|long|double|ll|i64|int64_t) )+\)|std :: |static_cast < [a-z0-9_ ]+ >|\b(?:int|ll)\b",
        "",
    );
    let text = text.swap(r"(\w+) \. (?:size|length) \( \)", "len ( $1 )");
    let mut tokens = Vec::new();
    for word in text.split_whitespace() {
        match word {
            "<<" => tokens.extend([Token::Sign('*'), number("2"), Token::Sign('^')]),
            "[" => tokens.extend([Token::Sign('_'), Token::Sign('{')]),
            "]" => tokens.push(Token::Sign('}')),
            "len" | "STRLEN" => tokens.push(Token::Function("abs")),
            "or" | "not" | "if" | "for" => tokens.push(Token::Sign('?')),
            "and" | "in" => tokens.extend(sign(word)),
            _ if word.has(r"^\d") => {
                tokens.push(number(&word.swap(r"['_]|[lLuU]+$", "").swap(r"\.0*$", "")));
            }
            _ if word.has(r"^\w") => {
                tokens.push(function(word).unwrap_or(Token::Word(word.into())))
            }
            _ => tokens.extend(sign(word)),
        }
    }
    tokens
}
