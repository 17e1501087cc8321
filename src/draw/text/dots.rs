//! Draws an overview of a map of any size in Braille dots. The path uses solid blocks, so that it
//! shows without colour too.

use super::braille::{BITS, pattern};
use super::canvas::{Canvas, SHADES, TextStyle};
use super::chart::MAX_SAMPLES;
use super::compact::{FLOOR, REACHED, cell_glyph};
use super::overview::Overview;
use crate::draw::layout::Vec2;
use crate::world::CellId;

/// Indexed by the filled quarters: 1 and 2 above, 4 and 8 below.
const QUARTERS: [char; 16] = [
    ' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█',
];

/// If a smaller share of the cells are features, they do not show the shape of the map, so its
/// floor is dotted.
const MIN_FEATURE_SHARE: f64 = 0.02;

/// What is shown by one dot.
#[derive(Clone, Copy, Default)]
struct DotContent {
    cells: u32,
    /// The number of walls, or of unusual labels if the map has no walls.
    features: u32,
    mark: i64,
    cost_level: Option<usize>,
    is_path: bool,
}

struct DotField<'o> {
    overview: &'o Overview<'o>,
    /// Dots per pixel.
    zoom: f64,
    width: usize,
    dots: Vec<DotContent>,
}

pub(super) fn draw(overview: &Overview, available: Vec2) -> Canvas {
    let size = overview.size();
    let zoom = (2.0 * available.x / size.x).min(4.0 * available.y / size.y);
    // A whole number of dots keeps the edges of a pixel sharp, and two dots are a quarter block.
    let zoom = if zoom < 1.0 {
        zoom
    } else {
        zoom.floor().min(2.0)
    };
    let columns = (size.x * zoom / 2.0).ceil().min(available.x) as usize;
    let lines = (size.y * zoom / 4.0).ceil().min(available.y) as usize;
    let mut field = DotField {
        overview,
        zoom,
        width: 2 * columns,
        dots: vec![DotContent::default(); 8 * columns * lines],
    };
    field.fill();

    let mut canvas = Canvas::with_lines(lines);
    let share = field.share_of_features();
    for line in 0..lines {
        for column in 0..columns {
            if let Some((symbol, style)) = field.character(line, column, share) {
                canvas.put(line, column, &symbol, style);
            }
        }
    }
    for cell in overview.chart.key_cells() {
        if let Some([x, y]) = field.locate(overview.chart.position(cell)) {
            let (symbol, style) = cell_glyph(overview, cell);
            canvas.put(y / 4, x / 2, &symbol, style);
        }
    }
    canvas
}

impl DotField<'_> {
    /// The column and row of the first dot of the pixel at `point`.
    fn locate(&self, point: Vec2) -> Option<[usize; 2]> {
        let Vec2 { x, y } = self.overview.pixel(point) * self.zoom;
        let (width, height) = (self.width, self.dots.len().checked_div(self.width)?);
        // Far from the first pixel, rounding can put the last one on the edge or just past it.
        let is_within = |at: f64, dots: usize| (0.0..=dots as f64 + 1e-9).contains(&at);
        (is_within(x, width) && is_within(y, height)).then(|| {
            [
                (x as usize).min(width - 1),
                (y as usize).min(height.saturating_sub(1)),
            ]
        })
    }

    fn change(&mut self, point: Vec2, change: impl Fn(&mut DotContent)) {
        let Some([left, top]) = self.locate(point) else {
            return;
        };
        let size = self.zoom.ceil() as usize;
        for row in self.dots.chunks_mut(self.width).skip(top).take(size) {
            row.iter_mut().skip(left).take(size).for_each(&change);
        }
    }

    fn fill(&mut self) {
        let (overview, chart) = (self.overview, self.overview.chart);
        let (view, map) = (chart.view, chart.view.map);
        let is_feature = |cell: CellId| {
            let shows_labels = !map.has_walls() || !view.topology().is_mapped(cell);
            map.is_wall(cell) || shows_labels && !overview.has_usual_label(cell)
        };
        for cell in chart.mapped().chain(map.changed()) {
            let (is_feature, mark) = (is_feature(cell), map.mark(cell));
            self.change(chart.position(cell), |dot| {
                dot.cells += 1;
                dot.features += u32::from(is_feature);
                dot.mark = if mark == 0 { dot.mark } else { mark };
            });
            for point in overview.thin_walls(cell) {
                self.change(point, |dot| dot.features += 1);
            }
        }
        for cell in view.reached(MAX_SAMPLES) {
            let level = view.cost_level(cell, SHADES.len());
            self.change(chart.position(cell), |dot| dot.cost_level = level);
        }
        for cell in chart.passed() {
            let passages = overview.passages(cell).map(|(point, _)| point);
            for point in passages.chain([chart.position(cell)]) {
                self.change(point, |dot| dot.is_path = true);
            }
        }
    }

    /// The number of features per cell.
    fn share_of_features(&self) -> f64 {
        let features: f64 = self.dots.iter().map(|dot| f64::from(dot.features)).sum();
        let cells: f64 = self.dots.iter().map(|dot| f64::from(dot.cells)).sum();
        features / cells.max(1.0)
    }

    fn character(&self, line: usize, column: usize, share: f64) -> Option<(String, TextStyle)> {
        let (mut bits, mut quarters) = (0, 0);
        let (mut mark, mut cost_level, mut has_cells) = (0, None, false);
        for (y, row) in BITS.iter().enumerate() {
            for (x, bit) in row.iter().enumerate() {
                let dot = self.dots[(4 * line + y) * self.width + 2 * column + x];
                // Comparing with the average shows every wall where walls are rare, and the
                // corridors where they are common.
                let has_its_share = f64::from(dot.features) >= share * f64::from(dot.cells);
                let is_feature = dot.features > 0 && (self.zoom >= 1.0 || has_its_share);
                if is_feature || dot.mark != 0 {
                    bits |= bit;
                }
                quarters |= usize::from(dot.is_path) << (y / 2 * 2 + x);
                mark = if dot.mark == 0 { mark } else { dot.mark };
                cost_level = cost_level.or(dot.cost_level);
                has_cells |= dot.cells > 0;
            }
        }
        Some(match cost_level {
            _ if quarters != 0 && !self.overview.is_path_marked => {
                (QUARTERS[quarters].into(), TextStyle::Trail)
            }
            _ if mark != 0 => (pattern(bits).into(), TextStyle::MarkedDots(mark)),
            Some(level) if bits != 0 => (pattern(bits).into(), TextStyle::Cost(level)),
            Some(level) => (REACHED.into(), TextStyle::Cost(level)),
            None if bits != 0 => (pattern(bits).into(), TextStyle::Plain),
            None if has_cells && share < MIN_FEATURE_SHARE => (FLOOR.into(), TextStyle::Faint),
            None => return None,
        })
    }
}
