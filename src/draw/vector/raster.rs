//! Rasterises cells that are too small to outline into a grid of coloured dots.

use super::figures::Colour;
use super::{Illustration, Style};
use crate::draw::layout::{Bounds, CELL, Vec2};
use crate::world::CellId;
use serde::Serialize;

/// The character that encodes the first colour. Any lower character is an empty dot.
const FIRST_COLOUR: u8 = b'#';
const EMPTY: u8 = b' ';

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Raster {
    /// The top left corner.
    corner: Vec2,
    /// The width of a dot.
    pitch: f64,
    columns: usize,
    rows: usize,
    /// Each colour, with the character that encodes it in `dots`.
    colours: Vec<(char, Colour)>,
    /// One character for each dot, row by row.
    dots: String,
}

/// A thin wall, or a side on the edge of the map.
pub(super) struct BorderSegment {
    pub ends: [Vec2; 2],
    pub is_wall: bool,
}

struct RasterBuilder {
    raster: Raster,
    dots: Vec<u8>,
    /// How far from its centre a cell colours dots.
    reach: f64,
}

impl RasterBuilder {
    /// Makes the dots as large as possible, unless there are `borders` to draw between the cells.
    fn new(
        frame: Bounds,
        pixel: f64,
        style: Style,
        on_a_cell: Vec2,
        borders: &[BorderSegment],
    ) -> RasterBuilder {
        let (pitch, reach) = match style {
            Style::Squares if borders.is_empty() => (CELL * (pixel / CELL).floor().max(1.0), 0.0),
            Style::Squares => (pixel, 0.49 * CELL),
            _ if borders.is_empty() => (pixel.max(CELL / 6.0), 0.55 * CELL),
            _ => (pixel, 0.55 * CELL),
        };
        // Align the dots with the cells, so that they stay aligned while the viewport moves.
        let edge = |low: f64, middle: f64| {
            let known = (middle - CELL / 2.0).rem_euclid(CELL);
            known + ((low - known) / pitch).floor() * pitch
        };
        let corner = Vec2 {
            x: edge(frame.low.x, on_a_cell.x),
            y: edge(frame.low.y, on_a_cell.y),
        };
        let size = (frame.high - corner) * (1.0 / pitch);
        let [columns, rows] = [size.x, size.y].map(|dots| dots.ceil().max(1.0) as usize);
        RasterBuilder {
            raster: Raster {
                corner,
                pitch,
                columns,
                rows,
                colours: Vec::new(),
                dots: String::new(),
            },
            dots: vec![EMPTY; columns * rows],
            reach,
        }
    }

    fn colour_code(&mut self, colour: Colour) -> u8 {
        let colours = &mut self.raster.colours;
        // Comparing addresses is enough, because each colour comes from one palette.
        if let Some((code, _)) = colours
            .iter()
            .find(|(_, known)| std::ptr::eq(*known, colour))
        {
            return *code as u8;
        }
        let code = FIRST_COLOUR + colours.len() as u8;
        colours.push((code.into(), colour));
        code
    }

    fn line(&mut self, [from, to]: [Vec2; 2], ink: u8) {
        let dots = ((to - from).length() / self.raster.pitch).ceil().max(1.0);
        for index in 0..=dots as u32 {
            self.paint_square(from + (to - from) * (f64::from(index) / dots), 0.0, ink);
        }
    }

    fn paint_cell(&mut self, centre: Vec2, ink: u8) {
        self.paint_square(centre, self.reach, ink);
    }

    fn paint_square(&mut self, centre: Vec2, reach: f64, ink: u8) {
        let Raster {
            corner,
            pitch,
            columns,
            rows,
            ..
        } = self.raster;
        let at = centre - corner;
        let covered = |middle: f64, all: usize| {
            let end = (middle + reach) / pitch + 1.0;
            ((middle - reach) / pitch) as usize..(end as usize).min(all)
        };
        for row in covered(at.y, rows) {
            for column in covered(at.x, columns) {
                self.dots[row * columns + column] = ink;
            }
        }
    }
}

impl Illustration<'_> {
    /// Rasterises the floor, the search, the marks, the walls and the `borders`, and the tangled
    /// paths that are not drawn as lines.
    pub(super) fn raster(&self, borders: &[BorderSegment]) -> Raster {
        let (view, palette, map) = (self.view, self.palette, self.view.map);
        let centre = |cell| self.layout.centre(cell);
        let here = centre(view.walk.pose.cell);
        let mut builder =
            RasterBuilder::new(self.extent.frame, self.pixel, self.style, here, borders);
        let floor = builder.colour_code(palette.floor);
        let shades = palette.shades.map(|colour| builder.colour_code(colour));

        if view.topology().is_infinite() {
            builder.dots.fill(floor);
        }
        let mapped = map.topology().cells();
        let colours = &self.label_colours;
        let mut tinted = Vec::new();
        for cell in mapped.into_iter().chain(map.changed()) {
            let colour = match map.is_wall(cell) {
                true => Some(colours.wall(map, cell)),
                false => colours
                    .tint(map, cell)
                    .inspect(|&tint| tinted.push((cell, tint))),
            };
            let ink = colour.map_or(floor, |colour| builder.colour_code(colour));
            builder.paint_cell(centre(cell), ink);
        }
        let is_open = |cell: &CellId| !map.is_wall(*cell);
        // The cells are sorted by cost, so a binary search finds where each shade starts.
        let reached = view.reached(usize::MAX);
        let mut rest = &reached[..];
        for (level, ink) in shades.into_iter().enumerate() {
            let is_on_level = |&cell: &CellId| view.cost_level(cell, shades.len()) <= Some(level);
            let (band, remaining) = rest.split_at(rest.partition_point(is_on_level));
            for cell in band.iter().copied().filter(is_open) {
                builder.paint_cell(centre(cell), ink);
            }
            rest = remaining;
        }
        let tinted = tinted.into_iter().filter(|_| colours.is_mostly_plain);
        let marked =
            (map.marked().filter(is_open)).map(|cell| (cell, palette.mark(map.mark(cell))));
        let tangles = view.walks().filter(|it| it.path.is_tangled());
        let walked = tangles.flat_map(|walk| {
            let colour = match self.fills_visited_cells(walk) {
                true => Some(palette.visited),
                false => self.rasterises_tangles().then(|| self.walk_colour(0, walk)),
            };
            let segments = walk.path.segments.iter();
            segments.map_while(move |it| Some((it.to.0, colour?)))
        });
        for (cell, colour) in tinted.chain(walked).chain(marked) {
            let ink = builder.colour_code(colour);
            builder.paint_cell(centre(cell), ink);
        }
        let [rim, thin_wall] = [palette.rim, palette.ink].map(|colour| builder.colour_code(colour));
        for border in borders {
            builder.line(border.ends, if border.is_wall { thin_wall } else { rim });
        }
        Raster {
            dots: String::from_utf8(builder.dots).unwrap_or_default(),
            ..builder.raster
        }
    }
}
