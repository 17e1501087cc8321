//! Table values: a hash table that keeps its keys in the order that they came.

use super::memory::Claim;
use super::{Key, Site, Value, release};
use crate::report::diagnostic::Fallible;
use hashbrown::HashTable;
use std::rc::Rc;

#[derive(Clone)]
struct Entry {
    hash: u64,
    /// Unset once the entry is removed, so that the others keep their places.
    key: Value,
    value: Value,
}

impl Entry {
    fn is_live(&self) -> bool {
        !matches!(self.key, Value::Unset)
    }
}

struct Entries {
    entries: Vec<Entry>,
    places: HashTable<u32>,
    default: Option<Value>,
    claim: Claim,
}

#[derive(Clone)]
pub(crate) struct Table(Rc<Entries>);

impl Entries {
    fn bytes(&self) -> usize {
        size_of::<Entries>()
            + size_of_val(&self.entries[..])
            + self.places.capacity() * (size_of::<u32>() + 1)
    }

    fn give_up(&mut self, pending: &mut Vec<Value>) {
        let values = self
            .entries
            .drain(..)
            .flat_map(|entry| [entry.key, entry.value])
            .chain(self.default.take());
        pending.extend(values.filter(|value| matches!(value, Value::List(_) | Value::Table(_))));
    }

    fn add(&mut self, entry: Entry) -> usize {
        let place = self.entries.len();
        self.places
            .insert_unique(entry.hash, place as u32, |&other| {
                self.entries[other as usize].hash
            });
        self.entries.push(entry);
        self.claim.resize(self.bytes());
        place
    }

    /// Closes the gaps that removing has left.
    fn compact(&mut self) {
        self.places = HashTable::new();
        for entry in std::mem::take(&mut self.entries)
            .into_iter()
            .filter(Entry::is_live)
        {
            self.add(entry);
        }
        self.claim.resize(self.bytes());
    }
}

impl Clone for Entries {
    fn clone(&self) -> Entries {
        let claim = Claim::new(self.bytes());
        Entries {
            entries: self.entries.clone(),
            places: self.places.clone(),
            default: self.default.clone(),
            claim,
        }
    }
}

impl Drop for Entries {
    fn drop(&mut self) {
        let mut pending = Vec::new();
        self.give_up(&mut pending);
        release(pending);
    }
}

impl Table {
    pub fn new(default: Option<Value>) -> Table {
        let claim = Claim::new(size_of::<Entries>());
        Table(Rc::new(Entries {
            entries: Vec::new(),
            places: HashTable::new(),
            default,
            claim,
        }))
    }

    pub fn len(&self) -> usize {
        self.0.places.len()
    }

    pub fn default(&self) -> Option<&Value> {
        self.0.default.as_ref()
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&Value, &Value)> {
        self.0
            .entries
            .iter()
            .filter(|entry| entry.is_live())
            .map(|entry| (&entry.key, &entry.value))
    }

    /// The key that came at this place, in a table that nothing was removed from.
    pub fn key_at(&self, place: usize) -> &Value {
        &self.0.entries[place].key
    }

    #[inline]
    pub(super) fn value_at(&self, place: usize) -> &Value {
        &self.0.entries[place].value
    }

    /// Nothing if something else holds the table.
    #[inline]
    pub(super) fn value_at_mut(&mut self, place: usize) -> Option<&mut Value> {
        Some(&mut Rc::get_mut(&mut self.0)?.entries[place].value)
    }

    #[inline]
    pub fn place_of(&self, key: Key) -> Option<usize> {
        let is_key = |&place: &u32| key.is(&self.0.entries[place as usize].key);
        self.0
            .places
            .find(key.hash(), is_key)
            .map(|&place| place as usize)
    }

    #[inline]
    fn find(&self, key: &Value, hash: u64, site: &mut Site) -> Fallible<Option<usize>> {
        for &place in self.0.places.iter_hash(hash) {
            let entry = &self.0.entries[place as usize];
            if entry.hash == hash && site.equal(&entry.key, key)? {
                return Ok(Some(place as usize));
            }
        }
        Ok(None)
    }

    /// What was assigned to `key`.
    pub fn get(&self, key: &Value, site: &mut Site) -> Fallible<Option<&Value>> {
        let hash = site.hash(key)?;
        Ok(self
            .find(key, hash, site)?
            .map(|place| &self.0.entries[place].value))
    }

    fn unshared(&mut self, site: &mut Site) -> Fallible<&mut Entries> {
        if Rc::strong_count(&self.0) > 1 {
            site.reserve(self.0.bytes())?;
        }
        Ok(Rc::make_mut(&mut self.0))
    }

    /// The place of `key` in the order, and what it holds. A new key holds the default, or is
    /// unset.
    pub fn entry(&mut self, key: &Value, site: &mut Site) -> Fallible<(usize, &mut Value)> {
        let hash = site.hash(key)?;
        let found = self.find(key, hash, site)?;
        let table = self.unshared(site)?;
        let place = match found {
            Some(place) => place,
            None => table.add(Entry {
                hash,
                key: key.clone(),
                value: table.default.clone().unwrap_or_default(),
            }),
        };
        Ok((place, &mut table.entries[place].value))
    }

    pub fn remove(&mut self, key: &Value, site: &mut Site) -> Fallible {
        let hash = site.hash(key)?;
        let Some(place) = self.find(key, hash, site)? else {
            return Ok(());
        };
        let table = self.unshared(site)?;
        if let Ok(entry) = table
            .places
            .find_entry(hash, |&other| other as usize == place)
        {
            entry.remove();
        }
        table.entries[place] = Entry {
            hash,
            key: Value::Unset,
            value: Value::Unset,
        };
        if table.entries.len() > 2 * table.places.len() + 8 {
            table.compact();
        }
        Ok(())
    }

    pub fn is(&self, other: &Table) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn claim(&self) -> &Claim {
        &self.0.claim
    }

    pub(super) fn stored(&self) -> impl Iterator<Item = &Value> {
        self.entries()
            .flat_map(|(key, value)| [key, value])
            .chain(self.default())
    }

    pub(super) fn give_up(self, pending: &mut Vec<Value>) {
        if let Some(mut entries) = Rc::into_inner(self.0) {
            entries.give_up(pending);
        }
    }
}
