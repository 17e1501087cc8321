//! Draws the part of a scene that the playground's viewport shows, fast enough for one frame. The
//! layout of a world is computed once, and shared by all its frames.

use super::figures::Figure;
use super::labels::MIN_LABEL_PIXELS;
use super::palette::{DARK, LIGHT};
use super::raster::{BorderSegment, Raster};
use super::{Illustration, Layer, MIN_OUTLINE_PIXELS, Medium, Style, Subject};
use crate::draw::layout::{
    Bounds, CELL, DiscPosition, GraphLayout, Layout, Tiles, Unfolding, Vec2, VisibleArea,
};
use crate::draw::view::{Border, SceneIndex, View};
use crate::walker::Scene;
use crate::world::{CellId, Place};
use serde::{Deserialize, Serialize};

/// Fitting a small world makes its cells at most this many pixels wide.
const MAX_CELL_PIXELS: f64 = 96.0;
const MARGIN_PIXELS: f64 = 20.0;
/// On cells smaller than this, a tangled path is shown only by colouring them.
const MIN_PATH_PIXELS: f64 = 3.0;
const MAX_PIXELS: f64 = 4096.0;
/// A camera that follows the walker keeps it within this share of the frame, around the middle.
const FOLLOWED_SHARE: f64 = 0.7;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Camera {
    centre: Vec2,
    /// The size of a pixel in page units.
    pub(super) pixel: f64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Viewport {
    /// In pixels.
    size: Vec2,
    /// `None` fits the world to the viewport.
    camera: Option<Camera>,
    /// Where the walker was in the previous picture. If it has moved, the camera follows it.
    walker: Option<Vec2>,
    is_dark: bool,
    /// The position of the hyperbolic disc in the previous picture. `glide` is the fraction by
    /// which it moves towards the walker.
    pub(super) bearing: Option<DiscPosition>,
    pub(super) glide: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct ViewportPicture {
    camera: Camera,
    /// Drawn under the figures.
    raster: Option<Raster>,
    figures: Vec<Figure>,
    pub(super) bearing: Option<DiscPosition>,
    pub(super) is_gliding: bool,
    caption: String,
    walker: Vec2,
    /// The outline of each cell that was asked for, if it is laid out.
    outlines: Vec<Vec<Vec2>>,
}

impl Viewport {
    /// Is the same for two viewports that give the same picture of a scene which stands still.
    pub fn key(&self) -> String {
        serde_json::json!((self.size, self.camera, self.is_dark, self.bearing)).to_string()
    }

    fn size(&self) -> Vec2 {
        let [x, y] = [self.size.x, self.size.y].map(|pixels| pixels.clamp(1.0, MAX_PIXELS));
        Vec2 { x, y }
    }

    /// The user's camera, or else one that fits `whole` into the viewport.
    fn camera_for(&self, whole: Bounds, walker: Vec2) -> Camera {
        let room = |pixels: f64| (pixels - 2.0 * MARGIN_PIXELS).max(pixels / 2.0);
        let (needed, size) = (whole.size(), self.size());
        let pixel = (needed.x / room(size.x)).max(needed.y / room(size.y));
        let fitting = Camera {
            centre: (whole.low + whole.high) * 0.5,
            pixel: pixel.max(CELL / MAX_CELL_PIXELS),
        };
        match self.camera.filter(|camera| camera.pixel > 0.0) {
            Some(camera)
                if self
                    .walker
                    .is_some_and(|was| was.rounded() != walker.rounded()) =>
            {
                self.following(camera, walker)
            }
            camera => camera.unwrap_or(fitting),
        }
    }

    /// Moves `camera` no further than is needed to keep `walker` well inside the frame.
    fn following(&self, Camera { centre, pixel }: Camera, walker: Vec2) -> Camera {
        let reach = self.size() * (pixel * FOLLOWED_SHARE / 2.0);
        let centre = Vec2 {
            x: centre.x.max(walker.x - reach.x).min(walker.x + reach.x),
            y: centre.y.max(walker.y - reach.y).min(walker.y + reach.y),
        };
        Camera { centre, pixel }
    }

    pub(super) fn frame(&self, Camera { centre, pixel }: Camera) -> Bounds {
        let half = self.size() * (pixel / 2.0);
        Bounds::around([centre - half, centre + half])
    }

    pub(super) fn illustration<'d>(
        &self,
        view: View<'d>,
        layout: &'d dyn Layout,
        extent: &'d VisibleArea,
        style: Style,
        camera: Camera,
    ) -> Illustration<'d> {
        let subject = Subject {
            view,
            layout,
            extent,
            style,
            palette: if self.is_dark { &DARK } else { &LIGHT },
            medium: Medium::Window,
            pixel: camera.pixel,
            detail: camera.pixel,
        };
        Illustration::new(subject, Default::default())
    }

    fn whole(
        &self,
        view: View,
        layout: &dyn Layout,
        extent: &VisibleArea,
        style: Style,
        marked: &[CellId],
    ) -> ViewportPicture {
        let marker_margin = layout.disc_radius().map_or(0.4 * CELL, |_| 0.0);
        let camera = self.camera_for(
            extent.frame.grown(marker_margin),
            layout.centre(view.walk.pose.cell),
        );
        let illustration = self.illustration(view, layout, extent, style, camera);
        illustration.picture(&extent.cells, &[], marked, camera)
    }
}

impl Illustration<'_> {
    pub(super) fn rasterises_tangles(&self) -> bool {
        let is_raster = self.medium == Medium::Window && self.extent.is_floor_only;
        is_raster && CELL / self.pixel < MIN_PATH_PIXELS
    }

    /// Draws the picture. The borders of the `bordered` cells are lines, and the `raster_borders`
    /// are dots.
    fn picture(
        mut self,
        bordered: &[CellId],
        raster_borders: &[BorderSegment],
        marked: &[CellId],
        camera: Camera,
    ) -> ViewportPicture {
        let is_raster = self.extent.is_floor_only;
        let raster = is_raster.then(|| self.raster(raster_borders));
        let rasterised = [Layer::Floor, Layer::Fills, Layer::FixedWalls];
        let layers = self.draw(bordered, if is_raster { &rasterised } else { &[] });
        let figures = layers.into_iter().flat_map(|(_, it)| it).collect();
        let laid_out = marked.iter().filter(|&&cell| self.layout.scale(cell) > 0.0);
        ViewportPicture {
            walker: self.layout.centre(self.view.walk.pose.cell),
            outlines: laid_out.map(|&cell| self.layout.outline(cell)).collect(),
            camera,
            raster,
            figures,
            bearing: None,
            is_gliding: false,
            caption: self.view.caption(),
        }
    }
}

/// In an infinite world, this many cells are shown around the action.
const MARGIN_CELLS: f64 = 2.5;
/// Beyond this many periods from the origin, canvas coordinates lose too much precision.
const MAX_DISTANCE_FROM_ORIGIN: u64 = 20_000;
/// "Fit to window" leaves out anything further away than this.
const MAX_FITTED_DISTANCE: f64 = CELL * 1e8;
/// An upper bound on the outlined cells in any viewport.
const MAX_VISIBLE_CELLS: usize = 200_000;
/// More outlines or borders than this take longer than a frame to paint as lines.
const MAX_OUTLINES_PER_FRAME: usize = 2000;
const MAX_BORDERS_PER_FRAME: usize = 5000;

pub(crate) enum WorldLayout {
    Tiles(TilingLayout),
    Unfolding,
    Graph(GraphLayout),
}

pub(crate) struct TilingLayout {
    origin: Place,
    /// The area that "fit to window" shows.
    fit_bounds: Bounds,
    /// The mapped cells whose borders are drawn as lines even when cells are rasterised.
    bordered: Vec<CellId>,
    /// The other borders, if there are too many to draw as lines.
    raster_borders: Vec<BorderSegment>,
}

impl WorldLayout {
    /// In an infinite world, "fit to window" shows the `notable` cells.
    pub fn new(scene: &Scene, notable: &[CellId]) -> WorldLayout {
        let view = &SceneIndex::new(scene);
        if let Some(tiles) = TilingLayout::new(view, notable) {
            WorldLayout::Tiles(tiles)
        } else if view.topology().regular().is_some() {
            WorldLayout::Unfolding
        } else {
            WorldLayout::Graph(GraphLayout::new(view))
        }
    }

    /// The picture, with the outlines of the `marked` cells.
    pub fn picture(
        &self,
        scene: &Scene,
        viewport: &Viewport,
        marked: &[CellId],
    ) -> Option<ViewportPicture> {
        let view = &SceneIndex::new(scene);
        match self {
            WorldLayout::Tiles(tiles) => tiles.picture(view, viewport, marked),
            WorldLayout::Unfolding => {
                let (unfolding, bearing) =
                    Unfolding::gliding(view, viewport.bearing, viewport.glide)?;
                let mut picture = viewport.whole(
                    view,
                    &unfolding,
                    &unfolding.extent(),
                    Style::Outlines,
                    marked,
                );
                picture.bearing = bearing;
                picture.is_gliding = bearing.is_some_and(DiscPosition::is_off_centre);
                Some(picture)
            }
            WorldLayout::Graph(graph) => {
                Some(viewport.whole(view, graph, &graph.extent(), Style::Graph, marked))
            }
        }
    }

    /// The cell at a point of the page, and its outline. `bearing` positions a hyperbolic disc.
    pub fn cell_at(
        &self,
        scene: &Scene,
        bearing: Option<DiscPosition>,
        point: Vec2,
    ) -> Option<(CellId, Vec<Vec2>)> {
        let view = &SceneIndex::new(scene);
        match self {
            WorldLayout::Tiles(TilingLayout { origin, .. }) => {
                let (tiles, near) = (
                    Tiles::centred_on(view, *origin)?,
                    Bounds::around([point]).grown(4.0 * CELL),
                );
                tiles.cell_at(&tiles.cells_in(near, MAX_VISIBLE_CELLS)?, point)
            }
            WorldLayout::Unfolding => {
                let (unfolding, _) = Unfolding::gliding(view, bearing, 0.0)?;
                unfolding.cell_at(&unfolding.extent().cells, point)
            }
            WorldLayout::Graph(graph) => graph.cell_at(&graph.extent().cells, point),
        }
    }
}

impl TilingLayout {
    fn new(view: View, notable: &[CellId]) -> Option<TilingLayout> {
        let here = view.topology().place(view.walk.pose.cell)?;
        let is_far = here.x.unsigned_abs().max(here.y.unsigned_abs()) > MAX_DISTANCE_FROM_ORIGIN;
        let origin = if is_far { here } else { Place::default() };
        let tiles = Tiles::centred_on(view, origin)?;

        let mut bordered = view.topology().cells();
        let fit_bounds = if view.topology().is_infinite() {
            let is_near = |cell: &CellId| tiles.centre(*cell).length() < MAX_FITTED_DISTANCE;
            let cells = bordered.iter().chain(notable).copied().filter(is_near);
            tiles.frame_around(cells).grown(MARGIN_CELLS * CELL)
        } else {
            tiles
                .frame_around(bordered.iter().copied())
                .grown(0.9 * CELL)
        };
        let borders = |cell| view.sides(cell).map(|side| (side, view.border(side)));
        bordered.retain(|&cell| {
            let is_inside = view.map.geometry.grid().around(cell).is_some();
            !is_inside && borders(cell).any(|(_, border)| border != Border::Plain)
        });
        let sides = bordered.iter().flat_map(|&cell| borders(cell));
        let mut raster_borders: Vec<BorderSegment> = sides
            .filter(|(_, border)| matches!(border, Border::Wall | Border::Void))
            .map(|(side, border)| BorderSegment {
                ends: tiles.ends(side),
                is_wall: border == Border::Wall,
            })
            .collect();
        if raster_borders.len() <= MAX_BORDERS_PER_FRAME {
            raster_borders.clear();
        } else {
            bordered.retain(|&cell| {
                borders(cell).any(|(_, border)| matches!(border, Border::Seam { .. }))
            });
        }
        Some(TilingLayout {
            origin,
            fit_bounds,
            bordered,
            raster_borders,
        })
    }

    fn picture(
        &self,
        view: View,
        viewport: &Viewport,
        marked: &[CellId],
    ) -> Option<ViewportPicture> {
        let tiles = Tiles::centred_on(view, self.origin)?;
        let camera = viewport.camera_for(self.fit_bounds, tiles.centre(view.walk.pose.cell));
        let (frame, cell_pixels) = (viewport.frame(camera), CELL / camera.pixel);
        let is_infinite = view.topology().is_infinite();
        let visible_cells = || tiles.cells_in(frame.grown(2.0 * CELL), MAX_VISIBLE_CELLS);
        let outlined = (cell_pixels >= MIN_OUTLINE_PIXELS)
            .then(visible_cells)
            .flatten();
        // A map of squares looks much the same rasterised, while its labels are too small to read.
        let needs_outlines = is_infinite || !tiles.are_squares || cell_pixels >= MIN_LABEL_PIXELS;
        let outlined =
            outlined.filter(|cells| needs_outlines || cells.len() <= MAX_OUTLINES_PER_FRAME);
        let extent = VisibleArea {
            frame,
            is_cropped: true,
            is_floor_only: outlined.is_none(),
            cells: outlined.unwrap_or_default(),
        };
        // Include the seams out of view, so that the letters of the visible ones do not change.
        let knows_all = !is_infinite && self.raster_borders.is_empty();
        let bordered = if extent.is_floor_only || knows_all {
            &self.bordered
        } else {
            &extent.cells
        };
        let illustration = viewport.illustration(view, &tiles, &extent, Style::of(&tiles), camera);
        Some(illustration.picture(bordered, &self.raster_borders, marked, camera))
    }
}
