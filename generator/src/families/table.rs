//! How a choice, such as `shape`, is declared: as an enum, with a table of its values.

use crate::stream::Stream;

/// One value of a choice.
pub(crate) struct Entry {
    pub(crate) word: &'static str,
    /// How often sampling picks it by itself, as in `packed` and `mixed` recipes. That decides
    /// bytes, so a weight never changes, and a new entry has weight 0.
    pub(crate) weight: u32,
    /// What a description of a recipe calls it.
    pub(crate) phrase: &'static str,
}

/// All values of a choice. The first is the plainest.
pub(crate) struct Table {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) entries: &'static [Entry],
    /// How often a test of a `packed` recipe leaves the choice unmade. Frozen like the weights.
    pub(crate) unmade: u32,
}

impl Table {
    /// An entry picked by weight. `unmade` is the weight of picking none.
    pub(super) fn pick(&self, unmade: u32, stream: &mut Stream) -> Option<usize> {
        stream.weighted(self.entries.iter().map(|entry| entry.weight), unmade)
    }
}

pub(crate) trait Family: Copy + 'static {
    const TABLE: Table;
    /// In the order of the table.
    const ALL: &[Self];
    fn entry(self) -> usize;

    /// A value picked by weight.
    fn any(stream: &mut Stream) -> Self {
        Self::ALL[Self::TABLE.pick(0, stream).expect("a value has weight")]
    }
}

/// Declares a choice, with a line of `Variant "word" weight "phrase"` for each value.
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

        impl $crate::families::table::Family for $type {
            const TABLE: $crate::families::table::Table = $crate::families::table::Table {
                name: $name,
                about: $about,
                entries: &[$($crate::families::table::Entry { word: $word, weight: $weight, phrase: $phrase },)*],
                unmade: $unmade,
            };
            const ALL: &[Self] = &[$($type::$variant,)*];
            fn entry(self) -> usize {
                self as usize
            }
        }
    };
}
pub(super) use families;
