//! Finds the places where a rule applies, with tree-sitter.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tree_sitter::{Node, Parser, Query, QueryCursor, StreamingIterator, Tree};

use crate::Mutant;
use crate::rules::{Language, Rule};

/// How much of the code a description quotes.
const LONGEST_QUOTE: usize = 60;

/// One match: the number of its pattern, and the nodes by their names.
type Found<'t, 'q> = (usize, HashMap<&'q str, Node<'t>>);

fn matches<'t, 'q>(query: &'q Query, tree: &'t Tree, text: &str) -> Vec<Found<'t, 'q>> {
    let (mut cursor, mut all) = (QueryCursor::new(), Vec::new());
    let mut found = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(one) = found.next() {
        let named = one
            .captures
            .iter()
            .map(|capture| (query.capture_names()[capture.index as usize], capture.node));
        all.push((one.pattern_index, named.collect()));
    }
    all
}

/// The functions that nothing calls. Solutions carry libraries, whose unused parts no test can check.
fn unused(query: &Query, tree: &Tree, text: &str) -> Vec<Range<usize>> {
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for word in text.split(|c: char| !c.is_alphanumeric() && c != '_') {
        places
            .entry(word)
            .or_default()
            .push(word.as_ptr().addr() - text.as_ptr().addr());
    }
    let functions = matches(query, tree, text)
        .into_iter()
        .filter_map(|(_, nodes)| {
            let (name, whole) = (
                &text[nodes.get("name")?.byte_range()],
                nodes.get("it")?.byte_range(),
            );
            let is_called = ["main", "run"].contains(&name)
                || name.starts_with("__")
                || places.get(name)?.iter().any(|at| !whole.contains(at));
            (!is_called).then_some(whole)
        });
    functions.collect()
}

fn quote(code: &str) -> String {
    let line = Vec::from_iter(code.split_whitespace()).join(" ");
    match line.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("`{}…`", &line[..end]),
        None => format!("`{line}`"),
    }
}

fn replacements(rule: &Rule, nodes: &HashMap<&str, Node>, text: &str) -> Vec<String> {
    let old = nodes.get("it").map_or("", |node| &text[node.byte_range()]);
    let fill = |template: &String| {
        let mut parts = template.split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |filled, part| {
            match part
                .split_once('}')
                .and_then(|(name, rest)| Some((nodes.get(name)?, rest)))
            {
                Some((node, rest)) => filled + &text[node.byte_range()] + rest,
                None => filled + "{" + part,
            }
        })
    };
    rule.with
        .iter()
        .map(fill)
        .chain(rule.swaps.get(old).cloned())
        .filter(|new| new != old)
        .collect()
}

/// In the order of the text.
pub(crate) fn mutants(language: &'static Language, text: &str) -> Option<Vec<Mutant>> {
    let (grammar, rules, mut parser) = ((language.grammar)(), language.rules(), Parser::new());
    parser.set_language(&grammar).ok()?;
    let tree = parser.parse(text, None)?;
    let compile = |source: &str| Query::new(&grammar, source).expect("the queries are valid");
    let unused = unused(&compile(&rules.functions), &tree, text);
    // One query for all rules is much quicker to compile than one for each.
    let query = compile(&String::from_iter(
        rules.rules.iter().map(|rule| &*rule.query),
    ));
    let ends = Vec::from_iter(rules.rules.iter().scan(0, |end, rule| {
        Some(*end + rule.query.len()).inspect(|next| *end = *next)
    }));
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for (pattern, nodes) in matches(&query, &tree, text) {
        let rule =
            &rules.rules[ends.partition_point(|&end| end <= query.start_byte_for_pattern(pattern))];
        let node = nodes.get("it")?;
        let (replaced, around) = (node.byte_range(), nodes.get("site").unwrap_or(node));
        if around.has_error()
            || unused
                .iter()
                .any(|function| function.contains(&replaced.start))
        {
            continue;
        }
        for replacement in replacements(rule, &nodes, text) {
            let old = quote(&text[replaced.clone()]);
            let edit = match replacement.trim() {
                "" | ";" | "pass" => format!("{old} is dropped"),
                new => format!("{old} becomes {}", quote(new)),
            };
            if seen.insert((replaced.clone(), replacement.clone())) {
                all.push(Mutant {
                    line: node.start_position().row as u32 + 1,
                    change: format!("{}: {edit}", rule.kind),
                    kind: &rule.kind,
                    site: rule.site.map(|site| (site, around.byte_range())),
                    replaced: replaced.clone(),
                    replacement,
                });
            }
        }
    }
    all.sort_by_key(|mutant| mutant.replaced.start);
    Some(all)
}
