//! The types that inference works with. Unlike a `TypeSet`, an inferred type describes nested lists
//! and tables to some depth, so that integers and cells inside them can stay unboxed.

use crate::value::{List, TypeSet, Value};
use std::rc::Rc;

/// Anything nested deeper may have any type. This makes inference terminate when a list is put into
/// itself.
const MAX_DEPTH: usize = 4;
/// The positions in a longer list are not tracked separately.
const MAX_PARTS: usize = 6;

/// The default is the empty type, for code that never produces a value.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct InferredType {
    outer: TypeSet,
    inside: ContentsType,
}

/// The contents of a list or a table.
#[derive(Clone, Default, PartialEq, Eq)]
enum ContentsType {
    #[default]
    Nothing,
    Known(Rc<Contents>),
    Anything,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Contents {
    keys: InferredType,
    /// The type that the value at any index or key may have.
    items: InferredType,
    /// The additional types at each of the first few indexes.
    parts: Vec<InferredType>,
}

impl From<TypeSet> for InferredType {
    fn from(types: TypeSet) -> InferredType {
        let (outer, items) = (types.outer(), (types - TypeSet::STRING).indexed());
        if !outer.intersects(TypeSet::COLLECTION) {
            return InferredType {
                outer,
                inside: ContentsType::Nothing,
            };
        }
        if items == TypeSet::ANY {
            return InferredType {
                outer,
                inside: ContentsType::Anything,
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
        let inside = ContentsType::Known(Rc::new(contents));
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

    /// The type of a list with exactly these items.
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
        // Bound the work, because lists that share structure can have far more items than the
        // script has bytes.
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

    /// Flattens the type to a `TypeSet`, which keeps one level of items.
    pub fn types(&self) -> TypeSet {
        match &self.inside {
            ContentsType::Nothing => self.outer,
            ContentsType::Known(contents) => {
                let parts: TypeSet = contents.parts.iter().map(InferredType::outer).collect();
                self.outer | (contents.items.outer | parts).as_items()
            }
            ContentsType::Anything => self.outer | TypeSet::ANY_ITEMS,
        }
    }

    /// The type of a value that has either type.
    pub fn union(&self, other: &InferredType) -> InferredType {
        let outer = self.outer | other.outer;
        let inside = match (&self.inside, &other.inside) {
            (ContentsType::Nothing, inside) | (inside, ContentsType::Nothing) => inside.clone(),
            (ContentsType::Anything, _) | (_, ContentsType::Anything) => ContentsType::Anything,
            (ContentsType::Known(a), ContentsType::Known(b)) if a == b => self.inside.clone(),
            (ContentsType::Known(a), ContentsType::Known(b)) => {
                let part = |position| {
                    [a, b]
                        .iter()
                        .filter_map(|it| it.parts.get(position).cloned())
                        .collect()
                };
                ContentsType::Known(Rc::new(Contents {
                    keys: a.keys.union(&b.keys),
                    items: a.items.union(&b.items),
                    parts: (0..a.parts.len().max(b.parts.len())).map(part).collect(),
                }))
            }
        };
        InferredType { outer, inside }
    }

    /// Discards everything below [`MAX_DEPTH`].
    pub fn bounded(&self) -> InferredType {
        self.to_depth(MAX_DEPTH)
    }

    fn to_depth(&self, depth: usize) -> InferredType {
        match (&self.inside, depth.checked_sub(1)) {
            (ContentsType::Known(contents), Some(depth)) => {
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
            (ContentsType::Known(_), None) => {
                TypeSet::ANY.narrow_to(self.outer).union(self.outer).into()
            }
            _ => self.clone(),
        }
    }

    /// The part of this type that is also in `wanted`.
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
            ContentsType::Nothing => InferredType::default(),
            ContentsType::Known(contents) => look(contents),
            ContentsType::Anything => TypeSet::ANY.into(),
        }
    }

    /// The type that results from indexing, at `position` if that is known.
    pub fn indexed(&self, position: Option<usize>) -> InferredType {
        let item = self.map_contents(|contents| {
            let parts = (0..).zip(&contents.parts);
            let parts =
                parts.filter(|&(index, _)| position.is_none_or(|position| position == index));
            parts.fold(contents.items.clone(), |all, (_, part)| all.union(part))
        });
        item.union(&self.narrow_to(TypeSet::STRING))
    }

    /// The type of a `for` variable, in any iteration or in the one at `position`.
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

    /// The type of a sequence made of some of the items, in any order.
    pub fn rearranged(&self) -> InferredType {
        let text = self.narrow_to(TypeSet::STRING);
        match self.narrow_to(TypeSet::COLLECTION) {
            others if others.outer.is_empty() => text,
            others => InferredType::list_of(others.iterated(None)).union(&text),
        }
    }

    /// The type that is added by assigning `item` under `key`, at `position` if that is known.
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
