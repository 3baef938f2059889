//! Small motifs glued onto a long path.
//!
//! Some answers depend on a few local patterns. A random tree contains all of them, so it always
//! gives the same answer. A bare path with a motif at each end and at most one flaw can give either.
//! A mark on a vertex also counts as a motif. It becomes a letter in a per-vertex string.

use super::Growth;

#[derive(Clone, Copy, PartialEq)]
enum End {
    Plain,
    Marked,
    /// Two leaves on the last vertex.
    Forked,
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    MarkNearEnd,
    MarkAnywhere,
    LeafNearEnd,
    LeafAnywhere,
    LongerLeg,
    /// One small random tree, many times along the path.
    Motifs,
}

const ENDS: [End; 5] = [
    End::Plain,
    End::Marked,
    End::Marked,
    End::Forked,
    End::Forked,
];
const FLAWS: [Flaw; 6] = [
    Flaw::MarkNearEnd,
    Flaw::MarkAnywhere,
    Flaw::LeafNearEnd,
    Flaw::LeafAnywhere,
    Flaw::LongerLeg,
    Flaw::Motifs,
];

pub(super) fn gadget(tree: &mut Growth) -> Vec<u32> {
    let stream = &mut *tree.stream;
    let ends = [stream.pick(&ENDS), stream.pick(&ENDS)];
    let flaw = match stream.below(5) {
        0 | 1 => stream.pick(&FLAWS),
        _ => Flaw::None,
    };

    // A fork is one more leaf beside the path's own last vertex. Motifs that do not fit are left out.
    let mut spare = tree.vertices.saturating_sub(3);
    let mut take = |wanted: u32| {
        let taken = wanted.min(spare);
        spare -= taken;
        taken
    };
    let forks = ends.map(|end| take((end == End::Forked).into()));
    let motif = match flaw {
        Flaw::Motifs => 1 + stream.below(4),
        Flaw::LongerLeg => 2,
        _ => 1,
    };
    let glued = take(match flaw {
        Flaw::LeafNearEnd | Flaw::LeafAnywhere | Flaw::LongerLeg => motif,
        Flaw::Motifs => motif * (1 + stream.any_magnitude((tree.vertices / 8).into()) as u32),
        _ => 0,
    });
    let path = tree.vertices - forks[0] - forks[1] - glued;
    let last = path - 1;

    let mut parents = Vec::with_capacity(tree.vertices as usize);
    parents.extend((0..path).map(|vertex| vertex.saturating_sub(1)));
    for ((end, fork), tip) in ends.into_iter().zip(forks).zip([0, last]) {
        if fork == 1 {
            parents.push(tip.clamp(1, last - 1));
        } else if end == End::Marked {
            tree.marks.push(tip);
        }
    }

    let inward = (1 + stream.below(2)).min(last);
    let near_end = stream.pick(&[inward, last - inward]);
    match flaw {
        Flaw::None => {}
        Flaw::MarkNearEnd => tree.marks.push(near_end),
        Flaw::MarkAnywhere => tree.marks.push(stream.below(path)),
        Flaw::LeafNearEnd | Flaw::LongerLeg => {
            glue(&mut parents, near_end, &[0, 1][..glued as usize])
        }
        Flaw::LeafAnywhere => glue(&mut parents, stream.below(path), &[0][..glued as usize]),
        Flaw::Motifs => {
            let pattern: Vec<u32> = (1..=motif).map(|vertex| stream.below(vertex)).collect();
            let copies = glued.div_ceil(motif);
            let marked = stream.one_in(2);
            for copy in 0..copies {
                let anchor = u64::from(path) * u64::from(copy + 1) / u64::from(copies + 1);
                let fits = motif.min(glued - copy * motif) as usize;
                glue(&mut parents, anchor as u32, &pattern[..fits]);
                tree.marks
                    .extend(marked.then_some(parents.len() as u32 - 1));
            }
        }
    }
    parents
}

/// Adds a vertex for each entry of `motif`, under `anchor` for 0 and under the kth new one for k.
fn glue(parents: &mut Vec<u32>, anchor: u32, motif: &[u32]) {
    let before = parents.len() as u32 - 1;
    parents.extend(
        motif
            .iter()
            .map(|&k| if k == 0 { anchor } else { before + k }),
    );
}
