//! The arguments of validators, which problemtools takes for whole folders and calls flags.

use std::collections::BTreeMap;

use hackwood_checker::{Comparison, Mode};

use super::Export;
use crate::Test;
use crate::formats::kattis::settings::Words;
use crate::problem::groups::{folder_of, is_within};

const INPUT: &str = "input_validator_flags";
const OUTPUT: &str = "output_validator_flags";

/// Those of one test.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Flags {
    /// Absent if the validators get different ones.
    pub(super) input: Option<Vec<String>>,
    /// With those of `problem.yaml` first.
    pub(super) output: Vec<String>,
}

/// The flags with which the default output validator compares like this.
fn flags_of(comparison: &Comparison) -> Vec<String> {
    let mut flags = Vec::new();
    flags.extend((!comparison.ignore_case).then(|| "case_sensitive".into()));
    flags.extend((comparison.mode != Mode::Tokens).then(|| "space_change_sensitive".into()));
    let tolerances = match comparison.absolute == comparison.relative {
        true => vec![("float", comparison.absolute)],
        false => vec![
            ("float_absolute", comparison.absolute),
            ("float_relative", comparison.relative),
        ],
    };
    for (kind, tolerance) in tolerances {
        if let Some(tolerance) = tolerance {
            flags.extend([format!("{kind}_tolerance"), format!("{tolerance:e}")]);
        }
    }
    flags
}

impl Export<'_> {
    /// Takes each test's flags from its rules.
    pub(super) fn find_flags(&mut self) {
        let package = self.package;
        let (problem, mut lost) = (&package.problem, BTreeMap::<_, Vec<_>>::new());
        for test in &package.tests {
            let rules = &test.rules;
            let mut inputs = problem
                .validators
                .iter()
                .filter(|one| !one.is_checktestdata())
                .map(|validator| {
                    let all = rules.arguments_of_validator(validator);
                    all.strip_suffix(&rules.solution_args[..])
                        .unwrap_or(&all)
                        .to_vec()
                });
            let first = inputs.next().unwrap_or_default();
            let input = inputs.all(|other| other == first).then_some(first);
            let output = match problem.checkers.iter().chain(&problem.interactor).next() {
                Some(program) => [&program.args[..], &rules.checker_args].concat(),
                None => flags_of(rules.comparison.as_ref().unwrap_or(&problem.comparison)),
            };
            let is_split = |word: &String| word.is_empty() || word.contains(char::is_whitespace);
            let losses = [
                (
                    input.is_none(),
                    "gives the same arguments to every input validator",
                ),
                (
                    input.iter().flatten().chain(&output).any(is_split),
                    "splits a validator's arguments at spaces",
                ),
                (
                    !rules.solution_args.is_empty(),
                    "gives no `args` to submissions",
                ),
            ];
            for (_, what) in losses.into_iter().filter(|(holds, _)| *holds) {
                lost.entry(what).or_default().push(&test.name);
            }
            self.flags.push(Flags { input, output });
        }
        for (what, tests) in lost {
            let more = if tests.len() > 1 {
                " and other tests"
            } else {
                ""
            };
            self.remark(format!(
                "problemtools {what}, so it misreads the settings of {}{more}",
                tests[0]
            ));
        }
    }

    /// Gives each folder the flags that most of its tests have. Each other test gets a folder of its
    /// own, where that changes nothing else.
    pub(super) fn place_flags(&mut self) {
        let (package, all) = (self.package, self.flags.clone());
        // A folder comes before those inside it, which inherit from it.
        let mut folders = BTreeMap::<&str, BTreeMap<&Flags, Vec<&Test>>>::new();
        for (test, flags) in package.tests.iter().zip(&all) {
            let kinds = folders.entry(folder_of(&test.name)).or_default();
            kinds.entry(flags).or_default().push(test);
        }
        for (folder, kinds) in folders {
            let Some((&usual, _)) = kinds.iter().rev().max_by_key(|(_, tests)| tests.len()) else {
                continue;
            };
            self.set_flags(folder, usual);
            let folders_score = package.scoring.is_some() && !package.groups_share_points;
            for (flags, tests) in kinds.into_iter().filter(|(flags, _)| *flags != usual) {
                for Test { name, .. } in tests {
                    let is_taken = package
                        .tests
                        .iter()
                        .any(|other| is_within(folder_of(&other.name), name));
                    if is_within(folder, "sample") || folders_score || is_taken {
                        self.remark(format!("problemtools does not read data/{name}.yaml, so {name} gets the arguments of the tests beside it"));
                        continue;
                    }
                    self.set_flags(name, flags);
                    self.moved
                        .insert(name.clone(), format!("{name}{}", &name[folder.len()..]));
                }
            }
        }
    }

    fn set_flags(&mut self, folder: &str, flags: &Flags) {
        let inherited = |key| {
            let value = self.testdata.inherited(folder, key).cloned();
            value
                .and_then(|value| Words::from_value(value).ok())
                .unwrap_or_default()
                .0
        };
        let common = self.settings.validator_flags.clone().unwrap_or_default().0;
        let (input, mut output) = (inherited(INPUT), [&common[..], &inherited(OUTPUT)].concat());
        if !self.package.problem.has_judging_program()
            && let Ok(comparison) = Comparison::from_kattis_flags(&output)
        {
            output = flags_of(&comparison);
        }
        if let Some(wanted) = flags.input.as_ref().filter(|wanted| **wanted != input) {
            self.testdata.set(folder, INPUT, wanted.join(" "));
        }
        if flags.output != output {
            let own = flags
                .output
                .strip_prefix(&common[..])
                .unwrap_or(&flags.output);
            self.testdata.set(folder, OUTPUT, own.join(" "));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Comparison, flags_of};

    #[test]
    fn flags_give_back_their_comparison() {
        for flags in [
            "",
            "case_sensitive float_tolerance 1e-6",
            "space_change_sensitive float_absolute_tolerance 5e-1",
            "float_absolute_tolerance 0e0 float_relative_tolerance 1.25e-9",
        ] {
            let comparison = Comparison::from_kattis_flags(&[flags.into()]).unwrap();
            assert_eq!(flags_of(&comparison).join(" "), flags);
        }
    }
}
