//! A read-only view of everything that a picture shows. It is the input of the `draw` layer.

use super::{MapState, Search, Walk};
use crate::world::{CellId, CellLog};

/// What a picture shows of a search.
pub(crate) trait SearchView {
    /// The reached cells, cheapest first.
    fn reached(&self) -> &CellLog;

    fn cost_of(&self, cell: CellId) -> Option<i64>;
}

impl SearchView for Search {
    fn reached(&self) -> &CellLog {
        Search::reached(self)
    }

    fn cost_of(&self, cell: CellId) -> Option<i64> {
        Search::cost_of(self, cell)
    }
}

#[derive(Clone)]
pub(crate) struct Scene<'s> {
    /// The name of the world.
    pub name: &'s str,
    pub map: &'s MapState,
    /// The current walk.
    pub walk: &'s Walk,
    /// Whether neither the world nor the script has said where that walk starts.
    pub is_start_implied: bool,
    pub others: Vec<&'s Walk>,
    pub search: Option<&'s dyn SearchView>,
    /// How many of the cells that the search reached are shown.
    pub reached_shown: usize,
}

impl<'s> Scene<'s> {
    /// Shows every cell that `search` has reached.
    pub fn with_search(self, search: Option<&'s Search>) -> Scene<'s> {
        Scene {
            search: search.map(|search| search as &dyn SearchView),
            reached_shown: search.map_or(0, |search| search.reached().cells().len()),
            ..self
        }
    }

    /// All the walks, starting with the current one.
    pub fn walks(&self) -> impl Iterator<Item = &'s Walk> {
        [self.walk].into_iter().chain(self.others.iter().copied())
    }

    /// The reached cells that are shown, cheapest first. If there are more than `max`, an even
    /// sample.
    pub fn reached(&self, max: usize) -> Vec<CellId> {
        let Some(search) = self.search else {
            return Vec::new();
        };
        let spacing = self.reached_shown.div_ceil(max.max(1)).max(1);
        search.reached().cells()[..self.reached_shown]
            .iter()
            .step_by(spacing)
            .copied()
            .collect()
    }

    /// The cost of `cell`, if it is among those that are shown as reached.
    pub fn cost_so_far(&self, cell: CellId) -> Option<i64> {
        let search = self.search?;
        let is_shown = search.reached().cells()[..self.reached_shown].contains(&cell);
        search.cost_of(cell).filter(|_| is_shown)
    }

    /// Scales the cost of `cell` to one of `levels` shades, if it is shown as reached.
    pub fn cost_level(&self, cell: CellId, levels: usize) -> Option<usize> {
        let search = self.search?;
        let reached = search.reached().cells();
        let shown = search.cost_of(*reached[..self.reached_shown].last()?)?;
        let max = search.cost_of(*reached.last()?)?;
        let cost = search.cost_of(cell).filter(|&cost| cost <= shown)?;
        Some((cost as u128 * levels as u128 / (max as u128 + 1)) as usize)
    }
}
