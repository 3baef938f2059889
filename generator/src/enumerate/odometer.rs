//! The choices that make one input. Counting through them, last choice first, gives all inputs.
//!
//! Each input is built from the start by replaying the choices, so nothing recurses over its length.

use super::shapes::UnlabelledTree;

enum Choice {
    Index { chosen: u64, count: u64 },
    Shape(UnlabelledTree),
}

#[derive(Default)]
pub(crate) struct Odometer {
    choices: Vec<Choice>,
    /// The next choice to replay.
    at: usize,
}

impl Odometer {
    /// One of `count` things, or `None` if there are none.
    pub(crate) fn choose(&mut self, count: u64) -> Option<u64> {
        if count <= 1 {
            return count.checked_sub(1);
        }
        match self.next(|| Choice::Index { chosen: 0, count }) {
            Choice::Index { chosen, .. } => Some(*chosen),
            Choice::Shape(_) => unreachable!("the same earlier choices lead to the same question"),
        }
    }

    /// Chooses `len` indices below `count` that never descend, or if `strictly`, always ascend.
    pub(crate) fn ascend(
        &mut self,
        len: u64,
        count: u64,
        strictly: bool,
        mut take: impl FnMut(u64),
    ) -> Option<()> {
        let mut least = 0;
        for left in (0..len).rev() {
            let index =
                least + self.choose(count.checked_sub(least + if strictly { left } else { 0 })?)?;
            take(index);
            least = index + u64::from(strictly);
        }
        Some(())
    }

    pub(crate) fn shape(&mut self, vertices: u32, rooted: bool) -> &UnlabelledTree {
        match self.next(|| Choice::Shape(UnlabelledTree::first(vertices, rooted))) {
            Choice::Shape(shape) => shape,
            Choice::Index { .. } => {
                unreachable!("the same earlier choices lead to the same question")
            }
        }
    }

    fn next(&mut self, first: impl FnOnce() -> Choice) -> &Choice {
        if self.at == self.choices.len() {
            self.choices.push(first());
        }
        self.at += 1;
        &self.choices[self.at - 1]
    }

    /// Advances the last choice that has a next value, and drops those after it. False at the end.
    pub(crate) fn advance(&mut self) -> bool {
        self.at = 0;
        while let Some(last) = self.choices.last_mut() {
            let moved = match last {
                Choice::Index { chosen, count } => {
                    *chosen += 1;
                    chosen < count
                }
                Choice::Shape(shape) => shape.advance(),
            };
            if moved {
                return true;
            }
            self.choices.pop();
        }
        false
    }
}
