//! `generators/plan.txt`: the tests that are made and not stored, and those that a group includes.

mod includes;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use self::includes::Inclusion;
use super::programs::Programs;
use super::{PLAN, SPEC, is_plain_name};
use crate::problem::{Check, Package, Problem};
use crate::{Error, Input, Order, Test, Tool};

/// Starts a line of the plan that waives some kinds of warning.
const ALLOW: &str = "# allow:";
/// The second word of a line by which a group includes other tests.
const INCLUDES: &str = "includes";

/// The plan's tests, which have no rules yet.
pub(super) fn read(
    programs: &Programs,
    stored: &[Test],
    package: &mut Package,
) -> Result<Vec<Test>, Error> {
    let folder = programs.folder;
    let mistake =
        |(line, cause): (usize, String)| folder.mistake(PLAN, format!("line {line}: {cause}"));
    let mut plan = Plan {
        programs,
        names: stored.iter().map(|test| test.name.clone()).collect(),
        tests: Vec::new(),
        inclusions: Vec::new(),
        generators: HashMap::new(),
    };
    for (line, number) in folder.text(PLAN)?.unwrap_or_default().lines().zip(1..) {
        plan.read_line(line, number, package)
            .map_err(|cause| mistake((number, cause)))?;
    }
    let own = Vec::from_iter(stored.iter().chain(&plan.tests));
    let copies = includes::copies(&own, &plan.inclusions).map_err(mistake)?;
    plan.tests.extend(copies);
    Ok(plan.tests)
}

struct Plan<'a> {
    programs: &'a Programs<'a>,
    names: HashSet<String>,
    tests: Vec<Test>,
    inclusions: Vec<Inclusion>,
    /// By the word that names each.
    generators: HashMap<String, Tool>,
}

impl Plan<'_> {
    fn read_line(
        &mut self,
        line: &str,
        number: usize,
        package: &mut Package,
    ) -> Result<(), String> {
        if let Some(checks) = line.trim().strip_prefix(ALLOW) {
            for word in checks.split([' ', ',']).filter(|word| !word.is_empty()) {
                let check = Check::deserialize(Value::from(word));
                package
                    .allowed
                    .push(check.map_err(|cause| cause.to_string())?);
            }
        }
        let words = shlex::split(line).ok_or("a quotation mark is not closed")?;
        let Some((name, rest)) = words.split_first() else {
            return Ok(());
        };
        if !name.split('/').all(is_plain_name) {
            return Err(
                "a line starts with the test's name, of letters, digits, `_`, `-` and `.`".into(),
            );
        }
        let name = format!("secret/{name}");
        let input = match rest {
            [word, others @ ..] if word == INCLUDES => {
                self.inclusions.push(Inclusion {
                    line: number,
                    group: name,
                    others: others.to_vec(),
                });
                return Ok(());
            }
            [program, arguments @ ..] if !program.starts_with('-') => {
                let mut generator = self.generator(program)?;
                generator.args = arguments.to_vec();
                Input::Generated(generator)
            }
            arguments => Input::Planned(order(&package.problem, &name, arguments)?),
        };
        if !self.names.insert(name.clone()) {
            return Err(format!("there is already a test named {name}"));
        }
        self.tests.push(Test::new(name, input));
        Ok(())
    }

    /// The program in `generators/` that has this name, with or without its ending.
    fn generator(&mut self, word: &str) -> Result<Tool, String> {
        if !self.generators.contains_key(word) {
            let tool = self.programs.tool(&self.find(word)?);
            let tool = tool.map_err(|error| error.to_string())?;
            self.generators.insert(word.into(), tool);
        }
        Ok(self.generators[word].clone())
    }

    fn find(&self, word: &str) -> Result<PathBuf, String> {
        let folder = self.programs.folder;
        let mut name = format!(
            "generators/{}",
            word.strip_prefix("generators/").unwrap_or(word)
        );
        if !folder.has(&name) {
            let all = folder
                .list("generators")
                .map_err(|error| error.to_string())?;
            let mut found = all.iter().filter(|path| {
                path.file_stem().is_some_and(|stem| stem == word)
                    && self.programs.machine.is_source(path)
            });
            name = match (found.next(), found.next()) {
                (Some(only), None) => folder.name_of(only),
                (Some(_), _) => {
                    return Err(format!(
                        "`{word}` may mean several programs: add the ending"
                    ));
                }
                _ => {
                    return Err(format!(
                        "there is no program {name}; after a test's name come a generator and its arguments, or flags such as `--set n=5`"
                    ));
                }
            };
        }
        folder.resolve(name).map_err(|error| error.to_string())
    }
}

/// The order for the test with this name, within the group of the spec that binds it.
fn order(problem: &Problem, name: &str, arguments: &[String]) -> Result<Order, String> {
    let Some(spec) = &problem.spec else {
        return Err(format!(
            "a planned test needs {SPEC}, or a generator after its name"
        ));
    };
    let mut order = Order::parse(arguments)?;
    order.check(spec).map_err(|cause| cause.to_string())?;
    order.group = problem.group_of(name).map(String::from);
    Ok(order)
}
