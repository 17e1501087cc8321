//! Implements the opcodes that read and build strings, lists and tables.

use super::state::Vm;
use crate::check::builtins::{Builtin, Implementation, Intrinsic};
use crate::check::compare;
use crate::check::tree::operator;
use crate::eval::builtins::split_cache;
use crate::eval::code::{Operand, Slot, Spanned, Word};
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::{List, OpContext, Tuple, TypeSet, Value, indexing};
use crate::world::Label;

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
