//! The topology of a world that is defined in Walk: a patch of a tiling, a graph or a regular
//! tiling, with seams and thin walls on top. `eval/build` creates it from the world's settings.

use super::{
    Area, CellId, Crossing, Edge, Graph, Grid, Line, MAX_ORDER, NetError, Patch, Place, Regular,
    RowCol, Side, Tiling, Topology, cube,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Ordering;

/// One side of one cell.
pub(crate) type SideOf = (CellId, Side);

enum BoardKind {
    Patch(Box<Patch>),
    Graph(Graph),
    Regular(Regular),
}

pub(crate) struct Board {
    kind: BoardKind,
    /// The sides that lead somewhere else than they do in the underlying `kind`.
    seams: FxHashMap<SideOf, Crossing>,
    thin_walls: FxHashSet<SideOf>,
    irregular: Vec<Area>,
}

impl Board {
    fn new(kind: BoardKind) -> Board {
        Board {
            kind,
            seams: FxHashMap::default(),
            thin_walls: FxHashSet::default(),
            irregular: Vec::new(),
        }
    }

    pub fn from_graph(graph: Graph) -> Board {
        Board::new(BoardKind::Graph(graph))
    }

    pub fn from_regular(regular: Regular) -> Board {
        Board::new(BoardKind::Regular(regular))
    }

    pub fn from_patch(patch: Patch) -> Result<Board, NetError> {
        let folds = if patch.edge == Edge::Cube {
            cube::fold(&patch)?
        } else {
            Vec::new()
        };
        let map = if patch.explored.is_some() {
            patch.area()
        } else {
            None
        };
        let mut board = Board::new(BoardKind::Patch(Box::new(patch)));
        for (from, (cell, side)) in folds {
            board.seams.insert(
                from,
                Crossing::Neighbour {
                    cell,
                    side,
                    mirrored: false,
                },
            );
        }
        board.irregular.extend(map);
        // On an infinite tiling, the origin must be the first cell to get an id.
        board.at_place(Place::default());
        Ok(board)
    }

    fn patch(&self) -> Option<&Patch> {
        if let BoardKind::Patch(patch) = &self.kind {
            Some(patch)
        } else {
            None
        }
    }

    fn patch_mut(&mut self) -> Option<&mut Patch> {
        if let BoardKind::Patch(patch) = &mut self.kind {
            Some(patch)
        } else {
            None
        }
    }

    fn mark_irregular(&mut self, cell: CellId) {
        if self.is_infinite() {
            self.irregular.extend(self.place(cell).map(Area::of));
        }
    }

    /// The side of the neighbouring cell that leads back across this one.
    fn opposite_side(&mut self, (cell, side): SideOf) -> Option<SideOf> {
        match self.cross_unwalled(cell, side) {
            Crossing::Neighbour {
                cell: next,
                side: back,
                ..
            } if !self.is_one_way(cell, side) => Some((next, back)),
            _ => None,
        }
    }

    /// Puts a thin wall on a side, and on the neighbour's side that faces it.
    pub fn add_thin_wall(&mut self, side: SideOf) {
        for side in self.opposite_side(side).into_iter().chain([side]) {
            self.thin_walls.insert(side);
            self.mark_irregular(side.0);
        }
    }

    /// Joins two sides. Their previous neighbours get walls, so that every crossing still has a way
    /// back.
    pub fn glue(&mut self, a: SideOf, b: SideOf, mirrored: bool) {
        for lost in [self.opposite_side(a), self.opposite_side(b)]
            .into_iter()
            .flatten()
        {
            self.seams.insert(lost, Crossing::Wall);
            self.mark_irregular(lost.0);
        }
        for (from, (cell, side)) in [(a, b), (b, a)] {
            self.seams.insert(
                from,
                Crossing::Neighbour {
                    cell,
                    side,
                    mirrored,
                },
            );
            self.thin_walls.remove(&from);
            self.mark_irregular(from.0);
        }
    }
}

impl Topology for Board {
    fn sides(&self, cell: CellId) -> u32 {
        match &self.kind {
            BoardKind::Patch(patch) => patch.tiling.sides(patch.tile(cell)),
            BoardKind::Graph(graph) => graph.sides(cell),
            BoardKind::Regular(regular) => regular.p,
        }
    }

    fn cross(&mut self, cell: CellId, side: Side) -> Crossing {
        if self.thin_walls.contains(&(cell, side)) {
            Crossing::Wall
        } else {
            self.cross_unwalled(cell, side)
        }
    }

    fn cross_unwalled(&mut self, cell: CellId, side: Side) -> Crossing {
        if let Some(seam) = self.seams.get(&(cell, side)) {
            return *seam;
        }
        match &mut self.kind {
            BoardKind::Patch(patch) => patch.cross(cell, side),
            BoardKind::Graph(graph) => graph.cross(cell, side),
            BoardKind::Regular(regular) => {
                let (cell, side) = regular.cross((cell, side));
                Crossing::Neighbour {
                    cell,
                    side,
                    mirrored: false,
                }
            }
        }
    }

    fn has_thin_walls(&self) -> bool {
        !self.thin_walls.is_empty()
    }

    fn is_one_way(&self, cell: CellId, side: Side) -> bool {
        matches!(&self.kind, BoardKind::Graph(graph) if graph.is_one_way(cell))
            && !self.seams.contains_key(&(cell, side))
    }

    fn is_symmetric(&self) -> bool {
        !matches!(&self.kind, BoardKind::Graph(graph) if !graph.is_symmetric)
    }

    fn heading(&self, cell: CellId, side: Side) -> Option<&'static str> {
        self.patch()
            .and_then(|patch| patch.tiling.heading(patch.tile(cell), side))
    }

    fn row_col(&self, cell: CellId) -> Option<RowCol> {
        self.patch()?.row_col(cell)
    }

    fn at_row_col(&mut self, at: RowCol) -> Option<CellId> {
        let patch = self.patch_mut()?;
        patch
            .mapped(at)
            .or_else(|| patch.at_place(patch.place_of(at)?))
    }

    fn place(&self, cell: CellId) -> Option<Place> {
        self.patch()?.place(cell)
    }

    fn at_place(&mut self, place: Place) -> Option<CellId> {
        self.patch_mut()?.at_place(place)
    }

    fn map_id_count(&self) -> usize {
        match &self.kind {
            BoardKind::Patch(patch) => patch.slots as usize,
            BoardKind::Graph(graph) => graph.len() as usize,
            BoardKind::Regular(regular) if regular.is_solid() => regular.len(),
            BoardKind::Regular(_) => 0,
        }
    }

    fn is_mapped(&self, cell: CellId) -> bool {
        self.patch()
            .map_or(cell.index() < self.map_id_count(), |patch| {
                patch.is_mapped(cell)
            })
    }

    fn is_infinite(&self) -> bool {
        self.patch()
            .map_or(self.map_id_count() == 0, |patch| patch.explored.is_some())
    }

    fn line(&self, line: Line) -> Vec<CellId> {
        let Some(patch) = self.patch() else {
            return Vec::new();
        };
        match line {
            Line::Row(row) => patch.cells_of_row(row).collect(),
            Line::Column(col) => (0..patch.height())
                .filter_map(|row| patch.mapped(RowCol { row, col }))
                .collect(),
        }
    }

    fn far_corner(&self) -> Option<RowCol> {
        let patch = self.patch().filter(|patch| patch.slots > 0)?;
        Some(RowCol {
            row: patch.height(),
            col: patch.width.into(),
        })
    }

    fn compare(&self, a: CellId, b: CellId) -> Ordering {
        match &self.kind {
            BoardKind::Patch(patch) if patch.explored.is_some() => {
                let key = |cell| {
                    patch
                        .place(cell)
                        .map(|place| (std::cmp::Reverse(place.y), place.x, place.tile))
                };
                key(a).cmp(&key(b))
            }
            BoardKind::Regular(regular) => regular.compare(a, b),
            _ => a.cmp(&b),
        }
    }

    fn sort(&self, cells: &mut Vec<CellId>) {
        match self.patch() {
            // A large share of the explored cells is in the list, so reading the pages in order is
            // faster than sorting.
            Some(Patch {
                explored: Some(beyond),
                slots: 0,
                ..
            }) if cells.len() > beyond.len() / 32 => {
                let mut is_wanted = vec![false; beyond.len()];
                for cell in cells.drain(..) {
                    is_wanted[cell.index()] = true;
                }
                beyond.in_reading_order(|number| {
                    if is_wanted[number as usize] {
                        cells.push(CellId(number));
                    }
                });
            }
            _ => cells.sort_unstable_by(|&a, &b| self.compare(a, b)),
        }
    }

    fn max_sides(&self) -> u32 {
        let max = match &self.kind {
            BoardKind::Patch(patch) => (0..patch.tiling.tiles())
                .map(|tile| patch.tiling.sides(tile))
                .max(),
            BoardKind::Graph(graph) => (0..graph.len()).map(|cell| graph.sides(CellId(cell))).max(),
            BoardKind::Regular(regular) => Some(regular.p),
        };
        max.unwrap_or(0)
    }

    fn is_coordinate_limit(&self, cell: CellId, side: Side) -> bool {
        self.is_infinite()
            && self
                .patch()
                .is_some_and(|patch| patch.tiling.touches(patch.tile(cell), side))
    }

    fn tiling(&self) -> Option<&Tiling> {
        self.patch().map(|patch| &patch.tiling)
    }

    fn regular(&self) -> Option<&Regular> {
        if let BoardKind::Regular(regular) = &self.kind {
            Some(regular)
        } else {
            None
        }
    }

    fn max_cells_at_corner(&self) -> usize {
        if let BoardKind::Graph(_) = self.kind {
            0
        } else {
            4 * MAX_ORDER as usize
        }
    }

    fn direct_distance(&mut self, a: CellId, b: CellId, room: usize) -> Option<u128> {
        match &mut self.kind {
            _ if !self.seams.is_empty() => None,
            BoardKind::Patch(patch) => patch.distance(a, b),
            BoardKind::Regular(regular) if !regular.is_solid() => {
                regular.distance(a, b, room).map(u128::from)
            }
            _ => None,
        }
    }

    fn grid(&self) -> Option<Grid> {
        let mut grid = self.patch()?.grid()?;
        for &(cell, side) in self.seams.keys().chain(&self.thin_walls) {
            grid.exclude(cell, side);
        }
        Some(grid)
    }

    fn irregular(&self) -> &[Area] {
        &self.irregular
    }

    fn explored(&self) -> usize {
        match &self.kind {
            BoardKind::Patch(patch) => patch.explored.as_ref().map_or(0, |beyond| beyond.len()),
            BoardKind::Regular(regular) if !regular.is_solid() => regular.len(),
            _ => 0,
        }
    }

    fn truncate_explored(&mut self, keep: usize) {
        match &mut self.kind {
            BoardKind::Patch(patch) => patch
                .explored
                .iter_mut()
                .for_each(|beyond| beyond.truncate(keep)),
            BoardKind::Regular(regular) if !regular.is_solid() => regular.truncate(keep),
            _ => {}
        }
    }

    fn bytes(&self) -> usize {
        let topology = match &self.kind {
            BoardKind::Patch(patch) => patch.bytes(),
            BoardKind::Graph(graph) => graph.bytes,
            BoardKind::Regular(regular) => regular.bytes(),
        };
        let seams = self.seams.capacity() * size_of::<(SideOf, Crossing)>();
        topology
            + seams
            + self.thin_walls.capacity() * size_of::<SideOf>()
            + size_of_val(&self.irregular[..])
    }
}
