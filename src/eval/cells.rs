//! Cells and directions as scripts see them.

use super::list::List;
use super::machine::{Flow, Machine};
use super::pose::Pose;
use super::problem;
use super::text::Text;
use super::value::{Cell, Kinds, Value};
use super::walk::Moment;
use crate::report::diagnostic::did_you_mean;
use crate::report::source::Span;
use crate::report::text::quote;
use crate::world::{COMPASS, CellId, Crossing, Side, Terrain};
use std::cell::{Ref, RefMut};

impl Machine {
    #[inline]
    pub(super) fn terrain(&self) -> Ref<'_, dyn Terrain + 'static> {
        self.state.stage.terrain.borrow()
    }

    #[inline]
    pub(super) fn terrain_mut(&self) -> RefMut<'_, dyn Terrain + 'static> {
        self.state.stage.terrain.borrow_mut()
    }

    #[inline(always)]
    pub(super) fn cell(&self, id: Option<CellId>) -> Cell {
        id.map_or(Cell::Void, |id| Cell::Real(id, self.state.epoch))
    }

    /// The number of `cell`, unless it is nowhere.
    #[inline(always)]
    pub(super) fn id(&mut self, cell: Cell, at: Span) -> Flow<Option<CellId>> {
        match cell {
            Cell::Real(id, epoch) if epoch == self.state.epoch => Ok(Some(id)),
            Cell::Real(..) => Err(self.fail(problem::stale_cell(at))),
            Cell::Void | Cell::Walled => Ok(None),
        }
    }

    /// The number of a cell that is needed to `purpose`.
    #[inline]
    pub(super) fn real(&mut self, cell: Cell, purpose: &str, at: Span) -> Flow<CellId> {
        self.id(cell, at)?.ok_or_else(|| self.fail(problem::nowhere(at, purpose)))
    }

    /// What lies behind a side of the walker's cell.
    #[inline]
    pub(super) fn look(&mut self, side: Side) -> Cell {
        let from = Pose { side, ..self.state.walk.pose };
        if let Ok(to) = self.after_forward(from) {
            return self.cell(Some(to.cell));
        }
        match self.terrain_mut().cross(from.cell, side) {
            Crossing::Neighbour { cell, .. } => self.cell(Some(cell)),
            Crossing::Wall => Cell::Walled,
            Crossing::Void => Cell::Void,
        }
    }

    #[inline]
    pub(super) fn is_wall(&self, cell: CellId) -> bool {
        self.state.walls.is_wall(cell, self.terrain().labels())
    }

    #[inline(always)]
    pub(super) fn mark_here(&mut self) -> i64 {
        self.probe.note_mark();
        self.state.marks.get(self.state.walk.pose.cell)
    }

    #[inline(always)]
    pub(super) fn mark_of(&mut self, cell: CellId) -> i64 {
        self.probe.note_mark_of(cell, self.state.walk.pose);
        self.state.marks.get(cell)
    }

    #[inline(always)]
    pub(super) fn set_mark(&mut self, cell: CellId, new: i64) {
        self.probe.note_mark_of(cell, self.state.walk.pose);
        self.remember(Moment::Mark { cell, old: self.state.marks.get(cell), new });
        self.state.marks.set(cell, new);
    }

    pub(super) fn toggle_wall(&mut self, cell: CellId) {
        self.state.walls.toggle(cell);
        self.remember(Moment::Wall(cell));
        let mut terrain = self.state.stage.terrain.borrow_mut();
        for side in (0..terrain.sides(cell)).map(Side) {
            if let Crossing::Neighbour { cell, side, .. } = terrain.cross(cell, side) {
                self.links.forget(cell, side);
            }
        }
    }

    /// The cells of a row, of a column or of the whole world, in reading order.
    pub(super) fn list_cells(&mut self, row: Option<i64>, col: Option<i64>, at: Span) -> Flow<Value> {
        let terrain = self.terrain();
        let mut cells = terrain.line(row, col);
        let mut searched = 0;
        if terrain.is_endless() {
            let is_wanted = |cell| self.state.marks.get(cell) != 0 && terrain.is_on_line(cell, row, col);
            let mapped = std::mem::replace(&mut cells, terrain.beyond(&is_wanted));
            if !mapped.is_empty() {
                cells.extend(mapped);
                cells.sort_by_cached_key(|&cell| terrain.row_col(cell));
            }
            searched = terrain.bytes();
        }
        drop(terrain);
        self.scan(searched + cells.len() * size_of::<Value>(), at)?;
        self.reserve(size_of_val(&cells[..]), at)?;
        Ok(Value::List(List::of_cells(cells, self.state.epoch)))
    }

    /// The one cell with this label.
    pub(super) fn labelled(&mut self, label: &Text, at: Span) -> Flow<CellId> {
        let found = self.terrain().labels().find(label.as_str()).map(|bearers| (bearers.first, bearers.count));
        let name = quote(label.as_str());
        match found {
            Some((cell, 1)) => Ok(cell),
            Some((_, count)) => Err(self.fail_in(label, at, |span| problem::shared_label(span, &name, count))),
            None => {
                let help = did_you_mean(label.as_str(), self.terrain().labels().all().take(10_000));
                Err(self.fail_in(label, at, |span| problem::unknown_label(span, &name).or_help(help)))
            }
        }
    }

    /// The cell that `value` is, or is the label of.
    pub(super) fn named_cell(&mut self, value: &Value, purpose: &str, at: Span) -> Flow<CellId> {
        match value {
            Value::Cell(cell) => self.real(*cell, purpose, at),
            Value::Text(label) => self.labelled(label, at),
            other => Err(self.mismatch(other, Kinds::CELL | Kinds::TEXT, at)),
        }
    }

    pub(super) fn side_called(&self, cell: CellId, name: &str) -> Option<Side> {
        let terrain = self.terrain();
        (0..terrain.sides(cell)).map(Side).find(|&side| terrain.heading(cell, side) == Some(name))
    }

    /// The side of `cell` that a number or a compass name means.
    pub(super) fn direction(&mut self, value: &Value, cell: CellId, at: Span) -> Flow<Side> {
        let sides = self.terrain().sides(cell);
        match value {
            Value::Number(side) => match u32::try_from(*side) {
                Ok(side) if side < sides => Ok(Side(side)),
                _ => Err(self.fail(problem::no_such_side(at, side, sides - 1))),
            },
            Value::Text(name) => self.side_called(cell, name.as_str()).ok_or_else(|| {
                let names: Vec<_> = (0..sides).filter_map(|side| self.terrain().heading(cell, Side(side))).collect();
                let known = COMPASS.contains(&name.as_str());
                let help = did_you_mean(name.as_str(), names.iter().copied().filter(|_| !known));
                let listed: String = names.iter().map(|name| format!("{name}, ")).collect();
                let choices =
                    format!("{listed}{}a side from 0 to {}", if names.is_empty() { "" } else { "or " }, sides - 1);
                self.fail_in(name, at, |span| {
                    problem::unknown_direction(span, quote(name.as_str()), choices).or_help(help)
                })
            }),
            other => Err(self.mismatch(other, Kinds::DIRECTION, at)),
        }
    }

    /// A walker that starts on `cell`.
    pub(super) fn stand(&mut self, cell: CellId, side: Side, at: Span) -> Flow<Pose> {
        if self.is_wall(cell) {
            return Err(self.fail(problem::start_in_wall(at, self.state.describe_cell(cell))));
        }
        let sides = self.terrain().sides(cell);
        Ok(Pose { cell, side: Side(side.0 % sides), sides, mirrored: false })
    }
}
