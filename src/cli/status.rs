//! The exit status of `walk`, and the errors that lead to one.

use super::signals;
use crate::report::diagnostic::{Diagnostics, Problem};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(super) enum Status {
    Success = 0,
    Failure = 1,
    UsageError = 2,
    Interrupted = signals::INTERRUPTED,
}

/// Errors that end the command and have not been reported yet.
pub(super) struct FatalErrors(pub Diagnostics, pub Status);

impl From<Diagnostics> for FatalErrors {
    fn from(errors: Diagnostics) -> FatalErrors {
        FatalErrors(errors, Status::Failure)
    }
}

impl From<Problem> for FatalErrors {
    fn from(problem: Problem) -> FatalErrors {
        FatalErrors(problem.into(), Status::Failure)
    }
}

pub(super) fn usage_error(problem: Problem) -> FatalErrors {
    FatalErrors(problem.into(), Status::UsageError)
}

pub(super) type Outcome<T = Status> = Result<T, FatalErrors>;
