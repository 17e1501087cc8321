//! Assigns ids to the cells of an infinite tiling as they are first reached. Ids are allocated in
//! square pages, so that most steps are arithmetic on the id.

use super::Place;
use super::patch::MAX_SLOTS;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// A page covers one tile in each of this many periods in both directions.
pub(crate) const PAGE_WIDTH: i64 = 8;
pub(crate) const PAGE_SIZE: usize = (PAGE_WIDTH * PAGE_WIDTH) as usize;
/// These ids follow those of the map, and must fit in 32 bits.
const MAX_PAGES: usize = (u32::MAX as usize - MAX_SLOTS) / PAGE_SIZE;

/// The slot of the period `x`, `y` within its page.
pub(crate) fn page_slot(x: i64, y: i64) -> usize {
    (y.rem_euclid(PAGE_WIDTH) * PAGE_WIDTH + x.rem_euclid(PAGE_WIDTH)) as usize
}

/// The offset of a slot from the lowest corner of its page.
pub(crate) fn slot_offset(slot: usize) -> (i64, i64) {
    let width = PAGE_WIDTH as usize;
    ((slot % width) as i64, (slot / width) as i64)
}

#[derive(Default)]
pub(super) struct ExploredCells {
    /// The lowest corner of each page. `pages` is the inverse mapping.
    corners: Vec<Place>,
    pages: FxHashMap<Place, u32>,
}

impl ExploredCells {
    /// The id of the cell at `place`, or `None` if the ids have run out.
    pub fn id_of(&mut self, place: Place) -> Option<u32> {
        let slot = page_slot(place.x, place.y);
        let (right, up) = slot_offset(slot);
        let corner = Place {
            x: place.x - right,
            y: place.y - up,
            ..place
        };
        let page = match self.pages.get(&corner) {
            Some(&page) => page,
            None if self.corners.len() == MAX_PAGES => return None,
            None => self.add_page(corner),
        };
        Some(page * PAGE_SIZE as u32 + slot as u32)
    }

    fn add_page(&mut self, corner: Place) -> u32 {
        let page = self.corners.len() as u32;
        self.corners.push(corner);
        self.pages.insert(corner, page);
        page
    }

    /// Calls `each` with every id in reading order. Only the pages need sorting.
    pub fn in_reading_order(&self, mut each: impl FnMut(u32)) {
        let mut pages: Vec<(&Place, u32)> = self.corners.iter().zip(0..).collect();
        pages.sort_unstable_by_key(|(corner, _)| (Reverse(corner.y), corner.x, corner.tile));
        for band in pages.chunk_by(|a, b| a.0.y == b.0.y) {
            for y in (0..PAGE_WIDTH).rev() {
                for tiles in band.chunk_by(|a, b| a.0.x == b.0.x) {
                    for x in 0..PAGE_WIDTH {
                        for (_, page) in tiles {
                            each(page * PAGE_SIZE as u32 + page_slot(x, y) as u32);
                        }
                    }
                }
            }
        }
    }

    pub fn place(&self, id: u32) -> Option<Place> {
        let corner = *self.corners.get(id as usize / PAGE_SIZE)?;
        let (right, up) = slot_offset(id as usize % PAGE_SIZE);
        Some(Place {
            x: corner.x + right,
            y: corner.y + up,
            ..corner
        })
    }

    /// How many ids have been allocated.
    pub fn len(&self) -> usize {
        self.corners.len() * PAGE_SIZE
    }

    pub fn truncate(&mut self, keep: usize) {
        if keep < self.len() {
            for &corner in &std::mem::take(self).corners[..keep / PAGE_SIZE] {
                self.add_page(corner);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.pages.capacity() * size_of::<(Place, u32)>() + size_of_val(&self.corners[..])
    }
}
