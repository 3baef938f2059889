//! A checktestdata script, rewritten as the testlib validator that does the same.

use super::{closing, inside, split, words};
use crate::pattern::Matching;

pub(super) fn as_c(script: &str) -> String {
    let script = script.swap_by(r#""(?:[^"\\\n]|\\.)*"|#[^\n]*"#, &mut |found| {
        if found[0].starts_with('"') {
            found[0].into()
        } else {
            String::new()
        }
    });
    let (all, mut program, mut at) = (words(&script), String::from("main() {\n"), 0);
    while let Some(&command) = all.get(at) {
        let has_arguments = all.get(at + 1) == Some(&"(");
        let arguments = if has_arguments {
            split(inside(&all, at + 1), ",")
        } else {
            Vec::new()
        };
        let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.join(" ")));
        let into =
            |name: Option<&String>| name.map(|name| format!("{name} = ")).unwrap_or_default();
        program += &match (command, &arguments[..]) {
            ("INT", [low, high, name @ ..]) => {
                format!("{}readInt({low}, {high});", into(name.first()))
            }
            ("FLOAT", [low, high, name @ ..]) | ("FLOATP", [low, high, _, _, name @ ..]) => {
                format!(
                    "{}readDouble({low}, {high});",
                    into(name.first().filter(|name| !name.has("FIXED|SCIENTIFIC")))
                )
            }
            ("REGEX" | "STRING", [pattern, name @ ..]) => {
                format!("{}readToken({pattern});", into(name.first()))
            }
            ("NEWLINE", _) => "readEoln();".into(),
            ("REP", [count, ..]) => format!("for (_ = 0; _ < {count}; _++) {{"),
            ("REPI", [index, count, ..]) => {
                format!("for ({index} = 0; {index} < {count}; {index}++) {{")
            }
            ("WHILE" | "WHILEI", _) => "while (true) {".into(),
            ("IF", [condition]) => format!("if ({condition}) {{"),
            ("ELSE", _) => "} else {".into(),
            ("END", _) => "}".into(),
            ("ASSERT", [condition]) if condition.starts_with("UNIQUE") => format!("{condition};"),
            ("ASSERT", [condition]) => format!("ensure({condition});"),
            ("SET", assignments) => format!("const {};", assignments.join(", ")),
            _ => String::new(),
        };
        at = if has_arguments {
            closing(&all, at + 1) + 1
        } else {
            at + 1
        };
    }
    program + "\n}"
}
