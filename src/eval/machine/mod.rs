//! The machine that runs code: its loop, its calls, and what happens when code is left early.

mod execute;
mod motion;
mod search;
mod select;

pub(super) use select::Home;

use super::calls::{Frame, MOST_DEPTH};
use super::code::{Code, Instruction, Operand, RegionKind, Routine};
use super::fast::quick;
use super::fast::skipping::Skipper;
use super::problem;
use super::registers::Registers;
use super::runtime::Runtime;
use super::selection::Handler;
use crate::check::definition::Item;
use crate::check::{self, BodyId, FunctionId, Program};
use crate::report::diagnostic::{Label, Problem, count, grouped};
use crate::report::source::Span;
use crate::value::{Context, Value};
use rustc_hash::FxHashSet;

/// Keys, rules and searches nest on the native stack, which so many of them fit on.
const SURE_NESTING: usize = 8;
/// The native stack that one more of them needs at most, and how much is added when less is left.
const STACK_MARGIN: usize = 256 << 10;
const STACK_PIECE: usize = 4 << 20;

/// Why code is left early.
pub(super) enum Exit {
    /// `stop`, or a move of a walk that has ended. In a search, also a bump or a fall.
    Ended,
    Failed(Problem),
}

impl From<Problem> for Exit {
    fn from(problem: Problem) -> Exit {
        Exit::Failed(problem)
    }
}

pub(super) type Flow<T = ()> = Result<T, Exit>;

/// Where code goes on, and how many of the calls that are going on began before it.
#[derive(Clone, Copy)]
struct Continuation {
    address: usize,
    floor: usize,
}

/// The state of the machine apart from its registers.
#[derive(Default)]
pub(super) struct Control {
    /// Changes whenever the name of a function is bound to another body.
    pub bindings: u64,
    pub rules_off: bool,
    last_bindings: u64,
    nesting: usize,
    /// A key, a rule or a setting is running, which needs its world to stay.
    world_in_use: bool,
    /// The settings that have been handed over, and not yet taken.
    said: Vec<Item>,
    skippers: Vec<Skipper>,
    /// The turns that have had a count above the number of sides.
    large_turns: FxHashSet<Span>,
}

impl Control {
    pub fn make_room_for(&mut self, code: &Code) {
        self.skippers
            .resize_with(code.loops.len(), Skipper::default);
    }
}

pub(super) struct Machine<'m> {
    pub code: &'m Code,
    pub program: &'m Program,
    pub registers: &'m mut Registers,
    pub runtime: &'m mut Runtime,
    pub control: &'m mut Control,
}

/// What the end of a walk has cut short on its way out.
#[derive(Default)]
struct Losses {
    for_loop: Option<Span>,
    /// A call whose value was needed.
    call: Option<Span>,
}

impl<'m> Machine<'m> {
    #[inline]
    fn starting_at(&self, address: usize) -> Continuation {
        Continuation {
            address,
            floor: self.runtime.calls.frames.len(),
        }
    }

    /// Runs up to an [`Instruction::Exit`], and gives its value.
    #[inline]
    fn run(&mut self, from: Continuation) -> Flow<Value> {
        let address = quick::run(self.code, from.address, self.registers, self.runtime);
        if self.code.steps[address].is_exit() {
            Ok(Value::Unset)
        } else {
            self.run_on(address, from.floor)
        }
    }

    /// As [`Machine::run`], with no value to hand back and drop.
    #[inline(always)]
    fn run_for_effect(&mut self, address: usize) -> Flow {
        let floor = self.runtime.calls.frames.len();
        let address = quick::run(self.code, address, self.registers, self.runtime);
        if !self.code.steps[address].is_exit() {
            self.run_on(address, floor)?;
        }
        Ok(())
    }

    /// As [`Machine::run`], from an instruction whose quick form did not apply.
    #[inline(never)]
    fn run_on(&mut self, mut address: usize, floor: usize) -> Flow<Value> {
        loop {
            if let Instruction::Exit(value) = self.code.instructions[address] {
                return Ok(value.map(|value| self.take(value)).unwrap_or_default());
            }
            self.runtime.short_cuts.left_to_machine += 1;
            address = match self.execute(address) {
                Ok(next) => next,
                Err(exit) => self.unwind(exit, address, floor)?,
            };
            address = quick::run(self.code, address, self.registers, self.runtime);
        }
    }

    #[inline]
    fn routine(&self, body: BodyId) -> &'m Routine {
        &self.code.routines[body.index()]
    }

    /// Runs a body that is no function, such as a script or a setting.
    pub fn run_body(&mut self, body: BodyId) -> Flow<Value> {
        let flow = self.run(self.starting_at(self.routine(body).entry));
        self.routine(body).clear(&mut self.registers.values);
        flow
    }

    /// Runs `code`, which may come back here, on a native stack with room for it.
    #[inline]
    fn nested<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> T {
        self.control.nesting += 1;
        let result = if self.control.nesting <= SURE_NESTING {
            code(self)
        } else {
            stacker::maybe_grow(STACK_MARGIN, STACK_PIECE, || code(self))
        };
        self.control.nesting -= 1;
        result
    }

    #[inline]
    fn activate(&mut self, body: BodyId, at: Span) -> Flow {
        self.runtime.charge(1, at)?;
        if self.runtime.calls.is_full() {
            return Err(problem::too_deep(at, grouped(MOST_DEPTH as u64)).into());
        }
        let routine = self.routine(body);
        let bytes = self.runtime.calls.bytes_to_save(body, routine);
        self.runtime.site(at).reserve(bytes)?;
        let Registers { words, values, .. } = self.registers;
        self.runtime.calls.activate(body, routine, words, values);
        Ok(())
    }

    #[inline]
    fn deactivate(&mut self, body: BodyId) {
        let routine = self.routine(body);
        let Registers { words, values, .. } = self.registers;
        self.runtime.calls.deactivate(body, routine, words, values);
    }

    fn bind(&mut self, function: FunctionId, body: BodyId) {
        if self.runtime.calls.functions[function.index()].replace(body) != Some(body) {
            self.control.last_bindings += 1;
            self.control.bindings = self.control.last_bindings;
        }
    }

    /// Begins the call at `from`, and gives the address to go on at.
    fn call(
        &mut self,
        function: FunctionId,
        arguments: &[Operand],
        result: Operand,
        from: usize,
    ) -> Flow<usize> {
        let at = self.code.locations[from].span;
        let name = &self.program.functions[function.index()].name;
        let body = self.runtime.calls.functions[function.index()]
            .ok_or_else(|| check::problem::unknown_function(at, name))?;
        let routine = self.routine(body);
        if routine.parameters.len() != arguments.len() {
            let wanted = count(routine.parameters.len(), "argument");
            return Err(check::problem::argument_count(
                at,
                name,
                wanted,
                arguments.len(),
                format_args!("{name}(…)"),
            )
            .into());
        }
        let mut values = self.take_all(arguments);
        self.activate(body, at)?;
        for (&parameter, value) in routine.parameters.iter().zip(values.drain(..)) {
            self.registers.put(parameter, value);
        }
        self.runtime.calls.arguments = values;
        self.runtime.calls.frames.push(Frame { from, body, result });
        Ok(routine.entry)
    }

    /// Ends the innermost call, and gives the address after it.
    fn give_back(&mut self, value: Value) -> usize {
        let Some(Frame { from, body, result }) = self.runtime.calls.frames.pop() else {
            return 0;
        };
        self.deactivate(body);
        self.registers.put(result, value);
        from + 1
    }

    /// Runs a key, a rule or an answer.
    #[inline]
    fn handle(&mut self, handler: &Handler, number: Option<i64>, at: Span) -> Flow<Value> {
        self.handle_from(None, handler, number, at)
    }

    /// The same, or the rest of it if ops have begun it.
    #[inline]
    fn handle_from(
        &mut self,
        begun: Option<Continuation>,
        handler: &Handler,
        number: Option<i64>,
        at: Span,
    ) -> Flow<Value> {
        let routine = self.routine(handler.body);
        self.activate(handler.body, at)?;
        if !routine.parameters.is_empty() {
            let values = number
                .map(Value::Number)
                .into_iter()
                .chain(handler.captured.iter().cloned());
            routine
                .parameters
                .iter()
                .zip(values)
                .for_each(|(&parameter, value)| self.registers.put(parameter, value));
        }
        let from = begun.unwrap_or(self.starting_at(routine.entry));
        let mut flow = self.within_world(|machine| machine.nested(|machine| machine.run(from)));
        self.deactivate(handler.body);
        if let Err(Exit::Failed(problem)) = &mut flow {
            problem.chain.push(at, &routine.title);
        }
        flow
    }

    /// Runs `code`, which belongs to the current world and so may not select another.
    #[inline]
    fn within_world<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.control.world_in_use, true);
        let result = code(self);
        self.control.world_in_use = outer;
        result
    }

    /// Leaves regions and calls until one catches `exit`, and gives the address to go on at.
    /// The calls up to `floor` belong to the Rust code further out.
    #[inline(never)]
    fn unwind(&mut self, mut exit: Exit, mut address: usize, floor: usize) -> Flow<usize> {
        let mut losses = Losses::default();
        loop {
            let mut next = self.code.locations[address].region;
            while let Some(region) = next.map(|id| self.code.region(id)) {
                match self.leave(region.kind, region.span, exit, &mut losses) {
                    Ok(address) => return Ok(address),
                    Err(onwards) => exit = onwards,
                }
                next = region.outer;
            }
            let frame = if self.runtime.calls.frames.len() > floor {
                self.runtime.calls.frames.pop()
            } else {
                None
            };
            let Some(Frame { from, body, .. }) = frame else {
                if let Exit::Ended = exit {
                    self.warn_of_lost_value(&losses)?;
                }
                return Err(exit);
            };
            self.deactivate(body);
            address = from;
            if let Instruction::Call {
                function,
                needs_value,
                ..
            } = self.code.instructions[from]
            {
                self.leave_call(
                    function,
                    needs_value,
                    self.code.locations[from].span,
                    &mut exit,
                    &mut losses,
                );
            }
        }
    }

    fn leave_call(
        &self,
        function: FunctionId,
        needs_value: bool,
        at: Span,
        exit: &mut Exit,
        losses: &mut Losses,
    ) {
        match exit {
            Exit::Failed(problem) => problem.chain.push(
                at,
                &format!("`{}`", self.program.functions[function.index()].name),
            ),
            Exit::Ended if needs_value => losses.call = Some(at),
            Exit::Ended => {}
        }
    }

    /// Gives the address to go on at if the region catches `exit`, or else what goes on outwards.
    fn leave(
        &mut self,
        region: RegionKind,
        at: Span,
        mut exit: Exit,
        losses: &mut Losses,
    ) -> Flow<usize> {
        match (region, &mut exit) {
            (
                RegionKind::TopLevel(end)
                | RegionKind::Walk(end)
                | RegionKind::With(end)
                | RegionKind::Move(end),
                Exit::Ended,
            ) => {
                let mut warned = self.warn_of_lost_value(losses);
                if let (RegionKind::TopLevel(_), Some(cut), None) =
                    (region, losses.for_loop, losses.call)
                {
                    warned = self
                        .runtime
                        .warn(problem::cut_short(cut))
                        .map_err(Exit::Failed);
                }
                return match warned {
                    Ok(()) => Ok(self.code.address(end)),
                    Err(failure) => self.leave(region, at, failure, losses),
                };
            }
            (RegionKind::With(_), Exit::Failed(_)) => self.runtime.state.walkers.leave(),
            (RegionKind::Loop { is_for: true, .. }, Exit::Ended) => losses.for_loop = Some(at),
            (RegionKind::Loop { began, .. }, Exit::Failed(problem)) => {
                let began = *self.registers.word(began) as u64;
                if self.runtime.budget.blames(began) {
                    blame(problem, at, "this loop was still running");
                }
            }
            (
                RegionKind::Inlined {
                    function,
                    needs_value,
                },
                exit,
            ) => self.leave_call(function, needs_value, at, exit, losses),
            (RegionKind::Assert, Exit::Ended) if !self.runtime.is_searching() => {
                return Err(problem::assertion_cut_short(at).into());
            }
            _ => {}
        }
        Err(exit)
    }

    /// In a search, dropping a move is the usual thing.
    fn warn_of_lost_value(&mut self, losses: &Losses) -> Flow {
        match losses.call {
            Some(call) if !self.runtime.is_searching() => {
                Ok(self.runtime.warn(problem::lost_value(call))?)
            }
            _ => Ok(()),
        }
    }
}

/// Points an error that came of a limit at what used it up, and not at the last straw.
fn blame(problem: &mut Problem, span: Span, text: &str) {
    problem.labels = vec![Label {
        span,
        text: text.into(),
    }];
    problem.chain = Default::default();
}
