//! The contest's own folder: the packages in it, and how far their links may lead.
//!
//! A package may be a stranger's, saved anywhere among the user's files. So a parent counts only if
//! the user named it, or if it plainly came together with the package.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Error, files};

/// How many levels a package may lie below its contest's folder.
const MOST_LEVELS: usize = 4;
/// How many folders of one level are searched for packages.
const MOST_FOLDERS: usize = 50_000;

/// The files with which contest systems describe a contest.
const MARKS: [&str; 3] = ["contest.yaml", "problems.yaml", "contest.xml"];

/// Folders that hold all kinds of files.
const GENERAL: &str = "desktop documents download downloads dropbox home media mnt onedrive public \
                       temp tmp users volumes";

/// The widest folder that belongs to the package's contest. `given` is the folder in which the user
/// had packages looked for. All paths are real ones.
pub(super) fn folder_of(package: &Path, given: Option<&Path>) -> PathBuf {
    widest(package, given, &general_folders()).to_owned()
}

/// The packages below these children of `top`. Links are not followed, and a general folder is not
/// searched.
pub(super) fn deeper_packages(
    top: &Path,
    mut level: Vec<PathBuf>,
    is_package: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Error> {
    let real = dunce::canonicalize(top).map_err(Error::file(top))?;
    let mut packages = Vec::new();
    if is_general(&real, &general_folders()) {
        return Ok(packages);
    }
    for _ in 1..MOST_LEVELS {
        let parents = level.iter().filter(|path| !path.is_symlink());
        let children = parents.flat_map(|parent| files::children(parent).unwrap_or_default());
        let folders = Vec::from_iter(
            children
                .filter(|child| child.is_dir())
                .take(MOST_FOLDERS + 1),
        );
        if folders.len() > MOST_FOLDERS {
            let cause = format!(
                "has more than {MOST_FOLDERS} folders on one level; name the contest's own folder"
            );
            return Err(Error::unusable(top, cause));
        }
        let found: Vec<_>;
        (found, level) = folders.into_iter().partition(|folder| is_package(folder));
        packages.extend(found);
    }
    Ok(packages)
}

fn widest<'a>(package: &'a Path, given: Option<&Path>, general: &[PathBuf]) -> &'a Path {
    let mut widest = package;
    for folder in package.ancestors().take(MOST_LEVELS + 1) {
        if folder != package && is_general(folder, general) {
            break;
        }
        let is_marked = MARKS.iter().any(|mark| folder.join(mark).is_file());
        if is_marked || Some(folder) == given || tracks(folder, package) {
            widest = folder;
        }
        // What lies around a clone did not come with it. A submodule has a file of this name.
        if folder.join(".git").is_dir() {
            break;
        }
    }
    widest
}

/// The home folder, the folder for temporary files, and the desktop's folders in the user's language.
fn general_folders() -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let listed = fs::read_to_string(home.join(".config/user-dirs.dirs")).unwrap_or_default();
    let names = listed.lines().filter_map(|line| line.split('"').nth(1));
    let named = names.map(|name| home.join(name.trim_start_matches("$HOME/")));
    let all = named.chain([home.clone(), env::temp_dir()]);
    all.filter_map(|folder| dunce::canonicalize(&folder).ok())
        .collect()
}

fn is_general(folder: &Path, general: &[PathBuf]) -> bool {
    let has_name = |name| {
        folder
            .file_name()
            .is_none_or(|own| own.eq_ignore_ascii_case(name))
    };
    GENERAL.split(' ').any(has_name) || general.iter().any(|one| one.starts_with(folder))
}

/// Whether `top` is the top of a git work tree that tracks a file of the package. One that was only
/// unpacked in the user's own repository is not tracked there.
fn tracks(top: &Path, package: &Path) -> bool {
    let git = top.join(".git");
    let link = git
        .is_file()
        .then(|| fs::read_to_string(&git).ok())
        .flatten();
    let elsewhere = link.and_then(|text| Some(top.join(text.strip_prefix("gitdir:")?.trim())));
    let index = Some(elsewhere.unwrap_or(git).join("index")).filter(|index| index.is_file());
    let Some(index) = index.and_then(|index| files::read_bytes(&index).ok()) else {
        return false;
    };
    // An entry of the index ends in the length of its path, the path, and a zero.
    files::children(package)
        .unwrap_or_default()
        .iter()
        .any(|file| {
            let name = files::name(file.strip_prefix(top).unwrap_or(file));
            let entry = [&[name.len() as u8], name.as_bytes(), &[0]].concat();
            file.is_file() && memchr::memmem::find(&index, &entry).is_some()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The contest's folder, for a package among these files. `home` is the home folder.
    fn of(package: &str, given: Option<&str>, others: &[(&str, &str)]) -> String {
        let top = tempfile::tempdir().unwrap();
        let at = |name: &str| top.path().join(name);
        for (name, text) in others
            .iter()
            .chain([&(&*format!("{package}/problem.yaml"), "")])
        {
            files::write_whole(&at(name), text.as_bytes()).unwrap();
        }
        let (package, given) = (at(package), given.map(at));
        let found = widest(&package, given.as_deref(), &[at("home")]);
        found
            .strip_prefix(top.path())
            .unwrap()
            .display()
            .to_string()
    }

    #[test]
    fn a_parent_counts_if_it_was_given_or_is_marked() {
        assert_eq!(of("home/c/day/a", None, &[]), "home/c/day/a");
        assert_eq!(of("home/c/day/a", Some("home/c"), &[]), "home/c");
        let mark = [("home/c/contest.yaml", "")];
        assert_eq!(of("home/c/day/a", None, &mark), "home/c");
        assert_eq!(of("home/c/day/a", Some("home/c/day"), &mark), "home/c");
        assert_eq!(of("home/c/1/2/3/4/a", None, &mark), "home/c/1/2/3/4/a");
    }

    #[test]
    fn a_general_folder_never_counts() {
        for folder in ["home", "home/Downloads"] {
            let (package, mark) = (format!("{folder}/a"), format!("{folder}/contest.yaml"));
            assert_eq!(of(&package, Some(folder), &[(&mark, "")]), package);
        }
    }

    #[test]
    fn a_work_tree_counts_only_for_what_it_tracks_and_ends_the_search() {
        let index = [("home/w/c/.git/index", "DIRC\0\x0ea/problem.yaml\0")];
        assert_eq!(of("home/w/c/a", None, &index), "home/w/c");
        assert_eq!(of("home/w/c/a", Some("home/w"), &index), "home/w/c");
        assert_eq!(of("home/w/c/b", None, &index), "home/w/c/b");
    }
}
