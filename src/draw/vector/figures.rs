//! The figures that a vector picture consists of. An SVG document and the playground's canvas both
//! render them.

use super::pen::Pen;
use crate::draw::layout::Vec2;
use serde::Serialize;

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
        /// Whether lines end exactly at their ends, and not in a half circle. Only documents use it.
        #[serde(skip)]
        has_flat_ends: bool,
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

#[derive(Default)]
pub(super) struct FigureList {
    figures: Vec<Figure>,
}

impl FigureList {
    pub fn path(
        &mut self,
        class: &'static str,
        pen: Pen,
        fill: Colour,
        stroke: Colour,
        width: f64,
    ) -> Option<&mut Figure> {
        Some(self.figures.push_mut(Figure::Path {
            class,
            pieces: pen.finish()?,
            fill,
            stroke,
            width,
            dash: None,
            has_flat_ends: false,
        }))
    }

    pub fn lines(&mut self, class: &'static str, pen: Pen, stroke: Colour, width: f64) {
        self.path(class, pen, "none", stroke, width);
    }

    pub fn dashes(&mut self, class: &'static str, pen: Pen, stroke: Colour, width: f64) {
        if let Some(Figure::Path { dash, .. }) = self.path(class, pen, "none", stroke, width) {
            *dash = Some(1.7 * width);
        }
    }

    pub fn bars(&mut self, class: &'static str, pen: Pen, stroke: Colour, width: f64) {
        let figure = self.path(class, pen, "none", stroke, width);
        if let Some(Figure::Path { has_flat_ends, .. }) = figure {
            *has_flat_ends = true;
        }
    }

    /// Removes the figures so far, and returns them.
    pub fn take(&mut self) -> Vec<Figure> {
        std::mem::take(&mut self.figures)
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
