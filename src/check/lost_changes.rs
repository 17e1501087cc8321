//! The `lost-change` lint. Lists and tables are values, so two kinds of change have no effect: a
//! change to a copy that is never read, and an append to a list while a `for` iterates over it.

use super::tree::{Block, Body, Child, Expr, ExprKind, Statement, StatementKind, Target};
use super::{Program, Storage, VariableId, problem};
use crate::report::diagnostic::{Diagnostics, Problem};
use crate::report::source::Span;
use crate::syntax::ast::Arithmetic;
use crate::value::TypeSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// A counter of statements and reads, in execution order.
type Time = usize;

/// How a local variable got its copy.
#[derive(Clone, Copy)]
enum CopySource {
    Argument,
    /// From a `for`, or from destructuring a list.
    Item,
    Assigned,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    copied: Option<CopySource>,
    /// When the whole variable was last assigned, and when it was last read.
    bound: Time,
    read: Time,
}

/// A `for` that iterates over a variable.
struct ActiveLoop {
    variable: VariableId,
    /// The nesting depth of its body.
    depth: usize,
    start: Time,
    items: Span,
}

/// An append to the list that a `for` iterates over.
struct Append {
    time: Time,
    at: Span,
    /// When the `for` started.
    start: Time,
    items: Span,
    /// Whether only some iterations append, as with a queue. Otherwise a loop that did visit the
    /// new items would never end.
    is_conditional: bool,
}

#[derive(Default)]
struct Tracker {
    now: Time,
    depth: usize,
    uses: FxHashMap<VariableId, Uses>,
    /// The variable of each read so far.
    reads: Vec<VariableId>,
    /// The first change to each copy since it was last read.
    unread: FxHashMap<VariableId, (Time, Span, CopySource)>,
    loops: Vec<ActiveLoop>,
    appends: FxHashMap<VariableId, Append>,
    /// The time of the last `break`, `continue` or `return`.
    last_exit: Time,
}

pub(super) fn warn(program: &Program, bodies: &[Body], warnings: &mut Diagnostics) {
    let shared = program.globals_of_functions();
    for body in bodies {
        for problem in lost_in(body, program, &shared) {
            warnings.report(|| problem);
        }
    }
}

/// The warnings for one body, in execution order. Functions may read the `shared` variables.
fn lost_in(body: &Body, program: &Program, shared: &FxHashSet<VariableId>) -> Vec<Problem> {
    let mut tracker = Tracker::default();
    for &parameter in &body.parameters {
        tracker.bind(parameter, Some(CopySource::Argument));
    }
    tracker.block(&body.block);
    let mut lost: Vec<(Time, Problem)> = Vec::new();
    for (id, (time, at, copied)) in tracker.unread {
        let variable = &program.variables[id.index()];
        if variable.storage == Storage::Local && !variable.name.starts_with('_') {
            let problem = match copied {
                CopySource::Argument => problem::lost_in_argument(at, &variable.name),
                CopySource::Item => problem::lost_in_item(at, &variable.name),
                CopySource::Assigned => problem::lost_in_copy(at, &variable.name),
            };
            lost.push((time, problem));
        }
    }
    for (id, append) in tracker.appends {
        let variable = &program.variables[id.index()];
        let is_shared = variable.storage == Storage::Global && shared.contains(&id);
        if append.is_conditional || !is_shared && tracker.uses[&id].read <= append.start {
            let problem = problem::lost_to_loop(append.at, &variable.name);
            lost.push((
                append.time,
                problem.with_label(append.items, "the loop iterates over the original list"),
            ));
        }
    }
    lost.sort_by_key(|&(time, _)| time);
    lost.into_iter().map(|(_, problem)| problem).collect()
}

/// Whether `value` is a variable or an item of one.
fn is_variable_or_item(value: &Expr) -> bool {
    match &value.without_type_check().kind {
        ExprKind::Variable(_) => true,
        ExprKind::Index(of, _) => is_variable_or_item(of),
        _ => false,
    }
}

/// Whether `value` has the form `variable + …`.
fn is_sum_of(variable: VariableId, value: &Expr) -> bool {
    matches!(&value.kind, ExprKind::Chain(first, links)
        if first.variable() == Some(variable) && links[0].0 == Arithmetic::Add)
}

impl Tracker {
    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    fn bind(&mut self, variable: VariableId, copied: Option<CopySource>) {
        let bound = self.tick();
        let uses = self.uses.entry(variable).or_default();
        (uses.copied, uses.bound) = (copied, bound);
    }

    fn change(&mut self, variable: VariableId, at: Span) {
        let time = self.tick();
        if let Some(copied) = self.uses.get(&variable).and_then(|uses| uses.copied) {
            self.unread.entry(variable).or_insert((time, at, copied));
        }
    }

    fn record_append(&mut self, variable: VariableId, at: Span) {
        let time = self.tick();
        if let Some(active) = self.loops.iter().rfind(|it| it.variable == variable) {
            self.appends.entry(variable).or_insert(Append {
                time,
                at,
                start: active.start,
                items: active.items,
                is_conditional: self.depth > active.depth,
            });
        }
    }

    fn children(&mut self, children: Vec<Child>) {
        for child in children {
            match child {
                Child::Expr(expr) => self.expression(expr),
                Child::Block(block) => self.block(block),
            }
        }
    }

    fn expression(&mut self, expr: &Expr) {
        if let ExprKind::Variable(variable) = expr.kind {
            self.uses.entry(variable).or_default().read = self.tick();
            self.reads.push(variable);
            self.unread.remove(&variable);
        }
        self.children(expr.kind.children());
    }

    fn block(&mut self, block: &Block) {
        self.depth += 1;
        block.statements.iter().for_each(|it| self.statement(it));
        self.depth -= 1;
    }

    /// Visits a loop body. A later iteration reads what an earlier one changed, unless the variable
    /// is assigned again first.
    fn loop_body(&mut self, iteration: impl FnOnce(&mut Self)) -> Time {
        let (start, earlier_reads) = (self.tick(), self.reads.len());
        iteration(self);
        for id in &self.reads[earlier_reads..] {
            if self.uses[id].bound > start {
                continue;
            }
            self.unread.remove(id);
            // So a `for` inside this loop does reach the appended items, in the next iteration.
            if self.appends.get(id).is_some_and(|it| it.start >= start) {
                self.appends.remove(id);
            }
        }
        start
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Assign(target, operator, value) => {
                self.assignment(statement, target, *operator, value)
            }
            StatementKind::Unpack(whole, variables) => {
                self.expression(whole);
                variables
                    .iter()
                    .for_each(|&it| self.bind(it, Some(CopySource::Item)));
            }
            StatementKind::For(variable, items, body) => self.for_loop(*variable, items, body),
            StatementKind::Repeat(count, body) => {
                self.expression(count);
                self.loop_body(|this| this.block(body));
            }
            StatementKind::While(..) | StatementKind::Explore(_) => {
                _ = self.loop_body(|this| this.children(statement.children()))
            }
            StatementKind::Break | StatementKind::Continue | StatementKind::Return(_) => {
                self.children(statement.children());
                self.last_exit = self.tick();
            }
            _ => self.children(statement.children()),
        }
    }

    fn for_loop(&mut self, variable: Option<VariableId>, items: &Expr, body: &Block) {
        self.expression(items);
        let outer = self.loops.len();
        self.loops
            .extend(items.variable().map(|variable| ActiveLoop {
                variable,
                depth: self.depth + 1,
                start: self.now,
                items: items.span,
            }));
        let start = self.loop_body(|this| {
            variable
                .into_iter()
                .for_each(|it| this.bind(it, Some(CopySource::Item)));
            this.block(body);
        });
        self.loops.truncate(outer);
        if let Some(append) = items.variable().and_then(|it| self.appends.get_mut(&it)) {
            append.is_conditional |= self.last_exit > start;
        }
    }

    fn assignment(
        &mut self,
        statement: &Statement,
        target: &Target,
        operator: Option<Arithmetic>,
        value: &Expr,
    ) {
        let is_list = value.types().outer() == TypeSet::LIST;
        match (target, operator) {
            (Target::Field(..), _) => self.children(statement.children()),
            (Target::Item(whole, path), _) => {
                path.iter()
                    .chain([value])
                    .for_each(|it| self.expression(it));
                whole
                    .variable()
                    .into_iter()
                    .for_each(|it| self.change(it, statement.span));
            }
            (&Target::Variable(variable), _) => {
                self.expression(value);
                if is_list && (operator == Some(Arithmetic::Add) || is_sum_of(variable, value)) {
                    self.record_append(variable, statement.span);
                }
                match operator {
                    Some(_) if is_list => self.change(variable, statement.span),
                    None if !is_sum_of(variable, value) => self.bind(
                        variable,
                        is_variable_or_item(value).then_some(CopySource::Assigned),
                    ),
                    _ => {}
                }
            }
        }
    }
}
