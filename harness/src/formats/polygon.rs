//! Polygon packages, standard and full, as `problem.xml` describes them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hackwood_checker::{ByteSize, Machine, Source};
use roxmltree::{Document, Node};

use super::folder::Folder;
use crate::problem::expectation::{AC, MLE, RTE, TLE, WA};
use crate::problem::{Package, Rule, Submission};
use crate::{Error, Input, Test, Tool};

const FILE: &str = "problem.xml";

pub(super) fn read(_: &Machine, folder: &Folder) -> Result<Package, Error> {
    let text = folder.text(FILE)?.unwrap_or_default();
    let document = Document::parse(&text).map_err(|cause| folder.mistake(FILE, cause))?;
    let mut reader = Reader {
        folder,
        top: document.root_element(),
        headers: Vec::new(),
        package: Package {
            holds_submissions: true,
            time_limit_stated: true,
            ..Package::default()
        },
    };
    reader.resources()?;
    reader.judging()?;
    reader.assets()?;
    reader.solutions()?;
    Ok(reader.package)
}

struct Reader<'a> {
    folder: &'a Folder,
    top: Node<'a, 'a>,
    /// The folders of resources such as testlib.h.
    headers: Vec<PathBuf>,
    package: Package,
}

/// The elements that a path such as `assets/solutions/solution` leads to.
fn select<'a>(from: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![from], |nodes, tag| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(tag))
            .collect()
    })
}

impl<'a> Reader<'a> {
    fn mistake(&self, node: Node, cause: &str) -> Error {
        let line = node.document().text_pos_at(node.range().start).row;
        self.folder.mistake(
            FILE,
            format!("line {line}: <{}> {cause}", node.tag_name().name()),
        )
    }

    fn child(&self, node: Node<'a, 'a>, tag: &str) -> Result<Node<'a, 'a>, Error> {
        select(node, tag)
            .first()
            .copied()
            .ok_or_else(|| self.mistake(node, &format!("has no <{tag}>")))
    }

    fn number(&self, node: Node<'a, 'a>, tag: &str, most: u64) -> Result<u64, Error> {
        let child = self.child(node, tag)?;
        let number = child.text().and_then(|text| text.trim().parse().ok());
        let number = number.filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| self.mistake(child, &format!("must be a number from 1 to {most}")))
    }

    fn resources(&mut self) -> Result<(), Error> {
        for resource in select(self.top, "files/resources/file") {
            let name = Path::new(resource.attribute("path").unwrap_or_default());
            if select(resource, "assets/asset")
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
            {
                let name = name.display();
                self.package.unjudgeable = Some(format!(
                    "solutions are built with the grader {name}, which is not supported"
                ));
            }
            let parent = name.parent().unwrap_or(name);
            if self.folder.has(parent) && !self.headers.contains(&self.folder.path().join(parent)) {
                let headers = self.folder.resolve(parent)?;
                self.folder.files_below(&headers)?;
                self.headers.push(headers);
            }
        }
        Ok(())
    }

    /// The program that the `<source>` in this element names.
    fn tool(&self, node: Node<'a, 'a>) -> Result<Tool, Error> {
        let source = self.child(node, "source")?;
        let name = source
            .attribute("path")
            .ok_or_else(|| self.mistake(source, "has no path"))?;
        let mut tool = Tool::new(Source::File(self.folder.resolve(name)?));
        tool.options.include = self.headers.clone();
        tool.options.language = match source.attribute("type").unwrap_or_default() {
            "python.2" | "python.pypy2" => Some("python2".into()),
            kind if kind.starts_with("python.pypy3") => Some("pypy".into()),
            _ => None,
        };
        Ok(tool)
    }

    fn judging(&mut self) -> Result<(), Error> {
        let judging = self.child(self.top, "judging")?;
        let file = |key, stream| match judging
            .attribute(key)
            .filter(|name| !name.is_empty() && *name != stream)
        {
            Some(name)
                if Path::new(name)
                    .file_name()
                    .is_none_or(|plain| plain != name) =>
            {
                Err(self.mistake(
                    judging,
                    &format!("has an {key} that is not a plain file name"),
                ))
            }
            name => Ok(name.map(String::from)),
        };
        let (input_file, output_file) =
            (file("input-file", "stdin")?, file("output-file", "stdout")?);
        (
            self.package.problem.input_file,
            self.package.problem.output_file,
        ) = (input_file, output_file);
        if judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
        {
            self.package.unjudgeable =
                Some("problems that run a solution twice are not supported".into());
        }

        let sets = select(judging, "testset");
        let main = sets
            .iter()
            .find(|set| set.attribute("name") == Some("tests"));
        let main = *main
            .or(sets.first())
            .ok_or_else(|| self.mistake(judging, "has no <testset>"))?;
        self.package.problem.limits.time =
            Duration::from_millis(self.number(main, "time-limit", 3_600_000)?);
        self.package.problem.limits.memory =
            ByteSize(self.number(main, "memory-limit", 1 << 40)?);
        for set in sets {
            self.test_set(set)?;
        }
        if select(judging, "testset/tests/test")
            .iter()
            .any(|test| test.has_attribute("points"))
        {
            self.package
                .unchecked
                .push("points are not supported: only verdicts are checked".into());
        }
        Ok(())
    }

    fn test_set(&mut self, set: Node<'a, 'a>) -> Result<(), Error> {
        let set_name = set.attribute("name").unwrap_or("tests");
        let entries = select(set, "tests/test");
        let declared = select(set, "test-count")
            .first()
            .and_then(|count| count.text()?.trim().parse().ok());
        if declared.is_some_and(|count: usize| count != entries.len()) {
            return Err(self.mistake(
                set,
                &format!(
                    "lists {} tests, but its <test-count> differs",
                    entries.len()
                ),
            ));
        }
        for (entry, number) in entries.into_iter().zip(1..) {
            let name = format!("{set_name}/{number:02}");
            let stored = self.numbered(self.child(set, "input-path-pattern")?, number)?;
            let input = match entry.attribute("cmd") {
                Some(_) if !self.folder.has(&stored) && entry.has_attribute("from-file") => {
                    self.package.unchecked.push(format!(
                        "{name}: a generator that writes several tests is not supported; use the full package"
                    ));
                    continue;
                }
                Some(command) if !self.folder.has(&stored) => {
                    Input::Generated(self.generator(entry, command)?)
                }
                _ => Input::File(self.folder.resolve(stored)?),
            };
            let mut test = Test::new(name, input);
            if let Some(&pattern) = select(set, "answer-path-pattern").first() {
                let answer = self.numbered(pattern, number)?;
                test.answer = self
                    .folder
                    .has(&answer)
                    .then(|| self.folder.resolve(answer))
                    .transpose()?;
            }
            if let Some(group) = entry.attribute("group") {
                test.rules.validator_args = ["--testset", set_name, "--group", group]
                    .map(String::from)
                    .into();
            } else if set_name != "tests" {
                test.rules.validator_args = ["--testset", set_name].map(String::from).into();
            }
            self.package.tests.push(test);
        }
        Ok(())
    }

    /// A pattern such as `tests/%02d.a`, filled in.
    fn numbered(&self, pattern: Node, number: usize) -> Result<String, Error> {
        let fill = || {
            let (before, rest) = pattern.text()?.trim().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
            Some(format!("{before}{number:0width$}{after}"))
        };
        fill()
            .ok_or_else(|| self.mistake(pattern, "must hold a place for the number, such as %02d"))
    }

    fn generator(&self, entry: Node, command: &str) -> Result<Tool, Error> {
        let words = shlex::split(command).unwrap_or_default();
        let (program, args) = words
            .split_first()
            .ok_or_else(|| self.mistake(entry, "has a malformed cmd"))?;
        let is_it = |executable: &Node<'a, 'a>| {
            let mut paths = select(*executable, "source")
                .into_iter()
                .filter_map(|source| source.attribute("path"));
            paths.any(|path| {
                Path::new(path)
                    .file_stem()
                    .is_some_and(|stem| stem == program.as_str())
            })
        };
        let executable = select(self.top, "files/executables/executable")
            .into_iter()
            .find(is_it);
        let lacks = || {
            self.mistake(
                entry,
                &format!("runs `{program}`, which is not among the <executables>"),
            )
        };
        let mut tool = self.tool(executable.ok_or_else(lacks)?)?;
        tool.args = args.to_vec();
        Ok(tool)
    }

    fn assets(&mut self) -> Result<(), Error> {
        let tools = |path| {
            select(self.top, path)
                .into_iter()
                .map(|node| self.tool(node))
                .collect::<Result<Vec<_>, _>>()
        };
        let (checkers, validators) = (
            tools("assets/checker")?,
            tools("assets/validators/validator")?,
        );
        self.package.problem.interactor = tools("assets/interactor")?.pop();
        (
            self.package.problem.checkers,
            self.package.problem.validators,
        ) = (checkers, validators);
        for (path, what) in [
            (
                "assets/checker/testset/tests/test",
                "the checker's own tests are",
            ),
            (
                "assets/validators/validator/testset/tests/test",
                "the validator's own tests are",
            ),
            ("stresses/list/stress", "the package's stress settings are"),
        ] {
            if !select(self.top, path).is_empty() {
                self.package.unchecked.push(format!("{what} not run"));
            }
        }
        Ok(())
    }

    fn solutions(&mut self) -> Result<(), Error> {
        let mut main = None;
        for solution in select(self.top, "assets/solutions/solution") {
            let tool = self.tool(solution)?;
            let path = self
                .child(solution, "source")?
                .attribute("path")
                .unwrap_or_default();
            let name = path.strip_prefix("solutions/").unwrap_or(path).to_owned();
            let tag = solution.attribute("tag").unwrap_or_default();
            if tag == "do-not-run" {
                self.package
                    .unchecked
                    .push(format!("{name} is tagged do-not-run"));
                continue;
            }
            if tag == "main" {
                main = Some(name.clone());
            }
            if !select(solution, "extra-tags/extra-tag").is_empty() {
                self.package
                    .unchecked
                    .push(format!("{name}: tags for single groups are not supported"));
            }
            let rules = Vec::from_iter(rule_of(tag));
            self.package
                .submissions
                .push(Submission { name, tool, rules });
        }
        self.package
            .choose_reference(|submission| Some(&submission.name) == main.as_ref());
        Ok(())
    }
}

/// What a solution's tag demands, where that is agreed.
fn rule_of(tag: &str) -> Option<Rule> {
    Some(match tag {
        "main" | "accepted" => Rule::new(&[AC], &[]),
        "rejected" => Rule::new(&[], &[WA, TLE, RTE]),
        "wrong-answer" | "presentation-error" => Rule::new(&[AC, WA], &[WA]).untimed(),
        "time-limit-exceeded" => Rule::new(&[AC, TLE], &[TLE]),
        "memory-limit-exceeded" => Rule::new(&[AC, MLE], &[MLE]).untimed(),
        "time-limit-exceeded-or-accepted" => Rule::new(&[AC, TLE], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::new(&[AC, TLE, MLE], &[TLE, MLE]),
        _ => return None,
    })
}
