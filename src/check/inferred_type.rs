//! What is known of a value to some depth: its kinds, those of its items, of theirs and so on. The
//! more is known, the more numbers and cells stay unboxed.

use crate::value::{List, TypeSet, Value};
use std::rc::Rc;

/// What lies deeper may be anything. So a list that is put into itself comes to an end.
const MAX_DEPTH: usize = 4;
/// The items of a longer list are not told apart.
const MAX_PARTS: usize = 6;

/// By default, that of what never has a value.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct InferredType {
    outer: TypeSet,
    inside: Inside,
}

/// What it holds, if it is a list or a table.
#[derive(Clone, Default, PartialEq, Eq)]
enum Inside {
    #[default]
    Nothing,
    Known(Rc<Contents>),
    Anything,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Contents {
    keys: InferredType,
    /// What may be at any index, or under any key.
    items: InferredType,
    /// What may also be at each of the first indexes.
    parts: Vec<InferredType>,
}

impl From<TypeSet> for InferredType {
    fn from(types: TypeSet) -> InferredType {
        let (outer, items) = (types.outer(), (types - TypeSet::STRING).indexed());
        if !outer.intersects(TypeSet::COLLECTION) {
            return InferredType {
                outer,
                inside: Inside::Nothing,
            };
        }
        if items == TypeSet::ANY {
            return InferredType {
                outer,
                inside: Inside::Anything,
            };
        }
        let keys = if outer.contains(TypeSet::TABLE) {
            TypeSet::ANY.into()
        } else {
            InferredType::default()
        };
        InferredType::with_contents(
            outer,
            Contents {
                keys,
                items: items.into(),
                parts: Vec::new(),
            },
        )
    }
}

impl FromIterator<InferredType> for InferredType {
    fn from_iter<I: IntoIterator<Item = InferredType>>(shapes: I) -> InferredType {
        shapes
            .into_iter()
            .fold(InferredType::default(), |all, inferred| {
                all.union(&inferred)
            })
    }
}

impl InferredType {
    fn with_contents(outer: TypeSet, contents: Contents) -> InferredType {
        let inside = Inside::Known(Rc::new(contents));
        InferredType { outer, inside }
    }

    pub fn list_of(items: InferredType) -> InferredType {
        InferredType::with_contents(
            TypeSet::LIST,
            Contents {
                items,
                ..Contents::default()
            },
        )
    }

    pub fn table_of(default: InferredType) -> InferredType {
        InferredType {
            outer: TypeSet::TABLE,
            ..InferredType::list_of(default)
        }
    }

    /// Of a list with just these items.
    pub fn of_items(parts: Vec<InferredType>) -> InferredType {
        if parts.len() > MAX_PARTS || parts.iter().all(|part| *part == parts[0]) {
            return InferredType::list_of(parts.into_iter().collect());
        }
        InferredType::with_contents(
            TypeSet::LIST,
            Contents {
                parts,
                ..Contents::default()
            },
        )
    }

    pub fn of_constant(value: &Value) -> InferredType {
        // Lists that share their items can hold far more of them than the script has bytes.
        let mut max_items = value
            .len()
            .unwrap_or(0)
            .saturating_mul(2 * MAX_PARTS as u64)
            .max(256);
        InferredType::of_value(value, MAX_DEPTH, &mut max_items)
    }

    fn of_value(value: &Value, depth: usize, max_items: &mut u64) -> InferredType {
        match value {
            Value::List(List::Range { .. }) => TypeSet::list_of(TypeSet::INT).into(),
            Value::List(list) if depth > 0 && list.len() <= *max_items => {
                *max_items -= list.len();
                let items = list
                    .iter()
                    .map(|item| InferredType::of_value(&item, depth - 1, max_items));
                InferredType::of_items(items.collect())
            }
            Value::Table(table) if depth > 0 && table.len() == 0 => {
                let default = table
                    .default()
                    .map(|it| InferredType::of_value(it, depth - 1, max_items));
                InferredType::table_of(default.unwrap_or_default())
            }
            _ => TypeSet::ANY.narrow_to(value.value_type()).into(),
        }
    }

    pub fn outer(&self) -> TypeSet {
        self.outer
    }

    /// With those of its items.
    pub fn types(&self) -> TypeSet {
        match &self.inside {
            Inside::Nothing => self.outer,
            Inside::Known(contents) => {
                let parts: TypeSet = contents.parts.iter().map(InferredType::outer).collect();
                self.outer | (contents.items.outer | parts).as_items()
            }
            Inside::Anything => self.outer | TypeSet::ANY_ITEMS,
        }
    }

    /// Of a value that has either shape.
    pub fn union(&self, other: &InferredType) -> InferredType {
        let outer = self.outer | other.outer;
        let inside = match (&self.inside, &other.inside) {
            (Inside::Nothing, inside) | (inside, Inside::Nothing) => inside.clone(),
            (Inside::Anything, _) | (_, Inside::Anything) => Inside::Anything,
            (Inside::Known(a), Inside::Known(b)) if a == b => self.inside.clone(),
            (Inside::Known(a), Inside::Known(b)) => {
                let part = |position| {
                    [a, b]
                        .iter()
                        .filter_map(|it| it.parts.get(position).cloned())
                        .collect()
                };
                Inside::Known(Rc::new(Contents {
                    keys: a.keys.union(&b.keys),
                    items: a.items.union(&b.items),
                    parts: (0..a.parts.len().max(b.parts.len())).map(part).collect(),
                }))
            }
        };
        InferredType { outer, inside }
    }

    /// With nothing known below the [`MAX_DEPTH`] level.
    pub fn bounded(&self) -> InferredType {
        self.to_depth(MAX_DEPTH)
    }

    fn to_depth(&self, depth: usize) -> InferredType {
        match (&self.inside, depth.checked_sub(1)) {
            (Inside::Known(contents), Some(depth)) => {
                let contents = Contents {
                    keys: contents.keys.to_depth(depth),
                    items: contents.items.to_depth(depth),
                    parts: contents
                        .parts
                        .iter()
                        .map(|part| part.to_depth(depth))
                        .collect(),
                };
                InferredType::with_contents(self.outer, contents)
            }
            (Inside::Known(_), None) => TypeSet::ANY.narrow_to(self.outer).union(self.outer).into(),
            _ => self.clone(),
        }
    }

    /// If it is known to be of the kinds `wanted`.
    pub fn narrow_to(&self, wanted: TypeSet) -> InferredType {
        match self.outer & wanted {
            outer if outer.intersects(TypeSet::COLLECTION) => InferredType {
                outer,
                ..self.clone()
            },
            own => own.into(),
        }
    }

    fn map_contents(&self, look: impl FnOnce(&Contents) -> InferredType) -> InferredType {
        match &self.inside {
            Inside::Nothing => InferredType::default(),
            Inside::Known(contents) => look(contents),
            Inside::Anything => TypeSet::ANY.into(),
        }
    }

    /// What an index gives, which may be known to be this `place`.
    pub fn indexed(&self, position: Option<usize>) -> InferredType {
        let item = self.map_contents(|contents| {
            let parts = (0..).zip(&contents.parts);
            let parts =
                parts.filter(|&(index, _)| position.is_none_or(|position| position == index));
            parts.fold(contents.items.clone(), |all, (_, part)| all.union(part))
        });
        item.union(&self.narrow_to(TypeSet::STRING))
    }

    /// What a `for` gives, in any round or in that with this number.
    pub fn iterated(&self, position: Option<usize>) -> InferredType {
        let keys = self
            .narrow_to(TypeSet::TABLE)
            .map_contents(|contents| contents.keys.clone());
        keys.union(
            &self
                .narrow_to(TypeSet::LIST | TypeSet::STRING)
                .indexed(position),
        )
    }

    /// What some of its items make, in any order.
    pub fn rearranged(&self) -> InferredType {
        let text = self.narrow_to(TypeSet::STRING);
        match self.narrow_to(TypeSet::COLLECTION) {
            others if others.outer.is_empty() => text,
            others => InferredType::list_of(others.iterated(None)).union(&text),
        }
    }

    /// What it also is once `item` has been assigned under `key`, which may be known to be this `place`.
    pub fn with_item(
        &self,
        key: InferredType,
        position: Option<usize>,
        item: InferredType,
    ) -> InferredType {
        let mut contents = Contents::default();
        if self.outer.contains(TypeSet::TABLE) {
            contents.keys = key;
        }
        match position {
            Some(position @ ..MAX_PARTS) if !self.outer.contains(TypeSet::TABLE) => {
                contents.parts.resize(position, InferredType::default());
                contents.parts.push(item);
            }
            _ => contents.items = item,
        }
        InferredType::with_contents(self.outer, contents).narrow_to(TypeSet::COLLECTION)
    }
}
