//! Ops in WebAssembly, where a call from one to the next costs more than most of them do. So one
//! `match` in a loop runs them.

use super::core::{Core, Next};
use super::opcodes::Opcode;
use super::thread::{Thread, Words};
use crate::eval::code::Registers;
use crate::eval::runtime::Runtime;
use std::ops::ControlFlow;

/// Runs ops from `address` on. It continues at one that needs its runner, or else breaks at one that
/// does not apply.
#[inline(never)]
pub(super) fn run(
    thread: &mut Thread,
    mut address: usize,
    words: &mut Words,
    runtime: &mut Runtime,
) -> ControlFlow<usize, usize> {
    let (ops, code, values) = (thread.ops, thread.code, &mut *thread.values);
    // The last op never applies.
    let applicable = &ops[..ops.len() - 1];
    while let Some(op) = applicable.get(address) {
        let a = words[op.fields.a.index()];
        let mut core = Core {
            code,
            address,
            op: &op.fields,
            registers: Registers { words, values },
            runtime,
        };
        match op.opcode.apply(&mut core, a) {
            Some(Next::Following) => address += 1,
            Some(Next::Gives(result)) => {
                words[op.fields.to.index()] = result;
                address += 1;
            }
            Some(Next::At(target)) => address = target as usize,
            None => break,
        }
    }
    match ops.get(address).map(|op| op.opcode) {
        Some(Opcode::Exit | Opcode::Reflex) => ControlFlow::Continue(address),
        _ => ControlFlow::Break(address.min(ops.len())),
    }
}
