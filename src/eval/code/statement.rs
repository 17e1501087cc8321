//! Code for bodies and statements.

use super::builder::Builder;
use super::{Code, Instruction, Label, Operand, Operands, RegionKind, Routine, Slot};
use crate::check::tree::{Block, Body, Expr, ExprKind, Statement, StatementKind};
use crate::check::{BodyId, Program, Storage, Unit, VariableId};
use crate::eval::registers::Registers;
use crate::report::source::Span;
use crate::syntax::ast::Motion;
use crate::value::Kinds;
use rustc_hash::FxHashMap;

/// What a `break`, a `continue` or a `return` passes on its way out.
#[derive(Clone, Copy)]
pub(super) enum Passage {
    Local(Slot),
    With,
    Loop {
        next: Label,
        end: Label,
    },
    /// The body of a function that is inlined, and where its result goes.
    Inlined {
        to: Operand,
        end: Label,
    },
}

pub(super) struct Generator<'g> {
    pub out: Builder<'g>,
    pub program: &'g Program,
    pub unit: &'g Unit,
    pub passages: Vec<Passage>,
    /// The size of each function with all that it calls, if it is small enough to inline.
    pub inline_sizes: FxHashMap<BodyId, Option<usize>>,
    pub uses_short_cuts: bool,
    pub is_function: bool,
    /// The variables that the `explore` round this code carries.
    pub carried: Operands,
}

/// Adds the bodies of `unit` to `code`.
pub(in crate::eval) fn generate(
    code: &mut Code,
    registers: &mut Registers,
    program: &Program,
    unit: &Unit,
    uses_short_cuts: bool,
) {
    let known = code.variables.len();
    code.variables.resize(program.variables.len(), None);
    let mut generator = Generator {
        out: Builder::new(code, registers),
        program,
        unit,
        passages: Vec::new(),
        inline_sizes: FxHashMap::default(),
        uses_short_cuts,
        is_function: false,
        carried: Operands::default(),
    };
    for (id, variable) in (known as u32..)
        .map(VariableId)
        .zip(&program.variables[known..])
    {
        match variable.storage {
            Storage::Local => {}
            Storage::World => _ = generator.out.declare_lasting(id, variable),
            Storage::Global => {
                let register = generator.out.declare_lasting(id, variable);
                generator.out.code.globals.push(register);
            }
        }
    }
    unit.bodies.iter().for_each(|body| generator.body(body));
}

impl Generator<'_> {
    fn body(&mut self, body: &Body) {
        let entry = self.out.code.instructions.len();
        let parameters = body
            .parameters
            .iter()
            .map(|&parameter| self.declare(parameter))
            .collect();
        self.is_function = body.is_function;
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
        let next = self.out.label();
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

    pub fn declare(&mut self, variable: VariableId) -> Operand {
        self.out
            .declare(variable, self.program.variables[variable.index()].kinds)
    }

    /// Declares a local that is emptied when its block is left.
    pub fn declare_in_block(&mut self, variable: VariableId) -> Operand {
        let register = self.declare(variable);
        if let Operand::Value(slot) = register {
            self.passages.push(Passage::Local(slot));
        }
        register
    }

    /// Runs `inside` with passages and registers of its own.
    pub fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let (mark, depth) = (self.out.mark(), self.passages.len());
        inside(self);
        self.pass(depth);
        self.passages.truncate(depth);
        self.out.release(mark);
    }

    /// Does what is due on the way out to `depth`.
    pub(super) fn pass(&mut self, depth: usize) {
        for passage in self.passages[depth..].iter().rev() {
            match *passage {
                Passage::Local(slot) => self.out.emit(Instruction::Clear(slot), Span::default()),
                Passage::With => self.out.emit(Instruction::LeaveWith, Span::default()),
                Passage::Loop { .. } | Passage::Inlined { .. } => {}
            }
        }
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
        let mark = self.out.mark();
        if let Some(last) = self.instruction(statement) {
            self.out.emit(last, statement.span);
        }
        self.out.release(mark);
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
            Kind::Jump(cell) => return Some(Instruction::Leap(self.operand(cell), cell.span)),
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
                let end = self.out.label();
                self.out.emit(Instruction::JumpIfSearching(end), span);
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

    pub fn until_walk_ends(&mut self, region: fn(Label) -> RegionKind, body: &Block, span: Span) {
        let end = self.out.label();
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
        let end = self.out.label();
        for (nth, (test, then)) in arms.iter().enumerate() {
            let (next, mark) = (self.out.label(), self.out.mark());
            self.jump_if(test, false, next);
            branch(self, then);
            self.out.release(mark);
            if nth + 1 < arms.len() || otherwise.is_some() {
                self.out.emit(Instruction::Jump(end), test.span);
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
            return self.out.emit(Instruction::Jump(end), span);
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
        if let Operand::Value(slot) | Operand::Temporary(slot) = to {
            self.out.emit(Instruction::Clear(slot), Span::default());
        }
    }

    fn assertion(&mut self, condition: &Expr) {
        let (holds, span) = (self.out.label(), condition.span);
        self.out.open_region(RegionKind::Assert, span);
        let mut sides = None;
        self.scoped(|this| {
            if let ExprKind::Compare(a, comparison, b) = &condition.kind {
                // Both are read again for the message.
                let [a, b] = this.pair(a, b).map(|side| this.kept(side));
                this.out.emit(
                    Instruction::JumpIfHolds {
                        a,
                        comparison: *comparison,
                        b,
                        to: holds,
                    },
                    span,
                );
                sides = Some([a, b]);
            } else {
                this.jump_if(condition, true, holds);
            }
            this.out.emit(Instruction::Refute(sides), span);
            this.out.place(holds);
        });
        self.out.close_region();
    }

    /// An operand that can be read many times, up to the end of the scope.
    pub fn kept(&mut self, operand: Operand) -> Operand {
        let Operand::Temporary(slot) = operand else {
            return operand;
        };
        self.passages.push(Passage::Local(slot));
        Operand::Value(slot)
    }
}
