//! Problem packages: finding them, reading each format, and writing the native one.

mod archive;
mod export;
mod folder;
mod glob;
mod kattis;
mod plain;
mod polygon;
mod rule;
mod starter;

use std::path::{Path, PathBuf};
use std::time::Duration;

use hackwood_checker::{Machine, Source};

use self::folder::Folder;
pub(crate) use self::folder::walk;
pub(crate) use self::kattis::{PLAN, group_for_new_tests, is_plain_name};
pub use self::plain::find_tests;
use crate::report::{Check, Margins, Rule};
use crate::{Error, Problem, Reference, Test, Tool};

/// A problem with its tests and its setters' submissions.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Package {
    /// How solutions are judged.
    pub problem: Problem,
    /// In the order in which they are run.
    pub tests: Vec<Test>,
    /// The setters' solutions, right and wrong.
    pub submissions: Vec<Submission>,
    /// A sentence for each part of the package that is not supported, and so has no effect.
    pub unchecked: Vec<String>,
    /// Whether `problem.limits.time` is meant. If not it is a default, and `verify` infers one.
    pub time_limit_stated: bool,
    /// A sentence for each thing that loads, but looks like a mistake.
    pub(crate) oddities: Vec<String>,
    /// Why no verdict on a solution would be right, if that is so.
    pub(crate) unjudgeable: Option<String>,
    pub(crate) format: Format,
    pub(crate) root: PathBuf,
    pub(crate) margins: Margins,
    /// An inferred time limit is a multiple of this.
    pub(crate) time_step: Duration,
    /// The warnings that the setter has waived.
    pub(crate) allowed: Vec<Check>,
    pub(crate) trials: Vec<Trial>,
    /// Whether the package has a validator that is not in `problem.validators`.
    pub(crate) lacks_a_validator: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Plain,
    KattisLegacy,
    Kattis,
    Polygon,
}

/// A solution that comes with a package.
#[derive(Clone)]
#[non_exhaustive]
pub struct Submission {
    /// Its path among the package's submissions.
    pub name: String,
    /// The program.
    pub tool: Tool,
    /// What is expected of it; all must hold.
    pub rules: Vec<Rule>,
}

/// A case with which a package tests its own validators or checker.
#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) test: Test,
    /// What the checker is shown. With none, the validators are shown the input.
    pub(crate) output: Option<PathBuf>,
    pub(crate) must_pass: bool,
}

type Reader = fn(&Machine, &Folder) -> Result<Package, Error>;

/// The file that marks each format, and its reader. A folder with neither is a plain one.
const FORMATS: &[(&str, Reader)] = &[
    ("problem.yaml", kattis::read),
    ("problem.xml", polygon::read),
];

impl Package {
    /// Reads a folder or a zip archive, in order to judge solutions with it.
    pub fn load(machine: &Machine, path: &Path) -> Result<Package, Error> {
        let package = Package::inspect(machine, path)?;
        match &package.unjudgeable {
            None => Ok(package),
            Some(why) => Err(Error::Setup(format!("{}: {why}", path.display()))),
        }
    }

    /// Like [`Package::load`], but also reads a problem of a kind whose solutions cannot be judged.
    pub fn inspect(machine: &Machine, path: &Path) -> Result<Package, Error> {
        let (folder, name) = if path.is_file() {
            (
                Folder::open(&archive::unpack(machine, path)?)?,
                path.file_stem().map(Into::into),
            )
        } else {
            let folder = Folder::open(path)?;
            let name = folder.real().file_name().map(std::ffi::OsString::from);
            (folder, name)
        };
        let mut package = match FORMATS.iter().find(|(mark, _)| folder.has(mark)) {
            Some((_, read)) => read(machine, &folder)?,
            None if looks_like_one(folder.path()) => {
                return Err(Error::Setup(format!(
                    "{} has data/ and submissions/ as a package does, but no problem.yaml",
                    path.display()
                )));
            }
            None => plain::read(&folder)?,
        };
        package.problem.name = name.unwrap_or_default().to_string_lossy().into_owned();
        package.root = folder.path().to_owned();
        Ok(package)
    }

    /// The packages that `path` stands for: itself, or else those directly in it. A plain folder of
    /// tests has no mark, so it gives none.
    pub fn find(path: &Path) -> Result<Vec<PathBuf>, Error> {
        if !path.is_dir() || is_marked(path) {
            return Ok(vec![path.to_owned()]);
        }
        let mut inside = folder::children(path)?;
        inside.retain(|child| {
            is_marked(child) || looks_like_one(child) || archive::holds_a_package(child)
        });
        alphanumeric_sort::sort_path_slice(&mut inside);
        Ok(inside)
    }

    pub(crate) fn is_reference(&self, submission: &Submission) -> bool {
        matches!(&self.problem.reference, Some(Reference::Program(own)) if own.source == submission.tool.source)
    }

    /// Makes a right submission the reference: one for which `preferred` holds, or else one in
    /// a language that is likely to be fast and installed.
    fn choose_reference(&mut self, preferred: impl Fn(&Submission) -> bool) {
        const BY_SPEED: &[&str] = &["cpp", "cc", "cxx", "c", "rs", "java", "go", "py"];
        let speed = |submission: &Submission| match &submission.tool.source {
            Source::File(path) if submission.tool.options.language.is_none() => BY_SPEED
                .iter()
                .position(|known| path.extension().is_some_and(|own| own == *known)),
            _ => None,
        };
        let right = self
            .submissions
            .iter()
            .filter(|submission| submission.must_pass());
        let best = right.min_by_key(|one| (!preferred(one), speed(one).unwrap_or(BY_SPEED.len())));
        self.problem.reference = best.map(|best| Reference::Program(best.tool.clone()));
    }
}

impl Submission {
    /// Whether it has to be accepted on every test.
    pub(crate) fn must_pass(&self) -> bool {
        self.rules.iter().any(Rule::is_all_accepted)
    }
}

fn is_marked(folder: &Path) -> bool {
    FORMATS.iter().any(|(mark, _)| folder.join(mark).exists())
}

/// Such a folder must not drop out of a contest, or pass as plain tests, for want of its mark.
fn looks_like_one(folder: &Path) -> bool {
    folder.join("data").is_dir() && folder.join("submissions").is_dir()
}
