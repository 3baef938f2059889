//! Keys that make the hash tables of standard libraries quadratic.

use crate::model::Bounds;

/// The sizes that libstdc++'s unordered containers grow through. Each holds that many keys, and an
/// integer's bucket is its remainder.
const BUCKET_COUNTS: [u64; 20] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061,
    712_697, 1_447_153, 2_938_679, 5_967_347, 12_117_689,
];

/// The sizes that `reserve` rounds up to, from a few thousand keys on.
const RESERVED_COUNTS: [u64; 90] = [
    4027, 4349, 4703, 5087, 5503, 5953, 6427, 6949, 7517, 8123, 8783, 9497, 10273, 11113, 12011,
    12983, 14033, 15173, 16411, 17749, 19183, 20753, 22447, 24281, 26267, 28411, 30727, 33223,
    35933, 38873, 42043, 45481, 49201, 53201, 57557, 62233, 67307, 72817, 78779, 85229, 92203,
    99733, 107_897, 116_731, 126_271, 136_607, 147_793, 159_871, 172_933, 187_091, 202_409,
    218_971, 236_897, 256_279, 277_261, 299_951, 324_503, 351_061, 379_787, 410_857, 444_487,
    480_881, 520_241, 562_841, 608_903, 658_753, 712_697, 771_049, 834_181, 902_483, 976_369,
    1_056_323, 1_142_821, 1_236_397, 1_337_629, 1_447_153, 1_565_659, 1_693_859, 1_832_561,
    1_982_627, 2_144_977, 2_320_627, 2_510_653, 2_716_249, 2_938_679, 3_179_303, 3_439_651,
    3_721_303, 4_026_031, 4_355_707,
];

/// Fills with `kinds` values that are `step` apart, or as many as fit, over and over.
pub(crate) fn multiples(out: &mut [i64], step: u64, kinds: u64, bounds: Bounds) {
    let keys = not_negative(bounds);
    // Exact multiples of `step` are easier to recognise, and skipping to one loses at most one key.
    let offset = (step - keys.least.unsigned_abs() % step) % step;
    let offset = if keys.least > 0 && keys.width() / 16 > step {
        offset
    } else {
        0
    };
    let kinds = kinds.min(((keys.width() - offset) / step).saturating_add(1));
    for (value, place) in out.iter_mut().zip(0..) {
        *value = keys.above_least(offset + place % kinds * step);
    }
}

/// Keys that share a bucket, at the table size where that costs most time. There are just enough
/// different keys to make the table grow to that size, and no further.
pub(crate) fn buckets(out: &mut [i64], bounds: Bounds) {
    let count = out.len() as u64;
    let width = not_negative(bounds).width();
    let kinds = |buckets: u64| buckets.min(count).min(width / buckets);
    let steps_walked = |pair: &&[u64]| {
        let (before, kinds) = (pair[0], kinds(pair[1]));
        match kinds > before {
            true => kinds * kinds - before * before + (count - kinds) * kinds,
            false => 0,
        }
    };
    let best = BUCKET_COUNTS.windows(2).rev().max_by_key(steps_walked);
    let buckets = best.expect("several sizes")[1];
    multiples(out, buckets, kinds(buckets).max(1), bounds);
}

/// The same for the tables of older versions, which pass through this size, and grow to the next one
/// that is twice as large. Where the range has too few such keys, others first make the table grow.
pub(crate) fn doubling_buckets(out: &mut [i64], size: u64, bounds: Bounds) {
    let grown = |size: &u64| RESERVED_COUNTS.into_iter().find(|&count| count >= 2 * size);
    let sizes = Vec::from_iter(std::iter::successors(Some(size), grown));
    let (count, keys) = (out.len() as u64, not_negative(bounds));
    let reached = sizes
        .windows(2)
        .take_while(|pair| 2 * pair[0] < count)
        .last();
    let (outgrown, buckets) = reached.map_or((0, size), |pair| (pair[0], pair[1]));
    let kinds = (keys.width() / buckets).clamp(1, buckets - outgrown);
    let (fillers, colliding) = out.split_at_mut((outgrown + 1).saturating_sub(kinds) as usize);
    for (filler, place) in fillers.iter_mut().zip(1..) {
        *filler = keys.above_least(place);
    }
    multiples(colliding, buckets, kinds, bounds);
}

/// Keys in one bucket of a table on which `reserve(room)` was called.
pub(crate) fn reserved(out: &mut [i64], room: u64, bounds: Bounds) {
    match RESERVED_COUNTS.iter().find(|&&count| count >= room) {
        Some(&count) => multiples(out, count, out.len() as u64, bounds),
        None => buckets(out, bounds),
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Python {
    Dict,
    Set,
    PypyDict,
}

impl Python {
    /// Each size that a table grows through, with the most keys that it holds.
    fn sizes(self) -> impl Iterator<Item = (u64, u64)> {
        let capacity = move |size: u64| match self {
            Python::Dict | Python::PypyDict => size * 2 / 3,
            Python::Set => ((size - 1) * 3 - 1) / 5,
        };
        let grown = move |&size: &u64| match self {
            Python::Set if capacity(size) < 50_000 => Some(size * 4),
            Python::PypyDict if size <= 1 << 16 => Some(size * 4),
            _ => Some(size * 2),
        };
        let first = if matches!(self, Python::PypyDict) {
            16
        } else {
            8
        };
        std::iter::successors(Some(first), grown).map(move |size| (size, capacity(size)))
    }

    /// How many slots in a row a lookup tries from `slot` before it jumps.
    fn run(self, slot: u64, size: u64) -> u64 {
        match self {
            Python::Set if slot + 9 < size => 10,
            _ => 1,
        }
    }
}

/// Keys that fill the slots along one key's probe sequence, and then that key for the rest.
pub(crate) fn python(out: &mut [i64], bounds: Bounds, table: Python) {
    let keys = not_negative(bounds);
    let count = out.len() as u64;
    // The blockers must grow the table to its size, and leave room in it for the target.
    let (mut size, mut blockers, mut outgrown) = (0, 0, 0);
    for (next, capacity) in table
        .sizes()
        .take_while(|&(size, _)| size <= keys.width().min(1 << 32))
    {
        let wanted = (count / 2).clamp(outgrown + 1, capacity - 1);
        if wanted * count.saturating_sub(wanted) <= blockers * (count - blockers) {
            break;
        }
        (size, blockers, outgrown) = (next, wanted, capacity);
    }
    let target = keys.least;
    out.fill(target);
    let mut taken = vec![false; size as usize];
    let (mut slot, mut perturb, mut placed) = (target as u64, target as u64, 0);
    while placed < blockers {
        slot %= size;
        for slot in slot..slot + table.run(slot, size) {
            if placed < blockers && !std::mem::replace(&mut taken[slot as usize], true) {
                // An integer is its own hash. This is the first key above the target in that slot.
                let distance = slot.wrapping_sub(target as u64).wrapping_sub(1) % size + 1;
                out[placed as usize] = keys.above_least(distance);
                placed += 1;
            }
        }
        // PyPy shifts after the step, and CPython before it.
        let step = if matches!(table, Python::PypyDict) {
            perturb
        } else {
            perturb >> 5
        };
        (slot, perturb) = ((slot * 5 + 1).wrapping_add(step), perturb >> 5);
    }
}

/// Negative keys hash differently, so they are used only where there are no others.
fn not_negative(bounds: Bounds) -> Bounds {
    match bounds.greatest > 0 {
        true => Bounds::new(bounds.clamp(0), bounds.greatest),
        false => bounds,
    }
}
