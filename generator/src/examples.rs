//! Specs for tests: those of the manual, each with the input shown after it.

use crate::Spec;

pub(crate) fn from_manual() -> Vec<(Spec, &'static str)> {
    let fenced = |language: &'static str| {
        concat!(
            include_str!("../../docs/spec.md"),
            include_str!("../../docs/spec-examples.md")
        )
        .split("```")
        .filter_map(move |block| block.strip_prefix(language))
    };
    let parsed = |source| Spec::parse(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    fenced("spec\n")
        .map(parsed)
        .zip(fenced("input\n"))
        .collect()
}
