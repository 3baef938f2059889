//! What a submission's own comments expect of it: DOMjudge's `@EXPECTED_RESULTS@` and
//! `@EXPECTED_SCORE@`, and the `@EXPECTED_GRADES@` of Kattis's olympiad tools.

use std::path::Path;

use hackwood_checker::Verdict;

use crate::formats::folder::Folder;
use crate::problem::expectation::{AC, RTE, TLE, WA};
use crate::problem::{Rule, Scoring};
use crate::{Error, files};

/// The rest of the line after each tag, where there is one.
#[derive(Default)]
pub(super) struct Comments {
    results: Option<String>,
    score: Option<String>,
    grades: Option<String>,
}

/// Whether some submission states its score, as only those for DOMjudge do.
pub(super) fn state_a_score(folder: &Folder) -> Result<bool, Error> {
    for group in folder
        .list("submissions")?
        .iter()
        .filter(|path| path.is_dir())
    {
        let paths = folder.list(folder.name_of(group))?;
        let mut comments = paths.iter().flat_map(|path| Comments::read(folder, path));
        if comments.any(|comments| comments.stated_score().is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn verdicts(word: &str) -> &'static [Verdict] {
    match &*word.to_uppercase().replace('_', "-") {
        "AC" | "CORRECT" | "ACCEPTED" => AC,
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => WA,
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => TLE,
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => RTE,
        "OUTPUT-LIMIT" => &[Verdict::OutputLimit],
        "COMPILER-ERROR" => &[Verdict::CompileError],
        _ => &[],
    }
}

impl Comments {
    /// Those of a submission, which is a file or a folder.
    pub(super) fn read(folder: &Folder, path: &Path) -> Result<Comments, Error> {
        let mut comments = Comments::default();
        for file in folder.files_below(path)? {
            comments.add(&String::from_utf8_lossy(&files::read_text(&file)?));
        }
        Ok(comments)
    }

    fn add(&mut self, source: &str) {
        for (tag, slot) in [
            ("@EXPECTED_RESULTS@:", &mut self.results),
            ("@EXPECTED_SCORE@:", &mut self.score),
            ("@EXPECTED_GRADES@", &mut self.grades),
        ] {
            let rest = source
                .split_once(tag)
                .and_then(|(_, rest)| rest.lines().next());
            *slot = slot.take().or(rest.map(String::from));
        }
    }

    fn stated_score(&self) -> Option<f64> {
        let score = self.score.as_ref()?.split_whitespace().next()?.parse().ok();
        score.filter(|score: &f64| score.is_finite())
    }

    /// The verdict is one of those listed. DOMjudge takes verdicts after either of its tags.
    pub(super) fn results(&self) -> Option<Rule> {
        let words = self
            .results
            .as_ref()
            .or(self.score.as_ref())?
            .split([',', ' ', '\t']);
        match &Vec::from_iter(words.flat_map(verdicts).copied())[..] {
            [] => None,
            some if some.contains(&Verdict::Accepted) => Some(Rule::new(&[some], &[])),
            some => Some(Rule::new(&[], &[some])),
        }
    }

    /// The rules for the total score, and for the verdict in each subtask.
    pub(super) fn points(&self, scoring: Option<&Scoring>) -> Result<Vec<Rule>, String> {
        let mut rules = Vec::from_iter(self.stated_score().map(|score| Rule {
            score: Some([score; 2]),
            ..Rule::default()
        }));
        let Some((line, scoring)) = self.grades.as_ref().zip(scoring) else {
            return Ok(rules);
        };
        let words = line
            .split([':', ',', ' ', '\t'])
            .filter(|word| !word.is_empty());
        let grades: Vec<_> = words
            .map(verdicts)
            .take_while(|some| !some.is_empty())
            .collect();
        let names = scoring.groups.iter().map(|group| &*group.name);
        let is_subtask = |name: &&str| {
            name.strip_prefix("secret/")
                .is_some_and(|rest| !rest.contains('/'))
        };
        let mut subtasks: Vec<&str> = names.filter(is_subtask).collect();
        alphanumeric_sort::sort_str_slice(&mut subtasks);
        if grades.len() != subtasks.len() {
            let (grades, subtasks) = (grades.len(), subtasks.len());
            return Err(format!(
                "@EXPECTED_GRADES@ needs a verdict for each of {subtasks} subtasks, and has {grades}"
            ));
        }
        rules.extend(subtasks.into_iter().zip(grades).map(|(name, grade)| Rule {
            tests: Some(name.into()),
            grade: grade.to_vec(),
            ..Rule::default()
        }));
        Ok(rules)
    }
}
