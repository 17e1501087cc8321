//! A chapter of a recording: a sequence of moments without a gap. A run has one or two, and so does
//! each console entry.

use super::position::{Pane, pane};
use crate::eval::Action;
use crate::report::diagnostic::{Problem, with_separators};
use crate::session::Session;
use crate::timeline::Timeline;

/// What is missing from a chapter.
#[derive(Clone, Copy)]
pub(super) enum Omission {
    /// The middle of the run. The next chapter has its end.
    Middle,
    /// The end of the run, which no chapter has.
    End,
    /// The chapter is the end of a run that was not recorded.
    PathsAndVariables,
}

/// A part of a recording whose moments are consecutive.
pub(super) struct Chapter {
    pub timeline: Timeline,
    /// The length of the journal after this chapter. Undoing below that removes the chapter.
    pub journal_len: usize,
    pub omission: Option<Omission>,
}

impl Omission {
    /// Explains the omission, for a chapter that ends at this moment.
    pub fn describe(self, moment: usize) -> String {
        let moment = with_separators(moment as u64);
        match self {
            Omission::Middle => format!(
                "This run is too long to record in full. The timeline skips from moment {moment} to the end."
            ),
            Omission::End => {
                format!("The run was stopped. The timeline ends at moment {moment}.")
            }
            Omission::PathsAndVariables => {
                "The end is shown without its paths and variables.".into()
            }
        }
    }
}

/// Appends the final state of a run to `timeline`, or marks its `error`.
pub(super) fn with_final_moment(
    mut timeline: Timeline,
    session: &mut Session,
    error: Option<&Problem>,
) -> Timeline {
    if timeline.last_action() != Some(Action::Fail) {
        session
            .evaluator
            .probe(|probe| timeline.record(probe, |_, _| false));
    }
    if let Some(error) = error {
        let is_in_script = |span: &_| pane(*span, session.sources()) == Some(Pane::Script);
        timeline.mark_failed(error.span().filter(is_in_script));
    }
    timeline.close();
    timeline
}
