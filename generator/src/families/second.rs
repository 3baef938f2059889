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

    /// What to keep of an item for the sake of the next one.
    pub(crate) fn remember<T: Copy>(self, item: &[T]) -> Vec<T> {
        item[..if self.copies() { item.len() } else { 0 }].to_vec()
    }

    /// Fills `out` from `before`, which is repeated if it is shorter. Neither is empty.
    pub(crate) fn copy<T: Copy>(
        self,
        out: &mut [T],
        before: &[T],
        opposite: impl Fn(T) -> T,
        stream: &mut Stream,
    ) {
        let len = out.len();
        let start = match self {
            Second::Part if len < before.len() => stream.index(before.len() - len + 1),
            Second::Part => stream.index(before.len()),
            _ => 0,
        };
        let source = before.iter().cycle().skip(start);
        out.iter_mut().zip(source).for_each(|(out, &x)| *out = x);
        let mut change = |place: usize| out[place] = opposite(out[place]);
        match self {
            Second::Mirrored => (0..len).for_each(change),
            Second::LastDiffers => change(len - 1),
            Second::OneDiffers => change(stream.index(len)),
            Second::Reversed => out.reverse(),
            Second::Shuffled => stream.shuffle(out),
            _ => {}
        }
    }
}
