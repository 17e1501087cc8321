//! Applies the settings that change what lies behind a side: `wall` and `glue`.

use super::setting::EvaluatedSetting;
use super::shape::SharedBoard;
use crate::check::WorldId;
use crate::check::definition::Setting;
use crate::eval::builtins::cells;
use crate::eval::problem;
use crate::eval::runtime::Runtime;
use crate::report::diagnostic::{Fallible, plural};
use crate::report::source::Span;
use crate::report::text::quote;
use crate::value::Value;
use crate::world::{SideOf, runs_rightwards};
use rustc_hash::FxHashMap;

pub(super) struct Seams {
    board: SharedBoard,
    /// Each side that is glued, with the span and the world of the setting that glued it.
    glued: FxHashMap<SideOf, (Span, WorldId)>,
}

/// Evaluates `CELLS SIDE` to one side of each cell.
fn run_of_sides(
    runtime: &mut Runtime,
    (cells, cells_at): &(Value, Span),
    (side, side_at): &(Value, Span),
) -> Fallible<Vec<SideOf>> {
    let cells = cells::resolve_cells(runtime, cells, "take a side of", *cells_at)?;
    cells
        .into_iter()
        .map(|cell| Ok((cell, cells::direction(runtime, side, cell, *side_at)?)))
        .collect()
}

impl Seams {
    pub fn new(board: SharedBoard) -> Seams {
        Seams {
            board,
            glued: FxHashMap::default(),
        }
    }

    pub fn wall(&self, runtime: &mut Runtime, item: &EvaluatedSetting) -> Fallible {
        for side in run_of_sides(runtime, &item.values[0], &item.values[1])? {
            self.board.borrow_mut().add_thin_wall(side);
        }
        Ok(())
    }

    /// Applies a `glue` setting, unless another world has already glued one of its sides.
    pub fn glue(&mut self, runtime: &mut Runtime, item: &EvaluatedSetting) -> Fallible {
        let (Setting::Glue { mirrored }, [from, from_side, to, to_side]) =
            (item.setting, &item.values[..])
        else {
            return Ok(());
        };
        let first = run_of_sides(runtime, from, from_side)?;
        let second = run_of_sides(runtime, to, to_side)?;
        if first.len() != second.len() || first.is_empty() {
            let [a, b] = [&first, &second].map(|run| plural(run.len(), "side"));
            return Err(problem::unequal_runs(from.1, a, &b).with_label(to.1, &b));
        }
        let mut earlier = first
            .iter()
            .chain(&second)
            .flat_map(|it| self.glued.get(it));
        if earlier.any(|(_, owner)| *owner != item.owner) {
            return Ok(());
        }
        for (run, at) in [(&first, from.1), (&second, to.1)] {
            for &(cell, side) in run {
                if let Some((before, _)) = self.glued.insert((cell, side), (at, item.owner)) {
                    let map = &runtime.state.map;
                    let (side, cell) = (map.heading(cell, side), map.describe(cell, quote));
                    let problem = problem::glued_twice(at, side, cell);
                    return Err(if before == at {
                        problem
                    } else {
                        problem.with_label(before, "first glued here")
                    });
                }
            }
        }
        let [a, b] = [&first, &second].map(|run| runs_rightwards(&*self.board.borrow(), run));
        let mirrors = a.zip(b).map_or(mirrored, |(a, b)| a == b);
        if mirrored && !mirrors {
            runtime.warn(problem::mirrored_ignored(item.span))?;
        }
        for (a, b) in first.into_iter().zip(second) {
            self.board.borrow_mut().glue(a, b, mirrors);
        }
        Ok(())
    }
}
