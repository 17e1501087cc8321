//! Resolves statements, and checks that each is allowed where it appears.

use super::expression::constant;
use super::scope::{BodyKind, EnclosingStatement, Lookup};
use super::{Resolver, suggestions};
use crate::check::name_index::{Occurrence, SectionKind, Symbol};
use crate::check::routes::RouteContext;
use crate::check::tree::{Block, Child, Explore, Expr, ExprKind, Start, Statement, StatementKind};
use crate::check::{UnitKind, problem};
use crate::report::source::{Anchor, Span};
use crate::syntax::ast::{self, Motion};
use crate::syntax::keyword::Keyword;
use crate::value::{self, Str, TypeSet, Value};

/// Whether a number of turns looks like an angle in degrees.
pub(crate) fn is_degrees(count: i64) -> bool {
    let angle = count.unsigned_abs();
    (30..=720).contains(&angle) && (angle.is_multiple_of(15) || angle.is_multiple_of(36))
}

/// The part of a statement before its block. The parser's `span` may have only the keyword.
fn header(span: Span, resolved: &Statement) -> Span {
    let clauses = resolved
        .children()
        .into_iter()
        .filter_map(|child| match child {
            Child::Expr(clause) => Some(clause.span),
            Child::Block(_) => None,
        });
    let last = match resolved.kind {
        StatementKind::If(..) => clauses.min(),
        StatementKind::Explore(_) | StatementKind::Walk(..) => clauses.max(),
        _ => None,
    };
    span.to(last.unwrap_or(span))
}

impl Resolver<'_> {
    pub(super) fn block(&mut self, block: &ast::Block) -> Block {
        self.scoped(|this| this.statements(block))
    }

    fn statements(&mut self, block: &ast::Block) -> Vec<Statement> {
        for pair in block.windows(2) {
            let may_be_outside = self
                .unclosed_block
                .is_some_and(|opener| opener < pair[1].span);
            if may_be_outside || matches!(pair[1].kind, ast::StatementKind::Invalid(_)) {
                continue;
            }
            let word = match pair[0].kind {
                ast::StatementKind::Return(_) => "return",
                ast::StatementKind::Break => "break",
                ast::StatementKind::Continue => "continue",
                ast::StatementKind::Stop => "stop",
                _ => continue,
            };
            self.info
                .warnings
                .report(|| problem::unreachable_code(pair[1].span, word));
            break;
        }
        block
            .iter()
            .map(|statement| self.statement(statement))
            .collect()
    }

    fn within<T>(
        &mut self,
        enclosing: EnclosingStatement,
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scope.enclosing.push(enclosing);
        let resolved = resolve(self);
        self.scope.enclosing.pop();
        resolved
    }

    fn enclosed(&mut self, enclosing: EnclosingStatement, block: &ast::Block) -> Box<Block> {
        Box::new(self.within(enclosing, |this| this.block(block)))
    }

    pub(super) fn statement(&mut self, statement: &ast::Statement) -> Statement {
        let resolved = self.lower_statement(statement);
        if let Some(written) = self.written.as_mut().filter(|_| !self.in_built_in) {
            written.insert(resolved.span, header(statement.span, &resolved));
        }
        resolved
    }

    fn lower_statement(&mut self, statement: &ast::Statement) -> Statement {
        use StatementKind as Kind;
        use ast::StatementKind as Written;
        let span = statement.span;
        self.record_scope(statement.full_span);
        self.info.has_output |= matches!(
            statement.kind,
            Written::Print(_) | Written::Show | Written::Assert(_)
        );
        self.info.has_fail |= matches!(statement.kind, Written::Fail(..));
        let kind = match &statement.kind {
            Written::Let(pattern, value) => return self.binding(pattern, value, span),
            Written::Assign(target, operator, value) => {
                return self.assignment(target, *operator, value, span);
            }
            Written::Move(motion, count) => self.motion(*motion, count.as_deref()),
            Written::Face(direction) => {
                let direction = self.expression(direction);
                Kind::Face(Box::new(self.direction(direction, TypeSet::INT_OR_STRING)))
            }
            Written::Follow(route) => {
                let route = self.expect(route, TypeSet::STRING);
                self.follow(route, span)
            }
            Written::Route => {
                // Routes share one copy of the script, because it may contain millions of them.
                let whole = || {
                    Str::with_origin(
                        self.sources.get(span.file).text().to_owned(),
                        span.file,
                        &[Anchor::default()],
                    )
                };
                let script = self.script.get_or_insert_with(whole);
                let route = Value::Str(script.substring(&script.as_str()[span.bytes()]));
                self.follow(constant(route, span), span)
            }
            Written::Jump(cell) => {
                Kind::Jump(self.boxed(cell, TypeSet::CELL | TypeSet::INT_OR_STRING))
            }
            Written::Pay(amount) => self.pay(amount),
            Written::Repeat(count, block) => {
                let count = self.boxed(count, TypeSet::INT);
                if let (Some(&Value::Int(iterations @ ..0)), UnitKind::Check) =
                    (count.constant(), self.unit_kind)
                {
                    self.report(|_| value::problem::negative_repeat(count.span, iterations));
                }
                Kind::Repeat(count, self.enclosed(EnclosingStatement::Loop, block))
            }
            Written::While(condition, block) => Kind::While(
                self.boxed(condition, TypeSet::BOOL),
                self.enclosed(EnclosingStatement::Loop, block),
            ),
            Written::For(head, block) => self.for_loop(&head.0, &head.1, |this| {
                this.within(EnclosingStatement::Loop, |this| this.statements(block))
            }),
            Written::If(arms, otherwise) => {
                let arms = arms
                    .iter()
                    .map(|(test, then)| (self.expect(test, TypeSet::BOOL), self.block(then)))
                    .collect();
                Kind::If(
                    arms,
                    otherwise.as_ref().map(|block| Box::new(self.block(block))),
                )
            }
            Written::Break => self.loop_exit(Kind::Break, "`break`", span),
            Written::Continue => self.loop_exit(Kind::Continue, "`continue`", span),
            Written::Return(value) => self.return_statement(value.as_deref(), span),
            Written::Def(function) => self.define_function(function, statement.full_span),
            Written::Call(call) => self.call_statement(call),
            Written::SelectWorld(name) => self.select_world(*name, span),
            Written::DefineWorld(world) => {
                self.record_section(SectionKind::World, world.0.span, statement.full_span);
                self.define_world(world.0, &world.1, span)
            }
            Written::Walk(start, block) => {
                self.forbid_in_search("walk", span);
                let start =
                    self.start(start.cell.as_ref(), start.facing.as_ref(), TypeSet::empty());
                Kind::Walk(Box::new(start), Box::new(self.block(block)))
            }
            Written::Explore(explore) => {
                self.forbid_in_search("explore", span);
                self.explore(explore)
            }
            Written::SearchMove(block) => self.search_move(block, span),
            Written::With(walker, block) => Kind::With(
                self.boxed(walker, TypeSet::WALKER),
                self.enclosed(EnclosingStatement::With, block),
            ),
            Written::Stop => Kind::Stop,
            Written::Note(value) => Kind::Note(self.boxed(value, TypeSet::ANY)),
            Written::Print(values) => Kind::Print(self.expressions(values)),
            Written::Show => Kind::Show,
            Written::Assert(condition) => Kind::Assert(Box::new(self.assertion(condition))),
            Written::Fail(message, place) => {
                // A label has no source position, but its cell does.
                let place = place.as_deref().map(|place| match &place.kind {
                    ast::ExprKind::Field(cell, field) if field.text == "label" => cell,
                    _ => place,
                });
                Kind::Fail(
                    self.boxed(message, TypeSet::ANY),
                    place.map(|place| self.boxed(place, TypeSet::ANY)),
                )
            }
            Written::Unknown(name) => {
                let is_variable = !matches!(self.look_up(*name), Lookup::Missing);
                self.report(|this| suggestions::unknown_statement(this, *name, is_variable));
                Kind::Invalid
            }
            Written::Invalid(block) => {
                self.enclosed(EnclosingStatement::Invalid, block);
                Kind::Invalid
            }
        };
        Statement { kind, span }
    }

    fn define_function(&mut self, function: &ast::Function, whole: Span) -> StatementKind {
        let ast::Function {
            name,
            parameters,
            body,
        } = function;
        let id = self.declare_function(function);
        let spans = parameters.iter().map(|parameter| parameter.span).collect();
        self.record_section(SectionKind::Function(spans), name.span, whole);
        self.record(name.span, Symbol::Function(id), Occurrence::Definition);
        let title = format!("`{}`", name.text);
        let (body, _) = self.body(title, BodyKind::Function, parameters, |this| {
            this.block(body)
        });
        self.top_level.definitions.push((id, body));
        StatementKind::DefineFunction(id, body)
    }

    fn motion(&mut self, motion: Motion, written: Option<&ast::Expr>) -> StatementKind {
        // A calculated count is assumed to be intentional.
        let is_calculated =
            written.is_none_or(|count| matches!(count.kind, ast::ExprKind::Chain(..)));
        let may_be_degrees = matches!(motion, Motion::Left | Motion::Right) && !is_calculated;
        let count = written.map(|count| self.boxed(count, TypeSet::INT));
        if let Some(count) = count.as_deref()
            && let Some(&Value::Int(turns)) = count.constant()
            && may_be_degrees
            && is_degrees(turns)
            && self.unit_kind == UnitKind::Check
        {
            self.info
                .warnings
                .report(|| problem::degrees(count.span, turns.abs()));
        }
        StatementKind::Move(motion, count, may_be_degrees)
    }

    fn follow(&mut self, route: Expr, span: Span) -> StatementKind {
        let location = match (self.scope.body_kind, self.scope.world) {
            (BodyKind::Key, Some(world)) => Some(RouteContext::InKey(world)),
            _ if self.routes.is_unknown => None,
            (BodyKind::Script, _) => Some(RouteContext::After(self.routes.current)),
            _ => self.unit_kind.is_closed().then_some(RouteContext::Anywhere),
        };
        if let (Some(Value::Str(text)), Some(location)) = (route.constant(), location) {
            self.routes.literals.push((text.clone(), span, location));
        }
        StatementKind::Follow {
            route: Box::new(route),
            in_key: self.scope.body_kind == BodyKind::Key,
        }
    }

    fn pay(&mut self, amount: &ast::Expr) -> StatementKind {
        let amount = self.boxed(amount, TypeSet::INT);
        match amount.constant() {
            Some(&Value::Int(negative @ ..0)) => {
                self.error_statement(problem::negative_cost(amount.span, negative))
            }
            _ => StatementKind::Pay(amount),
        }
    }

    /// Resolves a call statement. Unless there is such a function, `jump(c)` means `jump c`, and
    /// `pay(n)` means `pay n`.
    fn call_statement(&mut self, call: &ast::Expr) -> StatementKind {
        if let ast::ExprKind::Call(name, arguments) = &call.kind
            && let ([only], None) = (&arguments[..], self.program.names.functions.get(name.text))
        {
            match Keyword::of(name.text) {
                Some(Keyword::Jump) => {
                    return StatementKind::Jump(
                        self.boxed(only, TypeSet::CELL | TypeSet::INT_OR_STRING),
                    );
                }
                Some(Keyword::Pay) => return self.pay(only),
                _ => {}
            }
        }
        StatementKind::Evaluate(Box::new(self.optional_value(call)))
    }

    fn loop_exit(&mut self, kind: StatementKind, word: &str, span: Span) -> StatementKind {
        match self
            .scope
            .enclosing
            .iter()
            .rfind(|enclosing| **enclosing != EnclosingStatement::With)
        {
            Some(EnclosingStatement::Loop) => kind,
            Some(EnclosingStatement::Search) => {
                self.error_statement(problem::leaves_search(span, word))
            }
            Some(_) => StatementKind::Invalid,
            None => {
                let verb = if let StatementKind::Break = kind {
                    "leaves"
                } else {
                    "starts the next iteration of"
                };
                let help =
                    format!("{word} {verb} a `repeat`, `while` or `for`; `stop` ends the walk");
                self.error_statement(problem::misplaced(span, word, "a loop", help))
            }
        }
    }

    fn return_statement(&mut self, value: Option<&ast::Expr>, span: Span) -> StatementKind {
        let value = value.map(|value| Box::new(self.optional_value(value)));
        if self.scope.enclosing.contains(&EnclosingStatement::Invalid) {
            StatementKind::Invalid
        } else if self.scope.enclosing.contains(&EnclosingStatement::Search) {
            self.error_statement(problem::leaves_search(span, "`return`"))
        } else if self.scope.body_kind == BodyKind::Script {
            let help = "`print` shows a value, `break` leaves a loop and `stop` ends the walk";
            self.error_statement(problem::misplaced(
                span,
                "`return`",
                "a function, key or rule",
                help,
            ))
        } else {
            StatementKind::Return(value)
        }
    }

    /// Resolves a start cell and direction. Each may also have the types in `several`.
    pub(super) fn start(
        &mut self,
        from: Option<&ast::Expr>,
        facing: Option<&ast::Expr>,
        several: TypeSet,
    ) -> Start {
        let from = from.map(|cell| self.expect(cell, TypeSet::CELL | TypeSet::STRING | several));
        let facing = facing.map(|facing| self.expression(facing));
        Start {
            from,
            facing: facing.map(|facing| self.direction(facing, TypeSet::INT_OR_STRING | several)),
        }
    }

    fn forbid_in_search(&mut self, word: &str, span: Span) {
        if self.scope.is_searching() {
            self.report(|_| problem::walk_inside_search(span, word));
        }
    }

    fn explore(&mut self, written: &ast::Explore) -> StatementKind {
        let start = self.start(
            written.from.as_ref(),
            written.facing.as_ref(),
            TypeSet::COLLECTION,
        );
        let mut carried = Vec::new();
        for &name in &written.carrying {
            carried.extend(
                self.assignable(name, None)
                    .map(|variable| Expr::new(ExprKind::Variable(variable), name.span)),
            );
        }
        self.within(EnclosingStatement::Search, |this| {
            let [until, filter] = [&written.until, &written.filter]
                .map(|test| test.as_ref().map(|test| this.expect(test, TypeSet::BOOL)));
            let block = written.block.as_ref().map(|block| this.block(block));
            StatementKind::Explore(Box::new(Explore {
                start,
                carried,
                until,
                filter,
                block,
            }))
        })
    }

    fn search_move(&mut self, block: &ast::Block, span: Span) -> StatementKind {
        let is_in_place = self.scope.is_searching();
        let block = self.enclosed(EnclosingStatement::Search, block);
        if is_in_place {
            StatementKind::SearchMove(block)
        } else if self.scope.enclosing.contains(&EnclosingStatement::Invalid) {
            StatementKind::Invalid
        } else {
            let help = "`move` defines one move for a search to try: `explore { move { forward } }`; to \
             walk, write `forward`";
            self.error_statement(problem::misplaced(
                span,
                "`move`",
                "the block of an `explore`",
                help,
            ))
        }
    }
}
