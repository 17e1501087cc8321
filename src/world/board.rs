//! A world made of a field, a graph or a regular tiling, with seams and thin walls laid over it.

use super::tiling::{cross, dot, minus};
use super::{
    Area, CellId, Crossing, Edge, Field, Graph, Grid, Line, MOST_ORDER, NetFlaw, Place, Point,
    Regular, RowCol, Side, Terrain, Tiling, cube,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Ordering;

pub(crate) type SideOf = (CellId, Side);

enum Shape {
    Field(Box<Field>),
    Graph(Graph),
    Regular(Regular),
}

pub(crate) struct Board {
    shape: Shape,
    /// Sides that do not lead where the shape says.
    seams: FxHashMap<SideOf, Crossing>,
    thin_walls: FxHashSet<SideOf>,
    irregular: Vec<Area>,
}

impl Board {
    fn new(shape: Shape) -> Board {
        Board {
            shape,
            seams: FxHashMap::default(),
            thin_walls: FxHashSet::default(),
            irregular: Vec::new(),
        }
    }

    pub fn of_graph(graph: Graph) -> Board {
        Board::new(Shape::Graph(graph))
    }

    pub fn of_regular(regular: Regular) -> Board {
        Board::new(Shape::Regular(regular))
    }

    pub fn of_field(field: Field) -> Result<Board, NetFlaw> {
        let folds = if field.edge == Edge::Cube {
            cube::fold(&field)?
        } else {
            Vec::new()
        };
        let map = if field.beyond.is_some() {
            field.area()
        } else {
            None
        };
        let mut board = Board::new(Shape::Field(Box::new(field)));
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

    fn field(&self) -> Option<&Field> {
        if let Shape::Field(field) = &self.shape {
            Some(field)
        } else {
            None
        }
    }

    fn field_mut(&mut self) -> Option<&mut Field> {
        if let Shape::Field(field) = &mut self.shape {
            Some(field)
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

    /// Whether a straight run of sides goes to the right of one who faces them. Nothing if it is
    /// not straight.
    pub fn runs_rightwards(&self, run: &[SideOf]) -> Option<bool> {
        let tiling = self.tiling()?;
        let origin = self.place(run.first()?.0)?;
        let ends = |&(cell, side): &SideOf| -> Option<(Place, Point, Point)> {
            let place = self
                .place(cell)?
                .shifted(-i128::from(origin.x), -i128::from(origin.y))?;
            let near = place.x.abs().max(place.y.abs()) < 1 << 32;
            let mut corners = tiling
                .outline(place)
                .chain(tiling.outline(place))
                .skip(side.0 as usize);
            near.then_some((place, corners.next()?, corners.next()?))
        };
        let mut heading: Option<(Point, bool)> = None;
        for pair in run.windows(2) {
            let ((place, from, to), (next_place, next_from, _)) =
                (ends(&pair[0])?, ends(&pair[1])?);
            let (side, shift) = (minus(to, from), minus(next_from, from));
            // Sides of hexagons in a row are not in line, but the cells touch.
            let mut neighbours = (0..tiling.sides(place.tile))
                .filter_map(|side| tiling.neighbour(place, Side(side)));
            let in_line =
                cross(side, shift) == 0 || neighbours.any(|(neighbour, _)| neighbour == next_place);
            let (first, _) = *heading.get_or_insert((shift, dot(side, shift) > 0));
            if !in_line
                || dot(side, shift) == 0
                || cross(first, shift) != 0
                || dot(first, shift) <= 0
            {
                return None;
            }
        }
        heading.map(|(_, rightwards)| rightwards)
    }
}

impl Terrain for Board {
    fn sides(&self, cell: CellId) -> u32 {
        match &self.shape {
            Shape::Field(field) => field.tiling.sides(field.tile(cell)),
            Shape::Graph(graph) => graph.sides(cell),
            Shape::Regular(regular) => regular.p,
        }
    }

    fn cross(&mut self, cell: CellId, side: Side) -> Crossing {
        if self.thin_walls.contains(&(cell, side)) {
            Crossing::Wall
        } else {
            self.cross_unwalled(cell, side)
        }
    }

    #[inline]
    fn cross_unwalled(&mut self, cell: CellId, side: Side) -> Crossing {
        if let Some(seam) = self.seams.get(&(cell, side)) {
            return *seam;
        }
        match &mut self.shape {
            Shape::Field(field) => field.cross(cell, side),
            Shape::Graph(graph) => graph.cross(cell, side),
            Shape::Regular(regular) => {
                let (cell, side) = regular.cross((cell, side));
                Crossing::Neighbour {
                    cell,
                    side,
                    mirrored: false,
                }
            }
        }
    }

    fn is_one_way(&self, cell: CellId, side: Side) -> bool {
        matches!(&self.shape, Shape::Graph(graph) if graph.is_one_way(cell))
            && !self.seams.contains_key(&(cell, side))
    }

    fn is_symmetric(&self) -> bool {
        !matches!(&self.shape, Shape::Graph(graph) if !graph.is_symmetric)
    }

    fn heading(&self, cell: CellId, side: Side) -> Option<&'static str> {
        self.field()
            .and_then(|field| field.tiling.heading(field.tile(cell), side))
    }

    fn row_col(&self, cell: CellId) -> Option<RowCol> {
        self.field()?.row_col(cell)
    }

    fn at_row_col(&mut self, at: RowCol) -> Option<CellId> {
        let field = self.field_mut()?;
        field
            .mapped(at)
            .or_else(|| field.at_place(field.place_of(at)?))
    }

    fn place(&self, cell: CellId) -> Option<Place> {
        self.field()?.place(cell)
    }

    fn at_place(&mut self, place: Place) -> Option<CellId> {
        self.field_mut()?.at_place(place)
    }

    fn mapped_numbers(&self) -> usize {
        match &self.shape {
            Shape::Field(field) => field.slots as usize,
            Shape::Graph(graph) => graph.len() as usize,
            Shape::Regular(regular) if regular.is_solid() => regular.len(),
            Shape::Regular(_) => 0,
        }
    }

    fn is_mapped(&self, cell: CellId) -> bool {
        self.field()
            .map_or(cell.index() < self.mapped_numbers(), |field| {
                field.is_mapped(cell)
            })
    }

    fn is_endless(&self) -> bool {
        self.field()
            .map_or(self.mapped_numbers() == 0, |field| field.beyond.is_some())
    }

    fn line(&self, line: Line) -> Vec<CellId> {
        let Some(field) = self.field() else {
            return Vec::new();
        };
        match line {
            Line::Row(row) => field.cells_of_row(row).collect(),
            Line::Column(col) => (0..field.height())
                .filter_map(|row| field.mapped(RowCol { row, col }))
                .collect(),
        }
    }

    fn far_corner(&self) -> Option<RowCol> {
        let field = self.field().filter(|field| field.slots > 0)?;
        Some(RowCol {
            row: field.height(),
            col: field.width.into(),
        })
    }

    fn compare(&self, a: CellId, b: CellId) -> Ordering {
        match &self.shape {
            Shape::Field(field) if field.beyond.is_some() => {
                let key = |cell| {
                    field
                        .place(cell)
                        .map(|place| (std::cmp::Reverse(place.y), place.x, place.tile))
                };
                key(a).cmp(&key(b))
            }
            Shape::Regular(regular) => regular.compare(a, b),
            _ => a.cmp(&b),
        }
    }

    fn sort(&self, cells: &mut Vec<CellId>) {
        match self.field() {
            // Much of what was explored is wanted, so it is quicker to read the pages in order.
            Some(Field {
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
        let most = match &self.shape {
            Shape::Field(field) => (0..field.tiling.tiles())
                .map(|tile| field.tiling.sides(tile))
                .max(),
            Shape::Graph(graph) => (0..graph.len()).map(|cell| graph.sides(CellId(cell))).max(),
            Shape::Regular(regular) => Some(regular.p),
        };
        most.unwrap_or(0)
    }

    fn is_horizon(&self, cell: CellId, side: Side) -> bool {
        self.is_endless()
            && self
                .field()
                .is_some_and(|field| field.tiling.touches(field.tile(cell), side))
    }

    fn tiling(&self) -> Option<&Tiling> {
        self.field().map(|field| &field.tiling)
    }

    fn regular(&self) -> Option<&Regular> {
        if let Shape::Regular(regular) = &self.shape {
            Some(regular)
        } else {
            None
        }
    }

    fn most_at_a_corner(&self) -> usize {
        if let Shape::Graph(_) = self.shape {
            0
        } else {
            4 * MOST_ORDER as usize
        }
    }

    fn direct_distance(&mut self, a: CellId, b: CellId, room: usize) -> Option<u128> {
        match &mut self.shape {
            _ if !self.seams.is_empty() => None,
            Shape::Field(field) => field.distance(a, b),
            Shape::Regular(regular) if !regular.is_solid() => {
                regular.distance(a, b, room).map(u128::from)
            }
            _ => None,
        }
    }

    fn grid(&self) -> Option<Grid> {
        let mut grid = self.field()?.grid()?;
        for &(cell, side) in self.seams.keys().chain(&self.thin_walls) {
            grid.exclude(cell, side);
        }
        Some(grid)
    }

    fn irregular(&self) -> &[Area] {
        &self.irregular
    }

    fn explored(&self) -> usize {
        match &self.shape {
            Shape::Field(field) => field.beyond.as_ref().map_or(0, |beyond| beyond.len()),
            Shape::Regular(regular) if !regular.is_solid() => regular.len(),
            _ => 0,
        }
    }

    fn forget(&mut self, keep: usize) {
        match &mut self.shape {
            Shape::Field(field) => field
                .beyond
                .iter_mut()
                .for_each(|beyond| beyond.truncate(keep)),
            Shape::Regular(regular) if !regular.is_solid() => regular.truncate(keep),
            _ => {}
        }
    }

    fn bytes(&self) -> usize {
        let shape = match &self.shape {
            Shape::Field(field) => field.bytes(),
            Shape::Graph(graph) => graph.bytes,
            Shape::Regular(regular) => regular.bytes(),
        };
        let seams = self.seams.capacity() * size_of::<(SideOf, Crossing)>();
        shape
            + seams
            + self.thin_walls.capacity() * size_of::<SideOf>()
            + size_of_val(&self.irregular[..])
    }
}
