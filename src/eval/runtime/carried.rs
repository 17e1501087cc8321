//! The values that the states of a search carry. Each combination of them has a number.

use super::Registers;
use crate::eval::code::Operand;
use crate::report::diagnostic::Fallible;
use crate::value::{Site, Table, Value};

/// Each key is the value of the only variable, or a list of them all. Its place is its number.
pub(crate) struct Combinations {
    known: Table,
    /// The one that was restored last.
    current: u32,
}

impl Combinations {
    pub fn new() -> Combinations {
        Combinations {
            known: Table::new(None),
            current: 0,
        }
    }

    /// The number of the values that `variables` have now.
    pub fn number(
        &mut self,
        variables: &[Operand],
        registers: &Registers,
        site: &mut Site,
    ) -> Fallible<u32> {
        // Most moves change nothing that is carried.
        if self.known.len() > 0 && self.is_held_by(self.current, variables, registers) {
            return Ok(self.current);
        }
        let key = match *variables {
            [only] => registers.get(&only),
            _ => Value::list(variables.iter().map(|&variable| registers.get(&variable))),
        };
        Ok(self.known.entry(&key, site)?.0 as u32)
    }

    fn is_held_by(&self, number: u32, variables: &[Operand], registers: &Registers) -> bool {
        match (variables, self.known.key_at(number as usize)) {
            (&[only], key) => registers.peek(&only).is(key),
            (_, Value::List(key)) => (0..)
                .zip(variables)
                .all(|(nth, &variable)| registers.peek(&variable).is(&key.borrow_at(nth))),
            _ => false,
        }
    }

    /// Gives `variables` the values with this number.
    pub fn restore(&mut self, number: u32, variables: &[Operand], registers: &mut Registers) {
        self.current = number;
        match (variables, self.known.key_at(number as usize)) {
            (&[only], key) if registers.peek(&only).is(key) => {}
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
