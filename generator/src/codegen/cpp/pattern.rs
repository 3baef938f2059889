//! Writes a column exactly, as a series of runs, progressions, echoes of earlier parts and, where
//! nothing else fits, literal numbers. At each place the longest pattern wins.

use std::collections::HashMap;

use super::code;
use super::columns::Column;

/// Bytes in one string literal, before escaping: far below the 16,380 that MSVC accepts.
const LITERAL_BYTES: usize = 400;
/// A stretch is known again by this many differences.
const GRAM: usize = 8;

/// How each element follows from earlier ones. Each has an `add_` function in the runtime, which
/// does the same arithmetic in the same order, so what does not overflow here does not there.
#[derive(Clone, Copy)]
enum Rule {
    Steps {
        step: i64,
        bend: i64,
    },
    Echo {
        lag: usize,
        sign: i64,
        shift: i64,
    },
    Trend {
        lag: usize,
    },
    Mirror {
        lag: usize,
    },
    Recurrence {
        factor: i64,
        shift: i64,
        modulus: i64,
    },
}

impl Rule {
    /// What the rule gives at `at`, in a stretch that began at `start`.
    fn predict(self, data: &[i64], start: usize, at: usize) -> Option<i64> {
        let back = |lag: usize| Some(data[at.checked_sub(lag)?]);
        match self {
            Rule::Steps { .. } if at == start => Some(data[at]),
            Rule::Steps { step, bend } => {
                let step_after = |steps: usize| bend.checked_mul(steps as i64)?.checked_add(step);
                step_after(at - start)?;
                back(1)?.checked_add(step_after(at - start - 1)?)
            }
            Rule::Echo { lag, sign, shift } => back(lag)?.checked_mul(sign)?.checked_add(shift),
            Rule::Trend { lag } => back(lag)?.checked_add(back(lag)?.checked_sub(back(2 * lag)?)?),
            Rule::Mirror { lag } => back(lag + 2 * (at - start)),
            Rule::Recurrence {
                factor,
                shift,
                modulus,
            } => Some(back(1)?.checked_mul(factor)?.checked_add(shift)? % modulus),
        }
    }

    fn statement(self, name: &str, first: i64, count: usize) -> String {
        let (function, arguments) = match self {
            Rule::Steps { step: 0, bend: 0 } => ("copies", vec![first]),
            Rule::Steps { step, bend: 0 } => ("steps", vec![first, step]),
            Rule::Steps { step, bend } => ("steps", vec![first, step, bend]),
            Rule::Echo { lag, sign, shift } => ("echo", vec![lag as i64, sign, shift]),
            Rule::Trend { lag } => ("trend", vec![lag as i64]),
            Rule::Mirror { lag } => ("mirror", vec![lag as i64]),
            Rule::Recurrence {
                factor,
                shift,
                modulus,
            } => ("recurrence", vec![factor, shift, modulus]),
        };
        let arguments = Vec::from_iter(arguments.into_iter().map(code::number)).join(", ");
        format!("    add_{function}({name}, {count}, {arguments});\n")
    }
}

/// The statements that fill a column, or `None` as soon as they pass `room` bytes.
pub(super) fn fit(column: &Column, room: usize) -> Option<String> {
    let (name, data) = (&column.name, &column.data[..]);
    let (mut statements, mut literal) = (String::new(), Vec::new());
    let flush = |statements: &mut String, literal: &mut Vec<u8>| {
        if !literal.is_empty() {
            let function = if column.letters { "letters" } else { "numbers" };
            let text = code::string(literal.trim_ascii_start());
            *statements += &format!("    add_{function}({name}, {text});\n");
            literal.clear();
        }
    };
    let spelled = |number: i64| match column.letters {
        true => vec![number as u8],
        false => format!(" {number}").into_bytes(),
    };

    let (mut finder, mut at) = (Finder::default(), 0);
    while at < data.len() && statements.len() <= room {
        let (rule, count) = finder.longest(data, at);
        let statement = rule.statement(name, data[at], count);
        // A pattern also has to pay for starting a new literal after it.
        let price = 3 * statement.len() / 2;
        let saved = data[at..at + count].iter().take(price + 1);
        if saved.map(|&number| spelled(number).len()).sum::<usize>() > price {
            flush(&mut statements, &mut literal);
            statements += &statement;
            finder.starts.push(at);
            at += count;
        } else {
            literal.extend(spelled(data[at]));
            if literal.len() >= LITERAL_BYTES {
                flush(&mut statements, &mut literal);
            }
            at += 1;
        }
    }
    flush(&mut statements, &mut literal);
    (statements.len() <= room).then_some(statements)
}

/// Remembers where an echo might come from.
#[derive(Default)]
struct Finder {
    starts: Vec<usize>,
    /// The latest place that was looked at, for each run of differences.
    grams: HashMap<[i64; GRAM], usize>,
}

impl Finder {
    fn longest(&mut self, data: &[i64], start: usize) -> (Rule, usize) {
        let mut best = (Rule::Steps { step: 0, bend: 0 }, 1);
        let mut consider = |rule: Rule| {
            let holds = |at: &usize| rule.predict(data, start, *at) == Some(data[*at]);
            // Most rules fail just where the best one did, and that is cheap to see.
            if start + best.1 < data.len() && holds(&(start + best.1)) {
                let count = (start..data.len()).take_while(holds).count();
                if count > best.1 {
                    best = (rule, count);
                }
            }
        };

        let rest = &data[start..];
        let difference = |at: usize| rest.get(at + 1).map_or(0, |x| x.wrapping_sub(rest[at]));
        let step = difference(0);
        for bend in [0, difference(1).wrapping_sub(step)] {
            consider(Rule::Steps { step, bend });
        }
        let seen = self.grams.insert(std::array::from_fn(difference), start);
        for lag in self.lags(start, seen) {
            for sign in [1, -1] {
                let shift = rest[0].wrapping_sub(data[start - lag].wrapping_mul(sign));
                consider(Rule::Echo { lag, sign, shift });
            }
            consider(Rule::Trend { lag });
            consider(Rule::Mirror { lag });
        }
        // Probe sequences of hash tables go this way.
        let greatest = rest.iter().take(4 * GRAM).max().copied().unwrap_or(0);
        if start > 0 && (1..1 << 40).contains(&greatest) {
            let modulus = 2 << greatest.ilog2();
            for factor in [2, 3, 5] {
                let shift = rest[0].wrapping_sub(data[start - 1].wrapping_mul(factor));
                consider(Rule::Recurrence {
                    factor,
                    shift: shift.rem_euclid(modulus),
                    modulus,
                });
            }
        }
        best
    }

    /// Short periods; the distances to recent patterns, to the start, and to a like stretch; and
    /// the lengths by which Thue-Morse and Fibonacci words and recursive trees grow.
    fn lags(&self, at: usize, seen: Option<usize>) -> impl Iterator<Item = usize> {
        let recent = self.starts.iter().rev().take(12).copied();
        let distances = recent.chain([0]).chain(seen).map(move |from| at - from);
        let doubling = (5..28).flat_map(|power| [(1 << power) - 1, 1 << power]);
        let fibonacci = std::iter::successors(Some((21, 34)), |&(a, b)| Some((b, a + b)));
        let fibonacci = fibonacci.map(|(a, _)| a).take_while(move |&lag| lag <= at);
        let lags = (1..=16).chain(distances).chain(doubling).chain(fibonacci);
        lags.filter(move |lag| (1..=at).contains(lag))
    }
}
