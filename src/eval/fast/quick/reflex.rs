//! A `repeat` whose round reads only the mark underfoot, changes only that mark and the facing, and
//! ends with a step. What it does on each mark is learned from one ordinary round, and then looked
//! up, which spares the processor a branch that it cannot predict.

use super::ops::{Op, Sort, Visitor};
use super::{Address, Core, Next, ShortWord, Step};
use crate::walker::Pose;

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

/// Whether `body`, which begins at `first`, is such a round. It must assign no variable from
/// outside.
pub(super) fn is_reflex(body: impl IntoIterator<Item = Op>, first: usize, step: usize) -> bool {
    let mut marks = false;
    let only_reacts = (first..).zip(body).all(|(address, op)| match op {
        _ if address == step => matches!(op, Op::Forward()),
        Op::Jump(to)
        | Op::SteerIfEqual(.., to)
        | Op::SteerIfLess(.., to)
        | Op::IfTrue(to)
        | Op::IfFalse(to)
        | Op::IfEqual(_, to)
        | Op::IfUnequal(_, to)
        | Op::IfLess(_, to)
        | Op::IfAtMost(_, to)
        | Op::IfGreater(_, to)
        | Op::IfAtLeast(_, to) => (address + 1..=step).contains(&(to.0 as usize)),
        Op::SetMarkHere() => {
            marks = true;
            true
        }
        Op::MarkHere() | Op::Right() | Op::Left() | Op::Turn(_) => true,
        Op::Copy() | Op::Len(_) | Op::ItemWord(_) | Op::CharacterCode(_) => true,
        Op::Add(_) | Op::Subtract(_) | Op::Multiply(_) | Op::Divide(_) | Op::Shift(_) => true,
        Op::Remainder(_) | Op::RemainderBy(..) | Op::Mask(_) | Op::Min(_) | Op::Max(_) => true,
        Op::Abs() | Op::Negate() | Op::Not() | Op::Equal(_) | Op::Compare(..) => true,
        _ => false,
    });
    only_reacts && marks
}

/// Applies one op, and gives the address to go on at.
struct OneOp<'a, 'c> {
    core: &'a mut Core<'c, true>,
    step: &'a Step,
    address: usize,
}

impl Visitor for OneOp<'_, '_> {
    type Result = Option<usize>;

    fn visit<S: Sort>(self) -> Option<usize> {
        let OneOp {
            core,
            step,
            address,
        } = self;
        match S::apply(&step.op, core, core.word(step.input))? {
            Next::At(to) => return Some(to.0 as usize),
            Next::Gives(result) => core.set(step.output, result),
            Next::Following => {}
        }
        Some(address + 1)
    }
}

/// Whether the table has a place for the mark underfoot.
#[inline(always)]
pub(super) fn has_room_for_mark(core: &Core<false>) -> bool {
    core.mark(core.pose().cell)
        .is_some_and(|mark| (0..MARKS as i64).contains(&mark))
}

/// Runs rounds of the loop whose last op is at `end`. Gives an address if it stops inside a round.
#[inline(never)]
pub(super) fn run(core: &mut Core<true>, code: &[Step], end: usize) -> Option<Address> {
    let first = core.pose();
    let Op::Reflex(counter, body) = code[end].op else {
        return None;
    };
    let mut reflexes = [Reflex::default(); MARKS];
    while core.runtime.walk().watch.is_empty() && is_alike(core.pose(), first) {
        let mark = react(core, &reflexes, counter)?;
        let (before, fuel) = (core.pose(), core.runtime.budget.fuel);
        core.next_round(counter).filter(|&goes_on| goes_on)?;
        let mut address = body.0 as usize;
        while address < end {
            if address == end - 1 {
                let work = fuel - core.runtime.budget.fuel + 1;
                let Some(reflex) = learn(core, before, work) else {
                    return Some(Address(address as u32));
                };
                reflexes[mark] = reflex;
            }
            let step = &code[address];
            match step.op.visit(OneOp {
                core,
                step,
                address,
            }) {
                Some(next) => address = next,
                None => return Some(Address(address as u32)),
            }
        }
    }
    None
}

fn is_alike(a: Pose, b: Pose) -> bool {
    (a.sides, a.mirrored) == (b.sides, b.mirrored)
}

/// What a round that began in the pose `before` has done up to its step, if the table can hold it.
fn learn(core: &Core<true>, before: Pose, work: i64) -> Option<Reflex> {
    let after = core.pose();
    Some(Reflex {
        turns: ((after.side.0 + after.sides - before.side.0) % after.sides)
            .try_into()
            .ok()?,
        mark: core.ground().mark(after.cell).try_into().ok()?,
        work: work.try_into().ok()?,
    })
}

/// Runs rounds from the table. Gives the mark underfoot, if it stops because that is not learned
/// yet.
#[inline]
fn react(core: &mut Core<true>, reflexes: &[Reflex; MARKS], counter: ShortWord) -> Option<usize> {
    let rounds = core.word(counter);
    let (mut pose, mut fuel, mut left) = (core.pose(), core.runtime.budget.fuel, rounds);
    let ground = &mut core.runtime.state.ground;
    let unlearned = loop {
        let mark = ground.mark(pose.cell) as usize;
        if left == 0 || mark >= MARKS {
            break None;
        }
        let reflex = reflexes[mark];
        if reflex.work == 0 {
            break Some(mark);
        }
        let turned = Pose {
            side: pose.clockwise(reflex.turns.into()),
            ..pose
        };
        let Ok(to) = ground.step(turned) else {
            break None;
        };
        if !is_alike(to, pose) || ground.is_wall(to.cell) || fuel < reflex.work.into() {
            break None;
        }
        ground.set_mark(pose.cell, reflex.mark.into());
        pose = to;
        fuel -= i64::from(reflex.work);
        left = left.wrapping_sub(1);
    };
    let done = rounds.wrapping_sub(left) as u64;
    let walk = core.runtime.walk_mut();
    walk.pose = pose;
    walk.steps += done;
    core.runtime.short_cuts.reflex_rounds += done;
    core.runtime.budget.fuel = fuel;
    core.set(counter, left);
    core.set(ShortWord::HERE, core.here().0);
    unlearned
}
