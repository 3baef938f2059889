//! What lies beside a solution: a brute force, a statement, a spec and samples.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use hackwood_checker::Machine;
use hackwood_harness::{Test, files, find_tests, tests_beside};

const REFERENCES: [&str; 3] = ["brute", "naive", "slow"];
const STATEMENTS: [&str; 3] = ["statement", "problem", "task"];
const MARKUP_ENDINGS: [&str; 4] = ["md", "html", "htm", "tex"];

/// The folder of one solution.
pub(crate) struct Beside {
    solution: PathBuf,
    stem: String,
    files: Vec<PathBuf>,
}

fn stem(file: &Path) -> String {
    file.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| {
        endings
            .iter()
            .any(|ending| own.eq_ignore_ascii_case(ending))
    })
}

/// Whether the file's ending is that of a statement, and never that of a test.
pub(crate) fn is_markup(file: &Path) -> bool {
    has_ending(file, &MARKUP_ENDINGS)
}

pub(crate) fn read(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&files::read_text(path)?).into_owned())
}

impl Beside {
    /// For a command, and for `.`, it is the current folder.
    pub(crate) fn of(program: &str) -> Beside {
        let solution = Some(PathBuf::from(program))
            .filter(|path| path.exists() && path.file_name().is_some())
            .unwrap_or_else(|| "input".into());
        let home = solution.parent().unwrap_or(Path::new(""));
        let listed = fs::read_dir(Path::new(".").join(home))
            .into_iter()
            .flatten()
            .flatten();
        let mut files = Vec::from_iter(
            listed
                .map(|entry| home.join(entry.file_name()))
                .filter(|file| file.is_file()),
        );
        files.sort();
        Beside {
            stem: stem(&solution),
            solution,
            files,
        }
    }

    pub(crate) fn solution(&self) -> &Path {
        &self.solution
    }

    /// `a_brute.py` or `brute-a.py` for `a.cpp`, or else `brute.py`. It is an error if there are two.
    pub(crate) fn reference(&self, machine: &Machine) -> Result<Option<PathBuf>> {
        let sources = self
            .files
            .iter()
            .filter(|file| machine.is_source(file) && **file != self.solution);
        let named = |own: &str| {
            let is_named = |file: &&PathBuf| {
                let name = stem(file);
                let mut rests = REFERENCES
                    .iter()
                    .flat_map(|word| [name.strip_prefix(word), name.strip_suffix(word)])
                    .flatten();
                rests.any(|rest| rest.trim_matches(['_', '-', '.']) == own)
            };
            Vec::from_iter(sources.clone().filter(is_named))
        };
        match &Some(named(&self.stem))
            .filter(|found| !found.is_empty())
            .unwrap_or_else(|| named(""))[..]
        {
            [] => Ok(None),
            [only] => Ok(Some(only.to_path_buf())),
            [one, other, ..] => bail!(
                "both {} and {} may be the reference: name one with --ref",
                one.display(),
                other.display()
            ),
        }
    }

    /// Another source with one of these names.
    pub(crate) fn program(&self, machine: &Machine, names: &[&str]) -> Option<&PathBuf> {
        let mut others = self.files.iter().filter(|file| **file != self.solution);
        others.find(|file| machine.is_source(file) && names.contains(&&*stem(file)))
    }

    /// `a.md` for `a.cpp`, or else a file such as `statement.txt`.
    pub(crate) fn statement(&self) -> Option<&Path> {
        let texts = || {
            self.files
                .iter()
                .filter(|file| is_markup(file) || has_ending(file, &["txt"]))
        };
        let own = texts().find(|file| stem(file) == self.stem && is_markup(file));
        own.or_else(|| texts().find(|file| STATEMENTS.contains(&&*stem(file))))
            .map(PathBuf::as_path)
    }

    /// `a.spec` for `a.cpp`, or else `input.spec`, or else the only spec that is not another solution's.
    pub(crate) fn spec(&self) -> Option<&Path> {
        let specs = || self.files.iter().filter(|file| has_ending(file, &["spec"]));
        let is_anothers = |spec: &PathBuf| {
            self.solution.exists()
                && self
                    .files
                    .iter()
                    .any(|file| file != spec && stem(file) == stem(spec))
        };
        let free = Vec::from_iter(specs().filter(|spec| !is_anothers(spec)));
        let named = [&*self.stem, "input"]
            .into_iter()
            .find_map(|name| specs().find(|file| stem(file) == name));
        named
            .or(free.first().copied().filter(|_| free.len() == 1))
            .map(PathBuf::as_path)
    }

    /// Where a guessed spec is saved.
    pub(crate) fn new_spec(&self) -> PathBuf {
        self.solution.with_extension("spec")
    }

    /// The tests beside the solution, or else the samples of the statement.
    pub(crate) fn samples(&self, machine: &Machine, statement: Option<&Path>) -> Result<Vec<Test>> {
        let tests = tests_beside(&self.solution)?;
        let Some(statement) = statement.filter(|_| tests.is_empty()) else {
            return Ok(tests);
        };
        let (samples, mut hasher) = (
            hackwood_infer::samples_in(&read(statement)?),
            DefaultHasher::new(),
        );
        samples.hash(&mut hasher);
        let folder = machine
            .cache_dir()
            .join("packages")
            .join(format!("samples-{:016x}", hasher.finish()));
        let mut inputs = Vec::new();
        for (number, (input, answer)) in (1..).zip(samples) {
            let path = folder.join(format!("sample-{number}.in"));
            files::write_new(&path, input.as_bytes())?;
            answer
                .map(|answer| files::write_new(&path.with_extension("ans"), answer.as_bytes()))
                .transpose()?;
            inputs.push(path);
        }
        Ok(find_tests(&inputs)?)
    }
}
