//! The list of all choices, and the values that one recipe gives them.

use super::trees::Style;
use super::*;
use crate::stream::Stream;

/// A choice that is in [`TABLES`].
pub(crate) trait Listed: Family {
    /// Its index there.
    const ID: usize;
}

macro_rules! tables {
    ($($type:ident)*) => {
        enum Ids { $($type,)* }
        $(impl Listed for $type { const ID: usize = Ids::$type as usize; })*
        /// Random choices are made in this order, so a new choice goes last.
        pub(crate) static TABLES: [Table; CHOICES] = [$($type::TABLE,)*];
        pub(crate) const CHOICES: usize = [$(Ids::$type,)*].len();
    };
}

tables! {
    Shape Arity Root Labels EdgeOrder Direction GraphFamily Density Weights Marks
    Values Order Numbers Words Alphabet GridFamily Second Queries Ranges Operations
    Sizes Favour Split
    WordLists Nesting Bigs Picks
    Cells Points Polygons Spread
}

/// A set of choices, such as those that make a difference to some spec.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ChoiceSet([bool; CHOICES]);

impl ChoiceSet {
    pub(crate) fn add(&mut self, ids: &[usize]) {
        ids.iter().for_each(|&id| self.0[id] = true);
    }

    pub(crate) fn add_if(&mut self, id: usize, wanted: bool) {
        self.0[id] |= wanted;
    }

    pub(crate) fn has(self, id: usize) -> bool {
        self.0[id]
    }

    pub(crate) fn ids(self) -> impl Iterator<Item = usize> {
        (0..CHOICES).filter(move |&id| self.0[id])
    }
}

/// A code for each choice: 0 if it is unmade, and otherwise its entry plus 1. An arity can be any
/// number, so it is its own code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Choices(pub(crate) [u32; CHOICES]);

impl Choices {
    pub(crate) fn get<F: Listed>(&self) -> Option<F> {
        Some(F::ALL[self.0[F::ID].checked_sub(1)? as usize])
    }

    pub(crate) fn set<F: Listed>(&mut self, family: F) {
        self.0[F::ID] = Choices::code(F::ID, family.entry());
    }

    pub(crate) fn tree_style(&self) -> Style {
        Style {
            shape: self.get().unwrap_or(Shape::Random),
            arity: Some(self.0[Arity::ID]).filter(|&arity| arity != 0),
            root: self.get(),
            labels: self.get().unwrap_or(Labels::Shuffled),
            order: self.get().unwrap_or(EdgeOrder::Shuffled),
            direction: self.get().unwrap_or(Direction::Shuffled),
        }
    }

    /// Makes a random subset of the unmade choices in `uses`, by the frozen weights.
    pub(crate) fn swarm(self, uses: ChoiceSet, stream: &mut Stream) -> Choices {
        let pick = |id: usize, stream: &mut Stream| TABLES[id].pick(TABLES[id].unmade, stream);
        self.swarm_by(uses, stream, pick)
    }

    /// As [`Choices::swarm`], where `pick` gives an entry of a choice, or leaves it unmade.
    pub(crate) fn swarm_by(
        mut self,
        uses: ChoiceSet,
        stream: &mut Stream,
        pick: impl Fn(usize, &mut Stream) -> Option<usize>,
    ) -> Choices {
        // Letters on vertices find the most on the shape that places them itself.
        if uses.has(Marks::ID) {
            if self.0[Shape::ID] == 0 && stream.below(5) < 2 {
                self.set(Shape::Gadget);
            }
            if self.get() == Some(Shape::Gadget) && self.0[Marks::ID] == 0 && !stream.one_in(8) {
                self.set(Marks::Motifs);
            }
        }
        for id in uses.ids() {
            if self.0[id] == 0 {
                self.0[id] = pick(id, stream).map_or(0, |entry| Choices::code(id, entry));
            }
        }
        self
    }

    /// Each choice that is made, with its code.
    pub(crate) fn made(self) -> impl Iterator<Item = (usize, u32)> {
        self.0
            .into_iter()
            .enumerate()
            .filter(|&(_, code)| code != 0)
    }

    pub(crate) fn code(id: usize, entry: usize) -> u32 {
        match id {
            Arity::ID => TABLES[id].entries[entry].word.parse().expect("a number"),
            _ => entry as u32 + 1,
        }
    }
}
