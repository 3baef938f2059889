//! The precompiled `<bits/stdc++.h>`, which takes about three quarters off a C++ build.
//!
//! Making it costs as much as three builds, so no build waits for it. It is started at idle
//! priority, beside a build that could have used it. It may go on after a normal exit, so that it
//! is ready for the next edit.
//!
//! A compiler that has no such header gets one of ours.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::environment::Environment;
use super::sources::Sources;
use super::{Context, compile, flags, step};
use crate::cache::{self, Key, Lease};
use crate::config::{Family, Language};
use crate::scratch::Scratch;
use crate::sys::{Setup, backend};
use crate::toolchain::file_name;
use crate::{BuildError, interrupted};

const NAME: &str = "bits/stdc++.h";
/// A text header beside the compiled one. GCC reads it for a second `#include`, and when it cannot
/// use the compiled one.
const STUB: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

pub(super) struct Header<'a> {
    context: &'a Context,
    environment: &'a Environment,
    command: Vec<String>,
    entry: PathBuf,
}

impl<'a> Header<'a> {
    /// The header is used only if each source starts with it, because an earlier macro or pragma
    /// can change its meaning. It is not used if the user has a header of the same name.
    pub(super) fn wanted_by(
        context: &'a Context,
        language: &Language,
        sources: &Sources,
        template: &[String],
        environment: &'a Environment,
    ) -> Option<Header<'a>> {
        let wanted = context.config.precompiled_header
            && language.family == Family::Cpp
            && sources
                .units
                .iter()
                .all(|unit| starts_with_header(&sources.text(unit)))
            && !sources
                .files
                .keys()
                .chain(sources.originals.files.keys())
                .any(|path| path.ends_with(NAME));
        wanted
            .then(|| Header::new(context, template, environment))
            .flatten()
    }

    fn new(
        context: &'a Context,
        template: &[String],
        environment: &'a Environment,
    ) -> Option<Header<'a>> {
        // Clang looks for precompiled headers in another way. On macOS it is called g++ too.
        let compiler = template
            .first()
            .filter(|path| file_name(path).contains("g++"))?;
        let version = flags::ask_once(
            context,
            &context.toolchains.find(compiler).ok()?,
            &["--version"],
        );
        (!version.ok()?.contains("clang")).then_some(())?;
        let links = |word: &&String| {
            word.starts_with("-l") || word.starts_with("-Wl,") || word.starts_with("-static")
        };
        let flags = template
            .iter()
            .filter(|word| !word.contains('{') && *word != "-o" && !links(word));
        // A traced build has line numbers, and GCC then wants a header with them.
        let rest = [
            "-g1",
            "-x",
            "c++-header",
            "root.h",
            "-o",
            "bits/stdc++.h.gch",
        ];
        let command: Vec<String> = flags.cloned().chain(rest.map(str::to_owned)).collect();
        let key = Key::default()
            .add((&command, &environment.identities, &environment.variables))
            .finish();
        let entry = context
            .cache
            .root
            .join("toolchains")
            .join(format!("header-{key}"));
        Some(Header {
            context,
            environment,
            command,
            entry,
        })
    }

    /// The folder to search first, if the header is ready.
    pub(super) fn take(&self) -> Option<(PathBuf, Lease)> {
        Some((self.entry.clone(), cache::lease(&self.entry)?))
    }

    fn prepare(&self) -> Result<(Setup, Scratch), BuildError> {
        let work_folder = self.context.cache.work_folder()?;
        let folder = step::build_folder(&work_folder);
        fs::create_dir_all(folder.join("bits"))
            .and_then(|()| fs::write(folder.join("root.h"), format!("#include <{NAME}>\n")))
            .and_then(|()| fs::write(folder.join(NAME), STUB))
            .map_err(BuildError::at(&folder))?;
        let setup = step::setup(
            self.context,
            self.command.clone(),
            self.environment,
            &work_folder,
        );
        Ok((setup, work_folder))
    }

    /// None if it was not started. That is no error, because builds work without the header.
    pub(super) fn start_in_background(&self) -> Option<()> {
        // The header takes about 100 MiB, so a small cache would soon remove it.
        if interrupted() || self.context.cache.bound < crate::ByteSize::mib(512) {
            return None;
        }
        let lock = File::create(self.entry.with_extension("wanted")).ok()?;
        lock.try_lock().ok()?;
        let (setup, work_folder) = self.prepare().ok()?;
        let started = backend().start_in_background(&setup, &self.entry, &lock);
        started.ok().map(|()| work_folder.leave_to_launcher())
    }
}

/// If a source names the header, writes ours beside the build folder. Returns the flag with which the
/// compiler looks there last.
pub(super) fn stand_in(
    sources: &Sources,
    build_folder: &Path,
) -> Result<Option<String>, BuildError> {
    const FOLDER: &str = "../last";
    if !sources
        .files
        .keys()
        .any(|name| sources.text(name).contains(NAME))
    {
        return Ok(None);
    }
    let file = build_folder.join(FOLDER).join(NAME);
    cache::write_file(&file, include_str!("stdc++.h")).map_err(BuildError::at(&file))?;
    Ok(Some(format!("-idirafter{FOLDER}")))
}

/// Makes the header now, for the usual flags.
pub(crate) fn precompile(context: &Context) -> Result<(), BuildError> {
    let unsupported = || BuildError::Unsupported(format!("<{NAME}> is precompiled only for g++"));
    let language = context
        .config
        .language_named("cpp")
        .ok_or_else(unsupported)?;
    let (template, environment) = compile::compiler(context, &super::adapt(context, language)?)?;
    let header = Header::new(context, &template, &environment).ok_or_else(unsupported)?;
    if header.take().is_some() {
        return Ok(());
    }
    let (setup, work_folder) = header.prepare()?;
    step::run(&setup, step::LIMITS, work_folder, |built| {
        step::publish(built, &header.entry)
    })
}

fn starts_with_header(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let rest = match (text.strip_prefix("//"), text.strip_prefix("/*")) {
            (Some(comment), _) => comment.split_once('\n'),
            (_, Some(comment)) => comment.split_once("*/"),
            _ => break,
        };
        text = rest.map_or("", |(_, rest)| rest);
    }
    let line: String = text
        .lines()
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect();
    line.starts_with("#include<bits/stdc++.h>") || line.starts_with("#include\"bits/stdc++.h\"")
}
