//! What cells and sides are called, in output and in messages.

use super::MapState;
use crate::world::{CellId, Place, Side};

impl MapState {
    /// The compass name of a side, or else its number.
    pub fn heading(&self, cell: CellId, side: Side) -> String {
        self.topology()
            .heading(cell, side)
            .map_or_else(|| side.0.to_string(), str::to_owned)
    }

    /// `x,y`; or where there are no coordinates, the label or a name that no other cell has.
    pub fn format_cell(&self, cell: CellId) -> String {
        let (topology, label) = (self.topology(), self.label(cell));
        let is_unique = || {
            self.relabelled.is_blank()
                && self
                    .labels()
                    .find(&label)
                    .is_some_and(|bearers| bearers.count == 1)
        };
        match (topology.place(cell), topology.regular()) {
            (Some(place), _) => format!("{},{}", place.x, place.y),
            (None, Some(regular)) if !is_unique() => regular.name(cell),
            _ => label.into_owned(),
        }
    }

    /// For messages: by row and column on a map, and with its label as `quote` shows it.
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
            (_, Some(Place { x, y, tile }), _) => Some(format!("tile {tile} of point({x}, {y})")),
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
