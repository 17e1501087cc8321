//! Worlds given as a list of neighbours for each cell.

use super::{CellId, Crossing, Side, SideOf};
use rustc_hash::FxHashMap;

/// This side leads to a cell that has no side left to lead back.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Unanswered(pub SideOf);

pub(crate) struct Graph {
    sides: Vec<Vec<SideOf>>,
}

impl Graph {
    pub fn new(neighbours: &[Vec<CellId>]) -> Result<Graph, Unanswered> {
        let mut unpaired: FxHashMap<(CellId, CellId), Vec<Side>> = FxHashMap::default();
        for (cell, list) in (0..).map(CellId).zip(neighbours) {
            for (side, &next) in (0..).map(Side).zip(list) {
                unpaired.entry((cell, next)).or_default().push(side);
            }
        }
        // Of several roads between two cells, the first at one end is the last at the other, so they do not cross.
        let mut pair = |cell, side, next| match unpaired.get_mut(&(next, cell)).and_then(Vec::pop) {
            Some(back) => Ok((next, back)),
            None => Err(Unanswered((cell, side))),
        };
        let sides = (0..).map(CellId).zip(neighbours);
        let sides =
            sides.map(|(cell, list)| (0..).map(Side).zip(list).map(|(side, &next)| pair(cell, side, next)).collect());
        Ok(Graph { sides: sides.collect::<Result<_, _>>()? })
    }

    pub(super) fn single_cell() -> Graph {
        Graph { sides: vec![vec![SideOf::default()]] }
    }

    pub(super) fn len(&self) -> u32 {
        self.sides.len() as u32
    }

    pub(super) fn sides(&self, cell: CellId) -> u32 {
        self.sides[cell.index()].len() as u32
    }

    pub(super) fn cross(&self, cell: CellId, side: Side) -> Crossing {
        let (cell, side) = self.sides[cell.index()][side.0 as usize];
        Crossing::Neighbour { cell, side, mirrored: false }
    }
}
