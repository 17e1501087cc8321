//! Runs register code. The [`Machine`] gives each instruction its one meaning, and the [`quick`] ops
//! do the usual cases sooner.

mod calculation;
mod calls;
mod cycle;
mod early_exit;
mod execute;
mod exploration;
mod machine;
mod motion;
mod quick;
mod rays;
mod routes;
mod search;
mod select;
mod skipping;
mod speech;
mod unwinding;
mod walkers;

pub(super) use early_exit::Flow;
pub(super) use machine::{Control, Machine};
pub(super) use quick::Ops;
pub(super) use routes::Follower;
pub(super) use select::Home;
