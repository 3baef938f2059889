//! Reads from a program's source how it reads its input, and which bounds it checks.
//!
//! Nothing is run, and the languages are known only roughly. The samples then show whether the
//! result is right.

mod braces;
mod ctd;
mod python;

use crate::facts::{Claim, Fact, Property, Reading, Scope, letters};
use crate::formula::{Chain, Expr, Formula, Relation, Symbol, Token, code_tokens, expression};
use crate::layout::{Branch, Count, Field, FieldId, Layout, Part, Repeat};
use crate::pattern::{Matching, group};

/// Blocks and calls within each other, and statements in all. Past these, a program is not followed.
const DEEPEST: usize = 12;
const MOST_STATEMENTS: usize = 20_000;

pub(crate) fn read(source: &str) -> Reading {
    let mut reader = Reader::default();
    let parts = if source.has(r"\b(?:INT|FLOATP?|REGEX|STRING)\(")
        && source.has(r"\bNEWLINE\b")
        && !source.contains("#include")
    {
        braces::read(&mut reader, &ctd::as_c(source))
    } else if source.has(r"(?m)[;{]\s*$") && !source.has(r"(?m)^\s*(?:def|for|if) .*:\s*$")
        || source.contains("#include")
    {
        braces::read(&mut reader, source)
    } else {
        python::read(&mut reader, source)
    };
    let layouts = Vec::from_iter((!parts.is_empty()).then_some(Layout {
        parts,
        ..reader.layout
    }));
    Reading {
        layouts,
        claims: reader.claims,
    }
}

/// Words and signs.
type Words<'a> = &'a [&'a str];

fn words(source: &str) -> Vec<&str> {
    let word = r#"R"\(.*?\)"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d[\w.']*|\w+|<<|>>|[<>=!+-]=|&&|\|\||\+\+|--|::|->|\*\*|//|\S"#;
    source
        .each(word)
        .iter()
        .map(|found| group(found, 0))
        .collect()
}

/// The place of the bracket that closes the one at `open`, or the end.
fn closing(words: Words, open: usize) -> usize {
    let mut depth = 0;
    let closes = |word: &&str| {
        depth += i32::from(matches!(*word, "(" | "[" | "{"))
            - i32::from(matches!(*word, ")" | "]" | "}"));
        depth <= 0
    };
    words
        .iter()
        .skip(open)
        .position(closes)
        .map_or(words.len(), |at| open + at)
}

/// What is between the bracket at `open` and its partner.
fn inside<'a>(words: Words<'a>, open: usize) -> Words<'a> {
    words
        .get(open + 1..closing(words, open))
        .unwrap_or_default()
}

/// The parts between the separators that are outside all brackets.
fn split<'a>(words: Words<'a>, separator: &str) -> Vec<Words<'a>> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(&word) = words.get(at) {
        if word == separator {
            parts.push(&words[start..at]);
            start = at + 1;
        } else if matches!(word, "(" | "[" | "{") {
            at = closing(words, at);
        }
        at += 1;
    }
    parts.extend(
        words
            .get(start..)
            .filter(|last| !last.is_empty() || !parts.is_empty()),
    );
    parts
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// The text in a quoted word.
fn unquoted(word: &str) -> Option<&str> {
    let raw = word
        .strip_prefix("R\"(")
        .and_then(|rest| rest.strip_suffix(")\""));
    raw.or_else(|| word.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']))
}

/// What the readers of all languages share.
#[derive(Default)]
struct Reader {
    layout: Layout,
    claims: Vec<Claim>,
    /// What names stand for: constants, and the variables of the loops around.
    meanings: Vec<(String, Expr)>,
    /// The tag of the branch around.
    tag: Option<String>,
    statements: usize,
    depth: usize,
    /// Whether the next field goes on the current line.
    is_in_line: bool,
}

impl Reader {
    fn substitute(&self, expr: &Expr) -> Option<Expr> {
        expr.replace_names(&mut |name| {
            let meaning = self
                .meanings
                .iter()
                .rfind(|(own, _)| *own == name.base && name.subscripts.is_empty());
            let is_current = |subscript: &Expr| subscript.symbol().is_some();
            let plain = if !name.subscripts.is_empty() && name.subscripts.iter().all(is_current) {
                name.any_element()
            } else {
                Expr::Name(name.clone())
            };
            Some(meaning.map_or(plain, |(_, value)| value.clone()))
        })
    }

    fn expression(&self, words: Words) -> Option<Expr> {
        self.substitute(&expression(&code_tokens(words))?)
    }

    fn count(&self, words: Words) -> Count {
        self.expression(words)
            .map_or(Count::Unknown, |count| self.layout.count(&count))
    }

    /// Notes `name = value`, if the value is a constant. Large definitions would double at each use.
    fn define(&mut self, name: &str, value: Words) {
        let value = self
            .expression(value)
            .filter(|value| value.is_constant() && value.parts().len() < 20);
        self.meanings
            .extend(value.map(|value| (name.to_owned(), value)));
    }

    fn field(&mut self, name: &str, is_word: bool) -> FieldId {
        self.meanings.retain(|(own, _)| own != name);
        let starts_line = !std::mem::replace(&mut self.is_in_line, true);
        self.statements += 1;
        self.layout.add(Field {
            symbol: Symbol::plain(name),
            declared_at: self.statements,
            is_word,
            starts_line,
            ..Field::default()
        })
    }

    fn claim(&mut self, source: Words, facts: Vec<Fact>, says_more: bool) {
        let quote = source.join(" ").swap(r" ?([(\[.]|::) | ([)\],;])", "$1$2");
        let scope = self.tag.clone().map(Scope::Tag);
        self.claims.push(Claim {
            quote,
            facts,
            at: Some(self.statements),
            scope,
            says_more,
            is_hint: false,
        });
    }

    /// The latest field lies between these.
    fn bound(&mut self, source: Words, field: FieldId, low: Option<Words>, high: Option<Words>) {
        let [low, high] = [low, high].map(|end| end.and_then(|end| self.expression(end)));
        let says_more = low.is_none() || high.is_none();
        let names = vec![self.layout.fields[field].symbol.clone()];
        let property = if self.layout.fields[field].is_word {
            Property::Length(low, high)
        } else {
            Property::Range(low, high)
        };
        self.claim(source, vec![Fact::About(names, property)], says_more);
    }

    /// A word matches a pattern such as `[a-z]{1,100}` or `YES|NO`.
    fn pattern(&mut self, source: Words, field: FieldId, pattern: &str) {
        let mut properties = Vec::new();
        if let Some(found) = pattern.first(r"^\[([^\]^]+)\](?:\{(\d+)(?:, ?(\d+))?\}|([+*{].*))?$")
        {
            let class = found[1].replace('\\', "").swap_by("(.)-(.)", &mut |range| {
                let end = |index: usize| range[index].bytes().next().unwrap_or(0);
                (end(1)..=end(2)).map(char::from).collect()
            });
            properties.push(Property::Letters(letters(&class)));
            let number = |index| group(&found, index).parse().ok().map(Expr::Number);
            let low = number(2).or(Some(Expr::Number(1)));
            properties.extend(
                found
                    .get(4)
                    .is_none()
                    .then(|| Property::Length(low.clone(), number(3).or(low))),
            );
        } else if pattern.has(r"^\(?\w+(\|\w+)*\)?$") {
            properties.push(Property::OneOf(
                pattern
                    .trim_matches(['(', ')'])
                    .split('|')
                    .map(String::from)
                    .collect(),
            ));
        }
        let names = vec![self.layout.fields[field].symbol.clone()];
        let facts = Vec::from_iter(
            properties
                .into_iter()
                .map(|property| Fact::About(names.clone(), property)),
        );
        self.claim(source, facts.clone(), facts.is_empty());
    }

    /// A condition that every legal input meets.
    fn assert(&mut self, source: Words, condition: Words) {
        let tokens = code_tokens(condition);
        let formula = Formula::of(&tokens);
        let substitute = |chain: &Chain| {
            let list = |list: &Vec<Expr>| list.iter().map(|term| self.substitute(term)).collect();
            Some(Fact::Chain(Chain {
                operands: chain.operands.iter().map(list).collect::<Option<_>>()?,
                ..chain.clone()
            }))
        };
        let is_plain = !tokens.contains(&Token::Sign('?'))
            && !formula.is_broken
            && !formula
                .chains
                .iter()
                .any(|chain| chain.relations.contains(&Relation::In));
        let facts: Vec<_> = formula
            .chains
            .iter()
            .filter(|_| is_plain)
            .filter_map(substitute)
            .collect();
        let says_more = facts.is_empty() || !formula.terms.is_empty();
        self.claim(source, facts, says_more);
    }

    /// Whether to go one level deeper. If so, the caller lowers `depth` afterwards.
    fn enter(&mut self) -> bool {
        self.statements += 1;
        let may = self.depth < DEEPEST
            && self.statements < MOST_STATEMENTS
            && self.layout.fields.len() < 200;
        self.depth += usize::from(may);
        may
    }

    /// A loop whose body `read` reads. `variable` runs from `start`.
    fn repeat(
        &mut self,
        count: Count,
        variable: Option<(&str, Option<Expr>)>,
        read: &mut dyn FnMut(&mut Reader) -> Vec<Part>,
    ) -> Option<Part> {
        let (known, claims) = (self.meanings.len(), self.claims.len());
        if let Some((name, start)) = variable {
            // An outer loop's round cannot be named in an inner one.
            let round = start
                .and_then(|start| start.constant())
                .map(|start| Expr::Round.plus(start - 1));
            self.meanings
                .push((name.into(), round.unwrap_or_else(|| Expr::name("?"))));
        }
        let body = read(self);
        self.meanings.truncate(known);
        if body.is_empty() {
            // Checks in a loop of their own are about other variables than the fields.
            self.claims[claims..]
                .iter_mut()
                .filter(|claim| !claim.facts.iter().all(is_about_elements))
                .for_each(|claim| (claim.facts, claim.says_more) = (Vec::new(), true));
        }
        (!body.is_empty()).then_some(Part::Repeat(Repeat {
            count,
            first: 1,
            has_rows: !self.is_in_line,
            body,
        }))
    }

    /// Branches that depend on the field that was read last make an either, which starts at that field.
    fn branch(parts: &mut Vec<Part>, mut branches: Vec<Branch>) {
        if branches.iter().all(|branch| branch.body.is_empty()) {
            return;
        }
        if let Some(Part::Either(earlier)) = parts.last_mut() {
            earlier.append(&mut branches);
        } else if matches!(parts[..], [.., Part::Field(_)])
            && branches.iter().any(|branch| !branch.tag.is_empty())
        {
            parts.pop();
            parts.push(Part::Either(branches));
        } else {
            parts.append(&mut branches.swap_remove(0).body);
        }
    }

    /// The value in `name == value`, if the name is that of a field.
    fn tag_in(&self, condition: Words) -> Option<String> {
        match condition {
            [name, .., "==", value] if self.layout.find(&Symbol::plain(name)).is_some() => {
                unquoted(value)
                    .or(value.parse::<i64>().ok().map(|_| *value))
                    .map(String::from)
            }
            _ => None,
        }
    }

    /// Reads one branch of a conditional.
    fn in_branch(
        &mut self,
        tag: Option<String>,
        read: &mut dyn FnMut(&mut Reader) -> Vec<Part>,
    ) -> Branch {
        let (outer, claims) = (
            std::mem::replace(&mut self.tag, tag.clone()),
            self.claims.len(),
        );
        let body = read(self);
        self.tag = outer;
        if body.is_empty() {
            self.claims[claims..]
                .iter_mut()
                .for_each(|claim| (claim.facts, claim.says_more) = (Vec::new(), true));
        }
        Branch {
            tag: tag.unwrap_or_default(),
            body,
        }
    }
}

fn is_about_elements(fact: &Fact) -> bool {
    matches!(fact, Fact::Chain(chain) if chain.expressions().flat_map(Expr::symbols).any(Symbol::is_element))
}
