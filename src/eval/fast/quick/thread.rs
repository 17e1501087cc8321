//! Strings ops into steps, and runs them.

use super::form::{Form, form};
use super::handlers::{self, Handler};
use super::ops::Op;
use super::{Address, Core, ShortWord, Words};
use crate::eval::code::Code;
use crate::eval::registers::Registers;
use crate::eval::runtime::Runtime;
use crate::value::Value;

/// Optimised, the calls from handler to handler are jumps. Nothing promises that, so the stack is
/// unwound after so many legs. A leg ends at a jump, and at each multiple of its longest length.
const MOST_LEGS: u32 = if cfg!(debug_assertions) { 4 } else { 32 };
const LONGEST_LEG: usize = if cfg!(debug_assertions) { 8 } else { 128 };

/// An op, ready to run.
pub(in crate::eval) struct Step {
    pub(super) handler: Handler,
    pub(super) op: Op,
    pub(super) input: ShortWord,
    pub(super) output: ShortWord,
}

impl Step {
    /// Whether the code ends here, with no value.
    #[inline]
    pub fn is_exit(&self) -> bool {
        matches!(self.op, Op::Exit())
    }
}

/// Adds a step for each instruction that has none yet. Unless `is_quick`, none of them applies.
pub(in crate::eval) fn thread(code: &mut Code, is_quick: bool) {
    let addresses = code.steps.len()..code.instructions.len();
    code.steps.reserve(addresses.len());
    let form_after = |before: Form, code: &Code, address| {
        if is_quick && address < code.instructions.len() {
            form(code, address, before.output)
        } else {
            Form::GENERAL
        }
    };
    let mut this = form_after(Form::GENERAL, code, addresses.start);
    let mut next = form_after(this, code, addresses.start + 1);
    for address in addresses {
        let after = form_after(next, code, address + 2);
        let both = if this.feeds(next) && !(address + 1).is_multiple_of(LONGEST_LEG) {
            handlers::pair(&this.op, &next.op, next.feeds(after))
        } else {
            None
        };
        code.steps.push(Step {
            handler: match both {
                _ if address.is_multiple_of(LONGEST_LEG) => handlers::after_leg,
                Some(both) => both,
                None => handlers::single(&this.op, this.feeds(next)),
            },
            op: this.op,
            input: this.input.unwrap_or(ShortWord::HERE),
            output: this.output.unwrap_or(ShortWord::HERE),
        });
        (this, next) = (next, after);
    }
}

/// The steps that are left of a `forward`, and the rule to run after each.
pub(super) struct Journey {
    pub steps: u64,
    rule: Address,
}

pub(super) struct Thread<'t> {
    pub steps: &'t [Step],
    pub journey: Journey,
    code: &'t Code,
    values: &'t mut [Value],
    runtime: &'t mut Runtime,
    legs_left: u32,
}

impl<'t> Thread<'t> {
    #[inline(always)]
    fn new(code: &'t Code, values: &'t mut [Value], runtime: &'t mut Runtime) -> Thread<'t> {
        Thread {
            steps: &code.steps,
            journey: Journey {
                steps: 0,
                rule: Address(0),
            },
            code,
            values,
            runtime,
            legs_left: MOST_LEGS,
        }
    }

    /// Takes the next step of the journey, and gives the entry of its rule.
    #[inline(always)]
    pub fn travel_on<const THOROUGH: bool>(&mut self, words: &mut Words) -> Option<Address> {
        let mut core = self.core::<THOROUGH>(words);
        // The call of the rule is work too.
        if core.runtime.budget.fuel < 2 {
            return None;
        }
        let here = core.step_under_rule()?;
        core.set(ShortWord::HERE, here.0);
        core.runtime.budget.fuel -= 1;
        self.journey.steps -= 1;
        Some(self.journey.rule)
    }

    #[inline(always)]
    pub fn core<'c, const THOROUGH: bool>(
        &'c mut self,
        words: &'c mut Words,
    ) -> Core<'c, THOROUGH> {
        Core {
            code: self.code,
            words,
            values: self.values,
            runtime: self.runtime,
        }
    }

    /// Says whether another leg may begin.
    #[inline(always)]
    pub fn end_leg(&mut self) -> bool {
        self.legs_left -= 1;
        self.legs_left > 0
    }

    #[inline(always)]
    fn run(&mut self, mut address: usize, words: &mut Words) -> usize {
        let mut core = self.core::<false>(words);
        core.set(ShortWord::HERE, core.here().0);
        loop {
            address = self.steps.len() - handlers::enter(self, &self.steps[address..], words);
            if self.legs_left > 0 {
                return address;
            }
            self.legs_left = MOST_LEGS;
        }
    }
}

/// Runs ops from `address` on, and gives the address of the first that does not apply.
#[inline(always)]
pub(in crate::eval) fn run(
    code: &Code,
    address: usize,
    registers: &mut Registers,
    runtime: &mut Runtime,
) -> usize {
    match (&code.steps[address].op, registers.words.first_chunk_mut()) {
        (Op::General(), _) | (_, None) => address,
        (_, Some(words)) => Thread::new(code, &mut registers.values, runtime).run(address, words),
    }
}

/// Takes as many of `steps`, which is not 0, as ops can, with the rule at `entry` after each. Gives
/// an address if the machine must run the rest of the last rule from there.
pub(in crate::eval) fn travel_under_rule(
    code: &Code,
    entry: usize,
    steps: &mut u64,
    registers: &mut Registers,
    runtime: &mut Runtime,
) -> Option<usize> {
    let words = registers.words.first_chunk_mut()?;
    let mut thread = Thread::new(code, &mut registers.values, runtime);
    thread.journey = Journey {
        steps: *steps,
        rule: Address(entry as u32),
    };
    thread.travel_on::<true>(words)?;
    let address = thread.run(entry, words);
    *steps = thread.journey.steps;
    if code.steps[address].is_exit() {
        return None;
    }
    // The machine bills the call of the rule itself.
    runtime.budget.fuel += 1;
    Some(address)
}
