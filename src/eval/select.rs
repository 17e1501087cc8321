//! Selecting a world: its settings become a stage, with a fresh map and a fresh walk.

use super::definition::{Kind, Setting, Start, arrow_keys, dialects};
use super::footprint::{Effects, Footprint};
use super::machine::{Flow, Machine, Slot};
use super::names::WorldId;
use super::pose::{Links, Pose};
use super::problem;
use super::stage::{Key, Stage};
use super::value::{Epoch, Value};
use super::walk::Watch;
use crate::report::diagnostic::count;
use crate::report::source::Span;
use crate::syntax::ast::Event;
use crate::world::{CellId, Side};
use std::cell::RefCell;
use std::rc::Rc;

const MOST_KEPT: usize = 8;
/// An endless world that was explored further than this is built anew, to give the memory back.
const MOST_KEPT_CELLS: usize = 1 << 18;

/// A stage that selecting its world would build again, while these variables keep their values.
pub(super) struct Built {
    stage: Rc<Stage>,
    read: Vec<(Slot, Value)>,
}

impl Machine {
    pub(super) fn select(&mut self, world: WorldId, at: Span) -> Flow {
        if self.world_in_use {
            return Err(self.fail(problem::select_inside_world(at)));
        }
        self.built.retain(|built| built.stage.terrain.borrow().explored() <= MOST_KEPT_CELLS);
        let unchanged = |(slot, value): &(Slot, Value)| self.state.stack[slot.index as usize].is(value);
        match self.built.iter().find(|built| built.stage.definition == Some(world) && built.read.iter().all(unchanged))
        {
            Some(built) => self.install(built.stage.clone()),
            None => self.within_world(|m| m.build(world)).map_err(|exit| self.forbid_ending(exit, at))?,
        }
        self.begin_walk(self.state.stage.start, at)
    }

    /// Selects the current world again.
    pub(super) fn reselect(&mut self, at: Span) -> Flow {
        match self.state.stage.definition {
            Some(world) => self.select(world, at),
            None => {
                self.install(self.state.stage.clone());
                self.begin_walk(self.state.stage.start, at)
            }
        }
    }

    fn install(&mut self, stage: Rc<Stage>) {
        if Rc::ptr_eq(&stage, &self.state.stage) {
            for cell in self.state.walls.changed().collect::<Vec<_>>() {
                self.toggle_wall(cell);
            }
        } else {
            self.set_stage(stage);
        }
        self.state.walls = Default::default();
        self.state.marks.clear();
        self.state.epoch = Epoch(self.state.epoch.0.wrapping_add(1));
    }

    fn set_stage(&mut self, stage: Rc<Stage>) {
        self.links = stage.links();
        self.state.stage = stage;
        self.bindings += 1;
    }

    fn build(&mut self, world: WorldId) -> Flow {
        let definition = self.state.names.definition(world).clone();
        let settings = self.state.names.settings(world);
        self.spend_many(settings.len() as i64, definition.span)?;
        let (board, map) = self.shape(&settings)?;
        let board = Rc::new(RefCell::new(board));

        // From here on, settings see the map that is being defined.
        let bare = || Stage { map: map.clone(), ..Stage::bare(definition.name.clone(), board.clone()) };
        self.install(Rc::new(bare()));
        // No step is remembered while walls and seams still change.
        self.links = Links::default();
        self.state.walk.restart(self.state.stage.start, Watch::empty(), false);
        self.lay_walls_and_seams(&settings, &board)?;

        let start =
            settings.iter().find_map(|setting| if let Kind::Start(start) = &setting.kind { Some(start) } else { None });
        let mut stage = Stage { definition: Some(world), start: self.first_pose(start, definition.span)?, ..bare() };
        self.add_commands(&settings, &mut stage)?;
        self.set_stage(Rc::new(stage));

        if let Some(reads) = self.settings_depend_on(&settings) {
            let read = reads.reads.iter().map(|&slot| (slot, self.variable(slot).clone())).collect();
            self.built.retain(|built| built.stage.definition != Some(world));
            self.built.truncate(MOST_KEPT - 1);
            self.built.insert(0, Built { stage: self.state.stage.clone(), read });
        }
        Ok(())
    }

    /// The footprint of `settings`, if they depend on nothing but variables and the input.
    pub(super) fn settings_depend_on(&self, settings: &[Rc<Setting>]) -> Option<Footprint> {
        let mut all = Footprint::default();
        for setting in settings {
            let footprint = setting.footprint.clone().completed(self);
            // A shape is evaluated while the atlas is still that of the world before.
            let early = setting.kind.is_shape() || matches!(setting.kind, Kind::Tile(_) | Kind::Period(..));
            if !footprint.only(if early { Effects::INPUT } else { Effects::INPUT | Effects::ATLAS }) {
                return None;
            }
            all.include(&footprint);
        }
        Some(all)
    }

    fn first_pose(&mut self, start: Option<&Start>, world: Span) -> Flow<Pose> {
        let cell = match start.and_then(|start| start.cell.as_ref()) {
            Some(cell) => cell.value(self).and_then(|value| self.named_cell(&value, "start on", cell.span))?,
            None => {
                let terrain = self.terrain();
                let mut mapped =
                    (0..terrain.mapped_numbers() as u32).map(CellId).filter(|&cell| terrain.is_mapped(cell));
                let open = mapped.find(|&cell| !terrain.labels().is_solid(cell));
                drop(terrain);
                open.unwrap_or_default()
            }
        };
        let side = match start.and_then(|start| start.facing.as_ref()) {
            Some(facing) => facing.value(self).and_then(|value| self.direction(&value, cell, facing.span))?,
            None if self.terrain().mapped_numbers() == 0 => Side(0),
            None => self.side_called(cell, "east").unwrap_or_default(),
        };
        self.stand(cell, side, start.and_then(|start| start.cell.as_ref()).map_or(world, |cell| cell.span))
    }

    /// The pose that `walk from … facing …` begins with.
    pub(super) fn chosen_pose(&mut self, start: &Start) -> Flow<Pose> {
        let from = start.cell.as_ref().map(|cell| cell.value(self).map(|value| (value, cell.span))).transpose()?;
        let facing = start.facing.as_ref().map(|side| side.value(self).map(|value| (value, side.span))).transpose()?;
        let mut pose = self.state.stage.start;
        if let Some((value, at)) = from {
            let cell = self.named_cell(&value, "start on", at)?;
            pose = self.stand(cell, pose.side, at)?;
        }
        if let Some((value, at)) = facing {
            pose.side = self.direction(&value, pose.cell, at)?;
        }
        Ok(pose)
    }

    fn add_commands(&mut self, settings: &[Rc<Setting>], stage: &mut Stage) -> Flow {
        let mut texts = Vec::new();
        for setting in settings {
            match &setting.kind {
                Kind::Key(key, body) => {
                    let text = key.value(self).and_then(|value| self.label(&value, key.span))?;
                    if text.as_str().is_empty() {
                        return Err(self.fail(problem::empty_key(key.span)));
                    }
                    texts.push(text);
                    stage.keys.push(Key::Code(body.clone()));
                    stage.keys_footprint.include(&body.footprint);
                }
                Kind::Arrows(arrows) => {
                    let text = arrows.text(self)?;
                    let (keys, sides) = (arrow_keys(text.as_str()), self.terrain().most_sides());
                    if keys.len() != sides as usize {
                        return Err(self.fail(problem::arrow_count(arrows.span, count(keys.len(), "arrow"), sides)));
                    }
                    texts.extend(keys.into_iter().map(|key| text.part(key)));
                    stage.keys.extend((0..sides).map(|side| Key::Arrow(Side(side))));
                    stage.keys_footprint.effects |= Effects::FACE;
                }
                Kind::Rule(event, body) => {
                    stage.rules[*event as usize] = Some(body.clone());
                    stage.rules_footprint.include(&body.footprint);
                    if *event != Event::Fall {
                        stage.midway_footprint.include(&body.footprint);
                    }
                }
                Kind::Answer(body) => stage.answer = Some(body.clone()),
                _ => {}
            }
        }
        [stage.dialect, stage.standard] = dialects(settings, texts.iter().map(|text| text.as_str()));
        Ok(())
    }
}
