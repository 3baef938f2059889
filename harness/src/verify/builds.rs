//! Builds all of a package's programs side by side, so that no later stage waits for one compiler.

use std::collections::HashSet;

use hackwood_checker::{Machine, interrupted};

use crate::judge::build;
use crate::{Error, Package, Tool, pool};

/// Fills the build cache. A program that does not build is reported by the stage that needs it.
pub(super) fn warm(
    machine: &Machine,
    package: &Package,
    tests: &[usize],
    jobs: usize,
) -> Result<(), Error> {
    let problem = &package.problem;
    let generators = tests
        .iter()
        .filter_map(|&test| package.tests[test].input.generator());
    // These come first, as they often include a large header and take longest.
    let trusted = (problem.validators.iter().chain(&package.answer_validators))
        .chain(problem.checkers.iter().chain(&problem.interactor))
        .chain(generators.chain(&package.grader));
    let submissions = package
        .submissions
        .iter()
        .filter(|_| package.unjudgeable.is_none());
    let solutions = submissions.map(|submission| submission.tool.clone());
    let mut seen = HashSet::new();
    let is_new = |tool: &&Tool| seen.insert(tool.source.to_string());
    let tools: Vec<Tool> = trusted.filter(is_new).cloned().chain(solutions).collect();
    let one = |(): &mut (), tool: &Tool| {
        let _ = build(machine, tool);
        (!interrupted()).then_some(()).ok_or(Error::Interrupted)
    };
    pool::map(jobs, &tools, || Ok(()), one).map(drop)
}
