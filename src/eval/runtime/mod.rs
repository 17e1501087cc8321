//! The run-time state that bytecode acts on: the world, the walkers, the limits and the host. The
//! `vm` module runs instructions against it.

mod action;
mod budget;
mod caches;
mod carried;
mod cycle;
mod environment;
mod host;
mod probe;
mod registers;
mod selected_world;
mod stack;
mod walkers;

pub(crate) use action::{Action, Clock};
pub(crate) use caches::{CachedSplit, Caches, OptimisationCounts};
pub(crate) use carried::CarriedValues;
pub(crate) use cycle::{CycleDetector, LoopEffects, LoopProfile, Plan, Sample};
pub(crate) use host::{DEFAULT_MAX_MEMORY, DEFAULT_MAX_WORK, Host, Options, Progress};
pub(crate) use probe::{Cause, FrameState, Probe, SelectionId};
pub(crate) use registers::{MAX_DEPTH, Registers};
pub(crate) use selected_world::{
    BlankGrid, Handler, KeyAction, MapSource, MapText, SelectedWorld, WorldInputs,
};
pub(crate) use stack::Stack;
pub(crate) use walkers::{ActiveSearch, FoundPath, WalkerState, Walkers};

use super::problem;
use crate::check::{BodyId, Effects};
use crate::report::diagnostic::{Fallible, with_separators};
use crate::report::source::{Anchor, FileId, Source, Sources, Span};
use crate::syntax::ast::Event;
use crate::value::random::Generator;
use crate::value::{self, Cell, Environment, Epoch, OpContext, Str, Value};
use crate::walker::{MapState, Pose, Scene, Search, Tracking, Walk};
use crate::world::CellId;
use budget::Budget;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// A `find` or `point` that returned nowhere, where the script probably expected a cell.
pub(crate) struct FailedLookup {
    /// The label that `find` did not find. `None` for a `point` whose `y` looks like a row number.
    pub label: Option<Str>,
    pub at: Span,
    /// Whether the script has tested the result.
    pub is_checked: bool,
}

/// Everything that a script can change, apart from its variables. Undo restores a clone of it.
#[derive(Clone)]
pub(crate) struct WorldState {
    pub walkers: Walkers,
    pub map: MapState,
    pub epoch: Epoch,
    pub selection: Rc<SelectedWorld>,
    /// The last search of any walker.
    pub search: Option<Rc<Search>>,
    pub generator: Generator,
}

impl WorldState {
    /// Undoes everything since the world was selected, apart from the draws from the generator.
    pub fn reset(&mut self) {
        self.map.reset();
        self.walkers.remove_others();
        self.search = None;
    }

    /// The memory that a clone uses.
    pub fn copied_bytes(&self) -> usize {
        self.walkers.bytes() + self.map.mutable_bytes()
    }

    pub fn shared_bytes(&self) -> usize {
        self.map.bytes() - self.map.mutable_bytes()
            + self.search.as_ref().map_or(0, |search| search.bytes())
    }
}

/// All that bytecode acts on, apart from the registers: the world, the walkers, the limits and the
/// host.
pub(crate) struct Runtime {
    pub state: WorldState,
    pub budget: Budget,
    /// The body that each function name is bound to.
    pub functions: Vec<Option<BodyId>>,
    pub caches: Caches,
    /// What the scripts so far can read, and so what a walk must record.
    pub required_effects: Effects,
    pub options: Options,
    pub sources: Sources,
    pub host: Rc<dyn Host>,
    /// The source that stores the current line of input, while a diagnostic may point at it.
    pub line: FileId,
    pub failed_lookups: Vec<FailedLookup>,
    /// The size of the settings of a world that is being built. `uncounted_bytes` is that of the
    /// values kept only by undo snapshots.
    pub settings_bytes: usize,
    pub uncounted_bytes: usize,
    /// The peak size of the call stack in this run.
    pub frame_bytes: usize,
    /// The native stack that has been added for nested keys, rules and searches.
    pub native_stack_bytes: usize,
    /// Rules are disabled while one is running, and for a walk that the script did not ask for.
    pub rules_off: bool,
    /// Set while commands are only being tried out.
    pub warnings_are_errors: bool,
    /// How often the current walker has been compared or printed as a value. Effect analysis cannot
    /// predict this.
    pub self_reads: u64,
    /// Counts the actions that skipping would lose, such as printing.
    pub visible_effects: u64,
    pub optimisations: OptimisationCounts,
    pub clock: Clock,
    /// Set while a value is written for a debugger, which shows cells as messages do.
    pub describes_cells: bool,
    input: Option<Str>,
    warned: FxHashSet<(Option<Span>, String)>,
    last_walk_id: u64,
    last_epoch: Epoch,
}

impl Runtime {
    pub fn new(
        host: Rc<dyn Host>,
        options: Options,
        world: SelectedWorld,
        map: MapState,
    ) -> Runtime {
        let mut sources = Sources::default();
        let line = sources.add(Source::line("", 1, ""));
        let mut walkers = Walkers::default();
        walkers.current.walk.pose = world.start;
        Runtime {
            state: WorldState {
                walkers,
                map,
                epoch: Epoch::FIRST,
                selection: Rc::new(world),
                search: None,
                generator: Generator::from_seed(options.seed),
            },
            budget: Budget::new(None),
            functions: Vec::new(),
            frame_bytes: 0,
            native_stack_bytes: 0,
            caches: Caches::default(),
            required_effects: Effects::empty(),
            options,
            sources,
            host,
            line,
            failed_lookups: Vec::new(),
            settings_bytes: 0,
            uncounted_bytes: 0,
            rules_off: false,
            warnings_are_errors: false,
            self_reads: 0,
            visible_effects: 0,
            optimisations: OptimisationCounts::default(),
            clock: Clock::default(),
            describes_cells: false,
            input: None,
            warned: FxHashSet::default(),
            last_walk_id: 0,
            last_epoch: Epoch::FIRST,
        }
    }

    pub fn walk(&self) -> &Walk {
        &self.state.walkers.current.walk
    }

    pub fn walk_mut(&mut self) -> &mut Walk {
        &mut self.state.walkers.current.walk
    }

    /// The current walk and the map, borrowed together.
    pub fn walk_and_map(&mut self) -> (&mut Walk, &mut MapState) {
        (&mut self.state.walkers.current.walk, &mut self.state.map)
    }

    pub fn searching(&mut self) -> Option<&mut ActiveSearch> {
        self.state.walkers.current.searching.as_deref_mut()
    }

    pub fn is_searching(&self) -> bool {
        self.state.walkers.current.searching.is_some()
    }

    /// The search that `c.cost` and `reached` refer to.
    pub fn search(&self) -> Option<&Search> {
        let walkers = &self.state.walkers;
        let going_on = |slot| Some(&walkers.get(slot).searching.as_ref()?.search);
        let ended = self.state.search.as_deref();
        let own = going_on(walkers.current_slot()).or(ended);
        own.or_else(|| walkers.suspended().find_map(going_on))
    }

    pub fn context(&mut self, at: Span) -> OpContext<'_> {
        OpContext {
            epoch: self.state.epoch,
            env: self,
            at,
        }
    }

    /// Calls a built-in that draws from the generator.
    pub fn draw(
        &mut self,
        function: impl FnOnce(&mut OpContext, &mut Generator, &Value) -> Fallible<Value>,
        argument: &Value,
        at: Span,
    ) -> Fallible<Value> {
        let mut generator = self.state.generator;
        let drawn = function(&mut self.context(at), &mut generator, argument);
        self.state.generator = generator;
        drawn
    }

    pub fn cell(&self, id: CellId) -> Cell {
        Cell::new(id, self.state.epoch)
    }

    pub fn here(&self) -> Cell {
        self.cell(self.walk().pose.cell)
    }

    /// Makes another world the current one.
    pub fn install(&mut self, selection: Rc<SelectedWorld>, map: MapState) {
        self.budget
            .limit_for_growth(map.geometry.max_bytes_per_step);
        let earlier = std::mem::replace(&mut self.state.selection, selection);
        let map = std::mem::replace(&mut self.state.map, map);
        self.caches.cache_world(earlier, map);
    }

    /// Whether a variable that no code reads again can still be observed. A picture shows every
    /// referenced walker.
    pub fn may_observe_dead_values(&self) -> bool {
        self.state.walkers.has_others() && self.tracked_effects().contains(Effects::PICTURE)
    }

    /// The source position of a string, or of a cell of a map.
    pub fn source_span_of(&self, value: &Value) -> Option<Span> {
        let Value::Cell(cell) = value else {
            return value.origin();
        };
        let (id, drawing) = (cell.id(self.state.epoch)?, &self.state.selection.source);
        drawing.span_of(id, &self.state.map)
    }

    /// The failed lookup that produced this nowhere, if any.
    pub fn failed_lookup_of(&mut self, cell: Cell) -> Option<&mut FailedLookup> {
        self.failed_lookups.get_mut(cell.failed_lookup()?)
    }

    /// Makes all existing cells and walkers stale.
    pub fn begin_epoch(&mut self) {
        self.last_epoch = self.last_epoch.next();
        self.state.epoch = self.last_epoch;
        self.caches.distances = None;
    }

    pub fn tracked_effects(&self) -> Effects {
        let required = self.required_effects | self.options.needs();
        (self.state.selection).tracked_effects(required, &self.state.map)
    }

    /// Starts a new walk that records whatever can be read from it. The caller must then call
    /// `arrive`.
    pub fn restart_walk(&mut self, pose: Pose) {
        let reads = self.tracked_effects();
        let keeps_trail = reads.contains(Effects::TRAIL);
        let may_have_labels = self.state.map.has_labels() || reads.contains(Effects::RELABEL);
        let has_rule = |event| self.state.selection.rule(event).is_some();
        let has_rules = has_rule(Event::Enter) || has_rule(Event::Revisit);
        let mut watch = Tracking::empty();
        watch.set(Tracking::LABELS, keeps_trail && may_have_labels);
        watch.set(Tracking::VISITS, reads.contains(Effects::VISITS));
        watch.set(Tracking::RULES, has_rules);
        watch.set(Tracking::PATH, reads.contains(Effects::PICTURE));
        watch.set(Tracking::TRACED, self.options.trace);
        self.last_walk_id += 1;
        let walk = &mut self.state.walkers.current.walk;
        walk.restart(pose, watch, keeps_trail, self.last_walk_id);
    }

    pub fn set_trace(&mut self, is_on: bool) {
        self.options.trace = is_on;
        self.state.walkers.set_traced(is_on);
    }

    /// Starts counting work from zero.
    pub fn reset_budget(&mut self, limit: Option<u64>) {
        self.budget = Budget::new(limit);
        self.caches.detectors = Default::default();
        self.budget
            .limit_for_growth(self.state.map.geometry.max_bytes_per_step);
    }

    pub fn charge(&mut self, work: u64, at: Span) -> Fallible {
        match self.budget.spend(work) {
            true => Ok(()),
            false => self.refuel(at),
        }
    }

    /// Called when a slice of the work budget runs out. It checks the limits, lets the host poll,
    /// and grants the next slice.
    #[cold]
    fn refuel(&mut self, at: Span) -> Fallible {
        if !self.budget.refuel() {
            return Err(problem::too_much_work(
                at,
                with_separators(self.budget.limit),
            ));
        }
        self.budget
            .limit_for_growth(self.state.map.geometry.max_bytes_per_step);
        self.clock.next_report = 0;
        let progress = Progress {
            work: self.budget.spent(),
            steps: self.walk().steps(),
            states: self.searching().map(|searching| searching.search.states()),
        };
        self.host.poll(progress, at)?;
        self.check_memory(0, self.walk().trail.text.len(), at)
    }

    /// How many more bytes may be allocated, or `None` if the limit is already exceeded.
    pub fn free_memory(&self) -> Option<usize> {
        let Some(limit) = self.options.max_memory else {
            return Some(usize::MAX);
        };
        let values = value::allocated_bytes().saturating_sub(self.uncounted_bytes)
            + self.settings_bytes
            + self.frame_bytes
            + self.native_stack_bytes;
        let state = self.state.copied_bytes() + self.state.shared_bytes();
        limit.checked_sub(values + state + self.caches.bytes())
    }

    pub fn input(&mut self, at: Span) -> Fallible<Str> {
        if let Some(input) = &self.input {
            return Ok(input.clone());
        }
        let read = self.host.input(&mut self.sources);
        let (name, text) = read.map_err(|problem| problem.with_label(at, "read here"))?;
        let text = Str::with_origin(text, self.sources.next_id(), &[Anchor::default()]);
        self.sources.add(Source::new(&name, Rc::new(text.clone())));
        Ok(self.input.insert(text).clone())
    }

    pub fn input_so_far(&self) -> Value {
        self.input.clone().map_or(Value::Unset, Value::Str)
    }

    /// A scene with the current walk, and the walkers in these slots.
    pub fn scene(&self, others: &[usize]) -> Scene<'_> {
        let walk_of = |&slot| &self.state.walkers.get(slot).walk;
        let scene = Scene {
            name: &self.state.selection.name,
            map: &self.state.map,
            walk: self.walk(),
            is_start_implied: self.state.selection.implies_start(self.walk()),
            others: others.iter().map(walk_of).collect(),
            search: None,
            reached_shown: 0,
        };
        scene.with_search(self.search().filter(|_| !self.is_searching()))
    }

    /// The slots of the walkers that `values` refer to, except the current one.
    pub fn walkers_in(&self, values: &[Value]) -> Vec<usize> {
        let walkers = &self.state.walkers;
        let mut slots: Vec<usize> = walkers.suspended().collect();
        if walkers.has_others() {
            slots.extend(value::walker_slots(values, self.state.epoch));
        }
        slots.retain(|&slot| slot != walkers.current_slot());
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}
