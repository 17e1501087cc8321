//! Draws a `Scene`: as text for a terminal, or as vector figures for SVG and the playground. This
//! layer knows nothing about the language.

mod frames;
mod layout;
pub(crate) mod problem;
mod text;
mod vector;
mod view;

pub(crate) use frames::{Frames, LEAD_IN_SECONDS, MAX_PLAY_SECONDS, WalkProgress};
pub(crate) use layout::{DiscPosition, Vec2};
pub(crate) use text::{Framing, text};
pub(crate) use vector::{
    Viewport, ViewportPicture, WorldLayout, animated_svg, check_svg_name, svg,
};
pub(crate) use view::describe_pose;

/// The space available for a text picture.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    pub columns: usize,
    pub lines: usize,
    pub colour: bool,
}

impl Screen {
    /// A picture never uses more than this, whatever size the screen reports, so that its cost is
    /// bounded.
    const MAX_COLUMNS: usize = 400;
    const MAX_LINES: usize = 200;

    /// The size for output that is not a terminal.
    pub const PLAIN: Screen = Screen {
        columns: 120,
        lines: 62,
        colour: false,
    };
}
