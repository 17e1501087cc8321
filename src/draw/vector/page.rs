//! The page of an SVG document: its layout, its frame and its size.

use super::palette::LIGHT;
use super::pen::format_number;
use super::svg::escaped;
use super::{Illustration, Medium, Style, Subject};
use crate::draw::layout::{Bounds, CELL, GraphLayout, Layout, Tiles, Unfolding, Vec2, VisibleArea};
use crate::draw::view::{SceneIndex, View};
use crate::walker::Scene;
use crate::world::CellId;
use rustc_hash::FxHashSet;

/// A picture has about this size, as long as its cells then have a size in the range.
const USUAL_PIXELS: f64 = 480.0;
const CELL_PIXELS: [f64; 2] = [56.0, 110.0];
const MAX_PIXELS: f64 = 1400.0;
/// A larger picture will probably be shown at this size, so its lines and markers are made for that.
const DISPLAY_PIXELS: f64 = 800.0;
const MIN_PIXELS: f64 = 40.0;
/// The room around the cells for markers, falls and the signs of seams.
const MARGIN_CELLS: f64 = 0.5;
const MARGIN_PIXELS: f64 = 30.0;
/// A larger frame is reduced to this size in page units.
const MAX_PAGE_UNITS: f64 = 8.0 * CELL * MAX_PIXELS;
/// The memory needed to draw one cell.
const CELL_BYTES: usize = 512;
/// Even a run that used up its memory gets a small picture.
const MIN_MEMORY: usize = 1 << 20;

pub(super) struct Page<'p> {
    view: View<'p>,
    layout: &'p dyn Layout,
    pub extent: VisibleArea,
    style: Style,
    /// The extent with its margin.
    frame: Bounds,
    /// The size of a pixel in page units.
    pixel: f64,
    pub max_bytes: usize,
}

/// Lays out `scene`, with room for the `extra` cells too, and returns what `write` makes of the page.
/// Returns `None` if that needs more than `max_bytes`.
pub(super) fn with_page(
    scene: &Scene,
    extra: &[CellId],
    max_bytes: usize,
    write: impl FnOnce(&Page) -> String,
) -> Option<String> {
    let (view, max_bytes) = (&SceneIndex::new(scene), max_bytes.max(MIN_MEMORY));
    let max_cells = max_bytes / CELL_BYTES;
    let page = |layout: &dyn Layout, extent, style, least_scale| {
        write(&Page::new(
            view,
            layout,
            extent,
            style,
            least_scale,
            max_bytes,
        ))
    };
    let text = if let Some((tiles, extent)) = tiled(view, extra, max_cells) {
        let (style, least_scale) = (Style::of(&tiles), tiles.least_scale());
        page(&tiles, extent, style, least_scale)
    } else if let Some(net) = Unfolding::for_walk(view) {
        page(&net, net.extent(), Style::Outlines, 1.0)
    } else {
        let cells = view.topology().map_id_count();
        let graph = (cells <= max_cells).then(|| GraphLayout::new(view))?;
        page(&graph, graph.extent(), Style::Graph, 1.0)
    };
    Some(text).filter(|text| text.len() <= max_bytes)
}

/// The layout of a tiling, framed around what has happened. A walker that never moved is in the frame
/// only if it is near, or if nothing else has happened.
fn tiled<'v>(
    view: View<'v>,
    extra: &[CellId],
    max_cells: usize,
) -> Option<(Tiles<'v>, VisibleArea)> {
    let walks = view.active_walks();
    let events = || {
        let walked = walks.iter().flat_map(|walk| {
            let ends = walk.path.segments.iter().map(|segment| segment.to.0);
            [walk.pose.cell, walk.start.cell].into_iter().chain(ends)
        });
        walked
            .chain(view.map.changed())
            .chain(extra.iter().copied())
    };
    let first = events().next().unwrap_or(view.walk.pose.cell);
    let origin = view.topology().place(first)?;
    let mut tiles = Tiles::centred_on(view, origin)?;
    let frame = tiles.frame_around(events().chain([first]));
    let near = frame.grown(4.0 * CELL + frame.size().length() / 4.0);
    let standing = view.walks().map(|walk| walk.pose.cell);
    let standing = standing.filter(|&cell| near.contains(tiles.centre(cell)));
    let mut extent = tiles.extent(events().chain(standing), max_cells);

    let size = extent.frame.size();
    let factor = MAX_PAGE_UNITS / size.x.max(size.y);
    if factor < 1.0 {
        tiles.reduce(factor);
        extent.frame = Bounds::around([extent.frame.low * factor, extent.frame.high * factor]);
    }
    Some((tiles, extent))
}

impl<'p> Page<'p> {
    /// `least_scale` is that of the smallest cell that should be shown at the usual size.
    fn new(
        view: View<'p>,
        layout: &'p dyn Layout,
        mut extent: VisibleArea,
        style: Style,
        least_scale: f64,
        max_bytes: usize,
    ) -> Page<'p> {
        let size = extent.frame.size();
        let (length, [coarsest, finest]) = (
            size.x.max(size.y),
            CELL_PIXELS.map(|it| least_scale * CELL / it),
        );
        let pixel = (length / USUAL_PIXELS)
            .clamp(finest, coarsest)
            .max(length / MAX_PIXELS);
        let is_outlined = CELL / pixel >= super::MIN_OUTLINE_PIXELS;
        let margin = match extent.is_cropped {
            true if is_outlined => 0.0,
            _ => f64::max(
                MARGIN_CELLS * CELL,
                MARGIN_PIXELS * pixel.max(length / DISPLAY_PIXELS),
            ),
        };
        let frame = extent.frame.grown(margin);
        let lacking = |length: f64| (MIN_PIXELS * pixel - length).max(0.0) / 2.0;
        let [x, y] = [frame.size().x, frame.size().y].map(lacking);
        let frame = Bounds::around([frame.low - Vec2 { x, y }, frame.high + Vec2 { x, y }]);
        if extent.is_cropped {
            extent.frame = frame;
        }
        Page {
            view,
            layout,
            extent,
            style,
            frame,
            pixel,
            max_bytes,
        }
    }

    /// A picture with nothing smaller than a pixel, or than `detail` page units.
    pub fn illustration(&self, detail: f64, changing: FxHashSet<CellId>) -> Illustration<'_> {
        let size = self.frame.size();
        let subject = Subject {
            view: self.view,
            layout: self.layout,
            extent: &self.extent,
            style: self.style,
            palette: &LIGHT,
            medium: Medium::Document,
            pixel: (self.pixel).max(size.x.max(size.y) / DISPLAY_PIXELS),
            detail: self.pixel.max(detail),
        };
        Illustration::new(subject, changing)
    }

    /// The document up to its first figure.
    pub fn header(&self) -> String {
        let (low, size) = (self.frame.low, self.frame.size());
        let [x, y, width, height] = [low.x, low.y, size.x, size.y].map(format_number);
        let [columns, rows] = [size.x, size.y].map(|length| (length / self.pixel).round());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{columns}\" height=\"{rows}\" viewBox=\"{x} {y} {width} {height}\" \
             font-family=\"DejaVu Sans, Verdana, sans-serif\" text-anchor=\"middle\" stroke-linecap=\"round\" \
             stroke-linejoin=\"round\">\n<title>{}</title>\n\
             <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
            escaped(&self.view.caption())
        )
    }
}
