//! Worlds that are defined by `node` settings: a list of neighbours for each cell.

use super::{CellId, Crossing, Side, SideOf};
use rustc_hash::FxHashMap;

/// This side leads to a cell that has no unpaired side leading back.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct MissingReverseEdge(pub SideOf);

#[derive(Clone, Default)]
pub(crate) struct Node {
    /// If this is empty, the cell has one side, with the void behind it.
    pub neighbours: Vec<CellId>,
    pub one_way: bool,
}

pub(crate) struct Graph {
    sides: Vec<Vec<Crossing>>,
    one_way: Vec<bool>,
    pub(super) is_symmetric: bool,
    pub(super) bytes: usize,
}

impl Graph {
    pub fn new(nodes: &[Node]) -> Result<Graph, MissingReverseEdge> {
        let mut unpaired: FxHashMap<(CellId, CellId), Vec<Side>> = FxHashMap::default();
        for (cell, node) in (0..).map(CellId).zip(nodes) {
            for (side, &next) in (0..).map(Side).zip(&node.neighbours) {
                unpaired.entry((cell, next)).or_default().push(side);
            }
        }
        let mut sides = Vec::new();
        for (cell, node) in (0..).map(CellId).zip(nodes) {
            let mut crossings = Vec::new();
            for (side, &next) in (0..).map(Side).zip(&node.neighbours) {
                // With several edges between two cells, the first at one end is the last at the
                // other, so that they do not cross.
                let entered = if node.one_way {
                    Some(Side(0).flipped(nodes[next.index()].neighbours.len().max(1) as u32))
                } else {
                    unpaired.get_mut(&(next, cell)).and_then(Vec::pop)
                };
                let side = entered.ok_or(MissingReverseEdge((cell, side)))?;
                crossings.push(Crossing::Neighbour {
                    cell: next,
                    side,
                    mirrored: false,
                });
            }
            if crossings.is_empty() {
                crossings.push(Crossing::Void);
            }
            sides.push(crossings);
        }
        let one_way: Vec<bool> = nodes.iter().map(|node| node.one_way).collect();
        let bytes = sides
            .iter()
            .map(|crossings| size_of_val(&crossings[..]) + size_of_val(crossings))
            .sum();
        Ok(Graph {
            sides,
            is_symmetric: !one_way.contains(&true),
            one_way,
            bytes,
        })
    }

    /// The smallest possible world: one cell, with the void behind its only side.
    pub fn single_cell() -> Graph {
        Graph {
            sides: vec![vec![Crossing::Void]],
            one_way: vec![false],
            is_symmetric: true,
            bytes: 0,
        }
    }

    pub(super) fn len(&self) -> u32 {
        self.sides.len() as u32
    }

    pub(super) fn sides(&self, cell: CellId) -> u32 {
        self.sides[cell.index()].len() as u32
    }

    pub(super) fn is_one_way(&self, cell: CellId) -> bool {
        self.one_way[cell.index()]
    }

    pub(super) fn cross(&self, cell: CellId, side: Side) -> Crossing {
        self.sides[cell.index()][side.0 as usize]
    }
}
