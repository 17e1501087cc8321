//! Shows one moment of a recording: its picture, variables and facts.

use super::brush::brushes;
use super::job::MAX_MEMORY;
use super::position::PaneRange;
use super::recording::{CachedLayout, Recording};
use crate::draw::{self, DiscPosition, Vec2, Viewport, WorldLayout};
use crate::report::diagnostic::with_separators;
use crate::report::source::{Span, printable_line};
use crate::report::text::quote;
use crate::timeline::Timeline;
use crate::walker::Scene;
use crate::world::CellId;
use serde::Deserialize;
use serde_json::{Value, json};

/// Only the end of a longer trail is shown.
const MAX_TRAIL_BYTES: usize = 30;

/// A point in the picture of a moment.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Pointer {
    pub moment: usize,
    bearing: Option<DiscPosition>,
    spot: Vec2,
}

impl Recording {
    /// The index of the chapter that contains a moment, and the moment's index in it.
    pub fn locate(&self, mut moment: usize) -> Option<(usize, usize)> {
        for (number, chapter) in self.chapters.iter().enumerate() {
            match moment.checked_sub(chapter.timeline.len()) {
                Some(later) => moment = later,
                None => return Some((number, moment)),
            }
        }
        None
    }

    /// Calls `callback` with the scene of a moment. An infinite world assigns ids to the cells that
    /// are drawn, and they are freed again here, so that drawing changes nothing.
    fn with_scene<T>(
        &mut self,
        moment: usize,
        callback: impl FnOnce(&Scene, &CachedLayout) -> Option<T>,
    ) -> Option<T> {
        let (chapter, moment) = self.locate(moment)?;
        let timeline = &mut self.chapters[chapter].timeline;
        let stage = timeline.stage(moment);
        let key = (chapter, stage.first);
        let cached = self
            .cached_layout
            .take()
            .filter(|cached| cached.stage == key);
        let new = cached
            .is_none()
            .then(|| (stage.notable_cells(), stage.selected.clone()));
        let scene = timeline.scene(moment);
        let explored = scene.map.topology().explored();
        self.cached_layout = cached.or_else(|| {
            let (notable, selected) = new?;
            Some(CachedLayout {
                stage: key,
                layout: WorldLayout::new(&scene, &notable),
                brushes: brushes(
                    selected.drawing(),
                    scene.map,
                    &self.job.script,
                    self.session.sources(),
                ),
            })
        });
        let result = callback(&scene, self.cached_layout.as_ref()?);
        scene.map.topology_mut().truncate_explored(explored);
        result
    }

    /// Calls `callback` with the cell under `pointer`, and its outline.
    pub fn with_cell<T>(
        &mut self,
        pointer: Pointer,
        callback: impl FnOnce(&Scene, CellId, Vec<Vec2>) -> Option<T>,
    ) -> Option<T> {
        self.with_scene(pointer.moment, |scene, cached| {
            let (cell, outline) = cached
                .layout
                .cell_at(scene, pointer.bearing, pointer.spot)?;
            callback(scene, cell, outline)
        })
    }

    /// The open cell under `pointer`, if it is in the current world. Its id is not freed.
    pub fn target_cell(&mut self, pointer: Pointer) -> Option<CellId> {
        self.with_scene(pointer.moment, |_, _| Some(()))?;
        let (chapter, moment) = self.locate(pointer.moment)?;
        let timeline = &mut self.chapters[chapter].timeline;
        let selected = &timeline.stage(moment).selected;
        self.session
            .evaluator
            .probe(|probe| probe.is_selected(selected))
            .then_some(())?;
        let scene = timeline.scene(moment);
        let (cell, _) =
            self.cached_layout
                .as_ref()?
                .layout
                .cell_at(&scene, pointer.bearing, pointer.spot)?;
        Some(cell).filter(|&cell| !scene.map.is_wall(cell))
    }

    pub fn moment(&mut self, number: usize, window: &Viewport) -> Option<Value> {
        let mut shown = self.with_scene(number, |scene, cached| {
            Some(json!({
                "world": scene.name,
                "picture": cached.layout.picture(scene, window)?,
                "brushes": cached.brushes,
            }))
        })?;
        let (chapter, moment) = self.locate(number)?;
        let timeline = &mut self.chapters[chapter].timeline;
        let recorded = timeline.moment_at(moment);
        let place = |span: Option<Span>| PaneRange::of(span?, self.session.sources());
        let variables = timeline.variables(moment).into_iter();
        shown["variables"] = variables
            .map(|(name, text)| json!([name, printable_line(&text)]))
            .collect();
        shown["facts"] = json!(facts(timeline, moment));
        shown["action"] = recorded.action.name().into();
        shown["statement"] = json!(place(recorded.statement));
        shown["command"] = json!(place(recorded.command));
        Some(shown)
    }

    pub fn svg(&mut self, moment: usize) -> Option<String> {
        self.with_scene(moment, |scene, _| draw::svg(scene, 4 * MAX_MEMORY))
    }

    pub fn describe(&mut self, pointer: Pointer) -> Option<Value> {
        self.with_cell(pointer, |scene, cell, outline| {
            let map = scene.map;
            let mut parts = vec![map.describe(cell, quote)];
            parts.extend(map.is_wall(cell).then(|| "a wall".into()));
            parts.push(format!("mark {}", map.mark(cell)));
            parts.extend(scene.cost_so_far(cell).map(|cost| format!("cost {cost}")));
            Some(json!({ "text": printable_line(&parts.join(", ")), "outline": outline }))
        })
    }
}

/// The facts of the current walk, under the names that a script uses.
fn facts(timeline: &mut Timeline, moment: usize) -> Vec<(&'static str, String)> {
    let Scene {
        map,
        walk,
        search,
        reached_shown,
        ..
    } = timeline.scene(moment);
    let mut facts = vec![
        ("here", printable_line(&map.describe(walk.pose.cell, quote))),
        ("heading", map.heading(walk.pose.cell, walk.pose.side)),
        ("steps", with_separators(walk.steps())),
    ];
    facts.extend((walk.cost != 0).then(|| ("cost", walk.cost.to_string())));
    facts.extend(search.map(|_| ("len(reached)", with_separators(reached_shown as u64))));
    facts.extend(walk.fall.map(|_| ("fell", "true".into())));
    facts.extend(walk.has_ended().then(|| ("ended", "true".into())));
    if let Some(more) = timeline.stage(moment).facts(moment) {
        let cut = more
            .trail
            .ceil_char_boundary(more.trail.len().saturating_sub(MAX_TRAIL_BYTES));
        let trail = format!(
            "{}{}",
            if cut > 0 { "…" } else { "" },
            quote(&more.trail[cut..])
        );
        facts.extend(
            (more.distinct > 0).then(|| ("distinct", with_separators(more.distinct as u64))),
        );
        facts.extend((!more.trail.is_empty()).then(|| ("trail", printable_line(&trail))));
    }
    facts
}
