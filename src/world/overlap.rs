//! Exact geometric tests on polygons with integer coordinates, for validating a tiling.

use super::Side;
use super::tiling::{Point, cross, dot, minus, sides_of};

type Segment = (Point, Point);

pub(super) enum Relation {
    Overlap,
    /// This corner of the second polygon lies inside a side of the first.
    CornerOnSide(Point),
    /// The pairs of sides that coincide, if any.
    Sharing(Vec<(Side, Side)>),
}

/// Positive if `point` is to the left of the segment.
fn orientation((from, to): Segment, point: Point) -> i128 {
    cross(minus(to, from), minus(point, from)).signum()
}

fn is_inside_of(segment: Segment, point: Point) -> bool {
    orientation(segment, point) == 0 && dot(minus(segment.0, point), minus(segment.1, point)) < 0
}

fn intersect(a: Segment, b: Segment) -> bool {
    orientation(a, b.0) * orientation(a, b.1) < 0 && orientation(b, a.0) * orientation(b, a.1) < 0
}

/// Whether the segments overlap for some length and point the same way.
fn overlap_in_same_direction(a: Segment, b: Segment) -> bool {
    let along = |point| dot(minus(a.1, a.0), minus(point, a.0));
    orientation(a, b.0) == 0
        && orientation(a, b.1) == 0
        && along(b.0).max(0) < along(b.1).min(along(a.1))
}

/// Whether the middle of `segment` is strictly inside the polygon.
fn contains_midpoint(polygon: &[Point], (from, to): Segment) -> bool {
    let middle = [from[0] + to[0], from[1] + to[1]];
    let mut inside = false;
    for (a, b) in sides_of(polygon).map(|(a, b)| (a.map(|n| 2 * n), b.map(|n| 2 * n))) {
        if a == middle || is_inside_of((a, b), middle) {
            return false;
        }
        inside ^= (a[1] > middle[1]) != (b[1] > middle[1])
            && (orientation((a, b), middle) > 0) == (b[1] > a[1]);
    }
    inside
}

pub(super) fn is_simple(polygon: &[Point]) -> bool {
    sides_of(polygon).enumerate().all(|(i, a)| {
        let clear = |(j, b): (usize, Segment)| {
            i == j || !(a.0 == b.0 || intersect(a, b) || is_inside_of(a, b.0))
        };
        sides_of(polygon).enumerate().all(clear)
    })
}

/// How two clockwise polygons overlap or touch.
pub(super) fn relate(first: &[Point], second: &[Point]) -> Relation {
    let mut shared = Vec::new();
    let mut corner_on_side = None;
    for (own, a) in (0..).zip(sides_of(first)) {
        for (other, b) in (0..).zip(sides_of(second)) {
            if intersect(a, b) || overlap_in_same_direction(a, b) {
                return Relation::Overlap;
            }
            if a == (b.1, b.0) {
                shared.push((Side(own), Side(other)));
            } else if is_inside_of(a, b.0) {
                corner_on_side = Some(b.0);
            }
        }
    }
    if sides_of(second).any(|side| contains_midpoint(first, side)) {
        return Relation::Overlap;
    }
    corner_on_side.map_or(Relation::Sharing(shared), Relation::CornerOnSide)
}
