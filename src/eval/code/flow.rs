//! What each instruction reads and writes, and where it can go on, for analyses of the code.

use super::instruction::{Coded, Instruction, Landing, StartOperands};
use super::operand::Operand;
use crate::check::builtins::{Fact, Query};

impl StartOperands {
    fn operands(&self) -> impl Iterator<Item = Operand> {
        self.from
            .into_iter()
            .chain(self.facing)
            .map(|(operand, _)| operand)
    }
}

impl Instruction {
    /// Adds the operands that it reads to `reads`, and gives the one that it writes over. It may
    /// leave words out.
    #[rustfmt::skip]
    pub fn operands(&self, reads: &mut Vec<Operand>) -> Option<Operand> {
        use Instruction as I;
        use Operand::Value;
        let mut read = |operands: &[Operand]| reads.extend(operands);
        match *self {
            I::Copy(to, a) | I::Negate(to, a) | I::Not(to, a)
            | I::Parts(to, a, _) | I::LabelNumber(to, a)
            | I::Field(to, a, _) => {
                read(&[a]);
                return Some(to);
            }
            I::Arithmetic(to, a, _, b) | I::Compare(to, a, _, b)
            | I::Append(to, a, b) | I::Contains(to, a, b)
            | I::Index(to, a, b) | I::Range(to, a, b) => {
                read(&[a, b]);
                return Some(to);
            }
            I::List(to, ref all) | I::Query(to, _, ref all) => {
                read(all);
                return Some(to);
            }
            I::Pure(to, ref call) => {
                read(&call.1);
                return Some(to);
            }
            I::Call(ref call) => {
                read(&call.arguments);
                return Some(call.to);
            }
            I::Slice(to, of, ref bounds) => {
                reads.extend([of, bounds.0].into_iter().chain(bounds.1));
                return Some(to);
            }
            I::Template(to, ref parts) => {
                reads.extend(parts.iter().map(|(part, _)| part));
                return Some(to);
            }
            I::NextItem { to, items, .. } => {
                read(&[Value(items)]);
                return Some(to);
            }
            I::Items(to, a) => {
                read(&[a]);
                return Some(Value(to));
            }
            I::Gather(to, _, cell) => {
                read(&[cell]);
                return Some(Value(to.list));
            }
            I::Expect(to, from, _) => {
                read(&[from]);
                return to;
            }
            I::NextNumber { to, .. } | I::Fact(to, _) => return Some(to),
            I::Clear(slot) => return Some(Value(slot)),

            I::Defined(slot, _) | I::Returned(slot, _) | I::GotoIfKind(slot, ..) => {
                read(&[Value(slot)]);
            }
            I::NextGathered(_, from, _) => read(&[Value(from.list)]),
            I::GotoIf { test: a, .. } | I::Rounds(_, a) | I::Travel { steps: a, .. }
            | I::Turn { turns: a, .. } | I::Face(a, _) | I::Follow { route: a, .. } | I::Jump(a, _)
            | I::Pay(a) | I::EnterWith(a) | I::Note(a)
            | I::Code(_, Coded::Label(a) | Coded::Text(a)) => read(&[a]),
            I::GotoIfHolds(a, _, b, _) | I::SetField(a, _, b)
            | I::Code(_, Coded::Character(a, b)) => read(&[a, b]),
            I::Return(a) | I::Exit(a) | I::Select(_, a) => reads.extend(a),
            I::Fail(message, place) => reads.extend([message].into_iter().chain(place)),
            I::Refute(sides) => reads.extend(sides.into_iter().flatten()),
            I::Print(ref parts) | I::Set(_, ref parts) => {
                reads.extend(parts.iter().map(|(part, _)| part));
            }
            I::Store(ref store) => {
                reads.extend([store.whole, store.value].iter().chain(&store.path).chain(&store.old));
            }
            I::BeginWalk(ref start) => reads.extend(start.operands()),
            I::Explore(ref search) => {
                read(&search.carried);
                reads.extend(search.start.operands());
            }
            I::EndMove(ref carried) => read(carried),
            I::Goto(_) | I::GotoIfSearching(_) | I::EnterLoop { .. } | I::Loop(_) | I::Round { .. }
            | I::BeginSkipping(_) | I::Skip(..) | I::Define(..) | I::Stop | I::BeginMove
            | I::LeaveWith | I::Show => {}
        }
        None
    }

    /// Where it can go on, apart from the next instruction.
    pub fn branch(&self) -> Option<Landing> {
        use Instruction as I;
        match *self {
            I::Goto(to)
            | I::GotoIf { to, .. }
            | I::GotoIfHolds(_, _, _, to)
            | I::GotoIfKind(.., to)
            | I::GotoIfSearching(to) => Some(to),
            I::EnterLoop { test, .. } | I::Skip(_, test) => Some(test),
            I::Loop(body)
            | I::Round { body, .. }
            | I::NextNumber { body, .. }
            | I::NextItem { body, .. }
            | I::NextGathered(_, _, body) => Some(body),
            _ => None,
        }
    }

    pub fn can_fall_through(&self) -> bool {
        use Instruction as I;
        !matches!(
            self,
            I::Goto(_)
                | I::EnterLoop { .. }
                | I::Loop(_)
                | I::Return(_)
                | I::Exit(_)
                | I::Stop
                | I::Refute(_)
                | I::Fail(..)
        )
    }

    /// Whether it can run code of a world, or be cut short by the end of the walk.
    pub fn acts_in_world(&self) -> bool {
        use Instruction as I;
        match self {
            I::Travel { .. }
            | I::Turn { .. }
            | I::Face(..)
            | I::Follow { .. }
            | I::Jump(..)
            | I::Stop => true,
            I::Select(..) | I::BeginWalk(_) | I::Explore(_) => true,
            I::Query(_, query, _) => matches!(query, Query::Reflect | Query::Walker),
            I::Fact(_, fact) => *fact == Fact::Answer,
            I::Field(_, _, field) => field.of_walker == Some(Fact::Answer),
            _ => false,
        }
    }
}
