//! The files of a program, under the names that they have in its build folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use super::additions::Additions;
use super::collect::{Collector, Originals, Place};
use super::imports::is_code;
use super::{Context, Request, command, jvm, step};
use crate::cache::Key;
use crate::config::{Family, Language};
use crate::program::OwnFiles;
use crate::scratch::Scratch;
use crate::sys::{backend, os};
use crate::toolchain::{contains_user_files, search_path};
use crate::{BuildError, decode};

/// All paths are relative to the build folder, except those of the originals and the class path.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// Symbolic links, each with its target.
    pub(super) links: BTreeMap<PathBuf, PathBuf>,
    /// Folders that must exist, even if they hold no file.
    folders: BTreeSet<PathBuf>,
    pub(super) originals: Originals,
    /// The names in the sources that lead to a file which is not code.
    pub(super) withheld: BTreeSet<String>,
    /// The files to compile, and the one to start.
    pub(super) units: Vec<PathBuf>,
    pub(super) main: PathBuf,
    /// The program's own folder. Files that it names may lie outside.
    pub(super) root: PathBuf,
    /// Whether it is more than one file and the code that this names.
    pub(super) is_folder: bool,
    /// The main class.
    pub(super) entry: String,
    /// Where the compiler looks for headers, or for the sources of Java classes.
    pub(super) include: Vec<PathBuf>,
    /// For Java, the entries of the user's CLASSPATH.
    pub(super) class_path: Vec<PathBuf>,
}

/// Where the files of a program are. All paths are absolute.
pub(super) struct Layout<'a> {
    /// The program's folder, or the one that holds its only file.
    pub(super) root: &'a Path,
    /// The files to compile.
    pub(super) units: &'a [PathBuf],
    /// The files that it gets even if no source names them.
    pub(super) data: &'a [PathBuf],
    pub(super) main: &'a Path,
}

impl Sources {
    pub(super) fn of_file(
        request: &Request,
        path: &Path,
        language: &Language,
    ) -> Result<Sources, BuildError> {
        let folder = path.parent().unwrap_or(path);
        let folder = dunce::canonicalize(folder).map_err(BuildError::at(path))?;
        let units = [folder.join(path.file_name().unwrap_or_default())];
        let layout = Layout {
            root: &folder,
            units: &units,
            data: &[],
            main: &units[0],
        };
        let added = Additions::read(request, language)?;
        let mut sources = Sources::collect(request, &layout, language, &added)?;
        let main = sources.main.clone();
        let has_public_class = || {
            jvm::Outline::of(&sources.text(&main))
                .public_class
                .is_some()
        };
        let is_alone = added.units.is_empty();
        let mut name = match (language.family, language.extensions.first()) {
            // Go reads meaning into names such as `a_test.go`, and Kotlin makes a class of one.
            (Family::Go, _) if is_alone => main.with_file_name("main.go"),
            (Family::Kotlin, _) if is_alone => main.with_file_name("main.kt"),
            (Family::Java, _) if is_alone && !has_public_class() => {
                main.with_file_name("Main.java")
            }
            (Family::Python | Family::Java, _) => main.clone(),
            (_, Some(usual)) if !language.owns(path) => main.with_extension(usual),
            _ => main.clone(),
        };
        if let Some(stem) = &added.program_name {
            let own = name.extension().unwrap_or_default().to_string_lossy();
            let extension = if language.family == Family::Python {
                "py"
            } else {
                &own
            };
            name = name.with_file_name(format!("{stem}.{extension}"));
        }
        sources.rename(&main, name);
        sources.finish(request, language, &main, added);
        Ok(sources)
    }

    pub(super) fn of_folder(
        request: &Request,
        layout: &Layout,
        language: &Language,
        added: Additions,
    ) -> Result<Sources, BuildError> {
        let mut sources = Sources::collect(request, layout, language, &added)?;
        sources.is_folder = true;
        sources.finish(request, language, layout.main, added);
        Ok(sources)
    }

    /// What the program may find in its working directory, once it is built in `entry`. A copy takes
    /// time in each run, so the code of a native program is left out.
    pub(super) fn own_files(&self, language: &Language, entry: &Path) -> OwnFiles {
        let names = self
            .files
            .keys()
            .chain(self.links.keys())
            .filter(|_| self.is_folder);
        let own = names.filter_map(|name| {
            let path = entry.join(name);
            let is_built_in = language.run[0] == "{binary}" && is_code(language.family, &path);
            let name = name.strip_prefix(&self.root).ok()?.to_owned();
            (!is_built_in && path.is_file()).then_some((name, path))
        });
        own.collect()
    }

    /// All of a folder that has a `build` or a `run` script.
    pub(super) fn of_scripted_folder(
        folder: &Path,
        files: &[PathBuf],
    ) -> Result<Sources, BuildError> {
        let mut collector = Collector::new(Family::Other);
        for file in files {
            collector.add_data(file, Place::Copy)?;
        }
        for script in ["build", "run"].map(|name| folder.join(name)) {
            let bytes = collector.copies.get_mut(&script);
            if let Some(bytes) = bytes.filter(|_| !backend().is_binary(&script)) {
                *bytes = decode(std::mem::take(bytes));
            }
        }
        let layout = Layout {
            root: folder,
            units: &[],
            data: files,
            main: &folder.join("run"),
        };
        Ok(Sources::arrange(collector, &layout, &[]))
    }

    /// The files of the layout, and all that they and the additions name.
    fn collect(
        request: &Request,
        layout: &Layout,
        language: &Language,
        added: &Additions,
    ) -> Result<Sources, BuildError> {
        let Request {
            context, options, ..
        } = request;
        let Layout {
            units, data, main, ..
        } = *layout;
        let mut collector = Collector::new(language.family);
        let (mut include, mut class_path) = (Vec::new(), Vec::new());
        match language.family {
            Family::C | Family::Cpp => {
                let folders = options.include.iter().chain(&language.include);
                include.extend(folders.filter_map(|folder| dunce::canonicalize(folder).ok()));
                collector.add_roots(fixed_header_folders(language), Place::Original);
            }
            Family::Python => {
                let python = context.toolchains.find(&language.run[0]);
                let configured = language.env.get("PYTHONPATH");
                let folders = python.into_iter().flat_map(|python| python.module_folders);
                let configured = configured.into_iter().flat_map(env::split_paths);
                collector.add_roots(folders.chain(configured), Place::Original);
            }
            Family::Java => {
                let text = decode(fs::read(main).map_err(BuildError::at(main))?);
                let outline = jvm::Outline::of(&String::from_utf8_lossy(&text));
                include.push(outline.source_root(main).to_owned());
                include.extend(env::current_dir().ok().filter(|it| *it != include[0]));
                class_path = search_path("CLASSPATH");
                class_path.retain(|entry| !contains_user_files(entry));
                for entry in &class_path {
                    let folder = command::without_wildcard(entry);
                    collector.originals.folders.insert(folder.to_owned());
                    for file in command::code_in(context, folder, 4) {
                        collector.add_data(&file, Place::Original)?;
                    }
                }
            }
            _ => {}
        }
        collector.add_roots(include.clone(), Place::Copy);
        for unit in units {
            collector.add_start(unit, Place::Copy);
        }
        for name in &added.units {
            collector.add_text(&String::from_utf8_lossy(&added.files[name]));
        }
        collector.follow()?;
        for file in data {
            collector.add_data(file, Place::Copy)?;
        }
        // Java finds a class of the main file's own package through the first, and not beside it.
        let root = include
            .first()
            .filter(|_| language.family == Family::Java)
            .cloned();
        include.retain(|folder| collector.is_useful(folder) || Some(folder) == root.as_ref());
        Ok(Sources {
            class_path,
            ..Sources::arrange(collector, layout, &include)
        })
    }

    /// Names the files from the deepest folder that holds them all. So `../` still works, and the
    /// key does not depend on where the program is.
    fn arrange(found: Collector, layout: &Layout, include: &[PathBuf]) -> Sources {
        let Layout {
            root, units, main, ..
        } = *layout;
        let main = found.name_of(main);
        let paths = || {
            let links = found.links.iter().flat_map(|(link, target)| [link, target]);
            let folders = found.passed.iter().chain(include);
            found.copies.keys().chain(links).chain(folders)
        };
        let holds_all = |folder: &&Path| {
            root.starts_with(folder) && paths().all(|path| path.starts_with(folder))
        };
        let base = main.ancestors().skip(1).find(holds_all);
        // With no common folder, a name must still lead into the build folder.
        let relative = |path: &PathBuf| {
            let name = base
                .and_then(|base| path.strip_prefix(base).ok())
                .unwrap_or(path);
            let parts = name
                .components()
                .filter(|part| matches!(part, Component::Normal(_)));
            PathBuf::from(&*PathBuf::from_iter(parts).to_string_lossy())
        };
        let links = found.links.iter();
        Sources {
            units: Vec::from_iter(units.iter().map(|unit| relative(&found.name_of(unit)))),
            main: relative(&main),
            root: relative(&root.to_owned()),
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

    pub(super) fn rename(&mut self, old: &Path, new: PathBuf) {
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

    pub(super) fn add_to(&self, key: &mut Key) {
        key.add((&self.units, &self.main, &self.entry, &self.include));
        key.add((&self.links, &self.folders, &self.class_path, &self.root));
        for (name, bytes) in &self.files {
            key.add(name).bytes(bytes);
        }
        self.originals.add_to(key);
    }

    /// A new work folder of the cache, with these files in its build folder.
    pub(super) fn stage(&self, context: &Context) -> Result<Scratch, BuildError> {
        let work_folder = context.cache.work_folder()?;
        let top = &step::build_folder(&work_folder);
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
                os::make_executable(path)
            })?;
        }
        for (name, target) in &self.links {
            let up = "../".repeat(name.components().count() - 1);
            let target = Path::new(".").join(up).join(target);
            make(name, &|path| os::symlink(&target, path))?;
        }
        Ok(work_folder)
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
    folders.extend(os::LOCAL_HEADERS.map(PathBuf::from));
    folders
}
