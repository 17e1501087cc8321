//! Builds a world from its settings.

mod commands;
mod construction;
mod doubts;
mod map;
mod maze;
mod nodes;
mod said;
mod seams;
mod shape;
mod walled;

pub(super) use construction::{SettingRunner, world};
