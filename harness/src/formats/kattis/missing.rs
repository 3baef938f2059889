//! Tests that a package should have and does not store. Juries often make them with a script, which
//! is named here and never run.

use std::collections::HashSet;
use std::path::Path;

use super::{GENERATORS, PLAN, SPEC};
use crate::formats::folder::Folder;
use crate::text::counted;
use crate::{Error, Package};

/// What `data/` lacks. Tests and groups go by their names.
#[derive(Default)]
pub(super) struct Missing {
    /// Files that are links to nothing.
    pub(super) broken_links: Vec<String>,
    /// Tests that have only an answer.
    pub(super) inputs: Vec<String>,
    /// Groups that have only their settings.
    pub(super) groups: Vec<String>,
}

impl Missing {
    /// The package's tests must be known by now.
    pub(super) fn report(mut self, folder: &Folder, package: &mut Package) -> Result<(), Error> {
        let holds = |group: &str| {
            let is_in = |name: &str| Path::new(name).starts_with(group);
            package.tests.iter().any(|test| is_in(&test.name))
        };
        let has_secret = holds("secret");
        self.groups.retain(|group| !holds(group));
        self.groups.dedup();
        let made = HashSet::<&str>::from_iter(package.tests.iter().map(|test| &*test.name));
        self.inputs.retain(|name| !made.contains(&**name));
        (self.broken_links)
            .retain(|file| (file.rsplit_once('.')).is_none_or(|(name, _)| !made.contains(name)));

        let script = script(folder)?;
        let advice = script.as_ref().map_or(String::new(), |script| {
            format!("; {script} seems to make the tests: run it yourself, and verify again")
        });
        if let Some(files) = some_of(&self.broken_links, "more file") {
            let text = format!("some tests are missing: a link leads nowhere from data/{files}");
            package.lack_tests(text + &advice);
        }
        let mut lacks = Vec::new();
        if !has_secret && (script.is_some() || !package.tests.is_empty()) {
            lacks.push("the package has no secret tests".to_owned());
        } else if let Some(groups) = some_of(&self.groups, "more group") {
            lacks.push(format!("there are no tests in data/{groups}"));
        }
        if script.is_none() {
            let lone = |name| format!("data/{name}.ans has no input beside it");
            package.oddities.extend(lacks);
            package.oddities.extend(self.inputs.iter().map(lone));
            return Ok(());
        }
        if let Some(tests) = some_of(&self.inputs, "more test").filter(|_| has_secret) {
            lacks.push(format!("there is an answer but no input for {tests}"));
        }
        for text in lacks {
            package.lack_tests(text + &advice);
        }
        Ok(())
    }
}

/// Such as "a and 2 more files".
fn some_of(names: &[String], more: &str) -> Option<String> {
    Some(match names.split_first()? {
        (only, []) => only.clone(),
        (first, rest) => format!("{first} and {}", counted(rest.len() as u64, more)),
    })
}

/// The program that most likely makes the tests.
fn script(folder: &Folder) -> Result<Option<String>, Error> {
    // With a list of their own, the programs in generators/ are run from that.
    if [PLAN, GENERATORS].iter().any(|list| folder.has(list)) {
        return Ok(None);
    }
    let mut names = Vec::new();
    for place in ["data", "generators", "."] {
        if folder.path().join(place).is_dir() {
            names.extend(folder.list(place)?.iter().map(|path| folder.name_of(path)));
        }
    }
    Ok(likeliest(names))
}

fn likeliest(mut names: Vec<String>) -> Option<String> {
    let rank = |name: &String| {
        let (place, file) = name.rsplit_once('/').unwrap_or(("", name));
        let is_shell = file.ends_with(".sh") || file.ends_with(".bash");
        let is_named = file.starts_with("gen") && file.contains('.');
        let may_be = match place {
            "generators" => name != SPEC && !file.ends_with(".md"),
            "data" => is_shell || is_named,
            _ => is_shell && is_named,
        };
        // Beside `generator.sh`, a `gen.sh` is commonly its library.
        may_be.then_some((!is_shell, !file.starts_with("generat"), !is_named))
    };
    names.retain(|name| rank(name).is_some());
    names.into_iter().min_by_key(rank)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shell_script_with_a_telling_name_is_preferred() {
        let of = |names: &str| super::likeliest(names.split(' ').map(String::from).collect());
        for (names, script) in [
            (
                "data/gen.py data/gen.sh data/generator.sh",
                "data/generator.sh",
            ),
            ("data/echo.sh data/gen.sh generators/make.py", "data/gen.sh"),
            (
                "data/generator.cpp data/generator.dsl.bash",
                "data/generator.dsl.bash",
            ),
            (
                "data/secret generators generators/make.py",
                "generators/make.py",
            ),
        ] {
            assert_eq!(of(names).as_deref(), Some(script));
        }
        assert_eq!(
            of("data/secret generators generators/input.spec zip.sh"),
            None
        );
    }
}
