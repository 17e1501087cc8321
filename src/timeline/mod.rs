//! Records consecutive moments of a run, each of which can be shown again as a `Scene` and a call
//! stack. A moment stores only what has changed since the one before.
//!
//! A long run does not fit, but runs are deterministic. So an [`Observer`] watches one run to record
//! a window of it, or to find a moment, and the run is repeated for the next. An [`Animation`]
//! covers a whole run instead, by merging moments.

mod animation;
mod animation_recorder;
mod cell_address;
mod cells;
mod frames;
mod history;
mod pacing;
mod query;
mod recorded_world;
mod search;
mod stage;
mod versions;
mod walkers;
mod window;

pub(crate) use animation::Animation;
pub(crate) use animation_recorder::AnimationRecorder;
pub(crate) use cell_address::CellAddress;
pub(crate) use query::{Finder, Goal, Query};
pub(crate) use recorded_world::RecordedWorld;
pub(crate) use stage::Stage;
pub(crate) use versions::Versions;
pub(crate) use walkers::WalkFacts;
pub(crate) use window::{Capacity, WindowRecorder};

use crate::eval::{Action, Address, DebugInfo, Probe};
use crate::report::source::Span;
use crate::walker::Scene;
use crate::world::CellId;
use frames::FrameHistory;
use history::History;
use std::ops::Range;

/// The number of a moment in its run, from 0.
pub(crate) type MomentId = u64;

/// What the host of a run knows about a moment, beside the probe.
#[derive(Clone, Copy)]
pub(crate) struct MomentContext {
    /// The lines of output so far.
    pub lines_printed: u64,
    pub is_last: bool,
    /// Whether the run ends as soon as the observer has finished.
    pub can_abort: bool,
}

impl MomentContext {
    /// For the state that a run has left, by which time all its output has been printed.
    pub const LAST: MomentContext = MomentContext {
        lines_printed: u64::MAX,
        is_last: true,
        can_abort: false,
    };
}

/// Watches a run. It may be shown more moments than it asks for, and is always shown the last.
pub(crate) trait Observer {
    /// Returns the next moment that it needs to see, or `None` if it has finished.
    fn observe(&mut self, probe: &mut Probe, context: MomentContext) -> Option<MomentId>;

    /// Where changes to large values must be reported, while it retains values.
    fn versions(&mut self) -> Option<&mut Versions> {
        None
    }
}

/// What happened in one moment.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub action: Action,
    /// The instruction that was running, and the depth of its frame.
    pub address: Address,
    pub depth: u32,
    /// The cell of the current walker.
    pub cell: CellId,
}

impl Moment {
    fn of(probe: &Probe) -> Moment {
        Moment {
            action: probe.action,
            address: probe.address(probe.depth()),
            depth: probe.depth() as u32,
            cell: probe.walk().pose.cell,
        }
    }
}

/// Methods that take a moment require it to be in [`Timeline::moments`].
pub(crate) struct Timeline {
    first: MomentId,
    moments: Vec<Moment>,
    stages: Vec<Stage>,
    commands: History<Option<Span>>,
    lines_printed: History<u64>,
    /// Values can take far more memory than scenes, so this may cover fewer moments.
    frames: Option<FrameHistory>,
    /// The size of all but the last stage and the frames.
    bytes: usize,
}

impl Timeline {
    pub fn starting_at(first: MomentId) -> Timeline {
        Timeline {
            first,
            moments: Vec::new(),
            stages: Vec::new(),
            commands: History::default(),
            lines_printed: History::default(),
            frames: None,
            bytes: 0,
        }
    }

    pub fn moments(&self) -> Range<MomentId> {
        self.first..self.first + self.moments.len() as u64
    }

    /// The moments that have a call stack and variables.
    pub fn moments_with_frames(&self) -> Range<MomentId> {
        let indexes = self.frames.as_ref().map_or(0..0, FrameHistory::indexes);
        self.first + indexes.start as u64..self.first + indexes.end as u64
    }

    fn index(&self, moment: MomentId) -> usize {
        (moment - self.first) as usize
    }

    /// Adds the next moment.
    pub fn record(&mut self, probe: &Probe, lines_printed: u64) {
        let index = self.moments.len();
        match self.stages.last_mut() {
            Some(stage) if stage.is_current(probe) => stage.record(index, probe),
            earlier => {
                self.bytes += earlier.map_or(0, |stage| stage.bytes());
                self.stages.push(Stage::new(index, probe));
            }
        }
        if let Some(frames) = &mut self.frames {
            frames.record(probe);
        }
        self.bytes += self.commands.set(index, probe.command());
        self.bytes += self.lines_printed.set(index, lines_printed);
        self.moments.push(Moment::of(probe));
    }

    /// The memory that the scenes use.
    fn scene_bytes(&self) -> usize {
        self.bytes + self.stages.last().map_or(0, Stage::bytes)
    }

    pub fn moment(&self, moment: MomentId) -> Moment {
        self.moments[self.index(moment)]
    }

    /// The outermost route command that was running.
    pub fn command(&self, moment: MomentId) -> Option<Span> {
        *self.commands.at(self.index(moment))?
    }

    fn stage_number(&self, index: usize) -> usize {
        self.stages.partition_point(|stage| stage.first <= index) - 1
    }

    pub fn stage(&self, moment: MomentId) -> &Stage {
        &self.stages[self.stage_number(self.index(moment))]
    }

    /// The moment whose picture stands for `moment`. Until a script selects its own world, nothing
    /// may happen in the default one, and that is not worth showing.
    pub fn moment_to_draw(&self, moment: MomentId) -> MomentId {
        let mut visual = self.moments.iter().map(|it| it.action.is_visual());
        let first_visual = (self.first == 0).then(|| visual.position(|is_visual| is_visual));
        match first_visual.flatten() {
            Some(first) if self.stage_number(first) > self.stage_number(self.index(moment)) => {
                first as u64
            }
            _ => moment,
        }
    }

    /// The facts of the walker in `slot`, or else of the current one.
    pub fn facts(&self, moment: MomentId, slot: Option<usize>) -> Option<WalkFacts<'_>> {
        self.stage(moment).facts(self.index(moment), slot)
    }

    /// Two moments with the same version have the same scene, apart from which walkers are in it.
    pub fn scene_version(&self, moment: MomentId) -> Option<usize> {
        self.stage(moment).version(self.index(moment))
    }

    /// How many cells the search had reached, if there was one.
    pub fn reached(&self, moment: MomentId) -> Option<usize> {
        self.stage(moment).reached(self.index(moment))
    }

    /// Puts the map of [`Timeline::stage`] into the state of `moment`.
    pub fn seek_map(&mut self, moment: MomentId) {
        let index = self.index(moment);
        let number = self.stage_number(index);
        self.stages[number].seek_map(index);
    }

    /// The scene, with the walkers that the script can still refer to if that is known.
    pub fn scene(&mut self, moment: MomentId, info: DebugInfo) -> Scene<'_> {
        let index = self.index(moment);
        let number = self.stage_number(index);
        let has_others = self.stages[number].has_other_walkers();
        let slots = has_others.then(|| self.walkers(moment, info)).flatten();
        self.stages[number].scene(index, slots)
    }

    /// The moment that the frame at `depth` is compared with to show what has just changed: for a
    /// statement, the previous one that was not in a deeper call.
    pub fn moment_before(&self, moment: MomentId, depth: usize) -> Option<MomentId> {
        let now = self.moment(moment);
        let mut earlier = (self.first..moment).rev();
        if now.action.is_visual() {
            return earlier.next();
        }
        earlier.find(|&earlier| {
            let earlier = self.moment(earlier);
            earlier.action == Action::Statement && earlier.depth as usize <= depth
        })
    }

    /// The moments that belong to a statement for which `is_wanted` is true. Returns `None` unless
    /// the timeline has the start of the run.
    pub fn moments_in(
        &self,
        info: DebugInfo,
        is_wanted: impl Fn(Span) -> bool,
    ) -> Option<impl Iterator<Item = MomentId>> {
        let is_inside = move |&moment: &MomentId| {
            let statement = info.statement(self.moment(moment).address);
            statement.is_some_and(&is_wanted)
        };
        (self.first == 0).then(|| self.moments().filter(is_inside))
    }
}
