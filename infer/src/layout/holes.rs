//! Completes a layout that a statement or a program left open, by trying it on the samples.

use super::{Count, Field, FieldId, Layout, Lines, Part, Repeat, fields_of};
use crate::formula::Expr;

/// Tokens that may be read while trying: a few hundredths of a second.
const MOST_STEPS: u64 = 1_000_000;

impl Layout {
    /// The first completion that fits every sample, and whether anything had to be guessed.
    pub(crate) fn complete(&self, samples: &[&str]) -> Option<(Lines, bool)> {
        let (mut pending, mut steps) =
            (std::collections::VecDeque::from([(self.clone(), false)]), 0);
        while let Some((layout, is_guess)) = pending.pop_front().filter(|_| steps < MOST_STEPS) {
            let fillings = layout.fillings().filter(|_| !samples.is_empty());
            steps += fillings.as_ref().map_or(0, |all| 200 * all.len() as u64);
            match fillings {
                Some(all) => all
                    .into_iter()
                    .rev()
                    .for_each(|one| pending.push_front((one, true))),
                None => {
                    let mut packings = layout.packings().into_iter();
                    // A short number may be as long as some size by chance.
                    let is_sound = |lines: &Lines| {
                        let mut words = lines
                            .fields
                            .iter()
                            .zip(&lines.seen)
                            .filter(|(field, _)| field.length.is_some());
                        !is_guess
                            || words.all(|(_, seen)| {
                                !seen.is_number()
                                    || seen.lengths.is_none_or(|(_, longest)| longest > 2)
                            })
                    };
                    if let Some(lines) = packings.find_map(|one| {
                        Lines::fit(&one, samples, false, &mut steps).filter(is_sound)
                    }) {
                        return Some((lines, is_guess));
                    }
                }
            }
        }
        None
    }

    /// The layout with its own line breaks, for samples that break their lines in other places.
    pub(crate) fn as_stated(&self, samples: &[&str]) -> Option<Lines> {
        Lines::fit(self, samples, true, &mut 0)
    }

    /// The layouts that fill its first hole, likeliest first. None if it has no hole.
    fn fillings(&self) -> Option<Vec<Layout>> {
        let mut layout = self.clone();
        let spare = [(); 2].map(|()| layout.add(Field::default()));
        let all = fill(&self.parts, &mut Vec::new(), false, spare)?;
        Some(
            all.into_iter()
                .map(|parts| Layout {
                    parts,
                    fields: layout.fields.clone(),
                })
                .collect(),
        )
    }

    /// Itself, and then itself with lists taken as words: statements write `c_1 … c_n` for both.
    fn packings(&self) -> Vec<Layout> {
        let mut fields = Vec::new();
        fields_of(&self.parts, 0, &mut fields);
        let mut all = vec![self.clone()];
        for (field, _) in fields {
            for at in 0..all.len().min(8) {
                let mut packed = all[at].clone();
                if let Some(length) = pack(&mut packed.parts, field) {
                    (packed.fields[field].length, packed.fields[field].is_word) =
                        (Some(length), true);
                    all.push(packed);
                }
            }
        }
        all
    }
}

/// Replaces the list of this field by the field. Returns the list's count.
fn pack(parts: &mut [Part], field: FieldId) -> Option<Expr> {
    parts.iter_mut().find_map(|part| match part {
        Part::Repeat(Repeat {
            count: Count::Of(count),
            has_rows: false,
            body,
            ..
        }) if matches!(body[..], [Part::Field(own)] if own == field) => {
            let count = count.clone();
            *part = Part::Field(field);
            Some(count)
        }
        Part::Repeat(repeat) => pack(&mut repeat.body, field),
        _ => None,
    })
}

/// The counts that the fields in `scope` can give, likeliest first.
fn counts(scope: &[FieldId], in_rows: bool) -> Vec<Count> {
    let near = || scope.iter().rev().take(6).map(|&field| Expr::Field(field));
    let mut all = Vec::from_iter(near().chain(near().map(|size| size.plus(-1))));
    all.extend(near().flat_map(|size| [size.plus(1), Expr::binary('*', Expr::Number(2), size)]));
    if in_rows {
        let rest = near().map(|size| Expr::binary('-', size, Expr::Round));
        all.extend(
            rest.flat_map(|rest| [rest.plus(1), rest])
                .chain([Expr::Round]),
        );
    }
    all.into_iter().map(Count::Of).collect()
}

fn fill(
    parts: &[Part],
    scope: &mut Vec<FieldId>,
    in_rows: bool,
    spare: [FieldId; 2],
) -> Option<Vec<Vec<Part>>> {
    let outer = scope.len();
    for (at, part) in parts.iter().enumerate() {
        let choices: Vec<Vec<Part>> = match part {
            Part::Field(field) => {
                scope.push(*field);
                continue;
            }
            Part::Repeat(repeat) if repeat.count == Count::Unknown => {
                let open = if repeat.has_rows {
                    Count::Until(None)
                } else {
                    Count::RestOfLine
                };
                let all = counts(scope, in_rows).into_iter().chain([open]);
                all.map(|count| {
                    vec![Part::Repeat(Repeat {
                        count,
                        ..repeat.clone()
                    })]
                })
                .collect()
            }
            Part::Repeat(repeat) => match fill(&repeat.body, scope, true, spare) {
                Some(bodies) => bodies
                    .into_iter()
                    .map(|body| {
                        vec![Part::Repeat(Repeat {
                            body,
                            ..repeat.clone()
                        })]
                    })
                    .collect(),
                None => continue,
            },
            Part::Unknown => {
                let [size, element] = spare;
                let lists = counts(scope, in_rows)
                    .into_iter()
                    .map(|count| vec![Part::list(count, 1, element)]);
                let mut all = Vec::from_iter(lists);
                let counted = vec![
                    Part::Field(size),
                    Part::list(Count::Of(Expr::Field(size)), 1, element),
                ];
                all.insert(scope.len().min(6), vec![Part::Tokens]);
                all.extend([counted, vec![Part::Either(Vec::new())], Vec::new()]);
                all
            }
            Part::Either(_) | Part::Tokens => continue,
        };
        return Some(
            choices
                .iter()
                .map(|choice| [&parts[..at], choice, &parts[at + 1..]].concat())
                .collect(),
        );
    }
    scope.truncate(outer);
    None
}
