//! Pictures of a scene: in characters, as SVG, and for a window.

mod layout;
mod text;
mod vector;
mod view;

pub(crate) use layout::{DiscPosition, Vec2};
pub(crate) use text::{Framing, text};
pub(crate) use vector::{Viewport, WorldLayout, svg};
pub(crate) use view::describe_pose;

/// The room for a picture in characters.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    pub columns: usize,
    pub lines: usize,
    pub colour: bool,
    pub is_terminal: bool,
}

impl Screen {
    /// However large a screen claims to be, a picture takes no more, so that its cost is bounded.
    const MAX_COLUMNS: usize = 400;
    const MAX_LINES: usize = 200;

    /// For output that is no terminal.
    pub const PLAIN: Screen = Screen {
        columns: 120,
        lines: 62,
        colour: false,
        is_terminal: false,
    };
}
