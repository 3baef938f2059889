//! Families of strings.

use std::borrow::Cow;

use super::table::families;
use crate::stream::Stream;

families! {
    Words "letters" "the letters of strings" unmade 20 {
        First "first" 2 "all the first letter",
        Last "last" 1 "all the last letter",
        Uniform "uniform" 0 "uniform letters",
        OddLast "odd-last" 1 "a run with one odd letter last",
        OddFirst "odd-first" 1 "a run with one odd letter first",
        OddMiddle "odd-middle" 1 "a run with one odd letter in the middle",
        Sparse "sparse" 3 "mostly one letter",
        Runs "runs" 3 "runs of letters",
        GrowingRuns "growing-runs" 1 "ever longer runs",
        Cyclic "cyclic" 1 "the letters in turn",
        Periodic "periodic" 4 "a short word repeated",
        Sorted "sorted" 1 "sorted letters",
        Nested "nested" 1 "deeply nested",
        Balanced "balanced" 3 "balanced brackets",
        Palindrome "palindrome" 3 "a palindrome",
        Fibonacci "fibonacci" 1 "a Fibonacci word",
        ThueMorse "thue-morse" 1 "a Thue-Morse word",
        Ruler "ruler" 1 "palindromes within palindromes",
        Bordered "bordered" 6 "a word made of its own prefixes",
        Proportions "proportions" 0 "a few letters in given proportions",
    }
}

families! {
    Alphabet "alphabet" "which of their letters strings and grids use" unmade 7 {
        All "all" 0 "all letters",
        Two "two" 7 "two letters",
        Three "three" 3 "three letters",
        Ends "ends" 2 "the first and last letters",
        Swapped "swapped" 2 "two letters, swapped",
    }
}

impl Alphabet {
    /// The letters to use, out of one or more.
    pub(crate) fn of(self, letters: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Alphabet::All => letters.into(),
            Alphabet::Two => letters[..letters.len().min(2)].into(),
            Alphabet::Three => letters[..letters.len().min(3)].into(),
            Alphabet::Ends => vec![letters[0], letters[letters.len() - 1]].into(),
            Alphabet::Swapped => vec![letters[1 % letters.len()], letters[0]].into(),
        }
    }
}

impl Words {
    pub(crate) fn fill(self, out: &mut [u8], letters: &[u8], stream: &mut Stream) {
        let length = out.len();
        if length == 0 {
            return;
        }
        let letter = |index: usize| letters[index % letters.len()];
        let mut by_place = |index: &dyn Fn(usize) -> usize| {
            out.iter_mut()
                .zip(0..)
                .for_each(|(out, place)| *out = letter(index(place)));
        };
        match self {
            Words::First => by_place(&|_| 0),
            Words::Last => by_place(&|_| letters.len() - 1),
            Words::OddLast => by_place(&|place| usize::from(place == length - 1)),
            Words::OddFirst => by_place(&|place| usize::from(place == 0)),
            Words::OddMiddle => by_place(&|place| usize::from(place == length / 2)),
            Words::GrowingRuns => by_place(&|place| {
                let square = 8 * place as u64 + 9;
                usize::from(place > 0 && square.isqrt().pow(2) == square)
            }),
            Words::Cyclic => by_place(&|place| place),
            Words::Nested => by_place(&|place| usize::from(place >= length / 2)),
            Words::ThueMorse => by_place(&|place| place.count_ones() as usize % 2),
            Words::Ruler => by_place(&|place| place.trailing_ones() as usize),
            Words::Uniform => out.fill_with(|| stream.pick(letters)),
            Words::Sparse => {
                out.fill(stream.pick(letters));
                for _ in 0..=stream.any_magnitude(length as u64 / 4) {
                    out[stream.index(length)] = stream.pick(letters);
                }
            }
            Words::Runs => {
                let run = 2 + stream.any_magnitude(length as u64 / 3) as u32;
                let mut current = stream.pick(letters);
                out.fill_with(|| {
                    if stream.one_in(run) {
                        current = stream.pick(letters);
                    }
                    current
                });
            }
            Words::Periodic => {
                let period = length.min(2 + stream.any_magnitude(length.isqrt() as u64) as usize);
                Words::Uniform.fill(&mut out[..period], letters, stream);
                (period..length).for_each(|place| out[place] = out[place - period]);
            }
            Words::Sorted => {
                Words::Uniform.fill(out, letters, stream);
                out.sort_unstable();
            }
            Words::Palindrome => {
                Words::Uniform.fill(&mut out[..length.div_ceil(2)], letters, stream);
                (0..length / 2).for_each(|place| out[length - 1 - place] = out[place]);
            }
            Words::Fibonacci => {
                out.fill(letter(1));
                out[0] = letter(0);
                // Each Fibonacci word is the last one, then the one before, which is its prefix.
                let (mut shorter, mut longer) = (1, 2);
                while longer < length {
                    out.copy_within(..shorter.min(length - longer), longer);
                    (shorter, longer) = (longer, longer + shorter);
                }
            }
            Words::Proportions => {
                let mut few = letters.to_vec();
                stream.shuffle(&mut few);
                few.truncate(stream.pick(&[2, 3, 3, 4]));
                super::apportion(out, &few, stream);
            }
            Words::Balanced => balanced(out, letters, stream),
            Words::Bordered => bordered(out, letters, stream),
        }
    }
}

/// Copies of its own prefixes, with a new letter now and then.
fn bordered(out: &mut [u8], letters: &[u8], stream: &mut Stream) {
    // The first few letters come from a pair, so that they already repeat.
    let mut filled = out.len().min(3);
    out[..filled].fill_with(|| letters[stream.index(2) % letters.len()]);
    while filled < out.len() {
        if stream.one_in(4) {
            out[filled] = letters[stream.index(letters.len())];
            filled += 1;
        } else {
            let piece = (1 + stream.index(filled)).min(out.len() - filled);
            out.copy_within(..piece, filled);
            filled += piece;
        }
    }
}

/// A random bracket sequence. The alphabet lists each opening bracket just before its closing one.
fn balanced(out: &mut [u8], letters: &[u8], stream: &mut Stream) {
    let mut open = Vec::new();
    let length = out.len();
    for (place, out) in out.iter_mut().enumerate() {
        let closes = open.len() + 1 >= length - place || stream.one_in(2);
        *out = open.pop_if(|_| closes).unwrap_or_else(|| {
            let pair = 2 * stream.index((letters.len() / 2).max(1));
            open.push(letters[(pair + 1) % letters.len()]);
            letters[pair]
        });
    }
}
