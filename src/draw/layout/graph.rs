//! The layout of a graph: round nodes with edges between them.

use super::embedding::embed;
use super::{Bounds, Vec2};
use super::{CELL, Layout, VisibleArea};
use crate::draw::view::View;
use crate::world::{CellId, Crossing, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};

const RADIUS: f64 = 0.42 * CELL;

pub(crate) struct GraphLayout {
    centres: Vec<Vec2>,
    /// The midpoint of the edge from each side.
    midpoints: FxHashMap<SideOf, Vec2>,
}

impl GraphLayout {
    pub(in crate::draw) fn new(view: View) -> GraphLayout {
        let cells = view.topology().cells();
        let behind = |(cell, side): SideOf| match view.topology().cross(cell, side) {
            Crossing::Neighbour { cell, side, .. } => Some((cell, side)),
            Crossing::Wall | Crossing::Void => None,
        };
        let edges: Vec<Vec<_>> = cells
            .iter()
            .map(|&cell| view.sides(cell).map(behind).collect())
            .collect();
        let is_one_way = |(cell, side): SideOf| view.topology().is_one_way(cell, side);
        let has_one_way = cells.iter().any(|&cell| view.sides(cell).any(is_one_way));
        let centres = embed(&edges, has_one_way);

        let leads: FxHashSet<_> = cells
            .iter()
            .zip(&edges)
            .flat_map(|(&cell, own)| own.iter().flatten().map(move |to| (cell, to.0)))
            .collect();
        let mut midpoints = FxHashMap::default();
        let middle = centres
            .iter()
            .fold(Vec2::default(), |sum, &centre| sum + centre)
            * (1.0 / centres.len() as f64);
        for (&cell, own) in cells.iter().zip(&edges) {
            let (centre, mut parallel) = (centres[cell.index()], FxHashMap::<_, Vec<_>>::default());
            for (side, to) in view.sides(cell).zip(own) {
                parallel
                    .entry(to.map(|to| to.0).filter(|&to| to != cell))
                    .or_default()
                    .push((side, *to));
            }
            for (other, sides) in parallel {
                for (index, &(side, to)) in sides.iter().enumerate() {
                    let mut sideways = index as f64 - (sides.len() - 1) as f64 / 2.0;
                    // Two one-way edges in opposite directions each keep to their right.
                    if is_one_way(side) && other.is_some_and(|other| leads.contains(&(other, cell)))
                    {
                        sideways = index as f64 + 0.4;
                    }
                    let midpoint = match other.map(|other| centres[other.index()]) {
                        Some(far) => {
                            (centre + far) * 0.5
                                + (far - centre).unit().perpendicular() * (sideways * 0.7 * CELL)
                        }
                        // Loops and walled sides fan outwards.
                        None => {
                            let outwards = (centre - middle + Vec2 { x: 0.0, y: -0.01 }).unit();
                            centre
                                + (outwards + outwards.perpendicular() * (sideways * 0.7)).unit()
                                    * CELL
                        }
                    };
                    midpoints.entry(side).or_insert(midpoint);
                    midpoints.extend(
                        to.filter(|_| other > Some(cell) && !is_one_way(side))
                            .map(|to| (to, midpoint)),
                    );
                }
            }
        }
        GraphLayout { centres, midpoints }
    }

    pub(in crate::draw) fn extent(&self) -> VisibleArea {
        let frame = Bounds::around(self.centres.iter().chain(self.midpoints.values()).copied())
            .grown(RADIUS);
        VisibleArea {
            frame,
            cells: (0..self.centres.len() as u32).map(CellId).collect(),
            is_cropped: false,
            is_floor_only: false,
        }
    }
}

impl Layout for GraphLayout {
    fn centre(&self, cell: CellId) -> Vec2 {
        self.centres.get(cell.index()).copied().unwrap_or_default()
    }

    fn outline(&self, cell: CellId) -> Vec<Vec2> {
        (0..36)
            .map(|index| self.centre(cell) + Vec2::on_circle(f64::from(index) / 36.0) * RADIUS)
            .collect()
    }

    fn ends(&self, side: SideOf) -> [Vec2; 2] {
        let midpoint = self.midpoints.get(&side).copied().unwrap_or_default();
        let across = (midpoint - self.centre(side.0)).unit().perpendicular() * (0.25 * CELL);
        [midpoint - across, midpoint + across]
    }
}
