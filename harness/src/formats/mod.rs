//! Package formats: finding packages, and reading each format into a [`Package`].

mod archive;
mod cms;
mod contest;
mod folder;
pub(crate) mod kattis;
mod library_checker;
mod pairs;
mod plain;
mod polygon;

use std::path::{Path, PathBuf};

use hackwood_checker::Machine;

use self::folder::Folder;
pub use self::plain::{find_tests, test_folders, tests_beside};
use crate::{Error, Package, files};

type Reader = fn(&Machine, &Folder) -> Result<Package, Error>;

/// The file that marks each format, and its reader. A folder with none is a plain one.
const FORMATS: &[(&str, Reader)] = &[
    ("problem.yaml", kattis::read),
    ("problem.xml", polygon::read),
    ("info.toml", library_checker::read),
    ("task.yaml", cms::read),
    ("task.yaml.orig", cms::read),
    ("task.toml", cms::read),
];

impl Package {
    /// Reads a folder or a zip archive, in order to judge solutions with it.
    pub fn load(machine: &Machine, path: &Path) -> Result<Package, Error> {
        let package = Package::inspect(machine, path)?;
        match &package.unjudgeable {
            None => Ok(package),
            Some(why) => Err(Error::malformed(path, why)),
        }
    }

    /// Like [`Package::load`], but also reads a problem of a kind whose solutions cannot be judged.
    pub fn inspect(machine: &Machine, path: &Path) -> Result<Package, Error> {
        Package::inspect_in(machine, path, path)
    }

    /// [`Package::inspect`] for a package that [`Package::find`] found in the folder `contest`. Its
    /// links may lead anywhere in there, unless that is a general folder such as the home folder.
    pub fn inspect_in(machine: &Machine, path: &Path, contest: &Path) -> Result<Package, Error> {
        let (folder, name) = if path.is_file() {
            (
                Folder::open(&archive::unpack(machine, path)?, None)?,
                path.file_stem().map(Into::into),
            )
        } else {
            let folder = Folder::open(path, Some(contest))?;
            let name = folder.real().file_name().map(std::ffi::OsString::from);
            (folder, name)
        };
        let mut package = match FORMATS.iter().find(|(mark, _)| folder.has(mark)) {
            Some((_, read)) => read(machine, &folder)?,
            None if looks_like_one(folder.path()) => {
                return Err(Error::unusable(
                    path,
                    "has data/ and submissions/ as a package does, but no problem.yaml",
                ));
            }
            None => plain::read(&folder)?,
        };
        package.problem.name = name.unwrap_or_default().to_string_lossy().into_owned();
        for submission in &mut package.submissions {
            submission.tool = package.problem.solution(&submission.tool);
        }
        package.root = folder.path().to_owned();
        package.contest = folder.contest().to_owned();
        Ok(package)
    }

    /// The package that the current folder is, or lies in.
    pub fn around_here() -> Option<PathBuf> {
        let folders = [".", "..", "../..", "../../..", "../../../.."].map(PathBuf::from);
        folders.into_iter().find(|folder| is_marked(folder))
    }

    /// The packages that `path` stands for: itself, or else those in it, up to four levels down. A plain folder of
    /// tests has no mark, so it gives none.
    pub fn find(path: &Path) -> Result<Vec<PathBuf>, Error> {
        if !path.is_dir() || is_marked(path) {
            return Ok(vec![path.to_owned()]);
        }
        let is_package = |folder: &Path| is_marked(folder) || looks_like_one(folder);
        let (mut inside, others) = (files::children(path)?.into_iter())
            .partition::<Vec<_>, _>(|child| is_package(child) || archive::holds_a_package(child));
        inside.extend(contest::deeper_packages(path, others, is_package)?);
        alphanumeric_sort::sort_path_slice(&mut inside);
        Ok(inside)
    }
}

fn is_marked(folder: &Path) -> bool {
    FORMATS.iter().any(|(mark, _)| folder.join(mark).exists())
}

/// Whether the folder has the parts of a package. Without its `problem.yaml` it is an error, so
/// that it is not skipped in silence.
fn looks_like_one(folder: &Path) -> bool {
    folder.join("data").is_dir() && folder.join("submissions").is_dir()
}
