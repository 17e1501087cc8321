//! Describes one moment in words: what happened, the call stack, and the values in a frame.

use super::outline::Ending;
use super::position::PaneRange;
use super::protocol_types::protocol_types;
use super::recording::Recording;
use super::values::{ValueRow, ValueTree};
use super::view_request::ViewRequest;
use crate::eval::Action;
use crate::timeline::MomentId;
use crate::world::CellId;

/// A deep stack is listed only this far from the chosen frame, and at its two ends.
const MAX_FRAME_DISTANCE: u32 = 30;

protocol_types! {
    pub(crate) struct StackFrame {
        depth: u32,
        title: String,
        /// Null in a built-in world or a console entry.
        statement: Option<PaneRange>,
    }

    pub(crate) struct Inspection {
        action: String,
        /// What to highlight in the editors.
        statement: Option<PaneRange>,
        command: Option<PaneRange>,
        /// The depth of the chosen frame.
        depth: u32,
        /// Innermost first. This and the variables are empty if the moment's frames are not recorded.
        stack: Vec<StackFrame>,
        variables: Vec<ValueRow>,
        facts: Vec<ValueRow>,
    }
}

impl Recording {
    /// Describes a moment of the window, and returns the cells of the marked value. The facts are
    /// those of the moment that is `drawn`.
    pub fn inspect(&mut self, request: &ViewRequest, drawn: MomentId) -> (Inspection, Vec<CellId>) {
        let (moment, info) = (request.moment, self.session.evaluator.debug_info());
        self.timeline.seek_map(moment);
        self.timeline.seek_map(drawn);
        let (timeline, running) = (&self.timeline, self.timeline.moment(moment));
        let depth = request
            .depth
            .map_or(running.depth, |it| it.min(running.depth));
        let place = |span| PaneRange::of(span, self.session.sources());
        let statement_at = |depth: u32| match timeline.frame(moment, depth as usize) {
            Some(frame) => place(info.statement(frame.address)?),
            None => place(info.statement(running.address)?).filter(|_| depth == running.depth),
        };
        let stack_frame = |depth: u32| {
            Some(StackFrame {
                depth,
                title: info
                    .title(timeline.frame(moment, depth as usize)?.address)
                    .into(),
                statement: statement_at(depth),
            })
        };
        let nearby = depth.saturating_sub(MAX_FRAME_DISTANCE)..=depth + MAX_FRAME_DISTANCE;
        let mut depths: Vec<u32> = nearby.chain([0, running.depth]).collect();
        depths.sort_unstable_by(|a, b| b.cmp(a));
        depths.dedup();

        let before = timeline.moment_before(moment, depth as usize);
        let mut tree = ValueTree::new(timeline, request, moment, before);
        let variables = tree.variables(depth as usize, info);
        let mut marked = tree.marked;
        if drawn != moment {
            marked.clear();
        }
        let mut tree = ValueTree::new(timeline, request, drawn, before.filter(|_| drawn == moment));
        let facts = tree.facts();
        marked.extend(tree.marked);

        let is_end = moment == self.outline.script_end || moment == self.outline.moments - 1;
        let error = self.error.filter(|_| is_end && self.job.entries.is_empty());
        let statement = (0..=depth).rev().find_map(statement_at);
        let inspection = Inspection {
            action: self.action_name(moment, statement.as_ref()),
            statement: statement.or_else(|| place(error?)),
            command: timeline.command(moment).and_then(place),
            depth,
            stack: depths.into_iter().filter_map(stack_frame).collect(),
            variables,
            facts,
        };
        (inspection, marked)
    }

    fn action_name(&self, moment: MomentId, statement: Option<&PaneRange>) -> String {
        let action = self.timeline.moment(moment).action;
        match (self.outline.ending, statement) {
            (Ending::Failed, _) if moment == self.outline.script_end => Action::Fail.name().into(),
            (Ending::Stopped, _) if moment == self.outline.script_end => "stopped".into(),
            (Ending::TooLong, _) if moment == self.outline.script_end => "limit".into(),
            (_, Some(place)) if action == Action::Statement => format!("line {}", place.from.line),
            _ => action.name().into(),
        }
    }
}
