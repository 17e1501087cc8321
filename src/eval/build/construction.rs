//! The order in which the settings of a world are worked out and applied.

use super::commands::{is_about_walking, selection};
use super::misread::check_map;
use super::said::Said;
use super::seams::Seams;
use super::shape::{SharedBoard, label_cells, shape};
use crate::check::definition::{
    Setting, SettingItem, SettingValues, WorldDefinition, contradictions, inherit,
};
use crate::check::{BodyId, Effects, Program, WorldId};
use crate::eval::runtime::{Runtime, Selection, Surroundings};
use crate::report::diagnostic::Fallible;
use crate::value::{Epoch, Value};
use crate::walker::{MapState, Tracking};
use crate::world::Side;
use std::rc::Rc;

/// Whoever runs the code of settings.
pub(crate) trait SettingRunner {
    fn runtime(&mut self) -> &mut Runtime;

    /// The settings that `body` hands over, with their values.
    fn run(&mut self, body: BodyId) -> Fallible<Vec<SettingItem>>;
}

/// A world whose settings are being gathered. Computed ones may look at the map that is given above
/// them, so it can be laid more than once.
struct Construction<'c> {
    runner: &'c mut dyn SettingRunner,
    definition: &'c WorldDefinition,
    items: Vec<SettingItem>,
    /// The epoch of the cells that are about, which stay good if the next map has them too.
    epoch: Option<Epoch>,
    board: Option<SharedBoard>,
    /// How many of the items have been laid.
    laid: usize,
}

/// Makes the ground that `items` describe the current one, and gives the rest of the world. If it
/// has the same cells as the one before, it keeps the `epoch` that is given.
pub(crate) fn world(
    runner: &mut dyn SettingRunner,
    program: &Program,
    world: WorldId,
    items: &[SettingItem],
    epoch: Option<Epoch>,
) -> Fallible<Selection> {
    let definition = &program.worlds[world.index()];
    runner
        .runtime()
        .charge(items.len() as u64, definition.span)?;
    let mut construction = Construction {
        runner,
        definition,
        items: Vec::new(),
        epoch,
        board: None,
        laid: 0,
    };
    construction.gather(items, program)?;
    construction.finish()
}

fn says(items: &[SettingItem], is_wanted: impl Fn(Setting) -> bool) -> bool {
    items.iter().filter_map(|item| item.setting).any(is_wanted)
}

fn by_world(items: &[SettingItem]) -> impl DoubleEndedIterator<Item = &[SettingItem]> {
    items.chunk_by(|a, b| a.owner == b.owner)
}

impl Construction<'_> {
    /// What says which cells there are is worked out first, and what is computed in its order.
    fn gather(&mut self, items: &[SettingItem], program: &Program) -> Fallible {
        for item in items {
            let effects = program.effects_of_item(item);
            if item.setting.is_none() && effects.intersects(Effects::READ_MAP | Effects::READ_POSE)
            {
                self.lay()?;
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

    fn finish(mut self) -> Fallible<Selection> {
        let mut seams = Seams::new(self.lay()?);
        let settings = inherit(&self.items);
        check_map(self.runner.runtime(), &settings)?;
        // The newest seams first, so that an inherited one gives way to one that uses any of its
        // sides.
        for item in by_world(&settings).rev().flatten() {
            for said in self.values_of(item, |setting| matches!(setting, Setting::Glue { .. }))? {
                seams.glue(self.runner.runtime(), &said)?;
            }
        }
        for item in &settings {
            for said in self.values_of(item, |setting| setting == Setting::Wall)? {
                seams.wall(self.runner.runtime(), &said)?;
            }
        }
        if self.runner.runtime().options.optimise {
            self.runner.runtime().state.ground.geometry.enable_caches();
        }
        let mut last = Vec::new();
        for item in &settings {
            last.extend(self.values_of(item, is_about_walking)?);
        }
        selection(self.runner.runtime(), &last)
    }

    /// The settings that `item` says, with their values.
    fn evaluate(&mut self, item: &SettingItem) -> Fallible<Vec<SettingItem>> {
        let SettingValues::Computed(body) = item.values else {
            return Ok(vec![item.clone()]);
        };
        let owner = item.owner;
        let said = self.runner.run(body)?.into_iter();
        Ok(said.map(|said| SettingItem { owner, ..said }).collect())
    }

    fn values_of(
        &mut self,
        item: &SettingItem,
        is_wanted: impl Fn(Setting) -> bool,
    ) -> Fallible<Vec<Said>> {
        if !item.setting.is_some_and(is_wanted) {
            return Ok(Vec::new());
        }
        let known = self.evaluate(item)?;
        self.read(&known)
    }

    /// Bills the texts of settings that are about to be applied.
    fn read<'i>(
        &mut self,
        known: impl IntoIterator<Item = &'i SettingItem>,
    ) -> Fallible<Vec<Said>> {
        let settings: Vec<Said> = known.into_iter().filter_map(Said::of).collect();
        for said in &settings {
            // What a key, a rule or an answer has captured is only handed on.
            let read = match said.setting {
                Setting::Key { .. } => 1,
                Setting::Rule(..) | Setting::Answer(_) => 0,
                _ => said.values.len(),
            };
            for (value, at) in &said.values[..read] {
                if let Value::Str(text) = value {
                    self.runner
                        .runtime()
                        .site(*at)
                        .charge_scan(text.bytes().len())?;
                }
            }
        }
        Ok(settings)
    }

    /// Makes the map that has been given so far the current one, with its labels and solid cells.
    fn lay(&mut self) -> Fallible<SharedBoard> {
        let settings = inherit(&self.items);
        let board = match self.board_so_far() {
            Some(board) => board,
            None => self.lay_board(&settings)?,
        };
        for kind in [Setting::Labels, Setting::Walls] {
            if !says(&self.items[self.laid..], |setting| setting == kind) {
                continue;
            }
            for item in &settings {
                for said in self.values_of(item, |setting| setting == kind)? {
                    label_cells(self.runner.runtime(), &said, &board)?;
                }
            }
        }
        self.laid = self.items.len();
        Ok(board)
    }

    /// The board that was laid, unless something has been said since that needs a new one.
    fn board_so_far(&self) -> Option<SharedBoard> {
        let (laid, new) = self.items.split_at(self.laid);
        let had_walls = says(laid, |setting| setting == Setting::Walls);
        let is_outdated = says(new, |setting| {
            setting.is_needed_for_map()
                || had_walls && matches!(setting, Setting::Walls | Setting::Labels)
        });
        self.board.clone().filter(|_| !is_outdated)
    }

    fn lay_board(&mut self, settings: &[SettingItem]) -> Fallible<SharedBoard> {
        let is_early = |item: &&SettingItem| item.setting.is_some_and(Setting::is_needed_for_map);
        let early = self.read(settings.iter().filter(is_early))?;
        let runtime = self.runner.runtime();
        let (board, ground, drawing) = shape(runtime, &early)?;
        let is_relaid = self.board.replace(board.clone()).is_some();
        let kept = self.epoch.filter(|&epoch| {
            epoch == runtime.state.epoch && has_same_cells(&ground, &runtime.state, is_relaid)
        });
        let start = ground.pose(ground.default_start(), Side(0));
        let bare = Selection::bare(self.definition.name.clone(), start, &ground);
        runtime.install(Rc::new(Selection { drawing, ..bare }), ground);
        runtime.state.reset();
        runtime.begin_epoch();
        runtime.state.epoch = kept.unwrap_or(runtime.state.epoch);
        runtime.restart_walk(start);
        runtime.walk_mut().tracking = Tracking::empty();
        self.epoch = Some(runtime.state.epoch);
        self.laid = 0;
        Ok(board)
    }
}

/// Whether each cell of the world `before` is the same on `ground`. One that `is_relaid` may have more.
fn has_same_cells(ground: &MapState, before: &Surroundings, is_relaid: bool) -> bool {
    let (old, new) = (before.ground.topology(), ground.topology());
    let is_alike = !old.is_infinite() && !new.is_infinite() && old.far_corner() == new.far_corner();
    let has_the_cells = if is_relaid {
        old.map_id_count() <= new.map_id_count()
    } else {
        old.map_id_count() == new.map_id_count()
    };
    is_alike && has_the_cells && before.ground.labels().agrees_with(ground.labels())
}
