//! Renders a whole scene as an SVG document.

use super::figures::{Figure, FigureList, TextItem, format_number};
use super::palette::LIGHT;
use super::{Illustration, Medium, Style};
use crate::draw::layout::{Bounds, CELL, GraphLayout, Layout, Tiles, Unfolding, Vec2, VisibleArea};
use crate::draw::problem;
use crate::draw::view::{SceneIndex, View};
use crate::report::diagnostic::Fallible;
use crate::walker::Scene;
use std::fmt::{self, Display, Write};

const CELL_PIXELS: f64 = 56.0;
const MAX_PIXELS: f64 = 1400.0;
const MIN_PIXELS: f64 = 40.0;
/// The memory needed to draw one cell, and to label one side of a seam.
const CELL_BYTES: usize = 512;
const SEAM_BYTES: usize = 8192;
/// Even a run that used up its memory gets a small picture.
const MIN_MEMORY: usize = 1 << 20;

/// The extensions of image and video formats other than plain SVG.
const OTHER_FORMATS: &str = "apng avi avif bmp emf eps gif heic heif ico jfif jpe jpeg jpg jxl mkv mov mp4 \
    pbm pdf pgm png pnm ppm ps psd svgz tga tif tiff webm webp wmf";

/// Refuses a file name that promises another format.
pub(crate) fn check_svg_name(name: &str) -> Fallible {
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    let mut formats = OTHER_FORMATS.split(' ');
    match formats.find(|format| format.eq_ignore_ascii_case(extension)) {
        Some(format) => Err(problem::not_svg(None, name, format.to_uppercase())),
        None => Ok(()),
    }
}

/// Renders the scene. If the whole world would need more than `max_bytes`, only the area around the
/// walk is drawn. Returns `None` if even that does not fit.
pub(crate) fn svg(scene: &Scene, max_bytes: usize) -> Option<String> {
    let (view, max_bytes) = (&SceneIndex::new(scene), max_bytes.max(MIN_MEMORY));
    let max_cells = max_bytes / CELL_BYTES;
    if let Some(tiles) = Tiles::new(view) {
        return document(
            view,
            &tiles,
            tiles.extent(max_cells),
            Style::of(&tiles),
            max_bytes,
        );
    }
    if let Some(unfolding) = Unfolding::for_walk(view) {
        return document(
            view,
            &unfolding,
            unfolding.extent(),
            Style::Outlines,
            max_bytes,
        );
    }
    let cells = view.topology().map_id_count();
    let graph = (cells <= max_cells).then(|| GraphLayout::new(view))?;
    document(view, &graph, graph.extent(), Style::Graph, max_bytes)
}

fn document(
    view: View,
    layout: &dyn Layout,
    mut extent: VisibleArea,
    style: Style,
    max_bytes: usize,
) -> Option<String> {
    let size = extent.frame.size();
    let pixel = (CELL / CELL_PIXELS).max(size.x.max(size.y) / MAX_PIXELS);
    let marker_margin = if extent.is_cropped { 0.0 } else { 0.65 * CELL };
    let for_small_cells = if pixel > CELL / 12.0 {
        24.0 * pixel
    } else {
        0.0
    };
    let frame = extent.frame.grown(f64::max(marker_margin, for_small_cells));
    if extent.is_floor_only {
        extent.frame = frame;
    }
    let mut illustration = Illustration {
        figures: FigureList::new(pixel),
        view,
        layout,
        extent: &extent,
        style,
        palette: &LIGHT,
        medium: Medium::Document,
    };
    illustration.cells();
    illustration.borders(&extent.cells, max_bytes / SEAM_BYTES);
    illustration.paths();
    illustration.overlays();
    let mut text = header(frame, pixel, &view.caption());
    for figure in illustration.figures.figures {
        _ = write!(text, "{figure}");
    }
    Some(text + "</svg>\n").filter(|text| text.len() <= max_bytes)
}

/// Escapes `text` for XML. It must contain no control characters.
fn escaped(text: &str) -> String {
    let entities = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
    ];
    entities
        .iter()
        .fold(text.to_owned(), |text, (character, entity)| {
            text.replace(character, entity)
        })
}

fn header(frame: Bounds, pixel: f64, title: &str) -> String {
    let lacking = |length: f64| (MIN_PIXELS * pixel - length).max(0.0) / 2.0;
    let margin = Vec2 {
        x: lacking(frame.size().x),
        y: lacking(frame.size().y),
    };
    let (low, size) = (frame.low - margin, frame.size() + margin * 2.0);
    let [x, y, width, height] = [low.x, low.y, size.x, size.y].map(format_number);
    let [columns, rows] = [size.x, size.y].map(|length| (length / pixel).round());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{columns}\" height=\"{rows}\" viewBox=\"{x} {y} {width} {height}\" \
         font-family=\"DejaVu Sans, Verdana, sans-serif\" text-anchor=\"middle\" stroke-linecap=\"round\" \
         stroke-linejoin=\"round\">\n<title>{}</title>\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
        escaped(title)
    )
}

/// Formats the figure as SVG elements.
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
                    writeln!(out, r#"<g stroke-dasharray="{}">"#, format_number(*dash))?;
                }
                let width = format_number(*width);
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
                let [x, y, width, radius] =
                    [centre.x, centre.y, *width, *radius].map(format_number);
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
                let font_size = format_number(*usual);
                writeln!(
                    out,
                    r#"<g class="{class}" font-size="{font_size}" fill="{fill}">"#
                )?;
                for TextItem { spot, size, text } in texts {
                    write!(
                        out,
                        r#"<text x="{}" y="{}""#,
                        format_number(spot.x),
                        format_number(spot.y)
                    )?;
                    if size != usual {
                        write!(out, r#" font-size="{}""#, format_number(*size))?;
                    }
                    writeln!(out, ">{}</text>", escaped(text))?;
                }
                writeln!(out, "</g>")
            }
        }
    }
}
