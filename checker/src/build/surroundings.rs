//! What a command needs around it: the files of its tools, and the variables that lead to them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Workshop, text};
use crate::BuildError;
use crate::config::Language;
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
        self.set_list("PYTHONPATH", &tool.modules);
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
