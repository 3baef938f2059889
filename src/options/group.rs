//! The flag that keeps a command within one subtask.

use anyhow::{Result, anyhow, bail};
use clap::Args;
use hackwood_generator::Spec;
use hackwood_harness::Problem;

#[derive(Args)]
#[command(next_help_heading = "Problem")]
pub(crate) struct GroupArgs {
    /// Keep to this subtask, which is a `group` of the spec
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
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

    pub(crate) fn apply(&self, problem: &mut Problem) -> Result<()> {
        if let (Some(name), None) = (&self.group, &problem.spec) {
            bail!("--group {name} names a group of the spec, and there is no spec: give --spec");
        }
        problem.spec = problem
            .spec
            .take()
            .map(|spec| self.narrow(spec))
            .transpose()?;
        Ok(())
    }
}
