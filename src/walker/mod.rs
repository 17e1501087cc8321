//! Walkers, the mutable map that they walk on, and searches.
//!
//! This layer knows nothing about the language: a step reports whether it entered a cell, bumped or
//! fell, and the VM then runs the world's rules.

mod cell_lists;
mod cell_map;
mod geometry;
mod history;
mod label_index;
mod map_state;
mod marks;
mod naming;
mod pages;
mod path;
mod pose;
mod ray;
mod scene;
mod search;
mod trail;
mod translation;
mod visits;
mod walk;

pub(crate) use geometry::StepResult;
pub(crate) use history::HistoryEvent;
pub(crate) use map_state::{MapSnapshot, MapState};
pub(crate) use path::{MAX_EXACT_STEPS, Path, PathSegment, SegmentKind};
pub(crate) use pose::{Pose, StepKind};
pub(crate) use ray::{Ray, RayDirection};
pub(crate) use scene::{Scene, SearchView};
pub(crate) use search::{
    BreadthFirst, Dijkstra, FoundMove, MissingCommand, PathCountError, Search, SearchOutputs,
    State, path_to_route,
};
pub(crate) use trail::Trail;
pub(crate) use translation::{Translation, is_infinite_line};
pub(crate) use walk::{Checkpoint, StepOutcome, TooManySteps, Tracking, Walk, WalkSnapshot};
