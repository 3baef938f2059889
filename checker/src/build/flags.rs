//! Fits the commands of a language to the toolchain that is installed, which may be old.
//!
//! A tool is asked whether it takes a flag. Its version number would not tell: vendors backport flags.

use std::fs;

use super::Context;
use crate::cache::{Key, PROBES};
use crate::config::{Family, Language};
use crate::toolchain::{Tool, ask, plain_name};
use crate::{BuildError, JudgeRules};

/// A flag of the language table that an old tool may lack.
struct Fallback {
    flag: &'static str,
    /// What to try in its place, best first. An empty one leaves the flag out.
    older: &'static [&'static str],
    /// The other arguments of a call that checks the flag and does nothing else.
    probe: &'static [&'static str],
}

const CPP_PROBE: &[&str] = &["-fsyntax-only", "-x", "c++", "-"];

const FALLBACKS: &[Fallback] = &[
    Fallback {
        flag: "-std=gnu++23",
        older: &[
            "-std=gnu++2b",
            "-std=gnu++20",
            "-std=gnu++2a",
            "-std=gnu++17",
            "-std=gnu++14",
            "-std=gnu++11",
        ],
        probe: CPP_PROBE,
    },
    Fallback {
        flag: "-std=c++23",
        older: &["-std=c++2b", "-std=c++20", "-std=c++2a", "-std=c++17"],
        probe: CPP_PROBE,
    },
    Fallback {
        flag: "-std=c++20",
        older: &["-std=c++2a", "-std=c++17"],
        probe: CPP_PROBE,
    },
    Fallback {
        flag: "-std=gnu++20",
        older: &[
            "-std=gnu++2a",
            "-std=gnu++17",
            "-std=gnu++14",
            "-std=gnu++11",
        ],
        probe: CPP_PROBE,
    },
    Fallback {
        flag: "-std=gnu17",
        older: &["-std=gnu11", "-std=gnu99"],
        probe: &["-fsyntax-only", "-x", "c", "-"],
    },
    Fallback {
        flag: "-ftrivial-auto-var-init=pattern",
        older: &[""],
        probe: &["-fsyntax-only", "-x", "c", "-"],
    },
    Fallback {
        flag: "--edition=2021",
        older: &["--edition=2018"],
        probe: &["--print", "sysroot"],
    },
    Fallback {
        flag: "-Cstrip=debuginfo",
        older: &[""],
        probe: &["--print", "sysroot"],
    },
    Fallback {
        flag: "-Xlog:disable",
        older: &[""],
        probe: &["-version"],
    },
];

/// The language with the judge's standard and macros.
pub(super) fn with_rules(language: &Language, rules: &JudgeRules) -> Language {
    let mut language = language.clone();
    for word in language
        .compile
        .iter_mut()
        .chain(&mut language.run)
        .filter(|_| rules.is_local)
    {
        *word = word.replace("ONLINE_JUDGE", "LOCAL");
    }
    if !language.family.is_c() || language.compile.is_empty() {
        return language;
    }
    let command = &mut language.compile;
    if rules.is_local && !command.iter().any(|word| word == "-DLOCAL") {
        command.push("-DLOCAL".into());
    }
    let fits = |standard: &&String| standard.contains("++") == (language.family == Family::Cpp);
    if let Some(standard) = rules.standard.as_ref().filter(fits) {
        let flag = format!("-std={standard}");
        match command.iter_mut().rfind(|word| word.starts_with("-std=")) {
            Some(own) => *own = flag,
            None => command.push(flag),
        }
    }
    command.extend(rules.defines.iter().map(|name| format!("-D{name}")));
    language
}

/// The language with flags that its tools take. Its `notes` have a sentence for each change.
pub(crate) fn adapt(context: &Context, language: &Language) -> Result<Language, BuildError> {
    let mut language = language.clone();
    for command in [&mut language.compile, &mut language.run] {
        for fallback in FALLBACKS {
            let position = command.iter().position(|word| word == fallback.flag);
            let Some(index) = position.filter(|_| !command[0].contains('{')) else {
                continue;
            };
            let tool = context.toolchains.find(&command[0])?;
            let takes = |&&flag: &&&str| {
                let mut words = [&[flag], fallback.probe].concat();
                words.retain(|word| !word.is_empty());
                ask_once(context, &tool, &words).is_ok()
            };
            // If the tool takes none of them, it is broken in some other way, which a build will show.
            let lacks = format!("{} does not know {}", command[0], fallback.flag);
            match [&fallback.flag]
                .into_iter()
                .chain(fallback.older)
                .find(takes)
            {
                Some(&"") => {
                    command.remove(index);
                    language.notes.push(format!("{lacks}, so that is left out"));
                }
                Some(&older) if older != fallback.flag => {
                    command[index] = older.into();
                    language.notes.push(format!("{lacks}, so it gets {older}"));
                }
                _ => {}
            }
        }
    }
    super::target::adapt(context, &mut language);
    if plain_name(&language.run[0]) == "java" {
        let java = context.toolchains.find(&language.run[0])?;
        check_java_flags(context, &java, &language.run)?;
        target_older_java(context, &java, &mut language)?;
    }
    Ok(language)
}

/// A JVM that refuses a flag exits with 1, which would look like the program's own failure.
fn check_java_flags(context: &Context, java: &Tool, run: &[String]) -> Result<(), BuildError> {
    let flags = run.iter().map(String::as_str);
    let flags = flags.filter(|word| word.starts_with("-X") && !word.contains('{'));
    match ask_once(context, java, &Vec::from_iter(flags.chain(["-version"]))) {
        Err(said) if said.contains("Unrecognized") => Err(BuildError::Unsupported(said)),
        _ => Ok(()),
    }
}

/// A `java` cannot load the classes of a newer `javac`, unless that is told which version to make.
fn target_older_java(
    context: &Context,
    java: &Tool,
    language: &mut Language,
) -> Result<(), BuildError> {
    let is_set = |word: &String| word.contains("-release") || word.contains("-target");
    let compiler = language.compile.first().filter(|name| {
        language.family == Family::Java
            && plain_name(name) == "javac"
            && !language.compile.iter().any(is_set)
    });
    let Some(compiler) = compiler else {
        return Ok(());
    };
    let javac = context.toolchains.find(compiler)?;
    let version = |tool| major_version(&ask_once(context, tool, &["-version"]).ok()?);
    // `--release` came with Java 9.
    if let (Some(runs), Some(compiles @ 9..)) = (version(java), version(&javac))
        && runs < compiles
    {
        let flags = ["--release".to_owned(), runs.to_string()];
        language.compile.splice(1..1, flags);
        language.notes.push(format!(
            "java has version {runs} and javac {compiles}, so javac gets --release {runs}"
        ));
    }
    Ok(())
}

/// 8 for `openjdk version "1.8.0_392"`, and 17 for `javac 17.0.15`.
fn major_version(answer: &str) -> Option<u32> {
    let after = |text| Some(answer.split_once(text)?.1);
    let version = after("version \"").or(after("javac "))?;
    let version = version.strip_prefix("1.").unwrap_or(version);
    let mut numbers = version.split(|letter: char| !letter.is_ascii_digit());
    numbers.next()?.parse().ok()
}

/// What the tool says. A success is kept in the cache, and a failure is not: it may be temporary.
pub(super) fn ask_once(
    context: &Context,
    tool: &Tool,
    arguments: &[&str],
) -> Result<String, String> {
    let folder = context.cache.root.join(PROBES);
    let file = folder.join(Key::default().add((&tool.identity, arguments)).finish());
    if let Ok(answer) = fs::read_to_string(&file) {
        return Ok(answer);
    }
    let answer = ask(&tool.path, arguments)?;
    let _ = crate::cache::write_file(&file, &answer);
    Ok(answer)
}
