//! How a call of `walk` ends.

use super::signals;
use crate::report::diagnostic::{Diagnostics, Problem};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(super) enum Status {
    Success = 0,
    Failure = 1,
    WrongCall = 2,
    Interrupted = signals::INTERRUPTED,
}

/// Errors that end the call, and have not been reported yet.
pub(super) struct Halt(pub Diagnostics, pub Status);

impl From<Diagnostics> for Halt {
    fn from(errors: Diagnostics) -> Halt {
        Halt(errors, Status::Failure)
    }
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Halt {
        Halt(problem.into(), Status::Failure)
    }
}

pub(super) fn wrong_call(problem: Problem) -> Halt {
    Halt(problem.into(), Status::WrongCall)
}

pub(super) type Outcome<T = Status> = Result<T, Halt>;
