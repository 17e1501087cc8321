//! Table values: copy-on-write hash tables that keep their keys in insertion order.

use super::memory::Allocation;
use super::{List, OpContext, Value, release};
use crate::report::diagnostic::Fallible;
use hashbrown::HashTable;
use std::cell::OnceCell;
use std::rc::Rc;

/// For a smaller table, listing the keys again is faster than caching them.
const MIN_CACHED_KEYS: usize = 32;

#[derive(Clone)]
struct KeyValue {
    hash: u64,
    /// `Unset` once the entry is removed, so that the other entries keep their indexes.
    key: Value,
    value: Value,
}

impl KeyValue {
    fn is_live(&self) -> bool {
        !matches!(self.key, Value::Unset)
    }
}

struct Entries {
    entries: Vec<KeyValue>,
    /// The number of removed entries at the front.
    front: usize,
    indexes: HashTable<u32>,
    default: Option<Value>,
    /// The cached list of keys. It stays valid while keys are only added or removed at its ends, so
    /// a loop that exits early does not pay for all the keys.
    cached_keys: OnceCell<List>,
    allocation: Allocation,
}

/// The result of a lookup: the key's hash, and its index if it is present.
#[derive(Clone, Copy)]
pub(super) struct Lookup {
    hash: u64,
    pub index: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Table(Rc<Entries>);

impl Entries {
    fn bytes(&self) -> usize {
        size_of::<Entries>()
            + size_of_val(&self.entries[..])
            + self.indexes.capacity() * (size_of::<u32>() + 1)
    }

    /// Moves nested values to `pending`, so that dropping a deeply nested table does not recurse.
    fn release_into(&mut self, pending: &mut Vec<Value>) {
        let mut release = |value: &mut Value| {
            if value.can_nest() {
                pending.push(std::mem::take(value));
            }
        };
        for entry in &mut self.entries {
            release(&mut entry.key);
            release(&mut entry.value);
        }
        pending.extend(self.default.take());
        pending.extend(self.cached_keys.take().map(Value::List));
    }

    #[inline(always)]
    fn add(&mut self, entry: KeyValue) -> usize {
        let place = self.entries.len();
        self.indexes
            .insert_unique(entry.hash, place as u32, |&other| {
                self.entries[other as usize].hash
            });
        self.entries.push(entry);
        self.allocation.resize(self.bytes());
        place
    }

    fn add_key(&mut self, key: &Value, hash: u64, context: &mut OpContext) -> Fallible<usize> {
        if let Some(mut keys) = self.cached_keys.take().filter(List::is_unique) {
            keys.push(key.clone(), context)?;
            self.cached_keys = keys.into();
        }
        Ok(self.add(KeyValue {
            hash,
            key: key.clone(),
            value: self.default.clone().unwrap_or_default(),
        }))
    }

    /// Updates the cached list of keys if `key` is at one of its ends, and otherwise discards it.
    fn remove_cached_key(&mut self, key: &Value) {
        let Some(keys) = self.cached_keys.take() else {
            return;
        };
        let last = keys.len() - 1;
        if keys.borrow_at(0).is_identical(key) {
            self.cached_keys = keys.slice(1..last + 1).into();
        } else if keys.borrow_at(last).is_identical(key) {
            self.cached_keys = keys.slice(0..last).into();
        }
    }

    /// Closes the gaps left by removed entries.
    fn compact(&mut self) {
        self.indexes = HashTable::new();
        self.front = 0;
        self.cached_keys.take();
        for entry in std::mem::take(&mut self.entries)
            .into_iter()
            .filter(KeyValue::is_live)
        {
            self.add(entry);
        }
        self.allocation.resize(self.bytes());
    }
}

impl Clone for Entries {
    fn clone(&self) -> Entries {
        let allocation = Allocation::new(self.bytes());
        Entries {
            entries: self.entries.clone(),
            front: self.front,
            indexes: self.indexes.clone(),
            default: self.default.clone(),
            cached_keys: OnceCell::new(),
            allocation,
        }
    }
}

impl Drop for Entries {
    fn drop(&mut self) {
        let mut pending = Vec::new();
        self.release_into(&mut pending);
        release(pending);
    }
}

impl Table {
    pub fn new(default: Option<Value>) -> Table {
        let allocation = Allocation::new(size_of::<Entries>());
        Table(Rc::new(Entries {
            entries: Vec::new(),
            front: 0,
            indexes: HashTable::new(),
            default,
            cached_keys: OnceCell::new(),
            allocation,
        }))
    }

    pub fn len(&self) -> usize {
        self.0.indexes.len()
    }

    pub fn default(&self) -> Option<&Value> {
        self.0.default.as_ref()
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&Value, &Value)> {
        self.0.entries[self.0.front..]
            .iter()
            .filter(|entry| entry.is_live())
            .map(|entry| (&entry.key, &entry.value))
    }

    pub(super) fn cached_keys(&self, context: &mut OpContext) -> Fallible<List> {
        if let Some(keys) = self.0.cached_keys.get() {
            return Ok(keys.clone());
        }
        context.reserve(self.len() * size_of::<Value>())?;
        let keys = self.entries().map(|(key, _)| key.clone());
        let keys = List::build(self.len(), |values| values.extend(keys));
        if self.len() >= MIN_CACHED_KEYS {
            self.0.cached_keys.get_or_init(|| keys.clone());
        }
        Ok(keys)
    }

    /// Whether no removed entry lies among or after the live ones.
    pub(super) fn is_contiguous(&self) -> bool {
        self.0.entries.len() - self.0.front == self.len()
    }

    /// The key at this position in insertion order. The table must be contiguous.
    pub fn key_at(&self, place: usize) -> &Value {
        &self.0.entries[self.0.front + place].key
    }

    /// Whether the table, or its cached list of keys, is shared.
    pub(super) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
            || self
                .0
                .cached_keys
                .get()
                .is_some_and(|keys| !keys.is_unique())
    }

    #[inline(always)]
    pub(super) fn look_up(&self, key: &Value, context: &mut OpContext) -> Fallible<Lookup> {
        let hash = context.hash(key, 0)?;
        for &place in self.0.indexes.iter_hash(hash) {
            let entry = &self.0.entries[place as usize];
            if entry.hash == hash && context.equal(&entry.key, key)? {
                let index = Some(place);
                return Ok(Lookup { hash, index });
            }
        }
        Ok(Lookup { hash, index: None })
    }

    /// The value stored under `key`, ignoring the default.
    #[inline(always)]
    pub fn get(&self, key: &Value, context: &mut OpContext) -> Fallible<Option<&Value>> {
        let place = self.look_up(key, context)?.index;
        Ok(place.map(|place| &self.0.entries[place as usize].value))
    }

    #[inline(always)]
    fn make_unique(&mut self, context: &mut OpContext) -> Fallible<&mut Entries> {
        if Rc::strong_count(&self.0) > 1 {
            context.reserve(self.0.bytes())?;
        }
        Ok(Rc::make_mut(&mut self.0))
    }

    /// Finds or inserts `key`, and returns its index and value. A new key starts with the default,
    /// or `Unset`.
    pub fn entry(&mut self, key: &Value, context: &mut OpContext) -> Fallible<(usize, &mut Value)> {
        self.entry_at(self.look_up(key, context)?, key, context)
    }

    /// Like [`Table::entry`], for a key that has already been looked up.
    #[inline(always)]
    pub(super) fn entry_at(
        &mut self,
        lookup: Lookup,
        key: &Value,
        context: &mut OpContext,
    ) -> Fallible<(usize, &mut Value)> {
        let table = self.make_unique(context)?;
        let place = match lookup.index {
            Some(place) => place as usize,
            None => table.add_key(key, lookup.hash, context)?,
        };
        Ok((place, &mut table.entries[place].value))
    }

    pub fn remove(&mut self, key: &Value, context: &mut OpContext) -> Fallible {
        let Lookup {
            hash,
            index: Some(place),
        } = self.look_up(key, context)?
        else {
            return Ok(());
        };
        let table = self.make_unique(context)?;
        if let Ok(entry) = table.indexes.find_entry(hash, |&other| other == place) {
            entry.remove();
        }
        let place = place as usize;
        let key = std::mem::take(&mut table.entries[place].key);
        table.entries[place].value = Value::Unset;
        table.remove_cached_key(&key);
        while table.entries.pop_if(|last| !last.is_live()).is_some() {}
        let mut later = table.entries.iter().skip(table.front);
        table.front = later
            .position(KeyValue::is_live)
            .map_or(0, |gap| table.front + gap);
        if table.entries.len() > 2 * table.indexes.len() + 8 {
            table.compact();
        }
        Ok(())
    }

    pub fn is_identical(&self, other: &Table) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn allocation(&self) -> &Allocation {
        &self.0.allocation
    }

    /// The size of the cached list of keys.
    pub(super) fn cached_keys_bytes(&self) -> usize {
        self.0
            .cached_keys
            .get()
            .and_then(List::allocation)
            .map_or(0, Allocation::bytes)
    }

    pub(super) fn stored(&self) -> impl Iterator<Item = &Value> {
        self.entries()
            .flat_map(|(key, value)| [key, value])
            .chain(self.default())
    }

    pub(super) fn release_into(self, pending: &mut Vec<Value>) {
        if let Some(mut entries) = Rc::into_inner(self.0) {
            entries.release_into(pending);
        }
    }
}
