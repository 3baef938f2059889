//! Families of strings that have a letter for each vertex of a tree.

use super::table::families;
use super::words::Words;
use crate::graph::RootedTree;
use crate::stream::Stream;

families! {
    Marks "marks" "which vertices get the first letter of a per-vertex string" unmade 4 {
        None "none" 2 "no marks",
        Most "most" 2 "as many marks as allowed",
        Unaimed "unaimed" 0 "marks wherever the letters fall",
        Leaves "leaves" 2 "marks on the leaves",
        Ends "ends" 3 "marks on the two ends",
        One "one" 3 "one mark",
        Few "few" 3 "a few marks",
        Levels "levels" 1 "marks on every other level",
        Motifs "motifs" 0 "marks on the gadgets",
    }
}

impl Marks {
    /// Gives the chosen vertices the first letter, and the rest the other letters. `motifs` are the
    /// vertices that the tree's shape marks.
    pub(crate) fn fill<'a>(
        self,
        word: &mut [u8],
        letters: &[u8],
        tree: impl Fn() -> &'a RootedTree,
        motifs: &[u32],
        stream: &mut Stream,
    ) {
        match &letters[1..] {
            others if others.is_empty() || self == Marks::Most => word.fill(letters[0]),
            [other] => word.fill(*other),
            others => Words::Uniform.fill(word, others, stream),
        }
        let select = |numbers: Vec<u32>, wanted: fn(u32) -> bool| {
            Vec::from_iter(
                (0..word.len().min(numbers.len()) as u32).filter(|&v| wanted(numbers[v as usize])),
            )
        };
        let marked = match self {
            Marks::None | Marks::Most | Marks::Unaimed => Vec::new(),
            Marks::Leaves => select(tree().degrees(), |degree| degree == 1),
            Marks::Levels => select(tree().depths(), |depth| depth % 2 == 0),
            Marks::Ends => tree().ends().to_vec(),
            Marks::Motifs => motifs.to_vec(),
            Marks::One => vec![stream.index(word.len()) as u32],
            Marks::Few => {
                Vec::from_iter((0..2 + stream.below(3)).map(|_| stream.index(word.len()) as u32))
            }
        };
        marked
            .into_iter()
            .for_each(|vertex| word[vertex as usize] = letters[0]);
    }
}
