//! Draws points and polygons: chooses the part of their area, and lets a family fill it.

use super::sampler::{DeadEnd, Drawn, Sampler};
use crate::families::Spread;
use crate::families::plane::Area;
use crate::geometry::Point;
use crate::model::{Bounds, ItemId};
use crate::stream::Stream;

impl Sampler<'_> {
    /// Draws and pushes a list of points. `fits` tells whether a count of them fits in a box of some
    /// size, and `build` then puts them there. With no `whole` area, the list must be empty.
    pub(crate) fn figure(
        &mut self,
        id: ItemId,
        whole: Option<Area>,
        fits: impl Fn(u64, Point) -> bool,
        build: impl FnOnce(usize, Point, &mut Stream) -> Option<Vec<Point>>,
    ) -> Drawn {
        let [n] = self.lengths(id)?;
        self.reserve(n.saturating_mul(2))?;
        let mut points = Vec::new();
        if n > 0 {
            // A point costs far more than a number, so a hopeless spec gets fewer attempts.
            self.tested += 16 * n;
            let whole = whole.filter(|whole| fits(n, whole.size()));
            let whole = whole.ok_or(DeadEnd::Item(id))?;
            let spread = self.choices.get().unwrap_or(Spread::Whole);
            let reach = spread.reach(whole, n, &mut self.stream);
            let (reach, far) = match self.recipe.values_up_to {
                Some(most) => (reach.min(most), false),
                None => (reach, spread == Spread::Far),
            };
            let area = whole.part(reach, far, |size| fits(n, size));
            points = build(n as usize, area.size(), &mut self.stream).ok_or(DeadEnd::Item(id))?;
            area.place(&mut points);
        }
        let (mut numbers, plan) = (points.into_flattened(), &self.plan.items[id]);
        // Conditions on elements move single coordinates. The caller then checks the figure again.
        let bounds = Bounds::of(self.spec.items[id].interval);
        if let Some(bounds) = bounds.filter(|_| n > 0 && plan.is_repaired()) {
            let domains = self.domains(id, numbers.len(), bounds)?;
            self.meet_element_rules(id, &mut numbers, &domains)?;
        }
        self.built.value.add_numbers(id, numbers);
        Ok(())
    }
}
