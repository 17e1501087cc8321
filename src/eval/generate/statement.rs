//! Code for bodies and statements.

use super::generator::{Generator, Passage};
use crate::check::tree::{Block, Body, Expr, ExprKind, Statement, StatementKind};
use crate::eval::code::{Instruction, Landing, Operand, RegionKind, Routine};
use crate::report::source::Span;
use crate::syntax::ast::Motion;
use crate::value::Kinds;

impl Generator<'_> {
    pub fn body(&mut self, body: &Body) {
        let entry = self.out.code.instructions.len();
        let parameters = body
            .parameters
            .iter()
            .map(|&parameter| self.declare(parameter))
            .collect();
        self.is_function = body.is_function;
        self.callees.are_final = self.unit.is_last || body.id == self.unit.main;
        if body.id == self.unit.main {
            body.block
                .statements
                .iter()
                .for_each(|statement| self.top_level(statement));
        } else {
            self.block(&body.block);
        }
        self.leave_body(None, Span::default());
        self.out.finish(Routine {
            entry,
            title: body.title.clone(),
            parameters,
            ..Routine::default()
        });
    }

    fn top_level(&mut self, statement: &Statement) {
        let next = self.out.landing();
        self.out
            .open_region(RegionKind::TopLevel(next), statement.span);
        self.statement(statement);
        self.out.close_region();
        self.out.place(next);
    }

    fn leave_body(&mut self, value: Option<Operand>, span: Span) {
        self.out.emit(
            if self.is_function {
                Instruction::Return(value)
            } else {
                Instruction::Exit(value)
            },
            span,
        );
    }

    pub fn block(&mut self, block: &Block) {
        self.scoped(|this| this.open_block(block));
    }

    /// The statements of `block`, with its locals left declared.
    pub fn open_block(&mut self, block: &Block) {
        for &local in &block.locals {
            self.declare_in_block(local);
        }
        block
            .statements
            .iter()
            .for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let in_use = self.out.in_use();
        if let Some(last) = self.instruction(statement) {
            self.out.emit(last, statement.span);
        }
        self.out.release(in_use);
    }

    /// Emits the code of a statement, but for a last instruction that it may give instead.
    fn instruction(&mut self, statement: &Statement) -> Option<Instruction> {
        use StatementKind as Kind;
        let span = statement.span;
        match &statement.kind {
            Kind::Move(motion, count, may_be_degrees) => {
                return Some(self.motion(*motion, count.as_deref(), *may_be_degrees));
            }
            Kind::Face(direction) => {
                return Some(Instruction::Face(self.operand(direction), direction.span));
            }
            Kind::Follow { route, in_key } => {
                return Some(Instruction::Follow {
                    route: self.operand(route),
                    in_key: *in_key,
                });
            }
            Kind::Jump(cell) => return Some(Instruction::Jump(self.operand(cell), cell.span)),
            Kind::Pay(amount) => return Some(Instruction::Pay(self.operand(amount))),
            Kind::Stop => return Some(Instruction::Stop),
            Kind::Show => return Some(Instruction::Show),
            Kind::Print(values) => return Some(Instruction::Print(self.spanned(values))),
            Kind::Set(setting, values) => {
                return Some(Instruction::Set(setting.clone(), self.spanned(values)));
            }
            Kind::Define(function, body) => return Some(Instruction::Define(*function, *body)),
            Kind::Select(world, captured) => {
                return Some(Instruction::Select(
                    *world,
                    captured.as_deref().map(|list| self.operand(list)),
                ));
            }
            Kind::Fail(message, place) => {
                let operands = self.operands([&**message].into_iter().chain(place.as_deref()));
                return Some(Instruction::Fail(operands[0], operands.get(1).copied()));
            }
            Kind::Explore(explore) => return Some(self.explore(explore, span)),
            Kind::Repeat(count, body) => self.repeat(count, body, false, span),
            Kind::For(None, items, body) => self.repeat(items, body, true, span),
            Kind::For(Some(variable), items, body) => self.for_loop(*variable, items, body, span),
            Kind::While(condition, body) => self.while_loop(condition, body, span),
            Kind::If(arms, otherwise) => {
                self.branches(arms, otherwise.as_deref(), |this, block| this.block(block))
            }
            Kind::Block(block) => self.block(block),
            Kind::Break | Kind::Continue => {
                self.leave_loop(matches!(statement.kind, Kind::Break), span)
            }
            Kind::Return(value) => self.give_back(value.as_deref(), span),
            Kind::Assign(target, operator, value) => {
                self.assignment(target, *operator, value, span)
            }
            Kind::Evaluate(value) if value.kinds() == Kinds::NOTHING => {
                // A word need not be emptied.
                let unread = self.out.temporary(Kinds::NUMBER);
                self.value_into(value, unread);
            }
            Kind::Evaluate(value) => {
                if let Operand::Temporary(slot) = self.operand(value) {
                    return Some(Instruction::Clear(slot));
                }
            }
            Kind::Walk(start, body) => {
                let start = Box::new(self.start(start));
                self.out.emit(Instruction::BeginWalk(start), span);
                self.until_walk_ends(RegionKind::Walk, body, span);
            }
            Kind::With(walker, body) => {
                let operand = self.operand(walker);
                self.out.emit(Instruction::EnterWith(operand), walker.span);
                self.scoped(|this| {
                    this.passages.push(Passage::With);
                    this.until_walk_ends(RegionKind::With, body, span);
                });
            }
            Kind::Offer(body) => self.offer(body, span),
            Kind::Note(value) => {
                let end = self.out.landing();
                self.out.emit(Instruction::GotoIfSearching(end), span);
                let operand = self.operand(value);
                self.out.emit(Instruction::Note(operand), value.span);
                self.out.place(end);
            }
            Kind::Assert(condition) => self.assertion(condition),
            Kind::Invalid => {}
        }
        None
    }

    fn motion(
        &mut self,
        motion: Motion,
        count: Option<&Expr>,
        may_be_degrees: bool,
    ) -> Instruction {
        let doubted = if may_be_degrees {
            count.map(|count| count.span)
        } else {
            None
        };
        let count = match count {
            Some(count) => self.operand(count),
            None => Operand::Number(self.out.number(1)),
        };
        match motion {
            Motion::Forward | Motion::Back => Instruction::Travel {
                steps: count,
                backwards: motion == Motion::Back,
            },
            Motion::Left | Motion::Right => Instruction::Turn {
                turns: count,
                leftwards: motion == Motion::Left,
                doubted,
            },
        }
    }

    pub fn until_walk_ends(&mut self, region: fn(Landing) -> RegionKind, body: &Block, span: Span) {
        let end = self.out.landing();
        self.out.open_region(region(end), span);
        self.block(body);
        self.out.close_region();
        self.out.place(end);
    }

    pub fn branches<T>(
        &mut self,
        arms: &[(Expr, T)],
        otherwise: Option<&T>,
        mut branch: impl FnMut(&mut Self, &T),
    ) {
        let end = self.out.landing();
        for (nth, (test, then)) in arms.iter().enumerate() {
            let (next, in_use) = (self.out.landing(), self.out.in_use());
            self.goto_if(test, false, next);
            branch(self, then);
            self.out.release(in_use);
            if nth + 1 < arms.len() || otherwise.is_some() {
                self.out.emit(Instruction::Goto(end), test.span);
            }
            self.out.place(next);
        }
        if let Some(otherwise) = otherwise {
            branch(self, otherwise);
        }
        self.out.place(end);
    }

    fn give_back(&mut self, value: Option<&Expr>, span: Span) {
        let innermost = self
            .passages
            .iter()
            .copied()
            .enumerate()
            .rfind(|(_, passage)| matches!(passage, Passage::Inlined { .. }));
        if let Some((depth, Passage::Inlined { to, end })) = innermost {
            match value {
                Some(value) => self.value_into(value, to),
                None => self.give_nothing(to),
            }
            self.pass(depth);
            return self.out.emit(Instruction::Goto(end), span);
        }
        let withs = self
            .passages
            .iter()
            .filter(|passage| matches!(passage, Passage::With))
            .count();
        let value = value.map(|value| {
            if withs > 0 {
                self.copy_of(value)
            } else {
                self.operand(value)
            }
        });
        for _ in 0..withs {
            self.out.emit(Instruction::LeaveWith, span);
        }
        self.leave_body(value, span);
    }

    pub fn give_nothing(&mut self, to: Operand) {
        if let Some(slot) = to.slot() {
            self.out.emit(Instruction::Clear(slot), Span::default());
        }
    }

    fn assertion(&mut self, condition: &Expr) {
        let (holds, span) = (self.out.landing(), condition.span);
        self.out.open_region(RegionKind::Assert, span);
        let mut sides = None;
        self.scoped(|this| {
            if let ExprKind::Compare(a, comparison, b) = &condition.kind {
                // Both are read again for the message.
                let [a, b] = this.pair(a, b).map(|side| this.kept(side));
                this.out
                    .emit(Instruction::GotoIfHolds(a, *comparison, b, holds), span);
                sides = Some([a, b]);
            } else {
                this.goto_if(condition, true, holds);
            }
            this.out.emit(Instruction::Refute(sides), span);
            this.out.place(holds);
        });
        self.out.close_region();
    }
}
