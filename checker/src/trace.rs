//! What a traced build tells of one run.
//!
//! The program ends its standard error with records of 32 bytes, in little-endian order: the site, the
//! count, how often it was equal, padding, and two operands of 8 bytes. The last record has the number
//! of the others as its count, and ends in a mark.

const RECORD: usize = 32;
const MARK: &[u8] = b"hw-trace";
/// The bit of a site that makes it a comparison.
const COMPARISON: u32 = 1 << 31;
/// No trace has more bytes.
pub(crate) const LONGEST: u64 = 4096 * RECORD as u64;

/// The code that one run executed. A *site* is a number for a place in one build.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// The site of each block that ran, and how often it did.
    pub blocks: Vec<(u32, u32)>,
    /// Each comparison of integers that ran.
    pub comparisons: Vec<Compared>,
}

/// One comparison in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Compared {
    /// No block has the same.
    pub site: u32,
    /// How often it ran.
    pub count: u32,
    /// How often its operands were equal.
    pub equal: u32,
    /// The closest operands that were not equal.
    pub closest: Option<(i64, i64)>,
}

impl Trace {
    /// Takes the trace off the end of standard error.
    pub(crate) fn take(stderr: &mut Vec<u8>) -> Option<Trace> {
        let word =
            |record: &[u8; RECORD], place: usize| u32::from_le_bytes(record.as_chunks().0[place]);
        let (rest, last) = stderr
            .split_last_chunk()
            .filter(|_| stderr.ends_with(MARK))?;
        let start = rest.len().checked_sub(word(last, 1) as usize * RECORD)?;
        let mut trace = Trace::default();
        for record in rest[start..].as_chunks().0 {
            let [site, count, equal] = [0, 1, 2].map(|place| word(record, place));
            let [left, right] = [2, 3].map(|place| i64::from_le_bytes(record.as_chunks().0[place]));
            match site & COMPARISON {
                0 => trace.blocks.push((site, count)),
                _ => trace.comparisons.push(Compared {
                    site,
                    count,
                    equal,
                    closest: (left != right).then_some((left, right)),
                }),
            }
        }
        stderr.truncate(start);
        Some(trace)
    }
}
