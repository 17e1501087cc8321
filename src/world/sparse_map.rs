//! A map from indexes to values whose memory is proportional to what is written, however large the
//! indexes are.

use rustc_hash::FxHashMap;

/// The map becomes an array once one in this many items is written.
const DENSE_SHARE: usize = 16;
/// An array of this size is always worth allocating.
const SMALL: usize = 1024;

/// Every index has a value, which is zero at first. Values are kept in a hash map until an array is
/// worthwhile.
#[derive(Clone, Default)]
pub(crate) struct SparseMap<T> {
    dense: Vec<T>,
    /// The items beyond the array.
    sparse: FxHashMap<usize, T>,
    /// The length that the next array needs.
    needed: usize,
}

impl<T: Copy + Default> SparseMap<T> {
    pub fn new(expected: usize) -> Self {
        Self {
            needed: expected,
            ..Self::default()
        }
    }

    pub fn get(&self, index: usize) -> T {
        match self.dense.get(index) {
            Some(&item) => item,
            None => self.get_sparse(index),
        }
    }

    #[inline(never)]
    fn get_sparse(&self, index: usize) -> T {
        self.sparse.get(&index).copied().unwrap_or_default()
    }

    pub fn set(&mut self, index: usize, item: T) {
        match self.dense.get_mut(index) {
            Some(old) => *old = item,
            None => self.set_sparse(index, item),
        }
    }

    #[inline(never)]
    fn set_sparse(&mut self, index: usize, item: T) {
        self.sparse.insert(index, item);
        if index >= self.needed {
            self.needed = 2 * (index + 1);
        }
        if self.needed - self.dense.len() <= SMALL + DENSE_SHARE * self.sparse.len() {
            let mut dense = vec![T::default(); self.needed];
            dense[..self.dense.len()].copy_from_slice(&self.dense);
            for (index, item) in std::mem::take(&mut self.sparse) {
                dense[index] = item;
            }
            self.dense = dense;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.dense[..]) + self.sparse.capacity() * (size_of::<(usize, T)>() + 1)
    }
}
