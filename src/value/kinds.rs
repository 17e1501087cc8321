//! What a value may be.

bitflags::bitflags! {
    /// The low byte is for the value itself. The high byte is for its items, if it is a list, or
    /// for what it holds under its keys, if it is a table.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Kinds: u16 {
        const NUMBER = 1;
        const TRUTH = 1 << 1;
        const TEXT = 1 << 2;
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

impl Kinds {
    pub const ANY: Kinds = Kinds::all().difference(Kinds::NOTHING);
    /// Whatever takes a list also takes a table, for its keys.
    pub const COLLECTION: Kinds = Kinds::LIST.union(Kinds::TABLE);
    pub const SEQUENCE: Kinds = Kinds::TEXT.union(Kinds::COLLECTION);
    /// Also what a label may be given as.
    pub const DIRECTION: Kinds = Kinds::NUMBER.union(Kinds::TEXT);
    pub const ORDERED: Kinds = Kinds::DIRECTION
        .union(Kinds::LIST)
        .union(Kinds::CELL)
        .union(Kinds::WALKER);

    /// Without what is known of its items.
    pub const fn own(self) -> Kinds {
        self.difference(Kinds::ANY_ITEMS)
    }

    /// The bits that say that these are the items.
    pub const fn as_items(self) -> Kinds {
        Kinds::from_bits_truncate(self.bits() << 8)
    }

    pub const fn list_of(items: Kinds) -> Kinds {
        Kinds::LIST.union(items.as_items())
    }

    /// What an index gives.
    pub fn indexed(self) -> Kinds {
        let mut items = Kinds::from_bits_truncate(self.bits() >> 8);
        if items.intersects(Kinds::COLLECTION) {
            items |= Kinds::ANY_ITEMS;
        }
        items | (self & Kinds::TEXT)
    }

    /// Those of these kinds that are also `wanted`.
    pub fn narrowed(self, wanted: Kinds) -> Kinds {
        let own = self.own() & wanted;
        if own.intersects(Kinds::COLLECTION) {
            own | (self & Kinds::ANY_ITEMS)
        } else {
            own
        }
    }

    pub fn describe(self) -> String {
        let named = if self.contains(Kinds::LIST) {
            self.own() - Kinds::TABLE
        } else {
            self.own()
        };
        named
            .iter()
            .map(|kind| NAMES[kind.bits().ilog2() as usize])
            .collect::<Vec<_>>()
            .join(" or ")
    }
}
