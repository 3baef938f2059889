//! Prepares an executable, a script or a command to run in a scratch folder.
//!
//! Arguments that name files are made absolute, and the program may read those files. It may also
//! read the code beside a script and in a named folder. It may read nothing else there, because the
//! answers may be there.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf, is_separator};

use walkdir::WalkDir;

use super::collect::{Collector, Place};
use super::environment::Environment;
use super::imports::{MOST_ENTRIES, is_code as is_module};
use super::{Context, text};
use crate::cache::{Key, stamp};
use crate::config::{Family, Language};
use crate::program::Invocation;
use crate::sys::os::{self, is_executable};
use crate::sys::{Fork, backend};
use crate::toolchain::{on_path, plain_name, search_path};
use crate::{BuildError, ByteSize};

pub(super) const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];
/// Code in languages that are run only as commands.
const OTHER_CODE: &str = "class jar so dll sh rb pl lua php";

/// The interpreter that a script's first line names, and its arguments. `env` is seen through.
pub(crate) fn shebang(script: &Path) -> Option<Vec<String>> {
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

struct CommandBuilder<'a> {
    context: &'a Context,
    environment: Environment,
    /// The user's files that the command can read.
    files: BTreeSet<PathBuf>,
    /// The Python and JavaScript files that it may start.
    scripts: Vec<(Family, PathBuf)>,
    /// Arguments and shell scripts, which may hold Python code.
    texts: Vec<String>,
}

pub(super) fn prepare(context: &Context, words: &[String]) -> Result<Invocation, BuildError> {
    let mut words = words.to_vec();
    // A program on PATH is an installed tool. One named by a path is the user's own, unless it is
    // the interpreter of a language.
    let is_own = words[0].contains(is_separator) || on_path(&words[0]).is_none();
    if let Some(interpreter) =
        shebang(words[0].as_ref()).filter(|_| is_own && runtime(context, &words[0]).is_none())
    {
        words[0] = text(&absolute(&words[0])?)?;
        words.splice(0..0, interpreter);
    }
    let language = runtime(context, &words[0]);
    let mut builder = CommandBuilder {
        context,
        environment: Environment::new(context),
        files: BTreeSet::new(),
        scripts: Vec::new(),
        texts: Vec::new(),
    };
    let mut command = vec![builder.program(&words[0], language.is_some())?];
    if let Some(language) = language {
        builder.environment.add_language(language);
        let mut runtime = language.clone();
        runtime.compile.clear();
        runtime.run[0].clone_from(&words[0]);
        let flags = super::adapt(context, &runtime)?.run.into_iter().skip(1);
        command.extend(flags.take_while(|word| is_runtime_flag(word)));
    }
    let family = language.map_or(Family::Other, |language| language.family);
    if family == Family::Java {
        let here = builder.path_list(".")?;
        builder.environment.set("CLASSPATH", &here);
    }
    for (index, word) in words.iter().enumerate().skip(1) {
        let flag = words[index - 1].as_str();
        if family == Family::Python && index == 2 && ["-m", "-c"].contains(&flag) {
            // With these, Python looks for modules in the working directory.
            builder.environment.add_to_python_path(&absolute(".")?);
            builder.texts.push(format!("import {word}"));
        }
        command.push(if CLASS_PATH_FLAGS.contains(&flag) {
            builder.path_list(word)?
        } else {
            builder.argument(word, family)?
        });
    }
    let mut key = Key::default();
    builder.add_modules(&mut key)?;
    let CommandBuilder {
        mut environment,
        files,
        ..
    } = builder;
    for folder in search_path(os::LIBRARY_VARIABLE) {
        let libraries = folder.read_dir().into_iter().flatten().flatten();
        let libraries = libraries.filter(|it| {
            it.file_name()
                .to_string_lossy()
                .contains(os::LIBRARY_SUFFIX)
        });
        key.add(BTreeSet::from_iter(libraries.map(|it| stamp(&it.path()))));
    }
    key.add((&command, &environment.identities, &environment.variables));
    for file in &files {
        key.file(file).map_err(BuildError::at(file))?;
    }
    environment.access.read.extend(files);
    let runs_a_script = command.get(1).is_some_and(|word| Path::new(word).is_file());
    let mut invocation = environment.invocation(command, &key);
    if family == Family::Python && runs_a_script {
        invocation.fork = Fork::Python;
    }
    invocation.allowance.memory = language.map_or(ByteSize(0), |language| language.overhead);
    Ok(invocation)
}

/// The language that this program runs, whose stack and heap settings a command should get too.
fn runtime<'a>(context: &'a Context, program: &str) -> Option<&'a Language> {
    context
        .config
        .languages
        .iter()
        .filter(|language| plain_name(&language.run[0]) == plain_name(program))
        // A language that is translated into Python also runs `python3`.
        .min_by_key(|language| language.family == Family::Other)
}

fn is_runtime_flag(word: &str) -> bool {
    word.starts_with('-') && !["-cp", "-jar"].contains(&word) && !word.contains("{dir}")
}

fn absolute(word: &str) -> Result<PathBuf, BuildError> {
    std::path::absolute(word).map_err(BuildError::at(word.as_ref()))
}

impl CommandBuilder<'_> {
    fn program(&mut self, word: &str, is_runtime: bool) -> Result<String, BuildError> {
        let is_tool = is_runtime
            || !Path::new(word).is_file()
            || (!word.contains(is_separator) && on_path(word).is_some());
        if is_tool {
            return self.environment.add_tool(self.context, word);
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
        // In `./gen 5` and `./gen tree`, the argument is not a path, even if a file has that name.
        let looks_like_a_path =
            (word.contains(is_separator) || word.contains('.')) && word.parse::<f64>().is_err();
        if path.is_file()
            && (looks_like_a_path || shebang(path).is_some() || backend().is_binary(path))
        {
            let path = absolute(word)?;
            self.add_file(&path, family)?;
            text(&path)
        } else if path.is_dir()
            && word.contains(is_separator)
            && !word.trim_matches(is_separator).is_empty()
        {
            self.path_list(word)
        } else {
            // It may be code, as after `sh -c`.
            self.environment.add_tools_in(self.context, word);
            self.texts.push(word.to_owned());
            Ok(word.to_owned())
        }
    }

    /// Folders and archives of code, separated by colons.
    fn path_list(&mut self, list: &str) -> Result<String, BuildError> {
        let mut paths = Vec::new();
        for word in list
            .split(os::LIST_SEPARATOR)
            .filter(|word| !word.is_empty())
        {
            let path = absolute(word)?;
            let folder = without_wildcard(&path);
            self.files.extend(code_in(self.context, folder, 4));
            self.environment.access.list.push(folder.to_owned());
            paths.push(text(&path)?);
        }
        Ok(paths.join(os::LIST_SEPARATOR))
    }

    fn add_file(&mut self, file: &Path, family: Family) -> Result<(), BuildError> {
        let real = dunce::canonicalize(file).map_err(BuildError::at(file))?;
        let folder = real.parent().unwrap_or(&real).to_owned();
        self.files.insert(real.clone());
        if matches!(family, Family::Python | Family::Javascript) {
            self.scripts.push((family, real));
            self.environment.access.list.push(folder);
        } else if family == Family::Other
            && (shebang(file).is_some() || is_code(self.context, file))
        {
            let script = fs::read_to_string(file).unwrap_or_default();
            self.environment.add_tools_in(self.context, &script);
            // The script may read only the programs that it mentions, because the reference
            // solution may be in this folder too.
            let is_mentioned = |path: &PathBuf| {
                path.file_stem()
                    .is_some_and(|stem| script.contains(&*stem.to_string_lossy()))
            };
            let mut beside = code_in(self.context, &folder, 2);
            beside.retain(is_mentioned);
            for family in [Family::Python, Family::Javascript] {
                let scripts = beside.iter().filter(|file| is_module(family, file));
                self.scripts
                    .extend(scripts.map(|file| (family, file.clone())));
            }
            self.files.extend(beside);
            self.texts.push(script);
            self.environment.access.list.push(folder);
        }
        Ok(())
    }

    /// Lets the scripts read the modules that they import, and adds those to the key.
    fn add_modules(&mut self, key: &mut Key) -> Result<(), BuildError> {
        let mut python = self.environment.python_search();
        let mut javascript = Collector::new(Family::Javascript);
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
            self.environment
                .add_originals(self.context, &modules.originals)?;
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
pub(super) fn code_in(context: &Context, folder: &Path, depth: usize) -> Vec<PathBuf> {
    // Level by level, so that a huge subfolder cannot crowd out the files at the top.
    let level = |depth| {
        let walk = WalkDir::new(folder).min_depth(depth).max_depth(depth);
        walk.into_iter().flatten().take(MOST_ENTRIES)
    };
    let paths = (0..=depth)
        .flat_map(level)
        .map(walkdir::DirEntry::into_path);
    let is_wanted =
        |real: PathBuf| real.is_file() && is_code(context, &real) && File::open(real).is_ok();
    paths
        .filter(|path| dunce::canonicalize(path).is_ok_and(is_wanted))
        .collect()
}

fn is_code(context: &Context, path: &Path) -> bool {
    let known = path
        .extension()
        .is_some_and(|found| OTHER_CODE.split(' ').any(|known| found == known));
    known
        || context.config.language_of(path).is_some()
        || (is_executable(path) && (backend().is_binary(path) || shebang(path).is_some()))
}
