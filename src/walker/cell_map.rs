//! An array indexed by cell id that tracks which blocks have been written, so that copying and
//! clearing it are cheap.

pub(super) const BLOCK: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum BlockState {
    #[default]
    Blank,
    /// Written, but not since the last [`CellMap::take_recent`].
    Written,
    Recent,
}

/// Every index has a value, which is zero at first. Memory use and the time to copy or clear are
/// proportional to what was written.
#[derive(Default)]
pub(super) struct CellMap<T> {
    items: Vec<T>,
    blocks: Vec<BlockState>,
    written: Vec<u32>,
    recent: Vec<u32>,
    /// The length to allocate on the first write.
    expected: usize,
}

fn range(block: u32) -> std::ops::Range<usize> {
    block as usize * BLOCK..(block as usize + 1) * BLOCK
}

impl<T: Copy + Default> CellMap<T> {
    pub fn new(expected: usize) -> Self {
        Self {
            expected,
            ..Self::default()
        }
    }

    pub fn get(&self, index: usize) -> T {
        self.items.get(index).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, item: T) {
        match self.try_get_mut(index) {
            Some(slot) => *slot = item,
            None => self.set_in_new_block(index, item),
        }
    }

    /// The fast path for a write: returns the item if its block is already tracked.
    pub fn try_get_mut(&mut self, index: usize) -> Option<&mut T> {
        (*self.blocks.get(index / BLOCK)? == BlockState::Recent)
            .then(|| self.items.get_mut(index))?
    }

    #[cold]
    fn set_in_new_block(&mut self, index: usize, item: T) {
        if index >= self.items.len() {
            let length = (index + 1)
                .max(2 * self.items.len())
                .max(self.expected)
                .next_multiple_of(BLOCK);
            self.items = self.copy_with_length(length);
            self.blocks.resize(length / BLOCK, BlockState::Blank);
        }
        let block = (index / BLOCK) as u32;
        if std::mem::replace(&mut self.blocks[block as usize], BlockState::Recent)
            == BlockState::Blank
        {
            self.written.push(block);
        }
        self.recent.push(block);
        self.items[index] = item;
    }

    /// Copies only the written blocks. The zeroed rest takes no physical memory until it is
    /// written.
    fn copy_with_length(&self, length: usize) -> Vec<T> {
        let mut items = vec![T::default(); length];
        for &block in &self.written {
            items[range(block)].copy_from_slice(&self.items[range(block)]);
        }
        items
    }

    /// Every index that may have a non-zero value.
    pub fn written(&self) -> impl Iterator<Item = usize> {
        self.written.iter().copied().flat_map(range)
    }

    /// Every index that may have been written since the last call.
    pub fn take_recent(&mut self) -> impl Iterator<Item = usize> + use<T> {
        for &block in &self.recent {
            self.blocks[block as usize] = BlockState::Written;
        }
        std::mem::take(&mut self.recent).into_iter().flat_map(range)
    }

    pub fn written_count(&self) -> usize {
        self.written.len()
    }

    /// The block at this position in the order of first writes.
    pub fn written_block(&self, index: usize) -> &[T] {
        &self.items[range(self.written[index])]
    }

    pub fn recent_count(&self) -> usize {
        self.recent.len() * BLOCK
    }

    pub fn is_blank(&self) -> bool {
        self.written.is_empty()
    }

    pub fn clear(&mut self) {
        // Above this size, freeing the memory is better than clearing it.
        const MANY_BLOCKS: usize = 4096;
        if self.written.len() > MANY_BLOCKS {
            *self = Self::new(self.expected);
        }
        for block in self.written.drain(..) {
            self.items[range(block)].fill(T::default());
            self.blocks[block as usize] = BlockState::Blank;
        }
        self.recent.clear();
    }

    pub fn bytes(&self) -> usize {
        self.written.len() * (BLOCK * size_of::<T>() + 8) + self.blocks.len()
    }
}

impl<T: Copy + Default> Clone for CellMap<T> {
    fn clone(&self) -> Self {
        Self {
            items: self.copy_with_length(self.items.len()),
            blocks: self.blocks.clone(),
            written: self.written.clone(),
            recent: self.recent.clone(),
            expected: self.expected,
        }
    }
}
