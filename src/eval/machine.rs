//! The state that compiled code runs on, and how that code is entered and left.

use super::budget::Budget;
use super::fast::Probe;
use super::footprint::{Effects, Footprint, LoopFootprint};
use super::names::Names;
use super::paint::{Marks, Walls};
use super::pose::Links;
use super::problem;
use super::select::Built;
use super::stage::Stage;
use super::text::Text;
use super::value::{Epoch, Value};
use super::walk::Walk;
use super::{Host, Options};
use crate::report::diagnostic::{Problem, grouped};
use crate::report::source::{Anchor, Source, Sources, Span};
use std::rc::Rc;

const MOST_DEPTH: usize = 100_000;
/// So many calls fit on the native stack, however deeply their bodies are nested.
const SURE_DEPTH: usize = 64;
/// Enough native stack for one more body at the deepest nesting.
const STACK_MARGIN: usize = 2 << 20;

/// Why code is left early. What goes with it waits in the machine, so that results fit in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(crate) enum Exit {
    Break,
    Return,
    /// `stop`, or a move of a walk that has ended.
    Ended,
    Failed,
}

pub(crate) type Flow<T = ()> = Result<T, Exit>;
pub(crate) type Op<T = ()> = Box<dyn Fn(&mut Machine) -> Flow<T>>;

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot {
    pub index: u32,
    pub local: bool,
}

impl Slot {
    pub fn is_local_from(self, first: usize) -> bool {
        self.local && self.index as usize >= first
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FunctionId(pub usize);

/// The code of a function, a key, a rule or an answer.
pub(crate) struct Body {
    /// How a chain of calls names it.
    pub title: String,
    pub code: Op,
    pub locals: usize,
    pub footprint: Footprint,
}

pub(crate) struct Function {
    pub parameters: usize,
    pub body: Body,
}

/// All that a script can change. Undoing is putting back a clone of it.
#[derive(Clone)]
pub(crate) struct State {
    pub walk: Walk,
    pub marks: Marks,
    pub walls: Walls,
    pub stage: Rc<Stage>,
    pub epoch: Epoch,
    /// The top-level variables, then a frame of locals for each call.
    pub stack: Vec<Value>,
    pub functions: Vec<Option<Rc<Function>>>,
    pub names: Rc<Names>,
}

pub(crate) struct Machine {
    pub state: State,
    pub(super) links: Links,
    pub budget: Budget,
    pub(super) frame: usize,
    depth: usize,
    pub(super) returned: Value,
    pub(super) error: Option<Problem>,
    /// The `for` that an [`Exit::Ended`] on its way out has cut short.
    pub(super) cut_short: Option<Span>,
    pub(super) rules_off: bool,
    /// A key, a rule or a setting is running, which needs its world to stay.
    pub(super) world_in_use: bool,
    /// What the scripts so far can read.
    pub(super) needs: Effects,
    /// Changes whenever a function or the world is bound anew.
    pub(super) bindings: u64,
    pub(super) built: Vec<Built>,
    pub(super) probe: Probe,
    /// Of the loop that a long `forward n` is.
    pub(super) long_moves: Rc<LoopFootprint>,
    pub(super) input: Option<Text>,
    pub options: Options,
    pub sources: Sources,
    pub(super) host: Rc<dyn Host>,
}

impl Machine {
    pub(super) fn new(host: Rc<dyn Host>, options: Options, stage: Rc<Stage>) -> Machine {
        let (walk, marks, walls, epoch, stack, functions, names) = Default::default();
        Machine {
            links: stage.links(),
            state: State { walk, marks, walls, stage, epoch, stack, functions, names },
            budget: Budget::default(),
            frame: 0,
            depth: 0,
            returned: Value::Unset,
            error: None,
            cut_short: None,
            rules_off: false,
            world_in_use: false,
            needs: options.needs(),
            bindings: 0,
            built: Vec::new(),
            probe: Probe::default(),
            long_moves: Rc::new(LoopFootprint::new(Effects::MOVE.into())),
            input: None,
            options,
            sources: Sources::default(),
            host,
        }
    }

    #[cold]
    pub(super) fn fail(&mut self, problem: Problem) -> Exit {
        self.error = Some(problem);
        Exit::Failed
    }

    pub(super) fn warn(&mut self, warning: Problem) -> Flow {
        self.host.warn(warning.into(), &self.sources).map_err(|problem| self.fail(problem))
    }

    /// Fails with a `problem` of `text`, which the code `at` was given. If the text was cut from
    /// the input or from another line, both places are shown.
    #[cold]
    pub(super) fn fail_in(&mut self, text: &Text, at: Span, problem: impl FnOnce(Span) -> Problem) -> Exit {
        self.fail(match text.span() {
            Some(span) if at.holds(span) => problem(span),
            Some(span) => problem(span).also(at, "read here"),
            None => problem(at),
        })
    }

    /// Adds a frame to the chain of the error on its way out, if `exit` is one.
    #[cold]
    pub(super) fn through(&mut self, exit: Exit, at: Span, title: &str) -> Exit {
        if let Some(error) = self.error.as_mut().filter(|_| exit == Exit::Failed) {
            error.chain.push(at, title);
        }
        exit
    }

    #[inline(always)]
    pub(super) fn variable(&mut self, slot: Slot) -> &mut Value {
        let frame = if slot.local { self.frame } else { 0 };
        &mut self.state.stack[frame + slot.index as usize]
    }

    #[inline(always)]
    pub(super) fn peek(&self, slot: Slot) -> Option<&Value> {
        self.state.stack.get(if slot.local { self.frame } else { 0 } + slot.index as usize)
    }

    #[inline]
    pub(super) fn function(&self, id: FunctionId) -> Option<&Rc<Function>> {
        self.state.functions.get(id.0)?.as_ref()
    }

    pub(super) fn bind(&mut self, id: FunctionId, function: &Rc<Function>) {
        if self.function(id).is_none_or(|bound| !Rc::ptr_eq(bound, function)) {
            self.state.functions.resize(self.state.functions.len().max(id.0 + 1), None);
            self.state.functions[id.0] = Some(function.clone());
            self.bindings += 1;
            self.built.clear();
        }
    }

    /// Runs `body`, whose arguments are on the stack from `frame` on.
    #[inline(always)]
    pub(super) fn call(&mut self, body: &Body, frame: usize, at: Span) -> Flow<Value> {
        self.spend(at)?;
        let is_cramped = || stacker::remaining_stack().is_some_and(|left| left < STACK_MARGIN);
        if self.depth >= SURE_DEPTH && (self.depth == MOST_DEPTH || is_cramped()) {
            return Err(self.fail(problem::too_deep(at, grouped(self.depth as u64))));
        }
        if frame + body.locals > self.state.stack.len() {
            self.reserve(body.locals * size_of::<Value>(), at)?;
            self.state.stack.resize(frame + body.locals, Value::Unset);
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        self.depth += 1;
        let flow = (body.code)(self);
        self.depth -= 1;
        self.frame = outer;
        self.state.stack.truncate(frame);
        match flow {
            Ok(()) => Ok(Value::Unset),
            Err(Exit::Return) => Ok(match std::mem::take(&mut self.returned) {
                // By its fields, as in `Value::set`.
                Value::Number(number) => Value::Number(number),
                value => value,
            }),
            Err(exit) => Err(self.through(exit, at, &body.title)),
        }
    }

    /// Runs `code` as far as the walk lasts.
    #[inline]
    pub(super) fn until_ended(&mut self, code: impl FnOnce(&mut Machine) -> Flow) -> Flow {
        let height = self.state.stack.len();
        match code(self) {
            Err(Exit::Ended) => {
                self.cut_short = None;
                self.state.stack.truncate(height);
                Ok(())
            }
            flow => flow,
        }
    }

    /// Runs `code`, which belongs to the current world and so may not select another.
    #[inline]
    pub(super) fn within_world<T>(&mut self, code: impl FnOnce(&mut Machine) -> Flow<T>) -> Flow<T> {
        let outer = std::mem::replace(&mut self.world_in_use, true);
        let flow = code(self);
        self.world_in_use = outer;
        flow
    }

    /// Runs a key or a rule.
    pub(super) fn react(&mut self, body: &Body, at: Span) -> Flow {
        self.within_world(|m| m.until_ended(|m| m.call(body, m.state.stack.len(), at).map(drop)))
    }

    pub(super) fn input(&mut self, at: Span) -> Flow<Text> {
        if let Some(input) = &self.input {
            return Ok(input.clone());
        }
        let read = self.host.input(&mut self.sources);
        let (name, text) = read.map_err(|problem| self.fail(problem.also(at, "read here")))?;
        let text = Text::anchored(text, self.sources.next_id(), &[Anchor::default()]);
        self.sources.add(Source::new(&name, Rc::new(text.clone())));
        Ok(self.input.insert(text).clone())
    }
}
