//! The way into the evaluator: compile, run, answer routes, and go back to an earlier state.

use super::budget::Budget;
use super::compile::{Compiler, Expression, Program, Purpose};
use super::footprint::Effects;
use super::machine::{Flow, Machine, State};
use super::names::{DEFAULT_WORLD, unknown_built_in};
use super::stage::Stage;
use super::value::Value;
use super::{Host, Options, problem};
use crate::report::diagnostic::{Diagnostics, Problem};
use crate::report::source::{FileId, Source, Sources, Span};
use crate::route::Stray;
use crate::syntax::{parse_expression, parse_script};
use crate::world::{Board, Foreign, Terrain, World};
use std::cell::RefCell;
use std::rc::Rc;

/// Room for the deepest recursion. It is only reserved; pages are paid for as they are used.
const STACK_BYTES: usize = 256 << 20;

/// Sessions must be used inside this.
pub(crate) fn on_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_BYTES, work)
}

pub(crate) struct Session {
    pub(super) machine: Machine,
    /// The variables that each route starts with.
    variables: Vec<Value>,
    /// Holds the line of a stream that is being answered, while something may point at it.
    line: FileId,
}

pub(crate) struct Snapshot {
    state: State,
    explored: usize,
    pub bytes: usize,
}

impl Session {
    /// Starts in the default world.
    pub fn new(host: Rc<dyn Host>, options: Options) -> Result<Session, Problem> {
        let mut session = Session::on(host, options, "", Rc::new(RefCell::new(Board::single_cell())));
        session.select_built_in(DEFAULT_WORLD)?;
        Ok(session)
    }

    pub fn in_world(host: Rc<dyn Host>, options: Options, world: Box<dyn World>) -> Session {
        Session::on(host, options, "custom", Rc::new(RefCell::new(Foreign::new(world))))
    }

    fn on(host: Rc<dyn Host>, options: Options, name: &str, terrain: Rc<RefCell<dyn Terrain>>) -> Session {
        let mut machine = Machine::new(host, options, Rc::new(Stage::bare(name.into(), terrain)));
        let line = machine.sources.add(Source::line("", 1, ""));
        Session { machine, variables: Vec::new(), line }
    }

    pub fn state(&self) -> &State {
        &self.machine.state
    }

    pub fn sources(&self) -> &Sources {
        &self.machine.sources
    }

    pub fn sources_mut(&mut self) -> &mut Sources {
        &mut self.machine.sources
    }

    /// No walk has begun in the world yet.
    pub fn select_built_in(&mut self, name: &str) -> Result<(), Problem> {
        let world = Compiler::new(&mut self.machine, Purpose::Part).load_built_in(name);
        let world = world.ok_or_else(|| unknown_built_in(name))?;
        let at = self.state().names.definition(world).span;
        self.quietly(|m| m.run(|m| m.select(world, at)))
    }

    /// Runs `work` with no rule and no trace, for a walk that nobody asked for.
    fn quietly<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let trace = std::mem::take(&mut self.machine.options.trace);
        self.machine.rules_off = true;
        let result = work(&mut self.machine);
        (self.machine.options.trace, self.machine.rules_off) = (trace, false);
        result
    }

    pub fn compile(&mut self, file: FileId, purpose: Purpose) -> Result<Program, Diagnostics> {
        let text = self.sources().get(file).shared_text();
        let program = Compiler::new(&mut self.machine, purpose).script(parse_script((*text).as_ref(), file))?;
        if purpose == Purpose::Script && !program.speaks {
            self.need_answers();
        }
        Ok(program)
    }

    /// Walks that begin from now on keep what their `answer` reads.
    pub fn need_answers(&mut self) {
        self.machine.needs |= Effects::ANSWER;
    }

    /// Selects the current world again, so that a fresh walk begins.
    pub fn restart(&mut self) -> Result<(), Problem> {
        let at = self.machine.world_span();
        self.machine.run(|m| m.reselect(at))
    }

    /// Runs a script from a fresh walk.
    pub fn run_script(&mut self, program: &Program) -> Result<(), Problem> {
        let at = self.machine.world_span();
        let trace = self.machine.options.trace;
        self.quietly(|m| m.run(|m| m.reselect(at)))?;
        self.machine.state.walk.set_traced(trace);
        self.run(program)
    }

    /// Runs `program`, going on with the current walk.
    pub fn run(&mut self, program: &Program) -> Result<(), Problem> {
        self.machine.run(|m| m.run_program(program))
    }

    /// Runs a world file, whose last world will answer routes. Its own walks run no rules.
    pub fn load_world_file(&mut self, program: &Program) -> Result<(), Problem> {
        self.quietly(|m| m.run(|m| m.run_program(program)))
    }

    /// From now on, each route starts with the variables as they are.
    pub fn prepare_for_routes(&mut self) -> Result<(), Problem> {
        self.need_answers();
        self.variables = self.state().stack.clone();
        let at = self.machine.world_span();
        self.quietly(|m| m.run(|m| m.reselect(at)))
    }

    /// Stores line `number` of `stream` for a diagnostic to point into, in place of the one before.
    pub fn keep_line(&mut self, text: &str, stream: &str, number: usize) -> FileId {
        self.machine.sources.replace(self.line, Source::line(stream, number, text));
        self.line
    }

    /// Follows `route` on a fresh world and walk. A route with a stray command leaves the last walk as it is.
    pub fn answer_route(&mut self, route: &str, stream: &str, number: usize) -> Result<String, Problem> {
        self.check_route(route, stream, number)?;
        if self.machine.options.trace {
            self.keep_line(route, stream, number);
        }
        self.machine.state.stack.clone_from(&self.variables);
        let span = Span::new(self.line, 0..route.len());
        let answer = self.machine.run(|m| {
            m.reselect(span)?;
            m.follow_line(route, span)?;
            m.answer_text(span)
        });
        answer.inspect_err(|_| _ = self.keep_line(route, stream, number))
    }

    /// Finds what is wrong with a route, without following it.
    pub fn check_route(&mut self, route: &str, stream: &str, number: usize) -> Result<(), Problem> {
        let Err(Stray(bytes)) = self.state().stage.dialect.check(route) else { return Ok(()) };
        let (span, stage) = (Span::new(self.keep_line(route, stream, number), bytes.clone()), &self.state().stage);
        Err(stage.dialect.explain(&route[bytes], span, &stage.name))
    }

    /// Goes on with the current walk along the route that is all of `file`, and has been checked.
    pub fn follow(&mut self, file: FileId) -> Result<(), Problem> {
        let text = self.sources().get(file).shared_text();
        let route = (*text).as_ref();
        self.machine.run(|m| m.follow_line(route, Span::new(file, 0..route.len())))
    }

    /// Nothing unless all of `file` is one expression.
    pub fn compile_expression(&mut self, file: FileId) -> Option<Result<Expression, Diagnostics>> {
        let text = self.sources().get(file).shared_text();
        let expression = parse_expression((*text).as_ref(), file)?;
        Some(Compiler::new(&mut self.machine, Purpose::Part).lone_expression(&expression))
    }

    /// The value as text. A call may give none.
    pub fn evaluate(&mut self, Expression { operand, .. }: &Expression) -> Result<Option<String>, Problem> {
        let mut shown = None;
        self.machine.run(|m| {
            m.until_ended(|m| match operand.value(m)? {
                Value::Unset => Ok(()),
                value => m.write(&value, shown.insert(String::new()), operand.span),
            })
        })?;
        Ok(shown)
    }

    pub fn answer(&mut self) -> Result<String, Problem> {
        let at = self.machine.world_span();
        self.machine.run(|m| m.answer_text(at))
    }

    pub fn snapshot(&self) -> Snapshot {
        let explored = self.machine.terrain().explored();
        Snapshot { state: self.state().clone(), explored, bytes: self.machine.state_bytes() }
    }

    /// Snapshots that were taken after this one must not be used again.
    pub fn restore(&mut self, snapshot: Snapshot) {
        let m = &mut self.machine;
        m.state = snapshot.state;
        m.terrain_mut().forget(snapshot.explored);
        m.links = m.state.stage.links();
        m.built.clear();
        m.bindings += 1;
    }
}

impl Machine {
    /// Runs `work` with a fresh budget.
    fn run<T>(&mut self, work: impl FnOnce(&mut Machine) -> Flow<T>) -> Result<T, Problem> {
        self.budget = Budget::new(self.options.max_work);
        self.finish(work)
    }

    /// Runs `work` from the top level, and hands over its error.
    pub(super) fn finish<T>(&mut self, work: impl FnOnce(&mut Machine) -> Flow<T>) -> Result<T, Problem> {
        let variables = self.state.names.variables.len();
        self.frame = variables;
        let flow = work(self);
        self.state.stack.truncate(variables);
        flow.map_err(|_| self.error.take().unwrap_or_else(|| problem::ended_in_setting(None)))
    }

    fn world_span(&self) -> Span {
        self.state.stage.definition.map_or(Span::default(), |world| self.state.names.definition(world).span)
    }

    fn run_program(&mut self, program: &Program) -> Flow {
        self.state.stack.resize(self.frame + program.locals, Value::Unset);
        for (statement, at) in &program.statements {
            self.until_ended(|m| {
                let flow = statement(m);
                if let Some(cut) = m.cut_short.take() {
                    m.warn(problem::cut_short(cut))?;
                }
                flow
            })?;
            self.steps(*at)?;
        }
        Ok(())
    }

    fn follow_line(&mut self, route: &str, span: Span) -> Flow {
        let stage = self.state.stage.clone();
        self.until_ended(|m| m.follow(route, &stage.dialect, &stage, span))?;
        self.steps(span).map(drop)
    }

    fn answer_text(&mut self, at: Span) -> Flow<String> {
        let mut text = String::new();
        self.answer(at).and_then(|answer| self.write(&answer, &mut text, at)).map(|()| text)
    }

    /// Builds each world of `program` that needs no input, for the errors that it has.
    pub(super) fn try_worlds(&mut self, program: &Program) -> Diagnostics {
        for (slot, value) in &program.constants {
            *self.variable(*slot) = value.clone();
        }
        let mut errors = Diagnostics::default();
        self.rules_off = true;
        for &world in &program.worlds {
            let names = self.state.names.clone();
            let footprint = self.settings_depend_on(&names.settings(world)).filter(|_| !names.is_broken(world));
            let known = footprint.is_some_and(|footprint| {
                let is_set = |slot| !matches!(self.variable(slot), Value::Unset);
                !footprint.effects.contains(Effects::INPUT) && footprint.reads.into_iter().all(is_set)
            });
            if known && let Err(error) = self.run(|m| m.select(world, names.definition(world).span)) {
                errors.report(|| error);
            }
        }
        errors
    }
}
