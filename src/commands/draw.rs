//! `hackwood draw`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use clap::Args;
use hackwood_generator::{Spec, Strictness, TreeView};
use hackwood_harness::draw::Picture;
use hackwood_harness::report::{FORMAT, counted};
use hackwood_harness::{files, parse_spec};
use serde_json::json;

use super::file_or_stdin;
use crate::Status;
use crate::context::Context;
use crate::options::FormatArgs;
use crate::terminal::{FAINT, paint, plain};

/// The formats that are tried if there is no spec. Two of them never read different trees from one
/// file.
const PLAIN_FORMATS: [&str; 4] = [
    "n: 1..1e7; tree(n)",
    "n: 1..1e7; tree(n, base: 0)",
    "n: 1..1e7; parents(n)",
    "n: 1..1e7; parents(n, base: 0)",
];

/// Picture an input's tree, in the terminal or as SVG
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood draw edges.in
  hackwood draw big.in -p tree-tac-toe --tree 2 --out tree.svg")]
pub(crate) struct Draw {
    /// An input, or - for standard input; n and an edge list or parent list needs no spec
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Write SVG here
    #[arg(short, long, value_name = "FILE.svg")]
    out: Option<PathBuf>,
    /// Which of the input's trees
    #[arg(long, value_name = "K", default_value = "1")]
    tree: NonZeroUsize,
    #[command(flatten)]
    format: FormatArgs,
}

impl Draw {
    pub(crate) fn run(mut self, context: &Context) -> Result<Status> {
        let found = self.format.completed(context)?;
        if found.find_spec(context).is_ok_and(|spec| spec.is_some()) && self.format.spec.is_none() {
            self.format = found;
        }
        // Also keeps `draw a.in --out a.in` from destroying the input.
        if let Some(out) = &self.out
            && out
                .extension()
                .is_some_and(|ending| !ending.eq_ignore_ascii_case("svg"))
        {
            bail!(
                "--out {}: the picture is SVG, so name a .svg file",
                out.display()
            );
        }
        let trees = self.trees(context)?;
        let (name, count) = (self.file.display(), counted(trees.len() as u64, "tree"));
        let index = self.tree.get() - 1;
        let picture = match Picture::among(&trees, index) {
            Some(picture) => picture,
            None if trees.is_empty() => bail!("{name} holds no tree() or parents() of the spec"),
            None => bail!("--tree {}: {name} holds {count}", self.tree),
        };
        let lines = match &self.out {
            Some(out) => {
                files::write_whole(out, picture.svg().as_bytes())?;
                vec![format!("wrote {}", plain(out.display()))]
            }
            None => picture.lines(),
        };
        let result = json!({
            "format": FORMAT,
            "tree": self.tree,
            "trees": trees.len(),
            "vertices": trees[index].vertices,
            "lines": picture.lines(),
            "out": self.out.as_ref().map(|out| out.to_string_lossy()),
        });
        context.show(&result, || {
            format!(
                "{}\n{}\n",
                lines.join("\n"),
                paint(FAINT, picture.caption())
            )
        })?;
        Ok(Status::Yes)
    }

    fn trees(&self, context: &Context) -> Result<Vec<TreeView>> {
        let is_described = self.format.problem.is_some() || self.format.spec.is_some();
        let spec = is_described
            .then(|| self.format.require_spec(context))
            .transpose()?;
        let input = files::read_text(file_or_stdin(&self.file))?;
        let read = |spec: &Spec| {
            let spec = spec.without_bounds();
            (spec.read(&input, Strictness::AnyWhitespace)).map(|value| spec.trees(&value))
        };
        if let Some(spec) = spec {
            return read(&spec).with_context(|| self.file.display().to_string());
        }
        // The format that reads furthest is the likeliest to be the one that was meant.
        let mut faults = Vec::new();
        for format in PLAIN_FORMATS {
            match read(&parse_spec("a plain format", format)?) {
                Ok(trees) => return Ok(trees),
                Err(fault) => faults.push((format, fault)),
            }
        }
        let furthest = faults
            .iter()
            .rev()
            .max_by_key(|(_, fault)| (fault.line, fault.column));
        let hint = furthest.map(|(format, fault)| format!(" (as '{format}': {fault})"));
        bail!(
            "{} is not just n and an edge list or a parent list{}\n\
             name its problem with -p, or describe it, as in --spec 'n: 1..2e5; tree(n, weights: 1..1e9)'",
            self.file.display(),
            hint.unwrap_or_default()
        )
    }
}
