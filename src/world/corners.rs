//! Finds the cells that meet at a corner, for `touching` and for diagonal steps.

use super::{CellId, Crossing, Side, SideOf, Topology};

/// Walks around one corner of a side. Returns the cells on the way, and whether the walk came back
/// to its start. Each cell comes with the side that has the corner at its clockwise end.
fn cells_around_corner(
    topology: &mut dyn Topology,
    start: (CellId, Side),
    mut clockwise: bool,
) -> (Vec<SideOf>, bool) {
    let first = (start, clockwise);
    let (mut cell, mut side) = start;
    let mut cells = Vec::new();
    while cells.len() < topology.max_cells_at_corner() {
        let Crossing::Neighbour {
            cell: next,
            side: entered,
            mirrored,
        } = topology.cross_unwalled(cell, side)
        else {
            return (cells, false);
        };
        let sides = topology.sides(next);
        clockwise ^= mirrored;
        cell = next;
        side = Side((entered.0 + if clockwise { sides - 1 } else { 1 }) % sides);
        if ((cell, side), clockwise) == first {
            return (cells, true);
        }
        cells.push((cell, if clockwise { side } else { entered }));
    }
    // Too many cells for a real corner.
    (Vec::new(), false)
}

/// The other cells that share a side or a corner with `cell`, each once, clockwise from side 0.
pub(crate) fn touching(topology: &mut dyn Topology, cell: CellId) -> Vec<CellId> {
    let sides = topology.sides(cell);
    let mut cells = Vec::new();
    for side in (0..sides).map(Side) {
        if let Crossing::Neighbour { cell, .. } = topology.cross_unwalled(cell, side) {
            cells.push(cell);
        }
        if sides < 3 {
            continue;
        }
        let (ring, is_closed) = cells_around_corner(topology, (cell, side), true);
        cells.extend(ring.into_iter().map(|(cell, _)| cell));
        if !is_closed {
            // If there is a gap, other cells can still touch at the corner alone.
            let next = Side((side.0 + 1) % sides);
            let places = topology
                .tiling()
                .zip(topology.place(cell))
                .map(|(tiling, place)| tiling.at_corner(place, next));
            let (others, _) = cells_around_corner(topology, (cell, next), false);
            let others: Vec<CellId> = others.into_iter().map(|(cell, _)| cell).collect();
            let flat: Vec<CellId> = places
                .into_iter()
                .flatten()
                .filter_map(|place| topology.at_place(place))
                .collect();
            cells.extend(flat.into_iter().filter(|cell| !others.contains(cell)));
            cells.extend(others.into_iter().rev());
        }
    }
    let mut seen = rustc_hash::FxHashSet::from_iter([cell]);
    cells.retain(|&cell| seen.insert(cell));
    cells
}

/// The cell diagonally across the corner of a square between `side` and the next side clockwise. If
/// that cell is a square too, the returned side starts its opposite corner.
pub(crate) fn diagonal(
    topology: &mut dyn Topology,
    cell: CellId,
    side: Side,
) -> Result<SideOf, Crossing> {
    let next = Side((side.0 + 1) % 4);
    let (ring, is_closed) = cells_around_corner(topology, (cell, side), true);
    if is_closed && ring.len() < 3 {
        // Only three cells meet here, as at the corner of a cube.
        return Err(Crossing::Void);
    }
    let (other_way, _) = cells_around_corner(topology, (cell, next), false);
    let flat = topology
        .tiling()
        .zip(topology.place(cell))
        .and_then(|(tiling, place)| {
            let (beside, _) = tiling.neighbour(place, side)?;
            tiling.neighbour(beside, next)
        });
    let flat = flat.and_then(|(place, _)| topology.at_place(place));
    let found = [ring.get(1), other_way.get(1)].into_iter().flatten();
    let mut found = found.map(|&(cell, near)| (cell, Side((near.0 + 2) % 4)));
    let in_the_plane = found.clone().find(|&(cell, _)| Some(cell) == flat);
    let cell_behind = in_the_plane
        .or_else(|| found.next())
        .or(flat.map(|cell| (cell, side)));
    cell_behind.ok_or_else(|| {
        let is_walled = [side, next]
            .into_iter()
            .any(|side| topology.cross_unwalled(cell, side) == Crossing::Wall);
        if is_walled {
            Crossing::Wall
        } else {
            Crossing::Void
        }
    })
}
