//! Generates code for assignments.

use super::builder::is_unboxed;
use super::{Generator, ReplacedItem};
use crate::check::tree::{Expr, ExprKind, Target};
use crate::check::{EffectSummary, Effects, VariableId, arithmetic_types};
use crate::eval::code::{Instruction, Operand, Operands, Store};
use crate::report::source::Span;
use crate::syntax::ast::Arithmetic;
use crate::value::TypeSet;

/// Whether evaluating `value` can end by mutating a string, a list or a table.
fn may_change_in_place(value: &Expr) -> bool {
    let is_computed = matches!(
        value.kind,
        ExprKind::Chain(..) | ExprKind::Interpolated(_) | ExprKind::Call(_) | ExprKind::If(..)
    );
    is_computed && !is_unboxed(value.types())
}

/// The variable that `part` is an item or a slice of, at any depth.
fn owner(part: &Expr) -> Option<VariableId> {
    match &part.without_type_check().kind {
        ExprKind::Index(of, _) | ExprKind::Slice(of, ..) => of.variable().or_else(|| owner(of)),
        _ => None,
    }
}

impl Generator<'_> {
    pub fn assignment(
        &mut self,
        to: &Target,
        arithmetic: Option<Arithmetic>,
        value: &Expr,
        span: Span,
    ) {
        match (to, arithmetic) {
            (&Target::Variable(variable), _) => {
                // Specialised opcodes can write only to the words of their own frame.
                let register = self.register(variable);
                let to = match register {
                    Operand::Global(types, _) => self.out.temporary(types),
                    own => own,
                };
                if let Some(operator) = arithmetic {
                    let name = span.prefix(self.variable(variable).name.len() as u32);
                    let old = Expr::new(ExprKind::Variable(variable), name);
                    old.types.set(self.variable(variable).types);
                    self.chain(&old, &[(operator, value)], to, span);
                } else {
                    self.value_into(value, to);
                    self.assigned.extend(self.debugs.then_some(variable));
                }
                if to != register {
                    self.emit(Instruction::Copy(register, to), span);
                }
            }
            (Target::Item(whole, path), _) => self.store(whole, path, arithmetic, value, span),
            (Target::Field(owner, field), _)
                if self.is_mark_here(owner, field) && !self.may_move(value) =>
            {
                let mut mark = self.scalar(value, TypeSet::INT);
                if let Some(operator) = arithmetic {
                    let word = self.out.word();
                    let [old, b] = [word.into(), mark].map(Operand::integer);
                    self.emit(Instruction::MarkHere(word), owner.span);
                    self.emit(Instruction::Arithmetic(old, operator, b, old), span);
                    mark = word.into();
                }
                self.emit(Instruction::SetMarkHere(mark), owner.span);
            }
            (Target::Field(owner, field), None) => {
                let [of, value] = self.pair(owner, value);
                self.emit(Instruction::SetField(of, field, value), owner.span);
            }
            (Target::Field(owner_expr, field), Some(operator)) => {
                let owner = self
                    .stable_operand(owner_expr, value.runs_code)
                    .non_consuming();
                let types = field.type_and_effects(owner_expr.types()).0;
                let old = self.out.temporary(types);
                self.emit(Instruction::Field(old, owner, field), owner_expr.span);
                let types = arithmetic_types(types, operator, value.types());
                let (b, new) = (self.operand(value), self.out.temporary(types));
                self.emit(Instruction::Arithmetic(old, operator, b, new), span);
                self.emit(Instruction::SetField(owner, field, new), owner_expr.span);
            }
        }
    }

    /// Whether evaluating `value` can move the walker or change a mark.
    fn may_move(&self, value: &Expr) -> bool {
        let summary = || EffectSummary::of_expression(value, &self.program.variables);
        let acts = || {
            self.program
                .effects(&summary())
                .intersects(Effects::MUTATING | Effects::ANSWER)
        };
        value.runs_code && (!self.callees.are_final || acts())
    }

    pub(super) fn unpack(&mut self, whole: &Expr, variables: &[VariableId], span: Span) {
        let mut from = self.operand(whole);
        // A `for` with a pattern has a hidden variable that is read only here.
        let is_unnamed = |id| self.variable(id).name.is_empty();
        if whole.variable().is_some_and(is_unnamed) {
            from = from.last_use();
        }
        let parts = variables.iter().map(|&id| self.register(id)).collect();
        self.emit(Instruction::Unpack(from, parts), span);
        if self.debugs {
            self.assigned.extend(variables);
        }
    }

    fn store(
        &mut self,
        whole: &Expr,
        path: &[Expr],
        operator: Option<Arithmetic>,
        value: &Expr,
        span: Span,
    ) {
        let Some(variable) = whole.variable() else {
            return;
        };
        let may_change = value.runs_code && self.variable(variable).is_volatile;
        let later_runs_code = value.runs_code || path.iter().skip(1).any(|index| index.runs_code);
        let steady = |index| match self.stable_operand(index, later_runs_code) {
            // The container is moved out of its register while it is changed, so copy it.
            own if own == self.register(variable) => self.copied(own, index),
            other => other,
        };
        let indexes: Operands = path.iter().map(steady).collect();
        let mut old = None;
        if operator.is_some() && may_change {
            let mut of = self.operand(whole);
            for index in &indexes {
                let to = self.out.temporary(TypeSet::ANY);
                self.emit(Instruction::Index(to, of, index.non_consuming()), span);
                of = to;
            }
            old = Some(of);
        }
        let may_release = self.optimises && !self.debugs;
        let value = if operator.is_none() && may_release && may_change_in_place(value) {
            let from = self.out.temporary(value.types());
            let path = indexes.iter().map(|index| index.non_consuming()).collect();
            let outer = self.replaced.replace(ReplacedItem {
                variable,
                path,
                from,
                span,
            });
            self.value_into(value, from);
            self.replaced = outer;
            from
        } else {
            self.operand(value)
        };
        self.check_defined(variable, whole.span);
        let store = Store {
            whole: self.register(variable),
            path: indexes,
            operator,
            old,
            value,
            ignores_errors: false,
        };
        self.emit(Instruction::Store(Box::new(store)), span);
    }

    /// The item that is about to be assigned from `to`, if `operand` may be that same item, as in
    /// `t[k] = t[k] + [x]`.
    pub fn replaced_by(&self, to: Operand, operand: &Expr) -> Option<ReplacedItem> {
        let item = self.replaced.as_ref().filter(|item| item.from == to)?;
        (owner(operand) == Some(item.variable)).then(|| item.clone())
    }

    /// Clears `item` in its container, so that the copy in `operand` is unique and can be changed
    /// in place. Nothing may read the item before it gets its new value.
    ///
    /// `pending` are the operands that have been evaluated but not yet read. Evaluating a variable
    /// does not copy it, so one of them can be the container itself, under its own name or as a
    /// parameter of an inlined function. In that case the item is left alone.
    pub fn release_item(&mut self, item: &ReplacedItem, operand: Operand, pending: &[Operand]) {
        let container = self.register(item.variable);
        let is_read = pending.iter().any(|it| it.slot() == container.slot());
        let Some(slot) = operand.slot().filter(|_| !is_read) else {
            return;
        };
        let end = self.out.label();
        let others = TypeSet::all() - TypeSet::SEQUENCE;
        self.emit(Instruction::JumpIfType(end, slot, others), item.span);
        let store = Store {
            whole: container,
            path: item.path.clone(),
            operator: None,
            old: None,
            value: Operand::integer(0),
            ignores_errors: true,
        };
        self.emit(Instruction::Store(Box::new(store)), item.span);
        self.out.bind_label(end);
    }
}
