//! Library Checker's problems, as `info.toml` describes them. No test is stored but the examples.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use hackwood_checker::{Addition, ByteSize, Machine, Source};
use serde::Deserialize;

use super::folder::{Folder, cached};
use crate::problem::expectation::{AC, RTE, TLE, WA};
use crate::problem::{Rule, Submission};
use crate::{Error, Input, Package, Test, Tool, files};

const FILE: &str = "info.toml";
const HASHES: &str = "hash.json";
const PARAMS: &str = "params.h";
const REFERENCE: &str = "correct.cpp";
const MOST_TESTS: u64 = 10_000;

#[derive(Deserialize)]
struct Info {
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<Series>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
}

/// A generator and how many tests it makes, or a series of stored inputs.
#[derive(Deserialize)]
struct Series {
    name: String,
    number: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<Expected>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// Whether it is only a function, which the grader calls.
    function: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Expected {
    Ac,
    Wa,
    Re,
    Tle,
}

struct Reader<'a> {
    folder: &'a Folder,
    headers: Vec<PathBuf>,
    package: Package,
}

pub(super) fn read(machine: &Machine, folder: &Folder) -> Result<Package, Error> {
    let text = folder.text(FILE)?.unwrap_or_default();
    let info: Info = toml::from_str(&text).map_err(|cause| folder.mistake(FILE, cause))?;
    if !(0.001..=3600.0).contains(&info.timelimit) {
        return Err(folder.mistake(FILE, "timelimit must be from 0.001 to 3600 seconds"));
    }
    let mut reader = Reader {
        folder,
        headers: Vec::new(),
        package: Package {
            holds_submissions: true,
            time_limit_stated: true,
            ..Package::default()
        },
    };
    let limits = &mut reader.package.problem.limits;
    limits.time = Duration::from_secs_f64(info.timelimit);
    // The format states neither. These fit the public judge and its largest answers.
    (limits.memory, limits.output) = (ByteSize::mib(1024), ByteSize::mib(512));
    reader.headers(machine, &info.params)?;
    reader.programs(&info)?;
    reader.tests(&info.tests)?;
    reader.hashes()?;
    reader.solutions(info.solutions)?;
    Ok(reader.package)
}

impl Reader<'_> {
    /// `params.h` is written into the cache, as the package is never changed. Sources name it with
    /// one `../` for each folder that they are in, so it is found from folders below it too.
    fn headers(&mut self, machine: &Machine, params: &toml::Table) -> Result<(), Error> {
        let text = params_header(params).map_err(|cause| self.folder.mistake(FILE, cause))?;
        if let Some(stored) = self.folder.text(PARAMS)?
            && definitions(&stored) != definitions(&text)
        {
            let cause = "differs from the params in info.toml; delete it, as it is generated";
            return Err(self.folder.mistake(PARAMS, cause));
        }
        let key = format!("params-{}", files::digest(&[text.as_bytes()]));
        let top = cached(machine, &key, |draft| {
            std::fs::create_dir_all(draft.join("gen/lib")).map_err(Error::file(draft))?;
            files::write_whole(&draft.join(PARAMS), text.as_bytes())
        })?;
        self.headers = vec![top.join("gen/lib"), top.join("gen"), top];
        self.headers.extend(common_headers(self.folder)?);
        Ok(())
    }

    fn tool(&self, name: impl AsRef<Path>) -> Result<Tool, Error> {
        let mut tool = Tool::new(Source::File(self.folder.resolve(name)?));
        tool.options.include = self.headers.clone();
        tool.rules.standard = Some("c++17".into());
        Ok(tool)
    }

    fn programs(&mut self, info: &Info) -> Result<(), Error> {
        let checker = info.checker.as_deref().unwrap_or("checker.cpp");
        if self.folder.has(checker) {
            self.package.problem.checkers = vec![self.tool(checker)?];
        } else {
            let text = format!("{checker} is missing, so no output can be judged");
            self.package.unjudgeable = Some(text);
        }
        let verifier = info.verifier.as_deref().unwrap_or("verifier.cpp");
        if self.folder.has(verifier) {
            self.package.problem.validators = vec![self.tool(verifier)?];
        } else {
            let text = format!("{verifier} is missing, so no input is validated");
            self.package.gaps.push(text);
            self.package.lacks_a_validator = true;
        }
        Ok(())
    }

    fn tests(&mut self, all: &[Series]) -> Result<(), Error> {
        if all.iter().map(|it| u64::from(it.number)).sum::<u64>() > MOST_TESTS {
            let cause = format!("has more than the limit of {MOST_TESTS} tests");
            return Err(self.folder.mistake(FILE, cause));
        }
        let mut used = BTreeSet::new();
        for series in all {
            let (stem, ending) = series.name.rsplit_once('.').unwrap_or((&series.name, ""));
            used.insert(format!("gen/{}", series.name));
            for number in 0..series.number {
                let name = format!("{stem}_{number:02}");
                let input = if ending == "in" {
                    let file = format!("gen/{name}.in");
                    used.insert(file.clone());
                    Input::File(self.folder.resolve(file)?)
                } else {
                    let mut generator = self.tool(format!("gen/{}", series.name))?;
                    generator.args = vec![number.to_string()];
                    Input::Generated(generator)
                };
                self.package.tests.push(Test::new(name, input));
            }
        }
        self.note_unused("gen", ["cpp", "in"], &used)
    }

    fn note_unused(
        &mut self,
        folder: &str,
        endings: [&str; 2],
        used: &BTreeSet<String>,
    ) -> Result<(), Error> {
        for path in self.folder.list(folder)? {
            let name = self.folder.name_of(&path);
            let counts = endings
                .iter()
                .any(|it| path.extension() == Some(it.as_ref()));
            if counts && !used.contains(&name) {
                let text = format!("{name} is not used, as {FILE} does not list it");
                self.package.oddities.push(text);
            }
        }
        Ok(())
    }

    fn hashes(&mut self) -> Result<(), Error> {
        let Some(text) = self.folder.text(HASHES)? else {
            let text = format!("there is no {HASHES}, so nothing pins the tests");
            self.package.oddities.push(text);
            return Ok(());
        };
        let mut hashes: BTreeMap<String, String> =
            serde_json::from_str(&text).map_err(|cause| self.folder.mistake(HASHES, cause))?;
        let mut unpinned = Vec::new();
        for test in &mut self.package.tests {
            test.rules.pins =
                ["in", "out"].map(|end| hashes.remove(&format!("{}.{end}", test.name)));
            if test.rules.pins.contains(&None) {
                unpinned.push(&test.name);
            }
        }
        let lacks = (unpinned.first()).map(|name| format!("{HASHES} lacks a hash for {name}"));
        let stray = hashes.keys().next();
        let stray = stray.map(|name| format!("{HASHES} names {name}, which is not a test"));
        self.package.oddities.extend(lacks.into_iter().chain(stray));
        Ok(())
    }

    fn solutions(&mut self, mut all: Vec<Solution>) -> Result<(), Error> {
        all.retain(|solution| solution.name != REFERENCE);
        let reference = Solution {
            name: REFERENCE.into(),
            ..Solution::default()
        };
        let mut used = BTreeSet::new();
        for solution in [reference].into_iter().chain(all) {
            let path = format!("sol/{}", solution.name);
            let mut tool = self.tool(&path)?;
            if solution.function {
                tool.rules.additions = vec![self.grader()?];
            }
            used.insert(path);
            self.package.submissions.push(Submission {
                rules: vec![solution.rule()],
                name: solution.name,
                tool,
            });
        }
        self.package.choose_reference(|it| it.name == REFERENCE);
        self.note_unused("sol", ["cpp", "py"], &used)
    }

    fn grader(&self) -> Result<Addition, Error> {
        let mut grader = Addition::default();
        self.folder.resolve("grader/grader.cpp")?;
        for path in self.folder.files_below(&self.folder.resolve("grader")?)? {
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            if name.extension().is_some_and(|it| it != "cpp") || name.ends_with("grader.cpp") {
                grader.files.push((name, path));
            }
        }
        Ok(grader)
    }
}

impl Solution {
    fn rule(&self) -> Rule {
        let (mut permitted, mut required) = (vec![AC], Vec::new());
        for (kind, allowed, verdicts) in [
            (Expected::Ac, false, AC),
            (Expected::Wa, self.allow_wa, WA),
            (Expected::Re, self.allow_re, RTE),
            (Expected::Tle, self.allow_tle, TLE),
        ] {
            let is_expected = self.expect == Some(kind);
            required.extend(is_expected.then_some(verdicts));
            permitted.extend((verdicts != AC && (allowed || is_expected)).then_some(verdicts));
        }
        // The format asks for no margin, so only the reference bounds the time limit.
        match Rule::new(&permitted, &required) {
            rule if self.name == REFERENCE => rule,
            rule => rule.untimed(),
        }
    }
}

/// `common/` at the top of the repository that the problem is in, with testlib.h and random.h.
fn common_headers(problem: &Folder) -> Result<Option<PathBuf>, Error> {
    let is_top = |path: &&Path| path.join("generate.py").is_file() && path.join("common").is_dir();
    let Some(top) = problem.real().ancestors().skip(1).take(3).find(is_top) else {
        return Ok(None);
    };
    let top = Folder::open(top, None)?;
    let common = top.resolve("common")?;
    top.files_below(&common)?;
    Ok(Some(common))
}

fn params_header(params: &toml::Table) -> Result<String, String> {
    let line = |(name, value): (&String, &toml::Value)| match value {
        toml::Value::Integer(value) => Ok(format!("#define {name} (long long){value}\n")),
        toml::Value::Float(value) => Ok(format!("#define {name} {value:?}\n")),
        toml::Value::String(value) => Ok(format!("#define {name} \"{value}\"\n")),
        _ => Err(format!("the param {name} must be a number or a string")),
    };
    params.iter().map(line).collect()
}

/// The lines of a `params.h`, in any order and with any spelling of a real number.
fn definitions(header: &str) -> BTreeSet<String> {
    let plain = |line: &str| {
        let (start, value) = line.rsplit_once(' ')?;
        Some(format!("{start} {}", value.parse::<f64>().ok()?))
    };
    let lines = header.lines().filter(|line| !line.is_empty());
    lines.map(|it| plain(it).unwrap_or(it.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn params_become_macros_and_a_stored_header_may_spell_them_its_own_way() {
        let params = toml::from_str("N = 500_000\nEPS = 1e-9\nS = 'ab'").unwrap();
        let header = params_header(&params).unwrap();
        let stored = "#define N (long long)500000\n#define S \"ab\"\n#define EPS 1e-09\n";
        assert_eq!(definitions(&header), definitions(stored));
        assert_ne!(definitions(&header), definitions(&stored.replace('5', "6")));
    }

    #[test]
    fn an_expected_verdict_is_required_and_an_allowed_one_is_not() {
        let rule = |text| toml::from_str::<Solution>(text).unwrap().rule();
        assert!(rule("name = 'a.cpp'").is_all_accepted());
        assert_eq!(
            rule("expect = 'WA'\nallow_tle = true"),
            Rule::new(&[AC, WA, TLE], &[WA]).untimed()
        );
        assert_eq!(
            rule("allow_re = true"),
            Rule::new(&[AC, RTE], &[]).untimed()
        );
    }
}
