//! Expands the table of opcodes into handlers, and dispatches between them.
//!
//! Native builds use threaded code: each handler ends by calling the next, which the optimiser
//! turns into a jump. The processor predicts those many jumps far better than the single one of a
//! `match` in a loop. In WebAssembly an indirect call costs more than most handlers, so there the
//! `match` is used.

use super::Vm;
use super::unwinding::{EarlyExit, Flow};
use super::values::character_code;
use crate::check::builtins::Fact;
use crate::check::fields::CellProperty;
use crate::check::tree::{self, integer_operation};
use crate::check::{self, Effects};
use crate::eval::builtins::{cells, facts, fields, rays};
use crate::eval::code::{Argument, Code, Instruction, Label, LoopTarget, Operand, Scalar, Word};
use crate::eval::opcodes::opcodes;
use crate::eval::runtime::Action;
use crate::syntax::ast::{Arithmetic, Motion};
use crate::value::indexing::{self, range_length};
use crate::value::{Cell, List, Str, Tuple, TypeSet, Value, library, operators};
use crate::world::{RowCol, Side};
use std::ops::Bound;
use std::slice;

/// The alternative is a `match` in a loop.
const IS_THREADED: bool = !cfg!(target_family = "wasm");

/// Rust does not guarantee tail calls, so a chain of handlers returns after this many jumps. To
/// bound straight-line code too, one instruction in every `MAX_STRAIGHT_LINE` counts as a jump.
const MAX_JUMPS: i32 = if cfg!(debug_assertions) { 2 } else { 128 };
const MAX_STRAIGHT_LINE: usize = if cfg!(debug_assertions) { 8 } else { 64 };

/// An instruction with its handler. It fills a cache line.
#[repr(align(64))]
pub(crate) struct Op {
    instruction: Instruction,
    handler: Handler,
}

/// Adds an op for each instruction that has none yet.
pub(crate) fn add_handlers(ops: &mut Vec<Op>, code: &Code) {
    if !IS_THREADED {
        return;
    }
    let new = code.instructions.iter().enumerate().skip(ops.len());
    ops.extend(new.map(|(address, instruction)| Op {
        instruction: instruction.clone(),
        handler: match address % MAX_STRAIGHT_LINE {
            0 => count_as_jump,
            _ => handler_of(instruction),
        },
    }));
}

/// Where execution continues after an instruction.
pub(super) enum Next {
    Following,
    Jump(u32),
    /// A jump that costs one unit of work.
    Iterate(u32),
    /// Return to [`Vm::run`].
    Stop,
}

impl From<()> for Next {
    fn from((): ()) -> Next {
        Next::Following
    }
}

/// Applies the value of an opcode's block: stores it, or jumps on it.
trait Outcome<T> {
    fn apply(self, vm: &mut Vm, value: T) -> Next;
}

impl<T: Into<i64>> Outcome<T> for Word {
    #[inline(always)]
    fn apply(self, vm: &mut Vm, value: T) -> Next {
        vm.registers.set(self, value.into());
        Next::Following
    }
}

impl Outcome<Value> for &Operand {
    #[inline(always)]
    fn apply(self, vm: &mut Vm, value: Value) -> Next {
        vm.registers.put(self, value);
        Next::Following
    }
}

impl Outcome<bool> for Label {
    fn apply(self, _: &mut Vm, jumps: bool) -> Next {
        if jumps {
            Next::Jump(self.0)
        } else {
            Next::Following
        }
    }
}

impl Outcome<bool> for LoopTarget {
    fn apply(self, _: &mut Vm, repeats: bool) -> Next {
        if repeats {
            Next::Iterate(self.0.0)
        } else {
            Next::Following
        }
    }
}

/// A field of an instruction. A block sees a scalar's value, a reference to an operand or to the
/// contents of a box, and a copy of anything else. Inherent methods take precedence over the
/// trait's.
struct Input<'i, T>(&'i T);

impl Input<'_, Scalar> {
    fn decode(self, vm: &Vm) -> i64 {
        vm.registers.scalar(*self.0)
    }
}

/// A copy would load all the operand's fields before the block knows which it needs.
impl<'i> Input<'i, Operand> {
    fn decode(self, _: &Vm) -> &'i Operand {
        self.0
    }
}

impl<'i, T: ?Sized> Input<'i, Box<T>> {
    fn decode(self, _: &Vm) -> &'i T {
        self.0
    }
}

trait Decode<T> {
    fn decode(self, vm: &Vm) -> T;
}

impl<T: Copy> Decode<T> for Input<'_, T> {
    fn decode(self, _: &Vm) -> T {
        *self.0
    }
}

/// The two blocks of an opcode.
trait Opcode {
    const HAS_FAST_BLOCK: bool = false;

    fn fast(_: &mut Vm, _: &Instruction) -> Option<Next> {
        None
    }

    #[inline(always)]
    fn slow(vm: &mut Vm, instruction: &Instruction, _address: usize) -> Flow<Next> {
        Ok(Self::fast(vm, instruction).unwrap_or(Next::Stop))
    }
}

/// Runs the first of `ops`, and continues with the next. Returns the address at which the chain
/// stops.
type Handler = fn(vm: &mut Vm, ops: &[Op]) -> usize;

/// Evaluates a block of an opcode with its fields bound, and applies the outcome.
macro_rules! evaluate {
    ($block:block, $wrap:path, $vm:ident, $instruction:ident,
     $name:ident($($field:ident)*) [$($outcome:ident)?]) => {{
        let Instruction::$name($($field),*) = $instruction else {
            return $wrap(Next::Stop);
        };
        $(let $field = Input($field).decode($vm);)*
        let value = $block;
        $(let value = $outcome.apply($vm, value);)?
        $wrap(Next::from(value))
    }};
}

macro_rules! implement_opcode {
    ($vm:ident $at:ident $name:ident $fields:tt $outcome:tt
     $(fast $fast:block)? $(slow $slow:block)?) => {
        #[allow(unused_variables, clippy::let_unit_value)]
        impl Opcode for opcode::$name {
            $(const HAS_FAST_BLOCK: bool = true;

            #[inline(always)]
            fn fast($vm: &mut Vm, instruction: &Instruction) -> Option<Next> {
                evaluate!($fast, Some, $vm, instruction, $name $fields $outcome)
            })?

            $(#[inline(always)]
            fn slow($vm: &mut Vm, instruction: &Instruction, address: usize) -> Flow<Next> {
                let $at = $vm.code.locations[address].span;
                evaluate!($slow, Ok, $vm, instruction, $name $fields $outcome)
            })?
        }
    };
}

macro_rules! define_handlers {
    (|$vm:ident, $at:ident| $(
        $(#[$about:meta])*
        $name:ident($($input:ident: $input_type:ty),*)
        $(writes($($output:ident: $output_type:ty),*))?
        $(-> $outcome:ident: $outcome_type:ident)?
        $([$($flag:ident),*])?
        $(fast $fast:block)? $(slow $slow:block)?;
    )*) => {
        /// Each opcode as a type, so that it gets its own handlers.
        mod opcode {
            $(pub struct $name;)*
        }

        $(implement_opcode!(
            $vm $at $name ($($outcome)? $($input)* $($($output)*)?) [$($outcome)?]
            $(fast $fast)? $(slow $slow)?
        );)*

        fn handler_of(instruction: &Instruction) -> Handler {
            match instruction {$(
                Instruction::$name(..) if opcode::$name::HAS_FAST_BLOCK => fast_handler::<opcode::$name>,
                Instruction::$name(..) => slow_handler::<opcode::$name>,
            )*}
        }

        /// Dispatches with a `match`. In native builds only the unoptimised mode uses this.
        #[inline(always)]
        fn run_blocks(vm: &mut Vm, instruction: &Instruction, address: usize) -> Next {
            match instruction {$(
                Instruction::$name(..)
                    if !IS_THREADED && let Some(next) = opcode::$name::fast(vm, instruction) => next,
                Instruction::$name(..) => run_slow_block::<opcode::$name>(vm, instruction, address),
            )*}
        }
    };
}

opcodes!(define_handlers);

/// Most instances of this call no function, and so save no registers.
fn fast_handler<O: Opcode>(vm: &mut Vm, ops: &[Op]) -> usize {
    // The code always ends with an `Exit`, so this is the only bounds check.
    let [op, _, ..] = ops else {
        return stop(vm, ops);
    };
    match O::fast(vm, &op.instruction) {
        Some(next) => continue_with(vm, ops, next),
        None => slow_handler::<O>(vm, ops),
    }
}

#[inline(never)]
fn slow_handler<O: Opcode>(vm: &mut Vm, ops: &[Op]) -> usize {
    let [op, _, ..] = ops else {
        return stop(vm, ops);
    };
    match run_slow_block::<O>(vm, &op.instruction, vm.ops.len() - ops.len()) {
        // Testing for this case first avoids a jump table.
        Next::Following => continue_with(vm, ops, Next::Following),
        next => {
            std::hint::cold_path();
            continue_with(vm, ops, next)
        }
    }
}

/// Not inlined, because a handler that has lent out one of its locals cannot end with a tail call.
#[inline(never)]
fn run_slow_block<O: Opcode>(vm: &mut Vm, instruction: &Instruction, address: usize) -> Next {
    vm.address = Some(address);
    O::slow(vm, instruction, address).unwrap_or_else(|exit| {
        vm.raised = Some(exit);
        Next::Stop
    })
}

fn count_as_jump(vm: &mut Vm, ops: &[Op]) -> usize {
    match ops {
        [op, ..] if !ends_chain(vm) => handler_of(&op.instruction)(vm, ops),
        _ => stop(vm, ops),
    }
}

#[inline(always)]
fn continue_with(vm: &mut Vm, ops: &[Op], next: Next) -> usize {
    match next {
        Next::Following => (ops[1].handler)(vm, &ops[1..]),
        Next::Iterate(target) if !vm.runtime.budget.spend(1) => {
            let address = stop(vm, ops);
            refuel(vm, address, target)
        }
        Next::Jump(target) | Next::Iterate(target) if ends_chain(vm) => target as usize,
        Next::Jump(target) | Next::Iterate(target) => dispatch(vm, target as usize),
        Next::Stop => stop(vm, ops),
    }
}

#[inline(always)]
fn dispatch(vm: &mut Vm, address: usize) -> usize {
    match vm.ops.get(address) {
        Some(op) => (op.handler)(vm, &vm.ops[address..]),
        None => address,
    }
}

#[inline(always)]
fn ends_chain(vm: &mut Vm) -> bool {
    vm.jumps_left -= 1;
    vm.jumps_left < 0
}

#[cold]
pub(super) fn stop(vm: &mut Vm, ops: &[Op]) -> usize {
    vm.ops.len() - ops.len()
}

/// Checks the limits at the test of a loop, and then jumps.
#[cold]
#[inline(never)]
fn refuel(vm: &mut Vm, address: usize, target: u32) -> usize {
    let charged = vm.runtime.charge(0, vm.code.locations[address].span);
    vm.raised = charged.err().map(EarlyExit::Failed);
    if vm.raised.is_some() {
        address
    } else {
        target as usize
    }
}

impl Vm<'_> {
    /// Runs instructions from `address`, and returns the address where it stopped: at an `Exit`, at
    /// an instruction that set [`Vm::raised`], or at one to resume from.
    #[inline(always)]
    pub(super) fn execute(&mut self, address: usize) -> usize {
        if !IS_THREADED || !self.runtime.options.optimise {
            return self.execute_by_match(address);
        }
        self.jumps_left = MAX_JUMPS;
        dispatch(self, address)
    }

    #[inline(never)]
    pub(super) fn execute_by_match(&mut self, mut address: usize) -> usize {
        let code = &self.code.instructions[..];
        loop {
            address = match run_blocks(self, &code[address], address) {
                Next::Following => address + 1,
                Next::Jump(target) => target as usize,
                Next::Iterate(target) if self.runtime.budget.spend(1) => target as usize,
                Next::Iterate(target) => return refuel(self, address, target),
                Next::Stop => return address,
            };
        }
    }
}
