//! What a command needs around it: the files of its tools, and the variables that lead to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::gather::{Gathering, Originals, Place};
use super::{Workshop, text};
use crate::BuildError;
use crate::cache::{self, Key};
use crate::config::{Family, Language};
use crate::linux::Access;
use crate::toolchain::{holds_the_users_work, search_path};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

#[derive(Clone, Debug)]
pub(super) struct Surroundings {
    pub(super) access: Access,
    pub(super) variables: BTreeMap<String, String>,
    /// Those of the tools, for the cache key.
    pub(super) identities: Vec<String>,
    tool_folders: Vec<PathBuf>,
    /// Where its Python finds the modules that are not standard.
    module_folders: Vec<PathBuf>,
}

impl Surroundings {
    pub(super) fn new(workshop: &Workshop) -> Surroundings {
        let mut surroundings = Surroundings {
            access: Access {
                read: workshop.config.read.clone(),
                ..Access::default()
            },
            variables: BTreeMap::new(),
            identities: Vec::new(),
            tool_folders: Vec::new(),
            module_folders: Vec::new(),
        };
        let mut libraries = search_path("LD_LIBRARY_PATH");
        libraries.retain(|folder| !holds_the_users_work(folder));
        surroundings.set_list("LD_LIBRARY_PATH", &libraries);
        surroundings.access.read.extend(libraries);
        surroundings
    }

    pub(super) fn set(&mut self, name: &str, value: &str) {
        self.variables.insert(name.to_owned(), value.to_owned());
    }

    pub(super) fn set_list(&mut self, name: &str, folders: &[PathBuf]) {
        if !folders.is_empty() {
            let folders: Vec<_> = folders
                .iter()
                .map(|folder| folder.to_string_lossy())
                .collect();
            self.set(name, &folders.join(":"));
        }
    }

    pub(super) fn add_language(&mut self, language: &Language) {
        self.variables.extend(language.env.clone());
        self.access.read.extend_from_slice(&language.read);
    }

    /// Returns the real program behind the name.
    pub(super) fn add_tool(
        &mut self,
        workshop: &Workshop,
        name: &str,
    ) -> Result<String, BuildError> {
        let tool = workshop.toolchains.find(name)?;
        self.set_list("PYTHONPATH", &tool.python_path);
        self.module_folders.extend(tool.module_folders);
        self.access.read.extend(tool.read);
        self.identities.push(tool.identity);
        self.tool_folders
            .extend(tool.path.parent().map(Path::to_owned));
        text(&tool.path)
    }

    /// Adds the installed tools that a script mentions, since it may start them.
    pub(super) fn add_tools_in(&mut self, workshop: &Workshop, script: &str) {
        let words: Vec<&str> = script
            .split(|letter: char| letter.is_whitespace() || "\"'`;&|()=".contains(letter))
            .collect();
        for language in &workshop.config.languages {
            let aliases = (language.name == "python").then_some("python");
            for tool in language.tools().into_iter().chain(aliases) {
                if words.contains(&tool) && self.add_tool(workshop, tool).is_ok() {
                    self.access.read.extend_from_slice(&language.read);
                }
            }
        }
    }

    /// Puts the folder first on PYTHONPATH.
    pub(super) fn add_to_python_path(&mut self, folder: &Path) {
        let rest = self
            .variables
            .get("PYTHONPATH")
            .into_iter()
            .flat_map(std::env::split_paths);
        let folders = Vec::from_iter([folder.to_owned()].into_iter().chain(rest));
        self.set_list("PYTHONPATH", &folders);
        self.module_folders.push(folder.to_owned());
    }

    /// An empty search for Python modules, in the folders of the tools that were added.
    pub(super) fn python_search(&self) -> Gathering {
        let mut gathering = Gathering::new(Family::Python);
        gathering.add_roots(self.module_folders.clone(), Place::Original);
        gathering
    }

    /// Lets the command read and find these files.
    pub(super) fn add_originals(
        &mut self,
        workshop: &Workshop,
        originals: &Originals,
    ) -> Result<(), BuildError> {
        const HOOK: &str = include_str!("sitecustomize.py");
        self.access.read.extend(originals.files.keys().cloned());
        self.access.list.extend(originals.folders.iter().cloned());
        if originals.aliases.is_empty() {
            return Ok(());
        }
        // It is no entry of the cache, so nothing removes it while a program needs it.
        let version = Key::default().add(HOOK).finish();
        let folder = workshop.cache.root.join(format!("python-{version}"));
        let file = folder.join("sitecustomize.py");
        if !file.exists() {
            cache::write_file(&file, HOOK).map_err(BuildError::at(&file))?;
        }
        let aliases = originals.aliases.iter();
        let lines = aliases.map(|(alias, folder)| format!("{alias}\t{}", folder.display()));
        self.set("HACKWOOD_ALIASES", &Vec::from_iter(lines).join("\n"));
        self.add_to_python_path(&folder);
        self.access.read.push(folder);
        Ok(())
    }

    /// PATH has the real tools first, ahead of the user's folders and the shims in them.
    pub(super) fn environment(&self) -> Vec<(String, String)> {
        let is_system =
            |folder: &PathBuf| SYSTEM_PATH.iter().any(|system| folder == Path::new(system));
        let mut folders: Vec<PathBuf> = self
            .tool_folders
            .iter()
            .filter(|folder| !is_system(folder))
            .cloned()
            .collect();
        folders.extend(SYSTEM_PATH.map(PathBuf::from));
        folders.extend(search_path("PATH"));
        let mut complete = self.clone();
        complete.set_list("PATH", &folders);
        complete.variables.extend(self.variables.clone());
        complete.variables.into_iter().collect()
    }
}
