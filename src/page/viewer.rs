//! Shows one moment of a recording: its picture, and through `inspector` its stack and variables.

use super::brush::{Palette, palette};
use super::inspector::Inspection;
use super::job::MAX_MEMORY;
use super::protocol_types::protocol_types;
use super::recording::{CachedLayout, Recording};
use super::view_request::{CellKey, ViewRequest};
use crate::draw::{self, DiscPosition, Vec2, ViewportPicture, WorldLayout};
use crate::report::source::printable_line;
use crate::report::text::quote;
use crate::timeline::MomentId;
use crate::walker::Scene;
use crate::world::CellId;
use serde::Serialize;

protocol_types! {
    /// A point in the picture of a moment.
    #[derive(Clone, Copy)]
    pub(crate) struct Pointer {
        pub moment: MomentId,
        bearing: Option<DiscPosition>,
        spot: Vec2,
    }

    pub(crate) struct PointedCell {
        key: CellKey,
        text: String,
        outline: Vec<Vec2>,
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct MomentView {
    inspection: Inspection,
    /// Null if no picture is wanted, or if the page has it.
    map: Option<MapView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct MapView {
    /// Differs between two maps unless the same zoom suits both.
    identity: String,
    version: String,
    picture: ViewportPicture,
    palette: Palette,
    /// Describes the selected cell, if this world has it.
    selected: Option<String>,
}

fn describe(scene: &Scene, cell: CellId) -> String {
    let map = scene.map;
    let mut parts = vec![map.describe(cell, quote)];
    parts.extend(map.is_wall(cell).then(|| "a wall".into()));
    parts.push(format!("mark {}", map.mark(cell)));
    parts.extend(scene.cost_so_far(cell).map(|cost| format!("cost {cost}")));
    printable_line(&parts.join(", "))
}

impl Recording {
    /// The moment whose scene is drawn for `moment`. Returns `None` outside the window.
    pub fn drawn_moment(&self, moment: MomentId) -> Option<MomentId> {
        let is_recorded = self.timeline.moments().contains(&moment);
        is_recorded.then(|| self.timeline.moment_to_draw(moment))
    }

    /// Calls `callback` with the scene of a [drawn](Recording::drawn_moment) moment.
    fn with_scene_keeping_ids<T>(
        &mut self,
        moment: MomentId,
        callback: impl FnOnce(&Scene, &CachedLayout) -> Option<T>,
    ) -> Option<T> {
        let stage = self.timeline.stage(moment);
        let (first, cached) = (stage.first, self.cached_layout.take());
        let cached = cached.filter(|cached| cached.stage == first);
        let new = (cached.is_none()).then(|| (stage.notable_cells(), stage.selected.clone()));
        let scene = (self.timeline).scene(moment, self.session.evaluator.debug_info());
        self.cached_layout = cached.or_else(|| {
            let ((notable, selected), script) = (new?, &self.job.script);
            Some(CachedLayout {
                stage: first,
                layout: WorldLayout::new(&scene, &notable),
                palette: palette(
                    selected.drawing(),
                    scene.map,
                    script,
                    self.session.sources(),
                ),
            })
        });
        callback(&scene, self.cached_layout.as_ref()?)
    }

    /// An infinite world assigns ids to the cells that are drawn. They are freed again here, so that
    /// drawing changes nothing.
    fn with_scene<T>(
        &mut self,
        moment: MomentId,
        callback: impl FnOnce(&Scene, &CachedLayout) -> Option<T>,
    ) -> Option<T> {
        let explored = self.timeline.stage(moment).map().topology().explored();
        let result = self.with_scene_keeping_ids(moment, callback);
        let map = self.timeline.stage(moment).map();
        map.topology_mut().truncate_explored(explored);
        result
    }

    /// Calls `callback` with the cell under `pointer`, and its outline.
    pub fn with_cell<T>(
        &mut self,
        pointer: Pointer,
        callback: impl FnOnce(&Scene, CellId, Vec<Vec2>) -> Option<T>,
    ) -> Option<T> {
        let drawn = self.drawn_moment(pointer.moment)?;
        self.with_scene(drawn, |scene, CachedLayout { layout, .. }| {
            let (cell, outline) = layout.cell_at(scene, pointer.bearing, pointer.spot)?;
            callback(scene, cell, outline)
        })
    }

    /// The open cell under `pointer`, if it is in the current world. Its id is not freed.
    pub fn target_cell(&mut self, pointer: Pointer) -> Option<CellId> {
        let drawn = self.drawn_moment(pointer.moment)?;
        let selected = &self.timeline.stage(drawn).selected;
        let is_current = (self.session.evaluator).probe(|probe| probe.is_selected(selected));
        is_current.then_some(())?;
        self.with_scene_keeping_ids(drawn, |scene, CachedLayout { layout, .. }| {
            let (cell, _) = layout.cell_at(scene, pointer.bearing, pointer.spot)?;
            Some(cell).filter(|&cell| !scene.map.is_wall(cell))
        })
    }

    pub fn view(&mut self, request: &ViewRequest) -> Option<MomentView> {
        let drawn = self.drawn_moment(request.moment)?;
        let (inspection, mut marked) = self.inspect(request, drawn);
        let scene_version = self.timeline.scene_version(drawn);
        let map = request.viewport.as_ref().and_then(|viewport| {
            self.with_scene(drawn, |scene, cached| {
                let selected = request.selected.as_ref().and_then(CellKey::address);
                let selected = selected.and_then(|it| it.resolve(scene.name, scene.map));
                marked.extend(selected);
                let parts = (scene_version, scene.others.len(), &marked, viewport.key());
                let version = Some(format!("{parts:?}"));
                let corner = scene.map.geometry.far_corner.map(|it| (it.row, it.col));
                let cells = scene.map.topology().map_id_count();
                Some(MapView {
                    identity: format!("{} {cells} {corner:?}", scene.name),
                    version: version.filter(|it| request.known_version.as_ref() != Some(it))?,
                    picture: cached.layout.picture(scene, viewport, &marked)?,
                    palette: cached.palette.clone(),
                    selected: selected.map(|cell| describe(scene, cell)),
                })
            })
        });
        Some(MomentView { inspection, map })
    }

    pub fn svg(&mut self, moment: MomentId) -> Option<String> {
        let drawn = self.drawn_moment(moment)?;
        self.with_scene(drawn, |scene, _| draw::svg(scene, 4 * MAX_MEMORY))
    }

    pub fn point(&mut self, pointer: Pointer) -> Option<PointedCell> {
        self.with_cell(pointer, |scene, cell, outline| {
            Some(PointedCell {
                key: CellKey::of(scene.name, scene.map, cell),
                text: describe(scene, cell),
                outline,
            })
        })
    }
}
