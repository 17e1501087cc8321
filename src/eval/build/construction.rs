//! Drives the building of a world: the order in which its settings are evaluated and applied.

use super::ambiguity::check_map;
use super::commands::{is_walking_setting, selection};
use super::seams::Seams;
use super::setting::EvaluatedSetting;
use super::shape::{SharedBoard, label_cells, shape};
use crate::check::definition::{
    Setting, SettingItem, SettingValues, WorldDefinition, contradictions, inherit,
};
use crate::check::{BodyId, Effects, Program, WorldId};
use crate::eval::runtime::{Runtime, SelectedWorld, WorldState};
use crate::report::diagnostic::Fallible;
use crate::value::{Epoch, Value};
use crate::walker::{MapState, Tracking};
use crate::world::Side;
use std::rc::Rc;

/// The VM, as the world builder sees it.
pub(crate) trait SettingRunner {
    fn runtime(&mut self) -> &mut Runtime;

    /// Runs `body`, and returns the settings that it produces.
    fn run(&mut self, body: BodyId) -> Fallible<Vec<SettingItem>>;
}

/// Collects the settings of a world. Computed settings may read the map that is defined above them,
/// so the map can be built more than once.
struct WorldBuilder<'c> {
    runner: &'c mut dyn SettingRunner,
    definition: &'c WorldDefinition,
    items: Vec<SettingItem>,
    /// The epoch of the existing cell values. They stay valid if the next map has the same cells.
    epoch: Option<Epoch>,
    board: Option<SharedBoard>,
    /// How many of the items the current map reflects.
    applied: usize,
}

/// Builds the world that `items` describe. Its map becomes the current one, and the rest is
/// returned. If it has the same cells as the previous world, it keeps the given `epoch`.
pub(crate) fn world(
    runner: &mut dyn SettingRunner,
    program: &Program,
    world: WorldId,
    items: &[SettingItem],
    epoch: Option<Epoch>,
) -> Fallible<SelectedWorld> {
    let definition = &program.worlds[world.index()];
    runner
        .runtime()
        .charge(items.len() as u64, definition.span)?;
    let mut builder = WorldBuilder {
        runner,
        definition,
        items: Vec::new(),
        epoch,
        board: None,
        applied: 0,
    };
    builder.gather(items, program)?;
    builder.finish()
}

fn has_setting(items: &[SettingItem], is_wanted: impl Fn(Setting) -> bool) -> bool {
    items.iter().filter_map(|item| item.setting).any(is_wanted)
}

fn by_world(items: &[SettingItem]) -> impl DoubleEndedIterator<Item = &[SettingItem]> {
    items.chunk_by(|a, b| a.owner == b.owner)
}

impl WorldBuilder<'_> {
    /// Evaluates, in order, the settings that define the cells, and any `let`, `for` or `if`. Other
    /// settings wait until the map exists.
    fn gather(&mut self, items: &[SettingItem], program: &Program) -> Fallible {
        for item in items {
            let effects = program.effects_of_item(item);
            if item.setting.is_none() && effects.intersects(Effects::READ_MAP | Effects::READ_POSE)
            {
                self.build_map()?;
            }
            if item.setting.is_none_or(Setting::is_needed_for_map) {
                let known = self.evaluate(item)?;
                self.items.extend(known);
            } else {
                self.items.push(item.clone());
            }
        }
        let mut problems = by_world(&self.items).flat_map(contradictions);
        problems.next().map_or(Ok(()), Err)
    }

    fn finish(mut self) -> Fallible<SelectedWorld> {
        let mut seams = Seams::new(self.build_map()?);
        let settings = inherit(&self.items);
        check_map(self.runner.runtime(), &settings)?;
        // Apply the derived world's seams first, so that an inherited seam is dropped if it shares
        // a side with one.
        for item in by_world(&settings).rev().flatten() {
            for evaluated in
                self.values_of(item, |setting| matches!(setting, Setting::Glue { .. }))?
            {
                seams.glue(self.runner.runtime(), &evaluated)?;
            }
        }
        for item in &settings {
            for evaluated in self.values_of(item, |setting| setting == Setting::Wall)? {
                seams.wall(self.runner.runtime(), &evaluated)?;
            }
        }
        if self.runner.runtime().options.optimise {
            self.runner.runtime().state.map.geometry.enable_caches();
        }
        let mut last = Vec::new();
        for item in &settings {
            last.extend(self.values_of(item, is_walking_setting)?);
        }
        selection(self.runner.runtime(), &last)
    }

    /// Evaluates `item` into settings with known values.
    fn evaluate(&mut self, item: &SettingItem) -> Fallible<Vec<SettingItem>> {
        let SettingValues::Computed(body) = item.values else {
            return Ok(vec![item.clone()]);
        };
        let owner = item.owner;
        let evaluated = self.runner.run(body)?.into_iter();
        Ok(evaluated
            .map(|evaluated| SettingItem { owner, ..evaluated })
            .collect())
    }

    fn values_of(
        &mut self,
        item: &SettingItem,
        is_wanted: impl Fn(Setting) -> bool,
    ) -> Fallible<Vec<EvaluatedSetting>> {
        if !item.setting.is_some_and(is_wanted) {
            return Ok(Vec::new());
        }
        let known = self.evaluate(item)?;
        self.charge_for_values(&known)
    }

    /// Charges work for the strings in settings that are about to be applied.
    fn charge_for_values<'i>(
        &mut self,
        known: impl IntoIterator<Item = &'i SettingItem>,
    ) -> Fallible<Vec<EvaluatedSetting>> {
        let settings: Vec<EvaluatedSetting> =
            known.into_iter().filter_map(EvaluatedSetting::of).collect();
        for evaluated in &settings {
            // The values captured by a key, a rule or an answer are only stored, not read.
            let read = match evaluated.setting {
                Setting::Key { .. } => 1,
                Setting::Rule(..) | Setting::Answer(_) => 0,
                _ => evaluated.values.len(),
            };
            for (value, at) in &evaluated.values[..read] {
                if let Value::Str(text) = value {
                    self.runner
                        .runtime()
                        .context(*at)
                        .charge_scan(text.bytes().len())?;
                }
            }
        }
        Ok(settings)
    }

    /// Builds the map from the settings so far, with its labels and walls, and makes it the current
    /// one.
    fn build_map(&mut self) -> Fallible<SharedBoard> {
        let settings = inherit(&self.items);
        let board = match self.reusable_board() {
            Some(board) => board,
            None => self.build_board(&settings)?,
        };
        for kind in [Setting::Labels, Setting::Walls] {
            if !has_setting(&self.items[self.applied..], |setting| setting == kind) {
                continue;
            }
            for item in &settings {
                for evaluated in self.values_of(item, |setting| setting == kind)? {
                    label_cells(self.runner.runtime(), &evaluated, &board)?;
                }
            }
        }
        self.applied = self.items.len();
        Ok(board)
    }

    /// The board that was last built, unless a later setting invalidates it.
    fn reusable_board(&self) -> Option<SharedBoard> {
        let (laid, new) = self.items.split_at(self.applied);
        let had_walls = has_setting(laid, |setting| setting == Setting::Walls);
        let is_outdated = has_setting(new, |setting| {
            setting.is_needed_for_map()
                || had_walls && matches!(setting, Setting::Walls | Setting::Labels)
        });
        self.board.clone().filter(|_| !is_outdated)
    }

    fn build_board(&mut self, settings: &[SettingItem]) -> Fallible<SharedBoard> {
        let is_early = |item: &&SettingItem| item.setting.is_some_and(Setting::is_needed_for_map);
        let early = self.charge_for_values(settings.iter().filter(is_early))?;
        let runtime = self.runner.runtime();
        let (board, map, source) = shape(runtime, &early)?;
        let is_rebuilt = self.board.replace(board.clone()).is_some();
        let kept = self.epoch.filter(|&epoch| {
            epoch == runtime.state.epoch && has_same_cells(&map, &runtime.state, is_rebuilt)
        });
        let start = map.pose(map.default_start(), Side(0));
        let bare = SelectedWorld::with_defaults(self.definition.name.clone(), start, &map);
        runtime.install(Rc::new(SelectedWorld { source, ..bare }), map);
        runtime.state.reset();
        runtime.begin_epoch();
        runtime.state.epoch = kept.unwrap_or(runtime.state.epoch);
        runtime.restart_walk(start);
        runtime.walk_mut().tracking = Tracking::empty();
        self.epoch = Some(runtime.state.epoch);
        self.applied = 0;
        Ok(board)
    }
}

/// Whether every cell of the world `before` is the same in `map`. A map that `is_rebuilt` may have
/// extra cells.
fn has_same_cells(map: &MapState, before: &WorldState, is_rebuilt: bool) -> bool {
    let (old, new) = (before.map.topology(), map.topology());
    let is_alike = !old.is_infinite() && !new.is_infinite() && old.far_corner() == new.far_corner();
    let has_the_cells = if is_rebuilt {
        old.map_id_count() <= new.map_id_count()
    } else {
        old.map_id_count() == new.map_id_count()
    };
    is_alike && has_the_cells && before.map.labels().agrees_with(map.labels())
}
