//! A spec for a problem that has none: from its tests, statement and validator, and checked against
//! that validator.

mod probe;

use std::path::{Path, PathBuf};

use hackwood_checker::Source;
use hackwood_generator::{Recipe, Size, Spec, Strictness};
use hackwood_infer::Clues;

use self::probe::Oracle;
use crate::{Error, Judge, Package, Test, Tool, files};

/// Where the formats keep an English statement, or their only one.
const STATEMENTS: [&str; 9] = [
    "statement/problem.en.md",
    "statement/problem.en.tex",
    "problem_statement/problem.en.tex",
    "problem_statement/problem.en.md",
    "problem_statement/problem.tex",
    "statements/english/problem.tex",
    "statement/statement.en.md",
    "statement/english.tex",
    "task.md",
];
/// The tests are read up to this many bytes in all.
const MOST_BYTES: usize = 512 << 20;
/// A longer file is no source that is worth reading, but it can still be run.
const LONGEST_VALIDATOR: usize = 1 << 20;
/// How many inputs the validator is shown in one round, and how many rounds may narrow the spec.
const DRAWS: u64 = 40;
const ROUNDS: u64 = 5;

impl Package {
    /// The file of its statement, if it has one in English or in no stated language.
    pub fn statement(&self) -> Option<PathBuf> {
        STATEMENTS
            .iter()
            .map(|name| self.root.join(name))
            .find(|path| is_file_in(path, &self.contest))
    }
}

/// A spec quotes the files that it is guessed from, so neither `..` nor a link may lead out of the folder.
fn is_file_in(path: &Path, folder: &Path) -> bool {
    let real = dunce::canonicalize(path)
        .ok()
        .zip(dunce::canonicalize(folder).ok());
    real.is_some_and(|(path, folder)| path.starts_with(folder) && path.is_file())
}

fn text(path: &Path) -> String {
    String::from_utf8_lossy(&files::read_text(path).unwrap_or_default()).into_owned()
}

/// A validator's source, after the headers of its own that may hold its bounds.
fn validator_source(validator: &Tool) -> Option<String> {
    let is_library = |path: &Path| {
        path.file_stem().is_some_and(|stem| {
            ["testlib", "validation", "validator"]
                .iter()
                .any(|name| stem == *name)
        })
    };
    let is_header = |path: &Path| {
        path.extension()
            .is_some_and(|ending| ending == "h" || ending == "hpp")
    };
    let main = match &validator.source {
        Source::File(path) => std::path::absolute(path).ok()?,
        Source::Folder(path) => files::children(path)
            .ok()?
            .into_iter()
            .find(|file| file.is_file() && !is_header(file))?,
        Source::Command(_) => return None,
    };
    let source = text(&main);
    let folders = Vec::from_iter(
        main.parent()
            .into_iter()
            .chain(validator.options.include.iter().map(PathBuf::as_path)),
    );
    let names = source
        .lines()
        .filter(|line| line.trim_start().starts_with("#include"))
        .filter_map(|line| line.split('"').nth(1));
    let headers = names.filter_map(|name| {
        folders
            .iter()
            .find_map(|folder| Some(folder.join(name)).filter(|header| is_file_in(header, folder)))
    });
    Some(
        headers
            .filter(|header| is_header(header) && !is_library(header))
            .map(|header| text(&header) + "\n")
            .collect::<String>()
            + &source,
    )
}

impl Judge {
    /// A spec that accepts these tests and the clues' samples. Its guesses are then corrected
    /// by asking the problem's validators; a comment says if they still refuse some of its inputs.
    pub fn infer(&self, clues: &Clues, tests: &[Test]) -> Result<Spec, Error> {
        let (mut clues, mut worker) = (clues.clone(), self.worker()?);
        // The test with the largest input is likeliest to have the widest rules.
        let (mut bytes, mut widest) = (0, (0, &self.problem.rules));
        for test in tests.iter().filter(|test| test.original.is_none()) {
            let input = worker.load_input(test)?;
            widest = if input.len() >= widest.0 {
                (input.len(), &test.rules)
            } else {
                widest
            };
            bytes += input.len();
            if bytes > MOST_BYTES {
                break;
            }
            clues
                .samples
                .push(String::from_utf8_lossy(&input).into_owned());
        }
        let sources = self.problem.validators.iter().filter_map(validator_source);
        let sources = sources.filter(|source| source.len() <= LONGEST_VALIDATOR);
        clues.validator = clues.validator.or_else(|| sources.max_by_key(String::len));
        let spec = clues.infer().map_err(Error::NoSpec)?;
        if self.problem.validators.is_empty() {
            return Ok(spec);
        }
        Oracle {
            worker: &mut worker,
            rules: widest.1,
        }
        .correct(spec, clues)
    }
}

impl Oracle<'_, '_> {
    /// Each round shows the validators inputs of the spec and inputs beside it, and guesses again.
    fn correct(&mut self, mut spec: Spec, mut clues: Clues) -> Result<Spec, Error> {
        let sample = clues.samples.iter().min_by_key(|sample| sample.len());
        if let Some(why) = sample
            .map(|sample| self.rejection(sample.as_bytes()))
            .transpose()?
            .flatten()
        {
            return Ok(with_remark(
                spec,
                &format!("The validator is not asked, as the smallest test is {why}"),
            ));
        }
        let is_strict = self.is_strict(sample.map_or("", String::as_str))?;
        let mut rejections = Vec::new();
        for round in 1..=ROUNDS {
            rejections.clear();
            for draw in 0..DRAWS {
                let size = Size::UpTo([1, 2, 3, 5, 8, 13, 40, 200][draw as usize % 8]);
                let Ok(value) = spec.sample(&Recipe::new(round).sized(size).swarm(&spec, draw))
                else {
                    continue;
                };
                let input = String::from_utf8_lossy(&spec.to_bytes(&value)).into_owned();
                match self.rejection(input.as_bytes())? {
                    Some(why) => rejections.push((why, input)),
                    None => clues.samples.push(input),
                }
            }
            let may_widen = is_strict && round < ROUNDS - 1 && spec.source().contains("# guess");
            let beside = if may_widen {
                self.counterexamples(&spec, &clues.samples)?
            } else {
                Vec::new()
            };
            if rejections.is_empty() && beside.is_empty() || round == ROUNDS {
                break;
            }
            clues.samples.extend(beside);
            clues
                .illegal
                .extend(rejections.iter().map(|(_, input)| input.clone()));
            match clues.infer() {
                Ok(next) => spec = next,
                Err(_) => break,
            }
        }
        if is_strict {
            spec = self.fit_bounds(spec, &clues.samples)?;
        }
        rejections.retain(|(_, input)| spec.read(input.as_bytes(), Strictness::Strict).is_ok());
        let Some((why, _)) = rejections.first() else {
            return Ok(spec);
        };
        Ok(with_remark(
            spec,
            &format!(
                "The validator refuses {} of {DRAWS} inputs of this spec; one is {why}",
                rejections.len()
            ),
        ))
    }
}

fn with_remark(spec: Spec, remark: &str) -> Spec {
    let remark = hackwood_checker::printable(remark.as_bytes()).replace('\n', " ");
    Spec::parse(&format!("{}# {remark}\n", spec.source())).unwrap_or(spec)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_headers_in_the_folder_of_a_validator_are_read() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir(root.path().join("p")).unwrap();
        for (name, text) in [
            ("private.h", "PRIVATE"),
            ("p/bounds.h", "BOUNDS"),
            (
                "p/v.cpp",
                "#include \"bounds.h\"\n#include \"../private.h\"\n",
            ),
        ] {
            std::fs::write(root.path().join(name), text).unwrap();
        }
        let validator = Tool::new(Source::File(root.path().join("p/v.cpp")));
        let source = validator_source(&validator).unwrap();
        assert!(source.contains("BOUNDS") && !source.contains("PRIVATE"));
    }
}
