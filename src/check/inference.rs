//! The kinds that each variable and expression can have in any run. They never refuse a script;
//! they let the evaluator keep numbers, conditions and cells unboxed.

use super::builtins::Gives;
use super::tree::{Block, Body, Child, Expr, ExprKind, Statement, StatementKind, Target};
use super::{FunctionId, Program, VariableId};
use crate::syntax::ast::Arithmetic;
use crate::value::{Kinds, List, Value};
use std::collections::VecDeque;

/// Where a value comes from that an expression does not make itself.
pub(super) enum Provenance {
    Variable(VariableId),
    Result(FunctionId),
}

pub(crate) fn arithmetic_kinds(a: Kinds, operator: Arithmetic, b: Kinds) -> Kinds {
    let number = a & b & Kinds::NUMBER;
    match operator {
        Arithmetic::Add if a.contains(Kinds::LIST) && b.intersects(Kinds::COLLECTION) => {
            (a & b & Kinds::DIRECTION)
                | a.narrowed(Kinds::LIST)
                | Kinds::list_of((b - Kinds::TEXT).iterated())
        }
        Arithmetic::Add => a & b & Kinds::DIRECTION,
        Arithmetic::Subtract if b.intersects(Kinds::COLLECTION) => {
            number | a.narrowed(Kinds::COLLECTION)
        }
        Arithmetic::Multiply => a.narrowed(Kinds::DIRECTION | Kinds::LIST),
        Arithmetic::Subtract | Arithmetic::Divide | Arithmetic::Remainder => number,
    }
}

fn constant_kinds(value: &Value) -> Kinds {
    match value {
        Value::List(List::Range { .. }) => Kinds::list_of(Kinds::NUMBER),
        Value::List(list) => Kinds::list_of(list.iter().map(|item| item.kind()).collect()),
        Value::Table(table) => {
            Kinds::TABLE
                | table
                    .default()
                    .map_or(Kinds::empty(), Value::kind)
                    .as_items()
        }
        other => other.kind(),
    }
}

/// The kinds of an expression, from those of its operands.
pub(super) fn kinds_of(expr: &ExprKind, origin: &mut dyn FnMut(Provenance) -> Kinds) -> Kinds {
    let union = |exprs: &[Expr]| exprs.iter().map(Expr::kinds).collect::<Kinds>();
    match expr {
        ExprKind::Constant(value) => constant_kinds(value),
        ExprKind::Variable(variable) | ExprKind::Comprehension(_, variable) => {
            origin(Provenance::Variable(*variable))
        }
        ExprKind::VariableOr(variable, fact) => {
            origin(Provenance::Variable(*variable)) | fact.kinds()
        }
        ExprKind::Call {
            function,
            needs_value: true,
            ..
        } => origin(Provenance::Result(*function)) - Kinds::NOTHING,
        ExprKind::Call { function, .. } => origin(Provenance::Result(*function)),
        ExprKind::Fact(fact) => fact.nature().0,
        ExprKind::Field(owner, field) => field.nature(owner.kinds()).0,
        ExprKind::Builtin(builtin, arguments) => {
            match builtin.signature().map(|signature| signature.gives) {
                Some(Gives::Always(kinds)) => kinds,
                Some(Gives::Items) => union(arguments).rearranged(),
                Some(Gives::OneOf) if arguments.len() > 1 => union(arguments),
                Some(Gives::Item | Gives::OneOf) => {
                    union(&arguments[..1]).iterated() | union(&arguments[1..])
                }
                Some(Gives::Table) => Kinds::TABLE | union(arguments).as_items(),
                None => Kinds::ANY,
            }
        }
        ExprKind::Index(of, _) => of.kinds().indexed(),
        ExprKind::Slice(of, ..) => of.kinds().rearranged(),
        ExprKind::Range(..) => Kinds::list_of(Kinds::NUMBER),
        ExprKind::List(items) => Kinds::list_of(union(items)),
        ExprKind::Template(_) => Kinds::TEXT,
        ExprKind::Negate(_) | ExprKind::Count(_) => Kinds::NUMBER,
        ExprKind::Not(_) | ExprKind::Compare(..) | ExprKind::Contains(..) | ExprKind::Logic(..) => {
            Kinds::TRUTH
        }
        ExprKind::Chain(first, links) => links
            .iter()
            .fold(first.kinds(), |kinds, (operator, operand)| {
                arithmetic_kinds(kinds, *operator, operand.kinds())
            }),
        ExprKind::If(arms, otherwise) => {
            arms.iter().map(|(_, then)| then.kinds()).collect::<Kinds>() | otherwise.kinds()
        }
        ExprKind::Expect(inner, wanted) => inner.kinds().narrowed(*wanted),
        ExprKind::Invalid => Kinds::ANY,
    }
}

/// Whether each way through `block` ends in a `return`, or leaves it for good.
fn always_leaves(block: &Block) -> bool {
    block
        .statements
        .last()
        .is_some_and(|last| match &last.kind {
            StatementKind::Return(_) | StatementKind::Fail(..) | StatementKind::Stop => true,
            StatementKind::If(arms, Some(otherwise)) => {
                arms.iter().all(|(_, then)| always_leaves(then)) && always_leaves(otherwise)
            }
            _ => false,
        })
}

struct Inference<'t> {
    program: &'t mut Program,
    /// Each statement, with the result of the body that it is in.
    statements: Vec<(&'t Statement, VariableId)>,
    /// For each variable from `first` on, the statements that read it.
    readers: Vec<Vec<usize>>,
    first: usize,
    pending: VecDeque<usize>,
    is_pending: Vec<bool>,
    /// The statement at hand, if it is met for the first time.
    new: Option<usize>,
}

/// Widens the kinds of the variables from `first` on until every assignment fits.
pub(super) fn infer(program: &mut Program, bodies: &[Body], first: usize) {
    let readers = vec![Vec::new(); program.variables.len() - first];
    let mut inference = Inference {
        program,
        statements: Vec::new(),
        readers,
        first,
        pending: VecDeque::new(),
        is_pending: Vec::new(),
        new: None,
    };
    for body in bodies {
        if !always_leaves(&body.block) {
            inference.widen(body.result, Kinds::NOTHING);
        }
        inference.gather(Child::Block(&body.block), body.result);
    }
    inference.is_pending = vec![false; inference.statements.len()];
    for statement in 0..inference.statements.len() {
        inference.new = Some(statement);
        inference.statement(statement);
    }
    inference.new = None;
    while let Some(statement) = inference.pending.pop_front() {
        inference.is_pending[statement] = false;
        inference.statement(statement);
    }
}

impl<'t> Inference<'t> {
    fn gather(&mut self, node: Child<'t>, result: VariableId) {
        match node {
            Child::Expr(expr) => expr
                .kind
                .children()
                .into_iter()
                .for_each(|child| self.gather(child, result)),
            Child::Block(block) => {
                for statement in &block.statements {
                    self.statements.push((statement, result));
                    statement
                        .children()
                        .into_iter()
                        .for_each(|child| self.gather(child, result));
                }
            }
        }
    }

    fn widen(&mut self, variable: VariableId, kinds: Kinds) {
        let known = &mut self.program.variables[variable.index()].kinds;
        if known.contains(kinds) {
            return;
        }
        *known |= kinds;
        let readers = variable
            .index()
            .checked_sub(self.first)
            .map_or(&[][..], |own| &self.readers[own]);
        for &reader in readers {
            if !std::mem::replace(&mut self.is_pending[reader], true) {
                self.pending.push_back(reader);
            }
        }
    }

    fn read(&mut self, variable: VariableId) -> Kinds {
        if let (Some(statement), Some(own)) = (self.new, variable.index().checked_sub(self.first)) {
            self.readers[own].push(statement);
        }
        self.program.variables[variable.index()].kinds
    }

    fn statement(&mut self, number: usize) {
        let (statement, result) = self.statements[number];
        self.operands(statement.children());
        match &statement.kind {
            StatementKind::For(Some(variable), items, _) => {
                self.widen(*variable, items.kinds().iterated())
            }
            StatementKind::Unpack(whole, variables) => {
                for &variable in variables {
                    self.widen(variable, whole.kinds().iterated());
                }
            }
            StatementKind::Return(value) => {
                self.widen(result, value.as_deref().map_or(Kinds::NOTHING, Expr::kinds))
            }
            StatementKind::Assign(target, operator, value) => match (&**target, operator) {
                (Target::Variable(variable), None) => self.widen(*variable, value.kinds()),
                (Target::Variable(variable), Some(operator)) => {
                    let old = self.read(*variable);
                    self.widen(*variable, arithmetic_kinds(old, *operator, value.kinds()));
                }
                // Of deeper items nothing is known, and an operator keeps the kind of its left
                // side.
                (Target::Item(whole, path), None)
                    if let (Some(variable), 1) = (whole.variable(), path.len()) =>
                {
                    self.widen(variable, value.kinds().as_items());
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn operands(&mut self, children: Vec<Child>) {
        for child in children {
            if let Child::Expr(expr) = child {
                self.expression(expr);
            }
        }
    }

    fn expression(&mut self, expr: &Expr) {
        self.operands(expr.kind.children());
        let kinds = match &expr.kind {
            ExprKind::Constant(_) => return,
            ExprKind::VariableOr(variable, _)
                if !self.program.variables[variable.index()].may_be_unset =>
            {
                self.read(*variable)
            }
            other => kinds_of(other, &mut |origin| match origin {
                Provenance::Variable(variable) => self.read(variable),
                Provenance::Result(function) => match self.program.sole_body(function) {
                    Some(body) => self.read(self.program.bodies[body.index()].result),
                    None => Kinds::all(),
                },
            }),
        };
        expr.kinds.set(kinds);
        if let ExprKind::Call {
            function,
            arguments,
            ..
        } = &expr.kind
            && let Some(body) = self.program.sole_body(*function)
        {
            for (parameter, argument) in self.program.bodies[body.index()]
                .parameters
                .clone()
                .into_iter()
                .zip(arguments)
            {
                self.widen(parameter, argument.kinds());
            }
        }
    }
}
