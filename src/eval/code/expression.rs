//! Code for expressions. Only the last instruction of an expression writes to where its value goes,
//! so that may be a variable which it reads.

use super::builder::is_unboxed;
use super::statement::Generator;
use super::{Coded, Instruction, Label, Operand};
use crate::check::builtins::{Builtin, Fact, Property, Role};
use crate::check::tree::{Expr, ExprKind};
use crate::check::{VariableId, arithmetic_kinds};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::value::{Kinds, Value};
use crate::world;

/// The cell whose label `expr` is.
fn labelled_cell(expr: &Expr) -> Option<&Expr> {
    match &expr.bare().kind {
        ExprKind::Field(owner, field) if field.of_cell == Some(Property::Label) => Some(owner),
        _ => None,
    }
}

impl<'g> Generator<'g> {
    pub fn register(&self, variable: VariableId) -> Operand {
        // Only code with errors, which never runs, names a variable that has none.
        self.out.code.register(variable).unwrap_or(Operand::Here)
    }

    pub fn check_defined(&mut self, variable: VariableId, span: Span) {
        if let (true, Operand::Value(slot)) = (
            self.program.variables[variable.index()].may_be_unset,
            self.register(variable),
        ) {
            self.out.emit(Instruction::Defined(slot, variable), span);
        }
    }

    /// The variable that `expr` only reads.
    fn plain_variable(&self, expr: &Expr) -> Option<VariableId> {
        match expr.kind {
            ExprKind::Variable(variable) => Some(variable),
            ExprKind::VariableOr(variable, _)
                if !self.program.variables[variable.index()].may_be_unset =>
            {
                Some(variable)
            }
            _ => None,
        }
    }

    /// Where the value of `expr` is, once the code for it has run.
    pub fn operand(&mut self, expr: &Expr) -> Operand {
        if let Some(variable) = self.plain_variable(expr) {
            self.check_defined(variable, expr.span);
            return match self.register(variable) {
                from @ Operand::Value(_) if is_unboxed(expr.kinds()) => self.copied(from, expr),
                register => register,
            };
        }
        match &expr.kind {
            ExprKind::Constant(value) => self.out.constant(value),
            ExprKind::Fact(Fact::Here) => Operand::Here,
            ExprKind::Expect(inner, kinds) if kinds.contains(inner.kinds().own()) => {
                self.operand(inner)
            }
            ExprKind::Expect(inner, kinds) if !is_unboxed(expr.kinds()) => {
                let from = match self.operand(inner) {
                    from @ Operand::Here => self.copied(from, inner),
                    from => from,
                };
                self.out.emit(
                    Instruction::Expect {
                        to: None,
                        from,
                        kinds: *kinds,
                    },
                    expr.span,
                );
                from
            }
            ExprKind::Count(test) if let Operand::Truth(word) = self.truth(test) => {
                Operand::Number(word)
            }
            _ => self.copy_of(expr),
        }
    }

    /// A condition in a word.
    fn truth(&mut self, test: &Expr) -> Operand {
        match self.operand(test) {
            truth @ Operand::Truth(_) => truth,
            from => {
                let to = self.out.temporary(Kinds::TRUTH);
                self.out.emit(Instruction::Copy { to, from }, test.span);
                to
            }
        }
    }

    /// The value of `expr` in a register of its own.
    pub fn copy_of(&mut self, expr: &Expr) -> Operand {
        let to = self.out.temporary(expr.kinds());
        let mark = self.out.mark();
        self.value_into(expr, to);
        self.out.release(mark);
        to
    }

    fn copied(&mut self, from: Operand, expr: &Expr) -> Operand {
        let to = self.out.temporary(expr.kinds());
        self.out.emit(Instruction::Copy { to, from }, expr.span);
        to
    }

    /// An operand that keeps its value, if code runs before it is read.
    pub fn steady(&mut self, expr: &Expr, code_runs: bool) -> Operand {
        let operand = self.operand(expr);
        let variable = self.plain_variable(expr.bare());
        let is_volatile =
            variable.is_some_and(|variable| self.program.variables[variable.index()].is_volatile);
        if code_runs && (is_volatile || operand == Operand::Here) {
            self.copied(operand, expr)
        } else {
            operand
        }
    }

    pub fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Operand> {
        let exprs: Vec<&Expr> = exprs.into_iter().collect();
        let last_to_run_code = exprs.iter().rposition(|expr| expr.runs_code).unwrap_or(0);
        exprs
            .iter()
            .enumerate()
            .map(|(nth, expr)| self.steady(expr, nth < last_to_run_code))
            .collect()
    }

    /// As [`Generator::steady`], for what is looked up. A list of scalars stays in its register, to
    /// be filled again.
    pub fn key(&mut self, key: &Expr, code_runs: bool) -> Operand {
        let is_scalar = |item: &Expr| !item.kinds().intersects(Kinds::COLLECTION | Kinds::WALKER);
        match &key.bare().kind {
            ExprKind::List(items) if self.uses_short_cuts && items.iter().all(is_scalar) => {
                let to = Operand::Value(self.out.own_slot());
                self.value_into(key, to);
                to
            }
            _ => self.steady(key, code_runs),
        }
    }

    pub fn pair(&mut self, a: &Expr, b: &Expr) -> [Operand; 2] {
        [self.steady(a, b.runs_code), self.operand(b)]
    }

    pub fn spanned(&mut self, exprs: &[Expr]) -> Box<[(Operand, Span)]> {
        self.operands(exprs)
            .into_iter()
            .zip(exprs.iter().map(|expr| expr.span))
            .collect()
    }

    pub fn value_into(&mut self, expr: &Expr, to: Operand) {
        use ExprKind as Kind;
        let mut span = expr.span;
        let instruction = match &expr.kind {
            Kind::VariableOr(variable, fact)
                if let (true, Operand::Value(slot)) = (
                    self.plain_variable(expr).is_none(),
                    self.register(*variable),
                ) =>
            {
                let (is_set, end) = (self.out.label(), self.out.label());
                self.out.emit(Instruction::JumpIfSet(slot, is_set), span);
                self.value_into(fact, to);
                self.out.emit(Instruction::Jump(end), span);
                self.out.place(is_set);
                self.out.emit(
                    Instruction::Copy {
                        to,
                        from: Operand::Value(slot),
                    },
                    span,
                );
                return self.out.place(end);
            }
            Kind::Constant(_)
            | Kind::Variable(_)
            | Kind::VariableOr(..)
            | Kind::Count(_)
            | Kind::Fact(Fact::Here) => Instruction::Copy {
                to,
                from: self.operand(expr),
            },
            Kind::Expect(inner, kinds) if kinds.contains(inner.kinds().own()) => {
                return self.value_into(inner, to);
            }
            Kind::Expect(inner, kinds) => Instruction::Expect {
                to: Some(to),
                from: self.operand(inner),
                kinds: *kinds,
            },
            Kind::Fact(fact) => Instruction::Fact { to, fact: *fact },
            Kind::Field(owner, field) => {
                span = owner.span;
                Instruction::Field {
                    to,
                    owner: self.operand(owner),
                    field,
                }
            }
            Kind::Call {
                function,
                arguments,
                needs_value,
            } => return self.call(*function, arguments, *needs_value, to, span),
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, to),
            Kind::Index(of, index) => {
                let (of, index) = (self.steady(of, index.runs_code), self.key(index, false));
                Instruction::Index { to, of, index }
            }
            Kind::Slice(of, from, end) => {
                let mut operands = self.operands(
                    [Some(&**of), from.as_deref(), end.as_deref()]
                        .into_iter()
                        .flatten(),
                );
                let end = end.as_ref().and_then(|_| operands.pop());
                let from = operands
                    .get(1)
                    .copied()
                    .unwrap_or_else(|| Operand::Number(self.out.number(0)));
                Instruction::Slice {
                    to,
                    of: operands[0],
                    bounds: Box::new((from, end)),
                }
            }
            Kind::Range(from, end) => {
                let [from, end] = self.pair(from, end);
                Instruction::Range { to, from, end }
            }
            Kind::Contains(item, whole) => {
                let (item, whole) = (self.key(item, whole.runs_code), self.operand(whole));
                Instruction::Contains { to, item, whole }
            }
            Kind::Compare(a, comparison, b) => {
                let [a, b] = self.sides(a, *comparison, b);
                Instruction::Compare {
                    to,
                    a,
                    comparison: *comparison,
                    b,
                }
            }
            Kind::List(items) => Instruction::List {
                to,
                items: self.operands(items).into(),
            },
            Kind::Template(parts) => Instruction::Template {
                to,
                parts: self.spanned(parts),
            },
            Kind::Negate(number) => Instruction::Negate {
                to,
                number: self.operand(number),
            },
            Kind::Not(test) => Instruction::Not {
                to,
                test: self.operand(test),
            },
            Kind::Parts(whole, count) => Instruction::Parts {
                to,
                whole: self.operand(whole),
                count: *count,
            },
            Kind::Chain(first, links) => {
                let links: Vec<_> = links
                    .iter()
                    .map(|(operator, operand)| (*operator, operand))
                    .collect();
                return self.chain(first, &links, to, span);
            }
            Kind::If(arms, otherwise) => {
                return self.branches(arms, Some(otherwise), |this, value| {
                    this.value_into(value, to)
                });
            }
            Kind::Logic(..) => return self.logic(expr, to),
            Kind::Block(block, result) => {
                return self.scoped(|this| {
                    this.open_block(block);
                    this.out.emit(
                        Instruction::Copy {
                            to,
                            from: this.register(*result),
                        },
                        span,
                    );
                });
            }
            Kind::Invalid => return,
        };
        self.out.emit(instruction, span);
    }

    fn logic(&mut self, test: &Expr, to: Operand) {
        let (fails, end) = (self.out.label(), self.out.label());
        let [yes, no] = [true, false].map(|truth| self.out.constant(&Value::Truth(truth)));
        self.jump_if(test, false, fails);
        self.out
            .emit(Instruction::Copy { to, from: yes }, test.span);
        self.out.emit(Instruction::Jump(end), test.span);
        self.out.place(fails);
        self.out.emit(Instruction::Copy { to, from: no }, test.span);
        self.out.place(end);
    }

    /// Goes to `to` if the condition `is` that, and else goes on.
    pub fn jump_if(&mut self, test: &Expr, is: bool, to: Label) {
        let mark = self.out.mark();
        match &test.kind {
            ExprKind::Constant(truth) if truth.is(&Value::Truth(is)) => {
                self.out.emit(Instruction::Jump(to), test.span)
            }
            ExprKind::Constant(_) => {}
            ExprKind::Not(inner) => self.jump_if(inner, !is, to),
            ExprKind::Logic(decisive, operands) if *decisive == is => operands
                .iter()
                .for_each(|operand| self.jump_if(operand, is, to)),
            ExprKind::Logic(decisive, operands)
                if let Some((last, others)) = operands.split_last() =>
            {
                let decided = self.out.label();
                others
                    .iter()
                    .for_each(|operand| self.jump_if(operand, *decisive, decided));
                self.jump_if(last, is, to);
                self.out.place(decided);
            }
            ExprKind::Compare(a, comparison, b) => {
                let [a, b] = self.sides(a, *comparison, b);
                let comparison = if is {
                    *comparison
                } else {
                    comparison.negated()
                };
                self.out.emit(
                    Instruction::JumpIfHolds {
                        a,
                        comparison,
                        b,
                        to,
                    },
                    test.span,
                );
            }
            _ => {
                let operand = self.operand(test);
                self.out.emit(
                    Instruction::JumpIf {
                        test: operand,
                        is,
                        to,
                    },
                    test.span,
                );
            }
        }
        self.out.release(mark);
    }

    /// The sides of a comparison. Against a text of one character, they are the numbers of both.
    fn sides(&mut self, a: &Expr, comparison: Comparison, b: &Expr) -> [Operand; 2] {
        let fixed = b.constant().and_then(|value| {
            if let Value::Text(text) = value {
                world::Label::fixed(text.bytes())
            } else {
                None
            }
        });
        let (Some(fixed), true) = (fixed, comparison.is_equality() && self.uses_short_cuts) else {
            return self.pair(a, b);
        };
        let (of, span) = match (labelled_cell(a), &a.kind) {
            (Some(cell), _) => (Coded::Label(self.operand(cell)), cell.span),
            (_, ExprKind::Index(text, index)) if text.kinds() == Kinds::TEXT => {
                let [text, index] = self.pair(text, index);
                (Coded::Character(text, index), a.span)
            }
            _ => (Coded::Text(self.operand(a)), a.span),
        };
        let to = self.out.word();
        self.out.emit(Instruction::Code { to, of }, span);
        [to, self.out.number(fixed.0.into())].map(Operand::Number)
    }

    pub fn chain(&mut self, first: &Expr, links: &[(Arithmetic, &Expr)], to: Operand, span: Span) {
        // `xs + [x]` needs no list for x.
        let parts: Vec<(bool, &Expr)> = links
            .iter()
            .map(|&(operator, operand)| match &operand.kind {
                ExprKind::List(items) if operator == Arithmetic::Add && items.len() == 1 => {
                    (true, &items[0])
                }
                _ => (false, operand),
            })
            .collect();
        // In `xs = xs + a + b` each step is done in place, once all that might read `xs` has run.
        let grows = links.len() > 1
            && matches!(to, Operand::Value(_))
            && first
                .variable()
                .is_some_and(|variable| self.register(variable) == to);
        let mut sum = self.steady(
            first,
            if grows {
                parts.iter().any(|(_, part)| part.runs_code)
            } else {
                parts[0].1.runs_code
            },
        );
        let early: Vec<Operand> = if grows {
            parts.iter().map(|(_, part)| self.copy_of(part)).collect()
        } else {
            Vec::new()
        };
        let mut kinds = first.kinds();
        let mut running = None;
        for (nth, (&(operator, written), &(is_item, part))) in links.iter().zip(&parts).enumerate()
        {
            kinds = arithmetic_kinds(kinds, operator, written.kinds());
            let result = match running {
                _ if grows || nth + 1 == links.len() => to,
                Some((known, register)) if known == kinds => register,
                _ => running.insert((kinds, self.out.temporary(kinds))).1,
            };
            let mark = self.out.mark();
            let b = early
                .get(nth)
                .copied()
                .unwrap_or_else(|| self.operand(part));
            let instruction = if is_item {
                Instruction::Append {
                    to: result,
                    list: sum,
                    item: b,
                }
            } else {
                Instruction::Arithmetic {
                    to: result,
                    a: sum,
                    operator,
                    b,
                }
            };
            self.out.emit(
                instruction,
                if nth + 1 == links.len() {
                    span
                } else {
                    span.to(written.span)
                },
            );
            self.out.release(mark);
            sum = result;
        }
    }

    fn builtin(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[Expr],
        to: Operand,
    ) -> Instruction {
        if let (Some(Role::Int), [only], true) = (builtin.role(), arguments, self.uses_short_cuts)
            && let Some(cell) = labelled_cell(only)
        {
            return Instruction::LabelNumber {
                to,
                cell: self.operand(cell),
            };
        }
        let arguments = self.operands(arguments).into();
        match builtin.query() {
            Some(query) => Instruction::Query {
                to,
                query,
                arguments,
            },
            None => Instruction::Pure {
                to,
                call: Box::new((builtin, arguments)),
            },
        }
    }
}
