//! A Rust source that is a target of a Cargo project. Cargo builds only its dependencies; the source
//! itself is then compiled like any other, with the flags that name them.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::environment::Environment;
use super::{Request, step, text};
use crate::cache::{self, Key, stamp};
use crate::config::{Family, Language};
use crate::toolchain::ask;
use crate::{BuildError, Limits};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

/// The manifest of the project that may have this file as a target.
fn manifest_of(file: &Path) -> Option<PathBuf> {
    let root = file
        .ancestors()
        .skip(1)
        .find(|folder| folder.join("Cargo.toml").is_file())?;
    let (manifest, name) = (root.join("Cargo.toml"), file.strip_prefix(root).ok()?);
    let is_named = || {
        fs::read_to_string(&manifest)
            .is_ok_and(|text| text.contains(&*name.to_string_lossy().replace('\\', "/")))
    };
    (name.starts_with("src") || name.starts_with("examples") || is_named()).then_some(manifest)
}

/// The language with this file's dependencies. None if it has none.
pub(super) fn with_dependencies(
    request: &Request,
    file: &Path,
    language: &Language,
) -> Result<Option<Language>, BuildError> {
    let is_rustc = language.family == Family::Rust
        && language
            .compile
            .first()
            .is_some_and(|tool| tool.ends_with("rustc"));
    let Some(manifest) = manifest_of(file).filter(|_| is_rustc) else {
        return Ok(None);
    };
    let context = request.context;
    let mut environment = Environment::new(context);
    let rustc = environment.add_tool(context, &language.compile[0])?;
    // The one beside the compiler is no shim of a version manager.
    let beside = Path::new(&rustc).with_file_name(format!("cargo{}", std::env::consts::EXE_SUFFIX));
    let cargo = environment.add_tool(
        context,
        &if beside.is_file() {
            text(&beside)?
        } else {
            "cargo".into()
        },
    )?;
    let path = text(&manifest)?;
    // This runs none of the project's code, so it needs no sandbox.
    let describe = |flags: &[&str]| {
        let answer = ask(
            cargo.as_ref(),
            &[
                &[
                    "metadata",
                    "--offline",
                    "--format-version=1",
                    "--manifest-path",
                    &path,
                ],
                flags,
            ]
            .concat(),
        );
        let parsed = answer.and_then(|json| {
            serde_json::from_str::<Metadata>(&json).map_err(|error| error.to_string())
        });
        parsed.map_err(|cause| {
            BuildError::Invalid(format!(
                "{path}: {cause}\nif a crate is not downloaded yet, run `cargo fetch` there"
            ))
        })
    };
    let own = describe(&["--no-deps"])?;
    let is_this = |target: &&Target| {
        dunce::canonicalize(&target.src_path).ok() == dunce::canonicalize(file).ok()
            && matches!(&*target.kind.concat(), "bin" | "example")
    };
    let found = own
        .packages
        .iter()
        .find_map(|package| Some((package, package.targets.iter().find(is_this)?)));
    let has_library = |package: &Package| {
        package
            .targets
            .iter()
            .any(|target| target.kind.concat().contains("lib"))
    };
    let Some((_, target)) =
        found.filter(|(package, _)| !package.dependencies.is_empty() || has_library(package))
    else {
        return Ok(None);
    };
    let host = ask(rustc.as_ref(), &["--print", "host-tuple"]).unwrap_or_default();
    let all = describe(&Vec::from_iter(
        ["--filter-platform", host.trim()]
            .into_iter()
            .filter(|_| !host.is_empty()),
    ))?;

    let built = context.cache.root.join("toolchains").join(format!(
        "cargo-{}",
        Key::default()
            .add((&all.workspace_root, &environment.identities))
            .finish()
    ));
    fs::create_dir_all(&built).map_err(BuildError::at(&built))?;
    let _lease = cache::lease(&built);
    let home = std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or(std::env::home_dir().map(|home| home.join(".cargo")))
        .unwrap_or_default();
    let folders = all
        .packages
        .iter()
        .filter_map(|package| package.manifest_path.parent());
    let read = &mut environment.access.read;
    read.extend(
        folders
            .chain([&*all.workspace_root])
            .filter(|folder| !folder.starts_with(&home))
            .map(Path::to_owned),
    );
    // Not the whole of Cargo's folder, which holds the user's tokens.
    read.extend(
        ["registry", "git", "config.toml", "config"]
            .map(|name| home.join(name))
            .into_iter()
            .filter(|path| path.exists()),
    );
    environment.access.write.push(built.clone());
    environment.set("CARGO_HOME", &text(&home)?);
    environment.set("RUSTC", &rustc);
    let _ = environment.add_tool(context, "cc");

    // With `--version`, rustc compiles nothing, and Cargo still shows how it was called.
    let (kind, folder) = (format!("--{}", target.kind.concat()), text(&built)?);
    let command = [
        &cargo,
        "rustc",
        "--release",
        "--frozen",
        "-v",
        "--color=never",
        "--manifest-path",
        &path,
        "--target-dir",
        &folder,
        &kind,
        &target.name,
        "--",
        "--version",
    ];
    let work_folder = context.cache.work_folder()?;
    fs::create_dir_all(step::build_folder(&work_folder))
        .map_err(BuildError::at(work_folder.path()))?;
    let setup = step::setup(
        context,
        command.map(String::from).into(),
        &environment,
        &work_folder,
    );
    let limits = Limits {
        time: step::LIMITS.time * 10,
        ..step::LIMITS
    };
    let log = step::output(request.is_unwanted, &setup, limits, work_folder)?;
    let call = log
        .lines()
        .filter_map(|line| line.trim().strip_prefix("Running `")?.strip_suffix('`'))
        .rfind(|call| call.contains("--version"));
    let words = call
        .and_then(crate::sys::os::split_command)
        .ok_or_else(|| {
            BuildError::Invalid(format!("{path}: Cargo did not show how it calls rustc"))
        })?;

    let mut language = language.clone();
    language
        .compile
        .retain(|word| !word.starts_with("--edition"));
    language.compile.extend(
        words
            .iter()
            .filter(|word| word.starts_with("--edition"))
            .cloned(),
    );
    for pair in words
        .windows(2)
        .filter(|pair| ["--extern", "-L", "--cfg"].contains(&&*pair[0]))
    {
        language.compile.extend_from_slice(pair);
        // A library keeps its name when its source changes, so its time goes into the cache key.
        let library = pair[1].split_once('=').filter(|_| pair[0] == "--extern");
        language.compile.extend(library.map(|(_, file)| {
            format!(
                "-Cmetadata={}",
                Key::default().add(stamp(file.as_ref())).finish()
            )
        }));
    }
    language.read.push(built);
    Ok(Some(language))
}
