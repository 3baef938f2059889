//! The flag that keeps a command within one subtask.

use anyhow::{Result, anyhow};
use clap::Args;
use hackwood_generator::Spec;
use hackwood_harness::Package;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Problem")]
pub(crate) struct GroupArgs {
    /// Keep to this subtask: a `group` of the spec or of the package
    #[arg(long, value_name = "NAME")]
    pub(crate) group: Option<String>,
}

impl GroupArgs {
    /// The spec with the group's conditions in force.
    pub(crate) fn narrow(&self, spec: Spec) -> Result<Spec> {
        let Some(name) = &self.group else {
            return Ok(spec);
        };
        spec.in_group(name)
            .map_err(|error| anyhow!("--group {name}: {error}"))
    }

    pub(crate) fn apply(&self, package: &mut Package) -> Result<()> {
        if let Some(name) = &self.group {
            package.keep_to_group(name)?;
        }
        Ok(())
    }
}
