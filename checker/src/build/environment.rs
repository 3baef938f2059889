//! The environment of a command: its variables, and the files that the sandbox lets it read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::collect::{Collector, Originals, Place};
use super::{Context, text};
use crate::BuildError;
use crate::cache::{self, Key};
use crate::config::{Family, Language};
use crate::limits::Allowance;
use crate::program::Invocation;
use crate::sys::{Access, Fork, os};
use crate::toolchain::{contains_user_files, search_path};

#[derive(Clone, Debug, Default)]
pub(super) struct Environment {
    pub(super) access: Access,
    pub(super) variables: BTreeMap<String, String>,
    /// The identity of each tool, for the cache key.
    pub(super) identities: Vec<String>,
    tool_folders: Vec<PathBuf>,
    /// Where its Python finds the modules that are not standard.
    module_folders: Vec<PathBuf>,
}

impl Environment {
    pub(super) fn new(context: &Context) -> Environment {
        let mut environment = Environment::default();
        environment.access.read.clone_from(&context.config.read);
        let mut libraries = search_path(os::LIBRARY_VARIABLE);
        libraries.retain(|folder| !contains_user_files(folder));
        environment.set_list(os::LIBRARY_VARIABLE, &libraries);
        environment.access.read.extend(libraries);
        environment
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
            self.set(name, &folders.join(os::LIST_SEPARATOR));
        }
    }

    pub(super) fn add_language(&mut self, language: &Language) {
        self.variables.extend(language.env.clone());
        self.access.read.extend_from_slice(&language.read);
    }

    /// Lets the command use this tool. Returns the path of the real program, which is not a shim.
    pub(super) fn add_tool(&mut self, context: &Context, name: &str) -> Result<String, BuildError> {
        let tool = context.toolchains.find(name)?;
        self.set_list("PYTHONPATH", &tool.python_path);
        self.module_folders.extend(tool.module_folders);
        self.access.read.extend(tool.read);
        self.identities.push(tool.identity);
        self.tool_folders
            .extend(tool.path.parent().map(Path::to_owned));
        text(&tool.path)
    }

    /// Adds the installed tools that a script mentions, since it may start them.
    pub(super) fn add_tools_in(&mut self, context: &Context, script: &str) {
        let words: Vec<&str> = script
            .split(|letter: char| letter.is_whitespace() || "\"'`;&|()=".contains(letter))
            .collect();
        for language in &context.config.languages {
            let aliases = (language.name == "python").then_some("python");
            for tool in language.tools().into_iter().chain(aliases) {
                if words.contains(&tool) && self.add_tool(context, tool).is_ok() {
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
    pub(super) fn python_search(&self) -> Collector {
        let mut collector = Collector::new(Family::Python);
        collector.add_roots(self.module_folders.clone(), Place::Original);
        collector
    }

    /// Lets the command read and find these files.
    pub(super) fn add_originals(
        &mut self,
        context: &Context,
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
        let folder = context.cache.root.join(format!("python-{version}"));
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

    /// A command that runs in this environment: from no language of the table, and always fresh.
    pub(super) fn invocation(self, command: Vec<String>, key: &Key) -> Invocation {
        Invocation {
            fingerprint: key.finish(),
            language: None,
            command,
            environment: self.to_variables(),
            access: self.access,
            fork: Fork::Never,
            variant: None,
            allowance: Allowance::NONE,
            own_files: Arc::default(),
            counts_all_output: false,
            is_local: false,
            caveat: None,
            _lease: None,
        }
    }

    /// All the variables. On PATH the real tools come first, before the shims in the user's
    /// folders.
    pub(super) fn to_variables(&self) -> Vec<(String, String)> {
        let is_system = |folder: &PathBuf| {
            os::SYSTEM_PATH
                .iter()
                .any(|system| folder == Path::new(system))
        };
        let mut folders: Vec<PathBuf> = self
            .tool_folders
            .iter()
            .filter(|folder| !is_system(folder))
            .cloned()
            .collect();
        folders.extend(os::SYSTEM_PATH.map(PathBuf::from));
        folders.extend(search_path("PATH"));
        let mut complete = self.clone();
        complete.set_list("PATH", &folders);
        complete.variables.extend(self.variables.clone());
        complete.variables.into_iter().collect()
    }
}
