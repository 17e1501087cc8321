//! One walker's run: how it moves, and the facts that it gathers.

use super::visits::Visits;
use super::{Ground, Moment, Path, Pose, Stride, Trail, Way};
use crate::world::{CellId, Crossing, Label, Side};

bitflags::bitflags! {
    /// The reasons why an action needs more than a change of pose. Mostly there are none.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Watch: u8 {
        const ENDED = 1;
        const LABELS = 1 << 1;
        const VISITS = 1 << 2;
        const PATH = 1 << 3;
        const HISTORY = 1 << 4;
        /// Whoever moves the walker runs rules after each step.
        const RULES = 1 << 5;
        /// Whoever moves the walker reports each action.
        const TRACE = 1 << 6;
        /// And each change of a cell and each state of a search, in which moves are not reported.
        const CHANGES = 1 << 7;
    }
}

impl Watch {
    pub const TRACED: Watch = Watch::TRACE.union(Watch::CHANGES);
}

/// What came of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Entered {
        again: bool,
    },
    Bumped,
    Fell,
    /// The coordinates of an endless world end here.
    Overflowed,
}

#[derive(Clone, Default)]
pub(crate) struct Walk {
    pub pose: Pose,
    steps: u64,
    pub watch: Watch,
    pub start: Pose,
    /// Tells this walk from every other.
    pub serial: u64,
    /// The side that the walker fell from.
    pub fall: Option<Side>,
    pub cost: i64,
    /// In a search, what the move so far has paid.
    pub paid: Option<i64>,
    /// A number of the walker's own, which outlasts its walk.
    pub mark: i64,
    /// Whether anything reads the trail.
    pub keeps_trail: bool,
    pub trail: Trail,
    pub visits: Visits,
    pub path: Path,
    pub history: Vec<Moment>,
}

/// All that a move of a search changes in a walk.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    pose: Pose,
    steps: u64,
    paid: Option<i64>,
    moments: usize,
}

impl Walk {
    /// A walk that keeps only its path.
    pub(super) fn with_path(start: Pose) -> Walk {
        Walk {
            pose: start,
            start,
            watch: Watch::PATH,
            ..Walk::default()
        }
    }

    /// Begins anew, in a time that does not grow with the map. The walker has yet to
    /// [`Walk::arrive`].
    pub fn restart(&mut self, pose: Pose, watch: Watch, keeps_trail: bool, serial: u64) {
        self.pose = pose;
        self.steps = 0;
        self.watch = watch;
        self.start = pose;
        self.serial = serial;
        self.fall = None;
        self.cost = 0;
        self.paid = None;
        self.keeps_trail = keeps_trail;
        self.trail.clear();
        self.visits.restart();
        self.history.clear();
        if !self.path.strides.is_empty() {
            self.path = Path::default();
        }
    }

    pub fn has_ended(&self) -> bool {
        self.watch.contains(Watch::ENDED)
    }

    pub fn end(&mut self) {
        self.watch.insert(Watch::ENDED);
    }

    pub fn note(&mut self, text: &str) {
        if self.keeps_trail {
            self.trail.text.push_str(text);
        }
    }

    pub fn remember(&mut self, moment: Moment) {
        if self.watch.contains(Watch::HISTORY) {
            self.history.push(moment);
        }
    }

    pub fn face(&mut self, side: Side) {
        self.pose.side = side;
        self.remember(Moment::Turn(side));
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Whoever calls it sees to all that watches the steps.
    pub fn move_to(&mut self, pose: Pose, steps: u64) {
        self.pose = pose;
        self.steps += steps;
    }

    /// As [`Walk::move_to`], for one step that changes only the cell.
    pub fn step_straight_to(&mut self, cell: CellId) {
        self.pose.cell = cell;
        self.steps += 1;
    }

    /// `way` is forward or back.
    #[inline(always)]
    pub fn step(&mut self, ground: &mut Ground, way: Way) -> Step {
        match ground.known_open_step(self.pose) {
            Some(to) if way == Way::Forward => self.enter(ground, way, to),
            _ => self.step_anywhere(ground, way),
        }
    }

    fn step_anywhere(&mut self, ground: &mut Ground, way: Way) -> Step {
        // `back` is `forward` between two flips.
        let from = if way == Way::Back {
            self.pose.flipped()
        } else {
            self.pose
        };
        match ground.step(from) {
            Ok(to) if ground.is_wall(to.cell) => Step::Bumped,
            Ok(to) if way == Way::Back && !ground.terrain().is_one_way(from.cell, from.side) => {
                self.enter(ground, way, to.flipped())
            }
            Ok(to) => self.enter(ground, way, to),
            Err(Crossing::Void) if ground.terrain().is_horizon(from.cell, from.side) => {
                Step::Overflowed
            }
            Err(Crossing::Void) => self.fall_from(from.side),
            Err(_) => Step::Bumped,
        }
    }

    /// Takes up to `most` steps forward that are known to enter a cell, and gives their number.
    /// It takes none if they need more than a letter of the trail.
    pub fn advance(&mut self, ground: &Ground, most: u64) -> u64 {
        if !Watch::LABELS.contains(self.watch) {
            return 0;
        }
        let (mut pose, mut taken) = (self.pose, 0);
        while taken < most
            && let Some(to) = ground.known_open_step(pose)
        {
            if self.watch == Watch::LABELS {
                let Some(letter) = ground.label_number(to.cell).and_then(Label::ascii_char) else {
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

    /// One step to any cell, or to what stands in place of one.
    pub fn jump(&mut self, ground: &Ground, to: Result<CellId, Crossing>) -> Step {
        match to {
            Ok(cell) if !ground.is_wall(cell) => {
                let pose = Pose {
                    mirrored: self.pose.mirrored,
                    ..ground.pose(cell, self.pose.side)
                };
                self.enter(ground, Way::Jump, pose)
            }
            Err(Crossing::Void) => self.fall_from(self.pose.side),
            _ => Step::Bumped,
        }
    }

    fn fall_from(&mut self, side: Side) -> Step {
        self.end();
        self.fall = Some(side);
        Step::Fell
    }

    #[inline(always)]
    pub fn enter(&mut self, ground: &Ground, way: Way, to: Pose) -> Step {
        if self.watch.contains(Watch::PATH) {
            self.path.add(Stride::between(self.pose, way, to));
        }
        self.remember(Moment::Step(way, to));
        self.move_to(to, 1);
        Step::Entered {
            again: self.arrive(ground),
        }
    }

    /// Takes note of the cell underfoot, and says whether it had been visited before.
    pub fn arrive(&mut self, ground: &Ground) -> bool {
        if self.watch.contains(Watch::LABELS) {
            self.trail.text.push_str(&ground.label(self.pose.cell));
        }
        self.watch.contains(Watch::VISITS) && self.visit()
    }

    #[inline(never)]
    pub fn visit(&mut self) -> bool {
        self.visits.enter(self.pose, self.steps)
    }

    /// Takes the steps and turns among `moments`, whatever is in the way by now.
    pub fn retrace(&mut self, ground: &Ground, moments: &[Moment]) {
        for &moment in moments {
            match moment {
                Moment::Turn(side) => self.face(side),
                Moment::Step(way, to) => _ = self.enter(ground, way, to),
                Moment::Skip(steps) => self.move_to(self.pose, steps),
                _ => {}
            }
        }
    }

    /// Puts the walker into a state of a search.
    pub fn assume(&mut self, pose: Pose, steps: u64, cost: i64) {
        self.go_back_to(Checkpoint {
            pose,
            steps,
            paid: None,
            moments: 0,
        });
        self.cost = cost;
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            pose: self.pose,
            steps: self.steps,
            paid: self.paid,
            moments: self.history.len(),
        }
    }

    pub fn go_back_to(&mut self, checkpoint: Checkpoint) {
        self.pose = checkpoint.pose;
        self.steps = checkpoint.steps;
        self.paid = checkpoint.paid;
        self.history.truncate(checkpoint.moments);
        self.watch.remove(Watch::ENDED);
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
