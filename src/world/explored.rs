//! Numbers for the cells of an endless tiling, dealt out as they are first met.
//!
//! Places are looked up in pages of 8 by 8 periods, so that the hash table stays small enough for
//! the cache. Numbers are dealt one by one, so that what is kept for each cell stays dense even
//! along a thin diagonal.

use super::Place;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

const PAGE: usize = 64;

#[derive(Default)]
pub(super) struct Explored {
    /// The page whose lowest corner is a place.
    pages: FxHashMap<Place, u32>,
    corners: Vec<Place>,
    /// For each place of each page, its number plus one; 0 if it has none yet.
    slots: Vec<u32>,
    /// The slot of each number.
    homes: Vec<u32>,
    /// The pages round the last look-ups, which the next are mostly in too.
    recent: [u32; 16],
}

impl Explored {
    #[inline(always)]
    pub fn number(&mut self, place: Place) -> u32 {
        let slot = self.page_of(place) * PAGE + ((place.y & 7) * 8 + (place.x & 7)) as usize;
        if self.slots[slot] == 0 {
            self.homes.push(slot as u32);
            self.slots[slot] = self.homes.len() as u32;
        }
        self.slots[slot] - 1
    }

    #[inline(always)]
    fn page_of(&mut self, place: Place) -> usize {
        let corner = Place {
            x: place.x & !7,
            y: place.y & !7,
            ..place
        };
        let nearby = ((place.y >> 3 & 3) * 4 + (place.x >> 3 & 3)) as usize;
        if self.corners.get(self.recent[nearby] as usize) != Some(&corner) {
            self.recent[nearby] = self.look_up(corner);
        }
        self.recent[nearby] as usize
    }

    #[inline(never)]
    fn look_up(&mut self, corner: Place) -> u32 {
        *self.pages.entry(corner).or_insert_with(|| {
            self.corners.push(corner);
            self.slots.extend([0; PAGE]);
            self.corners.len() as u32 - 1
        })
    }

    /// Hands over every number: rows from the top, each from the left. Only the pages are sorted.
    pub fn in_reading_order(&self, mut each: impl FnMut(u32)) {
        let mut pages: Vec<_> = self
            .corners
            .iter()
            .zip(self.slots.as_chunks::<PAGE>().0)
            .collect();
        pages.sort_unstable_by_key(|(corner, _)| (Reverse(corner.y), corner.x, corner.tile));
        for band in pages.chunk_by(|a, b| a.0.y == b.0.y) {
            for row in (0..8).rev() {
                for tiles in band.chunk_by(|a, b| a.0.x == b.0.x) {
                    for slot in row * 8..row * 8 + 8 {
                        tiles
                            .iter()
                            .filter_map(|(_, slots)| slots[slot].checked_sub(1))
                            .for_each(&mut each);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn place(&self, number: u32) -> Option<Place> {
        let slot = *self.homes.get(number as usize)?;
        let corner = self.corners[slot as usize / PAGE];
        Some(Place {
            x: corner.x + i64::from(slot & 7),
            y: corner.y + i64::from(slot >> 3 & 7),
            ..corner
        })
    }

    pub fn len(&self) -> usize {
        self.homes.len()
    }

    pub fn truncate(&mut self, keep: usize) {
        if keep < self.len() {
            let all = std::mem::take(self);
            for place in (0..keep as u32).filter_map(|number| all.place(number)) {
                self.number(place);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let pages = self.pages.capacity() * size_of::<(Place, u32)>();
        pages
            + size_of_val(&self.corners[..])
            + size_of_val(&self.slots[..])
            + size_of_val(&self.homes[..])
    }
}
