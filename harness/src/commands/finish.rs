//! The steps from a confirmed failure to its part of the report.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hackwood_checker::{Program, Start, interrupted};
use hackwood_generator::Recipe;

use super::conclude::Conclusion;
use crate::failure::{Counterexample, Effort, Emitted, Inquiry, Minimum};
use crate::judge::Worker;
use crate::report::{Evidence, Failure, Outcome};
use crate::search::{SearchKind, Setup, Target};
use crate::{Error, files};

/// An input of more tokens is hard to trace by hand.
const HARD_TO_TRACE: u64 = 25;

impl Conclusion<'_> {
    /// Shrinks, checks, explains and saves one solution's failure. The `first` one goes to `--out`.
    pub(super) fn finish(
        &mut self,
        worker: &mut Worker,
        target: &Target,
        program: &Program,
        original: &Counterexample,
        first: bool,
    ) -> Result<Failure, Error> {
        let setup = self.setup;
        let Setup {
            judge,
            search,
            space,
            ..
        } = setup;
        let mut inquiry = setup.inquiry(worker, program, self.pending.max(1));
        self.pending -= 1;
        let effort = self.effort();
        let minimum = inquiry.step(0.6, |inquiry| inquiry.minimize(original, effort))?;
        let Minimum { smaller, proven } = minimum.unwrap_or_default();
        let mut found = smaller.clone().unwrap_or_else(|| original.clone());
        inquiry.clear_the_machine(&mut found)?;
        inquiry.audit(
            &found,
            &|worker, number| setup.any_input(worker, number),
            &mut self.caveats,
        )?;

        let (input, answer) = (&found.candidate.bytes, found.answer.as_deref());
        let saved = match search.out.as_ref().filter(|_| first) {
            Some(out) if self.write(out, input) => out.clone(),
            _ => self.save(target, &found),
        };
        let problem = &judge.problem;
        let may_be_illegal =
            smaller.is_some() && problem.spec.is_none() && problem.validators.is_empty();
        if may_be_illegal {
            let whole = self.save(target, original);
            self.caveats.warn(format!(
                "with no --spec or --validator, the shrunk input may be illegal; the input as found is in {}",
                whole.display()
            ));
        }
        if problem.spec.is_none()
            && found.candidate.tokens() > HARD_TO_TRACE
            && search.kind != SearchKind::Hack
        {
            self.caveats
                .warn("with --spec, this input would probably shrink much further".into());
        }
        if search.remember && search.kind != SearchKind::Shrink {
            // If the cache cannot be written, the next search only has to find the failure again.
            let _ = target.history.keep(if may_be_illegal {
                &original.candidate.bytes
            } else {
                input
            });
        }

        let generator = match &search.emit_generator {
            Some(path) if first => self.emit(&mut inquiry, path.clone(), &found, original)?,
            Some(_) if saved.is_file() => self.emit(
                &mut inquiry,
                saved.with_extension("gen.cpp"),
                &found,
                original,
            )?,
            _ => None,
        };
        let mut evidence = Evidence::of(input, answer, &found.judgement, space.spec.as_ref());
        let case = found.candidate.case(judge, answer, Start::Fresh);
        let dialogue = inquiry.step(0.5, |inquiry| {
            Ok(inquiry.worker.dialogue(program, &case, &found.judgement))
        })?;
        evidence.dialogue = dialogue
            .flatten()
            .map(|text| crate::report::Excerpt::end(&text));
        let state_leaks = inquiry.step(0.5, |inquiry| Ok(inquiry.state_leaks(&found)))?;
        let found_by = match search.is_brief {
            true => None,
            false => inquiry.step(1.0, |inquiry| Ok(inquiry.found_by(original)))?,
        };
        Ok(Failure {
            input: saved,
            outcome: Outcome::of(&found.judgement),
            evidence,
            found_by: found_by.unwrap_or_default(),
            recipe: original.candidate.origin.recipe().map(Recipe::to_string),
            found_hash: files::digest(&[&original.candidate.bytes]),
            tokens: found.candidate.tokens(),
            found_tokens: original.candidate.tokens(),
            smallest: proven,
            flaky: found.flaky,
            state_leaks: state_leaks.unwrap_or_default(),
            margin: found.margin,
            generator,
        })
    }

    /// A failure that was seen once is neither a verdict nor a pass.
    pub(super) fn keep_unconfirmed(&mut self, target: &Target, seen: &Counterexample) {
        let saved = self.save(target, seen);
        let text = format!(
            "{} got {} on the input in {}, and the budget ended before that was confirmed; run `hackwood test` on it, or raise --budget",
            target.tool.source,
            seen.judgement.verdict,
            saved.display()
        );
        self.caveats.inconclusive = true;
        self.error.get_or_insert(text);
    }

    pub(super) fn effort(&self) -> Effort {
        let (budget, kind) = (&self.setup.budget, self.setup.search.kind);
        let (left, seconds) = (budget.left_to_search(), Duration::from_secs);
        if self.setup.search.is_brief {
            let time = Duration::from_millis(300);
            return Effort {
                time,
                time_if_costly: time,
                tries: 100,
                large_too: false,
                unchecked_too: false,
            };
        }
        let time = match kind {
            SearchKind::Stress => seconds(10),
            SearchKind::Hack => left.clamp(seconds(2), seconds(5)),
            SearchKind::Shrink => left.max(budget.search().unwrap_or_default() / 2),
        };
        Effort {
            time,
            time_if_costly: if kind == SearchKind::Shrink {
                time
            } else {
                seconds(2)
            },
            tries: if kind == SearchKind::Stress {
                250
            } else {
                2_500
            },
            large_too: kind == SearchKind::Shrink,
            unchecked_too: kind != SearchKind::Hack,
        }
    }

    pub(super) fn save(&mut self, target: &Target, found: &Counterexample) -> PathBuf {
        self.saver().save(
            &target.tool.stem(),
            &found.candidate.bytes,
            found.answer.as_deref(),
            &mut self.caveats,
        )
    }

    /// Writes a file that the user named, and says whether that worked.
    fn write(&mut self, path: &Path, bytes: &[u8]) -> bool {
        let failed = files::write_whole(path, bytes)
            .map_err(|error| self.error.get_or_insert(error.to_string()));
        failed.is_ok()
    }

    /// Writes a generator of a failing input to `path`, and returns that if it worked.
    fn emit(
        &mut self,
        inquiry: &mut Inquiry,
        path: PathBuf,
        found: &Counterexample,
        original: &Counterexample,
    ) -> Result<Option<PathBuf>, Error> {
        let name = path.display();
        // The user has asked for this file, so it gets time of its own.
        let time = self.setup.judge.problem.limits.time * 6 + Duration::from_secs(10);
        let why = match inquiry.within(time, |inquiry| inquiry.emit(found, original))? {
            Some(Some(Emitted { source, prints })) => {
                if prints.candidate.bytes != found.candidate.bytes {
                    let Outcome {
                        verdict, detail, ..
                    } = Outcome::of(&prints.judgement);
                    self.caveats.warn(format!("{name} prints another input than the saved one, which gets {verdict}: {detail}"));
                }
                return Ok(self.write(&path, source.as_bytes()).then_some(path));
            }
            None if interrupted() => return Ok(None),
            _ if self.setup.space.spec.is_none() => "that needs --spec",
            Some(None) => "no program of at most 64 KB prints a failing input",
            None => "trying it took too long",
        };
        self.caveats.warn(format!("{name} was not written: {why}"));
        Ok(None)
    }
}
