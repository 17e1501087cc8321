//! The fast path for steps on infinite squares or hexagons. Away from maps and seams every page of
//! cells has the same layout, so it is enough to cache which pages are adjacent.

use crate::world::{
    Area, CellId, PAGE_SIZE, PAGE_WIDTH, Place, Side, Topology, page_slot, slot_offset,
};

/// The index in `neighbours` of the page itself. The other entries are numbered like sides.
const SAME_PAGE: usize = 7;
const UNKNOWN: u32 = u32::MAX;
/// Beyond this, the coordinates could overflow inside a page.
const MAX_COORDINATE: u64 = 1 << 62;

#[derive(Clone, Copy)]
struct Page {
    /// The id of the first cell of each neighbouring page.
    neighbours: [u32; SAME_PAGE + 1],
    x: i64,
    y: i64,
}

impl Page {
    const UNKNOWN: Page = Page {
        neighbours: [UNKNOWN; SAME_PAGE + 1],
        x: 0,
        y: 0,
    };
}

/// Where a step from a given slot ends: in which neighbouring page, and in which slot.
#[derive(Clone, Copy)]
struct Arrival {
    neighbour: u8,
    slot: u8,
}

#[derive(Default)]
pub(super) struct Pages {
    /// The id of the first cell of the first page.
    first: u32,
    /// Indexed by side and slot. Empty if the world does not use pages.
    arrivals: Vec<Arrival>,
    /// The bounding box of everything that differs from the plain tiling.
    irregular: Option<Area>,
    pages: Vec<Page>,
}

impl Pages {
    pub fn of(topology: &dyn Topology) -> Pages {
        let steps = topology.tiling().and_then(|tiling| tiling.lattice_steps());
        let (Some(steps), true) = (steps, topology.is_infinite()) else {
            return Pages::default();
        };
        let mut arrivals = Vec::new();
        for [dx, dy] in steps {
            for (right, up) in (0..PAGE_SIZE).map(slot_offset) {
                let (x, y) = (right + dx, up + dy);
                let shift = [x.div_euclid(PAGE_WIDTH), y.div_euclid(PAGE_WIDTH)];
                arrivals.push(Arrival {
                    neighbour: steps
                        .iter()
                        .position(|&step| step == shift)
                        .unwrap_or(SAME_PAGE) as u8,
                    slot: page_slot(x, y) as u8,
                });
            }
        }
        Pages {
            first: topology.map_id_count() as u32,
            arrivals,
            irregular: topology.irregular().iter().copied().reduce(Area::union),
            pages: Vec::new(),
        }
    }

    /// The page and slot of a cell. A cell of the map wraps around to a page that does not exist.
    fn locate(&self, cell: CellId) -> (usize, usize) {
        let number = cell.0.wrapping_sub(self.first) as usize;
        (number / PAGE_SIZE, number % PAGE_SIZE)
    }

    /// The cell behind `side`, if it is cached. The walker then faces the same way.
    pub fn step(&self, cell: CellId, side: Side) -> Option<CellId> {
        let (page, slot) = self.locate(cell);
        let page = self.pages.get(page)?;
        let arrival = self.arrivals.get(side.0 as usize * PAGE_SIZE + slot)?;
        let first = page.neighbours[usize::from(arrival.neighbour) % (SAME_PAGE + 1)];
        (first != UNKNOWN).then(|| CellId(first + u32::from(arrival.slot)))
    }

    /// The `x` and `y` of `cell`, if its page is cached.
    pub fn position(&self, cell: CellId) -> Option<(i64, i64)> {
        let (page, slot) = self.locate(cell);
        let page = self.pages.get(page)?;
        let (right, up) = slot_offset(slot);
        (page.neighbours[SAME_PAGE] != UNKNOWN).then(|| (page.x + right, page.y + up))
    }

    /// Whether the page of `cell` and the pages around it are plain tiling.
    pub fn is_regular(&self, cell: CellId, topology: &dyn Topology) -> bool {
        self.regular_position(cell, topology).is_some()
    }

    fn regular_position(&self, cell: CellId, topology: &dyn Topology) -> Option<(i64, i64)> {
        if self.arrivals.is_empty() {
            return None;
        }
        self.position(cell).or_else(|| {
            let Place { x, y, .. } = topology.place(cell)?;
            let is_near = |at: i64, [low, high]: [i64; 2]| {
                low <= at + 2 * PAGE_WIDTH && at - 2 * PAGE_WIDTH <= high
            };
            let is_disturbed = |area: Area| is_near(x, area.x) && is_near(y, area.y);
            let is_bare = x.unsigned_abs().max(y.unsigned_abs()) < MAX_COORDINATE
                && !self.irregular.is_some_and(is_disturbed);
            is_bare.then_some((x, y))
        })
    }

    /// Caches a step. Returns false if pages cannot represent it.
    pub fn insert(
        &mut self,
        from: CellId,
        side: Side,
        to: CellId,
        topology: &dyn Topology,
    ) -> bool {
        let Some((x, y)) = self.regular_position(from, topology) else {
            return false;
        };
        let (page, slot) = self.locate(from);
        let arrival = self.arrivals[side.0 as usize * PAGE_SIZE + slot];
        if page >= self.pages.len() {
            self.pages.resize(page + 1, Page::UNKNOWN);
        }
        let (page, (right, up)) = (&mut self.pages[page], slot_offset(slot));
        (page.x, page.y) = (x - right, y - up);
        page.neighbours[SAME_PAGE] = from.0 - slot as u32;
        page.neighbours[usize::from(arrival.neighbour)] = to.0 - u32::from(arrival.slot);
        true
    }

    pub fn clear(&mut self) {
        self.pages = Vec::new();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pages[..])
    }
}

/// A clone starts empty, because cell ids may be reassigned before it is used.
impl Clone for Pages {
    fn clone(&self) -> Pages {
        Pages {
            arrivals: self.arrivals.clone(),
            pages: Vec::new(),
            ..*self
        }
    }
}
