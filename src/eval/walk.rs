//! One walker's run and the facts that it gathers.

use super::pose::Pose;
use super::text::Text;
use crate::world::{CellId, Side, SideOf};
use rustc_hash::FxHashSet;

bitflags::bitflags! {
    /// The reasons why an action needs more than a change of pose. Mostly there are none.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Watch: u8 {
        const ENDED = 1;
        const LABELS = 2;
        const VISITS = 4;
        const RULES = 8;
        const PATH = 16;
        const HISTORY = 32;
        const TRACE = 64;
        const PROBE = 128;
    }
}

#[derive(Clone, Default)]
pub(crate) struct Walk {
    pub pose: Pose,
    pub start: Pose,
    pub steps: u64,
    pub watch: Watch,
    /// The side that the walker fell from.
    pub fall: Option<Side>,
    pub trail: Trail,
    pub visits: Visits,
    pub path: Path,
    pub history: Vec<Moment>,
}

/// What an animation replays.
#[derive(Clone, Copy)]
pub(crate) enum Moment {
    Turn(Pose),
    Step(Stride, Pose),
    Mark { cell: CellId, old: i64, new: i64 },
    Wall(CellId),
}

impl Walk {
    /// Takes a time that does not grow with the map.
    pub(super) fn restart(&mut self, pose: Pose, watch: Watch, keeps_trail: bool) {
        (self.pose, self.start, self.steps, self.watch, self.fall) = (pose, pose, 0, watch, None);
        self.trail = Trail { kept: keeps_trail, earlier: None, recent: std::mem::take(&mut self.trail.recent) };
        self.trail.recent.clear();
        self.visits.restart();
        if !(self.path.strides.is_empty() && self.history.is_empty()) {
            self.path = Path::default();
            self.history.clear();
        }
    }

    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        self.watch.contains(Watch::ENDED)
    }

    pub(super) fn set_traced(&mut self, traced: bool) {
        self.watch.set(Watch::TRACE, traced);
    }

    pub(super) fn bytes(&self) -> usize {
        let path = size_of_val(&self.path.strides[..]) + self.path.crossed.capacity() * size_of::<SideOf>();
        let visits = size_of_val(&self.visits.by_cell[..]) + self.visits.wide.capacity() * size_of::<SideOf>();
        self.trail.recent.len() + visits + path + size_of_val(&self.history[..])
    }
}

/// In two parts, so that both adding to it and reading it are cheap.
#[derive(Clone, Default)]
pub(crate) struct Trail {
    /// Whether anything reads it.
    kept: bool,
    earlier: Option<Text>,
    recent: String,
}

impl Trail {
    #[inline]
    pub(super) fn push(&mut self, text: &str) {
        if self.kept {
            self.recent.push_str(text);
        }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.kept
    }

    /// How many bytes [`Trail::read`] must copy.
    pub(super) fn unread_bytes(&self) -> usize {
        self.earlier.as_ref().filter(|_| !self.recent.is_empty()).map_or(0, Text::shared_bytes)
    }

    pub(super) fn len(&self) -> usize {
        self.earlier.as_ref().map_or(0, |text| text.as_str().len()) + self.recent.len()
    }

    pub(super) fn read(&mut self) -> Text {
        let recent = std::mem::take(&mut self.recent);
        match &mut self.earlier {
            Some(text) if recent.is_empty() => text.clone(),
            Some(text) => {
                text.push(&recent);
                text.clone()
            }
            None => self.earlier.insert(Text::new(recent)).clone(),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    walk: u32,
    /// A bit for each side that the walker faced on entering.
    facings: u32,
    first: u64,
}

/// Entries are stamped with the number of their walk, so a fresh walk need not clear them.
#[derive(Clone, Default)]
pub(crate) struct Visits {
    by_cell: Vec<Visit>,
    /// The facings that have no bit.
    wide: FxHashSet<SideOf>,
    walk: u32,
    pub distinct: u64,
    pub revisited: bool,
    pub looped: bool,
}

impl Visits {
    fn restart(&mut self) {
        let by_cell = std::mem::take(&mut self.by_cell);
        *self = match self.walk.checked_add(1) {
            Some(walk) => Visits { by_cell, walk, ..Visits::default() },
            None => Visits { walk: 1, ..Visits::default() },
        };
    }

    /// Says whether the cell had been visited before.
    #[inline]
    pub(super) fn enter(&mut self, Pose { cell, side, .. }: Pose, step: u64) -> bool {
        if cell.index() >= self.by_cell.len() {
            self.by_cell.resize(cell.index() + 256, Visit::default());
        }
        let visit = &mut self.by_cell[cell.index()];
        let again = visit.walk == self.walk;
        if !again {
            *visit = Visit { walk: self.walk, facings: 0, first: step };
            self.distinct += 1;
        }
        self.revisited |= again;
        match 1_u32.checked_shl(side.0) {
            Some(bit) => {
                self.looped |= visit.facings & bit != 0;
                visit.facings |= bit;
            }
            None => self.looped |= !self.wide.insert((cell, side)),
        }
        again
    }

    /// The step of the first visit.
    #[inline]
    pub fn first(&self, cell: CellId) -> Option<u64> {
        self.by_cell.get(cell.index()).filter(|visit| visit.walk == self.walk).map(|visit| visit.first)
    }
}

/// One step: the side left by, and the side entered by.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub from: SideOf,
    pub to: SideOf,
}

/// The seams that the walker has crossed, each once, in order.
#[derive(Clone, Default)]
pub(crate) struct Path {
    pub strides: Vec<Stride>,
    crossed: FxHashSet<SideOf>,
}

impl Path {
    pub fn add(&mut self, stride: Stride) {
        if self.crossed.insert(stride.from) {
            self.crossed.insert(stride.to);
            self.strides.push(stride);
        }
    }

    pub fn crosses(&self, side: SideOf) -> bool {
        self.crossed.contains(&side)
    }
}
