//! Generators that write files. One run may give several tests, and its files are cached.

use std::collections::BTreeMap;
use std::fs;

use hackwood_checker::{Execution, Run, Verdict, decode};
use serde::de::IgnoredAny;

use super::trusted::{TEST_MAKER_LIMITS, with_stderr};
use super::{Trusted, Worker, fingerprints};
use crate::problem::{Written, fingerprint};
use crate::{Error, Judge, Role, files};

impl Judge {
    /// A hash of all that decides the files of the generator's run.
    pub(crate) fn key_of_run(&self, written: &Written) -> Result<String, Error> {
        let generator = Trusted::new(Role::Generator, &written.generator);
        Ok(fingerprint::of(&(
            "written",
            fingerprints(&self.machine, [&generator])?,
            &written.files[..],
            written.may_print.then_some(&written.input),
            &written.retries,
        )))
    }
}

impl Worker<'_> {
    pub(super) fn written_input(&mut self, written: &Written) -> Result<Vec<u8>, Error> {
        self.written_file(written, &written.input)?.ok_or_else(|| {
            let args = written.generator.args.join(" ");
            let printed = match written.may_print {
                true => "printed nothing and ",
                false => "",
            };
            let file = &written.input;
            let cause = format!("{printed}did not write the file {file}, given `{args}`");
            Trusted::new(Role::Generator, &written.generator).blame(cause, None)
        })
    }

    /// The answer, if the generator writes one.
    pub(super) fn written_answer(&mut self, written: &Written) -> Result<Option<Vec<u8>>, Error> {
        let answer = match &written.answer {
            Some(name) => self.written_file(written, name)?,
            None => None,
        };
        Ok(answer.or_else(|| written.has_blank_answer.then(Vec::new)))
    }

    fn written_file(&mut self, written: &Written, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let judge = self.judge;
        let key = judge.key_of_run(written)?;
        let place = |name: &str| judge.result_file(&fingerprint::of(&(&key, name)));
        let list = fs::read(judge.result_file(&key)).unwrap_or_default();
        if let Ok(names) = serde_json::from_slice::<Vec<String>>(&list) {
            if !names.iter().any(|own| own == name) {
                return Ok(None);
            }
            if let Ok(bytes) = fs::read(place(name)) {
                return Ok(Some(bytes));
            }
        }
        let mut made = self.write_files(written)?;
        let list = serde_json::to_vec(&Vec::from_iter(made.keys())).unwrap_or_default();
        // A cache that cannot be written only costs time. The list comes last, as it says that the
        // files are there.
        let _ = made
            .iter()
            .try_for_each(|(name, bytes)| files::write_whole(&place(name), bytes))
            .and_then(|()| files::write_whole(&judge.result_file(&key), &list));
        Ok(made.remove(name))
    }

    /// Runs the generator. The result has those of its files that it wrote.
    pub(crate) fn write_files(
        &mut self,
        written: &Written,
    ) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        let generator = Trusted::new(Role::Generator, &written.generator);
        let collect = Vec::from_iter(written.files.iter().map(String::as_str));
        let failure = |done: &Execution| done.failure(&TEST_MAKER_LIMITS);
        let (mut args, mut retries) = (&written.generator.args, written.retries.iter());
        let execution = loop {
            let run = Run {
                args,
                limits: TEST_MAKER_LIMITS,
                collect: &collect,
                ..Run::default()
            };
            let execution = self.run_trusted(&generator, &run, |done| failure(done).is_some())?;
            match (failure(&execution), retries.next()) {
                (None, _) => break execution,
                (Some((Verdict::RuntimeError, _)), Some(next)) => args = next,
                (Some((_, detail)), _) => {
                    let (args, detail) = (args.join(" "), with_stderr(&detail, &execution));
                    let cause = format!("failed with the arguments `{args}`: {detail}");
                    return Err(generator.blame(cause, None));
                }
            }
        };
        let named = written.files.iter().zip(execution.collected);
        let mut made: BTreeMap<_, _> = named
            .filter_map(|(name, bytes)| Some((name.clone(), decode(bytes?))))
            .collect();
        if let Some(name) = &written.settings
            && made.get(name).is_some_and(|text| gives_arguments(text))
        {
            let cause = format!("gives arguments in {name}; give them under the test's `yaml` key");
            return Err(generator.blame(cause, None));
        }
        if written.may_print && !execution.stdout.is_empty() {
            let input = made.entry(written.input.clone());
            input.or_insert_with(|| decode(execution.stdout));
        }
        Ok(made)
    }
}

/// Whether this YAML has a key such as `args` or `input_validator_args`.
fn gives_arguments(settings: &[u8]) -> bool {
    let keys = serde_saphyr::from_slice::<BTreeMap<String, IgnoredAny>>(settings);
    let mut keys = keys.unwrap_or_default().into_keys();
    keys.any(|key| key == "args" || key.ends_with("validator_args"))
}
