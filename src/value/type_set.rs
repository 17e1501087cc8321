//! What a value may be.

bitflags::bitflags! {
    /// The low byte is for the value itself. The high byte is for its items, if it is a list, or
    /// for what it holds under its keys, if it is a table.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct TypeSet: u16 {
        const INT = 1;
        const BOOL = 1 << 1;
        const STRING = 1 << 2;
        const LIST = 1 << 3;
        const CELL = 1 << 4;
        const TABLE = 1 << 5;
        const WALKER = 1 << 6;
        /// No value: a function may return none.
        const NOTHING = 1 << 7;
        const ANY_ITEMS = 0x7f00;
    }
}

const NAMES: [&str; 8] = [
    "a number",
    "true or false",
    "a text",
    "a list",
    "a cell",
    "a table",
    "a walker",
    "nothing",
];

impl TypeSet {
    pub const ANY: TypeSet = TypeSet::all().difference(TypeSet::NOTHING);
    /// Whatever takes a list also takes a table, for its keys.
    pub const COLLECTION: TypeSet = TypeSet::LIST.union(TypeSet::TABLE);
    pub const SEQUENCE: TypeSet = TypeSet::STRING.union(TypeSet::COLLECTION);
    /// Also what a label may be given as.
    pub const DIRECTION: TypeSet = TypeSet::INT.union(TypeSet::STRING);
    pub const ORDERED: TypeSet = TypeSet::DIRECTION
        .union(TypeSet::LIST)
        .union(TypeSet::CELL)
        .union(TypeSet::WALKER);

    /// Without what is known of its items.
    pub const fn outer(self) -> TypeSet {
        self.difference(TypeSet::ANY_ITEMS)
    }

    /// The bits that say that these are the items.
    pub const fn as_items(self) -> TypeSet {
        TypeSet::from_bits_truncate(self.bits() << 8)
    }

    pub const fn list_of(items: TypeSet) -> TypeSet {
        TypeSet::LIST.union(items.as_items())
    }

    /// What an index gives.
    pub fn indexed(self) -> TypeSet {
        let mut items = TypeSet::from_bits_truncate(self.bits() >> 8);
        if items.intersects(TypeSet::COLLECTION) {
            items |= TypeSet::ANY_ITEMS;
        }
        items | (self & TypeSet::STRING)
    }

    /// Those of these kinds that are also `wanted`.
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
