//! Kattis/ICPC packages, legacy and 2025-09, with this tool's `generators/input.spec` and
//! `generators/plan.txt`. This is the native format.

mod answer_validators;
mod arguments;
mod comments;
mod constants;
mod data;
mod export;
mod generators;
mod include;
mod missing;
mod names;
mod plan;
mod programs;
mod scoring;
mod settings;
mod starter;
mod stored;
mod submissions;

use std::path::Path;
use std::path::PathBuf;

use hackwood_checker::Machine;

pub(crate) use self::data::is_plain_name;
pub(crate) use self::export::Measured;
use self::programs::Programs;
use self::settings::Settings;
use super::folder::Folder;
use crate::{Error, Package, parse_spec};

pub(crate) const SPEC: &str = "generators/input.spec";
pub(crate) const PLAN: &str = "generators/plan.txt";
/// BAPCtools' list of tests.
const GENERATORS: &str = "generators/generators.yaml";
/// The validator that `export` writes. It says no more than the spec beside it.
const SPEC_VALIDATOR: &str = "input_validators/from_spec.py";

/// What a package may hold that has no effect here, and what follows from that.
const UNSUPPORTED: &[(&str, &str)] = &[("static_validator", "is not run")];

/// The optional parts. A spelling mistake in such a name would not be noticed otherwise.
const OPTIONAL: &[&str] = &[
    "answer_validators",
    "generators",
    "input_validators",
    "output_validator",
    "output_validators",
    PLAN,
    SPEC,
];

fn note_misspellings(folder: &Folder, package: &mut Package) -> Result<(), Error> {
    let generators = if folder.path().join("generators").is_dir() {
        folder.list("generators")?
    } else {
        Vec::new()
    };
    for path in [folder.list(".")?, generators].concat() {
        let name = folder.name_of(&path);
        let is_meant = |known: &&&str| {
            let is_near = strsim::levenshtein(&name, known) <= 2
                || Path::new(known).with_extension("") == Path::new(&name);
            is_near && !folder.has(known)
        };
        if let Some(known) = OPTIONAL
            .iter()
            .find(is_meant)
            .filter(|_| !OPTIONAL.contains(&&*name))
        {
            package
                .unchecked
                .push(format!("{name} is not used: did you mean {known}?"));
        }
    }
    Ok(())
}

impl Package {
    /// Whether it is in this format, the only one that can be changed or exported.
    pub(crate) fn is_native(&self) -> bool {
        self.root.join(settings::FILE).exists()
    }
}

pub(super) fn read(machine: &Machine, folder: &Folder) -> Result<Package, Error> {
    let settings = Settings::read(folder)?;
    let folder = &folder.ignoring(match settings.is_legacy() {
        true => names::is_set_aside,
        false => names::is_ignored,
    });
    let mut package = Package {
        holds_submissions: true,
        keeps_bytes: true,
        ..Package::default()
    };
    settings.apply(folder, &mut package)?;
    for (name, consequence) in UNSUPPORTED.iter().filter(|(name, _)| folder.has(name)) {
        package.unchecked.push(format!("{name} {consequence}"));
    }
    note_misspellings(folder, &mut package)?;
    if let Some(source) = folder.text(SPEC)? {
        let origin = folder.path().join(SPEC).display().to_string();
        package.problem.spec = Some(parse_spec(&origin, &source)?);
    }

    let programs = Programs {
        machine,
        folder,
        constants: &settings.constants,
    };
    package.problem.solution_rules = programs.solution_rules(&settings)?;
    programs.read_validators(&mut package)?;
    answer_validators::read(&programs, &mut package)?;
    let mut checkers = programs.output_validators(&settings)?;
    for (word, kind) in [
        ("interactive", "an interactive"),
        ("multi-pass", "a multi-pass"),
    ] {
        if settings.is(word) && checkers.len() != 1 {
            let cause = format!("{kind} problem needs exactly one output validator");
            return Err(folder.mistake(settings::FILE, cause));
        }
    }
    if settings.is("interactive") {
        package.problem.interactor = checkers.pop();
    }
    package.problem.checkers = checkers;
    if !package.problem.has_judging_program() {
        let is_stray = |file: &&PathBuf| {
            machine.is_source(file)
                && file.file_stem().is_some_and(|stem| {
                    ["check", "checker", "interactor"]
                        .iter()
                        .any(|name| stem == *name)
                })
        };
        let strays = Vec::from_iter(
            crate::files::children(folder.path())?
                .iter()
                .filter(is_stray)
                .map(|file| folder.name_of(file)),
        );
        package.oddities.extend(
            strays
                .iter()
                .map(|name| format!("{name} is not used: it belongs in output_validator/")),
        );
    }
    let levels = data::read(&programs, &settings, &mut package)?;
    let mut dialect = None;
    if settings.is("scoring") {
        let is_domjudge = comments::state_a_score(folder)?;
        let own = *dialect.insert(scoring::Dialect::of(
            settings.is_legacy(),
            is_domjudge,
            &levels,
        ));
        scoring::read(&programs, &settings, own, levels, &mut package)?;
    }
    let dialect = dialect.filter(|_| package.scoring.is_some());
    package.groups_share_points = dialect == Some(scoring::Dialect::Later);
    submissions::read(&programs, settings.is_legacy(), dialect, &mut package)?;
    generators::adopt_submissions(&mut package);
    programs.note_long_submissions(&settings, &mut package);
    names::warn(folder, &mut package);
    Ok(package)
}
