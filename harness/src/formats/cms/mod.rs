//! Tasks of CMS and task-maker: `task.yaml`, with the tests that `gen/GEN` or `gen/cases.gen` lists.

mod cases_file;
mod gen_file;
mod programs;
mod scoring;
mod settings;
mod solutions;
mod subtask;
mod test_data;

use hackwood_checker::{Machine, Mode};

use self::programs::{Found, Programs};
use self::settings::Settings;
use super::folder::Folder;
use crate::{Error, Package, Protocol};

pub(super) fn read(machine: &Machine, folder: &Folder) -> Result<Package, Error> {
    let mut package = Package {
        holds_submissions: true,
        ..Package::default()
    };
    if let Some(kind) = unsupported_layout(folder) {
        package.unjudgeable = Some(format!("{kind} are not supported"));
        package.lacks_a_validator = true;
        return Ok(package);
    }
    let settings = Settings::read(folder)?;
    settings.apply(folder, &mut package)?;
    let programs = Programs { folder };
    package.problem.comparison.mode = Mode::Lines;
    let judging = |stems| programs.find(&["check", "cor"], stems);
    match judging(&["checker", "correttore"])? {
        Found::Source(mut checker) => {
            checker.protocol = Protocol::Cms;
            package.problem.checkers.push(*checker);
        }
        Found::Compiled(name) => {
            let text = format!("the checker {name} is a compiled file; add its source");
            package.unjudgeable = Some(text);
        }
        Found::Nothing => {}
    }
    if !matches!(judging(&["manager", "controller"])?, Found::Nothing) {
        let text = "tasks whose solutions talk to a manager or a controller are not supported";
        package.unjudgeable = Some(text.into());
    }

    solutions::read_graders(&programs, &settings, &mut package)?;
    let official = solutions::official(&programs)?;
    let has_official = official.is_some();
    if settings.implies_files() && has_official && !solutions::official_names_files(&programs)? {
        (package.problem.input_file, package.problem.output_file) = (None, None);
        let text = "solutions are judged on the standard streams, as the official one names no file; \
                    CMS would use input.txt and output.txt, so add `infile: ''` and `outfile: ''` to task.yaml";
        package.oddities.push(text.into());
    }
    let subtasks = test_data::read(machine, &programs, has_official, &mut package)?;
    scoring::read(&settings, &subtasks, &mut package);
    solutions::read(&programs, official, &subtasks, &mut package)?;
    Ok(package)
}

/// Other kinds of task that task-maker builds.
fn unsupported_layout(folder: &Folder) -> Option<&'static str> {
    if folder.has("managers") && !folder.has("gen") {
        Some("Terry tasks, which make a new input for each contestant,")
    } else if folder.has("task.toml") {
        Some("tasks that task.toml describes")
    } else {
        None
    }
}
