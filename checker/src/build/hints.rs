//! What may make a source fail here that builds in its author's shell or on a judge.

use super::Context;
use super::sources::Sources;
use crate::config::{Family, Language};
use crate::printable;

/// Headers that judges have and compilers lack, each with the project that it comes from.
const LIBRARIES: [(&str, &str); 2] = [("atcoder/", "ac-library"), ("testlib.h", "testlib")];

/// What compilers say of code that a later standard of C++ broke.
const SIGNS_OF_AGE: [&str; 12] = [
    "is ambiguous",
    "redeclared as different kind",
    "redefinition of",
    "conflicts with a previous declaration",
    "operator>>",
    "gets",
    "random_shuffle",
    "ISO C++17",
    "ISO C++11",
    "requires",
    "concept",
    "narrowing conversion",
];
const OLDER_STANDARDS: [&str; 4] = ["17", "14", "11", "98"];

/// Each is a sentence. `compiles_with` tries the build with one more flag.
pub(super) fn for_log(
    log: &str,
    context: &Context,
    language: &Language,
    sources: &Sources,
    compiles_with: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let withheld = sources.withheld.iter().filter(|name| log.contains(*name));
    let mut hints = Vec::from_iter(withheld.map(|name| {
        let name = printable(name.as_bytes());
        format!("{name} exists, but a compiler gets only files that are named like code.")
    }));
    let first_error = log
        .lines()
        .find(|line| line.contains("error: "))
        .unwrap_or_default();
    let is_missing = first_error.contains("No such file") || first_error.contains("file not found");
    for (_, project) in LIBRARIES
        .iter()
        .filter(|(header, _)| is_missing && first_error.contains(header))
    {
        hints.push(format!(
            "download {project}, and name its folder in CPATH, or as `include = [\"~/{project}\"]` under [languages.{}] in {}.",
            language.name,
            context.config_file.display()
        ));
    }
    if is_missing
        && ["'ext/", "'bits/", "'tr1/", "'tr2/"]
            .iter()
            .any(|folder| first_error.contains(folder))
    {
        hints.push(format!(
            "only GCC has that header, and this compiler is Clang. Install GCC (on macOS, `brew install gcc`), and name it in `compile` under [languages.{}] in {}.",
            language.name, context.config_file.display()
        ));
    }
    // A wrong `>>` is common, and only one into a pointer is a sign.
    let is_sign = |sign: &&str| {
        first_error.contains(sign) && (*sign != "operator>>" || first_error.contains("char*"))
    };
    if language.family == Family::Cpp && SIGNS_OF_AGE.iter().any(is_sign) {
        let mut standards = OLDER_STANDARDS.iter();
        let older = standards.find(|year| compiles_with(&format!("-std=gnu++{year}")));
        hints.extend(
            older.map(|year| format!("it compiles as C++{year}; add `--std gnu++{year}`.")),
        );
    }
    hints.extend(
        language
            .notes
            .iter()
            .map(|note| format!("The toolchain is old: {note}.")),
    );
    hints
}
