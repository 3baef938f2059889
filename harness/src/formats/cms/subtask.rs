//! What `gen/GEN` and `gen/cases.gen` both describe: subtasks, and how their tests are made.

use std::ops::Range;

const MOST_SUBTASKS: usize = 200;
const MOST_TESTS: usize = 10_000;

/// A program by its path in the task, and its arguments.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Call {
    /// With none, the task's one generator or validator is meant.
    pub(super) program: Option<String>,
    pub(super) args: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Case {
    Copy(String),
    Run(Call),
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Subtask {
    /// Empty for the one subtask of a task that declares none.
    pub(super) name: String,
    pub(super) points: f64,
    /// Its own tests, by their numbers.
    pub(super) tests: Range<usize>,
    /// The names of the subtasks whose tests count for it too. `*` stands for all.
    pub(super) includes: Vec<String>,
    pub(super) validator: Option<Call>,
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    pub(super) subtasks: Vec<Subtask>,
    pub(super) cases: Vec<Case>,
}

impl Listing {
    pub(super) fn start_subtask(&mut self, name: String, points: &str) -> Result<(), String> {
        let points = points.parse().ok().filter(|it| (0.0..=1e9).contains(it));
        if self.subtasks.len() == MOST_SUBTASKS {
            return Err(format!("a task may have up to {MOST_SUBTASKS} subtasks"));
        }
        self.subtasks.push(Subtask {
            name,
            points: points.ok_or("a subtask needs its points, such as 20")?,
            tests: self.cases.len()..self.cases.len(),
            ..Subtask::default()
        });
        Ok(())
    }

    pub(super) fn current(&mut self) -> Result<&mut Subtask, String> {
        let current = self.subtasks.last_mut();
        current.ok_or_else(|| "this line must come after the start of a subtask".into())
    }

    pub(super) fn add(&mut self, case: Case) -> Result<(), String> {
        if self.cases.len() == MOST_TESTS {
            return Err(format!("a task may have up to {MOST_TESTS} tests"));
        }
        self.current()?.tests.end += 1;
        self.cases.push(case);
        Ok(())
    }

    /// Names must be unique, and those that are used must exist.
    pub(super) fn check_names(&self) -> Result<(), String> {
        let count = |name: &str| self.subtasks.iter().filter(|it| it.name == name).count();
        for subtask in &self.subtasks {
            if count(&subtask.name) > 1 {
                return Err(format!("two subtasks are called {}", subtask.name));
            }
            if let Some(name) = (subtask.includes.iter()).find(|it| *it != "*" && count(it) == 0) {
                return Err(format!("STDEP names {name}, but no subtask is called that"));
            }
        }
        Ok(())
    }
}

/// The tests that count for the subtask at this place, in order: its own, those of the subtasks
/// that it includes, and so on.
pub(super) fn tests_of(subtasks: &[Subtask], place: usize) -> Vec<usize> {
    let (mut reached, mut pending) = (vec![false; subtasks.len()], vec![place]);
    reached[place] = true;
    while let Some(next) = pending.pop() {
        for (other, subtask) in subtasks.iter().enumerate() {
            let is_named = |name: &String| name == "*" || *name == subtask.name;
            if !reached[other] && subtasks[next].includes.iter().any(is_named) {
                reached[other] = true;
                pending.push(other);
            }
        }
    }
    let counted = subtasks.iter().zip(reached).filter(|(_, reached)| *reached);
    counted.flat_map(|(it, _)| it.tests.clone()).collect()
}

/// Gives each line to `read`, and adds the line's number to its complaint.
pub(super) fn each_line(
    text: &str,
    mut read: impl FnMut(&str) -> Result<(), String>,
) -> Result<(), String> {
    let mut lines = text.lines().zip(1..);
    lines.try_for_each(|(line, number)| read(line).map_err(|why| format!("line {number}: {why}")))
}

pub(super) fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}
