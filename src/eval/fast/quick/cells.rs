//! What ops do with cells, each of which they are given as a word.

use super::{Core, Register, ShortSlot, ShortWord, Words};
use crate::check::compass_point;
use crate::eval::builtins::cells::look;
use crate::eval::code::Gathered;
use crate::value::{Cell, Epoch, Scalar, Text, Value};
use crate::walker::{Ground, Pose, Watch};
use crate::world::{CellId, Label, RowCol, Side};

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

    /// Puts cells in the words of a [`Gathered`], and gives their count.
    #[inline(always)]
    fn spread_out(
        words: &mut Words,
        count: ShortWord,
        cells: &[CellId],
        epoch: Epoch,
    ) -> Option<i64> {
        let run: &mut [i64; Gathered::MOST] =
            words[usize::from(count.0) + 1..].first_chunk_mut()?;
        for (word, &id) in run
            .get_mut(..cells.len())?
            .iter_mut()
            .zip(cells.iter().rev())
        {
            *word = Cell::new(id, epoch).0;
        }
        Some(cells.len() as i64)
    }

    /// The cells `around` one or, with `CORNERS`, those `touching` it.
    #[inline(always)]
    pub(super) fn gather<const CORNERS: bool>(
        &mut self,
        count: ShortWord,
        cell: i64,
    ) -> Option<i64> {
        let (id, epoch) = (self.id(cell)?, self.runtime.state.epoch);
        let ground = &mut self.runtime.state.ground;
        if !THOROUGH {
            let grid = ground.geometry.grid();
            return match (ground.has_walls(), CORNERS) {
                (true, _) => None,
                (_, true) => Self::spread_out(self.words, count, &grid.ring(id)?, epoch),
                (_, false) => Self::spread_out(self.words, count, &grid.around(id)?, epoch),
            };
        }
        let cells = &mut self.runtime.caches.neighbours;
        cells.clear();
        if CORNERS {
            ground.touching(id, cells);
        } else {
            ground.around(id, cells);
        }
        Self::spread_out(self.words, count, cells, epoch)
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
