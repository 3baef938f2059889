//! Words and grids: filling them, marking vertices, and meeting conditions on their letters.

use super::arrays::append;
use super::lookahead::{Limits, exactly};
use super::nearest::Unknown;
use super::*;
use crate::model::{Expr, IndexedBy, Letters, Measure, Range};

impl Sampler<'_> {
    pub(super) fn word(&mut self, id: ItemId, len: &Range, letters: &Letters) -> Drawn {
        let bounds = self.bounds(id, len, self.spec.items[id].interval)?;
        let len = match self.statuses[id] {
            Status::Begun => self.intervals[id].least,
            _ if self.plan.items[id].is_size => self.choose_length(id)?,
            _ => bounds.least.into(),
        };
        if len < 0 || !bounds.contains(len as i64) {
            return Err(DeadEnd::Item(id));
        }
        (self.statuses[id], self.intervals[id]) = (Status::Begun, exactly(len));
        let mut word = vec![0; self.reserve(len as u64)?];
        match (self.spec.items[id].indexed_by, self.marks()) {
            _ if word.is_empty() => {}
            (Some(IndexedBy::Vertices(of)), marks) if of < id && marks != Marks::Unaimed => {
                self.mark(&mut word, letters.as_slice(), of, marks);
            }
            _ => self.fill_word(&mut word, letters),
        }
        self.finish_text(id, word, letters)
    }

    pub(super) fn grid(
        &mut self,
        id: ItemId,
        rows: &Expr,
        columns: &Expr,
        letters: &Letters,
    ) -> Drawn {
        let (rows, columns) = (self.length(id, rows)?, self.length(id, columns)?);
        self.reserve(if columns == 0 { rows } else { 0 })?;
        let mut cells = vec![0; self.reserve(rows.saturating_mul(columns))?];
        let mut pair = [0; 2];
        let used = self.alphabet().of(letters.as_slice(), &mut pair);
        let family = self.choices.get().unwrap_or(GridFamily::Uniform);
        family.fill(&mut cells, columns as usize, used, &mut self.stream);
        self.finish_text(id, cells, letters)
    }

    fn alphabet(&self) -> Alphabet {
        self.choices.get().unwrap_or(Alphabet::All)
    }

    fn marks(&self) -> Marks {
        let gadget =
            self.choices.get() == Some(Shape::Gadget) && self.choices.get::<Words>().is_none();
        self.choices.get().unwrap_or(if gadget {
            Marks::Motifs
        } else {
            Marks::Unaimed
        })
    }

    fn fill_word(&mut self, word: &mut [u8], letters: &Letters) {
        let mut pair = [0; 2];
        let used = self.alphabet().of(letters.as_slice(), &mut pair);
        let family = self.choices.get().unwrap_or(Words::Uniform);
        // A prefix of such a word occurs in it again and again, overlapping itself.
        let usual = if family == Words::Bordered {
            Second::Copy
        } else {
            Second::Alike
        };
        let second = self.choices.get().unwrap_or(usual);
        let stream = &mut self.stream;
        match &self.last_word {
            Some(before) if second.copies() && !before.is_empty() => {
                let next = |letter: u8| {
                    used.iter()
                        .position(|&used| used == letter)
                        .map_or(0, |place| place + 1)
                };
                second.copy(
                    word,
                    before,
                    |letter| used[next(letter) % used.len()],
                    stream,
                );
                let foreign = word.iter_mut().filter(|letter| !letters.contains(**letter));
                foreign.for_each(|letter| *letter = used[usize::from(*letter) % used.len()]);
            }
            Some(_) if second == Second::Mixed && stream.one_in(3) => {
                Words::Uniform.fill(word, used, stream)
            }
            Some(_) if second == Second::Mixed => Words::any(stream).fill(word, used, stream),
            _ => family.fill(word, used, stream),
        }
        self.last_word = Some(if second.copies() {
            word.to_vec()
        } else {
            Vec::new()
        });
    }

    /// Gives the chosen vertices of item `of` the first letter, and the rest the others.
    fn mark(&mut self, word: &mut [u8], letters: &[u8], of: ItemId, marks: Marks) {
        let (mark, others) = (letters[0], &letters[1..]);
        match others {
            _ if marks == Marks::Most => word.fill(mark),
            [] => word.fill(mark),
            [other] => word.fill(*other),
            _ => Words::Uniform.fill(word, others, &mut self.stream),
        }
        if matches!(marks, Marks::Leaves | Marks::Ends | Marks::Levels) {
            self.rooted(of);
        }
        let ItemState {
            rooted,
            marks: motifs,
            ..
        } = &self.states[of];
        let mut mark_where = |figures: Vec<u32>, wanted: fn(u32) -> bool| {
            let chosen = word
                .iter_mut()
                .zip(figures)
                .filter(|&(_, figure)| wanted(figure));
            chosen.for_each(|(letter, _)| *letter = mark);
        };
        match (marks, rooted) {
            (Marks::Leaves, Some(rooted)) => mark_where(rooted.degrees(), |degree| degree == 1),
            (Marks::Levels, Some(rooted)) => mark_where(rooted.depths(), |depth| depth % 2 == 0),
            (Marks::Ends, Some(rooted)) => rooted
                .ends()
                .into_iter()
                .for_each(|end| word[end as usize] = mark),
            (Marks::Motifs, _) => motifs
                .iter()
                .for_each(|&vertex| word[vertex as usize] = mark),
            (Marks::One | Marks::Few, _) => {
                for _ in 0..if marks == Marks::One {
                    1
                } else {
                    2 + self.stream.below(3)
                } {
                    word[self.stream.index(word.len())] = mark;
                }
            }
            _ => {}
        }
    }

    /// Changes as few letters as it can to meet the conditions on counts and components.
    fn finish_text(&mut self, id: ItemId, mut text: Vec<u8>, letters: &Letters) -> Drawn {
        self.figures.forget(id);
        let measures = &self.plan.items[id].measures;
        // One repair can undo another, so they go round again.
        for _ in 0..measures.len() {
            let mut changed = false;
            for (index, measure) in measures.iter().enumerate() {
                changed |= self.meet(
                    Unknown::Figure(id, index),
                    measure,
                    &mut text,
                    letters,
                    measures,
                )?;
            }
            if !changed {
                break;
            }
        }
        self.built
            .value
            .push_text(id, |column| append(column, text));
        Ok(())
    }

    /// Brings one figure to the nearest that is allowed. True if it had to.
    fn meet(
        &mut self,
        unknown: Unknown,
        measure: &Measure,
        text: &mut [u8],
        letters: &Letters,
        all: &[Measure],
    ) -> Drawn<bool> {
        let Some(set) = set_of(measure) else {
            return Ok(false);
        };
        let count = text.iter().filter(|&&letter| set.contains(letter)).count();
        let figure = match *measure {
            Measure::Component { tree, .. } if count > 1 => {
                cut_pieces(self.rooted(tree), text, set, u32::MAX, 0) as usize
            }
            _ => count,
        };
        if self.allows(unknown, figure as i128, Limits::Soft) {
            return Ok(false);
        }
        let wanted = self.nearest(
            unknown,
            Interval::new(0, text.len() as i128),
            figure as i128,
        )? as usize;
        // A new letter is one that the fewest other conditions count.
        let counted = |letter: u8| {
            all.iter()
                .filter_map(set_of)
                .filter(|set| set.contains(letter))
                .count()
        };
        let fitting = letters
            .as_slice()
            .iter()
            .filter(|&&letter| set.contains(letter) == (wanted > figure));
        let Some(&new) = fitting.min_by_key(|&&letter| counted(letter)) else {
            return Ok(false);
        };
        match *measure {
            Measure::Component { tree, .. } if wanted < figure => {
                cut_pieces(self.rooted(tree), text, set, wanted as u32, new);
            }
            Measure::Component { tree, .. } => {
                let top = self.rooted(tree).downward.iter().take(wanted);
                top.for_each(|&vertex| {
                    text.get_mut(vertex as usize)
                        .into_iter()
                        .for_each(|letter| *letter = new)
                });
            }
            _ => {
                let mut places: Vec<u32> = (0..text.len() as u32).collect();
                places.retain(|&place| set.contains(text[place as usize]) != (wanted > figure));
                let changes = wanted.abs_diff(figure);
                let free =
                    |&place: &u32| counted(text[place as usize]) == usize::from(wanted < figure);
                if places.iter().filter(|place| free(place)).count() >= changes {
                    places.retain(free);
                }
                for _ in 0..changes {
                    text[places.swap_remove(self.stream.index(places.len())) as usize] = new;
                }
            }
        }
        Ok(true)
    }
}

fn set_of(measure: &Measure) -> Option<&Letters> {
    match measure {
        Measure::Count(letters) | Measure::Component { letters, .. } => Some(letters),
        _ => None,
    }
}

/// Gives the fewest vertices the letter `outside` that leave no connected piece of `set` with more
/// than `most`, by cutting each piece as high as it can. Returns the largest piece left.
fn cut_pieces(rooted: &RootedTree, word: &mut [u8], set: &Letters, most: u32, outside: u8) -> u32 {
    let mut below = vec![0; rooted.parents.len()];
    let mut largest = 0;
    for &vertex in rooted.downward.iter().rev() {
        let Some(letter) = word
            .get_mut(vertex as usize)
            .filter(|letter| set.contains(**letter))
        else {
            continue;
        };
        let piece = below[vertex as usize] + 1;
        if piece > most {
            *letter = outside;
        } else {
            largest = largest.max(piece);
            below[rooted.parents[vertex as usize] as usize] += piece;
        }
    }
    largest
}
