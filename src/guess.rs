//! A search with no spec: one is guessed, shown and saved, and narrowed where the reference crashes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;
use hackwood_generator::{Spec, Strictness};
use hackwood_harness::report::{SearchKind, SearchReport};
use hackwood_harness::{Error, Input, Judge, Package, Role, Search, Test, files};
use hackwood_infer::Clues;

use crate::beside::{Beside, read};
use crate::context::Context;
use crate::options::JudgingArgs;
use crate::terminal::{self, FAINT, STRONG};

/// The first line of a saved guess starts so. A spec counts as a guess for as long as it has that line.
const MARK: &str = "# Guessed by hackwood";
/// How many crashes of the reference may narrow one guess.
const MOST_NARROWINGS: usize = 8;
/// How many samples a spec is checked against, and how large each may be.
const MOST_SAMPLES: usize = 50;
const LARGEST_SAMPLE: u64 = 1 << 20;

/// The file for a guess. Its first line has a checksum, which shows whether it was edited.
fn saved_text(spec: &str) -> String {
    let mut hasher = DefaultHasher::new();
    spec.hash(&mut hasher);
    format!(
        "{MARK} ({:04x}). Check it against the statement, and then delete this line.\n{spec}",
        hasher.finish() as u16
    )
}

/// Whether the file is a guess that nobody has edited. Such a file is guessed anew each time.
pub(crate) fn is_untouched(path: &Path) -> bool {
    read(path).is_ok_and(|text| {
        text.split_once('\n')
            .is_some_and(|(_, spec)| saved_text(spec) == text)
    })
}

/// The input of a test that is a small file.
fn small_input(test: &Test) -> Option<(&Path, Vec<u8>)> {
    match &test.input {
        Input::File(path) if path.metadata().ok()?.len() <= LARGEST_SAMPLE => {
            Some((path, files::read_text(path).ok()?))
        }
        _ => None,
    }
}

/// One search, with all that is known of its problem.
pub(crate) struct Guesser<'a> {
    context: &'a Context,
    judging: &'a JudgingArgs,
    solution: &'a str,
    package: Package,
    search: Search,
    /// The input that `shrink` starts from.
    pub(crate) given: Option<PathBuf>,
}

impl<'a> Guesser<'a> {
    pub(crate) fn new(
        context: &'a Context,
        judging: &'a JudgingArgs,
        solution: &'a str,
        search: Search,
    ) -> Result<Guesser<'a>> {
        Ok(Guesser {
            context,
            judging,
            solution,
            package: judging.load(context)?,
            search,
            given: None,
        })
    }

    /// Does the `work` of a search, with the problem's spec or with a guessed one.
    pub(crate) fn run(
        mut self,
        work: &dyn Fn(&Judge, &Search) -> Result<SearchReport, Error>,
    ) -> Result<SearchReport> {
        let (machine, beside) = (self.context.machine()?, Beside::of(self.solution));
        let is_package = self.judging.format.problem.is_some();
        let statement = self.judging.statement.clone().or_else(|| {
            if is_package {
                self.package.statement()
            } else {
                beside.statement().map(Path::to_owned)
            }
        });
        self.search.tests = std::mem::take(&mut self.package.tests);
        let mut problem = self.package.problem.clone();
        if problem.spec.is_some() || problem.generator.is_some() {
            if let (Some(spec), false) = (&problem.spec, is_package) {
                warn_of_rejected(
                    spec,
                    &beside
                        .samples(machine, statement.as_deref())
                        .unwrap_or_default(),
                );
            }
            let mut report = work(&Judge::new(machine, problem.clone()), &self.search)?;
            problem
                .spec
                .iter()
                .filter(|spec| spec.source().contains(MARK))
                .for_each(|spec| self.mark(&mut report, spec, None));
            return Ok(report);
        }

        if !is_package {
            self.search.tests = beside.samples(machine, statement.as_deref())?;
        }
        let mut clues = Clues::default();
        clues.statement = statement.as_deref().map(read).transpose()?;
        clues.solution = Some(beside.solution())
            .filter(|file| machine.is_source(file))
            .and_then(|file| read(file).ok());
        // The input that is to be shrunk is no evidence of a format.
        self.search.tests.retain(|test| {
            self.given.as_ref().is_none_or(|file| {
                is_package || Test::stored_in(file, std::slice::from_ref(test)).is_empty()
            })
        });
        let has_clues = clues.statement.is_some() || !self.search.tests.is_empty();
        clues.samples.extend(
            self.given
                .iter()
                .filter(|file| has_clues && file.is_file())
                .filter_map(|file| read(file).ok()),
        );
        let guesser = Judge::new(machine, problem.clone());
        let mut spec = match guesser.infer(&clues, &self.search.tests) {
            Err(error @ Error::NoSpec(_)) if has_clues || problem.validators.is_empty() => {
                if has_clues {
                    terminal::warn(&error.to_string());
                }
                return Ok(work(&guesser, &self.search)?);
            }
            other => other?,
        };
        let file = Some(beside.new_spec())
            .filter(|file| !is_package && (!file.exists() || is_untouched(file)));
        loop {
            let file = self.show_and_save(&spec, file.as_deref());
            problem.spec = Some(spec.clone());
            let crashed = match work(&Judge::new(machine, problem.clone()), &self.search) {
                Err(
                    crashed @ Error::Blamed {
                        role: Role::Reference,
                        input: Some(_),
                        ..
                    },
                ) if clues.illegal.len() < MOST_NARROWINGS => crashed,
                other => {
                    let mut report = other?;
                    self.mark(&mut report, &spec, file);
                    return Ok(report);
                }
            };
            let Error::Blamed {
                input: Some(input), ..
            } = &crashed
            else {
                return Err(crashed.into());
            };
            clues
                .illegal
                .push(String::from_utf8_lossy(input).into_owned());
            spec = guesser.infer(&clues, &self.search.tests)?;
            if !crashed.to_string().contains("failed with RE")
                || spec.read(input, Strictness::AnyWhitespace).is_ok()
            {
                return Err(anyhow::Error::new(crashed)
                    .context("under a guessed spec, whose inputs may be illegal"));
            }
            let cause = crashed.to_string();
            terminal::warn(&format!(
                "{}; that input is taken as illegal, and the guess is narrowed",
                cause.lines().next().unwrap_or_default()
            ));
        }
    }

    /// Returns the file that holds the spec now. A guess that was saved before is not shown again.
    fn show_and_save<'p>(&self, spec: &Spec, file: Option<&'p Path>) -> Option<&'p Path> {
        let text = saved_text(spec.source());
        if file.is_some_and(|file| read(file).is_ok_and(|saved| saved == text)) {
            return file;
        }
        let saved = file.filter(|file| {
            files::write_whole(file, text.as_bytes())
                .inspect_err(|error| terminal::warn(&error.to_string()))
                .is_ok()
        });
        let place = saved.map(|file| format!("saved in {}", file.display()));
        terminal::remark(STRONG, "guessed spec", &place.unwrap_or_default());
        spec.source()
            .lines()
            .for_each(|line| terminal::remark(FAINT, " ", line));
        saved
    }

    /// Says what the guess means for the result.
    fn mark(&self, report: &mut SearchReport, spec: &Spec, file: Option<&Path>) {
        report.inferred_spec = Some(spec.source().into());
        let remedy = match file.or(self
            .judging
            .format
            .spec
            .as_deref()
            .map(Path::new)
            .filter(|file| file.is_file()))
        {
            Some(file) => format!("check {} against the statement", file.display()),
            None => "check it against the statement".into(),
        };
        let is_validated = !self.package.problem.validators.is_empty();
        if report.input.is_some() && !is_validated {
            report.warnings.insert(
                0,
                format!("the spec is a guess, so this input may be illegal: {remedy}"),
            );
        } else if report.input.is_none() && report.command != SearchKind::Shrink {
            report.warnings.push(format!(
                "the spec is a guess, so legal inputs may have been left out: {remedy}"
            ));
        }
    }
}

fn warn_of_rejected(spec: &Spec, samples: &[Test]) {
    let mut inputs = samples.iter().take(MOST_SAMPLES).filter_map(small_input);
    let rejected = inputs.find_map(|(path, input)| {
        Some((path, spec.read(&input, Strictness::AnyWhitespace).err()?))
    });
    // A spec for one subtask is meant to reject other inputs.
    if let Some((path, error)) = rejected.filter(|_| spec.group().is_none()) {
        terminal::warn(&format!(
            "the spec rejects the sample {}, so it may be wrong: {error}",
            path.display()
        ));
    }
}
