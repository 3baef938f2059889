//! Folders of secret tests, and the groups of the spec that bind them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use hackwood_generator::Spec;

use super::{Member, Package, Problem};
use crate::plan::narrowed;
use crate::{Error, Test};

/// The folder that holds a test or another folder.
pub(crate) fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether the name is that of the folder, or of something at any depth in it.
pub(crate) fn is_within(name: &str, folder: &str) -> bool {
    let rest = name.strip_prefix(folder);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `small`, for `secret/small/1` and for `secret/small/`.
fn subtask_of(test: &str) -> Option<&str> {
    Some(test.strip_prefix("secret/")?.split_once('/')?.0)
}

impl Problem {
    /// The group of the spec that binds the test with this name.
    pub(crate) fn group_of<'a>(&self, test: &'a str) -> Option<&'a str> {
        let groups = self.spec.as_ref()?.groups();
        subtask_of(test).filter(|name| groups.iter().any(|group| group == name))
    }

    /// The spec that the test with this name must keep to.
    pub fn spec_of(&self, test: &str) -> Result<Option<Cow<'_, Spec>>, Error> {
        let spec = self.spec.as_ref();
        spec.map(|spec| narrowed(spec, self.group_of(test)))
            .transpose()
    }
}

impl Package {
    /// `secret` and the folders in it, at any depth, that hold tests. Also the folder of each group
    /// of the spec.
    pub(crate) fn secret_folders(&self) -> BTreeSet<String> {
        let names = self.tests.iter().map(|test| &test.name);
        let secret = names.filter(|name| name.starts_with("secret/"));
        let around = secret.flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
        let of_spec = self.problem.spec.iter().flat_map(Spec::groups);
        let of_spec = of_spec.map(|group| format!("secret/{group}"));
        let all = around.chain(["secret"]).map(String::from);
        all.chain(of_spec).collect()
    }

    /// Whether `secret` is split into two folders or more.
    pub(crate) fn has_subtask_folders(&self) -> bool {
        self.secret_folders().len() > 2
    }

    /// The test's input as a new test in `folder`: with that folder's rules, and with no answer.
    pub(crate) fn moved_to(&self, folder: &str, test: &Test) -> Test {
        Test {
            rules: self.folder_rules.get(folder).cloned().unwrap_or_default(),
            ..Test::new(test.name.clone(), test.input.clone())
        }
    }

    /// The folder whose rules hold for an input that is not one of the tests.
    ///
    /// `secret` holds either groups or tests. With groups it is the one that commonly has no
    /// further bounds: the last that the spec does not bind, or else the spec's last.
    pub(crate) fn group_for_new_tests(&self) -> &str {
        let folders = self.tests.iter().map(|test| folder_of(&test.name));
        let secret = folders.filter(|folder| is_within(folder, "secret"));
        let widest = secret.max_by_key(|&folder| (folder == "secret", self.place_in_spec(folder)));
        widest.unwrap_or("secret")
    }

    /// The place of the folder's group among those of the spec. An unbound folder comes after all.
    pub(crate) fn place_in_spec(&self, folder: &str) -> usize {
        let mut groups = self.problem.spec.iter().flat_map(Spec::groups);
        let place = groups.position(|group| is_within(folder, &format!("secret/{group}")));
        place.unwrap_or(usize::MAX)
    }

    /// A sentence for each group of the spec that has no tests, and for each folder that has no
    /// group. A spec with no groups is not meant to bind any folder.
    pub(crate) fn unmatched_groups(&self) -> Vec<String> {
        let groups = self.problem.spec.as_ref().map_or(&[][..], Spec::groups);
        let names = self.tests.iter().filter(|_| !groups.is_empty());
        let folders = BTreeSet::from_iter(names.filter_map(|test| subtask_of(&test.name)));
        let empty = groups
            .iter()
            .filter(|group| !folders.contains(group.as_str()));
        let empty = empty.map(|group| {
            format!("the spec's group `{group}` binds no test: its tests belong in secret/{group}")
        });
        let unbound = folders
            .iter()
            .filter(|&name| !groups.iter().any(|group| group == name));
        let unbound = unbound.map(|name| format!(
            "secret/{name} is held to no group of the spec: correct its name, or add `group {name} {{}}` if it has no further bounds"
        ));
        empty.chain(unbound).collect()
    }

    /// Keeps to one subtask: a group of the spec, a folder in `secret`, or a group with points.
    /// Every input then gets its conditions and its arguments. If it has tests, the others go.
    pub fn keep_to_group(&mut self, name: &str) -> Result<(), Error> {
        let name = name.trim_end_matches('/');
        let name = name.strip_prefix("secret/").unwrap_or(name);
        let folder = format!("secret/{name}");
        let mut scored = self.scoring.iter().flat_map(|scoring| &scoring.groups);
        let scored = scored.find(|group| group.listed && group.name == name);
        let members = scored.map_or(&[][..], |group| &group.members);
        let own = self.tests.iter().enumerate().filter(|(place, test)| {
            let is_it =
                |member: &Member| matches!(member, Member::Test { index, .. } if index == place);
            is_within(folder_of(&test.name), &folder) || members.iter().any(is_it)
        });
        let own = Vec::from_iter(own.map(|(_, test)| test.clone()));
        let Some(last) = own.last() else {
            return self.keep_to_empty_group(name, &folder);
        };
        self.problem = self.problem_in(&folder)?;
        if !self.folder_rules.contains_key(&folder) {
            self.problem.rules = last.rules.clone();
        }
        self.problem.subtask = Some(name.into());
        (self.tests, self.scoring) = (own, None);
        Ok(())
    }

    fn keep_to_empty_group(&mut self, name: &str, folder: &str) -> Result<(), Error> {
        let folders = self.secret_folders();
        let known = Vec::from_iter(folders.iter().filter_map(|own| own.strip_prefix("secret/")));
        let cause = match &self.problem.spec {
            Some(spec)
                if known.is_empty() || known.contains(&name) || !spec.groups().is_empty() =>
            {
                match spec.in_group(name) {
                    Ok(_) => return self.problem_in(folder).map(|own| self.problem = own),
                    Err(error) => error.to_string(),
                }
            }
            None if known.is_empty() => {
                "there is no such folder of tests, and no spec to have such a group: give --spec"
                    .into()
            }
            _ => format!(
                "there is no such group; the groups are {}",
                known.join(", ")
            ),
        };
        Err(Error::Setup(format!("--group {name}: {cause}")))
    }

    /// The problem whose every input could be a test in this folder.
    pub(crate) fn problem_in(&self, folder: &str) -> Result<Problem, Error> {
        let mut problem = self.problem.clone();
        problem.spec = (self.problem.spec_of(&format!("{folder}/"))?).map(Cow::into_owned);
        if let Some(rules) = self.folder_rules.get(folder) {
            problem.rules = rules.clone();
        }
        Ok(problem)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Input, Package, Test, parse_spec};

    fn package(groups: &str, tests: &[&str]) -> Package {
        let mut package = Package::default();
        package.problem.spec = Some(parse_spec("", &format!("n: 1..99\n{groups}")).unwrap());
        let test = |name: &&str| Test::new(name.to_string(), Input::File(name.into()));
        package.tests = tests.iter().map(test).collect();
        package
    }

    const GROUPS: &str = "group small { require n <= 9 }\ngroup full {}";

    #[test]
    fn a_group_binds_the_tests_at_any_depth_of_its_folder() {
        let problem = package(GROUPS, &[]).problem;
        for (test, group) in [
            ("secret/small/1", Some("small")),
            ("secret/small/deep/1", Some("small")),
            ("secret/small", None),
            ("secret/smaller/1", None),
            ("secret/other/small/1", None),
            ("sample/small/1", None),
        ] {
            assert_eq!(problem.spec_of(test).unwrap().unwrap().group(), group);
        }
    }

    #[test]
    fn new_tests_go_to_the_widest_folder() {
        let tests = ["sample/1", "secret/full/1", "secret/small/1"];
        assert_eq!(package(GROUPS, &tests).group_for_new_tests(), "secret/full");
        assert_eq!(package("", &tests).group_for_new_tests(), "secret/small");
        let loose = package("", &["secret/1", "secret/g/1"]);
        assert_eq!(loose.group_for_new_tests(), "secret");
    }

    #[test]
    fn groups_and_folders_must_match_if_the_spec_has_groups() {
        let tests = ["secret/full/1", "secret/smal/1"];
        let found = package(GROUPS, &tests).unmatched_groups();
        assert_eq!(found.len(), 2);
        assert!(found[0].contains("`small` binds no test"));
        assert!(found[1].starts_with("secret/smal is held to no group"));
        assert!(package("", &tests).unmatched_groups().is_empty());
    }

    #[test]
    fn keeping_to_a_group_takes_its_conditions_arguments_and_tests() {
        let mut package = package(GROUPS, &["secret/full/1", "secret/small/1"]);
        let rules = package.folder_rules.entry("secret/small".into());
        rules.or_default().checker_args = vec!["lax".into()];
        assert!(package.keep_to_group("tiny").is_err());
        package.keep_to_group("small").unwrap();
        assert_eq!(package.problem.spec.unwrap().group(), Some("small"));
        assert_eq!(package.problem.rules.checker_args, ["lax"]);
        assert_eq!(package.tests.len(), 1);
    }
}
