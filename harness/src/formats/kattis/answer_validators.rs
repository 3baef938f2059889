//! BAPCtools' `answer_validators/`.

use super::programs::Programs;
use crate::problem::ANSWERED_INPUT;
use crate::{Error, Package};

pub(super) fn read(programs: &Programs, package: &mut Package) -> Result<(), Error> {
    for path in programs.folder.list("answer_validators")? {
        let ending = path.extension().and_then(|ending| ending.to_str());
        let tool = match ending {
            Some("h" | "hpp" | "md" | "txt") => continue,
            Some("viva") => {
                let name = programs.folder.name_of(&path);
                (package.unchecked).push(format!("{name} is not run: VIVA is not supported"));
                package.lacks_an_answer_validator = true;
                continue;
            }
            _ => programs.tool(&path),
        };
        match tool {
            Ok(mut tool) => {
                // A checktestdata script reads only the answer.
                if ending != Some("ctd") {
                    tool.args.push(ANSWERED_INPUT.into());
                }
                tool.rules.sees_own_files = true;
                package.answer_validators.push(tool);
            }
            Err(why) => {
                package.gaps.push(why.to_string());
                package.lacks_an_answer_validator = true;
            }
        }
    }
    Ok(())
}
