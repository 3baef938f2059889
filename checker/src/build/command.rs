//! Prepares an executable, a script or a command to run in a scratch folder.
//!
//! Words that name files are made absolute, and those files can be read. So can the code beside a
//! script and in a named folder, but nothing else there: that is where the answers are.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::surroundings::Surroundings;
use super::{Workshop, imports, text};
use crate::cache::Key;
use crate::config::{Family, Language};
use crate::limits::Allowance;
use crate::program::{Fork, Recipe};
use crate::toolchain::{is_executable, on_path, plain_name};
use crate::{BuildError, linux};

/// How many entries of a named folder are looked at.
const MOST_ENTRIES: usize = 2000;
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
    };
    let mut command = vec![preparation.program(&words[0], language.is_some())?];
    if let Some(language) = language {
        preparation.surroundings.add_language(language);
        command.extend(
            language.run[1..]
                .iter()
                .take_while(|word| is_runtime_flag(word))
                .cloned(),
        );
    }
    let family = language.map_or(Family::Other, |language| language.family);
    if family == Family::Java {
        let here = preparation.path_list(".")?;
        preparation.surroundings.set("CLASSPATH", &here);
    }
    for (index, word) in words.iter().enumerate().skip(1) {
        let is_class_path =
            ["-cp", "-classpath", "--class-path"].contains(&words[index - 1].as_str());
        command.push(if is_class_path {
            preparation.path_list(word)?
        } else {
            preparation.argument(word, family)?
        });
    }
    let Preparation {
        mut surroundings,
        files,
        ..
    } = preparation;
    let mut key = Key::default();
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
            Ok(word.to_owned())
        }
    }

    /// Folders and archives of code, separated by colons.
    fn path_list(&mut self, list: &str) -> Result<String, BuildError> {
        let mut paths = Vec::new();
        for word in list.split(':').filter(|word| !word.is_empty()) {
            let path = absolute(word)?;
            let folder = if path.ends_with("*") {
                path.parent().unwrap_or(&path)
            } else {
                &path
            };
            self.files.extend(self.code_in(folder, 4));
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
            let mut pending = vec![real];
            while let Some(file) = pending.pop() {
                let bytes = fs::read(&file).map_err(BuildError::at(&file))?;
                let named = imports::named_by(
                    family,
                    &file,
                    &String::from_utf8_lossy(&bytes),
                    std::slice::from_ref(&folder),
                );
                let named = named.iter().filter_map(|path| path.canonicalize().ok());
                pending.extend(named.filter(|path| self.files.insert(path.clone())));
            }
            self.surroundings.access.list.push(folder);
        } else if family == Family::Other && (shebang(file).is_some() || self.is_code(file)) {
            let script = fs::read_to_string(file).unwrap_or_default();
            self.surroundings.add_tools_in(self.workshop, &script);
            // Only what it mentions: the reference solution may be beside it too.
            let is_mentioned = |path: &PathBuf| {
                path.file_stem()
                    .is_some_and(|stem| script.contains(&*stem.to_string_lossy()))
            };
            let beside = self.code_in(&folder, 2);
            self.files.extend(beside.into_iter().filter(is_mentioned));
            self.surroundings.access.list.push(folder);
        }
        Ok(())
    }

    fn code_in(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        // Level by level, so that a huge subfolder cannot crowd out the files at the top.
        let level = |depth| {
            WalkDir::new(folder)
                .min_depth(depth)
                .max_depth(depth)
                .into_iter()
                .flatten()
                .take(MOST_ENTRIES)
        };
        let files = (0..=depth)
            .flat_map(level)
            .filter(|entry| entry.file_type().is_file());
        files
            .map(walkdir::DirEntry::into_path)
            .filter(|path| self.is_code(path) && File::open(path).is_ok())
            .collect()
    }

    fn is_code(&self, path: &Path) -> bool {
        let known = path
            .extension()
            .is_some_and(|found| OTHER_CODE.split(' ').any(|known| found == known));
        known
            || self.workshop.config.language_of(path).is_some()
            || (is_executable(path) && (linux::is_elf(path) || shebang(path).is_some()))
    }
}
