//! A walk played again from its history.

use crate::eval::State;
use crate::eval::walk::{Moment, Walk};

pub(crate) struct Replay<'s> {
    state: State,
    last: &'s State,
    moments: &'s [Moment],
    moves_left: usize,
}

fn is_move(moment: &Moment) -> bool {
    matches!(moment, Moment::Turn(_) | Moment::Step(..))
}

impl<'s> Replay<'s> {
    /// Goes back to the start of the walk that ends in `last`.
    pub fn new(last: &'s State) -> Replay<'s> {
        let (moments, start) = (&last.walk.history[..], last.walk.start);
        let mut state = State { walk: Walk { pose: start, start, ..Walk::default() }, ..last.clone() };
        for moment in moments.iter().rev() {
            match *moment {
                Moment::Mark { cell, old, .. } => state.marks.set(cell, old),
                Moment::Wall(cell) => state.walls.toggle(cell),
                Moment::Turn(_) | Moment::Step(..) => {}
            }
        }
        // One more for the end, with its fall and the last marks.
        Replay { state, last, moments, moves_left: moments.iter().filter(|moment| is_move(moment)).count() + 1 }
    }

    pub fn state(&self) -> &State {
        if self.moves_left == 0 { self.last } else { &self.state }
    }

    pub fn moves_left(&self) -> usize {
        self.moves_left
    }

    pub fn advance(&mut self, mut moves: usize) {
        self.moves_left = self.moves_left.saturating_sub(moves);
        while moves > 0
            && let Some(moment) = self.moments.split_off_first()
        {
            let State { walk, marks, walls, .. } = &mut self.state;
            match *moment {
                Moment::Turn(pose) => walk.pose = pose,
                Moment::Step(stride, pose) => {
                    walk.path.add(stride);
                    (walk.pose, walk.steps) = (pose, walk.steps + 1);
                }
                Moment::Mark { cell, new, .. } => marks.set(cell, new),
                Moment::Wall(cell) => walls.toggle(cell),
            }
            moves -= usize::from(is_move(moment));
        }
    }
}
