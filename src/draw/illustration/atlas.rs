//! What all moments in one world share of their pictures, so that a frame need not work it out.

use super::cells::READABLE;
use super::raster::Fence;
use super::window::{Viewport, ViewportPicture};
use super::{LEGIBLE, Style};
use crate::draw::layout::{
    Bounds, CELL, DiscPosition, Extent, GraphLayout, Layout, Spot, Tiles, Unfolding,
};
use crate::draw::view::{Border, Survey, View};
use crate::walker::Scene;
use crate::world::{CellId, Place};

/// So many cells of an endless world are shown round what happens.
const SURROUNDINGS: f64 = 2.5;
/// A canvas has too few digits for a walker that is more periods than this from the origin.
const NEAR: u64 = 20_000;
/// Of cells that are large enough to outline. Any window has fewer.
const MOST_IN_SIGHT: usize = 200_000;
/// More outlines than this, or more lines of fences, take longer than a frame to paint.
const FEW_CELLS: usize = 2000;
const FEW_FENCES: usize = 5000;

pub(crate) enum Atlas {
    Tiles(TileAtlas),
    Unfolding,
    Graph(GraphLayout),
}

pub(crate) struct TileAtlas {
    origin: Place,
    /// What fitting shows.
    whole: Bounds,
    /// The mapped cells whose borders are lines even while cells are dots.
    bordered: Vec<CellId>,
    /// The other borders, if there are many.
    fences: Vec<Fence>,
}

impl Atlas {
    /// On an endless world, fitting shows the `notable` cells.
    pub fn new(scene: &Scene, notable: &[CellId]) -> Atlas {
        let view = &Survey::new(scene);
        if let Some(tiles) = TileAtlas::new(view, notable) {
            Atlas::Tiles(tiles)
        } else if view.terrain().regular().is_some() {
            Atlas::Unfolding
        } else {
            Atlas::Graph(GraphLayout::new(view))
        }
    }

    pub fn picture(&self, scene: &Scene, window: &Viewport) -> Option<ViewportPicture> {
        let view = &Survey::new(scene);
        match self {
            Atlas::Tiles(tiles) => tiles.picture(view, window),
            Atlas::Unfolding => {
                let (unfolding, bearing) = Unfolding::gliding(view, window.bearing, window.glide)?;
                let mut picture =
                    window.whole(view, &unfolding, &unfolding.extent(), Style::Outlines);
                picture.bearing = bearing;
                picture.is_gliding = bearing.is_some_and(DiscPosition::is_off_centre);
                Some(picture)
            }
            Atlas::Graph(graph) => Some(window.whole(view, graph, &graph.extent(), Style::Graph)),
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
        match self {
            Atlas::Tiles(TileAtlas { origin, .. }) => {
                let (tiles, near) = (
                    Tiles::round(view, *origin)?,
                    Bounds::around([spot]).grown(4.0 * CELL),
                );
                tiles.cell_at(&tiles.cells_in(near, MOST_IN_SIGHT)?, spot)
            }
            Atlas::Unfolding => {
                let (unfolding, _) = Unfolding::gliding(view, bearing, 0.0)?;
                unfolding.cell_at(&unfolding.extent().cells, spot)
            }
            Atlas::Graph(graph) => graph.cell_at(&graph.extent().cells, spot),
        }
    }
}

impl TileAtlas {
    fn new(view: View, notable: &[CellId]) -> Option<TileAtlas> {
        let here = view.terrain().place(view.walk.pose.cell)?;
        let is_far = here.x.unsigned_abs().max(here.y.unsigned_abs()) > NEAR;
        let origin = if is_far { here } else { Place::default() };
        let tiles = Tiles::round(view, origin)?;

        let mut bordered = view.terrain().cells();
        let whole = if view.terrain().is_infinite() {
            let cells = bordered.iter().chain(notable).copied();
            tiles.frame_round(cells).grown(SURROUNDINGS * CELL)
        } else {
            tiles
                .frame_round(bordered.iter().copied())
                .grown(0.9 * CELL)
        };
        let borders = |cell| view.sides(cell).map(|side| (side, view.border(side)));
        bordered.retain(|&cell| {
            let is_inside = view.map.geometry.grid().around(cell).is_some();
            !is_inside && borders(cell).any(|(_, border)| border != Border::Plain)
        });
        let sides = bordered.iter().flat_map(|&cell| borders(cell));
        let mut fences: Vec<Fence> = sides
            .filter(|(_, border)| matches!(border, Border::Wall | Border::Void))
            .map(|(side, border)| Fence {
                ends: tiles.ends(side),
                is_wall: border == Border::Wall,
            })
            .collect();
        if fences.len() <= FEW_FENCES {
            fences.clear();
        } else {
            bordered.retain(|&cell| {
                borders(cell).any(|(_, border)| matches!(border, Border::Seam { .. }))
            });
        }
        Some(TileAtlas {
            origin,
            whole,
            bordered,
            fences,
        })
    }

    fn picture(&self, view: View, window: &Viewport) -> Option<ViewportPicture> {
        let tiles = Tiles::round(view, self.origin)?;
        let camera = window.camera_for(self.whole);
        let (frame, cell_pixels) = (window.frame(camera), CELL / camera.pixel);
        let is_endless = view.terrain().is_infinite();
        let in_sight = || tiles.cells_in(frame.grown(2.0 * CELL), MOST_IN_SIGHT);
        let outlined = (cell_pixels >= LEGIBLE).then(in_sight).flatten();
        // A map of squares looks much the same in dots, while no label can be read.
        let needs_outlines = is_endless || !tiles.are_squares || cell_pixels >= READABLE;
        let outlined = outlined.filter(|cells| needs_outlines || cells.len() <= FEW_CELLS);
        let extent = Extent {
            frame,
            is_cropped: true,
            is_sketch: outlined.is_none(),
            cells: outlined.unwrap_or_default(),
        };
        // The letters of seams stay as they are, while those out of sight are counted too.
        let knows_all = !is_endless && self.fences.is_empty();
        let bordered = if extent.is_sketch || knows_all {
            &self.bordered
        } else {
            &extent.cells
        };
        let illustration = window.illustration(view, &tiles, &extent, Style::of(&tiles), camera);
        Some(illustration.picture(bordered, &self.fences, camera))
    }
}
