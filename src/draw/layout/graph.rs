//! The layout of a graph: it positions the nodes in the plane, deterministically, and draws edges
//! between them.

use super::{Bounds, CELL, Layout, Vec2, VisibleArea};
use crate::draw::view::View;
use crate::world::{CellId, Crossing, Side, SideOf};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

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

const EDGE_LENGTH: f64 = 2.6 * CELL;
/// A larger graph is laid out in a circle, because the other layouts take quadratic time.
const MAX_RELAXED_NODES: usize = 400;
const ITERATIONS: usize = 150;

/// For each cell, where each side leads.
type Adjacency = [Vec<Option<SideOf>>];

pub(in crate::draw) fn embed(edges: &Adjacency, has_one_way: bool) -> Vec<Vec2> {
    let count = edges.len();
    let circle = (0..count)
        .map(|index| {
            Vec2::on_circle(index as f64 / count as f64) * (EDGE_LENGTH * count as f64 / 8.0)
        })
        .collect();
    if !(2..=MAX_RELAXED_NODES).contains(&count) {
        circle
    } else if has_one_way {
        stress_majorisation(circle, &both_ways(edges))
    } else {
        tutte(edges).unwrap_or_else(|| stress_majorisation(circle, edges))
    }
}

/// Adds the reverse of each edge, so that one-way edges count as neighbours too.
fn both_ways(edges: &Adjacency) -> Vec<Vec<Option<SideOf>>> {
    let mut both = edges.to_vec();
    for (cell, sides) in (0..).map(CellId).zip(edges) {
        for &(next, side) in sides.iter().flatten() {
            both[next.index()].push(Some((cell, side)));
        }
    }
    both
}

/// The faces of the graph, traced by always taking the next side clockwise.
fn faces(edges: &Adjacency) -> Option<Vec<Vec<usize>>> {
    let (mut faces, mut taken) = (Vec::new(), FxHashSet::default());
    for (cell, sides) in (0..).map(CellId).zip(edges) {
        for mut side in (0..sides.len() as u32).map(|side| (cell, Side(side))) {
            let mut face = Vec::new();
            while taken.insert(side) {
                face.push(side.0.index());
                let (next, Side(entered)) = edges[side.0.index()][side.1.0 as usize]?;
                side = (next, Side((entered + 1) % edges[next.index()].len() as u32));
            }
            faces.extend(Some(face).filter(|face| !face.is_empty()));
        }
    }
    Some(faces)
}

/// Tutte's embedding, in which no edges cross and sides run clockwise as numbered: one face is the
/// boundary, and each other node lies at the centre of its neighbours. Returns `None` if that fails
/// or is cramped.
fn tutte(edges: &Adjacency) -> Option<Vec<Vec2>> {
    let (faces, sides) = (faces(edges)?, edges.iter().map(Vec::len).sum::<usize>());
    if edges.len() + faces.len() != sides / 2 + 2 {
        return None;
    }
    let outer_face = faces.iter().max_by_key(|face| face.len())?;
    let mut centres = vec![None; edges.len()];
    for (index, &cell) in outer_face.iter().enumerate() {
        if centres[cell]
            .replace(Vec2::on_circle(
                (index as f64 - 0.5) / outer_face.len() as f64,
            ))
            .is_some()
        {
            return None;
        }
    }
    let inner: Vec<_> = (0..edges.len())
        .filter(|&cell| centres[cell].is_none())
        .collect();
    let mut centres: Vec<_> = centres.into_iter().map(Option::unwrap_or_default).collect();
    for &cell in inner.iter().cycle().take(ITERATIONS * inner.len()) {
        let sum = edges[cell]
            .iter()
            .flatten()
            .fold(Vec2::default(), |sum, (next, _)| {
                sum + centres[next.index()]
            });
        centres[cell] = sum * (1.0 / edges[cell].len() as f64);
    }
    let gaps = centres
        .iter()
        .enumerate()
        .flat_map(|(index, &a)| centres[..index].iter().map(move |&b| (a - b).length()));
    let min = gaps.fold(f64::MAX, f64::min);
    (min * (edges.len() as f64).sqrt() > 0.5).then(|| {
        centres
            .iter()
            .map(|&centre| centre * (0.8 * EDGE_LENGTH / min))
            .collect()
    })
}

/// Stress majorisation, which makes the distance between nodes roughly proportional to their
/// distance in the graph.
fn stress_majorisation(mut centres: Vec<Vec2>, edges: &Adjacency) -> Vec<Vec2> {
    let count = edges.len();
    let distances: Vec<_> = (0..count).map(|from| distances_from(from, edges)).collect();
    for _ in 0..ITERATIONS {
        for own in 0..count {
            let (mut sum, mut weights) = (Vec2::default(), 0.0);
            for (other, &distance) in distances[own]
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != own)
            {
                let weight = 1.0 / (distance * distance);
                sum = sum
                    + (centres[other]
                        + (centres[own] - centres[other]).unit() * (distance * EDGE_LENGTH))
                        * weight;
                weights += weight;
            }
            centres[own] = sum * (1.0 / weights);
        }
    }
    centres
}

/// The distance in edges to each node. An unreachable node counts as one further than the furthest
/// reachable one.
fn distances_from(from: usize, edges: &Adjacency) -> Vec<f64> {
    let (mut distances, mut furthest) = (vec![None; edges.len()], 0.0);
    let mut queue = VecDeque::from([(from, 0.0)]);
    while let Some((cell, distance)) = queue.pop_front() {
        if distances[cell].is_none() {
            (distances[cell], furthest) = (Some(distance), distance);
            queue.extend(
                edges[cell]
                    .iter()
                    .flatten()
                    .map(|(next, _)| (next.index(), distance + 1.0)),
            );
        }
    }
    distances
        .into_iter()
        .map(|distance| distance.unwrap_or(furthest + 1.0))
        .collect()
}
