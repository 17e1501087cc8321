//! The figures that a vector picture consists of. An SVG document and the playground's canvas both
//! render them.

use super::pen::Pen;
use crate::draw::layout::{CELL, Vec2};
use serde::Serialize;

/// A CSS colour.
pub(super) type Colour = &'static str;

#[derive(Serialize)]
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
