//! A world written in Rust by a user of the crate. Its cells are renumbered densely and its answers
//! brought into range, so that no implementation can make the evaluator panic.

use super::{CellId, Crossing, Line, Place, RowCol, Side, SideOf, Terrain, World};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// A longer way round is taken for no corner, as in a tree it is.
const MOST_AT_A_CORNER: usize = 24;
const MOST_SIDES: u32 = 1 << 30;

pub(crate) struct Foreign {
    world: Box<dyn World>,
    theirs: Vec<CellId>,
    ours: FxHashMap<CellId, CellId>,
    places: FxHashMap<(i64, i64), CellId>,
    /// How many cells the world listed.
    listed: usize,
    far_corner: Option<RowCol>,
    pub start: SideOf,
}

impl Foreign {
    pub fn new(world: Box<dyn World>) -> Foreign {
        let mut foreign = Foreign {
            world,
            theirs: Vec::new(),
            ours: FxHashMap::default(),
            places: FxHashMap::default(),
            listed: 0,
            far_corner: None,
            start: SideOf::default(),
        };
        for cell in foreign.world.cells() {
            let cell = foreign.adopt(cell);
            if let Some(at) = foreign.row_col(cell) {
                let corner = foreign.far_corner.get_or_insert(RowCol { row: 0, col: 0 });
                corner.row = corner.row.max(at.row.saturating_add(1));
                corner.col = corner.col.max(at.col.saturating_add(1));
            }
        }
        foreign.listed = foreign.theirs.len();
        let (cell, side) = foreign.world.start();
        let cell = foreign.adopt(cell);
        foreign.start = (cell, Side(side.0 % foreign.sides(cell)));
        foreign
    }

    fn adopt(&mut self, theirs: CellId) -> CellId {
        *self.ours.entry(theirs).or_insert_with(|| {
            let ours = CellId(self.theirs.len() as u32);
            self.theirs.push(theirs);
            if let Some(position) = self.world.position(theirs) {
                self.places.entry(position).or_insert(ours);
            }
            ours
        })
    }
}

impl Terrain for Foreign {
    fn sides(&self, cell: CellId) -> u32 {
        self.world
            .sides(self.theirs[cell.index()])
            .clamp(1, MOST_SIDES)
    }

    fn cross(&mut self, cell: CellId, side: Side) -> Crossing {
        let crossing = self.world.cross(self.theirs[cell.index()], side);
        let Crossing::Neighbour {
            cell,
            side,
            mirrored,
        } = crossing
        else {
            return crossing;
        };
        let cell = self.adopt(cell);
        Crossing::Neighbour {
            cell,
            side: Side(side.0 % self.sides(cell)),
            mirrored,
        }
    }

    fn heading(&self, cell: CellId, side: Side) -> Option<&'static str> {
        self.world.heading(self.theirs[cell.index()], side)
    }

    fn late_label(&self, cell: CellId) -> Option<&str> {
        self.theirs
            .get(cell.index())
            .map(|&theirs| self.world.label(theirs))
    }

    fn row_col(&self, cell: CellId) -> Option<RowCol> {
        self.place(cell).and_then(|place| {
            Some(RowCol {
                row: place.y.checked_neg()?,
                col: place.x,
            })
        })
    }

    fn at_row_col(&mut self, at: RowCol) -> Option<CellId> {
        self.at_place(Place {
            x: at.col,
            y: at.row.checked_neg()?,
            tile: 0,
        })
    }

    fn place(&self, cell: CellId) -> Option<Place> {
        self.world
            .position(self.theirs[cell.index()])
            .map(|(x, y)| Place { x, y, tile: 0 })
    }

    fn at_place(&mut self, place: Place) -> Option<CellId> {
        self.places.get(&(place.x, place.y)).copied()
    }

    fn mapped_numbers(&self) -> usize {
        self.listed
    }

    fn is_mapped(&self, cell: CellId) -> bool {
        cell.index() < self.listed
    }

    fn is_endless(&self) -> bool {
        self.listed == 0
    }

    fn line(&self, line: Line) -> Vec<CellId> {
        self.cells()
            .into_iter()
            .filter(|&cell| self.row_col(cell).is_some_and(|at| line.holds(at)))
            .collect()
    }

    fn far_corner(&self) -> Option<RowCol> {
        self.far_corner
    }

    fn compare(&self, a: CellId, b: CellId) -> Ordering {
        if self.is_endless() {
            (self.row_col(a), a).cmp(&(self.row_col(b), b))
        } else {
            a.cmp(&b)
        }
    }

    /// Among the cells met so far.
    fn most_sides(&self) -> u32 {
        (0..self.theirs.len() as u32)
            .map(|cell| self.sides(CellId(cell)))
            .max()
            .unwrap_or(0)
    }

    fn most_at_a_corner(&self) -> usize {
        MOST_AT_A_CORNER
    }

    fn bytes(&self) -> usize {
        // An entry in each of the three tables.
        self.theirs.len() * 56
    }
}
