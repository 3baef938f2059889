//! Finding a task's programs by their usual names.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use hackwood_checker::{Addition, Source};

use crate::formats::folder::{Folder, is_downward};
use crate::{Error, Tool};

/// The endings of sources. Of two programs with one name, the earlier ending is taken.
const ENDINGS: &str = "cpp cc cxx c++ c rs java go py kt js cs hs pas rb php sh";
/// task-maker puts these beside each run of a generator or a validator.
const CONSTRAINT_FILES: [&str; 2] = ["limiti.yaml", "constraints.yaml"];
/// How much of a program is read to see what it is.
const READ_BYTES: u64 = 1 << 20;

pub(super) struct Programs<'a> {
    pub(super) folder: &'a Folder,
}

pub(super) enum Found {
    Source(Box<Tool>),
    /// By its name in the task.
    Compiled(String),
    Nothing,
}

/// The place of the file's ending in the list, if it is that of a source.
pub(super) fn rank(path: &Path) -> Option<usize> {
    let ending = path.extension()?;
    ENDINGS.split(' ').position(|known| ending == known)
}

/// The start of a program's file.
pub(super) fn text_of(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(READ_BYTES).read_to_end(&mut bytes))
        .map_err(Error::file(path))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Some tasks link their generator to `/bin/echo`, or their validator to `/bin/true`. Such a link
/// is never followed.
fn is_link_to(path: &Path, command: &str) -> bool {
    let is_it =
        |target: PathBuf| target.has_root() && target.ends_with(Path::new("bin").join(command));
    fs::read_link(path).is_ok_and(is_it)
}

fn has_stem(path: &Path, stems: &[&str]) -> bool {
    stems
        .iter()
        .any(|stem| path.file_stem() == Some(stem.as_ref()))
}

impl Programs<'_> {
    /// The files in one of the task's folders. Links that lead nowhere are left out.
    pub(super) fn files_in(&self, folder: &str) -> Result<Vec<PathBuf>, Error> {
        let mut files = self.folder.list(folder)?;
        files.retain(|it| !is_link_to(it, "echo") && !is_link_to(it, "true") && it.exists());
        for path in &files {
            self.folder.files_below(path)?;
        }
        files.retain(|path| path.is_file());
        Ok(files)
    }

    /// Whether the generator only prints its arguments.
    pub(super) fn echoes(&self, stems: &[&str]) -> Result<bool, Error> {
        let files = self.folder.list("gen")?;
        Ok(files
            .iter()
            .any(|it| has_stem(it, stems) && is_link_to(it, "echo")))
    }

    pub(super) fn find(&self, folders: &[&str], stems: &[&str]) -> Result<Found, Error> {
        let mut paths = Vec::new();
        for folder in folders {
            paths.extend(self.files_in(folder)?);
        }
        paths.retain(|it| has_stem(it, stems) && (rank(it).is_some() || it.extension().is_none()));
        match paths
            .into_iter()
            .min_by_key(|it| rank(it).unwrap_or(usize::MAX))
        {
            Some(path) => self.at(&path),
            None => Ok(Found::Nothing),
        }
    }

    /// The program in a file that is known to be in the task.
    pub(super) fn at(&self, path: &Path) -> Result<Found, Error> {
        let text = text_of(path)?;
        if rank(path).is_none() && !text.starts_with("#!") || text.starts_with("\x7fELF") {
            return Ok(Found::Compiled(self.folder.name_of(path)));
        }
        let mut tool = Tool::new(Source::File(path.to_owned()));
        tool.rules.defines = vec!["EVAL".into()];
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("c") => tool.rules.standard = Some("gnu11".into()),
            Some("py") if is_python2(&text) => {
                tool.options.language = Some("python2".into());
                tool.rules.prefers_pypy = text.lines().next().is_some_and(|it| it.contains("pypy"));
            }
            _ => tool.rules.standard = Some("gnu++17".into()),
        }
        Ok(Found::Source(Box::new(tool)))
    }

    /// Puts the files of constraints in the program's working directory, and those of the task that
    /// its arguments name.
    pub(super) fn add_data(&self, tool: &mut Tool, args: &BTreeSet<&str>) -> Result<(), Error> {
        let mut addition = Addition::default();
        let constraints = CONSTRAINT_FILES.map(|name| (name, Path::new("gen").join(name)));
        let named = args.iter().map(|&arg| (arg, PathBuf::from(arg)));
        for (name, path) in constraints.into_iter().chain(named) {
            if is_downward(&path)
                && rank(&path).is_none()
                && self.folder.path().join(&path).is_file()
            {
                let name = name.trim_start_matches("./").into();
                addition.files.push((name, self.folder.resolve(path)?));
            }
        }
        if !addition.files.is_empty() {
            (tool.rules.additions, tool.rules.sees_own_files) = (vec![addition], true);
        }
        Ok(())
    }
}

/// By the first line, where that tells. A plain `python` has meant both, so then the code decides.
fn is_python2(text: &str) -> bool {
    let first = text
        .lines()
        .next()
        .filter(|it| it.starts_with("#!"))
        .unwrap_or_default();
    if first.contains("python3") || first.contains("pypy3") {
        return false;
    }
    let is_old = |line: &str| {
        let code = line.split('#').next().unwrap_or_default().trim();
        let printed = code.strip_prefix("print ").map(str::trim_start);
        printed.is_some_and(|rest| !rest.starts_with(['(', '=']))
            || code.contains("xrange(")
            || code.contains("raw_input(")
    };
    first.contains("python2") || first.contains("pypy") || text.lines().any(is_old)
}

#[cfg(test)]
mod tests {
    use super::is_python2;

    #[test]
    fn the_first_line_or_else_the_code_tells_python_2() {
        for (text, expected) in [
            ("#!/usr/bin/env python2\nprint(1)", true),
            ("#!/usr/bin/env pypy\nprint(1)", true),
            ("#!/usr/bin/env pypy3\nxrange = range\nxrange(1)", false),
            ("#!/usr/bin/python\n  print >> out, 1", true),
            ("for i in xrange(3): pass", true),
            ("#!/usr/bin/env python\nprint (1)  # not xrange(1)", false),
        ] {
            assert_eq!(is_python2(text), expected, "{text}");
        }
    }
}
