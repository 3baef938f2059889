//! The programs of a Polygon package, each built as its declared type says.

use std::path::{Path, PathBuf};

use hackwood_checker::{Addition, Source};
use roxmltree::Node;

use super::xml::{Xml, select, source_path};
use crate::{Error, Problem, Tool};

/// How the name of a source type starts, and its language. The first match counts.
const LANGUAGES: &[(&str, &str)] = &[
    ("c.", "c"),
    ("cpp.", "cpp"),
    ("csharp", "csharp"),
    ("go", "go"),
    ("haskell", "haskell"),
    ("javascript", "javascript"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("python.2", "python2"),
    ("python.3", "python"),
    ("python.pypy2", "python2"),
    ("python.pypy3", "pypy"),
    ("rust", "rust"),
];

pub(super) struct Programs<'a> {
    pub(super) xml: Xml<'a>,
    /// The folders of resources such as testlib.h.
    headers: Vec<PathBuf>,
}

impl<'a> Programs<'a> {
    pub(super) fn new(xml: Xml<'a>) -> Result<Programs<'a>, Error> {
        let (folder, mut headers) = (xml.folder, Vec::new());
        for resource in select(xml.top, "files/resources/file") {
            let name = Path::new(resource.attribute("path").unwrap_or_default());
            let parent = name.parent().unwrap_or(name);
            if folder.has(parent) && !headers.contains(&folder.path().join(parent)) {
                let path = folder.resolve(parent)?;
                folder.files_below(&path)?;
                headers.push(path);
            }
        }
        Ok(Programs { xml, headers })
    }

    /// The program that the `<source>` in this element names.
    pub(super) fn tool(&self, node: Node) -> Result<Tool, Error> {
        let source = self.xml.child(node, "source")?;
        let name = source
            .attribute("path")
            .ok_or_else(|| self.xml.mistake(source, "has no path"))?;
        let kind = source.attribute("type").unwrap_or_default();
        let mut tool = Tool::new(Source::File(self.xml.folder.resolve(name)?));
        tool.options.include = self.headers.clone();
        tool.options.language = language_of(kind).map(String::from);
        tool.rules.standard = standard_of(kind);
        tool.rules.prefers_pypy = kind.starts_with("python.pypy2");
        Ok(tool)
    }

    /// The program and the arguments in a test's `cmd`.
    pub(super) fn generator(&self, entry: Node, command: &str) -> Result<Tool, Error> {
        let words = shlex::split(command).unwrap_or_default();
        let (program, args) = words
            .split_first()
            .ok_or_else(|| self.xml.mistake(entry, "has a malformed cmd"))?;
        let executable = select(self.xml.top, "files/executables/executable")
            .into_iter()
            .find(|it| Path::new(source_path(*it)).file_stem() == Some(program.as_ref()));
        let cause = format!("runs `{program}`, which is not among the <executables>");
        let mut tool = self.tool(executable.ok_or_else(|| self.xml.mistake(entry, &cause))?)?;
        tool.args = args.to_vec();
        Ok(tool)
    }

    /// Whether a checker takes `--testset` and `--group`. With an older testlib.h it fails on them.
    pub(super) fn checker_takes_group(&self) -> Result<bool, Error> {
        for path in &self.headers {
            let name = self.xml.folder.name_of(&path.join("testlib.h"));
            if let Some(text) = self.xml.folder.text(name)? {
                return Ok(text.contains("checker.setGroup"));
            }
        }
        Ok(true)
    }

    pub(super) fn read_assets(&self, problem: &mut Problem) -> Result<(), Error> {
        let tools = |path| {
            let nodes = select(self.xml.top, path).into_iter();
            nodes
                .map(|node| self.tool(node))
                .collect::<Result<Vec<_>, _>>()
        };
        problem.checkers = tools("assets/checker")?;
        problem.validators = tools("assets/validators/validator")?;
        problem.interactor = tools("assets/interactor")?.pop();
        problem.solution_rules.additions = self.graders()?;
        Ok(())
    }

    /// The resources that are built with each solution of the types that they name.
    fn graders(&self) -> Result<Vec<Addition>, Error> {
        let mut additions = Vec::new();
        for resource in select(self.xml.top, "files/resources/file") {
            let assets = select(resource, "assets/asset");
            let mut users = assets.iter().filter_map(|asset| asset.attribute("name"));
            if !users.any(|user| user.eq_ignore_ascii_case("solution")) {
                continue;
            }
            let path = resource.attribute("path").unwrap_or_default();
            let path = self.xml.folder.resolve(path)?;
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            let mut addition = Addition::default();
            if resource.attribute("main") == Some("true") {
                addition.drivers.push(name.to_string_lossy().into());
            }
            addition
                .drivers
                .extend(["main", "grader"].map(String::from));
            addition.files.push((name, path));
            for code in codes_of(resource.attribute("for-types").unwrap_or("*")) {
                let mut addition = addition.clone();
                let is_python = code.is_some_and(|code| code.starts_with("python"));
                addition.program_name = is_python.then(|| "solution".into());
                addition.language = code.map(String::from);
                additions.push(addition);
            }
        }
        Ok(additions)
    }
}

fn language_of(kind: &str) -> Option<&'static str> {
    let found = LANGUAGES.iter().find(|(start, _)| kind.starts_with(start));
    found.map(|&(_, language)| language)
}

/// The standard in a type such as `cpp.g++17` or `cpp.gcc14-64-msys2-g++23`.
fn standard_of(kind: &str) -> Option<String> {
    let year = kind.rsplit_once("++").map(|(_, year)| year);
    let year = year.filter(|year| year.len() == 2 && year.bytes().all(|it| it.is_ascii_digit()));
    Some(match (language_of(kind)?, year) {
        ("c", _) => "gnu11".into(),
        ("cpp", Some(year)) => format!("c++{year}"),
        ("cpp", None) if kind == "cpp.ms2017" => "c++17".into(),
        // These name compilers from before C++11, which testlib.h now needs.
        ("cpp", None) if kind == "cpp.g++" || kind == "cpp.ms" => "gnu++14".into(),
        _ => return None,
    })
}

/// The language codes that a list such as `cpp.*;python.*` covers. `None` stands for all.
fn codes_of(types: &str) -> Vec<Option<&'static str>> {
    let mut codes = Vec::new();
    for pattern in types.split([';', ':', ',']).map(str::trim) {
        let start = pattern.trim_end_matches('*');
        match language_of(start) {
            _ if pattern == "*" => return vec![None],
            Some("python" | "pypy") => codes.push(Some("python3")),
            Some(language) => codes.push(Some(language)),
            None if start.starts_with("python") => codes.extend([Some("python3"), Some("python2")]),
            None => {}
        }
    }
    codes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_type_gives_the_language_and_the_standard() {
        for (kind, language, standard) in [
            ("cpp.g++17", Some("cpp"), Some("c++17")),
            ("cpp.msys2-mingw64-9-g++17", Some("cpp"), Some("c++17")),
            ("cpp.gcc14-64-msys2-g++23", Some("cpp"), Some("c++23")),
            ("cpp.ms2017", Some("cpp"), Some("c++17")),
            ("cpp.g++", Some("cpp"), Some("gnu++14")),
            ("c.gcc", Some("c"), Some("gnu11")),
            ("python.pypy3-64", Some("pypy"), None),
            ("java21", Some("java"), None),
            ("pas.fpc", None, None),
            ("", None, None),
        ] {
            let found = (language_of(kind), standard_of(kind));
            assert_eq!(
                (found.0, found.1.as_deref()),
                (language, standard),
                "{kind}"
            );
        }
    }

    #[test]
    fn a_grader_is_for_the_types_that_it_names() {
        assert_eq!(codes_of("cpp.*;java*"), [Some("cpp"), Some("java")]);
        assert_eq!(codes_of("python.*"), [Some("python3"), Some("python2")]);
        assert_eq!(codes_of("*"), [None]);
        assert_eq!(codes_of("pas.*"), []);
    }
}
