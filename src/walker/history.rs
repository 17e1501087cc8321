//! The events of a move in a search, from which the path that it finds is walked and written as a route.

use super::{Pose, StepKind};
use crate::route::Command;
use crate::world::Side;

#[derive(Clone, Copy)]
pub(crate) enum HistoryEvent {
    Turn(Side),
    Step(StepKind, Pose),
    /// The events up to the matching [`HistoryEvent::End`] come from this key, or from a rule if it
    /// is `None`.
    Begin(Option<Command>),
    End,
}
