//! The two ways in which code can exit early: an error, or the end of the walk.

use crate::eval::problem;
use crate::report::diagnostic::Problem;
use crate::report::source::Span;

pub(crate) enum EarlyExit {
    /// `stop`, or a move after the walk has ended. In a search, also a bump or a fall.
    Ended,
    Failed(Problem),
}

pub(crate) type Flow<T = ()> = Result<T, EarlyExit>;

impl From<Problem> for EarlyExit {
    fn from(problem: Problem) -> EarlyExit {
        EarlyExit::Failed(problem)
    }
}

impl EarlyExit {
    /// Converts the exit to an error. A setting must produce its value, so the end of the walk is
    /// an error there.
    pub fn in_setting(self, at: impl Into<Option<Span>>) -> Problem {
        match self {
            EarlyExit::Ended => problem::ended_in_setting(at.into()),
            EarlyExit::Failed(problem) => problem,
        }
    }
}
