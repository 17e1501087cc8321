//! Resolves `let`, `for` and assignments, including destructuring patterns.

use super::Resolver;
use super::expression::constant;
use super::scope::{BodyKind, Lookup};
use super::suggestions::{self, Access};
use crate::check::builtins::{WorldFunction, builtin};
use crate::check::fields::CellProperty;
use crate::check::name_index::Occurrence;
use crate::check::tree::{Block, Expr, ExprKind, Statement, StatementKind, Target};
use crate::check::{Storage, VariableId, problem};
use crate::report::diagnostic::{Problem, plural};
use crate::report::source::Span;
use crate::syntax::ast::{self, Arithmetic, Name, Pattern};
use crate::value::{TypeSet, Value};

impl Resolver<'_> {
    pub(super) fn binding(
        &mut self,
        pattern: &Pattern,
        value: &ast::Expr,
        span: Span,
    ) -> Statement {
        let value = self.expression(value);
        self.bind(pattern, value, true, span)
    }

    fn bind(
        &mut self,
        pattern: &Pattern,
        value: Expr,
        must_be_used: bool,
        span: Span,
    ) -> Statement {
        match pattern {
            Pattern::Name(name) if self.scope.is_top_level() => {
                self.bind_global(*name, value, span)
            }
            Pattern::Name(name) => {
                let variable = self.declare_local(*name, must_be_used);
                Statement::assign(variable, None, value, span)
            }
            Pattern::List(parts, at) => match self.local_names(parts, &value) {
                Some(names) => {
                    let whole = self.destructured(value, parts.len(), *at);
                    let variables = names
                        .into_iter()
                        .map(|name| self.declare_local(name, false));
                    let kind = StatementKind::Unpack(Box::new(whole), variables.collect());
                    Statement { kind, span: *at }
                }
                None => self.destructure(value, parts, *at, |this, part, item| {
                    this.bind(part, item, false, span)
                }),
            },
        }
    }

    fn declare_local(&mut self, name: Name, must_be_used: bool) -> VariableId {
        let declared = must_be_used.then_some(name.span);
        let variable = self.scope.declare(name.text, declared, self.program);
        self.record_variable(name.span, variable, Occurrence::Definition);
        variable
    }

    /// The names in `parts`, if the items can be unpacked straight into new locals.
    fn local_names<'s>(&self, parts: &[Pattern<'s>], whole: &Expr) -> Option<Vec<Name<'s>>> {
        if self.scope.is_top_level() || matches!(whole.kind, ExprKind::List(_)) {
            return None;
        }
        let name = |part: &Pattern<'s>| match part {
            Pattern::Name(name) => Some(*name),
            Pattern::List(..) => None,
        };
        parts.iter().map(name).collect()
    }

    /// Resolves a top-level `let`. A second `let` of the same name reuses the variable.
    fn bind_global(&mut self, name: Name, mut value: Expr, span: Span) -> Statement {
        let variable = self
            .program
            .names
            .variables
            .get(name.text)
            .unwrap_or_else(|| self.add_global(name.text));
        self.record_variable(name.span, variable, Occurrence::Definition);
        if self.top_level.pending.remove(name.text).is_some() {
            self.top_level
                .declared_at
                .insert(variable, self.top_level.statement);
        }
        let is_first = !self.top_level.constants.contains_key(&variable)
            || self.top_level.declared_at.get(&variable) == Some(&self.top_level.statement);
        for given in self
            .overrides
            .iter_mut()
            .filter(|given| given.name == name.text && is_first)
        {
            given.is_used = true;
            value = constant(given.value.clone(), value.span);
        }
        self.top_level
            .constants
            .entry(variable)
            .and_modify(|known| *known = None)
            .or_insert(value.constant().cloned());
        Statement::assign(variable, None, value, span)
    }

    /// Checks a value that the pattern at `span` destructures into `parts` items.
    fn destructured(&mut self, whole: Expr, parts: usize, span: Span) -> Expr {
        let length = match (&whole.kind, whole.constant()) {
            (ExprKind::List(items), _) => Some(items.len() as u64),
            (_, Some(Value::List(items))) => Some(items.len()),
            (_, Some(Value::Str(text))) => Some(text.len() as u64),
            _ => None,
        };
        if let Some(length) = length.filter(|&length| length != parts as u64) {
            let shown = self.sources.slice(whole.span).to_owned();
            self.report(|_| {
                problem::length_mismatch(whole.span, plural(parts, "item"), shown, length)
                    .with_label(span, "destructured here")
            });
        }
        self.require(whole, TypeSet::SEQUENCE)
    }

    /// Destructures a value, and calls `each` with every part of the pattern and its item.
    fn destructure<T>(
        &mut self,
        whole: Expr,
        parts: &[T],
        span: Span,
        each: impl Fn(&mut Self, &T, Expr) -> Statement,
    ) -> Statement {
        let whole = self.destructured(whole, parts.len(), span);
        let mut block = Block::default();
        let mut items = Vec::new();
        let mut new_temporary = |this: &mut Self, at| {
            let temporary = *block.locals.push_mut(this.hidden_local());
            items.push(Expr::new(ExprKind::Variable(temporary), at));
            temporary
        };
        // For a list literal, as in a swap, the list itself need not be built.
        block.statements = if let ExprKind::List(source) = whole.kind {
            let assign =
                |item: Expr| Statement::assign(new_temporary(self, item.span), None, item, span);
            source.into_iter().map(assign).collect()
        } else {
            let temporary = parts.iter().map(|_| new_temporary(self, span)).collect();
            let kind = StatementKind::Unpack(Box::new(whole), temporary);
            vec![Statement { kind, span }]
        };
        let invalid = std::iter::repeat_with(|| Expr::new(ExprKind::Invalid, span));
        for (part, item) in parts.iter().zip(items.into_iter().chain(invalid)) {
            block.statements.push(each(self, part, item));
        }
        Statement {
            kind: StatementKind::Block(Box::new(block)),
            span,
        }
    }

    pub(super) fn for_loop(
        &mut self,
        pattern: &Pattern,
        items: &ast::Expr,
        body: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> StatementKind {
        let items = self.boxed(items, TypeSet::SEQUENCE);
        self.scope.open_block();
        let name = if let Pattern::Name(name) = pattern {
            name.text
        } else {
            ""
        };
        let variable = self.scope.declare(name, None, self.program);
        let block = self.scoped(|this| match pattern {
            Pattern::Name(name) => {
                this.record_variable(name.span, variable, Occurrence::Definition);
                body(this)
            }
            Pattern::List(_, span) => {
                let binding = this.bind(
                    pattern,
                    Expr::new(ExprKind::Variable(variable), *span),
                    false,
                    *span,
                );
                [binding].into_iter().chain(body(this)).collect()
            }
        });
        let is_used = self
            .scope
            .close_block()
            .iter()
            .any(|local| local.is_used || local.name.is_empty());
        // An editor may ask for the variable's type even if it is unused.
        let is_indexed = self.info.index.is_some();
        // An unused variable turns the loop into a count, but the length of a ray is not known in
        // advance.
        let is_kept = is_used || is_indexed || items.arguments_of(WorldFunction::Ray).is_some();
        StatementKind::For(is_kept.then_some(variable), items, Box::new(block))
    }

    pub(super) fn assignment(
        &mut self,
        target: &ast::Expr,
        operator: Option<Arithmetic>,
        value: &ast::Expr,
        span: Span,
    ) -> Statement {
        if let (ast::ExprKind::List(_), None) = (&target.kind, operator) {
            let value = self.expression(value);
            return self.assign_part(target, value, span);
        }
        let target = match (&target.kind, operator) {
            (ast::ExprKind::Name(name), None) => {
                self.assignable(*name, Some(span)).map(Target::Variable)
            }
            _ => self.target(target, operator),
        };
        let value = self.expression(value);
        self.assign(target, operator, value, span)
    }

    /// Assigns `value` to one part of a pattern, which may itself be a pattern or `_`.
    fn assign_part(&mut self, target: &ast::Expr, value: Expr, span: Span) -> Statement {
        match &target.kind {
            ast::ExprKind::List(parts) => {
                self.destructure(value, parts, target.span, |this, part, item| {
                    this.assign_part(part, item, span)
                })
            }
            ast::ExprKind::Name(Name { text: "_", .. }) => Statement {
                kind: StatementKind::Evaluate(Box::new(value)),
                span,
            },
            _ => {
                let target = self.target(target, None);
                self.assign(target, None, value, span)
            }
        }
    }

    fn assign(
        &mut self,
        target: Option<Target>,
        operator: Option<Arithmetic>,
        mut value: Expr,
        span: Span,
    ) -> Statement {
        let Some(target) = target else {
            return Statement {
                kind: StatementKind::Invalid,
                span,
            };
        };
        if let Target::Field(owner, field) = &target {
            let types = field.type_and_effects(owner.types() | TypeSet::CELL).0;
            value = self.require(
                value,
                if types == TypeSet::STRING {
                    TypeSet::INT_OR_STRING
                } else {
                    types
                },
            );
        } else if let Some(operator) = operator {
            value = self.check_right_operand(
                &Expr::new(ExprKind::Invalid, span),
                TypeSet::ANY,
                operator,
                value,
                span,
            );
        }
        Statement {
            kind: StatementKind::Assign(Box::new(target), operator, Box::new(value)),
            span,
        }
    }

    fn target(&mut self, source: &ast::Expr, operator: Option<Arithmetic>) -> Option<Target> {
        let mut path = Vec::new();
        let mut root = source;
        while let ast::ExprKind::Index(of, index) = &root.kind {
            path.push(&**index);
            root = of;
        }
        match &root.kind {
            ast::ExprKind::Name(name) => {
                let variable = self.assignable(*name, None);
                let path: Vec<Expr> = path
                    .into_iter()
                    .rev()
                    .map(|index| self.expression(index))
                    .collect();
                if path.is_empty() {
                    return variable.map(Target::Variable);
                }
                Some(Target::Item(
                    Expr::new(ExprKind::Variable(variable?), root.span),
                    path,
                ))
            }
            ast::ExprKind::Field(owner, name) if path.is_empty() => {
                let (owner, field) = self.field(owner, **name)?;
                let what = match field.of_cell {
                    Some(CellProperty::Wall) if operator.is_some() => {
                        "`.wall` with an arithmetic operator".into()
                    }
                    _ if field.is_assignable() => {
                        return Some(Target::Field(owner, field));
                    }
                    _ => format!("`.{}`", field.name),
                };
                let help = "only `.mark` (an integer), `.wall` (a boolean) and `.label` (a string) can be assigned";
                self.report(|_| problem::read_only(name.span, what, help));
                None
            }
            _ => {
                let help = "assign to a variable, to an item as in `xs[i] = x`, or to a field as in `here.mark = 1`";
                self.report(|_| problem::read_only(source.span, "this", help));
                // Resolve the target anyway, so that its names count as used.
                self.expression(source);
                None
            }
        }
    }

    /// The variable that an assignment to `name` changes. If `statement` is given, it is a plain
    /// `name = …`, and an error suggests adding `let`.
    pub(super) fn assignable(&mut self, name: Name, statement: Option<Span>) -> Option<VariableId> {
        let Name { text, span } = name;
        let offer_let = |problem: Problem| match statement {
            Some(statement) => problem.with_fix(statement.prefix(0), "let ".to_owned()),
            None => problem,
        };
        let runs_later = self.scope.body_kind != BodyKind::Script;
        let variable = match self.look_up(name) {
            Lookup::Found(variable) if self.scope.is_captured(variable) => {
                let help = "a key or a rule captures the value from when the world was defined; declare \
                 the variable at the top level instead";
                self.report(|_| {
                    offer_let(problem::read_only(
                        span,
                        format_args!("the local `{text}`"),
                        help,
                    ))
                });
                return None;
            }
            Lookup::Found(variable) => variable,
            Lookup::DeclaredLater(variable, _) if runs_later => variable,
            _ if self.maybe_defined.contains(text) => return None,
            Lookup::DeclaredLater(_, declared) => {
                self.report(|_| {
                    offer_let(problem::before_let(span, text).with_label(declared, "declared here"))
                });
                return None;
            }
            Lookup::Missing if builtin(text).is_some() => {
                let help = format!(
                    "it is built in; to use the name for a variable, write `let {text} = …` first"
                );
                self.report(|_| {
                    offer_let(problem::read_only(span, format_args!("`{text}`"), help))
                });
                return None;
            }
            Lookup::Missing => {
                self.report(|this| offer_let(suggestions::unknown_name(this, name, Access::Write)));
                // Report the missing `let` once, and not again for each use.
                self.maybe_defined.insert(text.into());
                self.maybe_used.insert(text.into());
                return None;
            }
        };
        let assigned = &mut self.program.variables[variable.index()];
        assigned.is_assigned = true;
        if assigned.storage == Storage::Global {
            assigned.is_volatile |= runs_later;
            self.top_level.constants.insert(variable, None);
        }
        Some(variable)
    }
}
