//! Turns the table of opcodes into handlers, and runs one after another.
//!
//! Natively the code is threaded: each handler ends by calling the next, which the optimiser makes
//! a jump. The processor predicts those many jumps far better than the one of a `match` in a loop.
//! In WebAssembly an indirect call costs more than most handlers, so there the `match` is used.

use super::early_exit::Flow;
use super::state::Vm;
use super::values::character_code;
use crate::check::Effects;
use crate::check::builtins::Fact;
use crate::check::fields::Property;
use crate::check::tree::{self, rule};
use crate::eval::builtins::{facts, fields, queries};
use crate::eval::code::{Instruction, Iteration, Label, Operand, Scalar, Word};
use crate::eval::opcodes::opcodes;
use crate::syntax::ast::{Arithmetic, Motion};
use crate::value::indexing::{self, range_length};
use crate::value::{Cell, Kinds, List, Text, Value, library, operators};
use crate::world::{RowCol, Side};
use std::hint::cold_path;
use std::ops::Bound;
use std::slice;

/// Rust does not promise that the calls become jumps, so a chain of handlers returns after so many.
const MAX_CHAIN: u32 = if cfg!(debug_assertions) { 8 } else { 1024 };

/// What follows an instruction.
pub(super) enum Next {
    Following,
    Jump(u32),
    /// A jump that is a unit of work.
    Iterate(u32),
    /// Return to [`Vm::run`].
    Stop,
}

impl From<()> for Next {
    fn from((): ()) -> Next {
        Next::Following
    }
}

/// What becomes of the value of an opcode's block.
trait Outcome<T> {
    fn apply(self, vm: &mut Vm, value: T) -> Next;
}

impl<T: Into<i64>> Outcome<T> for Word {
    #[inline(always)]
    fn apply(self, vm: &mut Vm, value: T) -> Next {
        vm.registers.set(self, value.into()).into()
    }
}

impl Outcome<Value> for &Operand {
    #[inline(always)]
    fn apply(self, vm: &mut Vm, value: Value) -> Next {
        vm.registers.put(self, value).into()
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

impl Outcome<bool> for Iteration {
    fn apply(self, _: &mut Vm, repeats: bool) -> Next {
        if repeats {
            Next::Iterate(self.0.0)
        } else {
            Next::Following
        }
    }
}

/// A field of an instruction. A block sees a scalar's value, a reference to an operand or to the
/// contents of a box, and a copy of anything else. Inherent methods take precedence over the trait's.
struct Input<'i, T>(&'i T);

impl Input<'_, Scalar> {
    fn decode(self, vm: &Vm) -> i64 {
        vm.registers.scalar(*self.0)
    }
}

/// A copy would load all its fields before the block knows which it needs.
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
    fn fast(_: &mut Vm, _: &Instruction, _address: usize) -> Option<Next> {
        None
    }

    #[inline(always)]
    fn slow(vm: &mut Vm, instruction: &Instruction, address: usize) -> Flow<Next> {
        Ok(Self::fast(vm, instruction, address).unwrap_or(Next::Stop))
    }
}

/// Runs the first of some instructions, and then up to `chain` more. Returns how many instructions
/// are left in the code where it stops.
type Handler = fn(vm: &mut Vm, code: &[Instruction], chain: u32) -> usize;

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
    ($vm:ident $address:ident $at:ident $name:ident $fields:tt $outcome:tt
     $(fast $fast:block)? $(slow $slow:block)?) => {
        #[allow(unused_variables, clippy::let_unit_value)]
        impl Opcode for opcode::$name {
            $(#[inline(always)]
            fn fast($vm: &mut Vm, instruction: &Instruction, $address: usize) -> Option<Next> {
                evaluate!($fast, Some, $vm, instruction, $name $fields $outcome)
            })?

            $(#[inline(always)]
            fn slow($vm: &mut Vm, instruction: &Instruction, $address: usize) -> Flow<Next> {
                let $at = $vm.code.locations[$address].span;
                evaluate!($slow, Ok, $vm, instruction, $name $fields $outcome)
            })?
        }
    };
}

macro_rules! define_handlers {
    (|$vm:ident, $address:ident, $at:ident| $(
        $(#[$about:meta])*
        $name:ident($($input:ident: $input_type:ty),*)
        $(writes($($output:ident: $output_type:ty),*))?
        $(-> $outcome:ident: $outcome_type:ident)?
        $([$($flag:ident),*])?
        $(fast $fast:block)? $(slow $slow:block)?;
    )*) => {
        /// Each opcode as a type, so that it gets handlers of its own.
        mod opcode {
            $(pub struct $name;)*
        }

        $(implement_opcode!(
            $vm $address $at $name ($($outcome)? $($input)* $($($output)*)?) [$($outcome)?]
            $(fast $fast)? $(slow $slow)?
        );)*

        /// The optimiser makes this `match` a table.
        #[inline(always)]
        fn fast_handler_of(instruction: &Instruction) -> Handler {
            match instruction {
                $(Instruction::$name(..) => fast_handler::<opcode::$name>,)*
            }
        }

        fn slow_handler_of(instruction: &Instruction) -> Handler {
            match instruction {
                $(Instruction::$name(..) => slow_handler::<opcode::$name>,)*
            }
        }

        #[inline(always)]
        fn run_fast_block(vm: &mut Vm, instruction: &Instruction, address: usize) -> Option<Next> {
            match instruction {
                $(Instruction::$name(..) => opcode::$name::fast(vm, instruction, address),)*
            }
        }
    };
}

opcodes!(define_handlers);

/// Most of these call nothing, and so save no registers.
fn fast_handler<O: Opcode>(vm: &mut Vm, code: &[Instruction], chain: u32) -> usize {
    // The last instruction of all is an `Exit`, so this is the only bounds check.
    let [instruction, _, ..] = code else {
        cold_path();
        return code.len();
    };
    match O::fast(vm, instruction, vm.instructions.len() - code.len()) {
        Some(next) => go_on(vm, code, chain, next),
        None => slow_handler::<O>(vm, code, chain),
    }
}

#[inline(never)]
fn slow_handler<O: Opcode>(vm: &mut Vm, code: &[Instruction], chain: u32) -> usize {
    let [instruction, _, ..] = code else {
        return code.len();
    };
    let address = vm.instructions.len() - code.len();
    vm.address = Some(address);
    match O::slow(vm, instruction, address) {
        Ok(next) => go_on(vm, code, chain, next),
        Err(exit) => {
            cold_path();
            vm.raised = Some(exit);
            code.len()
        }
    }
}

#[inline(always)]
fn go_on(vm: &mut Vm, code: &[Instruction], chain: u32, next: Next) -> usize {
    let target = match next {
        Next::Following => return dispatch(vm, &code[1..], chain),
        Next::Iterate(target) if !vm.runtime.budget.spend(1) => {
            return refuel(vm, code.len(), target);
        }
        Next::Jump(target) | Next::Iterate(target) => target as usize,
        Next::Stop => return code.len(),
    };
    if target >= vm.instructions.len() {
        cold_path();
        return 0;
    }
    dispatch(vm, &vm.instructions[target..], chain)
}

#[inline(always)]
fn dispatch(vm: &mut Vm, code: &[Instruction], chain: u32) -> usize {
    match (code, chain.checked_sub(1)) {
        ([next, ..], Some(chain)) if !cfg!(target_family = "wasm") => {
            fast_handler_of(next)(vm, code, chain)
        }
        _ => {
            cold_path();
            code.len()
        }
    }
}

/// Checks the limits at the loop test that has so many instructions `left`, and then jumps.
#[cold]
#[inline(never)]
fn refuel(vm: &mut Vm, left: usize, target: u32) -> usize {
    let at = vm.code.locations[vm.instructions.len() - left].span;
    vm.raised = vm.runtime.charge(0, at).err().map(Into::into);
    match vm.raised {
        Some(_) => left,
        None => vm.instructions.len() - target as usize,
    }
}

impl Vm<'_> {
    /// Runs some instructions from `address` on, and returns the address of the next. That is an
    /// `Exit`, or one that has left an early exit in [`Vm::raised`], or else one to go on with.
    #[inline(always)]
    pub(super) fn execute(&mut self, address: usize) -> usize {
        let (all, code) = (self.instructions.len(), &self.instructions[address..]);
        if !self.runtime.options.optimise {
            all - slow_handler_of(&code[0])(self, code, 0)
        } else if cfg!(target_family = "wasm") {
            self.execute_by_match(address)
        } else {
            all - fast_handler_of(&code[0])(self, code, MAX_CHAIN)
        }
    }

    fn execute_by_match(&mut self, mut address: usize) -> usize {
        let code = self.instructions;
        loop {
            address = match run_fast_block(self, &code[address], address) {
                Some(Next::Following) => address + 1,
                Some(Next::Jump(target)) => target as usize,
                Some(Next::Iterate(target)) if self.runtime.budget.spend(1) => target as usize,
                Some(Next::Iterate(target)) => {
                    return code.len() - refuel(self, code.len() - address, target);
                }
                Some(Next::Stop) => return address,
                None => {
                    let left = slow_handler_of(&code[address])(self, &code[address..], 0);
                    if self.raised.is_some() {
                        return address;
                    }
                    code.len() - left
                }
            };
        }
    }
}
