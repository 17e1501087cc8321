//! A ground that can be wound back and forth through the changes of its cells.

use crate::walker::MapState;
use crate::world::{CellId, Label};

/// All that a script can assign of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Writing {
    label: Label,
    mark: i64,
    is_wall: bool,
}

#[derive(Clone, Copy)]
struct Rewrite {
    moment: usize,
    cell: CellId,
    before: Writing,
    after: Writing,
}

pub(super) struct CellHistory {
    pub ground: MapState,
    rewrites: Vec<Rewrite>,
    /// How many of them the ground shows.
    applied: usize,
    label_bytes: usize,
}

fn writing(ground: &MapState, cell: CellId, label: Label) -> Writing {
    Writing {
        label,
        mark: ground.mark(cell),
        is_wall: ground.is_wall(cell),
    }
}

impl CellHistory {
    pub fn new(ground: MapState) -> CellHistory {
        CellHistory {
            ground,
            rewrites: Vec::new(),
            applied: 0,
            label_bytes: 0,
        }
    }

    /// Takes over `cell` as it is on the `real` ground, and says whether it has a new label.
    pub fn record(&mut self, moment: usize, cell: CellId, real: &MapState) -> bool {
        self.wind_to(moment);
        let old = self.ground.label_id(cell).unwrap_or(Label::NONE);
        let new = self.ground.intern(&real.label(cell));
        let (before, after) = (writing(&self.ground, cell, old), writing(real, cell, new));
        if before != after {
            self.rewrites.push(Rewrite {
                moment,
                cell,
                before,
                after,
            });
        }
        if old != new {
            self.label_bytes += real.label(cell).len();
        }
        old != new
    }

    pub fn wind_to(&mut self, moment: usize) {
        let wanted = self
            .rewrites
            .partition_point(|rewrite| rewrite.moment <= moment);
        while self.applied < wanted {
            let Rewrite { cell, after, .. } = self.rewrites[self.applied];
            self.write(cell, after);
            self.applied += 1;
        }
        while self.applied > wanted {
            self.applied -= 1;
            let Rewrite { cell, before, .. } = self.rewrites[self.applied];
            self.write(cell, before);
        }
    }

    fn write(&mut self, cell: CellId, writing: Writing) {
        if self.ground.label_id(cell) != Some(writing.label) {
            self.ground.relabel(cell, writing.label);
        }
        if self.ground.is_wall(cell) != writing.is_wall {
            self.ground.toggle_wall(cell);
        }
        self.ground.set_mark(cell, writing.mark);
    }

    pub fn rewritten(&self) -> impl Iterator<Item = CellId> {
        self.rewrites.iter().map(|rewrite| rewrite.cell)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rewrites[..]) + self.label_bytes
    }
}
