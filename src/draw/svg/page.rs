//! The elements of an SVG document.

use super::pen::{Pen, short};
use crate::draw::layout::{Bounds, CELL, Spot};
use std::fmt::Write;

const CELL_PIXELS: f64 = 56.0;
const MOST_PIXELS: f64 = 1400.0;
const LEAST_PIXELS: f64 = 40.0;

pub(super) struct Sheet {
    text: String,
    /// The size of a pixel in the units of the page.
    pub pixel: f64,
}

/// `text` must hold no control characters.
fn escaped(text: &str) -> String {
    let entities = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
    ];
    entities
        .iter()
        .fold(text.to_owned(), |text, (sign, entity)| {
            text.replace(sign, entity)
        })
}

impl Sheet {
    /// The size of a pixel, if `frame` is to fit on a page.
    pub fn pixel_for(frame: Bounds) -> f64 {
        (CELL / CELL_PIXELS).max(frame.size().x.max(frame.size().y) / MOST_PIXELS)
    }

    pub fn new(frame: Bounds, pixel: f64, title: &str) -> Sheet {
        let lacking = |length: f64| (LEAST_PIXELS * pixel - length).max(0.0) / 2.0;
        let margin = Spot {
            x: lacking(frame.size().x),
            y: lacking(frame.size().y),
        };
        let (low, size) = (frame.low - margin, frame.size() + margin * 2.0);
        let [x, y, width, height] = [low.x, low.y, size.x, size.y].map(short);
        let [columns, rows] = [size.x, size.y].map(|length| (length / pixel).round());
        let text = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{columns}\" height=\"{rows}\" viewBox=\"{x} {y} {width} {height}\" \
             font-family=\"DejaVu Sans, Verdana, sans-serif\" text-anchor=\"middle\" stroke-linecap=\"round\" \
             stroke-linejoin=\"round\">\n<title>{}</title>\n\
             <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
            escaped(title)
        );
        Sheet { text, pixel }
    }

    /// So much of a cell, but no less than so many pixels.
    pub fn size(&self, cells: f64, pixels: f64) -> f64 {
        (cells * CELL).max(pixels * self.pixel)
    }

    pub fn path(&mut self, class: &str, pen: &Pen, fill: &str, stroke: &str, width: f64) {
        for data in pen.paths() {
            let width = short(width);
            _ = writeln!(
                self.text,
                r#"<path class="{class}" fill="{fill}" stroke="{stroke}" stroke-width="{width}" d="{data}"/>"#
            );
        }
    }

    pub fn dashes(&mut self, class: &str, pen: &Pen, stroke: &str, width: f64) {
        if pen.paths().next().is_some() {
            _ = writeln!(
                self.text,
                r#"<g stroke-dasharray="{}">"#,
                short(2.5 * width)
            );
            self.path(class, pen, "none", stroke, width);
            self.text.push_str("</g>\n");
        }
    }

    pub fn disc(
        &mut self,
        class: &str,
        centre: Spot,
        radius: f64,
        fill: &str,
        stroke: &str,
        width: f64,
    ) {
        let [x, y, width, radius] = [centre.x, centre.y, width, radius].map(short);
        _ = writeln!(
            self.text,
            r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{stroke}" stroke-width="{width}"/>"#
        );
    }

    /// Writes each text with its middle on its spot, at its own scale, and smaller if it is long.
    pub fn texts(
        &mut self,
        class: &str,
        size: f64,
        colour: &str,
        texts: impl IntoIterator<Item = (Spot, String, f64)>,
    ) {
        let mut group = String::new();
        for (spot, text, scale) in texts {
            let own = scale
                * size
                * (2.4 / unicode_width::UnicodeWidthStr::width(text.as_str()).max(1) as f64)
                    .min(1.0);
            let resized = if own != size {
                format!(r#" font-size="{}""#, short(own))
            } else {
                String::new()
            };
            let [x, y] = [spot.x, spot.y + 0.36 * own].map(short);
            _ = writeln!(
                group,
                r#"<text x="{x}" y="{y}"{resized}>{}</text>"#,
                escaped(&text)
            );
        }
        if !group.is_empty() {
            _ = writeln!(
                self.text,
                "<g class=\"{class}\" font-size=\"{}\" fill=\"{colour}\">\n{group}</g>",
                short(size)
            );
        }
    }

    pub fn finish(self) -> String {
        self.text + "</svg>\n"
    }
}
