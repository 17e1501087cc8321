//! Fast steps and neighbour queries on a `Topology`.
//!
//! A step is tried on the rectangle fast path (`Grid`), then in the pages of an infinite tiling
//! (`Pages`), then in the cache of earlier steps (`StepCache`). Only if all three miss is the
//! topology asked.

use super::Pose;
use super::pages::Pages;
use crate::world::{self, COMPASS, CellId, Crossing, Grid, Regular, RowCol, Side, Topology};
use rustc_hash::FxHashMap;
use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

const MAX_RING_CACHE_ENTRIES: usize = 1 << 20;

/// A cache of the cells that touch each cell.
#[derive(Default)]
struct RingCache {
    /// Each cell's range in `cells`.
    ranges: FxHashMap<CellId, (u32, u32)>,
    cells: Vec<CellId>,
}

/// A clone starts empty, because cell ids may be reassigned before it is used.
impl Clone for RingCache {
    fn clone(&self) -> RingCache {
        RingCache::default()
    }
}

/// The pose after `forward`, ignoring solid cells, or else the wall or void behind the side.
pub(crate) type StepResult = Result<Pose, Crossing>;

/// Sees each step from a pose, and may replace its result.
pub(crate) type StepHook = Rc<dyn Fn(&dyn Topology, Pose, StepResult) -> StepResult>;

#[derive(Clone)]
pub(crate) struct Geometry {
    topology: Rc<RefCell<dyn Topology>>,
    /// The most memory that one step can allocate in the topology, or 0 if that is negligible.
    pub max_bytes_per_step: usize,
    grid: Grid,
    pages: Pages,
    links: StepCache,
    hook: Option<StepHook>,
    /// `None` while seams can still change.
    rings: Option<RingCache>,
    /// The number of sides of each cell, if all have the same number.
    uniform_sides: Option<u32>,
    has_upright_squares: bool,
    /// The topology's far corner, cached.
    pub far_corner: Option<RowCol>,
    /// The side for each compass point, if that is the same in all cells.
    compass: [Option<Side>; COMPASS.len()],
}

impl Geometry {
    /// Creates a geometry without caches. Call [`Geometry::enable_caches`] once the seams are
    /// final.
    pub(super) fn new(topology: Rc<RefCell<dyn Topology>>) -> Geometry {
        let max_bytes_per_step = topology
            .borrow()
            .regular()
            .map_or(0, Regular::max_bytes_per_step);
        Geometry {
            topology,
            max_bytes_per_step,
            grid: Grid::default(),
            pages: Pages::default(),
            links: StepCache::default(),
            hook: None,
            rings: None,
            uniform_sides: None,
            has_upright_squares: false,
            far_corner: None,
            compass: Default::default(),
        }
    }

    /// Sets up the fast paths and caches. No seam may change afterwards.
    pub fn enable_caches(&mut self) {
        let topology = self.topology.borrow();
        let grid = topology.grid();
        let linked = match grid {
            Some(_) => DEFAULT_CACHED_CELLS,
            None => DEFAULT_CACHED_CELLS.max(topology.map_id_count()),
        };
        self.grid = grid.unwrap_or_default();
        self.pages = Pages::of(&*topology);
        self.links = StepCache::new(linked, topology.max_sides());
        self.rings = Some(RingCache::default());
        self.far_corner = topology.far_corner();
        let has_one_tile = topology.tiling().is_some_and(|tiling| tiling.tiles() == 1);
        if has_one_tile || topology.regular().is_some() {
            self.uniform_sides = Some(topology.max_sides());
        }
        if has_one_tile {
            self.compass = COMPASS.map(|name| topology.side_named(CellId(0), name));
            let is_upright = |side: u32| self.compass[2 * side as usize] == Some(Side(side));
            self.has_upright_squares = self.uniform_sides == Some(4) && (0..4).all(is_upright);
        }
    }

    /// Passes every later step through `hook`. This disables the fast paths, which would bypass it.
    pub fn intercept_steps(&mut self, hook: StepHook) {
        (self.grid, self.pages, self.links) = Default::default();
        self.hook = Some(hook);
    }

    /// Frees the ids of the cells explored after the first `explored`. Those cells must have no
    /// marks, labels or walls.
    pub fn truncate_explored(&mut self, explored: usize) {
        if self.topology().explored() > explored {
            self.topology_mut().truncate_explored(explored);
            self.pages.clear();
            self.links.clear();
            if let Some(rings) = &mut self.rings {
                *rings = RingCache::default();
            }
        }
    }

    pub fn topology(&self) -> Ref<'_, dyn Topology + 'static> {
        self.topology.borrow()
    }

    pub fn topology_mut(&self) -> RefMut<'_, dyn Topology + 'static> {
        self.topology.borrow_mut()
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn sides(&self, cell: CellId) -> u32 {
        self.uniform_sides
            .unwrap_or_else(|| self.topology().sides(cell))
    }

    /// Whether the sides of all cells face north, east, south and west, in this order.
    pub fn has_upright_squares(&self) -> bool {
        self.has_upright_squares
    }

    /// The side that faces this point of the [`COMPASS`], if it is the same in all cells.
    pub fn uniform_side_towards(&self, point: usize) -> Option<Side> {
        *self.compass.get(point)?
    }

    /// The side of `cell` that faces this point of the [`COMPASS`].
    pub fn side_towards(&self, cell: CellId, point: usize) -> Option<Side> {
        self.compass[point].or_else(|| self.topology().side_named(cell, COMPASS[point]))
    }

    pub fn row_col(&self, cell: CellId) -> Option<RowCol> {
        self.grid
            .row_col(cell)
            .or_else(|| self.topology().row_col(cell))
    }

    /// The `x` and `y` of `cell`, if they are known without asking the topology.
    pub fn cached_position(&self, cell: CellId) -> Option<(i64, i64)> {
        match self.grid.row_col(cell) {
            Some(at) => Some((at.col, -at.row)),
            None => self.pages.position(cell),
        }
    }

    pub fn position(&self, cell: CellId) -> Option<(i64, i64)> {
        self.cached_position(cell)
            .or_else(|| self.topology().place(cell).map(|place| (place.x, place.y)))
    }

    /// The cell behind `side`, if a fast path knows it. The walker then still faces the same side.
    #[inline(always)]
    pub fn straight_step(&self, cell: CellId, side: Side) -> Option<CellId> {
        self.grid.step(cell, side).or_else(|| {
            // This is not rare. The hint only keeps the code out of the grid's fast path.
            std::hint::cold_path();
            self.pages.step(cell, side)
        })
    }

    /// The pose after `forward`, ignoring solid cells, if it is known without asking the topology.
    #[inline(always)]
    pub fn cached_step(&self, from: Pose) -> Option<Pose> {
        match self.straight_step(from.cell, from.side) {
            Some(cell) => Some(Pose { cell, ..from }),
            None => self.links.get(from),
        }
    }

    #[inline(always)]
    pub fn step(&mut self, from: Pose) -> StepResult {
        match self.cached_step(from) {
            Some(to) => Ok(to),
            None => self.step_slow(from),
        }
    }

    #[inline(never)]
    fn step_slow(&mut self, from: Pose) -> StepResult {
        let result = self.cross_and_cache(from);
        match &self.hook {
            Some(hook) => hook(&*self.topology(), from, result),
            None => result,
        }
    }

    fn cross_and_cache(&mut self, from: Pose) -> StepResult {
        let crossing = self.topology_mut().cross(from.cell, from.side);
        let Crossing::Neighbour {
            cell,
            side,
            mirrored,
        } = crossing
        else {
            return Err(crossing);
        };
        let sides = self.sides(cell);
        let to = Pose {
            cell,
            side: side.flipped(sides),
            sides,
            mirrored: from.mirrored != mirrored,
        };
        let topology = self.topology.borrow();
        if !self.pages.insert(from.cell, from.side, cell, &*topology) {
            self.links.insert(from, to);
        }
        Ok(to)
    }

    /// The pose of a walker on `cell`. It faces side 0 if the cell has no such `side`.
    pub fn pose(&self, cell: CellId, side: Side) -> Pose {
        let sides = self.sides(cell);
        Pose {
            cell,
            side: if side.0 < sides { side } else { Side(0) },
            sides,
            mirrored: false,
        }
    }

    /// Adds the cells across the sides of `cell` to `cells`.
    pub(super) fn push_around(&mut self, cell: CellId, cells: &mut Vec<CellId>) {
        if let Some(around) = self.grid.around(cell) {
            return cells.extend_from_slice(&around);
        }
        let pose = self.pose(cell, Side(0));
        for side in (0..pose.sides).map(Side) {
            if let Ok(to) = self.step(Pose { side, ..pose }) {
                cells.push(to.cell);
            }
        }
    }

    /// Adds the cells that share a side or a corner with `cell` to `cells`.
    pub(super) fn push_touching(&mut self, cell: CellId, cells: &mut Vec<CellId>) {
        match self.grid.ring(cell) {
            Some(ring) => cells.extend_from_slice(&ring),
            None => self.push_touching_slow(cell, cells),
        }
    }

    /// The square across the corner between `side` and the next side clockwise, if both ways around
    /// the corner lead there and neither turns the walker.
    pub fn straight_diagonal(&mut self, cell: CellId, side: Side) -> Option<CellId> {
        let next = Side((side.0 + 1) % 4);
        let one_way = self.unturned_step(cell, side)?;
        let other_way = self.unturned_step(cell, next)?;
        let corner = self.unturned_step(one_way, next)?;
        (self.unturned_step(other_way, side)? == corner).then_some(corner)
    }

    /// The cell that a step on squares leads to, if the step neither turns nor mirrors the walker.
    #[inline(always)]
    fn unturned_step(&mut self, cell: CellId, side: Side) -> Option<CellId> {
        let from = Pose {
            cell,
            side,
            sides: 4,
            mirrored: false,
        };
        let to = self.step(from).ok()?;
        (Pose { cell, ..to } == from).then_some(to.cell)
    }

    /// The sides of a square that face north, east, south and west.
    pub fn square_sides(&self, cell: CellId) -> Option<[Side; 4]> {
        if self.has_upright_squares {
            return Some([0, 1, 2, 3].map(Side));
        }
        let [north, east, south, west] = [0, 2, 4, 6].map(|point| self.side_towards(cell, point));
        (self.sides(cell) == 4).then_some([north?, east?, south?, west?])
    }

    fn ring_on_pages(&mut self, cell: CellId) -> Option<[CellId; 8]> {
        if self.uniform_sides != Some(4) || !self.pages.is_regular(cell, &*self.topology.borrow()) {
            return None;
        }
        let mut ring = [cell; 8];
        for (side, pair) in (0..4).zip(ring.as_chunks_mut().0) {
            let beside = self.step(self.pose(cell, Side(side))).ok()?.cell;
            let corner = self
                .step(self.pose(beside, Side((side + 1) % 4)))
                .ok()?
                .cell;
            *pair = [beside, corner];
        }
        Some(ring)
    }

    fn push_touching_slow(&mut self, cell: CellId, cells: &mut Vec<CellId>) {
        if let Some(ring) = self.ring_on_pages(cell) {
            return cells.extend_from_slice(&ring);
        }
        if let Some(rings) = &self.rings
            && let Some(&(start, end)) = rings.ranges.get(&cell)
        {
            return cells.extend_from_slice(&rings.cells[start as usize..end as usize]);
        }
        let ring = world::touching(&mut *self.topology_mut(), cell);
        cells.extend_from_slice(&ring);
        if let Some(rings) = &mut self.rings
            && rings.cells.len() + rings.ranges.len() < MAX_RING_CACHE_ENTRIES
        {
            let start = rings.cells.len() as u32;
            rings.cells.extend(ring);
            rings.ranges.insert(cell, (start, rings.cells.len() as u32));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let rings = self.rings.as_ref().map_or(0, |rings| {
            let entry = size_of::<(CellId, (u32, u32))>();
            rings.ranges.capacity() * entry + size_of_val(&rings.cells[..])
        });
        self.topology().bytes() + self.pages.bytes() + self.links.bytes() + rings
    }
}

/// With more cells than this, steps are rarely repeated, and the cache would be larger than the
/// world.
const DEFAULT_CACHED_CELLS: usize = 1 << 19;
const MAX_PACKED_CELLS: usize = 1 << 24;
const MAX_PACKED_SIDES: u32 = 15;

/// For each side of each cell, the pose after `forward`, packed into one word: cell, number of
/// sides, side.
///
/// Zero means that the topology must be asked: the step is not cached yet, meets a thin wall or the
/// void, mirrors the walker, or is too large to pack.
#[derive(Default)]
struct StepCache {
    words: Vec<u32>,
    /// The number of words for each cell.
    stride: u32,
    max_cells: usize,
}

impl StepCache {
    pub fn new(max_cells: usize, max_sides: u32) -> StepCache {
        StepCache {
            words: Vec::new(),
            stride: max_sides.min(MAX_PACKED_SIDES),
            max_cells: max_cells.min(MAX_PACKED_CELLS),
        }
    }

    fn slot(&self, from: Pose) -> usize {
        from.cell.index() * self.stride as usize + from.side.0 as usize
    }

    pub fn get(&self, from: Pose) -> Option<Pose> {
        let word = *self.words.get(self.slot(from))?;
        let is_known = word != 0 && from.sides <= self.stride;
        is_known.then_some(Pose {
            cell: CellId(word >> 8),
            sides: (word >> 4) & 15,
            side: Side(word & 15),
            ..from
        })
    }

    pub fn insert(&mut self, from: Pose, to: Pose) {
        let fits = from.cell.index() < self.max_cells && to.cell.index() < MAX_PACKED_CELLS;
        if fits && from.sides.max(to.sides) <= self.stride && from.mirrored == to.mirrored {
            let slot = self.slot(from);
            if slot >= self.words.len() {
                self.words.resize(slot + 256, 0);
            }
            self.words[slot] = to.cell.0 << 8 | to.sides << 4 | to.side.0;
        }
    }

    pub fn clear(&mut self) {
        self.words = Vec::new();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

/// A clone starts empty, because cell ids may be reassigned before it is used.
impl Clone for StepCache {
    fn clone(&self) -> StepCache {
        StepCache {
            words: Vec::new(),
            ..*self
        }
    }
}
