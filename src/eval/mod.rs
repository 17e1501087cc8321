//! Compiles a resolved tree to bytecode and runs it on a world. Input and output go through
//! [`Host`].
//!
//! There are three jobs: to [`generate`] bytecode, to [`build`] worlds and to run the code in the
//! [`vm`]. The instruction set is in [`opcodes`], and the [`evaluator`] is the entry point.

mod build;
mod builtins;
mod code;
mod evaluator;
mod generate;
mod opcodes;
pub(crate) mod problem;
mod runtime;
mod vm;

pub(crate) use code::{Address, DebugInfo};
pub(crate) use evaluator::{Compiled, Evaluator, RouteTable, Snapshot};
#[cfg(test)]
pub(crate) use runtime::OptimisationCounts;
pub(crate) use runtime::{
    Action, BlankGrid, Clock, DEFAULT_MAX_MEMORY, DEFAULT_MAX_WORK, FrameState, Host, MapSource,
    Options, Probe, Progress, SelectionId,
};
