//! The cases with which a Polygon package tests its validators and its checker.

use super::MAIN_SET;
use super::test_sets::place_args;
use super::xml::{Xml, select, source_path};
use crate::problem::SelfTest;
use crate::{Error, Input, Package, Test};

pub(super) fn read(xml: Xml, package: &mut Package) -> Result<(), Error> {
    for (role, path) in [
        ("validator", "assets/validators/validator"),
        ("checker", "assets/checker"),
    ] {
        for program in select(xml.top, path) {
            for set in select(program, "testset") {
                for (node, number) in select(set, "tests/test").into_iter().zip(1..) {
                    let name = format!("{role} test {number}");
                    let verdict = node.attribute("verdict").unwrap_or_default();
                    let must_pass = match verdict {
                        "valid" | "ok" => true,
                        "invalid" | "wrong-answer" | "presentation-error" => false,
                        _ => {
                            let text = format!("{name} is not run, as it expects `{verdict}`");
                            package.unchecked.push(text);
                            continue;
                        }
                    };
                    let stored = |tag| xml.stored(set, tag, number);
                    let (output, answer) = (
                        stored("output-path-pattern")?,
                        stored("answer-path-pattern")?,
                    );
                    let is_whole = role == "validator" || (output.is_some() && answer.is_some());
                    let Some(input) = stored("input-path-pattern")?.filter(|_| is_whole) else {
                        let text = format!("{name} is not run, as the package lacks its files");
                        package.unchecked.push(text);
                        continue;
                    };
                    let mut test = Test::new(name, Input::File(input));
                    let place = |key| node.attribute(key).filter(|name| !name.is_empty());
                    test.answer = answer;
                    test.rules = package.problem.rules.clone();
                    test.rules.sole_validator = Some(source_path(program).into());
                    test.rules.validator_args =
                        place_args(place("testset").unwrap_or(MAIN_SET), place("group"));
                    package.self_tests.push(SelfTest {
                        test,
                        output,
                        must_pass,
                    });
                }
            }
        }
    }
    Ok(())
}
