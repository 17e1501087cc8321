//! Pictures of a scene: in characters, as SVG, and for a window.

mod illustration;
mod layout;
mod text;
mod view;

pub(crate) use illustration::{Atlas, Viewport, svg};
pub(crate) use layout::{DiscPosition, Spot};
pub(crate) use text::{Shot, text};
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
    const MOST_COLUMNS: usize = 400;
    const MOST_LINES: usize = 200;

    /// For output that is no terminal.
    pub const PLAIN: Screen = Screen {
        columns: 120,
        lines: 62,
        colour: false,
        is_terminal: false,
    };
}
