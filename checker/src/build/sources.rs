//! Gathers the files that make up a program, under the names that they have in its build folder.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

use super::gather::{Gathering, MOST_FILES, Originals, Place, too_large};
use super::{Workshop, command, jvm};
use crate::cache::Key;
use crate::config::{Family, Language};
use crate::toolchain::{holds_the_users_work, search_path};
use crate::{BuildError, BuildOptions, decode};

/// All paths are relative to the build folder, except those of the originals and the class path.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// Symbolic links, each with its target.
    links: BTreeMap<PathBuf, PathBuf>,
    /// Folders that must exist, even if they hold no file.
    folders: BTreeSet<PathBuf>,
    pub(super) originals: Originals,
    /// The names in the sources that lead to a file which is not code.
    pub(super) withheld: BTreeSet<String>,
    /// The files to compile, and the one to start.
    pub(super) units: Vec<PathBuf>,
    pub(super) main: PathBuf,
    /// The main class.
    pub(super) entry: String,
    /// Where the compiler looks for headers, or for the sources of Java classes.
    pub(super) include: Vec<PathBuf>,
    /// For Java, the entries of the user's CLASSPATH.
    pub(super) class_path: Vec<PathBuf>,
}

impl Sources {
    pub(super) fn of_file(
        workshop: &Workshop,
        path: &Path,
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Sources, BuildError> {
        let folder = path.parent().unwrap_or(path);
        let folder = folder.canonicalize().map_err(BuildError::at(path))?;
        let units = [folder.join(path.file_name().unwrap_or_default())];
        let mut sources = Sources::gather(workshop, &units, &[], &units[0], language, options)?;
        let main = sources.main.clone();
        let has_public_class = || {
            jvm::Outline::of(&sources.text(&main))
                .public_class
                .is_some()
        };
        let name = match (language.family, language.extensions.first()) {
            // Go reads meaning into names such as `a_test.go`, and Kotlin makes a class of one.
            (Family::Go, _) => main.with_file_name("main.go"),
            (Family::Kotlin, _) => main.with_file_name("main.kt"),
            (Family::Java, _) if !has_public_class() => main.with_file_name("Main.java"),
            (Family::Python | Family::Java, _) => main.clone(),
            (_, Some(usual)) if !language.owns(path) => main.with_extension(usual),
            _ => main.clone(),
        };
        sources.rename(&main, name);
        sources.outline_classes(language.family, &main, options);
        Ok(sources)
    }

    pub(super) fn of_folder(
        workshop: &Workshop,
        folder: &Path,
        files: &[PathBuf],
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Sources, BuildError> {
        let units = Vec::from_iter(files.iter().filter(|file| language.owns(file)).cloned());
        let main = main_file(folder, &units, language, options)?;
        let mut sources = Sources::gather(workshop, &units, files, main, language, options)?;
        sources.outline_classes(language.family, main, options);
        Ok(sources)
    }

    /// All of a folder that has a `build` or a `run` script.
    pub(super) fn of_scripted_folder(
        folder: &Path,
        files: &[PathBuf],
    ) -> Result<Sources, BuildError> {
        let mut gathering = Gathering::new(Family::Other);
        for file in files {
            gathering.add_data(file, Place::Copy)?;
        }
        for script in ["build", "run"].map(|name| folder.join(name)) {
            let bytes = gathering.copies.get_mut(&script);
            if let Some(bytes) = bytes.filter(|_| !crate::linux::is_elf(&script)) {
                *bytes = decode(std::mem::take(bytes));
            }
        }
        Ok(Sources::arrange(gathering, &[], &folder.join("run"), &[]))
    }

    /// The `units`, all that they name, and the `data`.
    fn gather(
        workshop: &Workshop,
        units: &[PathBuf],
        data: &[PathBuf],
        main: &Path,
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Sources, BuildError> {
        let mut gathering = Gathering::new(language.family);
        let (mut include, mut class_path) = (Vec::new(), Vec::new());
        match language.family {
            Family::C | Family::Cpp => {
                let folders = options.include.iter().chain(&language.include);
                include.extend(folders.filter_map(|folder| folder.canonicalize().ok()));
                gathering.add_roots(fixed_header_folders(language), Place::Original);
            }
            Family::Python => {
                let python = workshop.toolchains.find(&language.run[0]);
                let configured = language.env.get("PYTHONPATH");
                let folders = python.into_iter().flat_map(|python| python.module_folders);
                let configured = configured.into_iter().flat_map(env::split_paths);
                gathering.add_roots(folders.chain(configured), Place::Original);
            }
            Family::Java => {
                let text = decode(fs::read(main).map_err(BuildError::at(main))?);
                let outline = jvm::Outline::of(&String::from_utf8_lossy(&text));
                include.push(outline.source_root(main).to_owned());
                include.extend(env::current_dir().ok().filter(|it| *it != include[0]));
                class_path = search_path("CLASSPATH");
                class_path.retain(|entry| !holds_the_users_work(entry));
                for entry in &class_path {
                    let folder = command::without_wildcard(entry);
                    gathering.originals.folders.insert(folder.to_owned());
                    for file in command::code_in(workshop, folder, 4) {
                        gathering.add_data(&file, Place::Original)?;
                    }
                }
            }
            _ => {}
        }
        gathering.add_roots(include.clone(), Place::Copy);
        for unit in units {
            gathering.add_start(unit, Place::Copy);
        }
        gathering.follow()?;
        for file in data {
            gathering.add_data(file, Place::Copy)?;
        }
        // Java finds a class of the main file's own package through the first, and not beside it.
        let root = include
            .first()
            .filter(|_| language.family == Family::Java)
            .cloned();
        include.retain(|folder| gathering.is_useful(folder) || Some(folder) == root.as_ref());
        Ok(Sources {
            class_path,
            ..Sources::arrange(gathering, units, main, &include)
        })
    }

    /// Names the files from the deepest folder that holds them all. So `../` still works, and the
    /// key does not depend on where the program is.
    fn arrange(found: Gathering, units: &[PathBuf], main: &Path, include: &[PathBuf]) -> Sources {
        let main = found.name_of(main);
        let paths = || {
            let links = found.links.iter().flat_map(|(link, target)| [link, target]);
            let folders = found.passed.iter().chain(include);
            found.copies.keys().chain(links).chain(folders)
        };
        let holds_all = |folder: &&Path| paths().all(|path| path.starts_with(folder));
        let base = main.ancestors().skip(1).find(holds_all);
        let base = base.unwrap_or(Path::new("/"));
        let relative = |path: &PathBuf| {
            PathBuf::from(&*path.strip_prefix(base).unwrap_or(path).to_string_lossy())
        };
        let links = found.links.iter();
        Sources {
            units: Vec::from_iter(units.iter().map(|unit| relative(&found.name_of(unit)))),
            main: relative(&main),
            include: Vec::from_iter(include.iter().map(|it| Path::new(".").join(relative(it)))),
            folders: found.passed.iter().map(relative).collect(),
            links: (links.map(|(link, target)| (relative(link), relative(target)))).collect(),
            files: (found.copies.into_iter())
                .map(|(path, bytes)| (relative(&path), bytes))
                .collect(),
            originals: found.originals,
            withheld: found.withheld,
            ..Sources::default()
        }
    }

    pub(super) fn text(&self, name: &Path) -> std::borrow::Cow<'_, str> {
        let name = self.links.get(name).map_or(name, PathBuf::as_path);
        String::from_utf8_lossy(self.files.get(name).map_or(&[], Vec::as_slice))
    }

    fn rename(&mut self, old: &Path, new: PathBuf) {
        if *old == new {
            return;
        }
        let bytes = self
            .files
            .remove(old)
            .or_else(|| self.files.get(self.links.get(old)?).cloned());
        self.links.remove(&new);
        self.files.insert(new.clone(), bytes.unwrap_or_default());
        for name in self.units.iter_mut().chain([&mut self.main]) {
            if name == old {
                name.clone_from(&new);
            }
        }
    }

    /// Names each Java file after its public class, and finds the main class. `original` is the
    /// name that the main file had.
    fn outline_classes(&mut self, family: Family, original: &Path, options: &BuildOptions) {
        if !matches!(family, Family::Java | Family::Kotlin) {
            return;
        }
        let stem = |path: &Path| {
            path.file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let mut entries = Vec::new();
        for unit in self.units.clone() {
            let outline = jvm::Outline::of(&self.text(&unit));
            let file_class = match family {
                Family::Kotlin => jvm::kotlin_class(&stem(&unit)),
                _ => stem(&unit),
            };
            let own_name = stem(if unit == self.main { original } else { &unit });
            if let Some((rank, class)) = outline.entry(&file_class, &own_name) {
                let is_named = unit == self.main && options.entrypoint.is_some();
                // Each file of a folder may have a public class, so there the name says more.
                let order = (
                    !is_named,
                    rank.signature,
                    rank.name,
                    unit != self.main,
                    rank,
                );
                entries.push((order, class));
            }
            if let (Family::Java, Some(class)) = (family, outline.public_class) {
                self.rename(&unit, unit.with_file_name(format!("{class}.java")));
            }
        }
        let is_class = |entry: &String| !entry.ends_with(".java") && !entry.ends_with(".kt");
        let named = options.entrypoint.clone().filter(is_class);
        let best = entries.into_iter().min().map(|entry| entry.1);
        self.entry = named.or(best).unwrap_or_default();
    }

    pub(super) fn add_to(&self, key: &mut Key) {
        key.add((&self.units, &self.main, &self.entry, &self.include));
        key.add((&self.links, &self.folders, &self.class_path));
        for (name, bytes) in &self.files {
            key.add(name).bytes(bytes);
        }
        self.originals.add_to(key);
    }

    pub(super) fn copy_to(&self, top: &Path) -> Result<(), BuildError> {
        let make = |name: &Path, make: &dyn Fn(&Path) -> io::Result<()>| {
            let path = top.join(name);
            fs::create_dir_all(path.parent().unwrap_or(top))
                .and_then(|()| make(&path))
                .map_err(BuildError::at(&path))
        };
        for name in &self.folders {
            make(name, &|path| fs::create_dir_all(path))?;
        }
        for (name, bytes) in &self.files {
            make(name, &|path| {
                fs::write(path, bytes)?;
                // An archive loses the modes of its scripts.
                fs::set_permissions(path, fs::Permissions::from_mode(0o755))
            })?;
        }
        for (name, target) in &self.links {
            let up = "../".repeat(name.components().count() - 1);
            let target = Path::new(".").join(up).join(target);
            make(name, &|path| std::os::unix::fs::symlink(&target, path))?;
        }
        Ok(())
    }
}

/// The files of a program's folder, in order, without hidden ones.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, BuildError> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry = entry.map_err(|error| BuildError::Invalid(error.to_string()))?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
        if files.len() > MOST_FILES {
            return Err(too_large(folder));
        }
    }
    Ok(files)
}

fn main_file<'a>(
    folder: &Path,
    units: &'a [PathBuf],
    language: &Language,
    options: &BuildOptions,
) -> Result<&'a PathBuf, BuildError> {
    let called = |name: &str| {
        let stem_is = |unit: &&PathBuf| {
            unit.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case(name))
        };
        let matching = units
            .iter()
            .filter(|unit| unit.ends_with(name) || stem_is(unit));
        matching.min_by_key(|unit| unit.components().count())
    };
    let needs_one = language
        .compile
        .iter()
        .chain(&language.run)
        .any(|word| word.contains("{main}"));
    let found = match &options.entrypoint {
        Some(entry) => called(entry),
        None => called("__main__")
            .or(called("main"))
            .or(units.first().filter(|_| units.len() == 1)),
    };
    found
        .or(units.first().filter(|_| !needs_one))
        .ok_or_else(|| {
            let wanted = options.entrypoint.as_deref().unwrap_or("main");
            BuildError::Invalid(format!(
                "{}: no {} file called {wanted} to start from",
                folder.display(),
                language.name
            ))
        })
}

/// The variables through which a C compiler learns of header folders.
pub(super) const HEADER_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// The folders of the user's own headers that the compiler searches by itself.
pub(super) fn fixed_header_folders(language: &Language) -> Vec<PathBuf> {
    let flags = language.compile.iter();
    let named = flags
        .map(|word| PathBuf::from(word.trim_start_matches("-isystem").trim_start_matches("-I")));
    let mut folders: Vec<PathBuf> = named
        .filter(|path| path.is_absolute() && path.is_dir())
        .collect();
    folders.extend(HEADER_VARIABLES.into_iter().flat_map(search_path));
    folders.push("/usr/local/include".into());
    folders
}
