//! Resolves the names of a script and turns it into closures. Nothing runs until all of it is right.

mod assignment;
mod call;
mod control;
mod expression;
mod field;
mod operand;
mod operator;
mod routes;
mod scope;
mod statement;
mod world;

pub(crate) use operand::Operand;
pub(super) use operator::Test;

use super::footprint::{Effects, Footprint, Use};
use super::machine::{Machine, Op, Slot};
use super::names::{Names, WorldId};
use super::value::{Kinds, Value};
use crate::report::diagnostic::{Diagnostics, Problem};
use crate::report::source::Span;
use crate::syntax::ast::{Expr, Script, StatementKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::take;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// All the code there will be.
    Script,
    /// Code that is yet to come may use its definitions.
    Part,
    /// Nothing will run, so what is sure to fail is an error now.
    Check,
}

pub(crate) struct Program {
    pub(super) statements: Vec<(Op, Span)>,
    pub(super) locals: usize,
    /// It holds only definitions.
    pub is_world_file: bool,
    /// It has a `print`, a `show` or an `assert`.
    pub speaks: bool,
    /// It has nothing else, and calls no function of the user's.
    pub only_speaks: bool,
    /// It moves or turns, outside any function.
    pub moves: bool,
    pub warnings: Diagnostics,
    pub(super) worlds: Vec<WorldId>,
    /// The top-level variables whose value is known without running.
    pub(super) constants: Vec<(Slot, Value)>,
}

/// An expression that stands alone, as in the REPL. Its value may be nothing.
pub(crate) struct Expression {
    pub(super) operand: Operand,
    /// It calls a function of the user's, so it may change something.
    pub calls: bool,
}

pub(super) struct Compiler<'m> {
    m: &'m mut Machine,
    purpose: Purpose,
    names: Names,
    errors: Diagnostics,
    warnings: Diagnostics,
    /// Names that a statement with a syntax error may have meant to define.
    doubtful: FxHashSet<String>,
    /// What the code so far does, in order. A footprint is made from a stretch of it.
    uses: Vec<Use>,
    scope: scope::Scope,
    declarations: scope::Declarations,
    functions: call::Functions,
    worlds: world::Worlds,
    routes: routes::Routes,
    constants: FxHashMap<Slot, Option<Value>>,
    speaks: bool,
}

impl<'m> Compiler<'m> {
    pub fn new(m: &'m mut Machine, purpose: Purpose) -> Self {
        let names = Names::clone(&m.state.names);
        let (errors, warnings, doubtful, uses, scope, declarations, functions, worlds, routes, constants) =
            Default::default();
        Compiler {
            m,
            purpose,
            names,
            errors,
            warnings,
            doubtful,
            uses,
            scope,
            declarations,
            functions,
            worlds,
            routes,
            constants,
            speaks: false,
        }
    }

    pub fn script(mut self, script: Script) -> Result<Program, Diagnostics> {
        use StatementKind::{Assert, Def, Define, Let, Print, Select, Show};
        self.doubtful = script.doubtful.iter().map(|name| name.to_string()).collect();
        self.declare(&script.statements);
        let is_world_file =
            script.statements.iter().all(|s| matches!(s.kind, Def(_) | Define(_) | Let(..) | Select(_)));
        let only_speaks = script.statements.iter().all(|s| matches!(s.kind, Print(_) | Show | Assert(_)));
        let statements =
            script.statements.into_iter().map(|statement| (self.statement(&statement), statement.span)).collect();
        self.break_like_cycles();
        self.check_routes();
        self.errors.merge(script.errors);
        if self.purpose != Purpose::Part {
            self.warn_of_unused();
        }
        let mut warnings = Diagnostics::default();
        warnings.merge(take(&mut self.warnings));
        let program = Program {
            statements,
            locals: self.scope.most_locals,
            is_world_file,
            speaks: self.speaks,
            only_speaks: only_speaks && !self.has_called(),
            moves: Footprint::of(&self.uses, 0).effects.intersects(Effects::MOVE | Effects::TURN | Effects::FACE),
            warnings,
            worlds: take(&mut self.worlds.defined),
            constants: self.constants.drain().filter_map(|(slot, value)| Some((slot, value?))).collect(),
        };
        if self.purpose == Purpose::Check {
            let mut errors = take(&mut self.errors);
            let m = self.commit();
            errors.merge(m.try_worlds(&program));
            return if errors.is_empty() { Ok(program) } else { Err(errors) };
        }
        self.finish(program)
    }

    pub fn lone_expression(mut self, expression: &Expr) -> Result<Expression, Diagnostics> {
        let expression = Expression { operand: self.statement_value(expression), calls: self.has_called() };
        self.finish(expression)
    }

    fn has_called(&self) -> bool {
        self.uses.iter().any(|used| matches!(used, Use::Call(_)))
    }

    fn finish<T>(self, compiled: T) -> Result<T, Diagnostics> {
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        self.commit();
        Ok(compiled)
    }

    /// Hands the new names to the machine.
    fn commit(self) -> &'m mut Machine {
        for (id, function) in self.functions.hoisted {
            self.m.bind(id, &function);
        }
        self.m.state.stack.resize(self.names.variables.len(), Value::Unset);
        self.m.state.names = Rc::new(self.names);
        self.m
    }

    /// Takes a function, because finding a suggestion is too slow to do for what is only counted.
    fn report(&mut self, problem: impl FnOnce(&Self) -> Problem) {
        let mut errors = take(&mut self.errors);
        errors.report(|| problem(self));
        self.errors = errors;
    }

    /// Reports an error, and gives an operand that fits anywhere, so that no other error follows from it.
    fn refuse(&mut self, span: Span, problem: impl FnOnce(&Self) -> Problem) -> Operand {
        self.report(problem);
        self.stand_in(span)
    }

    fn stand_in(&mut self, span: Span) -> Operand {
        self.does(Effects::OTHER);
        Operand::of(Kinds::all(), span, |_| Ok(Value::Unset))
    }

    fn does(&mut self, effects: Effects) {
        if !effects.is_empty() {
            self.uses.push(Use::Effects(effects));
        }
        // What a key or a rule reads is needed only in the worlds that have it.
        if self.scope.world.is_none() {
            self.m.needs |= effects;
        }
    }
}
