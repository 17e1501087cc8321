//! Renders a whole scene as an SVG document.

use super::figures::{Figure, TextItem};
use super::page::with_page;
use super::pen::format_number;
use crate::draw::problem;
use crate::report::diagnostic::Fallible;
use crate::walker::Scene;
use std::fmt::{self, Display, Write};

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
    with_page(scene, &[], max_bytes, |page| {
        let mut illustration = page.illustration(0.0, Default::default());
        let mut text = page.header();
        for (_, figures) in illustration.draw(&page.extent.cells, &[]) {
            text += &elements(&figures);
        }
        text + "</svg>\n"
    })
}

/// The SVG elements of `figures`.
pub(super) fn elements(figures: &[Figure]) -> String {
    figures.iter().map(Figure::to_string).collect()
}

/// Escapes `text` for XML. It must contain no control characters.
pub(super) fn escaped(text: &str) -> String {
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
                has_flat_ends,
            } => {
                let mut attributes = format!(r#"class="{class}" fill="{fill}""#);
                if *stroke != "none" {
                    let width = format_number(*width);
                    write!(attributes, r#" stroke="{stroke}" stroke-width="{width}""#)?;
                }
                if let Some(dash) = dash {
                    write!(
                        attributes,
                        r#" stroke-dasharray="{}""#,
                        format_number(*dash)
                    )?;
                }
                if *has_flat_ends {
                    attributes += r#" stroke-linecap="butt""#;
                }
                (pieces.iter())
                    .try_for_each(|data| writeln!(out, r#"<path {attributes} d="{data}"/>"#))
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
