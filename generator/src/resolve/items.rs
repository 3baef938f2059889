//! Each kind of item: how it is written, and what it becomes.

use super::arguments::{Arguments, Signature};
use super::{Resolved, Resolver, text};
use crate::model::{Expr, Graph, Kind, Op, Range};
use crate::syntax::{Form, Named, Node, SpecError, Word, nearest};

const DEFAULT_DIGITS: u32 = 6;
/// With more, the real 1 would not fit in an `i64`.
const MOST_DIGITS: u32 = 18;
const ORDERS: &[&str] = &["distinct", "sorted"];
const MATRIX: &str = "repeat n { ints(m, 1..1e9) }";

type Build = fn(&mut Resolver, &Arguments) -> Resolved<Kind>;

#[rustfmt::skip]
const ITEMS: &[(Signature, Build)] = &[
    (Signature { name: "ints", needed: 2, flags: ORDERS, options: &[], example: "ints(n, 1..1e9)" }, ints),
    (Signature { name: "real", needed: 1, flags: &[], options: &["digits"], example: "real(0..1, digits: 6)" }, real),
    (Signature { name: "reals", needed: 2, flags: ORDERS, options: &["digits"], example: "reals(n, 0..1, digits: 6)" }, reals),
    (Signature { name: "permutation", needed: 1, flags: &[], options: &["base"], example: "permutation(n)" }, permutation),
    (Signature { name: "string", needed: 2, flags: &[], options: &[], example: "string(n, \"a-z\")" }, string),
    (Signature { name: "grid", needed: 3, flags: &[], options: &[], example: "grid(r, c, \".#\")" }, grid),
    (Signature { name: "tree", needed: 1, flags: &["rooted"], options: &["weights", "base"], example: "tree(n, weights: 1..1e9)" }, tree),
    (Signature { name: "parents", needed: 1, flags: &[], options: &["base"], example: "parents(n)" }, parents),
    (Signature {
        name: "graph", needed: 2, flags: &["connected", "directed", "acyclic", "loops", "multi"],
        options: &["weights", "base"], example: "graph(n, m, connected, weights: 1..1e9)",
    }, graph),
];

/// What other tools call our items.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["int", "integer", "long"], "n: 1..1e9"),
    (&["array", "list", "vector", "integers"], "ints(n, 1..1e9)"),
    (&["float", "double"], "real(0..1, digits: 6)"),
    (&["word", "char"], "string(n, \"a-z\")"),
    (&["matrix"], MATRIX),
    (&["dag"], "graph(n, m, directed, acyclic)"),
    (&["forest"], "graph(n, m, acyclic)"),
];

impl Resolver {
    pub(super) fn item(&mut self, Named { name, node }: &Named) -> Resolved<Kind> {
        match &node.form {
            Form::Text(quoted) => return Ok(Kind::Literal(text::literal(quoted, node)?)),
            Form::Call(word, given) if !super::functions::FUNCTIONS.contains(&word.text) => {
                let (signature, build) = ITEMS
                    .iter()
                    .find(|(item, _)| item.name == word.text)
                    .ok_or_else(|| unknown_item(word))?;
                if let (
                    "grid" | "ints",
                    [
                        _,
                        _,
                        Named {
                            name: None,
                            node:
                                Node {
                                    form: Form::Range(..),
                                    ..
                                },
                        },
                    ],
                ) = (word.text, &given[..])
                {
                    let error =
                        SpecError::new(&node.span, "a matrix of numbers is a repeated line");
                    return Err(error.help(format!("write it like `{MATRIX}`")));
                }
                return build(self, &signature.sort(node, given)?);
            }
            Form::Chain(operands, _) => {
                let help = match &operands[..] {
                    [
                        least,
                        name @ Node {
                            form: Form::Name(_),
                            ..
                        },
                        greatest,
                    ] => {
                        let [name, least, greatest] =
                            [name, least, greatest].map(|node| self.typed(&node.span));
                        format!(
                            "write a range, with both ends included: `{name}: {least}..{greatest}`"
                        )
                    }
                    _ => "put `require` before it".to_owned(),
                };
                return Err(SpecError::new(&node.span, "a condition is not an item").help(help));
            }
            Form::Name(word) if name.is_none() && self.in_scope(word).is_none() => {
                let help = match ITEMS.iter().find(|(item, _)| item.name == *word) {
                    Some((item, _)) => format!("write it like `{}`", item.example),
                    None => format!("give it a range, `{word}: 1..100`, or quote it as fixed text"),
                };
                return Err(
                    SpecError::new(&node.span, format!("`{word}` is not described")).help(help),
                );
            }
            Form::Binary(Op::Subtract, least, greatest)
                if matches!(
                    (&least.form, &greatest.form),
                    (Form::Number(_), Form::Number(_))
                ) =>
            {
                let help = format!(
                    "for a range, write `{}..{}`",
                    self.typed(&least.span),
                    self.typed(&greatest.span)
                );
                return Err(SpecError::new(&node.span, "a dash subtracts").help(help));
            }
            _ => {}
        }
        Ok(Kind::Number {
            range: self.range(node, 0)?,
            digits: 0,
        })
    }

    /// A range of numbers with `digits` after the point. One expression is both of its ends.
    fn range(&mut self, node: &Node, digits: u32) -> Resolved<Range> {
        if let Form::Range(least, greatest) = &node.form {
            return Ok(Range {
                least: self.scaled(least, digits)?,
                greatest: self.scaled(greatest, digits)?,
            });
        }
        let only = self.scaled(node, digits)?;
        Ok(Range {
            least: only.clone(),
            greatest: only,
        })
    }

    pub(super) fn length(&mut self, node: &Node) -> Resolved<Expr> {
        if matches!(node.form, Form::Range(..)) {
            let help = format!(
                "give the length an item of its own, `k: {}`, and use `k` here",
                self.typed(&node.span)
            );
            return Err(
                SpecError::new(&node.span, "only a string's length may be a range").help(help),
            );
        }
        self.integer(node)
    }

    /// An option that is a constant from `least` to `greatest`.
    fn setting(
        &mut self,
        arguments: &Arguments,
        name: &str,
        [least, greatest]: [u32; 2],
        default: u32,
    ) -> Resolved<u32> {
        let Some(node) = arguments.option(name) else {
            return Ok(default);
        };
        match self.integer(node)? {
            Expr::Constant(value) if (least.into()..=greatest.into()).contains(&value) => {
                Ok(value as u32)
            }
            _ => Err(SpecError::new(
                &node.span,
                format!("`{name}` must be a constant in {least}..{greatest}"),
            )),
        }
    }

    fn base(&mut self, arguments: &Arguments) -> Resolved<u32> {
        self.setting(arguments, "base", [0, 1], 1)
    }

    fn digits(&mut self, arguments: &Arguments) -> Resolved<u32> {
        self.setting(arguments, "digits", [1, MOST_DIGITS], DEFAULT_DIGITS)
    }

    fn weights(&mut self, arguments: &Arguments) -> Resolved<Vec<Range>> {
        arguments
            .each("weights")
            .map(|node| self.range(node, 0))
            .collect()
    }

    fn array(&mut self, arguments: &Arguments, digits: u32) -> Resolved<Kind> {
        Ok(Kind::Array {
            len: self.length(arguments.needed[0])?,
            range: self.range(arguments.needed[1], digits)?,
            digits,
            distinct: arguments.flag("distinct"),
            sorted: arguments.flag("sorted"),
        })
    }
}

fn unknown_item(word: &Word) -> SpecError {
    let names = || ITEMS.iter().map(|(item, _)| item.name);
    let synonym = SYNONYMS
        .iter()
        .find(|(words, _)| words.contains(&word.text));
    let help = match (
        synonym,
        nearest(word.text, names().chain(["repeat", "require"])),
    ) {
        (Some((_, example)), _) => format!("write it like `{example}`"),
        (None, Some(name)) => format!("did you mean `{name}`?"),
        (None, None) => format!("the items are {}", names().collect::<Vec<_>>().join(", ")),
    };
    SpecError::new(&word.span, format!("unknown item `{}`", word.text)).help(help)
}

fn ints(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    resolver.array(arguments, 0)
}

fn real(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    let digits = resolver.digits(arguments)?;
    Ok(Kind::Number {
        range: resolver.range(arguments.needed[0], digits)?,
        digits,
    })
}

fn reals(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    let digits = resolver.digits(arguments)?;
    resolver.array(arguments, digits)
}

fn permutation(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    Ok(Kind::Permutation {
        len: resolver.length(arguments.needed[0])?,
        base: resolver.base(arguments)?,
    })
}

fn string(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    Ok(Kind::Word {
        len: resolver.range(arguments.needed[0], 0)?,
        letters: text::letters(arguments.needed[1])?,
    })
}

fn grid(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    Ok(Kind::Grid {
        rows: resolver.length(arguments.needed[0])?,
        columns: resolver.length(arguments.needed[1])?,
        letters: text::letters(arguments.needed[2])?,
    })
}

fn tree(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    Ok(Kind::Tree {
        vertices: resolver.length(arguments.needed[0])?,
        base: resolver.base(arguments)?,
        rooted: arguments.flag("rooted"),
        weights: resolver.weights(arguments)?,
    })
}

fn parents(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    Ok(Kind::Parents {
        vertices: resolver.length(arguments.needed[0])?,
        base: resolver.base(arguments)?,
    })
}

fn graph(resolver: &mut Resolver, arguments: &Arguments) -> Resolved<Kind> {
    let graph = Graph {
        vertices: resolver.length(arguments.needed[0])?,
        edges: resolver.length(arguments.needed[1])?,
        base: resolver.base(arguments)?,
        weights: resolver.weights(arguments)?,
        connected: arguments.flag("connected"),
        directed: arguments.flag("directed"),
        acyclic: arguments.flag("acyclic"),
        loops: arguments.flag("loops"),
        multi: arguments.flag("multi"),
    };
    if graph.acyclic && (graph.loops || graph.multi && !graph.directed) {
        let option = if graph.loops { "loops" } else { "multi" };
        let error = SpecError::new(
            &arguments.span,
            format!("`{option}` allows a cycle, which `acyclic` forbids"),
        );
        return Err(error.help("drop one of the two"));
    }
    Ok(Kind::Graph(graph))
}
