//! The part of a scene that a window shows, in a time that a frame allows.

use super::figures::{Figure, FigureList};
use super::palette::{DARK, LIGHT};
use super::raster::{BorderSegment, Raster};
use super::{Illustration, Medium, Style};
use crate::draw::layout::{Bounds, CELL, DiscPosition, Layout, Vec2, VisibleArea};
use crate::draw::view::View;
use crate::world::CellId;
use serde::{Deserialize, Serialize};

/// Fitting a small world makes its cells no wider than so many pixels.
const MAX_CELL_PIXELS: f64 = 96.0;
const MARGIN_PIXELS: f64 = 20.0;
/// On cells of fewer pixels, a path is only their colour.
const MIN_PATH_PIXELS: f64 = 3.0;
const MAX_PIXELS: f64 = 4096.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Camera {
    centre: Vec2,
    /// The size of a pixel in the units of the page.
    pub(super) pixel: f64,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Viewport {
    /// In pixels.
    size: Vec2,
    /// Without one, the world is fitted.
    camera: Option<Camera>,
    is_dark: bool,
    /// As the last picture had it, and the share of the way that it glides from there.
    pub(super) bearing: Option<DiscPosition>,
    pub(super) glide: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ViewportPicture {
    camera: Camera,
    /// It lies under the figures.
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
    /// The borders of the `bordered` cells are lines, and the `fences` are dots.
    pub(super) fn picture(
        mut self,
        bordered: &[CellId],
        raster_borders: &[BorderSegment],
        camera: Camera,
    ) -> ViewportPicture {
        let has_lines = !self.extent.is_sketch || CELL / camera.pixel >= MIN_PATH_PIXELS;
        let raster = self
            .extent
            .is_sketch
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
