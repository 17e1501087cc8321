//! What ops do with values in slots.

use super::{Address, Core, Register, ShortSlot};
use crate::eval::code::Instruction;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::operators::{modulo, quotient};
use crate::value::{Cell, Key, Kinds, Scalar, Value};
use crate::world::Label;

#[inline(always)]
fn calculate(a: i64, operator: Arithmetic, b: i64) -> Option<i64> {
    match operator {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => quotient(a, b),
        Arithmetic::Remainder => modulo(a, b),
    }
}

impl<const THOROUGH: bool> Core<'_, THOROUGH> {
    #[inline(always)]
    pub(super) fn slot(&self, slot: ShortSlot) -> Option<&Value> {
        self.values.get(usize::from(slot.0))
    }

    #[inline(always)]
    pub(super) fn slot_mut(&mut self, slot: ShortSlot) -> Option<&mut Value> {
        self.values.get_mut(usize::from(slot.0))
    }

    #[inline(always)]
    pub(super) fn boxed(&self, register: Register) -> Option<&Value> {
        match register {
            Register::Value(slot) | Register::Temporary(slot) => self.slot(slot),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn scalar(&self, register: Register) -> Option<Scalar<'_>> {
        let epoch = self.runtime.state.epoch;
        match register {
            Register::Number(word) => Some(Scalar::Number(self.word(word))),
            Register::Truth(word) => Some(Scalar::Truth(self.word(word) != 0)),
            Register::Cell(word) => Scalar::of_cell(Cell(self.word(word)), epoch),
            Register::Value(slot) | Register::Temporary(slot) => {
                Scalar::of(self.slot(slot)?, epoch)
            }
        }
    }

    #[inline(always)]
    fn key(&self, register: Register) -> Option<Key<'_>> {
        match self.scalar(register) {
            Some(scalar) => Some(Key::Scalar(scalar)),
            None if THOROUGH => Key::tuple(self.boxed(register)?, self.runtime.state.epoch),
            None => None,
        }
    }

    #[inline(always)]
    fn number(&self, register: Register) -> Option<i64> {
        match (register, self.boxed(register)) {
            (Register::Number(word), _) => Some(self.word(word)),
            (_, Some(&Value::Number(number))) => Some(number),
            _ => None,
        }
    }

    #[inline(always)]
    fn cloned(&self, register: Register) -> Option<Value> {
        match register {
            Register::Number(word) => Some(Value::Number(self.word(word))),
            Register::Truth(word) => Some(Value::Truth(self.word(word) != 0)),
            Register::Cell(word) => Some(Value::Cell(Cell(self.word(word)))),
            Register::Value(slot) | Register::Temporary(slot) => self.slot(slot).cloned(),
        }
    }

    #[inline(always)]
    pub(super) fn take(&mut self, register: Register) -> Option<Value> {
        match register {
            Register::Temporary(slot) => self.slot_mut(slot).map(std::mem::take),
            _ => self.cloned(register),
        }
    }

    /// Empties a temporary that has been read.
    #[inline(always)]
    pub(super) fn consume(&mut self, register: Register) -> Option<()> {
        if let Register::Temporary(slot) = register {
            self.slot_mut(slot)?.assign(Value::Unset);
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn put(&mut self, to: Register, value: Value) -> Option<()> {
        match to {
            Register::Number(word) | Register::Truth(word) | Register::Cell(word) => {
                self.set(word, value.into_number())
            }
            Register::Value(slot) | Register::Temporary(slot) => self.slot_mut(slot)?.assign(value),
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn copy(&mut self, to: Register, from: Register) -> Option<()> {
        let value = self.take(from)?;
        self.put(to, value)
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, slot: ShortSlot) -> Option<()> {
        self.consume(Register::Temporary(slot))
    }

    #[inline(always)]
    pub(super) fn of_kinds(&self, slot: ShortSlot, kinds: Kinds) -> Option<&Value> {
        self.slot(slot).filter(|value| kinds.contains(value.kind()))
    }

    #[inline(always)]
    pub(super) fn len(&self, of: ShortSlot) -> Option<i64> {
        match self.slot(of)? {
            Value::List(list) => list.len().try_into().ok(),
            Value::Text(text) => Some(text.len() as i64),
            Value::Table(table) => Some(table.len() as i64),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn item_word(&self, of: ShortSlot, index: i64) -> Option<i64> {
        match self.slot(of)? {
            Value::List(list) => list.word_at(index.try_into().ok()?),
            other if THOROUGH => Key::from(index).item_of(other)?.word(),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn item(&mut self, to: Register, of: Register, index: Register) -> Option<()> {
        let item = match (self.boxed(of)?, self.key(index)?) {
            (Value::Text(text), Key::Scalar(Scalar::Number(index))) => {
                let index = usize::try_from(index).ok().filter(|&at| at < text.len())?;
                Value::Text(text.slice(index..index + 1))
            }
            (Value::List(list), Key::Scalar(Scalar::Number(index))) => {
                list.at(u64::try_from(index).ok().filter(|&at| at < list.len())?)
            }
            (other, key) => key.item_of(other)?.clone(),
        };
        self.consume(of)?;
        self.consume(index)?;
        self.put(to, item)
    }

    /// Copies a list, if it has so many items or `count` is nothing.
    #[inline(always)]
    pub(super) fn copy_list(
        &mut self,
        to: Register,
        from: Register,
        count: Option<u16>,
    ) -> Option<()> {
        match self.boxed(from)? {
            Value::List(list) if count.is_none_or(|count| list.len() == u64::from(count)) => {
                self.copy(to, from)
            }
            _ => None,
        }
    }

    /// Writes the list at `address`, if it has only scalars, over the one that it made before.
    #[inline(always)]
    pub(super) fn refill(&mut self, to: ShortSlot, address: Address) -> Option<()> {
        let Instruction::List { items, .. } = &self.code.instructions[address.0 as usize] else {
            return None;
        };
        for &item in items {
            self.scalar(Register::of(item)?)?;
        }
        match self.slot_mut(to)? {
            Value::List(list) => list.reused(items.len())?,
            _ => return None,
        };
        for (place, &item) in items.iter().enumerate() {
            let value = self.take(Register::of(item)?)?;
            self.slot_mut(to)?.item_mut(place)?.assign(value);
        }
        Some(())
    }

    /// Only changes an item that is there already.
    #[inline(always)]
    pub(super) fn store(
        &mut self,
        whole: ShortSlot,
        row: Option<i64>,
        index: Register,
        operator: Option<Arithmetic>,
        value: Register,
    ) -> Option<()> {
        let mut owner = self.slot(whole)?;
        let mut row_place = None;
        if let Some(row) = row.map(Key::from) {
            row_place = Some(row.place_in(owner)?);
            owner = row.item_of(owner)?;
        }
        let place = self.key(index)?.place_in(owner)?;
        let new = match operator {
            Some(_) => Value::Number(self.number(value)?),
            None => self.cloned(value)?,
        };
        let mut owner = self.slot_mut(whole)?;
        if let Some(row) = row_place {
            owner = owner.item_mut(row)?;
        }
        match (owner.item_mut(place)?, operator) {
            (item, None) => item.assign(new),
            (Value::Number(old), Some(operator)) => {
                *old = calculate(*old, operator, new.into_number())?
            }
            _ => return None,
        }
        self.consume(index)?;
        self.consume(value)
    }

    #[inline(always)]
    pub(super) fn append(&mut self, list: ShortSlot, item: Register) -> Option<()> {
        let value = self.cloned(item)?;
        let Value::List(list) = self.slot_mut(list)? else {
            return None;
        };
        list.push_in_place(value)?;
        self.consume(item)
    }

    #[inline(always)]
    pub(super) fn contains(&mut self, whole: Register, item: Register) -> Option<bool> {
        let epoch = self.runtime.state.epoch;
        let holds = self.key(item)?.is_in(self.boxed(whole)?, epoch)?;
        self.consume(whole)?;
        self.consume(item).map(|()| holds)
    }

    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        a: Register,
        comparison: Comparison,
        b: Register,
    ) -> Option<bool> {
        let holds = match (self.scalar(a)?, self.scalar(b)?) {
            (Scalar::Number(a), Scalar::Number(b)) => comparison.holds(a.cmp(&b)),
            (Scalar::Text(a), Scalar::Text(b)) => comparison.holds(a.iter().cmp(b)),
            (a, b) if comparison.is_equality() => (a == b) == (comparison == Comparison::Equal),
            _ => return None,
        };
        self.consume(a)?;
        self.consume(b).map(|()| holds)
    }

    #[inline(always)]
    pub(super) fn calculate(
        &mut self,
        to: Register,
        a: Register,
        operator: Arithmetic,
        b: Register,
    ) -> Option<()> {
        let result = calculate(self.number(a)?, operator, self.number(b)?)?;
        self.consume(a)?;
        self.consume(b)?;
        self.put(to, Value::Number(result))
    }

    #[inline(always)]
    pub(super) fn character_code(&self, of: ShortSlot, index: i64) -> Option<u32> {
        let Value::Text(text) = self.slot(of)? else {
            return None;
        };
        Label::fixed(&[text.ascii_at(index.try_into().ok()?)?]).map(|label| label.0)
    }

    #[inline(always)]
    pub(super) fn text_code(&mut self, of: Register) -> Option<i64> {
        let Value::Text(text) = self.boxed(of)? else {
            return None;
        };
        let code = Label::fixed(text.bytes()).map_or(-1, |label| label.0.into());
        self.consume(of).map(|()| code)
    }
}
