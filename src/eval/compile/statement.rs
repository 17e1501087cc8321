//! Statements.

use super::Compiler;
use super::operand::Operand;
use super::scope::{Context, Lookup};
use crate::eval::builtins::builtin;
use crate::eval::footprint::Effects;
use crate::eval::machine::{Exit, Op};
use crate::eval::motion::Way;
use crate::eval::problem;
use crate::eval::text::Text;
use crate::eval::value::{Kinds, Value};
use crate::report::diagnostic::{Problem, did_you_mean};
use crate::report::source::{Anchor, Span};
use crate::syntax::ast::{Expr, ExprKind, Motion, Name, Statement, StatementKind};
use crate::syntax::token::{SETTINGS, STATEMENTS};
use crate::syntax::{self, habits};
use std::mem::replace;

pub(super) fn nothing() -> Op {
    Box::new(|_| Ok(()))
}

impl Compiler<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) -> Op {
        use StatementKind as Kind;
        let at = statement.span;
        match &statement.kind {
            Kind::Move(motion, count) => self.motion(*motion, count.as_deref(), at),
            Kind::Face(direction) => {
                let direction = self.direction(direction);
                self.does(Effects::FACE);
                Box::new(move |m| {
                    let value = direction.value(m)?;
                    m.check_walking()?;
                    let side = m.direction(&value, m.state.walk.pose.cell, direction.span)?;
                    m.face(side, "face", at)
                })
            }
            Kind::Follow(route) => {
                let route = self.expect(route, Kinds::TEXT);
                self.follow(route, at)
            }
            Kind::Route => {
                // Routes share one copy of the script, which may hold millions of them.
                let whole =
                    || Text::anchored(self.m.sources.get(at.file).text().to_owned(), at.file, &[Anchor::default()]);
                let script = self.routes.script.get_or_insert_with(whole);
                let route = script.part(&script.as_str()[at.bytes()]);
                self.follow(Operand::of_constant(Value::Text(route), at), at)
            }
            Kind::Repeat(count, block) => self.repeat(count, block, at),
            Kind::While(condition, block) => self.while_loop(condition, block, at),
            Kind::For(head, block) => self.for_loop(head.0, &head.1, block, at),
            Kind::If(arms, otherwise) => self.branches(arms, otherwise.as_deref()),
            Kind::Break => {
                if self.scope.loops == 0 && !self.scope.uncertain {
                    let help = "`break` leaves a `repeat`, `while` or `for`; `stop` ends the walk";
                    self.report(|_| problem::misplaced(at, "`break`", "any loop", help));
                }
                Box::new(|_| Err(Exit::Break))
            }
            Kind::Let(name, value) => self.binding(*name, value),
            Kind::Assign(target, operator, value) => self.assignment(target, *operator, value, at),
            Kind::Def(function) => self.define_function(function),
            Kind::Return(value) => self.give_back(value.as_deref(), at),
            Kind::Call(call) => {
                let call = self.statement_value(call);
                Box::new(move |m| call.value(m).map(drop))
            }
            Kind::Select(name) => self.select_world(*name, at),
            Kind::Define(world) => self.define_world(world.0, &world.1, at),
            Kind::Walk(start, block) => {
                let (start, body) = (self.start(start), self.block(block));
                self.does(Effects::OTHER);
                Box::new(move |m| {
                    let pose = m.chosen_pose(&start)?;
                    m.begin_walk(pose, at)?;
                    m.until_ended(&body)
                })
            }
            Kind::Stop => Box::new(move |m| m.stop(at)),
            Kind::Note(value) => self.note(value),
            Kind::Print(values) => self.print(values),
            Kind::Show => {
                self.speaks = true;
                self.does(Effects::PICTURE);
                Box::new(move |m| {
                    m.spend_many(1000, at)?;
                    m.host.show(&m.state).map_err(|problem| m.fail(problem))
                })
            }
            Kind::Assert(condition) => self.assertion(condition),
            Kind::Fail(message, place) => self.failure(message, place.as_deref(), at),
            Kind::Unknown(name) => {
                self.declarations.unused_functions.remove(name.text);
                let is_value = !matches!(self.look_up(name.text), Lookup::Missing);
                self.report(|c| c.unknown_statement(*name, is_value));
                nothing()
            }
            Kind::Broken(block) => {
                let outer = replace(&mut self.scope.uncertain, true);
                drop(self.block(block));
                self.scope.uncertain = outer;
                nothing()
            }
        }
    }

    fn motion(&mut self, motion: Motion, count: Option<&Expr>, at: Span) -> Op {
        let count = count.map(|count| self.expect(count, Kinds::NUMBER));
        self.does(if matches!(motion, Motion::Left | Motion::Right) { Effects::TURN } else { Effects::MOVE });
        match (motion, count) {
            (Motion::Forward, None) => Box::new(move |m| m.step(Way::Forward, at).map(drop)),
            (Motion::Back, None) => Box::new(move |m| m.step(Way::Back, at).map(drop)),
            (Motion::Left, None) => Box::new(move |m| m.turn(-1, at)),
            (Motion::Right, None) => Box::new(move |m| m.turn(1, at)),
            (Motion::Forward, Some(count)) => Box::new(move |m| count.number(m).and_then(|steps| m.advance(steps, at))),
            (Motion::Back, Some(count)) => Box::new(move |m| {
                let steps = count.number(m)?;
                m.travel(if steps < 0 { Way::Forward } else { Way::Back }, steps.unsigned_abs(), at)
            }),
            (Motion::Right, Some(count)) => Box::new(move |m| count.number(m).and_then(|turns| m.turn(turns, at))),
            (Motion::Left, Some(count)) => Box::new(move |m| {
                // The least number has no negative, but its remainder has.
                let turns = count.number(m)? % i64::from(m.state.walk.pose.sides);
                m.turn(-turns, at)
            }),
        }
    }

    fn follow(&mut self, route: Operand, at: Span) -> Op {
        let standard = self.scope.context == Context::Key;
        self.does(Effects::MOVE | Effects::TURN | if standard { Effects::empty() } else { Effects::ROUTE });
        if let Some(Value::Text(text)) = route.constant() {
            let text = text.clone();
            self.expect_route(text.clone(), at);
            return Box::new(move |m| m.follow_text(&text, standard, at));
        }
        Box::new(move |m| route.text(m).and_then(|text| m.follow_text(&text, standard, at)))
    }

    fn give_back(&mut self, value: Option<&Expr>, at: Span) -> Op {
        if self.scope.context == Context::Script && !self.scope.uncertain {
            let help = "`print` shows a value, `break` leaves a loop and `stop` ends the walk";
            self.report(|_| problem::misplaced(at, "`return`", "any function, key or rule", help));
        }
        let value = value.map(|value| self.statement_value(value));
        Box::new(move |m| {
            if let Some(value) = &value {
                value.put(m, |m| &mut m.returned)?;
            }
            Err(Exit::Return)
        })
    }

    fn note(&mut self, value: &Expr) -> Op {
        let note = self.expression(value);
        self.does(Effects::NOTE);
        Box::new(move |m| {
            let mut text = String::new();
            note.value(m).and_then(|value| m.write(&value, &mut text, note.span))?;
            m.reserve(text.len(), note.span).map(|()| m.state.walk.trail.push(&text))
        })
    }

    fn print(&mut self, values: &[Expr]) -> Op {
        let values = self.expressions(values, Kinds::all());
        self.speaks = true;
        self.does(Effects::OTHER);
        Box::new(move |m| {
            let mut line = String::new();
            for (nth, operand) in values.iter().enumerate() {
                line.push_str(if nth > 0 { " " } else { "" });
                operand.value(m).and_then(|value| m.write(&value, &mut line, operand.span))?;
            }
            m.host.print(&line).map_err(|problem| m.fail(problem))
        })
    }

    fn assertion(&mut self, condition: &Expr) -> Op {
        self.speaks = true;
        let at = condition.span;
        let ExprKind::Compare(left, comparison, right) = &condition.kind else {
            let condition = self.expect(condition, Kinds::TRUTH);
            return Box::new(
                move |m| if condition.truth(m)? { Ok(()) } else { Err(m.fail(problem::assertion(at, ""))) },
            );
        };
        let (left, comparison, right) = (self.expression(left), *comparison, self.expression(right));
        self.comparable(&left, comparison, &right, at);
        Box::new(move |m| {
            let (a, b) = (left.value(m)?, right.value(m)?);
            if m.compare(&a, comparison, &b, at)? {
                return Ok(());
            }
            let values =
                format!(": the left side is {}, the right side is {}", m.state.glimpse(&a), m.state.glimpse(&b));
            Err(m.fail(problem::assertion(at, values)))
        })
    }

    fn failure(&mut self, message: &Expr, place: Option<&Expr>, at: Span) -> Op {
        // A label does not know where it stands in the map, but its cell does.
        let place = place.map(|place| match &place.kind {
            ExprKind::Field(cell, field) if field.text == "label" => cell,
            _ => place,
        });
        let (message, place) = (self.expression(message), place.map(|place| self.expression(place)));
        Box::new(move |m| {
            let mut text = String::new();
            message.value(m).and_then(|value| m.write(&value, &mut text, message.span))?;
            let source = match place.as_ref().map(|place| place.value(m)).transpose()? {
                Some(Value::Text(piece)) => piece.span(),
                Some(Value::Cell(cell)) => m.drawn_at(cell, at),
                _ => None,
            };
            Err(m.fail(match source.filter(|span| !at.holds(*span)) {
                Some(span) => problem::failure(span, text).also(at.first("fail".len() as u32), "refused here"),
                None => problem::failure(at, text),
            }))
        })
    }

    fn unknown_statement(&self, Name { text, span }: Name, is_value: bool) -> Problem {
        if let Some(usage) = self.usage(text).filter(|_| !is_value && !SETTINGS.contains(&text)) {
            return problem::not_called(span, text, usage);
        }
        if let Some(advice) = habits::word(text).filter(|_| !is_value) {
            return syntax::problem::habit(span, text, advice);
        }
        let called = || did_you_mean(text, self.names.functions.keys().map(String::as_str));
        let help = match text {
            _ if is_value || builtin(text).is_some() && text != "numbers" => {
                Some(format!("`{text}` is a value; to see it, write `print {text}`"))
            }
            _ if SETTINGS.contains(&text) => Some(format!("`{text}` is a setting: put it inside `world NAME {{ … }}`")),
            _ if self.m.state.stage.dialect.check(text).is_ok() => {
                Some(format!("a bare route starts with a digit or a capital letter; write `follow \"{text}\"`"))
            }
            _ => did_you_mean(text, STATEMENTS.iter().copied()).or_else(|| Some(called()?.replace("`?", "()`?"))),
        };
        problem::unknown_statement(span, text).or_help(help)
    }
}
