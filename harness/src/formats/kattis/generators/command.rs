//! A command of `generators.yaml`, as a program and its arguments.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use hackwood_checker::{Addition, Source};

use super::node::Node;
use crate::Tool;
use crate::formats::kattis::programs::Programs;
use crate::problem::Written;

/// What `{name}` stands for. A generator may write `testcase.in` and `testcase.ans`.
const NAME: &str = "testcase";
const MOST_TRIES: i64 = 1000;

pub(super) struct Commands<'a> {
    programs: &'a Programs<'a>,
    /// The key `generators`, which lists the files of some programs.
    listed: Option<&'a Node>,
    known: HashMap<PathBuf, Result<Tool, String>>,
}

impl<'a> Commands<'a> {
    pub(super) fn new(programs: &'a Programs<'a>, root: &'a Node) -> Commands<'a> {
        Commands {
            programs,
            listed: root.get("generators"),
            known: HashMap::new(),
        }
    }

    /// Each further try takes the next seed.
    pub(super) fn generator(
        &mut self,
        command: &str,
        seed: u32,
        tries: i64,
    ) -> Result<Written, String> {
        let words = split(command).ok_or("a quotation mark is not closed")?;
        let (name, args) = words.split_first().ok_or("the command is empty")?;
        let args_for = |retry: i64| {
            let seed = (seed + retry as u32) % (1 << 31);
            Vec::from_iter(args.iter().map(|arg| filled(arg, seed)))
        };
        let mut generator = match self.listed.and_then(|listed| listed.get(name)) {
            Some(files) => self.of_files(files)?,
            None => self.program(Path::new("generators").join(name))?,
        };
        generator.args = args_for(0);
        let files = ["in", "ans", "yaml"].map(|ending| format!("{NAME}.{ending}"));
        let [input, answer, settings] = files.clone();
        Ok(Written {
            answer: Some(answer),
            settings: Some(settings),
            may_print: true,
            retries: (1..tries.min(MOST_TRIES)).map(args_for).collect(),
            ..Written::new(generator, input, files.into())
        })
    }

    /// The path starts with `/`, which stands for the package.
    pub(super) fn solution(&mut self, path: &str) -> Result<Tool, String> {
        self.program(path.trim().trim_start_matches('/').into())
    }

    /// The program starts in the first file.
    fn of_files(&mut self, files: &Node) -> Result<Tool, String> {
        let mut each = files.items().iter().map(|file| {
            self.program(Path::new("generators").join(file.word().unwrap_or_default()))
        });
        let mut main = each.next().ok_or("its generator lists no files")??;
        let mut addition = Addition::default();
        for other in each {
            let Source::File(path) = other?.source else {
                return Err("its generator lists a folder among its files".into());
            };
            let name = PathBuf::from(path.file_name().unwrap_or_default());
            addition.files.push((name, path));
        }
        main.rules.additions.push(addition);
        Ok(main)
    }

    fn program(&mut self, name: PathBuf) -> Result<Tool, String> {
        let programs = self.programs;
        let read = |name: &PathBuf| {
            let path = programs.folder.resolve(name);
            let tool = path.and_then(|path| programs.tool(&path));
            tool.map_err(|error| error.to_string())
        };
        self.known.entry(name).or_insert_with_key(read).clone()
    }
}

/// The words as a shell splits them, except that `#` starts no comment.
fn split(command: &str) -> Option<Vec<String>> {
    let words = shlex::split(&command.replace('#', "\u{e000}"))?.into_iter();
    Some(words.map(|word| word.replace('\u{e000}', "#")).collect())
}

/// The argument with `{name}`, `{seed}` and `{seed:7}` replaced.
fn filled(arg: &str, seed: u32) -> String {
    let arg = arg.replace("{name}", NAME);
    let mut pieces = arg.split("{seed");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_label = |label: &str| match label.strip_prefix(':') {
            Some(digits) => !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()),
            None => label.is_empty(),
        };
        text += &match piece.split_once('}') {
            Some((label, rest)) if is_label(label) => format!("{seed}{rest}"),
            _ => format!("{{seed{piece}"),
        };
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{filled, split};

    #[test]
    fn arguments_are_split_and_filled() {
        let words = split("g #. 'a b'\n-s={seed:07},{name}.in {seeds} {seed:} {seed}").unwrap();
        assert_eq!(
            Vec::from_iter(words.iter().map(|word| filled(word, 5))),
            [
                "g",
                "#.",
                "a b",
                "-s=5,testcase.in",
                "{seeds}",
                "{seed:}",
                "5"
            ]
        );
    }
}
