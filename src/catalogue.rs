//! The built-in problems: packages embedded in the binary, each with a reference from the solver.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use hackwood_checker::Machine;
use hackwood_generator::Spec;
use hackwood_harness::{Error, Package, Reference, parse_spec};
use hackwood_solver::Game;
use include_dir::{Dir, DirEntry, include_dir};

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/data");

/// The names, for messages.
pub(crate) fn names() -> String {
    Game::ALL
        .iter()
        .map(|game| game.name())
        .collect::<Vec<_>>()
        .join(", ")
}

/// A built-in problem's spec, with no visit to the disk.
pub(crate) fn spec(game: Game) -> Result<Spec> {
    let path = format!("{}/generators/input.spec", game.name());
    let source = DATA.get_file(&path).and_then(|file| file.contents_utf8());
    Ok(parse_spec(
        &path,
        source.with_context(|| format!("{path} is not embedded"))?,
    )?)
}

/// The package that `-p` names, if its programs may run.
pub(crate) fn package(context: &crate::context::Context, name: &Path) -> Result<Package> {
    let package = read(context.machine()?, name)?;
    if name.to_str().and_then(Game::named).is_none() {
        context.allow_programs(&package, name)?;
    }
    Ok(package)
}

/// A built-in name wins over a folder of that name; `./moon` is the folder.
pub(crate) fn read(machine: &Machine, name: &Path) -> Result<Package> {
    let Some(game) = name.to_str().and_then(Game::named) else {
        if !name.exists() {
            bail!(
                "{} is neither a built-in problem ({}) nor a package",
                name.display(),
                names()
            );
        }
        let package = Package::load(machine, name)?;
        package
            .problem
            .spec
            .iter()
            .for_each(crate::options::warn_about);
        return Ok(package);
    };
    let mut package = Package::load(machine, &unpack(machine, game)?)?;
    package.problem.name = game.name().into();
    package.drop_judge_rules();
    package.problem.reference = Some(Reference::Function(Arc::new(move |input| {
        game.solve(input).map_err(|error| error.to_string())
    })));
    Ok(package)
}

/// The package as a folder in the cache, named for its content.
fn unpack(machine: &Machine, game: Game) -> Result<PathBuf> {
    let embedded = DATA
        .get_dir(game.name())
        .with_context(|| format!("{} is not embedded", game.name()))?;
    let (mut hasher, mut pending) = (DefaultHasher::new(), vec![embedded]);
    while let Some(folder) = pending.pop() {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(inner) => pending.push(inner),
                DirEntry::File(file) => (file.path(), file.contents()).hash(&mut hasher),
            }
        }
    }
    let packages = machine.cache_dir().join("packages");
    let home = packages.join(format!("{}-{:016x}", game.name(), hasher.finish()));
    let extract = || {
        fs::create_dir_all(&packages)?;
        let draft = tempfile::tempdir_in(&packages)?;
        fs::create_dir(draft.path().join(game.name()))?;
        embedded.extract(draft.path())?;
        // Another process may have got there first, with the same files.
        fs::rename(draft.path(), &home)
            .or_else(|error| if home.exists() { Ok(()) } else { Err(error) })
    };
    if !home.exists() {
        extract().map_err(Error::file(&home))?;
    }
    Ok(home.join(game.name()))
}
