//! Kinds of query: lines such as `1 l r x`, and rows whose first field decides what the others mean.

use super::picture;
use super::sentence::Sentence;
use crate::facts::{Claim, Scope};
use crate::formula::{Expr, Formula, Relation, Symbol};
use crate::layout::{Branch, Layout, Part};
use crate::pattern::Matching;

/// A kind of query as the statement shows it.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub(super) tag: String,
    pub(super) terms: Vec<Expr>,
    pub(super) declared_at: usize,
}

pub(super) fn tag(term: &Expr) -> Option<String> {
    match term {
        Expr::Number(number) => Some(number.to_string()),
        Expr::Text(text) if !text.contains(' ') && !text.is_empty() => Some(text.clone()),
        _ => None,
    }
}

/// The forms in a sentence. One with no fields counts only at the start of an item of a list.
pub(super) fn forms(sentence: &Sentence, declared_at: usize) -> Vec<Form> {
    let mut forms = Vec::new();
    for found in sentence
        .words
        .each(r#"(?:@\d+|\$\d+|"([\w+?!-]+))(?: \$\d+| @\d+)*"#)
    {
        let mut terms = Vec::from_iter(found.get(1).map(|tag| Expr::Text(tag.as_str().into())));
        for mark in found[0].split(' ') {
            for code in sentence.codes_in(mark) {
                let (first, rest) = code.split_once(' ').filter(|_| terms.is_empty()).unwrap_or(
                    if terms.is_empty() {
                        (code, "")
                    } else {
                        ("", code)
                    },
                );
                terms.extend((!first.is_empty()).then(|| Expr::Text(first.into())));
                terms.extend(Formula::parse(rest).terms);
            }
            terms.extend_from_slice(sentence.terms_of(mark));
        }
        let starts_item = sentence.is_item
            && sentence.words[..crate::pattern::span(&found).start]
                .has(r#"^(?:type \S+|[ "«:])*$"#);
        let is_name = |term: &Expr| term.symbol().is_some() || *term == Expr::Dots;
        if let [first, rest @ ..] = &terms[..]
            && let Some(tag) = tag(first)
                .filter(|tag| tag.len() <= 12 && (tag.len() == 1 || tag.parse::<i64>().is_err()))
            && rest.iter().all(is_name)
            && rest.first() != Some(&Expr::Dots)
            && (starts_item || !rest.is_empty())
        {
            forms.push(Form {
                tag,
                terms: rest.to_vec(),
                declared_at,
            });
        }
    }
    forms
}

/// Adds a branch for each form with a new tag.
pub(super) fn add_branches(layout: &mut Layout, branches: &mut Vec<Branch>, forms: &[Form]) {
    for form in forms {
        if branches.iter().all(|branch| branch.tag != form.tag) {
            let body = picture::terms(layout, &form.terms, form.declared_at, false);
            branches.push(Branch {
                tag: form.tag.clone(),
                body,
            });
        }
    }
}

pub(super) fn either(layout: &mut Layout, forms: &[Form]) -> Part {
    let mut branches = Vec::new();
    add_branches(layout, &mut branches, forms);
    Part::Either(branches)
}

/// The name and the value in "if t = 1".
pub(super) fn condition(sentence: &Sentence) -> Option<(Symbol, String)> {
    let found = sentence.words.first(r"\b(?:if|when|for|with|where) (?:(#\d+)|(\$\d+|it|the type|the first (?:integer|number)) (?:is|equals|equals to|is equal to|=) ([$@]?\d+))")?;
    if let [chain] = sentence.chains_in(&found[0])[..]
        && chain.relations == [Relation::Equal]
    {
        return Some((
            chain.operands[0][0].symbol()?.clone(),
            tag(&chain.operands[1][0])?,
        ));
    }
    let value = found.get(3)?.as_str();
    let code = sentence
        .codes_in(value)
        .first()
        .map(|code| code.to_string());
    Some((
        sentence.names_in(&found[2]).pop().unwrap_or_default(),
        code.or_else(|| tag(&sentence.amount(&found, 3)?))?,
    ))
}

/// The kind of query that a sentence is about.
pub(super) fn scope(sentence: &Sentence) -> Option<Scope> {
    let words = Some(&sentence.words).filter(|words| !words.contains("otherwise"))?;
    let ordinal = words.first(r"\b(first|second|third|fourth|1st|2nd|3rd|4th) (?:type|kind|form)");
    let number = |word: &str| {
        ["first1st", "second2nd", "third3rd", "fourth4th"]
            .iter()
            .position(|both| both.contains(word))
    };
    let typed = || {
        let found = words
            .first(r"\b(?:type|kind|query|operation)[- ]{N}|{N}-(?:st|nd|rd|th) (?:type|kind)")?;
        tag(&sentence.amount(&found, 1).or(sentence.amount(&found, 2))?)
    };
    let shown = || {
        Some(forms(sentence, 0))
            .filter(|forms| forms.len() == 1)?
            .pop()
            .map(|form| form.tag)
    };
    let tagged = condition(sentence)
        .map(|(_, tag)| tag)
        .or_else(shown)
        .or_else(typed);
    tagged
        .map(Scope::Tag)
        .or_else(|| number(&ordinal?[1]).map(Scope::Number))
}

/// The layout with the rows that start with `name` made an either, with the same fields in each branch.
pub(super) fn split_rows(layout: &Layout, name: &Symbol, claims: &[Claim]) -> Option<Layout> {
    let mut split = layout.clone();
    let mut parts = std::mem::take(&mut split.parts);
    let mut pending = vec![&mut parts];
    while let Some(block) = pending.pop() {
        if let [Part::Field(first), rest @ ..] = &block[..]
            && split.fields[*first].symbol.base == name.base
            && !name.base.is_empty()
            && let Some(fields) = rest
                .iter()
                .map(|part| match part {
                    Part::Field(field) => Some(*field),
                    _ => None,
                })
                .collect::<Option<Vec<_>>>()
        {
            let mut branches = Vec::<Branch>::new();
            let tags = Vec::from_iter(claims.iter().filter_map(|claim| match &claim.scope {
                Some(Scope::Tag(tag)) => Some((&**tag, claim.facts.is_empty())),
                _ => None,
            }));
            tags.iter().any(|(_, is_bare)| !is_bare).then_some(())?;
            let tags = tags.into_iter().map(|(tag, _)| tag);
            for tag in tags.chain([""]) {
                if branches.iter().all(|branch| branch.tag != tag) {
                    let body = fields
                        .iter()
                        .map(|&field| Part::Field(split.add(layout.fields[field].clone())))
                        .collect();
                    branches.push(Branch {
                        tag: tag.into(),
                        body,
                    });
                }
            }
            *block = vec![Part::Either(branches)];
            return Some(Layout { parts, ..split });
        }
        pending.extend(block.iter_mut().filter_map(|part| match part {
            Part::Repeat(repeat) => Some(&mut repeat.body),
            _ => None,
        }));
    }
    None
}
