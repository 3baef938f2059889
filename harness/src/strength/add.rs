//! Writing a failing input into the package, as a file or as a line of the plan.

use std::path::Path;

use hackwood_checker::Verdict;

use super::inputs::HACK;
use super::{Strengthening, leaks};
use crate::formats::kattis::{PLAN, is_plain_name};
use crate::problem::groups::folder_of;
use crate::report::{Addition, Failure, Level};
use crate::{Error, Input, Judge, Order, Test, files};

/// A larger input is added as a line of the plan, if one can stand for it.
const LARGEST_STORED: usize = 64 << 10;

impl Strengthening<'_> {
    /// `judge` has the folder's spec and rules.
    pub(super) fn add(
        &mut self,
        judge: &Judge,
        folder: &str,
        submission: &str,
        failure: &Failure,
    ) -> Result<(), Error> {
        let input = files::read_bytes(&failure.input)?;
        let recipe = failure
            .recipe
            .as_ref()
            .filter(|recipe| self.may_plan(&input) && makes(judge, recipe, &failure.found_hash));
        let hash = match recipe {
            Some(_) => failure.found_hash.clone(),
            None => files::digest(&[&input]),
        };
        let stem = Path::new(submission)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let stem = stem
            .chars()
            .filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
        let ending = format!("-{}", &hash[..6]);
        let name = format!(
            "{folder}/{HACK}{}{ending}",
            String::from_iter(stem.take(40))
        );
        let mut known = (self.report.tests.iter())
            .filter(|test| test.input_hash == hash)
            .map(|test| &test.name)
            .chain(
                (self.added.iter().map(|added| &added.test)).filter(|test| test.ends_with(&ending)),
            );
        if known.any(|test| folder_of(test) == folder) {
            return Ok(());
        }

        let files = match recipe.and_then(|recipe| plan_line(&name, recipe)) {
            Some(line) => self.plan(&line)?,
            None => self.write(judge, &name, &input, None)?,
        };
        self.record(folder, name, files, submission, failure.outcome.verdict);
        Ok(())
    }

    fn plan(&self, line: &str) -> Result<Vec<String>, Error> {
        append_line(&self.package.root.join(PLAN), line)?;
        Ok(vec![PLAN.to_owned()])
    }

    /// Writes one test, and returns the files that changed. `recipe` may make the input.
    pub(super) fn write(
        &self,
        judge: &Judge,
        name: &str,
        input: &[u8],
        recipe: Option<&str>,
    ) -> Result<Vec<String>, Error> {
        let recipe = recipe.filter(|recipe| {
            self.may_plan(input) && makes(judge, recipe, &files::digest(&[input]))
        });
        if let Some(line) = recipe.and_then(|recipe| plan_line(name, recipe)) {
            return self.plan(&line);
        }
        let [input_file, answer_file] = ["in", "ans"].map(|ending| format!("data/{name}.{ending}"));
        let root = &self.package.root;
        let mut test = Test::new(name.into(), Input::File(root.join(&input_file)));
        test.rules = judge.problem.rules.clone();
        let answer = judge
            .worker()?
            .load_answer(&test, input)?
            .unwrap_or_default();
        // The input is written last, since a test exists as soon as its input does.
        files::write_new(&root.join(&answer_file), &answer)?;
        files::write_new(&root.join(&input_file), input)?;
        Ok(vec![input_file, answer_file])
    }

    /// A plan needs the package's own spec.
    fn may_plan(&self, input: &[u8]) -> bool {
        input.len() > LARGEST_STORED && self.package.problem.spec.is_some()
    }

    pub(super) fn record(
        &mut self,
        folder: &str,
        test: String,
        files: Vec<String>,
        submission: &str,
        verdict: Verdict,
    ) {
        if leaks::has_unknown_bounds(&self.package, folder) {
            self.note(Level::Warning, format!("check that {test} is within the bounds of {folder}: neither a group of the spec nor a validator's arguments state them"));
        }
        self.added.push(Addition {
            test,
            files,
            submission: submission.into(),
            verdict,
        });
    }
}

/// Whether a plan makes the very bytes with this hash from the recipe.
fn makes(judge: &Judge, recipe: &str, hash: &str) -> bool {
    let order = Order::parse(&["--recipe", recipe].map(String::from)).ok();
    let made = order.and_then(|order| order.to_test(judge.problem.spec.as_ref()?).ok());
    made.is_some_and(|bytes| files::digest(&[&bytes]) == hash)
}

fn plan_line(name: &str, recipe: &str) -> Option<String> {
    let name = name.strip_prefix("secret/")?;
    let line = shlex::try_join([name, "--recipe", recipe]).ok()?;
    name.split('/').all(is_plain_name).then_some(line)
}

/// Keeps every byte that the file has, and follows its line ends and encoding.
fn append_line(path: &Path, line: &str) -> Result<(), Error> {
    let mut bytes = if path.exists() {
        files::read_bytes(path)?
    } else {
        Vec::new()
    };
    let text = hackwood_checker::decode(bytes.clone());
    let end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
    let more = format!(
        "{}{line}{end}",
        if text.is_empty() || text.ends_with(b"\n") {
            ""
        } else {
            end
        }
    );
    match bytes[..] {
        [0xff, 0xfe, ..] => bytes.extend(more.encode_utf16().flat_map(u16::to_le_bytes)),
        [0xfe, 0xff, ..] => bytes.extend(more.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(more.bytes()),
    }
    files::write_whole(path, &bytes)
}
