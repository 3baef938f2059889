//! Python: solutions, and validators made of `assert`.

use super::{Reader, Words, inside, is_name, split, words};
use crate::formula::Expr;
use crate::layout::{Count, Part};
use crate::pattern::Matching;

/// Its indentation, and its words.
type Line<'a> = (usize, Vec<&'a str>);

pub(super) fn read(reader: &mut Reader, source: &str) -> Vec<Part> {
    let source = source.swap(r"(?m)(^|\s)#.*", "");
    let lines = source
        .lines()
        .map(|line| (line.len() - line.trim_start().len(), words(line)));
    let lines = Vec::from_iter(lines.filter(|(_, words)| !words.is_empty()));
    Program {
        lines: &lines,
        calling: Vec::new(),
    }
    .block(reader, &lines)
}

struct Program<'a> {
    lines: &'a [Line<'a>],
    calling: Vec<&'a str>,
}

/// The lines that are indented under the first.
fn body<'a>(lines: &'a [Line<'a>]) -> &'a [Line<'a>] {
    &lines[1..1 + lines[1..]
        .iter()
        .take_while(|(indent, _)| *indent > lines[0].0)
        .count()]
}

fn reads(words: Words) -> bool {
    words
        .windows(2)
        .any(|pair| matches!(pair, ["input" | "readline", "("]))
}

/// The count of `for i in range(…)`, with the variable and its first value.
fn range<'a>(reader: &Reader, header: Words<'a>) -> (Count, Option<(&'a str, Option<Expr>)>) {
    let ["for", variable, "in", "range", "(", ..] = *header else {
        return (Count::Unknown, None);
    };
    let (start, end) = match split(inside(header, 4), ",")[..] {
        [end] => (Some(0), reader.expression(end)),
        [start, end] => (
            reader.expression(start).and_then(|start| start.constant()),
            reader.expression(end),
        ),
        _ => (None, None),
    };
    let count = start.zip(end).map_or(Count::Unknown, |(start, end)| {
        reader.layout.count(&end.plus(-start))
    });
    (count, Some((variable, start.map(Expr::Number))))
}

impl<'a> Program<'a> {
    fn block(&mut self, reader: &mut Reader, mut lines: &'a [Line<'a>]) -> Vec<Part> {
        let mut parts = Vec::new();
        while let Some((_, words)) = lines.first().filter(|_| reader.enter()) {
            let inner = body(lines);
            match words[..] {
                ["def" | "class", ..] => {}
                ["for" | "while", ..] => {
                    let (mut count, variable) = range(reader, words);
                    if reads(words) {
                        let tests = reader.field("t", false);
                        parts.push(Part::Field(tests));
                        (count, reader.is_in_line) = (Count::Of(Expr::Field(tests)), false);
                    }
                    parts.extend(
                        reader.repeat(count, variable, &mut |reader| self.block(reader, inner)),
                    );
                }
                ["if", "__name__", ..] | ["try" | "with", ..] => {
                    parts.extend(self.block(reader, inner))
                }
                ["if" | "elif" | "else", ..] => parts.extend(
                    reader
                        .in_branch(None, &mut |reader| self.block(reader, inner))
                        .body,
                ),
                ["assert", ref condition @ ..] => reader.assert(
                    words,
                    split(condition, ",").first().copied().unwrap_or_default(),
                ),
                _ => self.statement(reader, words, &mut parts),
            }
            reader.depth -= 1;
            lines = &lines[1 + inner.len()..];
        }
        parts
    }

    fn statement(&mut self, reader: &mut Reader, words: Words<'a>, parts: &mut Vec<Part>) {
        let (targets, value) = match split(words, "=")[..] {
            [targets, .., value] => (targets, value),
            _ => (&words[..1], words),
        };
        if !reads(value) || value.contains(&"lambda") {
            if let [name] = targets
                && words.get(1) == Some(&"=")
            {
                reader.define(name, value);
            }
            for call in value.windows(2).filter(|pair| pair[1] == "(") {
                let start = self
                    .lines
                    .iter()
                    .position(|(_, words)| words.starts_with(&["def", call[0]]));
                if let Some(start) = start.filter(|_| !self.calling.contains(&call[0])) {
                    self.calling.push(call[0]);
                    parts.extend(self.block(reader, body(&self.lines[start..])));
                    self.calling.pop();
                }
            }
            return;
        }
        let names = Vec::from_iter(split(targets, ",").into_iter().map(|target| {
            target
                .iter()
                .copied()
                .find(|word| is_name(word))
                .unwrap_or_default()
        }));
        let rounds = value
            .windows(4)
            .rposition(|four| matches!(four, ["for", _, "in", "range"]));
        let mut line = |reader: &mut Reader| {
            let parts = match names[..] {
                _ if targets.contains(&"*") => vec![Part::Unknown],
                [name] if value.contains(&"split") => {
                    vec![Part::list(Count::Unknown, 1, reader.field(name, false))]
                }
                [name] => vec![Part::Field(
                    reader.field(name, !value.contains(&"int") && !value.contains(&"float")),
                )],
                _ if rounds.is_some() && !value.contains(&"split") || names.is_empty() => {
                    vec![Part::Unknown]
                }
                _ => names
                    .iter()
                    .map(|name| Part::Field(reader.field(name, false)))
                    .collect(),
            };
            reader.is_in_line = false;
            parts
        };
        match rounds {
            Some(at) => parts.extend(reader.repeat(range(reader, &value[at..]).0, None, &mut line)),
            None => parts.extend(line(reader)),
        }
    }
}
