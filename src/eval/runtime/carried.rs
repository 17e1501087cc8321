//! The values that the states of a search carry. Each combination of them has a number.

use crate::eval::code::{Operand, Registers};
use crate::report::diagnostic::Fallible;
use crate::value::{PlainKey, Scalar, Site, Table, Value, operators};

/// Each key is the value of the only variable, or a list of them all. Its place is its number.
pub(crate) struct Combinations {
    known: Table,
    /// The list that was looked up last. It is filled again, unless it has become a key.
    asked: Value,
}

impl Combinations {
    pub fn new() -> Combinations {
        Combinations {
            known: Table::new(None),
            asked: Value::Unset,
        }
    }

    /// The number of the values that `variables` have now.
    pub fn number(
        &mut self,
        variables: &[Operand],
        registers: &Registers,
        site: &mut Site,
    ) -> Fallible<u32> {
        let values = variables.iter().map(|&variable| registers.get(variable));
        if let &[only] = variables {
            self.asked = registers.get(only);
        } else if let Value::List(list) = &mut self.asked
            && let Some(items) = list.reused(variables.len())
        {
            for (item, value) in items.iter_mut().zip(values) {
                item.assign(value);
            }
        } else {
            self.asked = Value::list(values);
        }
        Ok(self.known.entry(&self.asked, site)?.0 as u32)
    }

    /// As [`Combinations::number`] of one variable, if its value has come before.
    #[inline]
    pub fn number_of_scalar(&self, value: Scalar) -> Option<u32> {
        Some(self.known.place_of(PlainKey::Scalar(value))? as u32)
    }

    /// Gives `variables` the values with this number.
    pub fn restore(&self, number: u32, variables: &[Operand], registers: &mut Registers) {
        let key = self.known.key_at(number as usize);
        if let &[only] = variables {
            return registers.put(only, key.clone());
        }
        for (nth, &variable) in (0..).zip(variables) {
            registers.put(variable, operators::item(key, nth));
        }
    }
}
