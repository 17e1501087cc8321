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

    /// Adds a value for the moments before the first one.
    pub fn prepend(&mut self, value: T) {
        self.0.insert(0, (0, value));
    }

    /// Keeps the values for which `keep`, which may change them, returns true.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        self.0.retain_mut(|(_, value)| keep(value));
    }

    /// Gives each moment its entry in `numbers`. Of the values that then share one, the last remains.
    pub fn merge_moments(&mut self, numbers: &[u32]) {
        for (index, _) in &mut self.0 {
            *index = numbers[*index as usize];
        }
        self.0.reverse();
        self.0.dedup_by_key(|(index, _)| *index);
        self.0.reverse();
    }

    /// The moments at which a value was set.
    pub fn moments(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|(index, _)| *index as usize)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    pub fn latest(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }

    pub fn at(&self, index: usize) -> Option<&T> {
        let begun = self.0.partition_point(|(from, _)| *from as usize <= index);
        Some(&self.0[begun.checked_sub(1)?].1)
    }
}
