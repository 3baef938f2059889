//! Ways to make an array or a string from the one before it.

use super::table::families;
use crate::stream::Stream;

families! {
    Second "second" "how an array or string relates to the one before it in its test" unmade 8 {
        Alike "alike" 0 "later items of the same family",
        Mixed "mixed" 8 "later items of other families",
        Copy "copy" 2 "later items copies",
        Reversed "reversed" 1 "later items reversed",
        Mirrored "mirrored" 1 "later items with low and high exchanged",
        Part "part" 2 "later items cut from the one before",
        Shuffled "shuffled" 1 "later items shuffled copies",
        LastDiffers "last-differs" 1 "later items copies but for the last place",
        OneDiffers "one-differs" 2 "later items copies but for one place",
    }
}

impl Second {
    /// Whether an item is made from the one before, and not drawn afresh.
    pub(crate) fn copies(self) -> bool {
        !matches!(self, Second::Alike | Second::Mixed)
    }

    /// Fills `out` from `before`, over and over if that is shorter. Neither is empty.
    pub(crate) fn copy<T: Copy>(
        self,
        out: &mut [T],
        before: &[T],
        opposite: impl Fn(T) -> T,
        stream: &mut Stream,
    ) {
        let start = match self {
            Second::Part if out.len() < before.len() => stream.index(before.len() - out.len() + 1),
            Second::Part => stream.index(before.len()),
            _ => 0,
        };
        out.iter_mut()
            .zip(before.iter().cycle().skip(start))
            .for_each(|(out, &element)| *out = element);
        let changed = match self {
            Second::Mirrored => 0..out.len(),
            Second::LastDiffers => out.len() - 1..out.len(),
            Second::OneDiffers => {
                let place = stream.index(out.len());
                place..place + 1
            }
            _ => 0..0,
        };
        out[changed]
            .iter_mut()
            .for_each(|element| *element = opposite(*element));
        match self {
            Second::Reversed => out.reverse(),
            Second::Shuffled => stream.shuffle(out),
            _ => {}
        }
    }
}
