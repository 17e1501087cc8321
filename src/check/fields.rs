//! The table of the fields of cells and walkers. The checker, completion and `:help` use it.

use super::Effects;
use super::builtins::Fact;
use crate::value::TypeSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CellProperty {
    Open,
    Wall,
    Mark,
    Visited,
    First,
    Label,
    Row,
    Col,
    X,
    Y,
    Sides,
    Tile,
    Cost,
    Best,
}

pub(crate) struct Field {
    pub name: &'static str,
    pub help: &'static str,
    pub of_cell: Option<CellProperty>,
    pub of_walker: Option<Fact>,
}

impl CellProperty {
    pub fn name(self) -> &'static str {
        let field = FIELDS.iter().find(|field| field.of_cell == Some(self));
        field.map_or("", |field| field.name)
    }

    /// The property's type, and the effects of reading it.
    pub fn type_and_effects(self) -> (TypeSet, Effects) {
        match self {
            CellProperty::Open | CellProperty::Wall => (TypeSet::BOOL, Effects::READ_MAP),
            CellProperty::Visited => (TypeSet::BOOL, Effects::VISITS),
            CellProperty::First => (TypeSet::INT, Effects::VISITS),
            CellProperty::Label => (TypeSet::STRING, Effects::READ_MAP),
            CellProperty::Cost => (TypeSet::INT, Effects::COSTS),
            CellProperty::Best => (TypeSet::BOOL, Effects::ALL_PATHS),
            CellProperty::Mark
            | CellProperty::Row
            | CellProperty::Col
            | CellProperty::X
            | CellProperty::Y
            | CellProperty::Sides
            | CellProperty::Tile => (TypeSet::INT, Effects::READ_MAP),
        }
    }
}

impl Field {
    pub fn is_assignable(&self) -> bool {
        matches!(
            self.of_cell,
            Some(CellProperty::Mark | CellProperty::Wall | CellProperty::Label)
        )
    }

    /// The types that have this field.
    pub fn owners(&self) -> TypeSet {
        let mut owners = TypeSet::empty();
        owners.set(TypeSet::CELL, self.of_cell.is_some());
        owners.set(TypeSet::WALKER, self.of_walker.is_some());
        owners
    }

    /// The field's type and the effects of reading it, for an owner of these types.
    pub fn type_and_effects(&self, owner: TypeSet) -> (TypeSet, Effects) {
        let mut result = (TypeSet::empty(), Effects::empty());
        if let Some(property) = self.of_cell
            && owner.contains(TypeSet::CELL)
        {
            result = property.type_and_effects();
        }
        if let Some(fact) = self.of_walker
            && owner.contains(TypeSet::WALKER)
        {
            // The walker may be the current one.
            result = (
                result.0 | fact.type_and_effects().0,
                result.1 | fact.type_and_effects().1 | Effects::READ_POSE,
            );
        }
        result
    }
}

pub(crate) fn field(name: &str) -> Option<&'static Field> {
    FIELDS.iter().find(|field| field.name == name)
}

const fn of_cell(name: &'static str, property: CellProperty, help: &'static str) -> Field {
    Field {
        name,
        help,
        of_cell: Some(property),
        of_walker: None,
    }
}

const fn of_both(
    name: &'static str,
    property: CellProperty,
    fact: Fact,
    help: &'static str,
) -> Field {
    Field {
        name,
        help,
        of_cell: Some(property),
        of_walker: Some(fact),
    }
}

const fn of_walker(name: &'static str, fact: Fact) -> Field {
    Field {
        name,
        help: "the fact of the same name, for this walker's walk",
        of_cell: None,
        of_walker: Some(fact),
    }
}

#[rustfmt::skip]
pub(crate) static FIELDS: &[Field] = &[
    of_cell("open", CellProperty::Open, "whether the cell exists and is not a wall"),
    of_cell("wall", CellProperty::Wall, "whether the cell is a wall; it can be assigned"),
    of_both("mark", CellProperty::Mark, Fact::Mark,
        "an integer stored on a cell or a walker, initially 0; it can be assigned"),
    of_both("visited", CellProperty::Visited, Fact::Visited,
        "whether this walk has been on the cell; for a walker, the cells of its walk"),
    of_cell("first", CellProperty::First, "the step of this walk's first visit, or -1"),
    of_cell("label", CellProperty::Label, "the cell's label on the map; it can be assigned"),
    of_cell("row", CellProperty::Row, "the row, from 0 at the top"),
    of_cell("col", CellProperty::Col, "the column, from 0 at the left"),
    of_cell("x", CellProperty::X, "the first coordinate; on squares, the column"),
    of_cell("y", CellProperty::Y, "the second coordinate; on squares, minus the row"),
    of_cell("sides", CellProperty::Sides, "the number of sides of the cell"),
    of_cell("tile", CellProperty::Tile, "which tile of its period the cell is, from 0"),
    of_both("cost", CellProperty::Cost, Fact::Cost,
        "the lowest cost at which `explore` reached the cell, or -1; for a walker, its `cost`"),
    of_cell("best", CellProperty::Best, "whether the cell is on a cheapest path to a goal"),
    Field { help: "whether the walker's walk has ended", ..of_walker("ended", Fact::Ended) },
    of_walker("here", Fact::Here), of_walker("ahead", Fact::Ahead),
    of_walker("behind", Fact::Behind), of_walker("facing", Fact::Facing),
    of_walker("heading", Fact::Heading), of_walker("steps", Fact::Steps),
    of_walker("distinct", Fact::Distinct), of_walker("trail", Fact::Trail),
    of_walker("fell", Fact::Fell), of_walker("revisited", Fact::Revisited),
    of_walker("looped", Fact::Looped), of_walker("answer", Fact::Answer),
    of_walker("route", Fact::Route), of_walker("ways", Fact::Ways),
    of_walker("mirrored", Fact::Mirrored),
];
