//! The meaning of each instruction.

use super::early_exit::Flow;
use super::state::Vm;
use crate::check::Effects;
use crate::check::tree::operator;
use crate::eval::code::{Instruction, Label, NumbersAhead, Word};
use crate::report::source::Span;
use crate::syntax::ast::Motion;
use crate::value::{Value, operators};

impl Vm<'_> {
    /// Does what the instruction at `address` says, and gives the address of the next.
    #[inline]
    pub(super) fn execute(&mut self, address: usize) -> Flow<usize> {
        use Instruction as I;
        let (code, registers) = (self.code, &mut self.registers);
        let at = code.locations[address].span;
        let goto_if = |holds, to| Ok(if holds { code.address(to) } else { address + 1 });
        match code.instructions[address] {
            I::Copy(to, from) => registers.copy(to, from),
            I::Expect(to, from, kinds) => self.calculation(address).expect(to, from, kinds)?,
            I::Defined(slot, variable) => self.check_defined(slot, variable, at)?,
            I::Returned(slot, function) => self.check_returned(slot, function, at)?,
            I::Clear(slot) => registers.clear(slot),

            I::Goto(to) => return goto_if(true, to),
            I::GotoIf(test, is, to) => {
                return goto_if((registers.number(test) != 0) == is, to);
            }
            I::GotoIfHolds(a, comparison, b, to) => {
                return goto_if(self.calculation(address).compare(a, comparison, b)?, to);
            }
            I::GotoIfKind(slot, kinds, to) => {
                return goto_if(kinds.contains(registers.slot(slot).kind()), to);
            }
            I::GotoIfSearching(to) => return goto_if(self.runtime.is_searching(), to),
            I::GotoIfChanging(round, to) => {
                return goto_if(self.effects(round).intersects(Effects::CHANGING), to);
            }

            I::EnterLoop(began, test) => {
                registers.set(began, self.runtime.budget.spent() as i64);
                return goto_if(true, test);
            }
            I::Loop(body) => return self.begin_round(body, at),
            I::Round(left, body) => {
                if registers.count_down(left) {
                    return self.begin_round(body, at);
                }
            }
            I::NextNumber(to, NumbersAhead { next, end }, body) => {
                if let Some(number) = registers.next_number(next, registers.word(end)) {
                    registers.put(to, Value::Number(number));
                    return self.begin_round(body, at);
                }
            }
            I::NextItem(to, items, next, body) => {
                if let Some(item) = registers.next_item(items, next) {
                    registers.put(to, item);
                    return self.begin_round(body, at);
                }
            }
            I::NextOnRay(to, ray, body) => {
                if let Some(cell) = self.next_on_ray(ray, at)? {
                    self.registers.put(to, Value::Cell(cell));
                    return self.begin_round(body, at);
                }
            }
            I::Cast(ray, from, direction) => self.cast(ray, from, direction, at)?,
            I::Bounds(numbers, from, to, end) => {
                let first = registers.number(from);
                let length = self.calculation(address).range(from, to, end)?.len();
                self.registers.set(numbers.next, first);
                self.registers
                    .set(numbers.end, first.wrapping_add_unsigned(length));
            }
            I::Rounds(to, of) => self.calculation(address).count_rounds(to, of)?,
            I::Items(to, next, of) => self.calculation(address).list_items(to, next, of)?,
            I::FirstBatch(batched) => self.first_batch(batched),
            I::NextBatch(batched, body) => {
                if self.next_batch(batched, at)? {
                    return self.begin_round(body, at);
                }
            }

            I::Arithmetic(to, a, arithmetic, b) => {
                self.calculation(address)
                    .operate(to, operator(arithmetic), [a, b])?
            }
            I::Append(to, list, item) => {
                self.calculation(address)
                    .operate(to, operators::append, [list, item])?
            }
            I::Negate(to, number) => {
                let number = operators::negate(&self.runtime.site(at), registers.number(number))?;
                registers.put(to, Value::Number(number));
            }
            I::Not(to, test) => registers.put(to, Value::Truth(registers.number(test) == 0)),
            I::Compare(to, a, comparison, b) => {
                let holds = self.calculation(address).compare(a, comparison, b)?;
                self.registers.put(to, Value::Truth(holds));
            }
            I::Contains(to, item, whole) => {
                let holds = self.calculation(address).contains(item, whole)?;
                self.registers.put(to, Value::Truth(holds));
            }
            I::Index(to, of, index) => self.calculation(address).index(to, of, index)?,
            I::Slice(to, of, from, last, end) => {
                self.calculation(address).slice(to, [of, from], last, end)?
            }
            I::Range(to, from, last, end) => {
                let range = self.calculation(address).range(from, last, end)?;
                self.registers.put(to, Value::List(range));
            }
            I::List(to, ref items) => self.calculation(address).list(to, items)?,
            I::Template(to, ref parts) => self.calculation(address).template(to, parts)?,
            I::Unpack(whole, ref parts) => self.calculation(address).unpack(whole, parts)?,
            I::Store(ref store) => self.calculation(address).store(store)?,
            I::Code(to, of) => {
                let code = self.calculation(address).code_of(of)?;
                self.registers.set(to, code);
            }
            I::LabelNumber(to, cell) => self.calculation(address).label_number(to, cell)?,
            I::Pure(to, ref call) => self.calculation(address).pure(to, call.0, &call.1)?,

            I::Query(to, query, ref arguments) if query.acts() => {
                self.act(to, query, arguments, at)?
            }
            I::Query(to, query, ref arguments) => {
                self.calculation(address).ask(to, query, arguments)?
            }
            I::Fact(to, fact) => {
                let value = self.fact(fact, at)?;
                self.registers.put(to, value);
            }
            I::Field(to, owner, field) => self.field(to, owner, field, at)?,
            I::SetField(owner, field, value) => self.set_field(owner, field, value, at)?,

            I::Call(_, offset, ref call) | I::CallByName(offset, ref call) => {
                let body = self.callee(call, at)?;
                for &slot in self.runtime.dead_slots(code, address) {
                    if !slot.is_local || slot.index < offset.slots {
                        self.registers.clear(slot);
                    }
                }
                return Ok(self.call(body, offset, at)?);
            }
            I::Return(value) => return Ok(self.return_value(value)),
            I::ReturnScalar(value) => {
                registers.set(Word::ZERO, registers.scalar(value));
                return Ok(self.leave() + 1);
            }
            // The loop ends at it.
            I::Exit(_) => return Ok(address),
            I::Define(function, body) => self.bind(function, body),

            I::Travel(steps, motion) => {
                let steps = registers.number(steps);
                let backwards = (steps < 0) != (motion == Motion::Back);
                self.travel(backwards, steps.unsigned_abs(), at)?;
            }
            I::Turn(turns, motion, doubted) => self.turn_counted(turns, motion, doubted, at)?,
            I::Face(direction, written) => self.face_towards(direction, written, at)?,
            I::Follow(route, in_key) => self.follow(route, in_key, at)?,
            I::Jump(cell, written) => self.jump(cell, written, at)?,
            I::Stop => self.stop(at)?,
            I::Select(world, captured) => {
                let captured = captured.map_or(Value::Unset, |list| registers.take(list));
                self.select(world, captured, at)?;
            }
            I::BeginWalk(ref start) => self.walk_from(start, at)?,
            I::Explore(ref search) => self.explore(search, at)?,
            I::BeginMove => _ = self.runtime.state.walkers.current.begin_move(),
            I::EndMove(ref carried) => self.end_move(carried, at)?,
            I::Pay(amount) => self.pay(amount, at)?,
            I::EnterWith(walker) => self.enter_walker(walker, at)?,
            I::LeaveWith => self.runtime.state.walkers.leave(),

            I::Note(note) => {
                let text = self.calculation(address).written(&[(note, at)], "")?;
                self.runtime.walk_mut().note(text.as_str());
            }
            I::Print(ref values) => {
                let line = self.calculation(address).written(values, " ")?;
                self.runtime.lasting_acts += 1;
                self.runtime.host.print(line.as_str())?;
            }
            I::Show => self.show(at)?,
            I::Refute(sides) => return Err(self.refutation(sides, at).into()),
            I::Fail(message, place) => {
                let message = self.calculation(address).written(&[(message, at)], "")?;
                return Err(self.failure(message.as_str(), place, at).into());
            }
            I::Set(ref setting, ref values) => self.say(**setting, values, at)?,
        }
        Ok(address + 1)
    }

    fn begin_round(&mut self, body: Label, at: Span) -> Flow<usize> {
        self.runtime.charge(1, at)?;
        Ok(self.code.address(body))
    }
}
