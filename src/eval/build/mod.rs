//! Builds a world from its evaluated settings. The VM calls `world` when a script selects one, and
//! the shapes themselves come from the `world` layer.

mod ambiguity;
mod commands;
mod construction;
mod map;
mod maze;
mod nodes;
mod seams;
mod setting;
mod shape;

pub(super) use construction::{SettingRunner, world};
