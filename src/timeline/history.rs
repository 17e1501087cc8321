//! A value that changes over the moments of a timeline.

/// Each value that something has had, with the index of the moment at which it was set. Moments
/// must be given in order.
pub(super) struct History<T>(Vec<(u32, T)>);

impl<T> Default for History<T> {
    fn default() -> Self {
        History(Vec::new())
    }
}

impl<T> History<T> {
    /// Records a value, unless it is the latest one. Returns the bytes used.
    pub fn set(&mut self, index: usize, value: T) -> usize
    where
        T: PartialEq,
    {
        if self.latest() == Some(&value) {
            return 0;
        }
        self.push(index, value)
    }

    /// Records a value, and returns the bytes used.
    pub fn push(&mut self, index: usize, value: T) -> usize {
        self.0.push((index as u32, value));
        size_of::<(u32, T)>()
    }

    pub fn latest(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }

    pub fn at(&self, index: usize) -> Option<&T> {
        let begun = self.0.partition_point(|(from, _)| *from as usize <= index);
        Some(&self.0[begun.checked_sub(1)?].1)
    }
}
