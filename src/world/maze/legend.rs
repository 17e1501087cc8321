//! Works out what the glyphs of a maze drawing mean. There is no list of styles: the outer wall
//! shows which glyphs are used for walls and posts.

use super::drawing::{Drawing, TextPos};
use std::collections::BTreeMap;

bitflags::bitflags! {
    /// The directions in which lines leave a glyph.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Arms: u8 {
        const UP = 1;
        const RIGHT = 1 << 1;
        const DOWN = 1 << 2;
        const LEFT = 1 << 3;
        const HORIZONTAL = Self::LEFT.bits() | Self::RIGHT.bits();
        const VERTICAL = Self::UP.bits() | Self::DOWN.bits();
    }
}

/// Each arm, the row and column offset of the position that it points at, and the arm that would
/// meet it there.
pub(super) const ARM_OFFSETS: [(Arms, [isize; 2], Arms); 4] = [
    (Arms::UP, [-1, 0], Arms::DOWN),
    (Arms::RIGHT, [0, 1], Arms::LEFT),
    (Arms::DOWN, [1, 0], Arms::UP),
    (Arms::LEFT, [0, -1], Arms::RIGHT),
];

const DASHES: [&str; 8] = ["-", "_", "=", "~", "–", "—", "－", "＿"];
const DASHED: &str = "┄┅┆┇┈┉┊┋╌╍╎╏";
const BARS: [&str; 3] = ["|", "｜", "¦"];

/// The arms of a box-drawing character. Dashed lines have none, because they more often show a path
/// than a wall.
fn box_arms(glyph: &str) -> Arms {
    match glyph.chars().next().unwrap_or_default() {
        '─' | '━' | '═' | '╼' | '╾' => Arms::HORIZONTAL,
        '│' | '┃' | '║' | '╽' | '╿' => Arms::VERTICAL,
        '┌'..='┏' | '╒'..='╔' | '╭' => Arms::DOWN | Arms::RIGHT,
        '┐'..='┓' | '╕'..='╗' | '╮' => Arms::DOWN | Arms::LEFT,
        '└'..='┗' | '╘'..='╚' | '╰' => Arms::UP | Arms::RIGHT,
        '┘'..='┛' | '╛'..='╝' | '╯' => Arms::UP | Arms::LEFT,
        '├'..='┣' | '╞'..='╠' => Arms::VERTICAL | Arms::RIGHT,
        '┤'..='┫' | '╡'..='╣' => Arms::VERTICAL | Arms::LEFT,
        '┬'..='┳' | '╤'..='╦' => Arms::HORIZONTAL | Arms::DOWN,
        '┴'..='┻' | '╧'..='╩' => Arms::HORIZONTAL | Arms::UP,
        '┼'..='╋' | '╪'..='╬' => Arms::all(),
        '╵' | '╹' => Arms::UP,
        '╶' | '╺' => Arms::RIGHT,
        '╷' | '╻' => Arms::DOWN,
        '╴' | '╸' => Arms::LEFT,
        _ => Arms::empty(),
    }
}

/// The most common preferred glyph, or else the most common of the others, with its count.
fn most_common<'d>(
    glyphs: impl Iterator<Item = &'d str>,
    is_preferred: impl Fn(&str) -> bool,
) -> (&'d str, usize) {
    let mut counts = BTreeMap::new();
    glyphs.for_each(|glyph| *counts.entry(glyph).or_insert(0) += 1);
    let counts = counts.into_iter();
    let usual = counts.max_by_key(|&(glyph, count)| (is_preferred(glyph), count));
    usual.unwrap_or_default()
}

pub(super) struct Legend<'s, 'd> {
    pub drawing: &'s Drawing<'d>,
    /// The first glyph of the top row.
    corner: &'d str,
    /// The glyphs of the horizontal and vertical outer walls. Either may be empty.
    horizontal: &'d str,
    vertical: &'d str,
    /// Whether the last row starts and ends with the corner glyph, and so is a row of posts.
    has_bottom_posts: bool,
    is_double: bool,
    /// Whether a path is drawn in dashed lines. Rounded corners are then its turns, not walls.
    has_dashed_path: bool,
}

impl<'s, 'd> Legend<'s, 'd> {
    pub fn of(drawing: &'s Drawing<'d>) -> Legend<'s, 'd> {
        let top: Vec<TextPos> = drawing.drawn_in(0).collect();
        let corner = top.first().map_or("", |&square| drawing.glyph(square));
        let is_dash = |glyph: &str| DASHES.contains(&glyph) || box_arms(glyph) == Arms::HORIZONTAL;
        let glyphs = top.iter().map(|&square| drawing.glyph(square));
        let glyphs =
            glyphs.filter(|&glyph| is_dash(glyph) || glyph != corner && box_arms(glyph).is_empty());
        let horizontal = match most_common(glyphs, is_dash) {
            (glyph, count) if is_dash(glyph) || count * 3 >= top.len() => glyph,
            _ => "",
        };
        let mut bottom = drawing
            .drawn_in(drawing.height() - 1)
            .map(|it| drawing.glyph(it));
        let bottom_ends = [bottom.next(), bottom.next_back()];
        let mut legend = Legend {
            drawing,
            corner,
            horizontal,
            vertical: "",
            has_bottom_posts: corner != horizontal && bottom_ends == [Some(corner); 2],
            has_dashed_path: false,
            is_double: drawing.has_any_of("╔╗╚╝"),
        };

        let has_level = |row| {
            drawing
                .drawn_in(row)
                .any(|it| drawing.glyph(it) == horizontal)
        };
        let has_cells =
            |&row: &usize| legend.has_underscores() || legend.is_box_drawing() || !has_level(row);
        let rows = (1..drawing.height()).filter(has_cells);
        let is_in_outer_wall = |square: &TextPos| {
            top.first().is_some_and(|first| square.col <= first.col)
                || top.last().is_some_and(|last| square.col >= last.col)
        };
        let outer_wall = rows.flat_map(|row| drawing.drawn_in(row).filter(is_in_outer_wall));
        let glyphs = outer_wall.map(|square| drawing.glyph(square));
        let is_bar = |glyph: &str| BARS.contains(&glyph) || box_arms(glyph) == Arms::VERTICAL;
        // The corner glyph also draws walls only if it continues below the top row.
        let is_corner_a_wall = top
            .iter()
            .any(|it| drawing.glyph(it.shifted(1, 0)) == corner);
        let may_be_bar = |&glyph: &&str| {
            is_bar(glyph)
                || glyph != horizontal
                    && (glyph != corner || is_corner_a_wall)
                    && box_arms(glyph).is_empty()
        };
        legend.vertical = most_common(glyphs.filter(may_be_bar), is_bar).0;
        let is_dashed =
            |square| DASHED.contains(drawing.glyph(square)) && legend.is_non_line(square);
        legend.has_dashed_path = drawing.has_any_of(DASHED) && drawing.all_drawn().any(is_dashed);
        legend
    }

    /// Whether horizontal walls share a row with the cells above them.
    pub fn has_underscores(&self) -> bool {
        ["_", "＿"].contains(&self.horizontal) && !self.has_bottom_posts
    }

    /// Whether the glyphs themselves show which walls meet in them.
    pub fn is_box_drawing(&self) -> bool {
        !box_arms(self.corner).is_empty()
    }

    /// Whether the outer walls meet without posts.
    pub fn lacks_corners(&self) -> bool {
        self.corner == self.horizontal
    }

    pub fn arms(&self, square: TextPos) -> Arms {
        let is_digit = |glyph: &str| glyph.starts_with(|c: char| c.is_ascii_digit());
        match self.drawing.glyph(square) {
            "" => Arms::empty(),
            // Double lines have no end caps, so these characters are used instead.
            "╨" if self.is_double => Arms::UP,
            "╞" if self.is_double => Arms::RIGHT,
            "╥" if self.is_double => Arms::DOWN,
            "╡" if self.is_double => Arms::LEFT,
            "╭" | "╮" | "╯" | "╰" if self.has_dashed_path => Arms::empty(),
            glyph if !box_arms(glyph).is_empty() => box_arms(glyph),
            "-" if is_digit(self.drawing.glyph(square.shifted(0, 1))) => Arms::empty(),
            "-" if box_arms(self.horizontal).is_empty() && !self.has_underscores() => {
                Arms::HORIZONTAL
            }
            glyph if glyph == self.horizontal => Arms::HORIZONTAL,
            // If one glyph draws both posts and vertical walls, their rows alternate.
            glyph
                if glyph == self.corner
                    && self.has_bottom_posts
                    && !self.horizontal.is_empty()
                    && square.row.is_multiple_of(2)
                    && !BARS.contains(&glyph) =>
            {
                Arms::empty()
            }
            glyph if glyph == self.vertical || BARS.contains(&glyph) => Arms::VERTICAL,
            _ => Arms::empty(),
        }
    }

    /// Whether something other than a line is drawn here.
    pub fn is_non_line(&self, square: TextPos) -> bool {
        self.drawing.is_drawn(square) && self.arms(square).is_empty()
    }

    /// Whether the glyph here is the same as the top left corner.
    pub fn is_like_corner(&self, square: TextPos) -> bool {
        self.drawing.glyph(square) == self.corner
    }

    /// Whether this is a post: a glyph such as `+`, where a wall can end.
    pub fn is_post(&self, square: TextPos) -> bool {
        let glyph = self.drawing.glyph(square);
        if self.is_box_drawing() || !self.is_non_line(square) {
            return false;
        }
        if self.has_underscores() {
            return [".", ",", self.corner].contains(&glyph);
        }
        // Posts line up with those in the top row. A title or a row of solid blocks has none.
        let top = TextPos { row: 0, ..square };
        let stands_alone = || {
            [-1, 1]
                .iter()
                .all(|&by| !self.drawing.is_drawn(top.shifted(0, by)))
        };
        let is_like_corner = self.is_like_corner(square)
            && self.is_like_corner(top)
            && (!self.horizontal.is_empty() || stands_alone());
        let is_letter = glyph != self.corner && glyph.starts_with(char::is_alphanumeric);
        let is_reached = |&(_, [down, right], back): &(Arms, [isize; 2], Arms)| {
            self.arms(square.shifted(down, right)).contains(back)
        };
        is_like_corner || !is_letter && ARM_OFFSETS.iter().any(is_reached)
    }

    /// Whether this looks like part of a wall in the direction `along`.
    pub fn looks_like_wall(&self, square: TextPos, along: Arms) -> bool {
        self.arms(square).intersects(along)
            || along == Arms::HORIZONTAL && DASHES.contains(&self.drawing.glyph(square))
    }
}
