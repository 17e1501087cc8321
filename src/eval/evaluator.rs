//! The way into the evaluator: compile a unit, run it, answer routes, and go back to an earlier
//! state.

use super::budget::Budget;
use super::builtins::facts;
use super::code::{self, Code};
use super::machine::{Control, Exit, Flow, Home, Machine};
use super::registers::Registers;
use super::runtime::{Caches, Runtime, State};
use super::selection::Selection;
use super::{Host, Options, problem};
use crate::check::builtins::Fact;
use crate::check::{
    BodyId, Current, Effects, NamesMark, Override, Program, Purpose, Resolver, Traits, Unit,
    WorldId,
};
use crate::report::diagnostic::{Diagnostics, Fallible};
use crate::report::source::{FileId, Source, Sources, Span};
use crate::route::Dialect;
use crate::value::{self, Context, Epoch, Value};
use crate::walker::{Ground, Scene};
use crate::world::{Board, Foreign, Graph, Labels, SideOf, Terrain, World};
use std::cell::RefCell;
use std::rc::Rc;

/// The native stack that parsing, checking and compiling the deepest nesting need.
const COMPILING_STACK: usize = 4 << 20;
/// The work that `walk check` gives to building one world.
const TRIAL_WORK: u64 = 2_000_000;

pub(crate) struct Evaluator {
    program: Program,
    code: Code,
    registers: Registers,
    control: Control,
    pub(super) runtime: Runtime,
    origin: Option<Origin>,
}

/// A unit that is ready to run.
pub(crate) struct Compiled {
    main: BodyId,
    pub traits: Traits,
}

/// What a script has bound: its top-level variables and its functions.
#[derive(Clone)]
struct Bindings {
    variables: Vec<Value>,
    functions: Vec<Option<BodyId>>,
    version: u64,
}

/// What each route starts from.
struct Origin {
    home: Home,
    bindings: Bindings,
}

pub(crate) struct Snapshot {
    state: State,
    bindings: Bindings,
    names: NamesMark,
    explored: usize,
}

impl Snapshot {
    /// The memory that it takes beside the present state of `evaluator`, without its values.
    pub fn bytes(&self, evaluator: &Evaluator) -> usize {
        let present = &evaluator.runtime.state;
        let is_shared = Rc::ptr_eq(&self.state.selection, &present.selection)
            && self.state.search.as_ref().is_none_or(|(search, _)| {
                present
                    .search
                    .as_ref()
                    .is_some_and(|(other, _)| Rc::ptr_eq(search, other))
            });
        // Each copy is a little longer than the last, so the allocator can reuse only about half of
        // the room.
        let bindings = 2
            * (size_of_val(&self.bindings.variables[..])
                + size_of_val(&self.bindings.functions[..]));
        size_of::<Snapshot>()
            + bindings
            + self.state.copied_bytes()
            + if is_shared {
                0
            } else {
                self.state.shared_bytes()
            }
    }
}

impl Evaluator {
    /// Starts in `world`, or else in one of a single cell.
    pub fn new(host: Rc<dyn Host>, options: Options, world: Option<Box<dyn World>>) -> Evaluator {
        let (name, (cell, side), terrain): (_, SideOf, Rc<RefCell<dyn Terrain>>) =
            match world.map(Foreign::new) {
                Some(foreign) => ("custom", foreign.start, Rc::new(RefCell::new(foreign))),
                None => (
                    "",
                    SideOf::default(),
                    Rc::new(RefCell::new(Board::of_graph(Graph::single_cell()))),
                ),
            };
        let mut ground = Ground::new(terrain, Labels::default());
        ground.settle(options.short_cuts);
        let selection = Selection::bare(name.into(), ground.pose(cell, side), &ground);
        Evaluator {
            program: Program::default(),
            code: Code::default(),
            registers: Registers::default(),
            control: Control::default(),
            runtime: Runtime::new(host, options, selection, ground),
            origin: None,
        }
    }

    pub(super) fn machine(&mut self) -> Machine<'_> {
        let Evaluator {
            program,
            code,
            registers,
            control,
            runtime,
            ..
        } = self;
        Machine {
            code,
            program,
            registers,
            runtime,
            control,
        }
    }

    /// Runs `work` from the top level with a fresh budget.
    fn attempt<T>(
        &mut self,
        most_work: Option<u64>,
        work: impl FnOnce(&mut Machine) -> Flow<T>,
    ) -> Fallible<T> {
        self.runtime.budget = Budget::new(most_work);
        work(&mut self.machine()).map_err(|exit| match exit {
            Exit::Failed(problem) => problem,
            Exit::Ended => problem::ended_in_setting(None),
        })
    }

    fn limited<T>(&mut self, work: impl FnOnce(&mut Machine) -> Flow<T>) -> Fallible<T> {
        self.attempt(self.runtime.options.max_work, work)
    }

    /// Runs `work` with no rule and no trace, for a walk that nobody asked for.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let trace = std::mem::take(&mut self.runtime.options.trace);
        self.control.rules_off = true;
        let result = work(self);
        self.control.rules_off = false;
        self.runtime.options.trace = trace;
        result
    }

    /// Compiles the unit that `resolve` gives. It parses too, so that all deep recursion is on one
    /// stack.
    pub fn compile<T>(
        &mut self,
        purpose: Purpose,
        overrides: &mut [Override],
        resolve: impl FnOnce(Resolver) -> Result<(Unit, T), Diagnostics>,
    ) -> Result<(Compiled, T), Diagnostics> {
        stacker::maybe_grow(COMPILING_STACK, 2 * COMPILING_STACK, || {
            let selection = &self.runtime.state.selection;
            let current = Current {
                name: &selection.name,
                dialect: &selection.dialect,
                is_foreign: selection.world.is_none(),
            };
            let (unit, extra) = resolve(Resolver::new(
                &mut self.program,
                &mut self.runtime.sources,
                current,
                overrides,
                purpose,
            ))?;
            code::generate(
                &mut self.code,
                &mut self.registers,
                &self.program,
                &unit,
                self.runtime.options.short_cuts,
            );
            self.control.make_room_for(&self.program, &self.code);
            for &(function, body) in &unit.hoisted {
                self.control.functions[function.index()].get_or_insert(body);
            }
            self.runtime.needs |= unit.traits.effects;
            if !unit.hoisted.is_empty() {
                self.runtime.caches.worlds.clear();
                self.runtime.state.selection.find_effects(&self.program);
            }
            Ok((
                Compiled {
                    main: unit.main,
                    traits: unit.traits,
                },
                extra,
            ))
        })
    }

    /// Selects a world that was not asked for by a script, so no limit holds.
    pub fn select_freely(&mut self, world: WorldId) -> Fallible {
        let at = self.program.worlds[world.index()].span;
        let limit = self.runtime.options.max_memory.take();
        let selected = self
            .quietly(|this| this.attempt(None, |machine| machine.select(world, Value::Unset, at)));
        self.runtime.options.max_memory = limit;
        selected
    }

    /// Builds each world of a unit that needs no input, and gives the errors that they have.
    pub fn try_worlds(&mut self, traits: &Traits) -> Diagnostics {
        for (variable, value) in &traits.constants {
            self.code
                .register(*variable)
                .into_iter()
                .for_each(|register| self.registers.put(register, value.clone()));
        }
        let known: rustc_hash::FxHashSet<_> = traits
            .constants
            .iter()
            .map(|(variable, _)| variable)
            .collect();
        let mut errors = Diagnostics::default();
        for &world in &traits.worlds {
            let (items, at) = (
                self.program.items(world),
                self.program.worlds[world.index()].span,
            );
            let captures = self
                .program
                .lineage(world)
                .any(|id| !self.program.worlds[id.index()].captured.is_empty());
            let is_known = self
                .program
                .variables_read(&items)
                .iter()
                .all(|variable| known.contains(variable));
            if captures
                || !is_known
                || self.program.is_broken(world)
                || !self.machine().is_constant(&items, Effects::empty())
            {
                continue;
            }
            let tried = self.quietly(|this| {
                this.attempt(Some(TRIAL_WORK), |machine| {
                    machine.select(world, Value::Unset, at)
                })
            });
            if let Err(problem) = tried
                && !problem.code.starts_with("max-")
            {
                errors.report(|| problem);
            }
        }
        errors
    }

    /// Walks that begin from now on keep what their `answer` reads.
    pub fn need_answers(&mut self) {
        self.runtime.needs |= Effects::ANSWER;
    }

    fn world_span(&self) -> Span {
        self.runtime
            .state
            .selection
            .world
            .map_or(Span::default(), |world| {
                self.program.worlds[world.index()].span
            })
    }

    fn home(&self) -> Home {
        let state = &self.runtime.state;
        let walkers = state.walkers.has_others().then(|| state.walkers.clone());
        Home {
            selection: state.selection.clone(),
            epoch: state.epoch,
            explored: state.ground.terrain().explored(),
            walkers,
        }
    }

    /// Makes the current world as it was when it was selected, and begins a walk there.
    pub fn restart(&mut self) -> Fallible {
        let (home, at) = (self.home(), self.world_span());
        self.limited(|machine| {
            machine.begin_script(&home, at)?;
            Ok(machine.runtime.make_room(0, 0, at)?)
        })
    }

    /// Runs a unit, going on with the current walk. A lone expression may give a value.
    pub fn run(&mut self, unit: &Compiled) -> Fallible<Option<String>> {
        let at = self.world_span();
        self.limited(|machine| {
            let value = machine.run_body(unit.main)?;
            facts::steps(machine.runtime, at)?;
            let mut text = None;
            if !matches!(value, Value::Unset) {
                machine
                    .runtime
                    .site(unit.traits.span)
                    .write(&value, text.insert(String::new()))?;
            }
            Ok(text)
        })
    }

    pub fn answer(&mut self) -> Fallible<String> {
        let at = self.world_span();
        self.limited(|machine| answer(machine, at))
    }

    /// Whether working out `answer` can change something.
    pub fn answer_acts(&self) -> bool {
        self.runtime
            .state
            .selection
            .effects
            .get()
            .answer
            .intersects(Effects::WALKING | Effects::NOTE | Effects::ASSIGN | Effects::OTHER)
    }

    fn bindings(&self) -> Bindings {
        let variables = self
            .code
            .globals
            .iter()
            .map(|&register| self.registers.get(register))
            .collect();
        Bindings {
            variables,
            functions: self.control.functions.clone(),
            version: self.control.bindings,
        }
    }

    /// From now on, each route starts from a fresh world, with the variables, functions and walkers
    /// as they are.
    pub fn prepare_for_routes(&mut self) -> Fallible {
        self.need_answers();
        let bindings = self.bindings();
        self.quietly(Self::restart)?;
        self.origin = Some(Origin {
            home: self.home(),
            bindings,
        });
        Ok(())
    }

    /// Stores line `number` of `stream` for a diagnostic to point into, in place of the one before.
    pub fn keep_line(&mut self, text: &str, stream: &str, number: usize) -> FileId {
        self.runtime
            .sources
            .replace(self.runtime.line, Source::line(stream, number, text));
        self.runtime.line
    }

    /// Finds what is wrong with a route, without following it. `keep` stores it, if something must
    /// point at it.
    pub fn check_route(&mut self, route: &str, keep: impl FnOnce(&mut Self) -> FileId) -> Fallible {
        let selection = self.runtime.state.selection.clone();
        if let Err(stray) = selection.dialect.check(route) {
            return Err(selection.dialect.explain(
                route,
                &stray,
                Span::new(keep(self), stray.bytes.clone()),
                &selection.name,
            ));
        }
        let Some((bytes, mut warning)) = selection.dialect.doubt(route, Span::default()) else {
            return Ok(());
        };
        warning.labels[0].span = Span::new(keep(self), bytes);
        self.runtime.warn(warning)
    }

    /// Follows `route` on a fresh world and walk. A route with a stray command leaves the last walk
    /// as it is.
    pub fn answer_route(&mut self, route: &str, stream: &str, number: usize) -> Fallible<String> {
        self.check_route(route, |this| this.keep_line(route, stream, number))?;
        if self.runtime.options.trace {
            self.keep_line(route, stream, number);
        }
        let Some(origin) = self.origin.take() else {
            return self.answer();
        };
        self.rebind(&origin.bindings);
        let span = Span::new(self.runtime.line, 0..route.len());
        let answered = self.limited(|machine| {
            machine.begin_route(&origin.home, span)?;
            machine.follow_line(route, span)?;
            facts::steps(machine.runtime, span)?;
            answer(machine, span)
        });
        self.origin = Some(origin);
        answered.inspect_err(|_| _ = self.keep_line(route, stream, number))
    }

    /// Goes on with the current walk along the route that is all of `file`.
    pub fn follow(&mut self, file: FileId) -> Fallible {
        let text = self.sources().get(file).shared_text();
        let route = (*text).as_ref();
        self.check_route(route, |_| file)?;
        let span = Span::new(file, 0..route.len());
        self.limited(|machine| {
            machine.follow_line(route, span)?;
            Ok(facts::steps(machine.runtime, span).map(drop)?)
        })
    }

    fn rebind(&mut self, bindings: &Bindings) {
        let values = bindings
            .variables
            .iter()
            .cloned()
            .chain(std::iter::repeat(Value::Unset));
        for (&register, value) in self.code.globals.iter().zip(values) {
            self.registers.put(register, value);
        }
        if self.control.bindings != bindings.version
            || self.control.functions.len() != bindings.functions.len()
        {
            self.control.functions.clone_from(&bindings.functions);
            self.control.bindings = bindings.version;
            self.control.make_room_for(&self.program, &self.code);
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let state = self.runtime.state.clone();
        let explored = state.ground.terrain().explored();
        Snapshot {
            state,
            bindings: self.bindings(),
            names: self.program.names.mark(),
            explored,
        }
    }

    /// Snapshots that were taken after this one must not be used again.
    pub fn restore(&mut self, snapshot: Snapshot) {
        self.runtime.state = snapshot.state;
        self.runtime.state.ground.forget_beyond(snapshot.explored);
        self.runtime.caches = Caches::default();
        self.program.names.go_back(snapshot.names);
        self.rebind(&snapshot.bindings);
    }

    /// From now on, the values that exist do not count against the limit: undo states may hold
    /// them.
    pub fn discount_values(&mut self) {
        self.runtime.uncounted_bytes = value::held();
    }

    /// Counts the values that the script itself holds again, and gives the bytes of the others.
    /// While there are fewer than `negligible` bytes in all, it need not look.
    pub fn count_values(&mut self, negligible: usize, at: Span) -> Fallible<usize> {
        self.runtime.uncounted_bytes = 0;
        if value::held() > negligible || self.runtime.room().is_none() {
            let input = self.runtime.input_so_far();
            let own = value::survey(self.registers.all_values().chain([&input]), |_| {});
            self.runtime.uncounted_bytes = value::held().saturating_sub(own);
        }
        self.runtime.make_room(0, 0, at)?;
        Ok(self.runtime.uncounted_bytes)
    }

    /// The current walk with every walker that the script still holds.
    pub fn scene(&self) -> Scene<'_> {
        self.runtime
            .scene(&self.runtime.walkers_in(self.registers.all_values()))
    }

    /// The current walk alone, which is quick to get.
    pub fn own_scene(&self) -> Scene<'_> {
        self.runtime.scene(&[])
    }

    /// How many more bytes may be taken.
    pub fn room(&self) -> usize {
        self.runtime.room().unwrap_or(0)
    }

    pub fn epoch(&self) -> Epoch {
        self.runtime.state.epoch
    }

    pub fn dialect(&self) -> &Dialect {
        &self.runtime.state.selection.dialect
    }

    /// Whether `world NAME` would select the current world again.
    pub fn has_named_world(&self) -> bool {
        let selection = &self.runtime.state.selection;
        !matches!(selection.captured, Value::List(_))
            && self
                .program
                .names
                .worlds
                .get(&selection.name)
                .is_none_or(|named| Some(named) == selection.world)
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
    pub fn short_cuts(&self) -> super::ShortCuts {
        super::ShortCuts {
            reflex_rounds: self.runtime.reflex_rounds,
            ..self.control.short_cuts
        }
    }
}

fn answer(machine: &mut Machine, at: Span) -> Flow<String> {
    let state = &machine.runtime.state;
    if state.selection.answers_with_trail(&state.ground) {
        return Ok(machine.runtime.walk().trail.clone());
    }
    let answer = machine.fact(Fact::Answer, at)?;
    let mut text = String::new();
    machine.runtime.site(at).write(&answer, &mut text)?;
    Ok(text)
}
