//! A layout that fits the samples, cut into lines as the spec language writes them.

use super::fit::{Fit, Seen};
use super::{Count, Field, FieldId, Layout, MOST_FIELDS, Part, Repeat};
use crate::formula::Expr;

/// One field on a line, alone or as a list.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) field: FieldId,
    pub(crate) list: Option<Count>,
}

#[derive(Clone, Debug)]
pub(crate) enum Block {
    /// With no entries, an empty line.
    Line(Vec<Entry>),
    /// An index into [`Lines::loops`], and the body.
    Repeat(usize, Vec<Block>),
    /// The first line of each branch goes on after its tag.
    Either(Vec<(String, Vec<Block>)>),
}

/// A repeat whose rounds have lines of their own.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) count: Count,
    pub(crate) first: i128,
    /// The fields of its body, if that is one line with no list.
    pub(crate) columns: Vec<FieldId>,
}

/// Where a field stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    /// The loops around it, outermost first.
    pub(crate) loops: Vec<usize>,
    /// The number of its branch among all branches, the number of that branch in its either, and its tag.
    pub(crate) branch: Option<(usize, usize, String)>,
    /// The count and the first subscript, if it is a list.
    pub(crate) list: Option<(Count, i128)>,
    /// The number of its line in the spec.
    pub(crate) line: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Lines {
    pub(crate) fields: Vec<Field>,
    pub(crate) seen: Vec<Seen>,
    pub(crate) places: Vec<Place>,
    /// The fields in reading order.
    pub(crate) order: Vec<FieldId>,
    pub(crate) loops: Vec<Loop>,
    pub(crate) blocks: Vec<Block>,
    branches: usize,
    lines: usize,
}

impl Lines {
    /// None if the layout does not fit every sample, or if the spec language cannot write its lines.
    /// With `is_lenient`, the samples may break their lines in other places.
    pub(super) fn fit(
        layout: &Layout,
        samples: &[&str],
        is_lenient: bool,
        steps: &mut u64,
    ) -> Option<Lines> {
        let (mut fit, mut parts) = (
            Fit::new(layout.fields.clone(), is_lenient),
            layout.parts.clone(),
        );
        let read = fit.read_whole(&mut parts, samples);
        *steps += fit.steps + 100;
        read.filter(|()| fit.fields.len() <= MOST_FIELDS)?;
        let places = vec![Place::default(); fit.fields.len()];
        let mut lines = Lines {
            fields: fit.fields,
            seen: fit.seen,
            places,
            ..Lines::default()
        };
        if is_lenient {
            lines
                .seen
                .iter_mut()
                .for_each(|seen| seen.starts_line = Default::default());
        }
        lines.blocks = lines.cut(&parts, &Place::default(), Vec::new())?;
        (!lines.blocks.is_empty()).then_some(lines)
    }

    /// The field of a repeat whose rounds share a line.
    fn list_field(&self, repeat: &Repeat) -> Option<FieldId> {
        let [Part::Field(field)] = repeat.body[..] else {
            return None;
        };
        let has_rows = self.seen[field].starts_line[1]
            .known()
            .unwrap_or(repeat.has_rows);
        (!has_rows).then_some(field)
    }

    /// `blocks` may hold the start of the first line.
    fn cut(
        &mut self,
        parts: &[Part],
        around: &Place,
        mut blocks: Vec<Block>,
    ) -> Option<Vec<Block>> {
        for part in parts {
            match part {
                Part::Field(field) => self.put(*field, None, around, &mut blocks)?,
                Part::Repeat(repeat) => match self.list_field(repeat) {
                    Some(_) if matches!(repeat.count, Count::Until(_)) => return None,
                    Some(field) => self.put(field, Some(repeat), around, &mut blocks)?,
                    None => blocks.push(self.rows(repeat, around)?),
                },
                Part::Either(branches) => {
                    let mut known =
                        Vec::from_iter(branches.iter().filter(|branch| !branch.tag.is_empty()));
                    known.sort_by_key(|branch| branch.tag.parse::<u32>().ok());
                    let mut cut = Vec::new();
                    for (number, branch) in known.into_iter().enumerate() {
                        (self.branches, self.lines) = (self.branches + 1, self.lines + 1);
                        let place = Place {
                            branch: Some((self.branches, number, branch.tag.clone())),
                            ..around.clone()
                        };
                        let body = self.cut(&branch.body, &place, vec![Block::Line(Vec::new())])?;
                        cut.push((branch.tag.clone(), body));
                    }
                    blocks.push(Block::Either(Some(cut).filter(|cut| !cut.is_empty())?));
                }
                Part::Tokens | Part::Unknown => return None,
            }
        }
        Some(blocks)
    }

    fn rows(&mut self, repeat: &Repeat, around: &Place) -> Option<Block> {
        let (id, mut inside) = (self.loops.len(), around.clone());
        self.loops.push(Loop {
            count: repeat.count.clone(),
            first: repeat.first,
            columns: Vec::new(),
        });
        inside.loops.push(id);
        let body = self.cut(&repeat.body, &inside, Vec::new())?;
        if let [Block::Line(entries)] = &body[..]
            && entries.iter().all(|entry| entry.list.is_none())
        {
            self.loops[id].columns = entries.iter().map(|entry| entry.field).collect();
        }
        (!body.is_empty() && repeat.count != Count::RestOfLine).then_some(Block::Repeat(id, body))
    }

    fn put(
        &mut self,
        field: FieldId,
        list: Option<&Repeat>,
        around: &Place,
        blocks: &mut Vec<Block>,
    ) -> Option<()> {
        let [first, later] = self.seen[field].starts_line.map(|habit| habit.known());
        let later = later.filter(|_| list.is_none());
        if first
            .zip(later)
            .is_some_and(|(first, later)| first != later)
        {
            return None;
        }
        let entry = Entry {
            field,
            list: list.map(|repeat| repeat.count.clone()),
        };
        let starts_line = first.or(later);
        match blocks.last_mut() {
            Some(Block::Line(entries))
                if !starts_line.unwrap_or(self.fields[field].starts_line) =>
            {
                entries.push(entry)
            }
            _ if starts_line == Some(false) => return None,
            _ => {
                if self.seen[field].follows_empty_line.known() == Some(true) {
                    blocks.push(Block::Line(Vec::new()));
                }
                self.lines += 1;
                blocks.push(Block::Line(vec![entry]));
            }
        }
        let list = list.map(|repeat| (repeat.count.clone(), repeat.first));
        self.places[field] = Place {
            list,
            line: self.lines,
            ..around.clone()
        };
        self.order.push(field);
        Some(())
    }

    pub(crate) fn position(&self, field: FieldId) -> usize {
        self.order
            .iter()
            .position(|&other| other == field)
            .unwrap_or(usize::MAX)
    }

    /// Whether `earlier` has been read, in the same round of all its repeats, when `field` is.
    pub(crate) fn is_open(&self, earlier: FieldId, field: FieldId) -> bool {
        let (before, here) = (&self.places[earlier], &self.places[field]);
        self.position(earlier) <= self.position(field)
            && here.loops.starts_with(&before.loops)
            && (before.branch.is_none() || before.branch == here.branch)
    }

    pub(crate) fn is_repeated(&self, field: FieldId) -> bool {
        let place = &self.places[field];
        place.list.is_some() || !place.loops.is_empty()
    }

    /// The count and the first subscript of the list or the nearest loop that a field is in.
    pub(crate) fn nearest_repeat(&self, field: FieldId) -> Option<(Count, i128)> {
        let place = &self.places[field];
        let rows = place
            .loops
            .last()
            .map(|&id| (self.loops[id].count.clone(), self.loops[id].first));
        place.list.clone().or(rows)
    }
}

impl Lines {
    /// Whether a count or a length names the field.
    pub(crate) fn is_size(&self, field: FieldId) -> bool {
        let lists = self
            .places
            .iter()
            .filter_map(|place| Some(&place.list.as_ref()?.0));
        let counts = lists
            .chain(self.loops.iter().map(|rows| &rows.count))
            .filter_map(|count| match count {
                Count::Of(count) => Some(count),
                _ => None,
            });
        let mut sizes = counts.chain(self.fields.iter().filter_map(|field| field.length.as_ref()));
        sizes.any(|size| size.parts().contains(&&Expr::Field(field)))
    }

    /// Whether the field counts whole tests.
    pub(crate) fn is_test_count(&self, field: FieldId) -> bool {
        matches!(&self.blocks[..], [Block::Line(first), Block::Repeat(id, body)]
            if first.len() == 1 && body.len() > 1 && self.loops[*id].count == Count::Of(Expr::Field(field)))
    }
}
