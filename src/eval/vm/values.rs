//! Implements the opcodes that read, build and change strings, lists and tables. Values are
//! copy-on-write: one is changed in place if it is not shared, or is shared only with dead slots.

use super::Vm;
use crate::check::builtins::{Builtin, Implementation, Intrinsic};
use crate::check::compare;
use crate::check::tree::{integer_operation, operator};
use crate::eval::builtins::split_cache;
use crate::eval::code::{Operand, Slot, Spanned, Store, Word};
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::operators::{self, Operator};
use crate::value::{List, OpContext, Tuple, TypeSet, Value, indexing};
use crate::world::Label;
use std::slice;

/// The items that are copied in one run so that a debugger can show dead variables.
const MAX_COPIED_FOR_DEBUGGER: u64 = 1 << 24;
/// How many frames further out it looks for such variables.
const MAX_ALIASING_CALLERS: usize = 8;

impl Vm<'_> {
    #[cold]
    pub(super) fn calculate(&mut self, a: i64, op: Arithmetic, b: i64, at: Span) -> Fallible<i64> {
        let mut result = Value::Int(a);
        operator(op)(&mut self.runtime.context(at), &mut result, Value::Int(b))?;
        Ok(result.int())
    }

    #[inline(always)]
    pub(super) fn list_in(&self, slot: Slot) -> Option<&List> {
        match self.registers.try_slot(slot)? {
            Value::List(list) => Some(list),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn list_item(&mut self, of: &Operand, index: &Operand) -> Option<Value> {
        let index = self.registers.integer(index)? as u64;
        let item = match self.registers.try_slot(of.slot()?)? {
            Value::List(list) => list.get(index)?.clone(),
            Value::Str(text) => Value::Str(text.ascii_item(index)?),
            _ => return None,
        };
        self.registers.consume(of);
        Some(item)
    }

    /// Applies `f` to two operands by reference, and then clears any temporaries.
    #[inline(always)]
    pub(super) fn binary<T>(
        &mut self,
        [a, b]: [&Operand; 2],
        f: impl Fn(&mut OpContext, &Value, &Value) -> Fallible<T>,
        at: Span,
    ) -> Fallible<T> {
        let (mut context, left) = (self.runtime.context(at), self.registers.peek(a));
        let result = self.registers.with_value(
            b,
            #[inline(always)]
            |b| f(&mut context, &left, b),
        )?;
        self.registers.consume(a);
        self.registers.consume(b);
        Ok(result)
    }

    /// Evaluates `of[index]` for a specialised opcode.
    #[inline(always)]
    pub(super) fn item(&mut self, of: Slot, index: i64, at: Span) -> Fallible<Value> {
        let of = self.registers.slot(of);
        indexing::index(&mut self.runtime.context(at), of, &Value::Int(index))
    }

    /// Evaluates `rows[row][col]` unboxed: a scalar in a list, or the code of an ASCII character.
    #[inline(always)]
    pub(super) fn grid_item(&self, rows: Slot, row: i64, col: i64) -> Option<i64> {
        match self.list_in(rows)?.get(row as u64)? {
            Value::List(list) => list.scalar_at(col as u64),
            other => character_code(other, col),
        }
    }

    pub(super) fn check_type(&mut self, operand: &Operand, types: TypeSet, at: Span) -> Fallible {
        let (value, mut context) = (self.registers.peek(operand), self.runtime.context(at));
        if types.contains(value.value_type()) {
            return Ok(());
        }
        let problem = context.mismatch(&value, types);
        Err(context.label_input_origin(problem, &value, "it comes from here"))
    }

    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        a: &Operand,
        comparison: Comparison,
        b: &Operand,
        at: Span,
    ) -> Fallible<bool> {
        self.binary(
            [a, b],
            |context, a, b| compare(context, a, comparison, b),
            at,
        )
    }

    pub(super) fn list(&mut self, items: &[Operand], at: Span) -> Fallible<Value> {
        let bytes = items.len() * size_of::<Value>();
        self.runtime.context(at).reserve(bytes)?;
        Ok(Value::list(items.iter().map(|it| self.registers.take(it))))
    }

    /// Unpacks a tuple into words. A tuple owns nothing, so a temporary need not be cleared.
    #[inline(always)]
    pub(super) fn unpack_tuple(&mut self, whole: Tuple, parts: &[Word]) -> Option<()> {
        (whole.len() == parts.len()).then_some(())?;
        for (index, part) in (0..Tuple::MAX_LEN).zip(parts) {
            self.registers.set(*part, whole.scalar(index));
        }
        Some(())
    }

    pub(super) fn unpack(
        &mut self,
        whole: &Operand,
        parts: impl ExactSizeIterator<Item = Operand>,
        at: Span,
    ) -> Fallible {
        let (mut whole, mut context) = (self.registers.take(whole), self.runtime.context(at));
        indexing::check_length(&mut context, &whole, parts.len())?;
        if let Value::Table(_) = whole {
            whole = Value::List(context.items(&whole)?);
        }
        for (index, part) in (0..).zip(parts) {
            self.registers.put(&part, indexing::item(&whole, index));
        }
        Ok(())
    }

    /// Formats `parts` as `print` does, with `between` as the separator.
    pub(super) fn format_parts(&mut self, parts: &[Spanned], between: &str) -> Fallible<String> {
        // Most results are short, and then need no reallocation.
        let mut text = String::with_capacity(24);
        for (index, Spanned(part, span)) in parts.iter().enumerate() {
            if index > 0 && !between.is_empty() {
                text.push_str(between);
            }
            let mut context = self.runtime.context(*span);
            self.registers
                .inspect(part, |it| context.write(it, &mut text))?;
        }
        Ok(text)
    }

    /// Calls `function` with the values of `arguments`. One or two need no allocation.
    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        arguments: &[Operand],
        function: impl FnOnce(&mut Runtime, &[Value]) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let (registers, runtime) = (&mut self.registers, &mut *self.runtime);
        match arguments {
            [only] => registers.inspect(only, |only| function(runtime, std::slice::from_ref(only))),
            [a, b] => function(runtime, &[registers.take(a), registers.take(b)]),
            _ => {
                let values: Vec<Value> = arguments.iter().map(|it| registers.take(it)).collect();
                function(runtime, &values)
            }
        }
    }

    pub(super) fn builtin(
        &mut self,
        builtin: &Builtin,
        arguments: &[Operand],
        at: Span,
    ) -> Fallible<Value> {
        match builtin.signature().map(|it| it.implementation) {
            Some(Implementation::Pure(f, Intrinsic::Splits)) if self.runtime.options.optimise => {
                self.apply(arguments, |runtime, values| {
                    split_cache::split(runtime, f, values, at)
                })
            }
            Some(Implementation::Pure(f, _)) => self.apply(arguments, |runtime, values| {
                f(&mut runtime.context(at), values)
            }),
            _ => Ok(Value::Unset),
        }
    }

    /// If `value` is shared, clears its destination `to` and the dead slots, except those of the
    /// operands that are still `needed`.
    #[inline(always)]
    fn try_make_unique(&mut self, value: &Value, to: &Operand, needed: &[Operand]) {
        if value.is_expensive_to_mutate() {
            self.clear_dead_slots(value, to, needed);
        }
    }

    /// A debugger shows dead variables, so `value` is copied for their sake. But a script that relies
    /// on in-place updates would then take quadratic time, so after a while they are cleared.
    fn clear_dead_aliases(&mut self, value: &Value, needed: &[Operand]) {
        let registers = &mut self.registers;
        let callers = registers.callers.iter().rev().take(MAX_ALIASING_CALLERS);
        let callers = callers.map(|caller| (caller.address as usize, caller.base));
        let frames = self
            .address
            .map(|it| (it, registers.base))
            .into_iter()
            .chain(callers);
        let dead = frames.flat_map(|(address, base)| {
            let slots = self.code.dead_slots.get(&address).into_iter().flatten();
            slots.map(move |slot| slot.index_from(base))
        });
        let needed = needed.iter().filter_map(Operand::slot);
        let is_needed = |index| {
            needed
                .clone()
                .any(|it| it.index_from(registers.base) == index)
        };
        let aliases = dead.filter(|&it| registers.values[it].is_identical(value) && !is_needed(it));
        for index in aliases.collect::<Vec<_>>() {
            let copied = &mut self.state.copied_for_debugger;
            *copied = copied.saturating_add(value.len().unwrap_or(0));
            if *copied > MAX_COPIED_FOR_DEBUGGER {
                registers.values[index].assign(Value::Unset);
            }
        }
    }

    #[cold]
    fn clear_dead_slots(&mut self, value: &Value, to: &Operand, needed: &[Operand]) {
        if self.runtime.options.debugs {
            return self.clear_dead_aliases(value, needed);
        }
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
        let result = operator(&mut self.runtime.context(at), &mut value, right);
        if result.is_ok() || left.slot().is_some() && left.slot() == to.slot() {
            self.registers.put(to, value);
        }
        result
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

/// The code of a character of an ASCII string.
#[inline(always)]
pub(super) fn character_code(text: &Value, index: i64) -> Option<i64> {
    let Value::Str(text) = text else {
        return None;
    };
    let byte = *text.ascii()?.get(usize::try_from(index).ok()?)?;
    Label::fixed(&[byte]).map(|label| label.0.into())
}

/// A shorter string is faster to rebuild than to append to.
const MIN_IN_PLACE_BYTES: usize = 128;
