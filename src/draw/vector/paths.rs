//! Draws the paths of the walks, with arrowheads. Each segment reaches from the middle of one cell to
//! the middle of the next, so that an animation can draw a path in pieces.

use super::dots::{Dot, DotGrid};
use super::labels::is_blank;
use super::pen::Pen;
use super::{Illustration, Layer, Style};
use crate::draw::layout::{CELL, Vec2};
use crate::walker::{PathSegment, SegmentKind, Walk};
use crate::world::{CellId, SideOf};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Range;

/// A path of up to this many steps has an arrowhead on each. Otherwise they are this many pixels
/// apart, or on every other step.
const MAX_SHORT_PATH: usize = 12;
const ARROW_PIXELS: f64 = 64.0;
/// Crossings of seams are numbered at both ends, if there are several but no more than this.
const MAX_NUMBERED_CROSSINGS: usize = 30;

/// What the earlier pieces of a path on tiny cells leave for the next.
#[derive(Default)]
pub(super) struct PathProgress {
    /// The lines so far. Many steps fall on the same ones.
    drawn: FxHashSet<[Dot; 2]>,
    last_arrow: Option<Vec2>,
    /// An earlier point, which gives the next arrowhead its direction.
    tail: Option<Vec2>,
}

/// Where a lane crosses a side, and the direction from there into the cell.
#[derive(Clone, Copy)]
struct Gate {
    point: Vec2,
    inwards: Vec2,
    /// The distance to the middle of the cell.
    depth: f64,
}

impl Gate {
    fn middle(self) -> Vec2 {
        self.point + self.inwards * self.depth
    }
}

/// Consecutive segments of a path, laid out once for all the layers that show them.
pub(super) struct PathPiece<'d> {
    number: usize,
    walk: &'d Walk,
    segments: Range<usize>,
    strokes: Strokes,
}

#[derive(Clone, Default)]
struct Strokes {
    /// By the size of their cells, in sixteenths, so that a path narrows with its cells.
    lines: BTreeMap<u32, Pen>,
    jumps: Pen,
    arrows: Pen,
}

impl Strokes {
    fn arrow(&mut self, middle: Vec2, direction: Vec2, line_width: f64) {
        let (along, across) = (
            direction * line_width,
            direction.perpendicular() * line_width,
        );
        let back = middle - along * 1.2;
        (self.arrows).shape(&[
            middle + along * 1.8,
            back + across * 1.6,
            back - across * 1.6,
        ]);
    }
}

/// Splits a cubic Bézier curve in the middle.
fn halves([a, b, c, d]: [Vec2; 4]) -> [[Vec2; 4]; 2] {
    let mean = |a: Vec2, b: Vec2| (a + b) * 0.5;
    let (ab, bc, cd) = (mean(a, b), mean(b, c), mean(c, d));
    let (first, second) = (mean(ab, bc), mean(bc, cd));
    let middle = mean(first, second);
    [[a, ab, first, middle], [middle, second, cd, d]]
}

impl<'d> Illustration<'d> {
    pub(super) fn whole_paths(&self) -> Vec<PathPiece<'d>> {
        let whole = |(number, walk): (usize, &'d Walk)| {
            let all = 0..walk.path.segments.len();
            self.path_piece((number, walk), all, &mut PathProgress::default())
        };
        self.drawn_walks().filter_map(whole).collect()
    }

    pub(super) fn line_width(&self) -> f64 {
        let usual = (0.11 * CELL).clamp(3.0 * self.pixel, 4.4 * self.pixel);
        let spacing = (self.lanes.narrowest).or(self.has_outlines().then_some(CELL));
        spacing.map_or(usual, |spacing| usual.min(0.48 * spacing))
    }

    /// Lays out some segments of a walk. Returns `None` if its path is not drawn as a line.
    pub(super) fn path_piece(
        &self,
        (number, walk): (usize, &'d Walk),
        segments: Range<usize>,
        progress: &mut PathProgress,
    ) -> Option<PathPiece<'d>> {
        self.has_line(walk).then_some(())?;
        let is_tangled = walk.path.is_tangled();
        let mut strokes = Strokes::default();
        for index in segments.clone() {
            let segment = walk.path.segments[index];
            if !self.has_outlines() || is_tangled {
                self.plain_segment(&mut strokes, segment, !is_tangled, progress);
            } else if self.is_drawn(&segment) && segment.kind == SegmentKind::Step {
                self.step(&mut strokes, (number, walk), index, &segments);
            } else if self.is_drawn(&segment) {
                self.jump(
                    &mut strokes,
                    segment,
                    self.lanes.lane(number, index).leaving,
                );
            }
        }
        Some(PathPiece {
            number,
            walk,
            segments,
            strokes,
        })
    }

    /// Lays out the part of a straight line that has been walked so far.
    pub(super) fn partial_line(
        &self,
        (number, walk): (usize, &'d Walk),
        line: PathSegment,
    ) -> Option<PathPiece<'d>> {
        self.has_line(walk).then_some(())?;
        let mut strokes = Strokes::default();
        self.plain_segment(&mut strokes, line, false, &mut PathProgress::default());
        Some(PathPiece {
            number,
            walk,
            segments: 0..0,
            strokes,
        })
    }

    fn has_line(&self, walk: &Walk) -> bool {
        match walk.path.is_tangled() || self.is_crowded() {
            true => !self.rasterises_tangles() && !self.fills_visited_cells(walk),
            false => true,
        }
    }

    /// Draws one of the layers of some pieces. A tangled path is only a thin line.
    pub(super) fn draw_paths(&mut self, layer: Layer, pieces: &[PathPiece]) {
        for piece in pieces {
            match layer {
                Layer::Paths => self.draw_strokes(layer, piece),
                _ if piece.walk.path.is_tangled() => {}
                Layer::Casings => self.draw_strokes(layer, piece),
                _ if self.has_outlines() => {
                    self.path_discs((piece.number, piece.walk), piece.segments.clone())
                }
                _ => {}
            }
        }
    }

    fn draw_strokes(&mut self, layer: Layer, piece: &PathPiece) {
        let (number, walk) = (piece.number, piece.walk);
        let colour = self.walk_colour(number, walk);
        let width = match walk.path.is_tangled() {
            true => self.size(0.08, 0.8),
            false => self.line_width(),
        };
        let (paper, margin) = (self.palette.paper, (3.0 * self.pixel).min(width));
        let Strokes {
            lines,
            jumps,
            arrows,
        } = piece.strokes.clone();
        let (class, colour, margin) = match layer {
            Layer::Casings => ("casing", paper, margin),
            _ => ("path", colour, 0.0),
        };
        for (sixteenths, pen) in lines {
            let width = (width + margin) * f64::from(sixteenths) / 16.0;
            self.figures.lines(class, pen, colour, width);
        }
        if layer == Layer::Casings {
            self.figures
                .lines(class, jumps, paper, 0.8 * width + margin);
            self.figures.path(class, arrows, paper, paper, 0.8 * margin);
        } else {
            self.figures.dashes("jump", jumps, colour, 0.8 * width);
            self.figures.path("arrow", arrows, colour, "none", 0.0);
        }
    }

    fn segment_scale(&self, segment: PathSegment) -> f64 {
        self.scale(segment.from.0).min(self.scale(segment.to.0))
    }

    /// A path narrows only towards the rim of a disc.
    fn width_scale(&self, segment: PathSegment) -> f64 {
        (self.layout.disc_radius()).map_or(1.0, |_| self.segment_scale(segment))
    }

    fn pen_for<'s>(&self, strokes: &'s mut Strokes, segment: PathSegment) -> &'s mut Pen {
        let sixteenths = (16.0 * self.width_scale(segment)).ceil() as u32;
        strokes.lines.entry(sixteenths).or_default()
    }

    /// The gate through `side` for a pass that keeps `offset` to its right on its way in.
    fn gate(&self, side: SideOf, offset: f64) -> Gate {
        let (centre, midpoint) = (self.layout.centre(side.0), self.layout.side_midpoint(side));
        let [from, to] = self.layout.ends(side);
        let inwards = match self.layout.disc_radius() {
            Some(_) => (to - from).unit().perpendicular(),
            None => (centre - midpoint).unit(),
        };
        Gate {
            point: midpoint + inwards.perpendicular() * offset,
            inwards,
            depth: (centre - midpoint).length(),
        }
    }

    /// The gates by which a step leaves and enters, if it is a step.
    fn gates(&self, (number, walk): (usize, &Walk), index: usize) -> Option<[Gate; 2]> {
        let segment = *walk.path.segments.get(index)?;
        (segment.kind == SegmentKind::Step && self.is_drawn(&segment)).then_some(())?;
        let (lane, scale) = (self.lanes.lane(number, index), self.segment_scale(segment));
        let exit = self.gate(segment.from, -lane.leaving * scale);
        if !self
            .view
            .topology()
            .is_one_way(segment.from.0, segment.from.1)
        {
            return Some([exit, self.gate(segment.to, lane.entering * scale)]);
        }
        let way = self.layout.centre(segment.to.0) - self.layout.side_midpoint(segment.from);
        let (inwards, depth) = (way.unit(), way.length());
        Some([
            exit,
            Gate {
                inwards,
                depth,
                ..exit
            },
        ])
    }

    /// The curve in the middle of `cell` between two gates. At a junction it is wide, so that it is
    /// not taken for a crossing.
    fn turn(&self, cell: CellId, entry: Gate, exit: Gate) -> [Vec2; 4] {
        let is_junction = self.lanes.is_junction(cell);
        let radius = match self.layout.disc_radius() {
            Some(_) => f64::MAX,
            None => self.scale(cell) * CELL * if is_junction { 0.46 } else { 0.3 },
        };
        let radius = radius.min(entry.depth).min(exit.depth);
        let [from, to] = [entry, exit].map(|gate| gate.middle() - gate.inwards * radius);
        let sine = entry.inwards.cross(exit.inwards);
        let lengths = if sine.abs() > 0.3 {
            let to_corner = [exit, entry].map(|it| (to - from).cross(it.inwards) / sine);
            to_corner.map(|length| 0.62 * length.clamp(0.2 * radius, 1.6 * radius))
        } else if entry.inwards.dot(exit.inwards) > 0.0 {
            [1.4 * radius; 2]
        } else {
            [0.8 * radius; 2]
        };
        [
            from,
            from + entry.inwards * lengths[0],
            to + exit.inwards * lengths[1],
            to,
        ]
    }

    /// Draws the step at `index`, as one of `all`.
    fn step(&self, strokes: &mut Strokes, walk: (usize, &Walk), index: usize, all: &Range<usize>) {
        let segments = &walk.1.path.segments;
        let Some([exit, entry]) = self.gates(walk, index) else {
            return;
        };
        let (segment, scale) = (segments[index], self.width_scale(segments[index]));
        let before = index
            .checked_sub(1)
            .filter(|&it| segments[it].to.0 == segment.from.0);
        let before = before.and_then(|it| self.gates(walk, it));
        let after = self
            .gates(walk, index + 1)
            .filter(|_| segments[index + 1].from.0 == segment.to.0);

        let pen = self.pen_for(strokes, segment);
        match before.map(|[_, entry]| self.turn(segment.from.0, entry, exit)) {
            Some(turn) if index == all.start => {
                pen.cubic(halves(turn)[1]);
                pen.line([turn[3], exit.point]);
            }
            Some(turn) => pen.line([turn[3], exit.point]),
            None => pen.line([exit.middle(), exit.point]),
        }
        let is_seam = self.lanes.crossings.contains_key(&(walk.0, index));
        if is_seam {
            pen.line([exit.point, self.beyond(exit)]);
            pen.line([self.beyond(entry), entry.point]);
        } else {
            pen.line([exit.point, entry.point]);
        }
        match after.map(|[exit, _]| self.turn(segment.to.0, entry, exit)) {
            Some(turn) => {
                pen.line([entry.point, turn[0]]);
                pen.cubic(if index + 1 == all.end {
                    halves(turn)[0]
                } else {
                    turn
                });
            }
            None => pen.line([entry.point, entry.middle()]),
        }

        let width = self.line_width() * scale;
        let steps_apart = match segments.len() {
            ..=MAX_SHORT_PATH => 1,
            _ => (ARROW_PIXELS * self.pixel / CELL).ceil().max(2.0) as usize,
        };
        if is_seam {
            strokes.arrow(
                exit.point + exit.inwards * (0.5 * width),
                exit.inwards * -1.0,
                width,
            );
        } else if index > 0 && (index + 1).is_multiple_of(steps_apart) {
            let middle = (exit.point + entry.point) * 0.5;
            strokes.arrow(middle, (entry.inwards - exit.inwards).unit(), width);
        }
    }

    /// Where a path that crosses a seam breaks off, outside the cell.
    fn beyond(&self, gate: Gate) -> Vec2 {
        gate.point - gate.inwards * (17.0 * self.pixel)
    }

    fn jump(&self, strokes: &mut Strokes, segment: PathSegment, offset: f64) {
        let [from, to] = [segment.from.0, segment.to.0].map(|cell| self.layout.centre(cell));
        let (along, scale) = ((to - from).unit(), self.segment_scale(segment));
        let middle = (from + to) * 0.5 + along.perpendicular() * (offset * scale);
        strokes.jumps.arc([from, middle, to]);
        strokes.arrow(middle, along, self.line_width() * self.width_scale(segment));
    }

    /// Draws a segment through the centres of its cells, without a lane or curves.
    fn plain_segment(
        &self,
        strokes: &mut Strokes,
        segment: PathSegment,
        has_arrows: bool,
        progress: &mut PathProgress,
    ) {
        let [start, end] = [segment.from.0, segment.to.0].map(|cell| self.layout.centre(cell));
        let is_adjacent = (end - start).length() < 1.5 * CELL;
        let lines = match segment.kind {
            SegmentKind::Step if !is_adjacent && self.style != Style::Graph => {
                let [exit, entry] =
                    [segment.from, segment.to].map(|it| self.layout.side_midpoint(it));
                let is_seam = (exit - entry).length() > 0.1;
                is_seam.then_some([[start, exit], [entry, end]])
            }
            _ => None,
        };
        if has_arrows {
            if lines.is_some() {
                progress.tail = None;
            }
            self.plain_arrows(strokes, lines.map_or([start, end], |it| it[1]), progress);
        }
        if !self.is_drawn(&segment) {
            return;
        }
        let grid = self.dot_grid.filter(|grid| grid.pitch > CELL);
        for line in lines.as_ref().map_or(&[[start, end]][..], |it| it) {
            let snapped = |grid: DotGrid| line.map(|point| grid.centre(grid.dot_at(point)));
            let line = grid.map_or(*line, snapped);
            let mut ends = line.map(|it| ((4.0 * it.x) as i32, (4.0 * it.y) as i32));
            ends.sort_unstable();
            let is_rarely_repeated = has_arrows && grid.is_none();
            if ends[0] != ends[1] && (is_rarely_repeated || progress.drawn.insert(ends)) {
                match segment.kind {
                    SegmentKind::Jump => strokes.jumps.line(line),
                    _ => self.pen_for(strokes, segment).line(line),
                }
            }
        }
    }

    /// Puts an arrowhead wherever the path has got far enough from the last one. A single step is too
    /// short to give it a direction.
    fn plain_arrows(
        &self,
        strokes: &mut Strokes,
        [start, end]: [Vec2; 2],
        progress: &mut PathProgress,
    ) {
        let (spacing, length) = (2.0 * ARROW_PIXELS * self.pixel, 3.0 * self.line_width());
        let parts = ((end - start).length() / length).ceil().clamp(1.0, 1000.0);
        for part in 1..=parts as u32 {
            let point = start + (end - start) * (f64::from(part) / parts);
            let last = *progress.last_arrow.get_or_insert(start);
            let tail = *progress.tail.get_or_insert(start);
            if (point - tail).length() < length {
                continue;
            }
            if (point - last).length() >= spacing {
                strokes.arrow(
                    (point + tail) * 0.5,
                    (point - tail).unit(),
                    1.4 * self.line_width(),
                );
                progress.last_arrow = Some(point);
            }
            progress.tail = Some(point);
        }
    }

    /// Draws a disc behind each label on these segments, and the numbers of their crossings of seams.
    fn path_discs(&mut self, (number, walk): (usize, &Walk), segments: Range<usize>) {
        let (colour, paper) = (self.walk_colour(number, walk), self.palette.paper);
        let is_numbered = (2..=MAX_NUMBERED_CROSSINGS).contains(&self.lanes.crossings.len());
        let mut numbers = Vec::new();
        for index in segments {
            let segment = walk.path.segments[index];
            let (cell, scale) = (segment.to.0, self.scale(segment.to.0));
            if self.has_large_cells()
                && self.is_visible(cell)
                && !is_blank(&self.view.map.label(cell))
            {
                let (centre, radius) = (self.layout.centre(cell), 0.66 * self.font_size() * scale);
                let (radius, outline) = match self.lanes.is_junction(cell) {
                    true => (0.8 * radius, "none"),
                    false if self.style == Style::Graph => (radius, "none"),
                    false => (radius, colour),
                };
                (self.figures).disc("passed", centre, radius, paper, outline, radius / 9.0);
            }
            let crossing = self
                .lanes
                .crossings
                .get(&(number, index))
                .filter(|_| is_numbered);
            if let (Some(&crossing), Some(gates)) = (crossing, self.gates((number, walk), index)) {
                for end in gates.map(|gate| self.beyond(gate)) {
                    let radius = 8.0 * self.pixel;
                    (self.figures).disc("crossing", end, radius, colour, paper, radius / 6.0);
                    numbers.push((end, crossing.to_string(), 1.0));
                }
            }
        }
        self.figures
            .texts("crossings", 10.5 * self.pixel, paper, numbers);
    }
}
