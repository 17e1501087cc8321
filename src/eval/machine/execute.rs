//! The meaning of each instruction.

use super::{Exit, Flow, Machine};
use crate::check::builtins::{Builtin, Fact, Field, Function, Property, Query, Role};
use crate::check::definition::{Item, Values};
use crate::check::tree::operator;
use crate::check::{self, WorldId, compare};
use crate::eval::builtins::{cells, facts, fields, queries};
use crate::eval::code::{Coded, Gathered, Instruction, Label, Operand, Start, Store, Word};
use crate::eval::fast::{skipping, splits};
use crate::eval::problem;
use crate::report::source::Span;
use crate::value::{self, Cell, Context, List, Value, numerals, operators};
use crate::world;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn take(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Temporary(slot) => std::mem::take(self.registers.slot(slot)),
            Operand::Here => Value::Cell(self.runtime.cell(self.runtime.walk().pose.cell)),
            register => self.registers.get(register),
        }
    }

    /// The vector should be handed back to `control.arguments`, to be used again.
    pub(super) fn take_all(&mut self, operands: &[Operand]) -> Vec<Value> {
        let mut values = std::mem::take(&mut self.runtime.calls.arguments);
        values.clear();
        for &operand in operands {
            values.push(self.take(operand));
        }
        values
    }

    pub(super) fn take_start(&mut self, start: &Start) -> [Option<(Value, Span)>; 2] {
        [start.from, start.facing]
            .map(|half| half.map(|(operand, span)| (self.take(operand), span)))
    }

    #[inline]
    fn number(&mut self, operand: Operand) -> i64 {
        self.take(operand).into_number()
    }

    /// Does what the instruction at `address` says, and gives the address of the next.
    #[inline]
    pub(super) fn execute(&mut self, address: usize) -> Flow<usize> {
        use Instruction as I;
        let code = self.code;
        let at = code.locations[address].span;
        let branch =
            |holds: bool, to: Label| Ok(if holds { code.address(to) } else { address + 1 });
        match &code.instructions[address] {
            I::Jump(to) => branch(true, *to),
            I::JumpIf { test, is, to } => branch((self.number(*test) != 0) == *is, *to),
            I::JumpIfSet(slot, to) => {
                branch(!matches!(self.registers.slot(*slot), Value::Unset), *to)
            }
            I::JumpIfSearching(to) => branch(self.runtime.is_searching(), *to),
            I::JumpIfHolds {
                a,
                comparison,
                b,
                to,
            } => {
                let (a, b) = (self.take(*a), self.take(*b));
                branch(
                    compare(&mut self.runtime.site(at), &a, *comparison, &b)?,
                    *to,
                )
            }
            I::EnterLoop { began, test } => {
                *self.registers.word(*began) = self.runtime.budget.spent() as i64;
                branch(true, *test)
            }
            I::Loop(body) => self.begin_round(*body, at),
            I::Round { left, body, .. } if *self.registers.word(*left) != 0 => {
                let left = self.registers.word(*left);
                *left = left.wrapping_sub(1);
                self.begin_round(*body, at)
            }
            I::NextNumber {
                to,
                next,
                end,
                body,
            } if *self.registers.word(*next) < *self.registers.word(*end) => {
                let number = Value::Number(*self.registers.word(*next));
                *self.registers.word(*next) += 1;
                self.registers.put(*to, number);
                self.begin_round(*body, at)
            }
            I::NextItem {
                to,
                items,
                next,
                body,
            } => {
                let index = *self.registers.word(*next) as u64;
                let items = self.registers.slot(*items);
                if index >= operators::length(&mut self.runtime.site(at), items)? {
                    return Ok(address + 1);
                }
                let item = operators::item(items, index);
                self.registers.put(*to, item);
                *self.registers.word(*next) = (index + 1) as i64;
                self.begin_round(*body, at)
            }
            I::NextGathered { to, from, body } if let Some(cell) = self.next_gathered(*from) => {
                *self.registers.word(*to) = cell;
                self.begin_round(*body, at)
            }
            I::Round { .. } | I::NextNumber { .. } | I::NextGathered { .. } => Ok(address + 1),
            I::Skip(counted, test) => {
                let skipper = &mut self.control.skippers[counted.number as usize];
                branch(
                    skipper.after_round(*counted, self.registers, self.runtime, at)?,
                    *test,
                )
            }
            I::Call {
                to,
                function,
                arguments,
                ..
            } => self.call(*function, arguments, *to, address),
            I::Return(value) => {
                let value = value.map(|value| self.take(value)).unwrap_or_default();
                Ok(self.give_back(value))
            }
            other => {
                self.perform(other, address, at)?;
                Ok(address + 1)
            }
        }
    }

    fn next_gathered(&mut self, from: Gathered) -> Option<i64> {
        let count = *self.registers.word(from.count);
        *self.registers.word(from.count) -= 1;
        match (count, self.registers.slot(from.list)) {
            (..=-1, Value::List(list)) => list.word_at(!count as u64),
            (1.., _) => Some(*self.registers.word(Word(from.count.0 + count as u32))),
            _ => None,
        }
    }

    fn begin_round(&mut self, body: Label, at: Span) -> Flow<usize> {
        self.runtime.charge(1, at)?;
        Ok(self.code.address(body))
    }

    /// An instruction that is followed by the next one.
    #[inline]
    fn perform(&mut self, instruction: &Instruction, address: usize, at: Span) -> Flow {
        use Instruction as I;
        match *instruction {
            I::Expect { to, from, kinds } => {
                let value = if to.is_some() {
                    self.take(from)
                } else {
                    self.registers.get(from)
                };
                if !kinds.contains(value.kind()) {
                    let mut site = self.runtime.site(at);
                    let problem = site.mismatch(&value, kinds);
                    return Err(site
                        .also_in_input(problem, &value, "it comes from here")
                        .into());
                }
                if let Some(to) = to {
                    self.registers.put(to, value);
                }
            }
            I::Defined(slot, variable) => {
                if let Value::Unset = self.registers.slot(slot) {
                    return Err(check::problem::before_let(
                        at,
                        &self.program.variables[variable.index()].name,
                    )
                    .into());
                }
            }
            I::Returned(result, function) => {
                if let Value::Unset = self.registers.slot(result) {
                    let name = &self.program.functions[function.index()].name;
                    return Err(check::problem::no_result(
                        at,
                        name,
                        format_args!("end each way through `{name}` with `return value`"),
                    )
                    .into());
                }
            }
            I::Clear(slot) => *self.registers.slot(slot) = Value::Unset,
            I::Rounds { to, of } => {
                *self.registers.word(to) = match self.take(of) {
                    Value::Number(count @ ..0) => {
                        return Err(value::problem::negative_repeat(at, count).into());
                    }
                    Value::Number(count) => count,
                    items => operators::length(&mut self.runtime.site(at), &items)? as i64,
                };
            }
            I::Items { to, of } => {
                *self.registers.slot(to) = match self.take(of) {
                    table @ Value::Table(_) => Value::List(self.runtime.site(at).items(&table)?),
                    items => items,
                };
            }
            I::Gather { to, query, cell } => {
                let cell = self.take(cell);
                *self.registers.slot(to.list) = self.query(query, &[cell], at)?;
                *self.registers.word(to.count) = -1;
            }
            I::BeginSkipping(counted) => {
                let effects = self
                    .program
                    .effects(&self.code.loops[counted.number as usize]);
                skipping::begin(
                    &mut self.control.skippers[counted.number as usize],
                    counted,
                    effects,
                    self.registers,
                    self.runtime,
                );
            }
            I::Store(ref store) => self.store(store, at)?,
            I::SetField {
                owner,
                field,
                value,
            } => {
                let (owner, value) = (self.take(owner), self.take(value));
                self.set_field(&owner, field, &value, at)?;
            }
            I::Define(function, body) => self.bind(function, body),

            I::Travel { steps, backwards } => {
                let steps = self.number(steps);
                self.travel((steps < 0) != backwards, steps.unsigned_abs(), at)?;
            }
            I::Turn {
                turns,
                leftwards,
                doubted,
            } => {
                let turns = self.number(turns);
                self.turn_counted(turns, leftwards, doubted, at)?;
            }
            I::Face(direction, written) => {
                let direction = self.take(direction);
                self.check_walking()?;
                let cell = self.runtime.walk().pose.cell;
                let side = cells::direction(self.runtime, &direction, cell, written)?;
                self.face(side, "face", at)?;
            }
            I::Follow { route, in_key } => {
                let route = self.take(route).to_text();
                self.follow_text(&route, in_key, at)?;
            }
            I::Leap(cell, written) => {
                let cell = self.take(cell);
                self.jump(&cell, written, at)?;
            }
            I::Stop => self.stop(at)?,
            I::Select(world, captured) => {
                let captured = captured
                    .map(|captured| self.take(captured))
                    .unwrap_or_default();
                self.select(world, captured, at)?;
            }
            I::BeginWalk(ref start) => {
                let [from, facing] = self.take_start(start);
                self.check_not_searching("walk", at)?;
                let pose = cells::chosen_pose(self.runtime, from, facing)?;
                self.begin_walk(pose, at)?;
            }
            I::Explore(ref explore) => self.explore(explore, at)?,
            I::BeginMove => _ = self.runtime.state.walkers.current.begin_move(),
            I::EndMove(ref carried) => self.end_move(carried, at)?,
            I::Pay(amount) => {
                let amount = self.number(amount);
                self.pay(amount, at)?;
            }
            I::EnterWith(walker) => {
                let walker = self.take(walker);
                self.enter_walker(&walker, at)?;
            }
            I::LeaveWith => self.runtime.state.walkers.leave(),
            I::Set(ref setting, ref values) => {
                let values = Values::Known(
                    values
                        .iter()
                        .map(|&(value, span)| (self.take(value), span))
                        .collect(),
                );
                self.runtime.charge(1, at)?;
                self.control.said.push(Item {
                    setting: Some(**setting),
                    span: at,
                    owner: WorldId::default(),
                    values,
                });
                self.runtime.settings_bytes = self.control.said.len() * 4 * size_of::<Item>();
            }
            I::Note(_) | I::Print(_) | I::Show | I::Refute(_) | I::Fail(..) => {
                self.speak(instruction, at)?
            }
            _ => {
                if let Some((to, value)) = self.evaluate(instruction, address, at)? {
                    self.registers.put(to, value);
                }
            }
        }
        Ok(())
    }

    /// An instruction that has a value, and where that goes.
    #[inline]
    fn evaluate(
        &mut self,
        instruction: &Instruction,
        address: usize,
        at: Span,
    ) -> Flow<Option<(Operand, Value)>> {
        use Instruction as I;
        Ok(Some(match *instruction {
            I::Copy { to, from } => (to, self.take(from)),
            I::Arithmetic {
                to,
                a,
                operator: arithmetic,
                b,
            } => (to, self.operate(operator(arithmetic), to, [a, b], at)?),
            I::Append { to, list, item } => {
                (to, self.operate(operators::append, to, [list, item], at)?)
            }
            I::Negate { to, number } => {
                let number = self.number(number);
                (
                    to,
                    Value::Number(operators::negate(&self.runtime.site(at), number)?),
                )
            }
            I::Not { to, test } => (to, Value::Truth(self.number(test) == 0)),
            I::Compare {
                to,
                a,
                comparison,
                b,
            } => {
                let (a, b) = (self.take(a), self.take(b));
                (
                    to,
                    Value::Truth(compare(&mut self.runtime.site(at), &a, comparison, &b)?),
                )
            }
            I::Contains { to, item, whole } => {
                let (item, whole) = (self.take(item), self.take(whole));
                (
                    to,
                    Value::Truth(operators::contains(
                        &mut self.runtime.site(at),
                        &whole,
                        &item,
                    )?),
                )
            }
            I::Index { to, of, index } => {
                let (of, index) = (self.take(of), self.take(index));
                (
                    to,
                    operators::index(&mut self.runtime.site(at), &of, &index)?,
                )
            }
            I::Slice { to, of, ref bounds } => {
                let (from, end) = **bounds;
                let (of, from, end) = (
                    self.take(of),
                    self.number(from),
                    end.map(|end| self.number(end)),
                );
                (
                    to,
                    operators::slice(&mut self.runtime.site(at), &of, from, end)?,
                )
            }
            I::Range { to, from, end } => (
                to,
                Value::List(List::range(self.number(from), self.number(end))),
            ),
            I::List { to, ref items } => {
                self.runtime
                    .site(at)
                    .reserve(items.len() * size_of::<Value>())?;
                (to, Value::list(items.iter().map(|&item| self.take(item))))
            }
            I::Template { to, ref parts } => (to, self.template(to, parts, at)?),
            I::Parts { to, whole, count } => {
                let whole = self.take(whole);
                (
                    to,
                    Value::List(operators::take_apart(
                        &mut self.runtime.site(at),
                        &whole,
                        count,
                    )?),
                )
            }
            I::Code { to, of } => {
                let text = self.coded(of, at)?;
                let label = if let Value::Text(text) = &text {
                    world::Label::fixed(text.bytes())
                } else {
                    None
                };
                (
                    Operand::Number(to),
                    Value::Number(label.map_or(-1, |label| label.0.into())),
                )
            }
            I::LabelNumber { to, cell } => {
                let cell = self.take(cell);
                let label = fields::read(
                    self.runtime,
                    Cell(cell.number()),
                    Property::Label,
                    "label",
                    at,
                )?;
                let number = numerals::int(&mut self.runtime.site(at), &[label]);
                (
                    to,
                    number.map_err(|problem| problem.caused_by(self.drawn_at(&cell)))?,
                )
            }
            I::Pure { to, ref call } => {
                let (builtin, arguments) = &**call;
                (to, self.pure(builtin, arguments, address, at)?)
            }
            I::Query {
                to,
                query,
                ref arguments,
            } => {
                let mut arguments = self.take_all(arguments);
                let value = self.query(query, &arguments, at)?;
                arguments.clear();
                self.runtime.calls.arguments = arguments;
                (to, value)
            }
            I::Fact { to, fact } => (to, self.fact(fact, at)?),
            I::Field { to, owner, field } => {
                let owner = self.take(owner);
                (to, self.field(&owner, field, at)?)
            }
            _ => return Ok(None),
        }))
    }

    /// If the result replaces its left side, as in `xs = xs + ys`, that is changed in place.
    #[inline]
    fn operate(
        &mut self,
        operator: operators::Operator,
        to: Operand,
        [a, b]: [Operand; 2],
        at: Span,
    ) -> Flow<Value> {
        let (mut result, right) = (self.take(a), self.take(b));
        self.registers.vacate(to);
        operator(&mut self.runtime.site(at), &mut result, right)?;
        Ok(result)
    }

    fn written(&mut self, parts: &[(Operand, Span)], between: &str) -> Flow<String> {
        let mut text = String::new();
        for (nth, &(part, span)) in parts.iter().enumerate() {
            text.push_str(if nth > 0 { between } else { "" });
            let value = self.take(part);
            self.runtime.site(span).write(&value, &mut text)?;
        }
        Ok(text)
    }

    /// `t = "{t}a"` appends in place.
    fn template(&mut self, to: Operand, parts: &[(Operand, Span)], at: Span) -> Flow<Value> {
        if let Some(((first @ (Operand::Value(slot) | Operand::Temporary(slot)), _), rest)) =
            parts.split_first()
            && let Value::Text(_) = self.registers.slot(*slot)
        {
            let mut text = self.take(*first).to_text();
            let more = self.written(rest, "")?;
            self.registers.vacate(to);
            text.push(&more, &mut self.runtime.site(at))?;
            return Ok(Value::Text(text));
        }
        Ok(Value::text(self.written(parts, "")?))
    }

    fn store(&mut self, store: &Store, at: Span) -> Flow {
        let mut path = self.take_all(&store.path);
        let (old, value) = (store.old.map(|old| self.take(old)), self.take(store.value));
        let mut whole = self.take(store.whole);
        self.registers.vacate(store.whole);
        let mut site = self.runtime.site(at);
        let mut item = &mut whole;
        for (nth, index) in path.iter().enumerate() {
            let is_replaced = nth + 1 == path.len() && (store.operator.is_none() || old.is_some());
            item = operators::index_mut(&mut site, item, index, is_replaced)?;
        }
        if let Some(old) = old {
            *item = old;
        }
        match store.operator {
            Some(arithmetic) => operator(arithmetic)(&mut site, item, value)?,
            None => *item = value,
        }
        self.registers.put(store.whole, whole);
        path.clear();
        self.runtime.calls.arguments = path;
        Ok(())
    }

    fn coded(&mut self, coded: Coded, at: Span) -> Flow<Value> {
        Ok(match coded {
            Coded::Text(text) => self.take(text),
            Coded::Label(cell) => {
                let cell = Cell(self.number(cell));
                fields::read(self.runtime, cell, Property::Label, "label", at)?
            }
            Coded::Character(text, index) => {
                let (text, index) = (self.take(text), self.take(index));
                operators::index(&mut self.runtime.site(at), &text, &index)?
            }
        })
    }

    fn pure(
        &mut self,
        builtin: &Builtin,
        arguments: &[Operand],
        address: usize,
        at: Span,
    ) -> Flow<Value> {
        let Some(Function::Pure(function, role)) =
            builtin.signature().map(|signature| signature.function)
        else {
            return Ok(Value::Unset);
        };
        let mut arguments = self.take_all(arguments);
        let value = if role == Role::Splits && self.runtime.options.short_cuts {
            splits::split(self.runtime, function, &arguments, address, at)?
        } else {
            function(&mut self.runtime.site(at), &arguments)?
        };
        arguments.clear();
        self.runtime.calls.arguments = arguments;
        Ok(value)
    }

    fn query(&mut self, query: Query, arguments: &[Value], at: Span) -> Flow<Value> {
        match query {
            Query::Reflect => {
                self.check_walking()?;
                let side = queries::reflected(self.runtime, &arguments[0].to_text(), at)?;
                self.face(side, "reflect", at).map(|()| Value::Unset)
            }
            Query::Walker => self.new_walker(arguments, at),
            _ => Ok(queries::ask(self.runtime, query, arguments, at)?),
        }
    }

    pub(in crate::eval) fn fact(&mut self, fact: Fact, at: Span) -> Flow<Value> {
        if fact != Fact::Answer || self.runtime.state.selection.answer.is_none() {
            return Ok(facts::read(self.runtime, fact, at)?);
        }
        facts::check_readable(self.runtime, fact, at)?;
        let selection = self.runtime.state.selection.clone();
        let answer = selection
            .answer
            .as_ref()
            .map_or(Ok(Value::Unset), |answer| self.handle(answer, None, at));
        answer.map_err(|exit| exit.in_setting(at))
    }

    fn field(&mut self, owner: &Value, field: &Field, at: Span) -> Flow<Value> {
        match (owner, field.of_cell, field.of_walker) {
            (Value::Cell(cell), Some(property), _) => {
                Ok(fields::read(self.runtime, *cell, property, field.name, at)?)
            }
            (Value::Walker(_), _, Some(fact)) => {
                self.enter_walker(owner, at)?;
                let value = self.fact(fact, at);
                self.runtime.state.walkers.leave();
                value
            }
            _ => Err(self.runtime.site(at).mismatch(owner, field.owners()).into()),
        }
    }

    fn set_field(&mut self, owner: &Value, field: &Field, value: &Value, at: Span) -> Flow {
        if let (Value::Cell(cell), Some(property)) = (owner, field.of_cell) {
            return Ok(fields::write(self.runtime, *cell, property, value, at)?);
        }
        self.enter_walker(owner, at)?;
        self.runtime.walk_mut().mark = value.number();
        self.runtime.state.walkers.leave();
        Ok(())
    }

    /// Where a text or a cell of a map stands in the script or in the input.
    fn drawn_at(&self, value: &Value) -> Option<Span> {
        let Value::Cell(cell) = value else {
            return value.origin();
        };
        let state = &self.runtime.state;
        state
            .selection
            .drawing
            .span_of(cell.id(state.epoch)?, &state.ground)
    }

    #[inline(never)]
    fn speak(&mut self, instruction: &Instruction, at: Span) -> Flow {
        match *instruction {
            Instruction::Note(note) => {
                let text = self.written(&[(note, at)], "")?;
                self.runtime.walk_mut().note(&text);
            }
            Instruction::Print(ref values) => {
                let line = self.written(values, " ")?;
                self.runtime.host.print(&line)?;
            }
            Instruction::Show => {
                self.runtime.spend(1000, at)?;
                let others = self.runtime.walkers_in(&self.registers.values);
                self.runtime.host.show(&self.runtime.scene(&others))?;
            }
            Instruction::Refute(sides) => {
                let sides = sides.map(|sides| sides.map(|side| self.take(side)));
                let shown =
                    sides.map(|sides| sides.map(|side| self.runtime.site(at).glimpse(&side)));
                let values =
                    shown.map(|[a, b]| format!(": the left side is {a}, the right side is {b}"));
                return Err(problem::assertion(at, values.unwrap_or_default()).into());
            }
            Instruction::Fail(message, place) => {
                let text = self.written(&[(message, at)], "")?;
                let place = place.map(|place| self.take(place)).unwrap_or_default();
                return Err(Exit::Failed(
                    match self.drawn_at(&place).filter(|span| !at.holds(*span)) {
                        Some(span) => problem::failure(span, text)
                            .also(at.first("fail".len() as u32), "refused here"),
                        None => problem::failure(at, text),
                    },
                ));
            }
            _ => {}
        }
        Ok(())
    }
}
