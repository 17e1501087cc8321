//! What ops do with values in slots.

use super::core::{Core, Next, OpFields};
use crate::check::tree::rule;
use crate::eval::code::Operand;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::{Cell, Epoch, Kinds, List, Niche, Table, Tuple, Value};
use crate::world::Label;
use std::mem::ManuallyDrop;

#[inline(always)]
fn as_list(value: &Value) -> Option<&List> {
    match value {
        Value::List(list) => Some(list),
        _ => None,
    }
}

/// Here and below, a negative index is too large.
#[inline(always)]
pub(super) fn item_word(of: &Value, index: i64) -> Option<i64> {
    as_list(of)?.word_at(index as u64)
}

#[inline(always)]
pub(super) fn character_code(of: &Value, index: i64) -> Option<i64> {
    let Value::Text(text) = of else {
        return None;
    };
    Label::fixed(&[text.ascii_at(index.try_into().ok()?)?]).map(|label| label.0.into())
}

/// Writes the items of `whole` to the words of `op`, if it is a list of so many that can be.
#[inline(always)]
fn unpack_words(whole: &Value, op: &OpFields, words: &mut [i64]) -> Option<()> {
    let (list, count) = (as_list(whole)?, usize::from(op.count));
    if let List::Tuple(tuple) = *list {
        (tuple.len() == count).then_some(())?;
        for place in 0..Tuple::MOST {
            if place == count {
                break;
            }
            words[op.words[place].index()] = tuple.word(place);
        }
        return Some(());
    }
    let items = list.written_out().filter(|items| items.len() == count)?;
    for (part, item) in op.words.iter().zip(items) {
        words[part.index()] = item.word()?;
    }
    Some(())
}

/// The item of a list, or of a table that has it, if nothing else holds that.
#[inline(always)]
fn item_mut(owner: &mut Value, key: i64, is_cell: bool, epoch: Epoch) -> Option<&mut Value> {
    match owner {
        Value::List(list) if !is_cell => list.get_mut(key as u64),
        Value::Table(table) => table.at_mut(niche(table, key, is_cell, epoch)?),
        _ => None,
    }
}

#[inline(always)]
fn niche(table: &Table, key: i64, is_cell: bool, epoch: Epoch) -> Option<Niche> {
    (!is_cell || Cell(key).id(epoch).is_some()).then(|| table.niche_of_word(key, is_cell))
}

impl Core<'_> {
    #[inline]
    pub fn slot(&self) -> &Value {
        self.registers.slot(self.op.slot)
    }

    #[inline]
    pub fn other(&self) -> &Value {
        self.registers.slot(self.op.other)
    }

    #[inline]
    pub fn of_kinds(&self) -> Option<&Value> {
        Some(self.slot()).filter(|value| self.op.kinds.contains(value.kind()))
    }

    #[inline]
    pub fn boxed(&self, operand: Operand) -> Option<&Value> {
        Some(self.registers.slot(operand.slot()?))
    }

    #[inline]
    pub fn number(&self, operand: Operand) -> Option<i64> {
        self.registers.peek(operand).as_number()
    }

    /// Puts `value` in the other slot.
    #[inline(always)]
    pub fn put(&mut self, value: Value) -> Option<Next> {
        self.registers.slot_mut(self.op.other).assign(value);
        Some(Next::Following)
    }

    /// Gives `word`, and empties the slot.
    #[inline(always)]
    pub fn give_last(&mut self, word: i64) -> Option<Next> {
        self.registers.clear(self.op.slot);
        Some(Next::Gives(word))
    }

    /// The item of the list in the slot, if it is written out.
    #[inline(always)]
    pub fn row(&self, index: i64) -> Option<&Value> {
        as_list(self.slot())?.get(index as u64)
    }

    #[inline(always)]
    fn table(&self) -> Option<&Table> {
        match self.slot() {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }

    #[inline(always)]
    fn is_cell(&self, nth: usize) -> bool {
        self.op.cells >> nth & 1 != 0
    }

    /// Where the table in the slot has the op's first word.
    #[inline(always)]
    pub fn niche(&self, key: i64) -> Option<Niche> {
        niche(
            self.table()?,
            key,
            self.is_cell(0),
            self.runtime.state.epoch,
        )
    }

    /// Where it has the value in the other slot.
    #[inline(always)]
    pub fn other_niche(&self) -> Option<Niche> {
        self.table()?
            .plain_niche(self.other(), self.runtime.state.epoch)
    }

    #[inline(always)]
    pub fn entry(&self, niche: Niche) -> Option<&Value> {
        let table = self.table()?;
        table.at(niche).or(table.default())
    }

    /// Of the op's words.
    #[inline(always)]
    pub fn tuple(&self) -> Option<Tuple> {
        let mut tuple = Tuple::default();
        for place in 0..Tuple::MOST {
            if place == usize::from(self.op.count) {
                break;
            }
            let word = self.registers.word(self.op.words[place].into());
            tuple = tuple.and_word(word, self.is_cell(place))?;
        }
        Some(tuple)
    }

    /// Gives an item that is there the word which `new` makes of the old one. The op's words are its
    /// path, which is one or two levels long.
    #[inline(always)]
    pub fn store_word(&mut self, new: impl FnOnce(&Value) -> Option<i64>) -> Option<()> {
        let (epoch, kinds) = (self.runtime.state.epoch, self.op.kinds);
        let key = |nth: usize| {
            (
                self.registers.word(self.op.words[nth].into()),
                self.is_cell(nth),
            )
        };
        let (row, (key, is_cell)) = (key(0), key(usize::from(self.op.count > 1)));
        let mut owner = self.registers.slot_mut(self.op.slot);
        if self.op.count > 1 {
            owner = item_mut(owner, row.0, row.1, epoch)?;
        }
        if let Value::List(List::Tuple(tuple)) = owner {
            let place = usize::try_from(key)
                .ok()
                .filter(|&place| place < tuple.len())?;
            let word = new(&ManuallyDrop::new(tuple.at(place)))
                .filter(|_| !is_cell && kinds != Kinds::TRUTH)?;
            *tuple = tuple.with_word(place, word, kinds == Kinds::CELL)?;
            return Some(());
        }
        let item = item_mut(owner, key, is_cell, epoch)?;
        item.assign(Value::of_word(new(item)?, kinds));
        Some(())
    }

    #[inline]
    pub fn set_item_word(&mut self, index: i64) -> Option<()> {
        let item = Value::of_word(self.b(), self.op.kinds);
        let Value::List(list) = self.registers.slot_mut(self.op.slot) else {
            return None;
        };
        list.get_mut(index as u64)?.assign(item);
        Some(())
    }

    /// Gives `item` back, unless there is room for it in the list in the slot.
    #[inline(always)]
    pub fn append(&mut self, item: Value) -> Result<(), Value> {
        match self.registers.slot_mut(self.op.slot) {
            Value::List(list) => list.push_at_once(item),
            _ => Err(item),
        }
    }

    /// The item of the list or the text in the slot goes to the other.
    #[inline(always)]
    pub fn copy_item(&mut self, index: i64) -> Option<Next> {
        let item = match self.slot() {
            Value::List(list) => list.get(index as u64)?.clone(),
            Value::Text(text) => Value::Text(text.ascii_item(index as u64)?),
            _ => return None,
        };
        self.put(item)
    }

    /// Begins a round with the next item of the slot in the other, if there is one.
    #[inline]
    pub fn next_item(&mut self) -> Option<Next> {
        let index = self.b();
        self.runtime.budget.has(1)?;
        if self.copy_item(index).is_none() {
            return (index as u64 >= self.slot().len()?).then_some(Next::Following);
        }
        self.runtime.budget.spend(1);
        self.registers.set(self.op.b.into(), index + 1);
        self.goto_if(true)
    }

    /// Begins to go through `items`, which came from the slot and go to the other.
    #[inline(always)]
    pub fn begin_items(&mut self, take: impl FnOnce(&mut Value) -> Value) -> Option<Next> {
        let items = self.registers.slot_mut(self.op.slot);
        (matches!(items, Value::List(_)) | matches!(items, Value::Text(_))).then_some(())?;
        let items = take(items);
        self.put(items);
        Some(Next::Gives(0))
    }

    /// As [`Core::store_word`], in a table whose key is in the other slot, and may be new.
    #[inline(always)]
    pub fn store_keyed(&mut self, new: impl FnOnce(Option<&Value>) -> Option<i64>) -> Option<()> {
        let niche = self.other_niche()?;
        let value = Value::of_word(new(self.entry(niche))?, self.op.kinds);
        let slots = [self.op.slot, self.op.other].map(|slot| slot.0 as usize);
        let [Value::Table(table), key] = self.registers.values.get_disjoint_mut(slots).ok()? else {
            return None;
        };
        table.entry_at_once(niche, key)?.assign(value);
        self.finish_with_other();
        Some(())
    }

    #[inline(always)]
    pub fn finish_with_other(&mut self) {
        if self.op.empties_other {
            self.registers.clear(self.op.other);
        }
    }

    /// As [`Core::next_item`], and does the first instruction of the round, which takes that item apart into words.
    #[inline]
    pub fn next_parts(&mut self) -> Option<Next> {
        let (index, body) = (self.b() as u64, self.op.target);
        let items = as_list(self.registers.values.get(self.op.slot.0 as usize)?)?.written_out()?;
        let Some(item) = items.get(index as usize) else {
            return Some(Next::Following);
        };
        unpack_words(item, self.op, self.registers.words)?;
        self.spend()?;
        self.registers.set(self.op.b.into(), (index + 1) as i64);
        Some(Next::At(body + 1))
    }

    #[inline(always)]
    pub fn unpack_words(&mut self) -> Option<()> {
        let list = self.registers.values.get(self.op.slot.0 as usize)?;
        unpack_words(list, self.op, self.registers.words)
    }

    #[inline]
    pub fn contains(&mut self, item: Operand, whole: Operand) -> Option<bool> {
        let holds = self
            .slot()
            .plainly_holds(&self.registers.peek(item), self.runtime.state.epoch)?;
        self.registers.consume(whole);
        self.registers.consume(item);
        Some(holds)
    }

    #[inline(always)]
    pub fn compare(&mut self, a: Operand, comparison: Comparison, b: Operand) -> Option<bool> {
        let holds = match (&*self.registers.peek(a), &*self.registers.peek(b)) {
            (Value::Number(a), Value::Number(b)) => return Some(comparison.holds(a.cmp(b))),
            (a, b) if comparison.is_equality() => {
                a.plainly_equals(b, self.runtime.state.epoch)? == (comparison == Comparison::Equal)
            }
            _ => return None,
        };
        self.registers.consume(a);
        self.registers.consume(b);
        Some(holds)
    }

    /// A number holds nothing, so a temporary need not be emptied of it.
    #[inline]
    pub fn on_numbers(
        &mut self,
        to: Operand,
        a: Operand,
        operator: Arithmetic,
        b: Operand,
    ) -> Option<()> {
        let result = rule(operator, self.number(a)?, self.number(b)?)?;
        self.registers.put(to, Value::Number(result));
        Some(())
    }
}
