//! Builds a world from its settings.

mod commands;
mod construction;
mod doubts;
mod map;
mod nodes;
mod said;
mod seams;
mod shape;

pub(super) use construction::{SettingRunner, world};
