//! A value that changes over the moments of a timeline.

/// Each value that something has had, with the moment at which it was set.
pub(super) struct History<T>(Vec<(u32, T)>);

impl<T> Default for History<T> {
    fn default() -> Self {
        History(Vec::new())
    }
}

impl<T: PartialEq> History<T> {
    /// Records a value. Moments must be given in order. Returns the bytes used.
    pub fn set(&mut self, moment: usize, value: T) -> usize {
        if self.latest() == Some(&value) {
            return 0;
        }
        self.0.push((moment as u32, value));
        size_of::<(u32, T)>()
    }

    pub fn latest(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }

    pub fn at(&self, moment: usize) -> Option<&T> {
        let begun = self.0.partition_point(|(from, _)| *from as usize <= moment);
        Some(&self.0[begun.checked_sub(1)?].1)
    }
}
