//! Cells that are too small to outline, as a grid of coloured dots.

use super::sheet::Paint;
use super::{Illustration, Style};
use crate::draw::layout::{Bounds, CELL, Spot};
use crate::world::CellId;
use serde::Serialize;

/// The character of the first colour. A dot before it is empty.
const FIRST: u8 = b'#';
const EMPTY: u8 = b' ';

#[derive(Serialize)]
pub(crate) struct Raster {
    /// The top left.
    corner: Spot,
    /// The width of a dot.
    pitch: f64,
    columns: usize,
    rows: usize,
    /// Each with its character in `dots`.
    colours: Vec<(char, Paint)>,
    /// Row by row.
    dots: String,
}

/// A thin wall, or a side on the rim.
pub(super) struct Fence {
    pub ends: [Spot; 2],
    pub is_wall: bool,
}

struct Plate {
    raster: Raster,
    dots: Vec<u8>,
    /// How far from its middle a cell colours dots.
    reach: f64,
}

impl Plate {
    /// Dots are as large as they can be, unless there are `fences` to draw between the cells.
    fn new(frame: Bounds, pixel: f64, style: Style, on_a_cell: Spot, fences: &[Fence]) -> Plate {
        let (pitch, reach) = match style {
            Style::Squares if fences.is_empty() => (CELL * (pixel / CELL).floor().max(1.0), 0.0),
            Style::Squares => (pixel, 0.49 * CELL),
            _ if fences.is_empty() => (pixel.max(CELL / 6.0), 0.55 * CELL),
            _ => (pixel, 0.55 * CELL),
        };
        // Dots are in step with the cells, and stay so while the window moves.
        let edge = |low: f64, middle: f64| {
            let known = (middle - CELL / 2.0).rem_euclid(CELL);
            known + ((low - known) / pitch).floor() * pitch
        };
        let corner = Spot {
            x: edge(frame.low.x, on_a_cell.x),
            y: edge(frame.low.y, on_a_cell.y),
        };
        let size = (frame.high - corner) * (1.0 / pitch);
        let [columns, rows] = [size.x, size.y].map(|dots| dots.ceil().max(1.0) as usize);
        Plate {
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

    fn ink(&mut self, colour: Paint) -> u8 {
        let colours = &mut self.raster.colours;
        if let Some((sign, _)) = colours.iter().find(|(_, known)| *known == colour) {
            return *sign as u8;
        }
        let sign = FIRST + colours.len() as u8;
        colours.push((sign.into(), colour));
        sign
    }

    fn line(&mut self, [from, to]: [Spot; 2], ink: u8) {
        let dots = ((to - from).length() / self.raster.pitch).ceil().max(1.0);
        for nth in 0..=dots as u32 {
            self.blot(from + (to - from) * (f64::from(nth) / dots), 0.0, ink);
        }
    }

    fn dab(&mut self, centre: Spot, ink: u8) {
        self.blot(centre, self.reach, ink);
    }

    fn blot(&mut self, centre: Spot, reach: f64, ink: u8) {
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
    /// The floor, the search, the marks, the walls and the `fences`; and `with_paths`, the cells of the paths.
    pub(super) fn raster(&self, fences: &[Fence], with_paths: bool) -> Raster {
        let (view, palette, ground) = (self.view, self.palette, self.view.map);
        let centre = |cell| self.layout.centre(cell);
        let here = centre(view.walk.pose.cell);
        let mut plate = Plate::new(self.extent.frame, self.page.pixel, self.style, here, fences);
        let [floor, wall] = [palette.floor, palette.wall].map(|colour| plate.ink(colour));
        let shades = palette.shades.map(|colour| plate.ink(colour));
        let marks = palette.marks.map(|colour| plate.ink(colour));

        if view.terrain().is_infinite() {
            plate.dots.fill(floor);
        }
        let mapped = ground.topology().cells();
        let bare = |cell| if ground.is_wall(cell) { wall } else { floor };
        for cell in mapped.into_iter().chain(ground.toggled_walls()) {
            plate.dab(centre(cell), bare(cell));
        }
        let is_open = |cell: &CellId| !ground.is_wall(*cell);
        // They come cheapest first, so few of their costs need be looked up.
        let reached = view.reached(usize::MAX);
        let mut rest = &reached[..];
        for (level, ink) in shades.into_iter().enumerate() {
            let is_on_level = |&cell: &CellId| view.cost_level(cell, shades.len()) <= Some(level);
            let (band, dearer) = rest.split_at(rest.partition_point(is_on_level));
            for cell in band.iter().copied().filter(is_open) {
                plate.dab(centre(cell), ink);
            }
            rest = dearer;
        }
        for walk in view.walks().filter(|_| with_paths) {
            let ink = plate.ink(self.colour(None, walk));
            for stride in &walk.path.segments {
                plate.dab(centre(stride.to.0), ink);
            }
        }
        for cell in ground.marked().filter(is_open) {
            plate.dab(centre(cell), marks[palette.mark_number(ground.mark(cell))]);
        }
        let [rim, thin_wall] = [palette.rim, palette.ink].map(|colour| plate.ink(colour));
        for fence in fences {
            plate.line(fence.ends, if fence.is_wall { thin_wall } else { rim });
        }
        Raster {
            dots: String::from_utf8(plate.dots).unwrap_or_default(),
            ..plate.raster
        }
    }
}
