//! A `repeat` whose round reads only the mark underfoot, changes only that mark and the facing, and
//! ends with a step. What it does on each mark is learned from one ordinary round, and then looked
//! up, which spares the processor a branch that it cannot predict.

use super::core::OpFields;
use super::opcodes::{Opcode, meanings};
use super::thread::{Op, Thread, Words, perform};
use crate::eval::code::Word;
use crate::eval::runtime::Runtime;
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

/// Whether the ops of `body`, which begins at `first`, are such a round. They must assign no
/// variable from outside.
pub(super) fn is_reflex(
    body: impl ExactSizeIterator<Item = (Opcode, OpFields)>,
    first: usize,
) -> bool {
    use Opcode as O;
    let step = (first + body.len()).saturating_sub(1);
    let mut marks = false;
    let only_reacts = (first..).zip(body).all(|(address, (opcode, fields))| {
        let goes_ahead = (address + 1..=step).contains(&(fields.target as usize));
        marks |= opcode == O::SetMarkHere;
        match opcode {
            _ if address == step => opcode == O::Forward,
            O::Goto | O::SteerRight | O::SteerLeft | O::IfTrue | O::IfFalse => goes_ahead,
            O::IfEqual | O::IfUnequal | O::IfLess | O::IfAtMost => goes_ahead,
            O::IfGreater | O::IfAtLeast => goes_ahead,
            O::MarkHere | O::SetMarkHere | O::Right | O::Left | O::Turn => true,
            O::Copy | O::Len | O::ItemWord | O::CharacterCode => true,
            O::Add | O::Subtract | O::Multiply | O::Divide | O::Shift => true,
            O::Remainder | O::RemainderBy | O::Mask | O::Min | O::Max => true,
            O::Abs | O::Sign | O::Negate | O::Not | O::Equal | O::Unequal | O::Less | O::AtMost => {
                true
            }
            _ => false,
        }
    });
    only_reacts && marks
}

/// The runner of the last op of such a loop. A round that the table cannot hold pays only for one
/// test.
pub(super) fn round(
    thread: &mut Thread,
    ops: &[Op],
    words: &mut Words,
    a: i64,
    runtime: &mut Runtime,
) -> usize {
    match runtime.state.ground.small_mark(runtime.walk().pose.cell) {
        // While a round is being learned, this is the last op.
        Some(mark) if (mark as usize) < MARKS && ops.len() > 1 => {
            rounds(thread, ops, words, runtime)
        }
        _ => perform::<meanings::Round>(thread, ops, words, a, runtime),
    }
}

/// Runs rounds from the table, and learns those that it lacks.
#[inline(never)]
fn rounds(thread: &mut Thread, ops: &[Op], words: &mut Words, runtime: &mut Runtime) -> usize {
    let (OpFields { b, target, .. }, first) = (ops[0].fields, runtime.walk().pose);
    let (counter, step) = (b.index(), thread.ops.len() - ops.len() - 1);
    let mut reflexes = [Reflex::default(); MARKS];
    while runtime.walk().watch.is_empty() && is_alike(runtime.walk().pose, first) {
        let unlearned = react(&reflexes, &mut words[counter], runtime);
        words[Word::HERE.0 as usize] = runtime.here().0;
        let (before, spent) = (runtime.walk().pose, runtime.budget.spent());
        let Some(mark) = unlearned.filter(|_| runtime.budget.try_spend(1).is_some()) else {
            break;
        };
        words[counter] = words[counter].wrapping_sub(1);
        let mut address = thread.run_up_to(target as usize, step, words, runtime);
        if address == step
            && let Some(reflex) = learn(before, spent, runtime)
        {
            reflexes[mark] = reflex;
            address = thread.run_up_to(step, step + 1, words, runtime);
        }
        if address != step + 1 {
            return thread.ops.len() - address;
        }
    }
    perform::<meanings::Round>(thread, ops, words, 0, runtime)
}

fn is_alike(a: Pose, b: Pose) -> bool {
    (a.sides, a.mirrored) == (b.sides, b.mirrored)
}

/// What a round has done up to its step, if the table can hold it. It began in the pose `before`,
/// after so much work.
fn learn(before: Pose, spent: u64, runtime: &Runtime) -> Option<Reflex> {
    let after = runtime.walk().pose;
    let turns = (after.side.0 + after.sides - before.side.0) % after.sides;
    Some(Reflex {
        turns: turns.try_into().ok()?,
        mark: runtime.state.ground.mark(after.cell).try_into().ok()?,
        work: (runtime.budget.spent() - spent + 1).try_into().ok()?,
    })
}

/// Runs some of the `rounds` from the table. Gives the mark underfoot, if it stops because that is
/// not learned yet.
#[inline(never)]
fn react(reflexes: &[Reflex; MARKS], rounds: &mut i64, runtime: &mut Runtime) -> Option<usize> {
    let (mut pose, mut budget, mut left) = (runtime.walk().pose, runtime.budget, *rounds);
    let ground = &mut runtime.state.ground;
    let unlearned = loop {
        let mark = ground.mark(pose.cell) as u64;
        if left == 0 || mark >= MARKS as u64 {
            break None;
        }
        let mark = mark as usize;
        let reflex = reflexes[mark];
        if reflex.work == 0 {
            break Some(mark);
        }
        let side = pose.clockwise(reflex.turns.into());
        let Ok(to) = ground.step(Pose { side, ..pose }) else {
            break None;
        };
        if !is_alike(to, pose)
            || ground.is_wall(to.cell)
            || budget.try_spend(reflex.work.into()).is_none()
        {
            break None;
        }
        ground.set_mark(pose.cell, reflex.mark.into());
        pose = to;
        left = left.wrapping_sub(1);
    };
    let done = std::mem::replace(rounds, left).wrapping_sub(left) as u64;
    runtime.walk_mut().move_to(pose, done);
    runtime.short_cuts.reflex_rounds += done;
    runtime.budget = budget;
    unlearned
}
