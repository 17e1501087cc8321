//! The settings that change what lies behind sides: `walls`, `wall` and `glue`.

use super::definition::{Kind, Setting, Sides};
use super::machine::{Flow, Machine};
use super::names::WorldId;
use super::problem;
use super::value::Value;
use crate::report::diagnostic::count;
use crate::report::source::Span;
use crate::world::{Board, SideOf};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

impl Machine {
    pub(super) fn lay_walls_and_seams(&mut self, settings: &[Rc<Setting>], board: &RefCell<Board>) -> Flow {
        for setting in settings {
            if let Kind::Walls(walls) = &setting.kind {
                let value = walls.value(self)?;
                let labels = self.labels_in(&value, &board.borrow().labels, walls.span)?;
                labels.iter().for_each(|label| board.borrow_mut().labels.make_solid(label.as_str()));
            }
        }
        // The newest first, so that an inherited seam gives way to one that uses any of its sides.
        let mut glued = FxHashMap::default();
        for owned in settings.chunk_by(|a, b| a.owner == b.owner).rev() {
            owned.iter().try_for_each(|setting| self.glue(setting, board, &mut glued))?;
        }
        for setting in settings {
            if let Kind::Wall(sides) = &setting.kind {
                self.run_of_sides(sides, board)?.into_iter().for_each(|side| board.borrow_mut().wall(side));
            }
        }
        Ok(())
    }

    fn glue(
        &mut self,
        setting: &Setting,
        board: &RefCell<Board>,
        glued: &mut FxHashMap<SideOf, (Span, WorldId)>,
    ) -> Flow {
        let Kind::Glue { from, to, mirrored } = &setting.kind else { return Ok(()) };
        let (first, second) = (self.run_of_sides(from, board)?, self.run_of_sides(to, board)?);
        if first.len() != second.len() || first.is_empty() {
            let [a, b] = [&first, &second].map(|run| count(run.len(), "side"));
            return Err(self.fail(problem::unequal_runs(from.cells.span, a, &b).also(to.cells.span, &b)));
        }
        if first.iter().chain(&second).any(|side| glued.get(side).is_some_and(|(_, owner)| *owner != setting.owner)) {
            return Ok(());
        }
        for (run, at) in [(&first, from.cells.span), (&second, to.cells.span)] {
            for &(cell, side) in run {
                if let Some((before, _)) = glued.insert((cell, side), (at, setting.owner)) {
                    let name = self.terrain().heading(cell, side).map_or_else(|| side.0.to_string(), str::to_owned);
                    let problem = problem::glued_twice(at, name, self.state.describe_cell(cell));
                    return Err(self.fail(if before == at {
                        problem
                    } else {
                        problem.also(before, "first glued here")
                    }));
                }
            }
        }
        let by_order = board.borrow().runs_rightwards(&first).zip(board.borrow().runs_rightwards(&second));
        let mirrors = by_order.map_or(*mirrored, |(a, b)| a == b);
        if *mirrored && !mirrors {
            self.warn(problem::order_wins(setting.span))?;
        }
        first.into_iter().zip(second).for_each(|(a, b)| board.borrow_mut().glue(a, b, mirrors));
        Ok(())
    }

    fn run_of_sides(&mut self, sides: &Sides, board: &RefCell<Board>) -> Flow<Vec<SideOf>> {
        let (cells, side, at) = (sides.cells.value(self)?, sides.side.value(self)?, sides.cells.span);
        let cells: Vec<Value> = match cells {
            Value::List(list) => self.reserve(list.bytes().saturating_mul(4), at).map(|()| list.iter().collect())?,
            Value::Text(_) => {
                self.labels_in(&cells, &board.borrow().labels, at)?.into_iter().map(Value::Text).collect()
            }
            single => vec![single],
        };
        let mut run = Vec::new();
        for value in cells {
            let cell = self.named_cell(&value, "take a side of", at)?;
            run.push((cell, self.direction(&side, cell, sides.side.span)?));
        }
        Ok(run)
    }
}
