//! Threaded code: each opcode has a function of its own, which ends by calling that of the next op.
//! The processor predicts those many calls far better than the one jump of a `match` in a loop.

use super::core::{Core, Next, OpFields};
use crate::eval::code::{Code, QUICK_WORDS, Registers, Word};
use crate::eval::runtime::Runtime;
use crate::value::Value;
use crate::walker::{Pose, Watch};
use std::hint::cold_path;

/// Optimised, the calls from op to op are jumps. Nothing promises that, so the stack is unwound
/// after so many legs. A leg ends at a jump, and at each multiple of its longest length.
const MOST_LEGS: u32 = if cfg!(debug_assertions) { 4 } else { 32 };
const LONGEST_LEG: usize = if cfg!(debug_assertions) { 8 } else { 128 };

pub(super) type Words = [i64; QUICK_WORDS];

/// Runs the first of some ops with the number in its word `a`, and goes on. Gives how many ops are
/// left where it stops.
pub(super) type Runner = fn(&mut Thread, &[Op], &mut Words, i64, &mut Runtime) -> usize;

pub(super) struct Op {
    pub runner: Runner,
    #[cfg(target_family = "wasm")]
    pub opcode: super::opcodes::Opcode,
    pub fields: OpFields,
}

/// An op for each instruction, or none at all.
#[derive(Default)]
pub(crate) struct Ops {
    ops: Vec<Op>,
    /// The runners of the ops that a leg ends before.
    after_legs: Vec<Runner>,
}

/// An opcode as a type, so that it is compiled into a runner of its own.
pub(super) trait Meaning {
    /// What is tried if it does not apply.
    const OTHERWISE: Runner = give_up;

    fn apply(core: &mut Core, a: i64) -> Option<Next>;
}

pub(super) struct Thread<'t> {
    pub ops: &'t [Op],
    after_legs: &'t [Runner],
    pub code: &'t Code,
    pub values: &'t mut [Value],
    legs_left: u32,
    journey: Journey,
}

/// The steps that are left of a `forward`, and the entry of the rule to run after each.
#[derive(Clone, Copy, Default)]
struct Journey {
    steps: u64,
    rule: u32,
}

impl Ops {
    pub(super) fn len(&self) -> usize {
        self.ops.len()
    }

    pub(super) fn push(&mut self, mut op: Op) {
        if self.ops.len().is_multiple_of(LONGEST_LEG) {
            self.after_legs.push(op.runner);
            op.runner = after_leg;
        }
        self.ops.push(op);
    }

    #[inline]
    fn thread<'t>(&'t self, code: &'t Code, values: &'t mut [Value]) -> Thread<'t> {
        Thread {
            ops: &self.ops,
            after_legs: &self.after_legs,
            code,
            values,
            legs_left: MOST_LEGS,
            journey: Journey::default(),
        }
    }

    /// Runs ops from `address` on, and gives the address of the first that does not apply.
    #[inline]
    pub fn run(
        &self,
        code: &Code,
        address: usize,
        registers: &mut Registers,
        runtime: &mut Runtime,
    ) -> usize {
        match registers.words.first_chunk_mut() {
            Some(words) if address < self.ops.len() => self
                .thread(code, registers.values)
                .run(address, words, runtime),
            _ => address,
        }
    }

    /// Takes as many of `steps`, which is not 0, as ops can, with the rule at `entry` after each.
    /// Gives the address that the last rule has come to. Its call is not billed yet.
    pub fn travel_under_rule(
        &self,
        code: &Code,
        entry: usize,
        steps: &mut u64,
        registers: &mut Registers,
        runtime: &mut Runtime,
    ) -> Option<usize> {
        let words = registers
            .words
            .first_chunk_mut()
            .filter(|_| entry < self.ops.len())?;
        let mut thread = self.thread(code, registers.values);
        thread.journey = Journey {
            steps: *steps,
            rule: entry as u32,
        };
        let to = runtime.state.ground.open_step(runtime.walk().pose)?;
        thread.travel_on(to, 1, words, runtime)?;
        let address = thread.run(entry, words, runtime);
        *steps = thread.journey.steps;
        Some(address)
    }
}

impl Thread<'_> {
    #[inline]
    fn run(&mut self, mut address: usize, words: &mut Words, runtime: &mut Runtime) -> usize {
        loop {
            #[cfg(target_family = "wasm")]
            match super::switch::run(self, address, words, runtime) {
                end if end == self.ops.len() => return end,
                left => address = left,
            }
            address = self.ops.len() - enter(self, address, words, runtime);
            if self.legs_left > 0 {
                return address;
            }
            self.legs_left = MOST_LEGS;
        }
    }

    /// As [`Ops::run`], but not past the op at `last`, which is not run.
    pub fn run_up_to(
        &mut self,
        address: usize,
        last: usize,
        words: &mut Words,
        runtime: &mut Runtime,
    ) -> usize {
        let mut part = Thread {
            ops: &self.ops[..=last],
            values: self.values,
            legs_left: MOST_LEGS,
            ..*self
        };
        part.run(address, words, runtime)
    }

    /// Says whether another leg may begin.
    #[inline]
    fn end_leg(&mut self) -> bool {
        self.legs_left -= 1;
        self.legs_left > 0
    }

    /// Takes the next step of the journey, if only rules watch it.
    #[inline]
    fn travel_on(
        &mut self,
        to: Pose,
        work: u32,
        words: &mut Words,
        runtime: &mut Runtime,
    ) -> Option<()> {
        (runtime.walk().watch == Watch::RULES).then_some(())?;
        runtime.budget.try_spend(work)?;
        runtime.walk_mut().move_to(to, 1);
        words[Word::HERE.0 as usize] = runtime.here().0;
        self.journey.steps -= 1;
        Some(())
    }
}

/// Goes on at any `address`.
#[inline]
fn enter(thread: &mut Thread, address: usize, words: &mut Words, runtime: &mut Runtime) -> usize {
    let ops = &thread.ops[address..];
    (ops[0].runner)(thread, ops, words, words[ops[0].fields.a.index()], runtime)
}

/// Goes on at the target of an op. What stands there takes no result of the op before it.
#[inline]
fn jump(
    thread: &mut Thread,
    target: u32,
    words: &mut Words,
    a: i64,
    runtime: &mut Runtime,
) -> usize {
    match thread.ops.get(target as usize..) {
        Some(ops @ [_, ..]) if cfg!(target_family = "wasm") => pause(thread, ops),
        Some(ops @ [op, ..]) if thread.end_leg() => (op.runner)(thread, ops, words, a, runtime),
        ops => {
            cold_path();
            ops.map_or(0, <[Op]>::len)
        }
    }
}

/// The runner of an op that needs no number, or takes the result of the op before, which spares that
/// the way through memory.
pub(super) fn perform<M: Meaning>(
    thread: &mut Thread,
    ops: &[Op],
    words: &mut Words,
    a: i64,
    runtime: &mut Runtime,
) -> usize {
    // The last op never applies, which makes this the one check of bounds.
    let [op, next, ..] = ops else {
        cold_path();
        return ops.len();
    };
    let mut core = Core {
        code: thread.code,
        address: thread.ops.len() - ops.len(),
        op: &op.fields,
        registers: Registers {
            words,
            values: thread.values,
        },
        runtime,
    };
    let result = match M::apply(&mut core, a) {
        Some(Next::Following) => a,
        Some(Next::Gives(result)) => {
            core.registers.set(op.fields.to.into(), result);
            result
        }
        Some(Next::At(address)) => return jump(thread, address, words, a, runtime),
        Some(Next::GivesAt(result)) => {
            core.registers.set(op.fields.to.into(), result);
            return jump(thread, op.fields.target, words, result, runtime);
        }
        None => {
            cold_path();
            return M::OTHERWISE(thread, ops, words, a, runtime);
        }
    };
    if cfg!(target_family = "wasm") {
        return pause(thread, &ops[1..]);
    }
    (next.runner)(thread, &ops[1..], words, result, runtime)
}

/// The runner of any other.
pub(super) fn load_and_perform<M: Meaning>(
    thread: &mut Thread,
    ops: &[Op],
    words: &mut Words,
    _: i64,
    runtime: &mut Runtime,
) -> usize {
    let [op, _, ..] = ops else {
        return ops.len();
    };
    perform::<M>(thread, ops, words, words[op.fields.a.index()], runtime)
}

fn give_up(_: &mut Thread, ops: &[Op], _: &mut Words, _: i64, _: &mut Runtime) -> usize {
    ops.len()
}

/// Hands `ops` back to the loop of [`Thread::run`].
fn pause(thread: &mut Thread, ops: &[Op]) -> usize {
    thread.legs_left = 0;
    ops.len()
}

fn after_leg(
    thread: &mut Thread,
    ops: &[Op],
    words: &mut Words,
    a: i64,
    runtime: &mut Runtime,
) -> usize {
    if !thread.end_leg() {
        return ops.len();
    }
    let runner = thread.after_legs[(thread.ops.len() - ops.len()) / LONGEST_LEG];
    runner(thread, ops, words, a, runtime)
}

/// After a rule, the next step of the journey leads back into it.
pub(super) fn exit(
    thread: &mut Thread,
    ops: &[Op],
    words: &mut Words,
    a: i64,
    runtime: &mut Runtime,
) -> usize {
    if thread.journey.steps == 0 {
        return ops.len();
    }
    let to = runtime.state.ground.known_open_step(runtime.walk().pose);
    // The call of the rule that has ended is work too.
    match to.and_then(|to| thread.travel_on(to, 2, words, runtime)) {
        Some(()) => jump(thread, thread.journey.rule, words, a, runtime),
        None => ops.len(),
    }
}
