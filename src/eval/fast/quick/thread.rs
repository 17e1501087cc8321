//! Threaded code: each sort of op has a function of its own, which ends by calling that of the next
//! op. The processor predicts those many calls far better than the one jump of a `match` in a loop.

use super::run::{Core, Next, Parts, Words};
use super::{Op, reflex};
use crate::eval::registers::Registers;
use crate::eval::runtime::Runtime;
use crate::value::Value;
use crate::walker::Watch;

/// Optimised, those calls are jumps. Nothing promises that, so after so many the stack is unwound.
const MOST_CALLS: u32 = if cfg!(debug_assertions) { 16 } else { 256 };

/// Runs the first of the steps and goes on. Gives the number of steps from where it ends to the end
/// of the code.
type Handler = fn(&mut Thread, &[Step], &mut Words, u32) -> usize;

#[derive(Clone, Copy)]
pub(in crate::eval) struct Step {
    pub op: Op,
    handler: Handler,
}

struct Thread<'t> {
    code: &'t [Step],
    parts: Parts<'t>,
    is_unwinding: bool,
}

impl<'t> Thread<'t> {
    #[inline(always)]
    fn new(code: &'t [Step], values: &'t mut [Value], runtime: &'t mut Runtime) -> Thread<'t> {
        Thread {
            code,
            parts: Parts::new(values, runtime),
            is_unwinding: false,
        }
    }

    #[inline(always)]
    fn run(&mut self, mut address: usize, words: &mut Words) -> usize {
        loop {
            address = self.code.len() - go_on(self, &self.code[address..], words, MOST_CALLS);
            if !std::mem::take(&mut self.is_unwinding) {
                return address;
            }
        }
    }
}

/// Runs ops from `address` on, and gives the address of the first that does not apply.
#[inline(always)]
pub(in crate::eval) fn run(
    code: &[Step],
    address: usize,
    registers: &mut Registers,
    runtime: &mut Runtime,
) -> usize {
    let Some(words) = registers.words.first_chunk_mut() else {
        return address;
    };
    let mut thread = Thread::new(code, &mut registers.values, runtime);
    let address = thread.run(address, words);
    runtime.budget.fuel = thread.parts.fuel;
    address
}

/// Takes as many of `steps` forward as ops can, with the rule at `entry` after each. Gives an
/// address if the machine must run the rest of the last rule from there.
pub(in crate::eval) fn travel_under_rule(
    code: &[Step],
    entry: usize,
    steps: &mut u64,
    registers: &mut Registers,
    runtime: &mut Runtime,
) -> Option<usize> {
    let words = registers.words.first_chunk_mut()?;
    let mut thread = Thread::new(code, &mut registers.values, runtime);
    let mut unfinished = None;
    while *steps > 0 && thread.parts.fuel > 1 {
        let mut core = Core::<false> {
            words,
            parts: &mut thread.parts,
        };
        if core.forward(Watch::RULES).is_none() {
            break;
        }
        *steps -= 1;
        let address = thread.run(entry, words);
        if !matches!(code[address].op, Op::Exit) {
            unfinished = Some(address);
            break;
        }
        // For the call of the rule.
        thread.parts.fuel -= 1;
    }
    runtime.budget.fuel = thread.parts.fuel;
    unfinished
}

#[inline(always)]
fn go_on(thread: &mut Thread, steps: &[Step], words: &mut Words, calls_left: u32) -> usize {
    match (steps.first(), calls_left - 1) {
        (Some(step), calls_left @ 1..) => (step.handler)(thread, steps, words, calls_left),
        (step, _) => {
            std::hint::cold_path();
            thread.is_unwinding = step.is_some();
            steps.len()
        }
    }
}

/// Goes on after the first of `steps`, as `next` says. Nothing says that its usual case did not
/// apply.
#[inline(always)]
fn follow(
    next: Option<Next>,
    thread: &mut Thread,
    steps: &[Step],
    words: &mut Words,
    calls_left: u32,
) -> usize {
    match next {
        Some(Next::Following) => go_on(thread, &steps[1..], words, calls_left),
        Some(Next::At(address)) => match thread.code.get(address.0 as usize..) {
            Some(steps @ [_, ..]) => go_on(thread, steps, words, calls_left),
            _ => 0,
        },
        None => thoroughly(thread, steps, words, calls_left),
    }
}

#[inline(never)]
fn thoroughly(thread: &mut Thread, steps: &[Step], words: &mut Words, calls_left: u32) -> usize {
    let next = steps.first().and_then(|step| {
        Core::<true> {
            words,
            parts: &mut thread.parts,
        }
        .apply(&step.op)
    });
    if next.is_some() {
        follow(next, thread, steps, words, calls_left)
    } else {
        steps.len()
    }
}

/// Inlined where the sort of `op` is known, so that only its own arm is left.
#[cfg_attr(not(debug_assertions), inline(always))]
fn usually(op: &Op, thread: &mut Thread, words: &mut Words) -> Option<Next> {
    Core::<false> {
        words,
        parts: &mut thread.parts,
    }
    .apply(op)
}

fn react(thread: &mut Thread, steps: &[Step], words: &mut Words, calls_left: u32) -> usize {
    let (code, parts) = (thread.code, &mut thread.parts);
    let end = code.len() - steps.len();
    let mut address = end;
    if let Op::Reflex(counter, body) = code[end].op
        && parts.traveller.walk.watch.is_empty()
        && reflex::holds(parts.ground.mark(parts.traveller.walk.pose.cell))
    {
        address = reflex::run(&mut Core { words, parts }, code, end, counter, body);
    }
    // Whatever stopped it is an ordinary op.
    thoroughly(thread, &code[address..], words, calls_left)
}

macro_rules! single {
    ($op:expr, $($sort:ident)*) => {
        match $op {
            Op::General | Op::Exit => |_, steps, _, _| steps.len(),
            Op::Reflex(..) => react,
            $(Op::$sort { .. } => |thread, steps, words, calls_left| match steps {
                [Step { op: op @ Op::$sort { .. }, .. }, _, ..] => {
                    follow(usually(op, thread, words), thread, steps, words, calls_left)
                }
                _ => steps.len(),
            },)*
        }
    };
}

/// Handlers that run two ops with one call. The first is of a sort that never jumps.
macro_rules! pair {
    ($ops:ident, [$($first:ident)*], $seconds:tt) => {
        match $ops.0 {
            $(Op::$first { .. } => pair!(after $first, $ops.1, $seconds),)*
            _ => None,
        }
    };
    (after $first:ident, $op:expr, [$($second:ident)*]) => {
        match $op {
            $(Op::$second { .. } => Some::<Handler>(|thread, steps, words, calls_left| {
                let [Step { op: a, .. }, Step { op: b, .. }, _, ..] = steps else {
                    return steps.len();
                };
                let (Op::$first { .. }, Op::$second { .. }) = (a, b) else { return steps.len() };
                match usually(a, thread, words) {
                    Some(_) => follow(usually(b, thread, words), thread, &steps[1..], words, calls_left),
                    None => thoroughly(thread, steps, words, calls_left),
                }
            }),)*
            _ => None,
        }
    };
}

fn single(op: Op) -> Handler {
    single!(op,
        Jump IfTrue IfFalse IfEqual IfUnequal IfLess IfAtMost IfSameCell IfSearching Zero Spend
        EnterLoop Loop Round NextNumber NextWord NextCell NextValue Rounds FewRounds Copy CopyCell
        CopyValue BoxNumber Unbox Expect Clear Add Subtract Multiply Divide Remainder RemainderBy
        Mask Min Max Abs Negate Not Equal Compare SameCell Len ItemWord ItemValue SetItem
        CharacterCode TextCode Facing Steps Cost Looped Fell MarkHere Mark SetMarkHere SetMark
        Wall Visited Row Col X Y LabelCode LabelNumber SetLabel Around Touching Forward Right Left
        Turn Steer Face Pay BeginMove EndMove Offer
    )
}

/// The ops that are so cheap that the call would cost more, before those that most often follow
/// them.
fn pair(ops: (Op, Op)) -> Option<Handler> {
    pair!(ops, [
        MarkHere Mark SetMarkHere Add Subtract Multiply RemainderBy Mask Equal LabelCode
        CharacterCode Row Col Right Left Forward Steps Copy Spend Pay
    ], [
        Jump IfEqual IfUnequal IfLess Round Loop NextCell Add Multiply RemainderBy Equal MarkHere
        SetMarkHere Steer
    ])
}

pub(in crate::eval) fn thread(ops: &[Op]) -> impl Iterator<Item = Step> {
    ops.iter().enumerate().map(|(address, &op)| {
        let both = ops.get(address + 1).and_then(|&next| pair((op, next)));
        Step {
            op,
            handler: both.unwrap_or_else(|| single(op)),
        }
    })
}
