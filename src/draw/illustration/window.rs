//! The part of a scene that a window shows, in a time that a frame allows.

use super::palette::{DARK, LIGHT};
use super::raster::Raster;
use super::sheet::{Figure, Sheet};
use super::{Illustration, LEGIBLE, Medium, Style};
use crate::draw::layout::{
    Bounds, CELL, DiscPosition, Extent, GraphLayout, Layout, Spot, Tiles, Unfolding,
};
use crate::draw::view::{Border, Survey, View};
use crate::walker::Scene;
use crate::world::{CellId, Place};
use serde::{Deserialize, Serialize};

/// Fitting a small world makes its cells no wider than so many pixels.
const WIDEST_CELL: f64 = 96.0;
const MARGIN_PIXELS: f64 = 20.0;
/// So many cells of an endless world are shown round what happens.
const SURROUNDINGS: f64 = 2.5;
/// On cells of fewer pixels, a path is only their colour.
const LEAST_FOR_LINES: f64 = 3.0;
const MOST_PIXELS: f64 = 4096.0;
const MOST_OUTLINED: usize = 200_000;
/// A canvas has too few digits for a walker that is more periods than this from the origin.
const NEAR: u64 = 20_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Camera {
    centre: Spot,
    /// The size of a pixel in the units of the page.
    pixel: f64,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Viewport {
    /// In pixels.
    size: Spot,
    /// Without one, the world is fitted.
    camera: Option<Camera>,
    is_dark: bool,
    /// As the last picture had it, and the share of the way that it glides from there.
    bearing: Option<DiscPosition>,
    glide: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ViewportPicture {
    camera: Camera,
    /// It lies under the figures.
    raster: Option<Raster>,
    figures: Vec<Figure>,
    bearing: Option<DiscPosition>,
    is_gliding: bool,
    caption: String,
}

enum Chart {
    Tiles {
        origin: Place,
        frame: Bounds,
        /// The mapped cells that have a rim, a thin wall or a seam.
        bordered: Vec<CellId>,
    },
    Unfolding,
    Graph(GraphLayout),
}

/// What all moments in one world share of their pictures.
pub(crate) struct Atlas(Chart);

impl Viewport {
    fn size(&self) -> Spot {
        let [x, y] = [self.size.x, self.size.y].map(|pixels| pixels.clamp(1.0, MOST_PIXELS));
        Spot { x, y }
    }

    fn camera_for(&self, whole: Bounds) -> Camera {
        let room = |pixels: f64| (pixels - 2.0 * MARGIN_PIXELS).max(pixels / 2.0);
        let (needed, size) = (whole.size(), self.size());
        let pixel = (needed.x / room(size.x)).max(needed.y / room(size.y));
        let fitting = Camera {
            centre: (whole.low + whole.high) * 0.5,
            pixel: pixel.max(CELL / WIDEST_CELL),
        };
        self.camera
            .filter(|camera| camera.pixel > 0.0)
            .unwrap_or(fitting)
    }

    fn frame(&self, Camera { centre, pixel }: Camera) -> Bounds {
        let half = self.size() * (pixel / 2.0);
        Bounds::around([centre - half, centre + half])
    }
}

impl Atlas {
    /// On an endless world, fitting shows the `notable` cells.
    pub fn new(scene: &Scene, notable: &[CellId]) -> Atlas {
        let view = &Survey::new(scene);
        let here = view.terrain().place(view.walk.pose.cell);
        let far = here.filter(|here| here.x.unsigned_abs().max(here.y.unsigned_abs()) > NEAR);
        let origin = far.unwrap_or_default();
        let Some(tiles) = Tiles::round(view, origin) else {
            let is_regular = view.terrain().regular().is_some();
            return Atlas(match is_regular {
                true => Chart::Unfolding,
                false => Chart::Graph(GraphLayout::new(view)),
            });
        };
        let mut bordered = view.terrain().cells();
        let frame = if view.terrain().is_endless() {
            let cells = bordered.iter().chain(notable).copied();
            tiles.frame_round(cells).grown(SURROUNDINGS * CELL)
        } else {
            tiles
                .frame_round(bordered.iter().copied())
                .grown(0.9 * CELL)
        };
        bordered.retain(|&cell| {
            view.sides(cell)
                .any(|side| view.border(side) != Border::Plain)
        });
        Atlas(Chart::Tiles {
            origin,
            frame,
            bordered,
        })
    }

    pub fn picture(&self, scene: &Scene, window: &Viewport) -> Option<ViewportPicture> {
        let view = &Survey::new(scene);
        match &self.0 {
            Chart::Tiles {
                origin,
                frame,
                bordered,
            } => {
                let tiles = Tiles::round(view, *origin)?;
                let camera = window.camera_for(*frame);
                let frame = window.frame(camera);
                let cells = (CELL / camera.pixel >= LEGIBLE)
                    .then(|| tiles.cells_in(frame.grown(2.0 * CELL), MOST_OUTLINED))
                    .flatten();
                let extent = Extent {
                    frame,
                    is_cropped: true,
                    is_sketch: cells.is_none(),
                    cells: cells.unwrap_or_default(),
                };
                // Any cell of an endless world can have a wall or a seam.
                let bordered = match view.terrain().is_endless() && !extent.is_sketch {
                    true => &extent.cells,
                    false => bordered,
                };
                let illustration =
                    window.illustration(view, &tiles, &extent, Style::of(&tiles), camera);
                Some(illustration.picture(bordered, camera))
            }
            Chart::Unfolding => {
                let (unfolding, bearing) = Unfolding::gliding(view, window.bearing, window.glide)?;
                Some(ViewportPicture {
                    bearing,
                    is_gliding: bearing.is_some_and(DiscPosition::is_off_centre),
                    ..window.whole(view, &unfolding, &unfolding.extent(), Style::Outlines)
                })
            }
            Chart::Graph(graph) => Some(window.whole(view, graph, &graph.extent(), Style::Graph)),
        }
    }

    /// The cell at a spot of the page, and its outline. The disc lies as `bearing` says.
    pub fn cell_at(
        &self,
        scene: &Scene,
        bearing: Option<DiscPosition>,
        spot: Spot,
    ) -> Option<(CellId, Vec<Spot>)> {
        let view = &Survey::new(scene);
        match &self.0 {
            Chart::Tiles { origin, .. } => {
                let tiles = Tiles::round(view, *origin)?;
                let near =
                    tiles.cells_in(Bounds::around([spot]).grown(4.0 * CELL), MOST_OUTLINED)?;
                tiles.cell_at(&near, spot)
            }
            Chart::Unfolding => {
                let (unfolding, _) = Unfolding::gliding(view, bearing, 0.0)?;
                unfolding.cell_at(&unfolding.extent().cells, spot)
            }
            Chart::Graph(graph) => graph.cell_at(&graph.extent().cells, spot),
        }
    }
}

impl Viewport {
    fn illustration<'d>(
        &self,
        view: View<'d>,
        layout: &'d dyn Layout,
        extent: &'d Extent,
        style: Style,
        camera: Camera,
    ) -> Illustration<'d> {
        Illustration {
            page: Sheet::new(camera.pixel),
            view,
            layout,
            extent,
            style,
            palette: if self.is_dark { &DARK } else { &LIGHT },
            medium: Medium::Window,
        }
    }

    fn whole(
        &self,
        view: View,
        layout: &dyn Layout,
        extent: &Extent,
        style: Style,
    ) -> ViewportPicture {
        let for_signs = layout.horizon().map_or(0.4 * CELL, |_| 0.0);
        let camera = self.camera_for(extent.frame.grown(for_signs));
        let illustration = self.illustration(view, layout, extent, style, camera);
        illustration.picture(&extent.cells, camera)
    }
}

impl Illustration<'_> {
    fn picture(mut self, bordered: &[CellId], camera: Camera) -> ViewportPicture {
        let has_lines = !self.extent.is_sketch || CELL / camera.pixel >= LEAST_FOR_LINES;
        let raster = self.extent.is_sketch.then(|| self.raster(!has_lines));
        if raster.is_none() {
            self.cells();
        }
        self.borders(bordered, usize::MAX);
        if has_lines {
            self.paths();
        }
        self.signs();
        ViewportPicture {
            camera,
            raster,
            figures: self.page.figures,
            bearing: None,
            is_gliding: false,
            caption: self.view.caption(),
        }
    }
}
