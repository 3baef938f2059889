//! The checker's place, and a wrapper for one that writes `score_multiplier.txt`, which problemtools
//! does not read.

use std::io::Write;

use hackwood_checker::create_new_file;

use super::Export;
use crate::problem::{Aggregation, Member};
use crate::{Error, files};

const FOLDER: &str = "output_validator";
/// problemtools takes each entry of [`FOLDER`] for a program of its own.
const NESTED: &str = "output_validator/validator";

const WRAPPER: &[u8] = include_bytes!("multiplier.py");

/// The folder that holds the checker's files, and the one that they go to.
pub(super) struct Place {
    pub(super) from: String,
    pub(super) to: String,
}

/// The shell command that makes `run` from these files, if they need one. `None` if there is no way.
fn build_command(names: &[String]) -> Option<&'static str> {
    let has = |name: &str| names.iter().any(|own| own == name);
    let count = |endings: &[&str]| {
        let top = names.iter().filter(|name| !name.contains('/'));
        top.filter(|name| endings.iter().any(|ending| name.ends_with(ending)))
            .count()
    };
    Some(if has("build") {
        "./build"
    } else if has("run") {
        ""
    } else if count(&[".cpp", ".cc", ".cxx"]) > 0 {
        r"find . -name '*.cpp' -o -name '*.cc' -o -name '*.cxx' | xargs g++ -O2 -std=gnu++20 -o run"
    } else if count(&[".c"]) > 0 {
        "gcc -O2 -o run *.c -lm"
    } else if has("__main__.py") || count(&[".py"]) == 1 {
        ""
    } else {
        return None;
    })
}

impl Export<'_> {
    /// With a wrapper, each test gets a flag with its points.
    pub(super) fn place_checker(&mut self) -> Result<Place, Error> {
        let entries = self.source.list(FOLDER)?;
        let plain = Place {
            from: FOLDER.into(),
            to: if entries.len() > 1 { NESTED } else { FOLDER }.into(),
        };
        let package = self.package;
        let Some(scoring) = package
            .scoring
            .as_ref()
            .filter(|_| package.groups_share_points)
        else {
            return Ok(plain);
        };
        let top = match &entries[..] {
            [] => return Ok(plain),
            [only] if only.is_dir() => only.clone(),
            _ => self.source.resolve(FOLDER)?,
        };
        let (mut names, mut multiplies, mut is_wrapped) = (Vec::new(), false, false);
        for file in self.source.files_below(&top)? {
            let text = files::read_bytes(&file)?;
            is_wrapped |= text == WRAPPER;
            multiplies |= String::from_utf8_lossy(&text).contains("score_multiplier");
            names.push(files::name(file.strip_prefix(&top).unwrap_or(&file)));
        }
        if !multiplies || is_wrapped {
            return Ok(plain);
        }
        let Some(command) = build_command(&names) else {
            self.remark("problemtools does not read score_multiplier.txt, so it gives other scores: write score.txt, or write the output validator in C, C++ or Python".into());
            return Ok(plain);
        };
        for group in scoring
            .groups
            .iter()
            .filter(|group| matches!(group.aggregation, Aggregation::Sum | Aggregation::Min))
        {
            for member in &group.members {
                if let Member::Test {
                    index, accepted, ..
                } = *member
                {
                    self.flags[index]
                        .output
                        .push(format!("test_points={accepted}"));
                }
            }
        }
        let build = format!("#!/bin/sh\nset -e\ncd original\n{command}\n");
        for (name, text) in [("build", build.as_bytes()), ("run", WRAPPER)] {
            let path = self.draft.join(NESTED).join(name);
            std::fs::create_dir_all(self.draft.join(NESTED))
                .and_then(|()| create_new_file(&path, true)?.write_all(text))
                .map_err(Error::file(&path))?;
        }
        Ok(Place {
            from: self.source.name_of(&top),
            to: format!("{NESTED}/original"),
        })
    }
}
