//! A spec for a problem that has none: from its tests, statement and validator, and checked against
//! that validator.

use std::path::{Path, PathBuf};

use hackwood_checker::{Source, Start};
use hackwood_generator::{Recipe, Size, Spec};
use hackwood_infer::Clues;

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
/// How many inputs the validator is shown in one round, and how many rounds may narrow the spec.
const DRAWS: u64 = 40;
const ROUNDS: u64 = 4;

impl Package {
    /// The file of its statement, if it has one in English or in no stated language.
    pub fn statement(&self) -> Option<PathBuf> {
        let inside = |path: &PathBuf| {
            path.canonicalize()
                .is_ok_and(|real| real.starts_with(&self.contest) && real.is_file())
        };
        STATEMENTS
            .iter()
            .map(|name| self.root.join(name))
            .find(inside)
    }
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
        Source::File(path) => path.clone(),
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
            .map(|folder| folder.join(name))
            .find(|header| header.is_file())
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
    /// A spec that accepts these tests and the clues' samples. It is narrowed until the problem's
    /// validators accept the inputs that are drawn from it; a comment says if they still do not.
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
        clues.validator = clues.validator.or_else(|| sources.max_by_key(String::len));
        let (_, rules) = widest;
        let mut round = 0;
        loop {
            let spec = clues.infer().map_err(Error::NoSpec)?;
            if self.problem.validators.is_empty() {
                return Ok(spec);
            }
            let mut rejections = Vec::new();
            for draw in 0..DRAWS {
                let recipe = Recipe::new(round)
                    .sized(Size::UpTo([1, 2, 3, 5, 8, 13, 40, 200][draw as usize % 8]))
                    .swarm(&spec, draw);
                let Ok(value) = spec.sample(&recipe) else {
                    continue;
                };
                let input = spec.to_bytes(&value);
                let rejection =
                    self.validators
                        .rejection(&mut worker, &input, rules, Start::Forked)?;
                let input = String::from_utf8_lossy(&input).into_owned();
                match rejection {
                    Some(why) => rejections.push((why, input)),
                    None => clues.samples.push(input),
                }
            }
            let Some((why, _)) = rejections.first() else {
                return Ok(spec);
            };
            round += 1;
            if round == ROUNDS {
                let why = hackwood_checker::printable(why.as_bytes()).replace('\n', " ");
                let remark = format!(
                    "# The validator refuses {} of {DRAWS} inputs of this spec; one is {why}\n",
                    rejections.len()
                );
                return Ok(Spec::parse(&(spec.source().to_owned() + &remark)).unwrap_or(spec));
            }
            clues
                .illegal
                .extend(rejections.into_iter().map(|(_, input)| input));
        }
    }
}
