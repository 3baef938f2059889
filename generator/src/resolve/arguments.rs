//! Sorts the arguments of an item into those that it needs and its options.

use super::Resolved;
use crate::model::Span;
use crate::syntax::{Form, Named, Node, SpecError, Word, nearest};

/// How one kind of item is written.
pub(super) struct Signature {
    pub(super) name: &'static str,
    /// How many arguments come first, without a name.
    pub(super) needed: usize,
    pub(super) flags: &'static [&'static str],
    /// Options with a value. Only `weights` may be given twice.
    pub(super) options: &'static [&'static str],
    pub(super) example: &'static str,
}

pub(super) struct Arguments<'n, 'a> {
    pub(super) span: Span,
    pub(super) needed: Vec<&'n Node<'a>>,
    flags: Vec<&'a str>,
    options: Vec<(&'a str, &'n Node<'a>)>,
}

impl Signature {
    pub(super) fn sort<'n, 'a>(
        &self,
        call: &Node,
        given: &'n [Named<'a>],
    ) -> Resolved<Arguments<'n, 'a>> {
        let mut sorted = Arguments {
            span: call.span.clone(),
            needed: Vec::new(),
            flags: Vec::new(),
            options: Vec::new(),
        };
        for Named { name, node } in given {
            match (name, &node.form) {
                (Some(name), _) if !self.options.contains(&name.text) => {
                    return Err(self.unknown(name));
                }
                (Some(name), _) if name.text != "weights" && sorted.option(name.text).is_some() => {
                    return Err(SpecError::new(
                        &name.span,
                        format!("`{}` is given twice", name.text),
                    ));
                }
                (Some(name), _) => sorted.options.push((name.text, node)),
                (None, Form::Name(flag)) if self.flags.contains(flag) => sorted.flags.push(flag),
                (None, _) if sorted.needed.len() < self.needed => sorted.needed.push(node),
                (None, Form::Name(text)) => {
                    return Err(self.unknown(&Word {
                        text,
                        span: node.span.clone(),
                    }));
                }
                (None, _) => {
                    return Err(SpecError::new(
                        &node.span,
                        format!("too many arguments for `{}`", self.name),
                    )
                    .help(self.usage()));
                }
            }
        }
        if sorted.needed.len() < self.needed {
            return Err(SpecError::new(
                &call.span,
                format!("too few arguments for `{}`", self.name),
            )
            .help(self.usage()));
        }
        Ok(sorted)
    }

    fn usage(&self) -> String {
        format!("write it like `{}`", self.example)
    }

    fn unknown(&self, option: &Word) -> SpecError {
        let known = || self.flags.iter().chain(self.options).copied();
        let spelled = |name: &str| {
            if self.options.contains(&name) {
                format!("`{name}: ...`")
            } else {
                format!("`{name}`")
            }
        };
        let help = match nearest(option.text, known()) {
            Some(name) if name == option.text && self.flags.contains(&name) => {
                format!("write `{name}` alone, with no value")
            }
            Some(name) => format!("did you mean {}?", spelled(name)),
            None if known().count() == 0 => self.usage(),
            None => format!(
                "its options are {}",
                known().map(spelled).collect::<Vec<_>>().join(", ")
            ),
        };
        SpecError::new(
            &option.span,
            format!("`{}` cannot take `{}` like this", self.name, option.text),
        )
        .help(help)
    }
}

impl<'n, 'a> Arguments<'n, 'a> {
    pub(super) fn flag(&self, name: &str) -> bool {
        self.flags.contains(&name)
    }

    pub(super) fn option(&self, name: &str) -> Option<&'n Node<'a>> {
        self.each(name).next()
    }

    pub(super) fn each(&self, name: &str) -> impl Iterator<Item = &'n Node<'a>> {
        self.options
            .iter()
            .filter(move |(option, _)| *option == name)
            .map(|&(_, node)| node)
    }
}
