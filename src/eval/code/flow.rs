//! What each instruction reads and writes, and where it can go on, for analyses of the code.

use super::instruction::{Coded, Instruction, Label, StartOperands};
use super::operand::Operand;
use crate::check::builtins::{Fact, Query};

impl Instruction {
    /// The registers that it writes over, if they can be slots.
    pub fn written(&self) -> Vec<Operand> {
        match self {
            Instruction::Unpack(_, parts) => parts.to_vec(),
            other => other.result().into_iter().collect(),
        }
    }

    #[rustfmt::skip]
    fn result(&self) -> Option<Operand> {
        use Instruction as I;
        match *self {
            I::Copy(to, _) | I::Expect(Some(to), ..) | I::NextNumber(to, ..) | I::NextItem(to, ..)
            | I::NextOnRay(to, ..)
            | I::Arithmetic(to, ..) | I::Append(to, ..) | I::Negate(to, _) | I::Not(to, _)
            | I::Compare(to, ..) | I::Contains(to, ..) | I::Index(to, ..) | I::Slice(to, ..)
            | I::Range(to, ..) | I::List(to, _) | I::Template(to, _)
            | I::LabelNumber(to, _) | I::Pure(to, _) | I::Query(to, ..) | I::Fact(to, _)
            | I::Field(to, ..) => Some(to),
            I::Clear(to) | I::Items(to, ..) => Some(Operand::Value(to)),
            _ => None,
        }
    }

    /// The registers that it reads. It may leave words out, but no slot.
    #[rustfmt::skip]
    pub fn reads(&self) -> Vec<Operand> {
        use Instruction as I;
        let of_start = |start: &StartOperands| [start.from, start.facing].into_iter().flatten();
        match *self {
            I::Copy(_, a) | I::Expect(_, a, _) | I::GotoIf(a, ..)
            | I::Rounds(_, a) | I::Items(.., a) | I::Negate(_, a) | I::Not(_, a) | I::Unpack(a, _)
            | I::Code(_, Coded::Label(a) | Coded::Letter(a)) | I::LabelNumber(_, a)
            | I::Field(_, a, _) | I::Travel(a, _) | I::Turn(a, ..) | I::Face(a, _) | I::Follow(a, _)
            | I::Jump(a, _) | I::Pay(a) | I::EnterWith(a) | I::Note(a) | I::Fail(a, None) => vec![a],
            I::GotoIfHolds(a, _, b, _) | I::Arithmetic(_, a, _, b) | I::Append(_, a, b)
            | I::Compare(_, a, _, b) | I::Contains(_, a, b) | I::Index(_, a, b) | I::Range(_, a, b, _)
            | I::Bounds(_, a, b, _) | I::Cast(_, a, b)
            | I::Code(_, Coded::Character(a, b)) | I::SetField(a, _, b) | I::Fail(a, Some(b))
            | I::Refute(Some([a, b])) => vec![a, b],
            I::Defined(slot, _) | I::Returned(slot, _) | I::GotoIfKind(slot, ..)
            | I::NextItem(_, slot, ..) => vec![Operand::Value(slot)],
            I::NextOnRay(_, ray, _) => vec![Operand::Value(ray.passed)],
            I::Return(a) | I::Exit(a) | I::Select(_, a) => a.into_iter().collect(),
            I::Slice(_, of, from, to, _) => [of, from].into_iter().chain(to).collect(),
            I::List(_, ref all) | I::Query(.., ref all) | I::EndMove(ref all) => all.to_vec(),
            I::Call(.., ref site) | I::CallByName(_, ref site) => site.arguments.to_vec(),
            I::Pure(_, ref call) => call.1.to_vec(),
            I::Template(_, ref parts) | I::Print(ref parts) | I::Set(_, ref parts) => {
                parts.iter().map(|&(part, _)| part).collect()
            }
            I::Store(ref store) => {
                [&[store.whole, store.value], &*store.path, store.old.as_slice()].concat()
            }
            I::BeginWalk(ref start) => of_start(start).map(|(half, _)| half).collect(),
            I::Explore(ref search) => {
                let start = of_start(&search.start).map(|(half, _)| half);
                start.chain(search.carried.iter().copied()).collect()
            }
            I::Clear(_) | I::Goto(_) | I::GotoIfSearching(_) | I::EnterLoop(..) | I::Loop(_)
            | I::Round(..) | I::NextNumber(..) | I::FirstBatch(_) | I::NextBatch(..) | I::Fact(..)
            | I::Define(..) | I::Stop | I::BeginMove | I::LeaveWith | I::Show
            | I::Refute(None) | I::ReturnScalar(_) | I::GotoIfChanging(..) => Vec::new(),
        }
    }

    /// Where it can go on, apart from the next instruction.
    #[rustfmt::skip]
    pub fn branch(&self) -> Option<Label> {
        use Instruction as I;
        match *self {
            I::Goto(to) | I::GotoIf(.., to) | I::GotoIfHolds(.., to) | I::GotoIfKind(.., to)
            | I::GotoIfSearching(to) | I::EnterLoop(_, to) | I::Loop(to) | I::Round(.., to)
            | I::NextNumber(.., to) | I::NextItem(.., to)
            | I::NextOnRay(.., to) | I::GotoIfChanging(_, to) | I::NextBatch(_, to) => Some(to),
            _ => None,
        }
    }

    pub fn can_fall_through(&self) -> bool {
        use Instruction as I;
        let jumps = matches!(self, I::Goto(_) | I::EnterLoop(..) | I::Loop(_));
        let leaves = matches!(
            self,
            I::Return(_) | I::ReturnScalar(_) | I::Exit(_) | I::Stop
        );
        !jumps && !leaves && !matches!(self, I::Refute(_) | I::Fail(..))
    }

    /// Whether it can run code of a world, or be cut short by the end of the walk.
    pub fn acts_in_world(&self) -> bool {
        use Instruction as I;
        match self {
            I::Travel(..) | I::Turn(..) | I::Face(..) | I::Follow(..) | I::Jump(..) => true,
            I::Stop | I::Select(..) | I::BeginWalk(_) | I::Explore(_) => true,
            I::Query(_, query, _) => matches!(query, Query::Reflect | Query::Walker),
            I::Fact(_, fact) => *fact == Fact::Answer,
            I::Field(_, _, field) => field.of_walker == Some(Fact::Answer),
            _ => false,
        }
    }
}
