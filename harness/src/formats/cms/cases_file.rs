//! task-maker's `gen/cases.gen`: like `gen/GEN`, with several generators and validators, and with
//! constraints on the generators' arguments.

use std::collections::HashMap;

use super::subtask::{Call, Case, Listing, each_line, without_comment};
use crate::Protocol;

const MOST_CONSTRAINTS: usize = 1000;

/// The generators, or the validators.
#[derive(Default)]
struct Declared {
    /// For each name, the path and the names of the arguments.
    programs: HashMap<String, (String, Vec<String>)>,
    default: String,
}

#[derive(Default)]
struct Parser {
    listing: Listing,
    generators: Declared,
    validators: Declared,
    generator: String,
    /// The first `general` of these hold in every subtask, and the rest in the current one.
    constraints: Vec<String>,
    general: usize,
}

pub(super) fn parse(text: &str) -> Result<Listing, String> {
    let mut parser = Parser::default();
    each_line(text, |line| parser.line(without_comment(line)))?;
    Ok(parser.listing)
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

impl Declared {
    fn declare(&mut self, name: &str, rest: &str) {
        let (path, args) = first_word(rest);
        let args = args
            .split_whitespace()
            .map(|it| it.trim_start_matches('$').into());
        self.programs
            .insert(name.into(), (path.into(), args.collect()));
        if self.default.is_empty() || name == "default" {
            self.default = name.into();
        }
    }

    fn get(&self, name: &str) -> Result<&(String, Vec<String>), String> {
        let found = self.programs.get(name);
        found.ok_or_else(|| format!("no program `{name}` is declared above with GEN or VAL"))
    }
}

impl Parser {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let Some(command) = line.strip_prefix(':') else {
            return match line {
                "" => Ok(()),
                _ => self.run(&self.generator.clone(), line),
            };
        };
        let (command, text) = first_word(command.trim());
        match (command, first_word(text)) {
            ("GEN", (name, "")) => self.generator = name.into(),
            ("GEN", (name, rest)) => self.generators.declare(name, rest),
            ("VAL", (name, "")) => self.validate_with(name)?,
            ("VAL", (name, rest)) => self.validators.declare(name, rest),
            ("SUBTASK", (points, name)) => self.subtask(points, name)?,
            ("STDEP", _) => {
                let names = text.split_whitespace().map(String::from);
                self.listing.current()?.includes.extend(names);
            }
            ("CONSTRAINT", _) if self.constraints.len() == MOST_CONSTRAINTS => {
                return Err(format!(
                    "up to {MOST_CONSTRAINTS} constraints may hold at once"
                ));
            }
            ("CONSTRAINT", _) => self.constraints.push(text.into()),
            ("COPY", _) => self.listing.add(Case::Copy(text.into()))?,
            ("RUN", (name, args)) => self.run(name, args)?,
            _ => return Err(format!("the command `{command}` is unknown")),
        }
        Ok(())
    }

    fn subtask(&mut self, points: &str, name: &str) -> Result<(), String> {
        let number = self.listing.subtasks.len();
        if number == 0 {
            self.general = self.constraints.len();
        }
        self.constraints.truncate(self.general);
        self.generator.clone_from(&self.generators.default);
        let name = match name {
            "" => format!("subtask{number}"),
            _ => name.split_whitespace().collect(),
        };
        self.listing.start_subtask(name, points)?;
        match self.validators.default.clone().as_str() {
            "" => Ok(()),
            default => self.validate_with(default),
        }
    }

    /// Here the subtask's number starts at 0.
    fn validate_with(&mut self, name: &str) -> Result<(), String> {
        let (path, names) = self.validators.get(name)?;
        let number = self.listing.subtasks.len().saturating_sub(1);
        let subtask = self.listing.current()?;
        let value = |name: &str| match name {
            "INPUT" => Ok(Protocol::CMS_INPUT.into()),
            "ST_NUM" => Ok(number.to_string()),
            "ST_NAME" => Ok(subtask.name.clone()),
            _ => Err(format!(
                "a validator can get $INPUT, $ST_NUM and $ST_NAME, but not ${name}"
            )),
        };
        let args: Result<_, _> = match names.is_empty() {
            true => ["INPUT", "ST_NUM"].into_iter().map(value).collect(),
            false => names.iter().map(|name| value(name)).collect(),
        };
        subtask.validator = Some(Call {
            program: Some(path.clone()),
            args: args?,
        });
        Ok(())
    }

    fn run(&mut self, generator: &str, args: &str) -> Result<(), String> {
        self.listing.current()?;
        let (path, names) = self.generators.get(generator)?;
        let args = shlex::split(args).ok_or("a quote is not closed")?;
        let value = |word: &str| match word.strip_prefix('$') {
            Some(name) => args
                .get(names.iter().position(|it| it == name)?)?
                .parse()
                .ok(),
            None => word.parse().ok(),
        };
        if let Some(broken) = (self.constraints.iter()).find(|it| holds(it, value) == Some(false)) {
            return Err(format!("the arguments break the constraint {broken}"));
        }
        let program = Some(path.clone());
        self.listing.add(Case::Run(Call { program, args }))
    }
}

/// Whether a chain such as `1 <= $N < 10` holds. It is unknown if one of its values is.
fn holds(chain: &str, value: impl Fn(&str) -> Option<i64>) -> Option<bool> {
    let is_sign = |letter: char| "<=>".contains(letter);
    let signs = chain
        .split(|letter| !is_sign(letter))
        .filter(|it| !it.is_empty());
    let mut values = chain
        .split(is_sign)
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(value);
    let mut left = values.next()??;
    for (sign, right) in signs.zip(values) {
        let right = right?;
        if !sign.contains(['<', '=', '>'][(left.cmp(&right) as i8 + 1) as usize]) {
            return Some(false);
        }
        left = right;
    }
    Some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = ": GEN default a.py N seed\n: GEN line b.py\n: VAL default v.py\n\
                        : VAL line w.py $ST_NAME $INPUT\n: CONSTRAINT 1<=$N < 100\n";

    #[test]
    fn a_subtask_may_choose_its_generator_and_validator() {
        let body = ": SUBTASK 40 a line\n: GEN line\n: VAL line\n500 'x y'\n: RUN default 5 1\n\
                    : SUBTASK 60.5\n99 2 # largest";
        let listing = parse(&format!("{HEAD}{body}")).unwrap();
        let show =
            |call: &Call| format!("{}:{}", call.program.as_ref().unwrap(), call.args.join(","));
        let runs = listing.cases.iter().filter_map(|case| match case {
            Case::Run(call) => Some(show(call)),
            Case::Copy(_) => None,
        });
        assert_eq!(
            Vec::from_iter(runs),
            ["b.py:500,x y", "a.py:5,1", "a.py:99,2"]
        );
        let validators = listing
            .subtasks
            .iter()
            .map(|it| show(it.validator.as_ref().unwrap()));
        assert_eq!(
            Vec::from_iter(validators),
            ["w.py:aline,input.txt", "v.py:input.txt,1"]
        );
    }

    #[test]
    fn a_constraint_holds_for_the_task_or_for_its_subtask() {
        let mistake = |body| parse(&format!("{HEAD}: SUBTASK 1\n{body}")).err();
        let broken = "line 7: the arguments break the constraint 1<=$N < 100";
        assert_eq!(mistake("100 1").as_deref(), Some(broken));
        assert!(mistake(": CONSTRAINT $N = 5\n6 1").is_some());
        assert_eq!(mistake(": CONSTRAINT $N = 5\n5 1\n: SUBTASK 2\n6 1"), None);
    }
}
