//! C, C++, Java and Rust: solutions, and validators that use testlib or the like.

use std::collections::HashMap;

use super::{Reader, Words, closing, inside, is_name, split, unquoted, words};
use crate::facts::{Fact, Property};
use crate::formula::{Expr, Symbol};
use crate::layout::{Count, Part};
use crate::pattern::Matching;

const READS_NUMBER: &str = r"^(?:read_?(?:[iI]nt|[lL]ong|[dD]ouble|StrictDouble|[rR]eal|integer|float|ll)?|next(?:Int|Long|Double)|Int|Float|ni|nl|rd)$";
const READS_LIST: &str = r"^(?:readInts|readLongs|read_integers|read_floats|SpacedInts)$";
const READS_WORD: &str =
    r"^(?:read(?:Token|Word|Line|String)|read_string|next|nextLine|Word|Line|Char)$";
const ENDS_LINE: &str = r"^(?:readEoln|newline|Endl|NEWLINE)$";
const ASSERTS: &str = r"^(?:ensuref?|assert|check)$";
const TYPES: &str = r"^(?:int|long|ll|auto|const|constexpr|static|final|unsigned|double|string|char|size_t|let|mut|var)$";

pub(super) fn read(reader: &mut Reader, source: &str) -> Vec<Part> {
    let source = source.swap_by(
        r#"(?s)"(?:[^"\\\n]|\\.)*"|/\*.*?\*/|//[^\n]*"#,
        &mut |found| {
            if found[0].starts_with('"') {
                found[0].into()
            } else {
                " ".into()
            }
        },
    );
    for found in source.each(r"(?m)^\s*#\s*define\s+(\w+)[ \t]+(.*)") {
        reader.define(&found[1], &words(&found[2]));
    }
    let source = source.swap(r"(?m)^\s*#(?:.*\\\n)*.*", "");
    let all = words(&source);
    let mut program = Program {
        functions: HashMap::new(),
        sizes: HashMap::new(),
        aliases: Vec::new(),
        calling: Vec::new(),
    };
    let mut at = 0;
    while at < all.len() {
        match all[at..] {
            [name, "(", ..] if is_name(name) => {
                let end = closing(&all, at + 1);
                let body = (end..all.len().min(end + 8))
                    .find(|&place| matches!(all[place], "{" | ";"))
                    .filter(|&place| all[place] == "{");
                program
                    .functions
                    .extend(body.map(|open| (name, inside(&all, open))));
                at = body.map_or(end, |open| closing(&all, open));
            }
            [name, "=", ..] => {
                let rest = &all[at + 2..all.len().min(at + 40)];
                reader.define(
                    name,
                    rest.split(|word| matches!(*word, ";" | ","))
                        .next()
                        .unwrap_or_default(),
                );
            }
            _ => {}
        }
        at += 1;
    }
    let mut starts = ["main", "run", "solve"]
        .into_iter()
        .map(|name| program.call(reader, name));
    starts.find(|parts| !parts.is_empty()).unwrap_or_default()
}

struct Program<'a> {
    functions: HashMap<&'a str, Words<'a>>,
    /// The size with which each container was made.
    sizes: HashMap<&'a str, Words<'a>>,
    /// The container that each loop variable runs over.
    aliases: Vec<(&'a str, &'a str)>,
    calling: Vec<&'a str>,
}

/// The length of the first statement.
fn statement_length(words: Words) -> usize {
    let (mut at, mut open_ifs) = (0, 0);
    loop {
        match words.get(at..).unwrap_or_default() {
            [] => return words.len(),
            [keyword @ ("for" | "while" | "if" | "switch"), "(", ..] => {
                open_ifs += usize::from(*keyword == "if");
                at = closing(words, at + 1) + 1;
                continue;
            }
            [name, "(", ..]
                if name.has("^(?i:rep|for)")
                    && words.get(closing(words, at + 1) + 1) != Some(&";") =>
            {
                at = closing(words, at + 1) + 1;
                continue;
            }
            ["{", ..] => at = closing(words, at) + 1,
            _ => {
                while words.get(at).is_some_and(|word| *word != ";") {
                    at = if matches!(words[at], "(" | "[" | "{") {
                        closing(words, at) + 1
                    } else {
                        at + 1
                    };
                }
                at += 1;
            }
        }
        if open_ifs == 0 || words.get(at) != Some(&"else") {
            return at.min(words.len());
        }
        (at, open_ifs) = (at + 1, open_ifs - 1);
    }
}

impl<'a> Program<'a> {
    fn call(&mut self, reader: &mut Reader, name: &'a str) -> Vec<Part> {
        let Some(&body) = self
            .functions
            .get(name)
            .filter(|_| !self.calling.contains(&name))
        else {
            return Vec::new();
        };
        self.calling.push(name);
        let (claims, parts) = (reader.claims.len(), self.block(reader, body));
        if parts.is_empty() && reader.claims.len() > claims {
            reader.claims.truncate(claims);
            reader.claim(&[name, "(", "…", ")"], Vec::new(), true);
        }
        self.calling.pop();
        parts
    }

    fn block(&mut self, reader: &mut Reader, mut words: Words<'a>) -> Vec<Part> {
        let mut parts = Vec::new();
        while !words.is_empty() && reader.enter() {
            let (statement, rest) = words.split_at(statement_length(words).max(1));
            self.statement(reader, statement, &mut parts);
            reader.depth -= 1;
            words = rest;
        }
        parts
    }

    fn statement(&mut self, reader: &mut Reader, words: Words<'a>, parts: &mut Vec<Part>) {
        let (head, body) = (
            inside(words, 1),
            words.get(closing(words, 1) + 1..).unwrap_or_default(),
        );
        match *words {
            ["{", ..] => parts.extend(self.block(reader, inside(words, 0))),
            ["if", "(", ..] => {
                self.simple(reader, head, parts);
                let (mut rest, mut branches) = (words, Vec::new());
                while !rest.is_empty() {
                    let is_if = rest.starts_with(&["if", "("]);
                    let body = if is_if {
                        rest.get(closing(rest, 1) + 1..).unwrap_or_default()
                    } else {
                        rest
                    };
                    let (own, others) = body.split_at(statement_length(body));
                    let tag = reader.tag_in(inside(rest, 1)).filter(|_| is_if);
                    branches.push(reader.in_branch(tag, &mut |reader| self.block(reader, own)));
                    rest = others.get(1..).unwrap_or_default();
                }
                Reader::branch(parts, branches);
            }
            ["for" | "while", "(", ..] => self.repeat(reader, head, body, parts),
            [name, "(", ..] if name.has("^(?i:rep|for)") && body.len() > 1 => {
                let count = match split(head, ",")[..] {
                    [_, count] => reader.count(count),
                    _ => Count::Unknown,
                };
                parts.extend(reader.repeat(count, None, &mut |reader| self.block(reader, body)));
            }
            _ => self.simple(reader, words, parts),
        }
    }

    fn repeat(
        &mut self,
        reader: &mut Reader,
        head: Words<'a>,
        body: Words<'a>,
        parts: &mut Vec<Part>,
    ) {
        let (mut count, mut variable, mut leading) = (Count::Unknown, None, Vec::new());
        let aliases = self.aliases.len();
        match (&split(head, ";")[..], &split(head, ":")[..]) {
            ([_, [name, "--", ..], _] | [[name, "--", ..] | ["--", name, ..]], _) => {
                count = reader.count(&[name])
            }
            ([start, [name, relation @ ("<" | "<="), end @ ..], _], _) => {
                let start = split(start, "=")
                    .get(1)
                    .and_then(|start| reader.expression(start));
                if let (Some(start), Some(end)) = (
                    start.as_ref().and_then(Expr::constant),
                    reader.expression(end),
                ) {
                    count = reader
                        .layout
                        .count(&end.plus(i128::from(*relation == "<=") - start));
                }
                variable = Some((*name, start));
            }
            ([_], [[.., element], [container]]) => {
                count = self
                    .sizes
                    .get(container)
                    .map_or(Count::Unknown, |size| reader.count(size));
                self.aliases.push((element, container));
            }
            ([condition], _) => self.simple(reader, condition, &mut leading),
            _ => {}
        }
        parts.extend(reader.repeat(count, variable, &mut |reader| {
            [leading.clone(), self.block(reader, body)].concat()
        }));
        self.aliases.truncate(aliases);
    }

    /// The variable in `&a[i].x` or `int a`.
    fn target(&self, words: Words<'a>) -> &'a str {
        let before_brackets = words
            .split(|word| matches!(*word, "[" | "." | "+"))
            .next()
            .unwrap_or_default();
        let name = before_brackets
            .iter()
            .rfind(|word| is_name(word))
            .copied()
            .unwrap_or_default();
        self.aliases
            .iter()
            .rfind(|(element, _)| *element == name)
            .map_or(name, |(_, container)| container)
    }

    /// A statement with no block in it.
    fn simple(&mut self, reader: &mut Reader, words: Words<'a>, parts: &mut Vec<Part>) {
        let words = words.strip_suffix(&[";"]).unwrap_or(words);
        for clause in split(words, ",") {
            if let Some(cin) = clause.iter().position(|word| *word == "cin") {
                let targets = split(&clause[cin..], ">>").into_iter().skip(1);
                parts.extend(
                    targets.map(|target| Part::Field(reader.field(self.target(target), false))),
                );
                reader.is_in_line = false;
                continue;
            }
            let assigned = clause
                .iter()
                .position(|word| *word == "=")
                .map(|at| (self.target(&clause[..at]), &clause[at + 1..]));
            if let Some((name, value)) = assigned.filter(|_| {
                words
                    .first()
                    .is_some_and(|first| first.has("^(?:const|static|final)"))
            }) {
                reader.define(name, value);
            }
            let mut at = 0;
            while at + 1 < clause.len() {
                if clause[at + 1] == "(" && is_name(clause[at]) {
                    let owner = at
                        .checked_sub(2)
                        .filter(|&before| clause[before + 1] == ".")
                        .map(|before| clause[before]);
                    let name = assigned
                        .map(|(name, _)| name)
                        .or(clause.first().copied().filter(|first| {
                            !first.has(TYPES)
                                && clause
                                    .get(2)
                                    .is_some_and(|call| call.has("^(?:push|emplace|insert|add)"))
                        }));
                    if self.function(reader, clause, at, name, parts) {
                        at = closing(clause, at + 1);
                    } else if let Some(&size) = split(inside(clause, at + 1), ",").first() {
                        self.sizes.insert(
                            owner
                                .filter(|_| clause[at].has("^(?:resize|assign)$"))
                                .unwrap_or(clause[at]),
                            size,
                        );
                    }
                }
                at += 1;
            }
        }
    }

    /// Follows the call at this place. Returns whether it is one that matters.
    fn function(
        &mut self,
        reader: &mut Reader,
        clause: Words<'a>,
        at: usize,
        name: Option<&'a str>,
        parts: &mut Vec<Part>,
    ) -> bool {
        let (function, arguments) = (clause[at], split(inside(clause, at + 1), ","));
        let (texts, values): (Vec<Words>, Vec<Words>) = arguments
            .iter()
            .partition(|argument| matches!(argument, [text] if unquoted(text).is_some()));
        let texts = Vec::from_iter(texts.iter().filter_map(|text| unquoted(text[0])));
        let label = texts.iter().rfind(|text| text.has(r"^\w+$")).copied();
        let unnamed = format!("#{}", reader.layout.fields.len());
        let name = name.or(label).unwrap_or(&unnamed);
        let is_list = function.has(READS_LIST);
        if function == "scanf"
            || function == "read"
                && !values.is_empty()
                && values
                    .iter()
                    .all(|value| value.first().is_some_and(|first| is_name(first)))
        {
            parts.extend(
                values
                    .iter()
                    .map(|target| Part::Field(reader.field(self.target(target), false))),
            );
            reader.is_in_line = false;
        } else if function.has(READS_NUMBER) || is_list && !values.is_empty() {
            let count = is_list.then(|| reader.count(values[0]));
            let (field, bounds) = (reader.field(name, false), &values[usize::from(is_list)..]);
            if let [low, high, ..] = bounds {
                reader.bound(clause, field, Some(low), Some(high));
            }
            let is = |tag: &str| values.iter().any(|value| value.contains(&tag));
            let tags = [
                ("Unique", Property::Distinct),
                ("Increasing", Property::Sorted),
                ("StrictlyIncreasing", Property::Sorted),
                ("StrictlyIncreasing", Property::Distinct),
            ];
            let mut properties = Vec::from_iter(
                tags.into_iter()
                    .filter(|(tag, _)| is(tag))
                    .map(|(_, property)| property),
            );
            properties.extend(
                function
                    .has("Double|[rR]eal|[fF]loat")
                    .then_some(Property::Real(None)),
            );
            reader.claim(
                clause,
                properties
                    .into_iter()
                    .map(|property| Fact::About(vec![Symbol::plain(name)], property))
                    .collect(),
                false,
            );
            parts.push(count.map_or(Part::Field(field), |count| Part::list(count, 1, field)));
            reader.is_in_line &= !function.has("^(?:SpacedInts|read_integers|read_floats)$");
        } else if function.has(READS_WORD) {
            let field = reader.field(name, function != "next");
            match (function, &values[..], &texts[..]) {
                ("read_string", [low, high, ..], _) => {
                    reader.bound(clause, field, Some(low), Some(high));
                    texts.iter().skip(1).for_each(|letters| {
                        reader.pattern(clause, field, &format!("[{letters}]+"))
                    });
                }
                (_, _, [pattern, ..]) => reader.pattern(clause, field, pattern),
                _ => {}
            }
            parts.push(Part::Field(field));
            reader.is_in_line &= !function.ends_with("Line");
        } else if function.has(ENDS_LINE) || function == "readChar" && texts == ["\\n"] {
            reader.is_in_line = false;
        } else if let (true, Some(condition)) = (function.has(ASSERTS), arguments.first()) {
            reader.assert(clause, condition);
        } else if function.has("^(?:UNIQUE|AssertUnique)$") {
            let names =
                Vec::from_iter(values.iter().map(|value| Symbol::plain(self.target(value))));
            let property = if names.len() == 1 {
                Property::Distinct
            } else {
                Property::DistinctRows
            };
            reader.claim(clause, vec![Fact::About(names, property)], false);
        } else if self.functions.contains_key(function) {
            parts.extend(self.call(reader, function));
        } else {
            return false;
        }
        true
    }
}
