//! Interns the values of the variables that a search carries, so that a state can store one id for
//! them.

use super::Registers;
use crate::eval::code::Operand;
use crate::report::diagnostic::Fallible;
use crate::value::{OpContext, Table, Value};

/// Each key is the value of the only variable, or a list of all the values. Its position is its id.
pub(crate) struct CarriedValues {
    known: Table,
    /// The id that was restored last.
    current: u32,
}

impl CarriedValues {
    pub fn new() -> CarriedValues {
        let known = Table::new(None);
        CarriedValues { known, current: 0 }
    }

    /// The id of the current values of these variables.
    pub fn intern(
        &mut self,
        of: &[Operand],
        from: &Registers,
        context: &mut OpContext,
    ) -> Fallible<u32> {
        // Most moves do not change any carried variable.
        let is_current = match of {
            _ if self.known.len() == 0 => false,
            [only] => from
                .peek(only)
                .is_identical(self.known.key_at(self.current as usize)),
            _ => matches!(self.known.key_at(self.current as usize), Value::List(key)
                if (0..).zip(of).all(|(index, it)| from.peek(it).is_identical(&key.borrow_at(index)))),
        };
        let key = match of {
            _ if is_current => return Ok(self.current),
            [only] => from.get(only),
            _ => Value::list(of.iter().map(|variable| from.get(variable))),
        };
        Ok(self.known.entry(&key, context)?.0 as u32)
    }

    /// Assigns the values with this id to `variables`.
    pub fn restore(&mut self, number: u32, variables: &[Operand], registers: &mut Registers) {
        self.current = number;
        match (variables, self.known.key_at(number as usize)) {
            (&[only], key) if registers.peek(&only).is_identical(key) => {}
            (&[only], key) => registers.put(&only, key.clone()),
            (_, Value::List(key)) => {
                for (&variable, value) in variables.iter().zip(key.iter()) {
                    registers.put(&variable, value);
                }
            }
            _ => {}
        }
    }
}
