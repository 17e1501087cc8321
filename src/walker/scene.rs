//! A read-only view of all that a picture shows.

use super::{Ground, Search, Walk};
use crate::world::CellId;

#[derive(Clone)]
pub(crate) struct Scene<'s> {
    /// Of the world.
    pub name: &'s str,
    pub ground: &'s Ground,
    /// The current walk.
    pub walk: &'s Walk,
    pub others: Vec<&'s Walk>,
    pub search: Option<&'s Search>,
    /// How many of the cells that the search reached are shown.
    pub spread: usize,
}

impl<'s> Scene<'s> {
    /// The current walk first.
    pub fn walks(&self) -> impl Iterator<Item = &'s Walk> {
        [self.walk].into_iter().chain(self.others.iter().copied())
    }

    /// The reached cells that are shown, the cheapest first; of too many, an even sample.
    pub fn reached(&self, most: usize) -> Vec<CellId> {
        let Some(search) = self.search else {
            return Vec::new();
        };
        let spacing = self.spread.div_ceil(most.max(1)).max(1);
        search.reached().cells()[..self.spread]
            .iter()
            .step_by(spacing)
            .copied()
            .collect()
    }

    /// Which of so many `levels` the cost of `cell` is on, if it is shown as reached.
    pub fn cost_level(&self, cell: CellId, levels: usize) -> Option<usize> {
        let search = self.search?;
        let reached = search.reached().cells();
        let shown = search.cost_of(*reached[..self.spread].last()?)?;
        let most = search.cost_of(*reached.last()?)?;
        let cost = search.cost_of(cell).filter(|&cost| cost <= shown)?;
        Some((cost as u128 * levels as u128 / (most as u128 + 1)) as usize)
    }
}
