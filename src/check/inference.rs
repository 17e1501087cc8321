//! Type inference: finds the types that each variable and expression can have in any run.
//!
//! It never rejects a script. Its purpose is to let the code generator keep integers, booleans and
//! cells unboxed. It is a worklist algorithm that widens the type of each variable until nothing
//! changes.

use super::builtins::{Fact, ResultType};
use super::inferred_type::InferredType;
use super::tree::{Block, Body, Child, Expr, ExprKind, Statement, StatementKind, Target};
use super::{FunctionId, Program, VariableId};
use crate::report::source::Span;
use crate::syntax::ast::Arithmetic;
use crate::value::{TypeSet, Value};
use std::cell::Cell;
use std::collections::VecDeque;

/// A source of values that is outside the expression itself.
enum ValueSource {
    Variable(VariableId),
    Result(FunctionId),
}

fn arithmetic_type(a: &InferredType, operator: Arithmetic, b: &InferredType) -> InferredType {
    let alike = |types| a.narrow_to(b.outer() & types);
    let is_collection = b.outer().intersects(TypeSet::COLLECTION);
    let list = || a.narrow_to(TypeSet::LIST).rearranged();
    match operator {
        Arithmetic::Add if a.outer().contains(TypeSet::LIST) && is_collection => {
            let more = b.narrow_to(TypeSet::COLLECTION).rearranged();
            alike(TypeSet::INT_OR_STRING).union(&list()).union(&more)
        }
        Arithmetic::Add => alike(TypeSet::INT_OR_STRING),
        Arithmetic::Subtract if is_collection => alike(TypeSet::INT)
            .union(&list())
            .union(&a.narrow_to(TypeSet::TABLE)),
        Arithmetic::Multiply => a.narrow_to(TypeSet::INT_OR_STRING).union(&list()),
        Arithmetic::Subtract | Arithmetic::Divide | Arithmetic::Remainder => alike(TypeSet::INT),
    }
}

pub(crate) fn arithmetic_types(a: TypeSet, operator: Arithmetic, b: TypeSet) -> TypeSet {
    arithmetic_type(&a.into(), operator, &b.into()).types()
}

fn constant_index(index: &Expr) -> Option<usize> {
    match index.constant()? {
        &Value::Int(position) => position.try_into().ok(),
        _ => None,
    }
}

fn operands<'t>(children: Vec<Child<'t>>) -> impl Iterator<Item = &'t Expr> {
    children.into_iter().filter_map(|child| match child {
        Child::Expr(expr) => Some(expr),
        Child::Block(_) => None,
    })
}

impl Expr {
    /// Creates a node with its apparent types, which [`infer`] later narrows.
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        let runs_code = match &kind {
            ExprKind::Call(_) | ExprKind::Fact(Fact::Answer) => true,
            ExprKind::Field(_, field) if field.of_walker == Some(Fact::Answer) => true,
            ExprKind::Builtin(builtin, _) if builtin.runs_code() => true,
            other => other.children().into_iter().any(Child::runs_code),
        };
        let types = Cell::new(apparent_types(&kind));
        Expr {
            kind,
            span,
            types,
            runs_code,
        }
    }
}

/// The types of an expression without inference: every variable and call is assumed to have any
/// type.
fn apparent_types(expr: &ExprKind) -> TypeSet {
    let operands = operands(expr.children()).map(|operand| operand.types().into());
    type_of(expr, operands.collect(), &mut |_| TypeSet::ANY.into()).types()
}

/// The type of an expression, given the types of its `operands`.
fn type_of(
    expr: &ExprKind,
    operands: Vec<InferredType>,
    source_type: &mut dyn FnMut(ValueSource) -> InferredType,
) -> InferredType {
    let all_from = |first: usize| {
        operands
            .iter()
            .skip(first)
            .cloned()
            .collect::<InferredType>()
    };
    match expr {
        ExprKind::Constant(value) => InferredType::of_constant(value),
        ExprKind::Variable(variable) | ExprKind::Comprehension(_, variable) => {
            source_type(ValueSource::Variable(*variable))
        }
        ExprKind::VariableOr(variable, _) => {
            source_type(ValueSource::Variable(*variable)).union(&operands[0])
        }
        ExprKind::Call(call) if call.needs_value => {
            source_type(ValueSource::Result(call.function)).narrow_to(TypeSet::ANY)
        }
        ExprKind::Call(call) => source_type(ValueSource::Result(call.function)),
        ExprKind::Fact(fact) => fact.type_and_effects().0.into(),
        ExprKind::Field(_, field) => field.type_and_effects(operands[0].outer()).0.into(),
        ExprKind::Builtin(builtin, _) => match builtin.signature().map(|it| it.result_type) {
            Some(ResultType::Fixed(types)) => types.into(),
            Some(ResultType::ItemsOfArgument) => operands[0].rearranged(),
            Some(ResultType::ListOfSlices) => InferredType::list_of(operands[0].rearranged()),
            Some(ResultType::OneOfArguments) if operands.len() > 1 => all_from(0),
            Some(ResultType::ItemOrDefault | ResultType::OneOfArguments) => {
                operands[0].iterated(None).union(&all_from(1))
            }
            Some(ResultType::IntOrItem) => {
                let integer = operands[0].narrow_to(TypeSet::INT);
                operands[0].iterated(None).union(&integer)
            }
            Some(ResultType::Table) => InferredType::table_of(all_from(0)),
            Some(ResultType::Counts) => {
                let (table, count) = (TypeSet::TABLE.into(), TypeSet::INT.into());
                InferredType::with_item(&table, operands[0].iterated(None), None, count)
            }
            None => TypeSet::ANY.into(),
        },
        ExprKind::Index(_, index) => operands[0].indexed(constant_index(index)),
        ExprKind::Slice(..) => operands[0].rearranged(),
        ExprKind::Range(..) => TypeSet::list_of(TypeSet::INT).into(),
        ExprKind::List(_) => InferredType::of_items(operands),
        ExprKind::Interpolated(_) => TypeSet::STRING.into(),
        ExprKind::Negate(_) | ExprKind::BoolToInt(_) => TypeSet::INT.into(),
        ExprKind::Not(_) | ExprKind::Compare(..) | ExprKind::Contains(..) | ExprKind::Logic(..) => {
            TypeSet::BOOL.into()
        }
        ExprKind::Chain(_, links) => {
            let links = links.iter().zip(&operands[1..]);
            links.fold(operands[0].clone(), |sum, ((operator, _), b)| {
                arithmetic_type(&sum, *operator, b)
            })
        }
        // The operands are each test followed by its value, and then the value of the `else`.
        ExprKind::If(..) => operands
            .chunks(2)
            .filter_map(|arm| arm.last().cloned())
            .collect(),
        ExprKind::TypeCheck(_, wanted) => operands[0].narrow_to(*wanted),
        ExprKind::Invalid => TypeSet::ANY.into(),
    }
}

/// The type that `whole` gains from an assignment to its item at `path`. `keys` are the types of
/// the indexes.
fn after_store(
    whole: &InferredType,
    path: &[Expr],
    keys: &[InferredType],
    new: &dyn Fn(&InferredType) -> InferredType,
) -> InferredType {
    let ([index, path @ ..], [key, keys @ ..]) = (path, keys) else {
        return new(whole);
    };
    let position = constant_index(index);
    whole.with_item(
        key.clone(),
        position,
        after_store(&whole.indexed(position), path, keys, new),
    )
}

/// Whether control can never reach the end of `block`.
fn always_exits(block: &Block) -> bool {
    block
        .statements
        .last()
        .is_some_and(|last| match &last.kind {
            StatementKind::Return(_) | StatementKind::Fail(..) | StatementKind::Stop => true,
            StatementKind::If(arms, Some(otherwise)) => {
                arms.iter().all(|(_, then)| always_exits(then)) && always_exits(otherwise)
            }
            _ => false,
        })
}

struct Inference<'t> {
    program: &'t mut Program,
    /// Each statement, with the result variable of the body that contains it.
    statements: Vec<(&'t Statement, VariableId)>,
    /// For each variable from `first` on, its type so far. `readers` has the statements that read
    /// it.
    inferred: Vec<InferredType>,
    readers: Vec<Vec<usize>>,
    first: usize,
    pending: VecDeque<usize>,
    is_pending: Vec<bool>,
    /// The current statement, if this is its first visit.
    first_visit: Option<usize>,
}

/// Widens the types of the variables from `first` on until every assignment fits.
pub(super) fn infer(program: &mut Program, bodies: &[Body], first: usize) {
    let variables = &program.variables[first..];
    let mut inference = Inference {
        inferred: variables.iter().map(|it| it.types.into()).collect(),
        readers: vec![Vec::new(); variables.len()],
        program,
        statements: Vec::new(),
        first,
        pending: VecDeque::new(),
        is_pending: Vec::new(),
        first_visit: None,
    };
    for body in bodies {
        if !always_exits(&body.block) {
            inference.widen(body.result, &TypeSet::NOTHING.into());
        }
        inference.collect_statements(Child::Block(&body.block), body.result);
    }
    inference.is_pending = vec![false; inference.statements.len()];
    for statement in 0..inference.statements.len() {
        inference.first_visit = Some(statement);
        inference.statement(statement);
    }
    inference.first_visit = None;
    while let Some(statement) = inference.pending.pop_front() {
        inference.is_pending[statement] = false;
        inference.statement(statement);
    }
}

impl<'t> Inference<'t> {
    fn collect_statements(&mut self, node: Child<'t>, result: VariableId) {
        match node {
            Child::Expr(expr) => expr
                .kind
                .children()
                .into_iter()
                .for_each(|child| self.collect_statements(child, result)),
            Child::Block(block) => {
                for statement in &block.statements {
                    self.statements.push((statement, result));
                    statement
                        .children()
                        .into_iter()
                        .for_each(|child| self.collect_statements(child, result));
                }
            }
        }
    }

    /// Widens a variable's type. Variables of earlier units are skipped, because they already have
    /// every type.
    fn widen(&mut self, variable: VariableId, more: &InferredType) {
        let Some(own) = variable.index().checked_sub(self.first) else {
            return;
        };
        let wider = self.inferred[own].union(&more.bounded());
        if wider == self.inferred[own] {
            return;
        }
        self.program.variables[variable.index()].types = wider.types();
        self.inferred[own] = wider;
        for &reader in &self.readers[own] {
            if !std::mem::replace(&mut self.is_pending[reader], true) {
                self.pending.push_back(reader);
            }
        }
    }

    fn read(&mut self, variable: VariableId) -> InferredType {
        let Some(own) = variable.index().checked_sub(self.first) else {
            return self.program.variables[variable.index()].types.into();
        };
        self.readers[own].extend(self.first_visit);
        self.inferred[own].clone()
    }

    fn statement(&mut self, number: usize) {
        let (statement, result) = self.statements[number];
        match (&statement.kind, &self.operands(statement.children())[..]) {
            (StatementKind::For(Some(variable), ..), [items]) => {
                self.widen(*variable, &items.iterated(None))
            }
            (StatementKind::Unpack(_, variables), [whole]) => {
                for (position, &variable) in variables.iter().enumerate() {
                    self.widen(variable, &whole.iterated(Some(position)));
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
                let new = |old: &InferredType| match operator {
                    Some(operator) => arithmetic_type(old, *operator, value),
                    None => value.clone(),
                };
                if let Some(variable) = variable {
                    let is_replaced = operator.is_none() && path.is_empty();
                    let old = if is_replaced {
                        InferredType::default()
                    } else {
                        self.read(variable)
                    };
                    self.widen(variable, &after_store(&old, path, keys, &new));
                }
            }
            _ => {}
        }
    }

    fn operands(&mut self, children: Vec<Child>) -> Vec<InferredType> {
        operands(children)
            .map(|expr| self.expression(expr))
            .collect()
    }

    fn expression(&mut self, expr: &Expr) -> InferredType {
        let operands = self.operands(expr.kind.children());
        if let ExprKind::Call(call) = &expr.kind
            && let Some(body) = self.program.sole_body(call.function)
        {
            let parameters = self.program.bodies[body.index()].parameters.clone();
            for (parameter, argument) in parameters.into_iter().zip(&operands) {
                self.widen(parameter, argument);
            }
        }
        let inferred_type = match expr.kind {
            ExprKind::VariableOr(id, _) if !self.program.variables[id.index()].may_be_unset => {
                self.read(id)
            }
            _ => type_of(&expr.kind, operands, &mut |source_type| match source_type {
                ValueSource::Variable(variable) => self.read(variable),
                ValueSource::Result(function) => match self.program.sole_body(function) {
                    Some(body) => self.read(self.program.bodies[body.index()].result),
                    None => TypeSet::all().into(),
                },
            }),
        };
        expr.types.set(inferred_type.types());
        inferred_type
    }
}
