//! `let`, and assigning to variables, marks and walls.

use super::Compiler;
use super::operand::{Code, Operand};
use super::scope::{Context, Lookup};
use super::statement::nothing;
use crate::eval::builtins::builtin;
use crate::eval::footprint::{Effects, Use};
use crate::eval::machine::{Flow, Machine, Op, Slot};
use crate::eval::problem;
use crate::eval::value::{Kinds, Value};
use crate::report::source::Span;
use crate::syntax::ast::{Arithmetic, Expr, ExprKind, Name};

fn store(slot: Slot, value: Operand) -> Op {
    if value.kinds == Kinds::CELL {
        return Box::new(move |m| value.cell(m).map(|cell| m.variable(slot).set(Value::Cell(cell))));
    }
    Box::new(move |m| value.put(m, |m| m.variable(slot)))
}

/// `variable += …` for any kind of value.
fn extend(m: &mut Machine, slot: Slot, variable: &Operand, operands: &[Operand], span: Span) -> Flow {
    let (mut sum, first) = (variable.value(m)?, operands[0].value(m)?);
    let rest = operands[1..].iter().map(|operand| operand.value(m)).collect::<Result<Vec<_>, _>>()?;
    // With the variable emptied, a text or a list has one holder and can grow in place.
    *m.variable(slot) = Value::Unset;
    std::iter::once(&first).chain(&rest).try_for_each(|more| m.add(&mut sum, more, span))?;
    *m.variable(slot) = sum;
    Ok(())
}

/// `variable += amount` or `variable -= amount`, where both are most likely numbers at hand.
fn count(slot: Slot, variable: Operand, operator: Arithmetic, amount: Operand, span: Span) -> Op {
    Box::new(move |m| {
        if let Some(&Value::Number(amount)) = amount.peek(m)
            && let Value::Number(count) = m.variable(slot)
            && let Some(new) =
                if operator == Arithmetic::Add { count.checked_add(amount) } else { count.checked_sub(amount) }
        {
            *count = new;
            m.probe.note_count(amount);
            return Ok(());
        }
        count_any(m, slot, &variable, operator, &amount, span)
    })
}

#[inline(never)]
fn count_any(
    m: &mut Machine,
    slot: Slot,
    variable: &Operand,
    operator: Arithmetic,
    amount: &Operand,
    span: Span,
) -> Flow {
    let adds = operator == Arithmetic::Add;
    let old = match *m.variable(slot) {
        Value::Number(old) => old,
        _ if adds => return extend(m, slot, variable, std::slice::from_ref(amount), span),
        _ => variable.number(m)?,
    };
    let amount = amount.number(m)?;
    m.probe.note_count(amount);
    let new = m.calculate(old, if adds { Arithmetic::Add } else { Arithmetic::Subtract }, amount, span)?;
    m.variable(slot).set_number(new);
    Ok(())
}

impl Compiler<'_> {
    pub(super) fn binding(&mut self, name: Name, value: &Expr) -> Op {
        let value = self.expression(value);
        let slot = self.bind(name);
        if slot.local && matches!(value.code, Code::Here) {
            // Reading `here` is counted where the local is used.
            self.uses.pop();
            self.scope.hold_here(slot);
        }
        self.uses.push(Use::Write(slot));
        if !slot.local {
            self.constants.entry(slot).and_modify(|known| *known = None).or_insert(value.constant().cloned());
        }
        store(slot, value)
    }

    pub(super) fn assignment(&mut self, target: &Expr, operator: Option<Arithmetic>, value: &Expr, span: Span) -> Op {
        match &target.kind {
            ExprKind::Name(name) => {
                if let Some(slot) = self.assignable(name, target.span) {
                    let variable = Operand { code: Code::Variable(slot), kinds: Kinds::all(), span: target.span };
                    return self.assign_variable(name, slot, variable, operator, value, span);
                }
            }
            ExprKind::Field(of, name) => match self.known_field(**name).map(|field| field.name) {
                Some("mark") => return self.assign_mark(of, operator, value, span),
                Some("wall") if operator.is_none() => return self.assign_wall(of, value),
                Some(field) => {
                    let what = if field == "wall" { "a sum of `.wall`".into() } else { format!("`.{field}`") };
                    let help = "only a cell's `.mark` (a number) and `.wall` (true or false) can be assigned";
                    self.report(|_| problem::read_only(name.span, what, help));
                }
                None => {}
            },
            _ => {
                let help = "lists and texts never change; make a new one, as in `xs = xs[..i] + [x] + xs[i + 1..]`";
                self.report(|_| problem::read_only(target.span, "this", help));
            }
        }
        self.expression(value);
        nothing()
    }

    fn assignable(&mut self, name: &str, span: Span) -> Option<Slot> {
        match self.look_up(name) {
            Lookup::Found(slot) => return Some(slot),
            Lookup::Below(slot, _) if self.scope.context != Context::Script => return Some(slot),
            _ if self.doubtful.contains(name) => {}
            Lookup::Below(_, declared) => {
                self.report(|_| problem::before_let(span, name).also(declared, "declared here"))
            }
            Lookup::Missing if builtin(name).is_some() => {
                let help = format!("it is built in; for a variable of that name, write `let {name} = …` first");
                self.report(|_| problem::read_only(span, format_args!("`{name}`"), help));
            }
            Lookup::Missing => {
                self.report(|c| c.unknown_name(name, span));
                // The `let` was forgotten once; its uses are no further errors.
                self.doubtful.insert(name.into());
            }
        }
        None
    }

    fn assign_variable(
        &mut self,
        name: &str,
        slot: Slot,
        variable: Operand,
        operator: Option<Arithmetic>,
        value: &Expr,
        span: Span,
    ) -> Op {
        self.constants.insert(slot, None);
        self.touch(slot);
        let links: Vec<_> = match (operator, &value.kind) {
            (Some(operator), _) => vec![(operator, self.expression(value))],
            (None, ExprKind::Chain(first, links)) if matches!(first.kind, ExprKind::Name(own) if own == name) => {
                links.iter().map(|(operator, operand)| (*operator, self.expression(operand))).collect()
            }
            (None, _) => {
                self.uses.push(Use::Write(slot));
                return store(slot, self.expression(value));
            }
        };
        let links = match <[_; 1]>::try_from(links) {
            Ok([(operator @ (Arithmetic::Add | Arithmetic::Subtract), amount)])
                if amount.kinds.contains(Kinds::NUMBER) =>
            {
                self.uses.push(Use::Count(slot));
                return count(slot, variable, operator, amount, span);
            }
            Ok(one) => Vec::from(one),
            Err(links) => links,
        };
        self.uses.extend([Use::Read(slot), Use::Write(slot)]);
        if links.iter().any(|(operator, operand)| *operator != Arithmetic::Add || operand.kinds == Kinds::NUMBER) {
            return store(slot, self.arithmetic(variable, links, span));
        }
        let operands: Vec<_> = links.into_iter().map(|(_, operand)| operand).collect();
        self.sum_kinds(&variable, operands.iter());
        Box::new(move |m| extend(m, slot, &variable, &operands, span))
    }

    fn assign_mark(&mut self, of: &Expr, operator: Option<Arithmetic>, value: &Expr, span: Span) -> Op {
        let before = self.uses.len();
        let (cell, value) = (self.owner(of), self.expect(value, Kinds::NUMBER));
        let here = matches!(cell.code, Code::Here);
        self.uses_mark(&cell, Effects::WRITE_MARK_HERE, Effects::OTHER);
        // Only a call could move the walker while the value is worked out.
        if here && operator.is_none() && !self.uses[before..].iter().any(|used| used.runs_code()) {
            return Box::new(move |m| value.number(m).map(|mark| m.set_mark(m.state.walk.pose.cell, mark)));
        }
        Box::new(move |m| {
            let target = cell.cell(m)?;
            let old = m.real(target, "mark", cell.span).map(|id| m.mark_of(id))?;
            let number = value.number(m)?;
            let new = operator.map_or(Ok(number), |operator| m.calculate(old, operator, number, span))?;
            // Working out the value may have selected another world.
            m.real(target, "mark", cell.span).map(|id| m.set_mark(id, new))
        })
    }

    fn assign_wall(&mut self, of: &Expr, value: &Expr) -> Op {
        let (cell, value) = (self.expect(of, Kinds::CELL), self.expect(value, Kinds::TRUTH));
        self.does(Effects::OTHER);
        Box::new(move |m| {
            let (target, wall) = (cell.cell(m)?, value.truth(m)?);
            let id = m.real(target, "make a wall of", cell.span)?;
            if m.is_wall(id) != wall {
                m.toggle_wall(id);
            }
            Ok(())
        })
    }
}
