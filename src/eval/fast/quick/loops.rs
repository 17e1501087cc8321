//! How ops begin the next round of a loop. Each says whether there is one.

use super::{Core, Register, ShortSlot, ShortWord};
use crate::value::{Value, operators};

impl<const THOROUGH: bool> Core<'_, THOROUGH> {
    #[inline(always)]
    pub(super) fn next_round(&mut self, counter: ShortWord) -> Option<bool> {
        let left = self.word(counter);
        if left == 0 {
            return Some(false);
        }
        self.spend(1)?;
        self.set(counter, left.wrapping_sub(1));
        Some(true)
    }

    #[inline(always)]
    pub(super) fn next_number(
        &mut self,
        to: ShortWord,
        counter: ShortWord,
        end: ShortWord,
    ) -> Option<bool> {
        let number = self.word(counter);
        if number >= self.word(end) {
            return Some(false);
        }
        self.spend(1)?;
        self.set(to, number);
        self.set(counter, number + 1);
        Some(true)
    }

    #[inline(always)]
    pub(super) fn next_gathered(&mut self, to: ShortWord, count: ShortWord) -> Option<bool> {
        let left = self.word(count);
        if left <= 0 {
            return (left == 0).then_some(false);
        }
        self.spend(1)?;
        self.set(to, self.word(ShortWord(count.0.wrapping_add(left as u16))));
        self.set(count, left - 1);
        Some(true)
    }

    #[inline(always)]
    pub(super) fn next_word(
        &mut self,
        to: ShortWord,
        items: ShortSlot,
        counter: ShortWord,
    ) -> Option<bool> {
        let index = self.word(counter);
        let Value::List(items) = self.slot(items)? else {
            return None;
        };
        if index as u64 >= items.len() {
            return Some(false);
        }
        let item = items.word_at(index as u64)?;
        self.spend(1)?;
        self.set(to, item);
        self.set(counter, index.wrapping_add(1));
        Some(true)
    }

    #[inline(always)]
    pub(super) fn next_value(
        &mut self,
        to: ShortSlot,
        items: ShortSlot,
        counter: ShortWord,
    ) -> Option<bool> {
        let index = self.word(counter);
        if index >= self.len(items)? {
            return Some(false);
        }
        let item = operators::item(self.slot(items)?, index as u64);
        self.spend(1)?;
        self.set(counter, index + 1);
        self.put(Register::Value(to), item).map(|()| true)
    }
}
