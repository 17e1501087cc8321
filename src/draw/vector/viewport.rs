//! Draws the part of a scene that the playground's viewport shows, fast enough for one frame.

use super::figures::{Figure, FigureList};
use super::palette::{DARK, LIGHT};
use super::raster::{BorderSegment, Raster};
use super::{Illustration, Medium, Style};
use crate::draw::layout::{Bounds, CELL, DiscPosition, Layout, Vec2, VisibleArea};
use crate::draw::view::View;
use crate::world::CellId;
use serde::{Deserialize, Serialize};

/// Fitting a small world makes its cells at most this many pixels wide.
const MAX_CELL_PIXELS: f64 = 96.0;
const MARGIN_PIXELS: f64 = 20.0;
/// On cells smaller than this, a path is shown only by colouring them.
const MIN_PATH_PIXELS: f64 = 3.0;
const MAX_PIXELS: f64 = 4096.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Camera {
    centre: Vec2,
    /// The size of a pixel in page units.
    pub(super) pixel: f64,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Viewport {
    /// In pixels.
    size: Vec2,
    /// `None` fits the world to the viewport.
    camera: Option<Camera>,
    is_dark: bool,
    /// The position of the hyperbolic disc in the previous picture. `glide` is the fraction by
    /// which it moves towards the walker.
    pub(super) bearing: Option<DiscPosition>,
    pub(super) glide: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ViewportPicture {
    camera: Camera,
    /// Drawn under the figures.
    raster: Option<Raster>,
    figures: Vec<Figure>,
    pub(super) bearing: Option<DiscPosition>,
    pub(super) is_gliding: bool,
    caption: String,
}

impl Viewport {
    fn size(&self) -> Vec2 {
        let [x, y] = [self.size.x, self.size.y].map(|pixels| pixels.clamp(1.0, MAX_PIXELS));
        Vec2 { x, y }
    }

    pub(super) fn camera_for(&self, whole: Bounds) -> Camera {
        let room = |pixels: f64| (pixels - 2.0 * MARGIN_PIXELS).max(pixels / 2.0);
        let (needed, size) = (whole.size(), self.size());
        let pixel = (needed.x / room(size.x)).max(needed.y / room(size.y));
        let fitting = Camera {
            centre: (whole.low + whole.high) * 0.5,
            pixel: pixel.max(CELL / MAX_CELL_PIXELS),
        };
        self.camera
            .filter(|camera| camera.pixel > 0.0)
            .unwrap_or(fitting)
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
        Illustration {
            figures: FigureList::new(camera.pixel),
            view,
            layout,
            extent,
            style,
            palette: if self.is_dark { &DARK } else { &LIGHT },
            medium: Medium::Window,
        }
    }

    pub(super) fn whole(
        &self,
        view: View,
        layout: &dyn Layout,
        extent: &VisibleArea,
        style: Style,
    ) -> ViewportPicture {
        let marker_margin = layout.disc_radius().map_or(0.4 * CELL, |_| 0.0);
        let camera = self.camera_for(extent.frame.grown(marker_margin));
        let illustration = self.illustration(view, layout, extent, style, camera);
        illustration.picture(&extent.cells, &[], camera)
    }
}

impl Illustration<'_> {
    /// Draws the picture. The borders of the `bordered` cells are lines, and the `raster_borders`
    /// are dots.
    pub(super) fn picture(
        mut self,
        bordered: &[CellId],
        raster_borders: &[BorderSegment],
        camera: Camera,
    ) -> ViewportPicture {
        let has_lines = !self.extent.is_floor_only || CELL / camera.pixel >= MIN_PATH_PIXELS;
        let raster = self
            .extent
            .is_floor_only
            .then(|| self.raster(raster_borders, !has_lines));
        if raster.is_none() {
            self.cells();
        }
        self.borders(bordered, usize::MAX);
        if has_lines {
            self.paths();
        }
        self.overlays();
        ViewportPicture {
            camera,
            raster,
            figures: self.figures.figures,
            bearing: None,
            is_gliding: false,
            caption: self.view.caption(),
        }
    }
}
