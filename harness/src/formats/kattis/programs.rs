//! A package's programs: each is one file, or one folder of sources.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use hackwood_checker::{Machine, Source};

use super::SPEC_VALIDATOR;
use super::constants::Constants;
use super::settings::{self, Settings};
use crate::formats::folder::{self, Folder};
use crate::{Error, Package, Protocol, Tool, files};

pub(super) struct Programs<'a> {
    pub(super) machine: &'a Machine,
    pub(super) folder: &'a Folder,
    pub(super) constants: &'a Constants,
}

impl Programs<'_> {
    /// The program at `path`, or why it is not one that may run.
    pub(super) fn tool(&self, path: &Path) -> Result<Tool, Error> {
        let sources = self.folder.files_below(path)?;
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)
                .and_then(|file| file.take(100).read_to_end(&mut start))
                .map_err(Error::file(path))?;
        }
        if start.starts_with(b"\x7fELF") || start.starts_with(b"MZ\x90") {
            return Err(Error::unusable(path, "is a compiled file, not a source"));
        }
        let filled = self.with_constants(path, &sources)?;
        let mut tool = Tool::new(if path.is_dir() {
            Source::Folder(filled)
        } else {
            Source::File(filled)
        });
        tool.protocol = Protocol::Kattis;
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

    /// The program itself if it names no constant, and otherwise a copy with their values.
    fn with_constants(&self, path: &Path, sources: &[PathBuf]) -> Result<PathBuf, Error> {
        if self.constants.is_empty() {
            return Ok(path.to_owned());
        }
        let parent = path.parent().unwrap_or(path);
        let (mut copies, mut changed) = (Vec::new(), false);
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

    pub(super) fn read_validators(&self, package: &mut Package) -> Result<(), Error> {
        let mut paths = self.folder.list("input_validators")?;
        paths.extend(self.folder.list("input_format_validators")?);
        for path in paths {
            let name = self.folder.name_of(&path);
            if name == SPEC_VALIDATOR && package.problem.spec.is_some() {
                continue;
            }
            let tool = match path.extension().and_then(|ending| ending.to_str()) {
                Some(ending @ ("ctd" | "viva")) => {
                    Err(format!("{name}: .{ending} validators are not supported"))
                }
                Some("h" | "hpp" | "md" | "txt") => continue,
                _ => self.tool(&path).map_err(|error| error.to_string()),
            };
            match tool {
                Ok(tool) => package.problem.validators.push(tool),
                Err(why) => {
                    package.unchecked.push(why);
                    package.lacks_a_validator = true;
                }
            }
        }
        Ok(())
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
