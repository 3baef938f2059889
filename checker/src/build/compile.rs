//! Compiles the collected sources into a cache entry, and says how to run the result.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use super::Variant;
use super::environment::Environment;
use super::header::{self, Header};
use super::hints;
use super::sources::{HEADER_VARIABLES, Sources, fixed_header_folders};
use super::{Context, Request, command, flags, step, text};
use crate::cache::{self, Key, Lease};
use crate::config::{Family, Language};
use crate::limits::Allowance;
use crate::program::Invocation;
use crate::sys::{Fork, backend, os};
use crate::toolchain::search_path;
use crate::{BuildError, ByteSize, Limits};

/// Where the shim is written: outside the build folder, so that the cache does not keep it.
const SHIM: &str = "../shim.o";

/// Sanitizers make a program about three times as slow and as large, and hold freed memory back.
const SANITIZED: Allowance = Allowance {
    factor: 3,
    memory: ByteSize::mib(128),
};
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:quarantine_size_mb=64";

/// How a native program is linked. These are tried in order, and the first that works is cached.
#[derive(Clone, Copy, PartialEq)]
enum Linking {
    /// Most judges link statically, and such a program starts fastest.
    StaticWithShim,
    DynamicWithShim,
    /// Just what the language table says.
    Plain,
}

struct Job<'a> {
    context: &'a Context,
    language: &'a Language,
    sources: &'a Sources,
    /// The compile command with the real tool, and with its placeholders.
    template: Vec<String>,
    environment: Environment,
    variant: Option<Variant>,
    limits: Limits,
    is_unwanted: &'a dyn Fn() -> bool,
}

/// The compile command and what it needs, whatever the sources.
pub(super) fn compiler(
    context: &Context,
    language: &Language,
) -> Result<(Vec<String>, Environment), BuildError> {
    let mut environment = Environment::new(context);
    environment.add_language(language);
    let mut template = language.compile.clone();
    // Kotlin's compiler starts `java`, so every tool of the language goes in.
    for name in language.tools() {
        let real = environment.add_tool(context, name)?;
        if let Some(first) = template.first_mut().filter(|first| *first == name) {
            *first = real;
        }
    }

    if language.family.is_c() {
        for variable in HEADER_VARIABLES {
            environment.set_list(variable, &search_path(variable));
        }
        environment
            .access
            .list
            .extend(fixed_header_folders(language));
    }
    if language.family == Family::Rust {
        // rustc links with `cc`. If that is missing, rustc's own message is clearer than ours.
        let _ = environment.add_tool(context, "cc");
    }
    Ok((template, environment))
}

pub(super) fn build(
    request: &Request,
    language: &Language,
    sources: &Sources,
) -> Result<Invocation, BuildError> {
    let Request {
        context,
        options,
        rules,
        is_unwanted,
        ..
    } = *request;
    let sanitize =
        options.sanitize && !language.sanitize.is_empty() && !language.compile.is_empty();
    let variant = request.variant.or(sanitize.then_some(Variant::Checked));
    let mut language = flags::with_rules(language, rules);
    if let Some(variant) = variant {
        language = variant.of(&language)?;
    }
    let language = &super::adapt(context, &language)?;
    let (template, environment) = compiler(context, language)?;
    let mut key = Key::default();
    for (_, bytes) in variant
        .iter()
        .flat_map(|variant| variant.files(language.family))
    {
        key.bytes(bytes);
    }
    key.add((
        env!("CARGO_PKG_VERSION"),
        language,
        &template,
        &environment.identities,
        &environment.variables,
    ));
    sources.add_to(key.bytes(backend().shim().unwrap_or_default()));
    let job = Job {
        context,
        language,
        sources,
        template,
        environment,
        variant,
        limits: step::limits(rules),
        is_unwanted,
    };
    let (entry, lease) = context.cache.build(&key, |entry| job.compile(entry))?;
    if matches!(language.family, Family::Java | Family::Kotlin) && sources.entry.is_empty() {
        return Err(BuildError::Compile {
            log: "No class has a `main` to start from.\n".into(),
        });
    }

    let mut environment = Environment::new(context);
    environment.add_language(language);
    let mut command = fill(&language.run, sources, &entry);
    if !language.run[0].contains('{') {
        command[0] = environment.add_tool(context, &language.run[0])?;
    }
    let own_files = sources.own_files(language, &entry);
    environment.access.read.push(entry);
    if !language.family.is_c() {
        environment.add_originals(context, &sources.originals)?;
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
                .map(|it| format!("{}{}", os::LIST_SEPARATOR, it.display())),
        );
    }
    let mut allowance = Allowance {
        factor: 1,
        memory: language.overhead,
    };
    if job.has_sanitizers() {
        environment.set("ASAN_OPTIONS", ASAN_OPTIONS);
        allowance = SANITIZED;
    }
    let fork = match language.family {
        _ if language.code() == "python3"
            && language.run.get(1).is_some_and(|word| word == "{main}") =>
        {
            Fork::Python
        }
        Family::Java | Family::Kotlin
            if crate::toolchain::plain_name(&language.run[0]) == "java"
                && matches!(&language.run[..], [.., flag, _, class] if flag == "-cp" && class == "{entry}") =>
        {
            Fork::Jvm
        }
        family if job.takes_shim() => Fork::Shim {
            // AddressSanitizer handles crashes itself.
            explains_crashes: family.is_c() && !job.has_sanitizers(),
        },
        _ => Fork::Never,
    };
    Ok(Invocation {
        language: Some(language.name.clone()),
        fork,
        variant,
        allowance,
        own_files,
        _lease: Some(Arc::new(lease)),
        ..environment.invocation(command, &key)
    })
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
                .replace(
                    "{binary}",
                    &format!("{{dir}}{MAIN_SEPARATOR}{}", os::BINARY),
                )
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
    fn has_sanitizers(&self) -> bool {
        self.variant == Some(Variant::Checked) && self.language.family.is_c()
    }

    /// Not with sanitizers of the user's own choice, as some of them start threads.
    fn takes_shim(&self) -> bool {
        let family = self.language.family;
        let sanitized = self
            .template
            .iter()
            .any(|word| word.starts_with("-fsanitize="));
        (family.is_c() || family == Family::Rust)
            && (!sanitized || self.has_sanitizers())
            && backend().shim().is_some()
            && self.language.run[0] == "{binary}"
    }

    fn compile(&self, entry: &Path) -> Result<(), BuildError> {
        // The flags for a trace do not change what the header holds, so that build shares it.
        let added = match self.variant {
            Some(Variant::Traced) => self.language.trace.len(),
            _ => 0,
        };
        let header = Header::wanted_by(
            self.context,
            self.language,
            self.sources,
            &self.template[..self.template.len().saturating_sub(added)],
            &self.environment,
        );
        let precompiled = header.as_ref().and_then(Header::take);
        if let (Some(header), None, false) =
            (&header, &precompiled, self.variant == Some(Variant::Linted))
        {
            header.start_in_background();
        }
        let is_static = backend().links_statically() && !self.has_sanitizers();
        let ways: &[Linking] = match (self.takes_shim(), is_static) {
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
            outcome = self.attempt(linking, precompiled, &[], Some(entry));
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
                Some(entry),
            );
        }
        if let (Err(BuildError::Compile { log }), false) =
            (&mut outcome, self.variant == Some(Variant::Linted))
        {
            let hints = hints::for_log(log, self.context, self.language, self.sources, &|flag| {
                self.compiles_with(flag)
            });
            log.extend(hints.iter().map(|hint| format!("hint: {hint}\n")));
        }
        outcome
    }

    /// Whether the compiler finds no error with one more flag.
    fn compiles_with(&self, flag: &str) -> bool {
        let job = Job {
            template: [&self.template[..], &[flag.into(), "-fsyntax-only".into()]].concat(),
            environment: self.environment.clone(),
            ..*self
        };
        job.attempt(Linking::Plain, None, &[], None).is_ok()
    }

    /// With no `entry`, the result is not kept.
    fn attempt(
        &self,
        linking: Linking,
        header: Option<&Path>,
        class_path: &[PathBuf],
        entry: Option<&Path>,
    ) -> Result<(), BuildError> {
        let work_folder = self.sources.stage(self.context)?;
        let build_folder = step::build_folder(&work_folder);
        let keep = |built: &Path| entry.map_or(Ok(()), |entry| step::publish(built, entry));
        if self.template.is_empty() {
            return keep(&build_folder);
        }
        let mut environment = self.environment.clone();
        environment.add_originals(self.context, &self.sources.originals)?;
        environment.access.read.extend(header.map(Path::to_owned));
        let mut flags = Vec::new();
        if self.language.family == Family::Java {
            // Without the variable, javac looks in the working directory.
            environment.set("CLASSPATH", "../nothing");
            environment.set_list("CLASSPATH", class_path);
        } else {
            let include = self.sources.include.iter().map(PathBuf::as_path);
            for folder in header.into_iter().chain(include) {
                flags.push(format!("-I{}", text(folder)?));
            }
        }
        if self.language.family == Family::Cpp {
            flags.extend(header::stand_in(self.sources, &build_folder)?);
        }
        for (name, bytes) in self
            .variant
            .iter()
            .flat_map(|variant| variant.files(self.language.family))
        {
            fs::write(build_folder.join(name), bytes).map_err(BuildError::at(&build_folder))?;
        }
        if self.has_sanitizers() {
            flags.push(format!(
                "-fdebug-prefix-map={}=/source",
                text(&build_folder)?
            ));
        }
        if let Some(shim) = backend().shim().filter(|_| linking != Linking::Plain) {
            fs::write(build_folder.join(SHIM), shim).map_err(BuildError::at(&build_folder))?;
            flags.extend(link_flags(self.language.family, linking));
        }
        let _go_cache = self.keep_go_cache(&mut environment)?;
        let mut command = fill(&self.template, self.sources, Path::new("."));
        // The flags go before the sources. Then the shim's data lies below any huge array, where
        // the linker can still address it.
        let first_source = self
            .template
            .iter()
            .position(|word| word == "{sources}" || word == "{main}");
        let place = first_source.unwrap_or(command.len());
        command.splice(place..place, flags);
        step::run_unless(
            self.is_unwanted,
            &step::setup(self.context, command, &environment, &work_folder),
            self.limits,
            work_folder,
            keep,
        )
    }

    /// Go compiles its standard library into a cache of its own, which takes seconds.
    fn keep_go_cache(&self, environment: &mut Environment) -> Result<Option<Lease>, BuildError> {
        if self.language.family != Family::Go {
            return Ok(None);
        }
        let folder = self.context.cache.root.join("toolchains/go");
        fs::create_dir_all(&folder).map_err(BuildError::at(&folder))?;
        environment.set("GOCACHE", &text(&folder)?);
        environment.set("CGO_ENABLED", "0");
        // A single source needs no module, whatever a `go.mod` beside it asks for.
        let Sources { files, units, .. } = self.sources;
        let imports_own = files
            .keys()
            .any(|file| self.language.owns(file) && !units.contains(file));
        environment.set("GO111MODULE", if imports_own { "auto" } else { "off" });
        environment.set("GO_TELEMETRY_CHILD", "2");
        environment.access.write.push(folder.clone());
        Ok(cache::lease(&folder))
    }
}

fn link_flags(family: Family, linking: Linking) -> Vec<String> {
    let (shim, fixed): (_, &[&str]) = match family {
        Family::Rust => (
            format!("-Clink-arg={SHIM}"),
            &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"],
        ),
        // It is passed through `-Wl`. As an input file, it would be compiled after a flag such as
        // `-x c++`.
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
