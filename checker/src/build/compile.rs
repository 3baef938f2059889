//! Compiles gathered sources into a cache entry, and says how to run what comes out.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::header::Header;
use super::sources::{HEADER_VARIABLES, Sources, fixed_header_folders};
use super::surroundings::Surroundings;
use super::{Workshop, command, step, text};
use crate::cache::{self, Key, Lease};
use crate::config::{Family, Language};
use crate::limits::Allowance;
use crate::program::{Fork, Recipe};
use crate::toolchain::search_path;
use crate::{BuildError, BuildOptions, ByteSize, linux, printable};

const BINARY: &str = "a.out";
/// Beside the build folder, so that it is not kept.
const SHIM: &str = "../shim.o";

/// Sanitizers make a program about three times as slow and as large, and hold freed memory back.
const SANITIZED: Allowance = Allowance {
    factor: 3,
    memory: ByteSize::mib(128),
};
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:quarantine_size_mb=64";

/// How a native program is linked, best first. Whichever works is what the entry holds.
#[derive(Clone, Copy, PartialEq)]
enum Linking {
    /// As judges do, and the quickest to start.
    StaticWithShim,
    DynamicWithShim,
    /// Just what the language table says.
    Plain,
}

struct Job<'a> {
    workshop: &'a Workshop,
    language: &'a Language,
    sources: &'a Sources,
    /// The compile command with the real tool, and with its placeholders.
    template: Vec<String>,
    surroundings: Surroundings,
    sanitize: bool,
}

/// The compile command and what it needs, whatever the sources.
pub(super) fn compiler(
    workshop: &Workshop,
    language: &Language,
    sanitize: bool,
) -> Result<(Vec<String>, Surroundings), BuildError> {
    let mut surroundings = Surroundings::new(workshop);
    surroundings.add_language(language);
    let mut template = language.compile.clone();
    // Kotlin's compiler starts `java`, so every tool of the language goes in.
    for name in language.tools() {
        let real = surroundings.add_tool(workshop, name)?;
        if let Some(first) = template.first_mut().filter(|first| *first == name) {
            *first = real;
        }
    }
    if sanitize {
        template.extend_from_slice(&language.sanitize);
    }
    if language.family.is_c() {
        for variable in HEADER_VARIABLES {
            surroundings.set_list(variable, &search_path(variable));
        }
        surroundings
            .access
            .list
            .extend(fixed_header_folders(language));
    }
    if language.family == Family::Rust {
        // Its linker. If there is none, rustc says so better.
        let _ = surroundings.add_tool(workshop, "cc");
    }
    Ok((template, surroundings))
}

pub(super) fn build(
    workshop: &Workshop,
    language: &Language,
    sources: &Sources,
    options: &BuildOptions,
) -> Result<Recipe, BuildError> {
    let language = &super::adapt(workshop, language)?;
    let sanitize = options.sanitize && !language.sanitize.is_empty();
    let (template, surroundings) = compiler(workshop, language, sanitize)?;
    let mut key = Key::default();
    key.add((
        env!("CARGO_PKG_VERSION"),
        language,
        &template,
        &surroundings.identities,
        &surroundings.variables,
    ));
    sources.add_to(key.bytes(linux::SHIM));
    let job = Job {
        workshop,
        language,
        sources,
        template,
        surroundings,
        sanitize,
    };
    let (entry, lease) = obtain(workshop, &key, |entry| job.compile(entry))?;
    if matches!(language.family, Family::Java | Family::Kotlin) && sources.entry.is_empty() {
        return Err(BuildError::Compile {
            log: "No class has a `main` to start from.\n".into(),
        });
    }

    let mut surroundings = Surroundings::new(workshop);
    surroundings.add_language(language);
    let mut command = fill(&language.run, sources, &entry);
    if !language.run[0].contains('{') {
        command[0] = surroundings.add_tool(workshop, &language.run[0])?;
    }
    surroundings.access.read.push(entry);
    if !language.family.is_c() {
        surroundings.add_originals(workshop, &sources.originals)?;
    }
    if let Some(flag) = command
        .iter()
        .position(|word| command::CLASS_PATH_FLAGS.contains(&&**word))
        && let Some(class_path) = command.get_mut(flag + 1)
    {
        class_path.extend(
            sources
                .class_path
                .iter()
                .map(|it| format!(":{}", it.display())),
        );
    }
    let mut allowance = Allowance {
        factor: 1,
        memory: language.overhead,
    };
    if sanitize && language.family.is_c() {
        surroundings.set("ASAN_OPTIONS", ASAN_OPTIONS);
        allowance = SANITIZED;
    }
    let fork = match language.family {
        Family::Python if language.run.get(1).is_some_and(|word| word == "{main}") => Fork::Python,
        family if job.takes_shim() => Fork::Shim {
            explains_crashes: family.is_c(),
        },
        _ => Fork::Never,
    };
    Ok(Recipe {
        fingerprint: key.finish(),
        language: Some(language.name.clone()),
        command,
        environment: surroundings.environment(),
        access: surroundings.access,
        fork,
        allowance,
        _lease: Some(Arc::new(lease)),
    })
}

/// A Kattis program whose `build` script, if it has one, leaves a `run` to execute.
pub(super) fn build_scripted(workshop: &Workshop, sources: &Sources) -> Result<Recipe, BuildError> {
    let mut surroundings = Surroundings::new(workshop);
    for script in ["build", "run"] {
        surroundings.add_tools_in(workshop, &sources.text(Path::new(script)));
    }
    let mut key = Key::default();
    sources.add_to(key.add((env!("CARGO_PKG_VERSION"), &surroundings.identities)));
    let mut modules = surroundings.python_search();
    for name in sources.files.keys() {
        if name.extension().is_none_or(|extension| extension == "py") {
            modules.add_text(&sources.text(name));
        }
    }
    modules.follow()?;
    modules.originals.add_to(&mut key);
    surroundings.add_originals(workshop, &modules.originals)?;
    let (entry, lease) = obtain(workshop, &key, |entry| {
        let workplace = stage(workshop, sources)?;
        let keep = |product: &Path| {
            let run = product.join("run");
            if !run.is_file() {
                return Err(BuildError::Compile {
                    log: "The `build` script left no `run`.\n".into(),
                });
            }
            if !run.is_symlink() {
                fs::set_permissions(&run, fs::Permissions::from_mode(0o755))
                    .map_err(BuildError::at(&run))?;
            }
            cache::publish(product, entry).map_err(BuildError::at(entry))
        };
        let script = step::product(&workplace).join("build");
        if !script.is_file() {
            return keep(&step::product(&workplace));
        }
        let command = script_command(&script)?;
        step::run(
            &step::setup(workshop, command, &surroundings, &workplace),
            workplace,
            keep,
        )
    })?;
    let run = entry.join("run");
    if let Ok(script) = fs::read_to_string(&run) {
        surroundings.add_tools_in(workshop, &script);
    }
    surroundings.access.read.push(entry);
    Ok(Recipe {
        fingerprint: key.finish(),
        language: None,
        command: script_command(&run)?,
        environment: surroundings.environment(),
        access: surroundings.access,
        fork: Fork::Never,
        allowance: Allowance::NONE,
        _lease: Some(Arc::new(lease)),
    })
}

/// A script with no first line to name its interpreter is for the shell.
fn script_command(script: &Path) -> Result<Vec<String>, BuildError> {
    let starts_itself = linux::is_elf(script) || command::shebang(script).is_some();
    let shell = (!starts_itself).then(|| "/bin/sh".to_owned());
    Ok(shell.into_iter().chain([text(script)?]).collect())
}

/// The entry for `key`, which `make` puts in place if it is not there.
fn obtain(
    workshop: &Workshop,
    key: &Key,
    make: impl Fn(&Path) -> Result<(), BuildError>,
) -> Result<(PathBuf, Lease), BuildError> {
    let entry = workshop.cache.root.join("builds").join(key.finish());
    // Another process can clear the cache between the making and the taking.
    for made in 0..4 {
        if let Some(lease) = cache::lease(&entry) {
            if made > 0 {
                workshop.cache.trim();
            }
            return Ok((entry, lease));
        }
        make(&entry)?;
    }
    Err(BuildError::at(&entry)(std::io::Error::other(
        "it keeps being removed",
    )))
}

fn stage(
    workshop: &Workshop,
    sources: &Sources,
) -> Result<crate::run::scratch::Scratch, BuildError> {
    let workplace = workshop
        .cache
        .workplace()
        .map_err(BuildError::at(&workshop.cache.root))?;
    sources.copy_to(&step::product(&workplace))?;
    Ok(workplace)
}

/// Fills in the names of files, as seen from inside `folder` if that is `.`.
fn fill(template: &[String], sources: &Sources, folder: &Path) -> Vec<String> {
    let place = |name: &Path| {
        // A compiler would take a name that starts with one of these for an option.
        let is_plain = !name.to_string_lossy().starts_with(['-', '@']);
        let path = if folder == Path::new(".") && is_plain {
            name.to_owned()
        } else {
            folder.join(name)
        };
        path.to_string_lossy().into_owned()
    };
    let mut words = Vec::new();
    for word in template {
        if word == "{sources}" {
            words.extend(sources.units.iter().map(|unit| place(unit)));
        } else {
            let word = word
                .replace("{binary}", &format!("{{dir}}/{BINARY}"))
                .replace("{entry}", &sources.entry);
            words.push(
                word.replace("{dir}", &folder.to_string_lossy())
                    .replace("{main}", &place(&sources.main)),
            );
        }
    }
    words
}

impl Job<'_> {
    /// AddressSanitizer wants to start first, and handles crashes itself.
    fn takes_shim(&self) -> bool {
        let family = self.language.family;
        let sanitized = self
            .template
            .iter()
            .any(|word| word.starts_with("-fsanitize"));
        (family.is_c() || family == Family::Rust)
            && !sanitized
            && self.language.run[0] == "{binary}"
    }

    fn compile(&self, entry: &Path) -> Result<(), BuildError> {
        let header = Header::wanted_by(
            self.workshop,
            self.language,
            self.sources,
            &self.template,
            &self.surroundings,
        );
        let precompiled = header.as_ref().and_then(Header::take);
        let ways: &[Linking] = match (self.takes_shim(), linux::static_linking_is_sound()) {
            (true, true) => &[
                Linking::StaticWithShim,
                Linking::DynamicWithShim,
                Linking::Plain,
            ],
            (true, false) => &[Linking::DynamicWithShim, Linking::Plain],
            (false, _) => &[Linking::Plain],
        };
        let precompiled = precompiled.as_ref().map(|(folder, _)| folder.as_path());
        let mut outcome = Ok(());
        for &linking in ways {
            outcome = self.attempt(linking, precompiled, &[], entry);
            if !matches!(&outcome, Err(BuildError::Compile { log }) if may_link_otherwise(log, linking))
            {
                break;
            }
        }
        // Java is tried alone first, as on a judge: a `Stack.java` nearby would hide `java.util.Stack`.
        let Sources {
            files,
            units,
            include,
            class_path,
            ..
        } = self.sources;
        if self.language.family == Family::Java
            && (files.len() > units.len() || !class_path.is_empty())
            && matches!(outcome, Err(BuildError::Compile { .. }))
        {
            outcome = self.attempt(
                Linking::Plain,
                None,
                &[&include[..], class_path].concat(),
                entry,
            );
        }
        match (&mut outcome, header, precompiled) {
            (Ok(()), Some(header), None) => header.start_in_background(),
            (Err(BuildError::Compile { log }), ..) => self.add_hints(log),
            _ => {}
        }
        outcome
    }

    /// Says what may make a source fail here that builds in the user's shell or on the judge.
    fn add_hints(&self, log: &mut String) {
        for name in &self.sources.withheld {
            if log.contains(name) {
                let name = printable(name.as_bytes());
                log.push_str(&format!(
                    "{name} exists, but a compiler gets only files that are named like code.\n"
                ));
            }
        }
        for note in &self.language.notes {
            log.push_str(&format!("The toolchain is old: {note}.\n"));
        }
    }

    fn attempt(
        &self,
        linking: Linking,
        header: Option<&Path>,
        class_path: &[PathBuf],
        entry: &Path,
    ) -> Result<(), BuildError> {
        let workplace = stage(self.workshop, self.sources)?;
        let product = step::product(&workplace);
        let keep = |product: &Path| cache::publish(product, entry).map_err(BuildError::at(entry));
        if self.template.is_empty() {
            return keep(&product);
        }
        let mut surroundings = self.surroundings.clone();
        surroundings.add_originals(self.workshop, &self.sources.originals)?;
        surroundings.access.read.extend(header.map(Path::to_owned));
        let mut flags = Vec::new();
        if self.language.family == Family::Java {
            // Without the variable, javac looks in the working directory.
            surroundings.set("CLASSPATH", "../nothing");
            surroundings.set_list("CLASSPATH", class_path);
        } else {
            let include = self.sources.include.iter().map(PathBuf::as_path);
            for folder in header.into_iter().chain(include) {
                flags.push(format!("-I{}", text(folder)?));
            }
        }
        if self.sanitize && self.language.family.is_c() {
            flags.push(format!("-fdebug-prefix-map={}=/source", text(&product)?));
        }
        if linking != Linking::Plain {
            fs::write(product.join(SHIM), linux::SHIM).map_err(BuildError::at(&product))?;
            flags.extend(link_flags(self.language.family, linking));
        }
        let _go_cache = self.keep_go_cache(&mut surroundings)?;
        let mut command = fill(&self.template, self.sources, Path::new("."));
        // Ahead of the sources, so that the shim's data lies below any huge array.
        let first_source = self
            .template
            .iter()
            .position(|word| word == "{sources}" || word == "{main}");
        let place = first_source.unwrap_or(command.len());
        command.splice(place..place, flags);
        step::run(
            &step::setup(self.workshop, command, &surroundings, &workplace),
            workplace,
            keep,
        )
    }

    /// Go compiles its standard library into a cache of its own, which takes seconds.
    fn keep_go_cache(&self, surroundings: &mut Surroundings) -> Result<Option<Lease>, BuildError> {
        if self.language.family != Family::Go {
            return Ok(None);
        }
        let folder = self.workshop.cache.root.join("toolchains/go");
        fs::create_dir_all(&folder).map_err(BuildError::at(&folder))?;
        surroundings.set("GOCACHE", &text(&folder)?);
        surroundings.set("CGO_ENABLED", "0");
        // A single source needs no module, whatever a `go.mod` beside it asks for.
        let Sources { files, units, .. } = self.sources;
        let imports_own = files
            .keys()
            .any(|file| self.language.owns(file) && !units.contains(file));
        surroundings.set("GO111MODULE", if imports_own { "auto" } else { "off" });
        surroundings.set("GO_TELEMETRY_CHILD", "2");
        surroundings.access.write.push(folder.clone());
        Ok(cache::lease(&folder))
    }
}

fn link_flags(family: Family, linking: Linking) -> Vec<String> {
    let (shim, fixed): (_, &[&str]) = match family {
        Family::Rust => (
            format!("-Clink-arg={SHIM}"),
            &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"],
        ),
        // Not as an input file, which an earlier `-x c++` would make a source.
        _ => (format!("-Wl,{SHIM}"), &["-static"]),
    };
    let fixed = fixed.iter().filter(|_| linking == Linking::StaticWithShim);
    fixed.map(|flag| flag.to_string()).chain([shim]).collect()
}

/// Whether the failure may come from what was added to the link, and not from the program.
fn may_link_otherwise(log: &str, linking: Linking) -> bool {
    let link_failed = ["ld returned", "linker command failed", "linking with"]
        .iter()
        .any(|sign| log.contains(sign));
    link_failed && (linking == Linking::StaticWithShim || log.contains("shim.o"))
}
