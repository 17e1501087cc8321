//! What a walk records for pictures and searches: its path, and its history of events. `Replay`
//! plays a history back for `--animate`.

use super::{MapState, Pose, Scene, StepKind, Walk};
use crate::route::Command;
use crate::world::{CellId, Side};
use std::mem::discriminant;

/// One event of a walk. A change to a cell stores the bits that it flipped, so that changes can be
/// undone in any order.
#[derive(Clone, Copy)]
pub(crate) enum HistoryEvent {
    Turn(Side),
    Step(StepKind, Pose),
    Mark(CellId, i64),
    Label(CellId, u32),
    Wall(CellId),
    /// Skipped iterations of a loop, with their number of steps.
    Skip(u64),
    /// The events up to the matching [`HistoryEvent::End`] come from this key, or from a rule if it
    /// is `None`.
    Begin(Option<Command>),
    End,
}

impl HistoryEvent {
    /// The cell that this event changed, if any.
    fn changed_cell(self) -> Option<CellId> {
        match self {
            HistoryEvent::Mark(_, 0) | HistoryEvent::Label(_, 0) => None,
            HistoryEvent::Mark(cell, _)
            | HistoryEvent::Label(cell, _)
            | HistoryEvent::Wall(cell) => Some(cell),
            HistoryEvent::Turn(_)
            | HistoryEvent::Step(..)
            | HistoryEvent::Skip(_)
            | HistoryEvent::Begin(_)
            | HistoryEvent::End => None,
        }
    }
}

/// Splits off the events of one animation frame. A frame ends after a move, or before a change to a
/// different cell or a second change of the same kind.
fn next_frame<'m>(events: &mut &'m [HistoryEvent]) -> Option<&'m [HistoryEvent]> {
    let mut changes: Vec<HistoryEvent> = Vec::new();
    let mut length = 0;
    for &event in *events {
        if event.changed_cell().is_some() {
            let is_separate = |earlier: &HistoryEvent| {
                earlier.changed_cell() != event.changed_cell()
                    || discriminant(earlier) == discriminant(&event)
            };
            if changes.iter().any(is_separate) {
                break;
            }
            changes.push(event);
        }
        length += 1;
        if let HistoryEvent::Turn(_) | HistoryEvent::Step(..) | HistoryEvent::Skip(_) = event {
            break;
        }
    }
    events.split_off(..length).filter(|frame| !frame.is_empty())
}

/// Plays a scene again from its start: first the search spreads, and then all the walkers move
/// together.
pub(crate) struct Replay<'s> {
    last: &'s Scene<'s>,
    map: MapState,
    walks: Vec<(Walk, &'s [HistoryEvent])>,
    spread: usize,
    frames_left: usize,
}

impl<'s> Replay<'s> {
    pub fn new(last: &'s Scene<'s>) -> Replay<'s> {
        let mut map = last.map.clone();
        let mut walks = Vec::new();
        for walk in last.walks() {
            walk.history.iter().for_each(|&event| map.toggle(event));
            walks.push((Walk::with_path(walk.start), &walk.history[..]));
        }
        let frames = |mut events| std::iter::from_fn(|| next_frame(&mut events)).count();
        let frames = walks.iter().map(|&(_, events)| frames(events)).max();
        // One more frame shows the final scene, including any fall.
        Replay {
            last,
            map,
            walks,
            spread: 0,
            frames_left: frames.unwrap_or(0) + 1,
        }
    }

    pub fn scene(&self) -> Scene<'_> {
        if self.frames_left == 0 {
            return self.last.clone();
        }
        let others = self.walks[1..].iter().map(|(walk, _)| walk).collect();
        Scene {
            map: &self.map,
            walk: &self.walks[0].0,
            others,
            reached_shown: self.spread,
            ..*self.last
        }
    }

    /// How many cells the search has yet to reach.
    pub fn cells_left(&self) -> usize {
        self.last.reached_shown - self.spread
    }

    pub fn frames_left(&self) -> usize {
        self.frames_left
    }

    pub fn spread(&mut self, cells: usize) {
        self.spread += cells.min(self.cells_left());
    }

    pub fn advance(&mut self, frames: usize) {
        self.frames_left = self.frames_left.saturating_sub(frames);
        for (walk, events) in &mut self.walks {
            for frame in std::iter::from_fn(|| next_frame(events)).take(frames) {
                walk.replay(&self.map, frame);
                frame.iter().for_each(|&event| self.map.toggle(event));
            }
        }
    }
}
