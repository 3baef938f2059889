//! Sets of Grundy values that can be merged, XORed as a whole, and asked for their mex.
//!
//! A subtree's values are below twice its size, so a dense bit set is small, where a pointer trie
//! would spend a node on each bit of each value. Merging the smaller set into the larger costs
//! O(n log n) word operations over a whole tree.

const WORD_BITS: u32 = u64::BITS;

#[derive(Clone, Default)]
pub(super) struct ValueSet {
    /// A binary heap from index 1, of a power-of-two length or empty. Its second half is the bit
    /// set, and each other word is all ones exactly if both of its children are.
    heap: Box<[u64]>,
    /// Bit `value ^ mask` stands for `value`. The mask is below the capacity, or 0.
    mask: u32,
}

impl ValueSet {
    fn words(&self) -> usize {
        self.heap.len() / 2
    }

    /// Makes room for `value`, by doubling.
    fn reserve(&mut self, value: u32) {
        let needed = (value / WORD_BITS) as usize + 1;
        let old = self.words();
        if needed > old {
            let words = needed.next_power_of_two();
            let mut heap = vec![0; 2 * words];
            heap[words..words + old].copy_from_slice(&self.heap[old..]);
            for node in (1..words).rev() {
                heap[node] = heap[2 * node] & heap[2 * node + 1];
            }
            self.heap = heap.into();
        }
    }

    fn set_bits(&mut self, word: usize, bits: u64) {
        let mut node = self.words() + word;
        self.heap[node] |= bits;
        while node > 1 && self.heap[node] == u64::MAX {
            node /= 2;
            self.heap[node] = self.heap[2 * node] & self.heap[2 * node + 1];
        }
    }

    pub(super) fn insert(&mut self, value: u32) {
        self.reserve(value);
        let bit = value ^ self.mask;
        self.set_bits((bit / WORD_BITS) as usize, 1 << (bit % WORD_BITS));
    }

    /// Replaces each member by its XOR with `value`.
    pub(super) fn xor_all(&mut self, value: u32) {
        if value != 0 {
            self.reserve(value);
            self.mask ^= value;
        }
    }

    /// Adds the members of `other`, in time proportional to the smaller capacity.
    pub(super) fn absorb(&mut self, mut other: ValueSet) {
        if other.words() > self.words() {
            std::mem::swap(self, &mut other);
        }
        let mask = self.mask ^ other.mask;
        for (word, &bits) in other.heap[other.words()..].iter().enumerate() {
            self.set_bits(word ^ (mask / WORD_BITS) as usize, xor_places(bits, mask));
        }
    }

    /// The mex: the least value that is not a member.
    pub(super) fn least_missing(&self) -> u32 {
        let words = self.words();
        if words == 0 || self.heap[1] == u64::MAX {
            return words as u32 * WORD_BITS;
        }
        let word_mask = (self.mask / WORD_BITS) as usize;
        let mut node = 1;
        for level in (0..words.ilog2()).rev() {
            let lower = 2 * node + (word_mask >> level & 1);
            node = lower ^ usize::from(self.heap[lower] == u64::MAX);
        }
        let word = ((node - words) ^ word_mask) as u32;
        word * WORD_BITS + xor_places(self.heap[node], self.mask).trailing_ones()
    }
}

/// Moves the bit at each place p to the place p ^ (mask % 64).
fn xor_places(mut bits: u64, mask: u32) -> u64 {
    for width in [1, 2, 4, 8, 16, 32] {
        if mask & width != 0 {
            // Blocks of `width` ones and `width` zeros in turn: 0x5555..., 0x3333..., and so on.
            let lower = u64::MAX / ((1 << width) + 1);
            bits = (bits & lower) << width | (bits >> width) & lower;
        }
    }
    bits
}
