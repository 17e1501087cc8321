//! Implements selecting a world: builds it, or reuses an earlier build if its inputs have not
//! changed.

use super::Vm;
use super::unwinding::Flow;
use crate::check::definition::{Setting, SettingItem, SettingValues};
use crate::check::{self, BodyId, Effects, WorldId};
use crate::eval::build::{self, SettingRunner};
use crate::eval::code::Spanned;
use crate::eval::runtime::{Action, Caches, Runtime, SelectedWorld, Walkers, WorldInputs};
use crate::report::diagnostic::Fallible;
use crate::report::source::Span;
use crate::value::random::Generator;
use crate::value::{self, Environment, Epoch, Value};
use crate::walker::{MapState, Tracking};
use std::rc::Rc;

/// At least this many input values are examined to decide whether a world can be reused.
const MIN_INPUTS_CHECKED: usize = 256;

/// The world that each route, or a script, starts in. Cells taken from it stay valid.
pub(crate) struct StartingWorld {
    pub selection: Rc<SelectedWorld>,
    pub epoch: Epoch,
    pub explored: usize,
    /// The walkers that were created in it, if any.
    pub walkers: Option<Walkers>,
    pub generator: Generator,
}

/// Runs the settings of a world that is selected at the span `at`.
struct VmSettingRunner<'s, 'm> {
    vm: &'s mut Vm<'m>,
    at: Span,
}

impl SettingRunner for VmSettingRunner<'_, '_> {
    fn runtime(&mut self) -> &mut Runtime {
        self.vm.runtime
    }

    fn run(&mut self, body: BodyId) -> Fallible<Vec<SettingItem>> {
        let flow = self.vm.in_frame(body, self.at, Vm::evaluate);
        flow.map_err(|exit| exit.in_setting(self.at))?;
        Ok(std::mem::take(&mut self.vm.state.pending_settings))
    }
}

fn is_same_capture(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.is_identical(&b))
        }
        _ => a.is_identical(b),
    }
}

impl Vm<'_> {
    pub fn select(&mut self, world: WorldId, captured: Value, at: Span) -> Flow {
        if self.state.world_in_use {
            return Err(check::problem::select_inside_world(at).into());
        }
        if self.runtime.is_searching() {
            return Err(check::problem::select_inside(at, "a search").into());
        }
        if self.runtime.state.walkers.is_inside_with() {
            return Err(check::problem::select_inside(at, "`with`").into());
        }
        let fits = |selection: &SelectedWorld, map: &MapState| {
            let is_small = map.topology().explored() <= Caches::MAX_CACHED_CELLS;
            self.runtime.options.optimise
                && selection.world == Some(world)
                && selection.drawn_from.is_none()
                && is_small
                && is_same_capture(&selection.captured, &captured)
                && self.is_unchanged(selection, None)
        };
        let is_current = fits(&self.runtime.state.selection, &self.runtime.state.map);
        let mut worlds = self.runtime.caches.worlds.iter();
        let cached = worlds.position(|(selection, map, _)| fits(selection, map));
        if let (false, Some(cached)) = (is_current, cached) {
            let (selection, map, _) = self.runtime.caches.worlds.remove(cached);
            self.runtime.install(selection, map);
        }
        if is_current || cached.is_some() {
            self.runtime.optimisations.reused_worlds += 1;
            self.runtime.state.reset();
            self.runtime.begin_epoch();
        } else {
            self.build(world, captured, None, at)?;
        }
        self.begin_walk(self.runtime.state.selection.start, at)
    }

    /// Resets the starting world and starts the walk of a script. The start is not traced as an
    /// action.
    pub fn begin_script(&mut self, starting_world: &StartingWorld, at: Span) -> Flow {
        self.reset_to(starting_world, at)?;
        // A debugger's first moment is the first statement.
        if !self.runtime.options.debugs {
            self.report(Action::Reset, at)?;
        }
        self.runtime.walk_mut().tracking.remove(Tracking::TRACE);
        let flow = self.arrive_at_start(at);
        let is_traced = self.runtime.options.trace;
        self.runtime
            .walk_mut()
            .tracking
            .set(Tracking::TRACE, is_traced);
        flow
    }

    /// Resets the starting world and starts the walk of a route.
    pub fn begin_route(&mut self, starting_world: &StartingWorld, at: Span) -> Flow {
        self.reset_to(starting_world, at)?;
        self.runtime.clock.resets += 1;
        self.arrive_at_start(at)
    }

    /// Like [`Vm::begin_route`], but keeps the current map and all its cell ids.
    pub fn begin_route_in_place(&mut self, starting_world: &StartingWorld, at: Span) -> Flow {
        self.runtime.state.reset();
        self.restart_in(starting_world);
        self.arrive_at_start(at)
    }

    /// Restores a world to how it was when selected. The walker has not arrived at its start yet.
    fn reset_to(&mut self, starting_world: &StartingWorld, at: Span) -> Flow {
        let (current, epoch) = (&self.runtime.state.selection, self.runtime.state.epoch);
        match starting_world.selection.world {
            Some(it) if current.world != Some(it) || !self.is_unchanged(current, Some(epoch)) => {
                // A reset must give the same world, so its settings get the same numbers again.
                let drawn_from = starting_world.selection.drawn_from;
                self.runtime.state.generator = drawn_from.unwrap_or(starting_world.generator);
                self.build(
                    it,
                    starting_world.selection.captured.clone(),
                    Some(starting_world.epoch),
                    at,
                )?;
            }
            _ => {
                self.runtime.state.reset();
                let map = &mut self.runtime.state.map;
                if map.topology().explored() > starting_world.explored + Caches::MAX_CACHED_CELLS {
                    map.geometry.truncate_explored(starting_world.explored);
                    self.runtime.caches.distances = None;
                }
            }
        }
        self.restart_in(starting_world);
        Ok(())
    }

    /// Restores the walkers and the generator in a world that has been reset, and starts a new walk.
    fn restart_in(&mut self, starting_world: &StartingWorld) {
        let state = &mut self.runtime.state;
        state.generator = starting_world.generator;
        if let (Some(walkers), true) =
            (&starting_world.walkers, state.epoch == starting_world.epoch)
        {
            state.walkers.adopt(walkers);
            state.walkers.set_traced(self.runtime.options.trace);
        }
        let start = state.selection.start;
        self.runtime.restart_walk(start);
    }

    /// Whether the settings of `selection` would build the same world again, for this `epoch` or a
    /// new one.
    pub fn is_unchanged(&self, selection: &SelectedWorld, epoch: Option<Epoch>) -> bool {
        let Some(inputs) = &selection.inputs else {
            return false;
        };
        let is_same = |(variable, value): &(_, Value)| {
            let register = self.code.register(*variable);
            register.is_some_and(|it| self.registers.get(&it).is_identical(value))
        };
        inputs.bindings == self.state.bindings_version
            && (inputs.epoch.is_none() || inputs.epoch == epoch)
            && inputs.variables.iter().all(is_same)
    }

    /// Builds a world and makes it the current one. If it has the same cells as the previous world,
    /// it keeps the given `epoch`.
    fn build(&mut self, world: WorldId, captured: Value, epoch: Option<Epoch>, at: Span) -> Flow {
        let (program, start_work) = (self.program, self.runtime.budget.spent());
        let (items, generator) = (program.items(world), self.runtime.state.generator);
        self.bind_captured(world, captured.clone());
        let built = self.within_world(|vm| {
            let mut runner = VmSettingRunner { vm, at };
            build::world(&mut runner, program, world, &items, epoch)
        });
        self.state.pending_settings.clear();
        self.runtime.settings_bytes = 0;
        for id in program.ancestry(world) {
            let variables = program.worlds[id.index()].captured.iter();
            for register in variables.filter_map(|&variable| self.code.register(variable)) {
                self.registers.consume(&register.last_use());
            }
        }
        let mut selection = built?;
        let mut max_inputs = usize::MAX;
        // Limit the time spent on inputs, because a loop can rebuild a world from each item of a
        // much larger list.
        if !self.state.built.insert(world) {
            let cells = self.runtime.state.map.topology().map_id_count();
            max_inputs =
                MIN_INPUTS_CHECKED + (self.runtime.budget.spent() - start_work) as usize + cells;
            self.runtime.context(at).charge_scan(cells)?;
        }
        selection.world = Some(world);
        selection.captured = captured;
        selection.drawn_from = (generator != self.runtime.state.generator).then_some(generator);
        selection.inputs = self.inputs(&items, &selection, max_inputs);
        selection.compute_effects(program);
        self.runtime.state.selection = Rc::new(selection);
        let name = program.worlds[world.index()].span;
        Ok(self.runtime.check_memory(0, 0, name)?)
    }

    /// Passes a setting and its values to the world that is being built.
    pub(super) fn add_setting(
        &mut self,
        setting: Setting,
        values: &[Spanned],
        at: Span,
    ) -> Fallible {
        let take = |Spanned(value, span): &Spanned| (self.registers.take(value), *span);
        self.state.pending_settings.push(SettingItem {
            setting: Some(setting),
            span: at,
            owner: WorldId::default(),
            values: SettingValues::Constant(values.iter().map(take).collect()),
        });
        self.runtime.settings_bytes =
            self.state.pending_settings.len() * 4 * size_of::<SettingItem>();
        self.runtime.charge(1, at)
    }

    fn bind_captured(&mut self, world: WorldId, mut captured: Value) {
        for id in self.program.ancestry(world) {
            let definition = &self.program.worlds[id.index()];
            let Value::List(values) = std::mem::take(&mut captured) else {
                return;
            };
            for (&variable, value) in definition.captured.iter().zip(values.iter()) {
                if definition.parent_captured == Some(variable) {
                    captured = value;
                } else if let Some(register) = self.code.register(variable) {
                    self.registers.put(&register, value);
                }
            }
        }
    }

    /// Everything that the settings read. Returns `None` if they are not a pure function of that
    /// and the generator, or if it has more than `max` values.
    fn inputs(
        &self,
        items: &[SettingItem],
        selection: &SelectedWorld,
        max: usize,
    ) -> Option<WorldInputs> {
        if !self.is_constant(items, Effects::INPUT | Effects::RANDOM) {
            return None;
        }
        let read = self.program.variables_read(items).into_iter();
        let with_value = |id| Some((id, self.registers.get(&self.code.register(id)?)));
        let variables: Vec<_> = read.filter_map(with_value).collect();
        let handlers = selection.handlers().flat_map(|handler| &handler.captured);
        // A cell from an earlier selection becomes stale during a build, so such a world must be
        // rebuilt to report that.
        let values = variables.iter().map(|(_, value)| value);
        if value::contains_cells(values.chain([&selection.captured]), max)? {
            return None;
        }
        Some(WorldInputs {
            variables,
            bindings: self.state.bindings_version,
            epoch: value::contains_cells(handlers, max)?.then_some(self.runtime.state.epoch),
        })
    }

    /// Whether these settings depend only on variables, their own map and the `allowed` effects.
    pub fn is_constant(&self, items: &[SettingItem], allowed: Effects) -> bool {
        items.iter().all(|item| {
            // A setting that defines the cells is evaluated while the previous world's map is still
            // current.
            let mut allowed = allowed;
            if !item.setting.is_some_and(Setting::is_needed_for_map) {
                allowed |= Effects::READ_MAP;
            }
            allowed.contains(self.program.effects_of_item(item))
        })
    }
}
