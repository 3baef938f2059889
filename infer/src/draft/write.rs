//! Writes a draft in the spec language, with a comment on each guess.

use std::cell::Cell;

use super::bounds::{End, alphabet, round_up};
use super::{Draft, Form};
use crate::facts::{DIGITS, Network};
use crate::formula::{Expr, quoted};
use crate::layout::{Block, Count, Entry, FieldId};

/// The text so far, and the guesses of the line that is being written.
#[derive(Default)]
pub(super) struct Page {
    text: String,
    depth: usize,
    guesses: Vec<String>,
    /// Whether something on it named the round of the nearest loop.
    names_round: Cell<bool>,
}

impl Page {
    pub(super) fn line(&mut self, text: &str) {
        self.text += &format!("{}{text}", "  ".repeat(self.depth));
        if !self.guesses.is_empty() {
            self.text += &format!(
                "  # guess: {}",
                std::mem::take(&mut self.guesses).join("; ")
            );
        }
        self.text.push('\n');
    }

    pub(super) fn guess(&mut self, what: String) {
        if !self.guesses.contains(&what) {
            self.guesses.push(what);
        }
    }

    fn require(&mut self, conditions: &[String]) {
        conditions
            .iter()
            .for_each(|condition| self.line(&format!("require {condition}")));
    }
}

/// `function(first, …, option, …)`
pub(super) fn call<'a>(
    function: &str,
    arguments: &[&'a str],
    options: impl IntoIterator<Item = &'a String>,
) -> String {
    let all = arguments
        .iter()
        .copied()
        .chain(options.into_iter().map(String::as_str));
    format!("{function}({})", Vec::from_iter(all).join(", "))
}

impl Draft<'_> {
    /// None if the spec language cannot say what the draft holds.
    pub(crate) fn write(&self) -> Option<String> {
        let mut page = Page::default();
        self.blocks(&self.lines.blocks, None, &mut page)?;
        Some(page.text)
    }

    /// An expression in which the round is the index at this depth.
    pub(super) fn text(&self, expr: &Expr, depth: usize) -> Option<String> {
        expr.write(&|part| match part {
            Expr::Field(field) => Some(self.names[*field].clone()),
            Expr::Round => self.indices.get(depth).cloned(),
            Expr::Call("element", parts) => {
                let (list, places) = parts.split_first()?;
                let places = places
                    .iter()
                    .map(|place| Some(format!("[{}]", self.text(place, depth)?)));
                Some(self.text(list, depth)? + &places.collect::<Option<String>>()?)
            }
            Expr::Call(function @ ("len" | "sum"), parts) => {
                Some(format!("{function}({})", self.text(parts.first()?, depth)?))
            }
            _ => None,
        })
    }

    /// An expression inside so many loops.
    pub(super) fn text_within(&self, expr: &Expr, loops: usize, page: &Page) -> Option<String> {
        page.names_round
            .set(page.names_round.get() || expr.parts().contains(&&Expr::Round));
        self.text(expr, loops.wrapping_sub(1))
    }

    /// `tag` starts the first line.
    fn blocks(&self, blocks: &[Block], mut tag: Option<&str>, page: &mut Page) -> Option<()> {
        for block in blocks {
            match block {
                Block::Line(entries) if entries.is_empty() && tag.is_none() => {
                    page.line("ints(0, 0..0)  # an empty line")
                }
                Block::Line(entries) => {
                    let mut items = Vec::from_iter(tag.take().map(quoted));
                    for entry in entries {
                        items.push(format!(
                            "{}: {}",
                            self.names[entry.field],
                            self.item(entry, page)?
                        ));
                    }
                    page.line(&items.join(", "));
                    entries
                        .iter()
                        .for_each(|entry| page.require(&self.rules[entry.field].conditions));
                }
                Block::Repeat(id, body) => {
                    self.repeat(*id, body, page)?;
                    page.require(&self.rounds[*id].conditions);
                }
                Block::Either(branches) if branches.len() == 1 => {
                    self.blocks(&branches[0].1, Some(&branches[0].0), page)?
                }
                Block::Either(branches) => {
                    for (number, (tag, body)) in branches.iter().enumerate() {
                        page.line(if number == 0 { "either {" } else { "} or {" });
                        self.inside(body, Some(tag), page)?;
                    }
                    page.line("}");
                }
            }
        }
        Some(())
    }

    fn inside(&self, body: &[Block], tag: Option<&str>, page: &mut Page) -> Option<()> {
        page.depth += 1;
        self.blocks(body, tag, page)?;
        page.depth -= 1;
        Some(())
    }

    /// The only field of a loop that is a grid or a matrix.
    pub(super) fn table(&self, id: usize) -> Option<FieldId> {
        let mut inside = self
            .lines
            .order
            .iter()
            .filter(|&&field| self.lines.places[field].loops.contains(&id));
        let field = *inside
            .next()
            .filter(|_| inside.next().is_none() && !self.keeps_rows)?;
        let (place, rule) = (&self.lines.places[field], &self.rules[field]);
        let is_fixed = |expr: &Expr| !expr.parts().contains(&&Expr::Round);
        let fits = match (&place.list, self.is_word(field)) {
            (Some((Count::Of(width), _)), false) => {
                let is_of_matrix =
                    |option: &String| option == "symmetric" || option.starts_with("diagonal");
                self.is_integer(field)
                    && is_fixed(width)
                    && rule.options.iter().all(is_of_matrix)
                    && self.value_range(field).iter().all(|(end, _)| is_fixed(end))
            }
            (None, true) => {
                let [(low, _), (high, _)] = self.length_range(field);
                low == high
                    && is_fixed(&low)
                    && low != Expr::Number(1)
                    && rule.one_of.iter().all(|word| word.len() == 1)
            }
            _ => false,
        };
        let is_plain = place.loops.last() == Some(&id)
            && place.branch.is_none()
            && rule.form.is_none()
            && rule.conditions.is_empty();
        let is_counted =
            matches!(&self.lines.loops[id].count, Count::Of(count) if !self.is_tests(count));
        (fits && is_plain && is_counted).then_some(field)
    }

    /// Whether a count is named as the count of tests is.
    fn is_tests(&self, count: &Expr) -> bool {
        matches!(count, Expr::Field(field) if self.lines.order.first() == Some(field) && self.names[*field].eq_ignore_ascii_case("t"))
    }

    fn repeat(&self, id: usize, body: &[Block], page: &mut Page) -> Option<()> {
        let (rows, rounds) = (&self.lines.loops[id], &self.rounds[id]);
        let first = self
            .lines
            .order
            .iter()
            .copied()
            .find(|&field| self.lines.places[field].loops.contains(&id));
        let depth = first
            .and_then(|field| {
                self.lines.places[field]
                    .loops
                    .iter()
                    .position(|&own| own == id)
            })
            .unwrap_or(0);
        let count = match &rows.count {
            Count::Of(count) => self.text_within(count, depth, page)?,
            _ => {
                page.guess("the number of rounds".into());
                format!("1..{}", round_up(self.lines.seen[first?].rounds.into()))
            }
        };
        if let Some(item) = self.figure(id, &count, page)? {
            page.line(&item);
            return Some(());
        }
        if let Some(field) = self.table(id) {
            let item = match self
                .count(field)
                .filter(|_| self.lines.places[field].list.is_some())
            {
                Some(width) => {
                    let (width, range) = (self.text(&width, 0)?, self.values(field, page)?);
                    call(
                        "matrix",
                        &[&count, &width, &range],
                        &self.rules[field].options,
                    )
                }
                None => call(
                    "grid",
                    &[
                        &count,
                        &self.lengths(field, page)?,
                        &self.alphabet(field, page),
                    ],
                    [],
                ),
            };
            page.line(&format!("{}: {item}", self.names[field]));
            return Some(());
        }
        let mut inner = Page {
            depth: page.depth,
            ..Page::default()
        };
        self.inside(body, None, &mut inner)?;
        page.line(&match rounds.is_indexed || inner.names_round.get() {
            true => format!("repeat {} in 1..{count} {{", self.indices.get(depth)?),
            false => format!("repeat {count} {{"),
        });
        page.text += &inner.text;
        let ends = || {
            Some((
                &self.names[*rows.columns.first()?],
                &self.names[*rows.columns.get(1)?],
            ))
        };
        if rounds.marks.contains(&Network::UnequalEnds) {
            page.line(&ends().map(|(u, v)| format!("  require {u} != {v}"))?);
        }
        page.line("}");
        if rounds.marks.contains(&Network::DistinctPairs) {
            page.line(&ends().map(|(u, v)| format!("require distinct({u}, {v})"))?);
        }
        if let Count::Until(Some(last)) = &rows.count {
            page.line(&quoted(last));
        }
        Some(())
    }

    /// `low..high`, or one expression where they are the same.
    fn range(
        &self,
        field: FieldId,
        ends: [End; 2],
        what: &str,
        page: &mut Page,
    ) -> Option<(String, String)> {
        let name = &self.names[field];
        match ends.each_ref().map(|(_, is_guess)| *is_guess) {
            [true, true] => page.guess(format!("the {what} of {name}")),
            [true, false] => page.guess(format!("the least {name}")),
            [false, true] => page.guess(format!("the largest {name}")),
            [false, false] => {}
        }
        self.rules[field]
            .guesses
            .iter()
            .for_each(|what| page.guess(what.replace("{}", name)));
        let place = &self.lines.places[field];
        let [low, high] = ends.map(|(end, _)| match place.list {
            Some(_) if self.is_indexed(field) => self.text(&end, place.loops.len()),
            _ => self.text_within(&end, place.loops.len(), page),
        });
        low.zip(high)
    }

    /// Whether the range of a list's element depends on its place.
    fn is_indexed(&self, field: FieldId) -> bool {
        let rule = &self.rules[field];
        rule.value
            .low
            .iter()
            .chain(&rule.value.high)
            .any(|end| end.parts().contains(&&Expr::Round))
    }

    /// The range or the set of a number.
    pub(super) fn values(&self, field: FieldId, page: &mut Page) -> Option<String> {
        let rule = &self.rules[field];
        if !rule.one_of.is_empty() {
            rule.guesses
                .iter()
                .for_each(|what| page.guess(what.replace("{}", &self.names[field])));
            return Some(format!("{{{}}}", rule.one_of.join(", ")));
        }
        let (low, high) = self.range(field, self.value_range(field), "range", page)?;
        Some(match rule.also.is_empty() {
            true => format!("{low}..{high}"),
            false => format!("{{{}, {low}..{high}}}", rule.also.join(", ")),
        })
    }

    fn lengths(&self, field: FieldId, page: &mut Page) -> Option<String> {
        let (low, high) = self.range(field, self.length_range(field), "length", page)?;
        Some(if low == high {
            low
        } else {
            format!("{low}..{high}")
        })
    }

    fn alphabet(&self, field: FieldId, page: &mut Page) -> String {
        let (letters, is_guess) = self.letters(field);
        if is_guess {
            page.guess(format!("the letters of {}", self.names[field]));
        }
        alphabet(letters)
    }

    fn item(&self, entry: &Entry, page: &mut Page) -> Option<String> {
        let (field, rule) = (entry.field, &self.rules[entry.field]);
        let loops = self.lines.places[field].loops.len();
        let count = match &entry.list {
            None => None,
            Some(Count::Of(count)) => Some(self.text_within(count, loops, page)?),
            Some(_) => {
                page.guess(format!("how many elements {} has", self.names[field]));
                Some(format!(
                    "1..{}",
                    round_up(self.lines.seen[field].rounds.into())
                ))
            }
        };
        if self.is_word(field) {
            return self.word(field, count, page);
        }
        let base = |base: i128| (base != 1).then(|| format!("base: {base}"));
        if let (Some(count), Some(Form::Permutation(first))) = (&count, rule.form) {
            rule.guesses
                .iter()
                .for_each(|what| page.guess(what.replace("{}", &self.names[field])));
            return Some(call("permutation", &[count], &base(first)));
        }
        let range = self.values(field, page)?;
        let [(low, _), (high, _)] = self.value_range(field);
        if !self.is_integer(field) {
            let digits = rule.digits.unwrap_or_else(|| {
                page.guess(format!("the digits of {}", self.names[field]));
                self.lines.seen[field].digits.max(1)
            });
            let digits = format!("digits: {digits}");
            return Some(match &count {
                Some(count) => call("reals", &[count, &range, &digits], &rule.options),
                None => call("real", &[&range, &digits], []),
            });
        }
        let Some(count) = count else {
            let is_big = high.is_constant()
                && high.constant().is_none_or(|high| high > i64::MAX.into())
                && !matches!(&high, Expr::Decimal(text) if text.contains('.'));
            let is_big = is_big || high.parts().iter().any(|part| matches!(part, Expr::Binary('^', ten, power) if **ten == Expr::Number(10) && !power.is_constant()));
            return Some(if is_big {
                format!("big({range})")
            } else {
                range
            });
        };
        Some(match (low, &self.count(field)) {
            (Expr::Number(first @ 0..=1), Some(length))
                if high == Expr::Round.plus(first - 1)
                    && length.offset().1 == -1
                    && rule.options.is_empty() =>
            {
                call("parents", &[&self.text(&length.plus(1), 0)?], &base(first))
            }
            _ if self.is_indexed(field) => call(
                "ints",
                &[
                    &format!("{} in 1..{count}", self.indices.get(loops)?),
                    &range,
                ],
                &rule.options,
            ),
            _ => call("ints", &[&count, &range], &rule.options),
        })
    }

    fn word(&self, field: FieldId, count: Option<String>, page: &mut Page) -> Option<String> {
        let rule = &self.rules[field];
        let is_letter = rule.one_of.iter().all(|word| word.len() == 1);
        let is_set = !rule.one_of.is_empty()
            && (!is_letter || self.length_range(field)[1].0 == Expr::Number(1));
        if is_set {
            rule.guesses
                .iter()
                .for_each(|what| page.guess(what.replace("{}", &self.names[field])));
            let Some(count) = count else {
                return Some(format!(
                    "{{{}}}",
                    Vec::from_iter(rule.one_of.iter().map(|word| quoted(word))).join(", ")
                ));
            };
            let choices =
                Vec::from_iter(rule.one_of.iter().map(|word| regex_lite::escape(word))).join("|");
            let longest = rule.one_of.iter().map(String::len).max()?;
            return Some(call(
                "words",
                &[
                    &count,
                    &format!("1..{longest}"),
                    &format!("pattern: \"{choices}\""),
                ],
                &rule.options,
            ));
        }
        let length = self.lengths(field, page)?;
        let letters = match rule.form {
            Some(Form::Brackets) if count.is_none() => return Some(format!("brackets({length})")),
            Some(Form::Digits)
                if self.letters(field).0 & !DIGITS == 0
                    && (rule.letters == 0 || rule.letters == DIGITS) =>
            {
                "pattern: \"[1-9][0-9]*\"".into()
            }
            Some(_) => return None,
            None => self.alphabet(field, page),
        };
        Some(match &count {
            Some(count) => call("words", &[count, &length, &letters], &rule.options),
            None => call("string", &[&length, &letters], []),
        })
    }
}
