//! The instructions on values, in every case and with every error.

use super::machine::Machine;
use crate::check::builtins::{Builtin, Implementation, Role};
use crate::check::fields::Property;
use crate::check::tree::operator;
use crate::check::{self, VariableId};
use crate::eval::builtins::{fields, splits};
use crate::eval::code::{Coded, Operand, Slot, Store, Word};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::syntax::ast::Comparison;
use crate::value::operators::{self, Operator};
use crate::value::{self, Cell, Kinds, Site, Value, numerals};

impl Machine<'_> {
    /// Puts what `work` makes of the values of `operands` in `to`.
    #[inline]
    pub(super) fn compute<const N: usize>(
        &mut self,
        to: Operand,
        operands: [Operand; N],
        at: Span,
        work: impl FnOnce(&mut Site, &[Value; N]) -> Fallible<Value>,
    ) -> Fallible {
        let values = operands.map(|operand| self.registers.take(operand));
        let result = work(&mut self.runtime.site(at), &values)?;
        self.registers.put(to, result);
        Ok(())
    }

    pub(super) fn expect(
        &mut self,
        to: Option<Operand>,
        from: Operand,
        kinds: Kinds,
        at: Span,
    ) -> Fallible {
        let value = self.registers.get(from);
        if !kinds.contains(value.kind()) {
            let mut site = self.runtime.site(at);
            let problem = site.mismatch(&value, kinds);
            return Err(site.also_in_input(problem, &value, "it comes from here"));
        }
        if let Some(to) = to {
            self.registers.copy(to, from);
        }
        Ok(())
    }

    pub(super) fn check_defined(&self, slot: Slot, variable: VariableId, at: Span) -> Fallible {
        let name = &self.program.variables[variable.index()].name;
        match self.registers.slot(slot) {
            Value::Unset => Err(check::problem::before_let(at, name)),
            _ => Ok(()),
        }
    }

    pub(super) fn count_rounds(&mut self, to: Word, of: Operand, at: Span) -> Fallible {
        let rounds = match self.registers.take(of) {
            Value::Number(count @ ..0) => return Err(value::problem::negative_repeat(at, count)),
            Value::Number(count) => count,
            items => operators::length(&mut self.runtime.site(at), &items)? as i64,
        };
        self.registers.set(to, rounds);
        Ok(())
    }

    pub(super) fn list_items(&mut self, to: Slot, of: Operand, at: Span) -> Fallible {
        self.compute(Operand::Value(to), [of], at, |site, [of]| match of {
            Value::Text(_) => Ok(of.clone()),
            _ => site.items(of).map(Value::List),
        })
    }

    pub(super) fn compare(
        &mut self,
        a: Operand,
        comparison: Comparison,
        b: Operand,
        at: Span,
    ) -> Fallible<bool> {
        let (a, b) = (self.registers.take(a), self.registers.take(b));
        check::compare(&mut self.runtime.site(at), &a, comparison, &b)
    }

    pub(super) fn list(&mut self, to: Operand, items: &[Operand], at: Span) -> Fallible {
        let bytes = items.len() * size_of::<Value>();
        self.runtime.site(at).reserve(bytes)?;
        let list = Value::list(items.iter().map(|&item| self.registers.take(item)));
        self.registers.put(to, list);
        Ok(())
    }

    /// Lets go of what would keep the instruction at `address`, which has taken its operands and
    /// writes to `to`, from changing one of them in place. Gives the site to change it at.
    #[inline]
    fn make_way(&mut self, to: Operand, address: usize) -> Site<'_> {
        self.registers.vacate(to);
        let dead = self.runtime.dead_slots(self.code, address);
        self.registers.clear_all(dead);
        self.runtime.site(self.code.locations[address].span)
    }

    #[inline]
    pub(super) fn operate(
        &mut self,
        to: Operand,
        operator: Operator,
        [a, b]: [Operand; 2],
        address: usize,
    ) -> Fallible {
        let (mut result, right) = (self.registers.take(a), self.registers.take(b));
        operator(&mut self.make_way(to, address), &mut result, right)?;
        self.registers.put(to, result);
        Ok(())
    }

    /// `t = "{t}a"` appends in place.
    pub(super) fn template(
        &mut self,
        to: Operand,
        parts: &[(Operand, Span)],
        address: usize,
    ) -> Fallible {
        let is_text = |slot| matches!(self.registers.slot(slot), Value::Text(_));
        let text = match parts {
            [(first, _), rest @ ..] if first.slot().is_some_and(is_text) => {
                let mut text = self.registers.take(*first).to_text();
                let more = self.written(rest, "")?;
                text.push(&more, &mut self.make_way(to, address))?;
                Value::Text(text)
            }
            _ => Value::text(self.written(parts, "")?),
        };
        self.registers.put(to, text);
        Ok(())
    }

    pub(super) fn store(&mut self, store: &Store, address: usize) -> Fallible {
        self.with_values(&store.path, |machine, path| {
            let old = store.old.map(|old| machine.registers.take(old));
            let value = machine.registers.take(store.value);
            let mut whole = machine.registers.take(store.whole);
            let mut site = machine.make_way(store.whole, address);
            let mut item = &mut whole;
            for (nth, index) in path.iter().enumerate() {
                let is_replaced =
                    nth + 1 == path.len() && (store.operator.is_none() || old.is_some());
                item = operators::index_mut(&mut site, item, index, is_replaced)?;
            }
            if let Some(old) = old {
                *item = old;
            }
            match store.operator {
                Some(arithmetic) => operator(arithmetic)(&mut site, item, value)?,
                None => *item = value,
            }
            machine.registers.put(store.whole, whole);
            Ok(())
        })
    }

    fn label_of(&mut self, cell: Cell, at: Span) -> Fallible<Value> {
        fields::read(self.runtime, cell, Property::Label, "label", at)
    }

    pub(super) fn code_of(&mut self, to: Word, of: Coded, at: Span) -> Fallible {
        let text = match of {
            Coded::Label(cell) => {
                let cell = Cell(self.registers.take_number(cell));
                self.label_of(cell, at)?
            }
            Coded::Character(text, index) => {
                let (text, index) = (self.registers.take(text), self.registers.take(index));
                operators::index(&mut self.runtime.site(at), &text, &index)?
            }
        };
        self.registers.set(to, text.label_code());
        Ok(())
    }

    pub(super) fn label_number(&mut self, to: Operand, cell: Operand, at: Span) -> Fallible {
        let cell = self.registers.take(cell);
        let label = self.label_of(Cell(cell.number()), at)?;
        let number = numerals::int(&mut self.runtime.site(at), &[label]);
        let number = number.map_err(|problem| problem.caused_by(self.runtime.drawn_at(&cell)))?;
        self.registers.put(to, number);
        Ok(())
    }

    pub(super) fn pure(
        &mut self,
        to: Operand,
        builtin: &Builtin,
        arguments: &[Operand],
        address: usize,
    ) -> Fallible {
        let at = self.code.locations[address].span;
        let signature = builtin.signature();
        let Some(Implementation::Pure(function, role)) = signature.map(|it| it.implementation)
        else {
            return Ok(());
        };
        let value = self.with_values(arguments, |Machine { runtime, .. }, arguments| {
            if role == Role::Splits && runtime.options.short_cuts {
                return splits::split(runtime, function, arguments, address, at);
            }
            function(&mut runtime.site(at), arguments)
        })?;
        self.registers.put(to, value);
        Ok(())
    }
}
