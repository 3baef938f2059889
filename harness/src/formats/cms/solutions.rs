//! The solutions in `sol/`, their graders, and the `@check-…` comments that say how they must fare.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use hackwood_checker::{Addition, Source, Verdict};

use super::programs::{Found, Programs, rank, text_of};
use super::settings::Settings;
use super::subtask::{Subtask, tests_of};
use crate::problem::expectation::{AC, MLE, RTE, TLE, WA};
use crate::problem::{Aggregation, Group, Rule, Submission};
use crate::{Error, Package};

const OFFICIAL: [&str; 2] = ["solution", "soluzione"];
const GRADERS: [&str; 2] = ["grader", "stub"];
/// The endings of graders, and the language of each.
const GRADER_LANGUAGES: [(&str, &str); 7] = [
    ("c", "c"),
    ("cpp", "cpp"),
    ("cc", "cpp"),
    ("go", "go"),
    ("java", "java"),
    ("py", "python3"),
    ("rs", "rust"),
];

fn stem(path: &Path) -> &str {
    path.file_stem()
        .and_then(|it| it.to_str())
        .unwrap_or_default()
}

/// The solution that gives the answers.
pub(super) fn official(programs: &Programs) -> Result<Option<Source>, Error> {
    Ok(match programs.find(&["sol"], &OFFICIAL)? {
        Found::Source(tool) => Some(tool.source),
        _ => None,
    })
}

/// Whether the official solution, a grader or a header names the usual files. In old tasks the official
/// solution was only run to make the answers, with its standard streams redirected.
pub(super) fn official_names_files(programs: &Programs) -> Result<bool, Error> {
    for path in programs.files_in("sol")? {
        if OFFICIAL.contains(&stem(&path)) || GRADERS.contains(&stem(&path)) || is_header(&path) {
            let text = text_of(&path)?;
            if text.contains("input.txt") || text.contains("output.txt") {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension() == Some(ending.as_ref())
}

fn is_header(path: &Path) -> bool {
    has_ending(path, "h") || has_ending(path, "hpp")
}

pub(super) fn read_graders(
    programs: &Programs,
    settings: &Settings,
    package: &mut Package,
) -> Result<(), Error> {
    let rules = &mut package.problem.solution_rules;
    rules.defines = vec!["EVAL".into()];
    let files = programs.files_in("sol")?;
    let beside = |path: &PathBuf| (path.file_name().unwrap_or_default().into(), path.clone());
    let headers = files.iter().filter(|it| is_header(it));
    for path in files.iter().filter(|it| GRADERS.contains(&stem(it))) {
        let mut languages = GRADER_LANGUAGES.iter();
        let Some(&(_, language)) = languages.find(|it| has_ending(path, it.0)) else {
            continue;
        };
        let mut addition = Addition::default();
        addition.language = Some(language.into());
        addition.files = headers.clone().chain([path]).map(beside).collect();
        addition.drivers = vec![stem(path).into()];
        // A grader in Python imports the solution by the task's name.
        if language == "python3" {
            let folder_name = stem(programs.folder.real());
            addition.program_name = settings.name.clone().or(Some(folder_name.into()));
        }
        rules.additions.push(addition);
    }
    Ok(())
}

pub(super) fn read(
    programs: &Programs,
    official: Option<Source>,
    subtasks: &[Subtask],
    package: &mut Package,
) -> Result<(), Error> {
    let is_official = |path: &PathBuf| official == Some(Source::File(path.clone()));
    // A template is the empty solution that contestants start from. `NAMElib.pas` is part of a grader.
    let is_solution = |path: &PathBuf| {
        let is_aid = GRADERS.contains(&stem(path)) || stem(path).starts_with("template");
        rank(path).is_some() && !is_aid && !path.to_string_lossy().ends_with("lib.pas")
    };
    let mut paths = programs.files_in("sol")?;
    paths.retain(|path| is_official(path) || is_solution(path));
    paths.sort_by_key(|path| !is_official(path));
    let mut seen = BTreeSet::new();
    for path in paths {
        // The official solution is often a link to one of the others.
        let real = dunce::canonicalize(&path).map_err(Error::file(&path))?;
        let is_new = seen.insert((real, path.extension().map(ToOwned::to_owned)));
        let (true, Found::Source(tool)) = (is_new, programs.at(&path)?) else {
            continue;
        };
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let (mut rules, doubts) = checks(&text_of(&path)?, subtasks, package);
        package
            .oddities
            .extend(doubts.iter().map(|it| format!("{name}: {it}")));
        if is_official(&path) {
            rules.retain(|rule| rule.permitted != AC);
            rules.insert(0, Rule::new(&[AC], &[]));
        } else if rules.is_empty() {
            rules.push(Rule::new(
                &[AC, WA, TLE, RTE, &[Verdict::CompileError]],
                &[],
            ));
        }
        package.submissions.push(Submission {
            name,
            tool: *tool,
            rules,
        });
    }
    package.choose_reference(|it| Some(&it.tool.source) == official.as_ref());
    Ok(())
}

/// What a check demands of a subtask's tests. The format asks for no margin around the time limit.
fn rule_of(check: &str) -> Option<Rule> {
    let rule = match check {
        "accepted" => Rule::new(&[AC], &[]),
        "partial-score" => Rule::new(&[AC, WA], &[WA]),
        "wrong-answer" => Rule::new(&[], &[WA]),
        "time-limit-exceeded" | "wall-time-limit-exceeded" => Rule::new(&[], &[TLE]),
        "memory-limit-exceeded" => Rule::new(&[], &[MLE]),
        "runtime-error" => Rule::new(&[], &[RTE]),
        "zero" => Rule::new(&[], &[WA, TLE, RTE]),
        _ => return None,
    };
    Some(rule.untimed())
}

/// The rules in comments such as `@check-accepted: samples small*`, and what is wrong with them.
fn checks(source: &str, subtasks: &[Subtask], package: &Package) -> (Vec<Rule>, Vec<String>) {
    let (mut demands, mut doubts) = (BTreeSet::new(), Vec::new());
    for (_, text) in source.lines().filter_map(|line| line.split_once("@check-")) {
        let (check, patterns) = text.split_once(':').unwrap_or((text, ""));
        if rule_of(check).is_none() {
            doubts.push(format!("@check-{check:.40} is unknown, and has no effect"));
            continue;
        }
        for pattern in patterns.split_whitespace().filter(|&it| it != "*/") {
            let places = (0..subtasks.len()).filter(|&it| matches(pattern, &subtasks[it].name));
            let places = Vec::from_iter(places);
            if places.is_empty() && !subtasks.is_empty() {
                doubts.push(format!(
                    "@check-{check} names {pattern:.40}, which is no subtask"
                ));
            }
            demands.extend(places.into_iter().map(|place| (place, check)));
        }
    }
    let all_accepted = BTreeSet::from_iter((0..subtasks.len()).map(|place| (place, "accepted")));
    if !demands.is_empty() && demands == all_accepted {
        return (Vec::from_iter(rule_of("accepted")), doubts);
    }
    let rules = demands.into_iter().filter_map(|(place, check)| {
        let (mut rule, name) = (rule_of(check)?, &subtasks[place].name);
        let mut groups = package.scoring.iter().flat_map(|scoring| &scoring.groups);
        let group = groups.find(|group| group.listed && group.name == *name);
        rule.score = group.and_then(|group| score_of(check, group));
        let names = tests_of(subtasks, place)
            .into_iter()
            .map(|it| package.tests[it].name.clone());
        Some(match name.is_empty() {
            true => rule,
            false => rule.only_for(name.clone(), names),
        })
    });
    (rules.collect(), doubts)
}

/// A partial score and no score are both WA. Where the worst test decides, the points tell them apart.
fn score_of(check: &str, group: &Group) -> Option<[f64; 2]> {
    // A rule finds its group by a pattern, in which these letters are special.
    let is_plain = !group.name.contains(['*', '{', '}']);
    let most = group.most_score.filter(|&most| most >= 1.0 && is_plain)?;
    match (check, &group.aggregation) {
        ("zero" | "wrong-answer", Aggregation::Min) => Some([0.0, 0.0]),
        ("partial-score", _) => Some([0.01, most]),
        _ => None,
    }
}

/// In a pattern, only `*` and `?` are special.
fn matches(pattern: &str, name: &str) -> bool {
    let mut glob = String::new();
    for letter in pattern.chars() {
        match letter {
            '*' if glob.ends_with('*') => {}
            '[' | ']' | '{' | '}' | '\\' => glob.extend(['\\', letter]),
            _ => glob.push(letter),
        }
    }
    let built = GlobBuilder::new(&glob).backslash_escape(true).build();
    built.is_ok_and(|glob| glob.compile_matcher().is_match(name))
}

#[cfg(test)]
mod tests {
    use super::super::gen_file;
    use super::*;
    use crate::{Input, Test};

    fn read(source: &str) -> (Vec<Rule>, Vec<String>) {
        let text = "#ST: 1\n#STNAME: n[1]\n0\n#ST: 2\n#STNAME: n2\n#STDEP: n[1]\n1\n#ST: 3\n2";
        let tests = ["a", "b", "c"].map(|name| Test::new(name.into(), Input::File(name.into())));
        let package = Package {
            tests: tests.into(),
            ..Package::default()
        };
        checks(source, &gen_file::parse(text).unwrap().subtasks, &package)
    }

    #[test]
    fn a_check_covers_the_tests_of_each_subtask_that_it_names() {
        let (rules, doubts) = read("// @check-accepted: n[1]\n/* @check-wrong-answer: n? large */");
        let scope = |rule: &Rule| ["a", "b", "c"].map(rule.scope());
        assert_eq!(
            Vec::from_iter(rules.iter().map(|it| (it.required.as_slice(), scope(it)))),
            [(&[][..], [true, false, false]), (WA, [true, true, false])]
        );
        assert_eq!(
            doubts,
            ["@check-wrong-answer names large, which is no subtask"]
        );
    }

    #[test]
    fn only_a_check_of_every_subtask_makes_an_accepted_solution() {
        assert!(read("# @check-accepted: *").0[0].is_all_accepted());
        assert!(!read("# @check-accepted: n*").0[0].is_all_accepted());
        assert_eq!(read("# @check-fast: *").1.len(), 1);
    }
}
