//! This computer as a judge: its languages, its cache and its sandbox.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;
use serde::Serialize;

use crate::Variant;
use crate::build::{self, Context};
use crate::cache::Cache;
use crate::config::{Config, Family, Language};
use crate::sys::{Fork, backend, os};
use crate::toolchain::{self, Toolchains};
use crate::{
    BuildError, BuildOptions, ByteSize, CacheUsage, JudgeRules, Program, Protection, RunError,
    Runner, SetupError, Source,
};

/// Builds programs and creates runners. Clones are cheap, and share everything.
#[derive(Clone)]
pub struct Machine(Arc<Context>);

/// A language, and what was found of its tools.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Toolchain {
    /// The name in the language table.
    pub language: String,
    /// The extensions of its sources.
    pub extensions: Vec<String>,
    /// The compiler or interpreter, if all its tools were found.
    pub path: Option<PathBuf>,
    /// The version, as that program prints it.
    pub version: Option<String>,
    /// Why the language cannot be used.
    pub problem: Option<String>,
    /// How this toolchain is called differently from the language table, as when it is old.
    pub notes: Vec<String>,
}

/// How programs are run on this system.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BackEnd {
    /// Such as "Linux" or "Windows".
    pub name: &'static str,
    /// Whether it has a sandbox at all.
    pub has_sandbox: bool,
    /// What it can do, of the things that a back end may lack.
    pub has: Vec<&'static str>,
    /// The rest of those.
    pub lacks: Vec<&'static str>,
}

impl Machine {
    /// With the cache in `$HACKWOOD_CACHE` and the settings in the file `$HACKWOOD_CONFIG`, or else
    /// in the usual places under the home folder.
    pub fn new(sandbox: bool) -> Result<Machine, SetupError> {
        let usual = etcetera::choose_base_strategy().ok();
        let named = |variable| {
            env::var_os(variable)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let cache = named("HACKWOOD_CACHE")
            .or(usual.as_ref().map(|base| base.cache_dir().join("hackwood")));
        let config = named("HACKWOOD_CONFIG")
            .or(usual.map(|base| base.config_dir().join("hackwood").join("config.toml")));
        let no_home = || SetupError::new(Path::new("~"), "no home folder; set HACKWOOD_CACHE");
        Machine::at(
            &cache.ok_or_else(no_home)?,
            &config.unwrap_or_default(),
            sandbox,
        )
    }

    /// With this cache folder and this settings file, neither of which need exist.
    pub fn at(cache: &Path, config_file: &Path, sandbox: bool) -> Result<Machine, SetupError> {
        os::raise_soft_limits();
        let config = Config::load(config_file)?;
        let cache = Cache::open(cache, config.cache_size).map_err(|error| {
            SetupError::new(
                cache,
                format!("cannot keep the cache here ({error}); HACKWOOD_CACHE names another place"),
            )
        })?;
        Ok(Machine(Arc::new(Context {
            config,
            config_file: config_file.to_owned(),
            cache,
            toolchains: Toolchains::default(),
            jvm_server: Default::default(),
            sandbox: sandbox && backend().has_sandbox(),
        })))
    }

    /// Builds the source, or finds it in the cache. Many threads and processes may do so at once.
    pub fn build(&self, source: &Source, options: &BuildOptions) -> Result<Program, BuildError> {
        self.build_for(source, options, &JudgeRules::default())
    }

    /// [`Machine::build`] for a judge with rules of its own.
    pub fn build_for(
        &self,
        source: &Source,
        options: &BuildOptions,
        rules: &JudgeRules,
    ) -> Result<Program, BuildError> {
        let request = build::Request {
            context: &self.0,
            options,
            rules,
            variant: None,
            is_unwanted: &|| false,
        };
        build::build(&request, source).map(Program::new)
    }

    /// Another build of a source file or folder, if its language has that variant. The work ends
    /// with [`BuildError::Interrupted`] once `is_unwanted` says so.
    pub fn build_variant(
        &self,
        (source, options, rules): (&Source, &BuildOptions, &JudgeRules),
        variant: Variant,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Program, BuildError> {
        let request = build::Request {
            context: &self.0,
            options,
            rules,
            variant: Some(variant),
            is_unwanted,
        };
        build::build(&request, source).map(Program::new)
    }

    pub(crate) fn family_of(&self, program: &Program) -> Option<Family> {
        Some(self.0.config.language_named(program.language()?)?.family)
    }

    /// Whether the file's extension is that of a language in the table.
    pub fn is_source(&self, path: &Path) -> bool {
        self.0.config.language_of(path).is_some()
    }

    /// A runner, for one worker thread.
    pub fn runner(&self) -> Result<Runner, RunError> {
        backend()
            .check_machine()
            .map_err(RunError::during("measure programs"))?;
        Ok(Runner::new(Arc::clone(&self.0)))
    }

    /// The back end that is in use.
    pub fn back_end(&self) -> BackEnd {
        let own = backend();
        let features = [
            ("a sandbox", own.has_sandbox()),
            ("forks", own.shim().is_some()),
            ("resets", own.resets(Fork::Python)),
            ("a warm JVM", own.resets(Fork::Jvm)),
            ("traced builds of C, C++ and Rust", own.tracer().is_some()),
            ("quick detection of deadlocks", own.sees_waits()),
        ];
        let those = |wanted| {
            features
                .iter()
                .filter(|(_, has)| *has == wanted)
                .map(|(name, _)| *name)
                .collect()
        };
        BackEnd {
            name: own.name(),
            has_sandbox: own.has_sandbox(),
            has: those(true),
            lacks: those(false),
        }
    }

    /// Whether the path lies in a folder that the settings file lists as `trusted`.
    pub fn trusts(&self, path: &Path) -> bool {
        let mut folders = self.0.config.trusted.iter().flat_map(dunce::canonicalize);
        dunce::canonicalize(path).is_ok_and(|real| folders.any(|folder| real.starts_with(folder)))
    }

    /// What the sandbox sets out to prevent, and whether each holds here.
    pub fn isolation(&self) -> Vec<Protection> {
        let mut protections = backend().protections();
        protections
            .iter_mut()
            .for_each(|one| one.enforced &= self.0.sandbox);
        protections
    }

    /// What a right program might try, and the sandbox refuses here. Empty if the sandbox is off.
    pub fn refusals(&self) -> Vec<&'static str> {
        let refused = self.0.sandbox.then(|| backend().refused_actions());
        refused.unwrap_or_default()
    }

    /// A sentence for each thing that the sandbox cannot enforce on this kernel; none if it is off.
    pub fn unenforced(&self) -> Vec<String> {
        let gaps = backend()
            .protections()
            .into_iter()
            .filter(|one| self.0.sandbox && !one.enforced);
        gaps.map(|gap| {
            format!(
                "a program can {}: this kernel lacks {}",
                gap.against, gap.needs
            )
        })
        .collect()
    }

    /// Looks for the tools of every language, and asks each for its version.
    pub fn toolchains(&self) -> Vec<Toolchain> {
        let languages = self.0.config.languages.iter();
        languages.map(|language| self.examine(language)).collect()
    }

    fn examine(&self, language: &Language) -> Toolchain {
        let tools = language
            .tools()
            .into_iter()
            .map(|name| self.0.toolchains.find(name));
        let tools: Result<Vec<_>, _> = tools.collect();
        let adapted = build::adapt(&self.0, language);
        let problem = tools.as_ref().err().or(adapted.as_ref().err());
        let problem = problem.map(ToString::to_string);
        let path = tools
            .ok()
            .and_then(|tools| Some(tools.first()?.path.clone()));
        let version = path.as_ref().and_then(|path| {
            let question = match toolchain::plain_name(&path.to_string_lossy()) {
                "go" => "version",
                "kotlinc" | "javac" => "-version",
                _ => "--version",
            };
            let answer = toolchain::ask(path, &[question]).ok()?;
            let line = answer.lines().find(|line| !line.contains("warning"))?;
            Some(crate::printable(
                line.trim_start_matches("info: ").as_bytes(),
            ))
        });
        Toolchain {
            language: language.name.clone(),
            extensions: language.extensions.clone(),
            path,
            version,
            problem,
            notes: adapted.map(|language| language.notes).unwrap_or_default(),
        }
    }

    /// The settings file, which need not exist.
    pub fn config_file(&self) -> &Path {
        &self.0.config_file
    }

    /// The cache folder. Callers may keep entries in its subfolders `packages`, `results` and
    /// `failures`; the size bound and clearing cover each direct child of those, oldest first.
    pub fn cache_dir(&self) -> &Path {
        &self.0.cache.root
    }

    /// The size to which the cache is trimmed.
    pub fn cache_bound(&self) -> ByteSize {
        self.0.cache.bound
    }

    /// What the cache holds now.
    pub fn cache_usage(&self) -> CacheUsage {
        self.0.cache.usage()
    }

    /// Removes every entry of the cache that no process is using.
    pub fn clear_cache(&self) -> Result<(), SetupError> {
        self.0
            .cache
            .clear()
            .map_err(|error| SetupError::new(self.cache_dir(), error))
    }

    /// Precompiles `<bits/stdc++.h>` now, if that has not happened yet.
    pub fn warm_cache(&self) -> Result<(), BuildError> {
        build::precompile_header(&self.0)
    }
}
