//! Implements the opcodes that change a string, a list or a table. Values are copy-on-write: one is
//! changed in place if it is not shared, or is shared only with dead slots.

use super::state::Vm;
use crate::check::tree::{integer_operation, operator};
use crate::eval::code::{Operand, Spanned, Store};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::operators::{self, Operator};
use crate::value::{TypeSet, Value, indexing};
use std::slice;

/// A shorter string is faster to rebuild than to append to.
const MIN_IN_PLACE_BYTES: usize = 128;

impl Vm<'_> {
    /// If `value` is shared, clears its destination `to` and the dead slots, except those of the
    /// operands that are still `needed`.
    #[inline(always)]
    fn try_make_unique(&mut self, value: &Value, to: &Operand, needed: &[Operand]) {
        if value.is_expensive_to_mutate() {
            self.clear_dead_slots(to, needed);
        }
    }

    #[cold]
    fn clear_dead_slots(&mut self, to: &Operand, needed: &[Operand]) {
        let registers = &mut self.registers;
        registers.consume(&to.last_use());
        if self.runtime.may_observe_dead_values() {
            return;
        }
        let dead_at = |address| self.code.dead_slots.get(&address).into_iter().flatten();
        for &slot in self.address.into_iter().flat_map(dead_at) {
            if !needed.iter().any(|operand| operand.slot() == Some(slot)) {
                registers.clear(slot);
            }
        }
        let callers = registers.callers.iter_mut().rev();
        for caller in callers.take_while(|caller| !caller.dead_slots_cleared) {
            caller.dead_slots_cleared = true;
            for &slot in dead_at(caller.address as usize) {
                registers.values[slot.index_from(caller.base)].assign(Value::Unset);
            }
        }
    }

    /// Evaluates `to = left <operator> right`.
    #[inline(always)]
    pub(super) fn operate(
        &mut self,
        [to, left]: [&Operand; 2],
        operator: Operator,
        right: Value,
        at: Span,
    ) -> Fallible {
        let mut value = match (left.slot(), left.slot() == to.slot()) {
            (Some(slot), true) if !self.registers.slot(slot).is_expensive_to_mutate() => {
                let mut context = self.runtime.context(at);
                return operator(&mut context, self.registers.slot_mut(slot), right);
            }
            (_, true) => self.registers.take(&left.last_use()),
            (_, false) => self.registers.take(left),
        };
        self.try_make_unique(&value, to, &[]);
        operator(&mut self.runtime.context(at), &mut value, right)?;
        self.registers.put(to, value);
        Ok(())
    }

    /// Evaluates an interpolated string. `s = "{s}a"` appends in place.
    pub(super) fn template(&mut self, to: &Operand, parts: &[Spanned], at: Span) -> Fallible {
        if let [Spanned(first, _), rest @ ..] = parts
            && matches!(&*self.registers.peek(first), Value::Str(it) if it.bytes().len() > MIN_IN_PLACE_BYTES)
        {
            let more = Value::string(self.format_parts(rest, "")?);
            return self.operate([to, first], operators::add, more, at);
        }
        let text = self.format_parts(parts, "")?;
        self.registers.put(to, Value::string(text));
        Ok(())
    }

    /// The fast path for replacing a scalar with another, in nested lists that are not shared.
    #[inline(always)]
    pub(super) fn store_scalar(&mut self, store: &Store) -> Option<()> {
        let slot = store.whole.slot()?.index_from(self.registers.base);
        let (words, values) = (self.registers.window, &mut self.registers.values);
        let mut item = values.get_mut(slot)?;
        for index in &store.path {
            let (Value::List(list), &Operand::Unboxed(TypeSet::INT, index)) = (item, index) else {
                return None;
            };
            item = list.get_mut(words.scalar(index) as u64)?;
        }
        let Operand::Unboxed(types, value) = store.value else {
            return None;
        };
        let mut value = words.scalar(value);
        if let Some(arithmetic) = store.operator {
            (types == TypeSet::INT && store.old.is_none()).then_some(())?;
            value = integer_operation(arithmetic, item.as_int()?, value)?;
        }
        item.to_scalar()?;
        item.assign(Value::from_scalar(value, types));
        Some(())
    }

    #[inline(always)]
    pub(super) fn store(&mut self, store: &Store, at: Span) -> Fallible {
        let value = self.registers.take(&store.value);
        let slot = store.whole.last_use();
        let mut whole = self.registers.take(&slot);
        // The most common store gets its own copy of the code, without a loop.
        let stored = match (&store.path[..], &store.old) {
            ([key], None) => {
                self.store_in(&mut whole, store, (slice::from_ref(key), None), value, at)
            }
            (path, old) => self.store_in(&mut whole, store, (path, old.as_ref()), value, at),
        };
        self.registers.put(&slot, whole);
        store.path.iter().for_each(|it| self.registers.consume(it));
        if store.ignores_errors { Ok(()) } else { stored }
    }

    #[inline(always)]
    fn store_in(
        &mut self,
        mut item: &mut Value,
        store: &Store,
        (path, old): (&[Operand], Option<&Operand>),
        value: Value,
        at: Span,
    ) -> Fallible {
        let old = old.map(|old| self.registers.take(old));
        let is_replaced = store.operator.is_none() || old.is_some();
        for (nth, index) in path.iter().enumerate() {
            self.try_make_unique(item, &store.whole, &store.path);
            let is_replaced = is_replaced && nth + 1 == path.len();
            let mut context = self.runtime.context(at);
            item = self.registers.with_value(
                index,
                #[inline(always)]
                |index| indexing::index_mut(&mut context, item, index, is_replaced),
            )?;
        }
        if let Some(old) = old {
            item.assign(old);
        }
        let Some(arithmetic) = store.operator else {
            item.assign(value);
            return Ok(());
        };
        if let (Value::Int(a), Some(b)) = (&mut *item, value.as_int())
            && let Some(result) = integer_operation(arithmetic, *a, b)
        {
            *a = result;
            return Ok(());
        }
        self.try_make_unique(item, &store.whole, &[]);
        operator(arithmetic)(&mut self.runtime.context(at), item, value)
    }
}
