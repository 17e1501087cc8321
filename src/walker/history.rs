//! What a walk keeps for pictures and searches: its path, and its moments in order.

use super::{Ground, Pose, Scene, Walk, Way};
use crate::route::Command;
use crate::world::{CellId, Side, SideOf};
use rustc_hash::FxHashSet;
use std::mem::discriminant;

/// A change of the ground holds the bits that it flipped, so that changes can be undone in any
/// order.
#[derive(Clone, Copy)]
pub(crate) enum Moment {
    Turn(Side),
    Step(Way, Pose),
    Mark(CellId, i64),
    Label(CellId, u32),
    Wall(CellId),
    /// Rounds that only repeat earlier ones, with their steps.
    Skip(u64),
    /// Up to the matching [`Moment::Done`], all is the doing of this key, or else of a rule.
    Begun(Option<Command>),
    Done,
}

/// One step: the side left by, and the side entered by.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub from: SideOf,
    pub to: SideOf,
    /// It crossed neither side.
    pub is_jump: bool,
}

impl Stride {
    pub(super) fn between(from: Pose, way: Way, to: Pose) -> Stride {
        let (from, to) = if way == Way::Back {
            (from.flipped(), to)
        } else {
            (from, to.flipped())
        };
        Stride {
            from: (from.cell, from.side),
            to: (to.cell, to.side),
            is_jump: way == Way::Jump,
        }
    }
}

/// The strides of a walk, each once, in order.
#[derive(Clone, Default)]
pub(crate) struct Path {
    pub strides: Vec<Stride>,
    crossed: FxHashSet<SideOf>,
    jumps: FxHashSet<(CellId, CellId)>,
    landings: FxHashSet<CellId>,
}

impl Path {
    pub fn add(&mut self, stride: Stride) {
        let is_new = if stride.is_jump {
            self.landings.insert(stride.to.0);
            self.jumps.insert((stride.from.0, stride.to.0))
        } else {
            // Across a side that does not lead back, either end may have been met alone.
            self.crossed.insert(stride.from) | self.crossed.insert(stride.to)
        };
        if is_new {
            self.strides.push(stride);
        }
    }

    pub fn crosses(&self, side: SideOf) -> bool {
        self.crossed.contains(&side)
    }

    pub fn lands_on(&self, cell: CellId) -> bool {
        self.landings.contains(&cell)
    }

    pub(super) fn bytes(&self) -> usize {
        let sets = self.crossed.capacity() + self.jumps.capacity() + self.landings.capacity();
        size_of_val(&self.strides[..]) + sets * size_of::<SideOf>()
    }
}

impl Moment {
    /// The cell that it leaves otherwise than it was.
    fn changed_cell(self) -> Option<CellId> {
        match self {
            Moment::Mark(_, 0) | Moment::Label(_, 0) => None,
            Moment::Mark(cell, _) | Moment::Label(cell, _) | Moment::Wall(cell) => Some(cell),
            Moment::Turn(_)
            | Moment::Step(..)
            | Moment::Skip(_)
            | Moment::Begun(_)
            | Moment::Done => None,
        }
    }
}

/// Cuts off one beat of a replay. It ends with a move, or before a change that is not of one piece with
/// those so far: one of another cell, or a second of the same sort.
fn next_beat<'m>(moments: &mut &'m [Moment]) -> Option<&'m [Moment]> {
    let mut changes: Vec<Moment> = Vec::new();
    let mut length = 0;
    for &moment in *moments {
        if moment.changed_cell().is_some() {
            let is_apart = |earlier: &Moment| {
                earlier.changed_cell() != moment.changed_cell()
                    || discriminant(earlier) == discriminant(&moment)
            };
            if changes.iter().any(is_apart) {
                break;
            }
            changes.push(moment);
        }
        length += 1;
        if let Moment::Turn(_) | Moment::Step(..) | Moment::Skip(_) = moment {
            break;
        }
    }
    moments.split_off(..length).filter(|beat| !beat.is_empty())
}

/// A scene played again from its start: first the search spreads, and then all walkers move
/// together.
pub(crate) struct Replay<'s> {
    last: &'s Scene<'s>,
    ground: Ground,
    walks: Vec<(Walk, &'s [Moment])>,
    spread: usize,
    beats_left: usize,
}

impl<'s> Replay<'s> {
    pub fn new(last: &'s Scene<'s>) -> Replay<'s> {
        let mut ground = last.ground.clone();
        let mut walks = Vec::new();
        for walk in last.walks() {
            walk.history.iter().for_each(|&moment| ground.flip(moment));
            walks.push((Walk::with_path(walk.start), &walk.history[..]));
        }
        let beats = |mut moments| std::iter::from_fn(|| next_beat(&mut moments)).count();
        let beats = walks.iter().map(|&(_, moments)| beats(moments)).max();
        // One more for the end, with its fall.
        Replay {
            last,
            ground,
            walks,
            spread: 0,
            beats_left: beats.unwrap_or(0) + 1,
        }
    }

    pub fn scene(&self) -> Scene<'_> {
        if self.beats_left == 0 {
            return self.last.clone();
        }
        let others = self.walks[1..].iter().map(|(walk, _)| walk).collect();
        Scene {
            ground: &self.ground,
            walk: &self.walks[0].0,
            others,
            spread: self.spread,
            ..*self.last
        }
    }

    /// How many cells the search has yet to reach.
    pub fn cells_left(&self) -> usize {
        self.last.spread - self.spread
    }

    pub fn beats_left(&self) -> usize {
        self.beats_left
    }

    pub fn spread(&mut self, cells: usize) {
        self.spread += cells.min(self.cells_left());
    }

    pub fn advance(&mut self, beats: usize) {
        self.beats_left = self.beats_left.saturating_sub(beats);
        for (walk, moments) in &mut self.walks {
            for beat in std::iter::from_fn(|| next_beat(moments)).take(beats) {
                walk.retrace(&self.ground, beat);
                beat.iter().for_each(|&moment| self.ground.flip(moment));
            }
        }
    }
}
