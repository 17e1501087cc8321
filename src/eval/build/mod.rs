//! Builds a world from its settings.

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
