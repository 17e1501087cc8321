//! The virtual machine (VM), which runs bytecode.
//!
//! `state` has the `Vm` and its main loop, `dispatch` the handlers, and `unwinding` the handling of
//! errors. Each other module implements a family of opcodes.

mod calls;
mod cells;
mod dispatch;
mod early_exit;
mod loops;
mod motion;
mod mutation;
mod output;
mod routes;
mod search;
mod select;
mod skipping;
mod state;
mod transitions;
mod unwinding;
mod values;
mod walkers;

pub(super) use dispatch::{Op, add_handlers};
pub(super) use early_exit::Flow;
pub(super) use select::StartingWorld;
pub(super) use state::{Vm, VmState};
