//! Arithmetic, joining, comparing and indexing.

use super::list::List;
use super::machine::{Exit, Flow, Machine};
use super::problem;
use super::value::{Cell, Kinds, Value};
use crate::report::source::Span;
use crate::syntax::ast::Arithmetic;
use std::cmp::Ordering;

impl Machine {
    #[inline(always)]
    pub(super) fn calculate(&mut self, a: i64, operator: Arithmetic, b: i64, at: Span) -> Flow<i64> {
        // Rust divides towards zero; Walk rounds down.
        let rounded_up = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
        let result = match operator {
            Arithmetic::Add => a.checked_add(b),
            Arithmetic::Subtract => a.checked_sub(b),
            Arithmetic::Multiply => a.checked_mul(b),
            Arithmetic::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(rounded_up(a % b))),
            Arithmetic::Remainder if b == 0 => None,
            Arithmetic::Remainder => Some(a.wrapping_rem(b)).map(|rest| if rounded_up(rest) { rest + b } else { rest }),
        };
        result.ok_or_else(|| self.miscalculation(a, operator, b, at))
    }

    #[cold]
    fn miscalculation(&mut self, a: i64, operator: Arithmetic, b: i64, at: Span) -> Exit {
        let sum = format!("{a} {} {b}", operator.symbol());
        self.fail(if b == 0 { problem::divide_by_zero(at, sum) } else { problem::overflow(at, sum) })
    }

    /// `a + b`, in place.
    #[inline]
    pub(super) fn add(&mut self, a: &mut Value, b: &Value, at: Span) -> Flow {
        match (&mut *a, b) {
            (Value::Number(a), Value::Number(b)) => *a = self.calculate(*a, Arithmetic::Add, *b, at)?,
            (Value::Text(a), Value::Text(b)) => {
                self.reserve_growth(a.as_str().len(), a.shared_bytes() + b.as_str().len(), at)?;
                a.push(b.as_str());
            }
            (Value::List(a), Value::List(b)) => {
                self.reserve_growth(a.bytes(), a.shared_bytes().saturating_add(b.bytes()), at)?;
                a.extend(b);
            }
            _ => {
                let [first, second] = [&*a, b].map(|value| self.state.describe(value));
                return Err(self.fail(problem::cannot_join(at, &first, &second, a.kind() | b.kind())));
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn equal(&mut self, a: &Value, b: &Value, at: Span) -> Flow<bool> {
        match (a, b) {
            (Value::Text(a), Value::Text(b)) => {
                self.scan(a.as_str().len().min(b.as_str().len()), at).map(|()| a.as_str() == b.as_str())
            }
            (Value::Cell(a), Value::Cell(b)) => self.same_cell(*a, *b, at),
            (Value::List(a), Value::List(b)) => self.equal_lists(a, b, at),
            _ => Ok(a.is(b)),
        }
    }

    fn same_cell(&mut self, a: Cell, b: Cell, at: Span) -> Flow<bool> {
        Ok(self.id(a, at)? == self.id(b, at)?)
    }

    /// Without recursion, because lists can be nested deeper than any stack.
    fn equal_lists(&mut self, a: &List, b: &List, at: Span) -> Flow<bool> {
        let mut pending = Vec::new();
        let mut next = Some((a.clone(), b.clone()));
        while let Some((a, b)) = next {
            if a.len() != b.len() {
                return Ok(false);
            }
            for pair in a.iter().zip(b.iter()).take_while(|_| !a.is(&b)) {
                match pair {
                    (Value::List(a), Value::List(b)) => pending.push((a, b)),
                    (a, b) if self.equal(&a, &b, at)? => {}
                    _ => return Ok(false),
                }
                self.spend(at)?;
            }
            // Lists that share their parts can hold far more pairs than memory could.
            self.spend_many(4 * i64::from(!pending.is_empty()), at)?;
            next = pending.pop();
        }
        Ok(true)
    }

    #[inline]
    pub(super) fn order(&mut self, a: &Value, b: &Value, at: Span) -> Flow<Ordering> {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => Ok(a.cmp(b)),
            (Value::Text(a), Value::Text(b)) => self.scan(a.as_str().len(), at).map(|()| a.as_str().cmp(b.as_str())),
            _ => Err(self.fail(problem::cannot_order(at, self.state.describe(a), self.state.describe(b)))),
        }
    }

    #[inline]
    pub(super) fn length(&mut self, of: &Value, at: Span) -> Flow<u64> {
        match of {
            Value::Text(text) => Ok(text.len() as u64),
            Value::List(list) => Ok(list.len()),
            other => Err(self.mismatch(other, Kinds::SEQUENCE, at)),
        }
    }

    #[inline]
    pub(super) fn index(&mut self, of: &Value, index: i64, [whole, at]: [Span; 2]) -> Flow<Value> {
        let length = self.length(of, whole)?;
        of.item(index).ok_or_else(|| {
            let help = match length {
                0 => "it is empty, so check its `len` first".to_owned(),
                _ if index < 0 => "indexes start at 0; the last item is `xs[len(xs) - 1]`".to_owned(),
                _ => format!("the indexes run from 0 to {}", length - 1),
            };
            self.out_of_range(of, index.to_string(), length, &help, at)
        })
    }

    pub(super) fn slice(&mut self, of: &Value, from: i64, to: Option<i64>, [whole, at]: [Span; 2]) -> Flow<Value> {
        let length = self.length(of, whole)?;
        match (u64::try_from(from), to.map_or(Ok(length), u64::try_from)) {
            (Ok(from), Ok(to)) if from <= to && to <= length => Ok(part(of, from, to)),
            _ => {
                let range = format!("{from}..{}", to.map_or(String::new(), |to| to.to_string()));
                Err(self.out_of_range(of, range, length, &format!("a slice `a..b` needs 0 <= a <= b <= {length}"), at))
            }
        }
    }

    #[cold]
    fn out_of_range(&mut self, of: &Value, index: String, length: u64, help: &str, at: Span) -> Exit {
        let problem = problem::out_of_range(at, index, self.state.glimpse(of), length, help);
        // A list of words or lines stands in the input where its last item does.
        let last = match of {
            Value::List(list) if length > 0 => list.at(length - 1),
            other => other.clone(),
        };
        let input = self.input.as_ref().and_then(|input| input.span());
        self.fail(match last {
            Value::Text(text)
                if let Some(span) = text.span().filter(|span| Some(span.file) == input.map(|input| input.file)) =>
            {
                problem.also(span, "it ends with this")
            }
            _ => problem,
        })
    }
}

/// `of` must be a text or a list with such an item.
#[inline(always)]
pub(super) fn item(of: &Value, index: u64) -> Value {
    match of {
        Value::List(list) => list.at(index),
        _ => part(of, index, index + 1),
    }
}

/// `of` must be a text or a list with such items.
#[inline]
pub(super) fn part(of: &Value, from: u64, to: u64) -> Value {
    match of {
        Value::Text(text) => Value::Text(text.slice(from as usize..to as usize)),
        Value::List(list) => Value::List(list.slice(from..to)),
        _ => Value::Unset,
    }
}
