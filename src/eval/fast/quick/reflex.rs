//! A `repeat` whose round reads only the mark underfoot, changes only that mark and the facing, and
//! ends with a step. What it does on each mark is learned from one ordinary round, and then looked
//! up, which spares the processor a branch that it cannot predict.

use super::run::{Core, Next};
use super::{Address, Op, Step};
use crate::eval::code::Word;
use crate::walker::Pose;
use crate::world::Side;

/// A larger mark, or a negative one, gets an ordinary round.
const MARKS: usize = 64;

#[derive(Clone, Copy, Default)]
struct Reflex {
    /// Clockwise.
    turns: u8,
    mark: u8,
    /// Of the whole round; 0 if it is not learned yet.
    work: u16,
}

/// Whether `body`, which begins at `first`, is such a round. It must assign no variable from outside.
pub(super) fn is_reflex(body: impl IntoIterator<Item = Op>, first: usize, step: usize) -> bool {
    let mut marks = false;
    let only_reacts = (first..).zip(body).all(|(address, op)| match op {
        _ if address == step => matches!(op, Op::Forward),
        Op::Jump(to)
        | Op::Steer(.., to)
        | Op::IfTrue(_, to)
        | Op::IfFalse(_, to)
        | Op::IfEqual(.., to)
        | Op::IfUnequal(.., to)
        | Op::IfLess(.., to)
        | Op::IfAtMost(.., to) => (address + 1..=step).contains(&(to.0 as usize)),
        Op::SetMarkHere(_) => {
            marks = true;
            true
        }
        Op::MarkHere(_) | Op::Right | Op::Left | Op::Turn(..) | Op::Spend => true,
        Op::Copy(..) | Op::Len(..) | Op::ItemWord(.., false) | Op::CharacterCode(..) => true,
        Op::Add(..) | Op::Subtract(..) | Op::Multiply(..) | Op::Divide(..) | Op::Mask(..) => true,
        Op::Remainder(..) | Op::RemainderBy(..) | Op::Min(..) | Op::Max(..) | Op::Abs(..) => true,
        Op::Negate(..) | Op::Not(..) | Op::Equal(..) | Op::Compare(..) => true,
        _ => false,
    });
    only_reacts && marks
}

/// Runs rounds of the loop whose last op is at `end`, and gives the address to go on at.
/// If that is `end`, the next round must be an ordinary one. Nothing may watch the walk.
#[inline(never)]
pub(super) fn run(
    core: &mut Core<true>,
    code: &[Step],
    end: usize,
    counter: Word,
    body: Address,
) -> usize {
    let mut reflexes = [Reflex::default(); MARKS];
    let first = core.parts.traveller.walk.pose;
    loop {
        let before = core.parts.traveller.walk.pose;
        if (before.sides, before.mirrored) != (first.sides, first.mirrored) {
            break;
        }
        let Some(mark) = react(core, &reflexes, counter) else {
            break;
        };
        let (before, fuel) = (core.parts.traveller.walk.pose, core.parts.fuel);
        let Some(Next::At(_)) = core.apply(&Op::Round(counter, body)) else {
            break;
        };
        let mut address = body.0 as usize;
        while address < end - 1 {
            address = match core.apply(&code[address].op) {
                Some(Next::Following) => address + 1,
                Some(Next::At(to)) => to.0 as usize,
                None => return address,
            };
        }
        let after = core.parts.traveller.walk.pose;
        let learned = (
            u8::try_from((after.side.0 + after.sides - before.side.0) % after.sides),
            u8::try_from(core.parts.ground.mark(after.cell)),
            u16::try_from(fuel - core.parts.fuel + 1),
        );
        let (Ok(turns), Ok(new), Ok(work)) = learned else {
            return address;
        };
        reflexes[mark] = Reflex {
            turns,
            mark: new,
            work,
        };
        if core.apply(&Op::Forward).is_none() {
            return address;
        }
    }
    end
}

/// Runs rounds from the table. Gives the mark underfoot, if it stops because that is not learned yet.
#[inline]
fn react(core: &mut Core<true>, reflexes: &[Reflex; MARKS], counter: Word) -> Option<usize> {
    let (rounds, parts) = (core.words.get_mut(counter.0 as usize)?, &mut *core.parts);
    let (mut pose, mut fuel, mut left) = (parts.traveller.walk.pose, parts.fuel, *rounds);
    let ground = &mut *parts.ground;
    let unlearned = loop {
        let mark = ground.mark(pose.cell) as usize;
        let Some(reflex) = reflexes.get(mark).filter(|_| left != 0) else {
            break None;
        };
        if reflex.work == 0 {
            break Some(mark);
        }
        let side = pose.side.0 + u32::from(reflex.turns);
        let turned = Pose {
            side: Side(side.min(side.wrapping_sub(pose.sides))),
            ..pose
        };
        let Ok(to) = ground.step(turned) else {
            break None;
        };
        let is_alike = (to.sides, to.mirrored) == (pose.sides, pose.mirrored);
        if !is_alike || ground.is_wall(to.cell) || fuel < reflex.work.into() {
            break None;
        }
        ground.set_mark(pose.cell, reflex.mark.into());
        pose = to;
        fuel -= i64::from(reflex.work);
        left = left.wrapping_sub(1);
    };
    let done = rounds.wrapping_sub(left) as u64;
    parts.traveller.walk.pose = pose;
    parts.traveller.walk.steps += done;
    *parts.reflex_rounds += done;
    parts.fuel = fuel;
    *rounds = left;
    unlearned
}

/// Whether the table can hold `mark`, which is quicker to ask than to set one up.
#[inline]
pub(super) fn holds(mark: i64) -> bool {
    (0..MARKS as i64).contains(&mark)
}
