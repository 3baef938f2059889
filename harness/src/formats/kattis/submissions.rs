//! A package's submissions, and what their folders, `submissions.yaml` and their own comments
//! expect of them.

use std::collections::BTreeMap;
use std::path::Path;

use hackwood_checker::Verdict;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::programs::Programs;
use super::settings::read_yaml;
use crate::problem::expectation::{AC, RTE, TLE, WA};
use crate::problem::{Glob, Pace, Package, Rule, Submission};
use crate::{Error, files};

const FILE: &str = "submissions/submissions.yaml";

/// What `submissions.yaml` says of some submissions, or within that, of some tests.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    language: Option<String>,
    entrypoint: Option<String>,
    #[serde(rename = "authors")]
    _authors: Option<IgnoredAny>,
    model_solution: bool,
    permitted: Option<Vec<Class>>,
    required: Option<Vec<Class>>,
    score: Option<IgnoredAny>,
    message: Option<String>,
    use_for_time_limit: Option<Value>,
    #[serde(flatten)]
    groups: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Class {
    Ac,
    Wa,
    Tle,
    Rte,
}

pub(super) fn read(
    programs: &Programs,
    is_legacy: bool,
    package: &mut Package,
) -> Result<(), Error> {
    let folder = programs.folder;
    let entries: BTreeMap<String, Entry> = read_yaml(folder, Path::new(FILE), &Default::default())?;
    let mut patterns = Vec::new();
    for (pattern, entry) in &entries {
        let mistake = |cause| folder.mistake(FILE, format!("`{pattern}`: {cause}"));
        let rules = entry
            .rules(folder_rule(is_legacy, pattern))
            .map_err(mistake)?;
        patterns.push((Glob::new(pattern).map_err(mistake)?, entry, rules));
        if entry.score.is_some() {
            package
                .unchecked
                .push(format!("{FILE}: the score of `{pattern}` is not checked"));
        }
    }

    let mut models = Vec::new();
    for group in folder.list("submissions")? {
        let group_name = group.file_name().unwrap_or_default().to_string_lossy();
        if !group.is_dir() {
            if group_name != "submissions.yaml" {
                package.unchecked.push(format!(
                    "submissions/{group_name} is not in a folder such as accepted/"
                ));
            }
            continue;
        }
        for path in folder.list(Path::new("submissions").join(&*group_name))? {
            let name = format!(
                "{group_name}/{}",
                path.file_name().unwrap_or_default().display()
            );
            let mut tool = match programs.tool(&path) {
                Ok(tool) => tool,
                Err(error) => {
                    package.unchecked.push(error.to_string());
                    continue;
                }
            };
            // An entry with the folder's very name takes the place of the folder's rule.
            let by_folder =
                folder_rule(is_legacy, &group_name).filter(|_| !entries.contains_key(&*group_name));
            let mut rules = Vec::from_iter(comment_rule(is_legacy, &path)?.or(by_folder));
            for (_, entry, own) in patterns.iter().filter(|(glob, ..)| glob.matches(&name)) {
                rules.extend(own.iter().cloned());
                tool.options.language = entry.language.clone().or(tool.options.language);
                tool.options.entrypoint = entry.entrypoint.clone().or(tool.options.entrypoint);
                models.extend(entry.model_solution.then(|| name.clone()));
            }
            package.submissions.push(Submission { name, tool, rules });
        }
    }
    for (pattern, (glob, ..)) in entries.keys().zip(&patterns) {
        if !package
            .submissions
            .iter()
            .any(|submission| glob.matches(&submission.name))
        {
            package
                .oddities
                .push(format!("{FILE}: `{pattern}` matches no submission"));
        }
    }
    package.choose_reference(|submission| models.contains(&submission.name));
    Ok(())
}

fn folder_rule(is_legacy: bool, name: &str) -> Option<Rule> {
    Some(match (is_legacy, name) {
        (_, "accepted") => Rule::new(&[AC], &[]),
        (_, "rejected") => Rule::new(&[], &[WA, TLE, RTE]),
        (_, "brute_force") => Rule::new(&[AC, TLE, RTE], &[TLE, RTE]),
        (true, "wrong_answer") => Rule::new(&[AC, WA], &[WA]).untimed(),
        (true, "time_limit_exceeded") => Rule::new(&[AC, WA, TLE], &[TLE]),
        (true, "run_time_error") => Rule::new(&[], &[RTE]),
        (_, "wrong_answer") => Rule::new(&[AC, WA], &[WA]),
        (_, "time_limit_exceeded") => Rule::new(&[AC, TLE], &[TLE]),
        (_, "run_time_error") => Rule::new(&[AC, RTE], &[RTE]),
        _ => return None,
    })
}

/// DOMjudge's `@EXPECTED_RESULTS@: A, B` in a source of a legacy package: the verdict is one of these.
fn comment_rule(is_legacy: bool, path: &Path) -> Result<Option<Rule>, Error> {
    if !is_legacy || !path.is_file() {
        return Ok(None);
    }
    let source = files::read_text(path)?;
    let source = String::from_utf8_lossy(&source);
    let Some((_, rest)) = source.split_once("@EXPECTED_RESULTS@:") else {
        return Ok(None);
    };
    let words = rest.lines().next().unwrap_or_default().split([',', ' ']);
    let verdicts = words.flat_map(|word| match word {
        "CORRECT" | "ACCEPTED" => AC,
        "WRONG-ANSWER" | "WRONG_ANSWER" | "NO-OUTPUT" => WA,
        "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => TLE,
        "RUN-ERROR" | "RUN_TIME_ERROR" => RTE,
        "OUTPUT-LIMIT" => &[Verdict::OutputLimit],
        "COMPILER-ERROR" => &[Verdict::CompileError],
        _ => &[],
    });
    let verdicts: Vec<_> = verdicts.copied().collect();
    Ok(match verdicts.as_slice() {
        [] => None,
        some if some.contains(&Verdict::Accepted) => Some(Rule::new(&[some], &[])),
        some => Some(Rule::new(&[], &[some])),
    })
}

impl Entry {
    /// The rule for all tests, which starts from `usual`, and one for each group.
    fn rules(&self, usual: Option<Rule>) -> Result<Vec<Rule>, String> {
        let mut rules = vec![self.rule(usual.unwrap_or_default())?];
        for (tests, group) in &self.groups {
            Glob::new(tests)?;
            let entry = Entry::deserialize(group)
                .ok()
                .filter(|entry| entry.groups.is_empty());
            let entry = entry.ok_or_else(|| {
                format!("`{tests}` is neither a known key nor a group of tests with known keys")
            })?;
            let rule = entry.rule(Rule::default())?;
            rules.push(Rule {
                tests: Some(tests.clone()),
                ..rule
            });
        }
        rules.retain(|rule| {
            *rule
                != Rule {
                    tests: rule.tests.clone(),
                    ..Rule::default()
                }
        });
        Ok(rules)
    }

    fn rule(&self, mut rule: Rule) -> Result<Rule, String> {
        for (classes, verdicts) in [
            (&self.permitted, &mut rule.permitted),
            (&self.required, &mut rule.required),
        ] {
            match classes.as_deref() {
                None => {}
                Some([]) => return Err("a list of verdicts may not be empty".into()),
                Some(classes) => {
                    *verdicts = classes.iter().flat_map(Class::verdicts).copied().collect()
                }
            }
        }
        rule.message = self.message.clone().filter(|message| !message.is_empty());
        let choice = self
            .use_for_time_limit
            .as_ref()
            .and_then(super::settings::scalar);
        rule.pace = match choice.map(|word| word.to_lowercase()).as_deref() {
            None | Some("true") => rule.implied_pace(),
            Some("false") => None,
            Some("lower") => {
                if rule.permitted.is_empty() {
                    rule.permitted = [AC, WA, RTE].concat();
                }
                Some(Pace::Fast)
            }
            Some("upper") => {
                rule.required = TLE.to_vec();
                Some(Pace::Slow)
            }
            Some(_) => return Err("use_for_time_limit must be true, false, lower or upper".into()),
        };
        Ok(rule)
    }
}

impl Class {
    fn verdicts(&self) -> &'static [Verdict] {
        match self {
            Class::Ac => AC,
            Class::Wa => WA,
            Class::Tle => TLE,
            Class::Rte => RTE,
        }
    }
}
