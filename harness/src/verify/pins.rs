//! Compares tests with the hashes that their package pins.

use sha2::{Digest, Sha256};

use super::survey::Survey;
use super::verification::Verification;
use crate::Error;
use crate::report::{Check, Level, counted};

pub(super) fn compare(work: &Verification, surveys: &[Survey]) -> Result<(), Error> {
    let pinned = work.tests.iter().zip(surveys);
    let pinned: Vec<_> = pinned
        .filter(|(entry, _)| entry.test.rules.pins.iter().any(Option::is_some))
        .filter_map(|(entry, survey)| Some((entry, survey.content.as_ref()?)))
        .collect();
    if pinned.is_empty() {
        return Ok(());
    }
    let differing = work.each("comparing hashes", &pinned, |runner, (entry, content)| {
        let hashes = work.cache.recall(["sha256", content], || {
            let loaded = runner.load(entry)?;
            Ok([
                &loaded.input[..],
                loaded.answer.as_deref().unwrap_or_default(),
            ]
            .map(sha256))
        });
        let Some(hashes) = work.survive(&entry.test.name, hashes)? else {
            return Ok(None);
        };
        // Another input has another answer, so only the first difference is told.
        let mut pairs = entry.test.rules.pins.iter().zip(hashes);
        Ok(pairs.position(|(pin, hash)| pin.as_ref().is_some_and(|pin| *pin != hash)))
    })?;
    for (part, what) in ["input", "answer"].into_iter().enumerate() {
        let mut tests = (pinned.iter().zip(&differing)).filter(|(_, it)| **it == Some(part));
        let Some(((first, _), _)) = tests.next() else {
            continue;
        };
        let more = match tests.count() {
            0 => String::new(),
            count => format!(", like those of {}", counted(count as u64, "more test")),
        };
        let text = format!(
            "the {what} of {} differs from its pinned hash{more}; if that is meant, write hash.json again",
            first.test.name
        );
        work.note(Level::Fault, Check::Generator, text);
    }
    Ok(())
}

fn sha256(bytes: &[u8]) -> String {
    let hash = Sha256::digest(bytes);
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}
