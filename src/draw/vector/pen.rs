//! Builds SVG path data.

use crate::draw::layout::Vec2;
use std::fmt::{self, Display, Write};

/// Formats a number with at most two decimals.
pub(super) fn format_number(value: f64) -> impl Display {
    Hundredths(Vec2 { x: value, y: 0.0 }.rounded()[0])
}

struct Hundredths(i64);

impl Display for Hundredths {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 % 100 {
            0 => write!(formatter, "{}", self.0 / 100),
            _ => write!(formatter, "{}", self.0 as f64 / 100.0),
        }
    }
}

/// Some XML parsers reject a document whose attributes are much longer than this.
const MAX_PATH_BYTES: usize = 30_000;

/// A point in hundredths of a page unit.
type Rounded = [i64; 2];

/// Uses relative moves to keep the data short, and merges lines that continue each other.
#[derive(Clone, Default)]
pub(super) struct Pen {
    finished: Vec<String>,
    data: String,
    /// Where the data ends.
    at: Option<Rounded>,
    /// The end of a line from there, which has not been written because it may grow.
    line_end: Option<Rounded>,
    is_in_shape: bool,
}

impl Pen {
    /// The data for one or more `path` elements, or `None` if nothing was drawn.
    pub fn finish(mut self) -> Option<Vec<String>> {
        self.write_line();
        self.finished
            .extend(Some(self.data).filter(|data| !data.is_empty()));
        Some(self.finished).filter(|pieces| !pieces.is_empty())
    }

    /// Draws a polyline through `points`. It continues the previous line if that ended at the first
    /// of them.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>) {
        let mut points = points.into_iter();
        if let Some(first) = points.next() {
            self.continue_at(first);
        }
        points.for_each(|point| self.line_to(point));
    }

    /// Draws the arc through three points, or a line if they are nearly collinear.
    pub fn arc(&mut self, points: [Vec2; 3]) {
        self.continue_at(points[0]);
        self.bend(points);
    }

    /// Draws a cubic Bézier curve.
    pub fn cubic(&mut self, [from, first, second, to]: [Vec2; 4]) {
        self.continue_at(from);
        let (along, length) = ((to - from).unit(), (to - from).length());
        let is_straight = |control: Vec2| (control - from).cross(along).abs() < 0.02;
        if length > 0.02 && is_straight(first) && is_straight(second) {
            return self.line_to(to);
        }
        self.write_line();
        let [[a, b], [c, d], [x, y]] = [first, second, to].map(|it| self.offset(it.rounded()));
        _ = write!(self.data, "c{a} {b} {c} {d} {x} {y}");
        self.at = Some(to.rounded());
    }

    fn bend(&mut self, [from, via, to]: [Vec2; 3]) {
        let (chord, twice_area) = ((to - from).length(), (via - from).cross(to - via));
        if twice_area.abs() <= 0.01 * chord {
            return self.line_to(to);
        }
        let radius = format_number(
            (via - from).length() * (to - via).length() * chord / (2.0 * twice_area.abs()),
        );
        self.write_line();
        let ([x, y], sweep) = (self.offset(to.rounded()), u8::from(twice_area > 0.0));
        _ = write!(self.data, "a{radius} {radius} 0 0 {sweep} {x} {y}");
        self.at = Some(to.rounded());
    }

    /// Draws the closed shape whose sides are these arcs.
    pub fn curved_shape(&mut self, sides: &[[Vec2; 3]]) {
        if let Some(first) = sides.first() {
            self.closed(first[0], |pen| sides.iter().for_each(|&it| pen.bend(it)));
        }
    }

    pub fn shape(&mut self, corners: &[Vec2]) {
        if let Some((&first, rest)) = corners.split_first() {
            self.closed(first, |pen| rest.iter().for_each(|&it| pen.line_to(it)));
        }
    }

    fn closed(&mut self, start: Vec2, draw: impl FnOnce(&mut Pen)) {
        self.move_to(start.rounded());
        self.is_in_shape = true;
        draw(self);
        self.write_line();
        self.data.push('z');
        (self.at, self.is_in_shape) = (Some(start.rounded()), false);
    }

    /// Draws a line without length, of which only its round ends show.
    pub fn dot(&mut self, point: Vec2) {
        self.move_to(point.rounded());
        self.data += "h0";
    }

    /// Draws the two strokes of an open arrowhead.
    pub fn chevron(&mut self, tip: Vec2, along: Vec2) {
        self.line([
            tip - along + along.perpendicular(),
            tip,
            tip - along - along.perpendicular(),
        ]);
    }

    fn offset(&self, to: Rounded) -> [Hundredths; 2] {
        [0, 1].map(|axis| Hundredths(to[axis] - self.at.unwrap_or_default()[axis]))
    }

    fn continue_at(&mut self, point: Vec2) {
        if self.line_end.or(self.at) != Some(point.rounded()) || self.data.len() > MAX_PATH_BYTES {
            self.move_to(point.rounded());
        }
    }

    fn move_to(&mut self, to: Rounded) {
        self.write_line();
        if self.data.len() > MAX_PATH_BYTES {
            self.finished.push(std::mem::take(&mut self.data));
            self.at = None;
        }
        let [x, y] = self.offset(to);
        _ = write!(self.data, "m{x} {y}");
        self.at = Some(to);
    }

    fn line_to(&mut self, to: Vec2) {
        let to = to.rounded();
        if let (Some(from), Some(via)) = (self.at, self.line_end)
            && (self.is_in_shape || !is_between(from, via, to))
        {
            self.write_line();
        }
        self.line_end = Some(to);
    }

    fn write_line(&mut self) {
        let Some(to) = self.line_end.take() else {
            return;
        };
        let [x, y] = self.offset(to);
        _ = match (x.0, y.0) {
            (0, 0) => Ok(()),
            (_, 0) => write!(self.data, "h{x}"),
            (0, _) => write!(self.data, "v{y}"),
            _ => write!(self.data, "l{x} {y}"),
        };
        self.at = Some(to);
    }
}

/// Whether `via` is on the line between the other two, apart from rounding.
fn is_between(from: Rounded, via: Rounded, to: Rounded) -> bool {
    let [first, second] = [(from, via), (via, to)].map(|(a, b)| Vec2 {
        x: (b[0] - a[0]) as f64,
        y: (b[1] - a[1]) as f64,
    });
    first.dot(second) >= 0.0 && first.cross(second).abs() <= 1.5 * (first + second).length()
}
