//! The precompiled `<bits/stdc++.h>`, which takes about three quarters off a C++ build.
//!
//! Making it costs as much as three builds, so no build ever waits for it. It is started after a
//! build that could have used it, at idle priority, and the first time it ends with the harness.
//! A second such build shows that someone is editing; then it may finish after a normal exit.

use std::fs::{self, File};
use std::path::PathBuf;

use super::sources::Sources;
use super::surroundings::Surroundings;
use super::{Workshop, compile, step};
use crate::cache::{self, Key, Lease};
use crate::config::{Family, Language};
use crate::linux::{Errand, Role, Setup};
use crate::run::scratch::Scratch;
use crate::{BuildError, interrupted};

const NAME: &str = "bits/stdc++.h";
/// Stands beside the compiled header, for a second `#include` and for when GCC cannot use that.
const STUB: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

pub(super) struct Header<'a> {
    workshop: &'a Workshop,
    surroundings: &'a Surroundings,
    command: Vec<String>,
    entry: PathBuf,
}

impl<'a> Header<'a> {
    /// Only a source that starts with the header gets it: a macro or pragma ahead of it can change
    /// what it means. So does a header of the user's own by that name.
    pub(super) fn wanted_by(
        workshop: &'a Workshop,
        language: &Language,
        sources: &Sources,
        template: &[String],
        surroundings: &'a Surroundings,
    ) -> Option<Header<'a>> {
        let wanted = workshop.config.precompiled_header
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
            .then(|| Header::new(workshop, template, surroundings))
            .flatten()
    }

    fn new(
        workshop: &'a Workshop,
        template: &[String],
        surroundings: &'a Surroundings,
    ) -> Option<Header<'a>> {
        // Clang looks for precompiled headers in another way.
        let compiler = template.first()?.rsplit('/').next()?;
        (compiler.contains("g++") && !compiler.contains("clang")).then_some(())?;
        let links = |word: &&String| {
            word.starts_with("-l") || word.starts_with("-Wl,") || word.starts_with("-static")
        };
        let flags = template
            .iter()
            .filter(|word| !word.contains('{') && *word != "-o" && !links(word));
        let rest = ["-x", "c++-header", "root.h", "-o", "bits/stdc++.h.gch"];
        let command: Vec<String> = flags.cloned().chain(rest.map(str::to_owned)).collect();
        let key = Key::default()
            .add((&command, &surroundings.identities, &surroundings.variables))
            .finish();
        let entry = workshop
            .cache
            .root
            .join("toolchains")
            .join(format!("header-{key}"));
        Some(Header {
            workshop,
            surroundings,
            command,
            entry,
        })
    }

    /// The folder to search first, if the header is ready.
    pub(super) fn take(&self) -> Option<(PathBuf, Lease)> {
        Some((self.entry.clone(), cache::lease(&self.entry)?))
    }

    fn prepare(&self) -> std::io::Result<(Setup, Scratch)> {
        let workplace = self.workshop.cache.workplace()?;
        let product = step::product(&workplace);
        fs::create_dir_all(product.join("bits"))?;
        fs::write(product.join("root.h"), format!("#include <{NAME}>\n"))?;
        fs::write(product.join(NAME), STUB)?;
        Ok((
            step::setup(
                self.workshop,
                self.command.clone(),
                self.surroundings,
                &workplace,
            ),
            workplace,
        ))
    }

    /// Builds work as well without the header, so a failure here is not reported.
    pub(super) fn start_in_background(&self) {
        let _ = self.try_start();
    }

    fn try_start(&self) -> std::io::Result<()> {
        // About 100 MiB, which a small cache would only throw out again.
        if interrupted() || self.workshop.cache.bound < crate::ByteSize::mib(512) {
            return Ok(());
        }
        let marker = self.entry.with_extension("wanted");
        let wanted_before = marker.exists();
        let lock = File::create(marker)?;
        lock.try_lock()?;
        let (mut setup, workplace) = self.prepare()?;
        setup.role = Role::Errand {
            result: self.entry.clone(),
        };
        let errand = Errand::start(&setup, &lock)?;
        workplace.hand_over();
        errand.leave_running(wanted_before)
    }
}

/// Makes the header now, for the usual flags.
pub(crate) fn precompile(workshop: &Workshop) -> Result<(), BuildError> {
    let unsupported = || BuildError::Unsupported(format!("<{NAME}> is precompiled only for g++"));
    let language = workshop
        .config
        .language_named("cpp")
        .ok_or_else(unsupported)?;
    let (template, surroundings) =
        compile::compiler(workshop, &super::adapt(workshop, language)?, false)?;
    let header = Header::new(workshop, &template, &surroundings).ok_or_else(unsupported)?;
    if header.take().is_some() {
        return Ok(());
    }
    let (setup, workplace) = header
        .prepare()
        .map_err(BuildError::at(&workshop.cache.root))?;
    step::run(&setup, workplace, |product| {
        cache::publish(product, &header.entry).map_err(BuildError::at(&header.entry))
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
