//! The mutants' fates, as counts and warnings in the report.

use super::hunt::Fate;
use super::{Scope, Trial};
use crate::Error;
use crate::report::{Excerpt, Gap, GroupMutants, Level, Mutants};
use crate::strength::Strengthening;

impl Strengthening<'_> {
    /// Saves each gap's input, and gives it a warning.
    pub(super) fn count(
        &mut self,
        scopes: &[Scope],
        trials: &[Trial],
        counts: &mut Mutants,
    ) -> Result<(), Error> {
        let has = |trial: &Trial, is_it: fn(&Fate) -> bool| trial.fates.iter().any(is_it);
        let without_gaps = trials
            .iter()
            .filter(|trial| !has(trial, |fate| matches!(fate, Fate::Gap(_))));
        let (killed, undecided): (Vec<_>, Vec<_>) =
            without_gaps.partition(|trial| has(trial, |fate| matches!(fate, Fate::Killed)));
        (counts.made, counts.killed, counts.undecided) = (
            trials.len() as u64,
            killed.len() as u64,
            undecided.len() as u64,
        );
        let mut in_order = Vec::from_iter(trials);
        in_order.sort_by_key(|trial| (&trial.file, trial.line));
        for (place, scope) in scopes.iter().enumerate() {
            let name = hackwood_checker::printable(scope.folder.as_bytes());
            let mut group = GroupMutants {
                name: name.clone(),
                ..GroupMutants::default()
            };
            for Trial {
                file,
                line,
                change,
                fates,
            } in &in_order
            {
                let proof = match &fates[place] {
                    Fate::Gap(proof) => proof,
                    Fate::Killed => {
                        group.killed += 1;
                        continue;
                    }
                    Fate::Undecided => {
                        group.undecided += 1;
                        continue;
                    }
                };
                group.gaps += 1;
                let (input, text, verdict) = (
                    self.save(proof)?,
                    Excerpt::start(&proof.input),
                    proof.verdict,
                );
                let among = if scope.is_subtask {
                    format!(" of {name}")
                } else {
                    String::new()
                };
                let shown = Some(text.text.trim_end().replace('\n', " / "))
                    .filter(|shown| text.whole && shown.len() <= 60);
                let shown = shown.map(|shown| format!(" ({shown})")).unwrap_or_default();
                self.note_of_mutants(Level::Warning, format!("{file}:{line}, {change}: passes every test{among}, and gets {verdict} on {}{shown}", input.display()));
                let group = scope.is_subtask.then(|| name.clone());
                counts.gaps.push(Gap {
                    file: file.clone(),
                    line: *line,
                    change: change.clone(),
                    group,
                    input,
                    text,
                    verdict,
                });
            }
            counts.groups.extend(scope.is_subtask.then_some(group));
        }
        Ok(())
    }
}
