//! From tokens to expressions.

use super::{Expr, Symbol, Token};

/// Real formulas have a few dozen tokens. The limits keep the depth of an expression small.
pub(super) const MOST_TOKENS: usize = 400;
const DEEPEST: usize = 24;

/// The one expression that these tokens are.
pub(crate) fn expression(tokens: &[Token]) -> Option<Expr> {
    let mut all = list(tokens, false)?;
    all.pop().filter(|_| all.is_empty())
}

/// Expressions between commas. With `spaces`, a space parts them too, and is no product.
pub(super) fn list(tokens: &[Token], spaces: bool) -> Option<Vec<Expr>> {
    let mut parser = Parser {
        tokens,
        at: 0,
        depth: 0,
        spaces,
        in_bars: false,
    };
    let all = (tokens.len() <= MOST_TOKENS).then(|| parser.list())??;
    parser.peek().is_none().then_some(all)
}

struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    depth: usize,
    spaces: bool,
    in_bars: bool,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<&'a Token> {
        self.tokens[self.at..]
            .iter()
            .find(|token| **token != Token::Space)
    }

    fn next(&mut self) -> Option<&'a Token> {
        let token = self.peek()?;
        self.at += self.tokens[self.at..]
            .iter()
            .take_while(|token| **token == Token::Space)
            .count()
            + 1;
        Some(token)
    }

    fn eat(&mut self, signs: &str) -> Option<char> {
        match self.peek()? {
            Token::Sign(sign) if signs.contains(*sign) => self.next().map(|_| *sign),
            _ => None,
        }
    }

    fn starts_operand(&self) -> bool {
        match self.peek() {
            Some(Token::Sign('|')) => !self.in_bars,
            Some(Token::Sign(sign)) => "({[⟨".contains(*sign),
            Some(Token::Relation(_)) | None => false,
            Some(_) => true,
        }
    }

    fn list(&mut self) -> Option<Vec<Expr>> {
        let mut all = Vec::new();
        loop {
            while self.eat(",").is_some() {}
            if !self.starts_operand() && self.peek() != Some(&Token::Sign('-')) {
                return Some(all);
            }
            all.push(self.sum()?);
        }
    }

    fn sum(&mut self) -> Option<Expr> {
        let mut sum = self.product()?;
        while let Some(operator) = self.eat("+-") {
            let term = self.product()?;
            if term == Expr::Dots {
                // `a_1 + a_2 + … + a_n`
                self.eat("+");
                let any = self
                    .product()?
                    .replace_names(&mut |name| Some(name.any_element()))?;
                sum = Expr::call("sum", any);
            } else {
                sum = Expr::binary(operator, sum, term);
            }
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Expr> {
        if self.eat("-").is_some() {
            return self.nested(Parser::product).map(Expr::negated);
        }
        let mut product = self.power()?;
        loop {
            let is_parted = self.tokens.get(self.at) == Some(&Token::Space)
                || product
                    .symbol()
                    .is_some_and(|name| !name.subscripts.is_empty());
            let is_apart = self.spaces && is_parted
                || matches!(product, Expr::Dots | Expr::Text(_))
                || matches!(self.peek(), Some(Token::Atom(Expr::Dots | Expr::Text(_))));
            let is_implied = self.starts_operand() && !is_apart;
            match self.eat("*/%").or(is_implied.then_some('*')) {
                Some(operator) => product = scaled(operator, product, self.power()?),
                None => return Some(product),
            }
        }
    }

    fn power(&mut self) -> Option<Expr> {
        let base = self.nested(Parser::atom)?;
        if self.eat("^").is_none() {
            return Some(base);
        }
        let exponent = self.nested(Parser::script)?.pop()?;
        Some(match (&base, exponent.constant()) {
            (Expr::Number(10), Some(power @ -18..0)) => {
                Expr::Decimal(format!("0.{}1", "0".repeat((-power - 1) as usize)))
            }
            _ => Expr::binary('^', base, exponent),
        })
    }

    fn nested<T>(&mut self, part: fn(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = (self.depth < DEEPEST).then(|| part(self)).flatten();
        self.depth -= 1;
        parsed
    }

    /// What follows `_` or `^`.
    fn script(&mut self) -> Option<Vec<Expr>> {
        match self.next()? {
            Token::Sign('{') => self.until("}"),
            Token::Sign('(') => self.until(")"),
            Token::Word(word) => Some(vec![Expr::name(word)]),
            Token::Atom(atom) => Some(vec![atom.clone()]),
            _ => None,
        }
    }

    fn until(&mut self, closers: &str) -> Option<Vec<Expr>> {
        let outer = (self.spaces, self.in_bars);
        (self.spaces, self.in_bars) = (false, closers == "|");
        let all = self.list();
        (self.spaces, self.in_bars) = outer;
        self.eat(closers).and(all)
    }

    fn atom(&mut self) -> Option<Expr> {
        let one_or = |function, mut all: Vec<Expr>| match all.len() {
            1 => all.pop(),
            _ => Some(Expr::Call(function, all)),
        };
        match self.next()? {
            Token::Atom(atom) => Some(atom.clone()),
            Token::Word(word) => self.name(word),
            Token::Sign('(') => one_or("tuple", self.until(")")?),
            Token::Sign('{') => one_or("set", self.until("}")?),
            Token::Sign('⟨') => Some(Expr::Call("set", self.until("⟩")?)),
            Token::Sign('[') => Some(Expr::Call("interval", self.until("]")?)),
            Token::Sign('|') => Some(Expr::Call("abs", self.until("|")?)),
            Token::Function("frac") => Some(Expr::binary(
                '/',
                self.script()?.pop()?,
                self.script()?.pop()?,
            )),
            Token::Function("sum") => {
                while self.eat("_^").is_some() {
                    self.skip_script()?;
                }
                Some(Expr::call("sum", self.product()?))
            }
            Token::Function(function) => {
                self.eat("({⟨")?;
                Some(Expr::Call(function, self.until(")}⟩")?))
            }
            _ => None,
        }
    }

    /// The limits of a sum are taken to be those of its list.
    fn skip_script(&mut self) -> Option<()> {
        let mut depth = 0;
        loop {
            match self.next()? {
                Token::Sign('{') => depth += 1,
                Token::Sign('}') => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                return Some(());
            }
        }
    }

    fn name(&mut self, word: &str) -> Option<Expr> {
        let mut symbol = Symbol::plain(word);
        if let Some(Token::Atom(digits @ Expr::Number(_))) = self.tokens.get(self.at) {
            self.at += 1;
            symbol.subscripts.push(digits.clone());
        }
        while self.eat("_").is_some() {
            symbol.subscripts.extend(self.script()?);
        }
        while self.tokens.get(self.at) == Some(&Token::Sign('[')) {
            self.at += 1;
            symbol.subscripts.extend(self.until("]")?);
        }
        if let [Expr::Name(both)] = &symbol.subscripts[..]
            && both.base == "ij"
        {
            symbol.subscripts = symbol.split_subscripts();
        }
        Some(Expr::Name(symbol))
    }
}

/// A product, in which `1.5 * 10^5` becomes an integer.
fn scaled(operator: char, left: Expr, right: Expr) -> Expr {
    if (operator, &left) == ('*', &Expr::Number(1)) && matches!(right, Expr::Binary('^', ..)) {
        return right;
    }
    let exact = || {
        let Expr::Decimal(text) = &left else {
            return None;
        };
        let (whole, fraction) = text.split_once('.').filter(|_| operator == '*')?;
        let product = format!("{whole}{fraction}")
            .parse::<i128>()
            .ok()?
            .checked_mul(right.constant()?)?;
        let unit = 10i128.checked_pow(fraction.len() as u32)?;
        (product % unit == 0).then_some(Expr::Number(product / unit))
    };
    exact().unwrap_or_else(|| Expr::binary(operator, left, right))
}
