//! A world made of a patch, a graph or a regular tiling, with seams and thin walls laid over it.

use super::{
    Area, CellId, Crossing, Edge, Graph, Grid, Line, MAX_ORDER, NetFlaw, Patch, Place, Regular,
    RowCol, Side, Terrain, Tiling, cube,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Ordering;

pub(crate) type SideOf = (CellId, Side);

enum Topology {
    Patch(Box<Patch>),
    Graph(Graph),
    Regular(Regular),
}

pub(crate) struct Board {
    topology: Topology,
    /// Sides that do not lead where the topology says.
    seams: FxHashMap<SideOf, Crossing>,
    thin_walls: FxHashSet<SideOf>,
    irregular: Vec<Area>,
}

impl Board {
    fn new(topology: Topology) -> Board {
        Board {
            topology,
            seams: FxHashMap::default(),
            thin_walls: FxHashSet::default(),
            irregular: Vec::new(),
        }
    }

    pub fn of_graph(graph: Graph) -> Board {
        Board::new(Topology::Graph(graph))
    }

    pub fn of_regular(regular: Regular) -> Board {
        Board::new(Topology::Regular(regular))
    }

    pub fn of_patch(patch: Patch) -> Result<Board, NetFlaw> {
        let folds = if patch.edge == Edge::Cube {
            cube::fold(&patch)?
        } else {
            Vec::new()
        };
        let map = if patch.beyond.is_some() {
            patch.area()
        } else {
            None
        };
        let mut board = Board::new(Topology::Patch(Box::new(patch)));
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
        // On an endless tiling, the first cell is the origin.
        board.at_place(Place::default());
        Ok(board)
    }

    fn patch(&self) -> Option<&Patch> {
        if let Topology::Patch(patch) = &self.topology {
            Some(patch)
        } else {
            None
        }
    }

    fn patch_mut(&mut self) -> Option<&mut Patch> {
        if let Topology::Patch(patch) = &mut self.topology {
            Some(patch)
        } else {
            None
        }
    }

    fn note_irregular(&mut self, cell: CellId) {
        if self.is_endless() {
            self.irregular.extend(self.place(cell).map(Area::of));
        }
    }

    /// The side that leads back from behind this one.
    fn facing(&mut self, (cell, side): SideOf) -> Option<SideOf> {
        match self.cross_unwalled(cell, side) {
            Crossing::Neighbour {
                cell: next,
                side: back,
                ..
            } if !self.is_one_way(cell, side) => Some((next, back)),
            _ => None,
        }
    }

    /// Puts a thin wall on a side, and on the side that faces it.
    pub fn wall(&mut self, side: SideOf) {
        for side in self.facing(side).into_iter().chain([side]) {
            self.thin_walls.insert(side);
            self.note_irregular(side.0);
        }
    }

    /// Joins two sides. Sides that they were joined to before become walls, so that seams still
    /// pair up.
    pub fn glue(&mut self, a: SideOf, b: SideOf, mirrored: bool) {
        for lost in [self.facing(a), self.facing(b)].into_iter().flatten() {
            self.seams.insert(lost, Crossing::Wall);
            self.note_irregular(lost.0);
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
            self.note_irregular(from.0);
        }
    }
}

impl Terrain for Board {
    fn sides(&self, cell: CellId) -> u32 {
        match &self.topology {
            Topology::Patch(patch) => patch.tiling.sides(patch.tile(cell)),
            Topology::Graph(graph) => graph.sides(cell),
            Topology::Regular(regular) => regular.p,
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
        match &mut self.topology {
            Topology::Patch(patch) => patch.cross(cell, side),
            Topology::Graph(graph) => graph.cross(cell, side),
            Topology::Regular(regular) => {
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
        matches!(&self.topology, Topology::Graph(graph) if graph.is_one_way(cell))
            && !self.seams.contains_key(&(cell, side))
    }

    fn is_symmetric(&self) -> bool {
        !matches!(&self.topology, Topology::Graph(graph) if !graph.is_symmetric)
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

    fn mapped_numbers(&self) -> usize {
        match &self.topology {
            Topology::Patch(patch) => patch.slots as usize,
            Topology::Graph(graph) => graph.len() as usize,
            Topology::Regular(regular) if regular.is_solid() => regular.len(),
            Topology::Regular(_) => 0,
        }
    }

    fn is_mapped(&self, cell: CellId) -> bool {
        self.patch()
            .map_or(cell.index() < self.mapped_numbers(), |patch| {
                patch.is_mapped(cell)
            })
    }

    fn is_endless(&self) -> bool {
        self.patch()
            .map_or(self.mapped_numbers() == 0, |patch| patch.beyond.is_some())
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
        match &self.topology {
            Topology::Patch(patch) if patch.beyond.is_some() => {
                let key = |cell| {
                    patch
                        .place(cell)
                        .map(|place| (std::cmp::Reverse(place.y), place.x, place.tile))
                };
                key(a).cmp(&key(b))
            }
            Topology::Regular(regular) => regular.compare(a, b),
            _ => a.cmp(&b),
        }
    }

    fn sort(&self, cells: &mut Vec<CellId>) {
        match self.patch() {
            // Much of what was explored is wanted, so it is quicker to read the pages in order.
            Some(Patch {
                beyond: Some(beyond),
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

    fn most_sides(&self) -> u32 {
        let most = match &self.topology {
            Topology::Patch(patch) => (0..patch.tiling.tiles())
                .map(|tile| patch.tiling.sides(tile))
                .max(),
            Topology::Graph(graph) => (0..graph.len()).map(|cell| graph.sides(CellId(cell))).max(),
            Topology::Regular(regular) => Some(regular.p),
        };
        most.unwrap_or(0)
    }

    fn is_horizon(&self, cell: CellId, side: Side) -> bool {
        self.is_endless()
            && self
                .patch()
                .is_some_and(|patch| patch.tiling.touches(patch.tile(cell), side))
    }

    fn tiling(&self) -> Option<&Tiling> {
        self.patch().map(|patch| &patch.tiling)
    }

    fn regular(&self) -> Option<&Regular> {
        if let Topology::Regular(regular) = &self.topology {
            Some(regular)
        } else {
            None
        }
    }

    fn most_at_a_corner(&self) -> usize {
        if let Topology::Graph(_) = self.topology {
            0
        } else {
            4 * MAX_ORDER as usize
        }
    }

    fn direct_distance(&mut self, a: CellId, b: CellId, room: usize) -> Option<u128> {
        match &mut self.topology {
            _ if !self.seams.is_empty() => None,
            Topology::Patch(patch) => patch.distance(a, b),
            Topology::Regular(regular) if !regular.is_solid() => {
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
        match &self.topology {
            Topology::Patch(patch) => patch.beyond.as_ref().map_or(0, |beyond| beyond.len()),
            Topology::Regular(regular) if !regular.is_solid() => regular.len(),
            _ => 0,
        }
    }

    fn forget(&mut self, keep: usize) {
        match &mut self.topology {
            Topology::Patch(patch) => patch
                .beyond
                .iter_mut()
                .for_each(|beyond| beyond.truncate(keep)),
            Topology::Regular(regular) if !regular.is_solid() => regular.truncate(keep),
            _ => {}
        }
    }

    fn bytes(&self) -> usize {
        let topology = match &self.topology {
            Topology::Patch(patch) => patch.bytes(),
            Topology::Graph(graph) => graph.bytes,
            Topology::Regular(regular) => regular.bytes(),
        };
        let seams = self.seams.capacity() * size_of::<(SideOf, Crossing)>();
        topology
            + seams
            + self.thin_walls.capacity() * size_of::<SideOf>()
            + size_of_val(&self.irregular[..])
    }
}
