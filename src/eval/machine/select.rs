//! Selecting a world. Building it, making it the current one and resetting it are three operations.

use super::{Exit, Flow, Machine};
use crate::check::definition::{Item, Setting, Values, contradictions, inherit};
use crate::check::{self, Effects, WorldId};
use crate::eval::build::{self, Draft, Said};
use crate::eval::problem;
use crate::eval::selection::{Inputs, Selection};
use crate::eval::walkers::Walkers;
use crate::report::source::Span;
use crate::value::{self, Context, Epoch, List, Value};
use crate::walker::{Ground, Watch};
use crate::world::Side;
use std::rc::Rc;

const MOST_KEPT: usize = 8;
/// An endless world that was explored further than this gives its memory back.
const MOST_KEPT_CELLS: usize = 1 << 18;

/// The world that each route, or a script, starts in. Cells that were taken from it stay good.
pub(in crate::eval) struct Home {
    pub selection: Rc<Selection>,
    pub epoch: Epoch,
    pub explored: usize,
    /// Those that were made in it, if there are any.
    pub walkers: Option<Walkers>,
}

impl Exit {
    /// A setting must give its value, so the end of the walk cannot cut it short.
    pub(super) fn in_setting(self, at: Span) -> Exit {
        if let Exit::Ended = self {
            problem::ended_in_setting(at).into()
        } else {
            self
        }
    }
}

/// Whether some of `values` mean something in one selection only.
fn holds_cells<'v>(values: impl Iterator<Item = &'v Value>) -> bool {
    let mut holds = false;
    value::survey(values, |value| {
        holds |= matches!(
            value,
            Value::Cell(_) | Value::Walker(_) | Value::List(List::Cells { .. })
        )
    });
    holds
}

fn is_same_capture(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.is(&b))
        }
        _ => a.is(b),
    }
}

impl Machine<'_> {
    pub(in crate::eval) fn select(&mut self, world: WorldId, captured: Value, at: Span) -> Flow {
        if self.control.world_in_use {
            return Err(check::problem::select_inside_world(at).into());
        }
        if self.runtime.is_searching() || self.runtime.state.walkers.is_inside_with() {
            return Err(check::problem::select_inside(
                at,
                if self.runtime.is_searching() {
                    "a search"
                } else {
                    "`with`"
                },
            )
            .into());
        }
        let fits = |selection: &Selection, ground: &Ground| {
            let is_small = ground.terrain().explored() <= MOST_KEPT_CELLS;
            self.runtime.options.short_cuts
                && selection.world == Some(world)
                && is_small
                && is_same_capture(&selection.captured, &captured)
                && self.is_unchanged(selection, None)
        };
        let is_current = fits(&self.runtime.state.selection, &self.runtime.state.ground);
        let kept = self
            .runtime
            .caches
            .worlds
            .iter()
            .position(|(selection, ground, _)| fits(selection, ground));
        if let (false, Some(kept)) = (is_current, kept) {
            let (selection, ground, _) = self.runtime.caches.worlds.remove(kept);
            self.install(selection, ground);
        }
        if is_current || kept.is_some() {
            self.runtime.short_cuts.kept_worlds += 1;
            self.reset();
            self.runtime.begin_epoch();
        } else {
            self.build(world, captured, None, at)?;
        }
        self.begin_walk(self.runtime.state.selection.start, at)
    }

    /// Begins the walk of a script in a fresh `home`. Its start is no action of the script, so it
    /// is not traced.
    pub(in crate::eval) fn begin_script(&mut self, home: &Home, at: Span) -> Flow {
        self.refresh(home, at)?;
        self.runtime.walk_mut().watch.remove(Watch::TRACE);
        let flow = self.arrive_at_start(at);
        let is_traced = self.runtime.options.trace;
        self.runtime.walk_mut().watch.set(Watch::TRACE, is_traced);
        flow
    }

    /// Begins the walk of a route in a fresh `home`.
    pub(in crate::eval) fn begin_route(&mut self, home: &Home, at: Span) -> Flow {
        self.refresh(home, at)?;
        self.arrive_at_start(at)
    }

    /// Makes `home` as it was when it was selected, with a walker who has yet to arrive at its
    /// start.
    fn refresh(&mut self, home: &Home, at: Span) -> Flow {
        let current = &self.runtime.state.selection;
        match home.selection.world {
            Some(world)
                if current.world != Some(world)
                    || !self.is_unchanged(current, Some(self.runtime.state.epoch)) =>
            {
                self.build(world, home.selection.captured.clone(), Some(home.epoch), at)?;
            }
            _ => {
                self.reset();
                let ground = &mut self.runtime.state.ground;
                if ground.terrain().explored() > home.explored + MOST_KEPT_CELLS {
                    ground.geometry.forget_beyond(home.explored);
                    self.runtime.caches.distances = None;
                }
            }
        }
        let state = &mut self.runtime.state;
        if let (Some(walkers), true) = (&home.walkers, state.epoch == home.epoch) {
            state.walkers.adopt(walkers);
        }
        self.runtime
            .restart_walk(self.runtime.state.selection.start);
        Ok(())
    }

    /// Whether the settings of `selection` would build it again, for this `epoch` or for a new one.
    pub(in crate::eval) fn is_unchanged(
        &self,
        selection: &Selection,
        epoch: Option<Epoch>,
    ) -> bool {
        let Some(inputs) = &selection.inputs else {
            return false;
        };
        let is_same = |(variable, value): &(_, Value)| {
            self.code
                .register(*variable)
                .is_some_and(|register| self.registers.get(register).is(value))
        };
        inputs.bindings == self.control.bindings
            && (inputs.epoch.is_none() || inputs.epoch == epoch)
            && inputs.variables.iter().all(is_same)
    }

    fn reset(&mut self) {
        let state = &mut self.runtime.state;
        state.ground.reset();
        state.walkers.dismiss();
        state.search = None;
    }

    /// Keeps the world before, if selecting it again could use it.
    fn install(&mut self, selection: Rc<Selection>, ground: Ground) {
        let state = &mut self.runtime.state;
        let earlier = std::mem::replace(&mut state.selection, selection);
        let mut ground = std::mem::replace(&mut state.ground, ground);
        if earlier.inputs.is_some() && ground.terrain().explored() <= MOST_KEPT_CELLS {
            ground.reset();
            let (bytes, kept) = (ground.bytes(), &mut self.runtime.caches.worlds);
            kept.retain(|(selection, ..)| selection.world != earlier.world);
            kept.truncate(MOST_KEPT - 1);
            kept.insert(0, (earlier, ground, bytes));
        }
    }

    /// Builds a world and makes it the current one. If it has the same cells as the one before, it
    /// keeps the `epoch` that is given.
    fn build(&mut self, world: WorldId, captured: Value, epoch: Option<Epoch>, at: Span) -> Flow {
        let flow = self.within_world(|machine| machine.build_from_settings(world, captured, epoch));
        self.control.said.clear();
        self.runtime.settings_bytes = 0;
        for id in self.program.lineage(world) {
            for &variable in &self.program.worlds[id.index()].captured {
                self.code
                    .register(variable)
                    .into_iter()
                    .for_each(|register| self.registers.vacate(register));
            }
        }
        flow.map_err(|exit| exit.in_setting(at))
    }

    fn build_from_settings(
        &mut self,
        world: WorldId,
        captured: Value,
        epoch: Option<Epoch>,
    ) -> Flow {
        let definition = &self.program.worlds[world.index()];
        let items = self.program.items(world);
        self.runtime.charge(items.len() as u64, definition.span)?;
        self.bind_captured(world, captured.clone());

        // What says which cells there are comes first, and what is computed comes in its order.
        let mut draft = Draft::new(definition.name.clone(), epoch);
        for item in &items {
            if item.setting.is_none()
                && self
                    .program
                    .effects_of_item(item)
                    .intersects(Effects::ATLAS | Effects::LOOK)
            {
                self.lay(&mut draft)?;
            }
            if item.setting.is_none_or(Setting::is_early) {
                draft.items.extend(self.evaluate_item(item)?);
            } else {
                draft.items.push(item.clone());
            }
        }
        if let Some(problem) = draft
            .items
            .chunk_by(|a, b| a.owner == b.owner)
            .flat_map(contradictions)
            .next()
        {
            return Err(problem.into());
        }
        let board = self.lay(&mut draft)?;
        let settings = inherit(&draft.items);
        build::check_map(self.runtime, &settings)?;

        // The newest seams first, so that an inherited one gives way to one that uses any of its
        // sides.
        let mut seams = build::Seams::new(board);
        for item in settings.chunk_by(|a, b| a.owner == b.owner).rev().flatten() {
            for said in self.values_of(item, |setting| matches!(setting, Setting::Glue { .. }))? {
                seams.glue(self.runtime, &said)?;
            }
        }
        for item in &settings {
            for said in self.values_of(item, |setting| setting == Setting::Wall)? {
                seams.wall(self.runtime, &said)?;
            }
        }
        if self.runtime.options.short_cuts {
            self.runtime.state.ground.geometry.settle();
        }
        let mut last = Vec::new();
        for item in &settings {
            last.extend(self.values_of(item, build::is_about_walking)?);
        }
        let mut selection = build::selection(self.runtime, &last, definition.span)?;
        selection.inputs = self.inputs(&items, &selection, &captured);
        selection.world = Some(world);
        selection.captured = captured;
        selection.find_effects(self.program);
        self.runtime.state.selection = Rc::new(selection);
        Ok(self.runtime.make_room(0, 0, definition.span)?)
    }

    fn bind_captured(&mut self, world: WorldId, mut captured: Value) {
        for id in self.program.lineage(world) {
            let definition = &self.program.worlds[id.index()];
            let Value::List(values) = std::mem::take(&mut captured) else {
                return;
            };
            for (&variable, value) in definition.captured.iter().zip(values.iter()) {
                if definition.parent_captured == Some(variable) {
                    captured = value;
                } else if let Some(register) = self.code.register(variable) {
                    self.registers.put(register, value);
                }
            }
        }
    }

    /// The settings that `item` says, with their values.
    fn evaluate_item(&mut self, item: &Item) -> Flow<Vec<Item>> {
        let Values::Computed(body) = item.values else {
            return Ok(vec![item.clone()]);
        };
        self.run_body(body)?;
        Ok(self
            .control
            .said
            .drain(..)
            .map(|said| Item {
                owner: item.owner,
                ..said
            })
            .collect())
    }

    fn values_of(&mut self, item: &Item, is_wanted: impl Fn(Setting) -> bool) -> Flow<Vec<Said>> {
        if !item.setting.is_some_and(is_wanted) {
            return Ok(Vec::new());
        }
        Ok(self
            .evaluate_item(item)?
            .iter()
            .filter_map(Said::of)
            .collect())
    }

    /// Makes the map that has been given so far the current one, with its labels and solid cells.
    fn lay(&mut self, draft: &mut Draft) -> Flow<build::SharedBoard> {
        let settings = inherit(&draft.items);
        let board = match draft.board_so_far() {
            Some(board) => board,
            None => {
                let early: Vec<Said> = settings
                    .iter()
                    .filter(|item| item.setting.is_some_and(Setting::is_early))
                    .filter_map(Said::of)
                    .collect();
                let (board, ground, drawing) = build::shape(self.runtime, &early)?;
                let epoch = draft.replace_board(board.clone(), &ground, &self.runtime.state);
                let start = ground.pose(ground.default_start(), Side(0));
                self.install(
                    Rc::new(Selection {
                        drawing,
                        ..Selection::bare(draft.name.clone(), start, &ground)
                    }),
                    ground,
                );
                self.reset();
                self.runtime.begin_epoch();
                self.runtime.state.epoch = epoch.unwrap_or(self.runtime.state.epoch);
                draft.epoch = Some(self.runtime.state.epoch);
                self.runtime.restart_walk(start);
                self.runtime.walk_mut().watch = Watch::empty();
                board
            }
        };
        for kind in [Setting::Labels, Setting::Walls] {
            for item in settings
                .iter()
                .filter(|item| item.setting == Some(kind) && draft.is_unlaid(kind))
            {
                for said in self.values_of(item, |_| true)? {
                    build::label_cells(self.runtime, &said, &board)?;
                }
            }
        }
        draft.note_laid();
        Ok(board)
    }

    /// All that the settings read, if they would do the same again while that stays.
    fn inputs(&self, items: &[Item], selection: &Selection, captured: &Value) -> Option<Inputs> {
        if !self.is_constant(items, Effects::INPUT) {
            return None;
        }
        let read = self.program.variables_read(items).into_iter();
        let variables: Vec<_> = read
            .filter_map(|variable| {
                Some((variable, self.registers.get(self.code.register(variable)?)))
            })
            .collect();
        let handlers = selection.handlers().flat_map(|handler| &handler.captured);
        // A cell of an earlier selection turns stale in the middle of a build, so that must be seen
        // again.
        if holds_cells(variables.iter().map(|(_, value)| value).chain([captured])) {
            return None;
        }
        Some(Inputs {
            variables,
            bindings: self.control.bindings,
            epoch: holds_cells(handlers).then_some(self.runtime.state.epoch),
        })
    }

    /// Whether these settings depend on nothing but variables, their own map and what is `allowed`.
    pub(in crate::eval) fn is_constant(&self, items: &[Item], allowed: Effects) -> bool {
        items.iter().all(|item| {
            // A shape is evaluated while the map is still that of the world before.
            let map = if item.setting.is_some_and(Setting::is_early) {
                Effects::empty()
            } else {
                Effects::ATLAS
            };
            (allowed | map).contains(self.program.effects_of_item(item))
        })
    }
}
