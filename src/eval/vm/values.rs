//! The opcodes on strings, lists and tables.

use super::state::Vm;
use crate::check;
use crate::check::builtins::{Builtin, Implementation, Query, Role};
use crate::check::tree::{operator, rule};
use crate::eval::builtins::{queries, splits};
use crate::eval::code::{Operand, Scalar, Slot, Spanned, Store};
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison, RangeEnd};
use crate::value::operators::{self, Operator};
use crate::value::{Kinds, List, Site, Text, Tuple, Value, indexing, library};
use crate::world::Label;

/// A shorter string is quicker to write again than to append to.
const LONG_TEXT: usize = 128;

impl Vm<'_> {
    /// Applies `operation` to two operands where they are, and then empties any temporaries.
    #[inline(always)]
    pub(super) fn with_both<T>(
        &mut self,
        [a, b]: [Operand; 2],
        at: Span,
        operation: impl FnOnce(&mut Site, &Value, &Value) -> Fallible<T>,
    ) -> Fallible<T> {
        let mut site = self.runtime.site(at);
        let result = operation(&mut site, &self.registers.peek(a), &self.registers.peek(b))?;
        self.registers.consume(a);
        self.registers.consume(b);
        Ok(result)
    }

    /// The operand's value, if it is an integer. That holds nothing, so a temporary may keep it.
    #[inline(always)]
    pub(super) fn integer(&self, operand: Operand) -> Option<i64> {
        self.registers.peek(operand).as_number()
    }

    #[cold]
    pub(super) fn calculate(
        &mut self,
        a: i64,
        arithmetic: Arithmetic,
        b: i64,
        at: Span,
    ) -> Fallible<i64> {
        let mut result = Value::Number(a);
        operator(arithmetic)(&mut self.runtime.site(at), &mut result, Value::Number(b))?;
        Ok(result.number())
    }

    pub(super) fn list_in(&self, slot: Slot) -> Option<&List> {
        match self.registers.try_slot(slot)? {
            Value::List(list) => Some(list),
            _ => None,
        }
    }

    pub(super) fn len(&mut self, of: Slot, at: Span) -> Fallible<i64> {
        let arguments = std::slice::from_ref(self.registers.slot(of));
        Ok(library::len(&mut self.runtime.site(at), arguments)?.number())
    }

    pub(super) fn item(&mut self, of: Slot, index: Value, at: Span) -> Fallible<Value> {
        indexing::index(&mut self.runtime.site(at), self.registers.slot(of), &index)
    }

    /// Replaces a scalar in a list that nothing else holds.
    pub(super) fn set_item_at_once(&mut self, list: Slot, index: i64, value: Value) -> Option<()> {
        let value = std::mem::ManuallyDrop::new(value);
        let Value::List(list) = self.registers.slot_mut(list) else {
            return None;
        };
        let item = list
            .get_mut(index as u64)
            .filter(|item| item.word().is_some())?;
        std::mem::forget(std::mem::replace(
            item,
            std::mem::ManuallyDrop::into_inner(value),
        ));
        Some(())
    }

    pub(super) fn set_item(&mut self, slot: Slot, index: i64, value: Value, at: Span) -> Fallible {
        let mut whole = self.take_to_change(Operand::Value(slot), Operand::Value(slot));
        let item = indexing::index_mut(
            &mut self.runtime.site(at),
            &mut whole,
            &Value::Number(index),
            true,
        );
        let stored = item.map(|item| item.assign(value));
        self.registers.slot_mut(slot).assign(whole);
        stored
    }

    pub(super) fn check_type(&mut self, operand: Operand, kinds: Kinds, at: Span) -> Fallible {
        let (value, mut site) = (self.registers.peek(operand), self.runtime.site(at));
        if kinds.contains(value.kind()) {
            return Ok(());
        }
        let problem = site.mismatch(&value, kinds);
        Err(site.also_in_input(problem, &value, "it comes from here"))
    }

    pub(super) fn compare(
        &mut self,
        a: Operand,
        comparison: Comparison,
        b: Operand,
        at: Span,
    ) -> Fallible<bool> {
        self.with_both([a, b], at, |site, a, b| {
            check::compare(site, a, comparison, b)
        })
    }

    /// The code of a character of an ASCII string in a variable.
    pub(super) fn character_code(&self, text: Operand, index: Operand) -> Option<u32> {
        let Value::Text(text) = self.registers.variable(text)? else {
            return None;
        };
        let index = self.integer(index)?.try_into().ok()?;
        Some(Label::fixed(&[text.ascii_at(index)?])?.0)
    }

    pub(super) fn slice(
        &mut self,
        of: Operand,
        from: i64,
        last: Option<Scalar>,
        bound: RangeEnd,
        at: Span,
    ) -> Fallible<Value> {
        let end = bound.at(last.map(|last| self.registers.scalar(last)));
        let mut site = self.runtime.site(at);
        self.registers
            .inspect(of, |of| indexing::slice(&mut site, of, from, end))
    }

    pub(super) fn range(
        &mut self,
        from: i64,
        last: i64,
        bound: RangeEnd,
        at: Span,
    ) -> Fallible<List> {
        indexing::range(&self.runtime.site(at), from, bound.at(Some(last)))
    }

    /// What fits in a tuple holds nothing, so no temporary need be emptied of it.
    pub(super) fn tuple(&self, items: &[Operand]) -> Option<Tuple> {
        let add = |tuple: Tuple, &item| tuple.and(&self.registers.peek(item));
        items.iter().try_fold(Tuple::default(), add)
    }

    pub(super) fn list(&mut self, items: &[Operand], at: Span) -> Fallible<Value> {
        self.runtime
            .site(at)
            .reserve(items.len() * size_of::<Value>())?;
        let values = items.iter().map(|&item| self.registers.take(item));
        Ok(Value::List(List::filled(items.len(), |list| {
            list.extend(values)
        })))
    }

    pub(super) fn unpack(&mut self, whole: Operand, parts: &[Operand], at: Span) -> Fallible {
        let (mut whole, mut site) = (self.registers.take(whole), self.runtime.site(at));
        indexing::check_parts(&mut site, &whole, parts.len())?;
        if let Value::Table(_) = whole {
            whole = Value::List(site.items(&whole)?);
        }
        for (index, &part) in (0..).zip(parts) {
            self.registers.put(part, indexing::item(&whole, index));
        }
        whole.discard();
        Ok(())
    }

    /// If something else holds `value`, drops all that is not read again, but for the operands that
    /// are still `needed`. Then it can mostly be changed in place, before it goes to `to`.
    #[inline(always)]
    fn unshare(&mut self, value: &Value, to: Operand, needed: &[Operand]) {
        if value.is_costly_to_change() {
            self.registers.vacate(to);
            self.clear_dead_slots(needed);
        }
    }

    #[inline(never)]
    fn clear_dead_slots(&mut self, needed: &[Operand]) {
        if self.runtime.may_show_unread() {
            return;
        }
        let dead_at = |address| self.code.dead_slots.get(&address).into_iter().flatten();
        let registers = &mut self.registers;
        for &slot in self.address.into_iter().flat_map(dead_at) {
            if !needed.iter().any(|operand| operand.slot() == Some(slot)) {
                registers.clear(slot);
            }
        }
        let callers = registers.callers.iter_mut().rev();
        for caller in callers.take_while(|caller| !caller.is_swept) {
            caller.is_swept = true;
            for &slot in dead_at(caller.address as usize) {
                registers.values[caller.frame.locate(slot)].assign(Value::Unset);
            }
        }
    }

    /// The value of `from`, to be changed and put in `to`.
    #[inline(always)]
    fn take_to_change(&mut self, from: Operand, to: Operand) -> Value {
        let value = self
            .registers
            .take(if from == to { from.last_use() } else { from });
        self.unshare(&value, to, &[]);
        value
    }

    pub(super) fn operate(
        &mut self,
        to: Operand,
        operator: Operator,
        [a, b]: [Operand; 2],
        at: Span,
    ) -> Fallible<Value> {
        let right = self.registers.take(b);
        let mut result = self.take_to_change(a, to);
        operator(&mut self.runtime.site(at), &mut result, right)?;
        Ok(result)
    }

    /// The values of `parts` as they print.
    pub(super) fn written(&mut self, parts: &[Spanned], between: &str) -> Fallible<Text> {
        Text::written(|text| {
            for (nth, &Spanned(part, span)) in parts.iter().enumerate() {
                if nth > 0 && !between.is_empty() {
                    text.push_str(between);
                }
                let mut site = self.runtime.site(span);
                self.registers
                    .inspect(part, |value| site.write(value, text))?;
            }
            Ok(())
        })
    }

    /// `t = "{t}a"` appends in place.
    pub(super) fn template(&mut self, to: Operand, parts: &[Spanned], at: Span) -> Fallible<Value> {
        let is_long =
            |value: &Value| matches!(value, Value::Text(text) if text.bytes().len() > LONG_TEXT);
        match parts {
            [Spanned(first, _), rest @ ..] if is_long(&self.registers.peek(*first)) => {
                let more = Value::Text(self.written(rest, "")?);
                let mut text = self.take_to_change(*first, to);
                operators::add(&mut self.runtime.site(at), &mut text, more)?;
                Ok(text)
            }
            _ => Ok(Value::Text(self.written(parts, "")?)),
        }
    }

    pub(super) fn store(&mut self, store: &Store, at: Span) -> Fallible {
        let old = store.old.map(|old| self.registers.take(old));
        let value = self.registers.take(store.value);
        let mut whole = self.registers.take(store.whole.last_use());
        let stored = self.store_in(&mut whole, store, old, value, at);
        self.registers.put(store.whole, whole);
        for &index in &store.path {
            self.registers.consume(index);
        }
        if store.ignores_errors { Ok(()) } else { stored }
    }

    #[inline(always)]
    fn store_in(
        &mut self,
        mut item: &mut Value,
        store: &Store,
        old: Option<Value>,
        value: Value,
        at: Span,
    ) -> Fallible {
        let is_replaced = store.operator.is_none() || old.is_some();
        for (nth, &index) in store.path.iter().enumerate() {
            self.unshare(item, store.whole, &store.path);
            let is_replaced = is_replaced && nth + 1 == store.path.len();
            let index = self.registers.peek(index);
            item = indexing::index_mut(&mut self.runtime.site(at), item, &index, is_replaced)?;
        }
        if let Some(old) = old {
            item.assign(old);
        }
        let Some(arithmetic) = store.operator else {
            item.assign(value);
            return Ok(());
        };
        if let (Value::Number(a), &Value::Number(b)) = (&mut *item, &value)
            && let Some(result) = rule(arithmetic, *a, b)
        {
            *a = result;
            value.discard();
            return Ok(());
        }
        self.unshare(item, store.whole, &[]);
        operator(arithmetic)(&mut self.runtime.site(at), item, value)
    }

    /// Calls `function` with the values of `arguments`. One or two need no allocation.
    #[inline(always)]
    fn apply(
        &mut self,
        arguments: &[Operand],
        function: impl FnOnce(&mut Runtime, &[Value]) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let Vm {
            registers, runtime, ..
        } = self;
        match *arguments {
            [only] => registers.inspect(only, |only| function(runtime, std::slice::from_ref(only))),
            [a, b] => {
                let values = [registers.take(a), registers.take(b)];
                let result = function(runtime, &values);
                values.into_iter().for_each(Value::discard);
                result
            }
            _ => {
                let values: Vec<Value> = arguments.iter().map(|&it| registers.take(it)).collect();
                function(runtime, &values)
            }
        }
    }

    pub(super) fn call_builtin(
        &mut self,
        builtin: &Builtin,
        arguments: &[Operand],
        address: usize,
        at: Span,
    ) -> Fallible<Value> {
        let implementation = builtin.signature().map(|it| it.implementation);
        let Some(Implementation::Pure(function, role)) = implementation else {
            return Ok(Value::Unset);
        };
        self.apply(arguments, |runtime, arguments| {
            if role == Role::Splits && runtime.options.optimise {
                return splits::split(runtime, function, arguments, address, at);
            }
            function(&mut runtime.site(at), arguments)
        })
    }

    pub(super) fn query(
        &mut self,
        query: Query,
        arguments: &[Operand],
        at: Span,
    ) -> Fallible<Value> {
        self.apply(arguments, |runtime, arguments| {
            queries::ask(runtime, query, arguments, at)
        })
    }
}
