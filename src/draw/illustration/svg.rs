//! A whole scene as an SVG document.

use super::palette::LIGHT;
use super::pen::short;
use super::sheet::{Figure, Inscription, Sheet};
use super::{Illustration, Medium, Style};
use crate::draw::layout::{Bounds, CELL, Extent, GraphLayout, Layout, Spot, Tiles, Unfolding};
use crate::draw::view::{Survey, View};
use crate::walker::Scene;
use std::fmt::{self, Display, Write};

const CELL_PIXELS: f64 = 56.0;
const MOST_PIXELS: f64 = 1400.0;
const LEAST_PIXELS: f64 = 40.0;
/// What it takes to draw a cell, and to work out the sign of a seam.
const CELL_BYTES: usize = 512;
const SEAM_BYTES: usize = 8192;
/// Even a run that used up its memory gets a small picture.
const LEAST_ROOM: usize = 1 << 20;

/// With less than `room` bytes for all of the world, it draws the surroundings of the walk.
/// Nothing if even that does not fit.
pub(crate) fn svg(scene: &Scene, room: usize) -> Option<String> {
    let (view, room) = (&Survey::new(scene), room.max(LEAST_ROOM));
    let most_cells = room / CELL_BYTES;
    if let Some(tiles) = Tiles::new(view) {
        return document(
            view,
            &tiles,
            tiles.extent(most_cells),
            Style::of(&tiles),
            room,
        );
    }
    if let Some(unfolding) = Unfolding::round_walk(view) {
        return document(view, &unfolding, unfolding.extent(), Style::Outlines, room);
    }
    let cells = view.terrain().map_id_count();
    let graph = (cells <= most_cells).then(|| GraphLayout::new(view))?;
    document(view, &graph, graph.extent(), Style::Graph, room)
}

fn document(
    view: View,
    layout: &dyn Layout,
    mut extent: Extent,
    style: Style,
    room: usize,
) -> Option<String> {
    let size = extent.frame.size();
    let pixel = (CELL / CELL_PIXELS).max(size.x.max(size.y) / MOST_PIXELS);
    let for_signs = if extent.is_cropped { 0.0 } else { 0.65 * CELL };
    let for_small_cells = if pixel > CELL / 12.0 {
        24.0 * pixel
    } else {
        0.0
    };
    let frame = extent.frame.grown(f64::max(for_signs, for_small_cells));
    if extent.is_sketch {
        extent.frame = frame;
    }
    let mut illustration = Illustration {
        page: Sheet::new(pixel),
        view,
        layout,
        extent: &extent,
        style,
        palette: &LIGHT,
        medium: Medium::Document,
    };
    illustration.cells();
    illustration.borders(&extent.cells, room / SEAM_BYTES);
    illustration.paths();
    illustration.signs();
    let mut text = opening(frame, pixel, &view.caption());
    for figure in illustration.page.figures {
        _ = write!(text, "{figure}");
    }
    Some(text + "</svg>\n").filter(|text| text.len() <= room)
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

fn opening(frame: Bounds, pixel: f64, title: &str) -> String {
    let lacking = |length: f64| (LEAST_PIXELS * pixel - length).max(0.0) / 2.0;
    let margin = Spot {
        x: lacking(frame.size().x),
        y: lacking(frame.size().y),
    };
    let (low, size) = (frame.low - margin, frame.size() + margin * 2.0);
    let [x, y, width, height] = [low.x, low.y, size.x, size.y].map(short);
    let [columns, rows] = [size.x, size.y].map(|length| (length / pixel).round());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{columns}\" height=\"{rows}\" viewBox=\"{x} {y} {width} {height}\" \
         font-family=\"DejaVu Sans, Verdana, sans-serif\" text-anchor=\"middle\" stroke-linecap=\"round\" \
         stroke-linejoin=\"round\">\n<title>{}</title>\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
        escaped(title)
    )
}

/// As elements of the document.
impl Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Figure::Path {
                class,
                pieces,
                fill,
                stroke,
                width,
                dash,
            } => {
                if let Some(dash) = dash {
                    writeln!(out, r#"<g stroke-dasharray="{}">"#, short(*dash))?;
                }
                let width = short(*width);
                for data in pieces {
                    writeln!(
                        out,
                        r#"<path class="{class}" fill="{fill}" stroke="{stroke}" stroke-width="{width}" d="{data}"/>"#
                    )?;
                }
                dash.map_or(Ok(()), |_| writeln!(out, "</g>"))
            }
            Figure::Disc {
                class,
                centre,
                radius,
                fill,
                stroke,
                width,
            } => {
                let [x, y, width, radius] = [centre.x, centre.y, *width, *radius].map(short);
                writeln!(
                    out,
                    r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{stroke}" stroke-width="{width}"/>"#
                )
            }
            Figure::Texts {
                class,
                size: usual,
                fill,
                texts,
            } => {
                let font_size = short(*usual);
                writeln!(
                    out,
                    r#"<g class="{class}" font-size="{font_size}" fill="{fill}">"#
                )?;
                for Inscription { spot, size, text } in texts {
                    write!(out, r#"<text x="{}" y="{}""#, short(spot.x), short(spot.y))?;
                    if size != usual {
                        write!(out, r#" font-size="{}""#, short(*size))?;
                    }
                    writeln!(out, ">{}</text>", escaped(text))?;
                }
                writeln!(out, "</g>")
            }
        }
    }
}
