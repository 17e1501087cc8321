//! A stretch of moments without a gap. A run has one or two, and so has each entry of the console.

use super::position::{Pane, pane};
use crate::eval::Action;
use crate::report::diagnostic::{Problem, with_separators};
use crate::session::Session;
use crate::timeline::Timeline;

/// What a chapter lacks.
#[derive(Clone, Copy)]
pub(super) enum Omission {
    /// The next chapter is the end of its run.
    Middle,
    /// No chapter has the end of its run.
    End,
    /// It is the end of a run that was not recorded.
    PathsAndVariables,
}

pub(super) struct Chapter {
    pub timeline: Timeline,
    /// The length of the journal from which on it has happened.
    pub journal_len: usize,
    pub omission: Option<Omission>,
}

impl Omission {
    /// Of a chapter that ends with this moment.
    pub fn describe(self, moment: usize) -> String {
        let moment = with_separators(moment as u64);
        match self {
            Omission::Middle => format!(
                "This run is too long to keep whole. The timeline leaves out what lies between moment {moment} and the end."
            ),
            Omission::End => {
                format!("The run was stopped. The timeline leaves out all after moment {moment}.")
            }
            Omission::PathsAndVariables => {
                "The end is shown without its paths and variables.".into()
            }
        }
    }
}

/// `timeline`, with the state that a run has left as its last moment, or else that of its `error`.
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
