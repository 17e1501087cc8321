//! A world's transition table: what `forward` does at each side of each open cell.

use super::problem;
use crate::eval::Evaluator;
use crate::report::diagnostic::Fallible;
use crate::walker::{MapState, Pose};
use crate::world::{CellId, Crossing, Place, Side, SideOf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryResult {
    /// The pose after the step, for a walker that was not mirrored before it.
    Step(Pose),
    Wall,
    Fall,
}

impl EntryResult {
    pub(super) fn of(map: &mut MapState, (cell, side): SideOf) -> EntryResult {
        match map.step(map.pose(cell, side)) {
            Ok(to) if !map.is_wall(to.cell) => EntryResult::Step(to),
            Err(Crossing::Void) => EntryResult::Fall,
            _ => EntryResult::Wall,
        }
    }
}

/// One row of the table.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub cell: CellId,
    pub side: Side,
    pub result: EntryResult,
}

/// The cells that a table lists. Their entries are computed on demand, because there may be
/// millions.
pub(crate) struct TransitionTable {
    pub cells: Vec<CellId>,
}

impl TransitionTable {
    pub fn of(evaluator: &Evaluator) -> Fallible<TransitionTable> {
        let map = evaluator.map();
        if !map.topology().is_infinite() {
            let cells = map.open_cells().collect();
            return Ok(TransitionTable { cells });
        }
        if let Some(cells) = plain_period(map, Place::default()) {
            return Ok(TransitionTable { cells });
        }
        let why = if map.topology().tiling().is_none() {
            "it is an infinite hyperbolic tiling, which does not repeat by translation"
        } else if map.topology().map_id_count() > 0 {
            "`edge open` puts its map on an infinite plane"
        } else {
            "it is infinite, and its seams or walls do not repeat"
        };
        let world = evaluator.current_walk_scene().name;
        Err(problem::no_table(None, world, why))
    }
}

impl Entry {
    pub fn of_cell(map: &mut MapState, cell: CellId) -> Vec<Entry> {
        let sides = map.sides_of(cell);
        let entry = |(cell, side)| Entry {
            cell,
            side,
            result: EntryResult::of(map, (cell, side)),
        };
        sides.map(entry).collect()
    }
}

/// The cells of the period that contains `place`, if the world is an infinite tiling that is the
/// same in every period.
pub(super) fn plain_period(map: &MapState, place: Place) -> Option<Vec<CellId>> {
    let mut topology = map.topology_mut();
    let is_plain = topology.is_infinite() && topology.irregular().is_empty();
    let tiles = topology.tiling().filter(|_| is_plain)?.tiles();
    (0..tiles)
        .map(|tile| topology.at_place(Place { tile, ..place }))
        .collect()
}
