//! Prepares an executable, a script or a command to run in a scratch folder.
//!
//! Words that name files are made absolute, and those files can be read. So can the code beside a
//! script and in a named folder, but nothing else there: that is where the answers are.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::gather::{Gathering, Place};
use super::imports::{MOST_ENTRIES, is_code as is_module};
use super::surroundings::Surroundings;
use super::{Workshop, text};
use crate::cache::{Key, stamp};
use crate::config::{Family, Language};
use crate::limits::Allowance;
use crate::program::{Fork, Recipe};
use crate::toolchain::{is_executable, on_path, plain_name, search_path};
use crate::{BuildError, linux};

pub(super) const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
/// Code in languages that are run only as commands.
const OTHER_CODE: &str = "class jar so dll sh rb pl lua php";

/// The interpreter that a script's first line names, and its arguments. `env` is seen through.
pub(super) fn shebang(script: &Path) -> Option<Vec<String>> {
    let mut start = Vec::new();
    File::open(script)
        .ok()?
        .take(256)
        .read_to_end(&mut start)
        .ok()?;
    let start = crate::decode(start);
    let start = String::from_utf8_lossy(&start);
    let mut words = start
        .lines()
        .next()?
        .strip_prefix("#!")?
        .split_whitespace()
        .peekable();
    if words.next_if(|word| word.ends_with("/env")).is_some() {
        words.next_if_eq(&"-S");
    }
    Some(words.map(str::to_owned).collect::<Vec<_>>()).filter(|words| !words.is_empty())
}

struct Preparation<'a> {
    workshop: &'a Workshop,
    surroundings: Surroundings,
    /// The user's files that the command can read.
    files: BTreeSet<PathBuf>,
    /// The Python and JavaScript files that it may start.
    scripts: Vec<(Family, PathBuf)>,
    /// Arguments and shell scripts, which may hold Python code.
    texts: Vec<String>,
}

pub(super) fn prepare(workshop: &Workshop, words: &[String]) -> Result<Recipe, BuildError> {
    let mut words = words.to_vec();
    // Found on PATH, it is a tool. Named by a path, it is the user's own, unless it runs a language.
    let is_own = words[0].contains('/') || on_path(&words[0]).is_none();
    if let Some(interpreter) =
        shebang(words[0].as_ref()).filter(|_| is_own && runtime(workshop, &words[0]).is_none())
    {
        words[0] = text(&absolute(&words[0])?)?;
        words.splice(0..0, interpreter);
    }
    let language = runtime(workshop, &words[0]);
    let mut preparation = Preparation {
        workshop,
        surroundings: Surroundings::new(workshop),
        files: BTreeSet::new(),
        scripts: Vec::new(),
        texts: Vec::new(),
    };
    let mut command = vec![preparation.program(&words[0], language.is_some())?];
    if let Some(language) = language {
        preparation.surroundings.add_language(language);
        let mut runtime = language.clone();
        runtime.compile.clear();
        runtime.run[0].clone_from(&words[0]);
        let flags = super::adapt(workshop, &runtime)?.run.into_iter().skip(1);
        command.extend(flags.take_while(|word| is_runtime_flag(word)));
    }
    let family = language.map_or(Family::Other, |language| language.family);
    if family == Family::Java {
        let here = preparation.path_list(".")?;
        preparation.surroundings.set("CLASSPATH", &here);
    }
    for (index, word) in words.iter().enumerate().skip(1) {
        let flag = words[index - 1].as_str();
        if family == Family::Python && index == 2 && ["-m", "-c"].contains(&flag) {
            // With these, Python looks for modules in the working directory.
            preparation.surroundings.add_to_python_path(&absolute(".")?);
            preparation.texts.push(format!("import {word}"));
        }
        command.push(if CLASS_PATH_FLAGS.contains(&flag) {
            preparation.path_list(word)?
        } else {
            preparation.argument(word, family)?
        });
    }
    let mut key = Key::default();
    preparation.add_modules(&mut key)?;
    let Preparation {
        mut surroundings,
        files,
        ..
    } = preparation;
    for folder in search_path("LD_LIBRARY_PATH") {
        let libraries = folder.read_dir().into_iter().flatten().flatten();
        let libraries = libraries.filter(|it| it.file_name().to_string_lossy().contains(".so"));
        key.add(BTreeSet::from_iter(libraries.map(|it| stamp(&it.path()))));
    }
    key.add((&command, &surroundings.identities, &surroundings.variables));
    for file in &files {
        key.file(file).map_err(BuildError::at(file))?;
    }
    surroundings.access.read.extend(files);
    let runs_a_script = command.get(1).is_some_and(|word| Path::new(word).is_file());
    Ok(Recipe {
        fingerprint: key.finish(),
        language: None,
        fork: if family == Family::Python && runs_a_script {
            Fork::Python
        } else {
            Fork::Never
        },
        command,
        environment: surroundings.environment(),
        access: surroundings.access,
        allowance: Allowance {
            factor: 1,
            memory: language
                .map(|language| language.overhead)
                .unwrap_or_default(),
        },
        _lease: None,
    })
}

/// The language that this program runs, whose stack and heap settings a command should get too.
fn runtime<'a>(workshop: &'a Workshop, program: &str) -> Option<&'a Language> {
    workshop
        .config
        .languages
        .iter()
        .find(|language| plain_name(&language.run[0]) == plain_name(program))
}

fn is_runtime_flag(word: &str) -> bool {
    word.starts_with('-') && !["-cp", "-jar"].contains(&word) && !word.contains("{dir}")
}

fn absolute(word: &str) -> Result<PathBuf, BuildError> {
    std::path::absolute(word).map_err(BuildError::at(word.as_ref()))
}

impl Preparation<'_> {
    fn program(&mut self, word: &str, is_runtime: bool) -> Result<String, BuildError> {
        let is_tool = is_runtime
            || !Path::new(word).is_file()
            || (!word.contains('/') && on_path(word).is_some());
        if is_tool {
            return self.surroundings.add_tool(self.workshop, word);
        }
        let path = absolute(word)?;
        if !is_executable(&path) {
            return Err(BuildError::Invalid(format!(
                "{word}: not executable; `chmod +x` makes it so"
            )));
        }
        self.files.insert(path.clone());
        text(&path)
    }

    fn argument(&mut self, word: &str, family: Family) -> Result<String, BuildError> {
        let path = Path::new(word);
        // `./gen 5` means five, even beside a test called 5; and `./gen tree` is no folder.
        let looks_like_a_path = word.contains(['/', '.']) && word.parse::<f64>().is_err();
        if path.is_file() && (looks_like_a_path || shebang(path).is_some() || linux::is_elf(path)) {
            let path = absolute(word)?;
            self.add_file(&path, family)?;
            text(&path)
        } else if path.is_dir() && word.contains('/') && !word.trim_matches('/').is_empty() {
            self.path_list(word)
        } else {
            // The text of `sh -c`, for instance.
            self.surroundings.add_tools_in(self.workshop, word);
            self.texts.push(word.to_owned());
            Ok(word.to_owned())
        }
    }

    /// Folders and archives of code, separated by colons.
    fn path_list(&mut self, list: &str) -> Result<String, BuildError> {
        let mut paths = Vec::new();
        for word in list.split(':').filter(|word| !word.is_empty()) {
            let path = absolute(word)?;
            let folder = without_wildcard(&path);
            self.files.extend(code_in(self.workshop, folder, 4));
            self.surroundings.access.list.push(folder.to_owned());
            paths.push(text(&path)?);
        }
        Ok(paths.join(":"))
    }

    fn add_file(&mut self, file: &Path, family: Family) -> Result<(), BuildError> {
        let real = file.canonicalize().map_err(BuildError::at(file))?;
        let folder = real.parent().unwrap_or(&real).to_owned();
        self.files.insert(real.clone());
        if matches!(family, Family::Python | Family::Javascript) {
            self.scripts.push((family, real));
            self.surroundings.access.list.push(folder);
        } else if family == Family::Other
            && (shebang(file).is_some() || is_code(self.workshop, file))
        {
            let script = fs::read_to_string(file).unwrap_or_default();
            self.surroundings.add_tools_in(self.workshop, &script);
            // Only what it mentions: the reference solution may be beside it too.
            let is_mentioned = |path: &PathBuf| {
                path.file_stem()
                    .is_some_and(|stem| script.contains(&*stem.to_string_lossy()))
            };
            let mut beside = code_in(self.workshop, &folder, 2);
            beside.retain(is_mentioned);
            for family in [Family::Python, Family::Javascript] {
                let scripts = beside.iter().filter(|file| is_module(family, file));
                self.scripts
                    .extend(scripts.map(|file| (family, file.clone())));
            }
            self.files.extend(beside);
            self.texts.push(script);
            self.surroundings.access.list.push(folder);
        }
        Ok(())
    }

    /// Lets the scripts read the modules that they import, and adds those to the key.
    fn add_modules(&mut self, key: &mut Key) -> Result<(), BuildError> {
        let mut python = self.surroundings.python_search();
        let mut javascript = Gathering::new(Family::Javascript);
        for text in &self.texts {
            python.add_text(text);
        }
        for (family, script) in &self.scripts {
            match family {
                Family::Python => python.add_start(script, Place::Original),
                _ => javascript.add_start(script, Place::Original),
            }
        }
        for mut modules in [python, javascript] {
            modules.follow()?;
            modules.originals.add_to(key);
            self.surroundings
                .add_originals(self.workshop, &modules.originals)?;
        }
        Ok(())
    }
}

/// On a class path, `lib/*` stands for the archives in `lib`.
pub(super) fn without_wildcard(entry: &Path) -> &Path {
    entry
        .parent()
        .filter(|_| entry.ends_with("*"))
        .unwrap_or(entry)
}

/// The readable code files in a folder, down to this depth.
pub(super) fn code_in(workshop: &Workshop, folder: &Path, depth: usize) -> Vec<PathBuf> {
    // Level by level, so that a huge subfolder cannot crowd out the files at the top.
    let level = |depth| {
        let walk = WalkDir::new(folder).min_depth(depth).max_depth(depth);
        walk.into_iter().flatten().take(MOST_ENTRIES)
    };
    let paths = (0..=depth)
        .flat_map(level)
        .map(walkdir::DirEntry::into_path);
    let is_wanted =
        |real: PathBuf| real.is_file() && is_code(workshop, &real) && File::open(real).is_ok();
    paths
        .filter(|path| path.canonicalize().is_ok_and(is_wanted))
        .collect()
}

fn is_code(workshop: &Workshop, path: &Path) -> bool {
    let known = path
        .extension()
        .is_some_and(|found| OTHER_CODE.split(' ').any(|known| found == known));
    known
        || workshop.config.language_of(path).is_some()
        || (is_executable(path) && (linux::is_elf(path) || shebang(path).is_some()))
}
