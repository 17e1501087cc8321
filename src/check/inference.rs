//! The kinds that each variable and expression can have in any run. They never refuse a script;
//! they let the evaluator keep numbers, conditions and cells unboxed.

use super::builtins::Gives;
use super::shape::Shape;
use super::tree::{Block, Body, Child, Expr, ExprKind, Statement, StatementKind, Target};
use super::{FunctionId, Program, VariableId};
use crate::syntax::ast::Arithmetic;
use crate::value::{TypeSet, Value};
use std::collections::VecDeque;

/// Where a value comes from that an expression does not make itself.
enum Provenance {
    Variable(VariableId),
    Result(FunctionId),
}

fn arithmetic_shape(a: &Shape, operator: Arithmetic, b: &Shape) -> Shape {
    let alike = |kinds| a.narrowed(b.own() & kinds);
    let is_collection = b.own().intersects(TypeSet::COLLECTION);
    let list = || a.narrowed(TypeSet::LIST).rearranged();
    match operator {
        Arithmetic::Add if a.own().contains(TypeSet::LIST) && is_collection => {
            let more = b.narrowed(TypeSet::COLLECTION).rearranged();
            alike(TypeSet::DIRECTION).or(&list()).or(&more)
        }
        Arithmetic::Add => alike(TypeSet::DIRECTION),
        Arithmetic::Subtract if is_collection => alike(TypeSet::INT)
            .or(&list())
            .or(&a.narrowed(TypeSet::TABLE)),
        Arithmetic::Multiply => a.narrowed(TypeSet::DIRECTION).or(&list()),
        Arithmetic::Subtract | Arithmetic::Divide | Arithmetic::Remainder => alike(TypeSet::INT),
    }
}

pub(crate) fn arithmetic_kinds(a: TypeSet, operator: Arithmetic, b: TypeSet) -> TypeSet {
    arithmetic_shape(&a.into(), operator, &b.into()).kinds()
}

fn known_place(index: &Expr) -> Option<usize> {
    match index.constant()? {
        &Value::Int(place) => place.try_into().ok(),
        _ => None,
    }
}

fn operands<'t>(children: Vec<Child<'t>>) -> impl Iterator<Item = &'t Expr> {
    children.into_iter().filter_map(|child| match child {
        Child::Expr(expr) => Some(expr),
        Child::Block(_) => None,
    })
}

/// The kinds of an expression by what it shows itself, with each variable and call taken for anything.
pub(super) fn evident_kinds(expr: &ExprKind) -> TypeSet {
    let operands = operands(expr.children()).map(|operand| operand.kinds().into());
    shape_of(expr, operands.collect(), &mut |_| TypeSet::ANY.into()).kinds()
}

/// The shape of an expression, from those of its `operands`.
fn shape_of(
    expr: &ExprKind,
    operands: Vec<Shape>,
    origin: &mut dyn FnMut(Provenance) -> Shape,
) -> Shape {
    let all_from = |first: usize| operands.iter().skip(first).cloned().collect::<Shape>();
    match expr {
        ExprKind::Constant(value) => Shape::of_constant(value),
        ExprKind::Variable(variable) | ExprKind::Comprehension(_, variable) => {
            origin(Provenance::Variable(*variable))
        }
        ExprKind::VariableOr(variable, _) => {
            origin(Provenance::Variable(*variable)).or(&operands[0])
        }
        ExprKind::Call(call) if call.needs_value => {
            origin(Provenance::Result(call.function)).narrowed(TypeSet::ANY)
        }
        ExprKind::Call(call) => origin(Provenance::Result(call.function)),
        ExprKind::Fact(fact) => fact.nature().0.into(),
        ExprKind::Field(_, field) => field.nature(operands[0].own()).0.into(),
        ExprKind::Builtin(builtin, _) => match builtin.signature().map(|it| it.gives) {
            Some(Gives::Always(kinds)) => kinds.into(),
            Some(Gives::Items) => operands[0].rearranged(),
            Some(Gives::Pieces) => Shape::list_of(operands[0].rearranged()),
            Some(Gives::OneOf) if operands.len() > 1 => all_from(0),
            Some(Gives::Item | Gives::OneOf) => operands[0].iterated(None).or(&all_from(1)),
            Some(Gives::Table) => Shape::table_of(all_from(0)),
            None => TypeSet::ANY.into(),
        },
        ExprKind::Index(_, index) => operands[0].indexed(known_place(index)),
        ExprKind::Slice(..) => operands[0].rearranged(),
        ExprKind::Range(..) => TypeSet::list_of(TypeSet::INT).into(),
        ExprKind::List(_) => Shape::of_parts(operands),
        ExprKind::Template(_) => TypeSet::STRING.into(),
        ExprKind::Negate(_) | ExprKind::Count(_) => TypeSet::INT.into(),
        ExprKind::Not(_) | ExprKind::Compare(..) | ExprKind::Contains(..) | ExprKind::Logic(..) => {
            TypeSet::BOOL.into()
        }
        ExprKind::Chain(_, links) => {
            let links = links.iter().zip(&operands[1..]);
            links.fold(operands[0].clone(), |sum, ((operator, _), b)| {
                arithmetic_shape(&sum, *operator, b)
            })
        }
        // Each test is followed by its value, and then comes that of the `else`.
        ExprKind::If(..) => operands
            .chunks(2)
            .filter_map(|arm| arm.last().cloned())
            .collect(),
        ExprKind::Expect(_, wanted) => operands[0].narrowed(*wanted),
        ExprKind::Invalid => TypeSet::ANY.into(),
    }
}

/// What `whole` also is after an assignment to its item at `path`, whose indexes have these shapes.
fn after_store(
    whole: &Shape,
    path: &[Expr],
    keys: &[Shape],
    new: &dyn Fn(&Shape) -> Shape,
) -> Shape {
    let ([index, path @ ..], [key, keys @ ..]) = (path, keys) else {
        return new(whole);
    };
    let place = known_place(index);
    whole.given(
        key.clone(),
        place,
        after_store(&whole.indexed(place), path, keys, new),
    )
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
    /// For each variable from `first` on, its shape and the statements that read it.
    shapes: Vec<Shape>,
    readers: Vec<Vec<usize>>,
    first: usize,
    pending: VecDeque<usize>,
    is_pending: Vec<bool>,
    /// The statement at hand, if it is met for the first time.
    new: Option<usize>,
}

/// Widens the kinds of the variables from `first` on until every assignment fits.
pub(super) fn infer(program: &mut Program, bodies: &[Body], first: usize) {
    let variables = &program.variables[first..];
    let mut inference = Inference {
        shapes: variables.iter().map(|it| it.kinds.into()).collect(),
        readers: vec![Vec::new(); variables.len()],
        program,
        statements: Vec::new(),
        first,
        pending: VecDeque::new(),
        is_pending: Vec::new(),
        new: None,
    };
    for body in bodies {
        if !always_leaves(&body.block) {
            inference.widen(body.result, &TypeSet::NOTHING.into());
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

    /// A variable of earlier code can be anything already.
    fn widen(&mut self, variable: VariableId, more: &Shape) {
        let Some(own) = variable.index().checked_sub(self.first) else {
            return;
        };
        let wider = self.shapes[own].or(&more.bounded());
        if wider == self.shapes[own] {
            return;
        }
        self.program.variables[variable.index()].kinds = wider.kinds();
        self.shapes[own] = wider;
        for &reader in &self.readers[own] {
            if !std::mem::replace(&mut self.is_pending[reader], true) {
                self.pending.push_back(reader);
            }
        }
    }

    fn read(&mut self, variable: VariableId) -> Shape {
        let Some(own) = variable.index().checked_sub(self.first) else {
            return self.program.variables[variable.index()].kinds.into();
        };
        self.readers[own].extend(self.new);
        self.shapes[own].clone()
    }

    fn statement(&mut self, number: usize) {
        let (statement, result) = self.statements[number];
        match (&statement.kind, &self.operands(statement.children())[..]) {
            (StatementKind::For(Some(variable), ..), [items]) => {
                self.widen(*variable, &items.iterated(None))
            }
            (StatementKind::Unpack(_, variables), [whole]) => {
                for (place, &variable) in variables.iter().enumerate() {
                    self.widen(variable, &whole.iterated(Some(place)));
                }
            }
            (StatementKind::Return(_), [value]) => self.widen(result, value),
            (StatementKind::Return(_), []) => self.widen(result, &TypeSet::NOTHING.into()),
            (StatementKind::Assign(target, operator, _), [keys @ .., value]) => {
                let (variable, path) = match &**target {
                    &Target::Variable(variable) => (Some(variable), &[][..]),
                    Target::Item(whole, path) => (whole.variable(), &path[..]),
                    Target::Field(..) => return,
                };
                let new = |old: &Shape| match operator {
                    Some(operator) => arithmetic_shape(old, *operator, value),
                    None => value.clone(),
                };
                if let Some(variable) = variable {
                    let is_replaced = operator.is_none() && path.is_empty();
                    let old = if is_replaced {
                        Shape::default()
                    } else {
                        self.read(variable)
                    };
                    self.widen(variable, &after_store(&old, path, keys, &new));
                }
            }
            _ => {}
        }
    }

    fn operands(&mut self, children: Vec<Child>) -> Vec<Shape> {
        operands(children)
            .map(|expr| self.expression(expr))
            .collect()
    }

    fn expression(&mut self, expr: &Expr) -> Shape {
        let operands = self.operands(expr.kind.children());
        if let ExprKind::Call(call) = &expr.kind
            && let Some(body) = self.program.sole_body(call.function)
        {
            let parameters = self.program.bodies[body.index()].parameters.clone();
            for (parameter, argument) in parameters.into_iter().zip(&operands) {
                self.widen(parameter, argument);
            }
        }
        let shape = match expr.kind {
            ExprKind::VariableOr(id, _) if !self.program.variables[id.index()].may_be_unset => {
                self.read(id)
            }
            _ => shape_of(&expr.kind, operands, &mut |origin| match origin {
                Provenance::Variable(variable) => self.read(variable),
                Provenance::Result(function) => match self.program.sole_body(function) {
                    Some(body) => self.read(self.program.bodies[body.index()].result),
                    None => TypeSet::all().into(),
                },
            }),
        };
        expr.kinds.set(shape.kinds());
        shape
    }
}
