//! Finding a key in a table, with no work to bill where the key is plain.

use super::Table;
use crate::report::diagnostic::Fallible;
use crate::value::key::{hash_of_tuple, hash_of_word, is_same_text};
use crate::value::{Epoch, List, Site, Value};
use std::convert::Infallible;

/// Where a key is, or else would go.
#[derive(Clone, Copy)]
pub(crate) struct Niche {
    pub(super) hash: u64,
    pub(super) place: Option<u32>,
}

impl Niche {
    #[inline]
    pub fn place(self) -> Option<u32> {
        self.place
    }

    #[inline]
    pub fn is_taken(self) -> bool {
        self.place.is_some()
    }
}

impl Table {
    /// Asks `is_key` of each key with this hash.
    #[inline(always)]
    fn try_find<E>(
        &self,
        hash: u64,
        mut is_key: impl FnMut(&Value) -> Result<bool, E>,
    ) -> Result<Niche, E> {
        let entries = &self.0.entries[..];
        for &place in self.0.places.iter_hash(hash) {
            if let Some(entry) = entries.get(place as usize)
                && entry.hash == hash
                && is_key(&entry.key)?
            {
                let place = Some(place);
                return Ok(Niche { hash, place });
            }
        }
        Ok(Niche { hash, place: None })
    }

    #[inline(always)]
    fn find(&self, hash: u64, is_key: impl Fn(&Value) -> bool) -> Niche {
        let Ok(niche) = self.try_find::<Infallible>(hash, |key| Ok(is_key(key)));
        niche
    }

    /// Of a number, or of a cell that is neither nowhere nor stale.
    #[inline(always)]
    pub fn niche_of_word(&self, word: i64, is_cell: bool) -> Niche {
        self.find(hash_of_word(word), |key| match *key {
            Value::Number(number) => !is_cell && number == word,
            Value::Cell(cell) => is_cell && cell.0 == word,
            _ => false,
        })
    }

    /// Nothing unless `key` is [plain](crate::value::key).
    #[inline(always)]
    pub fn plain_niche(&self, key: &Value, epoch: Epoch) -> Option<Niche> {
        match *key {
            Value::Number(number) => Some(self.niche_of_word(number, false)),
            Value::List(List::Tuple(tuple)) if tuple.is_good_in(epoch) => {
                let is_key =
                    |key: &Value| matches!(key, Value::List(key) if key.as_tuple() == Some(tuple));
                Some(self.find(hash_of_tuple(tuple), is_key))
            }
            Value::Text(ref text) => {
                let (hash, bytes) = (key.plain_hash(epoch)?, text.bytes());
                Some(self.find(
                    hash,
                    |key| matches!(key, Value::Text(key) if is_same_text(key.bytes(), bytes)),
                ))
            }
            _ => self.other_plain_niche(key, epoch),
        }
    }

    #[inline(never)]
    fn other_plain_niche(&self, key: &Value, epoch: Epoch) -> Option<Niche> {
        let is_key = |other: &Value| key.plainly_equals(other, epoch).ok_or(());
        self.try_find(key.plain_hash(epoch)?, is_key).ok()
    }

    pub fn niche(&self, key: &Value, site: &mut Site) -> Fallible<Niche> {
        match self.plain_niche(key, site.context.epoch()) {
            Some(niche) => Ok(niche),
            None => self.any_niche(key, site),
        }
    }

    #[inline(never)]
    fn any_niche(&self, key: &Value, site: &mut Site) -> Fallible<Niche> {
        self.try_find(site.hash(key)?, |other| site.equal(other, key))
    }
}
