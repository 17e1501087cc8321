//! The virtual vm, which runs bytecode.

mod calculation;
mod calls;
mod early_exit;
mod execute;
mod exploration;
mod motion;
mod rays;
mod routes;
mod search;
mod select;
mod skipping;
mod speech;
mod state;
mod unwinding;
mod walkers;

pub(super) use early_exit::Flow;
pub(super) use routes::Follower;
pub(super) use select::Home;
pub(super) use state::{Control, Vm};
