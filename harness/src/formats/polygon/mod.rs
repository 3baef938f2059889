//! Polygon packages, standard and full, as `problem.xml` describes them.

mod own_tests;
mod programs;
mod scoring;
mod solutions;
mod test_sets;
mod xml;

use std::path::Path;
use std::time::Duration;

use hackwood_checker::{ByteSize, Machine};
use roxmltree::{Document, Node};

use self::programs::Programs;
use self::xml::{FILE, Xml, select};
use super::folder::Folder;
use crate::{Error, Package};

/// The test set that a contest is judged on. Others hold pretests and the like.
const MAIN_SET: &str = "tests";

pub(super) fn read(_: &Machine, folder: &Folder) -> Result<Package, Error> {
    let text = folder.text(FILE)?.unwrap_or_default();
    let document = Document::parse(&text).map_err(|cause| folder.mistake(FILE, cause))?;
    let xml = Xml {
        folder,
        top: document.root_element(),
    };
    let mut package = Package {
        holds_submissions: true,
        time_limit_stated: true,
        ..Package::default()
    };
    let programs = Programs::new(xml)?;
    let judging = xml.child(xml.top, "judging")?;
    let sets = select(judging, "testset");
    let main = sets
        .iter()
        .find(|set| set.attribute("name") == Some(MAIN_SET));
    let main = *main
        .or(sets.first())
        .ok_or_else(|| xml.mistake(judging, "has no <testset>"))?;

    let problem = &mut package.problem;
    problem.input_file = stream_file(xml, judging, "input-file", "stdin")?;
    problem.output_file = stream_file(xml, judging, "output-file", "stdout")?;
    problem.limits.time = Duration::from_millis(xml.number(main, "time-limit", 3_600_000)?);
    problem.limits.memory = ByteSize(xml.number(main, "memory-limit", 1 << 40)?);
    if judging
        .attribute("run-count")
        .is_some_and(|count| count != "1")
    {
        package.unjudgeable = Some("problems that run a solution twice are not supported".into());
    }
    if !select(xml.top, "stresses/list/stress").is_empty() {
        let text = "the package's stress settings are not run";
        package.unchecked.push(text.into());
    }

    programs.read_assets(&mut package.problem)?;
    let entries = test_sets::read(&programs, &sets, &mut package)?;
    scoring::read(xml, main, &entries, &mut package)?;
    own_tests::read(xml, &mut package)?;
    solutions::read(&programs, &entries, &mut package)?;
    Ok(package)
}

/// The file that solutions use in place of a standard stream.
fn stream_file(xml: Xml, judging: Node, key: &str, stream: &str) -> Result<Option<String>, Error> {
    let name = judging.attribute(key);
    match name.filter(|name| !name.is_empty() && *name != stream) {
        Some(name) if Path::new(name).file_name() != Some(name.as_ref()) => Err(xml.mistake(
            judging,
            &format!("has an {key} that is not a plain file name"),
        )),
        name => Ok(name.map(String::from)),
    }
}
