//! A world made of a field or a graph, with labels, seams and thin walls laid over it.

use super::tiling::{cross, dot, minus};
use super::{
    Area, CellId, Crossing, Edge, Field, Graph, Labels, Lattice, NetFlaw, Place, Point, RowCol, Side, Terrain, Tiling,
    World, cube,
};
use rustc_hash::FxHashMap;

pub(crate) type SideOf = (CellId, Side);

enum Shape {
    Field(Box<Field>),
    Graph(Graph),
}

pub(crate) struct Board {
    shape: Shape,
    pub labels: Labels,
    /// Sides that do not lead where the shape says.
    seams: FxHashMap<SideOf, Crossing>,
    irregular: Vec<Area>,
}

impl Board {
    pub fn of_graph(graph: Graph, labels: Labels) -> Board {
        Board { shape: Shape::Graph(graph), labels, seams: FxHashMap::default(), irregular: Vec::new() }
    }

    /// The least world there is: one cell, whose one side leads back to itself.
    pub fn single_cell() -> Board {
        Board::of_graph(Graph::single_cell(), Labels::default())
    }

    pub fn of_field(field: Field, labels: Labels) -> Result<Board, NetFlaw> {
        let folds = if field.edge == Edge::Cube { cube::fold(&field)? } else { Vec::new() };
        let seams =
            folds.into_iter().map(|(from, (cell, side))| (from, Crossing::Neighbour { cell, side, mirrored: false }));
        let irregular = field.beyond.as_ref().filter(|_| !labels.is_empty()).and_then(|_| field.area());
        Ok(Board {
            shape: Shape::Field(Box::new(field)),
            labels,
            seams: seams.collect(),
            irregular: Vec::from_iter(irregular),
        })
    }

    fn field(&self) -> Option<&Field> {
        if let Shape::Field(field) = &self.shape { Some(field) } else { None }
    }

    fn field_mut(&mut self) -> Option<&mut Field> {
        if let Shape::Field(field) = &mut self.shape { Some(field) } else { None }
    }

    fn set(&mut self, side: SideOf, crossing: Crossing) {
        self.seams.insert(side, crossing);
        if self.is_endless() {
            self.irregular.extend(self.place(side.0).map(Area::of));
        }
    }

    /// Puts a thin wall on a side, and on the side that faces it.
    pub fn wall(&mut self, (cell, side): SideOf) {
        if let Crossing::Neighbour { cell, side, .. } = self.cross(cell, side) {
            self.set((cell, side), Crossing::Wall);
        }
        self.set((cell, side), Crossing::Wall);
    }

    /// Joins two sides. Sides that they were joined to before become walls, so that seams still pair up.
    pub fn glue(&mut self, a: SideOf, b: SideOf, mirrored: bool) {
        self.wall(a);
        self.wall(b);
        for (from, (cell, side)) in [(a, b), (b, a)] {
            self.set(from, Crossing::Neighbour { cell, side, mirrored });
        }
    }

    /// Whether a straight run of sides goes to the right of one who faces them. Nothing if it is not straight.
    pub fn runs_rightwards(&self, run: &[SideOf]) -> Option<bool> {
        let tiling = self.tiling()?;
        let origin = self.place(run.first()?.0)?;
        let ends = |&(cell, side): &SideOf| -> Option<(Place, Point, Point)> {
            let place = self.place(cell)?.shifted(-i128::from(origin.x), -i128::from(origin.y))?;
            let near = place.x.abs().max(place.y.abs()) < 1 << 32;
            let mut corners = tiling.outline(place).chain(tiling.outline(place)).skip(side.0 as usize);
            near.then_some((place, corners.next()?, corners.next()?))
        };
        let mut heading: Option<(Point, bool)> = None;
        for pair in run.windows(2) {
            let ((place, from, to), (next_place, next_from, _)) = (ends(&pair[0])?, ends(&pair[1])?);
            let (side, shift) = (minus(to, from), minus(next_from, from));
            // Sides of hexagons in a row are not in line, but the cells touch.
            let mut neighbours = (0..tiling.sides(place.tile)).filter_map(|side| tiling.neighbour(place, Side(side)));
            let in_line = cross(side, shift) == 0 || neighbours.any(|(neighbour, _)| neighbour == next_place);
            let (first, _) = *heading.get_or_insert((shift, dot(side, shift) > 0));
            if !in_line || dot(side, shift) == 0 || cross(first, shift) != 0 || dot(first, shift) <= 0 {
                return None;
            }
        }
        heading.map(|(_, rightwards)| rightwards)
    }
}

impl World for Board {
    fn sides(&self, cell: CellId) -> u32 {
        match &self.shape {
            Shape::Field(field) => field.tiling.sides(field.tile(cell)),
            Shape::Graph(graph) => graph.sides(cell),
        }
    }

    fn cross(&mut self, cell: CellId, side: Side) -> Crossing {
        match (self.seams.get(&(cell, side)), &mut self.shape) {
            (Some(seam), _) => *seam,
            (None, Shape::Field(field)) => field.cross(cell, side),
            (None, Shape::Graph(graph)) => graph.cross(cell, side),
        }
    }

    fn label(&self, cell: CellId) -> &str {
        self.labels.text(cell)
    }

    fn position(&self, cell: CellId) -> Option<(i64, i64)> {
        self.place(cell).map(|place| (place.x, place.y))
    }

    fn heading(&self, cell: CellId, side: Side) -> Option<&'static str> {
        self.field().and_then(|field| field.tiling.heading(field.tile(cell), side))
    }

    fn cells(&self) -> Vec<CellId> {
        match &self.shape {
            Shape::Field(field) => field.cells().collect(),
            Shape::Graph(graph) => (0..graph.len()).map(CellId).collect(),
        }
    }
}

impl Terrain for Board {
    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn row_col(&self, cell: CellId) -> Option<RowCol> {
        self.field()?.row_col(cell)
    }

    fn at_row_col(&mut self, at: RowCol) -> Option<CellId> {
        let field = self.field_mut()?;
        field.at_place(field.place_of(at)?)
    }

    fn place(&self, cell: CellId) -> Option<Place> {
        self.field()?.place(cell)
    }

    fn at_place(&mut self, place: Place) -> Option<CellId> {
        self.field_mut()?.at_place(place)
    }

    fn line(&self, row: Option<i64>, col: Option<i64>) -> Vec<CellId> {
        match (self.field(), row, col) {
            (_, None, None) => self.cells(),
            (Some(field), Some(row), _) => field.cells_of_row(row).collect(),
            (Some(field), _, Some(col)) => {
                (0..field.height()).filter_map(|row| field.mapped(RowCol { row, col })).collect()
            }
            (None, ..) => Vec::new(),
        }
    }

    fn beyond(&self, wanted: &dyn Fn(CellId) -> bool) -> Vec<CellId> {
        let mut cells = Vec::new();
        if let Some(Field { beyond: Some(beyond), slots, .. }) = self.field() {
            beyond.in_reading_order(|number| cells.extend(Some(CellId(slots + number)).filter(|&cell| wanted(cell))));
        }
        cells
    }

    fn is_mapped(&self, cell: CellId) -> bool {
        self.field().is_none_or(|field| field.is_mapped(cell))
    }

    fn is_endless(&self) -> bool {
        self.field().is_some_and(|field| field.beyond.is_some())
    }

    fn mapped_numbers(&self) -> usize {
        match &self.shape {
            Shape::Field(field) => field.slots as usize,
            Shape::Graph(graph) => graph.len() as usize,
        }
    }

    fn most_sides(&self) -> u32 {
        let most = match &self.shape {
            Shape::Field(field) => (0..field.tiling.tiles()).map(|tile| field.tiling.sides(tile)).max(),
            Shape::Graph(graph) => (0..graph.len()).map(|cell| graph.sides(CellId(cell))).max(),
        };
        most.unwrap_or(0)
    }

    fn is_horizon(&self, cell: CellId, side: Side) -> bool {
        self.is_endless() && self.field().is_some_and(|field| field.tiling.touches(field.tile(cell), side))
    }

    fn tiling(&self) -> Option<&Tiling> {
        self.field().map(|field| &field.tiling)
    }

    fn lattice(&mut self, cell: CellId) -> Option<Lattice<'_>> {
        let is_bare = self.seams.is_empty();
        let field = self.field_mut().filter(|field| is_bare && field.slots == 0)?;
        Lattice::new(&field.tiling, field.beyond.as_mut()?, cell)
    }

    fn irregular(&self) -> &[Area] {
        &self.irregular
    }

    fn explored(&self) -> usize {
        self.field().and_then(|field| field.beyond.as_ref()).map_or(0, |beyond| beyond.len())
    }

    fn forget(&mut self, keep: usize) {
        if let Some(beyond) = self.field_mut().and_then(|field| field.beyond.as_mut()) {
            beyond.truncate(keep);
        }
    }

    fn bytes(&self) -> usize {
        let beyond = self.field().and_then(|field| field.beyond.as_ref()).map_or(0, |beyond| beyond.bytes());
        beyond + self.seams.capacity() * size_of::<(SideOf, Crossing)>() + size_of_val(&self.irregular[..])
    }
}
