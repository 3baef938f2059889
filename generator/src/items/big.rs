//! `big`: an integer of any size, stored as its decimal text. The length of that text is a size.

use std::sync::Arc;

use super::big_bound::{Bound, limits};
use super::kind::*;
use super::word;
use crate::families::{Bigs, Second};
use crate::input::scanner::{Spacing, quoted};
use crate::model::{Builder, Env, Letters, Value};
use crate::numeral::{self, compare, difference, magnitude, negated, nines, sum};
use crate::syntax::{Form, fail_with};

#[derive(Debug)]
struct Big {
    ends: [Bound; 2],
    /// Contains the length of every legal number, with its sign. It may contain others too.
    len: Range,
    digits: Letters,
}

/// The least and the greatest of some integers.
type Window = [Vec<u8>; 2];

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let node = arguments.needed[0];
    let Form::Range(least, greatest) = &node.form else {
        let help = "write it like `big(1..10^1000)`, or for n digits, `big(10^(n-1)..10^n-1)`";
        return fail_with(&node.span, "expected the range of a big integer", help);
    };
    let least = Bound::parse(arguments.scope, least)?;
    let greatest = Bound::parse(arguments.scope, greatest)?;

    let mut constraints = [least.constraints(), greatest.constraints()].concat();
    let mut len = Range::exactly(least.least_length_above());
    len.greatest = Expr::binary(Op::Max, least.most_length(), greatest.most_length());
    if let (Some(least), Some(greatest)) = (&least.constant, &greatest.constant) {
        let is_in_order = Expr::Constant(compare(least, greatest).is_le().into());
        constraints.push((is_in_order, "this range is always empty"));
        len.least = Expr::Constant(numeral::clamp(b"0", [least, greatest]).len() as i128);
    }
    let mut digits = Letters::default();
    (b'0'..=b'9').for_each(|digit| digits.insert(digit));
    let mut letters = digits.clone();
    if !least.is_never_negative() {
        letters.insert(b'-');
    }
    Ok(Item {
        storage: Storage::Text,
        range: Some(len.clone()),
        letters: Some(letters),
        other_inputs: [least.inputs(), greatest.inputs()].concat(),
        constraints,
        ..item_of(Big {
            ends: [least, greatest],
            len,
            digits,
        })
    })
}

/// The part of a window that lies in a range, unless that is empty.
fn within(window: [&[u8]; 2], range: [&[u8]; 2]) -> Option<Window> {
    let overlaps = compare(window[0], range[1]).is_le() && compare(range[0], window[1]).is_le();
    overlaps.then(|| window.map(|end| numeral::clamp(end, range).to_vec()))
}

fn borrowed<T: AsRef<[u8]>>([least, greatest]: &[T; 2]) -> [&[u8]; 2] {
    [least.as_ref(), greatest.as_ref()]
}

/// The integers of a range that have exactly `len` characters: those from zero up, and the negative.
fn of_length(len: u64, range: [&[u8]; 2]) -> Vec<Window> {
    let least_of = |digits: u64| sum(&nines(digits - 1), b"1");
    let windows = match len {
        0 => Vec::new(),
        1 => vec![[numeral::of(0), nines(1)]],
        _ => vec![
            [least_of(len), nines(len)],
            [negated(&nines(len - 1)), negated(&least_of(len - 1))],
        ],
    };
    Vec::from_iter(
        windows
            .iter()
            .filter_map(|window| within(borrowed(window), range)),
    )
}

/// The integer with `rank` others of its length before it, if the range has so many.
fn nth_of_length(len: u64, rank: u64, range: [&[u8]; 2]) -> Option<Vec<u8>> {
    let mut distance = numeral::of(rank);
    for [least, greatest] in of_length(len, range) {
        let number = sum(&least, &distance);
        if compare(&number, &greatest).is_le() {
            return Some(number);
        }
        distance = difference(&number, &sum(&greatest, b"1"));
    }
    None
}

impl Big {
    fn range(&self, env: &Env, value: &Value) -> Option<[Arc<[u8]>; 2]> {
        Some([
            self.ends[0].eval(env, value)?,
            self.ends[1].eval(env, value)?,
        ])
    }

    /// The range of the next occurrence, unless that is empty.
    fn next_range(&self, built: &Builder) -> Option<[Arc<[u8]>; 2]> {
        let range = self.range(&built.env, &built.value);
        range.filter(|[least, greatest]| compare(least, greatest).is_le())
    }

    /// How many digits must be computed to know the range of the next occurrence.
    fn cost(&self, built: &Builder) -> u64 {
        let varying = self.ends.iter().filter(|end| end.constant.is_none());
        let values = varying.filter_map(|end| end.eval(&built.env, &built.value));
        values.map(|value| value.len() as u64).sum()
    }

    /// A number of at most `len` characters, or else of as few as the range allows.
    fn draw_up_to(&self, sampler: &mut Sampler, len: u64, range: [&[u8]; 2]) -> Vec<u8> {
        let plainest = numeral::clamp(b"0", range);
        let len = len.max(plainest.len() as u64);
        let mut window = [negated(&nines(len - 1)), nines(len)];
        if let Some(most) = sampler.values_up_to().map(numeral::of) {
            let near = [difference(plainest, &most), sum(plainest, &most)];
            window = within(borrowed(&near), borrowed(&window)).unwrap_or(near);
        }
        let window = window.each_ref().map(|end| numeral::clamp(end, range));
        let second = sampler.choices.get().unwrap_or(Second::Alike);
        let before = sampler
            .last_word
            .as_ref()
            .map_or(0, |word| magnitude(word).len());
        let family = match sampler.choices.get().unwrap_or(Bigs::Uniform) {
            _ if second == Second::Mixed && sampler.last_word.is_some() => Bigs::Mixed,
            family => family,
        };
        let drawn = family.draw(window, &mut sampler.stream);
        match word::copied(sampler, &self.digits, before) {
            Some(copy) => {
                let copy = numeral::signed(numeral::is_negative(&drawn), &copy);
                numeral::clamp(&copy, window).to_vec()
            }
            None => drawn,
        }
    }
}

impl Kind for Big {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        let wanted = || match &reader.built.spec.items[id].name {
            Some(name) => format!("an integer ({name})"),
            None => "an integer".to_owned(),
        };
        let token = reader.scanner.word(&wanted)?;
        let digits = &token[usize::from(b"+-".contains(&token[0]))..];
        let number = numeral::signed(token[0] == b'-', digits);
        let flaw = match token[0] {
            _ if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) => "",
            _ if number == token || reader.scanner.spacing != Spacing::Strict => {
                reader.built.value.add_text(id, number);
                return Ok(());
            }
            b'+' => ", which has a plus sign",
            b'-' if number == b"0" => ", a negative zero",
            _ => ", which has a leading zero",
        };
        let cause = format!("expected {}, found {}{flaw}", wanted(), quoted(token));
        fault(reader.scanner.at - token.len(), cause)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let (number, title) = (at.text(), || {
            at.item.name.as_deref().unwrap_or("the integer")
        });
        let shown = |number: &[u8]| match magnitude(number).len() {
            ..=30 => number.escape_ascii().to_string(),
            digits => {
                let (start, end) = (&number[..10], &number[number.len() - 10..]);
                format!(
                    "{}...{} ({digits} digits)",
                    start.escape_ascii(),
                    end.escape_ascii()
                )
            }
        };
        let Some([least, greatest]) = self.range(at.env, at.value) else {
            let cause = format!("the range of {} is undefined or too large here", title());
            return violation(0, format!("{cause}; {}", limits()));
        };
        let flaw = match number {
            _ if numeral::lenient(number) != number => "which is not an integer".to_owned(),
            _ if compare(number, &least).is_lt() => format!("below {}", shown(&least)),
            _ if compare(number, &greatest).is_gt() => format!("above {}", shown(&greatest)),
            _ => return Ok(()),
        };
        violation(0, format!("{} is {}, {flaw}", title(), shown(number)))
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.word(at.text())
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Bigs::ID]
    }

    /// The length that the sampler chooses is only a limit, because a range such as `1..10^100`
    /// has just one number of its greatest length.
    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let len = sampler.variable(id, &self.len)? as u64;
        let Some(range) = self.next_range(&sampler.built) else {
            // This counts against the attempts, so that a hopeless spec is given up soon.
            sampler.reserve(8 * self.cost(&sampler.built))?;
            return Err(DeadEnd::Item(id));
        };
        let range = borrowed(&range);
        let ranked = sampler.of_rank(id, |_, rank| nth_of_length(len, rank, range))?;
        let len = len.min(range[0].len().max(range[1].len()) as u64);
        let mut number = ranked.unwrap_or_else(|| self.draw_up_to(sampler, len, range));
        if !sampler.settle(id, number.len() as i64)
            && let windows @ [_, ..] = &of_length(len, range)[..]
        {
            let window = borrowed(&windows[sampler.stream.index(windows.len())]);
            let family = sampler.choices.get().unwrap_or(Bigs::Uniform);
            number = family.draw(window, &mut sampler.stream);
            sampler.settle(id, number.len() as i64);
        }
        let sign = usize::from(numeral::is_negative(&number));
        sampler.meet_measures(id, &mut number[sign..], &self.digits)?;
        if sign == 0 {
            sampler.meet_letter_rules(id, &mut number, &self.digits)?;
        }
        let number = numeral::clamp(&numeral::lenient(&number), range).to_vec();
        sampler.reserve(number.len() as u64)?;
        word::remember(sampler, magnitude(&number));
        sampler.built.value.add_text(id, number);
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let len = lister.variable(id, &self.len)? as u64;
        lister.spend(1, len.saturating_add(self.cost(&lister.built)))?;
        let range = self
            .next_range(&lister.built)
            .ok_or(lister::Halt::DeadEnd)?;
        let windows = of_length(len, borrowed(&range));
        let [least, greatest] = &windows[lister.choose(windows.len() as u64)? as usize];
        let width = numeral::to_u64(&difference(greatest, least)).unwrap_or(u64::MAX);
        let number = match (lister.distance(id, width)?, numeral::is_negative(least)) {
            (Some(distance), false) => sum(least, &numeral::of(distance)),
            (Some(distance), true) => difference(greatest, &numeral::of(distance)),
            (None, false) => greatest.clone(),
            (None, true) => least.clone(),
        };
        lister.built.value.add_text(id, number);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (len, range) = (
            word::kept_length(rebuilder, id),
            self.next_range(&rebuilder.new)?,
        );
        let text = rebuilder.select(id, 0, rebuilder.old_text(id), len, b'0');
        let number = numeral::clamp(&numeral::lenient(&text), borrowed(&range)).to_vec();
        rebuilder.reserve(number.len() as u64)?;
        rebuilder.new.value.add_text(id, number);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let name = program.list(id);
        if program.redraws() {
            program.line(format!("make_integer({name});"));
        }
        if let [Some(least), Some(greatest)] = self.ends.each_ref().map(|end| end.cpp(program))
            && program.redraws()
        {
            let once = |end: usize| self.ends[end].constant.as_ref().map_or("", |_| "static ");
            program.line(format!(
                "{}const std::string {name}_least = {least};
                {}const std::string {name}_greatest = {greatest};
                keep_within({name}, {name}_least, {name}_greatest);",
                once(0),
                once(1)
            ));
        }
        program.line(format!("put_word({name});"));
    }

    fn python(&self, _: &Item) -> String {
        format!("big({}, {})", self.ends[0].python(), self.ends[1].python())
    }

    fn cpp_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/cpp/big.cpp")]
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/big.py")]
    }
}
