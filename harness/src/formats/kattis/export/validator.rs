//! The spec as an input validator, which a flag tells the group of a test.

use std::collections::BTreeMap;

use hackwood_checker::Start;
use serde_json::Value;

use super::{Export, yaml};
use crate::formats::kattis::SPEC_VALIDATOR;
use crate::plan::narrowed;
use crate::{Error, Test, files};

/// For each group, the flag that names it.
pub(super) type Markers = BTreeMap<String, String>;

impl Export<'_> {
    /// Writes the validator, and adds each group's flag to its tests.
    pub(super) fn write_validator(&mut self) -> Result<Markers, Error> {
        let package = self.package;
        let Some(spec) = &package.problem.spec else {
            return Ok(Markers::new());
        };
        let (mut markers, mut choices) = (Markers::new(), Vec::new());
        for group in spec.groups() {
            let is_inside = |test: &Test| package.problem.group_of(&test.name) == Some(group);
            let Some(first) = package.tests.iter().position(is_inside) else {
                continue;
            };
            let (marker, own) = (
                format!("spec_group={group}"),
                self.flags[first].input.clone(),
            );
            let tells_the_group = |own: &Vec<String>| {
                let mut all = package.tests.iter().zip(&self.flags);
                all.all(|(test, flags)| {
                    flags
                        .input
                        .as_ref()
                        .is_some_and(|flags| flags.ends_with(own))
                        == is_inside(test)
                })
            };
            // A package that was exported before has the flag already.
            let words = if let Some(own) = own
                .clone()
                .filter(|own| own.ends_with(std::slice::from_ref(&marker)))
            {
                own
            } else if own.is_some() && self.validators_take(&package.tests[first], &marker)? {
                let inside = package
                    .tests
                    .iter()
                    .zip(&mut self.flags)
                    .filter(|(test, _)| is_inside(test));
                inside
                    .flat_map(|(_, flags)| &mut flags.input)
                    .for_each(|flags| flags.push(marker.clone()));
                markers.insert(group.clone(), marker.clone());
                vec![marker]
            } else if let Some(own) = own.filter(|own| !own.is_empty() && tells_the_group(own)) {
                own
            } else {
                self.remark(format!("{SPEC_VALIDATOR} cannot hold secret/{group} to its group: let the other input validators take the argument `{marker}`"));
                continue;
            };
            choices.push((words, narrowed(spec, Some(group))?.into_owned()));
        }
        let program = match choices.is_empty() {
            true => spec.to_validator(),
            false => spec.to_validator_of_groups(&choices),
        };
        files::write_whole(&self.draft.join(SPEC_VALIDATOR), program.as_bytes())?;
        Ok(markers)
    }

    /// Whether the setter's validators accept the test with one more argument. problemtools gives the
    /// same flags to all.
    fn validators_take(&self, test: &Test, marker: &str) -> Result<bool, Error> {
        if self.package.lacks_a_validator {
            return Ok(false);
        }
        let (mut worker, mut rules) = (self.judge.worker()?, test.rules.clone());
        rules.validator_args.push(marker.into());
        let input = worker.load_input(test)?;
        match (self.judge.validators).rejection(&mut worker, &input, &rules, Start::Fresh) {
            Err(Error::Blamed { .. }) => Ok(false),
            rejection => Ok(rejection?.is_none()),
        }
    }

    /// Adds the flags to each group's `test_group.yaml` too, for the tools that read it.
    pub(super) fn write_markers(&self, markers: &Markers) -> Result<(), Error> {
        for (group, marker) in markers {
            let file = format!("data/secret/{group}/test_group.yaml");
            let Some(text) = self.source.text(&file)? else {
                continue;
            };
            let rules = &self.package.folder_rules[&format!("secret/{group}")];
            let validator =
                (self.package.problem.validators.iter()).find(|one| !one.is_checktestdata());
            let own = validator
                .map(|one| rules.arguments_of_validator(one))
                .unwrap_or_default();
            let own = own.strip_suffix(&rules.solution_args[..]).unwrap_or(&own);
            let arguments = Value::from_iter(own.iter().chain([marker]).cloned());
            let changes = yaml::Map::from_iter([("input_validator_args".into(), arguments)]);
            let text = yaml::edit(
                &text,
                yaml::read(self.source, self.settings, &file)?,
                changes,
            );
            files::write_whole(&self.draft.join(file), text.as_bytes())?;
        }
        Ok(())
    }
}
