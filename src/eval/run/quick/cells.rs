//! What ops do with cells, each of which they are given as a word.

use super::core::{Core, Next};
use crate::check::builtins::Query;
use crate::check::compass_point;
use crate::check::fields::Property;
use crate::eval::builtins::{cells, fields, queries};
use crate::eval::code::{Gathered, Operand, RayAhead, Word};
use crate::value::{Cell, Text, Value};
use crate::walker::{Course, Ground, Pose, Ray, Watch};
use crate::world::{CellId, Grid, Label, RowCol, Side};

/// A world that grows more in a step needs room to be asked for.
const FEW_BYTES: usize = 256;

impl Core<'_> {
    #[inline]
    pub fn ground(&self) -> &Ground {
        &self.runtime.state.ground
    }

    /// Nothing if it is nowhere or stale.
    #[inline]
    pub fn id(&self, cell: i64) -> Option<CellId> {
        Cell(cell).id(self.runtime.state.epoch)
    }

    #[inline]
    pub fn is_same_cell(&self, cell: i64) -> Option<bool> {
        Some(self.id(cell)? == self.id(self.b())?)
    }

    #[inline]
    pub fn field(&self, cell: Word, property: Property) -> Option<i64> {
        let cell = self.registers.word(cell);
        match self.id(cell) {
            _ if !fields::is_readable(self.runtime, property) => None,
            Some(id) => fields::word(self.runtime, id, property),
            None if Cell(cell).is_plainly_nowhere() => {
                fields::word_of_nowhere(Cell(cell), property)
            }
            None => None,
        }
    }

    #[inline]
    pub fn set_small_mark(&mut self, cell: CellId, mark: i64) -> Option<()> {
        self.unwatched(Watch::HISTORY | Watch::CHANGES)?;
        self.runtime.state.ground.set_mark_at_once(cell, mark)
    }

    #[inline]
    pub fn set_mark(&mut self, cell: CellId, mark: i64) -> Option<()> {
        // Asking the watch again would cost the op before this one a register.
        (!self.runtime.options.trace).then(|| fields::set_mark(self.runtime, cell, mark))
    }

    #[inline]
    pub fn label(&self, cell: i64) -> Option<Label> {
        match self.id(cell) {
            Some(id) => self.ground().label_number(id),
            None => Cell(cell).is_plainly_nowhere().then_some(Label::NONE),
        }
    }

    #[inline]
    pub fn label_text(&mut self, cell: i64) -> Option<()> {
        let text = Text::letter(self.label(cell)?.letter()? as u8);
        self.registers
            .slot_mut(self.op.slot)
            .assign(Value::Text(text));
        Some(())
    }

    #[inline]
    pub fn set_label(&mut self, cell: i64, value: Operand) -> Option<()> {
        self.unwatched(Watch::CHANGES)?;
        let Value::Text(text) = self.boxed(value)? else {
            return None;
        };
        let (id, label) = (self.id(cell)?, Label::fixed(text.bytes())?);
        // A label that only the terrain can tell must be learned first.
        self.ground().label_number(id)?;
        fields::set_label(self.runtime, id, label);
        self.registers.consume(value);
        Some(())
    }

    /// The grid, if it has no wall to leave out.
    #[inline]
    pub fn open_grid(&self) -> Option<&Grid> {
        (!self.ground().has_walls()).then(|| self.ground().geometry.grid())
    }

    /// Puts cells in the words of the [`Gathered`] whose count is `to`, and gives their count.
    #[inline]
    pub fn gather(&mut self, cells: &[CellId]) -> Option<i64> {
        let first = self.op.to.index() + 1;
        let run: &mut [i64; Gathered::MOST] = self.registers.words[first..].first_chunk_mut()?;
        let words = run.get_mut(..cells.len())?;
        for (word, &id) in words.iter_mut().zip(cells.iter().rev()) {
            *word = self.runtime.cell(id).0;
        }
        Some(cells.len() as i64)
    }

    #[inline]
    pub fn gather_anywhere(&mut self, query: Query, cell: i64) -> Option<i64> {
        let id = self.id(cell)?;
        if self.ground().geometry.growth > FEW_BYTES
            || self.ground().sides(id) as usize > Gathered::MOST
        {
            return None;
        }
        let mut cells = self.runtime.caches.room_for_cells();
        queries::find_neighbours(&mut self.runtime.state.ground, id, query, &mut cells);
        let count = self.gather(&cells);
        self.runtime.caches.cells = cells;
        count
    }

    #[inline]
    pub fn cell_at(&self, row: i64) -> Option<Cell> {
        let place = RowCol { row, col: self.b() };
        Some(self.runtime.cell(self.ground().geometry.grid().at(place)?))
    }

    /// What lies behind a side of the cell underfoot.
    #[inline]
    pub fn look(&mut self, side: Side) -> Cell {
        let pose = self.pose();
        cells::look(self.runtime, Pose { side, ..pose })
    }

    /// The same, if that is a sum.
    #[inline]
    pub fn look_straight(&self, side: Side) -> Option<Cell> {
        let from = self.pose().cell;
        let id = self.ground().geometry.straight_step(from, side)?;
        Some(self.runtime.cell(id))
    }

    /// The point of the compass that an operand names.
    #[inline]
    pub fn point(&self, direction: Operand) -> Option<usize> {
        let Value::Text(name) = self.boxed(direction)? else {
            return None;
        };
        compass_point(name.bytes())
    }

    /// The way out of a cell that an operand names, if that is the same in all cells.
    #[inline(always)]
    fn course(&self, cell: CellId, direction: Operand) -> Option<Course> {
        let geometry = &self.ground().geometry;
        if let Some(side) = self.number(direction) {
            let side = u32::try_from(side).ok()?;
            return (side < geometry.sides(cell)).then_some(Course::Across(Side(side)));
        }
        match self.point(direction)? {
            point if point % 2 == 1 && geometry.has_upright_squares() => {
                Some(Course::Diagonal(Side(point as u32 / 2)))
            }
            point if point % 2 == 1 && geometry.sides(cell) == 4 => None,
            point => geometry.even_side_towards(point).map(Course::Across),
        }
    }

    #[inline]
    pub fn neighbour(&mut self, cell: i64, direction: Operand) -> Option<Cell> {
        let id = self.id(cell)?;
        let course = self.course(id, direction)?;
        let behind = match (
            course.follow_plainly(id, &mut self.runtime.state.ground),
            course,
        ) {
            (Some(behind), _) => self.runtime.cell(behind),
            (None, Course::Across(side)) => cells::look(self.runtime, self.ground().pose(id, side)),
            (None, Course::Diagonal(_)) => return None,
        };
        self.registers.consume(direction);
        Some(behind)
    }

    #[inline]
    pub fn cast(&mut self, ahead: RayAhead, from: i64, direction: Operand) -> Option<()> {
        let cell = self.id(from)?;
        let (home, course) = (cell, self.course(cell, direction)?);
        self.registers.set(ahead.cell, from);
        self.registers
            .set(ahead.course, Ray { home, cell, course }.word());
        self.registers.clear(ahead.passed);
        self.registers.consume(direction);
        Some(())
    }

    /// The ray is in the words `a`, which holds `cell`, and `b`.
    #[inline]
    pub fn next_on_ray(&mut self, cell: i64) -> Option<Next> {
        let (ray, ground) = (
            Ray::of_word(self.b(), self.id(cell)?),
            &mut self.runtime.state.ground,
        );
        let next = ray.course.follow_plainly(ray.cell, ground)?;
        let next = (!ray.ends_at(next, ground)).then(|| self.runtime.cell(next).0);
        self.round_with(|registers, op| next.inspect(|&cell| registers.set(op.a.into(), cell)))
    }

    #[inline]
    pub fn swap(&mut self, a: i64) -> Option<()> {
        self.unwatched(Watch::CHANGES)?;
        let (a, b) = (self.id(a)?, self.id(self.b())?);
        fields::swap(self.runtime, a, b);
        Some(())
    }
}
