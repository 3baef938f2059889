//! The option `pattern`, and what an automaton means for the lengths and the errors of an item.

use super::kind::*;
use crate::automaton::{Automaton, Refusal};
use crate::input::scanner::quoted;
use crate::model::{Bounds, Letters};
use crate::syntax::{Form, Node, fail_with};

/// With more runs of legal lengths, the sampler is told only the first and the last length.
const MOST_RUNS: usize = 100;

/// The words that an item may hold.
#[derive(Debug)]
pub(super) struct Pattern {
    pub(super) automaton: Automaton,
    pub(super) letters: Letters,
    /// The regular expression. There is none if any word of the letters will do.
    typed: Option<String>,
}

impl Pattern {
    pub(super) fn of_letters(letters: Letters) -> Pattern {
        Pattern {
            automaton: Automaton::of_letters(letters.as_slice()),
            letters,
            typed: None,
        }
    }

    pub(super) fn parse(arguments: &Arguments, node: &Node) -> Parsed<Pattern> {
        let refuse = |cause: &str, help: &str| fail_with(&node.span, cause, help);
        let Form::Text(typed) = node.form else {
            let help = "write it like `pattern: \"[1-9][0-9]*\"`; \
                in a shell, put the whole spec in single quotes";
            return refuse("expected a regular expression in quotes", help);
        };
        if typed.contains(|c: char| !c.is_ascii_graphic() && (c != ' ' || !typed.contains("[^"))) {
            let help = "a pattern describes one word of the characters from `!` to `~`";
            return refuse(
                "a pattern cannot hold a space, or a character beyond ASCII",
                help,
            );
        }
        let automaton = match Automaton::of_pattern(typed) {
            Ok(automaton) => automaton,
            Err(Refusal::Syntax(bytes, cause)) => {
                let quoted = arguments.scope.typed(&node.span);
                let start = node.span.start + quoted.rfind(typed).unwrap_or(0);
                let help = "a backslash makes a sign stand for itself, as in `\\(`";
                let span = start + bytes.start..start + bytes.end;
                return fail_with(&span, format!("this pattern is wrong: {cause}"), help);
            }
            Err(Refusal::TooLarge) => {
                let help = "a pattern may have about 2,000 states; write `*` or `+` for a long \
                    repetition, and give the length apart, as in `string(1..1e5, pattern: \"a+b*\")`";
                return refuse("this pattern is too large", help);
            }
        };
        if automaton.letters().is_empty() {
            let help = "a word is made of the characters from `!` to `~`";
            return refuse("no word matches this pattern", help);
        }
        let mut letters = Letters::default();
        automaton.letters().iter().for_each(|&l| letters.insert(l));
        Ok(Pattern {
            automaton,
            letters,
            typed: Some(typed.to_owned()),
        })
    }

    /// Checks the word in one token.
    pub(super) fn check(&self, word: &[u8], token: usize) -> Checked {
        let Some(byte) = self.automaton.first_misfit(word) else {
            return Ok(());
        };
        let found = quoted(word.get(byte..=byte).unwrap_or(word));
        let cause = match &self.typed {
            None => {
                let all = self.letters.as_slice().escape_ascii();
                format!("{found} is not one of the letters \"{all}\"")
            }
            Some(typed) if byte == word.len() => {
                format!("{found} ends too early for the pattern \"{typed}\"")
            }
            Some(typed) => format!("{found} does not fit the pattern \"{typed}\" here"),
        };
        rules::violation_at(token, byte, cause)
    }

    /// The legal length within `bounds` that is nearest below `wanted`, or else above it.
    pub(super) fn length_near(&self, wanted: u64, bounds: Bounds) -> Option<u64> {
        self.automaton.length_near(wanted, ends(bounds)?)
    }

    /// The constraint that some word has a length in a range.
    pub(super) fn has_length_in(&self, range: &Range) -> Constraint {
        let condition = match range.ends() {
            _ if let Some(len) = range.exact() => self.has_length(len),
            [Expr::Constant(least), Expr::Constant(greatest)] => {
                let first = self
                    .automaton
                    .length_from((*least).clamp(0, i64::MAX.into()) as u64);
                Expr::Constant(first.is_some_and(|len| i128::from(len) <= *greatest).into())
            }
            [least, greatest] => self.spans(least, greatest),
        };
        (condition, "no word of this length matches the pattern")
    }

    /// The condition that `least..greatest` overlaps the range from the shortest to the longest word.
    fn spans(&self, least: &Expr, greatest: &Expr) -> Expr {
        let shortest = constant(self.automaton.length_from(0).unwrap_or(0)).at_most(greatest);
        match self.automaton.longest() {
            Some(longest) => Expr::binary(Op::And, shortest, least.at_most(&constant(longest))),
            None => shortest,
        }
    }

    /// The condition that some word has this length.
    pub(super) fn has_length(&self, len: &Expr) -> Expr {
        if let Expr::Constant(len) = len {
            let is_legal = u64::try_from(*len).is_ok_and(|len| self.automaton.has_length(len));
            return Expr::Constant(is_legal.into());
        }
        let lengths = self.automaton.length_cycle();
        let period = constant(lengths.cycle.len() as u64);
        let rest = Expr::binary(Op::Remainder, len.clone(), period);
        let (Some(early), Some(late)) = (among(len, &lengths.first), among(&rest, &lengths.cycle))
        else {
            return self.spans(len, len);
        };
        let mut is_late = constant(lengths.first.len() as u64).at_most(len);
        if lengths.cycle != [true] {
            is_late = Expr::binary(Op::And, is_late, late);
        }
        match lengths.first.contains(&true) {
            true => Expr::binary(Op::Or, early, is_late),
            false => is_late,
        }
    }

    /// The argument `Automaton` of `pattern.py`. It is a constant, so Python builds it only once.
    pub(super) fn python(&self) -> String {
        let tuple = |items: Vec<String>| format!("({},)", items.join(", "));
        let numbers = |list: &[i64]| tuple(list.iter().map(i64::to_string).collect());
        let Table { classes, rows } = self.table();
        let rows = tuple(rows.iter().map(|row| numbers(row)).collect());
        format!("({}, {rows})", numbers(&classes))
    }

    /// Declares a `Pattern` of `pattern.cpp`, and returns its name.
    pub(super) fn cpp(&self, program: &mut Program, id: ItemId) -> String {
        let list = |numbers: &[i64]| {
            let line = |part: &[i64]| String::from_iter(part.iter().map(|x| format!("{x},")));
            Vec::from_iter(numbers.chunks(40).map(line)).join("\n")
        };
        let (name, table) = (format!("{}_pattern", program.name(id)), self.table());
        let letters = crate::codegen::cpp::code::string(self.letters.as_slice());
        let (classes, rows) = (list(&table.classes), list(&table.rows.concat()));
        let width = table.rows[0].len();
        program.line(format!(
            "static const auto {name} = Pattern({letters}, {width}, {{\n{classes}\n}}, {{\n{rows}\n}});"
        ));
        name
    }

    fn table(&self) -> Table {
        let states = || self.automaton.states();
        let accepts = states().map(|state| self.automaton.accepts(state).into());
        let (mut columns, mut classes) = (vec![Vec::from_iter(accepts)], Vec::new());
        for letter in b'!'..=b'~' {
            let next = |state| self.automaton.step(state, letter).map_or(-1, i64::from);
            let column = Vec::from_iter(states().map(next));
            let class = (1..columns.len()).find(|&class| columns[class] == column);
            classes.push(class.unwrap_or(columns.len()) as i64);
            columns.extend(class.is_none().then_some(column));
        }
        let row = |state| columns.iter().map(|c| c[usize::from(state)]).collect();
        let rows = states().map(row).collect();
        Table { classes, rows }
    }
}

/// An automaton as generated programs hold it.
struct Table {
    /// For each character from `!` to `~`, its place in a row.
    classes: Vec<i64>,
    /// For each state: 1 if a word can end there, and then the next states, or -1.
    rows: Vec<Vec<i64>>,
}

/// The ends of a range of lengths, unless all of it is negative.
pub(super) fn ends(bounds: Bounds) -> Option<[u64; 2]> {
    Some([bounds.least.max(0) as u64, bounds.greatest.try_into().ok()?])
}

pub(super) fn constant(number: u64) -> Expr {
    Expr::Constant(number.into())
}

/// The condition that a number is the index of a true element, unless that takes too many runs.
fn among(number: &Expr, is_legal: &[bool]) -> Option<Expr> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in is_legal.chunk_by(|a, b| a == b) {
        let end = start + run.len() as u64;
        let (above, below) = (
            constant(start).at_most(number),
            number.at_most(&constant(end - 1)),
        );
        runs.extend(run[0].then(|| Expr::binary(Op::And, above, below)));
        start = end;
    }
    let or = |left, right| Expr::binary(Op::Or, left, right);
    (runs.len() <= MOST_RUNS).then(|| runs.into_iter().reduce(or).unwrap_or(constant(0)))
}
