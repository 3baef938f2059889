//! A package's submissions, and what their folders, `submissions.yaml` and their own comments
//! expect of them.

use std::collections::BTreeMap;
use std::path::Path;

use hackwood_checker::Verdict;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::comments::Comments;
use super::programs::Programs;
use super::scoring::Dialect;
use super::settings::read_yaml;
use crate::Error;
use crate::problem::expectation::{AC, RTE, TLE, WA};
use crate::problem::{Glob, Pace, Package, Rule, Submission};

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
    score: Option<Value>,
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
    dialect: Option<Dialect>,
    package: &mut Package,
) -> Result<(), Error> {
    let folder = programs.folder;
    let entries: BTreeMap<String, Entry> = read_yaml(folder, Path::new(FILE), &Default::default())?;
    let folder_rule =
        |name: &str| scored_folder_rule(dialect, name).or(folder_rule(is_legacy, name));
    let mut patterns = Vec::new();
    for (pattern, entry) in &entries {
        let mistake = |cause| folder.mistake(FILE, format!("`{pattern}`: {cause}"));
        let rules = entry.rules(folder_rule(pattern)).map_err(mistake)?;
        patterns.push((Glob::new(pattern).map_err(mistake)?, entry, rules));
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
                folder_rule(&group_name).filter(|_| !entries.contains_key(&*group_name));
            let comments = Comments::read(folder, &path)?;
            let mut rules = Vec::from_iter(comments.results().filter(|_| is_legacy).or(by_folder));
            match comments.points(package.scoring.as_ref()) {
                Ok(more) => rules.extend(more),
                Err(cause) => package
                    .oddities
                    .push(format!("submissions/{name}: {cause}")),
            }
            for (_, entry, own) in patterns.iter().filter(|(glob, ..)| glob.matches(&name)) {
                rules.extend(own.iter().cloned());
                tool.options.language = entry.language.clone().or(tool.options.language);
                tool.options.entrypoint = entry.entrypoint.clone().or(tool.options.entrypoint);
                models.extend(entry.model_solution.then(|| name.clone()));
            }
            if rules.is_empty() && dialect.is_some() {
                let why = "its folder is not a known one, and it states no score";
                package
                    .unchecked
                    .push(format!("nothing is expected of {name}: {why}"));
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
    package.choose_reference(|submission| match models.is_empty() {
        true => submission.name.starts_with("accepted/"),
        false => models.contains(&submission.name),
    });
    Ok(())
}

fn folder_rule(is_legacy: bool, name: &str) -> Option<Rule> {
    Some(match (is_legacy, name) {
        (_, "accepted") => Rule::new(&[AC], &[]),
        (_, "rejected" | "partially_accepted") => Rule::new(&[], &[WA, TLE, RTE]),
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

/// What a folder means in a problem with points. Under the legacy graders it names the verdict of
/// the whole problem, and the subtasks may each fail in their own way.
fn scored_folder_rule(dialect: Option<Dialect>, name: &str) -> Option<Rule> {
    let graded = |verdicts: &[Verdict]| Rule {
        grade: verdicts.to_vec(),
        ..Rule::default()
    };
    Some(match (dialect?, name) {
        (_, "partially_accepted") => Rule {
            partial: true,
            ..Rule::default()
        },
        (Dialect::Legacy, "wrong_answer") => graded(WA),
        (Dialect::Legacy, "run_time_error") => graded(RTE),
        (Dialect::Legacy, "time_limit_exceeded") => Rule {
            grade: TLE.to_vec(),
            ..Rule::new(&[], &[TLE])
        },
        _ => return None,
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
        if let Some(score) = &self.score {
            let number = |value| super::settings::scalar(value)?.parse::<f64>().ok();
            let ends = match score.as_array().map(Vec::as_slice) {
                Some([least, most]) => number(least).zip(number(most)),
                _ => number(score).map(|score| (score, score)),
            };
            let (least, most) = ends.ok_or("score must be a number, or a list of two")?;
            rule.score = Some([least, most]);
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
