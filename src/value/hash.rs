//! Hashes values for use as table keys. Equal values have equal hashes, whatever their
//! representation.

use super::equality::FREE_ITEMS;
use super::{List, OpContext, Table, Tuple, Value};
use crate::report::diagnostic::Fallible;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hasher};

/// A collection that is nested deeper than this is hashed by its length alone.
const MAX_DEPTH: usize = 24;

fn mix(hash: u64, bits: u64) -> u64 {
    FxBuildHasher.hash_one(hash.wrapping_add(bits))
}

/// A list whose items fit in a tuple has the same hash as that tuple.
fn hash_tuple(tuple: Tuple) -> u64 {
    tuple.bits().into_iter().fold(0, mix)
}

fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write(bytes);
    hasher.finish()
}

impl OpContext<'_> {
    /// Hashes `value`, which is nested at `depth` in a key. Fails if it contains a stale cell.
    #[inline(always)]
    pub(super) fn hash(&mut self, value: &Value, depth: usize) -> Fallible<u64> {
        Ok(match *value {
            Value::Int(number) => mix(0, number as u64),
            Value::Cell(cell) if cell.id(self.epoch).is_some() => mix(0, cell.0 as u64),
            Value::List(List::Tuple(tuple)) if tuple.is_valid_in(self.epoch) => hash_tuple(tuple),
            Value::Str(ref text) => {
                self.charge_scan(text.bytes().len())?;
                hash_bytes(text.bytes())
            }
            Value::List(ref list) => self.hash_list(list, depth)?,
            Value::Table(ref table) => self.hash_table(table, depth)?,
            Value::Cell(cell) => self.env.cell_id(cell, self.at).map(|_nowhere| 0)?,
            Value::Walker(ref walker) => mix(0, *walker.slot as u64),
            Value::Unset | Value::False => 0,
            Value::True => 1,
        })
    }

    fn hash_list(&mut self, list: &List, depth: usize) -> Fallible<u64> {
        if let Some(tuple) = list.as_tuple().filter(|it| it.is_valid_in(self.epoch)) {
            return Ok(hash_tuple(tuple));
        }
        let mut hash = mix(0, list.len());
        if depth < MAX_DEPTH {
            // Charge for the items, because lists that share structure can have far more of them
            // than fit in memory.
            if list.len() > FREE_ITEMS || depth > 1 {
                self.charge(list.len())?;
            }
            for index in 0..list.len() {
                hash = mix(hash, self.hash(&list.borrow_at(index), depth + 1)?);
            }
        }
        Ok(hash)
    }

    fn hash_table(&mut self, table: &Table, depth: usize) -> Fallible<u64> {
        // Use a sum, so that the order of the entries does not matter.
        let mut sum = table.len() as u64;
        if depth < MAX_DEPTH {
            self.charge(sum)?;
            for (key, value) in table.entries() {
                let (key, value) = (self.hash(key, depth + 1)?, self.hash(value, depth + 1)?);
                sum = sum.wrapping_add((key | 1).wrapping_mul(!value) ^ key);
            }
        }
        Ok(mix(0, sum))
    }
}
