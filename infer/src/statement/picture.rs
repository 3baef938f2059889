//! An input drawn with names and dots, as AtCoder draws it.

use super::queries::{self, Form};
use crate::formula::{Expr, Formula, Symbol};
use crate::layout::{Branch, Count, Field, Layout, Part, Repeat};
use crate::pattern::Matching;

/// The terms of one line.
type Row = Vec<Expr>;

const MOST_ROWS: usize = 100;

/// The pictures in a description of the input, and the text around them.
pub(super) fn split(text: &str) -> (Vec<Vec<Row>>, String) {
    let (mut pictures, mut prose) = (Vec::<Vec<Row>>::new(), String::new());
    let (mut in_fence, mut goes_on) = (false, false);
    for line in text.lines().map(str::trim) {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        in_fence ^= is_fence;
        let bare = line.trim_start_matches(['>', ' ']).replace('$', " ");
        let is_set_apart = in_fence || line.starts_with('>');
        if is_fence || bare.trim().is_empty() {
            goes_on &= !is_fence && is_set_apart;
            prose += "\n";
            continue;
        }
        let has_words = line
            .swap(r"(?i)\$[^$]*\$|`[^`]*`|query|case|test", "")
            .has("[a-zA-Z]{3}|^[-*]");
        let row = match bare
            .swap(r"\\[hv]space\*?\{[^}]*\}|\\q?quad|\\[ ,;]", "")
            .has(r"^[\s:.：⋮]+$")
        {
            true => vec![Expr::Dots],
            false => Formula::parse(&bare.replace(':', r"\dots ")).terms,
        };
        if (has_words || row.is_empty()) && !is_set_apart {
            goes_on = false;
            prose += &format!("{line}\n");
        } else {
            match pictures.last_mut().filter(|_| goes_on) {
                Some(picture) => picture.push(row),
                None => pictures.push(vec![row]),
            }
            goes_on = true;
        }
    }
    pictures.retain(|picture| picture.len() <= MOST_ROWS);
    (pictures, prose)
}

/// The layouts that the pictures may mean. `forms` are the kinds of query that the text shows.
pub(super) fn layouts(pictures: &[Vec<Row>], forms: &[Form]) -> Vec<Layout> {
    let Some((main, others)) = pictures.split_first() else {
        return Vec::new();
    };
    let mut reader = Reader {
        layout: Layout::default(),
        others,
        forms,
    };
    let mut parts = reader.rows(main);
    // `T`, and then a picture of one test.
    if let ([Part::Field(count)], [test, rest @ ..]) = (&parts[..], reader.others) {
        reader.others = rest;
        parts.push(Part::rows(
            Count::Of(Expr::Field(*count)),
            reader.rows(test),
        ));
    }
    vec![Layout {
        parts,
        ..reader.layout
    }]
}

struct Reader<'a> {
    layout: Layout,
    /// The pictures that have not been used yet.
    others: &'a [Vec<Row>],
    forms: &'a [Form],
}

fn is_stand_in(name: &Symbol) -> bool {
    name.base.has("(?i)query|case|test|^op|event|command")
}

fn is_dots(row: &Row) -> bool {
    !row.is_empty() && row.iter().all(|term| *term == Expr::Dots)
}

/// What two rows of one repeat have in common.
fn signature(row: &Row) -> Vec<&str> {
    let mut bases = Vec::from_iter(row.iter().filter_map(Expr::symbol).map(|name| &*name.base));
    bases.dedup();
    bases
}

fn first_name(row: &Row) -> Option<&Symbol> {
    row.iter().find_map(Expr::symbol)
}

/// The first and the last value of the first subscript in which two names differ.
pub(super) fn extent(first: &Symbol, last: &Symbol) -> Option<(Expr, Expr)> {
    let is_joined = matches!(first.subscripts[..], [Expr::Number(11..)])
        || matches!(
            first.subscripts[..],
            [Expr::Binary('*', ..) | Expr::Name(_)]
        ) && first.split_subscripts().len() == 2;
    let subscripts = |name: &Symbol| {
        if is_joined {
            name.split_subscripts()
        } else {
            name.subscripts.clone()
        }
    };
    subscripts(first)
        .into_iter()
        .zip(subscripts(last))
        .find(|(from, to)| from != to)
}

/// The count and the first subscript of a run of names.
pub(super) fn count(
    layout: &Layout,
    first: Option<&Symbol>,
    last: Option<&Symbol>,
) -> (Count, i128) {
    match first
        .zip(last)
        .and_then(|(first, last)| extent(first, last))
    {
        Some((Expr::Number(from), to)) => (layout.count(&to.plus(1 - from)), from),
        _ => (Count::Unknown, 1),
    }
}

impl Reader<'_> {
    fn rows(&mut self, rows: &[Row]) -> Vec<Part> {
        let (mut parts, mut done) = (Vec::new(), 0);
        while let Some(dots) = (done..rows.len()).find(|&at| is_dots(&rows[at])) {
            let after = (dots..rows.len())
                .find(|&at| !is_dots(&rows[at]))
                .unwrap_or(rows.len());
            let alike = |one: usize, other: usize, period: usize| {
                let (one, other) = (rows.get(one..one + period), rows.get(other..other + period));
                one.zip(other).is_some_and(|(one, other)| {
                    one.iter().map(signature).eq(other.iter().map(signature))
                })
            };
            let period =
                (1..=(dots - done).min(4)).find(|&period| alike(dots - period, after, period));
            let step = period.unwrap_or(1).min(dots - done);
            let is_start = |at: usize| {
                first_name(&rows[at])
                    .and_then(|name| name.subscripts.first()?.constant())
                    .is_some_and(|first| first == 0)
            };
            let mut start = dots - step;
            while step > 0
                && start >= done + step
                && alike(start - step, start, step)
                && !is_start(start)
            {
                start -= step;
            }
            let is_late = |at: usize| {
                first_name(&rows[at]).is_some_and(|name| {
                    name.subscripts
                        .first()
                        .is_some_and(|it| it.constant().is_none())
                })
            };
            let mut last = after;
            while period.is_some() && alike(last, last + step, step) && is_late(last + step) {
                last += step;
            }
            rows[done..start]
                .iter()
                .for_each(|row| parts.extend(self.line(row, false)));
            if step > 0 {
                let end = rows.get(last).filter(|_| period.is_some());
                let (mut count, first) = count(
                    &self.layout,
                    first_name(&rows[start]),
                    end.and_then(first_name),
                );
                if first_name(&rows[start]).is_some_and(is_stand_in)
                    && matches!(count, Count::Of(Expr::Number(_)))
                {
                    count = Count::Unknown;
                }
                let mut body = self.body(&rows[start..start + step]);
                if let (Some(end), [.., Part::Repeat(list)]) = (
                    end.filter(|end| step == 1 && end.len() + rows[start].len() > 2),
                    &mut body[..],
                ) {
                    // In a triangle, the last row has another length than the first.
                    let other = Reader {
                        layout: self.layout.clone(),
                        others: &[],
                        forms: &[],
                    }
                    .line(end, true);
                    let is_other = |other: &Repeat| {
                        other.count != list.count
                            && !matches!(other.count, Count::Of(Expr::Field(field)) if field >= self.layout.fields.len())
                    };
                    if !matches!(other.last(), Some(Part::Repeat(other)) if !is_other(other)) {
                        list.count = Count::Unknown;
                    }
                }
                parts.push(Part::Repeat(Repeat {
                    count,
                    first,
                    has_rows: true,
                    body,
                }));
            }
            done = if period.is_some() { last + step } else { after };
        }
        rows[done..]
            .iter()
            .for_each(|row| parts.extend(self.line(row, false)));
        parts
    }

    /// One round. `query_1` or `case_1` stands for a later picture.
    fn body(&mut self, rows: &[Row]) -> Vec<Part> {
        let stands_in = matches!(rows, [row] if matches!(&row[..], [Expr::Name(name)] if is_stand_in(name) || name.base.len() > 2 && !self.others.is_empty()));
        if !stands_in {
            return rows.iter().flat_map(|row| self.line(row, true)).collect();
        }
        let is_tagged = |picture: &Vec<Row>| {
            matches!(picture[0].first(), Some(Expr::Number(_) | Expr::Text(_)))
        };
        match self.others {
            [test, rest @ ..] if !is_tagged(test) => {
                self.others = rest;
                self.rows(test)
            }
            [] if self.forms.is_empty() => vec![Part::Unknown],
            [] => vec![queries::either(&mut self.layout, self.forms)],
            tagged => {
                self.others = &[];
                let forms = tagged
                    .iter()
                    .flatten()
                    .filter_map(|row| Some((queries::tag(row.first()?)?, &row[1..])));
                let branches = forms.map(|(tag, rest)| {
                    let body = if rest.is_empty() {
                        Vec::new()
                    } else {
                        self.line(rest, false)
                    };
                    self.layout.continue_line(&body);
                    Branch { tag, body }
                });
                vec![Part::Either(branches.collect())]
            }
        }
    }

    fn line(&mut self, row: &[Expr], in_rows: bool) -> Vec<Part> {
        let mut parts = terms(&mut self.layout, row, 0, in_rows);
        match parts.first() {
            Some(first) => self.layout.start_line(first),
            None => parts.push(Part::Unknown),
        }
        parts
    }
}

/// The fields and lists that some terms declare.
pub(super) fn terms(
    layout: &mut Layout,
    row: &[Expr],
    declared_at: usize,
    in_rows: bool,
) -> Vec<Part> {
    let (mut parts, mut at) = (Vec::new(), 0);
    while let Some(term) = row.get(at) {
        let Some(name) = term.symbol() else {
            parts.extend((*term != Expr::Dots).then(|| {
                Part::Field(layout.add(Field {
                    declared_at,
                    ..Field::default()
                }))
            }));
            at += 1;
            continue;
        };
        let is_own = |term: &&Expr| {
            **term == Expr::Dots
                || term
                    .symbol()
                    .is_some_and(|own| own.base == name.base && !own.subscripts.is_empty())
        };
        let run = &row[at..at + row[at..].iter().take_while(is_own).count()];
        let is_row_of_table = in_rows && run.len() > 2 && name.subscripts.len() == 2;
        let is_list = run.contains(&Expr::Dots) || is_row_of_table;
        // `S_1 S_2 … S_{|S|}`
        let last_place = run.last().and_then(|last| last.symbol()?.subscripts.last());
        if is_list && last_place.is_some_and(|place| place.argument_of("abs").is_some()) {
            parts.push(Part::Field(layout.add(Field {
                symbol: Symbol::plain(&name.base),
                declared_at,
                is_word: true,
                ..Field::default()
            })));
            at += run.len();
            continue;
        }
        let is_element = is_list || in_rows && !name.subscripts.is_empty();
        let mut symbol = if is_element {
            name.any_element().symbol().cloned()
        } else {
            Some(name.clone())
        };
        if let (Some(symbol), [_, column], false) = (&mut symbol, &name.subscripts[..], is_list)
            && is_element
        {
            symbol.subscripts.push(column.clone());
        } else if let (Some(symbol), [row @ Expr::Number(_), _], false) =
            (&mut symbol, &name.subscripts[..], in_rows)
            && is_list
        {
            symbol.subscripts.insert(0, row.clone());
        }
        let (count, first) = count(layout, Some(name), run.last().and_then(Expr::symbol));
        let field = layout.add(Field {
            symbol: symbol.unwrap_or_default(),
            declared_at,
            ..Field::default()
        });
        parts.push(if is_list {
            Part::list(count, first, field)
        } else {
            Part::Field(field)
        });
        at += if is_list { run.len() } else { 1 };
    }
    parts
}
