//! A world written in Rust by a user of the crate. Its cells are renumbered densely and its answers
//! brought into range, so that no implementation can make the evaluator panic.

use super::{CellId, Crossing, Labels, Place, RowCol, Side, Terrain, World};
use rustc_hash::FxHashMap;

pub(crate) struct Foreign {
    world: Box<dyn World>,
    theirs: Vec<CellId>,
    ours: FxHashMap<CellId, CellId>,
    places: FxHashMap<(i64, i64), CellId>,
    labels: Labels,
    /// How many cells the world listed.
    listed: usize,
    start: CellId,
}

impl Foreign {
    pub fn new(world: Box<dyn World>) -> Foreign {
        let (theirs, ours, places, labels) = Default::default();
        let mut foreign = Foreign { world, theirs, ours, places, labels, listed: 0, start: CellId(0) };
        for cell in foreign.world.cells() {
            foreign.adopt(cell);
        }
        foreign.listed = foreign.theirs.len();
        foreign.start = foreign.adopt(foreign.world.start().0);
        foreign
    }

    fn adopt(&mut self, theirs: CellId) -> CellId {
        *self.ours.entry(theirs).or_insert_with(|| {
            let ours = CellId(self.theirs.len() as u32);
            self.theirs.push(theirs);
            self.labels.push(self.world.label(theirs));
            if let Some(position) = self.world.position(theirs) {
                self.places.entry(position).or_insert(ours);
            }
            ours
        })
    }
}

impl World for Foreign {
    fn sides(&self, cell: CellId) -> u32 {
        self.world.sides(self.theirs[cell.index()]).clamp(1, u32::MAX / 2)
    }

    fn cross(&mut self, cell: CellId, side: Side) -> Crossing {
        let crossing = self.world.cross(self.theirs[cell.index()], side);
        let Crossing::Neighbour { cell, side, mirrored } = crossing else { return crossing };
        let cell = self.adopt(cell);
        Crossing::Neighbour { cell, side: Side(side.0 % self.sides(cell)), mirrored }
    }

    fn start(&self) -> (CellId, Side) {
        (self.start, Side(self.world.start().1.0 % self.sides(self.start)))
    }

    fn label(&self, cell: CellId) -> &str {
        self.labels.text(cell)
    }

    fn position(&self, cell: CellId) -> Option<(i64, i64)> {
        self.world.position(self.theirs[cell.index()])
    }

    fn heading(&self, cell: CellId, side: Side) -> Option<&'static str> {
        self.world.heading(self.theirs[cell.index()], side)
    }

    fn cells(&self) -> Vec<CellId> {
        (0..self.listed as u32).map(CellId).collect()
    }
}

impl Terrain for Foreign {
    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn row_col(&self, cell: CellId) -> Option<RowCol> {
        self.position(cell).and_then(|(x, y)| Some(RowCol { row: y.checked_neg()?, col: x }))
    }

    fn at_row_col(&mut self, at: RowCol) -> Option<CellId> {
        self.at_place(Place { x: at.col, y: at.row.checked_neg()?, tile: 0 })
    }

    fn place(&self, cell: CellId) -> Option<Place> {
        self.position(cell).map(|(x, y)| Place { x, y, tile: 0 })
    }

    fn at_place(&mut self, place: Place) -> Option<CellId> {
        self.places.get(&(place.x, place.y)).copied()
    }

    fn beyond(&self, wanted: &dyn Fn(CellId) -> bool) -> Vec<CellId> {
        let mut cells: Vec<_> =
            (self.listed as u32..self.theirs.len() as u32).map(CellId).filter(|&cell| wanted(cell)).collect();
        cells.sort_by_cached_key(|&cell| self.row_col(cell));
        cells
    }

    fn is_mapped(&self, cell: CellId) -> bool {
        cell.index() < self.listed
    }

    fn is_endless(&self) -> bool {
        self.listed == 0
    }

    fn mapped_numbers(&self) -> usize {
        self.listed
    }

    /// Among the cells met so far.
    fn most_sides(&self) -> u32 {
        (0..self.theirs.len() as u32).map(|cell| self.sides(CellId(cell))).max().unwrap_or(0)
    }

    fn bytes(&self) -> usize {
        // An entry in each of the four tables.
        self.theirs.len() * 64
    }
}
