//! Generates code for bodies and statements.

use super::loops::LoopHeader;
use super::{Enclosing, Generator, ReturnConvention};
use crate::check::tree::{Block, Body, Expr, ExprKind, Statement, StatementKind};
use crate::eval::code::{Instruction, Operand, Operands, RegionKind, Spanned};
use crate::report::source::Span;
use crate::syntax::ast::Motion;
use crate::value::TypeSet;

impl Generator<'_> {
    pub fn body(&mut self, body: &Body) {
        let is_main = body.id == self.unit.main;
        self.out.begin_function(&body.title, is_main);
        for (index, &id) in body.parameters.iter().enumerate() {
            let register = self
                .out
                .parameter(index, self.variable(id).types)
                .non_consuming();
            self.out.function.parameters.push(register);
            self.out.bind(id, register);
        }
        body.parameters
            .iter()
            .for_each(|&id| self.add_to_trace_scope(id));
        self.return_convention = match self.functions.get(&body.id) {
            Some(&function) => self.return_convention(function),
            None if body.is_function => ReturnConvention::Value,
            None => ReturnConvention::ToHost,
        };
        self.callees.are_final = self.unit.is_last || is_main;
        if is_main {
            for statement in &body.block.statements {
                self.top_level(statement);
            }
        } else {
            self.block(&body.block);
        }
        self.emit_return(None, Span::default());
        self.out.end_function();
    }

    fn top_level(&mut self, statement: &Statement) {
        let start = self.out.next_address();
        self.out.open_region(RegionKind::TopLevel, statement.span);
        self.statement(statement);
        self.out.close_catching_region();
        self.statements.push(start..self.out.next_address());
    }

    fn emit_return(&mut self, value: Option<Operand>, span: Span) {
        let size = self.out.function.size;
        let instruction = match self.return_convention {
            ReturnConvention::ToHost => Instruction::Exit(value),
            ReturnConvention::Value => Instruction::Return(value, size),
            ReturnConvention::Scalar => {
                let value = value.unwrap_or(Operand::integer(0));
                Instruction::ReturnScalar(self.unboxed(value, TypeSet::ANY, span), size)
            }
        };
        self.emit(instruction, span);
    }

    pub fn block(&mut self, block: &Block) {
        self.scoped(|this| this.open_block(block));
    }

    fn open_block(&mut self, block: &Block) {
        for &local in &block.locals {
            self.declare_in_block(local);
        }
        // Locals are initialised in the order that they are declared.
        let mut unassigned = block.locals.iter().peekable();
        for statement in &block.statements {
            self.statement(statement);
            while let Some(&local) = unassigned.next_if(|local| self.assigned.contains(local)) {
                self.add_to_trace_scope(local);
            }
        }
    }

    pub fn statement(&mut self, statement: &Statement) {
        use StatementKind as Kind;
        let (in_use, scope, span) = (self.out.in_use, self.out.scope, statement.span);
        // Lowering may give the same span to a statement's parts, so only the first one counts.
        let written = self.unmarked.remove(&span);
        self.mark_statement(written);
        let header = LoopHeader { span, written };
        match &statement.kind {
            Kind::Move(motion, count, may_be_degrees) => {
                self.motion(*motion, count.as_deref(), *may_be_degrees, span)
            }
            Kind::Face(side) => {
                self.unary(side, |to| Instruction::Face(Spanned(to, side.span)), span)
            }
            Kind::Follow { route, in_key } => {
                self.unary(route, |route| Instruction::Follow(route, *in_key), span)
            }
            Kind::Jump(cell) => {
                let to = Spanned(self.operand(cell), cell.span);
                self.emit(Instruction::JumpToCell(to), span)
            }
            Kind::Pay(amount) => {
                let amount = self.scalar(amount, TypeSet::INT);
                self.emit(Instruction::Pay(amount), span)
            }
            Kind::Stop => self.emit(Instruction::Stop(), span),
            Kind::Show => self.emit(Instruction::Show(), span),
            Kind::Print(values) => {
                let values = self.spanned(values);
                self.emit(Instruction::Print(values), span);
            }
            Kind::Setting(setting, values) => {
                let values = self.spanned(values);
                self.emit(Instruction::Set(setting.clone(), values), span);
            }
            Kind::DefineFunction(function, body) => {
                self.emit(Instruction::Define(*function, *body), span)
            }
            Kind::SelectWorld(world, captured) => {
                let captured = captured.as_deref().map(|list| self.operand(list));
                self.emit(Instruction::Select(*world, captured), span);
            }
            Kind::Fail(message, place) => {
                let operands = self.operands([&**message].into_iter().chain(place.as_deref()));
                let place = operands.get(1).copied();
                self.emit(Instruction::Fail(operands[0], place), span);
            }
            Kind::Explore(explore) => self.explore(explore, span),
            Kind::Repeat(count, body) => self.repeat(count, body, false, header),
            Kind::For(None, items, body) => self.repeat(items, body, true, header),
            Kind::For(Some(variable), items, body) => self.for_loop(*variable, items, body, header),
            Kind::While(condition, body) => self.while_loop(condition, body, header),
            Kind::If(arms, otherwise) => {
                self.branches(arms, otherwise.as_deref(), written.is_some(), Self::block)
            }
            Kind::Block(block) => self.block(block),
            Kind::Break => self.leave_loop(true, span),
            Kind::Continue => self.leave_loop(false, span),
            Kind::EarlyExit => self.early_exit(span),
            Kind::Return(value) => self.return_statement(value.as_deref(), span),
            Kind::Assign(target, operator, value) => {
                self.assignment(target, *operator, value, span)
            }
            Kind::Unpack(whole, variables) => self.unpack(whole, variables, span),
            Kind::Evaluate(value) if value.types() == TypeSet::NOTHING => {
                // Use a word, which needs no clearing.
                let unread = self.out.temporary(TypeSet::INT);
                self.value_into(value, unread);
            }
            Kind::Evaluate(value) => {
                if let Operand::Temporary(slot) = self.operand(value) {
                    self.emit(Instruction::Clear(slot), span);
                }
            }
            Kind::Walk(start, body) => {
                let start = Box::new(self.start(start));
                self.emit(Instruction::BeginWalk(start), span);
                self.until_walk_ends(RegionKind::Walk, body, span);
            }
            Kind::With(walker, body) => {
                self.unary(walker, Instruction::EnterWith, walker.span);
                self.scoped(|this| {
                    this.enclosing.push(Enclosing::With);
                    this.until_walk_ends(RegionKind::With, body, span);
                });
            }
            Kind::SearchMove(body) => self.search_move(body, span),
            Kind::Note(value) => {
                let end = self.out.label();
                self.emit(Instruction::JumpIfSearching(end), span);
                self.unary(value, Instruction::Note, value.span);
                self.out.bind_label(end);
            }
            Kind::Assert(condition) => self.assertion(condition),
            Kind::Invalid => {}
        }
        self.out.scope = scope;
        self.out.in_use = in_use;
    }

    fn motion(&mut self, motion: Motion, count: Option<&Expr>, may_be_degrees: bool, span: Span) {
        let written = count.filter(|_| may_be_degrees).map(|count| count.span);
        let count = count.map_or(1.into(), |it| self.scalar(it, TypeSet::INT));
        let instruction = match motion {
            Motion::Forward | Motion::Back => Instruction::Travel(count, motion),
            Motion::Left | Motion::Right => Instruction::Turn(count, motion, written),
        };
        self.emit(instruction, span);
    }

    pub fn until_walk_ends(&mut self, region: RegionKind, body: &Block, span: Span) {
        self.out.open_region(region, span);
        self.block(body);
        self.out.close_catching_region();
    }

    /// With `marks_tests`, a debugger can stop at each `else if`.
    pub fn branches<T>(
        &mut self,
        arms: &[(Expr, T)],
        otherwise: Option<&T>,
        marks_tests: bool,
        mut branch: impl FnMut(&mut Self, &T),
    ) {
        let end = self.out.label();
        for (index, (test, then)) in arms.iter().enumerate() {
            let (next, in_use) = (self.out.label(), self.out.in_use);
            self.mark_statement((marks_tests && index > 0).then_some(test.span));
            self.jump_if(test, false, next);
            branch(self, then);
            self.out.in_use = in_use;
            if index + 1 < arms.len() || otherwise.is_some() {
                self.emit(Instruction::Jump(end), test.span);
            }
            self.out.bind_label(next);
        }
        if let Some(otherwise) = otherwise {
            branch(self, otherwise);
        }
        self.out.bind_label(end);
    }

    fn return_statement(&mut self, value: Option<&Expr>, span: Span) {
        // Each branch returns by itself, which saves a copy and a jump.
        if let Some(ExprKind::If(arms, otherwise)) = value.map(|value| &value.kind) {
            let branch = |this: &mut Self, value: &Expr| this.return_statement(Some(value), span);
            return self.branches(arms, Some(otherwise), false, branch);
        }
        let innermost = self.innermost(|enclosing| matches!(enclosing, Enclosing::Inlined { .. }));
        if let Some((depth, Enclosing::Inlined { to, end })) = innermost {
            match value {
                Some(value) => self.value_into(value, to),
                None => self.clear_result(to),
            }
            self.exit_scopes(depth);
            return self.emit(Instruction::Jump(end), span);
        }
        let is_with = |enclosing: &&Enclosing| matches!(enclosing, Enclosing::With);
        let withs = self.enclosing.iter().filter(is_with).count();
        let value = value.map(|value| match withs {
            0 => self.operand(value),
            _ => self.copy_of(value),
        });
        for _ in 0..withs {
            self.emit(Instruction::LeaveWith(), span);
        }
        self.emit_return(value, span);
    }

    pub fn clear_result(&mut self, to: Operand) {
        if let Some(slot) = to.slot() {
            self.emit(Instruction::Clear(slot), Span::default());
        }
    }

    fn assertion(&mut self, condition: &Expr) {
        let (passed, span) = (self.out.label(), condition.span);
        self.out.open_region(RegionKind::Assert, span);
        let mut sides = Operands::default();
        self.scoped(|this| {
            if let ExprKind::Compare(a, comparison, b) = &condition.kind {
                // Both operands are read again for the error message.
                let [a, b] = this.pair(a, b).map(|side| this.keep_alive(side));
                this.emit(Instruction::JumpIf(passed, a, *comparison, b), span);
                sides = [a, b].into();
            } else {
                this.jump_if(condition, true, passed);
            }
            this.emit(Instruction::AssertionFailed(sides), span);
            this.out.bind_label(passed);
        });
        self.out.close_region();
    }
}
