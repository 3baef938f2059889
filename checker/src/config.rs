//! The language table and the other settings: the built-in ones, overlaid with the user's file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Deserializer, de::Error as _};

use crate::toolchain::file_name;
use crate::{ByteSize, SetupError, decode};

/// What hackwood knows about a language beyond its commands: how its files name each other, what
/// they must be called, and whether it can fork.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    Kotlin,
    Go,
    Javascript,
    #[default]
    Other,
}

impl Family {
    pub(crate) fn is_c(self) -> bool {
        matches!(self, Family::C | Family::Cpp)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Language {
    pub(crate) name: String,
    pub(crate) family: Family,
    pub(crate) extensions: Vec<String>,
    /// Empty if there is nothing to compile or check.
    pub(crate) compile: Vec<String>,
    pub(crate) sanitize: Vec<String>,
    pub(crate) trace: Vec<String>,
    /// Never empty.
    pub(crate) run: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) overhead: ByteSize,
    pub(crate) include: Vec<PathBuf>,
    pub(crate) read: Vec<PathBuf>,
    /// How its commands were changed to fit an old toolchain.
    pub(crate) notes: Vec<String>,
}

impl Language {
    pub(crate) fn owns(&self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|found| self.extensions.iter().any(|own| found == own.as_str()))
    }

    /// What problem packages call it.
    pub(crate) fn code(&self) -> &str {
        let tool = file_name(&self.run[0]);
        match self.family {
            Family::C => "c",
            Family::Cpp => "cpp",
            Family::Rust => "rust",
            Family::Python if tool.starts_with("python2") || tool.starts_with("pypy2") => "python2",
            Family::Python => "python3",
            Family::Java => "java",
            Family::Kotlin => "kotlin",
            Family::Go => "go",
            Family::Javascript => "javascript",
            Family::Other => &self.name,
        }
    }

    /// Whether a source of one can be a part of a program in the other.
    pub(crate) fn is_like(&self, other: &Language) -> bool {
        self.family == other.family && (self.family != Family::Other || self.name == other.name)
    }

    /// The programs that its commands start.
    pub(crate) fn tools(&self) -> Vec<&str> {
        let firsts = [self.compile.first(), self.run.first()]
            .into_iter()
            .flatten();
        let mut tools: Vec<&str> = firsts
            .map(String::as_str)
            .filter(|word| !word.contains('{'))
            .collect();
        tools.dedup();
        tools
    }
}

pub(crate) struct Config {
    pub(crate) languages: Vec<Language>,
    pub(crate) cache_size: ByteSize,
    pub(crate) precompiled_header: bool,
    /// More files and folders that every program may read.
    pub(crate) read: Vec<PathBuf>,
    /// The folders whose packages may run where there is no sandbox.
    pub(crate) trusted: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    cache_size: Option<Size>,
    precompiled_header: Option<bool>,
    #[serde(default)]
    read: Vec<AbsolutePath>,
    #[serde(default)]
    trusted: Vec<AbsolutePath>,
    #[serde(default)]
    languages: BTreeMap<String, LanguageEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LanguageEntry {
    family: Option<Family>,
    extensions: Option<Vec<String>>,
    compile: Option<Words>,
    sanitize: Option<Words>,
    trace: Option<Words>,
    run: Option<Words>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    overhead: Option<Size>,
    #[serde(default)]
    include: Vec<AbsolutePath>,
    #[serde(default)]
    read: Vec<AbsolutePath>,
}

struct Size(ByteSize);

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Size, D::Error> {
        String::deserialize(from)?
            .parse()
            .map(Size)
            .map_err(D::Error::custom)
    }
}

struct Words(Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Words, D::Error> {
        let words = crate::sys::os::split_command(&String::deserialize(from)?);
        words
            .map(Words)
            .ok_or_else(|| D::Error::custom("a quote is not closed"))
    }
}

struct AbsolutePath(PathBuf);

impl<'de> Deserialize<'de> for AbsolutePath {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<AbsolutePath, D::Error> {
        let path = PathBuf::deserialize(from)?;
        match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => Ok(AbsolutePath(home.join(rest))),
            _ if path.has_root() => Ok(AbsolutePath(path)),
            _ => Err(D::Error::custom("the path must start with / or ~/")),
        }
    }
}

impl Config {
    /// A missing file is an empty one.
    pub(crate) fn load(path: &Path) -> Result<Config, SetupError> {
        let mut config = Config {
            languages: Vec::new(),
            cache_size: ByteSize::mib(2048),
            precompiled_header: true,
            trusted: Vec::new(),
            read: Vec::new(),
        };
        config
            .overlay(include_bytes!("languages.toml"))
            .expect("the built-in table is valid");
        match fs::read(path) {
            Ok(bytes) => config
                .overlay(&decode(bytes))
                .map_err(|cause| SetupError::new(path, cause))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(SetupError::new(path, error)),
        }
        Ok(config)
    }

    fn overlay(&mut self, text: &[u8]) -> Result<(), String> {
        let file: ConfigFile = toml::from_slice(text).map_err(|error| error.to_string())?;
        self.cache_size = file.cache_size.map_or(self.cache_size, |size| size.0);
        self.precompiled_header = file.precompiled_header.unwrap_or(self.precompiled_header);
        self.read.extend(file.read.into_iter().map(|path| path.0));
        self.trusted
            .extend(file.trusted.into_iter().map(|path| path.0));
        for (name, entry) in file.languages {
            self.overlay_language(name, entry)?;
        }
        Ok(())
    }

    fn overlay_language(&mut self, name: String, entry: LanguageEntry) -> Result<(), String> {
        let known = self
            .languages
            .iter()
            .position(|language| language.name == name);
        let index = known.unwrap_or(self.languages.len());
        if known.is_none() {
            self.languages.push(Language {
                name,
                ..Language::default()
            });
        }
        if let Some(mut extensions) = entry.extensions {
            extensions
                .iter_mut()
                .for_each(|one| *one = one.trim_start_matches('.').to_owned());
            // An extension belongs to the language that claimed it last.
            for other in &mut self.languages {
                other.extensions.retain(|one| !extensions.contains(one));
            }
            self.languages[index].extensions = extensions;
        }
        let language = &mut self.languages[index];
        for (words, new) in [
            (&mut language.compile, entry.compile),
            (&mut language.sanitize, entry.sanitize),
            (&mut language.trace, entry.trace),
            (&mut language.run, entry.run),
        ] {
            if let Some(Words(new)) = new {
                *words = new;
            }
        }
        language.family = entry.family.unwrap_or(language.family);
        language.overhead = entry.overhead.map_or(language.overhead, |size| size.0);
        language.env.extend(entry.env);
        language
            .include
            .extend(entry.include.into_iter().map(|path| path.0));
        language
            .read
            .extend(entry.read.into_iter().map(|path| path.0));
        if language.run.is_empty() {
            return Err(format!(
                "[languages.{}] needs a `run` command",
                language.name
            ));
        }
        Ok(())
    }

    pub(crate) fn language_of(&self, path: &Path) -> Option<&Language> {
        self.languages.iter().find(|language| language.owns(path))
    }

    /// By its name, a name that problem packages use for it, or one of its extensions.
    pub(crate) fn language_named(&self, name: &str) -> Option<&Language> {
        let lower = name.to_lowercase();
        let usual = match lower.as_str() {
            "python3" | "python3numpy" | "cpython3" => "python",
            "cpython2" => "python2",
            "c#" => "csharp",
            other => other,
        };
        let named = |wanted: &str| {
            self.languages
                .iter()
                .find(|language| language.name == wanted)
        };
        named(name)
            .or(named(usual))
            .or_else(|| self.language_of(Path::new(&format!("a.{lower}"))))
    }
}
