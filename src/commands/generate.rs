//! `hackwood gen`.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use hackwood_generator::{Spec, Value};
use hackwood_harness::report::{FORMAT, counted};
use hackwood_harness::{Event, Order, files, parse_count};
use serde_json::json;

use crate::Status;
use crate::context::Context;
use crate::options::{FormatArgs, GroupArgs, fresh_seed};
use crate::terminal::{self, FAINT, Progress};

/// Print an input
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood gen --spec 'n: 1..2e5; tree(n, weights: 1..1e9)' --set n=10 --shape caterpillar
  hackwood gen -p moon --all --set n=5
  hackwood gen -p combat --count 20 --seed 1 --out tests/")]
pub(crate) struct Gen {
    /// Make N inputs, each from its own random stream; some may be equal
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with = "all")]
    count: Option<u64>,
    /// Write to this file, or with --count or --all, to numbered files in this folder
    #[arg(short, long, value_name = "FILE|DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    order: Order,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    group: GroupArgs,
}

impl Gen {
    pub(crate) fn run(mut self, context: &Context) -> Result<Status> {
        let spec = self
            .group
            .narrow(self.format.completed(context)?.require_spec(context)?)?;
        if !self.order.all && self.order.seed.is_none() && self.order.recipe.is_none() {
            let seed = *self.order.seed.insert(fresh_seed());
            if io::IsTerminal::is_terminal(&io::stderr()) {
                terminal::remark(FAINT, "seed", &seed.to_string());
            }
        }
        for bound in spec.exceeded(&self.order.to_recipe(0)?)? {
            terminal::warn(&format!("the input is not legal: {bound}"));
        }
        let (mut inputs, mut written) = (Vec::new(), Vec::new());
        match &self.out {
            Some(folder) if self.count.is_some() || self.order.all => {
                written = self.write_set(&spec, folder)?
            }
            Some(file) => {
                self.each(&spec, |value| {
                    Ok(files::write_whole_with(file, |out| spec.write(value, out))?)
                })?;
                written.push(file.clone());
            }
            None if context.json => self.each(&spec, |value| {
                inputs.push(String::from_utf8_lossy(&spec.to_bytes(value)).into_owned());
                Ok(())
            })?,
            None => self.print(&spec)?,
        }
        let result = json!({ "format": FORMAT, "seed": self.order.seed, "inputs": inputs, "files": written });
        context.show(&result, || match &self.out {
            Some(folder) if written != [folder.clone()] => {
                format!(
                    "wrote {} to {}\n",
                    counted(written.len() as u64, "input"),
                    terminal::plain(folder.display())
                )
            }
            _ => String::new(),
        })?;
        Ok(Status::Yes)
    }

    fn each(&self, spec: &Spec, mut take: impl FnMut(&Value) -> Result<()>) -> Result<()> {
        if !self.order.all {
            return (0..self.count.unwrap_or(1))
                .try_for_each(|index| take(&spec.sample(&self.order.to_recipe(index)?)?));
        }
        let mut result = Ok(());
        self.order.each(spec, &mut |value| {
            result = take(value);
            if result.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        result
    }

    fn print(&self, spec: &Spec) -> Result<()> {
        let mut result = Ok(());
        terminal::stream(|out| {
            let mut out = BufWriter::new(out);
            match self
                .each(spec, |value| Ok(spec.write(value, &mut out)?))
                .map_err(anyhow::Error::downcast::<io::Error>)
            {
                Err(Ok(unwritten)) => return Err(unwritten),
                Err(Err(error)) => result = Err(error),
                Ok(()) => {}
            }
            out.flush()
        })?;
        result
    }

    /// Files named 001.in and so on. The user named only the folder, so no existing file is
    /// replaced.
    fn write_set(&self, spec: &Spec, folder: &Path) -> Result<Vec<PathBuf>> {
        if folder.is_file() {
            bail!(
                "{} is a file; with --count or --all, --out names a folder",
                folder.display()
            );
        }
        let width = self.count.map_or(6, |count| count.to_string().len().max(3));
        let (progress, mut written) = (Progress::new(), Vec::new());
        progress.show(Event::Stage("writing"));
        self.each(spec, |value| {
            let done = written.len() as u64 + 1;
            let path = folder.join(format!("{done:0width$}.in"));
            files::write_new(&path, &spec.to_bytes(value))?;
            progress.show(Event::Steps {
                done,
                total: self.count.unwrap_or(done),
            });
            written.push(path);
            Ok(())
        })?;
        Ok(written)
    }
}
