//! Walkers, and the ground that they walk on. This layer knows nothing of the language: a step says
//! whether it entered, bumped or fell, and whoever asked for it runs the rules.

mod cell_map;
mod drift;
mod finding;
mod geometry;
mod ground;
mod history;
mod links;
mod listing;
mod marks;
mod naming;
mod pages;
mod pose;
mod ray;
mod scene;
mod search;
mod standing;
mod trail;
mod visits;
mod walk;
mod written;

pub(crate) use drift::{Drift, is_endless_line};
pub(crate) use ground::Ground;
pub(crate) use history::{Moment, Path, Replay, Stride};
pub(crate) use pose::{Pose, Way};
pub(crate) use ray::{Course, Ray};
pub(crate) use scene::{Reached, Scene};
pub(crate) use search::{Dijkstra, Flood, Keep, Search, State, Unsayable, WaysFlaw, describe_way};
pub(crate) use standing::{Standing, TooManySteps};
pub(crate) use trail::Trail;
pub(crate) use walk::{Checkpoint, Step, Walk, Watch};
pub(crate) use written::WrittenCells;
