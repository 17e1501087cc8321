//! What the signs of a drawing stand for. The rim shows which ones it draws its walls with.

use super::paper::{Paper, Square};
use std::collections::BTreeMap;

bitflags::bitflags! {
    /// The ways in which lines leave a sign.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(super) struct Arms: u8 {
        const UP = 1;
        const RIGHT = 1 << 1;
        const DOWN = 1 << 2;
        const LEFT = 1 << 3;
        const LEVEL = Self::LEFT.bits() | Self::RIGHT.bits();
        const UPRIGHT = Self::UP.bits() | Self::DOWN.bits();
    }
}

/// Each arm, with the rows and columns to the square that it points at, and the arm that meets it.
pub(super) const REACHES: [(Arms, [isize; 2], Arms); 4] = [
    (Arms::UP, [-1, 0], Arms::DOWN),
    (Arms::RIGHT, [0, 1], Arms::LEFT),
    (Arms::DOWN, [1, 0], Arms::UP),
    (Arms::LEFT, [0, -1], Arms::RIGHT),
];

const DASHES: [&str; 8] = ["-", "_", "=", "~", "–", "—", "－", "＿"];
const DASHED: &str = "┄┅┆┇┈┉┊┋╌╍╎╏";
const BARS: [&str; 3] = ["|", "｜", "¦"];

/// Dashed lines have none, since they more often draw a way than a wall.
fn box_arms(sign: &str) -> Arms {
    match sign.chars().next().unwrap_or_default() {
        '─' | '━' | '═' | '╼' | '╾' => Arms::LEVEL,
        '│' | '┃' | '║' | '╽' | '╿' => Arms::UPRIGHT,
        '┌'..='┏' | '╒'..='╔' | '╭' => Arms::DOWN | Arms::RIGHT,
        '┐'..='┓' | '╕'..='╗' | '╮' => Arms::DOWN | Arms::LEFT,
        '└'..='┗' | '╘'..='╚' | '╰' => Arms::UP | Arms::RIGHT,
        '┘'..='┛' | '╛'..='╝' | '╯' => Arms::UP | Arms::LEFT,
        '├'..='┣' | '╞'..='╠' => Arms::UPRIGHT | Arms::RIGHT,
        '┤'..='┫' | '╡'..='╣' => Arms::UPRIGHT | Arms::LEFT,
        '┬'..='┳' | '╤'..='╦' => Arms::LEVEL | Arms::DOWN,
        '┴'..='┻' | '╧'..='╩' => Arms::LEVEL | Arms::UP,
        '┼'..='╋' | '╪'..='╬' => Arms::all(),
        '╵' | '╹' => Arms::UP,
        '╶' | '╺' => Arms::RIGHT,
        '╷' | '╻' => Arms::DOWN,
        '╴' | '╸' => Arms::LEFT,
        _ => Arms::empty(),
    }
}

/// The commonest of the `signs` that are `preferred`, or else of the others.
fn usual<'d>(
    signs: impl Iterator<Item = &'d str>,
    is_preferred: impl Fn(&str) -> bool,
) -> (&'d str, usize) {
    let mut counts = BTreeMap::new();
    signs.for_each(|sign| *counts.entry(sign).or_insert(0) += 1);
    let counts = counts.into_iter();
    let usual = counts.max_by_key(|&(sign, count)| (is_preferred(sign), count));
    usual.unwrap_or_default()
}

pub(super) struct Legend<'s, 'd> {
    pub paper: &'s Paper<'d>,
    /// The first sign of the top row.
    corner: &'d str,
    /// The signs of the level and the upright walls of the rim. Either may be empty.
    level: &'d str,
    upright: &'d str,
    /// The last row begins and ends with the sign of the corner, so it is a row of posts.
    has_bottom_posts: bool,
    is_double: bool,
    /// A way is drawn in dashed lines, so the round corners are its turns.
    has_dashed_way: bool,
}

impl<'s, 'd> Legend<'s, 'd> {
    pub fn of(paper: &'s Paper<'d>) -> Legend<'s, 'd> {
        let top: Vec<Square> = paper.drawn_in(0).collect();
        let corner = top.first().map_or("", |&square| paper.sign(square));
        let is_dash = |sign: &str| DASHES.contains(&sign) || box_arms(sign) == Arms::LEVEL;
        let signs = top.iter().map(|&square| paper.sign(square));
        let signs =
            signs.filter(|&sign| is_dash(sign) || sign != corner && box_arms(sign).is_empty());
        let level = match usual(signs, is_dash) {
            (sign, count) if is_dash(sign) || count * 3 >= top.len() => sign,
            _ => "",
        };
        let mut bottom = paper.drawn_in(paper.height() - 1).map(|it| paper.sign(it));
        let bottom_ends = [bottom.next(), bottom.next_back()];
        let mut legend = Legend {
            paper,
            corner,
            level,
            upright: "",
            has_bottom_posts: corner != level && bottom_ends == [Some(corner); 2],
            has_dashed_way: false,
            is_double: paper.has_any_of("╔╗╚╝"),
        };

        let has_level = |row| paper.drawn_in(row).any(|it| paper.sign(it) == level);
        let has_cells =
            |&row: &usize| legend.has_underscores() || legend.is_box_drawing() || !has_level(row);
        let rows = (1..paper.height()).filter(has_cells);
        let is_at_rim = |square: &Square| {
            top.first().is_some_and(|first| square.col <= first.col)
                || top.last().is_some_and(|last| square.col >= last.col)
        };
        let rim = rows.flat_map(|row| paper.drawn_in(row).filter(is_at_rim));
        let signs = rim.map(|square| paper.sign(square));
        let is_bar = |sign: &str| BARS.contains(&sign) || box_arms(sign) == Arms::UPRIGHT;
        // The sign of the corner draws walls too only if it goes on below the top row.
        let is_corner_a_wall = top.iter().any(|it| paper.sign(it.shifted(1, 0)) == corner);
        let may_be_bar = |&sign: &&str| {
            is_bar(sign)
                || sign != level
                    && (sign != corner || is_corner_a_wall)
                    && box_arms(sign).is_empty()
        };
        legend.upright = usual(signs.filter(may_be_bar), is_bar).0;
        let is_dashed = |square| DASHED.contains(paper.sign(square)) && legend.is_armless(square);
        legend.has_dashed_way = paper.has_any_of(DASHED) && paper.all_drawn().any(is_dashed);
        legend
    }

    /// Whether a level wall stands in the same row as the cells above it.
    pub fn has_underscores(&self) -> bool {
        ["_", "＿"].contains(&self.level) && !self.has_bottom_posts
    }

    /// Whether the signs themselves show which walls meet in them.
    pub fn is_box_drawing(&self) -> bool {
        !box_arms(self.corner).is_empty()
    }

    /// Whether the walls of the rim run into each other with no post.
    pub fn lacks_corners(&self) -> bool {
        self.corner == self.level
    }

    pub fn arms(&self, square: Square) -> Arms {
        let is_digit = |sign: &str| sign.starts_with(|c: char| c.is_ascii_digit());
        match self.paper.sign(square) {
            "" => Arms::empty(),
            // Double lines have no other ends.
            "╨" if self.is_double => Arms::UP,
            "╞" if self.is_double => Arms::RIGHT,
            "╥" if self.is_double => Arms::DOWN,
            "╡" if self.is_double => Arms::LEFT,
            "╭" | "╮" | "╯" | "╰" if self.has_dashed_way => Arms::empty(),
            sign if !box_arms(sign).is_empty() => box_arms(sign),
            "-" if is_digit(self.paper.sign(square.shifted(0, 1))) => Arms::empty(),
            "-" if box_arms(self.level).is_empty() && !self.has_underscores() => Arms::LEVEL,
            sign if sign == self.level => Arms::LEVEL,
            // Where one sign draws both posts and upright walls, their rows take turns.
            sign if sign == self.corner
                && self.has_bottom_posts
                && !self.level.is_empty()
                && square.row.is_multiple_of(2)
                && !BARS.contains(&sign) =>
            {
                Arms::empty()
            }
            sign if sign == self.upright || BARS.contains(&sign) => Arms::UPRIGHT,
            _ => Arms::empty(),
        }
    }

    /// Whether something other than a line is drawn here.
    pub fn is_armless(&self, square: Square) -> bool {
        self.paper.is_drawn(square) && self.arms(square).is_empty()
    }

    /// Whether the sign here is that of the first corner.
    pub fn is_like_corner(&self, square: Square) -> bool {
        self.paper.sign(square) == self.corner
    }

    /// Whether this is a sign such as `+`, in which a wall ends or may end.
    pub fn is_post(&self, square: Square) -> bool {
        let sign = self.paper.sign(square);
        if self.is_box_drawing() || !self.is_armless(square) {
            return false;
        }
        if self.has_underscores() {
            return [".", ",", self.corner].contains(&sign);
        }
        // Posts stand under those of the top row. A title or a row of solid blocks has none.
        let top = Square { row: 0, ..square };
        let stands_alone = || {
            [-1, 1]
                .iter()
                .all(|&by| !self.paper.is_drawn(top.shifted(0, by)))
        };
        let is_like_corner = self.is_like_corner(square)
            && self.is_like_corner(top)
            && (!self.level.is_empty() || stands_alone());
        let is_letter = sign != self.corner && sign.starts_with(char::is_alphanumeric);
        let is_reached = |&(_, [down, right], back): &(Arms, [isize; 2], Arms)| {
            self.arms(square.shifted(down, right)).contains(back)
        };
        is_like_corner || !is_letter && REACHES.iter().any(is_reached)
    }

    /// Whether a reader takes this for a piece of a wall that runs `along`.
    pub fn looks_like_wall(&self, square: Square, along: Arms) -> bool {
        self.arms(square).intersects(along)
            || along == Arms::LEVEL && DASHES.contains(&self.paper.sign(square))
    }
}
