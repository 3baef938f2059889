//! The languages, each with its grammar and its file of rules.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rules {
    /// A query whose `@name` is that of a function, and whose `@it` is all of it.
    pub(crate) functions: String,
    /// With none, each mutant is a program of its own.
    pub(crate) schema: Option<Templates>,
    pub(crate) rules: Vec<Rule>,
}

/// How many mutants share a program. `{id}` is a mutant's number, and `{new}` its code.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Templates {
    /// Reads the number. It follows the first line that starts with `after`, or else the whole text.
    pub(crate) switch: String,
    pub(crate) after: Option<String>,
    /// What goes before the original code, and what after.
    pub(crate) expression: [String; 2],
    pub(crate) statement: [String; 2],
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Site {
    Expression,
    Statement,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    pub(crate) kind: String,
    /// A tree-sitter query. `@it` is replaced.
    pub(crate) query: String,
    /// Each makes a mutant. `{name}` is the text of the capture `@name`.
    #[serde(default)]
    pub(crate) with: Vec<String>,
    /// The same by the text of `@it`.
    #[serde(default)]
    pub(crate) swaps: BTreeMap<String, String>,
    /// What `@site` is, or else `@it`. With none, the mutant changes a type, and needs its own build.
    pub(crate) site: Option<Site>,
}

pub(crate) struct Language {
    endings: &'static [&'static str],
    pub(crate) grammar: fn() -> tree_sitter::Language,
    text: &'static str,
    rules: OnceLock<Rules>,
}

const fn language(
    endings: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
    text: &'static str,
) -> Language {
    Language {
        endings,
        grammar,
        text,
        rules: OnceLock::new(),
    }
}

/// The grammar of C++ reads C too.
static LANGUAGES: [Language; 4] = [
    language(
        &["c", "cpp", "cc", "cxx", "c++", "C", "CPP"],
        || tree_sitter_cpp::LANGUAGE.into(),
        include_str!("rules/cpp.toml"),
    ),
    language(
        &["py", "py3", "pypy", "pypy3"],
        || tree_sitter_python::LANGUAGE.into(),
        include_str!("rules/python.toml"),
    ),
    language(
        &["java"],
        || tree_sitter_java::LANGUAGE.into(),
        include_str!("rules/java.toml"),
    ),
    language(
        &["rs"],
        || tree_sitter_rust::LANGUAGE.into(),
        include_str!("rules/rust.toml"),
    ),
];

impl Language {
    pub(crate) fn of(ending: &str) -> Option<&'static Language> {
        LANGUAGES
            .iter()
            .find(|language| language.endings.contains(&ending))
    }

    pub(crate) fn rules(&self) -> &Rules {
        self.rules
            .get_or_init(|| toml::from_str(self.text).expect("the rules are valid"))
    }
}
