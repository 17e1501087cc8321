//! Formats cells and sides for output and for messages.

use super::MapState;
use crate::world::{CellId, Place, Side};

impl MapState {
    /// The compass name of a side, or else its number.
    pub fn heading(&self, cell: CellId, side: Side) -> String {
        self.topology()
            .heading(cell, side)
            .map_or_else(|| side.0.to_string(), str::to_owned)
    }

    /// How a cell prints: `x,y`, with `#tile` if a period has several; or in a world without
    /// coordinates, its label or a unique name.
    pub fn format_cell(&self, cell: CellId) -> String {
        let (topology, label) = (self.topology(), self.label(cell));
        let is_unique = || self.relabelled.is_blank() && self.labels().is_unique(&label);
        let has_several_tiles = topology.tiling().is_some_and(|tiling| tiling.tiles() > 1);
        match (topology.place(cell), topology.regular()) {
            (Some(Place { x, y, tile }), _) if has_several_tiles => format!("{x},{y}#{tile}"),
            (Some(place), _) => format!("{},{}", place.x, place.y),
            (None, Some(regular)) if !is_unique() => regular.name(cell),
            _ => label.into_owned(),
        }
    }

    /// Describes a cell for a message: by row and column if it is on the map, with its label
    /// formatted by `quote`.
    pub fn describe(&self, cell: CellId, quote: fn(&str) -> String) -> String {
        const LONGEST: usize = 20;
        let topology = self.topology();
        let place = match (
            topology.row_col(cell),
            topology.place(cell),
            topology.regular(),
        ) {
            (Some(at), ..) if topology.is_mapped(cell) => {
                Some(format!("cell({}, {})", at.row, at.col))
            }
            (_, Some(Place { x, y, tile: 0 }), _) => Some(format!("point({x}, {y})")),
            (_, Some(Place { x, y, tile }), _) => Some(format!("point({x}, {y}, {tile})")),
            (.., Some(regular)) if regular.depth(cell) as usize > LONGEST / 2 => {
                Some(format!("a cell {} steps from #0", regular.depth(cell)))
            }
            (.., regular) => regular.map(|regular| regular.name(cell)),
        };
        let mut label: String = self.label(cell).chars().take(LONGEST).collect();
        if label.len() < self.label(cell).len() {
            label.push('…');
        }
        match place {
            Some(place) if label.is_empty() => place,
            Some(place) => format!("{} at {place}", quote(&label)),
            None if label.is_empty() => "a cell".into(),
            None => quote(&label),
        }
    }
}
