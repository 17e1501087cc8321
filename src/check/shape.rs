//! What is known of a value to some depth: its kinds, those of its items, of theirs and so on. The
//! more is known, the more numbers and cells stay unboxed.

use crate::value::{List, TypeSet, Value};
use std::rc::Rc;

/// What lies deeper may be anything. So a list that is put into itself comes to an end.
const DEEPEST: usize = 4;
/// The items of a longer list are not told apart.
const MOST_PARTS: usize = 6;

/// By default, that of what never has a value.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Shape {
    own: TypeSet,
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
    keys: Shape,
    /// What may be at any index, or under any key.
    items: Shape,
    /// What may also be at each of the first indexes.
    parts: Vec<Shape>,
}

impl From<TypeSet> for Shape {
    fn from(kinds: TypeSet) -> Shape {
        let (own, items) = (kinds.outer(), (kinds - TypeSet::STRING).indexed());
        if !own.intersects(TypeSet::COLLECTION) {
            return Shape {
                own,
                inside: Inside::Nothing,
            };
        }
        if items == TypeSet::ANY {
            return Shape {
                own,
                inside: Inside::Anything,
            };
        }
        let keys = if own.contains(TypeSet::TABLE) {
            TypeSet::ANY.into()
        } else {
            Shape::default()
        };
        Shape::holding(
            own,
            Contents {
                keys,
                items: items.into(),
                parts: Vec::new(),
            },
        )
    }
}

impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Shape {
        shapes
            .into_iter()
            .fold(Shape::default(), |all, shape| all.or(&shape))
    }
}

impl Shape {
    fn holding(own: TypeSet, contents: Contents) -> Shape {
        let inside = Inside::Known(Rc::new(contents));
        Shape { own, inside }
    }

    pub fn list_of(items: Shape) -> Shape {
        Shape::holding(
            TypeSet::LIST,
            Contents {
                items,
                ..Contents::default()
            },
        )
    }

    pub fn table_of(default: Shape) -> Shape {
        Shape {
            own: TypeSet::TABLE,
            ..Shape::list_of(default)
        }
    }

    /// Of a list with just these items.
    pub fn of_parts(parts: Vec<Shape>) -> Shape {
        if parts.len() > MOST_PARTS || parts.iter().all(|part| *part == parts[0]) {
            return Shape::list_of(parts.into_iter().collect());
        }
        Shape::holding(
            TypeSet::LIST,
            Contents {
                parts,
                ..Contents::default()
            },
        )
    }

    pub fn of_constant(value: &Value) -> Shape {
        // Lists that share their items can hold far more of them than the script has bytes.
        let mut most_items = value
            .len()
            .unwrap_or(0)
            .saturating_mul(2 * MOST_PARTS as u64)
            .max(256);
        Shape::of_value(value, DEEPEST, &mut most_items)
    }

    fn of_value(value: &Value, depth: usize, most_items: &mut u64) -> Shape {
        match value {
            Value::List(List::Range { .. }) => TypeSet::list_of(TypeSet::INT).into(),
            Value::List(list) if depth > 0 && list.len() <= *most_items => {
                *most_items -= list.len();
                let items = list
                    .iter()
                    .map(|item| Shape::of_value(&item, depth - 1, most_items));
                Shape::of_parts(items.collect())
            }
            Value::Table(table) if depth > 0 && table.len() == 0 => {
                let default = table
                    .default()
                    .map(|it| Shape::of_value(it, depth - 1, most_items));
                Shape::table_of(default.unwrap_or_default())
            }
            _ => TypeSet::ANY.narrow_to(value.value_type()).into(),
        }
    }

    pub fn own(&self) -> TypeSet {
        self.own
    }

    /// With those of its items.
    pub fn kinds(&self) -> TypeSet {
        match &self.inside {
            Inside::Nothing => self.own,
            Inside::Known(contents) => {
                let parts: TypeSet = contents.parts.iter().map(Shape::own).collect();
                self.own | (contents.items.own | parts).as_items()
            }
            Inside::Anything => self.own | TypeSet::ANY_ITEMS,
        }
    }

    /// Of a value that has either shape.
    pub fn or(&self, other: &Shape) -> Shape {
        let own = self.own | other.own;
        let inside = match (&self.inside, &other.inside) {
            (Inside::Nothing, inside) | (inside, Inside::Nothing) => inside.clone(),
            (Inside::Anything, _) | (_, Inside::Anything) => Inside::Anything,
            (Inside::Known(a), Inside::Known(b)) if a == b => self.inside.clone(),
            (Inside::Known(a), Inside::Known(b)) => {
                let part = |place| {
                    [a, b]
                        .iter()
                        .filter_map(|it| it.parts.get(place).cloned())
                        .collect()
                };
                Inside::Known(Rc::new(Contents {
                    keys: a.keys.or(&b.keys),
                    items: a.items.or(&b.items),
                    parts: (0..a.parts.len().max(b.parts.len())).map(part).collect(),
                }))
            }
        };
        Shape { own, inside }
    }

    /// With nothing known below the [`DEEPEST`] level.
    pub fn bounded(&self) -> Shape {
        self.to_depth(DEEPEST)
    }

    fn to_depth(&self, depth: usize) -> Shape {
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
                Shape::holding(self.own, contents)
            }
            (Inside::Known(_), None) => TypeSet::ANY.narrow_to(self.own).union(self.own).into(),
            _ => self.clone(),
        }
    }

    /// If it is known to be of the kinds `wanted`.
    pub fn narrowed(&self, wanted: TypeSet) -> Shape {
        match self.own & wanted {
            own if own.intersects(TypeSet::COLLECTION) => Shape {
                own,
                ..self.clone()
            },
            own => own.into(),
        }
    }

    fn look_inside(&self, look: impl FnOnce(&Contents) -> Shape) -> Shape {
        match &self.inside {
            Inside::Nothing => Shape::default(),
            Inside::Known(contents) => look(contents),
            Inside::Anything => TypeSet::ANY.into(),
        }
    }

    /// What an index gives, which may be known to be this `place`.
    pub fn indexed(&self, place: Option<usize>) -> Shape {
        let item = self.look_inside(|contents| {
            let parts = (0..).zip(&contents.parts);
            let parts = parts.filter(|&(nth, _)| place.is_none_or(|place| place == nth));
            parts.fold(contents.items.clone(), |all, (_, part)| all.or(part))
        });
        item.or(&self.narrowed(TypeSet::STRING))
    }

    /// What a `for` gives, in any round or in that with this number.
    pub fn iterated(&self, place: Option<usize>) -> Shape {
        let keys = self
            .narrowed(TypeSet::TABLE)
            .look_inside(|contents| contents.keys.clone());
        keys.or(&self
            .narrowed(TypeSet::LIST | TypeSet::STRING)
            .indexed(place))
    }

    /// What some of its items make, in any order.
    pub fn rearranged(&self) -> Shape {
        let text = self.narrowed(TypeSet::STRING);
        match self.narrowed(TypeSet::COLLECTION) {
            others if others.own.is_empty() => text,
            others => Shape::list_of(others.iterated(None)).or(&text),
        }
    }

    /// What it also is once `item` has been assigned under `key`, which may be known to be this `place`.
    pub fn given(&self, key: Shape, place: Option<usize>, item: Shape) -> Shape {
        let mut contents = Contents::default();
        if self.own.contains(TypeSet::TABLE) {
            contents.keys = key;
        }
        match place {
            Some(place @ ..MOST_PARTS) if !self.own.contains(TypeSet::TABLE) => {
                contents.parts.resize(place, Shape::default());
                contents.parts.push(item);
            }
            _ => contents.items = item,
        }
        Shape::holding(self.own, contents).narrowed(TypeSet::COLLECTION)
    }
}
