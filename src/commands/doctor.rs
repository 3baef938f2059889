//! `hackwood doctor`.

use anyhow::Result;
use clap::Args;
use hackwood_checker::{BackEnd, HardLimit, Limits, Protection, Toolchain};
use hackwood_harness::report::FORMAT;
use serde_json::json;

use crate::Status;
use crate::context::Context;
use crate::terminal::{DOUBTFUL, FAINT, GOOD, STRONG, paint, plain};

/// List the compilers that were found, and the limits and protections in force
#[derive(Args)]
#[command(after_help = "Example:\n  hackwood doctor")]
pub(crate) struct Doctor {
    /// Leave out the toolchains, which take a few seconds to ask
    #[arg(long)]
    isolation: bool,
}

impl Doctor {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let machine = context.machine()?;
        let toolchains = if self.isolation {
            Vec::new()
        } else {
            machine.toolchains()
        };
        let isolation = machine.isolation();
        let (back_end, refusals) = (machine.back_end(), machine.refusals());
        let low_limits = machine.low_limits(&Limits::default());
        let (config, cache) = (machine.config_file(), machine.cache_dir());
        let report = json!({
            "format": FORMAT,
            "toolchains": toolchains,
            "back_end": back_end,
            "isolation": isolation,
            "sandbox_refuses": refusals,
            "low_limits": low_limits,
            "config": config.to_string_lossy(),
            "cache": cache.to_string_lossy(),
        });
        context.show(&report, || {
            let absent = if config.exists() { "" } else { " (absent)" };
            let files = vec![
                format!("config  {}{absent}", plain(config.display())),
                format!("cache   {}", plain(cache.display())),
            ];
            let sections = [
                ("Languages", toolchains.iter().map(toolchain_line).collect()),
                ("Back end", back_end_lines(&back_end)),
                (
                    "Can a program",
                    isolation.iter().map(protection_line).collect(),
                ),
                ("The sandbox refuses", refusal_lines(&refusals)),
                ("Hard limits", limit_lines(&low_limits)),
                ("Files", files),
            ];
            let shown = sections
                .iter()
                .filter(|(_, lines): &&(_, Vec<String>)| !lines.is_empty());
            let paragraphs = shown.map(|(title, lines)| {
                format!("{}\n  {}\n", paint(STRONG, title), lines.join("\n  "))
            });
            paragraphs.collect::<Vec<_>>().join("\n")
        })?;
        Ok(Status::Yes)
    }
}

fn toolchain_line(toolchain: &Toolchain) -> String {
    let state = match (&toolchain.problem, &toolchain.path) {
        (Some(problem), _) => paint(DOUBTFUL, problem.lines().next().unwrap_or_default()),
        (None, Some(path)) => {
            let version = toolchain.version.as_deref().unwrap_or("found");
            format!("{}  {}", plain(version), paint(FAINT, path.display()))
        }
        (None, None) => "needs no tool".into(),
    };
    let notes = toolchain
        .notes
        .iter()
        .map(|note| format!("\n{:14}{}", "", paint(DOUBTFUL, note)));
    format!(
        "{:12}{state}{}",
        plain(&toolchain.language),
        notes.collect::<String>()
    )
}

fn back_end_lines(back_end: &BackEnd) -> Vec<String> {
    let limits = ["limits on CPU time, wall time, memory and output"];
    let mut lines = vec![
        back_end.name.into(),
        format!(
            "has    {}",
            [&limits[..], &back_end.has].concat().join("; ")
        ),
    ];
    if !back_end.lacks.is_empty() {
        lines.push(paint(
            DOUBTFUL,
            format!("lacks  {}", back_end.lacks.join("; ")),
        ));
    }
    lines
}

fn refusal_lines(refusals: &[&str]) -> Vec<String> {
    let remedy =
        "--no-sandbox allows all this; `read` in the config file allows more files to be read";
    let remedy = (!refusals.is_empty()).then(|| paint(FAINT, remedy));
    refusals.iter().map(plain).chain(remedy).collect()
}

fn limit_lines(limits: &[HardLimit]) -> Vec<String> {
    let Some(first) = limits.first() else {
        return vec!["none is too low".into()];
    };
    let lines = limits.iter().map(|limit| {
        let setting = format!("ulimit {} {}", limit.flag, limit.value);
        let meaning = format!("{}, {}: {}", limit.limits, limit.amount, limit.effect);
        format!("{}  {meaning}", paint(DOUBTFUL, setting))
    });
    lines.chain([paint(FAINT, first.remedy)]).collect()
}

fn protection_line(protection: &Protection) -> String {
    let answer = if protection.enforced {
        paint(GOOD, "no ")
    } else {
        paint(DOUBTFUL, "yes")
    };
    format!(
        "{:35}{answer}  {}",
        format!("{}?", protection.against),
        paint(FAINT, protection.needs)
    )
}
