//! The mutable state of a world's cells: labels, walls and marks, on top of its fixed geometry. A
//! reset takes time proportional to what was changed.

use super::Pose;
use super::cell_lists::CellLists;
use super::cell_map::{BLOCK, CellMap};
use super::geometry::{Geometry, StepResult};
use super::label_index::LabelIndex;
use super::marks::Marks;
use crate::world::{CellId, CellLog, Label, Labels, Line, Side, SideOf, Topology, mapped_cells};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct MapState {
    pub geometry: Geometry,
    labels: Rc<Labels>,
    /// How many labels the world itself defines. Later ones were interned when a script relabelled
    /// a cell.
    world_label_count: usize,
    has_lazy_labels: bool,
    /// For each cell, its current label id XOR its original one, so that zero means unchanged.
    pub(super) relabelled: CellMap<u32>,
    pub(super) index: LabelIndex,
    /// The cells of the map have ids below this.
    pub(super) map_id_count: usize,
    /// A bit for each solid cell, up to the last one. Bits keep a large map in the processor's
    /// cache.
    walls: FixedBitSet,
    /// The cells whose `.wall` differs from the original map.
    pub(super) toggled: FxHashSet<CellId>,
    pub(super) marks: Marks,
    cell_lists: CellLists,
}

impl MapState {
    pub fn new(topology: Rc<RefCell<dyn Topology>>, labels: Labels) -> MapState {
        let cells = topology.borrow().map_id_count();
        let has_lazy_labels = topology.borrow().lazy_label(CellId(0)).is_some();
        let mut map = MapState {
            geometry: Geometry::new(topology),
            world_label_count: labels.interned(),
            labels: Rc::new(labels),
            has_lazy_labels,
            relabelled: CellMap::new(cells),
            index: LabelIndex::default(),
            map_id_count: cells,
            walls: FixedBitSet::new(),
            toggled: FxHashSet::default(),
            marks: Marks::new(cells),
            cell_lists: CellLists::default(),
        };
        map.load_lazy_labels();
        map
    }

    /// Turns the cells with these labels into walls.
    pub fn make_solid<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) {
        let labels = Rc::make_mut(&mut self.labels);
        texts.into_iter().for_each(|text| labels.make_solid(text));
        self.world_label_count = labels.interned();
        self.walls = labels.solid_cells();
        self.toggled.clear();
    }

    pub(super) fn load_lazy_labels(&mut self) {
        let topology = self.geometry.topology();
        while let Some(text) = topology.lazy_label(CellId(self.labels.cells() as u32)) {
            Rc::make_mut(&mut self.labels).push(text);
            self.world_label_count = self.labels.interned();
        }
    }

    /// Undoes all changes to labels, walls and marks.
    pub fn reset(&mut self) {
        if !self.toggled.is_empty() {
            for cell in std::mem::take(&mut self.toggled) {
                self.walls.toggle(cell.index());
            }
        }
        if !self.relabelled.is_blank() {
            let indexed = self.index.is_built().then(|| self.relabelled_cells());
            let restored: Vec<CellId> = indexed.into_iter().flatten().collect();
            self.relabelled.clear();
            restored.into_iter().for_each(|cell| self.reindex(cell));
        }
        if self.labels.interned() > self.world_label_count {
            Rc::make_mut(&mut self.labels).truncate(self.world_label_count);
        }
        if !self.marks.narrow.is_blank() {
            self.marks.clear();
            if self.topology().is_infinite() {
                self.cell_lists = CellLists::default();
            }
        }
    }

    pub fn topology(&self) -> Ref<'_, dyn Topology + 'static> {
        self.geometry.topology()
    }

    pub fn topology_mut(&self) -> RefMut<'_, dyn Topology + 'static> {
        self.geometry.topology_mut()
    }

    pub fn sides(&self, cell: CellId) -> u32 {
        self.geometry.sides(cell)
    }

    /// Each side of `cell`, in order.
    pub fn sides_of(&self, cell: CellId) -> impl Iterator<Item = SideOf> + use<> {
        (0..self.sides(cell)).map(move |side| (cell, Side(side)))
    }

    /// See [`Geometry::step`].
    #[inline(always)]
    pub fn step(&mut self, from: Pose) -> StepResult {
        self.geometry.step(from)
    }

    /// The pose after `forward`, if that enters an open cell.
    #[inline(always)]
    pub fn open_step(&mut self, from: Pose) -> Option<Pose> {
        self.step(from).ok().filter(|to| !self.is_wall(to.cell))
    }

    /// Like [`MapState::open_step`], if the result is known without asking the topology.
    #[inline(always)]
    pub fn cached_open_step(&self, from: Pose) -> Option<Pose> {
        self.geometry
            .cached_step(from)
            .filter(|to| !self.is_wall(to.cell))
    }

    /// See [`Geometry::pose`].
    pub fn pose(&self, cell: CellId, side: Side) -> Pose {
        self.geometry.pose(cell, side)
    }

    /// Fills the empty `cells` with the open cells across the sides of `cell`.
    pub fn around(&mut self, cell: CellId, cells: &mut Vec<CellId>) {
        self.geometry.push_around(cell, cells);
        self.keep_open(cells);
    }

    /// Fills the empty `cells` with the open cells that share a side or a corner with `cell`.
    pub fn touching(&mut self, cell: CellId, cells: &mut Vec<CellId>) {
        self.geometry.push_touching(cell, cells);
        self.keep_open(cells);
    }

    pub fn has_walls(&self) -> bool {
        !self.walls.is_empty()
    }

    fn keep_open(&self, cells: &mut Vec<CellId>) {
        if self.has_walls() {
            cells.retain(|&cell| !self.is_wall(cell));
        }
    }

    pub fn mark(&self, cell: CellId) -> i64 {
        self.marks.get(cell)
    }

    /// The mark, if it fits in 16 bits.
    pub fn small_mark(&self, cell: CellId) -> Option<i64> {
        self.marks.get_small(cell)
    }

    #[inline(always)]
    pub fn set_mark(&mut self, cell: CellId, mark: i64) {
        self.marks.set(cell, mark);
    }

    /// The fast path of `set_mark`. Returns `None` if it does not apply.
    pub fn try_set_mark(&mut self, cell: CellId, mark: i64) -> Option<()> {
        self.marks.try_set(cell, mark)
    }

    pub fn marked(&self) -> impl Iterator<Item = CellId> {
        self.marks
            .narrow
            .written()
            .map(|number| CellId(number as u32))
            .filter(|&cell| self.mark(cell) != 0)
    }

    pub fn is_wall(&self, cell: CellId) -> bool {
        self.walls.contains(cell.index())
    }

    /// The cells of the map that are not walls, in reading order.
    pub fn open_cells(&self) -> impl Iterator<Item = CellId> {
        mapped_cells(self.topology()).filter(|&cell| !self.is_wall(cell))
    }

    /// The first open cell in reading order, or else the first wall.
    pub fn default_start(&self) -> CellId {
        let mut cells = self.open_cells().chain(mapped_cells(self.topology()));
        cells.next().unwrap_or_default()
    }

    pub fn toggle_wall(&mut self, cell: CellId) {
        self.walls.grow(cell.index() + 1);
        self.walls.toggle(cell.index());
        if !self.toggled.remove(&cell) {
            self.toggled.insert(cell);
        }
    }

    pub fn toggled_walls(&self) -> impl ExactSizeIterator<Item = CellId> {
        self.toggled.iter().copied()
    }

    /// The cells whose mark, wall or label differs from the original map. A cell may appear more
    /// than once.
    pub fn changed(&self) -> impl Iterator<Item = CellId> {
        self.marked()
            .chain(self.toggled_walls())
            .chain(self.relabelled_cells())
    }

    fn relabelled_cells(&self) -> impl Iterator<Item = CellId> {
        let written = self.relabelled.written();
        let changed = written.filter(|&number| self.relabelled.get(number) != 0);
        changed.map(|number| CellId(number as u32))
    }

    /// The original labels of the map.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn has_labels(&self) -> bool {
        !self.labels.is_empty() || !self.relabelled.is_blank()
    }

    /// The current label of `cell`, or `None` if it has not been loaded from the topology yet.
    #[inline(always)]
    pub fn label_id(&self, cell: CellId) -> Option<Label> {
        let original = match self.labels.get(cell) {
            Some(label) => label.0,
            None if self.has_lazy_labels => return None,
            None => Label::NONE.0,
        };
        Some(Label(original ^ self.relabelled.get(cell.index())))
    }

    pub fn label(&self, cell: CellId) -> Cow<'_, str> {
        match self.label_id(cell) {
            Some(label) => self.labels.text(label).into(),
            None => self
                .topology()
                .lazy_label(cell)
                .unwrap_or_default()
                .to_owned()
                .into(),
        }
    }

    /// Like [`MapState::label_id`], but loads the label if necessary.
    pub fn load_label(&mut self, cell: CellId) -> Label {
        self.label_id(cell).unwrap_or_else(|| {
            self.load_lazy_labels();
            self.label_id(cell).unwrap_or(Label::NONE)
        })
    }

    pub fn intern(&mut self, text: &str) -> Label {
        self.load_lazy_labels();
        self.labels
            .id_of(text)
            .unwrap_or_else(|| Rc::make_mut(&mut self.labels).intern(text))
    }

    /// Changes a cell's label, and makes it a wall or not according to the new label.
    #[inline(always)]
    pub fn relabel(&mut self, cell: CellId, label: Label) {
        let original = self.labels.of(cell);
        self.relabelled.set(cell.index(), original.0 ^ label.0);
        self.reindex(cell);
        if self.is_wall(cell) != self.labels.is_solid(label) {
            self.toggle_wall(cell);
        }
    }

    /// The cells of one line or of the whole world, in reading order, and the number of cells
    /// examined. In an infinite world these are the mapped and the marked cells.
    pub fn list(&mut self, line: Option<Line>) -> (CellLog, usize) {
        self.cell_lists
            .get(line, &*self.geometry.topology(), &mut self.marks.narrow)
    }

    /// The memory that a clone uses.
    pub fn mutable_bytes(&self) -> usize {
        let toggled = self.toggled.capacity() * (size_of::<CellId>() + 1);
        self.relabelled.bytes() + self.walls.len() / 8 + toggled + self.marks.bytes()
    }

    pub fn bytes(&self) -> usize {
        self.geometry.bytes()
            + self.labels.bytes()
            + self.cell_lists.bytes()
            + self.index.bytes()
            + self.mutable_bytes()
    }
}

/// Looking up one cell takes as long as comparing this many bytes.
const BYTES_PER_LOOKUP: usize = 128;

/// A copy of the written blocks of a [`CellMap`]. The map only gains blocks until it is cleared.
struct Blocks<T> {
    items: Vec<T>,
    /// The block that differed last time. It is compared first, because it usually still differs.
    last_mismatch: usize,
}

impl<T: Copy + Default + Eq> Blocks<T> {
    fn of(cells: &CellMap<T>) -> Blocks<T> {
        let mut items = Vec::with_capacity(cells.written_count() * BLOCK);
        for index in 0..cells.written_count() {
            items.extend_from_slice(cells.written_block(index));
        }
        Blocks {
            items,
            last_mismatch: 0,
        }
    }

    fn matches(&mut self, cells: &CellMap<T>, compared: &mut usize) -> bool {
        let blank = [T::default(); BLOCK];
        let mut places = (self.last_mismatch..cells.written_count()).chain(0..self.last_mismatch);
        let differing = places.find(|&index| {
            *compared += size_of_val(&blank);
            let earlier = self.items.get(index * BLOCK..(index + 1) * BLOCK);
            cells.written_block(index) != earlier.unwrap_or(&blank)
        });
        self.last_mismatch = differing.unwrap_or(0);
        differing.is_none()
    }
}

/// A snapshot of the labels, walls and marks. Cycle detection uses it to test whether the map
/// returns to the same state.
pub(crate) struct MapSnapshot {
    labels: Blocks<u32>,
    small_marks: Blocks<i16>,
    wide_marks: Vec<(CellId, i64)>,
    toggled_walls: Vec<CellId>,
}

impl MapSnapshot {
    pub fn of(map: &MapState) -> MapSnapshot {
        MapSnapshot {
            labels: Blocks::of(&map.relabelled),
            small_marks: Blocks::of(&map.marks.narrow),
            wide_marks: map.marks.wide().collect(),
            toggled_walls: map.toggled_walls().collect(),
        }
    }

    /// Whether every cell is as it was. The map must not have been reset since. Adds the number of
    /// bytes compared to `compared`.
    pub fn matches(&mut self, map: &MapState, compared: &mut usize) -> bool {
        let are_blocks_alike = self.toggled_walls.len() == map.toggled.len()
            && self.small_marks.matches(&map.marks.narrow, compared)
            && self.labels.matches(&map.relabelled, compared);
        let mut looked = |is_same: bool| {
            *compared += BYTES_PER_LOOKUP;
            is_same
        };
        are_blocks_alike
            && self
                .wide_marks
                .iter()
                .all(|&(cell, mark)| looked(map.mark(cell) == mark))
            && self
                .toggled_walls
                .iter()
                .all(|cell| looked(map.toggled.contains(cell)))
    }
}
