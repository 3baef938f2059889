//! Draws a matrix as one list of numbers, and then gives it its symmetry and its diagonal.

use super::nearest::Unknown;
use super::sampler::{DeadEnd, Drawn, Sampler};
use crate::families::Cells;
use crate::model::{Bounds, Domain, Interval, ItemId, Measure};

/// What a spec may promise about a square matrix.
#[derive(Clone, Copy)]
pub(crate) struct Square {
    pub(crate) symmetric: bool,
    pub(crate) diagonal: Option<i64>,
}

impl Sampler<'_> {
    /// Draws and pushes a matrix. `bounds` do not apply to a fixed diagonal.
    pub(crate) fn matrix(&mut self, id: ItemId, bounds: Option<Bounds>, square: Square) -> Drawn {
        let [rows, columns] = self.lengths(id)?;
        self.reserve(if columns == 0 { rows } else { 0 })?;
        let bounds = match square.diagonal {
            Some(only)
                if rows == 1 && self.spec.items[id].range.iter().any(|r| r.subset.is_some()) =>
            {
                self.built.value.add_numbers(id, vec![only]);
                return Ok(());
            }
            Some(only) if rows == 1 => Some(Bounds::new(only, only)),
            _ => bounds,
        };
        self.numbers(id, rows.saturating_mul(columns), bounds)?;
        let (columns, path) = (columns as usize, self.choices.get().unwrap_or(Cells::Rows));
        let cells = self.built.value.numbers_mut(id, self.built.env.next(id));
        if !self.plan.items[id].is_repaired() {
            path.arrange(cells, columns);
        }
        if cells.is_empty() || !square.symmetric && square.diagonal.is_none() {
            return Ok(());
        }
        for row in 0..columns {
            for column in (0..row).filter(|_| square.symmetric) {
                cells[row * columns + column] = cells[column * columns + row];
            }
            let own = &mut cells[row * columns + row];
            *own = square.diagonal.unwrap_or(*own);
        }
        bounds.map_or(Ok(()), |bounds| self.mend_sum(id, columns, bounds, square))
    }

    /// Meets the conditions on the sum again, which the copies and the diagonal have changed.
    fn mend_sum(&mut self, id: ItemId, n: usize, bounds: Bounds, square: Square) -> Drawn {
        let mut measures = self.plan.items[id].measures.iter();
        let Some(measure) = measures.position(|measure| *measure == Measure::Sum) else {
            return Ok(());
        };
        let at = self.built.env.next(id);
        let elements = self.built.value.numbers(id, at).iter();
        let sum: i128 = elements.map(|&element| i128::from(element)).sum();
        let [least, greatest] = [bounds.least, bounds.greatest].map(|end| {
            let diagonal = i128::from(square.diagonal.unwrap_or(end));
            n as i128 * (diagonal + (n as i128 - 1) * i128::from(end))
        });
        let possible = Interval::new(least, greatest);
        let mut lack = self.nearest(Unknown::Measure(id, measure), possible, sum)? - sum;

        // The diagonal comes last, because only it can change the parity of a symmetric sum.
        let mut free = Vec::from_iter((0..n * n).filter(|index| match square.symmetric {
            true => index / n < index % n,
            false => index / n != index % n,
        }));
        self.stream.shuffle(&mut free);
        free.extend(
            (0..n * n)
                .step_by(n + 1)
                .filter(|_| square.diagonal.is_none()),
        );
        let range = self.spec.items[id].range.as_ref();
        let members = range.and_then(|range| Domain::of(range, bounds, |end| self.eval(end)));
        let members = members.ok_or(DeadEnd::Item(id))?;
        let cells = self.built.value.numbers_mut(id, at);
        for index in free {
            let twin = if square.symmetric {
                index % n * n + index / n
            } else {
                index
            };
            let (old, copies) = (i128::from(cells[index]), 1 + i128::from(twin != index));
            // With a fixed diagonal, an odd lack is overshot by one. That meets an inequality.
            let rounding = lack.signum() * (copies - 1) * i128::from(square.diagonal.is_some());
            let new = members.clamp(bounds.clamp(old + (lack + rounding) / copies));
            (cells[index], cells[twin]) = (new, new);
            let gain = copies * (i128::from(new) - old);
            if gain.abs() >= lack.abs() {
                break;
            }
            lack -= gain;
        }
        Ok(())
    }
}
