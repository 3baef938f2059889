//! A list of bounded length that needs no allocator and cannot panic. All zeros is an empty one.

pub(super) struct List<T, const MOST: usize> {
    length: usize,
    items: [T; MOST],
}

impl<T: Copy, const MOST: usize> List<T, MOST> {
    /// None if it is full.
    pub(super) fn push(&mut self, item: T) -> Option<()> {
        *self.items.get_mut(self.length)? = item;
        self.length += 1;
        Some(())
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        self.items.get(self.length).copied()
    }

    /// The last item takes its place.
    pub(super) fn remove(&mut self, index: usize) -> Option<()> {
        let last = self.pop()?;
        *self.items.get_mut(index)? = last;
        Some(())
    }

    pub(super) fn items(&self) -> &[T] {
        self.items.get(..self.length).unwrap_or_default()
    }
}
