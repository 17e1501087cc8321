//! Sets of value types. The checker infers one for each expression, and each built-in declares one
//! for each parameter.

bitflags::bitflags! {
    /// The types that a value may have. The low byte describes the value itself. The high byte
    /// describes its items if it is a list, or its values if it is a table.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct TypeSet: u16 {
        const INT = 1;
        const BOOL = 1 << 1;
        const STRING = 1 << 2;
        const LIST = 1 << 3;
        const CELL = 1 << 4;
        const TABLE = 1 << 5;
        const WALKER = 1 << 6;
        /// No value, as from a function that returns none.
        const NOTHING = 1 << 7;
        const ANY_ITEMS = 0x7f00;
    }
}

const NAMES: [&str; 8] = [
    "an integer",
    "a boolean",
    "a string",
    "a list",
    "a cell",
    "a table",
    "a walker",
    "nothing",
];

impl TypeSet {
    pub const ANY: TypeSet = TypeSet::all().difference(TypeSet::NOTHING);
    /// Wherever a list is accepted, a table is too, and stands for its keys.
    pub const COLLECTION: TypeSet = TypeSet::LIST.union(TypeSet::TABLE);
    pub const SEQUENCE: TypeSet = TypeSet::STRING.union(TypeSet::COLLECTION);
    /// The types of a direction, and also of a label.
    pub const INT_OR_STRING: TypeSet = TypeSet::INT.union(TypeSet::STRING);
    pub const ORDERED: TypeSet = TypeSet::INT_OR_STRING
        .union(TypeSet::LIST)
        .union(TypeSet::CELL)
        .union(TypeSet::WALKER);

    /// The types of the value itself, without those of its items.
    pub const fn outer(self) -> TypeSet {
        self.difference(TypeSet::ANY_ITEMS)
    }

    /// Shifts these types into the byte that describes items.
    pub const fn as_items(self) -> TypeSet {
        TypeSet::from_bits_truncate(self.bits() << 8)
    }

    pub const fn list_of(items: TypeSet) -> TypeSet {
        TypeSet::LIST.union(items.as_items())
    }

    /// The types that result from indexing a value of these types.
    pub fn indexed(self) -> TypeSet {
        let mut items = TypeSet::from_bits_truncate(self.bits() >> 8);
        if items.intersects(TypeSet::COLLECTION) {
            items |= TypeSet::ANY_ITEMS;
        }
        items | (self & TypeSet::STRING)
    }

    /// The subset of these types that is also in `wanted`.
    pub fn narrow_to(self, wanted: TypeSet) -> TypeSet {
        let own = self.outer() & wanted;
        if own.intersects(TypeSet::COLLECTION) {
            own | (self & TypeSet::ANY_ITEMS)
        } else {
            own
        }
    }

    pub fn describe(self) -> String {
        let named = if self.contains(TypeSet::LIST) {
            self.outer() - TypeSet::TABLE
        } else {
            self.outer()
        };
        named
            .iter()
            .map(|kind| NAMES[kind.bits().ilog2() as usize])
            .collect::<Vec<_>>()
            .join(" or ")
    }
}
