//! A compiled expression. The commonest ones are read in place, without a call.

use crate::eval::list::List;
use crate::eval::machine::{Flow, Machine, Op, Slot};
use crate::eval::problem;
use crate::eval::text::Text;
use crate::eval::value::{Cell, Kinds, Value};
use crate::report::source::Span;

pub(crate) struct Operand {
    pub(super) code: Code,
    pub(super) kinds: Kinds,
    pub span: Span,
}

/// With a tag of its own, which is quicker to read than one that is packed into the value.
#[repr(u8)]
pub(super) enum Code {
    Constant(Value),
    Variable(Slot),
    Here,
    Ahead,
    MarkHere,
    Number(Op<i64>),
    Truth(Op<bool>),
    Cell(Op<Cell>),
    Any(Op<Value>),
}

impl Operand {
    pub(super) fn of_constant(value: Value, span: Span) -> Operand {
        Operand { kinds: value.kind(), code: Code::Constant(value), span }
    }

    pub(super) fn of_number(span: Span, code: impl Fn(&mut Machine) -> Flow<i64> + 'static) -> Operand {
        Operand { code: Code::Number(Box::new(code)), kinds: Kinds::NUMBER, span }
    }

    pub(super) fn of_truth(span: Span, code: impl Fn(&mut Machine) -> Flow<bool> + 'static) -> Operand {
        Operand { code: Code::Truth(Box::new(code)), kinds: Kinds::TRUTH, span }
    }

    pub(super) fn of(kinds: Kinds, span: Span, code: impl Fn(&mut Machine) -> Flow<Value> + 'static) -> Operand {
        Operand { code: Code::Any(Box::new(code)), kinds, span }
    }

    /// Its place, if it is a bare variable.
    pub fn slot(&self) -> Option<Slot> {
        if let Code::Variable(slot) = self.code { Some(slot) } else { None }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Code::Constant(value) = &self.code { Some(value) } else { None }
    }

    #[inline(always)]
    pub fn number(&self, m: &mut Machine) -> Flow<i64> {
        match &self.code {
            Code::Constant(Value::Number(number)) => Ok(*number),
            Code::Variable(slot) if let Value::Number(number) = *m.variable(*slot) => Ok(number),
            Code::MarkHere => Ok(m.mark_here()),
            Code::Number(code) => code(m),
            _ => self.unwrap(
                m,
                Kinds::NUMBER,
                |value| if let Value::Number(number) = value { Ok(number) } else { Err(value) },
            ),
        }
    }

    #[inline(always)]
    pub fn truth(&self, m: &mut Machine) -> Flow<bool> {
        match &self.code {
            Code::Truth(code) => code(m),
            Code::Constant(Value::Truth(truth)) => Ok(*truth),
            Code::Variable(slot) if let Value::Truth(truth) = *m.variable(*slot) => Ok(truth),
            _ => self.unwrap(
                m,
                Kinds::TRUTH,
                |value| if let Value::Truth(truth) = value { Ok(truth) } else { Err(value) },
            ),
        }
    }

    #[inline(always)]
    pub fn cell(&self, m: &mut Machine) -> Flow<Cell> {
        match &self.code {
            Code::Here => Ok(m.cell(Some(m.state.walk.pose.cell))),
            Code::Ahead => Ok(m.look(m.state.walk.pose.side)),
            Code::Cell(code) => code(m),
            Code::Variable(slot) if let Value::Cell(cell) = *m.variable(*slot) => Ok(cell),
            _ => self.unwrap(m, Kinds::CELL, |value| if let Value::Cell(cell) = value { Ok(cell) } else { Err(value) }),
        }
    }

    pub fn text(&self, m: &mut Machine) -> Flow<Text> {
        self.unwrap(m, Kinds::TEXT, |value| if let Value::Text(text) = value { Ok(text) } else { Err(value) })
    }

    pub fn list(&self, m: &mut Machine) -> Flow<List> {
        self.unwrap(m, Kinds::LIST, |value| if let Value::List(list) = value { Ok(list) } else { Err(value) })
    }

    #[inline(never)]
    fn unwrap<T>(&self, m: &mut Machine, wanted: Kinds, unwrap: impl Fn(Value) -> Result<T, Value>) -> Flow<T> {
        unwrap(self.value(m)?).map_err(|other| m.mismatch(&other, wanted, self.span))
    }

    /// Puts the value in `place`.
    #[inline(always)]
    pub fn put(&self, m: &mut Machine, place: impl FnOnce(&mut Machine) -> &mut Value) -> Flow {
        match self.sure_number(m) {
            Some(number) => number.map(|number| place(m).set_number(number)),
            None => self.value(m).map(|value| place(m).set(value)),
        }
    }

    #[inline]
    pub fn value(&self, m: &mut Machine) -> Flow<Value> {
        match &self.code {
            Code::Constant(value) => Ok(value.clone()),
            Code::Variable(slot) => match m.variable(*slot) {
                Value::Unset => Err(m.fail(problem::before_let(self.span, m.sources.slice(self.span)))),
                value => Ok(value.clone()),
            },
            Code::Here => Ok(Value::Cell(m.cell(Some(m.state.walk.pose.cell)))),
            Code::Ahead => Ok(Value::Cell(m.look(m.state.walk.pose.side))),
            Code::MarkHere => Ok(Value::Number(m.mark_here())),
            Code::Number(code) => code(m).map(Value::Number),
            Code::Truth(code) => code(m).map(Value::Truth),
            Code::Cell(code) => code(m).map(Value::Cell),
            Code::Any(code) => code(m),
        }
    }

    /// The value in place, if it can be had without running anything. That spares a copy of it.
    #[inline(always)]
    pub(super) fn peek<'v>(&'v self, m: &'v Machine) -> Option<&'v Value> {
        match &self.code {
            Code::Variable(slot) => m.peek(*slot),
            Code::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is sure to be a number. Otherwise nothing is run.
    #[inline(always)]
    pub(super) fn sure_number(&self, m: &mut Machine) -> Option<Flow<i64>> {
        match &self.code {
            Code::Variable(slot) if let Value::Number(number) = *m.variable(*slot) => Some(Ok(number)),
            Code::Constant(Value::Number(number)) => Some(Ok(*number)),
            Code::MarkHere => Some(Ok(m.mark_here())),
            Code::Number(code) => Some(code(m)),
            _ => None,
        }
    }
}
