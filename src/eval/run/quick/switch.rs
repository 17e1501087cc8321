//! Ops in WebAssembly, where a call from one to the next costs more than most of them do. So one
//! `match` in a loop runs them. An op that does not apply goes to its runner, which there has only its
//! rarer cases and comes straight back.

use super::core::{Core, Next};
use super::thread::{Meaning, Thread, Words};
use crate::eval::runtime::Runtime;

/// Runs ops from `address` on, and gives the address of the first that does not apply.
#[inline(never)]
pub(super) fn run(
    thread: &mut Thread,
    mut address: usize,
    words: &mut Words,
    runtime: &mut Runtime,
) -> usize {
    let (ops, code, values) = (thread.ops, thread.code, &mut *thread.values);
    // The last op never applies.
    let applicable = &ops[..ops.len() - 1];
    while let Some(op) = applicable.get(address) {
        let opcode = op.opcode;
        match opcode.step(code, address, &op.fields, words, values, runtime) {
            Some(next) => address = next,
            None => break,
        }
    }
    address.min(ops.len())
}

#[inline(always)]
pub(super) fn step<M: Meaning>(mut core: Core) -> Option<usize> {
    let a = core.registers.word(core.op.a.into());
    match M::apply(&mut core, a)? {
        Next::Following => Some(core.address + 1),
        Next::Gives(result) => {
            core.registers.set(core.op.to.into(), result);
            Some(core.address + 1)
        }
        Next::GivesAt(result) => {
            core.registers.set(core.op.to.into(), result);
            Some(core.op.target as usize)
        }
        Next::At(address) => Some(address as usize),
    }
}
