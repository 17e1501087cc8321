//! Why code is left before its end.

use crate::eval::problem;
use crate::report::diagnostic::Problem;
use crate::report::source::Span;

pub(crate) enum EarlyExit {
    /// `stop`, or a move of a walk that has ended. In a search, also a bump or a fall.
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
    /// A setting must give its value, so the end of the walk cannot cut it short.
    pub fn in_setting(self, at: impl Into<Option<Span>>) -> Problem {
        match self {
            EarlyExit::Ended => problem::ended_in_setting(at.into()),
            EarlyExit::Failed(problem) => problem,
        }
    }
}
