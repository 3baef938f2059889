//! The choices of a recipe: what each is called, and a compact set of them.
//!
//! Each choice is an enum declared with [`families!`] beside the code that it steers.

use crate::sample::{
    Alphabet, Density, Favour, GraphFamily, GridFamily, Marks, Numbers, Operations, Order, Queries,
    Ranges, Second, Sizes, Split, Values, Weights, Words,
};
use crate::shape::{Arity, Direction, EdgeOrder, Labels, Root, Shape};
use crate::stream::Stream;

/// One value of a choice.
pub(crate) struct Line {
    pub(crate) word: &'static str,
    /// Its share of random picks. Those picks reach the bytes of packed and `mixed` recipes, so
    /// weights never change, and a new line has weight 0. Sweeps and mutations still use it.
    pub(crate) weight: u32,
    /// Its part in a recipe's description.
    pub(crate) phrase: &'static str,
}

/// All values of a choice. The first is the plainest.
pub(crate) struct Table {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) lines: &'static [Line],
    /// The weight of leaving the choice unmade in a swarm.
    pub(crate) unmade: u32,
}

pub(crate) trait Family: Copy + 'static {
    const TABLE: Table;
    /// In the order of the table's lines.
    const ALL: &[Self];

    fn line(self) -> usize;

    /// A value picked by weight.
    fn any(stream: &mut Stream) -> Self {
        Self::ALL[Self::TABLE.pick(0, stream).expect("no weight on unmade")]
    }
}

/// A family's place in [`TABLES`].
pub(crate) trait Slot: Family {
    const SLOT: usize;
}

/// Declares a choice as an enum and its table: a line of `Variant "word" weight "phrase"` a value.
/// With `-> Type`, each line ends in `=> expression`, which the method `maker` returns.
macro_rules! families {
    ($type:ident $name:literal $about:literal unmade $unmade:literal -> $maker:ty {
        $($variant:ident $word:literal $weight:literal $phrase:literal => $make:expr,)*
    }) => {
        families!($type $name $about unmade $unmade { $($variant $word $weight $phrase,)* });

        impl $type {
            fn maker(self) -> $maker {
                match self { $($type::$variant => $make,)* }
            }
        }
    };
    ($type:ident $name:literal $about:literal unmade $unmade:literal {
        $($variant:ident $word:literal $weight:literal $phrase:literal,)*
    }) => {
        #[doc = $about]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum $type { $($variant,)* }

        impl $crate::recipe::Family for $type {
            const TABLE: $crate::recipe::Table = $crate::recipe::Table {
                name: $name,
                about: $about,
                lines: &[$($crate::recipe::Line { word: $word, weight: $weight, phrase: $phrase },)*],
                unmade: $unmade,
            };
            const ALL: &[Self] = &[$($type::$variant,)*];

            fn line(self) -> usize {
                self as usize
            }
        }
    };
}
pub(crate) use families;

macro_rules! tables {
    ($($type:ident)*) => {
        enum Slots { $($type,)* }
        $(impl Slot for $type { const SLOT: usize = Slots::$type as usize; })*
        /// A swarm draws in this order, so a new choice goes last.
        pub(crate) static TABLES: [Table; CHOICES] = [$($type::TABLE,)*];
        pub(crate) const CHOICES: usize = [$(Slots::$type,)*].len();
    };
}

tables! {
    Shape Arity Root Labels EdgeOrder Direction GraphFamily Density Weights Marks
    Values Order Numbers Words Alphabet GridFamily Second Queries Ranges Operations
    Sizes Favour Split
}

impl Table {
    /// A line by weight, or none with the weight `unmade`.
    fn pick(&self, unmade: u32, stream: &mut Stream) -> Option<usize> {
        let total: u32 = self.lines.iter().map(|line| line.weight).sum();
        let mut rest = stream.below(total + unmade);
        self.lines.iter().position(|line| {
            let hit = rest < line.weight;
            rest = rest.wrapping_sub(line.weight);
            hit
        })
    }
}

/// Which choices make a difference to some spec.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uses([bool; CHOICES]);

impl Uses {
    pub(crate) fn add<F: Slot>(&mut self, used: bool) {
        self.0[F::SLOT] |= used;
    }

    pub(crate) fn has(self, slot: usize) -> bool {
        self.0[slot]
    }

    pub(crate) fn slots(self) -> impl Iterator<Item = usize> {
        (0..CHOICES).filter(move |&slot| self.0[slot])
    }
}

/// A code for each choice: 0 if unmade, else one more than its line, or the arity itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Choices(pub(super) [u32; CHOICES]);

impl Choices {
    pub(crate) fn get<F: Slot>(&self) -> Option<F> {
        Some(F::ALL[self.0[F::SLOT].checked_sub(1)? as usize])
    }

    pub(crate) fn set<F: Slot>(&mut self, family: F) {
        self.0[F::SLOT] = code(F::SLOT, family.line());
    }

    /// Picks a choice anew by weight, whether or not it was made.
    pub(crate) fn redraw<F: Slot>(&mut self, stream: &mut Stream) {
        self.set(F::any(stream));
    }

    pub(crate) fn arity(&self) -> Option<u32> {
        Some(self.0[Arity::SLOT]).filter(|&arity| arity != 0)
    }

    /// Makes a random subset of the unmade choices.
    pub(crate) fn swarm(mut self, uses: Uses, stream: &mut Stream) -> Choices {
        // Marks tell most on the shape that is made for them.
        if uses.has(Marks::SLOT) && self.0[Shape::SLOT] == 0 && stream.below(5) < 2 {
            self.set(Shape::Gadget);
        }
        if uses.has(Marks::SLOT)
            && self.get() == Some(Shape::Gadget)
            && self.0[Marks::SLOT] == 0
            && !stream.one_in(8)
        {
            self.set(Marks::Motifs);
        }
        for slot in uses.slots() {
            if self.0[slot] == 0
                && let Some(line) = TABLES[slot].pick(TABLES[slot].unmade, stream)
            {
                self.0[slot] = code(slot, line);
            }
        }
        self
    }

    /// Each choice that is made, with its code.
    pub(crate) fn made(self) -> impl Iterator<Item = (usize, u32)> {
        (self.0.into_iter().enumerate()).filter(|&(_, code)| code != 0)
    }
}

pub(super) fn code(slot: usize, line: usize) -> u32 {
    parse(slot, TABLES[slot].lines[line].word, Some(line))
        .expect("arities in the table are numbers")
}

/// The code of a word, whose line may be known already.
pub(super) fn parse(slot: usize, word: &str, line: Option<usize>) -> Option<u32> {
    if slot == Arity::SLOT {
        return word.parse().ok().filter(|&arity| arity >= 2);
    }
    let mut lines = TABLES[slot].lines.iter();
    Some(line.or_else(|| lines.position(|line| line.word == word))? as u32 + 1)
}

pub(super) fn word(slot: usize, code: u32) -> String {
    match slot {
        Arity::SLOT => code.to_string(),
        _ => TABLES[slot].lines[code as usize - 1].word.to_owned(),
    }
}

pub(super) fn phrase(slot: usize, code: u32) -> String {
    match slot {
        Arity::SLOT => format!("arity {code}"),
        _ => TABLES[slot].lines[code as usize - 1].phrase.to_owned(),
    }
}
