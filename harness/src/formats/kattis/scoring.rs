//! How a scoring problem gives points: by the legacy format's graders, by DOMjudge's reading of the
//! same keys, or by the aggregation of 2025-09.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::programs::Programs;
use super::settings::{Settings, Words, scalar};
use crate::problem::{Aggregation, Group, GroupVerdict, Member, Scoring};
use crate::{Error, Package, Test};

/// The keys of a group's settings that bear on its score.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Keys {
    on_reject: Option<Text>,
    grading: Option<Text>,
    grader_flags: Option<Words>,
    accept_score: Option<Text>,
    reject_score: Option<Text>,
    range: Option<Words>,
    max_score: Option<Text>,
    score_aggregation: Option<Text>,
    require_pass: Option<Words>,
    /// Drafts of the later format had this in place of the three keys above it.
    scoring: Option<DraftKeys>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct DraftKeys {
    score: Option<Text>,
    aggregation: Option<Text>,
    require_pass: Option<Words>,
}

/// A word or a number, in quotes or not.
#[derive(Clone)]
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
        let text = scalar(&Value::deserialize(deserializer)?);
        text.map(Text)
            .ok_or(serde::de::Error::custom("expected a word or a number"))
    }
}

/// Whose rules a package follows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Legacy,
    /// Nothing is inherited, and `accept_score` is for a whole group.
    Domjudge,
    Later,
}

/// A folder of `data/`, or that folder itself.
pub(super) struct Level {
    /// Such as `secret/small`; empty for `data/`.
    pub(super) name: String,
    /// Its file of settings, if it has one.
    pub(super) file: Option<PathBuf>,
    pub(super) keys: Keys,
}

/// The file with a mistake, and the cause.
type Mistake = (PathBuf, String);

impl Keys {
    fn is_legacy(&self) -> bool {
        let texts = [&self.on_reject, &self.grading, &self.accept_score];
        texts.iter().any(|key| key.is_some()) || self.grader_flags.is_some() || self.range.is_some()
    }

    fn is_later(&self) -> bool {
        self.max_score.is_some() || self.score_aggregation.is_some() || self.scoring.is_some()
    }

    /// Fills in the keys of a `testdata.yaml` that are absent.
    pub(super) fn inherit(&mut self, outer: &Keys) {
        fn fill<T: Clone>(own: &mut Option<T>, outer: &Option<T>) {
            *own = own.take().or(outer.clone());
        }
        fill(&mut self.on_reject, &outer.on_reject);
        fill(&mut self.grading, &outer.grading);
        fill(&mut self.grader_flags, &outer.grader_flags);
        fill(&mut self.accept_score, &outer.accept_score);
        fill(&mut self.reject_score, &outer.reject_score);
        fill(&mut self.range, &outer.range);
        fill(&mut self.scoring, &outer.scoring);
    }
}

impl Dialect {
    /// Drafts of the later format kept the legacy keys. An exported package has both kinds.
    pub(super) fn of(is_legacy: bool, is_domjudge: bool, levels: &[Level]) -> Dialect {
        let uses = |keys: fn(&Keys) -> bool| levels.iter().any(|level| keys(&level.keys));
        if !is_legacy && (uses(Keys::is_later) || !uses(Keys::is_legacy)) {
            Dialect::Later
        } else if is_domjudge {
            Dialect::Domjudge
        } else {
            Dialect::Legacy
        }
    }
}

/// The folders that hold these tests, each before those inside it.
pub(super) fn folders(tests: &[Test]) -> Vec<String> {
    let mut seen = HashSet::new();
    let names = tests.iter().map(|test| &test.name);
    let around = names.flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
    let all = [""].into_iter().chain(around);
    all.filter(|folder| seen.insert(*folder))
        .map(String::from)
        .collect()
}

fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn number(key: &str, text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok();
    let number = number.filter(|number: &f64| number.is_finite());
    number.ok_or(format!("{key} must be a number, and is `{text}`"))
}

/// Gives a scoring problem its groups. `levels` are the [`folders`] of its tests.
///
/// Verdicts do not depend on the groups, so a mistake in them leaves the package usable.
pub(super) fn read(
    programs: &Programs,
    settings: &Settings,
    dialect: Dialect,
    levels: Vec<Level>,
    package: &mut Package,
) -> Result<(), Error> {
    let tests: Vec<&str> = package.tests.iter().map(|test| &*test.name).collect();
    let mut scoring = match groups(dialect, &tests, levels, settings.is("score")) {
        Ok(scoring) => scoring,
        Err((file, cause)) => {
            package.gaps.push(format!(
                "scores are not checked: {}: {cause}",
                file.display()
            ));
            return Ok(());
        }
    };
    scoring.minimizes = settings.minimizes();
    if scoring.needs_grader() {
        let [path] = &programs.folder.list("graders")?[..] else {
            let why =
                "scores are not checked: `grading: custom` needs exactly one program in graders/";
            package.gaps.push(why.into());
            return Ok(());
        };
        package.grader = Some(programs.tool(path)?);
    }
    package.scoring = Some(scoring);
    Ok(())
}

fn groups(
    dialect: Dialect,
    tests: &[&str],
    mut levels: Vec<Level>,
    checker_scores: bool,
) -> Result<Scoring, Mistake> {
    match dialect {
        Dialect::Legacy => {
            let mut inherited: HashMap<String, Keys> = HashMap::new();
            for level in &mut levels {
                if let Some(outer) = inherited.get(parent(&level.name)) {
                    level.keys.inherit(outer);
                }
                inherited.insert(level.name.clone(), level.keys.clone());
            }
        }
        Dialect::Domjudge => levels.retain(|level| level.file.is_some() || level.name != "sample"),
        Dialect::Later => levels.retain(|level| {
            // `export` gives every folder the legacy keys, and that does not make it a group.
            let has_own_keys = level.keys.is_later() || !level.keys.is_legacy();
            let is_group = |file: &PathBuf| has_own_keys || file.ends_with("test_group.yaml");
            let is_subtask =
                parent(&level.name) == "secret" && level.file.as_ref().is_some_and(is_group);
            is_subtask || !level.name.contains('/')
        }),
    }
    let mut groups = nest(&mut levels, tests, dialect);
    for (place, level) in levels.iter().enumerate() {
        let (earlier, rest) = groups.split_at_mut(place);
        let group = &mut rest[0];
        let outcome = match dialect {
            Dialect::Later => later(group, &level.keys, earlier),
            _ => legacy(group, &level.keys, dialect),
        };
        group.scored_by_checker |= checker_scores;
        let file = || {
            level
                .file
                .clone()
                .unwrap_or(format!("data/{}", level.name).into())
        };
        outcome.map_err(|cause| (file(), cause))?;
    }
    Ok(Scoring {
        groups,
        minimizes: false,
    })
}

/// A group for each level, with its members. The levels are put in the order of the groups.
fn nest(levels: &mut [Level], tests: &[&str], dialect: Dialect) -> Vec<Group> {
    // With this key a folder comes after all that it holds.
    let last_inside = |name: &str| {
        let parts = name.split('/').filter(|part| !part.is_empty());
        Vec::from_iter(parts.chain(["\u{10ffff}"]).map(String::from))
    };
    levels.sort_by_cached_key(|level| last_inside(&level.name));
    let places: HashMap<&str, usize> = (levels.iter().map(|level| &*level.name)).zip(0..).collect();
    let holder = |name: &str| {
        let mut around = std::iter::successors(Some(parent(name)), |inner| {
            let goes_on = !inner.is_empty() && dialect == Dialect::Later;
            goes_on.then(|| parent(inner))
        });
        around.find_map(|folder| places.get(folder).copied())
    };
    let of_test = |(index, name): (usize, &&str)| {
        let member = Member::Test {
            index,
            accepted: 0.0,
            rejected: 0.0,
        };
        // A folder `a` comes before a test `a.in`, and after `a-b.in`, as in a listing of the files.
        (format!("{name}.ans"), holder(name), member)
    };
    let of_group = |(place, level): (usize, &Level)| {
        let holder = holder(&level.name).filter(|_| !level.name.is_empty());
        (level.name.clone(), holder, Member::Group(place))
    };
    let mut members: Vec<_> = tests.iter().enumerate().map(of_test).collect();
    members.extend(levels.iter().enumerate().map(of_group));
    members.sort_by(|one, other| one.0.cmp(&other.0));

    let named = |level: &Level| Group {
        name: level.name.clone(),
        listed: !level.name.is_empty() && !parent(&level.name).contains('/'),
        ..Group::default()
    };
    let mut groups: Vec<Group> = levels.iter().map(named).collect();
    for (_, holder, member) in members {
        let Some(group) = holder.map(|place| &mut groups[place]) else {
            continue;
        };
        group.members.push(member);
        group.listed &= group.name != "secret" || matches!(member, Member::Test { .. });
    }
    groups
}

fn set_points(group: &mut Group, if_accepted: f64, if_rejected: f64) {
    for member in &mut group.members {
        if let Member::Test {
            accepted, rejected, ..
        } = member
        {
            (*accepted, *rejected) = (if_accepted, if_rejected);
        }
    }
}

fn word(key: &Option<Text>) -> Option<&str> {
    key.as_ref().map(|text| &*text.0)
}

fn legacy(group: &mut Group, keys: &Keys, dialect: Dialect) -> Result<(), String> {
    group.stops_at_failure = match word(&keys.on_reject) {
        None | Some("break" | "first_error") => true,
        Some("continue" | "grade" | "worst_error") => false,
        Some(other) => {
            return Err(format!(
                "on_reject must be break or continue, and is `{other}`"
            ));
        }
    };
    if let Some(Words(ends)) = &keys.range {
        let ends: Vec<f64> = ends.iter().map_while(|end| end.parse().ok()).collect();
        let [least, most] = ends[..] else {
            return Err("range must be two numbers, such as `0 100`".into());
        };
        [group.least_score, group.most_score] =
            [least, most].map(|end| end.is_finite().then_some(end));
    }
    let flags = keys.grader_flags.clone().unwrap_or_default().0;
    match word(&keys.grading) {
        None | Some("default") => default_grader(group, &flags)?,
        Some("custom") => group.aggregation = Aggregation::Grader(flags),
        Some(other) => {
            return Err(format!(
                "grading must be default or custom, and is `{other}`"
            ));
        }
    }
    let score = |key, text| word(text).map(|text| number(key, text)).transpose();
    let accepted = score("accept_score", &keys.accept_score)?;
    let rejected = score("reject_score", &keys.reject_score)?;
    if dialect == Dialect::Legacy {
        set_points(group, accepted.unwrap_or(1.0), rejected.unwrap_or(0.0));
        return Ok(());
    }
    group.verdict = GroupVerdict::FirstFailure;
    set_points(group, accepted.unwrap_or(0.0), 0.0);
    let holds_tests = matches!(group.members[..], [Member::Test { .. }, ..]);
    if let Some(points) = accepted.filter(|_| holds_tests && group.aggregation != Aggregation::Min)
    {
        group.aggregation = Aggregation::AllOrNothing(points);
    }
    Ok(())
}

fn default_grader(group: &mut Group, flags: &[String]) -> Result<(), String> {
    group.verdict = GroupVerdict::WorstFailure;
    for flag in flags {
        match flag.as_str() {
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Average,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "worst_error" | "no_errors" => group.verdict = GroupVerdict::WorstFailure,
            "first_error" => group.verdict = GroupVerdict::FirstFailure,
            "always_accept" => group.verdict = GroupVerdict::AlwaysAccepted,
            "accept_if_any_accepted" => group.accepts_any = true,
            // The default grader passes over other words.
            _ => {}
        }
    }
    if flags.iter().any(|flag| flag == "ignore_sample") {
        if group.members.len() > 2 {
            return Err(
                "ignore_sample is only for data/ itself, and this group has it too; \
                        give the group its own grader_flags"
                    .into(),
            );
        }
        group.aggregation = Aggregation::Last;
    }
    Ok(())
}

fn later(group: &mut Group, keys: &Keys, earlier: &[Group]) -> Result<(), String> {
    let draft = keys.scoring.clone().unwrap_or_default();
    let is_secret = group.name == "secret";
    match &*group.name {
        "" => {
            group.aggregation = Aggregation::Last;
            let secret = earlier.iter().find(|inner| inner.name == "secret");
            group.most_score = secret.and_then(|secret| secret.most_score);
            return Ok(());
        }
        "sample" => {
            (group.aggregation, group.most_score) = (Aggregation::AllOrNothing(0.0), Some(0.0));
            return Ok(());
        }
        _ => {}
    }
    group.least_score = Some(0.0);
    group.most_score = match word(&keys.max_score).or(word(&draft.score)) {
        None => is_secret.then_some(100.0),
        Some("unbounded") => None,
        Some(text) => Some(number("max_score", text)?),
    };
    let most = group.most_score.unwrap_or(0.0);
    let usual = if is_secret { "sum" } else { "pass-fail" };
    let chosen = word(&keys.score_aggregation).or(word(&draft.aggregation));
    let (aggregation, each) = match chosen.unwrap_or(usual) {
        "sum" => (Aggregation::Sum, most / group.members.len() as f64),
        "min" => (Aggregation::Min, most),
        "pass-fail" if group.most_score.is_none() => {
            return Err("the group needs its points, as in `max_score: 30`".into());
        }
        "pass-fail" => (Aggregation::AllOrNothing(most), 0.0),
        other => {
            return Err(format!(
                "score_aggregation must be pass-fail, sum or min, and is `{other}`"
            ));
        }
    };
    (group.aggregation, group.scored_by_checker) = (aggregation, group.most_score.is_none());
    set_points(group, each, 0.0);
    let required = keys.require_pass.clone().or(draft.require_pass);
    for name in required.unwrap_or_default().0 {
        let is_it = |other: &Group| other.name == name || other.name == format!("secret/{name}");
        let place = earlier.iter().position(is_it).ok_or_else(|| {
            format!(
                "require_pass names `{name}`, which is not `sample` or an earlier group with tests"
            )
        })?;
        group.requires.push(place);
    }
    Ok(())
}
