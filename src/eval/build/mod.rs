//! From the values of settings to a world.

mod commands;
mod doubts;
mod map;
mod nodes;
mod seams;
mod shape;

pub(super) use commands::{is_about_walking, selection};
pub(super) use doubts::check_map;
pub(super) use map::Drawing;
pub(super) use seams::Seams;
pub(super) use shape::{label_cells, shape};

use super::runtime::State;
use crate::check::WorldId;
use crate::check::definition::{Item, Setting, Values};
use crate::report::source::Span;
use crate::value::{Epoch, Value};
use crate::walker::Ground;
use crate::world::Board;
use std::cell::RefCell;
use std::rc::Rc;

pub(super) type SharedBoard = Rc<RefCell<Board>>;

/// A setting with its values, each with where it stands.
pub(super) struct Said {
    setting: Setting,
    span: Span,
    owner: WorldId,
    values: Rc<[(Value, Span)]>,
}

impl Said {
    pub fn of(item: &Item) -> Option<Said> {
        let Values::Known(values) = &item.values else {
            return None;
        };
        Some(Said {
            setting: item.setting?,
            span: item.span,
            owner: item.owner,
            values: values.clone(),
        })
    }
}

/// A world whose settings are being gathered. Computed ones may look at the map that is given above
/// them, so it can be laid more than once.
pub(super) struct Draft {
    pub name: Rc<str>,
    pub items: Vec<Item>,
    /// The epoch of the cells that are about, which stay good if the next map has them too.
    pub epoch: Option<Epoch>,
    board: Option<SharedBoard>,
    /// How many of the items have been laid.
    laid: usize,
}

impl Draft {
    pub fn new(name: Rc<str>, epoch: Option<Epoch>) -> Draft {
        Draft {
            name,
            items: Vec::new(),
            epoch,
            board: None,
            laid: 0,
        }
    }

    fn says(items: &[Item], is_wanted: impl Fn(Setting) -> bool) -> bool {
        items.iter().filter_map(|item| item.setting).any(is_wanted)
    }

    /// The board that was laid, unless something has been said since that needs a new one.
    pub fn board_so_far(&self) -> Option<SharedBoard> {
        let (laid, new) = self.items.split_at(self.laid);
        let had_walls = Draft::says(laid, |setting| setting == Setting::Walls);
        let is_outdated = Draft::says(new, |setting| {
            setting.is_early() || had_walls && matches!(setting, Setting::Walls | Setting::Labels)
        });
        if is_outdated {
            None
        } else {
            self.board.clone()
        }
    }

    /// Gives the epoch that the new `ground` can keep from the one `before`.
    pub fn replace_board(
        &mut self,
        board: SharedBoard,
        ground: &Ground,
        before: &State,
    ) -> Option<Epoch> {
        let is_relaid = self.board.replace(board).is_some();
        self.laid = 0;
        let (old, new) = (before.ground.terrain(), ground.terrain());
        let is_alike =
            !old.is_endless() && !new.is_endless() && old.far_corner() == new.far_corner();
        let has_the_cells = if is_relaid {
            old.mapped_numbers() <= new.mapped_numbers()
        } else {
            old.mapped_numbers() == new.mapped_numbers()
        };
        let is_same =
            is_alike && has_the_cells && before.ground.labels().agrees_with(ground.labels());
        self.epoch.filter(|&epoch| is_same && epoch == before.epoch)
    }

    pub fn is_unlaid(&self, kind: Setting) -> bool {
        Draft::says(&self.items[self.laid..], |setting| setting == kind)
    }

    pub fn note_laid(&mut self) {
        self.laid = self.items.len();
    }
}
