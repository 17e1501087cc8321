//! The resolver: the pass from the AST to the resolved tree.
//!
//! It reports everything that is certain to be wrong. It checks only apparent types, so a variable
//! or a call is assumed to have any type. The submodules add the methods for each kind of node.

mod assignment;
mod call;
mod comprehension;
mod expression;
mod recording;
mod scope;
mod statement;
mod suggestions;
mod world;

pub(crate) use expression::compass_point;
pub(crate) use statement::is_degrees;

use super::name_index::Occurrence;
use super::program::BodyInfo;
use super::routes::Routes;
use super::tree::{Block, Body, Child, Expr, ExprKind, Statement, StatementKind};
use super::{
    BodyId, CurrentWorld, Effects, NamesCheckpoint, Override, Program, Storage, Unit, UnitInfo,
    UnitKind, VariableId, WorldId, inference, lost_changes, problem,
};
use crate::report::diagnostic::{Diagnostics, Problem};
use crate::report::source::{Sources, Span};
use crate::syntax::ast;
use crate::syntax::token::first_word;
use crate::value::{Str, TypeSet};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{BodyKind, Scope, TopLevel};
use std::mem::take;

pub(crate) struct Resolver<'p> {
    program: &'p mut Program,
    sources: &'p mut Sources,
    current: CurrentWorld<'p>,
    overrides: &'p mut [Override],
    unit_kind: UnitKind,
    before: ProgramSize,
    scope: Scope,
    top_level: TopLevel,
    bodies: Vec<Body>,
    routes: Routes,
    info: UnitInfo,
    /// Names that a statement with a syntax error may have defined.
    maybe_defined: FxHashSet<String>,
    /// Names that erroneous code may have used, which are therefore not reported as unused.
    maybe_used: FxHashSet<String>,
    /// A `{` whose `}` is missing. The statements after it may not belong in its block.
    unclosed_block: Option<Span>,
    /// The worlds defined in blocks, keyed by the hidden local that stores their captured values.
    local_worlds: FxHashMap<VariableId, WorldId>,
    /// Whether a built-in world is being resolved. It sees none of the user's names.
    in_built_in: bool,
    /// Whether a constant condition prevents the current operand from being evaluated.
    in_dead_operand: bool,
    /// The whole script as a string, which bare routes are slices of.
    script: Option<Str>,
    /// See [`Unit::written`].
    written: Option<FxHashMap<Span, Span>>,
}

/// The size of the program before this unit, for rolling back after an error.
struct ProgramSize {
    names: NamesCheckpoint,
    variables: usize,
    functions: usize,
    bodies: usize,
    worlds: usize,
}

impl<'p> Resolver<'p> {
    pub fn new(
        program: &'p mut Program,
        sources: &'p mut Sources,
        current: CurrentWorld<'p>,
        overrides: &'p mut [Override],
        unit_kind: UnitKind,
    ) -> Self {
        let before = ProgramSize {
            names: program.names.checkpoint(),
            variables: program.variables.len(),
            functions: program.functions.len(),
            bodies: program.bodies.len(),
            worlds: program.worlds.len(),
        };
        Resolver {
            program,
            sources,
            current,
            overrides,
            unit_kind,
            before,
            scope: Scope::default(),
            top_level: TopLevel::default(),
            bodies: Vec::new(),
            routes: Routes::default(),
            info: UnitInfo::default(),
            maybe_defined: FxHashSet::default(),
            maybe_used: FxHashSet::default(),
            unclosed_block: None,
            local_worlds: FxHashMap::default(),
            in_built_in: false,
            in_dead_operand: false,
            script: None,
            written: None,
        }
    }

    /// Requests [`Unit::written`].
    pub fn listing_statements(mut self) -> Self {
        self.written = Some(FxHashMap::default());
        self
    }

    pub fn script(mut self, script: ast::Script) -> Result<Unit, Diagnostics> {
        use ast::StatementKind::{Assert, Def, DefineWorld, Let, Print, SelectWorld, Show};
        let owned = |names: &FxHashSet<&str>| names.iter().map(|&name| name.to_owned()).collect();
        self.maybe_defined = owned(&script.maybe_defined);
        self.maybe_used = owned(&script.maybe_used);
        self.unclosed_block = script.unclosed_block;
        self.declare(&script.statements);
        let first_action = script
            .statements
            .iter()
            .find(|s| !matches!(s.kind, Def(_) | DefineWorld(_) | Let(..) | SelectWorld(_)));
        self.info.is_world_file = first_action.is_none();
        if script
            .statements
            .last()
            .is_some_and(|last| matches!(last.kind, DefineWorld(_) | SelectWorld(_)))
        {
            self.info.first_non_definition = first_action.map(|statement| statement.span);
        }
        self.info.is_output_only = script
            .statements
            .iter()
            .all(|s| matches!(s.kind, Print(_) | Show | Assert(_)));

        let mut written = script.statements.iter();
        let has_world = written.any(|s| matches!(s.kind, DefineWorld(_) | SelectWorld(_)));

        let mut statements = Vec::with_capacity(script.statements.len());
        for statement in script.statements {
            self.top_level.statement = statements.len();
            statements.push(self.statement(&statement));
        }
        self.break_like_cycles();
        let any_may_be_selected = self.before.functions > 0
            || !self.unit_kind.is_closed() && !self.program.functions.is_empty();
        take(&mut self.routes).check(
            self.program,
            &self.current,
            any_may_be_selected,
            &mut self.info.errors,
        );
        self.info.errors.merge(script.errors);
        if self.info.is_world_file && has_world {
            // The scripts that load this file with `--world` may call its functions.
            self.top_level.unused_functions.clear();
        }
        if self.unit_kind.is_closed() {
            self.warn_of_unused_globals();
        }
        if let Some(index) = &mut self.info.index {
            index.references.sort_by_key(|reference| reference.span);
        }
        self.finish(statements)
    }

    /// Resolves a single expression, as in the REPL. The unit returns its value, if it has one.
    pub fn single_expression(mut self, expression: &ast::Expr) -> Result<Unit, Diagnostics> {
        let value = self.optional_value(expression);
        self.info.span = value.span;
        self.finish(vec![Statement {
            span: value.span,
            kind: StatementKind::Return(Some(Box::new(value))),
        }])
    }

    /// Creates a unit that has no code, but loads the built-in world `name`.
    pub fn built_in(mut self, name: &str) -> Result<(Unit, WorldId), Diagnostics> {
        let world = self
            .built_in_world(name)
            .ok_or_else(|| super::unknown_built_in(name))?;
        Ok((self.finish(Vec::new())?, world))
    }

    fn finish(mut self, statements: Vec<Statement>) -> Result<Unit, Diagnostics> {
        if !self.info.errors.is_empty() && self.unit_kind != UnitKind::Check {
            let ProgramSize {
                names,
                variables,
                functions,
                bodies,
                worlds,
            } = self.before;
            self.program.names.restore(names);
            self.program.variables.truncate(variables);
            self.program.functions.truncate(functions);
            self.program.bodies.truncate(bodies);
            self.program.worlds.truncate(worlds);
            self.program
                .built_in
                .retain(|_, world| world.index() < worlds);
            return Err(self.info.errors);
        }
        let main = self.add_body(
            String::new(),
            BodyKind::Script,
            Vec::new(),
            statements.into(),
        );
        self.analyse(main);
        // A statement with an error might be the one that reads the change, so skip the lint then.
        if self.info.errors.is_empty() {
            lost_changes::warn(self.program, &self.bodies, &mut self.info.warnings);
        }

        let Resolver {
            program,
            mut info,
            top_level,
            bodies,
            before,
            unit_kind,
            written,
            ..
        } = self;
        let summary = &program.bodies[main.index()].summary;
        info.effects = program.effects(summary);
        info.moves = summary
            .effects
            .intersects(Effects::WALKING | Effects::ROUTE);
        info.runs_code = info.moves
            || bodies
                .last()
                .is_some_and(|main| Child::Block(&main.block).runs_code());
        info.is_output_only &= !info.runs_code;
        // Settings are evaluated before their world is selected, so what they read must be tracked
        // in every world.
        for item in program.worlds[before.worlds..]
            .iter()
            .flat_map(|world| &world.items)
        {
            info.effects |= program.effects_of_item(item) - Effects::WALKING;
        }
        info.constants = top_level
            .constants
            .into_iter()
            .filter_map(|(variable, value)| Some((variable, value?)))
            .collect();
        let warnings = take(&mut info.warnings);
        info.warnings.merge(warnings);
        let mut bound = FxHashSet::default();
        let hoisted = top_level
            .definitions
            .into_iter()
            .filter(|(function, _)| bound.insert(*function))
            .collect();
        Ok(Unit {
            bodies,
            main,
            is_last: unit_kind.is_closed(),
            hoisted,
            written: written.unwrap_or_default(),
            info,
        })
    }

    /// Computes effects, possibly unset variables, and types. Effects are computed again at the
    /// end, because types refine them.
    fn analyse(&mut self, main: BodyId) {
        let Resolver {
            program,
            bodies,
            top_level,
            before,
            ..
        } = self;
        for &(function, body) in &top_level.definitions {
            program.functions[function.index()].bodies.push(body);
        }
        for &(function, body) in &top_level.definitions {
            if program.sole_body(function).is_none() {
                for parameter in &program.bodies[body.index()].parameters {
                    program.variables[parameter.index()].types = TypeSet::ANY;
                }
            }
        }
        if self.unit_kind.is_closed() && !top_level.declared_at.is_empty() {
            program.summarise(bodies, &top_level.definitions);
            program.find_unset(
                &bodies[main.index() - before.bodies],
                &top_level.declared_at,
            );
        }
        inference::infer(program, bodies, before.variables);
        program.summarise(bodies, &top_level.definitions);
    }

    /// Resolves a block in a new scope.
    fn scoped(&mut self, resolve: impl FnOnce(&mut Self) -> Vec<Statement>) -> Block {
        self.scope.open_block();
        let statements = resolve(self);
        Block {
            locals: self.close_block(),
            statements,
        }
    }

    fn close_block(&mut self) -> Vec<VariableId> {
        let locals = self.scope.close_block();
        for local in locals.iter().rev().filter(|local| !local.is_used) {
            if let Some(span) = local.declared {
                self.warn_of_unused(span, &local.name);
            }
        }
        locals.iter().map(|local| local.variable).collect()
    }

    fn warn_of_unused(&mut self, span: Span, name: &str) {
        if !name.starts_with('_') && !self.maybe_used.contains(name) {
            let problem = || problem::unused(span, name).with_fix(span, format!("_{name}"));
            self.info.warnings.report(problem);
        }
    }

    /// Resolves the body of a function, key or rule. Returns its id and the variables that it
    /// captures.
    fn body(
        &mut self,
        title: String,
        context: BodyKind,
        parameters: &[ast::Name],
        resolve: impl FnOnce(&mut Self) -> Block,
    ) -> (BodyId, Vec<VariableId>) {
        self.scope.enter(
            context,
            if context == BodyKind::Function {
                None
            } else {
                self.scope.world
            },
        );
        self.scope.open_block();
        let mut seen = FxHashSet::default();
        for parameter in parameters {
            if !seen.insert(parameter.text) {
                self.report(|_| problem::duplicate_parameter(parameter.span, parameter.text));
            }
            let variable = self.scope.declare(parameter.text, None, self.program);
            self.record_variable(parameter.span, variable, Occurrence::Parameter);
            if context == BodyKind::Key {
                self.program.variables[variable.index()].types = TypeSet::INT;
            }
        }
        let block = resolve(self);
        let mut parameters = self.close_block();
        let (captured, copies): (Vec<_>, Vec<_>) = self.scope.leave().into_iter().unzip();
        parameters.extend(copies);
        (self.add_body(title, context, parameters, block), captured)
    }

    fn add_body(
        &mut self,
        title: String,
        context: BodyKind,
        parameters: Vec<VariableId>,
        block: Block,
    ) -> BodyId {
        let id = BodyId(self.program.bodies.len() as u32);
        let result = self
            .program
            .add_variable("", Storage::Local, TypeSet::empty());
        self.program.bodies.push(BodyInfo {
            parameters: parameters.clone(),
            result,
            is_world_code: !matches!(context, BodyKind::Script | BodyKind::Function),
            ..BodyInfo::default()
        });
        self.bodies.push(Body {
            id,
            title,
            is_function: context == BodyKind::Function,
            parameters,
            result,
            block,
        });
        id
    }

    /// Reports an error. It is built lazily, because looking for a suggestion is too slow to do for
    /// one that is only counted.
    fn report(&mut self, problem: impl FnOnce(&Self) -> Problem) {
        let mut errors = take(&mut self.info.errors);
        errors.report(|| problem(self));
        let fixes = errors.shown.last().into_iter().flat_map(|last| &last.fixes);
        self.maybe_used
            .extend(fixes.map(|fix| first_word(&fix.text).to_owned()));
        self.info.errors = errors;
    }

    /// Reports an error, and returns an expression that is valid everywhere, so that no follow-on
    /// error appears.
    fn error_expr(&mut self, span: Span, problem: impl FnOnce(&Self) -> Problem) -> Expr {
        self.report(problem);
        Expr::new(ExprKind::Invalid, span)
    }

    fn error_statement(&mut self, problem: Problem) -> StatementKind {
        self.report(|_| problem);
        StatementKind::Invalid
    }
}
