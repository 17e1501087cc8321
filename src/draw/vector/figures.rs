//! The figures that a vector picture consists of, and the pen that builds their SVG path data. An
//! SVG document and the playground's canvas both render them.

use crate::draw::layout::{CELL, Vec2};
use serde::Serialize;
use std::fmt::{self, Display, Write};

/// A CSS colour.
pub(super) type Colour = &'static str;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "shape", rename_all = "camelCase")]
pub(crate) enum Figure {
    Path {
        class: &'static str,
        /// SVG path data.
        pieces: Vec<String>,
        fill: Colour,
        stroke: Colour,
        width: f64,
        dash: Option<f64>,
    },
    Disc {
        class: &'static str,
        centre: Vec2,
        radius: f64,
        fill: Colour,
        stroke: Colour,
        width: f64,
    },
    Texts {
        class: &'static str,
        size: f64,
        fill: Colour,
        texts: Vec<TextItem>,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct TextItem {
    /// The centre of the text's baseline.
    pub(super) spot: Vec2,
    pub(super) size: f64,
    pub(super) text: String,
}

pub(super) struct FigureList {
    pub figures: Vec<Figure>,
    /// The size of a pixel in page units.
    pub pixel: f64,
}

impl FigureList {
    pub fn new(pixel: f64) -> FigureList {
        FigureList {
            figures: Vec::new(),
            pixel,
        }
    }

    /// A length of `cells` cell widths, but at least `pixels` pixels.
    pub fn size(&self, cells: f64, pixels: f64) -> f64 {
        (cells * CELL).max(pixels * self.pixel)
    }

    pub fn path(
        &mut self,
        class: &'static str,
        pen: Pen,
        fill: Colour,
        stroke: Colour,
        width: f64,
    ) {
        self.figures.extend(pen.finish().map(|pieces| Figure::Path {
            class,
            pieces,
            fill,
            stroke,
            width,
            dash: None,
        }));
    }

    pub fn dashes(&mut self, class: &'static str, pen: Pen, stroke: Colour, width: f64) {
        self.figures.extend(pen.finish().map(|pieces| Figure::Path {
            class,
            pieces,
            fill: "none",
            stroke,
            width,
            dash: Some(2.5 * width),
        }));
    }

    pub fn disc(
        &mut self,
        class: &'static str,
        centre: Vec2,
        radius: f64,
        fill: Colour,
        stroke: Colour,
        width: f64,
    ) {
        self.figures.push(Figure::Disc {
            class,
            centre,
            radius,
            fill,
            stroke,
            width,
        });
    }

    /// Adds each text centred on its point, at its own scale, and smaller if it is long.
    pub fn texts(
        &mut self,
        class: &'static str,
        size: f64,
        fill: Colour,
        texts: impl IntoIterator<Item = (Vec2, String, f64)>,
    ) {
        let place_text = |(middle, text, scale): (Vec2, String, f64)| {
            let width = unicode_width::UnicodeWidthStr::width(text.as_str()).max(1);
            let size = scale * size * (2.4 / width as f64).min(1.0);
            let spot = Vec2 {
                y: middle.y + 0.36 * size,
                ..middle
            };
            TextItem { spot, size, text }
        };
        let texts: Vec<_> = texts.into_iter().map(place_text).collect();
        if !texts.is_empty() {
            self.figures.push(Figure::Texts {
                class,
                size,
                fill,
                texts,
            });
        }
    }
}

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

/// Builds SVG path data, using relative moves to keep it short.
#[derive(Default)]
pub(super) struct Pen {
    finished: Vec<String>,
    data: String,
    at: Option<[i64; 2]>,
}

impl Pen {
    /// The data for one or more `path` elements, or `None` if nothing was drawn.
    pub fn finish(mut self) -> Option<Vec<String>> {
        self.finished
            .extend(Some(self.data).filter(|data| !data.is_empty()));
        Some(self.finished).filter(|pieces| !pieces.is_empty())
    }

    /// Draws a polyline through `points`. It continues the previous line if that ended at the first
    /// of them.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>) {
        for (index, point) in points.into_iter().enumerate() {
            self.move_to(point, index > 0, false);
        }
    }

    /// Draws the arc through three points, or a line if they are nearly collinear.
    pub fn curve(&mut self, points: [Vec2; 3]) {
        self.move_to(points[0], false, false);
        self.bend(points);
    }

    /// Draws a circular arc through three points, or a line if they are nearly collinear.
    fn bend(&mut self, [from, via, to]: [Vec2; 3]) {
        let (chord, twice_area) = ((to - from).length(), (via - from).cross(to - via));
        if twice_area.abs() <= 0.01 * chord {
            return self.move_to(to, true, false);
        }
        let radius = format_number(
            (via - from).length() * (to - via).length() * chord / (2.0 * twice_area.abs()),
        );
        let before = self.at.replace(to.rounded()).unwrap_or_default();
        let [x, y] = [0, 1].map(|axis| Hundredths(to.rounded()[axis] - before[axis]));
        _ = write!(
            self.data,
            "a{radius} {radius} 0 0 {} {x} {y}",
            u8::from(twice_area > 0.0)
        );
    }

    /// Draws the closed shape whose sides are these arcs.
    pub fn curved_shape(&mut self, mut sides: impl Iterator<Item = [Vec2; 3]>) {
        let Some(first) = sides.next() else { return };
        self.move_to(first[0], false, true);
        [first]
            .into_iter()
            .chain(sides)
            .for_each(|side| self.bend(side));
        self.data.push('z');
        self.at = Some(first[0].rounded());
    }

    pub fn arrowhead(&mut self, tip: Vec2, along: Vec2) {
        self.line([
            tip - along + along.perpendicular(),
            tip,
            tip - along - along.perpendicular(),
        ]);
    }

    pub fn shape(&mut self, corners: &[Vec2]) {
        for (index, &corner) in corners.iter().enumerate() {
            self.move_to(corner, index > 0, index == 0);
        }
        self.data.push('z');
        self.at = corners.first().map(|first| first.rounded());
    }

    fn move_to(&mut self, to: Vec2, draws: bool, starts_subpath: bool) {
        if !draws && self.data.len() > MAX_PATH_BYTES {
            self.finished.push(std::mem::take(&mut self.data));
            self.at = None;
        }
        let (to, from) = (to.rounded(), self.at.replace(to.rounded()));
        let [x, y] = [0, 1].map(|axis| Hundredths(to[axis] - from.unwrap_or_default()[axis]));
        _ = match (draws, x.0, y.0) {
            (_, 0, 0) if from.is_some() && !starts_subpath => Ok(()),
            (false, ..) => write!(self.data, "m{x} {y}"),
            (true, _, 0) => write!(self.data, "h{x}"),
            (true, 0, _) => write!(self.data, "v{y}"),
            (true, ..) => write!(self.data, "l{x} {y}"),
        };
    }
}
