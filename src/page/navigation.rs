//! Moving along the timeline: the page says what kind of moment it wants, and gets its number.

use super::WorkerContext;
use super::job::Job;
use super::outline::Outline;
use super::position::{PanePosition, PaneRange, has_script_byte, offset_of, script_file};
use super::protocol_types::protocol_types;
use super::recording::Recording;
use super::replay_host::Extent;
use super::view_request::CellKey;
use crate::report::source::{Sources, Span};
use crate::timeline::{Finder, Goal, MomentId, Query};
use std::cell::RefCell;
use std::rc::Rc;

protocol_types! {
    #[serde(tag = "kind")]
    pub(crate) enum Target {
        Step,
        /// A statement that is not in a call from the frame at this depth, or else from the running
        /// one.
        Over { depth: Option<u32> },
        /// The picture after this many changes. It only goes forward.
        Changes { count: usize },
        /// A statement on this line of the script.
        Line { line: usize },
        /// A change of a cell, or a visit to it.
        Cell { cell: CellKey },
        /// The moment that printed this line of the output, counted from 0.
        Output { line: u64 },
        /// The moment of an anchor from before an edit.
        Anchor { position: PanePosition, count: usize },
    }

    pub(crate) struct Seek {
        target: Target,
        /// The search starts beside this moment, or else at one end of the run.
        from: Option<MomentId>,
        is_forward: bool,
    }

    #[serde(tag = "kind")]
    pub(crate) enum SeekResult {
        Found { moment: MomentId },
        Missing,
        /// The answer depends on moments outside the window, and takes a `search` for this.
        Outside { seek: Seek },
    }

    pub(crate) struct Search {
        job: Job,
        outline: Outline,
        seek: Seek,
    }

    /// A moment, as a statement and the number of its moments that came before.
    pub(crate) struct Anchor {
        statement: PaneRange,
        count: usize,
    }
}

impl Seek {
    /// Returns `None` for a target that only a window can find, or that does not exist.
    fn query(&self, sources: &Sources) -> Option<Query> {
        let goal = match self.target {
            Target::Over { depth } => Goal::StatementWithin(depth?),
            Target::Line { line } => {
                let script = script_file(sources)?;
                let start = |line| offset_of(sources.get(script), PanePosition { line, column: 0 });
                Goal::StatementIn(Span::new(
                    script,
                    start(line)..start(line.saturating_add(1)),
                ))
            }
            Target::Cell { ref cell } => Goal::Cell(cell.address()?),
            Target::Output { line } => Goal::Output(line),
            Target::Step | Target::Changes { .. } | Target::Anchor { .. } => return None,
        };
        Some(Query {
            goal,
            from: self.from,
            is_forward: self.is_forward,
        })
    }
}

impl Recording {
    pub fn seek(&self, mut seek: Seek) -> SeekResult {
        let (timeline, moments) = (&self.timeline, self.outline.moments);
        let (info, from) = (self.session.evaluator.debug_info(), seek.from.unwrap_or(0));
        if let Target::Over {
            depth: depth @ None,
        } = &mut seek.target
        {
            *depth = (timeline.moments().contains(&from)).then(|| timeline.moment(from).depth);
        }
        let found = match seek.target {
            Target::Step => Ok(Some(timeline.step(from, seek.is_forward))),
            Target::Changes { count } => Ok(Some(timeline.advance(from, count))),
            Target::Anchor { position, count } => Ok(self.anchored(position, count)),
            _ => match seek.query(self.session.sources()) {
                Some(query) => timeline.find(&query, moments, info),
                None => Ok(None),
            },
        };
        match found {
            Ok(Some(moment)) => SeekResult::Found {
                moment: moment.min(moments - 1),
            },
            Ok(None) => SeekResult::Missing,
            Err(_) => SeekResult::Outside { seek },
        }
    }

    /// Returns `None` unless the window has all the moments up to this one.
    pub fn anchor(&self, moment: MomentId) -> Option<Anchor> {
        let info = self.session.evaluator.debug_info();
        self.timeline.moments().contains(&moment).then_some(())?;
        let statement = info.statement(self.timeline.moment(moment).address)?;
        let same = self.timeline.moments_in(info, |other| other == statement)?;
        Some(Anchor {
            statement: PaneRange::of(statement, self.session.sources())?,
            count: same.take_while(|&earlier| earlier < moment).count(),
        })
    }

    /// The moment of the statement at `position` that has `count` before it, or else its last one.
    fn anchored(&self, position: PanePosition, count: usize) -> Option<MomentId> {
        let (sources, info) = (self.session.sources(), self.session.evaluator.debug_info());
        let offset = offset_of(sources.get(script_file(sources)?), position);
        let is_there = |statement| has_script_byte(statement, offset, sources);
        let same = self.timeline.moments_in(info, is_there)?;
        same.take(count.saturating_add(1)).last()
    }
}

/// Finds a moment by running the job again.
pub(super) fn search(search: Search, context: &WorkerContext) -> Option<MomentId> {
    let Search { job, outline, seek } = search;
    let (mut replay, cut) = outline.replay(&job, context)?;
    let finder = Finder::new(seek.query(replay.session.sources())?, outline.moments);
    let (extent, finder) = (Extent::Moments(finder.end()), Rc::new(RefCell::new(finder)));
    replay.run(&job, (cut, extent), finder.clone());
    finder.borrow().found
}
