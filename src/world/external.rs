//! Adapts a user's implementation of the public `World` trait to `Topology`. Its cells get dense
//! ids and its results are clamped to valid ranges, so that no implementation can make the VM
//! panic.

use super::{CellId, Crossing, Line, Place, RowCol, Side, SideOf, Topology, World};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// A longer ring of cells is not treated as a corner. In a tree, for example, the ring never
/// closes.
const MAX_CELLS_AT_CORNER: usize = 24;
const MAX_SIDES: u32 = 1 << 30;

pub(crate) struct ExternalWorld {
    world: Box<dyn World>,
    external_ids: Vec<CellId>,
    internal_ids: FxHashMap<CellId, CellId>,
    places: FxHashMap<(i64, i64), CellId>,
    /// How many cells `World::cells` returned.
    listed: usize,
    far_corner: Option<RowCol>,
    pub start: SideOf,
}

impl ExternalWorld {
    pub fn new(world: Box<dyn World>) -> ExternalWorld {
        let mut external = ExternalWorld {
            world,
            external_ids: Vec::new(),
            internal_ids: FxHashMap::default(),
            places: FxHashMap::default(),
            listed: 0,
            far_corner: None,
            start: SideOf::default(),
        };
        for cell in external.world.cells() {
            let cell = external.intern(cell);
            if let Some(at) = external.row_col(cell) {
                let corner = external.far_corner.get_or_insert(RowCol { row: 0, col: 0 });
                corner.row = corner.row.max(at.row.saturating_add(1));
                corner.col = corner.col.max(at.col.saturating_add(1));
            }
        }
        external.listed = external.external_ids.len();
        let (cell, side) = external.world.start();
        let cell = external.intern(cell);
        external.start = (cell, Side(side.0 % external.sides(cell)));
        external
    }

    fn intern(&mut self, external_id: CellId) -> CellId {
        *self.internal_ids.entry(external_id).or_insert_with(|| {
            let id = CellId(self.external_ids.len() as u32);
            self.external_ids.push(external_id);
            if let Some(position) = self.world.position(external_id) {
                self.places.entry(position).or_insert(id);
            }
            id
        })
    }
}

impl Topology for ExternalWorld {
    fn sides(&self, cell: CellId) -> u32 {
        self.world
            .sides(self.external_ids[cell.index()])
            .clamp(1, MAX_SIDES)
    }

    fn cross(&mut self, cell: CellId, side: Side) -> Crossing {
        let crossing = self.world.cross(self.external_ids[cell.index()], side);
        let Crossing::Neighbour {
            cell,
            side,
            mirrored,
        } = crossing
        else {
            return crossing;
        };
        let cell = self.intern(cell);
        Crossing::Neighbour {
            cell,
            side: Side(side.0 % self.sides(cell)),
            mirrored,
        }
    }

    fn heading(&self, cell: CellId, side: Side) -> Option<&'static str> {
        self.world.heading(self.external_ids[cell.index()], side)
    }

    fn lazy_label(&self, cell: CellId) -> Option<&str> {
        self.external_ids
            .get(cell.index())
            .map(|&external_id| self.world.label(external_id))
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
            .position(self.external_ids[cell.index()])
            .map(|(x, y)| Place { x, y, tile: 0 })
    }

    fn at_place(&mut self, place: Place) -> Option<CellId> {
        self.places.get(&(place.x, place.y)).copied()
    }

    fn map_id_count(&self) -> usize {
        self.listed
    }

    fn is_mapped(&self, cell: CellId) -> bool {
        cell.index() < self.listed
    }

    fn is_infinite(&self) -> bool {
        self.listed == 0
    }

    fn line(&self, line: Line) -> Vec<CellId> {
        self.cells()
            .into_iter()
            .filter(|&cell| self.row_col(cell).is_some_and(|at| line.contains(at)))
            .collect()
    }

    fn far_corner(&self) -> Option<RowCol> {
        self.far_corner
    }

    fn compare(&self, a: CellId, b: CellId) -> Ordering {
        if self.is_infinite() {
            (self.row_col(a), a).cmp(&(self.row_col(b), b))
        } else {
            a.cmp(&b)
        }
    }

    /// Considers only the cells seen so far.
    fn max_sides(&self) -> u32 {
        (0..self.external_ids.len() as u32)
            .map(|cell| self.sides(CellId(cell)))
            .max()
            .unwrap_or(0)
    }

    fn max_cells_at_corner(&self) -> usize {
        MAX_CELLS_AT_CORNER
    }

    fn bytes(&self) -> usize {
        // Approximately one entry in each of the three tables.
        self.external_ids.len() * 56
    }
}
