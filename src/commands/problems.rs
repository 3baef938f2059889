//! `hackwood problems`.

use anyhow::Result;
use clap::Args;
use hackwood_harness::report::{FORMAT, counted};
use hackwood_solver::Game;
use serde_json::json;

use crate::context::Context;
use crate::terminal::{STRONG, paint};
use crate::{Status, catalogue};

/// List the built-in problems
#[derive(Args)]
#[command(after_help = "Example:\n  hackwood problems")]
pub(crate) struct Problems {}

impl Problems {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let (mut problems, mut paragraphs) = (Vec::new(), Vec::new());
        for &game in Game::ALL {
            let package = catalogue::package(context, game.name().as_ref())?;
            let (limits, spec) = (package.problem.limits, catalogue::spec(game)?);
            problems.push(json!({
                "name": game.name(),
                "time_limit_ms": limits.time.as_millis() as u64,
                "memory_limit_kib": limits.memory.0 / 1024,
                "tests": package.tests.len(),
                "spec": spec.source(),
            }));
            let tests = counted(package.tests.len() as u64, "test");
            let format: String = spec
                .source()
                .lines()
                .map(|line| format!("  {line}\n"))
                .collect();
            paragraphs.push(format!(
                "{}: {} s, {}, {tests}\n{format}",
                paint(STRONG, game.name()),
                limits.time.as_secs_f64(),
                limits.memory
            ));
        }
        context.show(&json!({ "format": FORMAT, "problems": problems }), || {
            paragraphs.join("\n")
        })?;
        Ok(Status::Yes)
    }
}
