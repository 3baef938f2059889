//! A package's programs: each is one file, or one folder of sources.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use hackwood_checker::{BuildError, ByteSize, JudgeRules, Machine, Source};

use super::constants::Constants;
use super::settings::{self, Settings};
use super::{SPEC_VALIDATOR, include};
use crate::formats::folder::{self, Folder, is_broken_link};
use crate::judge::build;
use crate::{Error, Package, Protocol, Tool, files};

pub(super) struct Programs<'a> {
    pub(super) machine: &'a Machine,
    pub(super) folder: &'a Folder,
    pub(super) constants: &'a Constants,
}

/// What problemtools and BAPCtools do for every program.
fn judge_rules() -> JudgeRules {
    let mut rules = JudgeRules::default();
    rules.prefers_pypy = true;
    rules.standard = Some("gnu++23".into());
    rules
}

/// Whether the file is for people to read.
fn is_prose(path: &Path) -> bool {
    let ending = path.extension().and_then(|ending| ending.to_str());
    matches!(ending, Some("md" | "pdf")) || path.ends_with("README") || path.ends_with("LICENSE")
}

impl Programs<'_> {
    /// The program at `path`, or why it is not one that may run.
    pub(super) fn tool(&self, path: &Path) -> Result<Tool, Error> {
        let (filled, _) = self.as_judged(path)?;
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)
                .and_then(|file| file.take(100).read_to_end(&mut start))
                .map_err(Error::file(path))?;
        }
        if start.starts_with(b"\x7fELF") || start.starts_with(b"MZ\x90") {
            return Err(Error::unusable(path, "is a compiled file, not a source"));
        }
        let mut tool = Tool::new(if path.is_dir() {
            Source::Folder(filled)
        } else {
            Source::File(filled)
        });
        tool.protocol = Protocol::Kattis;
        *tool.rules = judge_rules();
        // The format tells Python 2 from 3 by this line.
        let first_line = String::from_utf8_lossy(
            start
                .split(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default(),
        );
        if first_line.starts_with("#!") && first_line.contains("python2") {
            tool.options.language = Some("python2".into());
        }
        Ok(tool)
    }

    /// The program as the judge sees it, and the names of its files. That is a copy if it names
    /// constants, or if some of its files are left out.
    pub(super) fn as_judged(&self, path: &Path) -> Result<(PathBuf, Vec<PathBuf>), Error> {
        let mut sources = self.folder.files_below(path)?;
        let count = sources.len();
        sources.retain(|file| file == path || !is_broken_link(file) || !is_prose(file));
        sources
            .iter()
            .try_for_each(|file| self.folder.admit(file))?;
        let ignored = self.folder.ignored();
        let is_partial = sources.len() < count || ignored.iter().any(|it| it.starts_with(path));
        let inside = |file: &PathBuf| file.strip_prefix(path).unwrap_or(file).to_owned();
        let names = sources.iter().map(inside).collect();
        Ok((self.with_constants(path, &sources, is_partial)?, names))
    }

    /// The program itself if it is whole and names no constant, and otherwise a copy with their values.
    fn with_constants(
        &self,
        path: &Path,
        sources: &[PathBuf],
        is_partial: bool,
    ) -> Result<PathBuf, Error> {
        if self.constants.is_empty() && !is_partial {
            return Ok(path.to_owned());
        }
        let parent = path.parent().unwrap_or(path);
        let (mut copies, mut changed) = (Vec::new(), is_partial);
        for source in sources {
            let original = files::read_bytes(source)?;
            let filled = str::from_utf8(&original)
                .ok()
                .map(|text| self.constants.fill(text).into_bytes());
            changed |= filled.as_ref().is_some_and(|filled| *filled != original);
            copies.push((
                source.strip_prefix(parent).unwrap_or(source),
                filled.unwrap_or(original),
            ));
        }
        if !changed {
            return Ok(path.to_owned());
        }
        let parts: Vec<_> = copies
            .iter()
            .flat_map(|(name, bytes)| [name.as_os_str().as_encoded_bytes(), bytes])
            .collect();
        let copy = folder::cached(
            self.machine,
            &format!("filled-{}", files::digest(&parts)),
            |draft| {
                copies.iter().try_for_each(|(name, bytes)| {
                    let (from, to) = (parent.join(name), draft.join(name));
                    files::write_whole(&to, bytes)?;
                    fs::metadata(&from)
                        .and_then(|own| fs::set_permissions(&to, own.permissions()))
                        .map_err(Error::file(&from))
                })
            },
        )?;
        Ok(copy.join(path.file_name().unwrap_or_default()))
    }

    /// How the judge builds and runs a submission.
    pub(super) fn solution_rules(&self, settings: &Settings) -> Result<JudgeRules, Error> {
        let mut rules = judge_rules();
        rules.additions = include::read(self)?;
        rules.sees_own_files = true;
        settings.limit_solutions(self.folder, &mut rules)?;
        Ok(rules)
    }

    pub(super) fn note_long_submissions(&self, settings: &Settings, package: &mut Package) {
        let most = settings.code_limit();
        for submission in &package.submissions {
            let path = self
                .folder
                .path()
                .join("submissions")
                .join(&submission.name);
            let files = self.folder.files_below(&path).unwrap_or_default();
            let sizes = files.iter().filter_map(|file| file.metadata().ok());
            let size = ByteSize(sizes.map(|data| data.len()).sum());
            if size > most {
                let name = &submission.name;
                package.oddities.push(format!(
                    "{name} takes {size}, and the limit on code is {most}"
                ));
            }
        }
    }

    pub(super) fn read_validators(&self, package: &mut Package) -> Result<(), Error> {
        let mut paths = self.folder.list("input_validators")?;
        paths.extend(self.folder.list("input_format_validators")?);
        let mut in_viva = Vec::new();
        for path in paths {
            let name = self.folder.name_of(&path);
            if name == SPEC_VALIDATOR && package.problem.spec.is_some() {
                continue;
            }
            let tool = match path.extension().and_then(|ending| ending.to_str()) {
                Some("viva") => {
                    in_viva.push(format!("{name} is not run: VIVA is not supported"));
                    package.lacks_a_validator = true;
                    continue;
                }
                Some("h" | "hpp" | "txt") => continue,
                _ if is_prose(&path) => continue,
                _ => self.input_validator(&path),
            };
            match tool {
                Ok(tool) => package.problem.validators.push(tool),
                Err(why) => {
                    package.gaps.push(why.to_string());
                    package.lacks_a_validator = true;
                }
            }
        }
        // Juries write such a file as a second opinion.
        match package.problem.validators.is_empty() && package.problem.spec.is_none() {
            true => package.gaps.extend(in_viva),
            false => package.unchecked.extend(in_viva),
        }
        Ok(())
    }

    fn input_validator(&self, path: &Path) -> Result<Tool, Error> {
        let mut tool = self.tool(path)?;
        tool.rules.sees_own_files = true;
        // Few machines have its tool, and a search should work without it.
        if tool.is_checktestdata()
            && let Err(BuildError::Unsupported(why)) = build(self.machine, &tool)
        {
            return Err(Error::unusable(path, format!("is not run: {why}")));
        }
        Ok(tool)
    }

    /// The programs that replace the built-in comparison.
    pub(super) fn output_validators(&self, settings: &Settings) -> Result<Vec<Tool>, Error> {
        let single = self.folder.list("output_validator")?;
        let mut paths = match single.as_slice() {
            [] => self.folder.list("output_validators")?,
            // Drafts of the format kept the program one level down.
            [only] if only.is_dir() => single,
            _ => vec![self.folder.resolve("output_validator")?],
        };
        paths.retain(|path| {
            path.extension()
                .is_none_or(|ending| ending != "h" && ending != "hpp")
        });
        if settings.is_legacy() && settings.is("custom") == paths.is_empty() {
            let cause = if paths.is_empty() {
                "`validation: custom` needs a program in output_validators/"
            } else {
                "the package has an output validator; add `validation: custom`, or remove it"
            };
            return Err(self.folder.mistake(settings::FILE, cause));
        }
        paths.iter().map(|path| self.tool(path)).collect()
    }
}
