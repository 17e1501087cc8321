//! Code for assignments.

use super::statement::Generator;
use super::{Instruction, Operand, Store};
use crate::check::arithmetic_kinds;
use crate::check::tree::{Expr, ExprKind, Target};
use crate::report::source::Span;
use crate::syntax::ast::Arithmetic;
use crate::value::Kinds;

impl Generator<'_> {
    pub(super) fn assignment(
        &mut self,
        target: &Target,
        operator: Option<Arithmetic>,
        value: &Expr,
        span: Span,
    ) {
        match (target, operator) {
            (Target::Variable(variable), None) => self.value_into(value, self.register(*variable)),
            (Target::Variable(variable), Some(operator)) => {
                let name = span.first(self.program.variables[variable.index()].name.len() as u32);
                let old = Expr::new(ExprKind::Variable(*variable), name);
                old.kinds
                    .set(self.program.variables[variable.index()].kinds);
                self.chain(&old, &[(operator, value)], self.register(*variable), span);
            }
            (Target::Item(whole, path), _) => self.store(whole, path, operator, value, span),
            (Target::Field(owner, field), None) => {
                let [owner_operand, value] = self.pair(owner, value);
                self.out.emit(
                    Instruction::SetField {
                        owner: owner_operand,
                        field,
                        value,
                    },
                    owner.span,
                );
            }
            (Target::Field(owner_expr, field), Some(operator)) => {
                let owner = match self.steady(owner_expr, value.runs_code) {
                    Operand::Temporary(slot) => Operand::Value(slot),
                    other => other,
                };
                let kinds = field.nature(owner_expr.kinds()).0;
                let old = self.out.temporary(kinds);
                self.out.emit(
                    Instruction::Field {
                        to: old,
                        owner,
                        field,
                    },
                    owner_expr.span,
                );
                let (b, new) = (
                    self.operand(value),
                    self.out
                        .temporary(arithmetic_kinds(kinds, operator, value.kinds())),
                );
                self.out.emit(
                    Instruction::Arithmetic {
                        to: new,
                        a: old,
                        operator,
                        b,
                    },
                    span,
                );
                self.out.emit(
                    Instruction::SetField {
                        owner,
                        field,
                        value: new,
                    },
                    owner_expr.span,
                );
            }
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
        let may_change = operator.is_some()
            && value.runs_code
            && self.program.variables[variable.index()].is_volatile;
        let later_runs_code = value.runs_code || path.iter().skip(1).any(|index| index.runs_code);
        let indexes: Vec<Operand> = path
            .iter()
            .map(|index| self.key(index, later_runs_code))
            .collect();
        let mut old = None;
        if may_change {
            let mut of = self.operand(whole);
            for index in &indexes {
                let to = self.out.temporary(Kinds::ANY);
                let read = if let Operand::Temporary(slot) = *index {
                    Operand::Value(slot)
                } else {
                    *index
                };
                self.out.emit(
                    Instruction::Index {
                        to,
                        of,
                        index: read,
                    },
                    span,
                );
                of = to;
            }
            old = Some(of);
        }
        let value = self.operand(value);
        self.check_defined(variable, whole.span);
        let store = Store {
            whole: self.register(variable),
            path: indexes.into(),
            operator,
            old,
            value,
        };
        self.out.emit(Instruction::Store(Box::new(store)), span);
    }
}
