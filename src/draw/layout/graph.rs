//! Graphs on the page: round cells with roads between them.

use super::embedding::place;
use super::{Bounds, Spot};
use super::{CELL, Extent, Layout};
use crate::draw::view::View;
use crate::world::{CellId, Crossing, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};

const RADIUS: f64 = 0.42 * CELL;

pub(crate) struct GraphLayout {
    centres: Vec<Spot>,
    /// The middle of the road from each side.
    doors: FxHashMap<SideOf, Spot>,
}

impl GraphLayout {
    pub(in crate::draw) fn new(view: View) -> GraphLayout {
        let cells = view.terrain().cells();
        let behind = |(cell, side): SideOf| match view.terrain().cross(cell, side) {
            Crossing::Neighbour { cell, side, .. } => Some((cell, side)),
            Crossing::Wall | Crossing::Void => None,
        };
        let roads: Vec<Vec<_>> = cells
            .iter()
            .map(|&cell| view.sides(cell).map(behind).collect())
            .collect();
        let is_one_way = |(cell, side): SideOf| view.terrain().is_one_way(cell, side);
        let has_one_way = cells.iter().any(|&cell| view.sides(cell).any(is_one_way));
        let centres = place(&roads, has_one_way);

        let leads: FxHashSet<_> = cells
            .iter()
            .zip(&roads)
            .flat_map(|(&cell, own)| own.iter().flatten().map(move |to| (cell, to.0)))
            .collect();
        let mut doors = FxHashMap::default();
        let middle = centres
            .iter()
            .fold(Spot::default(), |sum, &centre| sum + centre)
            * (1.0 / centres.len() as f64);
        for (&cell, own) in cells.iter().zip(&roads) {
            let (centre, mut parallel) = (centres[cell.index()], FxHashMap::<_, Vec<_>>::default());
            for (side, to) in view.sides(cell).zip(own) {
                parallel
                    .entry(to.map(|to| to.0).filter(|&to| to != cell))
                    .or_default()
                    .push((side, *to));
            }
            for (other, sides) in parallel {
                for (nth, &(side, to)) in sides.iter().enumerate() {
                    let mut aside = nth as f64 - (sides.len() - 1) as f64 / 2.0;
                    // Two roads that run against each other keep to their right.
                    if is_one_way(side) && other.is_some_and(|other| leads.contains(&(other, cell)))
                    {
                        aside = nth as f64 + 0.4;
                    }
                    let door = match other.map(|other| centres[other.index()]) {
                        Some(far) => {
                            (centre + far) * 0.5
                                + (far - centre).unit().turned() * (aside * 0.7 * CELL)
                        }
                        // Loops and walled sides fan outwards.
                        None => {
                            let outwards = (centre - middle + Spot { x: 0.0, y: -0.01 }).unit();
                            centre + (outwards + outwards.turned() * (aside * 0.7)).unit() * CELL
                        }
                    };
                    doors.entry(side).or_insert(door);
                    doors.extend(
                        to.filter(|_| other > Some(cell) && !is_one_way(side))
                            .map(|to| (to, door)),
                    );
                }
            }
        }
        GraphLayout { centres, doors }
    }

    pub(in crate::draw) fn extent(&self) -> Extent {
        let frame =
            Bounds::around(self.centres.iter().chain(self.doors.values()).copied()).grown(RADIUS);
        Extent {
            frame,
            cells: (0..self.centres.len() as u32).map(CellId).collect(),
            is_cropped: false,
            is_sketch: false,
        }
    }
}

impl Layout for GraphLayout {
    fn centre(&self, cell: CellId) -> Spot {
        self.centres.get(cell.index()).copied().unwrap_or_default()
    }

    fn outline(&self, cell: CellId) -> Vec<Spot> {
        (0..36)
            .map(|nth| self.centre(cell) + Spot::on_circle(f64::from(nth) / 36.0) * RADIUS)
            .collect()
    }

    fn ends(&self, side: SideOf) -> [Spot; 2] {
        let door = self.doors.get(&side).copied().unwrap_or_default();
        let across = (door - self.centre(side.0)).unit().turned() * (0.25 * CELL);
        [door - across, door + across]
    }
}
