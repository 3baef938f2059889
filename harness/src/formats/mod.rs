//! Package formats: finding packages, and reading each format into a [`Package`].

mod archive;
mod cms;
mod folder;
pub(crate) mod kattis;
mod library_checker;
mod plain;
mod polygon;

use std::path::{Path, PathBuf};

use hackwood_checker::Machine;

use self::folder::Folder;
pub use self::plain::find_tests;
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
        Ok(package)
    }

    /// The packages that `path` stands for: itself, or else those directly in it. A plain folder of
    /// tests has no mark, so it gives none.
    pub fn find(path: &Path) -> Result<Vec<PathBuf>, Error> {
        if !path.is_dir() || is_marked(path) {
            return Ok(vec![path.to_owned()]);
        }
        let mut inside = files::children(path)?;
        inside.retain(|child| {
            is_marked(child) || looks_like_one(child) || archive::holds_a_package(child)
        });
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
