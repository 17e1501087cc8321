//! A walk: one walker's pose, how it steps, and the facts that it records.

use super::visits::Visits;
use super::{HistoryEvent, MAX_EXACT_STEPS, MapState, Path, PathSegment, Pose, StepKind, Trail};
use crate::world::{CellId, Crossing, Label, Side};

bitflags::bitflags! {
    /// What must be recorded or checked on each action. Usually no flag is set, and a step only
    /// changes the pose.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Tracking: u8 {
        const ENDED = 1;
        const LABELS = 1 << 1;
        const VISITS = 1 << 2;
        const PATH = 1 << 3;
        /// Set only in a search.
        const HISTORY = 1 << 4;
        /// The VM runs rules after each step.
        const RULES = 1 << 5;
        /// The VM reports each action to its host.
        const TRACE = 1 << 6;
        /// The VM also reports each change to a cell and each state of a search. The moves inside a
        /// search are not reported.
        const CHANGES = 1 << 7;
    }
}

impl Tracking {
    pub const TRACED: Tracking = Tracking::TRACE.union(Tracking::CHANGES);
    /// What pictures and traces need. It does not affect the results of a script.
    pub const OBSERVED: Tracking = Tracking::PATH.union(Tracking::TRACED);
}

/// The result of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StepOutcome {
    Entered {
        again: bool,
    },
    Bumped,
    Fell,
    /// The coordinates of an infinite world would overflow.
    Overflowed,
}

#[derive(Clone, Default)]
pub(crate) struct Walk {
    pub pose: Pose,
    steps: u64,
    pub tracking: Tracking,
    pub start: Pose,
    /// A unique id for this walk.
    pub walk_id: u64,
    /// The side that the walker fell from.
    pub fall: Option<Side>,
    pub cost: i64,
    /// In a search, what the current move has paid so far.
    pub paid: Option<i64>,
    /// The walker's own `.mark`, which is kept when its walk restarts.
    pub mark: i64,
    /// Whether anything reads the trail.
    pub keeps_trail: bool,
    pub trail: Trail,
    pub visits: Visits,
    pub path: Path,
    pub history: Vec<HistoryEvent>,
}

/// The part of a walk that a move in a search can change.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    pose: Pose,
    steps: u64,
    paid: Option<i64>,
    history_len: usize,
}

impl Walk {
    /// Starts a new walk, in time that does not depend on the size of the map. The caller must then
    /// call [`Walk::arrive`].
    pub fn restart(&mut self, pose: Pose, watch: Tracking, keeps_trail: bool, serial: u64) {
        self.pose = pose;
        self.steps = 0;
        self.tracking = watch;
        self.start = pose;
        self.walk_id = serial;
        self.fall = None;
        self.cost = 0;
        self.paid = None;
        self.keeps_trail = keeps_trail;
        self.trail.clear();
        self.visits.restart();
        self.history.clear();
        if !self.path.segments.is_empty() {
            self.path = Path::default();
        }
    }

    pub fn has_ended(&self) -> bool {
        self.tracking.contains(Tracking::ENDED)
    }

    pub fn end(&mut self) {
        self.tracking.insert(Tracking::ENDED);
    }

    pub fn note(&mut self, text: &str) {
        if self.keeps_trail {
            self.trail.text.push_str(text);
        }
    }

    pub fn record(&mut self, event: HistoryEvent) {
        if self.tracking.contains(Tracking::HISTORY) {
            self.history.push(event);
        }
    }

    pub fn face(&mut self, side: Side) {
        self.pose.side = side;
        self.record(HistoryEvent::Turn(side));
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Moves the walker without recording anything. The caller is responsible for any tracking.
    pub fn move_to(&mut self, pose: Pose, steps: u64) {
        self.pose = pose;
        self.steps += steps;
    }

    /// Like [`Walk::move_to`], for one step that changes only the cell.
    pub fn step_straight_to(&mut self, cell: CellId) {
        self.pose.cell = cell;
        self.steps += 1;
    }

    /// Takes one step. `kind` is forward or back.
    #[inline(always)]
    pub fn step(&mut self, map: &mut MapState, kind: StepKind) -> StepOutcome {
        match map.cached_open_step(self.pose) {
            Some(to) if kind == StepKind::Forward => self.enter(map, kind, to),
            _ => self.step_slow(map, kind),
        }
    }

    fn step_slow(&mut self, map: &mut MapState, kind: StepKind) -> StepOutcome {
        // `back` is `forward` between two flips.
        let from = if kind == StepKind::Back {
            self.pose.flipped()
        } else {
            self.pose
        };
        match map.step(from) {
            Ok(to) if map.is_wall(to.cell) => StepOutcome::Bumped,
            Ok(to)
                if kind == StepKind::Back && !map.topology().is_one_way(from.cell, from.side) =>
            {
                self.enter(map, kind, to.flipped())
            }
            Ok(to) => self.enter(map, kind, to),
            Err(Crossing::Void) if map.topology().is_coordinate_limit(from.cell, from.side) => {
                StepOutcome::Overflowed
            }
            Err(Crossing::Void) => self.fall_from(from.side),
            Err(_) => StepOutcome::Bumped,
        }
    }

    /// The fast path for up to `max` steps forward through cached, open cells. Returns the number
    /// taken, which is 0 if anything but a one-character label must be recorded.
    pub fn advance(&mut self, map: &MapState, max: u64) -> u64 {
        if !Tracking::LABELS.contains(self.tracking) {
            return 0;
        }
        let (mut pose, mut taken) = (self.pose, 0);
        while taken < max
            && let Some(to) = map.cached_open_step(pose)
        {
            if self.tracking == Tracking::LABELS {
                let Some(letter) = map.label_id(to.cell).and_then(Label::ascii_char) else {
                    break;
                };
                self.trail.text.push(letter);
            }
            pose = to;
            taken += 1;
        }
        self.move_to(pose, taken);
        taken
    }

    /// Takes one step to any cell, or into a wall or the void.
    pub fn jump(&mut self, map: &MapState, to: Result<CellId, Crossing>) -> StepOutcome {
        match to {
            Ok(cell) if !map.is_wall(cell) => {
                let pose = Pose {
                    mirrored: self.pose.mirrored,
                    ..map.pose(cell, self.pose.side)
                };
                self.enter(map, StepKind::Jump, pose)
            }
            Err(Crossing::Void) => self.fall_from(self.pose.side),
            _ => StepOutcome::Bumped,
        }
    }

    fn fall_from(&mut self, side: Side) -> StepOutcome {
        self.end();
        self.fall = Some(side);
        StepOutcome::Fell
    }

    #[inline(always)]
    pub fn enter(&mut self, map: &MapState, kind: StepKind, to: Pose) -> StepOutcome {
        if self.tracking.contains(Tracking::PATH) {
            self.extend_path(map, PathSegment::between(self.pose, kind, to));
        }
        self.record(HistoryEvent::Step(kind, to));
        self.move_to(to, 1);
        StepOutcome::Entered {
            again: self.arrive(map),
        }
    }

    /// A walk that records its visits keeps every cell of a straight run, because the REPL and the
    /// debugger show it close up.
    #[inline(never)]
    fn extend_path(&mut self, map: &MapState, segment: PathSegment) {
        match self.tracking.contains(Tracking::VISITS) {
            true => self.path.add(segment),
            false => self.path.add_merging(segment, map),
        }
    }

    /// Records the current cell, and returns whether it had been visited before.
    pub fn arrive(&mut self, map: &MapState) -> bool {
        if self.tracking.contains(Tracking::LABELS) {
            self.trail.text.push_str(&map.label(self.pose.cell));
        }
        self.tracking.contains(Tracking::VISITS) && self.visit()
    }

    #[inline(never)]
    pub fn visit(&mut self) -> bool {
        self.visits.enter(self.pose, self.steps)
    }

    /// Repeats a step or a turn, ignoring any wall that is now in the way.
    pub fn replay(&mut self, map: &MapState, event: HistoryEvent) {
        match event {
            HistoryEvent::Turn(side) => self.face(side),
            HistoryEvent::Step(kind, to) => _ = self.enter(map, kind, to),
            HistoryEvent::Begin(_) | HistoryEvent::End => {}
        }
    }

    /// Puts the walker into a state of a search.
    pub fn load_search_state(&mut self, pose: Pose, steps: u64, cost: i64) {
        self.restore(Checkpoint {
            pose,
            steps,
            paid: None,
            history_len: 0,
        });
        self.cost = cost;
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            pose: self.pose,
            steps: self.steps,
            paid: self.paid,
            history_len: self.history.len(),
        }
    }

    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.pose = checkpoint.pose;
        self.steps = checkpoint.steps;
        self.paid = checkpoint.paid;
        self.history.truncate(checkpoint.history_len);
        self.tracking.remove(Tracking::ENDED);
        self.fall = None;
    }

    pub fn bytes(&self) -> usize {
        size_of::<Walk>()
            + self.trail.bytes()
            + self.visits.bytes()
            + self.path.bytes()
            + size_of_val(&self.history[..])
    }
}

pub(crate) struct TooManySteps;

/// A snapshot of a walk after a loop iteration. Cycle detection uses it to test whether a later
/// iteration ends in the same state, and to apply the effect of skipped ones.
#[derive(Clone, Copy)]
pub(crate) struct WalkSnapshot {
    pub pose: Pose,
    pub walk_id: u64,
    has_ended: bool,
    fall: Option<Side>,
    mark: i64,
    paid: Option<i64>,
    /// These counters only grow during one walk.
    pub steps: u64,
    pub cost: i64,
    trail: u64,
    pub history_len: usize,
}

impl WalkSnapshot {
    pub fn of(walk: &Walk) -> WalkSnapshot {
        WalkSnapshot {
            pose: walk.pose,
            walk_id: walk.walk_id,
            has_ended: walk.has_ended(),
            fall: walk.fall,
            mark: walk.mark,
            paid: walk.paid,
            steps: walk.steps(),
            cost: walk.cost,
            trail: walk.trail.len(),
            history_len: walk.history.len(),
        }
    }

    /// Whether `walk` is as it was, apart from its pose and its counters.
    pub fn matches(&self, walk: &Walk) -> bool {
        let has_moved = walk.walk_id == self.walk_id && walk.steps() != self.steps;
        // Repeating these steps would set `looped` for the first time.
        let would_loop =
            has_moved && walk.tracking.contains(Tracking::VISITS) && !walk.visits.looped;
        let now = (walk.has_ended(), walk.fall, walk.mark, walk.paid);
        now == (self.has_ended, self.fall, self.mark, self.paid) && !would_loop
    }

    /// How many times the cost added since the snapshot can be added again without overflow.
    pub fn max_repeats(&self, walk: &Walk) -> u64 {
        match walk.cost.abs_diff(self.cost) {
            paid @ 1.. if walk.walk_id == self.walk_id => i64::MAX.abs_diff(walk.cost) / paid,
            _ => u64::MAX,
        }
    }

    /// Whether a picture should show the steps since the snapshot `times` more times, because the walk
    /// is short even then.
    pub fn is_worth_drawing(&self, walk: &Walk, times: u64) -> bool {
        let has_moved = walk.walk_id == self.walk_id && walk.steps != self.steps;
        has_moved
            && walk.tracking.contains(Tracking::PATH)
            && ((walk.steps - self.steps).saturating_mul(times)).saturating_add(walk.steps)
                <= MAX_EXACT_STEPS as u64
    }

    /// Adds the steps, cost and trail gained since the snapshot `times` more times. If the walk was
    /// restarted since, repeating that would change nothing.
    pub fn repeat(&self, walk: &mut Walk, times: u64) -> Result<(), TooManySteps> {
        if walk.walk_id != self.walk_id {
            return Ok(());
        }
        let steps = u128::from(walk.steps() - self.steps) * u128::from(times);
        i64::try_from(steps + u128::from(walk.steps())).map_err(|_| TooManySteps)?;
        walk.move_to(walk.pose, steps as u64);
        walk.cost = walk
            .cost
            .saturating_add_unsigned(walk.cost.abs_diff(self.cost) * times);
        walk.trail.repeat_since(self.trail, times);
        Ok(())
    }
}
