//! Finds the direction of a row of sides, which decides whether a `glue` seam mirrors the walker.

use super::tiling::{cross, dot, minus};
use super::{Place, Point, Side, SideOf, Topology};

/// Whether a straight row of sides runs to the right, as seen when facing them. Returns `None` if
/// it is not straight.
pub(crate) fn runs_rightwards(topology: &dyn Topology, run: &[SideOf]) -> Option<bool> {
    let tiling = topology.tiling()?;
    let origin = topology.place(run.first()?.0)?;
    let ends = |&(cell, side): &SideOf| -> Option<(Place, Point, Point)> {
        let place = topology
            .place(cell)?
            .shifted(-i128::from(origin.x), -i128::from(origin.y))?;
        let near = place.x.abs().max(place.y.abs()) < 1 << 32;
        let mut corners = tiling
            .outline(place)
            .chain(tiling.outline(place))
            .skip(side.0 as usize);
        near.then_some((place, corners.next()?, corners.next()?))
    };
    let mut heading: Option<(Point, bool)> = None;
    for pair in run.windows(2) {
        let ((place, from, to), (next_place, next_from, _)) = (ends(&pair[0])?, ends(&pair[1])?);
        let (side, shift) = (minus(to, from), minus(next_from, from));
        // The sides of a row of hexagons are not collinear, but the cells touch.
        let mut neighbours =
            (0..tiling.sides(place.tile)).filter_map(|side| tiling.neighbour(place, Side(side)));
        let in_line =
            cross(side, shift) == 0 || neighbours.any(|(neighbour, _)| neighbour == next_place);
        let (first, _) = *heading.get_or_insert((shift, dot(side, shift) > 0));
        if !in_line || dot(side, shift) == 0 || cross(first, shift) != 0 || dot(first, shift) <= 0 {
            return None;
        }
    }
    heading.map(|(_, rightwards)| rightwards)
}
