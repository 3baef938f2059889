//! What reports say about one run.

use hackwood_checker::{DiffLine, Verdict, printable};
use hackwood_generator::Spec;
use serde::{Deserialize, Serialize};

use crate::draw::Picture;
use crate::judge::Judgement;
use crate::problem::Award;

/// A run's verdict and cost.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The verdict.
    pub verdict: Verdict,
    /// User plus system time.
    pub cpu_ms: u64,
    /// Time on the clock.
    pub wall_ms: u64,
    /// Peak resident memory.
    pub memory_kib: u64,
    /// Why it failed, in a line; empty when accepted.
    pub detail: String,
    /// The checker's score, if it gave one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub award: Option<Award>,
}

impl Outcome {
    pub(crate) fn of(judgement: &Judgement) -> Outcome {
        let plain = Outcome::new(
            judgement.verdict,
            judgement.detail.clone(),
            &judgement.execution,
        );
        Outcome {
            award: judgement.award,
            ..plain
        }
    }

    pub(crate) fn new(
        verdict: Verdict,
        detail: String,
        execution: &hackwood_checker::Execution,
    ) -> Outcome {
        Outcome {
            verdict,
            cpu_ms: execution.cpu.as_millis() as u64,
            wall_ms: execution.wall.as_millis() as u64,
            memory_kib: execution.memory.0 / 1024,
            detail,
            award: None,
        }
    }
}

/// The result of `run`.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct RunReport {
    /// See [`FORMAT`](super::FORMAT).
    pub format: u32,
    /// The solution, as the user named it.
    pub solution: String,
    /// The compiler's message, for CE.
    pub compile_log: Option<String>,
    /// Verdict and cost. AC only says that the run ended normally, within the limits.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// What may explain a surprise.
    pub warnings: Vec<String>,
}

impl RunReport {
    pub(crate) fn of(solution: &crate::Tool, outcome: Outcome, warnings: Vec<String>) -> RunReport {
        RunReport {
            format: super::FORMAT,
            solution: solution.source.to_string(),
            compile_log: None,
            outcome,
            warnings,
        }
    }

    pub(crate) fn not_compiled(solution: &crate::Tool, log: String) -> RunReport {
        let outcome = Outcome {
            verdict: Verdict::CompileError,
            cpu_ms: 0,
            wall_ms: 0,
            memory_kib: 0,
            detail: String::new(),
            award: None,
        };
        RunReport {
            compile_log: Some(log),
            ..RunReport::of(solution, outcome, Vec::new())
        }
    }
}

/// What a person needs to see of a failed run.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The input.
    pub input: Excerpt,
    /// The answer, where one is known.
    pub expected: Option<Excerpt>,
    /// The solution's output.
    pub actual: Excerpt,
    /// What the solution wrote to standard error.
    pub stderr: Excerpt,
    /// The end of an interaction: the solution's lines after `> `, the interactor's after `< `.
    pub dialogue: Option<Excerpt>,
    /// The lines around the first difference.
    pub diff: Vec<DiffLine>,
    /// The input's first trees, where a spec finds some.
    #[serde(skip)]
    pub trees: Vec<Picture>,
}

impl Evidence {
    /// False where the dialogue is all that the solution said.
    pub fn shows_outputs(&self) -> bool {
        self.dialogue.is_none() || self.actual.bytes > 0
    }

    pub(crate) fn of(
        input: &[u8],
        answer: Option<&[u8]>,
        judgement: &Judgement,
        spec: Option<&Spec>,
    ) -> Evidence {
        Evidence {
            input: Excerpt::start(input),
            expected: answer.map(Excerpt::start),
            actual: Excerpt::start(&judgement.output),
            stderr: Excerpt::end(&judgement.execution.stderr),
            dialogue: None,
            diff: judgement.diff.clone(),
            trees: spec
                .map(|spec| Picture::first_in(spec, input))
                .unwrap_or_default(),
        }
    }
}

/// A screenful of a program's text, safe to print.
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// Whole lines, each ended by a newline; a long one is cut with `…`.
    pub text: String,
    /// Whether `text` leaves nothing out.
    pub whole: bool,
    /// The size of the original.
    pub bytes: u64,
    /// The lines of the original.
    pub lines: u64,
}

/// Which end of a long text, and of each long line, an excerpt holds.
#[derive(Clone, Copy)]
enum Keep {
    Start,
    End,
}

impl Excerpt {
    const LINES: usize = 30;
    const WIDTH: usize = 200;

    /// The first lines.
    pub fn start(text: &[u8]) -> Excerpt {
        Excerpt::of(text, Keep::Start)
    }

    pub(crate) fn end(text: &[u8]) -> Excerpt {
        Excerpt::of(text, Keep::End)
    }

    fn of(original: &[u8], keep: Keep) -> Excerpt {
        let lines = || original.split_inclusive(|&byte| byte == b'\n');
        let count = lines().count();
        let (mut text, mut whole) = (String::new(), count <= Excerpt::LINES);
        let skipped = match keep {
            Keep::Start => 0,
            Keep::End => count.saturating_sub(Excerpt::LINES),
        };
        for line in lines().skip(skipped).take(Excerpt::LINES) {
            let line = line
                .strip_suffix(b"\r\n")
                .or(line.strip_suffix(b"\n"))
                .unwrap_or(line);
            let excess = line.len().saturating_sub(Excerpt::WIDTH);
            text += &match keep {
                _ if excess == 0 => format!("{}\n", printable(line)),
                Keep::Start => format!("{}…\n", printable(&line[..Excerpt::WIDTH])),
                Keep::End => format!("…{}\n", printable(&line[excess..])),
            };
            whole &= excess == 0;
        }
        Excerpt {
            text,
            whole,
            bytes: original.len() as u64,
            lines: count as u64,
        }
    }
}
