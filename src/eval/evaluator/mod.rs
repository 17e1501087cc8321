//! The entry point of the `eval` layer. An `Evaluator` owns the program, the bytecode and the
//! run-time state. It compiles and runs one unit at a time, answers routes, and takes snapshots for
//! undo and rollback.

mod dry_run;
mod inspection;
mod route_table;
mod trials;

pub(crate) use route_table::RouteTable;

use super::builtins::facts;
use super::code::{Code, Disassembler, Operand};
use super::generate::generate;
use super::runtime::{Caches, Host, Options, Runtime, SelectedWorld, Stack, WorldState};
use super::vm::{Flow, Op, StartingWorld, Vm, VmState, add_handlers};
use crate::check::builtins::Fact;
use crate::check::{
    BodyId, CurrentWorld, Effects, NamesCheckpoint, Override, Program, Resolver, Storage, Unit,
    UnitInfo, UnitKind, WorldId,
};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, Source, Sources, Span};
use crate::route::CommandSet;
use crate::syntax::ast::Event;
use crate::syntax::on_deep_stack;
use crate::value::{self, Environment, Epoch, Value};
use crate::walker::{MapState, Scene};
use crate::world::{Board, ExternalWorld, Graph, Labels, SideOf, Topology, World};
use std::cell::RefCell;
use std::rc::Rc;

pub(crate) struct Evaluator {
    program: Program,
    code: Code,
    ops: Vec<Op>,
    stack: Stack,
    state: VmState,
    runtime: Runtime,
    route_start: Option<RouteStart>,
}

/// A unit that is ready to run.
pub(crate) struct Compiled {
    main: BodyId,
    pub info: UnitInfo,
}

impl Evaluator {
    /// Starts in `world`, or else in a world with a single cell.
    pub fn new(host: Rc<dyn Host>, options: Options, world: Option<Box<dyn World>>) -> Evaluator {
        let one_cell = || Board::from_graph(Graph::single_cell());
        let (name, (cell, side), topology): (_, SideOf, Rc<RefCell<dyn Topology>>) =
            match world.map(ExternalWorld::new) {
                Some(external) => ("custom", external.start, Rc::new(RefCell::new(external))),
                None => ("", SideOf::default(), Rc::new(RefCell::new(one_cell()))),
            };
        let mut map = MapState::new(topology, Labels::default());
        if options.optimise {
            map.geometry.enable_caches();
        }
        let selection = SelectedWorld::with_defaults(name.into(), map.pose(cell, side), &map);
        Evaluator {
            program: Program::default(),
            code: Code::default(),
            ops: Vec::new(),
            stack: Stack::default(),
            state: VmState::default(),
            runtime: Runtime::new(host, options, selection, map),
            route_start: None,
        }
    }

    fn vm(&mut self) -> Vm<'_> {
        Vm::new(
            (&self.code, &self.ops),
            &self.program,
            &mut self.stack,
            &mut self.runtime,
            &mut self.state,
        )
    }

    /// Runs `f` from the top level, with a new work budget.
    fn run_with_limit<T>(
        &mut self,
        max: Option<u64>,
        f: impl FnOnce(&mut Vm) -> Flow<T>,
    ) -> Fallible<T> {
        self.runtime.reset_budget(max);
        let flow = f(&mut self.vm());
        self.runtime.caches.detectors = Default::default();
        self.runtime.frame_bytes = 0;
        flow.map_err(|exit| exit.in_setting(None))
    }

    fn run_limited<T>(&mut self, work: impl FnOnce(&mut Vm) -> Flow<T>) -> Fallible<T> {
        self.run_with_limit(self.runtime.options.max_work, work)
    }

    /// Runs `work` with rules and tracing disabled, for a walk that the script did not ask for.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let trace = std::mem::take(&mut self.runtime.options.trace);
        self.runtime.rules_off = true;
        let result = work(self);
        self.runtime.rules_off = false;
        self.runtime.options.trace = trace;
        result
    }

    /// Checks and compiles a unit. `resolve` also parses, so that all deep recursion happens on one
    /// large stack.
    pub fn compile<T>(
        &mut self,
        unit_kind: UnitKind,
        overrides: &mut [Override],
        resolve: impl FnOnce(Resolver) -> Result<(Unit, T), Diagnostics>,
    ) -> Result<(Compiled, T), Diagnostics> {
        on_deep_stack(|| {
            let selection = &self.runtime.state.selection;
            let current = CurrentWorld {
                name: &selection.name,
                command_set: &selection.command_set,
                is_external: selection.world.is_none(),
            };
            let (program, sources) = (&mut self.program, &mut self.runtime.sources);
            let mut resolver = Resolver::new(program, sources, current, overrides, unit_kind);
            if self.runtime.options.debugs {
                resolver = resolver.listing_statements();
            }
            let (mut unit, extra) = resolve(resolver)?;
            let (code, options) = (&mut self.code, &self.runtime.options);
            let (optimise, debugs) = (options.optimise, options.debugs);
            let statics = generate(code, &self.program, &mut unit, optimise, debugs);
            add_handlers(&mut self.ops, &self.code);
            self.stack.add_statics(statics);
            self.resize_for_code();
            for &(function, body) in &unit.hoisted {
                self.runtime.functions[function.index()].get_or_insert(body);
            }
            self.runtime.required_effects |= unit.info.effects;
            if !unit.hoisted.is_empty() {
                self.runtime.caches.worlds.clear();
                self.runtime.state.selection.compute_effects(&self.program);
            }
            let Unit { main, info, .. } = unit;
            Ok((Compiled { main, info }, extra))
        })
    }

    fn resize_for_code(&mut self) {
        let functions = self.program.functions.len();
        self.runtime.functions.resize(functions, None);
        self.state.resize_for(&self.code);
    }

    fn select_quietly(&mut self, world: WorldId, max_work: Option<u64>) -> Fallible {
        let at = self.program.worlds[world.index()].span;
        let select = |vm: &mut Vm| vm.select(world, Value::Unset, at);
        self.quietly(|this| this.run_with_limit(max_work, select))
    }

    /// Selects a world that no script asked for, so no limit applies.
    pub fn select_unlimited(&mut self, world: WorldId) -> Fallible {
        let limit = self.runtime.options.max_memory.take();
        let selected = self.select_quietly(world, None);
        self.runtime.options.max_memory = limit;
        selected
    }

    /// Makes later walks record whatever their `answer` reads.
    pub fn track_answers(&mut self) {
        self.runtime.required_effects |= Effects::ANSWER;
    }

    fn world_span(&self) -> Span {
        match self.runtime.state.selection.world {
            Some(world) => self.program.worlds[world.index()].span,
            None => Span::default(),
        }
    }

    fn starting_world(&self) -> StartingWorld {
        let state = &self.runtime.state;
        let walkers = state.walkers.has_others().then(|| state.walkers.clone());
        StartingWorld {
            selection: state.selection.clone(),
            epoch: state.epoch,
            explored: state.map.topology().explored(),
            walkers,
            generator: state.generator,
        }
    }

    /// Resets the current world to how it was when selected, and starts a new walk.
    pub fn restart(&mut self) -> Fallible {
        let (home, at) = (self.starting_world(), self.world_span());
        self.run_limited(|vm| {
            vm.begin_script(&home, at)?;
            Ok(vm.runtime.check_memory(0, 0, at)?)
        })
    }

    /// Runs a unit, continuing the current walk. Returns the printed value of a single expression.
    pub fn run(&mut self, unit: &Compiled) -> Fallible<Option<String>> {
        let at = self.world_span();
        self.run_limited(|vm| {
            let value = vm.run_script(unit.main)?;
            facts::steps(vm.runtime, at)?;
            let mut text = None;
            if !matches!(value, Value::Unset) {
                vm.runtime.describes_cells = vm.runtime.options.debugs;
                let mut context = vm.runtime.context(unit.info.span);
                let written = context.write(&value, text.insert(String::new()));
                vm.runtime.describes_cells = false;
                written?;
            }
            Ok(text)
        })
    }

    pub fn answer(&mut self) -> Fallible<String> {
        let at = self.world_span();
        self.run_limited(|vm| answer(vm, at))
    }

    /// The answer with skipped iterations left out, if it is a trail that they have made very long.
    pub fn abridged_answer(&self) -> Option<String> {
        let (state, trail) = (&self.runtime.state, &self.runtime.walk().trail);
        let is_long = state.selection.answers_with_trail(&state.map) && !trail.is_expanded();
        is_long.then(|| trail.abridged())
    }

    /// Whether the world has its own `answer`, or an `on enter` rule, which also runs at the start.
    pub fn world_shapes_answer(&self) -> bool {
        let selection = &self.runtime.state.selection;
        selection.answer.is_some() || selection.rule(Event::Enter).is_some()
    }

    /// Whether evaluating `answer` can change anything.
    pub fn answer_has_effects(&self) -> bool {
        let effects = self.runtime.state.selection.effects.get().answer;
        effects.intersects(Effects::MUTATING)
    }

    /// The scene with every walker that the script still refers to.
    pub fn scene(&self) -> Scene<'_> {
        self.runtime.scene(&self.other_walkers())
    }

    /// The slots of the other walkers in [`Evaluator::scene`].
    pub fn other_walkers(&self) -> Vec<usize> {
        self.runtime.walkers_in(&self.stack.values)
    }

    /// The scene with only the current walk, which is fast to get.
    pub fn current_walk_scene(&self) -> Scene<'_> {
        self.runtime.scene(&[])
    }

    pub fn set_trace(&mut self, is_on: bool) {
        self.runtime.set_trace(is_on);
    }

    /// Sets whether later walks record what a picture needs.
    pub fn set_picture(&mut self, is_on: bool) {
        self.runtime.options.picture = is_on;
    }

    /// Whether walks are recorded for a picture that only the options ask for, and no `show`.
    pub fn is_picture_optional(&self) -> bool {
        self.runtime.options.picture && !self.runtime.required_effects.contains(Effects::PICTURE)
    }

    /// How many more bytes may be allocated.
    pub fn free_memory(&self) -> usize {
        self.runtime.free_memory().unwrap_or(0)
    }

    pub fn options(&self) -> &Options {
        &self.runtime.options
    }

    pub fn epoch(&self) -> Epoch {
        self.runtime.state.epoch
    }

    pub fn command_set(&self) -> &CommandSet {
        &self.runtime.state.selection.command_set
    }

    /// Whether `world NAME` would select the current world again.
    pub fn has_named_world(&self) -> bool {
        let selection = &self.runtime.state.selection;
        let named = self.program.names.worlds.get(&selection.name);
        !matches!(selection.captured, Value::List(_))
            && named.is_none_or(|named| Some(named) == selection.world)
    }

    /// Disassembles the code that was compiled from `file`. It must not have run yet.
    pub fn disassemble(&mut self, file: FileId) -> Vec<String> {
        let mut context = self.runtime.context(Span::default());
        let values = self.stack.values.iter();
        let mut listing = Disassembler {
            code: &self.code,
            statics: values.map(|value| context.preview(value)).collect(),
            globals: Vec::new(),
        };
        for (variable, register) in self.program.variables.iter().zip(&self.code.variables) {
            let name = variable.name.to_string();
            match register {
                _ if variable.storage == Storage::Local => {}
                Some(Operand::Value(slot)) => listing.statics[slot.index as usize] = name,
                _ => listing.globals.push(name),
            }
        }
        listing.lines(file, self.sources().get(file))
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn sources(&self) -> &Sources {
        &self.runtime.sources
    }

    pub fn sources_mut(&mut self) -> &mut Sources {
        &mut self.runtime.sources
    }

    #[cfg(test)]
    pub fn optimisations(&self) -> crate::eval::runtime::OptimisationCounts {
        self.runtime.optimisations
    }

    pub(super) fn bindings(&mut self) -> Bindings {
        let vm = self.vm();
        let variables = vm.code.globals.iter().map(|it| vm.registers.get(it));
        Bindings {
            variables: variables.collect(),
            functions: self.runtime.functions.clone(),
            version: self.state.bindings_version,
        }
    }

    fn restore_bindings(&mut self, bindings: &Bindings) {
        let mut vm = self.vm();
        for (index, &register) in vm.code.globals.iter().enumerate() {
            let value = bindings.variables.get(index).cloned().unwrap_or_default();
            vm.registers.put(&register, value);
        }
        if self.state.bindings_version != bindings.version
            || self.runtime.functions.len() != bindings.functions.len()
        {
            self.runtime.functions.clone_from(&bindings.functions);
            self.state.bindings_version = bindings.version;
            self.resize_for_code();
        }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let state = self.runtime.state.clone();
        let explored = state.map.topology().explored();
        Snapshot {
            state,
            bindings: self.bindings(),
            names: self.program.names.checkpoint(),
            explored,
        }
    }

    /// Snapshots that were taken after this one must not be used again.
    pub fn restore(&mut self, snapshot: Snapshot) {
        self.runtime.state = snapshot.state;
        let geometry = &mut self.runtime.state.map.geometry;
        geometry.truncate_explored(snapshot.explored);
        self.runtime.caches = Caches::default();
        self.program.names.restore(snapshot.names);
        self.restore_bindings(&snapshot.bindings);
    }

    /// Returns to a snapshot of the same program, which stays valid. So do the cells that have been
    /// explored since.
    pub fn rewind(&mut self, snapshot: &Snapshot) {
        self.runtime.state = snapshot.state.clone();
        self.runtime.caches = Caches::default();
        self.restore_bindings(&snapshot.bindings);
    }

    /// Stops counting the existing values against the memory limit, because undo snapshots may be
    /// what keeps them alive.
    pub fn exempt_existing_values(&mut self) {
        self.runtime.uncounted_bytes = value::allocated_bytes();
    }

    /// Counts the values that the script itself refers to against the limit again, and returns the
    /// size of the others. If all values together use fewer than `negligible` bytes, it skips the
    /// traversal.
    pub fn count_values(&mut self, negligible: usize, at: Span) -> Fallible<usize> {
        self.runtime.uncounted_bytes = 0;
        if value::allocated_bytes() > negligible || self.runtime.free_memory().is_none() {
            let input = self.runtime.input_so_far();
            let held = self.stack.values.iter();
            let own = value::visit_reachable(held.chain([&input]), |_| {});
            self.runtime.uncounted_bytes = value::allocated_bytes().saturating_sub(own);
        }
        self.runtime.check_memory(0, 0, at)?;
        Ok(self.runtime.uncounted_bytes)
    }

    /// Makes every later route start from a reset world, with the current variables, functions,
    /// walkers and random number generator.
    pub fn prepare_for_routes(&mut self) -> Fallible {
        self.track_answers();
        let bindings = self.bindings();
        self.quietly(Self::restart)?;
        self.route_start = Some(RouteStart {
            world: self.starting_world(),
            bindings,
        });
        Ok(())
    }

    /// Stores line `number` of `stream`, replacing the previous one, so that a diagnostic can point
    /// at it.
    pub fn store_line(&mut self, text: &str, stream: &str, number: usize) -> FileId {
        let line = Source::line(stream, number, text);
        self.runtime.sources.replace(self.runtime.line, line);
        self.runtime.line
    }

    /// Checks a route without following it. `keep` stores the line if an error must point at it.
    pub fn check_route(&mut self, route: &str, keep: impl FnOnce(&mut Self) -> FileId) -> Fallible {
        let selection = self.runtime.state.selection.clone();
        let command_set = &selection.command_set;
        if let Err(invalid) = command_set.check(route) {
            let at = Span::new(keep(self), invalid.bytes.clone());
            return Err(command_set.explain(route, &invalid, at, &selection.name));
        }
        let Some((bytes, mut problem)) = command_set.find_ambiguity(route, Span::default()) else {
            return Ok(());
        };
        problem.labels[0].span = Span::new(keep(self), bytes);
        Err(problem)
    }

    /// Follows `route` on a reset world. A route with an invalid command leaves the previous walk
    /// unchanged.
    pub fn answer_route(&mut self, route: &str, stream: &str, number: usize) -> Fallible<String> {
        self.check_route(route, |this| this.store_line(route, stream, number))?;
        if self.runtime.options.trace {
            self.store_line(route, stream, number);
        }
        let Some(origin) = self.route_start.take() else {
            return self.answer();
        };
        self.restore_bindings(&origin.bindings);
        let span = Span::new(self.runtime.line, 0..route.len());
        let answered = self.run_limited(|vm| {
            vm.begin_route(&origin.world, span)?;
            vm.follow_line(route, span)?;
            facts::steps(vm.runtime, span)?;
            answer(vm, span)
        });
        self.route_start = Some(origin);
        answered.inspect_err(|_| _ = self.store_line(route, stream, number))
    }

    /// Continues the current walk along the route that is the whole of `file`.
    pub fn follow(&mut self, file: FileId) -> Fallible {
        let text = self.sources().get(file).shared_text();
        let route = (*text).as_ref();
        self.check_route(route, |_| file)?;
        let span = Span::new(file, 0..route.len());
        self.run_limited(|vm| {
            vm.follow_line(route, span)?;
            Ok(facts::steps(vm.runtime, span).map(drop)?)
        })
    }
}

fn answer(vm: &mut Vm, at: Span) -> Flow<String> {
    let state = &vm.runtime.state;
    if state.selection.answers_with_trail(&state.map) {
        return Ok(match vm.runtime.walk().trail.since(0) {
            Some(trail) => trail.to_owned(),
            None => facts::whole_trail(vm.runtime, at)?,
        });
    }
    let answer = vm.fact(Fact::Answer, at)?;
    let mut text = String::new();
    vm.runtime.context(at).write(&answer, &mut text)?;
    Ok(text)
}

/// The values of a script's top-level variables, and the bodies of its functions.
#[derive(Clone)]
pub(super) struct Bindings {
    variables: Vec<Value>,
    functions: Vec<Option<BodyId>>,
    version: u64,
}

/// A copy of all that a script can change, for undo and rollback.
pub(crate) struct Snapshot {
    state: WorldState,
    bindings: Bindings,
    names: NamesCheckpoint,
    explored: usize,
}

impl Snapshot {
    /// The memory that the snapshot uses on top of the current state of `evaluator`, excluding
    /// values.
    pub fn bytes(&self, evaluator: &Evaluator) -> usize {
        let present = &evaluator.runtime.state;
        let search = |state: &WorldState| state.search.as_ref().map(Rc::as_ptr);
        let is_shared = Rc::ptr_eq(&self.state.selection, &present.selection)
            && (self.state.search.is_none() || search(&self.state) == search(present));
        let own = if is_shared {
            0
        } else {
            self.state.shared_bytes()
        };
        let bindings =
            size_of_val(&self.bindings.variables[..]) + size_of_val(&self.bindings.functions[..]);
        // Each copy of the bindings is slightly longer than the last, so the allocator can reuse
        // only about half of the space.
        size_of::<Snapshot>() + 2 * bindings + self.state.copied_bytes() + own
    }
}

/// The state that each route starts from.
struct RouteStart {
    world: StartingWorld,
    bindings: Bindings,
}
