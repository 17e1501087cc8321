//! Effect analysis: computes the [`Effects`] of a block or an expression.
//!
//! The matches here are exhaustive, so a new kind of node cannot be forgotten.

use super::builtins::WorldFunction;
use super::fields::CellProperty;
use super::tree::{Block, Child, Expr, ExprKind, Statement, StatementKind, Target};
use super::{BodyId, Effects, FunctionId, Storage, Variable, VariableId, WorldId};
use crate::syntax::ast::Motion;
use rustc_hash::FxHashSet;

/// The direct effects of some code, and the functions and worlds that it uses.
#[derive(Clone, Default)]
pub(crate) struct EffectSummary {
    pub effects: Effects,
    /// The global variables that it uses.
    pub reads: Vec<VariableId>,
    /// The variables declared outside it that it assigns.
    pub assigns: Vec<VariableId>,
    /// Whether it contains a setting.
    pub has_settings: bool,
    pub calls: Vec<FunctionId>,
    pub worlds: Vec<WorldId>,
    /// The keys, rules and answers that it gives to a world.
    pub handlers: Vec<BodyId>,
    /// The number of nodes in the code, and how many of them are calls.
    pub size: usize,
    pub call_count: usize,
}

struct EffectCollector<'p> {
    variables: &'p [Variable],
    /// The variables that are declared inside the code.
    locals: FxHashSet<VariableId>,
    summary: EffectSummary,
}

impl EffectSummary {
    /// Summarises a block. `locals` are extra variables, such as parameters, that belong to it.
    pub fn of(block: &Block, own: &[VariableId], variables: &[Variable]) -> EffectSummary {
        EffectSummary::of_statements(&block.statements, &[own, &block.locals].concat(), variables)
    }

    pub(super) fn of_statements(
        statements: &[Statement],
        own: &[VariableId],
        variables: &[Variable],
    ) -> EffectSummary {
        let mut collector = EffectCollector::new(own, variables);
        statements
            .iter()
            .for_each(|statement| collector.statement(statement));
        collector.finish()
    }

    pub fn of_expression(expr: &Expr, variables: &[Variable]) -> EffectSummary {
        let mut collector = EffectCollector::new(&[], variables);
        collector.expression(expr);
        collector.finish()
    }
}

impl<'p> EffectCollector<'p> {
    fn new(own: &[VariableId], variables: &'p [Variable]) -> EffectCollector<'p> {
        EffectCollector {
            variables,
            locals: own.iter().copied().collect(),
            summary: EffectSummary::default(),
        }
    }

    fn finish(self) -> EffectSummary {
        let mut summary = self.summary;
        summary.reads.sort_unstable();
        summary.reads.dedup();
        summary.assigns.sort_unstable();
        summary.assigns.dedup();
        summary.calls.sort_unstable();
        summary.calls.dedup();
        summary
    }

    fn children(&mut self, children: Vec<Child>) {
        self.summary.size += 1;
        for child in children {
            match child {
                Child::Expr(expr) => self.expression(expr),
                Child::Block(block) => {
                    self.locals.extend(&block.locals);
                    block
                        .statements
                        .iter()
                        .for_each(|statement| self.statement(statement));
                }
            }
        }
    }

    /// Records an assignment to `variable`, and returns its effects. A local has none.
    fn assigning(&mut self, variable: Option<VariableId>) -> Effects {
        let Some(variable) = variable.filter(|variable| !self.locals.contains(variable)) else {
            return Effects::empty();
        };
        self.summary.assigns.push(variable);
        match self.variables[variable.index()].storage {
            Storage::World => Effects::empty(),
            Storage::Global | Storage::Local => Effects::ASSIGN,
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind as Kind;
        let effects = match &statement.kind {
            Kind::Move(Motion::Left | Motion::Right, ..) | Kind::Face(_) => Effects::TURN,
            Kind::Move(Motion::Forward | Motion::Back, ..) => Effects::MOVE,
            Kind::Follow { in_key: true, .. } => Effects::MOVE | Effects::TURN,
            Kind::Follow { in_key: false, .. } => Effects::MOVE | Effects::TURN | Effects::ROUTE,
            Kind::Jump(_) => Effects::MOVE | Effects::READ_MAP,
            Kind::Stop => Effects::STOP,
            Kind::Note(_) => Effects::NOTE,
            Kind::For(variable, ..) => {
                self.locals.extend(variable);
                Effects::empty()
            }
            Kind::Assign(target, ..) => match &**target {
                Target::Variable(variable) => {
                    self.read(*variable);
                    self.assigning(Some(*variable))
                }
                Target::Item(variable, _) => self.assigning(variable.variable()),
                Target::Field(_, field) if field.of_cell == Some(CellProperty::Label) => {
                    Effects::OTHER | Effects::WRITE_MAP | Effects::RELABEL
                }
                Target::Field(..) => Effects::OTHER | Effects::WRITE_MAP,
            },
            Kind::SelectWorld(world, _) => {
                self.summary.worlds.push(*world);
                Effects::OTHER | Effects::HIDDEN
            }
            Kind::Setting(setting, _) => {
                self.summary.has_settings = true;
                self.summary.handlers.extend(setting.handler());
                Effects::empty()
            }
            Kind::Show => Effects::PICTURE | Effects::OTHER,
            Kind::With(..) | Kind::Print(_) | Kind::Pay(_) => Effects::OTHER,
            Kind::DefineFunction(..) | Kind::SearchMove(_) | Kind::Invalid => {
                Effects::OTHER | Effects::HIDDEN
            }
            Kind::Walk(..) => Effects::OTHER | Effects::START_WALK,
            Kind::Explore(explore) => {
                let carried = explore
                    .carried
                    .iter()
                    .map(|read| self.assigning(read.variable()));
                carried.collect::<Effects>() | Effects::OTHER | Effects::START_WALK
            }
            Kind::Repeat(..)
            | Kind::While(..)
            | Kind::If(..)
            | Kind::Block(_)
            | Kind::EarlyExit
            | Kind::Unpack(..)
            | Kind::Evaluate(_) => Effects::empty(),
            Kind::Break | Kind::Return(_) => Effects::empty(),
            Kind::Continue | Kind::Assert(_) | Kind::Fail(..) => Effects::empty(),
        };
        self.summary.effects |= effects;
        self.children(statement.children());
    }

    fn read(&mut self, variable: VariableId) {
        if self.variables[variable.index()].storage == Storage::Global {
            self.summary.reads.push(variable);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        use ExprKind as Kind;
        let effects = match &expr.kind {
            Kind::Variable(variable) => {
                self.read(*variable);
                Effects::empty()
            }
            Kind::VariableOr(variable, _) => {
                self.read(*variable);
                if !self.variables[variable.index()].may_be_unset {
                    return;
                }
                Effects::empty()
            }
            Kind::Call(call) => {
                self.summary.calls.push(call.function);
                self.summary.call_count += 1;
                Effects::empty()
            }
            Kind::Fact(fact) => fact.type_and_effects().1,
            Kind::Field(owner, field) => field.type_and_effects(owner.types()).1,
            Kind::Builtin(builtin, _) => match builtin.world_function() {
                None => Effects::empty(),
                Some(WorldFunction::Beside) => Effects::READ_POSE,
                Some(WorldFunction::Random | WorldFunction::Shuffle) => Effects::RANDOM,
                Some(WorldFunction::Reflect) => Effects::TURN,
                Some(WorldFunction::Swap) => Effects::OTHER | Effects::WRITE_MAP | Effects::RELABEL,
                Some(WorldFunction::FindAll | WorldFunction::Ray) => Effects::READ_MAP,
                Some(WorldFunction::Walker) => Effects::OTHER | Effects::START_WALK,
                Some(
                    WorldFunction::Cell
                    | WorldFunction::Point
                    | WorldFunction::Find
                    | WorldFunction::Row
                    | WorldFunction::Column,
                ) => Effects::READ_MAP,
                Some(
                    WorldFunction::Around
                    | WorldFunction::Touching
                    | WorldFunction::Next
                    | WorldFunction::Distance,
                ) => Effects::READ_MAP,
            },
            Kind::Invalid => Effects::OTHER,
            Kind::Constant(_)
            | Kind::Index(..)
            | Kind::Slice(..)
            | Kind::Range(..)
            | Kind::List(_)
            | Kind::Interpolated(_) => Effects::empty(),
            Kind::Negate(_)
            | Kind::Not(_)
            | Kind::Chain(..)
            | Kind::Compare(..)
            | Kind::Contains(..)
            | Kind::Logic(..) => Effects::empty(),
            Kind::If(..) | Kind::TypeCheck(..) | Kind::BoolToInt(_) | Kind::Comprehension(..) => {
                Effects::empty()
            }
        };
        self.summary.effects |= effects;
        self.children(expr.kind.children());
    }
}
