//! `generators/plan.txt`: the tests that are made and not stored.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::{PLAN, SPEC, is_plain_name};
use crate::formats::folder::Folder;
use crate::problem::{Check, Package};
use crate::{Error, Input, Order, Test};

/// Starts a line of the plan that waives some kinds of warning.
const ALLOW: &str = "# allow:";

/// The plan's tests, which have no rules yet. A line is a name under `secret/`, and then arguments
/// of `gen`.
pub(super) fn read(
    folder: &Folder,
    stored: &[Test],
    package: &mut Package,
) -> Result<Vec<Test>, Error> {
    let mut names: HashSet<String> = stored.iter().map(|test| test.name.clone()).collect();
    let mut tests = Vec::new();
    for (line, number) in folder.text(PLAN)?.unwrap_or_default().lines().zip(1..) {
        let mistake = |cause: &str| folder.mistake(PLAN, format!("line {number}: {cause}"));
        if let Some(checks) = line.trim().strip_prefix(ALLOW) {
            for word in checks.split([' ', ',']).filter(|word| !word.is_empty()) {
                let check = Check::deserialize(Value::from(word));
                package
                    .allowed
                    .push(check.map_err(|cause| mistake(&cause.to_string()))?);
            }
        }
        let words = shlex::split(line).ok_or_else(|| mistake("a quotation mark is not closed"))?;
        let Some((name, arguments)) = words.split_first() else {
            continue;
        };
        if !name.split('/').all(is_plain_name) {
            return Err(mistake(
                "a line starts with the test's name, of letters, digits, `_`, `-` and `.`",
            ));
        }
        let Some(spec) = &package.problem.spec else {
            return Err(mistake(&format!("a planned test needs {SPEC}")));
        };
        let name = format!("secret/{name}");
        if !names.insert(name.clone()) {
            return Err(mistake(&format!("there is already a test named {name}")));
        }
        let order = Order::parse(arguments).map_err(|cause| mistake(&cause))?;
        order
            .check(spec)
            .map_err(|cause| mistake(&cause.to_string()))?;
        tests.push(Test::new(name, Input::Planned(order)));
    }
    Ok(tests)
}
