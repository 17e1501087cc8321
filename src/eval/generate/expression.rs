//! Generates code for expressions. Only the last instruction of an expression writes to its
//! destination, so the destination may be a variable that the expression reads.

use super::Generator;
use super::builder::is_unboxed;
use crate::check::builtins::{Builtin, Fact, Intrinsic};
use crate::check::fields::{CellProperty, Field};
use crate::check::tree::{Expr, ExprKind};
use crate::check::{VariableId, arithmetic_types};
use crate::eval::code::{Instruction, Label, Operand, Scalar, Spanned};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::{TypeSet, Value};
use crate::world;

/// The `c` in `c.label`.
fn labelled_cell(expr: &Expr) -> Option<&Expr> {
    match &expr.without_type_check().kind {
        ExprKind::Field(owner, field) if field.of_cell == Some(CellProperty::Label) => Some(owner),
        _ => None,
    }
}

/// The `s` and `i` in `s[i]`, if `s` is a string.
fn character(expr: &Expr) -> Option<[&Expr; 2]> {
    match &expr.kind {
        ExprKind::Index(text, index) if text.types() == TypeSet::STRING => Some([text, index]),
        _ => None,
    }
}

/// The label id of `expr`, if it is a constant with the same id in every world.
fn fixed_label(expr: &Expr) -> Option<world::Label> {
    match expr.constant()? {
        Value::Str(text) => world::Label::fixed(text.bytes()),
        _ => None,
    }
}

impl Generator<'_> {
    /// Whether the field is `here.mark`, which has its own opcodes.
    pub fn is_mark_here(&self, owner: &Expr, field: &Field) -> bool {
        let is_here = matches!(owner.without_type_check().kind, ExprKind::Fact(Fact::Here));
        self.optimises && is_here && field.of_cell == Some(CellProperty::Mark)
    }

    /// The variable that `expr` reads, if that is all it does.
    fn plain_variable(&self, expr: &Expr) -> Option<VariableId> {
        match expr.kind {
            ExprKind::Variable(variable) => Some(variable),
            ExprKind::VariableOr(id, _) if !self.variable(id).may_be_unset => Some(id),
            _ => None,
        }
    }

    /// Emits the code for `expr`, and returns the operand that has its value.
    pub fn operand(&mut self, expr: &Expr) -> Operand {
        match self.location(expr) {
            from if from.scalar().is_none() && is_unboxed(expr.types()) => self.copied(from, expr),
            from => from,
        }
    }

    /// Like [`Generator::operand`], but a scalar may be left boxed, or in the script's frame.
    fn location(&mut self, expr: &Expr) -> Operand {
        if let Some(variable) = self.plain_variable(expr) {
            self.check_defined(variable, expr.span);
            return self.register(variable);
        }
        match &expr.kind {
            ExprKind::Constant(value) => self.out.constant(value),
            ExprKind::Call(call) if expr.types() != TypeSet::NOTHING => self.call(expr, call, None),
            ExprKind::TypeCheck(inner, types) if types.contains(inner.types().outer()) => {
                self.operand(inner)
            }
            ExprKind::TypeCheck(inner, types) if !is_unboxed(expr.types()) => {
                let from = self.operand(inner);
                self.emit(Instruction::CheckType(from, *types), expr.span);
                from
            }
            ExprKind::BoolToInt(test) => Operand::integer(self.scalar(test, TypeSet::BOOL)),
            _ => self.copy_of(expr),
        }
    }

    /// Emits an instruction whose operand is the value of `expr`.
    pub fn unary(&mut self, expr: &Expr, make: impl FnOnce(Operand) -> Instruction, span: Span) {
        let operand = self.operand(expr);
        self.emit(make(operand), span);
    }

    /// The value of an `expr` that is known to have the scalar type `types`.
    pub fn scalar(&mut self, expr: &Expr, types: TypeSet) -> Scalar {
        let from = self.operand(expr);
        self.unboxed(from, types, expr.span)
    }

    /// The value of `expr` in a new temporary.
    pub fn copy_of(&mut self, expr: &Expr) -> Operand {
        let to = self.out.temporary(expr.types());
        let in_use = self.out.in_use;
        self.value_into(expr, to);
        self.out.in_use = in_use;
        to
    }

    pub fn copied(&mut self, from: Operand, expr: &Expr) -> Operand {
        let to = self.out.temporary(expr.types());
        self.emit(Instruction::Copy(to, from), expr.span);
        to
    }

    /// Like [`Generator::operand`], but copies a variable that could be changed by code which runs
    /// before the operand is read.
    pub fn stable_operand(&mut self, expr: &Expr, code_runs: bool) -> Operand {
        let operand = self.operand(expr);
        let variable = self.plain_variable(expr.without_type_check());
        let is_volatile = variable
            .is_some_and(|id| self.variable(id).is_volatile && operand == self.register(id));
        if code_runs && is_volatile {
            self.copied(operand, expr)
        } else {
            operand
        }
    }

    pub fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Operand> {
        let exprs: Vec<&Expr> = exprs.into_iter().collect();
        let last_to_run_code = exprs.iter().rposition(|expr| expr.runs_code).unwrap_or(0);
        let steady = |(index, expr)| self.stable_operand(expr, index < last_to_run_code);
        exprs.into_iter().enumerate().map(steady).collect()
    }

    pub fn pair(&mut self, a: &Expr, b: &Expr) -> [Operand; 2] {
        [self.stable_operand(a, b.runs_code), self.operand(b)]
    }

    pub fn spanned(&mut self, exprs: &[Expr]) -> Box<[Spanned]> {
        let operands = self.operands(exprs).into_iter().zip(exprs);
        operands.map(|(it, expr)| Spanned(it, expr.span)).collect()
    }

    pub fn value_into(&mut self, expr: &Expr, to: Operand) {
        use ExprKind as Kind;
        let mut span = expr.span;
        let instruction = match &expr.kind {
            Kind::VariableOr(variable, fact)
                if self.variable(*variable).may_be_unset
                    && let Operand::Value(slot) = self.register(*variable) =>
            {
                let (is_set, end) = (self.out.label(), self.out.label());
                self.emit(Instruction::JumpIfType(is_set, slot, TypeSet::ANY), span);
                self.value_into(fact, to);
                self.emit(Instruction::Jump(end), span);
                self.out.bind_label(is_set);
                self.emit(Instruction::Copy(to, Operand::Value(slot)), span);
                return self.out.bind_label(end);
            }
            Kind::Constant(_) | Kind::Variable(_) | Kind::VariableOr(..) | Kind::BoolToInt(_) => {
                Instruction::Copy(to, self.location(expr))
            }
            Kind::TypeCheck(inner, types) if types.contains(inner.types().outer()) => {
                return self.value_into(inner, to);
            }
            Kind::TypeCheck(inner, types) => {
                let from = self.operand(inner);
                self.emit(Instruction::CheckType(from, *types), span);
                Instruction::Copy(to, from)
            }
            Kind::Fact(Fact::Answer) => Instruction::Answer(to, None),
            Kind::Fact(fact) => Instruction::Fact(to, *fact),
            Kind::Field(owner, field)
                if let Some(to) = to.word()
                    && self.is_mark_here(owner, field) =>
            {
                Instruction::MarkHere(to)
            }
            Kind::Field(owner, field) => {
                span = owner.span;
                match field.of_walker {
                    Some(Fact::Answer) => Instruction::Answer(to, Some(self.operand(owner))),
                    _ => Instruction::Field(to, self.operand(owner), field),
                }
            }
            Kind::Call(call) => match self.call(expr, call, Some(to)) {
                from if from.types() == TypeSet::NOTHING => return self.clear_result(to),
                from if from != to => Instruction::Copy(to, from),
                _ => return,
            },
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, to),
            Kind::Index(of, index) => {
                let [of, index] = self.pair(of, index);
                Instruction::Index(to, of, index)
            }
            Kind::Slice(of, from, last, end) => {
                let zero = Expr::new(Kind::Constant(Value::Int(0)), span);
                let written = [&**of, from.as_deref().unwrap_or(&zero)];
                let operands = self.operands(written.into_iter().chain(last.as_deref()));
                let from = self.unboxed(operands[1], TypeSet::INT, span);
                let bound = last.as_ref().map(|_| *end);
                let last = *operands.get(2).unwrap_or(&Operand::integer(0));
                let last = self.unboxed(last, TypeSet::INT, span);
                Instruction::Slice(to, operands[0], from, last, bound)
            }
            Kind::Range(from, last, end) => {
                let ends = self.pair(from, last);
                let [from, last] = ends.map(|it| self.unboxed(it, TypeSet::INT, span));
                Instruction::Range(to, from, last, *end)
            }
            Kind::Contains(item, whole) => {
                let [item, whole] = self.pair(item, whole);
                Instruction::Contains(to, item, whole)
            }
            // Only the conditional jump has a specialised opcode for cells.
            Kind::Compare(a, ..) if a.types() == TypeSet::CELL => return self.logic(expr, to),
            Kind::Compare(a, comparison, b) => {
                let [a, b] = self.comparison_operands(a, *comparison, b);
                Instruction::Compare(to, a, *comparison, b)
            }
            Kind::List(items) => Instruction::List(to, self.operands(items).into()),
            Kind::Interpolated(written) => {
                let parts = self.spanned(written);
                if let Some(first) = written.first()
                    && let Some(item) = self.replaced_by(to, first)
                {
                    let operands: Vec<Operand> = parts.iter().map(|part| part.0).collect();
                    self.release_item(&item, operands[0], &operands);
                }
                Instruction::Template(parts, to)
            }
            Kind::Negate(number) => Instruction::Negate(to, self.scalar(number, TypeSet::INT)),
            Kind::Not(test) => {
                let no = self.out.constant(&Value::False);
                Instruction::Compare(to, self.operand(test), Comparison::Equal, no)
            }
            Kind::Chain(first, links) => {
                let links: Vec<_> = links.iter().map(|link| (link.0, &link.1)).collect();
                return self.chain(first, &links, to, span);
            }
            Kind::If(arms, otherwise) => {
                let arm = |this: &mut Self, value: &Expr| this.value_into(value, to);
                return self.branches(arms, Some(otherwise), false, arm);
            }
            Kind::Logic(..) => return self.logic(expr, to),
            Kind::Comprehension(block, result) => {
                return self.comprehension(block, *result, to, span);
            }
            Kind::Invalid => return,
        };
        self.emit(instruction, span);
    }

    fn logic(&mut self, test: &Expr, to: Operand) {
        let (fails, end) = (self.out.label(), self.out.label());
        let [yes, no] = [true, false].map(|boolean| self.out.constant(&Value::from(boolean)));
        self.jump_if(test, false, fails);
        self.emit(Instruction::Copy(to, yes), test.span);
        self.emit(Instruction::Jump(end), test.span);
        self.out.bind_label(fails);
        self.emit(Instruction::Copy(to, no), test.span);
        self.out.bind_label(end);
    }

    /// Jumps to `to` if the condition equals `when`, and otherwise falls through.
    pub fn jump_if(&mut self, test: &Expr, when: bool, to: Label) {
        let in_use = self.out.in_use;
        match &test.kind {
            ExprKind::Constant(boolean) if boolean.is_identical(&Value::from(when)) => {
                self.emit(Instruction::Jump(to), test.span)
            }
            ExprKind::Constant(_) => {}
            ExprKind::Not(inner) => self.jump_if(inner, !when, to),
            ExprKind::Logic(short_circuit_on, operands)
                if let [others @ .., last] = &operands[..] =>
            {
                let end = self.out.label();
                let decided = if *short_circuit_on == when { to } else { end };
                for operand in others {
                    self.jump_if(operand, *short_circuit_on, decided);
                }
                self.jump_if(last, when, to);
                if decided == end {
                    self.out.bind_label(end);
                }
            }
            _ => {
                let ([a, b], how) = match &test.kind {
                    ExprKind::Compare(a, how, b) => (self.comparison_operands(a, *how, b), *how),
                    _ => {
                        let no = self.out.constant(&Value::False);
                        ([self.operand(test), no], Comparison::NotEqual)
                    }
                };
                let how = if when { how } else { how.negated() };
                self.emit(Instruction::JumpIf(to, a, how, b), test.span);
            }
        }
        self.out.in_use = in_use;
    }

    /// The operands of a comparison. Labels and characters are compared as integers where possible.
    fn comparison_operands(&mut self, a: &Expr, comparison: Comparison, b: &Expr) -> [Operand; 2] {
        let is_fixed_label = |side: &Expr| fixed_label(side).is_some();
        let is_label = |side| labelled_cell(side).is_some() || is_fixed_label(side);
        let is_character = |side| character(side).is_some() || is_fixed_label(side);
        let are_labels = is_label(a) && is_label(b);
        let has_letter = is_character(a) || is_character(b);
        if !self.optimises || !comparison.is_equality() || !are_labels && !has_letter {
            return self.pair(a, b);
        }
        [a, b].map(|side| Operand::integer(self.code_of(side, are_labels)))
    }

    /// Generates the integer code of a label or a character, so that `==` on them needs no strings.
    fn code_of(&mut self, side: &Expr, as_label: bool) -> Scalar {
        if let Some(label) = fixed_label(side) {
            return (label.0 as i32).into();
        }
        let to = self.out.word();
        let (instruction, span) = match (labelled_cell(side), character(side)) {
            (Some(cell), _) if as_label => {
                let of = self.scalar(cell, TypeSet::CELL);
                (Instruction::LabelCode(to, of), cell.span)
            }
            (_, Some([text, index])) => {
                let [text, index] = self.pair(text, index);
                (Instruction::CharacterCode(to, text, index), side.span)
            }
            _ => (Instruction::CodeOfValue(to, self.operand(side)), side.span),
        };
        self.emit(instruction, span);
        to.into()
    }

    fn builtin(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[Expr],
        to: Operand,
    ) -> Instruction {
        if let (Some(Intrinsic::Int), [only], true) =
            (builtin.intrinsic(), arguments, self.optimises)
            && let Some(cell) = labelled_cell(only)
        {
            return Instruction::LabelInt(to, self.scalar(cell, TypeSet::CELL));
        }
        let arguments = self.operands(arguments).into();
        match builtin.world_function() {
            Some(query) if query.has_side_effects() => Instruction::Act(to, query, arguments),
            Some(query) => Instruction::Query(to, query, arguments),
            None => Instruction::CallBuiltin(to, builtin, arguments),
        }
    }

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

/// The `x` in `+ [x]`, which can be appended without building a list.
fn appended(operator: Arithmetic, operand: &Expr) -> Option<&Expr> {
    match &operand.kind {
        ExprKind::List(items) if operator == Arithmetic::Add && items.len() == 1 => items.first(),
        _ => None,
    }
}
