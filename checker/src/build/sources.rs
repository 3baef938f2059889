//! Gathers the files that make up a program, under the names that they have in its build folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::{imports, jvm};
use crate::cache::Key;
use crate::config::{Family, Language};
use crate::toolchain::search_path;
use crate::{BuildError, BuildOptions, decode};

const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub(super) struct Sources {
    /// The files to copy, by their relative names.
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// Headers that the compiler reads where they are: it knows them by their full paths.
    pub(super) in_place: BTreeSet<PathBuf>,
    /// The files to compile, and the one to start.
    pub(super) units: Vec<PathBuf>,
    pub(super) main: PathBuf,
    /// The main class.
    pub(super) entry: String,
    /// The copies of the header folders.
    pub(super) include: Vec<PathBuf>,
}

/// The files read so far, by their full paths.
#[derive(Default)]
struct Gathering {
    files: BTreeMap<PathBuf, Vec<u8>>,
    in_place: BTreeSet<PathBuf>,
    bytes: u64,
}

impl Gathering {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, BuildError> {
        self.bytes += path.metadata().map_err(BuildError::at(path))?.len();
        if self.bytes > MOST_BYTES || self.files.len() + self.in_place.len() > MOST_FILES {
            return Err(too_large(path));
        }
        fs::read(path).map_err(BuildError::at(path))
    }

    /// Reads the `starts`, and all that they name in turn.
    fn follow(
        &mut self,
        starts: &[PathBuf],
        language: &Language,
        roots: &[PathBuf],
    ) -> Result<(), BuildError> {
        let family = language.family;
        let fixed = fixed_header_folders(language);
        let mut pending: Vec<_> = starts.iter().map(|path| (path.clone(), false)).collect();
        while let Some((path, in_place)) = pending.pop() {
            if if in_place {
                self.in_place.contains(&path)
            } else {
                self.files.contains_key(&path)
            } {
                continue;
            }
            let bytes = decode(self.read(&path)?);
            let text = String::from_utf8_lossy(&bytes);
            let names = if family.is_c() {
                imports::c_names(&text)
            } else {
                Vec::new()
            };
            let in_fixed = names
                .iter()
                .flat_map(|name| fixed.iter().map(move |folder| folder.join(name)));
            // Joining keeps an absolute name as it is, so those are among these.
            pending.extend(
                in_fixed
                    .filter(|path| imports::is_code(family, path))
                    .map(|path| (tidy(&path), true)),
            );
            for named in imports::named_by(family, &path, &text, roots) {
                if !names.iter().any(|name| named == Path::new(name)) {
                    pending.push((tidy(&named), in_place));
                }
            }
            if in_place {
                self.in_place.insert(path);
            } else {
                self.files.insert(path, bytes);
            }
        }
        Ok(())
    }

    /// Names the files from the deepest folder that holds them all, so that `../` still works, and
    /// the key does not depend on where the program is.
    fn finish(self, units: &[PathBuf], main: &Path, include: &[PathBuf]) -> Sources {
        let holds_all = |folder: &&Path| self.files.keys().all(|path| path.starts_with(folder));
        let used = |folder: &&PathBuf| self.files.keys().any(|path| path.starts_with(folder));
        let include: Vec<_> = include.iter().filter(used).collect();
        let mut folders = main.ancestors().skip(1).filter(holds_all);
        let base = folders.find(|base| include.iter().all(|folder| folder.starts_with(base)));
        let base = base.unwrap_or(Path::new("/"));
        let relative = |path: &Path| {
            PathBuf::from(&*path.strip_prefix(base).unwrap_or(path).to_string_lossy())
        };
        Sources {
            units: units.iter().map(|path| relative(path)).collect(),
            main: relative(main),
            entry: String::new(),
            include: include
                .iter()
                .map(|folder| Path::new(".").join(relative(folder)))
                .collect(),
            files: self
                .files
                .into_iter()
                .map(|(path, bytes)| (relative(&path), bytes))
                .collect(),
            in_place: self.in_place,
        }
    }
}

impl Sources {
    pub(super) fn of_file(
        path: &Path,
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Sources, BuildError> {
        let folder = path.parent().unwrap_or(path);
        let folder = folder.canonicalize().map_err(BuildError::at(path))?;
        let units = [folder.join(path.file_name().unwrap_or_default())];
        let include = header_folders(language, options);
        let mut gathering = Gathering::default();
        gathering.follow(&units, language, &roots(language, &folder, &include))?;
        let mut sources = gathering.finish(&units, &units[0], &include);
        let name = match (language.family, language.extensions.first()) {
            // Go reads meaning into names such as `a_test.go`, and Kotlin makes a class of one.
            (Family::Go, _) => Some("main.go".into()),
            (Family::Kotlin, _) => Some("main.kt".into()),
            (Family::Java, _) => Some("Main.java".into()),
            (Family::Python, _) => None,
            (_, Some(usual)) if !language.owns(path) => Some(sources.main.with_extension(usual)),
            _ => None,
        };
        if let Some(name) = name {
            sources.rename(&sources.main.clone(), name);
        }
        sources.outline_classes(language.family, options);
        Ok(sources)
    }

    pub(super) fn of_folder(
        folder: &Path,
        files: &[PathBuf],
        language: &Language,
        options: &BuildOptions,
    ) -> Result<Sources, BuildError> {
        let units: Vec<PathBuf> = files
            .iter()
            .filter(|file| language.owns(file))
            .cloned()
            .collect();
        let include = header_folders(language, options);
        let mut gathering = Gathering::default();
        gathering.follow(&units, language, &roots(language, folder, &include))?;
        for file in files {
            if !gathering.files.contains_key(file) {
                let bytes = gathering.read(file)?;
                gathering.files.insert(file.clone(), bytes);
            }
        }
        let main = main_file(folder, &units, language, options)?;
        let mut sources = gathering.finish(&units, main, &include);
        sources.outline_classes(language.family, options);
        Ok(sources)
    }

    /// All of a folder that has a `build` or a `run` script.
    pub(super) fn of_scripted_folder(
        folder: &Path,
        files: &[PathBuf],
    ) -> Result<Sources, BuildError> {
        let mut gathering = Gathering::default();
        for file in files {
            let bytes = gathering.read(file)?;
            let is_script = ["build", "run"]
                .iter()
                .any(|name| *file == folder.join(name))
                && !crate::linux::is_elf(file);
            gathering
                .files
                .insert(file.clone(), if is_script { decode(bytes) } else { bytes });
        }
        Ok(gathering.finish(&[], &folder.join("run"), &[]))
    }

    pub(super) fn text(&self, name: &Path) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.files.get(name).map_or(&[], Vec::as_slice))
    }

    fn rename(&mut self, old: &Path, new: PathBuf) {
        if let Some(bytes) = self.files.remove(old) {
            self.files.insert(new.clone(), bytes);
        }
        for name in self
            .units
            .iter_mut()
            .chain([&mut self.main])
            .filter(|name| *name == old)
        {
            name.clone_from(&new);
        }
    }

    /// Names each Java file after its public class, and finds the main class.
    fn outline_classes(&mut self, family: Family, options: &BuildOptions) {
        if !matches!(family, Family::Java | Family::Kotlin) {
            return;
        }
        let mut entries = Vec::new();
        for unit in self.units.clone() {
            let outline = jvm::Outline::of(&self.text(&unit));
            let stem = unit.file_stem().unwrap_or_default().to_string_lossy();
            let file_class = if family == Family::Kotlin {
                jvm::kotlin_class(&stem)
            } else {
                stem.into_owned()
            };
            entries.extend(
                outline
                    .entry(&file_class)
                    .map(|entry| (unit != self.main, entry)),
            );
            if let (Family::Java, Some(class)) = (family, outline.public_class) {
                self.rename(&unit, unit.with_file_name(format!("{class}.java")));
            }
        }
        let named = options
            .entrypoint
            .clone()
            .filter(|entry| !entry.ends_with(".java") && !entry.ends_with(".kt"));
        self.entry = named
            .or(entries.into_iter().min().map(|(_, entry)| entry))
            .unwrap_or_default();
    }

    pub(super) fn add_to(&self, key: &mut Key) -> Result<(), BuildError> {
        key.add((&self.units, &self.main, &self.entry, &self.include));
        for (name, bytes) in &self.files {
            key.add(name).bytes(bytes);
        }
        for path in &self.in_place {
            key.file(path).map_err(BuildError::at(path))?;
        }
        Ok(())
    }

    pub(super) fn copy_to(&self, folder: &Path) -> Result<(), BuildError> {
        for (name, bytes) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                // An archive loses the modes of its scripts.
                .and_then(|()| fs::set_permissions(&path, fs::Permissions::from_mode(0o755)))
                .map_err(BuildError::at(&path))?;
        }
        Ok(())
    }
}

fn too_large(path: &Path) -> BuildError {
    BuildError::Invalid(format!(
        "{}: a program may have up to {MOST_FILES} files and 256 MiB",
        path.display()
    ))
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

fn header_folders(language: &Language, options: &BuildOptions) -> Vec<PathBuf> {
    let folders = options
        .include
        .iter()
        .chain(&language.include)
        .filter(|_| language.family.is_c());
    folders
        .filter_map(|folder| folder.canonicalize().ok())
        .collect()
}

/// Where a name is looked up, besides next to the file that uses it.
fn roots(language: &Language, home: &Path, include: &[PathBuf]) -> Vec<PathBuf> {
    match language.family {
        Family::Python => vec![home.to_owned()],
        _ => include.to_vec(),
    }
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

/// Resolves `..` by the names alone, as it will work among the copies.
fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = tidied.pop(),
            other => tidied.push(other),
        }
    }
    tidied
}
