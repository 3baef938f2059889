//! `hackwood validate`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use hackwood_checker::tidy;
use hackwood_generator::{Spec, Strictness};
use hackwood_harness::report::FORMAT;
use hackwood_harness::{Input, Judge, Package, Test, TestRules, files, find_tests};
use serde::Serialize;
use serde_json::json;

use super::file_or_stdin;
use crate::Status;
use crate::context::Context;
use crate::options::{FormatArgs, GroupArgs, ValidatorArgs};
use crate::terminal::{BAD, DOUBTFUL, GOOD, paint, plain};

/// Check inputs as strictly as a judge does
#[derive(Args)]
#[command(after_help = "Example:\n  hackwood validate hack.in --spec 'n: 1..2e5; tree(n)'")]
pub(crate) struct Validate {
    /// Inputs, folders of tests, or - for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Rewrite a file whose only faults are its encoding, line ends or spacing
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    group: GroupArgs,
    #[command(flatten)]
    validation: ValidatorArgs,
}

#[derive(Serialize)]
struct Checked {
    file: String,
    legal: bool,
    /// Whether `--fix` rewrote it.
    fixed: bool,
    /// What is wrong, or was.
    detail: Option<String>,
}

impl Validate {
    pub(crate) fn run(mut self, context: &Context) -> Result<Status> {
        if self.validation.validator.is_none() {
            self.format = self.format.completed(context)?;
        }
        let is_spec_enough = self.validation.validator.is_none()
            && (self.format.game().is_some() || self.format.problem.is_none());
        let mut package = Package::default();
        if is_spec_enough {
            package.problem.spec = Some(self.format.require_spec(context)?);
        } else {
            package = self.format.load(context)?;
        }
        self.validation.apply(&mut package.problem)?;
        self.group.apply(&mut package)?;
        let (problem, tests) = (&package.problem, &package.tests);
        if problem.spec.is_none() && problem.validators.is_empty() {
            bail!(
                "{} has no spec and no validator that hackwood can run: give --spec or --validator",
                problem.name
            );
        }
        let mut judge = None;
        if !is_spec_enough {
            let mut programs = problem.clone();
            programs.spec = None;
            judge = Some(Judge::new(context.machine()?, programs));
        }
        let fault_as = |name: &str, rules: &TestRules, input: &[u8]| -> Result<Option<String>> {
            if let Some(spec) = problem.spec_of(name)?
                && let Err(error) = spec.read(input, Strictness::Strict)
            {
                return Ok(Some(error.to_string()));
            }
            let by_programs = judge
                .as_ref()
                .map(|judge| judge.validate_with(input, rules));
            Ok(by_programs.transpose()?.flatten())
        };
        // A test of the package must be legal in each group that it is in.
        let fault = |path: &Path, input: &[u8]| {
            let own = Test::stored_in(path, tests);
            for (place, test) in own.iter().enumerate() {
                match fault_as(&test.name, &test.rules, input)? {
                    Some(fault) if place > 0 => {
                        return Ok(Some(format!("as {}: {fault}", test.name)));
                    }
                    Some(fault) => return Ok(Some(fault)),
                    None => {}
                }
            }
            match own.is_empty() {
                true => fault_as("", &problem.rules, input),
                false => Ok(None),
            }
        };
        let mut results = Vec::new();
        for path in self.inputs()? {
            let input = files::read_bytes(file_or_stdin(&path))?;
            let mut checked = Checked {
                file: path.display().to_string(),
                legal: false,
                fixed: false,
                detail: fault(&path, &input)?,
            };
            if self.fix && checked.detail.is_some() {
                if path == Path::new("-") {
                    bail!("--fix rewrites files, so it cannot take standard input");
                }
                let mended = mend(problem.spec.as_ref(), input);
                match fault(&path, &mended)? {
                    None => {
                        files::write_whole(&path, &mended)?;
                        checked.fixed = true;
                    }
                    beyond_mending => checked.detail = beyond_mending,
                }
            }
            checked.legal = checked.fixed || checked.detail.is_none();
            results.push(checked);
        }
        let legal = results.iter().all(|checked| checked.legal);
        context.show(
            &json!({ "format": FORMAT, "legal": legal, "files": results }),
            || results.iter().map(row).collect(),
        )?;
        Ok(Status::of(legal))
    }

    fn inputs(&self) -> Result<Vec<PathBuf>> {
        let mut inputs = Vec::new();
        for path in &self.files {
            if !path.is_dir() {
                inputs.push(path.clone());
                continue;
            }
            inputs.extend(
                find_tests(std::slice::from_ref(path))?
                    .into_iter()
                    .filter_map(|test| match test.input {
                        Input::File(file) => Some(file),
                        _ => None,
                    }),
            );
        }
        Ok(inputs)
    }
}

/// The input with plain encoding, line ends and spacing. Every token stays as it is, on its line.
fn mend(spec: Option<&Spec>, input: Vec<u8>) -> Vec<u8> {
    let text = tidy(input);
    // Without a spec, the spaces within a line may be data.
    let Some(spec) = spec else { return text };
    let mut mended = Vec::with_capacity(text.len());
    for line in text.split(|byte| b"\n\r".contains(byte)) {
        let tokens = line.split(|byte| b" \t\x0b\x0c".contains(byte));
        mended.extend(Vec::from_iter(tokens.filter(|token| !token.is_empty())).join(&b' '));
        mended.push(b'\n');
    }
    // The file ends with as many empty lines as the spec has there.
    let final_breaks = |text: &[u8]| text.len() - text.trim_ascii_end().len();
    let wanted = (spec.read(&mended, Strictness::AnyWhitespace))
        .map_or(1, |value| final_breaks(&spec.to_bytes(&value)));
    mended.truncate(mended.trim_ascii_end().len());
    mended.resize(mended.len() + wanted, b'\n');
    mended
}

fn row(checked: &Checked) -> String {
    let file = plain(&checked.file);
    match (&checked.detail, checked.fixed) {
        (None, _) => format!("{}   {file}\n", paint(GOOD, "legal")),
        (Some(detail), true) => {
            format!("{}   {file}: {}\n", paint(DOUBTFUL, "fixed"), plain(detail))
        }
        (Some(detail), false) => format!("{} {file}: {}\n", paint(BAD, "illegal"), plain(detail)),
    }
}
