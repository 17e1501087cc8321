//! What ops do with cells, each of which they are given as a word.

use super::{Core, Register, ShortSlot, ShortWord};
use crate::check::compass_point;
use crate::eval::builtins::cells::look;
use crate::value::{Cell, Scalar, Text, Value};
use crate::walker::{Ground, Pose, Watch};
use crate::world::{CellId, Label, RowCol, Side};

/// A cell with more sides might outgrow what its list has claimed.
const MOST_SIDES: u32 = 16;

impl<const THOROUGH: bool> Core<'_, THOROUGH> {
    #[inline(always)]
    pub(super) fn ground(&self) -> &Ground {
        &self.runtime.state.ground
    }

    /// Nothing if it is nowhere or stale.
    #[inline(always)]
    pub(super) fn id(&self, cell: i64) -> Option<CellId> {
        Cell(cell).id(self.runtime.state.epoch)
    }

    /// `answer`, if the cell is a nowhere that needs no warning.
    #[inline(always)]
    pub(super) fn if_nowhere<T>(&self, cell: i64, answer: T) -> Option<T> {
        let is_nowhere = Cell(cell).is_nowhere() && Cell(cell).failed_search().is_none();
        (THOROUGH && is_nowhere).then_some(answer)
    }

    #[inline(always)]
    pub(super) fn same_cell(&self, a: i64, b: ShortWord) -> Option<bool> {
        Some(self.id(a)? == self.id(self.word(b))?)
    }

    #[inline(always)]
    pub(super) fn mark(&self, id: CellId) -> Option<i64> {
        if THOROUGH {
            Some(self.ground().mark(id))
        } else {
            self.ground().small_mark(id)
        }
    }

    #[inline(always)]
    pub(super) fn set_mark(&mut self, id: CellId, mark: i64) -> Option<()> {
        self.unrecorded()?;
        let ground = &mut self.runtime.state.ground;
        if THOROUGH {
            ground.set_mark(id, mark);
            return Some(());
        }
        ground.set_mark_at_once(id, mark)
    }

    /// Whether the ground can change with no moment in the history.
    #[inline(always)]
    fn unrecorded(&self) -> Option<()> {
        let is_recorded = self.runtime.walk().watch.contains(Watch::HISTORY);
        (!is_recorded || THOROUGH && self.runtime.is_searching()).then_some(())
    }

    #[inline(always)]
    pub(super) fn is_open(&self, cell: i64) -> Option<bool> {
        match self.id(cell) {
            Some(id) => Some(!self.ground().is_wall(id)),
            None => self.if_nowhere(cell, false),
        }
    }

    #[inline(always)]
    pub(super) fn is_wall(&self, cell: i64) -> Option<bool> {
        match self.id(cell) {
            Some(id) => Some(self.ground().is_wall(id)),
            None => self.if_nowhere(cell, Cell(cell) == Cell::WALLED),
        }
    }

    #[inline(always)]
    pub(super) fn first_visit(&self, cell: i64) -> Option<i64> {
        let step = self.whole_walk()?.visits.first(self.id(cell)?);
        Some(step.map_or(-1, |step| step as i64))
    }

    #[inline(always)]
    pub(super) fn cost_of(&self, cell: i64) -> Option<i64> {
        Some(self.runtime.search()?.cost_of(self.id(cell)?).unwrap_or(-1))
    }

    #[inline(always)]
    pub(super) fn row_col(&self, cell: i64) -> Option<RowCol> {
        let geometry = &self.ground().geometry;
        if THOROUGH {
            geometry.row_col(self.id(cell)?)
        } else {
            geometry.grid().row_col(self.id(cell)?)
        }
    }

    #[inline(always)]
    pub(super) fn position(&self, cell: i64) -> Option<(i64, i64)> {
        let geometry = &self.ground().geometry;
        if THOROUGH {
            geometry.position(self.id(cell)?)
        } else {
            geometry.known_position(self.id(cell)?)
        }
    }

    #[inline(always)]
    pub(super) fn label(&self, cell: i64) -> Option<Label> {
        match self.id(cell) {
            Some(id) => self.ground().label_number(id),
            None => self.if_nowhere(cell, Label::NONE),
        }
    }

    #[inline(always)]
    pub(super) fn label_text(&mut self, to: ShortSlot, cell: i64) -> Option<()> {
        let text = Text::copy_of(self.ground().labels().text(self.label(cell)?));
        self.slot_mut(to).map(|to| to.assign(Value::Text(text)))
    }

    #[inline(always)]
    pub(super) fn set_label(&mut self, cell: i64, text: Register) -> Option<()> {
        self.unrecorded()?;
        let id = self.id(cell)?;
        let Scalar::Text(bytes) = self.scalar(text)? else {
            return None;
        };
        let label = Label::fixed(bytes)?;
        // A label that only the terrain can tell must be learned first.
        self.ground().label_number(id)?;
        self.runtime.state.ground.relabel(id, label);
        self.consume(text)
    }

    #[inline(always)]
    fn refill(
        &mut self,
        list: ShortSlot,
        cell: i64,
        fill: impl FnOnce(&mut Ground, CellId, &mut Vec<CellId>),
    ) -> Option<()> {
        let id = self.id(cell)?;
        let state = &mut self.runtime.state;
        match self.values.get_mut(usize::from(list.0))? {
            Value::List(list) if state.ground.sides(id) < MOST_SIDES => {
                list.refill(state.epoch, |cells| fill(&mut state.ground, id, cells))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn around(&mut self, list: ShortSlot, cell: i64) -> Option<()> {
        self.refill(list, cell, Ground::around)
    }

    #[inline(always)]
    pub(super) fn touching(&mut self, list: ShortSlot, cell: i64) -> Option<()> {
        // Where many cells meet at a corner, finding them is work.
        let geometry = &self.ground().geometry;
        (geometry.has_upright_squares() || geometry.terrain().tiling().is_some()).then_some(())?;
        self.refill(list, cell, Ground::touching)
    }

    #[inline(always)]
    pub(super) fn cell_at(&self, row: i64, col: i64) -> Option<Cell> {
        let id = self.ground().geometry.grid().at(RowCol { row, col })?;
        Some(self.runtime.cell(id))
    }

    /// What lies behind a side of the cell underfoot.
    #[inline(always)]
    pub(super) fn look(&mut self, side: Side) -> Option<Cell> {
        let pose = self.pose();
        if THOROUGH {
            return Some(look(self.runtime, Pose { side, ..pose }));
        }
        let id = self.ground().geometry.straight_step(pose.cell, side)?;
        Some(self.runtime.cell(id))
    }

    /// The point of the compass that a register names.
    #[inline(always)]
    pub(super) fn point(&self, direction: Register) -> Option<usize> {
        match self.scalar(direction)? {
            Scalar::Text(name) => compass_point(name),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn neighbour(&mut self, cell: i64, direction: Register) -> Option<Cell> {
        let (id, geometry) = (self.id(cell)?, &self.ground().geometry);
        let side = match self.scalar(direction)? {
            Scalar::Number(side) => Side(side.try_into().ok()?),
            _ => match self.point(direction)? {
                point if point % 2 == 1 && geometry.has_upright_squares() => {
                    let id = self.runtime.state.ground.geometry.square_ring(id)?[point];
                    return self.consume(direction).map(|()| self.runtime.cell(id));
                }
                point if point % 2 == 1 && geometry.sides(id) == 4 => return None,
                point => geometry.even_side_towards(point)?,
            },
        };
        let pose = Some(geometry.pose(id, side)).filter(|pose| pose.side == side)?;
        self.consume(direction).map(|()| look(self.runtime, pose))
    }
}
