//! Emptied lists and texts, kept to be filled again. Scripts make and drop small ones all the time,
//! and the allocator would take longer than all else.

use std::cell::RefCell;
use std::rc::Rc;

const MOST: usize = 2048;

pub(super) struct Spares<T>(RefCell<Vec<Rc<T>>>);

impl<T> Spares<T> {
    pub const fn new() -> Spares<T> {
        Spares(RefCell::new(Vec::new()))
    }

    /// Nothing else holds it.
    pub fn take(&self) -> Option<Rc<T>> {
        self.0.borrow_mut().pop()
    }

    pub fn keep(&self, spare: Rc<T>) {
        let mut spares = self.0.borrow_mut();
        if spares.len() < MOST {
            spares.push(spare);
        }
    }
}
