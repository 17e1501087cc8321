//! The instructions on values, in every case and with every error. They run no other code, so an op
//! can call them as well as the vm.

use crate::check;
use crate::check::builtins::{Builtin, Implementation, Query, Role};
use crate::check::fields::Property;
use crate::check::tree::{operator, rule};
use crate::eval::builtins::{fields, queries, splits};
use crate::eval::code::{Code, Coded, Operand, Slot, Store, Word};
use crate::eval::runtime::{Registers, Runtime};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::syntax::ast::{Comparison, RangeEnd};
use crate::value::operators::{self, Operator};
use crate::value::{self, Cell, Kinds, List, Site, Text, Tuple, Value, indexing, numerals};

/// A shorter text is quicker written again than added to.
const LONG_TEXT: usize = 128;

/// The instruction at `address`, while it is carried out.
pub(super) struct Calculation<'c, 'r> {
    pub code: &'c Code,
    pub address: usize,
    pub registers: &'c mut Registers<'r>,
    pub runtime: &'c mut Runtime,
}

impl Calculation<'_, '_> {
    #[inline(always)]
    fn at(&self) -> Span {
        self.code.locations[self.address].span
    }

    #[inline(always)]
    fn site(&mut self) -> Site<'_> {
        self.runtime.site(self.at())
    }

    /// What `work` makes of the values of two operands.
    #[inline(always)]
    fn of_both<T>(
        &mut self,
        [a, b]: [Operand; 2],
        work: impl FnOnce(&mut Site, &Value, &Value) -> Fallible<T>,
    ) -> Fallible<T> {
        let mut site = self.runtime.site(self.at());
        let result = work(&mut site, &self.registers.peek(a), &self.registers.peek(b))?;
        self.registers.consume(a);
        self.registers.consume(b);
        Ok(result)
    }

    pub fn expect(&mut self, to: Option<Operand>, from: Operand, kinds: Kinds) -> Fallible {
        let value = self.registers.get(from);
        if !kinds.contains(value.kind()) {
            let mut site = self.site();
            let problem = site.mismatch(&value, kinds);
            return Err(site.also_in_input(problem, &value, "it comes from here"));
        }
        if let Some(to) = to {
            self.registers.copy(to, from);
        }
        Ok(())
    }

    pub fn count_rounds(&mut self, to: Word, of: Operand) -> Fallible {
        let rounds = match self.registers.take(of) {
            Value::Number(count @ ..0) => {
                return Err(value::problem::negative_repeat(self.at(), count));
            }
            Value::Number(count) => count,
            items => indexing::length(&mut self.site(), &items)? as i64,
        };
        self.registers.set(to, rounds);
        Ok(())
    }

    #[inline]
    pub fn list_items(&mut self, to: Slot, next: Word, of: Operand) -> Fallible {
        let items = match self.registers.take(of) {
            items @ (Value::List(_) | Value::Text(_)) => items,
            other => Value::List(self.site().items(&other)?),
        };
        self.registers.slot_mut(to).assign(items);
        self.registers.set(next, 0);
        Ok(())
    }

    pub fn compare(&mut self, a: Operand, comparison: Comparison, b: Operand) -> Fallible<bool> {
        self.of_both([a, b], |site, a, b| check::compare(site, a, comparison, b))
    }

    pub fn contains(&mut self, item: Operand, whole: Operand) -> Fallible<bool> {
        self.of_both([whole, item], operators::contains)
    }

    pub fn index(&mut self, to: Operand, of: Operand, index: Operand) -> Fallible {
        let item = self.of_both([of, index], indexing::index)?;
        self.registers.put(to, item);
        Ok(())
    }

    pub fn slice(
        &mut self,
        to: Operand,
        [of, from]: [Operand; 2],
        last: Option<Operand>,
        end: RangeEnd,
    ) -> Fallible {
        let end = end.at(last.map(|last| self.registers.number(last)));
        let slice = |site: &mut Site, of: &Value, from: &Value| {
            indexing::slice(site, of, from.number(), end)
        };
        let part = self.of_both([of, from], slice)?;
        self.registers.put(to, part);
        Ok(())
    }

    pub fn range(&mut self, from: Operand, last: Operand, end: RangeEnd) -> Fallible<List> {
        let [from, last] = [from, last].map(|end| self.registers.number(end));
        indexing::range(&self.site(), from, end.at(Some(last)))
    }

    #[inline]
    pub fn list(&mut self, to: Operand, items: &[Operand]) -> Fallible {
        let add = |tuple: Tuple, &item| tuple.and(&self.registers.peek(item));
        // What fits in a tuple holds nothing, so no temporary need be emptied of it.
        if let Some(tuple) = items.iter().try_fold(Tuple::default(), add) {
            self.registers.put(to, Value::List(List::Tuple(tuple)));
            return Ok(());
        }
        self.site().reserve(items.len() * size_of::<Value>())?;
        let values = items.iter().map(|&item| self.registers.take(item));
        let list = List::filled(items.len(), |list| list.extend(values));
        self.registers.put(to, Value::List(list));
        Ok(())
    }

    #[inline]
    pub fn unpack(&mut self, whole: Operand, parts: &[Operand]) -> Fallible {
        let mut whole = self.registers.take(whole);
        indexing::check_parts(&mut self.site(), &whole, parts.len())?;
        if let Value::Table(_) = whole {
            whole = Value::List(self.site().items(&whole)?);
        }
        if let Value::List(list) = &whole
            && let Some(items) = list.written_out()
        {
            for (&part, item) in parts.iter().zip(items) {
                self.registers.put(part, item.clone());
            }
        } else {
            for (index, &part) in (0..).zip(parts) {
                self.registers.put(part, indexing::item(&whole, index));
            }
        }
        whole.discard();
        Ok(())
    }

    /// If something else holds `value`, lets go of all that is not read again, but for the operands
    /// that are still `needed`. Then it can mostly be changed in place.
    #[inline(always)]
    fn make_way(&mut self, value: &Value, to: Operand, needed: &[Operand]) {
        if value.is_costly_to_change() {
            self.clear_dead_slots(to, needed);
        }
    }

    #[inline(never)]
    fn clear_dead_slots(&mut self, to: Operand, needed: &[Operand]) {
        self.registers.vacate(to);
        for &slot in self.runtime.dead_slots(self.code, self.address) {
            if !needed.iter().any(|operand| operand.slot() == Some(slot)) {
                self.registers.clear(slot);
            }
        }
    }

    /// The value of `from`, to be changed and put in `to`.
    #[inline(always)]
    fn take_to_change(&mut self, from: Operand, to: Operand) -> Value {
        let value = self
            .registers
            .take(if from == to { from.last_use() } else { from });
        self.make_way(&value, to, &[]);
        value
    }

    #[inline]
    pub fn operate(&mut self, to: Operand, operator: Operator, [a, b]: [Operand; 2]) -> Fallible {
        let right = self.registers.take(b);
        let mut result = self.take_to_change(a, to);
        operator(&mut self.site(), &mut result, right)?;
        self.registers.put(to, result);
        Ok(())
    }

    /// The values of `parts` as they print.
    pub fn written(&mut self, parts: &[(Operand, Span)], between: &str) -> Fallible<Text> {
        Text::written(|text| {
            for (nth, &(part, span)) in parts.iter().enumerate() {
                if nth > 0 && !between.is_empty() {
                    text.push_str(between);
                }
                self.runtime
                    .site(span)
                    .write(&self.registers.peek(part), text)?;
                self.registers.consume(part);
            }
            Ok(())
        })
    }

    /// `t = "{t}a"` appends in place.
    pub fn template(&mut self, to: Operand, parts: &[(Operand, Span)]) -> Fallible {
        let is_long =
            |value: &Value| matches!(value, Value::Text(text) if text.bytes().len() > LONG_TEXT);
        let text = match parts {
            [(first, _), rest @ ..] if is_long(&self.registers.peek(*first)) => {
                let more = Value::Text(self.written(rest, "")?);
                let mut text = self.take_to_change(*first, to);
                operators::add(&mut self.site(), &mut text, more)?;
                text
            }
            _ => Value::Text(self.written(parts, "")?),
        };
        self.registers.put(to, text);
        Ok(())
    }

    pub fn store(&mut self, store: &Store) -> Fallible {
        let old = store.old.map(|old| self.registers.take(old));
        let value = self.registers.take(store.value);
        let mut whole = self.registers.take(store.whole.last_use());
        let stored = self.store_in(&mut whole, store, old, value);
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
    ) -> Fallible {
        let at = self.at();
        let is_replaced = store.operator.is_none() || old.is_some();
        for (nth, &index) in store.path.iter().enumerate() {
            self.make_way(item, store.whole, &store.path);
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
        self.make_way(item, store.whole, &[]);
        operator(arithmetic)(&mut self.runtime.site(at), item, value)
    }

    fn label_of(&mut self, cell: Cell) -> Fallible<Value> {
        let at = self.at();
        fields::read(self.runtime, cell, Property::Label, "label", at)
    }

    pub fn code_of(&mut self, of: Coded) -> Fallible<i64> {
        match of {
            Coded::Label(cell) => {
                let label = self.label_of(Cell(self.registers.number(cell)))?;
                Ok(self
                    .runtime
                    .state
                    .ground
                    .intern(label.to_text().as_str())
                    .0
                    .into())
            }
            Coded::Character(text, index) => {
                Ok(self.of_both([text, index], indexing::index)?.letter_code())
            }
            Coded::Letter(value) => Ok(self.registers.take(value).letter_code()),
        }
    }

    pub fn label_number(&mut self, to: Operand, cell: Operand) -> Fallible {
        let cell = self.registers.take(cell);
        let label = self.label_of(Cell(cell.number()))?;
        let number = numerals::int(&mut self.site(), &[label]);
        let number = number.map_err(|problem| problem.caused_by(self.runtime.drawn_at(&cell)))?;
        self.registers.put(to, number);
        Ok(())
    }

    /// Puts what `work` makes of the values of `arguments` in `to`.
    #[inline(always)]
    fn apply(
        &mut self,
        to: Operand,
        arguments: &[Operand],
        work: impl FnOnce(&mut Runtime, &[Value], Span) -> Fallible<Value>,
    ) -> Fallible {
        let at = self.at();
        let result = match *arguments {
            [only] => {
                let result = work(
                    self.runtime,
                    std::slice::from_ref(&self.registers.peek(only)),
                    at,
                );
                self.registers.consume(only);
                result
            }
            [a, b] => {
                let values = [self.registers.take(a), self.registers.take(b)];
                let result = work(self.runtime, &values, at);
                let [a, b] = values;
                a.discard();
                b.discard();
                result
            }
            _ => {
                let values = arguments
                    .iter()
                    .map(|&argument| self.registers.take(argument));
                let values: Vec<Value> = values.collect();
                work(self.runtime, &values, at)
            }
        };
        self.registers.put(to, result?);
        Ok(())
    }

    pub fn pure(&mut self, to: Operand, builtin: &Builtin, arguments: &[Operand]) -> Fallible {
        let implementation = builtin.signature().map(|it| it.implementation);
        let Some(Implementation::Pure(function, role)) = implementation else {
            return Ok(());
        };
        let address = self.address;
        self.apply(to, arguments, |runtime, arguments, at| {
            if role == Role::Splits && runtime.options.optimise {
                return splits::split(runtime, function, arguments, address, at);
            }
            function(&mut runtime.site(at), arguments)
        })
    }

    /// `query` must not [act](Query::acts).
    pub fn ask(&mut self, to: Operand, query: Query, arguments: &[Operand]) -> Fallible {
        self.apply(to, arguments, |runtime, arguments, at| {
            queries::ask(runtime, query, arguments, at)
        })
    }
}
