//! Generates code for a chain of arithmetic operators, which updates its left operand in place
//! where possible.

use super::generator::Generator;
use crate::check::arithmetic_types;
use crate::check::tree::{Expr, ExprKind};
use crate::eval::code::{Instruction, Operand};
use crate::report::source::Span;
use crate::syntax::ast::Arithmetic;

/// The `x` in `+ [x]`, which can be appended without building a list.
fn appended(operator: Arithmetic, operand: &Expr) -> Option<&Expr> {
    match &operand.kind {
        ExprKind::List(items) if operator == Arithmetic::Add && items.len() == 1 => items.first(),
        _ => None,
    }
}

impl Generator<'_> {
    pub fn chain(&mut self, first: &Expr, links: &[(Arithmetic, &Expr)], to: Operand, span: Span) {
        let part = |&(operator, operand)| appended(operator, operand).unwrap_or(operand);
        let parts: Vec<&Expr> = links.iter().map(part).collect();
        let register = first.variable().map(|variable| self.register(variable));
        let replaces_variable = matches!(to, Operand::Value(_)) && register == Some(to);
        let replaced = self.replaced_by(to, first);
        // In `xs = xs + a + b`, evaluate everything that might read `xs` first, so that each step
        // can be done in place.
        let grows = links.len() > 1 && (replaces_variable || replaced.is_some());
        let before_first_step = if grows { &parts[..] } else { &parts[..1] };
        let mut sum =
            self.stable_operand(first, before_first_step.iter().any(|part| part.runs_code));
        let mut early = Vec::new();
        if grows {
            early.extend(parts.iter().map(|part| self.copy_of(part)));
        }
        let mut types = first.types();
        let mut running = None;
        for (index, (&(operator, written), part)) in links.iter().zip(parts).enumerate() {
            let is_last = index + 1 == links.len();
            types = arithmetic_types(types, operator, written.types());
            let result = match running {
                _ if grows || is_last => to,
                Some((known, register)) if known == types => register,
                _ => running.insert((types, self.out.temporary(types))).1,
            };
            let in_use = self.out.in_use;
            let b = early.get(index).copied();
            let b = b.unwrap_or_else(|| self.operand(part));
            if let (0, Some(item)) = (index, &replaced) {
                self.release_item(item, sum, &[b]);
            }
            let instruction = match appended(operator, written) {
                Some(_) => Instruction::Append(sum, b, result),
                None => Instruction::Arithmetic(sum, operator, b, result),
            };
            let at = if is_last { span } else { span.to(written.span) };
            self.emit(instruction, at);
            self.out.in_use = in_use;
            sum = result;
        }
    }
}
