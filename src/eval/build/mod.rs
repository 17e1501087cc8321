//! Builds a world from its settings.

mod commands;
mod construction;
mod map;
mod maze;
mod misread;
mod nodes;
mod said;
mod seams;
mod shape;

pub(super) use construction::{SettingRunner, world};
