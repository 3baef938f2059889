//! The flags that every command takes, and what follows from them.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use clap::Args;
use hackwood_checker::{Machine, catch_interrupts};
use hackwood_harness::Package;
use serde::Serialize;

use crate::terminal;

#[derive(Args)]
#[command(next_help_heading = "General")]
pub(crate) struct Context {
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Run programs with your own rights, even those of a package; the limits still hold
    #[arg(long, global = true)]
    no_sandbox: bool,
    #[arg(skip)]
    machine: OnceLock<Machine>,
}

impl Context {
    /// For commands that run programs. From the first call on, Ctrl-C is caught.
    pub(crate) fn machine(&self) -> Result<&Machine> {
        if let Some(machine) = self.machine.get() {
            return Ok(machine);
        }
        catch_interrupts();
        let machine = Machine::new(!self.no_sandbox)?;
        let unenforced = machine.unenforced();
        if !self.no_sandbox && !unenforced.is_empty() {
            terminal::warn(&format!(
                "on this kernel the sandbox does not enforce: {}",
                unenforced.join("; ")
            ));
        }
        Ok(self.machine.get_or_init(|| machine))
    }

    /// Where there is no sandbox, a package's programs run only if the user has allowed that.
    pub(crate) fn allow_programs(&self, package: &Package, path: &Path) -> Result<()> {
        let machine = self.machine()?;
        ensure!(
            self.no_sandbox
                || machine.back_end().has_sandbox
                || machine.trusts(path)
                || !package.has_programs(),
            "{} has programs, and this system has no sandbox, so they could read and change your files. \
             If you trust them, add --no-sandbox, or list a folder that holds the package in {}, as `trusted = ['~/contests']`",
            path.display(),
            machine.config_file().display()
        );
        Ok(())
    }

    /// Prints a result: as JSON if that was asked for, and otherwise as the text.
    pub(crate) fn show(
        &self,
        result: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        terminal::print(&if self.json {
            serde_json::to_string_pretty(result)? + "\n"
        } else {
            text()
        })
    }
}
