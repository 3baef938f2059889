//! Adding the inputs that every test set should have: the smallest, the largest, and each slow shape.

use std::collections::HashSet;

use hackwood_checker::{Start, Verdict};
use hackwood_generator::{Recipe, Size, Spec};

use super::inputs::EXTREME;
use super::{Strengthening, leaks};
use crate::judge::{Case, Worker};
use crate::problem::groups::folder_of;
use crate::report::Level;
use crate::{Error, Event, files, pool};

/// In the widest folder. A smaller subtask gets a quarter of each.
const MOST_TESTS: usize = 60;
const MOST_BYTES: u64 = 200 << 20;

/// The most telling come first.
fn recipes(spec: &Spec, seed: u64, share: usize) -> Vec<Recipe> {
    let small = [
        (1, "least"),
        (1, "greatest"),
        (2, "extremes"),
        (3, "random"),
        (10, "random"),
        (100, "random"),
    ];
    let small = small
        .into_iter()
        .zip(0..)
        .filter_map(|((size, values), index)| {
            Recipe::new(seed)
                .seeded(seed, index)
                .sized(Size::UpTo(size))
                .with("values", values)
                .ok()
        });
    small
        .chain(
            Recipe::new(seed)
                .sweep(spec)
                .into_iter()
                .take(2 * MOST_TESTS / share),
        )
        .collect()
}

impl Strengthening<'_> {
    /// A test is named for its recipe, so that a second run knows which ones it has.
    pub(super) fn add_extremes(&mut self, folder: &str) -> Result<(), Error> {
        if leaks::gains_points(&self.package, folder) {
            return Ok(());
        }
        let Some(judge) = self.judge_with_spec(folder)? else {
            return Ok(());
        };
        let Some(spec) = &judge.problem.spec else {
            return Ok(());
        };
        let share = if folder == self.package.group_for_new_tests() {
            1
        } else {
            4
        };
        let own = self
            .report
            .tests
            .iter()
            .filter(|test| [folder, "sample"].contains(&folder_of(&test.name)));
        let mut known: HashSet<String> = own
            .clone()
            .flat_map(|test| [test.name.clone(), test.input_hash.clone()])
            .collect();
        let start = format!("{folder}/{EXTREME}");
        let earlier = own.filter(|test| test.name.starts_with(&start));
        let mut room = (MOST_TESTS / share).saturating_sub(earlier.clone().count());
        let mut bytes: u64 = earlier.map(|test| test.bytes).sum();
        let name = |recipe: &Recipe| {
            format!(
                "{start}{}",
                &files::digest(&[recipe.to_string().as_bytes()])[..6]
            )
        };
        let mut recipes = recipes(spec, self.search.seed, share);
        recipes.retain(|recipe| !known.contains(&name(recipe)));
        (self.listener)(Event::Stage("adding extremes"));
        let (jobs, is_limit_stated) = (self.search.jobs.max(1), self.package.time_limit_stated);
        for (done, some) in (0..).step_by(2 * jobs).zip(recipes.chunks(2 * jobs)) {
            if room == 0 {
                break;
            }
            (self.listener)(Event::Steps {
                done,
                total: recipes.len() as u64,
            });
            let fits =
                |input: &[u8], bytes: u64| bytes + input.len() as u64 <= MOST_BYTES / share as u64;
            let tried = pool::map(
                jobs,
                some,
                || judge.worker(),
                |worker, recipe| {
                    let input = spec.sample(recipe).map(|value| spec.to_bytes(&value)).ok();
                    let Some(input) = input.filter(|input| {
                        fits(input, bytes) && !known.contains(&files::digest(&[input]))
                    }) else {
                        return Ok(None);
                    };
                    if judge
                        .validators
                        .rejection(worker, &input, &judge.problem.rules, Start::Fresh)?
                        .is_some()
                    {
                        return Ok(None);
                    }
                    Ok(Some((
                        recipe.clone(),
                        reference_fault(worker, &input, is_limit_stated)?,
                        input,
                    )))
                },
            )?;
            for (recipe, fault, input) in tried.into_iter().flatten() {
                if let Some(verdict) = fault {
                    self.note(Level::Warning, format!(
                        "the reference gets {verdict} on a legal input for {folder}, so that is not added; `hackwood hack` can find and save such an input"
                    ));
                } else if room > 0 && fits(&input, bytes) && known.insert(files::digest(&[&input]))
                {
                    room -= 1;
                    bytes += input.len() as u64;
                    let files =
                        self.write(&judge, &name(&recipe), &input, Some(&recipe.to_string()))?;
                    self.record(folder, name(&recipe), files, "", Verdict::Accepted);
                }
            }
        }
        Ok(())
    }
}

fn reference_fault(
    worker: &mut Worker,
    input: &[u8],
    is_limit_stated: bool,
) -> Result<Option<Verdict>, Error> {
    let judge = worker.judge;
    let Some(reference) = &judge.reference else {
        return Ok(None);
    };
    let mut limits = judge.problem.limits;
    // A limit that is inferred from the tests will follow the new ones.
    if !is_limit_stated {
        limits.time = judge.patience();
    }
    let case = Case {
        input,
        answer: None,
        rules: &judge.problem.rules,
        limits,
        start: Start::Fresh,
    };
    let judgement = worker.settle(reference.program(&judge.machine)?, &case)?;
    Ok(judgement.failed().then_some(judgement.verdict))
}
