//! The entry point of the `eval` layer. An `Evaluator` owns the program, the bytecode and the
//! run-time state, and compiles and runs one unit at a time.

mod dry_run;
mod route_table;
mod routes;
mod snapshot;
mod steering;

pub(crate) use route_table::RouteTable;
pub(crate) use snapshot::Snapshot;

use crate::check::builtins::Fact;
use crate::check::{
    BodyId, CurrentWorld, Effects, Override, Program, Resolver, Storage, Unit, UnitInfo, UnitKind,
    WorldId,
};
use crate::eval::builtins::facts;
use crate::eval::code::{Code, Disassembler, Operand};
use crate::eval::generate::generate;
use crate::eval::runtime::{Action, Host, Options, Probe, Runtime, SelectedWorld, Stack};
use crate::eval::vm::{Flow, Op, StartingWorld, Vm, VmState, add_handlers};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, Sources, Span};
use crate::route::CommandSet;
use crate::syntax::on_deep_stack;
use crate::value::{Environment, Epoch, Value};
use crate::walker::{MapState, Scene};
use crate::world::{Board, ExternalWorld, Graph, Labels, SideOf, Topology, World};
use routes::RouteStart;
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
            let resolver = Resolver::new(program, sources, current, overrides, unit_kind);
            let (mut unit, extra) = resolve(resolver)?;
            let (code, options) = (&mut self.code, &self.runtime.options);
            let (optimise, keeps_variables) = (options.optimise, options.keeps_variables);
            let statics = generate(code, &self.program, &mut unit, optimise, keeps_variables);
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
            Ok((Compiled { main, info: info }, extra))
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
                let mut context = vm.runtime.context(unit.info.span);
                context.write(&value, text.insert(String::new()))?;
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

    /// Whether evaluating `answer` can change anything.
    pub fn answer_has_effects(&self) -> bool {
        let effects = self.runtime.state.selection.effects.get().answer;
        effects.intersects(Effects::MUTATING)
    }

    /// The scene with every walker that the script still refers to.
    pub fn scene(&self) -> Scene<'_> {
        self.runtime
            .scene(&self.runtime.walkers_in(&self.stack.values))
    }

    /// The scene with only the current walk, which is fast to get.
    pub fn current_walk_scene(&self) -> Scene<'_> {
        self.runtime.scene(&[])
    }

    /// Calls `look` with the state that the last run left.
    pub fn probe<T>(&mut self, look: impl FnOnce(&mut Probe) -> T) -> T {
        self.vm().probe(Action::Idle, Span::default(), look)
    }

    pub fn set_trace(&mut self, is_on: bool) {
        self.runtime.set_trace(is_on);
    }

    /// How many more bytes may be allocated.
    pub fn free_memory(&self) -> usize {
        self.runtime.free_memory().unwrap_or(0)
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
