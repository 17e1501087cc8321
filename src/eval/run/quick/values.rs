//! What ops do with values in slots, and with calls.

use super::core::Core;
use crate::check::tree::rule;
use crate::eval::code::{Call, Operand, Store};
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::{Cell, PlainKey, Scalar, Value};
use crate::world::Label;

/// To save more than this for a recursion, the machine asks for room.
const MOST_SAVED_BYTES: usize = 4096;

impl Core<'_> {
    #[inline]
    pub fn slot(&self) -> &Value {
        self.registers.slot(self.op.slot)
    }

    #[inline]
    pub fn of_kinds(&self) -> Option<&Value> {
        Some(self.slot()).filter(|value| self.op.kinds.contains(value.kind()))
    }

    #[inline]
    pub fn boxed(&self, operand: Operand) -> Option<&Value> {
        Some(self.registers.slot(operand.slot()?))
    }

    #[inline(always)]
    pub fn scalar(&self, operand: Operand) -> Option<Scalar<'_>> {
        let (registers, epoch) = (&self.registers, self.runtime.state.epoch);
        match operand {
            Operand::Number(word) => Some(Scalar::Number(registers.word(word))),
            Operand::Truth(word) => Some(Scalar::Truth(registers.word(word) != 0)),
            Operand::Cell(word) => Scalar::of_cell(Cell(registers.word(word)), epoch),
            Operand::Value(slot) | Operand::Temporary(slot) => {
                Scalar::of(registers.slot(slot), epoch)
            }
        }
    }

    #[inline(always)]
    fn key(&self, operand: Operand) -> Option<PlainKey<'_>> {
        match self.scalar(operand) {
            Some(scalar) => Some(PlainKey::Scalar(scalar)),
            None => PlainKey::tuple(self.boxed(operand)?, self.runtime.state.epoch),
        }
    }

    #[inline]
    pub fn number(&self, operand: Operand) -> Option<i64> {
        match (operand, self.boxed(operand)) {
            (Operand::Number(word), _) => Some(self.registers.word(word)),
            (_, Some(&Value::Number(number))) => Some(number),
            _ => None,
        }
    }

    /// A list is its own items, and its own parts if it has so many.
    #[inline(always)]
    pub fn copy_list(&mut self, to: Operand, from: Operand, count: Option<u64>) -> Option<()> {
        let Value::List(list) = self.boxed(from)? else {
            return None;
        };
        count
            .is_none_or(|count| list.len() == count)
            .then(|| self.registers.copy(to, from))
    }

    /// Writes a list of scalars over the one that was made here before.
    #[inline]
    pub fn refill(&mut self, items: &[Operand]) -> Option<()> {
        for &item in items {
            self.scalar(item)?;
        }
        let Value::List(list) = self.registers.slot_mut(self.op.slot) else {
            return None;
        };
        list.reused(items.len())?;
        for (place, &item) in items.iter().enumerate() {
            let value = self.registers.take(item);
            self.registers
                .slot_mut(self.op.slot)
                .item_mut(place)?
                .assign(value);
        }
        Some(())
    }

    #[inline]
    pub fn item_word(&self, index: i64) -> Option<i64> {
        let Value::List(list) = self.slot() else {
            return None;
        };
        list.word_at(index.try_into().ok()?)
    }

    #[inline]
    pub fn set_item_word(&mut self, index: i64) -> Option<()> {
        let item = Value::of_word(self.b(), self.op.kinds);
        let Value::List(list) = self.registers.slot_mut(self.op.slot) else {
            return None;
        };
        list.get_mut(index.try_into().ok()?)?.assign(item);
        Some(())
    }

    #[inline]
    pub fn character_code(&self, index: i64) -> Option<u32> {
        let Value::Text(text) = self.slot() else {
            return None;
        };
        Label::fixed(&[text.ascii_at(index.try_into().ok()?)?]).map(|label| label.0)
    }

    #[inline]
    pub fn item_at(&mut self, to: Operand, of: Operand, index: i64) -> Option<()> {
        let Value::List(list) = self.boxed(of)? else {
            return None;
        };
        let item = list.get(index.try_into().ok()?)?.clone();
        self.registers.consume(of);
        self.registers.put(to, item);
        Some(())
    }

    #[inline]
    pub fn item(&mut self, to: Operand, of: Operand, index: Operand) -> Option<()> {
        let item = self.key(index)?.item_of(self.boxed(of)?)?;
        self.registers.consume(of);
        self.registers.consume(index);
        self.registers.put(to, item);
        Some(())
    }

    /// Where a list or a table has the item with this `index`.
    #[inline]
    fn place(&self, owner: &Value, index: Operand) -> Option<usize> {
        match owner {
            Value::Table(table) => table.place_of(self.key(index)?),
            _ => self.number(index)?.try_into().ok(),
        }
    }

    /// Only changes an item that is there already, and is one or two levels down.
    #[inline]
    pub fn store(&mut self, store: &Store) -> Option<()> {
        let (&index, rows) = store.path.split_last()?;
        let (mut owner, mut row) = (self.slot(), None);
        if let Some(&outer) = rows.first() {
            owner = owner.item(*row.insert(self.place(owner, outer)?))?;
        }
        let place = self.place(owner, index)?;
        let new = match (store.operator, owner.item(place)?) {
            (None, _) => self.registers.get(store.value),
            (Some(operator), &Value::Number(old)) => {
                Value::Number(rule(operator, old, self.number(store.value)?)?)
            }
            _ => return None,
        };
        let mut owner = self.registers.slot_mut(self.op.slot);
        if let Some(row) = row {
            owner = owner.item_mut(row)?;
        }
        owner.item_mut(place)?.assign(new);
        for &index in &store.path {
            self.registers.consume(index);
        }
        self.registers.consume(store.value);
        Some(())
    }

    #[inline]
    pub fn append(&mut self, item: Operand) -> Option<()> {
        let value = self.registers.get(item);
        let Value::List(list) = self.registers.slot_mut(self.op.slot) else {
            return None;
        };
        list.push_in_place(value)?;
        self.registers.consume(item);
        Some(())
    }

    #[inline]
    pub fn contains(&mut self, item: Operand, whole: Operand) -> Option<bool> {
        let holds = self
            .key(item)?
            .is_in(self.boxed(whole)?, self.runtime.state.epoch)?;
        self.registers.consume(whole);
        self.registers.consume(item);
        Some(holds)
    }

    #[inline(always)]
    pub fn compare(&mut self, a: Operand, comparison: Comparison, b: Operand) -> Option<bool> {
        let holds = match (self.scalar(a)?, self.scalar(b)?) {
            (Scalar::Number(a), Scalar::Number(b)) => comparison.holds(a.cmp(&b)),
            (Scalar::Text(a), Scalar::Text(b)) => comparison.holds(a.iter().cmp(b)),
            (a, b) if comparison.is_equality() => (a == b) == (comparison == Comparison::Equal),
            _ => return None,
        };
        self.registers.consume(a);
        self.registers.consume(b);
        Some(holds)
    }

    /// A number holds nothing, so a temporary need not be emptied of it.
    #[inline]
    pub fn calculate(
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

    /// Gives the entry of the function.
    #[inline]
    pub fn call(&mut self, call: &Call) -> Option<u32> {
        let calls = &self.runtime.calls;
        let body = calls.functions[call.function.index()]?;
        let routine = self.code.routine(body);
        if routine.parameters.len() != call.arguments.len()
            || calls.is_full()
            || calls.bytes_to_save(body, routine) > MOST_SAVED_BYTES
        {
            return None;
        }
        self.spend()?;
        let dead = self.runtime.dead_slots(self.code, self.address);
        self.runtime
            .calls
            .enter(call, self.address, body, routine, dead, &mut self.registers);
        Some(routine.entry as u32)
    }
}
